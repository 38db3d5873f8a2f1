/* What the kernel is asked for: the type, the encoding, the target and the grouping. */
#include "perf_event/requests.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* `want` has, for each core type, "PMU:" and then " TYPE/CONFIG" or " -" for each event. */
static void expect_layout(struct ask ask, const char *want)
{
    struct pfmx_perf_event_context context = expect_open(ask);
    char got[1024] = "", *end = got;

    for (unsigned group = 0; group < context.group_count; group++) {
        struct pfmx_pmu_info info;

        pfmx_pmu_info(context.groups[group].pmu, NULL, &info);
        end += sprintf(end, "%s%s:", group ? "; " : "", info.name);
        for (unsigned i = 0; i < context.event_count; i++) {
            const struct fake_event *event = fake_event(context.groups[group].fds[i]);

            end +=
                event ? sprintf(end, " %u/%" PRIx64, event->attr.type, (uint64_t)event->attr.config)
                      : sprintf(end, " -");
        }
    }
    if (strcmp(got, want) != 0)
        fail_msg("%s %s:\n got %s\nwant %s", machine.name, ask.events, got, want);
    pfmx_perf_event_close(&context);
    assert_int_equal(fake_open_count(), 0);
}

static void each_core_type_gets_its_own_type_and_encoding(void **state)
{
    static const struct {
        const char *machine;
        struct ask ask;
        const char *want;
    } rows[] = {
        { "skylake", { .events = " cycles , L2_RQSTS.MISS\r\n" }, "skl: 4/3c 4/3f24" },
        { "skylake", { .events = "cpu/event=0x24,umask=0x3f/,rc4" }, "skl: 4/3f24 4/c4" },
        { "cortex-a9", { .events = "instructions" }, "arm_ac9: 6/68" },
        { "apple-m1",
          { .events = "cycles,instructions" },
          "apple_m1_firestorm: 9/2 9/8c; apple_m1_icestorm: 8/2 8/8c" },
        { "power10", { .events = "cycles,instructions" }, "power10: 4/600f4 4/500fa" },
        /* The fake refuses the first of these unless the second is open. */
        { "power9", { .events = "PM_L2_ST,r46080" }, "power9: 4/16880 4/46080" },
        { "z16", { .events = "cycles,instructions:u,r80" }, "cpum_cf_z16: 8/0 8/21 8/80" },
        { "u74",
          { .events = "cycles,instructions,r200,FW_SET_TIMER" },
          "riscv_sifive_u74: 0/0 0/1 4/200 4/8000000000000005" },
        { "t-head-no-uarch", { "cycles", .pmu = "c906" }, "riscv_thead_c906: 0/0" },
        /* The core lacks the table's Sscofpmf, so the fake would refuse an exclude_ bit. */
        { "unknown-riscv", { "r200", .pmu = "p650" }, "riscv_sifive_p650: 4/200" },
        { "skylake-no-sysfs", { .events = "cycles" }, "skl: 4/3c" },
        { "zen4", { .events = "cycles,ref-cycles" }, "amd64_fam19h_zen4: 4/76 4/100000120" },
        { "alder-lake",
          { .events = "cycles,branches" },
          "adl_grt: 10/3c 10/c4; adl_glc: 4/3c 4/c4" },
        { "alder-lake", { .events = "ICACHE_DATA.STALLS", .pmu = "adl_glc" }, "adl_glc: 4/480" },
        { "alder-lake", { .events = "r280", .pmu = "adl_grt" }, "adl_grt: 10/280" },
        { "alder-lake",
          { .events = "cpu_core/event=0x80,umask=4/,cycles,adl_grt::ICACHE.MISSES" },
          "adl_grt: - 10/3c 10/280; adl_glc: 4/480 4/3c -" },
        { "alder-lake",
          { .events = "ICACHE.MISSES,cycles" },
          "adl_grt: 10/280 10/3c; adl_glc: - 4/3c" },
        { "alder-lake", { .events = "adl_grt::cycles" }, "adl_grt: 10/3c" },
        { "alder-lake", { "cycles", .flags = SYSTEM_WIDE, .target = 3 }, "adl_glc: 4/3c" },
        { "alder-lake", { "cycles", .flags = SYSTEM_WIDE, .target = 4 }, "adl_grt: 10/3c" },
        { "alder-lake-no-e-cores", { .events = "cycles" }, "adl_glc: 4/3c" },
        { "alder-lake-old-kernel", { "cycles", .pmu = "adl_glc" }, "adl_glc: 4/3c" },
        { "alder-lake-guest", { "cycles", .pmu = "adl_grt" }, "adl_grt: 4/3c" },
        { "arrow-lake-h", { .events = "cycles" }, "arl_skt: 10/3c; arl_lnc: 4/3c; arl_cmt: 11/3c" },
        { "future-intel", { .events = "cycles" }, "ix86arch: 4/3c" },
        { "future-intel", { "L2_RQSTS.MISS", .pmu = "skl" }, "skl: 4/3f24" },
        { "future-hybrid", { .events = "cycles" }, "ix86arch: 10/3c; ix86arch: 4/3c" },
        { "device-tree", { .events = "instructions" }, "arm_ac55: 8/8; arm_ac76: 9/8" },
        { "acpi", { .events = "instructions" }, "arm_ac76: 8/8; arm_ac55: 9/8" },
        { "acpi", { "r11", .pmu = "arm_ac55" }, "arm_ac55: 9/11" },
        { "acpi", { "r11", .flags = SYSTEM_WIDE, .target = 7 }, "arm_ac76: 8/11" },
        { "one-pmu-two-cores", { .events = "cycles" }, "arm_pmuv3: 8/11" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        fake_boot(row->machine);
        expect_layout(row->ask, row->want);
    }
}

static void the_targets_affinity_chooses_the_core_types(void **state)
{
    (void)state;
    fake_boot("alder-lake");
    machine.affinities[0] = 0x03;
    machine.affinities[1] = 0x80;
    expect_layout((struct ask){ .events = "ICACHE_DATA.STALLS" }, "adl_glc: 4/480");
    expect_layout((struct ask){ "ICACHE.MISSES", .target = OTHER_THREAD }, "adl_grt: 10/280");
    expect_refused((struct ask){ "cycles", .pmu = "adl_grt" }, PFMX_E_PMU, 0, "PMU adl_grt");
}

static void a_core_type_that_is_offline_is_left_out(void **state)
{
    (void)state;
    fake_boot("alder-lake");
    machine.pmus[0].cpus = "";
    expect_layout((struct ask){ .events = "cycles" }, "adl_glc: 4/3c");
}

static void two_core_types_in_one_folder_are_refused(void **state)
{
    (void)state;
    fake_boot("arrow-lake-h");
    machine.pmus[0].cpus = "2-7";
    machine.pmus[2].name = NULL;
    expect_refused((struct ask){ .events = "cycles" }, PFMX_E_PMU, 0, "kernel's \"cpu_atom\"");
    expect_refused((struct ask){ "cycles", .pmu = "arl_skt" }, PFMX_E_PMU, 0, "PMU arl_skt");
    expect_layout((struct ask){ "cycles", .pmu = "arl_lnc" }, "arl_lnc: 4/3c");
    machine.own_cpu = 7;
    machine.cpu.core_type = 0x20;
    machine.cpu.native_model = 2;
    expect_layout((struct ask){ "cycles", .pmu = "arl_cmt" }, "arl_cmt: 10/3c");
}

static void a_type_that_is_not_known_is_never_guessed(void **state)
{
    static const char *const types[] = { NULL, "", "ten", "10x", "-1", "4294967300" };
    const struct ask ask = { .events = "cycles" };
    char long_list[2000];

    (void)state;
    FOR_EACH_ROW(type, types) {
        fake_boot("alder-lake");
        machine.pmus[0].type = *type;
        expect_refused(ask, PFMX_E_SYSTEM, ENODEV, "cpu_atom/type does not give");
    }
    machine.sysfs_errno = ENOENT;
    expect_refused(ask, PFMX_E_SYSTEM, ENODEV, "Mount sysfs");
    machine.sysfs_errno = ENOMEM;
    expect_refused(ask, PFMX_E_SYSTEM, ENOMEM, "devices cannot be read");

    fake_boot("acpi");
    machine.sysfs_errno = EACCES;
    expect_refused(ask, PFMX_E_SYSTEM, ENODEV, "Mount sysfs");

    fake_boot("acpi");
    memset(long_list, ',', sizeof long_list - 1);
    long_list[sizeof long_list - 1] = '\0';
    machine.pmus[1].cpus = long_list;
    expect_refused(ask, PFMX_E_SYSTEM, EFBIG, "armv8_pmuv3_1/cpus cannot be read");
    for (int i = 1; i <= PFMX_MAX_MATCHES; i++)
        machine.pmus[i] = machine.pmus[0];
    expect_refused(ask, PFMX_E_LIMIT, 0, "one core PMU too many");
}

static void modifiers_reach_the_attribute(void **state)
{
    static const struct {
        struct ask ask;
        const char *excluded; /* user, kernel, hypervisor, host, guest */
        uint64_t config1;
    } rows[] = {
        { { .events = "cycles" }, "01100", 0 },
        { { .events = "cycles:k" }, "10100", 0 },
        { { .events = "cycles:ukh" }, "00000", 0 },
        { { .events = "cycles:G" }, "01110", 0 },
        { { .events = "cycles:H" }, "01101", 0 },
        { { "cycles", .levels = PFMX_LEVEL_USER | PFMX_LEVEL_KERNEL }, "00100", 0 },
        { { "cycles:u", .levels = PFMX_LEVEL_KERNEL }, "01100", 0 },
        { { .events = "cpu/event=0xb7,umask=1,offcore_rsp=0x3fbc000001/" }, "01100", 0x3fbc000001 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        fake_boot("skylake");

        const struct perf_event_attr *attr =
            &fake_event(expect_open(row->ask).groups->fds[0])->attr;
        char got[8];

        sprintf(got, "%d%d%d%d%d", attr->exclude_user, attr->exclude_kernel, attr->exclude_hv,
                attr->exclude_host, attr->exclude_guest);
        if (strcmp(got, row->excluded) != 0 || attr->config1 != row->config1)
            fail_msg("%s: excludes %s, config1 %#" PRIx64, row->ask.events, got,
                     (uint64_t)attr->config1);
    }
}

static void flags_set_the_target_and_the_grouping(void **state)
{
    static const struct {
        unsigned flags;
        int target, thread, cpu;
    } rows[] = {
        { 0, 0, 0, -1 },           { 0, OTHER_THREAD, OTHER_THREAD, -1 },
        { SYSTEM_WIDE, 0, -1, 0 }, { SYSTEM_WIDE | MULTIPLEX, 5, -1, 5 },
        { INHERIT, 0, 0, -1 },     { MULTIPLEX, 0, 0, -1 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        fake_boot("skylake");

        struct pfmx_perf_event_context context = expect_open(
            (struct ask){ "cycles,branches", .flags = row->flags, .target = row->target });
        const struct fake_event *first = fake_event(context.groups->fds[0]);
        const struct fake_event *second = fake_event(context.groups->fds[1]);

        if (second->thread != row->thread || second->cpu != row->cpu || first->leader != first ||
            second->leader != (row->flags & MULTIPLEX ? second : first) ||
            second->attr.inherit != (row->flags == INHERIT) || !second->leader->attr.disabled)
            fail_msg("flags %#x, target %d", row->flags, row->target);
    }
}

/* `want` has each of the kernel's groups in braces, and "@PERIOD" after an event that samples. */
static void groups_are_opened_as_linux_needs_them(void **state)
{
    /* clang-format off */
    static const struct {
        const char *machine;
        struct ask ask;
        const char *want;
    } rows[] = {
        { "skylake", { .events = "r1,task-clock,r2" }, "{4/1,1/1,4/2}" },
        { "skylake", { .events = "r1,{r2,r3}:D,r4" }, "{4/1}{4/2,4/3}{4/4}" },
        { "skylake", { "{r1,r2},r3", .flags = MULTIPLEX }, "{4/1,4/2}{4/3}" },
        { "skylake", { .events = "{r1,r2,r3,r4,r5}:W" }, "{4/1}{4/2}{4/3}{4/4}{4/5}" },
        { "skylake", { .events = "cycles:P" }, "{4/3c}" },
        { "skylake", { "cycles:pp,branches", .period = 1000 }, "{4/3c@1000,4/c4@1000}" },
        { "skylake", { "{cycles,branches}:S", .period = 1000 }, "{4/3c@1000,4/c4}" },
        { "skylake", { "cycles/period=7/,branches", .frequency = 99 }, "{4/3c@7,4/c4@99}" },
        { "skylake", { .events = "cycles,mem-loads/period=7/" }, "{4/3c,4/1cd@7}" },
        { "zen4", { "cycles:p", .period = 1600 }, "{4/76@1600}" },
        { "sapphire-rapids", { .events = "cycles,topdown-retiring" }, "{4/400,4/3c,4/8000}" },
        { "sapphire-rapids", { "cycles,slots,topdown-retiring", .period = 1000 },
          "{4/400,4/3c@1000,4/8000}" },
        { "sapphire-rapids", { "slots", .period = 1000 }, "{4/400@1000}" },
        { "sapphire-rapids", { "mem-loads", .period = 1000, .sample_type = PERF_SAMPLE_DATA_SRC },
          "{4/8203,4/1cd@1000}" },
        { "alder-lake", { .events = "topdown-retiring,cycles" }, "{10/c2,10/3c}{4/400,4/8000,4/3c}" },
        { "alder-lake", { .events = "{cycles,task-clock}" }, "{10/3c}{4/3c,1/1}" },
        { "acpi", { .events = "armv8_pmuv3_1/cycles/,armv8_pmuv3_0/event=8/" }, "{8/8}{9/11}" },
    };
    /* clang-format on */

    (void)state;
    FOR_EACH_ROW(row, rows) {
        fake_boot(row->machine);

        struct pfmx_perf_event_context context = expect_open(row->ask);
        char got[256] = "", *end = got;

        for (unsigned type = 0; type < context.group_count; type++) {
            for (unsigned i = 0; i < context.groups[type].descriptor_count; i++) {
                const struct pfmx_perf_event_descriptor *own = &context.groups[type].descriptors[i];
                const struct fake_event *event = fake_event(own->fd);

                assert_int_equal(event->leader == event, own->group_size > 0);
                end += sprintf(end, "%s%u/%" PRIx64, own->group_size ? "}{" : ",", event->attr.type,
                               (uint64_t)event->attr.config);
                if (own->samples)
                    end += sprintf(end, "@%" PRIu64, (uint64_t)event->attr.sample_period);
            }
        }
        sprintf(end, "}");
        if (strcmp(got + 1, row->want) != 0)
            fail_msg("%s %s:\n got %s\nwant %s", row->machine, row->ask.events, got + 1, row->want);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_core_type_gets_its_own_type_and_encoding),
        cmocka_unit_test(the_targets_affinity_chooses_the_core_types),
        cmocka_unit_test(a_core_type_that_is_offline_is_left_out),
        cmocka_unit_test(two_core_types_in_one_folder_are_refused),
        cmocka_unit_test(a_type_that_is_not_known_is_never_guessed),
        cmocka_unit_test(groups_are_opened_as_linux_needs_them),
        cmocka_unit_test(modifiers_reach_the_attribute),
        cmocka_unit_test(flags_set_the_target_and_the_grouping),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
