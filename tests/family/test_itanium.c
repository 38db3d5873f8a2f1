/* The Itanium family's register programs: counters, sampling units and filters. */
#include "support/expect.h"

#define TAGGED2(channel) "IA64_TAGGED_INST_RETIRED_IBRP" channel

#define CODE(...)  .use = PFMX_USE_CODE_RANGES, .code = RANGE_LIST(__VA_ARGS__)
#define DATA(...)  .use = PFMX_USE_DATA_RANGES, .data = RANGE_LIST(__VA_ARGS__)
#define ONE_PAGE   RANGE(0x1010, 0x1f10)
#define MANY_PAGES RANGE(0x100000, 0x130000)
#define TWO_SMALL  RANGE(0x1000, 0x1100), RANGE(0x5000, 0x5100)

static void counters(void **state)
{
    const struct program_row rows[] = {
        { "ia64", "CPU_CYCLES", "4=1228 | 4", NULL },
        { "ia64", "cycles,instructions", "6=3428 4=828 | 6 4",
          TARGET(.firmware_events = { { .code = 0x34, .counters = 0xc0 } }) },
        { "itanium", "CPU_CYCLES:k:plm1,IA64_INST_RETIRED:thres=3:ism=2", "4=1223 5=2300828 | 4 5",
          NULL },
        { "itanium2", "CPU_CYCLES", "4=1264 | 4",
          OPTIONS(.levels = PFMX_LEVEL_RING2, .use = PFMX_USE_SYSTEM_WIDE) },
        { "itanium2", "L1D_READS_SET0", "5=c228 | 5", NULL },
        { "itanium2", "L2_BAD_LINES_SELECTED_ANY,L2_BYPASS_L2_DATA2", "5=b928 4=1b828 | 5 4",
          NULL },
        { "montecito", "CPU_OP_CYCLES_ALL,L3_INSERTS:M:I", "4=2001208 5=4a00da08 | 4 5", NULL },
        /* Every counter in use: the free events must leave 4 to 9 to the two L2 sets and the L1
           set. */
        { "montecito",
          "cycles,cycles,cycles,cycles,cycles,cycles,L2D_REFERENCES_ALL,L2D_REFERENCES_ALL,"
          "L2D_REFERENCES_ALL,L2D_BYPASS_L2_DATA1,L2D_BYPASS_L2_DATA1,LOADS_RETIRED",
          "10=2001208 11=2001208 12=2001208 13=2001208 14=2001208 15=2001208 6=203e608 7=203e608 "
          "9=203e608 4=200e408 8=200e408 5=200cd08 | 10-15 6 7 9 4 8 5",
          NULL },
        { "itanium2", "NOPS_RETIRED:thres=5,CPU_CYCLES:thres=0", "4=505028 5=1228 | 4 5", NULL },
        /* A variant shares a selector only with its own unit mask; an event without variants may
           follow any. */
        { "montecito", "L2D_REFERENCES_READS,L2D_REFERENCES_WRITES,L2D_REFERENCES_READS",
          "4=201e608 6=202e608 5=201e608 | 4 6 5", NULL },
        { "montecito", "L2D_BYPASS_L2_DATA2,L2D_OZQ_RELEASE", "4=201e408 5=200e508 | 4 5", NULL },
        { "montecito", "L2D_OZQ_RELEASE,L2D_BYPASS_L2_DATA2", "4=200e508 6=201e408 | 4 6", NULL },
        { "montecito", "cycles,L2D_OPS_ISSUED_STORE", "4=2001208 6=203f008 | 4 6", NULL },
        /* libpfm 3.10 refuses this set. */
        { "montecito", "L2D_BYPASS_L2_DATA1,L2D_BYPASS_L2_DATA1,LOADS_RETIRED",
          "4=200e408 6=200e408 5=200cd08 | 4 6 5", NULL },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void sampling_units(void **state)
{
    const struct program_row rows[] = {
        { "itanium", "INSTRUCTION_EAR_TLB_SW:k", "4=2321 10=80088 | 4 0 1", NULL },
        { "itanium", "DATA_EAR_CACHE_LAT512", "4=6728 11=10070008 | 4 2 3 17", NULL },
        { "itanium", "DATA_EAR_CACHE_LAT1024", "4=6728 11=10080008 | 4 2 3 17", NULL },
        { "itanium", "DATA_EAR_CACHE_LAT2048", "4=6728 11=10090008 | 4 2 3 17", NULL },
        { "itanium", "BRANCH_EVENT", "4=1128 12=ff88 | 4 8-16", NULL },
        { "itanium", "", "12=4d81 | 8-16",
          OPTIONS(.use = PFMX_USE_BRANCH_TRACE,
                  .branch_trace = { .levels = 1, .tm = 1, .ptm = 3, .tar = 1, .tac = 1 }) },
        { "itanium2", "L1I_EAR_CACHE_LAT0", "4=4328 10=2808 | 4 0 1", NULL },
        { "itanium2", "L1I_EAR_CACHE_LAT0", "4=4368 10=80f1 | 4 0 1",
          OPTIONS(.use = PFMX_USE_IEAR | PFMX_USE_SYSTEM_WIDE, .iear = { .levels = 1,
                                                                         .mode = PFMX_EAR_TLB,
                                                                         .ism = PFMX_ISM_IA64,
                                                                         .umask = 7 }) },
        { "itanium2", "DATA_EAR_CACHE_LAT8,BRANCH_EVENT",
          "4=c828 5=1128 11=10008 12=3f08 | 4 5 2 3 17 8-16", NULL },
        { "itanium2", "DATA_EAR_TLB_ALL", "4=c828 11=e0088 12=0 | 4 2 3 17", NULL },
        { "itanium2", "", "12=a088 | 8-16",
          OPTIONS(.use = PFMX_USE_BRANCH_TRACE, .branch_trace = { .ppm = 2, .ds = 1, .brt = 2 }) },
        { "montecito", "DATA_EAR_ALAT", "4=200c808 40=2000108 39=0 | 4 32 33 36", NULL },
        { "montecito", "L1I_EAR_TLB_ALL,ETB_EVENT",
          "4=2004308 5=2001108 37=e8 39=3f08 | 4 5 34 35 38 39 48-63", NULL },
        { "montecito", "", "42=7fc08 | 38 39 48-63",
          OPTIONS(.use = PFMX_USE_IPEAR, .ipear.delay = 255) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void opcode_matchers(void **state)
{
    const struct program_row rows[] = {
        { "itanium", "IA64_INST_RETIRED", "4=828 8=800000020000001f 9=1234 | 4",
          OPTIONS(.use = PFMX_USE_MATCHER1 | PFMX_USE_MATCHER2,
                  .matchers = { { .slots = PFMX_SLOT_M, .match = 1, .mask = 3, .raw = 7 },
                                { .raw = 0x1234 } }) },
        { "itanium2", "IA64_INST_RETIRED", "4=828 8=200000000000000d 15=fffffffa | 4",
          OPTIONS(.use = PFMX_USE_MATCHER1,
                  .matchers[0] = { .slots = PFMX_SLOT_F, .mask = 1, .raw = 2 }) },
        { "itanium2", TAGGED2("1_PMC9"), "4=10828 9=1000000000000005 15=fffffffd | 4",
          OPTIONS(.use = PFMX_USE_MATCHER2, .matchers[1].slots = PFMX_SLOT_B) },
        { "itanium2", "CPU_CYCLES", "4=1228 15=ffffffff | 4",
          OPTIONS(.use = PFMX_USE_MATCHER_CONTROL) },
        { "montecito", "CPU_OP_CYCLES_ALL:noqual",
          "4=2001208 32=2040000000000ff 33=10000000000 34=1000000000000 35=5 | 4",
          OPTIONS(.use = PFMX_USE_MATCHER1 | PFMX_USE_MATCHER2,
                  .matchers = { { .slots = PFMX_SLOT_I, .match = UINT64_C(1) << 40, .mask = 0xff },
                                { .slots = PFMX_SLOT_B, .match = 5 } }) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

/* tests/family/test_itanium_cover.c checks the debug registers themselves. */
static void range_controls(void **state)
{
    const struct program_row rows[] = {
        { "itanium", "IA64_INST_RETIRED", "4=828 13=0 | 4", OPTIONS(CODE(1, 0, ONE_PAGE)) },
        { "itanium", "LOADS_RETIRED", "4=6c28 11=8 | 4", OPTIONS(DATA(1, 0, ONE_PAGE)) },
        { "itanium", "DATA_EAR_CACHE_LAT1024:noqual", "4=6728 11=80008 | 4 2 3 17",
          OPTIONS(DATA(1, 0, ONE_PAGE)) },
        { "itanium2", "IA64_INST_RETIRED",
          "4=828 14=2d34 13=2078fefefeee 8=ffffffff3ffffffc 15=ffffffff | 4",
          OPTIONS(CODE(1, 0, ONE_PAGE)) },
        { "itanium2", "LOADS_RETIRED",
          "5=cd28 14=db4 13=2078fefefeee 8=ffffffff3ffffffe 15=ffffffff | 5",
          OPTIONS(CODE(1, PFMX_RANGE_INVERT, MANY_PAGES)) },
        { "itanium2", "L1I_PREFETCHES",
          "4=4428 14=da6 13=4078fefeeefe 8=ffffffff3ffffffc 15=ffffffff | 4",
          OPTIONS(CODE(1, 0, MANY_PAGES)) },
        { "itanium2", "L1I_PREFETCHES,IA64_INST_RETIRED",
          "4=4428 5=828 14=da4 13=6078fefeeeee 8=ffffffff3ffffffc 15=ffffffff | 4 5",
          OPTIONS(CODE(1, 0, MANY_PAGES)) },
        { "itanium2", TAGGED2("0_PMC8") "," TAGGED2("2_PMC8"),
          "4=828 5=20828 14=d34 13=a078feeefeee 8=ffffffff3ffffffc 15=ffffffff | 4 5",
          OPTIONS(CODE(1, 0, MANY_PAGES)) },
        { "itanium2", "LOADS_RETIRED",
          "5=cd28 14=2924 13=6078fefeeeee 8=ffffffff3ffffffc 15=ffffffff | 5",
          OPTIONS(CODE(2, 0, TWO_SMALL)) },
        { "itanium2", "LOADS_RETIRED", "5=cd28 13=6078fefef6f6 15=ffffffff | 5",
          OPTIONS(DATA(1, 0, MANY_PAGES)) },
        { "montecito", "LOADS_RETIRED", "5=200cd08 38=db4 41=6078fefef6e6 32=f01ffffffffff | 5",
          OPTIONS(.use = PFMX_USE_CODE_RANGES | PFMX_USE_DATA_RANGES,
                  .code = RANGE_LIST(1, 0, MANY_PAGES), .data = RANGE_LIST(1, 0, MANY_PAGES)) },
        { "montecito", "ISB_BUNPAIRS_IN", "4=2004608 38=da6 41=4078fefeeefe 32=f01ffffffffff | 4",
          OPTIONS(CODE(1, PFMX_RANGE_PREFETCH, MANY_PAGES)) },
    };

    (void)state;
    EXPECT_PROGRAMS(rows);
}

static void what_the_hardware_rules_out(void **state)
{
    const struct refusal_row rows[] = {
        { "ia64", "cycles", PFMX_E_RANGE, "does not fit",
          TARGET(.firmware_events = { { .code = 0x100, .counters = 0xf0 } }) },
        { "itanium2", "CPU_CYCLES:thres=8", PFMX_E_RANGE, "out of range", NULL },
        { "itanium", "NOPS_RETIRED:thres=6", PFMX_E_RANGE, "lower thres", NULL },
        { "itanium2", "CPU_CYCLES:thres=1", PFMX_E_RANGE, "lower thres", NULL },
        { "montecito", "L3_INSERTS:M:thres=1", PFMX_E_RANGE, "lower thres", NULL },
        { "montecito", "L2D_OZQ_FULL_THIS", PFMX_E_UNSUPPORTED, "ER_REJECT_ALL_L1_REQ", NULL },
        { "montecito", "L2D_REFERENCES_READS,L2D_REFERENCES_WRITES,L2D_REFERENCES_ALL",
          PFMX_E_NO_ASSIGNMENT, "PMC4 and PMC6", NULL },
        { "montecito", "cycles:ism=1", PFMX_E_MODIFIER, "no modifier", NULL },
        { "montecito", "L3_INSERTS", PFMX_E_MISSING_MASK, "needs a mask", NULL },
        { "itanium2", "DATA_EAR_CACHE_LAT4,DATA_EAR_CACHE_LAT8", PFMX_E_NO_ASSIGNMENT,
          "different values in PMC11", NULL },
        { "itanium2", "DATA_EAR_ALAT,BRANCH_EVENT", PFMX_E_NO_ASSIGNMENT, "beside a D-EAR", NULL },
        { "montecito", "ETB_EVENT", PFMX_E_OPTION, "share one buffer",
          OPTIONS(.use = PFMX_USE_IPEAR) },
        { "itanium", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_DEAR, .dear.mode = PFMX_EAR_ALAT) },
        { "itanium2", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_IEAR, .iear.mode = PFMX_EAR_ALAT) },
        { "itanium2", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_IEAR, .iear = { .mode = PFMX_EAR_TLB, .umask = 0x80 }) },
        { "itanium2", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_BRANCH_TRACE, .branch_trace.tar = 1) },
        { "montecito", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_IPEAR, .ipear.delay = 256) },
        { "itanium2", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(.use = PFMX_USE_MATCHER1, .matchers[0].mask = 1 << 27) },
        { "itanium2", "CPU_CYCLES", PFMX_E_OPTION, "add noqual",
          OPTIONS(.use = PFMX_USE_MATCHER1) },
        { "itanium2", "LOADS_RETIRED", PFMX_E_OPTION, "only retired-instruction",
          OPTIONS(.use = PFMX_USE_MATCHER2) },
        { "itanium2", "IA64_INST_RETIRED", PFMX_E_OPTION, "add noqual",
          OPTIONS(DATA(1, 0, ONE_PAGE)) },
        { "itanium2", "LOADS_RETIRED:k", PFMX_E_OPTION, "levels of its own",
          OPTIONS(DATA(1, 0, ONE_PAGE)) },
        { "itanium", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(CODE(1, PFMX_RANGE_INVERT, ONE_PAGE)) },
        { "itanium", "", PFMX_E_OPTION, "does not fit",
          OPTIONS(CODE(1, 0, { .end = 16, .levels = PFMX_LEVEL_HYPERVISOR })) },
        { "itanium", "", PFMX_E_OPTION, "one to four code ranges", OPTIONS(CODE(5, 0, ONE_PAGE)) },
        { "itanium", "", PFMX_E_OPTION, "one to four code ranges",
          OPTIONS(CODE(1, 0, RANGE(32, 32))) },
        { "itanium", "", PFMX_E_OPTION, "one to four data ranges", OPTIONS(DATA(0, 0, ONE_PAGE)) },
        { "itanium", "", PFMX_E_OPTION, "multiples of 16", OPTIONS(CODE(1, 0, RANGE(8, 32))) },
        { "itanium", "", PFMX_E_OPTION, "so large a data range",
          OPTIONS(DATA(1, 0, RANGE(0, UINT64_MAX))) },
        { "itanium2", "", PFMX_E_OPTION, "so large a code range",
          OPTIONS(CODE(1, 0, RANGE(0, (UINT64_C(1) << 56) + 16))) },
        { "itanium2", "IA64_INST_RETIRED", PFMX_E_OPTION, "fewer channels",
          OPTIONS(CODE(2, PFMX_RANGE_NO_FINE_MODE, TWO_SMALL)) },
        { "itanium2", "L1I_PREFETCHES", PFMX_E_OPTION, "take one code range",
          OPTIONS(CODE(2, 0, TWO_SMALL)) },
        { "itanium2", "IA64_INST_RETIRED", PFMX_E_OPTION, "other opcode matcher",
          OPTIONS(.use = PFMX_USE_CODE_RANGES | PFMX_USE_MATCHER2,
                  .code = RANGE_LIST(1, 0, ONE_PAGE)) },
        { "itanium2", "IA64_INST_RETIRED", PFMX_E_OPTION, "other opcode matcher",
          OPTIONS(.use = PFMX_USE_CODE_RANGES | PFMX_USE_MATCHER2,
                  .code = RANGE_LIST(1, 0, MANY_PAGES)) },
        { "montecito", "ISB_BUNPAIRS_IN", PFMX_E_OPTION, "demand fetches or prefetches",
          OPTIONS(CODE(1, 0, ONE_PAGE)) },
        { "montecito", "CPU_OP_CYCLES_QUAL,L1I_PREFETCHES", PFMX_E_OPTION, "channel 1",
          OPTIONS(CODE(1, 0, ONE_PAGE)) },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters),
        cmocka_unit_test(sampling_units),
        cmocka_unit_test(opcode_matchers),
        cmocka_unit_test(range_controls),
        cmocka_unit_test(what_the_hardware_rules_out),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
