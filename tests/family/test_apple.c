/* Apple's M series. PMC 1 is PMCR1, and PMCs 5 and 6 are PMESR0 and PMESR1. */
#include "support/expect.h"

#define LINUX OPTIONS(.rules = PFMX_RULES_LINUX)

static void counters_share_their_registers(void **state)
{
    const struct program_row rows[] = {
        { "apple_m1", "cycles,instructions:k", "1=20100 | 0 1", NULL },
        { "apple_m1", "cycles:u:k:h", "1=10100 | 0", NULL },
        { "apple_m1", "L1D_TLB_FILL,INST_BRANCH", "1=2400 5=8d000005 | 2 5", NULL },
        { "apple_m2", "INST_ALL,INST_ALL", "1=8200 6=8c00 | 1 7", NULL },
        { "apple_m1", "r5,r6:k", "1=2010000000000 6=6050000 | 8 9", TARGET(.reserved = 0xfc) },
        { "apple_m1", "r5", "1=4000 6=5 | 6", TARGET(.unavailable[0] = 1 << 5) },
        { "apple_m4", "L1D_TLB_FILL,INST_BRANCH", "1=c00 5=210405 | 2 3", NULL },
        { "apple_m5", "instructions,r8", "1=600 5=8 | 1 2", NULL },
        { "apple_m4", "r405", "1=20000000000 6=405000000000000 | 9", TARGET(.reserved = 0x1fc) },
    };
    struct pfmx_config config = expect_config("apple_m1", "cycles,r5,r6", TARGET(.reserved = 0xfc));

    (void)state;
    EXPECT_PROGRAMS(rows);
    assert_int_equal(config.enable_count, 1);
    assert_string_equal(config.enables[0].name, "PMCR0");
    assert_int_equal(config.enables[0].value, 0x300000001);
    assert_int_equal(config.pmcs[0].address, PFMX_NONE);
}

static void a_number_takes_the_counters_of_its_code(void **state)
{
    static const struct {
        const char *event;
        uint32_t counters;
    } rows[] = { { "r8c", 0x82 },  { "r8d", 0xe0 }, { "r2", 0x3fd },
                 { "r9f", 0x80 },  { "rf5", 0x54 }, { "rf7", 0x54 },
                 { "r0fd", 0x54 }, { "rf8", 0xfc }, { "r0fe", 0x3fc } };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (expect_config("apple_m1", row->event, NULL).events[0].counters != row->counters)
            fail_msg("%s has other counters than %#x", row->event, row->counters);
    }
}

static void refusals_name_their_cause(void **state)
{
    const struct refusal_row rows[] = {
        { "apple_m1", "cycles:h", PFMX_E_MODIFIER, "no privilege level", NULL },
        { "apple_m1", "cycles:mg", PFMX_E_MODIFIER, "no modifier", NULL },
        { "apple_m1", "cycles:p", PFMX_E_UNSUPPORTED, "no precise sampling", NULL },
        { "apple_m1", "cycles:uI", PFMX_E_MODIFIER, "refuses I", NULL },
        { "apple_m2", "r100", PFMX_E_RANGE, "does not have", NULL },
        { "apple_m3", "r7777", PFMX_E_EVENT, "takes no other codes", NULL },
        { "apple_m3", "INST_ALL,INST_ALL,RETIRE_UOP", PFMX_E_NO_ASSIGNMENT, "counters 1 and 7",
          NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void linux_places_first_fit_and_only_up_to_m2(void **state)
{
    struct pfmx_perf perf = expect_config("icestorm", "INST_BRANCH", LINUX).events[0].perf;

    (void)state;
    assert_true(perf.valid && perf.exclude_guest && !perf.exclude_host);
    assert_int_equal(perf.config, 0x8d);
    assert_int_equal(perf.type, PFMX_NONE);
    assert_string_equal(perf.folder, "apple_icestorm_pmu");
    assert_false(expect_config("apple_m3", "cycles", NULL).events[0].perf.valid);

    expect_config("apple_m1", "L1D_TLB_FILL,rf5,rf6,rf7", NULL);
    expect_config("apple_m1", "rf5,rf6,rf7,L1D_TLB_FILL", LINUX);
    expect_refusal(&(struct refusal_row){ "apple_m1", "L1D_TLB_FILL,rf5,rf6,rf7",
                                          PFMX_E_NO_ASSIGNMENT, "the way Linux places", LINUX });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_share_their_registers),
        cmocka_unit_test(a_number_takes_the_counters_of_its_code),
        cmocka_unit_test(refusals_name_their_cause),
        cmocka_unit_test(linux_places_first_fit_and_only_up_to_m2),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
