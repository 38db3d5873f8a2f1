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
        { "arm_n2", "INST_RETIRED", "19=80000008 | 19",
          TARGET(.counters = 20, .reserved = 0x7ffff) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void chain_follows_its_event_on_the_next_counter(void **state)
{
    const struct program_row programs[] = {
        { "arm_n1", "cycles,CHAIN", "0=80000011 1=800001e | 0 1", NULL },
        { "arm_n1", "INST_RETIRED:k,CHAIN:u", "0=40000008 1=800001e | 0 1", NULL },
        { "arm_n1", "L1D_CACHE,INST_RETIRED,r1e", "0=80000004 2=80000008 3=800001e | 0 2 3", NULL },
        { "arm_n1", "INST_RETIRED,CHAIN,L1D_CACHE,CHAIN",
          "0=80000008 1=800001e 2=80000004 3=800001e | 0-3", NULL },
        { "arm_n1", "INST_RETIRED,CHAIN", "4=80000008 5=800001e | 4 5", TARGET(.reserved = 0x6) },
    };
    const struct refusal_row refusals[] = {
        { "arm_n1", "CHAIN", PFMX_E_COMPANION, "must follow", NULL },
        { "arm_n1", "r1e,cycles", PFMX_E_COMPANION, "must follow", NULL },
        { "arm_n1", "cycles,CHAIN,CHAIN", PFMX_E_COMPANION, "must follow", NULL },
        /* Counters 0, 3 and 4 are free, but no even one with the next. */
        { "arm_n1", "cycles,CHAIN", PFMX_E_NO_ASSIGNMENT, "CHAIN", TARGET(.reserved = 0x26) },
    };
    struct pfmx_config config = expect_config("arm_n1", "cycles,CHAIN", NULL);

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
    assert_int_equal(config.events[0].counters, 0x15);
    assert_int_equal(config.events[1].counters, 0x2a);
}

static void with_smt_on_cycles_avoid_the_cores_clock(void **state)
{
    const struct program_row rows[] = {
        { "arm_e1", "cycles", "0=80000011 | 0", NULL },
        { "arm_ac65", "r11", "0=80000011 | 0", NULL },
        { "arm_ac65ae", "CPU_CYCLES", "0=80000011 | 0", NULL },
        { "arm_e1", "cycles", "31=80000000 | 31", TARGET(.smt_off = true) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void a_kernel_at_el2_is_counted_there(void **state)
{
    const struct program_row rows[] = {
        { "arm_n1", "INST_RETIRED:k", "0=48000008 | 0", TARGET(.kernel_el = 2) },
        { "arm_n1", "cycles:u:k", "31=8000000 | 31", TARGET(.kernel_el = 2) },
        { "arm_n1", "INST_RETIRED", "0=80000008 | 0", TARGET(.kernel_el = 2) },
        { "arm_n1", "INST_RETIRED:k", "0=40000008 | 0", TARGET(.kernel_el = 1) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
    assert_true(expect_config("arm_n1", rows[0].events, rows[0].options).events[0].perf.exclude_hv);
    expect_refusal(&(struct refusal_row){ "arm_n1", "cycles", PFMX_E_OPTION, "kernel level",
                                          TARGET(.kernel_el = 3) });
}

static void events_that_only_the_trace_unit_sees_are_refused(void **state)
{
    const struct refusal_row refusals[] = {
        { "arm_ac720", "PMU_OVFS", PFMX_E_UNSUPPORTED, "trace unit", NULL },
        { "arm_pmuv3", "PMU_HOVFS", PFMX_E_UNSUPPORTED, "trace unit", NULL },
        { "arm_n3", "TRB_TRIG", PFMX_E_UNSUPPORTED, "trace unit", NULL },
    };
    const struct program_row programs[] = {
        { "arm_ac510", "TRB_TRIG", "0=8000400e | 0", NULL },
        { "arm_n3", "r400e", "0=8000400e | 0", NULL }, /* a number forces the code */
    };

    (void)state;
    EXPECT_REFUSALS(refusals);
    EXPECT_PROGRAMS(programs);
}

static void a_word_is_a_code_only_if_arm_lists_it(void **state)
{
    (void)state;
    expect_program(&(struct program_row){ "arm_ac53", "rca", "0=800000ca | 0", NULL });
    expect_refusal(&(struct refusal_row){ "arm_n1", "ref", PFMX_E_EVENT, "no event", NULL });
}

static void armv7_has_eight_bit_events_and_plain_names(void **state)
{
    const struct refusal_row refusals[] = {
        { "cortex-a15", "r100", PFMX_E_RANGE, "does not have", NULL },
        { "cortex-a15", "r0ff", PFMX_E_UNSUPPORTED, "use cycles", NULL },
        { "cortex-a15", "cycles,CHAIN", PFMX_E_EVENT, "no event", NULL },
    };
    struct pfmx_config config = expect_config("cortex-a15", "cycles,instructions", NULL);

    (void)state;
    EXPECT_REFUSALS(refusals);
    expect_program(
        &(struct program_row){ "cortex-a7", "cycles,r8:h", "31=80000000 0=c8000008 | 31 0", NULL });
    assert_string_equal(config.pmcs[1].name, "PMEVTYPER0");
    assert_string_equal(config.enables[0].name, "PMCNTENSET");
}

static void the_first_cores_count_at_every_level(void **state)
{
    const struct program_row programs[] = {
        { "cortex-a5", "cycles,instructions", "0=8 | 31 0", NULL },
        { "cortex-a8", "cycles:u:k", "| 31", NULL },
        { "cortex-a9", "instructions:u:k:h", "0=68 | 0", NULL },
    };
    const struct refusal_row refusals[] = {
        { "cortex-a5", "cycles:u", PFMX_E_MODIFIER, "every privilege level", NULL },
        { "cortex-a8", "r8:u:k:mg", PFMX_E_MODIFIER, "hosts and guests", NULL },
        { "cortex-a9", "instructions", PFMX_E_MODIFIER, "name no level",
          OPTIONS(.levels = PFMX_LEVEL_KERNEL) },
    };
    struct pfmx_perf perf = expect_config("cortex-a8", "cycles:u:k", NULL).events[0].perf;

    (void)state;
    EXPECT_PROGRAMS(programs);
    EXPECT_REFUSALS(refusals);
    assert_false(perf.exclude_user || perf.exclude_kernel || perf.exclude_hv);
}

static void other_makers_cores_have_their_own_codes(void **state)
{
    const struct program_row rows[] = {
        { "ampereone", "STALL_FRONTEND_TLB", "0=8000d20c | 0", NULL },
        { "a64fx", "0INST_COMMIT", "7=80000190 | 7", TARGET(.reserved = 0x7f) },
        { "thunderx2", "cycles", "0=80000011 | 0", NULL },
        { "olympus", "cycles", "31=80000000 | 31", TARGET(.smt_off = true) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void system_registers_have_names_and_no_addresses(void **state)
{
    struct pfmx_config config =
        expect_config("arm_n1", "cycles,INST_RETIRED", TARGET(.reserved = 1));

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
        cmocka_unit_test(chain_follows_its_event_on_the_next_counter),
        cmocka_unit_test(with_smt_on_cycles_avoid_the_cores_clock),
        cmocka_unit_test(a_kernel_at_el2_is_counted_there),
        cmocka_unit_test(events_that_only_the_trace_unit_sees_are_refused),
        cmocka_unit_test(a_word_is_a_code_only_if_arm_lists_it),
        cmocka_unit_test(armv7_has_eight_bit_events_and_plain_names),
        cmocka_unit_test(the_first_cores_count_at_every_level),
        cmocka_unit_test(other_makers_cores_have_their_own_codes),
        cmocka_unit_test(system_registers_have_names_and_no_addresses),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
