/* Pentium Pro to Westmere, and the architectural PMU. Values are worked out from the fields. */
#include "classic/caller.h"

#define CYCLES     "UNHALTED_CORE_CYCLES"
#define INSTRS     "INSTRUCTIONS_RETIRED"
#define REF_CYCLES "UNHALTED_REFERENCE_CYCLES"
#define BRANCHES   "BRANCH_INSTRUCTIONS_RETIRED"
#define LATENCY    "MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD"
#define OFFCORE_0  "OFFCORE_RESPONSE_0:DMND_DATA_RD:UNCORE_HIT"
#define OFFCORE_1  "OFFCORE_RESPONSE_1:DMND_RFO:UNCORE_HIT"

#define CORE_PEBS           MODEL(core, .pfp_core_pebs.pebs_used = 7)
#define NHM_PEBS(threshold) MODEL(nhm, .pfp_nhm_pebs = { 1, threshold })
#define LBR(plm, filter)    MODEL(nhm, .pfp_nhm_lbr = { 1, plm, filter })

/* An Intel model that no table lists, with these values in CPUID leaf 0xA. */
#define UNLISTED_CPU(...)                                                                          \
    ((struct pfmx_cpu){ PFMX_VENDOR_INTEL, 6, 0xfe, .has_leaves = true,                            \
                        .perfmon = { __VA_ARGS__ } })

