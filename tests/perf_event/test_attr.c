/* Filling a perf_event_attr. Codes are the vendors'; offsets are those of perf_event_open(2). */
#include "perf_event/requests.h"

#include <stdlib.h>
#include <string.h>

#define SETTINGS(...) (&(const struct pfmx_perf_event_settings){ __VA_ARGS__ })
#define USER_ONLY     .exclude_kernel = 1, .exclude_hv = 1
#define SAMPLES(n)    .sample_period = (n), .sample_type = PERF_SAMPLE_IP

static struct pfmx_perf_event_info info;
static struct pfmx_error error;
static union {
    struct perf_event_attr attr;
    uint64_t words[64];
    unsigned char bytes[512];
} out;

/* `files`, unless NULL, replaces the machine's format and caps files. */
static void survey(const char *name, const char *files)
{
    fake_boot(name);
    machine.files = files ? files : machine.files;
    assert_int_equal(pfmx_perf_event_survey(NULL, &info, NULL), PFMX_OK);
}

static void expect_fill(const char *event, const struct pfmx_perf_event_settings *settings,
                        size_t size, enum pfmx_status want, const char *words)
{
    mark_untouched(&out, sizeof out);
    error.message[0] = '\0';

    enum pfmx_status got = pfmx_perf_event_fill(&info, event, settings, &out.attr, size, &error);
    size_t written = got ? 0 : size;

    if (got != want || !strstr(error.message, words))
        fail_msg("%s %s: got %s, %s\nwant %s, %s", machine.name, event, pfmx_status_name(got),
                 error.message, pfmx_status_name(want), words);
    if (!is_untouched(out.bytes + written, sizeof out - written))
        fail_msg("%s %s: wrote past byte %zu", machine.name, event, written);
    assert_int_equal(pfmx_perf_event_fill(&info, event, settings, &out.attr, size, NULL), want);
}

static void every_byte_is_as_wanted(void **state)
{
    /* clang-format off */
    static const struct {
        const char *machine, *event;
        struct pfmx_perf_event_settings settings;
        struct perf_event_attr want;
    } rows[] = {
        { "skylake", "L2_RQSTS.MISS", { 0 }, { 4, .config = 0x3f24, USER_ONLY } },
        { "skylake", "cycles", { .levels = PFMX_LEVEL_KERNEL },
          { 4, .config = 0x3c, .exclude_user = 1, .exclude_hv = 1 } },
        { "skylake", "cpu/cycles/ukhDeIG", { 0 },
          { 4, .config = 0x3c, .pinned = 1, .exclusive = 1, .exclude_idle = 1, .exclude_host = 1 } },
        { "skylake", "cycles:pp", { .period = 1000, .sample_type = PERF_SAMPLE_TID },
          { 4, .config = 0x3c, .sample_period = 1000, .sample_type = PERF_SAMPLE_TID,
            .precise_ip = 2, USER_ONLY } },
        { "skylake", "cycles:P", { .frequency = 99 },
          { 4, .config = 0x3c, SAMPLES(99), .freq = 1, .precise_ip = 3, USER_ONLY } },
        { "skylake", "cycles:P", { 0 }, { 4, .config = 0x3c, USER_ONLY } },
        { "skylake", "cpu/mem-loads,ldlat=30,period=7/", { .frequency = 99 },
          { 4, .config = 0x1cd, .config1 = 30, SAMPLES(7), .precise_ip = 1, USER_ONLY } },
        { "skylake", "cycles:S", { .period = 9 },
          { 4, .config = 0x3c, .sample_period = 9, .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_READ,
            .read_format = PERF_FORMAT_ID, USER_ONLY } },
        { "sapphire-rapids", "instructions:R", { .period = 1000 },
          { 4, .config = 0xc0, .sample_period = 1000, .sample_type = PERF_SAMPLE_IP | 1 << 24,
            .precise_ip = 1, USER_ONLY } },
        { "skylake", "context-switches", { 0 }, { 1, .config = 3, .exclude_hv = 1 } },
        { "skylake-no-sysfs", "cycles", { 0 }, { 4, .config = 0x3c, USER_ONLY } },
        { "zen4", "cycles:p", { .period = 1600 }, { 4, .config = 0x76, SAMPLES(1600), .precise_ip = 1 } },
        { "zen4", "cycles:P", { 0 }, { 4, .config = 0x76, USER_ONLY } },
        { "zen4-guest", "task-clock", { .period = 9 }, { 1, .config = 1, SAMPLES(9), USER_ONLY } },
        { "alder-lake", "cpu_atom/cycles/", { 0 }, { 10, .config = 0x3c, USER_ONLY } },
        { "alder-lake", "ICACHE_DATA.STALLS", { 0 }, { 4, .config = 0x480, USER_ONLY } },
        { "alder-lake-n", "cpu/event=0xc4/", { 0 }, { 4, .config = 0xc4, USER_ONLY } },
        { "arrow-lake-h", "cpu_lowpower/cycles/", { 0 }, { 11, .config = 0x3c, USER_ONLY } },
        { "device-tree", "armv8_cortex_a76/event=8/", { 0 }, { 9, .config = 8, USER_ONLY } },
        { "acpi", "arm_ac76::cycles", { 0 }, { 8, .config = 0x11, USER_ONLY } },
        { "acpi", "armv8_pmuv3_1/event=8,long,threshold=255/", { 0 },
          { 9, .config = 8, .config1 = 255 << 5 | 1, USER_ONLY } },
    };
    /* clang-format on */

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct perf_event_attr want = row->want;

        want.size = sizeof want;
        survey(row->machine, NULL);
        expect_fill(row->event, &row->settings, sizeof want, PFMX_OK, "");
        if (memcmp(&out.attr, &want, sizeof want) != 0)
            print_error("%s %s\n", row->machine, row->event);
        assert_memory_equal(&out.attr, &want, sizeof want);
        mark_untouched(&out, sizeof out);
        pfmx_perf_event_fill(NULL, row->event, &row->settings, &out.attr, sizeof want, NULL);
        assert_memory_equal(&out.attr, &want, sizeof want);
    }
}

