/* AMD from the K7 to Zen. Values are worked out from the registers' fields. */
#include "classic/caller.h"

#define CYCLES "CPU_CLK_UNHALTED"
#define INSTRS "RETIRED_INSTRUCTIONS"

#define FETCH PFMLIB_AMD64_USE_IBSFETCH
#define OP    PFMLIB_AMD64_USE_IBSOP

/* Model input and output. */
#define IBS(units, ...)                                                                            \
    MODEL(amd64, .flags = (units), __VA_ARGS__), &(pfmlib_amd64_output_param_t)                    \
    {                                                                                              \
        0                                                                                          \
    }

static void selects_follow_the_events(void **state)
{
    const struct dispatch_row rows[] = {
        { "k7", CYCLES " " INSTRS "@1", .want = "0=510076 1=5200c0 | 0 1",
          .addresses = "c0010000/c0010000 c0010001/c0010001 | c0010004/0 c0010005/1" },
        { "k8", "DISPATCHED_FPU:OPS_ADD:OPS_STORE", .flags = PFMLIB_PFP_SYSTEMWIDE,
          .want = "0=510500 | 0" },
        { "k8", "PROBE:0x3f", .want = "0=513fec | 0" },
        { "k8", CYCLES, .unavailable = "0-2", .want = "3=510076 | 3" },
        { "k8", CYCLES " " CYCLES, .unavailable = "0-2", .want = "NOASSIGN" },
        { "istanbul", "NON_CANCELLED_L3_READ_REQUESTS:ANY_READ:ALL_CORES",
          .want = "0=40051f7ed | 0" },
        { "fam15h", "DISPATCHED_FPU_OPS:OPS_PIPE0", .want = "3=510100 | 3",
          .addresses = "c0010206/c0010206 | c0010207/3" },
        { "fam15h", "DISPATCHED_FPU_OPS:OPS_PIPE0 DISPATCHED_FPU_OPS:ALL " CYCLES,
          .want = "4=510100 3=51ff00 0=510076 | 4 3 0" },
        { "fam15h", "RETIRED_SSE_OPS:ALL DISPATCHED_FPU_OPS:OPS_PIPE0:OPS_DUAL_PIPE0",
          .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void no_mask_counts_nothing_or_another_event(void **state)
{
    const struct dispatch_row rows[] = {
        { "k8", "CPU_IO_REQUESTS_TO_MEMORY_IO:CPU_TO_MEM", .want = "0=51f8e9 | 0" },
        { "k8", "CPU_IO_REQUESTS_TO_MEMORY_IO:CPU_TO_MEM:FROM_LOCAL_NODE", .want = "0=51b8e9 | 0" },
        { "barcelona", "L3_CACHE_MISSES:ANY_READ", .want = "0=40051f7e1 | 0" },
        { "istanbul", "READ_REQUEST_TO_L3_CACHE:ALL_CORES", .want = "0=40051f7e0 | 0" },
        { "istanbul", "HYPERTRANSPORT_LINK3:SUBLINK_MASK", .want = "0=10051bff9 | 0" },
        { "zen2", "ls_tlb_flush", .want = "0=51ff78 | 0" },
        { "zen3", "ls_alloc_mab_count", .want = "0=51005f 1=f004000ff | 0" },
        { "zen5", "fp_ret_sse_avx_ops:packed_double_flops", .want = "0=51af03 1=f004000ff | 0" },
        { "zen6", "fp_ret_sse_avx_ops:scalar_half_flops:mac_flops",
          .want = "0=51c803 1=f004000ff | 0" },
        { "zen5", "fp_ret_sse_avx_ops:scalar_single_flops:bfloat16_flops", .want = "FEATCOMB" },
        { "zen5", "sse_avx_ops_retired:mmx_pack", .want = "NOTSUPP" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void families_11h_to_16h_use_the_first_registers(void **state)
{
    const struct dispatch_row rows[] = {
        { "fam11h", "SIDEBAND_SIGNALS:HALT", .want = "0=1005101e9 | 0" },
        { "fam12h", "LFENCE_INST_RETIRED", COUNTERS(amd64, { 0, PFM_AMD64_SEL_HOST }),
          .want = "0=201005100d3 | 0" },
        { "fam14h", "MAB_REQUESTS:DC_BUFFER_1:DC_BUFFER_2", .want = "FEATCOMB" },
        { "fam16h", CYCLES " " INSTRS, .want = "0=510076 1=5100c0 | 0 1",
          .addresses = "c0010000/c0010000 c0010001/c0010001 | c0010004/0 c0010005/1" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void parameters_belong_to_events_not_counters(void **state)
{
    const struct dispatch_row rows[] = {
        { "k8", CYCLES, COUNTERS(amd64, { 3, PFM_AMD64_SEL_EDGE }, { 99, 99 }), .unavailable = "0",
          .want = "1=3550076 | 1" },
        { "k8", CYCLES, COUNTERS(amd64, { 0, PFM_AMD64_SEL_INV }), .want = "0=d10076 | 0" },
        { "barcelona", CYCLES " " CYCLES " " CYCLES, COUNTERS(amd64, { 0, 4 }, { 0, 8 }, { 0, 12 }),
          .want = "0=10000510076 1=20000510076 2=510076 | 0-2" },
        { "fam15h", CYCLES, COUNTERS(amd64, { 255, 0 }), .want = "0=ff510076 | 0" },
        { "fam15h", CYCLES, COUNTERS(amd64, { 256, 0 }), .want = "INVAL" },
        { "barcelona", CYCLES, COUNTERS(amd64, { 4, 0 }), .want = "INVAL" },
        { "barcelona", CYCLES, COUNTERS(amd64, { 0, 16 }), .want = "INVAL" },
        { "k7", CYCLES, COUNTERS(amd64, { 0, PFM_AMD64_SEL_GUEST }), .want = "BADHOST" },
        { "k8", CYCLES, COUNTERS(amd64, { 0, PFM_AMD64_SEL_HOST }), .want = "BADHOST" },
        { "k8", CYCLES "@2", .want = "INVAL" },
        { "k8", CYCLES "@8", .plm = PFM_PLM2, .want = "INVAL" },
        { "k8", "", .want = "INVAL" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void ibs_is_asked_for_by_flag(void **state)
{
    const struct dispatch_row rows[] = {
        { "shanghai", CYCLES, IBS(FETCH | OP, .ibsfetch = { 0x1234f, 1 }, .ibsop = { 0xfffff, 1 }),
          .want = "0=510076 6=201000000001234 7=affff | 0 6 9",
          .addresses =
              "c0010000/c0010000 c0011030/0 c0011033/0 | c0010004/0 c0011030/0 c0011033/0" },
        { "fam15h", "", IBS(OP | 0xf0, .ibsfetch = { ~0u, ~0u }, .ibsop = { 0x100, 0xfe }),
          .plm = PFM_PLM1, .want = "7=20010 | 9" },
        { "barcelona", "", IBS(FETCH, .ibsop = { ~0u, 1 }), .want = "6=1000000000000 | 6" },
        { "barcelona", "", IBS(OP, .ibsop = { 16, IBS_OPTIONS_UOPS }), .want = "BADHOST" },
        { "k8", "", IBS(FETCH, .ibsfetch = { 16, 0 }), .want = "BADHOST" },
        { "shanghai", "", IBS(FETCH, .ibsfetch = { 0x100000, 0 }), .want = "INVAL" },
        { "shanghai", "", IBS(OP, .ibsop = { 0x100000, 0 }), .want = "INVAL" },
        { "shanghai", "", MODEL(amd64, .flags = OP), .want = "INVAL" },
        { "shanghai", "", IBS(OP, .ibsop = { 16, 0 }), .unavailable = "7", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void ibs_is_asked_for_by_pseudo_event(void **state)
{
    const struct dispatch_row rows[] = {
        { "shanghai", "IBSOP_EVENT:UOPS IBSFETCH_EVENT:RANDOM " CYCLES, COUNTERS(amd64, { 3, 3 }),
          .want = "7=a0000 6=201000000000000 0=510076 | 9 6 0",
          .addresses =
              "c0011033/0 c0011030/0 c0010000/c0010000 | c0011033/0 c0011030/0 c0010004/0" },
        { "shanghai", "IBSOP_EVENT:CYCLES " CYCLES, .unavailable = "0-2",
          .want = "7=20000 3=510076 | 9 3" },
        { "shanghai", "IBSOP_EVENT:CYCLES", COUNTERS(amd64, { 4, 0 }), .want = "INVAL" },
        { "shanghai", "IBSOP_EVENT:CYCLES:UOPS", .want = "FEATCOMB" },
        { "barcelona", "IBSOP_EVENT:UOPS", .want = "BADHOST" },
        { "shanghai", "IBSOP_EVENT:CYCLES IBSOP_EVENT:CYCLES", .want = "NOASSIGN" },
        { "shanghai", "IBSOP_EVENT:CYCLES", IBS(OP, .ibsop = { 16, 0 }), .want = "NOASSIGN" },
        { "shanghai", "IBSFETCH_EVENT:RANDOM", .unavailable = "6", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void the_model_output_gets_only_the_flags_indexes(void **state)
{
    static const struct {
        const char *events;
        unsigned units;
        uint32_t fetch_base, op_base; /* 99 where nothing is written */
    } rows[] = {
        { CYCLES " " INSTRS, FETCH | OP, 2, 3 },
        { CYCLES, OP, 99, 1 },
        { "IBSOP_EVENT:CYCLES", FETCH, 1, 99 },
        { "IBSOP_EVENT:CYCLES", 0, 99, 99 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        pfmlib_amd64_output_param_t output = { .ibsfetch_base = 99, .ibsop_base = 99 };

        expect_dispatch(&(struct dispatch_row){
            "shanghai", row->events, MODEL(amd64, .flags = row->units), .model_output = &output });
        if (output.ibsfetch_base != row->fetch_base || output.ibsop_base != row->op_base)
            fail_msg("%s: bases %u and %u", row->events, output.ibsfetch_base, output.ibsop_base);
    }
}

static void ibs_needs_no_input_structure(void **state)
{
    static pfmlib_output_param_t output;
    pfmlib_amd64_output_param_t bases = { .ibsop_base = 99 };

    (void)state;
    use_pmu("shanghai");
    assert_int_equal(pfm_dispatch_events(NULL, MODEL(amd64, .flags = OP), &output, &bases),
                     PFMLIB_SUCCESS);
    assert_int_equal(output.pfp_pmc_count, 1);
    assert_int_equal(output.pfp_pmcs[0].reg_value, 0x20000);
    assert_int_equal(bases.ibsop_base, 0);
    assert_int_equal(pfm_dispatch_events(NULL, MODEL(amd64, .flags = OP), NULL, &bases),
                     PFMLIB_ERR_INVAL);
}

static void events_past_the_count_are_not_read(void **state)
{
    static pfmlib_output_param_t output;
    pfmlib_input_param_t *input =
        input_of(&(struct dispatch_row){ "16,15,4,8", CYCLES, .unavailable = "0" });

    (void)state;
    input->pfp_events[1].event = 77; /* from revision D on */
    assert_int_equal(pfm_dispatch_events(input, NULL, &output, NULL), PFMLIB_SUCCESS);
    assert_int_equal(output.pfp_pmcs[0].reg_num, 1);
}

static void verbose_lines_follow_the_events(void **state)
{
    const struct dispatch_row rows[] = {
        { "istanbul", "L3_CACHE_MISSES:ANY_READ:ALL_CORES@1", COUNTERS(amd64, { 2, 1 }),
          .log = "[PERFSEL0(pmc0)=0x402d2f7e1 emask=0xe1 umask=0xf7 os=1 usr=0 inv=1 en=1 int=1 "
                 "edge=0 cnt_mask=2] L3_CACHE_MISSES\n"
                 "[PERFCTR0(pmd0)]\n" },
        { "fam15h", "RETIRED_SSE_OPS:ALL", IBS(FETCH | OP, .pfp_amd64_counters = { { 0, 2 } }),
          .log = "[PERFSEL3(pmc3)=0x55ff03 emask=0x3 umask=0xff os=0 usr=1 inv=0 en=1 int=1 edge=1 "
                 "cnt_mask=0] RETIRED_SSE_OPS\n"
                 "[PERFCTR3(pmd3)]\n" },
        { "shanghai", "IBSOP_EVENT:UOPS IBSFETCH_EVENT:RANDOM",
          .log = "[IBSOPCTL(pmc7)=0xa0000 en=1 uops=1 maxcnt=0x0]\n"
                 "[IBSOPCTL(pmd9)]\n"
                 "[IBSFETCHCTL(pmc6)=0x201000000000000 en=1 maxcnt=0x0 rand=1]\n"
                 "[IBSFETCHCTL(pmd6)]\n" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selects_follow_the_events),
        cmocka_unit_test(no_mask_counts_nothing_or_another_event),
        cmocka_unit_test(families_11h_to_16h_use_the_first_registers),
        cmocka_unit_test(parameters_belong_to_events_not_counters),
        cmocka_unit_test(ibs_is_asked_for_by_flag),
        cmocka_unit_test(ibs_is_asked_for_by_pseudo_event),
        cmocka_unit_test(the_model_output_gets_only_the_flags_indexes),
        cmocka_unit_test(ibs_needs_no_input_structure),
        cmocka_unit_test(events_past_the_count_are_not_read),
        cmocka_unit_test(verbose_lines_follow_the_events),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
