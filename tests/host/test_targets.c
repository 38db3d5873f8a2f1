/*
 * What a processor says of its counters reaches the encoding. The leaves are built from the
 * vendors' descriptions of CPUID; none was recorded from a machine.
 */
#include "host/detected.h"

#define LEAF_A(version, general, ecx, edx)                                                         \
    .has_leaves = true, .perfmon = { 0x08300000 | (general) << 8 | (version), 0, ecx, edx }
#define NO_ANY_THREAD 0x8000
#define P_CORE        .core_type = 0x40, .native_model = 3
#define E_CORE        .core_type = 0x20, .native_model = 3

static void the_target_has_the_processors_counters(void **state)
{
    static const struct {
        const char *pmu;
        struct pfmx_cpu cpu;
        uint32_t general, fixed; /* each numbered from 0 */
        bool smt_off, no_counters;
    } rows[] = {
        { "skl", { INTEL, 6, 0x5e, LEAF_A(4, 4, 0, 3) }, 0xf, 0x7, false, false },
        { "skl", { INTEL, 6, 0x5e, LEAF_A(4, 8, 0, 3) }, 0xff, 0x7, true, false },
        { "snb", { INTEL, 6, 0x2a, LEAF_A(3, 8, 0, 3) }, 0xff, 0x7, true, false },
        { "spr", { INTEL, 6, 0x8f, LEAF_A(5, 8, 0xf, 4) }, 0xff, 0xf, false, false },
        { "spr", { INTEL, 6, 0x8f, LEAF_A(5, 99, ~0u, 31) }, 0xff, 0xf, false, false },
        { "cwf", { INTEL, 6, 0xdd, LEAF_A(6, 8, 0x77, 3) }, 0xff, 0x77, false, false },
        /* A hypervisor may keep counters, or show an older version. ECX counts from version 5. */
        { "skl", { INTEL, 6, 0x5e, LEAF_A(2, 3, 0, 3) }, 0x7, 0x7, false, false },
        { "spr", { INTEL, 6, 0x8f, LEAF_A(2, 7, 0xf, 3) }, 0x7f, 0x7, false, false },
        { "spr", { INTEL, 6, 0x8f, LEAF_A(1, 8, 0, 4) }, 0xff, 0, false, false },
        /* Without counters, the table's own numbers apply. */
        { "spr", { INTEL, 6, 0x8f, .has_leaves = true }, 0xff, 0xf, false, true },
        { "spr", { INTEL, 6, 0x8f, LEAF_A(2, 0, 0, 0) }, 0xff, 0xf, false, true },
        { "core", { INTEL, 6, 23, .has_leaves = true }, 0x3, 0x7, false, true },
        { "ix86arch?", { INTEL, 6, 0xfe, .has_leaves = true }, 0x3, 0x7, false, true },
        /* Before Sandy Bridge the table wins, and on a hybrid the leaf shows too few. */
        { "core", { INTEL, 6, 15, LEAF_A(2, 2, 0, 0) }, 0x3, 0x7, false, false },
        { "p6", { INTEL, 6, 8, .has_leaves = true }, 0x3, 0, false, false },
        { "adl_glc adl_grt",
          { INTEL, 6, 0x97, .hybrid = true, LEAF_A(5, 6, 7, 3) },
          0xff,
          0xf,
          false,
          false },
        { "ix86arch?",
          { INTEL, 6, 0xfe, .hybrid = true, LEAF_A(6, 8, 0x77, 3) },
          0xff,
          0x77,
          false,
          false },
        { "amd64_fam19h_zen4",
          { AMD, 25, 17, .has_leaves = true, .amd_counters = 6 },
          0x3f,
          0,
          false,
          false },
        { "amd64_fam19h_zen4",
          { AMD, 25, 17, .has_leaves = true, .amd_counters = 5 },
          0x1f,
          0,
          false,
          false },
        { "amd64_fam19h_zen4",
          { AMD, 25, 17, .has_leaves = true, .amd_counters = 15 },
          0x3f,
          0,
          false,
          false },
        { "amd64_fam19h_zen4", { AMD, 25, 17, .has_leaves = true }, 0x3f, 0, false, true },
        { "amd64_k8_reve", { AMD, 15, 33, .has_leaves = true }, 0xf, 0, false, false },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match match = expect_detected(row->cpu, row->pmu);
        const struct pfmx_options options = { .target = match.target };
        struct pfmx_pmu_info info;
        struct pfmx_config config;

        assert_int_equal(pfmx_pmu_info(match.pmu, &options, &info), PFMX_OK);
        if (info.general != row->general || info.fixed >> info.first_fixed != row->fixed ||
            match.target.smt_off != row->smt_off || match.no_counters != row->no_counters ||
            pfmx_encode(match.pmu, "cycles,instructions", &options, &config, NULL))
            fail_msg("row %d: general %#x, fixed %#x", (int)(row - rows), info.general, info.fixed);
    }
}

