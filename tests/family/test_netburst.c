/* NetBurst's register programs: for each event its ESCR, then its CCCR. */
#include "support/expect.h"

/* Under Hyper-Threading a thread has only PMCs 0 to 31. */
#define ONE_THREAD TARGET(.unavailable = { ~UINT64_C(0) << 32, 1 })
#define EARLY_PART TARGET(.lacks = PFMX_LACKS_SECOND_IOQ)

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
        { "p4", "branch_retired:MMNP", "21=c000204 29=403b000 | 6", ONE_THREAD },
        /* A tag alone gets ALL, and a metric alone NBOGUS. */
        { "p4", "packed_SP_uop:TAG1", "12=11000054 27=4033000 | 4", NULL },
        { "p4", "replay_event:L1_LD_MISS", "64=1000001 63=1 21=12000204 29=403b000 | 6", NULL },
        { "p4", "replay_event:BOGUS:BR_MSP", "64=1018000 63=10 21=12000404 29=403b000 | 6", NULL },
        /* Metrics combine if they agree in one register. */
        { "p4", "replay_event:L1_LD_MISS:L2_LD_MISS", "64=1000003 63=1 21=12000204 29=403b000 | 6",
          NULL },
        { "p4", "replay_event:DTLB_LD_MISS:DTLB_ST_MISS",
          "64=1000004 63=3 21=12000204 29=403b000 | 6", NULL },
        { "p4", "IOQ_allocation:ALL_READ,cycles",
          "6=6004004 23=403d000 38=26000204 54=403d000 | 0 9", EARLY_PART },
        { "p4", "cycles,IOQ_allocation:ALL_READ",
          "38=26000204 54=403d000 6=6004004 23=403d000 | 9 0", EARLY_PART },
        { "p4", "cycles,IOQ_allocation:ALL_READ",
          "6=26000204 23=403d000 38=6004004 54=403d000 | 0 9", NULL },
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
        { "p4", "IOQ_allocation:ALL_READ,IOQ_allocation:ALL_WRITE", PFMX_E_NO_ASSIGNMENT,
          "FSB_ESCR0", EARLY_PART },
        { "p4", "replay_event:NBOGUS", PFMX_E_MISSING_MASK, "replay metric", NULL },
        { "p4", "replay_event:L1_LD_MISS:DTLB_ST_MISS", PFMX_E_MASK_COMBINATION, "every pairing",
          NULL },
        { "p4", "b2b_cycles", PFMX_E_UNSUPPORTED, "undocumented", NULL },
        { "p4", "bnr", PFMX_E_UNSUPPORTED, "undocumented", NULL },
        { "prescott", "snoop", PFMX_E_UNSUPPORTED, "undocumented", NULL },
        { "prescott", "response", PFMX_E_UNSUPPORTED, "undocumented", NULL },
        { "p4", "cycles:c=1", PFMX_E_MODIFIER, "no modifier", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void counting_events_need_their_markers(void **state)
{
    const struct program_row programs[] = {
        { "p4", "front_end_event:NBOGUS,uops_type:TAGLOADS",
          "21=10000204 29=403b000 18=4000404 30=4035000 | 6 7", NULL },
        /* One of its tags is enough. */
        { "p4", "execution_event:NBOGUS0:BOGUS1,packed_SP_uop:TAG1",
          "21=18004204 29=403b000 12=11000054 27=4033000 | 6 4", NULL },
        { "p4", "replay_event:MOB_LD_REPLAY,MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR",
          "64=1000200 63=1 21=12000204 29=403b000 2=6006004 23=4035000 | 6 0", NULL },
        /* Split loads are marked through SAAT_ESCR1, and split stores through SAAT_ESCR0. */
        { "p4", "load_port_replay:SPLIT_LD", "13=8000404 27=4035000 | 4", NULL },
        { "p4", "load_port_replay:SPLIT_LD,replay_event:SP_LD_RET",
          "45=8000404 58=4035000 64=1000400 63=1 21=12000204 29=403b000 | 13 6", NULL },
        { "p4", "memory_complete:LSC,store_port_replay:SPLIT_ST,replay_event:SP_ST_RET",
          "45=10000204 58=4035000 13=a000404 27=4035000 64=1000400 63=2 21=12000204 29=403b000 | "
          "13 4 6",
          NULL },
    };
    const struct refusal_row refusals[] = {
        { "p4", "front_end_event:NBOGUS", PFMX_E_COMPANION, "add uops_type", NULL },
        { "p4", "execution_event:NBOGUS0,packed_SP_uop:TAG1", PFMX_E_COMPANION, "TAG0", NULL },
        { "p4", "replay_event:MOB_LD_REPLAY,MOB_load_replay:PARTIAL_DATA", PFMX_E_COMPANION,
          "add MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR", NULL },
        { "p4", "replay_event:SP_LD_RET,store_port_replay:SPLIT_ST", PFMX_E_COMPANION,
          "add load_port_replay", NULL },
        { "p4", "replay_event:SP_ST_RET", PFMX_E_COMPANION, "add store_port_replay", NULL },
        { "p4", "replay_event:SP_LD_RET,load_port_replay:SPLIT_LD", PFMX_E_NO_ASSIGNMENT,
          "SAAT_ESCR1", TARGET(.unavailable = { UINT64_C(1) << 45 }) },
    };

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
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
        cmocka_unit_test(counting_events_need_their_markers),
        cmocka_unit_test(counter_15_has_its_own_address),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
