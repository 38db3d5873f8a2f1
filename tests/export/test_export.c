/* pfmx_export's contract. tests/cmd/test_export.py gives the texts to perf, a shell and cc. */
#include "support/expect.h"

#include <perfmon/pfmx_export.h>

#include <string.h>

#define HOW(...) (&(const struct pfmx_export){ __VA_ARGS__ })
#define PERF     HOW(.format = PFMX_FORMAT_PERF)
#define WRMSR    HOW(.format = PFMX_FORMAT_WRMSR)
#define HEADER   HOW(.format = PFMX_FORMAT_C)
#define LINUX    OPTIONS(.rules = PFMX_RULES_LINUX)

static struct pfmx_error error;

static enum pfmx_status export_one(const char *name, const char *text,
                                   const struct pfmx_options *options,
                                   const struct pfmx_export *how, char *buffer, size_t size,
                                   size_t *length)
{
    const struct pfmx_pmu *pmu = expect_pmu(name);
    struct pfmx_event event;

    if (pfmx_event_parse(pmu, text, &event, &error))
        fail_msg("%s: %s", name, error.message);
    return pfmx_export(pmu, &event, 1, options, how, buffer, size, length, &error);
}

static void a_short_buffer_gets_nothing_but_the_length(void **state)
{
    const struct pfmx_export *formats[] = { PERF, WRMSR, HEADER };
    char buffer[2048];

    (void)state;
    FOR_EACH_ROW(how, formats) {
        size_t needed = 0, length;

        assert_int_equal(export_one("skl", "r3f24", NULL, *how, NULL, 0, &needed), PFMX_E_LIMIT);
        assert_in_range(needed, 1, sizeof buffer - 2);
        for (size_t size = 1; size <= needed + 1; size++) {
            mark_untouched(buffer, sizeof buffer);
            assert_int_equal(export_one("skl", "r3f24", NULL, *how, buffer, size, &length),
                             size > needed ? PFMX_OK : PFMX_E_LIMIT);
            assert_int_equal(length, needed);
            assert_int_equal(strlen(buffer), size > needed ? needed : 0);
            assert_true(is_untouched(buffer + size, sizeof buffer - size));
        }
    }
}

