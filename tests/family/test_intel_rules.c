/*
 * Intel requests that invite a plausible but false count. Each gets the right value or a refusal.
 * Values are from Intel's lists, Linux's constraint tables and OProfile's unit masks.
 */
#include "support/expect.h"

#define LATENCY        "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4"
#define FIXED(m)       (UINT32_C(1) << (16 + (m)))
#define NOT_FLAGS      PFMX_E_MASK_COMBINATION, "would count something else", NULL
#define NO_VALUE       PFMX_E_MISSING_MASK, "without a value in its extra MSR", NULL
#define OTHER_KIND     PFMX_E_MODIFIER, "another kind of MSR", NULL
#define INVALID_BITS   PFMX_E_RANGE, "bits that the event's MSR does not have", NULL
#define NO_SUCH_FIXED  PFMX_E_UNSUPPORTED, "a fixed counter that this PMU lacks", NULL
#define SPLIT_RESPONSE PFMX_E_MASK_COMBINATION, "name both or neither", NULL

struct value_row {
    const char *pmu, *event;
    uint64_t config, config1;
};

struct counters_row {
    const char *pmu, *event;
    uint32_t counters;
};

static void expect_perf_values(const struct value_row *row)
{
    struct pfmx_perf perf = expect_config(row->pmu, row->event, NULL).events[0].perf;

    if (perf.config != row->config || perf.config1 != row->config1)
        fail_msg("%s %s: config %#" PRIx64 ", config1 %#" PRIx64, row->pmu, row->event, perf.config,
                 perf.config1);
}

static void expect_counters(const struct counters_row *row)
{
    uint32_t got = expect_config(row->pmu, row->event, NULL).events[0].counters;

    if (got != row->counters)
        fail_msg("%s %s: counters %#" PRIx32 ", want %#" PRIx32, row->pmu, row->event, got,
                 row->counters);
}

#define EXPECT_VALUES(rows)                                                                        \
    FOR_EACH_ROW(row, rows)                                                                        \
    expect_perf_values(row)
#define EXPECT_COUNTERS(rows)                                                                      \
    FOR_EACH_ROW(row, rows)                                                                        \
    expect_counters(row)

