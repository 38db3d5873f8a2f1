/* AMD's register programs, from the K7 to Zen. */
#include "support/expect.h"

#include <string.h>

#define BOTH_IBS_UNITS (PFMX_USE_IBS_FETCH | PFMX_USE_IBS_OP)

static void selects_merge_pairs_and_ibs(void **state)
{
    const struct program_row rows[] = {
        { "k7", "cycles:k:c=3:i:e", "0=3d60076 | 0", NULL },
        { "fam10h", "cycles:mg,cycles:mh", "0=10000510076 1=20000510076 | 0 1", NULL },
        { "fam15h", "RETIRED_INSTRUCTIONS,RETIRED_SSE_OPS:ALL,DISPATCHED_FPU_OPS:OPS_PIPE0",
          "0=5100c0 3=51ff03 4=510100 | 0 3 4", NULL },
        { "zen4", "ic_tag_hit_miss.all_instruction_cache_accesses:c=255", "0=1ff511f8e | 0", NULL },
        { "zen5",
          "fp_ret_sse_avx_ops.add_sub_flops,fp_ret_sse_avx_ops.mac_flops,cycles,instructions",
          "1=f004000ff 3=f004000ff 0=510103 2=510803 4=510076 5=5100c0 | 0 2 4 5", NULL },
        { "zen5", "cycles,fp_ret_sse_avx_ops.mac_flops,instructions",
          "3=f004000ff 0=510076 2=510803 1=5100c0 | 0 2 1", NULL },
        { "fam10h", "IBSFETCH_EVENT:RANDOM,cycles,IBSOP_EVENT:UOPS",
          "6=201000000000000 0=510076 7=a0000 | 6 0 9", NULL },
        { "fam10h", "cycles", "0=510076 6=20100000000ffff 7=a0100 | 0 6 9",
          OPTIONS(.use = BOTH_IBS_UNITS, .ibs = { 0xffff0, 0x1000, true, true }) },
        { "fam15h", "", "7=20001 | 9", OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 16) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    assert_false(expect_config("fam10h", "IBSOP_EVENT:CYCLES", NULL).events[0].perf.valid);
}

static void a_built_event_cannot_overflow_its_field(void **state)
{
    struct pfmx_event event;
    struct pfmx_config config;
    struct pfmx_error error;

    (void)state;
    assert_int_equal(pfmx_event_parse(expect_pmu("k8"), "cycles:c=3", &event, NULL), PFMX_OK);
    event.values[PFMX_MOD_CMASK] = 4;
    assert_int_equal(pfmx_encode_events(expect_pmu("k8"), &event, 1, NULL, &config, &error),
                     PFMX_E_RANGE);
    assert_non_null(strstr(error.message, "does not fit its field"));
}

static void what_the_hardware_rules_out(void **state)
{
    const struct refusal_row rows[] = {
        { "k8", "cycles:c=4", PFMX_E_RANGE, "give 0 to 3", NULL },
        { "k8", "", PFMX_E_OPTION, "lacks a unit", OPTIONS(.use = PFMX_USE_IBS_OP) },
        { "fam10h", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 0x100000) },
        { "fam10h", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = BOTH_IBS_UNITS, .ibs.fetch_period = 24) },
        { "barcelona", "", PFMX_E_OPTION, "micro-ops",
          OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.count_uops = true) },
        { "barcelona", "IBSOP_EVENT:UOPS", PFMX_E_UNSUPPORTED, "cannot count", NULL },
        { "shanghai", "NON_CANCELLED_L3_READ_REQUESTS", PFMX_E_EVENT, "no event", NULL },
        { "fam10h", "IBSOP_EVENT:CYCLES:c=1", PFMX_E_MODIFIER, "does not apply", NULL },
        { "fam10h", "IBSOP_EVENT:CYCLES", PFMX_E_NO_ASSIGNMENT, "counter 9",
          OPTIONS(.use = PFMX_USE_IBS_OP) },
        { "fam10h", "", PFMX_E_NO_ASSIGNMENT, "IBSFETCHCTL",
          OPTIONS(.use = PFMX_USE_IBS_FETCH, .target.unavailable = { 1 << 6 }) },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void addresses_and_enables(void **state)
{
    struct pfmx_config k8 = expect_config("k8", "cycles,instructions", NULL);
    struct pfmx_config zen5 = expect_config("zen5", "cycles,fp_ret_sse_avx_ops.mac_flops", NULL);

    (void)state;
    assert_int_equal(k8.pmcs[1].address, 0xc0010001);
    assert_int_equal(k8.pmds[1].address, 0xc0010005);
    assert_int_equal(zen5.pmcs[0].address, 0xc0010206);
    assert_int_equal(zen5.pmds[1].address, 0xc0010205);
    assert_int_equal(zen5.enable_count, 1);
    assert_int_equal(zen5.enables[0].address, 0xc0000301);
    assert_int_equal(zen5.enables[0].value, 0xd);
    assert_int_equal(expect_config("zen3", "cycles", NULL).enable_count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selects_merge_pairs_and_ibs),
        cmocka_unit_test(a_built_event_cannot_overflow_its_field),
        cmocka_unit_test(what_the_hardware_rules_out),
        cmocka_unit_test(addresses_and_enables),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
