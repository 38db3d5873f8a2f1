/* What a register writer needs to sample. The values are worked out from the vendors' layouts. */
#include "support/expect.h"

#include <stdio.h>
#include <string.h>

#define LBR        OPTIONS(.use = PFMX_USE_LBR)
#define NARROW     TARGET(.lacks = PFMX_LACKS_FULL_WIDTH)
#define NO_GLOBALS TARGET(.lacks = PFMX_LACKS_GLOBAL_CONTROL)
#define SHORT      PFMX_E_RANGE, "so short a period"
#define LONG       PFMX_E_RANGE, "period is longer"
#define LOADS      "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32"
#define FILTER(at, kinds)                                                                          \
    OPTIONS(.use = PFMX_USE_LBR, .lbr = { .levels = (at), .suppress = (kinds) })
#define WITHOUT(pmc) .target.unavailable = { UINT64_C(1) << (pmc) }

/* Each writes a part of a result in hex, with a register's name where it has no address. */
typedef void summary(const struct pfmx_config *config, char *text);

static char *add_registers(const struct pfmx_register *registers, unsigned count, char *text)
{
    for (const struct pfmx_register *reg = registers; reg < registers + count; reg++)
        text += reg->address == PFMX_NONE
                    ? sprintf(text, " %s=%" PRIx64, reg->name, reg->value)
                    : sprintf(text, " %" PRIx32 "=%" PRIx64, reg->address, reg->value);
    return text;
}

/* ADDRESS=PRELOAD for each, then ":" and its overflow bit in decimal, if it has one. */
static void preloads(const struct pfmx_config *config, char *text)
{
    for (unsigned i = 0; i < config->pmd_count; i++) {
        struct pfmx_register pmd = config->pmds[i];

        if (!pmd.preloaded) {
            assert_int_equal(pmd.value, 0);
            continue;
        }
        pmd.address = pmd.write_address;
        text = add_registers(&pmd, 1, text);
        if (pmd.overflow_bit != PFMX_NO_BIT)
            text += sprintf(text, ":%u", pmd.overflow_bit);
    }
}

static void overflows(const struct pfmx_config *config, char *text)
{
    add_registers(config->overflows, config->overflow_count, text);
}

static void enables(const struct pfmx_config *config, char *text)
{
    add_registers(config->enables, config->enable_count, text);
}

static void controls(const struct pfmx_config *config, char *text)
{
    add_registers(config->pmcs, config->pmc_count, text);
}

/* The number of PMDs after the events', and NUMBER@ADDRESS of the first and the last of each bank.
 */
static void records(const struct pfmx_config *config, char *text)
{
    unsigned last = config->pmds[config->pmd_count - 1].number;
    unsigned last_to = last > 95 ? 95 : last;

    text += sprintf(text, " %u:", config->pmd_count - config->event_count);
    for (unsigned i = config->event_count; i < config->pmd_count; i++) {
        unsigned n = config->pmds[i].number;

        if (n <= 33 || n == last_to - 1 || n == last_to || n == 96 || n == last)
            text += sprintf(text, " %u@%" PRIx32, n, config->pmds[i].address);
    }
}

static void expect_summary(summary *summarise, const struct program_row *row)
{
    struct pfmx_config config = expect_config(row->pmu, row->events, row->options);
    char got[PROGRAM_SIZE] = { 0 };

    summarise(&config, got);
    if (strcmp(got + 1, row->want) != 0)
        fail_msg("%s %s: got \"%s\", want \"%s\"", row->pmu, row->events, got + 1, row->want);
}

#define EXPECT(summarise, rows)                                                                    \
    FOR_EACH_ROW(row, rows)                                                                        \
    expect_summary(summarise, row)