static void an_attr_of_any_size_is_filled_or_refused(void **state)
{
    const struct pfmx_perf_event_settings *branches =
        SETTINGS(.period = 9, .sample_type = PERF_SAMPLE_BRANCH_STACK);

    (void)state;
    survey("skylake", NULL);
    for (size_t size = 64; size <= 300; size++) {
        expect_fill("cpu/config=0x1c6,frontend=0x11/", NULL, size, PFMX_OK, "");
        assert_int_equal(out.attr.size, size);
        assert_int_equal(out.words[7], 0x11);
        for (size_t i = 64; i < size; i++)
            assert_int_equal(out.bytes[i], 0);
    }
    expect_fill("cpu/config=1,config2=2,config3=3/", NULL, 136, PFMX_OK, "");
    assert_int_equal(out.words[8], 2);
    assert_int_equal(out.words[16], 3);
    expect_fill("cpu/config=1,config3=3/", NULL, 135, PFMX_E_LIMIT, "config3 needs");
    expect_fill("cpu/config=1,config2=2/", NULL, 72, PFMX_OK, "");
    expect_fill("cpu/config=1,config2=2/", NULL, 71, PFMX_E_LIMIT, "of 72 bytes");
    expect_fill("cycles", branches, 80, PFMX_OK, "");
    expect_fill("cycles", branches, 72, PFMX_E_LIMIT, "branch_sample_type");
    expect_fill("cycles", NULL, 63, PFMX_E_ARGUMENT, "63 bytes");
    expect_fill("cycles", NULL, 0, PFMX_E_ARGUMENT, "0 bytes");
}

