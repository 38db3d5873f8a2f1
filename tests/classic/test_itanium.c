/* The Itanium family's dispatch. Values are worked out from the registers' fields. */
#include "classic/caller.h"

#define ITA(...)  MODEL(ita, __VA_ARGS__)
#define ITA2(...) MODEL(ita2, __VA_ARGS__)
#define MONT(...) MODEL(mont, __VA_ARGS__)

#define RANGES(flags, ...)                                                                         \
    {                                                                                              \
        .rr_used = 2, .rr_flags = (flags), .rr_limits = { __VA_ARGS__ }                            \
    }
#define SPAN(start, end)                                                                           \
    {                                                                                              \
        .rr_start = (start), .rr_end = (end)                                                       \
    }

#define NO_FINE PFMLIB_ITA2_RR_NO_FINE_MODE
#define TAGGED  "IA64_TAGGED_INST_RETIRED_"

/* The three models' outputs have one layout. */
static pfmlib_ita2_output_param_t covers;

static void counters_take_levels_thresholds_and_instruction_sets(void **state)
{
    const struct dispatch_row rows[] = {
        { "ia64", "IA64_INST_RETIRED CPU_CYCLES@6", .flags = PFMLIB_PFP_SYSTEMWIDE,
          .want = "4=868 5=1266 | 4 5", .addresses = "4/0 5/0 | 4/0 5/0" },
        { "itanium", "CPU_CYCLES LOADS_RETIRED NOPS_RETIRED",
          .want = "4=1228 6=6c28 5=3028 | 4 6 5", .addresses = "4/4 6/6 5/5 | 4/4 6/6 5/5" },
        { "itanium", "NOPS_RETIRED", COUNTERS(ita, { .thres = 5, .ism = PFMLIB_ITA_ISM_IA32 }),
          .want = "4=1503028 | 4" },
        { "itanium2", "NOPS_RETIRED", COUNTERS(ita2, { .thres = 1, .ism = PFMLIB_ITA2_ISM_IA64 }),
          .unavailable = "4", .want = "5=2105028 15=ffffffff | 5" },
        { "montecito", "L3_READS_ALL_ALL:I:M", COUNTERS(mont, { .flags = 12 }),
          .want = "4=4a0fdd08 | 4" },
        { "montecito", "L2D_REFERENCES_ALL", COUNTERS(mont, { .thres = 3 }),
          .want = "4=233e608 | 4" },
        /* No cycle has more occurrences than these thresholds. */
        { "itanium", "NOPS_RETIRED", COUNTERS(ita, { .thres = 6 }), .want = "INVAL" },
        { "itanium2", "CPU_CYCLES", COUNTERS(ita2, { .thres = 1 }), .want = "INVAL" },
        { "montecito", "L2D_REFERENCES_ALL", COUNTERS(mont, { .thres = 4 }), .want = "INVAL" },
        { "montecito", "L3_READS_ALL_ALL:I:M", COUNTERS(mont, { .thres = 1 }), .want = "INVAL" },
        { "montecito", "L2D_OZQ_FULL_THIS", .want = "NOTSUPP" },
        { "montecito", "NOPS_RETIRED", COUNTERS(mont, { .flags = PFMLIB_MONT_FL_EVT_ALL_THRD }),
          .want = "NOTSUPP" },
        { "itanium", "CPU_CYCLES", COUNTERS(ita, { .thres = 8 }), .want = "INVAL" },
        { "itanium2", "CPU_CYCLES", COUNTERS(ita2, { .ism = 4 }), .want = "INVAL" },
        { "montecito", "NOPS_RETIRED", COUNTERS(mont, { .thres = 0x10001 }), .want = "INVAL" },
        { "itanium2", "CPU_CYCLES", .model_output = &covers, .want = "INVAL" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void event_sets_need_their_selector(void **state)
{
    const struct dispatch_row rows[] = {
        { "itanium2", "LOADS_RETIRED", .want = "5=cd28 | 5" },
        { "itanium2", "LOADS_RETIRED STORES_RETIRED", .want = "EVTSET" },
        { "itanium2", "L2_BYPASS_L2_DATA2 L2_BYPASS_L2_DATA1", .want = "NOASSIGN" },
        { "itanium2", "L2_BAD_LINES_SELECTED_ANY L2_BYPASS_L2_DATA2",
          .want = "5=b928 4=1b828 | 5 4" },
        { "itanium2", "L2_REFERENCES L2_L3ACCESS_CANCEL_IFETCH", .want = "5=b128 4=bb028 | 5 4" },
        { "itanium2", "L2_OZQ_CANCELS0_ANY L2_OZQ_CANCELS1_REL", .want = "INVAL" },
        { "montecito", "L2D_OZQ_RELEASE L2D_OZQ_RELEASE LOADS_RETIRED",
          .want = "4=200e508 6=200e508 5=200cd08 | 4 6 5" },
        { "montecito", "L2D_OZQ_RELEASE", .unavailable = "4", .want = "6=200e508 | 6" },
        { "montecito",
          "L2D_OZQ_RELEASE L2D_OZQ_RELEASE L2D_OZQ_RELEASE L2D_OZQ_RELEASE L2D_OZQ_ACQUIRE",
          .want = "NOASSIGN" },
        { "montecito", "L2D_OZQ_CANCELS0_ACQ L2D_VICTIMB_FULL_THIS",
          .want = "4=206e008 6=200f308 | 4 6" },
        { "montecito", "L2D_OZQ_CANCELS0_ACQ L2D_VICTIMB_FULL_THIS L2D_OZQ_RELEASE",
          .want = "EVTSET" },
        /* Two variants take a selector each. */
        { "montecito", "L2D_REFERENCES_READS L2D_REFERENCES_WRITES",
          .want = "4=201e608 6=202e608 | 4 6" },
        { "montecito", "L2D_REFERENCES_READS L2D_REFERENCES_WRITES L2D_REFERENCES_ALL",
          .want = "NOASSIGN" },
        { "montecito", "L2D_OPS_ISSUED_STORE L2D_OZQ_RELEASE L2D_OZQ_ACQUIRE", .want = "EVTSET" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void events_and_parameters_start_the_sampling_units(void **state)
{
    const struct dispatch_row rows[] = {
        { "itanium", "DATA_EAR_CACHE_LAT512", .want = "4=6728 11=10070008 | 4 2 3 17" },
        { "itanium", "BRANCH_EVENT DATA_EAR_CACHE_LAT8@1 INSTRUCTION_EAR_TLB_VHPT",
          .want = "4=1128 5=6721 6=2328 10=40088 11=10010008 12=ff88 | 4-6 0-3 17 8-16" },
        { "itanium", "",
          ITA(.pfp_ita_dear = { 1, PFMLIB_ITA_EAR_TLB_MODE, PFMLIB_ITA_ISM_IA64, PFM_PLM0, 0xe }),
          .want = "11=120e0081 | 2 3 17", .addresses = "b/b | 2/2 3/3 11/11" },
        { "itanium", "",
          ITA(.pfp_ita_btb = { .btb_used = 1,
                               .btb_tar = 1,
                               .btb_bac = 1,
                               .btb_tm = 1,
                               .btb_ptm = 2,
                               .btb_ppm = 3 }),
          .want = "12=b988 | 8-16", .addresses = "c/c | 8/8 9/9 a/a b/b c/c d/d e/e f/f 10/10" },
        { "itanium", "", ITA(.pfp_ita_dear = { .ear_used = 1, .ear_mode = 2 }), .want = "INVAL" },
        { "itanium", "", ITA(.pfp_ita_iear = { .ear_used = 1, .ear_umask = 16 }), .want = "INVAL" },
        { "itanium", "", ITA(.pfp_ita_iear = { .ear_mode = 9, .ear_umask = 16 }), .want = "|" },
        { "itanium", "DATA_EAR_EVENTS", .want = "4=6728 | 4" },
        { "itanium", "DATA_EAR_CACHE_LAT8 DATA_EAR_CACHE_LAT16", .want = "NOASSIGN" },
        { "itanium2", "L1I_EAR_CACHE_LAT8", .flags = PFMLIB_PFP_SYSTEMWIDE,
          .want = "4=4368 10=3fd8 | 4 0 1" },
        { "itanium2", "L1I_EAR_CACHE_LAT8", .unavailable = "10", .want = "NOASSIGN" },
        { "itanium2", "DATA_EAR_ALAT", .want = "4=c828 11=108 12=0 | 4 2 3 17" },
        { "itanium2", "DATA_EAR_TLB_ALL BRANCH_EVENT", .want = "EVTINCOMP" },
        { "itanium2", "", ITA2(.pfp_ita2_iear = { .ear_used = 1, .ear_mode = 2 }),
          .want = "INVAL" },
        { "itanium2", "", ITA2(.pfp_ita2_btb = { .btb_used = 1, .btb_tm = 4 }), .want = "INVAL" },
        { "itanium2", "", ITA2(.pfp_ita2_btb = { .btb_used = 1, .btb_plm = 16 }), .want = "INVAL" },
        { "montecito", "DATA_EAR_CACHE_LAT8 DATA_EAR_CACHE_LAT16",
          MONT(.pfp_mont_dear = { .ear_used = 1, .ear_umask = 5 }),
          .want = "4=200c808 5=200c808 40=2050008 | 4 5 32 33 36" },
        { "montecito", "", MONT(.pfp_mont_etb = { 1, PFM_PLM0, 1, 2, 3, 2 }),
          .want = "39=b901 | 38 39 48-63" },
        { "montecito", "", MONT(.pfp_mont_ipear = { 1, 0, 256 }), .want = "INVAL" },
        { "montecito", "ETB_EVENT", MONT(.pfp_mont_ipear = { 1, 0, 255 }), .want = "FEATCOMB" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void opcode_matchers_filter_every_counter(void **state)
{
    const struct dispatch_row rows[] = {
        { "itanium", "NOPS_RETIRED", ITA(.pfp_ita_pmc9 = { 1, 0x123 }),
          .want = "4=3028 9=123 | 4" },
        { "itanium", "CPU_CYCLES", ITA(.pfp_ita_pmc8 = { 1, 0x123 }), .want = "FEATCOMB" },
        { "itanium", "CPU_CYCLES",
          ITA(.pfp_ita_pmc8 = { 1, 0x123 }, .pfp_ita_counters = { { .flags = 1 } }),
          .want = "4=1228 8=123 | 4" },
        { "itanium2", "NOPS_RETIRED", ITA2(.pfp_ita2_pmc8 = { 1, 0x12 }),
          .want = "4=5028 8=15 15=fffffffa | 4" },
        { "itanium2", "NOPS_RETIRED", ITA2(.pfp_ita2_pmc9 = { 1, 0x12 }), .want = "FEATCOMB" },
        { "itanium2", TAGGED "IBRP2_PMC8", ITA2(.pfp_ita2_pmc8 = { 1, 0 }),
          .want = "4=20828 8=5 15=fffffffb | 4" },
        { "itanium2", TAGGED "IBRP2_PMC8 NOPS_RETIRED", ITA2(.pfp_ita2_pmc8 = { 1, 0 }),
          .want = "4=20828 5=5028 8=5 15=fffffffa | 4 5" },
        { "montecito", "NOPS_RETIRED",
          MONT(.pfp_mont_opcm2 = { .opcm_used = 1,
                                   .opcm_i = 1,
                                   .opcm_match = ~0ull,
                                   .opcm_mask = 1ull << 41 | 6 }),
          .want = "4=2005008 34=4000000000006 35=1ffffffffff | 4" },
        { "montecito", "NOPS_RETIRED", MONT(.pfp_mont_opcm1 = { .opcm_used = 1, .opcm_b = 2 }),
          .want = "INVAL" },
        { "montecito", "NOPS_RETIRED", MONT(.pfp_mont_opcm2 = { .opcm_used = 1, .opcm_m = 2 }),
          .want = "INVAL" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

/* NUMBER=VALUE of each debug register, then INDEX:-EARLY+LATE of each range that is not exact. */
static void expect_cover(const char *what, const pfmlib_ita2_output_rr_t *cover, const char *want)
{
    static const pfmlib_ita2_output_rr_t zero;
    pfmlib_ita2_output_rr_t rest;
    char got[512] = "", *end = got;

    assert_true(cover->rr_nbr_used <= ROW_COUNT(cover->rr_br));
    memcpy(&rest, cover, sizeof rest);
    for (unsigned i = 0; i < cover->rr_nbr_used; i++) {
        pfmlib_reg_t *reg = &rest.rr_br[i];

        end += sprintf(end, "%s%u=%llx", i ? " " : "", reg->reg_num, reg->reg_value);
        assert_int_equal(reg->reg_addr, reg->reg_num);
        assert_int_equal(reg->reg_alt_addr, reg->reg_num);
        reg->reg_value = reg->reg_addr = reg->reg_alt_addr = reg->reg_num = 0;
    }
    for (unsigned i = 0; i < ROW_COUNT(cover->rr_infos); i++) {
        pfmlib_ita2_output_rr_desc_t *info = &rest.rr_infos[i];

        if (info->rr_soff || info->rr_eoff)
            end += sprintf(end, " %u:-%" PRIx64 "+%" PRIx64, i, info->rr_soff, info->rr_eoff);
        info->rr_soff = info->rr_eoff = 0;
    }
    rest.rr_nbr_used = 0;
    expect_text(what, got, want);
    assert_memory_equal(&rest, &zero, sizeof zero);
}

static void ranges_overwrite_the_whole_model_output(void **state)
{
    const struct {
        struct dispatch_row request;
        const char *code, *data;
        int fine;
    } rows[] = {
        { { "itanium2", "NOPS_RETIRED", ITA2(.pfp_ita2_flags = 1),
            .want = "4=5028 15=ffffffff | 4" },
          "",
          "",
          0 },
        { { "itanium", "NOPS_RETIRED", ITA(.pfp_ita_irange = RANGES(~0u, SPAN(0x1000, 0x1c00))),
            .want = "4=3028 13=0 | 4" },
          "0=1000 1=8fffffffffff800 2=1800 3=8fffffffffffc00",
          "",
          0 },
        /* Each range needs a pair, though the first could use all four. */
        { { "itanium", "LOADS_RETIRED",
            ITA(.pfp_ita_drange =
                    RANGES(0, SPAN(0x1001, 0x2000), SPAN(0x4000, 0x4010), SPAN(0x5000, 0x5001),
                           { .rr_plm = 1, .rr_start = 0x6000, .rr_end = 0x6003 })),
            .want = "4=6c28 11=8 | 4" },
          "",
          "0=1000 1=8fffffffffff000 2=4000 3=8fffffffffffff0 4=5000 5=8ffffffffffffff 6=6000 "
          "7=1fffffffffffffc 0:-1+0 3:-0+1",
          0 },
        { { "itanium", "DATA_EAR_CACHE_LAT8",
            ITA(.pfp_ita_drange = RANGES(0, SPAN(0, 0x100)),
                .pfp_ita_counters = { { .flags = 1 } }),
            .want = "4=6728 11=10008 | 4 2 3 17" },
          "",
          "0=0 1=8ffffffffffff00",
          0 },
        { { "itanium2", "NOPS_RETIRED",
            ITA2(.pfp_ita2_irange = RANGES(0, SPAN(0x1010, 0x1030), SPAN(0x5000, 0x5110))),
            .want = "4=5028 14=2924 13=6078fefeeeee 8=ffffffff3ffffffc 15=ffffffff | 4" },
          "0=1000 1=8fffffffffff000 4=1030 5=8fffffffffff000 2=5000 3=8fffffffffff000 6=5110 "
          "7=8fffffffffff000 0:-10+10 1:-0+10",
          "",
          1 },
        /* These limits differ only above bit 31, and so are in different pages. */
        { { "itanium2", "NOPS_RETIRED", ITA2(.pfp_ita2_irange = RANGES(0, SPAN(0, 0x100000010))),
            .want = "4=5028 14=db4 13=2078fefefeee 8=ffffffff3ffffffc 15=ffffffff | 4" },
          "0=0 1=8fffffe00000000 0:-0+fffffff0",
          "",
          0 },
        { { "itanium2", TAGGED "IBRP3_PMC9 " TAGGED "IBRP1_PMC9",
            ITA2(.pfp_ita2_irange = RANGES(NO_FINE, SPAN(0x1000, 0x1c00))),
            .want =
                "4=30828 5=10828 14=9a6 13=14078eefeeefe 8=ffffffff3ffffffc 15=ffffffff | 4 5" },
          "2=1000 3=8fffffffffff800 6=1800 7=8fffffffffffc00",
          "",
          0 },
        { { "montecito", "L1I_PREFETCHES NOPS_RETIRED",
            MONT(.pfp_mont_irange = RANGES(0, SPAN(0x20000, 0x40000))),
            .want = "4=2004408 5=2005008 38=da4 41=6078fefeeeee 32=f01ffffffffff | 4 5" },
          "0=20000 1=8fffffffffe0000 2=20000 3=8fffffffffe0000",
          "",
          0 },
        { { "montecito", "ISB_BUNPAIRS_IN",
            MONT(.pfp_mont_irange = RANGES(PFMLIB_MONT_IRR_DEMAND_FETCH | PFMLIB_MONT_RR_INV,
                                           SPAN(0x1000, 0x3000))),
            .want = "4=2004608 38=2d34 41=2078fefefeee 32=10f01ffffffffff | 4" },
          "0=1000 1=8ffffffffff0000 4=2ff0 5=8ffffffffff0000",
          "",
          1 },
        { { "montecito", "L3_REFERENCES",
            MONT(.pfp_mont_drange = RANGES(~0u, SPAN(0x2000, 0x3000))),
            .want = "4=200db08 41=2078fefefef6 | 4" },
          "",
          "0=2000 1=8fffffffffff000",
          0 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct dispatch_row request = row->request;

        request.model_output = &covers;
        mark_untouched(&covers, sizeof covers);

        pfmlib_output_param_t *output = expect_dispatch(&request);
        bool montecito = strcmp(request.pmu, "montecito") == 0;

        expect_cover(request.want, &covers.pfp_ita2_irange, row->code);
        expect_cover(request.want, &covers.pfp_ita2_drange, row->data);
        assert_int_equal(montecito ? pfm_mont_irange_is_fine(output, request.model_output)
                                   : pfm_ita2_irange_is_fine(output, &covers),
                         row->fine);
        assert_false(pfm_ita2_irange_is_fine(NULL, &covers) ||
                     pfm_ita2_irange_is_fine(output, NULL) ||
                     pfm_mont_irange_is_fine(NULL, request.model_output) ||
                     pfm_mont_irange_is_fine(output, NULL));
    }
}

static void bad_ranges_leave_the_model_output_alone(void **state)
{
    const struct dispatch_row rows[] = {
        { "itanium", "NOPS_RETIRED", ITA(.pfp_ita_irange = RANGES(0, SPAN(0, 16))),
          .want = "INVAL" },
        { "itanium", "NOPS_RETIRED", ITA(.pfp_ita_irange = RANGES(0, SPAN(0, 0))), &covers,
          .want = "IRRINVAL" },
        { "itanium", "NOPS_RETIRED", ITA(.pfp_ita_irange = RANGES(0, SPAN(0, 24))), &covers,
          .want = "IRRALIGN" },
        { "itanium", "NOPS_RETIRED", ITA(.pfp_ita_irange = RANGES(0, SPAN(0, 1ull << 60))), &covers,
          .want = "IRRTOOBIG" },
        { "itanium", "NOPS_RETIRED@1", ITA(.pfp_ita_irange = RANGES(0, SPAN(0, 16))), &covers,
          .want = "FEATCOMB" },
        { "itanium2", "LOADS_RETIRED", ITA2(.pfp_ita2_drange = RANGES(0, SPAN(9, 9))), &covers,
          .want = "DRRINVAL" },
        { "itanium2", "LOADS_RETIRED", ITA2(.pfp_ita2_drange = RANGES(0, SPAN(0, ~0ull))), &covers,
          .want = "DRRINVAL" },
        { "itanium2", "LOADS_RETIRED",
          ITA2(.pfp_ita2_drange = RANGES(0, { .rr_plm = 16, .rr_end = 8 })), &covers,
          .want = "INVAL" },
        { "itanium2", "NOPS_RETIRED",
          ITA2(.pfp_ita2_irange = RANGES(NO_FINE, SPAN(0, 16), SPAN(32, 48))), &covers,
          .want = "IRRTOOMANY" },
        { "itanium2", "IA64_INST_RETIRED",
          ITA2(.pfp_ita2_irange = RANGES(NO_FINE, SPAN(0, 16), SPAN(32, 48))), &covers,
          .want = "IRRINVAL" },
        { "montecito", "ISB_BUNPAIRS_IN", MONT(.pfp_mont_irange = RANGES(0, SPAN(0, 16))), &covers,
          .want = "IRRFLAGS" },
        { "montecito", "L1I_PREFETCHES CPU_OP_CYCLES_QUAL",
          MONT(.pfp_mont_irange = RANGES(0, SPAN(0, 16))), &covers, .want = "FEATCOMB" },
        /* The architected PMU reads and writes no model parameters. */
        { "ia64", "CPU_CYCLES", &covers, &covers, .want = "4=1228 | 4" },
    };

    (void)state;
    mark_untouched(&covers, sizeof covers);
    EXPECT_DISPATCHES(rows);
    assert_true(is_untouched(&covers, sizeof covers));
}

#define PMDS_8_TO_16                                                                               \
    "[PMD8(pmd8)]\n[PMD9(pmd9)]\n[PMD10(pmd10)]\n[PMD11(pmd11)]\n[PMD12(pmd12)]\n[PMD13(pmd13)]\n" \
    "[PMD14(pmd14)]\n[PMD15(pmd15)]\n[PMD16(pmd16)]\n"
#define MONTECITO_TRACE_PMDS                                                                       \
    "[PMD38(pmd38)]\n[PMD39(pmd39)]\n[PMD48(pmd48)]\n[PMD49(pmd49)]\n[PMD50(pmd50)]\n"             \
    "[PMD51(pmd51)]\n[PMD52(pmd52)]\n[PMD53(pmd53)]\n[PMD54(pmd54)]\n[PMD55(pmd55)]\n"             \
    "[PMD56(pmd56)]\n[PMD57(pmd57)]\n[PMD58(pmd58)]\n[PMD59(pmd59)]\n[PMD60(pmd60)]\n"             \
    "[PMD61(pmd61)]\n[PMD62(pmd62)]\n[PMD63(pmd63)]\n"

static void verbose_shows_each_register_of_the_first_two_pmus(void **state)
{
    const struct dispatch_row rows[] = {
        { "ia64", "CPU_CYCLES IA64_INST_RETIRED",
          .log = "[PMC4(pmc4)=0x1228,es=0x12,plm=8 pm=0] CPU_CYCLES\n[PMD4(pmd4)]\n"
                 "[PMC5(pmc5)=0x828,es=0x08,plm=8 pm=0] IA64_INST_RETIRED\n[PMD5(pmd5)]\n" },
        { "itanium", "NOPS_RETIRED", COUNTERS(ita, { .thres = 3 }),
          .log = "[PMC4(pmc4)=0x303028 thres=3 es=0x30 plm=8 umask=0x0 pm=0 ism=0x0 oi=1] "
                 "NOPS_RETIRED\n[PMD4(pmd4)]\n" },
        { "itanium", "BRANCH_EVENT INSTRUCTION_EAR_TLB_VHPT",
          ITA(.pfp_ita_dear = { .ear_used = 1, .ear_ism = 1, .ear_umask = 10 },
              .pfp_ita_counters = { { .ism = 2 } }),
          .log = "[PMC4(pmc4)=0x2001128 thres=0 es=0x11 plm=8 umask=0x0 pm=0 ism=0x2 oi=1] "
                 "BRANCH_EVENT\n[PMD4(pmd4)]\n"
                 "[PMC5(pmc5)=0x002328 thres=0 es=0x23 plm=8 umask=0x0 pm=0 ism=0x0 oi=1] "
                 "INSTRUCTION_EAR_TLB_VHPT\n[PMD5(pmd5)]\n"
                 "[PMC10(pmc10)=0x40088 tlb=Yes plm=8 pm=0 ism=0x0 umask=0x4]\n"
                 "[PMD0(pmd0)]\n[PMD1(pmd1)]\n"
                 "[PMC11(pmc11)=0x110a0008 tlb=No plm=8 pm=0 ism=0x1 umask=0xa pt=1]\n"
                 "[PMD2(pmd2)]\n[PMD3(pmd3)]\n[PMD17(pmd17)]\n"
                 "[PMC12(pmc12)=0xff88 plm=8 pm=0 tar=1 tm=3 ptm=3 ppm=3 bpt=1 "
                 "bac=1]\n" PMDS_8_TO_16 },
        { "itanium", "",
          ITA(.pfp_ita_pmc8 = { 1, 0xa000000600000028 },
              .pfp_ita_irange = RANGES(0, SPAN(0x1000, 0x1c00)),
              .pfp_ita_drange = RANGES(0, SPAN(0x20, 0x21))),
          &covers,
          .log = "[PMC8(pmc8)=0xa000000600000028 m=1 i=0 f=1 b=0 match=0x3 mask=0x5]\n"
                 "[0x1000-0x1c00): 2 register pair(s)\n"
                 "start offset: -0x0 end_offset: +0x0\n"
                 "brp0:  db0: 0x0000000000001000 db1: plm=0x8 mask=0x00fffffffffff800 "
                 "end=0x00000000000017ff\n"
                 "brp1:  db2: 0x0000000000001800 db3: plm=0x8 mask=0x00fffffffffffc00 "
                 "end=0x0000000000001bff\n"
                 "[PMC13(pmc13)=0x0 ta=0]\n"
                 "[0x20-0x21): 1 register pair(s)\n"
                 "start offset: -0x0 end_offset: +0x0\n"
                 "brp0:  db0: 0x0000000000000020 db1: plm=0x8 mask=0x00ffffffffffffff "
                 "end=0x0000000000000020\n"
                 "[PMC11(pmc11)=0x8 tlb=No plm=8 pm=0 ism=0x0 umask=0x0 pt=0]\n" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void verbose_shows_each_register_of_itanium2(void **state)
{
    const struct dispatch_row rows[] = {
        { "itanium2", "NOPS_RETIRED",
          ITA2(.pfp_ita2_irange = RANGES(NO_FINE, SPAN(0x1000, 0x1f00))), &covers,
          .log =
              "[PMC4(pmc4)=0x005028 thres=0 es=0x50 plm=8 umask=0x0 pm=0 ism=0x0 oi=1] "
              "NOPS_RETIRED\n[PMD4(pmd4)]\n"
              "[0x1000-0x1f00): 1 register pair(s)\n"
              "start offset: -0x0 end_offset: +0x100\n"
              "brp0:  db0: 0x0000000000001000 db1: plm=0x8 mask=0x00fffffffffff000 "
              "end=0x0000000000001fff\n"
              "[PMC14(pmc14)=0xdb4 ibrp0=0 ibrp1=1 ibrp2=1 ibrp3=1 fine=0]\n"
              "[PMC13(pmc13)=0x2078fefefeee cfg_dbrp0=1 cfg_dbrp1=3 cfg_dbrp2=3 cfg_dbrp3=3 "
              "ena_dbrp0=1 ena_dbrp1=0 ena_dbrp2=0 ena_dbrp3=0]\n"
              "[PMC8(pmc8)=0xffffffff3ffffffc m=1 i=1 f=1 b=1 match=0x7ffffff mask=0x7ffffff inv=0 "
              "ig_ad=0]\n"
              "[PMC15(pmc15)=0xffffffff ibrp0_pmc8=1 ibrp1_pmc9=1 ibrp2_pmc8=1 ibrp3_pmc9=1]\n" },
        { "itanium2", "",
          ITA2(.pfp_ita2_iear = { .ear_used = 1, .ear_ism = 2, .ear_umask = 0xfe },
               .pfp_ita2_dear = { .ear_used = 1, .ear_umask = 3 },
               .pfp_ita2_pmc9 = { 1, 0x5000000000000008 },
               .pfp_ita2_btb = { 1, 1, 1, 2, 3, 2, PFM_PLM0 }),
          .log = "[PMC10(pmc10)=0xbfc8 ctb=cache plm=8 pm=0 ism=0x2 umask=0xfe]\n"
                 "[PMD0(pmd0)]\n[PMD1(pmd1)]\n"
                 "[PMC11(pmc11)=0x30008 mode=L1D plm=8 pm=0 ism=0x0 umask=0x3]\n"
                 "[PMD2(pmd2)]\n[PMD3(pmd3)]\n[PMD17(pmd17)]\n"
                 "[PMC9(pmc9)=0x500000000000000d m=0 i=1 f=0 b=1 match=0x0 mask=0x1]\n"
                 "[PMC15(pmc15)=0xfffffff5 ibrp0_pmc8=1 ibrp1_pmc9=0 ibrp2_pmc8=1 ibrp3_pmc9=0]\n"
                 "[PMC12(pmc12)=0xb981 plm=1 pm=0 ds=1 tm=1 ptm=2 ppm=3 brt=2]\n" PMDS_8_TO_16 },
        { "itanium2", "DATA_EAR_ALAT",
          .log = "[PMC4(pmc4)=0x00c828 thres=0 es=0xc8 plm=8 umask=0x0 pm=0 ism=0x0 oi=1] "
                 "DATA_EAR_ALAT\n[PMD4(pmd4)]\n"
                 "[PMC11(pmc11)=0x108 mode=ALAT plm=8 pm=0 ism=0x0 umask=0x0]\n"
                 "[PMD2(pmd2)]\n[PMD3(pmd3)]\n[PMD17(pmd17)]\n"
                 "[PMC12(pmc12)=0x0 plm=0 pm=0 ds=0 tm=0 ptm=0 ppm=0 brt=0]\n" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void verbose_shows_each_register_of_montecito(void **state)
{
    const struct dispatch_row rows[] = {
        { "montecito", "L3_READS_ALL_ALL:S:M",
          MONT(.pfp_mont_irange = RANGES(PFMLIB_MONT_RR_INV, SPAN(0x1010, 0x3000)),
               .pfp_mont_opcm1 = { .opcm_used = 1,
                                   .opcm_m = 1,
                                   .opcm_f = 1,
                                   .opcm_match = 0xabc,
                                   .opcm_mask = 0xf },
               .pfp_mont_opcm2 = { .opcm_used = 1, .opcm_b = 1, .opcm_match = 1, .opcm_mask = 2 }),
          &covers,
          .log = "[PMC4(pmc4)=0x520fdd08 m=1 e=0 s=1 i=0 thres=0 all=0 es=0xdd plm=8 umask=0xf "
                 "pm=0 ism=0x2 oi=0] L3_READS_ALL_ALL\n[PMD4(pmd4)]\n"
                 "[0x1010-0x3000): 2 register pair(s), fine_mode, inversed\n"
                 "start offset: -0x10 end_offset: +0x0\n"
                 "brp0:  db0: 0x0000000000001000 db1: plm=0x8 mask=0x00ffffffffff0000\n"
                 "brp2:  db4: 0x0000000000002ff0 db5: plm=0x8 mask=0x00ffffffffff0000\n"
                 "[PMC38(pmc38)=0x2d34 ig_ibrp0=0 ig_ibrp1=1 ig_ibrp2=0 ig_ibrp3=1 fine=1]\n"
                 "[PMC41(pmc41)=0x2078fefefeee cfg_dtag0=1 cfg_dtag1=3 cfg_dtag2=3 cfg_dtag3=3 "
                 "ena_dbrp0=1 ena_dbrp1=0 ena_dbrp2=0 ena_dbrp3=0]\n"
                 "[PMC32(pmc32)=0x10a00000000000f m=1 i=0 f=1 b=0 mask=0xf inv=1 ig_ad=0]\n"
                 "[PMC33(pmc33)=0xabc match=0xabc]\n"
                 "[PMC34(pmc34)=0x1000000000002 m=0 i=0 f=0 b=1 mask=0x2]\n"
                 "[PMC35(pmc35)=0x1 match=0x1]\n" },
        { "montecito", "",
          MONT(.pfp_mont_iear = { 1, PFMLIB_MONT_EAR_TLB_MODE, 0, 7 },
               .pfp_mont_dear = { 1, PFMLIB_MONT_EAR_TLB_MODE, 0, 14 },
               .pfp_mont_ipear = { 1, PFM_PLM0, 200 }),
          .flags = PFMLIB_PFP_SYSTEMWIDE,
          .log = "[PMC37(pmc37)=0xf8 ctb=tlb plm=8 pm=1 umask=0x7]\n"
                 "[PMD34(pmd34)]\n[PMD35(pmd35)]\n"
                 "[PMC40(pmc40)=0x20e00c8 mode=L1DTLB plm=8 pm=1 ism=0x2 umask=0xe]\n"
                 "[PMD32(pmd32)]\n[PMD33(pmd33)]\n[PMD36(pmd36)]\n"
                 "[PMC39(pmc39)=0x0 plm=0 pm=0 ds=0 tm=0 ptm=0 ppm=0 brt=0]\n"
                 "[PMC42(pmc42)=0x64441 plm=1 pm=1 mode=4 delay=200]\n" MONTECITO_TRACE_PMDS },
        { "montecito", "", MONT(.pfp_mont_etb = { 1, PFM_PLM0, 1, 2, 3, 2 }),
          .log = "[PMC39(pmc39)=0xb901 plm=1 pm=0 ds=0 tm=1 ptm=2 ppm=3 "
                 "brt=2]\n" MONTECITO_TRACE_PMDS },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void firmware_events_alone_leave_the_architected_registers(void **state)
{
    struct pfmx_match match = { .pmu = pfmx_pmu_find("ia64"),
                                .target.firmware_events = { { .code = 0x22, .counters = 0xc0 },
                                                            { .code = 0x33, .counters = 0xf0 } } };
    unsigned width;

    (void)state;
    assert_int_equal(pfmx_classic_select(&match), PFMLIB_SUCCESS);
    expect_registers("no PAL", "4-7", "0-7", "4-7");
    assert_int_equal(pfm_get_hw_counter_width(&width), PFMLIB_SUCCESS);
    assert_int_equal(width, 47);
}

static void a_detected_architected_pmu_follows_the_firmware(void **state)
{
    const struct pfmx_cpu cpu = { PFMX_VENDOR_IA64, 0x21,
                                  .pal = { .counter_width = 60,
                                           .pmcs = 0xfff,
                                           .pmds = 0x3ff0,
                                           .events = { { .code = 0x22, .counters = 0xc0 },
                                                       { .code = 0x33, .counters = 0xff0 } } } };
    pfmlib_regmask_t counters;
    unsigned width, descriptor;

    (void)state;
    use_cpu(cpu);
    expect_registers("PAL", "4-7", "0-11", "4-13");
    assert_int_equal(pfm_get_hw_counter_width(&width), PFMLIB_SUCCESS);
    assert_int_equal(width, 60);
    assert_int_equal(pfm_find_event_bycode(0x33, &descriptor), PFMLIB_SUCCESS);
    assert_int_equal(pfm_get_event_counters(descriptor, &counters), PFMLIB_SUCCESS);
    expect_set("instructions", &counters, "4-7");
    expect_dispatch(&(struct dispatch_row){ NULL, "CPU_CYCLES IA64_INST_RETIRED",
                                            .want = "6=2228 4=3328 | 6 4" });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_take_levels_thresholds_and_instruction_sets),
        cmocka_unit_test(event_sets_need_their_selector),
        cmocka_unit_test(events_and_parameters_start_the_sampling_units),
        cmocka_unit_test(opcode_matchers_filter_every_counter),
        cmocka_unit_test(ranges_overwrite_the_whole_model_output),
        cmocka_unit_test(bad_ranges_leave_the_model_output_alone),
        cmocka_unit_test(verbose_shows_each_register_of_the_first_two_pmus),
        cmocka_unit_test(verbose_shows_each_register_of_itanium2),
        cmocka_unit_test(verbose_shows_each_register_of_montecito),
        cmocka_unit_test(firmware_events_alone_leave_the_architected_registers),
        cmocka_unit_test(a_detected_architected_pmu_follows_the_firmware),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