static void masks_that_are_not_flags_do_not_join(void **state)
{
    const struct refusal_row rows[] = {
        { "ptl_cgc", "BR_MISP_RETIRED:ALL_BRANCHES_COST:COND", NOT_FLAGS },
        { "skl", "BR_INST_RETIRED:ALL_BRANCHES_PEBS:CONDITIONAL", NOT_FLAGS },
        { "skl", "RESOURCE_STALLS:ANY:SB", NOT_FLAGS },
        { "glm", "BR_INST_RETIRED:CALL:RETURN", NOT_FLAGS },
        /* These differ in both parts of the unit mask. */
        { "hsw", "PAGE_WALKER_LOADS:DTLB_L1:ITLB_L2", NOT_FLAGS },
        { "pm", "EMON_FUSED_UOPS_RET:LD_OP:STD_STA", NOT_FLAGS },
        { "pm", "L2_LD:I:EXCL_HW_PREFETCH:ONLY_HW_PREFETCH", NOT_FLAGS },
        { "pm", "L2_LINES_IN:ALL_LINES:ONLY_HW_PREFETCH", NOT_FLAGS },
        { "coreduo", "MMX_FP_TRANS:TO_FP:TO_MMX", NOT_FLAGS },
        { "coreduo", "THERMAL_TRIP:CYCLES:TRIPS", NOT_FLAGS },
        { "core", "BR_INST_RETIRED:ANY:TAKEN", NOT_FLAGS },
        { "core", "DTLB_MISSES:ANY:MISS_LD", NOT_FLAGS },
        { "core", "INST_RETIRED:ANY_P:LOADS", NOT_FLAGS },
        { "core", "X87_OPS_RETIRED:ANY:FXCH", NOT_FLAGS },
        { "atom", "BR_INST_RETIRED:ANY:TAKEN", NOT_FLAGS },
        { "nhm", "RESOURCE_STALLS:ANY:LOAD", NOT_FLAGS },
        { "wsm", "RESOURCE_STALLS:ANY:LOAD:c=1", NOT_FLAGS },
        { "nhm", "L1D_ALL_REF:CACHEABLE:ANY:c=2", NOT_FLAGS },
        { "wsm", "L3_LAT_CACHE:MISS:REFERENCE:c=1", NOT_FLAGS },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void flags_join_and_a_number_forces_any_mask(void **state)
{
    static const struct value_row rows[] = {
        { "skl", "MEM_LOAD_RETIRED:L1_HIT:L2_HIT", 0x3d1, 0 },
        { "skl", "L2_RQSTS:DEMAND_DATA_RD_MISS:RFO_MISS", 0x2324, 0 },
        { "hsw", "PAGE_WALKER_LOADS:DTLB_L1:ITLB_L1", 0x31bc, 0 },
        { "ptl_cgc", "BR_MISP_RETIRED:0x8007", 0x8000000007c5, 0 },
        { "pm", "L2_LD:M:EXCL_HW_PREFETCH:NON_HW_PREFETCH", 0x829, 0 },
        { "core", "BR_INST_RETIRED:PRED_TAKEN:MISPRED_TAKEN", 0xcc4, 0 },
        { "core", "DTLB_MISSES:0x3", 0x308, 0 },
        { "nhm", "UOPS_EXECUTED:PORT0:PORT1:c=1", 0x10003b1, 0 },
    };

    (void)state;
    EXPECT_VALUES(rows);
}

static void a_field_that_would_select_nothing_is_filled(void **state)
{
    static const struct value_row rows[] = {
        { "pm", "L2_LD:ONLY_HW_PREFETCH", 0x1f29, 0 },
        { "pm", "L2_LD:ALL_LINES:M", 0x2829, 0 },
        { "coreduo", "BUS_REQ_OUTSTANDING:ALL_AGENTS", 0xe060, 0 },
        { "coreduo", "BUS_REQ_OUTSTANDING:THIS_AGENT", 0x4060, 0 },
        { "core", "BUS_TRANS_MEM:ALL_AGENTS", 0xe06f, 0 },
        { "core", "BUS_DRDY_CLOCKS:ALL_AGENTS", 0x2062, 0 }, /* it has no core field */
        { "core", "BUSQ_EMPTY:THIS_AGENT", 0x407d, 0 },
        { "core", "EXT_SNOOP:ALL_AGENTS", 0x2b77, 0 },
        { "core", "EXT_SNOOP:ALL_AGENTS:HITM", 0x2877, 0 },
        { "core", "CMP_SNOOP:BOTH_CORES", 0xc378, 0 },
        { "core", "CMP_SNOOP:SHARE", 0x4178, 0 },
        { "atom", "BUS_TRANS_MEM:ALL_AGENTS", 0xe06f, 0 },
        { "atom", "BUS_TRANS_MEM:SELF:ALL_AGENTS", 0x606f, 0 },
        { "atom", "EXT_SNOOP:SELF", 0x4f77, 0 },
    };

    (void)state;
    EXPECT_VALUES(rows);
}

static void errors_in_the_sources_are_corrected(void **state)
{
    static const struct value_row values[] = {
        { "skx", "FP_ARITH_INST_RETIRED.8_FLOPS", 0x60c7, 0 },
        { "clx", "FP_ARITH_INST_RETIRED.8_FLOPS", 0x60c7, 0 },
        { "knl", "OFFCORE_RESPONSE.ANY_REQUEST.L2_MISS", 0x1b7, 0x1981f88000 },
        { "knm", "OFFCORE_RESPONSE.FULL_STREAMING_STORES.ANY_RESPONSE", 0x2b7, 0x10800 },
        { "snb", "OFFCORE_RESPONSE:request=COREWB:response=LLC_MISS.ANY_RESPONSE", 0x1b7,
          0x3f80400008 },
        { "pii", "MMX_UOPS_EXEC", 0xfb2, 0 },
        { "p6", "MMX_UOPS_EXEC", 0xfb2, 0 },
        { "pm", "MMX_UOPS_EXEC", 0xfb2, 0 },
        { "pm", "L2_LD:M:NON_HW_PREFETCH", 0x829, 0 },
        { "atom", "CYCLES_DIV_BUSY", 0x114, 0 },
        { "atom", "BOGUS_BR", 0x1e4, 0 },
        { "wsm_dp", "OFFCORE_RESPONSE_0:DMND_DATA_RD:LOCAL_DRAM:REMOTE_CACHE_FWD", 0x1b7, 0x5001 },
    };
    static const struct counters_row counters[] = {
        { "coreduo", "FP_COMPS_OP_EXE", 0x1 },
        { "ix86arch", "UNHALTED_REFERENCE_CYCLES", FIXED(2) },
        { "nvl_cyc", "UOPS_DISPATCHED.ALU", 0xf },
        { "nvl_arw", "SERIALIZATION.NON_C01_MS_SCB", 0x2 },
    };
    const struct refusal_row refusals[] = {
        { "glp", "OFFCORE_RESPONSE:request=DEMAND_RFO:response=PF_L2_CODE", PFMX_E_UNSUPPORTED,
          "request", NULL },
        { "wsm", "L1D_CACHE_LOCK_FB_HIT", PFMX_E_UNSUPPORTED, "L1D_CACHE_PREFETCH_LOCK_FB_HIT",
          NULL },
        { "wsm_dp", "OFFCORE_RESPONSE_0:DMND_DATA_RD:LOCAL_DRAM", SPLIT_RESPONSE },
        { "wsm_dp", "OFFCORE_RESPONSE_1:DMND_DATA_RD:REMOTE_CACHE_FWD", SPLIT_RESPONSE },
        { "ix86arch", "UNHALTED_REFERENCE_CYCLES,UNHALTED_REFERENCE_CYCLES:k", PFMX_E_NO_ASSIGNMENT,
          "18", NULL },
    };

    (void)state;
    EXPECT_VALUES(values);
    EXPECT_COUNTERS(counters);
    EXPECT_REFUSALS(refusals);
    /* With no fixed counter, the general code is all that there is. */
    expect_program(&(struct program_row){ "ix86arch", "UNHALTED_REFERENCE_CYCLES", "0=51013c | 0",
                                          TARGET(.has_fixed_counters = true) });
}

static void counters_go_by_the_final_config(void **state)
{
    static const struct counters_row rows[] = {
        /* Unlisted codes */
        { "coreduo", "r19", 0x2 },
        { "nhm", "r148", 0x3 },
        { "nhm_ex", "r148", 0x3 },
        { "wsm", "r148", 0xf },
        { "icl", "r101f", 0xf },
        { "icl", "r8034", 0xff },
        { "spr", "r404", 0xf },
        { "spr", "r4dc", 0xf },
        { "spr", "r1ce", 0x1 },
        { "spr", "r10e9", 0xff },
        { "lnl_lnc", "r40db", 0xf },
        { "lnl_lnc", "r108b", 0x3ff },
        /* Modifiers turn these into INST_RETIRED.TOTAL_CYCLES_PS. */
        { "skl", "cpu/event=0xc0,umask=1,cmask=10,inv/", 0xd },
        { "skx", "INST_RETIRED.PREC_DIST:c=10:i", 0xd },
        /* No listed event has this threshold, so the one without presets decides. */
        { "skl", "r10001c0", 0x2 },
        { "arl_lnc", "r11a4", 0x8 },
    };

    (void)state;
    EXPECT_COUNTERS(rows);
    expect_refusal(&(struct refusal_row){ "spr", "r0404,r0504,r0604,r0704,r0804",
                                          PFMX_E_NO_ASSIGNMENT, "counters", NULL });
}

static void an_extra_msr_needs_a_value_of_its_kind_within_its_bits(void **state)
{
    const struct refusal_row refusals[] = {
        { "skl", "r1b7", NO_VALUE },
        { "skl", "r1c6", NO_VALUE },
        { "hsw", "OFFCORE_RESPONSE", NO_VALUE },
        { "spr", "r12b", NO_VALUE },
        { "srf", "r127", NO_VALUE },
        { "nhm", "r1b7", NO_VALUE },
        { "skl", "cpu/event=0xb7,umask=1,frontend=0x11/", OTHER_KIND },
        { "skl", "cpu/event=0xc6,umask=1,offcore_rsp=0x11/", OTHER_KIND },
        { "srf", "cpu/event=0x27,umask=1,offcore_rsp=1/", OTHER_KIND },
        { "skl", "cpu/event=0xc6,umask=1,frontend=0xffffffffffffffff/", INVALID_BITS },
        { "skl", "cpu/event=0xc6,umask=1,frontend=0x8/", INVALID_BITS },
        { "skl", "cpu/event=0xb7,umask=1,config1=0x1001/", INVALID_BITS },
        { "spr", "cpu/event=0xad,umask=0x40,frontend=0x8/", INVALID_BITS },
        { "glm", "cpu/event=0xb7,umask=2,offcore_rsp=0x4000000002/", INVALID_BITS },
        { "nhm", "cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", INVALID_BITS },
        { "icl", "cpu/event=0xcd,umask=1,config1=0x10004/", PFMX_E_RANGE, "icl", NULL },
    };
    const struct program_row programs[] = {
        { "skl", "cpu/event=0xb7,umask=1,offcore_rsp=0/", "0=5101b7 19=0 | 0", NULL },
        { "skl", "cpu/event=0xc6,umask=1,frontend=0x7fff17/", "0=5101c6 32=7fff17 | 0", NULL },
        { "skl", "r1cd", "0=4101cd 17=100000001 18=3 | 0", NULL },
        { "srf", "cpu/event=0x27,umask=1,snoop_rsp=5/,cpu/event=0x27,umask=2,config1=6/",
          "0=510127 1=510227 40=5 41=6 | 0 1", NULL },
        { "nvl_cyc", "cpu_core/event=0x2a,umask=2,offcore_rsp=0x4000000000000001/",
          "0=51022a 34=4000000000000001 | 0", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(refusals);
    EXPECT_PROGRAMS(programs);
}

static void a_pseudo_code_never_reaches_a_select(void **state)
{
    static const struct value_row values[] = {
        { "core", "r200", 0x3c, 0 },     { "skl", "r200", 0x3c, 0 },
        { "skl", "r100", 0xc0, 0 },      { "skl", "cpu/event=0,umask=2,any/", 0x20003c, 0 },
        { "skl", "r300", 0x300, 0 },     { "spr", "r100", 0x100, 0 },
        { "lnl_skt", "r500", 0x73, 0 },  { "lnl_skt", "r600", 0x19c, 0 },
        { "lnl_skt", "r700", 0x2c2, 0 },
    };
    static const struct counters_row counters[] = {
        { "skl", "r200", FIXED(1) | 0xf },
        { "spr", "r100", FIXED(0) },
        { "lnl_skt", "r600", FIXED(5) | 0xff },
    };
    const struct refusal_row refusals[] = {
        { "skl", "r400", NO_SUCH_FIXED },
        { "spr", "r500", NO_SUCH_FIXED },
        { "lnl_skt", "r400", NO_SUCH_FIXED },
        { "icl", "r8400", PFMX_E_UNSUPPORTED, "top-down field", NULL },
        { "tmt", "r8000", PFMX_E_UNSUPPORTED, "top-down field", NULL },
    };

    (void)state;
    EXPECT_VALUES(values);
    EXPECT_COUNTERS(counters);
    EXPECT_REFUSALS(refusals);
    expect_program(&(struct program_row){ "skl", "r200,r200", "16=a0 0=51003c | 17 0", NULL });
}

static void a_pasted_select_keeps_its_levels_and_a_word_is_no_code(void **state)
{
    const struct program_row programs[] = {
        { "skl", "r52003c", "16=90 | 17", NULL },
        { "core", "r5300c4", "0=5300c4 | 0", NULL },
        { "skl", "r5300c4:u", "0=5100c4 | 0", NULL },
        { "skl", "r5100c4", "0=5100c4 | 0", OPTIONS(.levels = PFMX_LEVEL_KERNEL) },
        { "skl", "r5000c4", "0=5200c4 | 0", OPTIONS(.levels = PFMX_LEVEL_KERNEL) },
        { "skl", "r0ef", "0=5100ef | 0", NULL },
    };
    const struct refusal_row refusals[] = {
        { "skl", "ref", PFMX_E_EVENT, "no event \"ref\"", NULL },
        { "core", "red:k", PFMX_E_EVENT, "no event \"red\"", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
}

static void golden_cove_counts_its_helper_beside_load_latency(void **state)
{
    const struct program_row programs[] = {
        { "spr", LATENCY, "1=4004101cd 0=518203 17=2 18=4 37=1 | 1 0", NULL },
        { "emr", LATENCY ":k", "1=4004201cd 0=528203 17=2 18=4 37=1 | 1 0", NULL },
        { "adl_glc", "r1cd,cycles", "16=a0 1=4004101cd 0=518203 17=2 18=3 37=1 | 1 17 0", NULL },
        { "spr", "r8203," LATENCY, "0=518203 1=4004101cd 17=2 18=4 37=1 | 0 1", NULL },
        { "gnr", LATENCY, "1=4004101cd 17=2 18=4 37=1 | 1", NULL },
    };
    const struct refusal_row refusals[] = {
        { "spr", "r8203,branches," LATENCY, PFMX_E_NO_ASSIGNMENT, "to itself", NULL },
        { "gnr", "r8203," LATENCY, PFMX_E_NO_ASSIGNMENT, "to itself", NULL },
    };
    struct pfmx_config config = expect_config("spr", LATENCY, NULL);

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
    assert_int_equal(config.event_count, 2);
    assert_false(config.events[0].added);
    assert_true(config.events[1].added);
    assert_int_equal(config.events[1].perf.config, 0x8203);
    assert_int_equal(config.events[1].counters, 0xf);
    assert_int_equal(config.enables[0].value, 0x3);
    assert_false(expect_config("spr", LATENCY ",r8203", NULL).events[1].added);
}

static void pebs_is_on_where_an_event_needs_it_and_on_counters_that_have_it(void **state)
{
    const struct program_row programs[] = {
        { "snb", "MEM_TRANS_RETIRED.PRECISE_STORE", "3=4102cd 17=8000000000000008 | 3", NULL },
        { "ivb_ep", "r2cd", "3=4102cd 17=8000000000000008 | 3", NULL },
        { "hsw", "INST_RETIRED.PREC_DIST", "1=5101c0 | 1", NULL },
        { "clx", "r1c4:pp", "0=4101c4 17=1 | 0", NULL },
    };
    static const struct counters_row counters[] = {
        { "glp", "instructions:ppp", 0x1 },
        { "glp", "INST_RETIRED.PREC_DIST:p", 0x1 },
    };

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_COUNTERS(counters);
    assert_int_equal(expect_config("snb", programs[0].events, NULL).events[0].perf.precise_ip, 1);
    expect_refusal(&(struct refusal_row){ "glp", "ref-cycles:ppp", PFMX_E_MODIFIER,
                                          "PEBS cannot sample", NULL });
}

static void counters_that_leak_are_idle_on_the_sibling(void **state)
{
    const struct {
        const char *pmu, *events;
        uint32_t idle;
        const struct pfmx_options *options;
    } rows[] = {
        { "hsw", "branches,MEM_LOAD_UOPS_RETIRED.L1_HIT", 0x2, NULL },
        { "snb_ep", "r81d0,branches,r1d3", 0x5, NULL },
        { "ivb", "r1d2,r2d4", 0x1, NULL },
        { "hsw", "MEM_LOAD_UOPS_RETIRED.L1_HIT", 0, TARGET(.smt_off = true) },
        { "bdw", "MEM_LOAD_UOPS_RETIRED.L1_HIT", 0, NULL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        uint32_t got = expect_config(row->pmu, row->events, row->options).sibling_idle;

        if (got != row->idle)
            fail_msg("%s %s: idle %#" PRIx32, row->pmu, row->events, got);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_that_are_not_flags_do_not_join),
        cmocka_unit_test(flags_join_and_a_number_forces_any_mask),
        cmocka_unit_test(a_field_that_would_select_nothing_is_filled),
        cmocka_unit_test(errors_in_the_sources_are_corrected),
        cmocka_unit_test(counters_go_by_the_final_config),
        cmocka_unit_test(an_extra_msr_needs_a_value_of_its_kind_within_its_bits),
        cmocka_unit_test(a_pseudo_code_never_reaches_a_select),
        cmocka_unit_test(a_pasted_select_keeps_its_levels_and_a_word_is_no_code),
        cmocka_unit_test(golden_cove_counts_its_helper_beside_load_latency),
        cmocka_unit_test(pebs_is_on_where_an_event_needs_it_and_on_counters_that_have_it),
        cmocka_unit_test(counters_that_leak_are_idle_on_the_sibling),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