static void a_bit_that_the_kernel_would_drop_is_refused(void **state)
{
    /* clang-format off */
    static const struct {
        const char *machine, *event, *older_files, *words;
    } rows[] = {
        { "lunar-lake", "cpu_core/event=0xc4,umask=0x101/", "format/umask=config:8-15;",
          "bits 0x10000000000 of config: /sys/bus/event_source/devices/cpu_core/format/umask lacks" },
        { "lunar-lake", "cpu_core/config=0x100000001c4/", "", "format/umask is missing" },
        { "lunar-lake", "cpu_atom/event=0xc4,cmask=1,eq/", "", "cpu_atom/format/eq is missing" },
        { "skylake-tsx", "cycles:intx", "format/in_tx_cp=config:33;", "format/in_tx is" },
        { "skylake-tsx", "cycles:intxcp", "format/in_tx=config:32;", "format/in_tx_cp is" },
        { "skylake", "FRONTEND_RETIRED.DSB_MISS", "format/offcore_rsp=config1:0-63;", "frontend is" },
        { "skylake", "FRONTEND_RETIRED.DSB_MISS", "format/frontend=config2:0-23;", "frontend is" },
        { "skylake", "FRONTEND_RETIRED.DSB_MISS", "format/frontend=config1:0-3;", "bits 0x10 of" },
        { "skylake", "mem-loads/period=9/", "format/frontend=config1:0-23;", "format/ldlat is" },
        { "skylake", "cpu/config=0x1b7,config1=0x10001/", "", "format/offcore_rsp is" },
        { "acpi", "armv8_pmuv3_0/event=8,long/", "", "format/long is" },
        { "acpi", "armv8_pmuv3_0/event=8,threshold=2/", "format/long=config1:0;", "format/threshold is" },
        { "acpi", "armv8_pmuv3_0/event=8,threshold=2/",
          "format/threshold=config1:5-16;caps/threshold_max=0;", "no threshold above 0" },
    };
    /* clang-format on */

    (void)state;
    FOR_EACH_ROW(row, rows) {
        survey(row->machine, NULL);
        expect_fill(row->event, NULL, 128, PFMX_OK, "");
        survey(row->machine, row->older_files);
        expect_fill(row->event, NULL, 128, PFMX_E_UNSUPPORTED, row->words);
    }
    survey("skylake", "format/offmodule_rsp= config1:0-63 \r;");
    expect_fill("cpu/config=0x1b7,offcore_rsp=0x10001/", NULL, 128, PFMX_OK, "");
    expect_fill("cpu/config=0x3c,config1=5/", NULL, 128, PFMX_OK, "");
    survey("skylake-no-sysfs", NULL);
    expect_fill("FRONTEND_RETIRED.DSB_MISS", NULL, 128, PFMX_E_UNSUPPORTED, "Mount sysfs");
}

static void other_refusals_name_the_cause(void **state)
{
    /* clang-format off */
    static const struct {
        const char *machine, *event;
        struct pfmx_perf_event_settings settings;
        enum pfmx_status status;
        const char *words;
    } rows[] = {
        { "acpi", "armv8_pmuv3_0/event=8,threshold=256/", { 0 }, PFMX_E_RANGE, "above 255" },
        { "acpi", "armv8_pmuv3_5/event=8/", { 0 }, PFMX_E_PMU, "that folder" },
        { "alder-lake", "cycles", { 0 }, PFMX_E_PMU, "an attr for each core type" },
        { "sapphire-rapids", "topdown-retiring", { 0 }, PFMX_E_COMPANION, "topdown-retiring: Linux" },
        { "skylake", "cycles,branches", { 0 }, PFMX_E_SYNTAX, "a list" },
        { "skylake", " ", { 0 }, PFMX_E_SYNTAX, "missing" },
        { "skylake", NULL, { 0 }, PFMX_E_ARGUMENT, "NULL" },
        { "skylake", "user_time", { 0 }, PFMX_E_UNSUPPORTED, "perf tool" },
        { "skylake", "cycles:p", { 0 }, PFMX_E_UNSUPPORTED, "only for sampling" },
        { "skylake", "cycles", { .period = UINT64_C(1) << 63 }, PFMX_E_RANGE, "64 bits" },
        { "skylake", "cycles", { .reserved_words = { 1 } }, PFMX_E_ARGUMENT, "reserved" },
        { "skylake-tsx", "cycles:intxcp", { .period = 1000 }, PFMX_E_RANGE, "period" },
        { "zen4", "cycles:p", { .period = 1001 }, PFMX_E_RANGE, "16" },
        { "zen4-guest", "cycles", { 0 }, PFMX_E_SYSTEM, "has no PMU" },
    };
    /* clang-format on */

    (void)state;
    FOR_EACH_ROW(row, rows) {
        survey(row->machine, NULL);
        expect_fill(row->event, &row->settings, 128, row->status, row->words);
    }
}

