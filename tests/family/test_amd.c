/* AMD's register programs, from the K7 to Zen. */
#include "support/expect.h"

#include <string.h>

#define BOTH_IBS_UNITS (PFMX_USE_IBS_FETCH | PFMX_USE_IBS_OP)
#define FLOPS          "fp_ret_sse_avx_ops"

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
          OPTIONS(.use = BOTH_IBS_UNITS, .ibs = { .fetch_period = 0xffff0,
                                                  .op_period = 0x1000,
                                                  .randomize_fetch = true,
                                                  .count_uops = true }) },
        { "fam15h", "", "7=20001 | 9", OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 16) },
        { "zen1", "", "7=20009 | 9", OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 0x90) },
        { "amd64_zen", "", "7=120000 | 9",
          OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 0x100000) },
        { "zen6", "r1,r2,r4,r5,r6,r7",
          "0=510001 1=510002 2=510004 3=510005 4=510006 5=510007 6=20100000000ffff 7=7faffff | 0-6 "
          "9",
          OPTIONS(.use = BOTH_IBS_UNITS, .ibs = { .fetch_period = 0xffff0,
                                                  .op_period = 0x7fffff0,
                                                  .randomize_fetch = true,
                                                  .count_uops = true }) },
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
    assert_int_equal(pfmx_event_set(expect_pmu("k8"), &event, "c", 4, &error), PFMX_E_RANGE);
    assert_non_null(strstr(error.message, "give 0 to 3"));
    /* Family 15h's field is wider, and a code means the same there. */
    event = expect_event(expect_pmu("amd64_fam15h"), "r76:c=4");
    assert_int_equal(pfmx_encode_events(expect_pmu("k8"), &event, 1, NULL, &config, NULL),
                     PFMX_E_ARGUMENT);
}

static void what_the_hardware_rules_out(void **state)
{
    const struct refusal_row rows[] = {
        { "k8", "cycles:c=4", PFMX_E_RANGE, "give 0 to 3", NULL },
        { "zen4", "", PFMX_E_OPTION, "at least 144",
          OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 0x80) },
        { "zen4", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.op_period = 0x8000000) },
        { "zen4", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_IBS_FETCH, .ibs.fetch_period = 0x100000) },
        { "zen4", "ibs_op", PFMX_E_EVENT, "ibs_op", NULL },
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

