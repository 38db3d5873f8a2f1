/* NetBurst's register programs: for each event its ESCR, then its CCCR. */
#include "support/expect.h"

/* Under Hyper-Threading a thread has only PMCs 0 to 31. */
#define ONE_THREAD TARGET(.unavailable = { ~UINT64_C(0) << 32, 1 })

static void escrs_cccrs_tags_and_replay(void **state)
{
    const struct program_row rows[] = {
        { "p4", "cycles", "6=26000204 23=403d000 | 0", NULL },
        { "p4", "cycles:k,cycles:u:k", "6=26000208 23=403d000 38=2600020c 54=403d000 | 0 9", NULL },
        { "p4", "instructions", "20=4000604 29=4039000 | 6", NULL },
        { "prescott", "instructions", "20=e000204 29=4039000 | 6", NULL },
        /* The second event has only BSU_ESCR0. */
        { "p4", "BSQ_cache_reference:RD_2ndL_HITS,BSQ_allocation:REQ_TYPE0",
          "39=18000204 54=403f000 7=a000204 23=403f000 | 9 0", NULL },
        { "p4", "packed_SP_uop:ALL:TAG1,execution_event:NBOGUS1",
          "12=11000054 27=4033000 21=18000404 29=403b000 | 4 6", NULL },
        { "p4", "replay_event:NBOGUS:DTLB_ST_MISS,replay_event:BOGUS:DTLB_ST_MISS",
          "64=1000004 63=2 21=12000204 29=403b000 52=12000404 60=403b000 | 6 15", NULL },
        { "p4", "replay_event:NBOGUS", "21=12000204 29=403b000 | 6", ONE_THREAD },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void what_the_hardware_rules_out(void **state)
{
    const struct refusal_row rows[] = {
        { "p4", "instr_completed:NBOGUS", PFMX_E_UNSUPPORTED, "cannot count", NULL },
        { "p4", "replay_event:NBOGUS:L1_LD_MISS", PFMX_E_NO_ASSIGNMENT, "PEBS_ENABLE", ONE_THREAD },
        { "p4", "IOQ_active_entries:TYPE_BIT0", PFMX_E_NO_ASSIGNMENT, "counters 9 and 10",
          ONE_THREAD },
        { "p4", "cycles,cycles", PFMX_E_NO_ASSIGNMENT, "FSB_ESCR0", ONE_THREAD },
        { "p4", "cycles:c=1", PFMX_E_MODIFIER, "no modifier", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void counter_15_has_its_own_address(void **state)
{
    struct pfmx_config config = expect_config("p4", "instructions", TARGET(.reserved = 0x1c0));

    (void)state;
    assert_int_equal(config.pmcs[0].address, 0x3b9);
    assert_int_equal(config.pmcs[1].address, 0x36e);
    assert_int_equal(config.pmds[0].address, 0x30e);
    assert_int_equal(pfmx_rdpmc_index(expect_pmu("p4"), 15), 0xe);
    assert_false(config.events[0].perf.valid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escrs_cccrs_tags_and_replay),
        cmocka_unit_test(what_the_hardware_rules_out),
        cmocka_unit_test(counter_15_has_its_own_address),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