static void what_a_format_cannot_express_is_refused(void **state)
{
    const struct {
        const char *pmu, *event;
        const struct pfmx_export *how;
        enum pfmx_status status;
        const char *words;
        const struct pfmx_options *options;
    } rows[] = {
        { "netburst", "cycles", PERF, PFMX_E_UNSUPPORTED, "no raw codes", NULL },
        { "itanium2", "CPU_CYCLES", PERF, PFMX_E_UNSUPPORTED, "no raw codes", NULL },
        { "nhm", "UNC_CLK_UNHALTED", PERF, PFMX_E_UNSUPPORTED, "uncore", NULL },
        { "nhm", "cycles", PERF, PFMX_E_UNSUPPORTED, "LBR", OPTIONS(.use = PFMX_USE_LBR) },
        { "arm_n1", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "montecito", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "spr", "instructions:p", WRMSR, PFMX_E_UNSUPPORTED, "PEBS", NULL },
        { "amd64_fam10h_barcelona", "IBSOP_EVENT:CYCLES", WRMSR, PFMX_E_UNSUPPORTED, "IBS", NULL },
        { "zen4", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "IBS",
          OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 4096) },
        { "skl", "cycles:mg", WRMSR, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "skl", "cycles:mh", WRMSR, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "skl", "cycles:mg", HEADER, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "arm_n1", "cycles:mh", HEADER, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "zen3", "ls_alloc_mab_count", PERF, PFMX_E_UNSUPPORTED, "merge pair", NULL },
        { "skl", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "reserved", TARGET(.reserved = 1 << 17) },
        { "p6", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "reserved", TARGET(.reserved = 1) },
        { "skl", "ref-cycles", PERF, PFMX_E_NO_ASSIGNMENT, "no free counter",
          TARGET(.reserved = 1 << 18) },
        { "skl", "task-clock", WRMSR, PFMX_E_UNSUPPORTED, "software or tool", NULL },
        { "skl", "duration_time", HEADER, PFMX_E_UNSUPPORTED, "software or tool", NULL },
        { "skl", "duration_time", HEADER, PFMX_E_UNSUPPORTED, "no perf_event_attr", LINUX },
        { "zen4", "cycles:p", WRMSR, PFMX_E_UNSUPPORTED, "to IBS", NULL },
        { "zen4", "cycles:p", HEADER, PFMX_E_UNSUPPORTED, "to IBS", NULL },
        { "fam15h", "cycles/period=1000/", WRMSR, PFMX_E_UNSUPPORTED, "no preload", NULL },
        { "power10", "cycles/period=1000/", HEADER, PFMX_E_UNSUPPORTED, "no preload", NULL },
        { "skl", "cycles/freq=1000/", HEADER, PFMX_E_UNSUPPORTED, "period", NULL },
        { "skl", "cycles", WRMSR, PFMX_E_OPTION, "the kernel writes", LINUX },
        { "arm_ac520", "r3/threshold=2/", PERF, PFMX_E_UNSUPPORTED, "folder", NULL },
        { "power10", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "riscv", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "apple_m1", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "cpum_cf_z16", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "apple_m3", "cycles", PERF, PFMX_E_UNSUPPORTED, "Linux has no driver", NULL },
        { "apple_m1", "cycles:mh", HEADER, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "riscv", "FW_SET_TIMER", HEADER, PFMX_E_UNSUPPORTED, "the firmware counts", NULL },
        { "skl", "cycles", NULL, PFMX_E_ARGUMENT, "NULL", NULL },
        { "skl", "cycles", HOW(.reserved_words[7] = 1), PFMX_E_ARGUMENT, "reserved words", NULL },
        { "skl", "cycles", HOW(.format = 3), PFMX_E_ARGUMENT, "format", NULL },
        { "skl", "cycles", HOW(.linux_name = "cpu/;ls"), PFMX_E_ARGUMENT, "letters", NULL },
        { "skl", "cycles", HOW(PFMX_FORMAT_C, .prefix = ""), PFMX_E_ARGUMENT, "identifier", NULL },
        { "skl", "cycles", HOW(PFMX_FORMAT_C, .prefix = "1A"), PFMX_E_ARGUMENT, "identifier",
          NULL },
        { "skl", "cycles", HOW(PFMX_FORMAT_C, .prefix = "A\n#"), PFMX_E_ARGUMENT, "identifier",
          NULL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        char buffer[64];
        size_t length = 7;

        mark_untouched(buffer, sizeof buffer);
        if (export_one(row->pmu, row->event, row->options, row->how, buffer, sizeof buffer,
                       &length) != row->status ||
            !strstr(error.message, row->words))
            fail_msg("row %td, %s: %s", row - rows, row->event, error.message);
        assert_true(is_untouched(buffer, sizeof buffer));
        assert_int_equal(length, 7);
    }
    assert_int_equal(export_one("skl", "cycles", NULL, PERF, NULL, 64, NULL), PFMX_E_ARGUMENT);
}

static void load_latency_without_pebs_is_never_exported(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("nhm");
    struct pfmx_event event;
    char buffer[64];

    (void)state;
    assert_int_equal(pfmx_event_parse(pmu, "r100b", &event, NULL), PFMX_OK);
    assert_int_equal(pfmx_event_set(pmu, &event, "precise", 0, NULL), PFMX_OK);
    assert_int_equal(pfmx_export(pmu, &event, 1, NULL, PERF, buffer, sizeof buffer, NULL, &error),
                     PFMX_E_MODIFIER);
    assert_non_null(strstr(error.message, "only with PEBS"));
}