static void members_come_in_the_order_of_opening(void **state)
{
    static const struct {
        uint32_t type, group;
        uint64_t config, period;
    } want[] = { { 4, 1, 0x8203, 0 },
                 { 4, 1, 0x3c, 999 },
                 { 4, 1, 0x1cd, 999 },
                 { 10, 2, 0x3c, 999 },
                 { 1, 0, 2, 999 } };
    const struct pfmx_perf_event_settings *settings = SETTINGS(.period = 999);
    struct pfmx_request *request;

    (void)state;
    survey("alder-lake", NULL);
    machine.sysfs_errno = 1; /* no file is read again */
    assert_int_equal(pfmx_perf_event_encode(&info, "{cycles,cpu_core/mem-loads/}:D,page-faults",
                                            settings, &request, NULL),
                     PFMX_OK);
    assert_int_equal(request->count, ROW_COUNT(want));
    for (size_t i = 0; i < ROW_COUNT(want); i++) {
        assert_int_equal(
            pfmx_perf_event_fill_member(&info, request, i, settings, &out.attr, 128, NULL),
            PFMX_OK);
        assert_int_equal(request->members[i].group, want[i].group);
        assert_int_equal(out.attr.type, want[i].type);
        assert_int_equal(out.attr.config, want[i].config);
        assert_int_equal(out.attr.sample_period, want[i].period);
        assert_int_equal(out.attr.pinned, i == 0 || i == 3);
    }
    assert_int_equal(pfmx_perf_event_fill_member(&info, request, 5, NULL, &out.attr, 128, NULL),
                     PFMX_E_ARGUMENT);
    free(request);
}

static enum pfmx_status fill_own(const char *pmu, enum pfmx_rules rules)
{
    static char workspace[1 << 16];
    const struct pfmx_options options = { .rules = rules };
    const struct pfmx_part part = { .pmu = expect_pmu(pmu), .options = &options };
    struct pfmx_request request;

    assert_int_equal(pfmx_request_init(&request, &part, 1, workspace, sizeof workspace), PFMX_OK);
    assert_int_equal(pfmx_request_parse(&request, "cycles:P", NULL), PFMX_OK);
    assert_int_equal(pfmx_request_encode(&request, NULL), PFMX_OK);
    return pfmx_perf_event_fill_member(&info, &request, 0, NULL, &out.attr, 128, NULL);
}

static void a_callers_own_request_must_suit_the_machine(void **state)
{
    (void)state;
    survey("alder-lake", NULL);
    assert_int_equal(fill_own("adl_grt", PFMX_RULES_LINUX), PFMX_OK);
    assert_int_equal(out.attr.type, 10);
    assert_int_equal(out.attr.precise_ip, 0);
    assert_int_equal(fill_own("adl_grt", PFMX_RULES_HARDWARE), PFMX_E_OPTION);
    assert_int_equal(fill_own("skl", PFMX_RULES_LINUX), PFMX_E_PMU);
    survey("future-hybrid", NULL);
    assert_int_equal(fill_own("ix86arch", PFMX_RULES_LINUX), PFMX_E_PMU);
}

static void a_survey_may_keep_one_core_type(void **state)
{
    (void)state;
    fake_boot("alder-lake");
    assert_int_equal(pfmx_perf_event_survey(expect_pmu("adl_grt"), &info, NULL), PFMX_OK);
    assert_int_equal(pfmx_perf_event_survey(expect_pmu("skl"), &info, NULL), PFMX_E_PMU);
    expect_fill("r280", NULL, 128, PFMX_OK, "");
    assert_int_equal(out.attr.type, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_is_as_wanted),
        cmocka_unit_test(an_attr_of_any_size_is_filled_or_refused),
        cmocka_unit_test(a_bit_that_the_kernel_would_drop_is_refused),
        cmocka_unit_test(other_refusals_name_the_cause),
        cmocka_unit_test(members_come_in_the_order_of_opening),
        cmocka_unit_test(a_callers_own_request_must_suit_the_machine),
        cmocka_unit_test(a_survey_may_keep_one_core_type),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
