/* Intel's register programs, from the Pentium Pro on. */
#include "support/expect.h"

#define ANY_RESPONSE(request) "OCR." request ".ANY_RESPONSE"

static void general_and_fixed_counters(void **state)
{
    const struct program_row rows[] = {
        { "skl", "L2_RQSTS.MISS", "0=513f24 | 0", NULL },
        { "skl", "L2_RQSTS.MISS,L2_RQSTS.MISS:u", "0=523f24 1=513f24 | 0 1",
          OPTIONS(.levels = PFMX_LEVEL_KERNEL) },
        { "skl", "L2_RQSTS.MISS:u:k:c=2:i:e:t", "0=2f73f24 | 0", NULL },
        { "skl", "L2_RQSTS.MISS:intx:intxcp", "2=300513f24 | 2", NULL },
        { "knl", "cycles:t:c=1", "0=171003c | 0", NULL },
        { "hsw", "L1D_PEND_MISS.PENDING", "2=510148 | 2", NULL },
        { "lnl_lnc", "BR_INST_RETIRED.COND_TAKEN_FWD:c=1:eq", "0=110015100c4 | 0", NULL },
        { "core", "INSTRUCTIONS_RETIRED,UNHALTED_CORE_CYCLES", "16=aa | 16 17", NULL },
        { "core", "INSTRUCTIONS_RETIRED,UNHALTED_CORE_CYCLES", "0=5100c0 1=51003c | 0 1",
          TARGET(.unavailable = { 1 << 16 }) },
        { "skl", "branches,cycles:k,instructions:u:k,ref-cycles:t", "16=e9b 0=5100c4 | 0 17 16 18",
          NULL },
        { "skl", "cycles,cycles", "16=a0 0=51003c | 17 0", NULL },
        { "skl", "cycles", "0=51003c | 0", TARGET(.reserved = 1 << 17) },
        { "spr", "TOPDOWN.SLOTS,TOPDOWN.SLOTS_P", "16=a000 0=5101a4 | 19 0", NULL },
        { "spr", "CPU_CLK_UNHALTED.REF_TSC_P,ref-cycles", "16=a00 0=51013c | 0 18", NULL },
        { "spr", "instructions,INST_RETIRED.PREC_DIST", "16=a 0=5100c0 | 0 16", NULL },
        { "lnl_skt", "TOPDOWN_RETIRING.ALL,TOPDOWN_RETIRING.ALL,TOPDOWN_BAD_SPECULATION.ALL:k",
          "16=a090000 0=5102c2 | 22 0 20", NULL },
        { "ix86arch", "cycles,branches,branches,branches",
          "0=51003c 1=5100c4 2=5100c4 3=5100c4 | 0-3",
          TARGET(.counters = 4, .has_fixed_counters = true) },
        /* On P6, PMC 0 has the enable bit of both counters. */
        { "p6", "MUL,FLOPS", "1=110012 0=5100c1 | 1 0", NULL },
        { "p6", "MUL", "1=110012 0=400000 | 1", NULL },
        { "p6", "MUL", "1=110012 | 1", TARGET(.unavailable = { 0x1 }) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void shared_registers(void **state)
{
    const struct program_row rows[] = {
        { "skl", "FRONTEND_RETIRED.L1I_MISS,cycles", "16=a0 0=5101c6 32=12 | 0 17", NULL },
        { "spr", "UOPS_RETIRED.MS", "0=5104c2 32=8 | 0", NULL },
        { "spr",
          ANY_RESPONSE("DEMAND_DATA_RD") "," ANY_RESPONSE("DEMAND_CODE_RD") "," ANY_RESPONSE(
              "DEMAND_DATA_RD") ":k",
          "0=51012a 1=51012b 2=52012a 19=10001 31=10004 | 0-2", NULL },
        { "spr", ANY_RESPONSE("DEMAND_DATA_RD"), "0=51012b 31=10001 | 0",
          TARGET(.unavailable = { 1 << 19 }) },
        { "glm", "OFFCORE_RESPONSE.DEMAND_RFO.L2_HIT,OFFCORE_RESPONSE.DEMAND_RFO.OUTSTANDING",
          "0=5102b7 1=5101b7 19=4000000002 31=40002 | 0 1", NULL },
        { "knl", "OFFCORE_RESPONSE.PARTIAL_WRITES.ANY_RESPONSE", "0=5102b7 31=10100 | 0", NULL },
        { "nvl_cyc", "MEM_LOAD_L2_MISS_RETIRED.L3_MISS,MEM_LOAD_L2_MISS_RETIRED.MEM_REGION_1",
          "0=5101d6 1=5102d6 33=ff03f000000001 34=f5020000000001 | 0 1", NULL },
        { "wsm", "OFFCORE_RESPONSE_1:WB:DMND_RFO:UNCORE_HIT", "0=5101bb 31=10a | 0", NULL },
        { "wsm", "OFFCORE_RESPONSE_0:WB:LOCAL_DRAM", "0=5101b7 19=2008 | 0", NULL },
        { "wsm_dp", "OFFCORE_RESPONSE_0:WB:REMOTE_DRAM", "0=5101b7 19=2008 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void pebs(void **state)
{
    const struct program_row rows[] = {
        { "core", "PAGE_WALKS:COUNT,INST_RETIRED:ANY_P:p", "1=51010c 0=5100c0 17=1 | 1 0", NULL },
        { "wsm", "branches,MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:ldlat=50",
          "0=5100c4 1=51100b 17=200000002 18=32 | 0 1", NULL },
        { "snb", "MEM_TRANS_RETIRED.PRECISE_STORE:p", "3=4102cd 17=8000000000000008 | 3", NULL },
        { "hsw", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8", "3=4101cd 17=800000008 18=8 | 3", NULL },
        { "skl", "branches,MEM_LOAD_RETIRED.L1_HIT:p", "0=5100c4 1=4101d1 17=2 | 0 1", NULL },
        { "skl", "INST_RETIRED.TOTAL_CYCLES_PS:p", "0=ac101c0 17=1 | 0", NULL },
        { "glm", "branches,MEM_UOPS_RETIRED.ALL_LOADS:p", "1=5100c4 0=4181d0 17=1 | 1 0", NULL },
        { "icl", "instructions:ppp,cycles", "16=1000000a2 17=100000000 37=0 | 16 17", NULL },
        { "gnr", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", "1=4004101cd 17=2 18=4 37=1 | 1", NULL },
        { "spr", "INST_RETIRED.ANY_P:p", "1=4004100c0 17=2 37=0 | 1", TARGET(.reserved = 1 << 16) },
        { "nvl_cyc", "MEM_LOAD_RETIRED.L1_HIT:p", "0=4106d1 48=8000000000000000 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    FOR_EACH_ROW(row, rows) {
        assert_true(expect_config(row->pmu, row->events, row->options).needs_pebs_buffer);
    }
    /* Intel marks this one as needing PEBS, which is still never turned on unasked. */
    assert_false(expect_config("glm", "MEM_UOPS_RETIRED.ALL_LOADS", NULL).needs_pebs_buffer);
}

static void nehalems_uncore_and_lbr(void **state)
{
    const struct program_row rows[] = {
        { "wsm", "UNC_LLC_HITS:READ:c=1:occ,UNC_CLK_UNHALTED,branches",
          "0=5100c4 20=5 21=1520108 | 21 20 0", NULL },
        { "nhm", "", "30=1 | 31-63", OPTIONS(.use = PFMX_USE_LBR) },
        { "nhm", "branches", "0=5100c4 30=126 | 0 31-63",
          OPTIONS(.use = PFMX_USE_LBR,
                  .lbr = { .levels = PFMX_LEVEL_KERNEL,
                           .suppress = PFMX_LBR_CONDITIONAL | PFMX_LBR_RETURN | PFMX_LBR_FAR }) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    assert_false(expect_config("wsm", "UNC_LLC_HITS:READ", NULL).events[0].perf.valid);
}

static void what_the_hardware_rules_out(void **state)
{
    const struct refusal_row rows[] = {
        { "skl", "L2_RQSTS.MISS:p", PFMX_E_MODIFIER, "PEBS cannot sample", NULL },
        { "lnl_lnc", "UOPS_EXECUTED.THREAD:ppp", PFMX_E_MODIFIER, "PEBS cannot sample", NULL },
        { "skl", "MEM_LOAD_RETIRED.L1_HIT:p:c=1", PFMX_E_MODIFIER, "PEBS does not combine", NULL },
        { "skl", "MEM_LOAD_RETIRED.L1_HIT:p:intx", PFMX_E_MODIFIER, "intx and intxcp", NULL },
        { "skl", "cycles:t:intxcp", PFMX_E_MODIFIER, "intx and intxcp", NULL },
        { "hsw", "INST_RETIRED.PREC_DIST:intxcp", PFMX_E_MODIFIER, "no counter takes", NULL },
        { "skl", "MEM_TRANS_RETIRED:LOAD_LATENCY:precise=0", PFMX_E_MODIFIER, "only with PEBS",
          NULL },
        { "nhm", "MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:precise=0:ldlat=4", PFMX_E_MODIFIER,
          "only with PEBS", NULL },
        { "nhm", "MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:ldlat=2", PFMX_E_RANGE,
          "give 3 to 65535", NULL },
        { "nhm", "cpu/r100b,config1=2/", PFMX_E_RANGE, "does not fit", NULL },
        { "knl", "branches:t", PFMX_E_MODIFIER, "does not apply", NULL },
        { "wsm", "branches:occ", PFMX_E_MODIFIER, "does not apply", NULL },
        { "wsm", "UNC_LLC_HITS:READ:t", PFMX_E_MODIFIER, "does not apply", NULL },
        { "wsm", "UNC_LLC_HITS:READ:mg", PFMX_E_MODIFIER, "does not apply", NULL },
        { "skl", "ref-cycles:0x1", PFMX_E_MASK, "neither a mask", NULL },
        { "wsm", "UNC_LLC_HITS:READ:u", PFMX_E_MODIFIER, "both u and k", NULL },
        { "wsm", "UNC_CLK_UNHALTED:c=1", PFMX_E_MODIFIER, "no counter takes", NULL },
        { "nhm_ex", "UNC_CLK_UNHALTED", PFMX_E_EVENT, "no event", NULL },
        { "nhm", "", PFMX_E_OPTION, "privilege levels",
          OPTIONS(.use = PFMX_USE_LBR, .lbr.levels = PFMX_LEVEL_RING1) },
        { "nhm", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_LBR, .lbr.suppress = 1) },
        { "skl", "cycles:intx", PFMX_E_UNSUPPORTED, "lacks", TARGET(.lacks = PFMX_LACKS_TSX) },
        { "skl", "cycles:t", PFMX_E_UNSUPPORTED, "lacks", TARGET(.lacks = PFMX_LACKS_ANY_THREAD) },
        { "skl", "CPU_CLK_UNHALTED.THREAD_ANY", PFMX_E_UNSUPPORTED, "lacks",
          TARGET(.lacks = PFMX_LACKS_ANY_THREAD) },
        { "ix86arch", "branch-misses", PFMX_E_UNSUPPORTED, "cannot count",
          TARGET(.absent_events = 1 << 6) },
        /* libpfm 3.10 puts two of these on counter 1. */
        { "core", "PAGE_WALKS:COUNT,FP_ASSIST,RS_UOPS_DISPATCHED_CYCLES:PORT_0",
          PFMX_E_NO_ASSIGNMENT, "counters 0 and 1", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void registers_have_their_addresses(void **state)
{
    const struct {
        const char *pmu, *event;
        uint32_t first_pmc, last_pmc, pmd, rdpmc;
        const struct pfmx_options *options;
    } rows[] = {
        { "skl", "FRONTEND_RETIRED.L1I_MISS", 0x186, 0x3f7, 0xc1, 0, NULL },
        { "hsw", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", 0x189, 0x3f6, 0xc4, 3, NULL },
        { "skl", "OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE", 0x186, 0x1a6, 0xc1, 0, NULL },
        { "knl", "cpu/r2b7,config1=0x10100/", 0x186, 0x1a7, 0xc1, 0, NULL },
        { "srf", "cpu/r227,snoop_rsp=1/", 0x186, 0x1329, 0xc1, 0, NULL },
        { "icl", "cycles:p", 0x38d, 0x3f2, 0x30a, 0x40000001, NULL },
        { "wsm", "UNC_LLC_HITS:READ", 0x3c0, 0x3c0, 0x3b0, PFMX_NONE, NULL },
        { "wsm", "UNC_CLK_UNHALTED", 0x395, 0x395, 0x394, PFMX_NONE, NULL },
        { "nvl_cyc", "MEM_LOAD_L2_MISS_RETIRED.L3_MISS", 0x1901, 0x3e0, 0x1900, 0, NULL },
        { "lnl_skt", "TOPDOWN_RETIRING.ALL", 0x38d, 0x38d, 0x1998, 0x40000006, NULL },
        { "lnl_lnc", "branches", 0x1925, 0x1925, 0x1924, 9, TARGET(.reserved = 0x1ff) },
        { "lnl_lnc", "branches", 0x186, 0x186, 0xc1, 0,
          TARGET(.addresses = PFMX_ADDRESSES_CLASSIC) },
        { "arl_lnc", "branches", 0x18f, 0x18f, 0xca, 9, TARGET(.reserved = 0x1ff) },
        { "arl_lnc", "branches", 0x1901, 0x1901, 0x1900, 0,
          TARGET(.addresses = PFMX_ADDRESSES_V6) },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_config config = expect_config(row->pmu, row->event, row->options);

        if (config.pmcs[0].address != row->first_pmc ||
            config.pmcs[config.pmc_count - 1].address != row->last_pmc ||
            config.pmds[0].address != row->pmd ||
            pfmx_rdpmc_index(expect_pmu(row->pmu), config.events[0].counter) != row->rdpmc)
            fail_msg("%s %s: wrong address", row->pmu, row->event);
    }
}

static void global_enables(void **state)
{
    struct pfmx_config config = expect_config(
        "wsm", "ref-cycles,L1D:REPL,UNC_CLK_UNHALTED,UNC_LLC_HITS:READ", TARGET(.reserved = 1));

    (void)state;
    assert_int_equal(config.enable_count, 2);
    assert_int_equal(config.enables[0].address, 0x38f);
    assert_int_equal(config.enables[0].value, 0x400000002);
    assert_int_equal(config.enables[1].address, 0x391);
    assert_int_equal(config.enables[1].value, 0x100000001);
    assert_int_equal(expect_config("lnl_skt", "TOPDOWN_RETIRING.ALL", NULL).enables[0].value,
                     UINT64_C(1) << 38);
    assert_int_equal(expect_config("p6", "cycles", NULL).enable_count, 0);
    assert_int_equal(expect_config("ix86arch", "cycles", TARGET(.lacks = PFMX_LACKS_GLOBAL_CONTROL))
                         .enable_count,
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(general_and_fixed_counters),
        cmocka_unit_test(shared_registers),
        cmocka_unit_test(pebs),
        cmocka_unit_test(nehalems_uncore_and_lbr),
        cmocka_unit_test(what_the_hardware_rules_out),
        cmocka_unit_test(registers_have_their_addresses),
        cmocka_unit_test(global_enables),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
