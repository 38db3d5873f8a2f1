/* The Pentium 4. Values are worked out from the registers' fields. */
#include "classic/caller.h"

#define CYCLES  "global_power_events:RUNNING"
#define L1_MISS "replay_event:NBOGUS:L1_LD_MISS"

static void each_event_has_an_escr_and_a_cccr(void **state)
{
    unsigned char ignored = 0xff;
    const struct dispatch_row rows[] = {
        { "33", CYCLES, &ignored, &ignored, .flags = ~0u, .want = "6=26000204 23=403d000 | 0",
          .addresses = "3a2/0 360/0 | 300/0" },
        { "33", CYCLES "@9 " CYCLES "@1",
          .want = "6=2600020c 23=403d000 38=26000208 54=403d000 | 0 9" },
        { "33", CYCLES " " CYCLES " " CYCLES, .want = "NOASSIGN" },
        { "33", "packed_SP_uop:ALL:TAG1", .want = "12=11000054 27=4033000 | 4" },
        { "33", "uops_retired:NBOGUS", .unavailable = "0-31", .want = "51=2000204 60=4039000 | 15",
          .addresses = "3b9/0 36e/0 | 30e/0" },
        { "33", "", .want = "|" },
        { "33", CYCLES "@8", .plm = PFM_PLM1, .want = "INVAL" },
        { "33", CYCLES "@4", .want = "INVAL" },
        { "33", "instr_completed:NBOGUS", .want = "EVTINCOMP" },
        { "GenuineIntel-15-5", "instr_completed:NBOGUS", .want = "EVTINCOMP" },
        { "GenuineIntel-15-4", "instr_completed:NBOGUS", .want = "20=e000204 29=4039000 | 6" },
        /* First fit would fill side 0 and leave the pair of cycle events one ESCR. */
        { "33", "ITLB_reference:HIT BPU_fetch_request:TCMISS " CYCLES " " CYCLES,
          .want = "3=30000204 23=4037000 32=6000204 54=4031000 6=26000204 24=403d000 38=26000204 "
                  "55=403d000 | 0 9 1 10" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void replay_metrics_share_one_pair_of_registers(void **state)
{
    const struct dispatch_row rows[] = {
        { "33", L1_MISS, .want = "64=1000001 63=1 21=12000204 29=403b000 | 6",
          .addresses = "3f1/0 3f2/0 3cc/0 36c/0 | 30c/0" },
        { "33", L1_MISS " " L1_MISS,
          .want = "64=1000001 63=1 21=12000204 29=403b000 52=12000204 60=403b000 | 6 15" },
        { "33", L1_MISS " replay_event:NBOGUS:L2_LD_MISS", .want = "NOASSIGN" },
        { "33", L1_MISS, .unavailable = "64", .want = "NOASSIGN" },
        /* As under Hyper-Threading. */
        { "33", L1_MISS, .unavailable = "32-64", .want = "NOASSIGN" },
        { "33", "branch_retired:MMNP", .unavailable = "32-64",
          .want = "21=c000204 29=403b000 | 6" },
        { "33", L1_MISS ":L2_LD_MISS", .want = "64=1000003 63=1 21=12000204 29=403b000 | 6" },
        { "33", L1_MISS ":DTLB_ST_MISS", .want = "FEATCOMB" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void what_would_count_nothing_is_filled_in_or_refused(void **state)
{
    const struct dispatch_row rows[] = {
        { "33", "packed_SP_uop:TAG1", .want = "12=11000054 27=4033000 | 4" },
        { "33", "replay_event:L1_LD_MISS", .want = "64=1000001 63=1 21=12000204 29=403b000 | 6" },
        { "33", "replay_event:NBOGUS", .want = "UMASK" },
        { "33", "b2b_cycles", .want = "NOTSUPP" },
        { "33", "front_end_event:NBOGUS", .want = "FEATCOMB" },
        { "33", "front_end_event:NBOGUS uops_type:TAGLOADS",
          .want = "21=10000204 29=403b000 18=4000404 30=4035000 | 6 7" },
        { "33", "execution_event:NBOGUS0 packed_SP_uop:TAG1", .want = "FEATCOMB" },
        { "33", "replay_event:MOB_LD_REPLAY MOB_load_replay:UNALGN_ADDR", .want = "FEATCOMB" },
        { "33", "load_port_replay:SPLIT_LD replay_event:SP_LD_RET",
          .want = "45=8000404 58=4035000 64=1000400 63=1 21=12000204 29=403b000 | 13 6" },
        { "33", "store_port_replay:SPLIT_ST replay_event:SP_ST_RET", .unavailable = "13",
          .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void verbose_gives_three_lines_an_event(void **state)
{
    const struct dispatch_row rows[] = {
        { "33", "packed_SP_uop:ALL:TAG1@1 " L1_MISS,
          .log = "[FIRM_ESCR0(pmc12)=0x11000058 os=1 usr=0 tag=1 tagval=0x2 mask=32768 sel=0x8] "
                 "packed_SP_uop\n"
                 "[FLAME_CCCR0(pmc27)=0x4033000 ena=1 sel=0x1 cmp=0 cmpl=0 thres=0 edg=0 cas=0] "
                 "packed_SP_uop\n"
                 "[FLAME_CTR0(pmd4)]\n"
                 "[CRU_ESCR2(pmc21)=0x12000204 os=0 usr=1 tag=0 tagval=0x0 mask=1 sel=0x9] "
                 "replay_event\n"
                 "[IQ_CCCR0(pmc29)=0x403b000 ena=1 sel=0x5 cmp=0 cmpl=0 thres=0 edg=0 cas=0] "
                 "replay_event\n"
                 "[IQ_CTR0(pmd6)]\n" },
        { "33", CYCLES, .unavailable = "6",
          .log = "[FSB_ESCR1(pmc38)=0x26000204 os=0 usr=1 tag=0 tagval=0x0 mask=1 sel=0x13] "
                 "global_power_events\n"
                 "[BPU_CCCR2(pmc54)=0x403d000 ena=1 sel=0x6 cmp=0 cmpl=0 thres=0 edg=0 cas=0] "
                 "global_power_events\n"
                 "[BPU_CTR2(pmd9)]\n" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_event_has_an_escr_and_a_cccr),
        cmocka_unit_test(replay_metrics_share_one_pair_of_registers),
        cmocka_unit_test(what_would_count_nothing_is_filled_in_or_refused),
        cmocka_unit_test(verbose_gives_three_lines_an_event),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