static void events_take_fixed_counters_first(void **state)
{
    const struct dispatch_row rows[] = {
        { "core", INSTRS, .want = "16=a | 16" },
        { "core", BRANCHES " " CYCLES "@1 " INSTRS "@9", .want = "16=9b 0=5100c4 | 0 17 16",
          .addresses = "38d/38d 186/186 | c1/0 30a/40000001 309/40000000" },
        { "core", CYCLES " " CYCLES " " CYCLES, .want = "16=a0 0=51003c 1=51003c | 17 0 1" },
        { "core", BRANCHES, .plm = PFM_PLM0, .flags = ~0u, .want = "0=5200c4 | 0" },
        { "core", "", .want = "|" },
        { "core", INSTRS " " CYCLES, .unavailable = "16", .want = "0=5100c0 1=51003c | 0 1" },
        { "core", BRANCHES, .unavailable = "0 2-15 18-511", .want = "1=5100c4 | 1" },
        { "core", BRANCHES, .unavailable = "0-1", .want = "NOASSIGN" },
        { "core", REF_CYCLES, .unavailable = "16", .want = "NOASSIGN" },
        { "atom", REF_CYCLES, .unavailable = "16", .want = "NOASSIGN" },
        { "nhm", REF_CYCLES, .unavailable = "16", .want = "NOASSIGN" },
        { "ix86arch", INSTRS, .unavailable = "16", .want = "0=5100c0 | 0",
          .addresses = "186/186 | c1/0" },
        { "ix86arch", REF_CYCLES, .want = "16=a00 | 18", .addresses = "38d/38d | 30b/40000002" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void no_counter_serves_two_events(void **state)
{
    const struct dispatch_row rows[] = {
        { "coreduo", CYCLES " MUL", .want = "0=51003c 1=510012 | 0 1" },
        { "coreduo", "MUL " CYCLES, .want = "1=510012 0=51003c | 1 0" },
        { "core", "PAGE_WALKS:COUNT FP_ASSIST RS_UOPS_DISPATCHED_CYCLES:PORT_0",
          .want = "NOASSIGN" },
        { "core", "PAGE_WALKS:COUNT RS_UOPS_DISPATCHED_CYCLES:PORT_0 FP_ASSIST",
          .want = "NOASSIGN" },
        { "core", "FP_ASSIST PAGE_WALKS:COUNT RS_UOPS_DISPATCHED_CYCLES:PORT_0",
          .want = "NOASSIGN" },
        { "core", "FP_ASSIST RS_UOPS_DISPATCHED_CYCLES:PORT_0 PAGE_WALKS:COUNT",
          .want = "NOASSIGN" },
        { "core", "RS_UOPS_DISPATCHED_CYCLES:PORT_0 PAGE_WALKS:COUNT FP_ASSIST",
          .want = "NOASSIGN" },
        { "core", "RS_UOPS_DISPATCHED_CYCLES:PORT_0 FP_ASSIST PAGE_WALKS:COUNT",
          .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void p6_has_one_enable_bit(void **state)
{
    const struct dispatch_row rows[] = {
        { "p6", "INST_RETIRED CPU_CLK_UNHALTED", .want = "0=5100c0 1=110079 | 0 1" },
        { "p6", "MUL", .want = "1=110012 0=400000 | 1", .addresses = "187/187 186/186 | c2/1" },
        { "p6", "MUL", .unavailable = "0", .want = "1=110012 | 1" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void masks_combine_or_take_defaults(void **state)
{
    const struct dispatch_row rows[] = {
        { "core", "L2_LD:M_STATE", .want = "0=514829 | 0" },
        { "core", "L2_LD:BOTH_CORES", .want = "0=51cf29 | 0" },
        { "atom", "L2_LD:PREFETCH", .want = "0=515f29 | 0" },
        { "atom", "UOPS_RETIRED:STALLS", .want = "0=1d510c2 | 0" },
        { "atom", "UOPS_RETIRED:ANY:STALLS", .want = "NOASSIGN" },
        { "p6", "FLOPS FP_MMX_TRANS:TO_FP:TO_MMX", .unavailable = "0", .want = "FEATCOMB" },
        { "nhm", "UNC_GQ_DATA:FROM_QPI:TO_LLC@9", .want = "NOASSIGN" },
        { "nhm", "L1D:REPL:M_EVICT", .want = "NOASSIGN" },
        { "nhm", "L1D:REPL:M_EVICT", COUNTERS(nhm, { 1, 0 }), .want = "0=1510551 | 0" },
        { "nhm", "ARITH:CYCLES_DIV_BUSY:DIV", COUNTERS(nhm, { 1, 0 }), .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void what_would_count_wrongly_is_corrected_or_refused(void **state)
{
    const struct dispatch_row rows[] = {
        { "pm", "L2_LD:EXCL_HW_PREFETCH:ONLY_HW_PREFETCH", .want = "FEATCOMB" },
        { "pm", "EMON_FUSED_UOPS_RET:LD_OP:STD_STA", .want = "FEATCOMB" },
        { "coreduo", "THERMAL_TRIP:CYCLES:TRIPS", .want = "NOASSIGN" },
        { "core", "BR_INST_RETIRED:ANY:TAKEN", .want = "NOASSIGN" },
        { "nhm", "RESOURCE_STALLS:ANY:LOAD", COUNTERS(nhm, { 1, 0 }), .want = "NOASSIGN" },
        { "nhm", "L1D_ALL_REF:CACHEABLE:ANY", COUNTERS(nhm, { 2, 0 }), .want = "NOASSIGN" },
        { "pii", "MMX_UOPS_EXEC", .want = "0=510fb2 | 0" },
        { "pm", "L2_LD:ONLY_HW_PREFETCH", .want = "0=511f29 | 0" },
        { "pm", "L2_LD:M:NON_HW_PREFETCH", .want = "0=510829 | 0" },
        { "coreduo", "FP_COMPS_OP_EXE", .unavailable = "0", .want = "NOASSIGN" },
        { "core", "CMP_SNOOP:SELF EXT_SNOOP:ALL_AGENTS", .want = "0=514378 1=512b77 | 0 1" },
        { "atom", "BUS_TRANS_MEM:ALL_AGENTS BUS_TRANS_MEM:SELF:ALL_AGENTS",
          .want = "0=51e06f 1=51606f | 0 1" },
        { "wsm", "L1D_CACHE_LOCK_FB_HIT", .want = "NOTSUPP" },
        { "wsm_dp", "OFFCORE_RESPONSE_0:DMND_DATA_RD:LOCAL_DRAM", .want = "NOASSIGN" },
        { "wsm_dp", "OFFCORE_RESPONSE_0:DMND_DATA_RD:LOCAL_DRAM:REMOTE_CACHE_FWD",
          .want = "0=5101b7 19=5001 | 0" },
        { "ix86arch", REF_CYCLES, .unavailable = "16", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void each_models_parameters_reach_the_selector(void **state)
{
    const struct dispatch_row rows[] = {
        { "p6", "FLOPS", COUNTERS(i386_p6, { 3, PFM_I386_P6_SEL_INV }), .want = "0=3d100c1 | 0" },
        { "coreduo", CYCLES, COUNTERS(coreduo, { 255, PFM_COREDUO_SEL_EDGE }),
          .want = "0=ff55003c | 0" },
        { "core", INSTRS " " CYCLES, COUNTERS(core, { 0, 0 }, { 2, 3 }, { 999, 999 }),
          .want = "16=a 0=2d5003c | 16 0" },
        { "core", "RS_UOPS_DISPATCHED_NONE", COUNTERS(core, { 6, 0 }), .want = "0=1d100a0 | 0" },
        { "atom", CYCLES, COUNTERS(intel_atom, { 0, PFM_INTEL_ATOM_SEL_ANYTHR }),
          .want = "16=e0 | 17" },
        /* A fixed counter has no threshold. */
        { "atom", CYCLES, COUNTERS(intel_atom, { 1, PFM_INTEL_ATOM_SEL_ANYTHR }),
          .want = "0=171003c | 0" },
        { "nhm", CYCLES, COUNTERS(nhm, { 1, PFM_NHM_SEL_ANYTHR }), .want = "0=171003c | 0" },
        { "ix86arch", CYCLES, COUNTERS(gen_ia32, { 1, PFM_GEN_IA32_SEL_ANYTHR }),
          .want = "0=171003c | 0" },
        { "core", REF_CYCLES, COUNTERS(core, { 0, PFM_CORE_SEL_INV }), .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void bad_parameters_are_refused_before_other_faults(void **state)
{
    const struct dispatch_row rows[] = {
        { "core", "MUL@8", .plm = PFM_PLM3 | PFM_PLM1, .want = "INVAL" },
        { "core", "MUL MUL@4", .want = "INVAL" },
        { "core", "MUL@16", .want = "INVAL" },
        { "p6", "FLOPS", COUNTERS(i386_p6, { 256, 0 }), .want = "INVAL" },
        { "core", "MUL MUL", COUNTERS(core, { 0, 0 }, { ULONG_MAX, 0 }), .want = "INVAL" },
        { "core", "MUL", COUNTERS(core, { 0, 4 }), .want = "INVAL" },
        { "atom", CYCLES, COUNTERS(intel_atom, { 0, 8 }), .want = "INVAL" },
        { "nhm", CYCLES, COUNTERS(nhm, { 0, PFM_NHM_SEL_OCC_RST }), .want = "INVAL" },
        { "nhm", CYCLES, COUNTERS(nhm, { 0, 16 }), .want = "INVAL" },
        { "nhm", "UNC_LLC_HITS:ANY@9", COUNTERS(nhm, { 0, PFM_NHM_SEL_ANYTHR }), .want = "INVAL" },
        { "nhm", "L1D:REPL:M_EVICT OFFCORE_RESPONSE_0:DMND_RFO", .want = "INVAL" },
        { "nhm", "OFFCORE_RESPONSE_0:LOCAL_DRAM L1D:REPL:M_EVICT", .want = "INVAL" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void pebs_samples_what_the_model_can(void **state)
{
    const struct dispatch_row rows[] = {
        { "core", BRANCHES " X87_OPS_RETIRED:ANY", CORE_PEBS,
          .want = "1=5100c4 0=51fec1 17=1 | 1 0",
          .addresses = "187/187 186/186 3f1/3f1 | c2/1 c1/0" },
        { "core", "X87_OPS_RETIRED:ANY INST_RETIRED:ANY_P", CORE_PEBS,
          .want = "0=51fec1 1=5100c0 17=1 | 0 1" },
        { "core", "CYCLES_DIV_BUSY", CORE_PEBS, .want = "0=510014 | 0" },
        { "core", "CYCLES_DIV_BUSY X87_OPS_RETIRED:ANY", CORE_PEBS, .want = "NOASSIGN" },
        { "core", "X87_OPS_RETIRED:ANY", CORE_PEBS, .unavailable = "17", .want = "NOASSIGN" },
        { "atom", INSTRS " " BRANCHES, MODEL(intel_atom, .pfp_intel_atom_pebs_used = 1),
          .want = "0=5100c0 1=5100c4 17=1 | 0 1" },
        { "nhm", INSTRS " " BRANCHES " MEM_INST_RETIRED:LOADS", NHM_PEBS(1),
          .want = "0=5100c0 1=5100c4 2=51010b 17=5 | 0-2" },
        { "nhm", BRANCHES " " LATENCY, NHM_PEBS(3),
          .want = "0=5100c4 1=51100b 17=200000002 18=3 | 0 1",
          .addresses = "186/186 187/187 3f1/3f1 3f6/3f6 | c1/0 c2/1" },
        { "wsm", LATENCY, NHM_PEBS(65535), .want = "0=51100b 17=100000001 18=ffff | 0" },
        { "nhm", LATENCY, NHM_PEBS(0), .want = "0=51100b 17=1 | 0" },
        { "nhm", LATENCY, MODEL(nhm, .pfp_nhm_pebs.ld_lat_thres = 1), .want = "0=51100b | 0" },
        { "nhm", LATENCY, .want = "0=51100b | 0" },
        { "nhm", LATENCY, NHM_PEBS(2), .want = "INVAL" },
        { "nhm", LATENCY, NHM_PEBS(65536), .want = "INVAL" },
        { "nhm", LATENCY, NHM_PEBS(3), .unavailable = "18", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void nehalem_has_uncore_offcore_and_branch_records(void **state)
{
    const struct dispatch_row rows[] = {
        { "nhm", "UNC_LLC_HITS:READ UNC_CLK_UNHALTED", .plm = BOTH_LEVELS,
          .want = "20=5 21=500108 | 21 20", .addresses = "395/395 3c0/3c0 | 3b0/3b0 394/394" },
        { "nhm", "UNC_LLC_HITS:READ@9", COUNTERS(nhm, { 2, PFM_NHM_SEL_OCC_RST }),
          .want = "21=2520108 | 21" },
        { "nhm", "UNC_LLC_HITS:READ", .want = "NOASSIGN" },
        { "nhm", "UNC_LLC_HITS:READ@8", .plm = BOTH_LEVELS, .want = "NOASSIGN" },
        { "nhm", "UNC_CLK_UNHALTED@9", COUNTERS(nhm, { 0, PFM_NHM_SEL_OCC_RST }),
          .want = "NOASSIGN" },
        { "nhm", OFFCORE_0 " " OFFCORE_0, .want = "0=5101b7 1=5101b7 19=101 | 0 1" },
        { "wsm", OFFCORE_0 " " OFFCORE_0 ":DMND_RFO", .want = "NOASSIGN" },
        { "wsm", OFFCORE_1 " " OFFCORE_0, .want = "0=5101bb 1=5101b7 19=101 31=102 | 0 1",
          .addresses = "186/186 187/187 1a6/1a6 1a7/1a7 | c1/0 c2/1" },
        { "wsm", OFFCORE_0, .unavailable = "19", .want = "NOASSIGN" },
        { "nhm", "", LBR(0, 0), .want = "30=1 | 31-63" },
        { "nhm", CYCLES, LBR(PFM_PLM0, ~0u), .want = "16=a0 30=1fe | 17 31-63" },
        { "nhm", "", LBR(PFM_PLM1, 0), .want = "INVAL" },
        { "nhm", "", LBR(0, 0), .unavailable = "30", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void branch_records_alternate_between_two_banks(void **state)
{
    const pfmlib_reg_t *pmds =
        expect_dispatch(&(struct dispatch_row){ "nhm", "", .model_input = LBR(0, 0) })->pfp_pmds;

    (void)state;
    assert_int_equal(pmds[0].reg_addr, 0x1c9);
    for (unsigned k = 0; k < 16; k++) {
        assert_int_equal(pmds[1 + 2 * k].reg_addr, 0x680 + k);
        assert_int_equal(pmds[2 + 2 * k].reg_addr, 0x6c0 + k);
    }
}

static void verbose_lines_follow_the_registers(void **state)
{
    const struct dispatch_row rows[] = {
        { "36", INSTRS " " CYCLES,
          .log = "[FIXED_CTRL(pmc16)=0xaa pmi0=1 en0=0x2 pmi1=1 en1=0x2 pmi2=1 en2=0x0] " INSTRS
                 " " CYCLES " \n"
                 "[FIXED_CTR0(pmd16)]\n"
                 "[FIXED_CTR1(pmd17)]\n" },
        { "core", "X87_OPS_RETIRED:ANY@9",
          MODEL(core, .pfp_core_counters = { { 12, 1 } }, .pfp_core_pebs = { 1 }),
          .log = "[PERFEVTSEL0(pmc0)=0xcd3fec1 event_sel=0xc1 umask=0xfe os=1 usr=1 en=1 int=1 "
                 "inv=1 edge=0 cnt_mask=12] X87_OPS_RETIRED\n"
                 "[PMC0(pmd0)]\n"
                 "[PEBS_ENABLE(pmc17)=0x1 ena=1]\n" },
        { "core", "MUL MUL", .want = "NOASSIGN", .log = "" },
        { "coreduo", "MUL",
          .log = "[PERFEVTSEL1(pmc1)=0x510012 event_sel=0x12 umask=0x0 os=0 usr=1 en=1 int=1 inv=0 "
                 "edge=0 cnt_mask=0] MUL\n"
                 "[PMC1(pmd1)]\n" },
        { "p6", "MUL",
          .log = "[PERFEVTSEL1(pmc1)=0x110012 emask=0x12 umask=0x0 os=0 usr=1 en=0 int=1 inv=0 "
                 "edge=0 cnt_mask=0] MUL\n"
                 "[PMC1(pmd1)]\n"
                 "[PERFEVTSEL0(pmc0)=0x400000] required for enabling counters\n" },
        { "atom", BRANCHES " " REF_CYCLES, COUNTERS(intel_atom, { 0, 6 }, { 0, 4 }),
          .log = "[FIXED_CTRL(pmc16)=0xe00 pmi0=1 en0=0x0 any0=0 pmi1=1 en1=0x0 any1=0 pmi2=1 "
                 "en2=0x2 any2=1] " REF_CYCLES " \n"
                 "[FIXED_CTR2(pmd18)]\n"
                 "[PERFEVTSEL0(pmc0)=0x7500c4 event_sel=0xc4 umask=0x0 os=0 usr=1 en=1 int=1 inv=0 "
                 "edge=1 cnt_mask=0 anythr=1] " BRANCHES "\n"
                 "[PMC0(pmd0)]\n" },
        { "ix86arch", INSTRS " " BRANCHES,
          .log = "[FIXED_CTRL(pmc16)=0xa pmi0=1 en0=0x2 any0=0 pmi1=1 en1=0x0 any1=0 pmi2=1 "
                 "en2=0x0 any2=0] " INSTRS " \n"
                 "[FIXED_CTR0(pmd16)]\n"
                 "[PERFEVTSEL0(pmc0)=0x5100c4 event_sel=0xc4 umask=0x0 os=0 usr=1 en=1 int=1 inv=0 "
                 "edge=0 cnt_mask=0 anythr=0] " BRANCHES "\n"
                 "[PMC0(pmd0)]\n" },
        { "nhm", "UNC_LLC_HITS:READ UNC_CLK_UNHALTED " INSTRS, COUNTERS(nhm, { 2, 8 }),
          .plm = BOTH_LEVELS,
          .log = "[FIXED_CTRL(pmc16)=0xb pmi0=1 en0=0x3 any0=0 pmi1=1 en1=0x0 any1=0 pmi2=1 "
                 "en2=0x0 any2=0] " INSTRS " \n"
                 "[FIXED_CTR0(pmd16)]\n"
                 "[UNC_FIXED_CTRL(pmc20)=0x5 pmi=1 ena=1] UNC_CLK_UNHALTED\n"
                 "[UNC_FIXED_CTR0(pmd20)]\n"
                 "[UNC_PERFEVTSEL0(pmc21)=0x2520108 event=0x8 umask=0x1 en=1 int=1 inv=0 edge=0 "
                 "occ=1 cnt_msk=2] UNC_LLC_HITS\n"
                 "[UNC_PMC0(pmd21)]\n" },
        { "wsm", OFFCORE_1 " " LATENCY " " OFFCORE_0 " " CYCLES,
          MODEL(nhm, .pfp_nhm_pebs = { 1, 32 }, .pfp_nhm_lbr = { 1, 0, PFM_NHM_LBR_NEAR_RET }),
          .log = "[FIXED_CTRL(pmc16)=0xa0 pmi0=1 en0=0x0 any0=0 pmi1=1 en1=0x2 any1=0 pmi2=1 "
                 "en2=0x0 any2=0] " CYCLES " \n"
                 "[FIXED_CTR1(pmd17)]\n"
                 "[PERFEVTSEL0(pmc0)=0x5101bb event_sel=0xbb umask=0x1 os=0 usr=1 anythr=0 en=1 "
                 "int=1 inv=0 edge=0 cnt_mask=0] OFFCORE_RESPONSE_1\n"
                 "[PMC0(pmd0)]\n"
                 "[PERFEVTSEL1(pmc1)=0x51100b event_sel=0xb umask=0x10 os=0 usr=1 anythr=0 en=1 "
                 "int=1 inv=0 edge=0 cnt_mask=0] MEM_INST_RETIRED\n"
                 "[PMC1(pmd1)]\n"
                 "[PERFEVTSEL2(pmc2)=0x5101b7 event_sel=0xb7 umask=0x1 os=0 usr=1 anythr=0 en=1 "
                 "int=1 inv=0 edge=0 cnt_mask=0] OFFCORE_RESPONSE_0\n"
                 "[PMC2(pmd2)]\n"
                 "[PEBS_ENABLE(pmc17)=0x200000002 ena0=0 ena1=1 ena2=0 ena3=0 ll0=0 ll1=1 ll2=0 "
                 "ll3=0]\n"
                 "[LOAD_LATENCY_THRESHOLD(pmc18)=0x20]\n"
                 "[OFFCORE_RSP0(pmc19)=0x101]\n"
                 "[OFFCORE_RSP1(pmc31)=0x102]\n"
                 "[LBR_SELECT(PMC30)=0x21 eq0=1 neq0=0 jcc=0 rel=0 ind=0 ret=1 ind_jmp=0 rel_jmp=0 "
                 "far=0 ]\n"
                 "[LBR_TOS(PMD31)]\n"
                 "[LBR_FROM-LBR_TO(PMD32..PMD63)]\n" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void queries_tell_pebs_and_uncore_events(void **state)
{
    static const struct {
        const char *pmu, *event;
        int (*query)(pfmlib_event_t *);
        int want, for_bad_argument;
    } rows[] = {
        { "core", "X87_OPS_RETIRED:ANY", pfm_core_is_pebs, 1, 0 },
        { "core", "X87_OPS_RETIRED:ANY:FXCH", pfm_core_is_pebs, 0, 0 },
        { "core", INSTRS, pfm_core_is_pebs, 0, 0 },
        { "atom", INSTRS, pfm_intel_atom_has_pebs, 1, 0 },
        { "atom", "UOPS_RETIRED:ANY", pfm_intel_atom_has_pebs, 0, 0 },
        { "nhm", LATENCY, pfm_nhm_is_pebs, 1, PFMLIB_ERR_INVAL },
        { "wsm", LATENCY, pfm_nhm_is_pebs, 1, PFMLIB_ERR_INVAL },
        { "wsm", CYCLES, pfm_nhm_is_pebs, 0, PFMLIB_ERR_INVAL },
        { "nhm", "UNC_LLC_HITS:READ", pfm_nhm_is_uncore, 1, PFMLIB_ERR_INVAL },
        { "wsm", "UNC_CLK_UNHALTED", pfm_nhm_is_uncore, 1, PFMLIB_ERR_INVAL },
        { "nhm", CYCLES, pfm_nhm_is_uncore, 0, PFMLIB_ERR_INVAL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        use_pmu(row->pmu);

        pfmlib_event_t event = event_named(row->event), bad_mask = event, many_masks = event;
        int for_bad_masks = row->query == pfm_nhm_is_uncore ? row->want : row->for_bad_argument;

        bad_mask.unit_masks[bad_mask.num_masks++] = 0x10000;
        many_masks.num_masks = PFMLIB_MAX_MASKS_PER_EVENT + 1;
        if (row->query(&event) != row->want || row->query(NULL) != row->for_bad_argument ||
            row->query(&(pfmlib_event_t){ .event = 0x10000 + event.event }) !=
                row->for_bad_argument ||
            row->query(&bad_mask) != for_bad_masks || row->query(&many_masks) != for_bad_masks)
            fail_msg("%s %s", row->pmu, row->event);
    }
    /* Under another PMU the descriptors are still the model's own. */
    use_pmu("itanium");
    assert_int_equal(
        pfm_core_is_pebs(&(pfmlib_event_t){ 105, .unit_masks = { 1 }, .num_masks = 1 }), 1);
    assert_int_equal(pfm_core_is_pebs(&(pfmlib_event_t){ .event = 105 }), 0);
    assert_int_equal(pfm_nhm_is_uncore(&(pfmlib_event_t){ .event = 94 }), 1);
    restart_library();
    assert_int_equal(pfm_nhm_is_uncore(&(pfmlib_event_t){ .event = 94 }), 0);
}

static void each_data_source_has_a_description(void **state)
{
    char *text = NULL;

    (void)state;
    use_pmu("nhm");
    assert_int_equal(pfm_nhm_data_src_desc(16, &text), PFMLIB_ERR_INVAL);
    assert_int_equal(pfm_nhm_data_src_desc(0, NULL), PFMLIB_ERR_INVAL);
    for (unsigned source = 0; source < 16; source++) {
        assert_int_equal(pfm_nhm_data_src_desc(source, &text), PFMLIB_SUCCESS);
        assert_string_not_equal(text, "");
        free(text);
    }
}

static void erratum_aaj80_bars_event_c5_on_nehalem(void **state)
{
    static const struct {
        unsigned model;
        uint32_t ebx;
        const char *event, *want;
    } rows[] = {
        { 26, 0x44, "BR_MISP_RETIRED:NEAR_CALL", "NOTSUPP" },
        { 46, 0x40, "BR_MISP_RETIRED:NEAR_CALL", "NOTSUPP" },
        { 26, 0x04, "BR_MISP_RETIRED:NEAR_CALL", "0=5102c5 | 0" },
        { 26, 0x7f, BRANCHES, "0=5100c4 | 0" },
        { 37, 0x44, "BR_MISP_RETIRED:NEAR_CALL", "0=5102c5 | 0" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_cpu cpu = UNLISTED_CPU(0x07300403, row->ebx, 0, 0x603);

        cpu.model = row->model;
        use_cpu(cpu);
        expect_dispatch(&(struct dispatch_row){ .events = row->event, .want = row->want });
    }
}

static void leaf_a_gives_the_architectural_counters(void **state)
{
    static const struct {
        uint32_t eax, edx;
        const char *counters, *pmcs, *line, *cycles, *any_thread;
    } rows[] = {
        { 0x07280201, 0x503, "0-1", "0-1", "version=1 num_gen=2 num_fixed=0 pmc=2 pmd=2\n",
          "0=51003c | 0", "INVAL" },
        { 0x07280202, 0, "0-1 16-18", "0-1 16", "version=2 num_gen=2 num_fixed=3 pmc=3 pmd=5\n",
          "16=a0 | 17", "INVAL" },
        { 0x07300403, 0, "0-3", "0-3", "version=3 num_gen=4 num_fixed=0 pmc=4 pmd=4\n",
          "0=51003c | 0", "0=71003c | 0" },
        { 0x07280103, 0x501, "0 16", "0 16", "version=3 num_gen=1 num_fixed=1 pmc=2 pmd=2\n",
          "0=51003c | 0", "0=71003c | 0" },
        { 0x07300804, 0x603, "0-7 16-18", "0-7 16",
          "version=4 num_gen=8 num_fixed=3 pmc=9 pmd=11\n", "16=a0 | 17", "16=e0 | 17" },
        { 0x08301405, 0x8604, "0-19", "0-16", "version=5 num_gen=16 num_fixed=4 pmc=17 pmd=20\n",
          "16=a0 | 17", "INVAL" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match match;

        use_cpu(UNLISTED_CPU(row->eax, 0, 0, row->edx));
        expect_registers(row->line, row->counters, row->pmcs, row->counters);
        expect_dispatch(&(struct dispatch_row){ .events = CYCLES, .want = row->cycles });
        expect_dispatch(&(struct dispatch_row){ NULL, CYCLES, COUNTERS(gen_ia32, { 0, 4 }),
                                                .want = row->any_thread });
        pfmx_classic_selected(&match);
        pfm_set_options(&(pfmlib_options_t){ .pfm_verbose = 1 });
        start_capture(stderr);
        pfmx_classic_select(&match);
        assert_string_equal(end_capture() + strlen("Intel architected PMU: "), row->line);
    }
}

static void early_versions_have_no_any_thread(void **state)
{
    const struct dispatch_row rows[] = {
        { NULL, BRANCHES " " BRANCHES " " BRANCHES, .want = "NOASSIGN" },
        { NULL, BRANCHES " " BRANCHES, COUNTERS(gen_ia32, { 0, 0 }, { 256, 0 }), .want = "INVAL" },
        { NULL, BRANCHES,
          .log = "[PERFEVTSEL0(pmc0)=0x5100c4 event_sel=0xc4 umask=0x0 os=0 usr=1 en=1 int=1 inv=0 "
                 "edge=0 cnt_mask=0] " BRANCHES "\n"
                 "[PMC0(pmd0)]\n" },
    };

    (void)state;
    use_cpu(UNLISTED_CPU(0x07280201));
    EXPECT_DISPATCHES(rows);
}

static void absent_architectural_events_close_ranks(void **state)
{
    static const char *const names[] = { INSTRS, "LAST_LEVEL_CACHE_REFERENCES",
                                         "LAST_LEVEL_CACHE_MISSES", BRANCHES };
    unsigned count, descriptor;

    (void)state;
    /* EBX denies events 0 and 2, and a length of 6 denies event 6. */
    use_cpu(UNLISTED_CPU(0x06300403, 0x05, 0, 0x603));
    assert_int_equal(pfm_get_num_events(&count), PFMLIB_SUCCESS);
    assert_int_equal(count, ROW_COUNT(names));
    for (unsigned i = 0; i < ROW_COUNT(names); i++) {
        assert_string_equal(full_name((pfmlib_event_t){ .event = i }), names[i]);
        assert_int_equal(descriptor_named(names[i]), i);
    }
    assert_string_equal(full_name((pfmlib_event_t){ .event = count }), "INVAL");
    assert_int_equal(pfm_find_event(CYCLES, &descriptor), PFMLIB_ERR_NOTFOUND);
    assert_int_equal(pfm_find_event("0xc5", &descriptor), PFMLIB_ERR_NOTFOUND);
    assert_int_equal(pfm_find_event("0xc4", &descriptor), PFMLIB_SUCCESS);
    assert_int_equal(descriptor, 3);
    assert_string_equal(name_from(pfm_get_cycle_event), "NOTSUPP");
    assert_string_equal(name_from(pfm_get_inst_retired_event), INSTRS);
    expect_dispatch(
        &(struct dispatch_row){ NULL, BRANCHES " " INSTRS, .want = "16=a 0=5100c4 | 0 16" });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_take_fixed_counters_first),
        cmocka_unit_test(no_counter_serves_two_events),
        cmocka_unit_test(p6_has_one_enable_bit),
        cmocka_unit_test(masks_combine_or_take_defaults),
        cmocka_unit_test(what_would_count_wrongly_is_corrected_or_refused),
        cmocka_unit_test(each_models_parameters_reach_the_selector),
        cmocka_unit_test(bad_parameters_are_refused_before_other_faults),
        cmocka_unit_test(pebs_samples_what_the_model_can),
        cmocka_unit_test(nehalem_has_uncore_offcore_and_branch_records),
        cmocka_unit_test(branch_records_alternate_between_two_banks),
        cmocka_unit_test(verbose_lines_follow_the_registers),
        cmocka_unit_test(queries_tell_pebs_and_uncore_events),
        cmocka_unit_test(each_data_source_has_a_description),
        cmocka_unit_test(erratum_aaj80_bars_event_c5_on_nehalem),
        cmocka_unit_test(leaf_a_gives_the_architectural_counters),
        cmocka_unit_test(early_versions_have_no_any_thread),
        cmocka_unit_test(absent_architectural_events_close_ranks),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
