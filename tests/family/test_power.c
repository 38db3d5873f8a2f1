/* POWER8 to Power11. PMC 0 is MMCR0, then come MMCR1, MMCRA, MMCR2 and MMCR3. */
#include "support/expect.h"

/* At every level, so that MMCR2 freezes nothing. */
#define ALL   OPTIONS(.levels = PFMX_LEVEL_USER | PFMX_LEVEL_KERNEL | PFMX_LEVEL_HYPERVISOR)
#define LINUX OPTIONS(.rules = PFMX_RULES_LINUX)

static void each_field_reaches_its_register(void **state)
{
    const struct program_row rows[] = {
        { "power8", "cycles", "1=1e000000 2=40000000000 3=0 0=8010 | 1", ALL },
        { "power8", "r2c8f0", "1=c00000400f00000 2=40000000000 3=0 0=4010 | 2", ALL },
        { "power8", "r51001e", "1=40001e000000 2=40000000000 3=0 0=8010 | 1", ALL },
        { "power8", "r11001e", "1=1e000000 2=40000000000 3=0 0=8010 | 1", ALL },
        { "power8", "r1e:thresh_sel=1:thresh_start=2:thresh_stop=3:thresh_cmp=0xe0",
          "1=1e000000 2=4e000012300 3=0 0=8010 | 1", ALL },
        /* A fabric match takes the threshold's bits to MMCR1. */
        { "power8", "r5a00030056", "1=5a000005600 2=40000000000 3=0 0=4010 | 3", ALL },
        { "power9", "r4cc1e", "1=c00030000001e 2=80000000000 3=0 0=4010 | 4", ALL },
        { "power9", "PM_MRK_INST_CMPL:sample_mode=0x16", "1=e0 2=55 3=0 0=4010 | 4", ALL },
        { "power9", "r1e:thresh_cmp=3", "1=1e000000 2=680000000000 3=0 0=8010 | 1", ALL },
        { "power9", "rd00000000001001e", "1=1e000000 2=80040000000 3=0 0=8010 | 1", ALL },
        { "power10", "cpu/pmcxsel=0x1e,pmc=1,radix_scope/",
          "1=20001e000000 2=82000000000 3=0 4=0 0=8310 | 1", ALL },
        { "power10", "cpu/event=0x16080,l2l3_sel=3/",
          "1=6000000080000000 2=82000000000 3=18 4=0 0=8310 | 1", ALL },
        { "power10", "cpu/event=0x40040,src_sel=1,invert_bit,src_mask=2,src_match=1/",
          "1=40 2=82000000000 3=0 4=2150 0=4310 | 4", ALL },
        /* 1024 is 64 times 4 squared, and 261120 is 255 times the fifth power. */
        { "power10", "r1001e:thresh_cmp=1024", "1=1e000000 2=48082000000000 3=0 4=0 0=8310 | 1",
          ALL },
        { "power11", "r1001e:thresh_cmp=261120", "1=1e000000 2=bfe82000000000 3=0 4=0 0=8310 | 1",
          ALL },
        { "power10", "r0", "1=0 2=82000000000 3=0 4=0 0=8310 | 1", ALL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void some_bits_depend_on_the_whole_set(void **state)
{
    const struct program_row rows[] = {
        { "power9", "r1e,r600f4", "1=1e000000 2=80000000000 3=0 0=c000 | 1 6", ALL },
        { "power9", "r500fa", "1=0 2=80000000000 3=0 0=4000 | 5", ALL },
        { "power9", "cpu/event=0x1e,sdar_mode=1/", "1=1e000000 2=40000000000 3=0 0=8010 | 1", ALL },
        { "power9", "cpu/event=0x1e,sdar_mode=1/,r2", "1=1e020000 2=c0000000000 3=0 0=c010 | 1 2",
          ALL },
        { "power9", "r1e,r401e0", "1=1e0000e0 2=1 3=0 0=c010 | 1 4", ALL },
        { "power10", "rc00000000001001e", "1=1e000000 2=80000000000 3=0 4=0 0=8310 | 1", ALL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void mmcr2_freezes_the_other_levels(void **state)
{
    const struct program_row rows[] = {
        { "power9", "r1e", "1=1e000000 2=80000000000 3=8200000000000000 0=8010 | 1", NULL },
        { "power9", "r2001e:k", "1=1e0000 2=80000000000 3=21000000000000 0=4010 | 2", NULL },
        { "power9", "r600f4:h", "1=0 2=80000000000 3=60000 0=4000 | 6", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void registers_follow_the_alternative_that_was_used(void **state)
{
    const struct program_row rows[] = {
        { "power10", "cycles,cycles", "1=1e000000 2=82000000000 3=0 4=0 0=c300 | 6 1", ALL },
        { "power9", "PM_LD_MISS_L1,r3001e", "1=1ef0 2=80000000000 3=0 0=4010 | 4 3", ALL },
    };
    struct pfmx_config config = expect_config("power10", "cycles,cycles", NULL);

    (void)state;
    EXPECT_PROGRAMS(rows);
    assert_int_equal(config.events[1].perf.config, 0x600f4);
    assert_int_equal(config.events[1].counters, 0x5e);
    assert_int_equal(expect_config("power10", "r1e:thresh_cmp=4", NULL).events[0].counters, 0x1e);
    assert_int_equal(expect_config("power10", "r1e:thresh_sel=1", NULL).events[0].counters, 0x1e);
}

static void invalid_codes_are_refused_with_their_cause(void **state)
{
    static const struct {
        const char *pmu, *event, *cause;
    } rows[] = {
        { "power8", "r7001e", "counter above 6" },
        { "power9", "r5001e", "counts only 0x500fa" },
        { "power10", "cycles:thresh_sel=1", "only 0x600f4" },
        { "power10", "cycles:thresh_cmp=1", "have no threshold" },
        { "power9", "r800000000000001e", "must name its counter" },
        { "power9", "r400000000001001e", "needs an event-based branch" },
        { "power9", "cpu/config=0x800000000001001e,period=1000/", "no sampling period" },
        { "power8", "r21e", "bits that no field has" },
        { "power8", "r400000000001e", "bits that no field has" },
        { "power9", "r1000000000001e", "bits that no field has" },
        { "power8", "r1e:thresh_cmp=0x9f", "has an exponent" },
        { "power9", "r1e:thresh_sel=1:thresh_cmp=0x9f", "has an exponent" },
        { "power8", "r116080", "needs MMCRC" },
        { "power9", "r401e0:sample_mode=7", "sample_mode is reserved" },
        { "power9", "r401e0:sample_mode=0x0c", "sample_mode is reserved" },
        { "power10", "r401e0:sample_mode=0x10", "sample_mode is reserved" },
        { "power10", "r401e0:sample_mode=0x1a", "sample_mode is reserved" },
        { "power9", "r1e:thresh_start=15", "15 is reserved" },
        { "power10", "r1e:thresh_stop=15", "15 is reserved" },
        { "power8", "r1e:sample_mode=1", "only a marked event" },
        { "power10", "cycles:p", "no precise levels" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        expect_refusal(
            &(struct refusal_row){ row->pmu, row->event, PFMX_E_UNSUPPORTED, row->cause, NULL });
    }
    /* Each of these is a fault only on another model. */
    expect_config("power9", "r1e:thresh_cmp=0x9f", NULL);
    expect_config("power8", "r401e0:sample_mode=7:thresh_start=15", NULL);
    expect_config("power9", "r401e0:sample_mode=0x10", NULL);
    expect_config("power10", "r401e0:sample_mode=0x0c", NULL);
}

static void a_value_must_suit_its_field(void **state)
{
    const struct refusal_row rows[] = {
        { "power10", "r1e:thresh_cmp=257", PFMX_E_RANGE, "power of 4", NULL },
        { "power10", "r1e:thresh_cmp=262143", PFMX_E_RANGE, "power of 4", NULL },
        /* Linux would clamp it to 261120. */
        { "power10", "cpu/event=0x1e,config1=0x40000/", PFMX_E_RANGE, "power of 4", LINUX },
        { "power9", "r1e:thresh_cmp=1024", PFMX_E_RANGE, "0 to 1023", NULL },
        { "power9", "cpu/pmc=16/", PFMX_E_RANGE, "does not fit", NULL },
        { "power9", "cpu/event=0x800000000001001e/", PFMX_E_RANGE, "out of range", NULL },
        { "power9", "cpu/event=0x1001e,pmc=2/", PFMX_E_MODIFIER, "contradicts", NULL },
        { "power9", "r2000001e:thresh_sel=2", PFMX_E_MODIFIER, "contradicts", NULL },
        { "power9", "cpu/event=0x1e,config1=5/", PFMX_E_MODIFIER, "does not apply", NULL },
        { "power9", "cycles:mg", PFMX_E_UNSUPPORTED, "confined to guests", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void events_must_agree_on_shared_fields(void **state)
{
    static const struct {
        const char *pmu, *events, *field;
    } rows[] = {
        { "power8", "r51001e,r42001e", "the L1 qualifier" },
        { "power10", "PM_DATA_FROM_DL2_ALL,PM_CYC", "the L1 qualifier" },
        { "power9", "r116080,r46080,r2", "the L1 qualifier" },
        { "power10", "r1021e,r2001e", "radix_scope" },
        { "power9", "r401e0:sample_mode=1,r101e0", "sample_mode" },
        { "power8", "r1e:thresh_sel=1,r2", "the threshold" },
        { "power9", "r1e:thresh_stop=1,r2:thresh_stop=2", "the threshold" },
        { "power10", "r1001e:thresh_cmp=4,r2001e:thresh_cmp=8", "the threshold" },
        { "power8", "r100030056,r4f052", "the fabric match" },
        { "power9", "PM_L2_ST,r46082", "the L2 and L3 group" },
        { "power10", "r10000016080,r26080", "l2l3_sel" },
        { "power9", "r800000000001001e,r2", "the event-based branch" },
        { "power9", "rd00000000001001e,rc00000000002001e", "the branch history's filter" },
        { "power8", "r1e:thresh_sel=1,r10134", "different values" },
        { "power10", "PM_CYC,PM_INST_CMPL", "both need counter 1" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        expect_refusal(
            &(struct refusal_row){ row->pmu, row->events, PFMX_E_NO_ASSIGNMENT, row->field, NULL });
    }
    /* The second event makes no claim on the field. */
    expect_config("power8", "r51001e,r2001e", NULL);
    expect_config("power8", "r1e:thresh_sel=1,r400fa", NULL);
    expect_config("power9", "r1e:thresh_sel=1,r2", NULL);
    expect_config("power9", "r11001e,r46080", NULL);
}

static void an_l2_event_of_power9_needs_a_partner_on_counter_4(void **state)
{
    const struct refusal_row rows[] = {
        { "power9", "PM_L2_ST", PFMX_E_NO_ASSIGNMENT, "such as PM_", NULL },
        { "power9", "r6080", PFMX_E_NO_ASSIGNMENT, "of counter 4", NULL },
        { "power9", "PM_L2_ST,r4001e", PFMX_E_NO_ASSIGNMENT, "of counter 4", LINUX },
    };
    struct pfmx_config group = expect_config("power9", "PM_L2_ST,r46080", LINUX);

    (void)state;
    EXPECT_REFUSALS(rows);
    expect_program(&(struct program_row){
        "power9", "PM_L2_ST,r46080", "1=6006008080000080 2=80000000000 3=0 0=c010 | 1 4", ALL });
    /* Linux checks a group as each member is added. */
    assert_int_equal(group.events[0].place, 1);
    assert_int_equal(group.events[1].place, 0);
    expect_config("power8", "r16080", NULL);
}

static void a_revision_refuses_the_codes_that_it_miscounts(void **state)
{
    const struct refusal_row rows[] = {
        { "power9", "r100f4", PFMX_E_UNSUPPORTED, "revision 2.1", TARGET(.revision = 0x201) },
        { "power9", "r4003c", PFMX_E_UNSUPPORTED, "revision 2.1", TARGET(.revision = 0x201) },
        { "power9", "r4003c", PFMX_E_UNSUPPORTED, "revision 2.2", TARGET(.revision = 0x202) },
        { "power9", "r1c058", PFMX_E_UNSUPPORTED, "revision 2.2", TARGET(.revision = 0x202) },
        { "power9", "r1d15c:sample_mode=1", PFMX_E_UNSUPPORTED, "revision 2.2",
          TARGET(.revision = 0x202) },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
    expect_config("power9", "r4003c", NULL);
    expect_config("power9", "r4003c", TARGET(.revision = 0x203));
    expect_config("power9", "r1c058", TARGET(.revision = 0x201));
    expect_config("power10", "r4003c", TARGET(.revision = 0x201));
}

static void registers_are_sprs_and_none_enables(void **state)
{
    static const unsigned addresses[] = { 795, 798, 786, 785, 754 };
    struct pfmx_config config = expect_config("power10", "PM_CYC,cycles", NULL);

    (void)state;
    assert_int_equal(config.pmc_count, 5);
    for (unsigned i = 0; i < config.pmc_count; i++)
        assert_int_equal(config.pmcs[i].address, addresses[config.pmcs[i].number]);
    assert_int_equal(config.pmds[0].address, 787);
    assert_int_equal(config.pmds[1].address, 792);
    assert_int_equal(config.enable_count, 0);
    expect_refusal(&(struct refusal_row){ "power10", "cycles", PFMX_E_NO_ASSIGNMENT, "cycles",
                                          TARGET(.unavailable[0] = 1 << 3) });
}

static void linux_gets_the_code_and_runs_whatever_fits(void **state)
{
    struct pfmx_config config = expect_config(
        "power10", "r401e0:k:thresh_sel=1:thresh_cmp=1024,r1e,r1e,r1e,r1e,instructions", LINUX);
    const struct pfmx_perf *perf = &config.events[0].perf;

    (void)state;
    assert_int_equal(config.pmc_count, 0);
    assert_int_equal(perf->type, 4);
    assert_int_equal(perf->config, 0x200401e0);
    assert_int_equal(perf->config1, 1024);
    assert_true(perf->exclude_user && !perf->exclude_kernel && perf->exclude_hv);
    expect_refusal(&(struct refusal_row){ "power10", "PM_CYC,PM_INST_CMPL", PFMX_E_NO_ASSIGNMENT,
                                          "counter 1", LINUX });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_field_reaches_its_register),
        cmocka_unit_test(some_bits_depend_on_the_whole_set),
        cmocka_unit_test(mmcr2_freezes_the_other_levels),
        cmocka_unit_test(registers_follow_the_alternative_that_was_used),
        cmocka_unit_test(invalid_codes_are_refused_with_their_cause),
        cmocka_unit_test(a_value_must_suit_its_field),
        cmocka_unit_test(events_must_agree_on_shared_fields),
        cmocka_unit_test(an_l2_event_of_power9_needs_a_partner_on_counter_4),
        cmocka_unit_test(a_revision_refuses_the_codes_that_it_miscounts),
        cmocka_unit_test(registers_are_sprs_and_none_enables),
        cmocka_unit_test(linux_gets_the_code_and_runs_whatever_fits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
