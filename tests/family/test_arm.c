/* Arm's register programs. */
#include "support/expect.h"

static void filters_and_counters(void **state)
{
    const struct program_row rows[] = {
        { "arm_n1", "INST_RETIRED", "0=80000008 | 0", NULL },
        { "arm_n1", "INST_RETIRED:k", "0=40000008 | 0", NULL },
        { "arm_n1", "INST_RETIRED:u:k", "0=8 | 0", NULL },
        { "arm_n1", "INST_RETIRED:h", "0=c8000008 | 0", NULL },
        { "arm_n1", "INST_RETIRED", "0=48000008 | 0",
          OPTIONS(.levels = PFMX_LEVEL_KERNEL | PFMX_LEVEL_HYPERVISOR) },
        { "arm_n1", "cycles:k,cycles", "31=40000000 0=80000011 | 31 0", NULL },
        { "arm_n1", "INST_RETIRED,CHAIN", "0=80000008 1=8000001e | 0 1", NULL },
        { "arm_n2", "INST_RETIRED", "19=80000008 | 19",
          TARGET(.counters = 20, .reserved = 0x7ffff) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void system_registers_have_names_and_no_addresses(void **state)
{
    struct pfmx_config config = expect_config("arm_n1", "cycles,CHAIN", NULL);

    (void)state;
    assert_string_equal(config.pmcs[0].name, "PMCCFILTR_EL0");
    assert_string_equal(config.pmcs[1].name, "PMEVTYPER1_EL0");
    assert_string_equal(config.pmds[0].name, "PMCCNTR_EL0");
    assert_string_equal(config.pmds[1].name, "PMEVCNTR1_EL0");
    assert_int_equal(config.pmcs[1].address, PFMX_NONE);
    assert_int_equal(config.enable_count, 2);
    assert_string_equal(config.enables[0].name, "PMCNTENSET_EL0");
    assert_int_equal(config.enables[0].value, 0x80000002);
    assert_string_equal(config.enables[1].name, "PMCR_EL0");
    assert_int_equal(config.enables[1].value, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filters_and_counters),
        cmocka_unit_test(system_registers_have_names_and_no_addresses),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
