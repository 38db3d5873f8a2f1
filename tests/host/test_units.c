/* AMD's units follow leaves 0x80000022 and 0x8000001b, here those of a made-up dump. */
#include "host/detected.h"

#include <stdio.h>
#include <string.h>

#define UMC_CONTROL 0xc0010800

/* EBX of leaf 0x80000022. */
#define COUNTERS(fabric, memory) (6 | (fabric) << 10 | (memory) << 16)

#define ALL_IBS 0x1fff

static struct pfmx_match zen5(uint32_t counters, uint32_t active, uint32_t ibs)
{
    char text[1024];
    struct pfmx_cpu cpu;

    snprintf(text, sizeof text,
             "0x00000000 0x00: eax=0x00000010 ebx=0x68747541 ecx=0x444d4163 edx=0x69746e65\n"
             "0x00000001 0x00: eax=0x00b00f21 ebx=0x00000000 ecx=0x00000000 edx=0x00000000\n"
             "0x80000000 0x00: eax=0x80000028 ebx=0x00000000 ecx=0x00000000 edx=0x00000000\n"
             "0x80000001 0x00: eax=0x00000000 ebx=0x00000000 ecx=0x00800404 edx=0x00000000\n"
             "0x8000001b 0x00: eax=0x%08x ebx=0x00000000 ecx=0x00000000 edx=0x00000000\n"
             "0x80000022 0x00: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x00000000\n",
             (unsigned)ibs, counters != 0, (unsigned)counters, (unsigned)active);
    assert_int_equal(pfmx_cpuid_parse(text, strlen(text), &cpu, NULL), PFMX_OK);
    return expect_detected(cpu, "amd64_fam1ah_zen5");
}

static struct pfmx_match unit_of(struct pfmx_match core, const char *name)
{
    struct pfmx_match match;

    assert_int_equal(pfmx_detect_unit(&core, expect_pmu(name), &match), PFMX_OK);
    return match;
}

static enum pfmx_status encode(struct pfmx_match match, const char *events,
                               struct pfmx_config *config)
{
    return pfmx_encode(match.pmu, events, OPTIONS(.target = match.target), config, NULL);
}

static void counters_and_boxes_follow_cpuid(void **state)
{
    static const struct {
        uint32_t counters, active;
        const char *unit;
        uint32_t general;
        unsigned boxes;
    } rows[] = {
        { COUNTERS(4, 0), 0, "zen5_df", 0xf, 1 },
        { COUNTERS(32, 0), 0, "zen5_df", 0xffff, 1 },
        { COUNTERS(16, 48), 0xfff, "zen5_umc", 0xf, 12 },
        { COUNTERS(16, 6), 0x105, "zen5_umc", 0x3, 3 },
        { COUNTERS(4, 2), 0x3, "zen5_l3", 0x3f, 1 },
        { 0, 0, "zen5_umc", 0xf, 12 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match match = unit_of(zen5(row->counters, row->active, 0), row->unit);
        struct pfmx_pmu_info info;

        assert_int_equal(pfmx_pmu_info(match.pmu, OPTIONS(.target = match.target), &info), PFMX_OK);
        if (info.general != row->general || info.boxes != row->boxes)
            fail_msg("row %d: counters %#x, %u boxes", (int)(row - rows), (unsigned)info.general,
                     (unsigned)info.boxes);
    }
}

static void a_memory_controller_starts_after_the_one_before(void **state)
{
    static const unsigned counters_each[] = { 1, 2, 4, 8 };
    struct pfmx_config config;

    (void)state;
    FOR_EACH_ROW(each, counters_each) {
        struct pfmx_match match = unit_of(zen5(COUNTERS(16, 3 * *each), 0x105, 0), "zen5_umc");

        assert_int_equal(encode(match, "zen5_umc2::umc_mem_clk", &config), PFMX_OK);
        assert_int_equal(config.pmcs[0].address, UMC_CONTROL + 2 * 2 * *each);
        assert_int_equal(config.pmds[0].address, UMC_CONTROL + 2 * 2 * *each + 1);
        assert_int_equal(encode(match, "zen5_umc3::umc_mem_clk", &config), PFMX_E_UNSUPPORTED);
    }
    assert_int_equal(
        encode(unit_of(zen5(COUNTERS(16, 0), 0, 0), "zen5_umc"), "umc_mem_clk", &config),
        PFMX_E_UNSUPPORTED);
}

static void each_feature_of_ibs_needs_its_flag(void **state)
{
    static const struct {
        const char *unit, *event;
        unsigned flag;
    } rows[] = {
        { "zen5_ibs_fetch", "ibs_fetch", 1 },
        { "zen5_ibs_op", "ibs_op", 2 },
        { "zen5_ibs_op", "ibs_op:cnt_ctl", 4 },
        { "zen5_ibs_op", "ibs_op:period=0x100000", 6 },
        { "zen5_ibs_fetch", "ibs_fetch:l3missonly", 11 },
        { "zen5_ibs_op", "ibs_op:l3missonly", 11 },
        { "zen5_ibs_op", "ibs_op:ldlat=128", 12 },
    };
    struct pfmx_config config;

    (void)state;
    FOR_EACH_ROW(row, rows)
        if (encode(unit_of(zen5(0, 0, ALL_IBS), row->unit), row->event, &config) ||
            encode(unit_of(zen5(0, 0, 0), row->unit), row->event, &config) ||
            encode(unit_of(zen5(0, 0, ALL_IBS ^ 1u << row->flag), row->unit), row->event,
                   &config) != PFMX_E_UNSUPPORTED)
            fail_msg("%s", row->event);
}

static void so_do_the_options_of_the_core(void **state)
{
    static const struct {
        uint32_t ibs;
        bool works;
    } rows[] = {
        { ALL_IBS, true }, { 0, true }, { ALL_IBS ^ 1 << 2, false }, { ALL_IBS ^ 1 << 4, false }
    };
    struct pfmx_config config;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match core = zen5(0, 0, row->ibs);
        const struct pfmx_options options = { .target = core.target,
                                              .use = PFMX_USE_IBS_OP,
                                              .ibs = { .op_period = 0x1000, .count_uops = true } };

        if (!pfmx_encode(core.pmu, "cycles", &options, &config, NULL) != row->works)
            fail_msg("flags %#x", (unsigned)row->ibs);
    }
}

static void another_processors_unit_is_refused(void **state)
{
    struct pfmx_match core = zen5(0, 0, 0), match;

    (void)state;
    assert_int_equal(pfmx_detect_unit(&core, expect_pmu("zen4_umc"), &match), PFMX_E_PMU);
    assert_int_equal(pfmx_detect_unit(&core, core.pmu, &match), PFMX_E_PMU);
    assert_int_equal(pfmx_detect_unit(&core, NULL, &match), PFMX_E_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_and_boxes_follow_cpuid),
        cmocka_unit_test(a_memory_controller_starts_after_the_one_before),
        cmocka_unit_test(each_feature_of_ibs_needs_its_flag),
        cmocka_unit_test(so_do_the_options_of_the_core),
        cmocka_unit_test(another_processors_unit_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
