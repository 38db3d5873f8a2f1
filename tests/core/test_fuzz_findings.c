/* Requests on which a fuzzer broke an invariant. */
#include "support/expect.h"

#include <perfmon/pfmlib.h>
#include <perfmon/pfmx_host.h>

/* Itanium 2 counts one L2 set at a time; the first five events also ignore the data range. */
static void the_culprits_conflict_though_earlier_events_have_another_fault(void **state)
{
    const struct pfmx_error error = expect_refusal(&(struct refusal_row){
        "itanium2", "cycles,cycles,cycles,cycles,cycles,L2_FORCE_RECIRC_TAG_NOTOK,L2_OZQ_FULL_THIS",
        PFMX_E_NO_ASSIGNMENT, "L2_FORCE_RECIRC_TAG_NOTOK",
        OPTIONS(.use = PFMX_USE_DATA_RANGES, .data = RANGE_LIST(1, 0, RANGE(0x1000, 0x2000))) });

    (void)state;
    assert_int_equal(error.culprits, 1 << 5 | 1 << 6);
}

/* PMC4 selects the L2 set, so without it one L2 event is a conflict. Cycles ignore the range. */
static void the_culprits_are_minimal_though_a_bystander_has_another_fault(void **state)
{
    const struct pfmx_error error = expect_refusal(&(struct refusal_row){
        "itanium2", "cycles,L2_FORCE_RECIRC_TAG_NOTOK,L2_OZQ_CANCELS2_L2C_ST_MAT",
        PFMX_E_NO_ASSIGNMENT, "L2_FORCE_RECIRC_TAG_NOTOK",
        OPTIONS(.use = PFMX_USE_DATA_RANGES, .data = RANGE_LIST(1, 0, RANGE(0x1000, 0x2000)),
                .target.unavailable = { 1 << 4 }) });

    (void)state;
    assert_int_equal(error.culprits, 1 << 1);
}

/* Goldmont's matrix: DEMAND_CODE_RD is bit 2, PF_L1_DATA_RD bit 13 and OUTSTANDING bit 38. */
static void offcore_parts_combine_in_any_order(void **state)
{
    static const char *const rows[] = {
        "OFFCORE_RESPONSE:request=DEMAND_CODE_RD:response=OUTSTANDING:request=PF_L1_DATA_RD",
        "OFFCORE_RESPONSE:request=DEMAND_CODE_RD:response=OUTSTANDING:u=1:request=PF_L1_DATA_RD",
        "OFFCORE_RESPONSE:request=PF_L1_DATA_RD:request=DEMAND_CODE_RD:response=OUTSTANDING",
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        uint64_t config1 = expect_config("glm", *row, NULL).events[0].perf.config1;

        if (config1 != 0x4000002004)
            fail_msg("%s: config1 is %#" PRIx64, *row, config1);
    }
}

static void the_classic_name_of_two_parts_parses_back_to_them(void **state)
{
    pfmlib_event_t event = { .num_masks = 2 }, found;
    char name[128];

    (void)state;
    assert_int_equal(pfmx_classic_select(&(struct pfmx_match){ .pmu = expect_pmu("glm") }), 0);
    assert_int_equal(pfm_find_event("OFFCORE_RESPONSE", &event.event), 0);
    assert_int_equal(
        pfm_find_event_mask(event.event, "request=DEMAND_CODE_RD", &event.unit_masks[0]), 0);
    assert_int_equal(pfm_find_event_mask(event.event, "response=OUTSTANDING", &event.unit_masks[1]),
                     0);
    assert_int_equal(pfm_get_full_event_name(&event, name, sizeof name), 0);
    assert_int_equal(pfm_find_full_event(name, &found), 0);
    assert_int_equal(found.num_masks, 2);
    assert_int_equal(found.unit_masks[0], event.unit_masks[1]);
    assert_int_equal(found.unit_masks[1], event.unit_masks[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_culprits_conflict_though_earlier_events_have_another_fault),
        cmocka_unit_test(the_culprits_are_minimal_though_a_bystander_has_another_fault),
        cmocka_unit_test(offcore_parts_combine_in_any_order),
        cmocka_unit_test(the_classic_name_of_two_parts_parses_back_to_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