static void features_and_addresses_follow_the_leaves(void **state)
{
    static const struct {
        const char *pmu;
        struct pfmx_cpu cpu;
        const char *event;
        uint32_t address; /* of the select; 0 if the event is refused */
        unsigned enables;
    } rows[] = {
        { "skl", { INTEL, 6, 0x5e, LEAF_A(4, 4, 0, 3) }, "branches:t", 0x186, 1 },
        { "skl", { INTEL, 6, 0x5e, LEAF_A(2, 4, 0, 3) }, "branches:t", 0, 0 },
        { "skl", { INTEL, 6, 0x5e, LEAF_A(4, 4, 0, 3 | NO_ANY_THREAD) }, "branches:t", 0, 0 },
        { "skl", { INTEL, 6, 0x5e, LEAF_A(4, 4, 0, 3), .tsx = true }, "branches:intx", 0x186, 1 },
        { "skl", { INTEL, 6, 0x5e, LEAF_A(4, 4, 0, 3) }, "branches:intx", 0, 0 },
        { "skl", { INTEL, 6, .model = 0x5e }, "branches:intx", 0x186, 1 },
        { "ix86arch?", { INTEL, 6, 0xfe, LEAF_A(1, 2, 0, 0) }, "branches", 0x186, 0 },
        { "ix86arch?", { INTEL, 6, 0xfe, LEAF_A(6, 8, 7, 3) }, "branches", 0x186, 1 },
        { "arl_lnc", { INTEL, 6, 0xc5, P_CORE, LEAF_A(5, 8, 7, 3) }, "branches", 0x186, 1 },
        { "arl_lnc", { INTEL, 6, 0xc6, P_CORE, LEAF_A(6, 8, 7, 3) }, "branches", 0x1901, 1 },
        { "arl_lnc", { INTEL, 6, 0xc6, P_CORE }, "branches", 0x186, 1 },
        { "lnl_skt", { INTEL, 6, 0xbd, E_CORE, LEAF_A(2, 8, 0, 3) }, "branches", 0x186, 1 },
        { "lnl_skt", { INTEL, 6, 0xbd, E_CORE }, "branches", 0x1901, 1 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match match = expect_detected(row->cpu, row->pmu);
        struct pfmx_config config = { 0 };

        pfmx_encode(match.pmu, row->event, OPTIONS(.target = match.target), &config, NULL);
        if (config.pmcs[0].address != row->address || config.enable_count != row->enables)
            fail_msg("row %d: address %#x, %u enables", (int)(row - rows), config.pmcs[0].address,
                     config.enable_count);
    }
}

static void early_netburst_has_one_ioq_selector(void **state)
{
    static const struct {
        const char *pmu;
        unsigned model, stepping, lacks;
    } rows[] = {
        { "netburst", 0, 10, PFMX_LACKS_SECOND_IOQ },
        { "netburst", 1, 7, PFMX_LACKS_SECOND_IOQ },
        { "netburst", 2, 6, PFMX_LACKS_SECOND_IOQ },
        { "netburst", 2, 7, 0 },
        { "netburst_p", 3, 0, 0 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_cpu cpu = { INTEL, 15, row->model, row->stepping, .has_leaves = true };

        if (expect_detected(cpu, row->pmu).target.lacks != row->lacks)
            fail_msg("model %u, stepping %u", row->model, row->stepping);
    }
}

/* Bit 13 of MSR 0x345 offers the aliases. User code sees only whether that MSR exists. */
static void full_width_writes_are_denied_only_without_their_msr(void **state)
{
    static const struct {
        const char *pmu;
        struct pfmx_cpu cpu;
        bool lacks;
    } rows[] = {
        { "skl", { INTEL, 6, 0x5e, LEAF_A(2, 4, 0, 3), .lacks_pdcm = true }, true },
        { "skl", { INTEL, 6, 0x5e, LEAF_A(2, 4, 0, 3), .in_virtual_machine = true }, false },
        { "skl", { INTEL, 6, 0x5e, .has_leaves = true, .lacks_pdcm = true }, false },
        { "core", { INTEL, 6, 15, LEAF_A(2, 2, 0, 3), .lacks_pdcm = true }, false },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (!(expect_detected(row->cpu, row->pmu).target.lacks & PFMX_LACKS_FULL_WIDTH) ==
            row->lacks)
            fail_msg("row %td", row - rows);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_width_writes_are_denied_only_without_their_msr),
        cmocka_unit_test(the_target_has_the_processors_counters),
        cmocka_unit_test(features_and_addresses_follow_the_leaves),
        cmocka_unit_test(early_netburst_has_one_ioq_selector),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