static void empty_fields_of_a_unit_mask_are_opened(void **state)
{
    const struct program_row rows[] = {
        { "k8", "CPU_IO_REQUESTS_TO_MEMORY_IO:CPU_TO_MEM", "0=51f8e9 | 0", NULL },
        { "k8", "CPU_IO_REQUESTS_TO_MEMORY_IO:TO_LOCAL_NODE:CPU_TO_MEM", "0=51e8e9 | 0", NULL },
        { "fam10h", "CPU_IO_REQUESTS_TO_MEMORY_IO:FROM_REMOTE_NODE", "0=517fe9 | 0", NULL },
        { "barcelona", "L3_CACHE_MISSES:ANY_READ", "0=40051f7e1 | 0", NULL },
        { "fam10h", "L3_CACHE_MISSES:ALL_CORES:READ_BLOCK_SHARED", "0=40051f2e1 | 0", NULL },
        { "fam10h", "L3_FILLS_CAUSED_BY_L2_EVICTIONS:ALL_CORES", "0=40051ffe2 | 0", NULL },
        { "fam10h", "CPU_READ_COMMAND_LATENCY_TO_TARGET_NODE_4_7:LOCAL_TO_5", "0=100512fe4 | 0",
          NULL },
        { "fam10h", "CPU_REQUESTS_TO_TARGET_NODE_0_3_4_7:LOCAL_TO_0_4", "0=1005117e7 | 0", NULL },
        { "fam10h", "HYPERTRANSPORT_LINK0:SUBLINK_MASK", "0=51bff6 | 0", NULL },
        { "fam10h", "HYPERTRANSPORT_LINK0:SUBLINK_MASK:DATA_DWORD_SENT", "0=5182f6 | 0", NULL },
        { "fam10h", "r4000007e1", "0=4005107e1 | 0", NULL },
        { "fam12h", "RETIRED_SSE_OPERATIONS:OP_TYPE", "0=517f03 | 0", NULL },
        { "fam14h", "RETIRED_SSE_OPERATIONS:OP_TYPE:SINGLE_MUL_OPS", "0=514203 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void families_11h_to_16h_have_their_own_events(void **state)
{
    const struct program_row rows[] = {
        { "fam11h", "cycles,instructions,branches,branch-misses",
          "0=510076 1=5100c0 2=5100c2 3=5100c3 | 0-3", NULL },
        { "fam11h", "CPU_IO_REQUESTS_TO_MEMORY_IO:CPU_TO_MEM", "0=51a8e9 | 0", NULL },
        { "fam11h", "HYPERTRANSPORT_LINK0:DATA_DWORD_SENT", "0=5104f6 | 0", NULL },
        { "fam11h", "INTERRUPT_EVENTS:NMI", "0=1005108ea | 0", NULL },
        { "fam12h", "CPU_IO_REQUESTS_TO_MEMORY_IO:CPU_TO_MEM:CPU_TO_I_O", "0=510ce9 | 0", NULL },
        { "fam12h", "RETIRED_X87_OPS:MUL_OPS:mg", "0=101005102c0 | 0", NULL },
        { "fam14h", "MAB_REQUESTS:DC_BUFFER_3", "0=510368 | 0", NULL },
        { "fam14h", "PDC_MISS:ALL,THERMAL_STATUS:ALL", "0=100517762 1=51e5e8 | 0 1", NULL },
        { "fam16h", "MAB_REQUESTS:DC_MISS0,MAB_WAIT_CYCLES:IC_MISS1", "0=510068 1=510969 | 0 1",
          NULL },
        { "fam16h", "RETIRED_SSE_AVX_OPERATIONS:ALL,TAGGED_IBS_OPS_RETIRED",
          "0=517703 1=1005100d0 | 0 1", NULL },
    };
    const struct refusal_row refusals[] = {
        { "fam12h", "HYPERTRANSPORT_LINK0:ALL", PFMX_E_EVENT, "no event", NULL },
        { "fam14h", "MAB_REQUESTS:DC_BUFFER_1:DC_BUFFER_2", PFMX_E_MASK_COMBINATION,
          "something else", NULL },
        { "fam16h", "MAB_WAIT_CYCLES:DC_MISS1:DC_MISS2", PFMX_E_MASK_COMBINATION, "something else",
          NULL },
        { "fam16h", "MAB_REQUESTS:DC_ANY", PFMX_E_UNSUPPORTED, "0x0a or 0x0b", NULL },
    };
    struct pfmx_config config = expect_config("fam16h", "cycles,instructions", NULL);

    (void)state;
    EXPECT_PROGRAMS(rows);
    EXPECT_REFUSALS(refusals);
    assert_int_equal(config.pmcs[1].address, 0xc0010001);
    assert_int_equal(config.pmds[1].address, 0xc0010005);
}

static void family_15h_limits_unlisted_codes(void **state)
{
    static const struct {
        const char *event;
        uint32_t counters;
    } rows[] = {
        { "r1f", 0x38 },        { "r100000010", 0x38 }, { "r0b", 0x08 }, { "r2d", 0x08 },
        { "r2e", 0x09 },        { "r2f", 0x3f },        { "r31", 0x07 }, { "r8031", 0x07 },
        { "r54", 0x07 },        { "r60", 0x07 },        { "r8f", 0x01 }, { "r100000087", 0x01 },
        { "r9f", 0x07 },        { "r1000000c0", 0x38 }, { "rd2", 0x07 }, { "r80dc", 0x3f },
        { "r1000000d6", 0x3f }, { "r1000000dc", 0x07 },
    };
    const struct refusal_row refusals[] = {
        { "fam15h", "r0a0", PFMX_E_UNSUPPORTED, "no unit of the core", NULL },
        { "fam15h", "r1e0", PFMX_E_UNSUPPORTED, "northbridge", NULL },
        { "fam15h", "r4000007e1", PFMX_E_UNSUPPORTED, "northbridge", NULL },
        { "fam15h", "r331", PFMX_E_MODIFIER, "no counter", NULL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        uint32_t got = expect_config("fam15h", row->event, NULL).events[0].counters;

        if (got != row->counters)
            fail_msg("%s: counters %#x, want %#x", row->event, got, row->counters);
    }
    EXPECT_REFUSALS(refusals);
}

static void guest_and_host_bits_need_svm(void **state)
{
    const struct pfmx_options *no_svm = TARGET(.lacks = PFMX_LACKS_SVM);
    const struct program_row rows[] = {
        { "fam10h", "cycles:mg:mh", "0=510076 | 0", NULL },
        { "zen4", "r76:uGH", "0=510076 | 0", NULL },
        { "zen4", "cycles:H", "0=20000510076 | 0", NULL },
        { "zen4", "cycles:H", "0=510076 | 0", no_svm },
        { "zen4", "cycles:GH", "0=510076 | 0", no_svm },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    expect_refusal(&(struct refusal_row){ "zen4", "cycles:G", PFMX_E_UNSUPPORTED, "SVM", no_svm });
    assert_true(expect_config("zen4", "instructions,cycles:G", NULL).needs_svm);
    assert_true(expect_config("fam15h", "cycles:H", NULL).needs_svm);
    assert_false(expect_config("zen4", "cycles:GH", NULL).needs_svm);
    assert_false(expect_config("zen4", "cycles:H", no_svm).needs_svm);
}

static void only_zen_3_merges_its_count_of_miss_buffers(void **state)
{
    const struct program_row rows[] = {
        { "zen3", "ls_alloc_mab_count,cycles", "1=f004000ff 0=51005f 2=510076 | 0 2", NULL },
        { "zen3", "r5f", "1=f004000ff 0=51005f | 0", NULL },
        { "zen4", "ls_alloc_mab_count,cycles", "0=51005f 1=510076 | 0 1", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    assert_non_null(expect_config("zen3", "ls_alloc_mab_count", NULL).events[0].perf.refusal);
    assert_null(expect_config("zen4", "ls_alloc_mab_count", NULL).events[0].perf.refusal);
}

static void a_precision_narrows_the_flop_masks(void **state)
{
    const struct program_row rows[] = {
        { "zen5", FLOPS ".packed_double_flops", "1=f004000ff 0=51af03 | 0", NULL },
        { "zen5", FLOPS ":all:packed_double_flops", "1=f004000ff 0=51af03 | 0", NULL },
        { "zen5", FLOPS ":packed_single_flops:mac_flops", "1=f004000ff 0=516803 | 0", NULL },
        { "zen6", FLOPS ":div_flops:mult_flops:bfloat16_flops", "1=f004000ff 0=512603 | 0", NULL },
        { "zen4", FLOPS ":mac_flops:bfloat_mac_flops", "1=f004000ff 0=511803 | 0", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    expect_refusal(&(struct refusal_row){ "zen5", FLOPS ":scalar_single_flops:bfloat16_flops",
                                          PFMX_E_MASK_COMBINATION, "something else", NULL });
}

static void errors_in_amds_files_are_corrected(void **state)
{
    const struct program_row rows[] = {
        { "zen1", "bp_l1_tlb_miss_l2_miss", "0=510785 | 0", NULL },
        { "zen2", "ls_st_commit_cancel2.st_commit_cancel_wcb_full", "0=510137 | 0", NULL },
        { "zen2", "ls_tlb_flush", "0=51ff78 | 0", NULL },
        { "zen6", FLOPS ".scalar_half_flops", "1=f004000ff 0=51cf03 | 0", NULL },
        { "zen6", FLOPS ".packed_half_flops", "1=f004000ff 0=51ef03 | 0", NULL },
        { "zen6", "l2_request_g2.all", "0=516061 | 0", NULL },
    };
    const struct refusal_row refusals[] = {
        { "zen5", "sse_avx_ops_retired.mmx_pack", PFMX_E_UNSUPPORTED, "VNNI", NULL },
        { "zen5", "sse_avx_ops_retired.sse_avx_pack", PFMX_E_UNSUPPORTED, "VNNI", NULL },
        { "zen5", "packed_int_op_type.int128_pack", PFMX_E_UNSUPPORTED, "VNNI", NULL },
        { "zen5", "packed_int_op_type.int256_pack", PFMX_E_UNSUPPORTED, "VNNI", NULL },
        { "zen5", "sse_avx_ops_retired.sse_avx_clm", PFMX_E_UNSUPPORTED, "conversions", NULL },
        { "zen5", "packed_int_op_type.int128_clm", PFMX_E_UNSUPPORTED, "conversions", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    EXPECT_REFUSALS(refusals);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selects_merge_pairs_and_ibs),
        cmocka_unit_test(a_built_event_cannot_overflow_its_field),
        cmocka_unit_test(what_the_hardware_rules_out),
        cmocka_unit_test(addresses_and_enables),
        cmocka_unit_test(empty_fields_of_a_unit_mask_are_opened),
        cmocka_unit_test(families_11h_to_16h_have_their_own_events),
        cmocka_unit_test(family_15h_limits_unlisted_codes),
        cmocka_unit_test(guest_and_host_bits_need_svm),
        cmocka_unit_test(only_zen_3_merges_its_count_of_miss_buffers),
        cmocka_unit_test(a_precision_narrows_the_flop_masks),
        cmocka_unit_test(errors_in_amds_files_are_corrected),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
