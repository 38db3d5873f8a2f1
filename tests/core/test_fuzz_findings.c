/* Requests on which a fuzzer broke an invariant. */
#include "support/expect.h"

/* Itanium 2 counts one L2 set at a time; the first five events also ignore the data range. */
static void the_culprits_conflict_though_earlier_events_have_another_fault(void **state)
{
    const struct pfmx_error error = expect_refusal(&(struct refusal_row){
        "itanium2", "cycles,cycles,cycles,cycles,cycles,L2_FORCE_RECIRC_TAG_NOTOK,L2_OZQ_FULL_THIS",
        PFMX_E_NO_ASSIGNMENT, "L2_FORCE_RECIRC_TAG_NOTOK",
        OPTIONS(.use = PFMX_USE_DATA_RANGES, .data = { 1, 0, { { 0x1000, 0x2000, 0 } } }) });

    (void)state;
    assert_int_equal(error.culprits, 1 << 5 | 1 << 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_culprits_conflict_though_earlier_events_have_another_fault),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
