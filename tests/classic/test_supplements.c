/* Intel's names on Atom, Nehalem and Westmere, beside those of libpfm 3.10. */
#include "classic/caller.h"

static void intels_names_have_intels_values(void **state)
{
    const struct program_row rows[] = {
        { "nhm", "INST_RETIRED.ANY,CPU_CLK_UNHALTED.THREAD,CPU_CLK_UNHALTED.REF", "16=aaa | 16-18",
          NULL },
        { "atom", "CPU_CLK_UNHALTED.CORE,CPU_CLK_UNHALTED.CORE", "16=a0 0=51003c | 17 0", NULL },
        { "nhm", "INST_RETIRED.ANY_P", "0=5101c0 | 0", NULL },
        { "atom", "L1D_CACHE:LD,BR_INST_RETIRED.MISPRED", "0=51a140 1=5100c5 | 0 1", NULL },
        { "atom", "REISSUE.ANY.AR,l2_ld:self:demand:mesi", "0=51ff03 1=514f29 | 0 1", NULL },
        { "atom", "X87_COMP_OPS_EXE.ANY.S,X87_COMP_OPS_EXE:ANY_AR", "0=510110 1=518110 | 0 1",
          NULL },
        { "atom", "PAGE_WALKS.WALKS", "0=55030c | 0", NULL },
        { "nhm_ex", "OFFCORE_RESPONSE_0.ANY_DATA.LOCAL_CACHE", "0=5101b7 19=711 | 0", NULL },
        { "wsm", "OFFCORE_RESPONSE.ANY_DATA.LOCAL_DRAM,OFFCORE_RESPONSE.ANY_RFO.LOCAL_DRAM",
          "0=5101b7 1=5101bb 19=2011 31=2022 | 0 1", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void several_masks_and_numbers_keep_their_values(void **state)
{
    const struct program_row rows[] = {
        { "atom", "PREFETCH:PREFETCHT0:SW_L2", "0=510707 | 0", NULL },
        { "atom", "BR_INST_RETIRED:MISPRED:PRED_TAKEN", "0=510ec4 | 0", NULL },
        { "atom", "L2_LD:SELF:ANY:E_STATE:S_STATE", "0=517629 | 0", NULL },
        { "atom", "L2_LD.SELF.ANY.E_STATE.S_STATE", "0=517629 | 0", NULL },
        { "atom", "L2_ST:S_STATE.SELF.E_STATE", "0=51462a | 0", NULL },
        { "atom", "L2_ST:SELF:E_STATE:u:S_STATE", "0=51462a | 0", NULL },
        { "nhm", "OFFCORE_RESPONSE_0:PF_RFO:LOCAL_DRAM:DMND_RFO", "0=5101b7 19=4022 | 0", NULL },
        { "atom", "L1D_CACHE:0x21,PREFETCH:0x87", "0=512140 1=518707 | 0 1", NULL },
        { "nhm", "r40b", "0=51040b | 0", NULL },
        { "nhm", "cpu/config=0x100b,ldlat=4/", "0=51100b 17=100000001 18=4 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void what_is_refused(void **state)
{
    const struct refusal_row rows[] = {
        { "nhm", "MEM_INST_RETIRED.LATENCY_ABOVE_THRESHOLD_0", PFMX_E_UNSUPPORTED, "cannot be 0",
          NULL },
        { "atom", "PREFETCH:PREFETCHT1:PREFETCHT0", PFMX_E_MASK_COMBINATION, "", NULL },
        { "atom", "DECODE_STALL:IQ_FULL:PFB_EMPTY", PFMX_E_MASK_COMBINATION, "", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void the_classic_api_has_only_its_own_table(void **state)
{
    const struct dispatch_row rows[] = {
        { "nhm", "INST_RETIRED:ANY_P", .want = "0=5100c0 | 0" },
        { "atom", "L1D_CACHE:LD BR_INST_RETIRED:MISPRED", .want = "0=512140 1=510ac4 | 0 1" },
    };
    pfmlib_event_t event;
    struct pfmx_match match;
    unsigned count;

    (void)state;
    EXPECT_DISPATCHES(rows);
    assert_int_equal(pfm_find_full_event("REISSUE:ANY", &event), PFMLIB_ERR_NOTFOUND);
    assert_int_equal(pfm_find_full_event("L1D_CACHE:REPL", &event), PFMLIB_ERR_UMASK);
    assert_int_equal(pfm_get_num_event_masks(descriptor_named("L1D_CACHE"), &count), 0);
    assert_int_equal(count, 2);
    assert_string_equal(full_name(event_named("X87_COMP_OPS_EXE:ANY_S")), "X87_COMP_OPS_EXE:ANY_S");
    assert_int_equal(pfmx_classic_selected(&match), PFMLIB_SUCCESS);
    assert_ptr_equal(match.pmu, expect_pmu("atom"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intels_names_have_intels_values),
        cmocka_unit_test(several_masks_and_numbers_keep_their_values),
        cmocka_unit_test(what_is_refused),
        cmocka_unit_test(the_classic_api_has_only_its_own_table),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