static void a_period_gives_a_preload_and_where_to_write_it(void **state)
{
    const struct program_row rows[] = {
        { "core", "rc4:period=1000", "c1=fffffffc18:0", NULL },
        { "atom", "cpu/event=0xc4,period=0x7fffffff/", "c1=ff80000001:0", NULL },
        { "wsm", "rc4,rc5:period=2", "c2=fffffffffffe:1", NULL },
        { "nhm", "rc4:period=32", "c1=ffffffffffe0:0", NULL },
        { "slm", "rc4:period=0x7fffffffff", "4c1=8000000001:0", NULL },
        { "skl", "cycles:period=0x7fffffffffff,rc4:period=2",
          "30a=800000000001:33 4c1=fffffffffffe:0", NULL },
        { "skl", "rc4:period=0x7fffffff", "c1=ffff80000001:0", NARROW },
        { "skl", "r3c:intxcp:period=0x7fffffff", "4c3=ffff80000001:2", NULL },
        { "ptl_cgc", "rc4:period=0x80000000", "1900=ffff80000000:0", NULL },
        { "ptl_cgc", "rc4:period=2", "4c1=fffffffffffe:0",
          TARGET(.addresses = PFMX_ADDRESSES_CLASSIC) },
        /* Broadwell's erratum takes 191 down to 128, also where that code counts precise cycles. */
        { "bdw", "r1c0:period=191", "4c2=ffffffffff80:1", NULL },
        { "bdw", "cycles:ppp:period=191", "4c2=ffffffffff80:1", NULL },
        { "hsw", "r1c0:period=191", "4c2=ffffffffff41:1", NULL },
        { "zen3", "cycles:period=0x7fffffffffff", "c0010201=800000000001", NULL },
        { "zen4", "cycles:period=2", "c0010201=fffffffffffe", NO_GLOBALS },
        { "zen4", "r3:period=1000", "c0010201=fffffffffc18:0 c0010203=ffff", NULL },
        { "arm_n1", "r8:period=1", "PMEVCNTR0_EL0=ffffffff:0", NULL },
        { "arm_n1", "cycles:period=0x80000000", "PMCCNTR_EL0=ffffffff80000000:31", NULL },
        { "arm_n2", "r8:period=0x80000000", "PMEVCNTR0_EL0=ffffffff80000000:0", NULL },
        /* These take a period, and give it only to perf. */
        { "amd64_fam15h", "cycles:period=1000", "", NULL },
        { "ix86arch", "cycles:period=1000", "", NULL },
        { "nhm", "UNC_CLK_UNHALTED:period=1000", "", NULL },
        { "skl", "cycles/freq=1000/", "", NULL },
    };

    (void)state;
    EXPECT(preloads, rows);
    assert_int_equal(expect_config("arm_n1", "cycles:period=0x80000000", NULL).events[0].counters,
                     UINT32_C(1) << 31);
}

