/* Events given by number take the constraints of the named events that they resemble. */
#include "support/expect.h"

static void a_number_takes_the_counters_of_its_kin(void **state)
{
    static const struct {
        const char *pmu, *text;
        uint32_t counters; /* with SMT off */
    } rows[] = {
        { "hsw", "r148", 0x4 },    /* L1D_PEND_MISS.PENDING */
        { "hsw", "r3f24", 0xff },  /* L2_RQSTS.MISS */
        { "hsw", "r80d1", 0xf },   /* no such unit mask: those of event 0xd1 */
        { "hsw", "r1ee", 0xff },   /* no such event */
        { "hsw", "rc0", 0x100ff }, /* the twin of fixed counter 0 */
        { "hsw", "r20003c", 0x200ff },
        { "hsw", "r100003c", 0xff }, /* a threshold rules the fixed counter out */
        { "hsw", "r300", 0x40000 },  /* the fixed counter's own code */
        { "hsw", "r13c", 0xff },     /* a bus clock here */
        { "spr", "r13c", 0x400ff },  /* the TSC here */
        { "spr", "r1a4", 0xff },
        { "spr", "r400", 0x80000 },
        { "skl", "r1c0", 0x2 },     /* PREC_DIST, which shares no counter with the next */
        { "skl", "ra8001c0", 0xd }, /* TOTAL_CYCLES_PS */
        { "skl", "cpu/r1b7,config1=0x10001/", 0xf },
        { "skl", "cpu/r1bb,config1=0x10001/", 0xf }, /* the same events through the second MSR */
        { "spr", "cpu/r12b,config1=0x10001/", 0xf },
        { "fam15h", "r100", 0x38 },
        { "fam15h", "r1100", 0x8 }, /* its unit mask spans two groups */
        { "zen5", "r803", 0x15 },
        { "amd64_zen", "r803", 0x15 },
        { "arm_n1", "r11", 0x8000003f },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        uint32_t got =
            expect_config(row->pmu, row->text, TARGET(.smt_off = true)).events[0].counters;

        if (got != row->counters)
            fail_msg("%s %s: counters %#" PRIx32, row->pmu, row->text, got);
    }
}

static void a_number_takes_the_registers_of_its_kin(void **state)
{
    const struct program_row rows[] = {
        { "skl", "cpu/r1b7,config1=0x10001/", "0=5101b7 19=10001 | 0", NULL },
        { "skl", "cpu/r1c6,config1=0x11/", "0=5101c6 32=11 | 0", NULL },
        { "skl", "cpu/r1b7,config1=0x10001/,OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE",
          "0=5101b7 1=5101bb 19=10001 31=10002 | 0 1", NULL },
        { "skl", "cpu/event=0xc0,umask=1/pp", "1=4101c0 17=2 | 1", NULL },
        { "spr", "r2b7", "0=5102b7 | 0", NULL }, /* EXE.AMX_BUSY is no offcore event */
        { "glm", "cpu/event=0xb7,umask=2,offcore_rsp=0x40002/", "0=5102b7 31=40002 | 0", NULL },
        /* Only the first MSR takes this value. */
        { "glm", "OFFCORE_RESPONSE.DEMAND_RFO.L2_HIT,cpu/OFFCORE_RESPONSE,config1=0x4000000002/",
          "0=5102b7 1=5101b7 19=4000000002 31=40002 | 0 1", NULL },
        { "snb", "r2cd:p", "3=4102cd 17=8000000000000008 | 3", NULL },
        { "nhm", "r100b", "0=51100b 17=100000001 18=3 | 0", NULL },
        { "wsm", "cpu/event=0xbb,umask=1,config1=0x102/", "0=5101bb 31=102 | 0", NULL },
        { "amd64_zen", "r803,cycles", "1=f004000ff 0=510803 2=510076 | 0 2", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void impossible_numbers_are_refused(void **state)
{
    const struct refusal_row rows[] = {
        { "skl", "cpu/r1c6,config1=0x11/,r3f24", PFMX_E_NO_ASSIGNMENT, "to itself", NULL },
        { "skl", "r1000300", PFMX_E_MODIFIER, "no counter takes", NULL },
        { "skl", "r8003c", PFMX_E_RANGE, "bits that skl does not have", NULL },
        { "skl", "r100000001c4", PFMX_E_RANGE, "bits that skl does not have", NULL },
        { "icl", "r20003c", PFMX_E_RANGE, "bits that icl does not have", NULL },
        { "k8", "r100000076", PFMX_E_RANGE, "does not have", NULL },
        { "arm_ac53", "r4000", PFMX_E_RANGE, "does not have", NULL },
        { "arm_n1", "r10011", PFMX_E_RANGE, "does not have", NULL },
        { "netburst", "r13", PFMX_E_EVENT, "no event", NULL },
        { "itanium2", "r12", PFMX_E_EVENT, "no event", NULL },
        { "zen5", "cpu/event=3,config1=1/", PFMX_E_MODIFIER, "does not apply", NULL },
        { "hsw", "L2_LINES_IN:0x1:E", PFMX_E_MASK_COMBINATION, "the only mask", NULL },
        { "hsw", "L2_LINES_IN:E:0x1", PFMX_E_MASK_COMBINATION, "the only mask", NULL },
        { "hsw", "L2_LINES_IN:0x1:0x2", PFMX_E_MASK_COMBINATION, "the only mask", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_takes_the_counters_of_its_kin),
        cmocka_unit_test(a_number_takes_the_registers_of_its_kin),
        cmocka_unit_test(impossible_numbers_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