static void a_set_is_lone_events_or_one_group(void **state)
{
    const struct {
        const char *pmu, *events[3], *want;
        bool group;
        uint32_t culprits;
    } rows[] = {
        { "icl", { "r3c", "r8000", "r8100" }, "r3c:uGH,{r400:uGH,r8000:uGH,r8100:uGH}", false, 0 },
        { "icl", { "r3c", "r8000", "r400" }, "{r400:uGH,r3c:uGH,r8000:uGH}", true, 0 },
        /* Haswell has one counter for 0x148. */
        { "hsw", { "r148", "r3c", "r148:k" }, "r148:uGH,r3c:uGH,r148:kGH", false, 0 },
        { "hsw", { "r148", "r3c", "r148:k" }, NULL, true, 0x5 },
        { "nhm", { "r3c", "UNC_CLK_UNHALTED", "rc0" }, NULL, false, 0x2 },
        { "arm_ac520", { "r11", "r8", "r3/threshold=2/" }, NULL, false, 0x4 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_pmu *pmu = expect_pmu(row->pmu);
        struct pfmx_event events[3];
        char text[128];

        for (size_t i = 0; i < 3; i++)
            assert_int_equal(pfmx_event_parse(pmu, row->events[i], &events[i], NULL), PFMX_OK);

        enum pfmx_status status = pfmx_export(pmu, events, 3, NULL, HOW(.group = row->group), text,
                                              sizeof text, NULL, &error);

        if (row->want ? status || strcmp(text, row->want) != 0
                      : !status || error.culprits != row->culprits)
            fail_msg("row %td: %s", row - rows, status ? error.message : text);
    }
}

static struct pfmx_request *parsed(const char *pmu, const struct pfmx_options *options,
                                   const char *list)
{
    static char workspace[1 << 16];
    static struct pfmx_part part;
    static struct pfmx_request request;

    part = (struct pfmx_part){ .pmu = expect_pmu(pmu), .options = options };
    assert_int_equal(pfmx_request_init(&request, &part, 1, workspace, sizeof workspace), PFMX_OK);
    assert_int_equal(pfmx_request_parse(&request, list, NULL), PFMX_OK);
    return &request;
}

/* A caller asks for the length first, so the events that were added then must not be added again.
 */
static void a_request_gives_the_same_text_each_time(void **state)
{
    const struct {
        const struct pfmx_export *how;
        const struct pfmx_options *options;
        const char *list;
    } rows[] = {
        { PERF, LINUX, "{topdown-retiring,mem-loads}:D,mem-loads/name=x/,topdown-be-bound" },
        { PERF, LINUX, "{r1,topdown-retiring,r2,r4,r5,r6}:W" },
        { HEADER, LINUX, "topdown-retiring,mem-loads" },
        { HEADER, NULL, "topdown-retiring,mem-loads,cycles" },
        { WRMSR, NULL, "topdown-retiring,cycles" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_request *request = parsed("spr", row->options, row->list);
        char texts[2][8192];

        for (size_t i = 0; i < 2; i++)
            assert_int_equal(
                pfmx_export_request(request, row->how, texts[i], sizeof texts[i], NULL, NULL),
                PFMX_OK);
        assert_string_equal(texts[0], texts[1]);
    }
}

static void a_requests_refusal_names_the_event_as_typed(void **state)
{
    const struct pfmx_options *for_linux = LINUX;
    struct pfmx_request_error failure;
    char text[64];

    (void)state;
    mark_untouched(text, sizeof text);
    assert_int_equal(pfmx_export_request(parsed("skl", for_linux, "r3c, r1/name='a/b'/"), PERF,
                                         text, sizeof text, NULL, &failure),
                     PFMX_E_UNSUPPORTED);
    assert_ptr_equal(failure.pmu, expect_pmu("skl"));
    assert_int_equal(failure.culprit_count, 1);
    assert_int_equal(failure.culprits[0].offset, strlen("r3c, "));
    assert_int_equal(failure.culprits[0].length, strlen("r1/name='a/b'/"));
    assert_int_equal(
        pfmx_export_request(parsed("skl", NULL, "r3c"), PERF, text, sizeof text, NULL, &failure),
        PFMX_E_OPTION);
    assert_int_equal(pfmx_export_request(NULL, PERF, text, sizeof text, NULL, &failure),
                     PFMX_E_ARGUMENT);
    assert_true(is_untouched(text, sizeof text));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_buffer_gets_nothing_but_the_length),
        cmocka_unit_test(what_a_format_cannot_express_is_refused),
        cmocka_unit_test(load_latency_without_pebs_is_never_exported),
        cmocka_unit_test(a_set_is_lone_events_or_one_group),
        cmocka_unit_test(a_request_gives_the_same_text_each_time),
        cmocka_unit_test(a_requests_refusal_names_the_event_as_typed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
