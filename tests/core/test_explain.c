/* What a refused set says. tests/solver/test_hardware.c checks that its conflicts are minimal. */
#include "support/expect.h"

#include <string.h>

#define OFFCORE(request) "OCR." request ".ANY_RESPONSE"
#define FLOPS            "fp_ret_sse_avx_ops.mac_flops"

static void a_conflict_names_its_events_the_cause_and_a_remedy(void **state)
{
    const struct {
        const char *pmu, *events;
        uint32_t culprits;
        const char *words;
        const struct pfmx_options *options;
    } rows[] = {
        { "hsw", "cycles,L1D_PEND_MISS.PENDING,branches,CYCLE_ACTIVITY.STALLS_L1D_PENDING", 0xa,
          "L1D_PEND_MISS.PENDING and CYCLE_ACTIVITY.STALLS_L1D_PENDING both need counter 2; "
          "measure them in two runs",
          NULL },
        { "skl", "r1ee,r2ee,cycles,r3ee,r4ee,r5ee", 0x3b,
          "r1ee, r2ee, r3ee, r4ee and r5ee compete for counters 0, 1, 2 and 3; measure them in two "
          "runs, or turn SMT off",
          NULL },
        { "skl", "ref-cycles", 0x1, "can use only counter 18, which is reserved or unavailable",
          TARGET(.reserved = 1 << 18) },
        { "core", "PAGE_WALKS:COUNT", 0x1, "counters 0 and 1, all reserved or unavailable",
          TARGET(.unavailable = { 0x3 }) },
        { "core", "PAGE_WALKS:COUNT,MUL", 0x3, ", or free the reserved or unavailable registers",
          TARGET(.reserved = 0x1) },
        { "skl", "ref-cycles", 0x1, "needs a counter that this target does not have",
          TARGET(.has_fixed_counters = true) },
        { "spr",
          OFFCORE("DEMAND_RFO") "," OFFCORE("DEMAND_DATA_RD") "," OFFCORE("DEMAND_RFO") "," OFFCORE(
              "DEMAND_CODE_RD"),
          0xb, "need different values in OFFCORE_RSP0 and OFFCORE_RSP1", NULL },
        { "skl", "FRONTEND_RETIRED.L1I_MISS", 0x1, "PEBS_FRONTEND",
          TARGET(.unavailable = { UINT64_C(1) << 32 }) },
        { "skl", "FRONTEND_RETIRED.L1I_MISS,cycles,branches", 0x5, "must have to itself", NULL },
        { "skl", "cycles,MEM_LOAD_RETIRED.L1_HIT:p", 0x2, "needs PEBS_ENABLE, which is unavailable",
          TARGET(.unavailable = { 1 << 17 }) },
        { "zen5", FLOPS "," FLOPS "," FLOPS ",cycles", 0xf, "a merged event takes two", NULL },
        { "zen5", FLOPS, 0x1, "no pair is free", TARGET(.reserved = 0x2a) },
        { "p4", "uops_retired:BOGUS,instructions,branch-misses", 0x7,
          "behind CRU_ESCR0 and CRU_ESCR1", NULL },
        { "p4", "replay_event:L1_LD_MISS,replay_event:L2_LD_MISS", 0x3,
          "need different values in PEBS_ENABLE", NULL },
        { "itanium2", "L1D_READS_SET0,CPU_CYCLES,L1D_READS_SET1", 0x5, "more event sets", NULL },
        { "itanium2", "L2_BYPASS_L2_DATA1,L2_BYPASS_L2_DATA2", 0x3, "the set selected by PMC4",
          NULL },
        { "itanium2", "L2_OZQ_CANCELS0_ANY,L2_OZQ_CANCELS1_REL", 0x3, "L2 cancel events", NULL },
        { "nhm", "cycles", 0, "the options need LBR_SELECT, which is unavailable",
          OPTIONS(.use = PFMX_USE_LBR, .target.unavailable = { 1 << 30 }) },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_error error = expect_refusal(&(struct refusal_row){
            row->pmu, row->events, PFMX_E_NO_ASSIGNMENT, row->words, row->options });

        if (error.culprits != row->culprits)
            fail_msg("%s %s: culprits %#" PRIx32, row->pmu, row->events, error.culprits);
    }
}

static void smt_is_blamed_only_where_turning_it_off_helps(void **state)
{
    struct pfmx_error error = expect_refusal(&(struct refusal_row){
        "skl", "r1d1,r2d1,r4d1,r8d1,r10d1", PFMX_E_NO_ASSIGNMENT, "two runs", NULL });

    (void)state;
    assert_null(strstr(error.message, "SMT"));
}

static void the_position_is_that_of_the_last_culprit(void **state)
{
    struct pfmx_error error = expect_refusal(&(struct refusal_row){
        "core", "MUL, FP_ASSIST ,cycles", PFMX_E_NO_ASSIGNMENT, "MUL and FP_ASSIST both", NULL });

    (void)state;
    assert_int_equal(error.offset, strlen("MUL, "));
    assert_int_equal(error.length, strlen("FP_ASSIST"));
}

static void parsed_events_are_named_by_their_canonical_spelling(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("core");
    struct pfmx_event events[2];
    struct pfmx_config config;
    struct pfmx_error error;

    (void)state;
    assert_int_equal(pfmx_event_parse(pmu, "mul", &events[0], NULL), PFMX_OK);
    assert_int_equal(pfmx_event_parse(pmu, "fp_assist.k", &events[1], NULL), PFMX_OK);
    assert_int_equal(pfmx_encode_events(pmu, events, 2, NULL, &config, &error),
                     PFMX_E_NO_ASSIGNMENT);
    assert_string_equal(error.message,
                        "MUL:u and FP_ASSIST:k both need counter 1; measure them in two runs");
}

static void the_widest_conflict_still_has_a_whole_message(void **state)
{
    static const char event[] = "armv8_pmuv3/INST_RETIRED,name=a_label_that_makes_this_long/,";
    char list[PFMX_MAX_EVENTS * sizeof event];

    (void)state;
    for (size_t i = 0; i < PFMX_MAX_EVENTS; i++)
        memcpy(list + i * strlen(event), event, sizeof event);
    list[strlen(list) - 1] = '\0';

    struct pfmx_error error = expect_refusal(
        &(struct refusal_row){ "arm_n1", list, PFMX_E_NO_ASSIGNMENT,
                               "29 and 30; measure them in two runs", TARGET(.counters = 31) });

    assert_int_equal(error.culprits, UINT32_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_conflict_names_its_events_the_cause_and_a_remedy),
        cmocka_unit_test(smt_is_blamed_only_where_turning_it_off_helps),
        cmocka_unit_test(the_position_is_that_of_the_last_culprit),
        cmocka_unit_test(parsed_events_are_named_by_their_canonical_spelling),
        cmocka_unit_test(the_widest_conflict_still_has_a_whole_message),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