static void a_period_outside_the_limits_is_refused(void **state)
{
    const struct refusal_row rows[] = {
        { "skl", "rc4:period=1", SHORT, NULL },
        { "zen4", "cycles:period=1", SHORT, NULL },
        { "arm_n1", "cycles:period=0", SHORT, NULL },
        { "nhm_ex", "rc4:period=31", SHORT, NULL },
        { "hsw", "rc4:period=31", SHORT, NULL },
        { "hsw", "r1c0:period=127", SHORT, NULL },
        { "hsw", "cycles:ppp:period=127", SHORT, NULL },
        { "bdw", "r1c0:period=127", SHORT, NULL },
        { "spr", "instructions:ppp:period=127", SHORT, NULL },
        { "adl_grt", "instructions:ppp:period=127", SHORT, NULL },
        { "skl", "r3c:intxcp:period=0x7ffffffe", SHORT, NULL },
        { "core", "rc4:period=0x80000000", LONG, NULL },
        { "wsm", "cycles:period=0x80000000", LONG, NULL },
        { "slm", "rc4:period=0x8000000000", LONG, NULL },
        { "skl", "cycles:period=0x800000000000", LONG, NULL },
        { "skl", "cycles:period=0x80000000", LONG, NARROW },
        { "ptl_cgc", "rc4:p:period=0x80000000", LONG, NULL },
        { "zen4", "cycles:period=0x800000000000", LONG, NULL },
        { "arm_n1", "r8:period=0x80000000", LONG, NULL },
        { "arm_e1", "cycles:period=0x80000000", LONG, NULL },
        { "arm_n1", "r8,CHAIN:period=5", PFMX_E_MODIFIER, "takes no period", NULL },
        { "arm_n2", "r3:period=5,r8,CHAIN", PFMX_E_NO_ASSIGNMENT, "past CHAIN", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void the_overflow_registers_have_the_bits_to_watch(void **state)
{
    const struct program_row rows[] = {
        { "skl", "cycles,rc4", "", NULL },
        { "skl", "cycles:period=9,rc4,rc5:period=9", "38e=200000002 390=200000002", NULL },
        { "core", "rc0:p", "38e=4000000000000000 390=4000000000000000", NULL },
        { "spr", "rc4:p:period=9", "38e=4000000000000001 390=4000000000000001", NULL },
        { "ptl_cgc", "rc4:p:period=9", "38e=40000000000001 390=40000000000001", NULL },
        { "icl", "topdown-retiring", "38e=1000000000000 390=1000000000000", NULL },
        { "bdw", "rc4", "", LBR },
        { "skl", "rc4", "38e=400000000000000 390=400000000000000", LBR },
        { "glm", "rc4", "38e=400000000000000 390=400000000000000", LBR },
        { "zen4", "r3:period=9", "c0000300=400000000000001 c0000302=400000000000001", LBR },
        { "zen3", "cycles:period=9", "", NULL },
        { "skl", "cycles:period=9", "", NO_GLOBALS },
        { "arm_n1", "cycles:period=9,r3,r8:period=9", "PMOVSSET_EL0=80000002 PMOVSCLR_EL0=80000002",
          NULL },
    };

    (void)state;
    EXPECT(overflows, rows);
}

static void further_enables_come_first(void **state)
{
    const struct program_row rows[] = {
        { "arm_n1", "r8", "PMCNTENSET_EL0=1 PMCR_EL0=1", NULL },
        { "arm_n1", "r3,r8:period=9", "PMINTENSET_EL1=2 PMCNTENSET_EL0=3 PMCR_EL0=41", NULL },
        { "arm_n2", "r8:period=9", "PMINTENSET_EL1=1 PMCNTENSET_EL0=1 PMCR_EL0=c1", NULL },
        { "icl", "topdown-retiring", "1d9=801 38f=1000800000000", LBR },
        { "nhm", "rc4", "1d9=801 38f=1", LBR },
        { "spr", "", "1d9=800", LBR },
        { "zen4", "cycles", "1d9=800 c000010f=40 c0000301=1", LBR },
    };

    (void)state;
    EXPECT(enables, rows);
}

static void pebs_is_set_up_for_its_kind_of_record(void **state)
{
    const struct program_row rows[] = {
        { "skl", "r1d1:p", "186=4101d1 3f1=1", NULL },
        { "icl", "rc4:p,rc5", "186=4004100c4 187=5100c5 3f1=1 3f2=0", NULL },
        { "icl", "instructions:p", "38d=100000002 3f1=100000000 3f2=0", NULL },
        { "icl", LOADS, "186=4004101cd 3f1=1 3f6=20 3f2=1", NULL },
        { "spr", "r2cd:p", "186=4004102cd 3f1=1 3f2=1", NULL },
        { "spr", "r2cd", "186=5102cd", NULL },
        { "adl_grt", "r6d0:p", "186=4004106d0 3f1=1 3f2=1", NULL },
        { "ptl_cgc", "rc4:p:period=1000,instructions:p",
          "38d=2 1901=4100c4 1903=80000000fffffc18 1983=8000000000000000", NULL },
        { "ptl_cgc", "r2cd:p", "186=4102cd 1903=c000000000000000",
          TARGET(.addresses = PFMX_ADDRESSES_CLASSIC) },
        /* PMC 48 is counter 0's, so the event moves to counter 1. */
        { "ptl_cgc", "rc4:p", "1905=4100c4 1907=8000000000000000", OPTIONS(WITHOUT(48)) },
    };
    const struct refusal_row refusals[] = {
        { "icl", "rc4:p", PFMX_E_NO_ASSIGNMENT, "PEBS_DATA_CFG", OPTIONS(WITHOUT(37)) },
    };

    (void)state;
    EXPECT(controls, rows);
    EXPECT_REFUSALS(refusals);
}

static void each_top_down_field_is_a_byte_of_one_register(void **state)
{
    struct pfmx_config config = expect_config("spr", "topdown-bad-spec,topdown-mem-bound", NULL);

    (void)state;
    for (unsigned i = 0; i < 2; i++) {
        assert_int_equal(config.pmds[i].number, 128);
        assert_int_equal(config.pmds[i].address, 0x329);
        assert_int_equal(config.pmds[i].shift, i ? 56 : 8);
    }
}

static void branch_records_follow_the_counters(void **state)
{
    const struct program_row rows[] = {
        { "bdw", "rc4", "33: 31@1c9 32@680 33@6c0 62@68f 63@6cf", LBR },
        { "knl", "rc4", "17: 31@1c9 32@680 33@6c0 46@687 47@6c7", LBR },
        { "slm", "rc4", "17: 31@1c9 32@40 33@60 46@47 47@67", LBR },
        { "glm", "rc4", "65: 31@1c9 32@680 33@6c0 94@69f 95@6df", LBR },
        { "icx", "rc4", "97: 31@1c9 32@680 33@6c0 94@69f 95@6df 96@dc0 127@ddf", LBR },
        { "adl_grt", "rc4", "96: 32@1500 33@1600 94@151f 95@161f 96@1200 127@121f", LBR },
        { "zen5", "r3:period=9", "33: 1@c0010203 32@c0010300 33@c0010301 62@c001031e 63@c001031f",
          LBR },
    };

    (void)state;
    EXPECT(records, rows);
}

static void a_branch_filter_drops_or_keeps(void **state)
{
    const unsigned kernel = PFMX_LEVEL_KERNEL, both = kernel | PFMX_LEVEL_USER;
    const struct program_row rows[] = {
        { "skl", "", "1c8=1", LBR },
        { "zen4", "", "c000010e=122", FILTER(kernel, PFMX_LBR_RETURN | PFMX_LBR_FAR) },
        { "spr", "rc4:p", "186=4004100c4 3f1=1 3f2=0 14cf=20 14ce=7f0005", LBR },
        { "spr", "", "14cf=20 14ce=7e0003", FILTER(kernel, PFMX_LBR_CONDITIONAL) },
        { "spr", "", "14cf=20 14ce=7d0007", FILTER(both, PFMX_LBR_RELATIVE_JUMP) },
        { "spr", "", "14cf=20 14ce=7b0007", FILTER(both, PFMX_LBR_INDIRECT_JUMP) },
        { "spr", "", "14cf=20 14ce=770007", FILTER(both, PFMX_LBR_RELATIVE_CALL) },
        { "spr", "", "14cf=20 14ce=6f0007", FILTER(both, PFMX_LBR_INDIRECT_CALL) },
        { "spr", "", "14cf=20 14ce=5f0007", FILTER(both, PFMX_LBR_RETURN) },
        { "spr", "", "14cf=20 14ce=3f0007", FILTER(both, PFMX_LBR_FAR) },
    };
    const struct refusal_row refusals[] = {
        { "core", "cycles", PFMX_E_OPTION, "lacks a unit", LBR },
        { "zen3", "cycles", PFMX_E_OPTION, "lacks a unit", LBR },
        { "zen4", "cycles", PFMX_E_OPTION, "lacks a unit",
          OPTIONS(.use = PFMX_USE_LBR, .target.lacks = PFMX_LACKS_GLOBAL_CONTROL) },
        { "spr", "cycles", PFMX_E_NO_ASSIGNMENT, "LBR_DEPTH",
          OPTIONS(.use = PFMX_USE_LBR, WITHOUT(38)) },
    };

    (void)state;
    EXPECT(controls, rows);
    EXPECT_REFUSALS(refusals);
}

/* Software events take no counter, but each has an entry among the PMDs. */
static void the_records_never_overrun_the_pmds(void **state)
{
#define TEN "cs,cs,cs,cs,cs,cs,cs,cs,cs,cs,"
    const struct refusal_row rows[] = {
        { "skl", TEN TEN TEN "cs,cycles", PFMX_E_LIMIT, "at most 31 events", LBR },
        { "icl", TEN TEN TEN "topdown-retiring", PFMX_E_LIMIT, "at most 31 events", LBR },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
    assert_int_equal(expect_config("skl", TEN TEN TEN "cycles", LBR).pmd_count, 31 + 97);
    assert_int_equal(expect_config("spr", TEN TEN TEN "cs,cycles", LBR).pmd_count, 32 + 96);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_period_gives_a_preload_and_where_to_write_it),
        cmocka_unit_test(a_period_outside_the_limits_is_refused),
        cmocka_unit_test(the_overflow_registers_have_the_bits_to_watch),
        cmocka_unit_test(further_enables_come_first),
        cmocka_unit_test(pebs_is_set_up_for_its_kind_of_record),
        cmocka_unit_test(each_top_down_field_is_a_byte_of_one_register),
        cmocka_unit_test(branch_records_follow_the_counters),
        cmocka_unit_test(a_branch_filter_drops_or_keeps),
        cmocka_unit_test(the_records_never_overrun_the_pmds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
