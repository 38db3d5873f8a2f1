/* Values written out from the vendors' register layouts and event lists, and what they mean. */
#include "support/expect.h"

#include <perfmon/pfmx_decode.h>

#include <stdio.h>
#include <string.h>

static struct pfmx_decoding decoding;

/*
 * For each counter in use: "NUMBER " if known, "~" if the match is not exact (after "=" if it
 * counts alike, or "+" if it is a part), the best match or else "none", and " needs REGISTER". Then
 * "!BITS" for each register with unexplained ones.
 */
struct row {
    const char *pmu, *text, *want;
};

/* Without its MSR a select may be any offcore event, of which this is the first. */
#define ANY_OFFCORE "OFFCORE_RESPONSE.DEMAND_CODE_RD.ANY_RESPONSE"

static void decode(const char *pmu, const char *text)
{
    struct pfmx_error error;

    if (pfmx_decode(expect_pmu(pmu), text, NULL, &decoding, &error))
        fail_msg("%s %s: %s", pmu, text, error.message);
}

static void add(char *summary, const char *format, ...)
{
    size_t length = strlen(summary);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(summary + length, PFMX_MAX_TEXT - length, format, arguments);
    va_end(arguments);
}

static void expect_rows(const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        char got[PFMX_MAX_TEXT] = "";

        decode(row->pmu, row->text);
        for (unsigned i = 0; i < decoding.counter_count; i++) {
            const struct pfmx_decoded_counter *counter = &decoding.counters[i];
            char name[512] = "none";

            if (counter->match_count > 0)
                pfmx_event_name(expect_pmu(row->pmu), &counter->matches[0], name, sizeof name);
            add(got, i > 0 ? "; " : "");
            if (counter->counter != PFMX_NONE)
                add(got, "%u ", counter->counter);
            add(got, counter->kin == PFMX_KIN_ALIKE ? "=" : counter->kin ? "+" : "");
            add(got, "%s%s", counter->match_count > 0 && !counter->exact ? "~" : "",
                counter->upper_half ? "merge" : name);
            if (counter->missing)
                add(got, " needs %s", counter->missing);
        }
        for (unsigned i = 0; i < decoding.register_count; i++)
            if (decoding.registers[i].unexplained)
                add(got, " !%" PRIx64, decoding.registers[i].unexplained);
        if (strcmp(got, row->want) != 0)
            fail_msg("%s %s: got \"%s\", want \"%s\"", row->pmu, row->text, got, row->want);
    }
}

static void selects_and_codes_name_their_events(void **state)
{
    static const struct row rows[] = {
        { "skl", "r140014a3", "CYCLE_ACTIVITY.STALLS_MEM_ANY" },
        { "skl", "r14a3", "none !14a3" },
        { "skl", " 0x3f24\r\n", "L2_RQSTS.MISS" },
        { "skl", "r533f24", "L2_RQSTS.MISS:u:k" },
        { "skl", "r523f24", "L2_RQSTS.MISS:k" },
        { "skl", "r523f24:u", "L2_RQSTS.MISS:u" },
        { "zen4", "r100004100c0", "ex_ret_instr:u:mg" },
        { "skl", "r200", "CPU_CLK_UNHALTED.THREAD" },
        { "skl", "r300", "CPU_CLK_UNHALTED.REF_TSC" },
        { "skl", "0x410200", "none !200" }, /* a pseudo-code counts nothing in a select */
        { "spr", "r400", "TOPDOWN.SLOTS" },
        { "spr", "r8000", "topdown-retiring" },
        { "spr", "r8700:k", "topdown-mem-bound:k" },
        { "icl", "0x8300", "topdown-be-bound" },
        { "skl", "r8000", "none !8000" },
        { "skl", "skl::r3c:pp", "CPU_CLK_UNHALTED.THREAD:precise=2" },
        { "skl", "r3f24:p", "L2_RQSTS.MISS:precise=1" }, /* only Linux takes it */
        { "skl", "cpu/config=0x3f24,config2=7/", "cpu/L2_RQSTS.MISS,config2=7/" },
        { "skl", "0x186=0x10c100c0 0x3f1=1", "0 CPU_CLK_UNHALTED.THREAD:u:precise=1" },
        { "skl", "0x187=0x10c101c0 0x3f1=2", "1 CPU_CLK_UNHALTED.THREAD:u:precise=3" },
        { "skl", "software/config=1/", "task-clock" },
        { "skl", "L1-dcache-loads", "MEM_INST_RETIRED.ALL_LOADS" },
        { "arm_n1", "armv8_pmuv3_0/event=0x11,config1=3/", "CPU_CYCLES/long=1,rdpmc=1/" },
        { "arm_n1", "armv8_pmuv3_0/event=0x8,long/", "INST_RETIRED/long=1/" },
        { "arm_v3", "0x800000024000003f", "STALL_SLOT/threshold_compare=2,threshold=2/k" },
        { "skl", "r0ef", "none !ef" },
        { "skl", "ref", "none !ef" },
        { "skl", "rdd:k", "none !dd" },
        { "arm_n1", "rb", "CID_WRITE_RETIRED" },
        { "arm_n1", "0x800001e", "CHAIN:u:k:h" },
        { "skl", "r3f24:k", "L2_RQSTS.MISS:k" },
        { "skl", "cpu/event=0x24,umask=0x3f,cmask=2/u", "L2_RQSTS.MISS:u:c=2" },
        { "skl", "cpu/event=0xbb,umask=1,offcore_rsp=0x10001/",
          "OFFCORE_RESPONSE.DEMAND_DATA_RD.ANY_RESPONSE" },
        { "skl", "0x513f24", "L2_RQSTS.MISS:u" },
        { "skl", "0x023f24", "L2_RQSTS.MISS:k" },
        { "skl", "0x03c73f24", "L2_RQSTS.MISS:u:k:c=3:i:e" },
        { "skl", "0x100413f24", "L2_RQSTS.MISS:u:intx" },
        { "skl", "0x4109d1", "MEM_LOAD_RETIRED:L1_HIT:L1_MISS:u" },
        { "skl", "0x0141010e", "UOPS_ISSUED.ANY:u:c=1" },
        { "skl", "0x01c1010e", "UOPS_ISSUED.STALL_CYCLES:u" },
        { "skl", "0x4101b7", ANY_OFFCORE ":u needs OFFCORE_RSP0" },
        { "skl", "r1bb", ANY_OFFCORE " needs config1" },
        { "skl", "cpu/event=0xb7,umask=1/", ANY_OFFCORE " needs config1" },
        { "skl", "cpu/event=0xb7,umask=1,offcore_rsp=0/", "cpu/OFFCORE_RESPONSE,config1=0x0/" },
        { "skl", "cpu/event=0xc6,umask=1,frontend=0/", "none !1c6" },
        { "skl", "cpu/event=0x24,umask=0x3f,config1=0/", "L2_RQSTS.MISS" },
        { "skl", "cpu/event=0x24,umask=0x3f,period=1000/", "L2_RQSTS.MISS" },
        { "skl", "0x593f24", "~L2_RQSTS.MISS:u !80000" },
        { "skl", "r8000000000003f24", "~L2_RQSTS.MISS !8000000000000000" },
        { "skl", "0x4381d1", "~MEM_LOAD_RETIRED.L1_HIT:u:k !8000" },
        { "skl", "0x024399ff", "none !99ff" },
        { "icl", "0x610151", "~L1D.REPLACEMENT:u !200000" }, /* Ice Lake has no AnyThread */
        { "zen4", "0x4300c0", "ex_ret_instr:u:k" },
        { "zen4", "0x100004100c0", "ex_ret_instr:u:mg" },
        { "zen4", "0xf004000ff", "merge" },
        { "arm_n1", "r3", "L1D_CACHE_REFILL" },
        { "arm_n1", "0x80000003", "L1D_CACHE_REFILL:u" },
        { "arm_n1", "0x48000008", "INST_RETIRED:k:h" },
        { "itanium2", "0x1228", "CPU_CYCLES:u" },
        { "itanium2", "0x3001228", "~CPU_CYCLES:u !3000000" }, /* no instruction set */
        { "netburst", "0x04000204", "instr_retired:NBOGUSNTAG:u" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

static void pairs_name_the_event_of_each_counter(void **state)
{
    static const struct row rows[] = {
        { "skl", "0x187=0x4101bb, 0x1a7 = 0x10001",
          "1 OFFCORE_RESPONSE.DEMAND_DATA_RD.ANY_RESPONSE:u" },
        { "skl", "0x187=0x4101bb 0x1a6=0x10001", "1 " ANY_OFFCORE ":u needs OFFCORE_RSP1 !10001" },
        { "skl", "0x186=0x4101b7 0x1a6=0x10345", "0 cpu/OFFCORE_RESPONSE,config1=0x10345/u" },
        { "skl", "0x186=0x4101bb 0x1a7=0x10345", "0 cpu/OFFCORE_RESPONSE,config1=0x10345/u" },
        { "skl", "0x186=0x4101b7 0x1a6=0x12345", "0 none !1b7 !12345" }, /* bit 13 can fault */
        { "skl", "perfevtsel7=0x413f24 0x18d=0x413f24 0x38f=0xff 0x186=0", "7 L2_RQSTS.MISS:u" },
        { "skl", "0x186=0x4101d1 0x3f1=1", "0 MEM_LOAD_RETIRED.L1_HIT:u:precise=1" },
        { "skl", "0x186=0x413f24 0x3f1=1", "0 ~L2_RQSTS.MISS:u !1" },
        { "skl", "0x189=0x4101cd 0x3f6=32 0x3f1=0x800000008",
          "3 MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32:u" },
        { "core", "FIXED_CTRL=0x9a3",
          "16 INSTRUCTIONS_RETIRED:u:k; 17 UNHALTED_CORE_CYCLES:u; 18 "
          "UNHALTED_REFERENCE_CYCLES:k" },
        { "core", "0x38d=0x60", "17 ~UNHALTED_CORE_CYCLES:u !40" },
        { "core", "0x38d=0x2008", " !2000" },
        { "nhm", "0x186=0x4101b7 0x1a6=0x4002", "0 OFFCORE_RESPONSE_0:DEMAND_RFO.LOCAL_DRAM:u" },
        { "nhm", "0x186=0x4101b7 0x1a6=0x400a", "0 OFFCORE_RESPONSE_0:DMND_RFO:WB:LOCAL_DRAM:u" },
        { "atom", "0x186=0x410707", "0 PREFETCH:PREFETCHT0:SW_L2:u" },
        { "nhm", "0x395=1", "20 UNC_CLK_UNHALTED:u:k" },
        { "p6", "0x186=0x400000 0x187=0x100c0", "1 INST_RETIRED:u" },
        { "zen4", "0xc0010202=0xf004000ff 0xc0010200=0x411f03",
          "0 fp_ret_sse_avx_ops.all:u; 1 merge" },
        { "zen4", "0xc0010204=0x411f03", "2 fp_ret_sse_avx_ops.all:u needs PERFSEL3" },
        { "zen4", "0xc0010202=0x411f03", "1 none !1f03" }, /* a pair starts on an even counter */
        { "fam10h", "IBSOPCTL=0xa1000", "9 IBSOP_EVENT:UOPS" },
        { "netburst", "0x3b8=0x04000204 0x36c=0x39000", "6 instr_retired:NBOGUSNTAG:u" },
        { "netburst", "0x3b8=0x04000204", "instr_retired:NBOGUSNTAG:u" },
        { "netburst", "0x36c=0x39000", "6 none !38000" },
        { "itanium2", "6=0x1221", "6 CPU_CYCLES:k" },
        { "arm_n1", "31=0 PMEVTYPER2_EL0=0x40000008 PMCR_EL0=1",
          "2 INST_RETIRED:k; 31 CPU_CYCLES:u:k" },
        { "arm_n1", "2=0x80000008 3=0x800001e", "2 INST_RETIRED:u; 3 CHAIN:u:k:h" },
        { "spr", "0x186=0x518203 0x187=0x4101cd 0x3f6=32 0x3f1=2",
          "0 LD_BLOCKS.STORE_FORWARD:u; 1 MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32:u" },
        { "spr", "0x186=0x518203 0x187=0x4004101cd 0x3f6=32 0x3f1=2 0x3f2=1",
          "0 LD_BLOCKS.STORE_FORWARD:u; 1 MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32:u" },
        { "icl", "0x38d=0x100000002 0x3f1=0x100000000 0x3f2=2",
          "16 INSTRUCTIONS_RETIRED:u:precise=1" },
        { "ptl_cgc", "0x1905=0x4100c4 0x1907=0xa0000000fffffc18 0x390=0x40000000000002",
          "1 BRANCH_INSTRUCTIONS_RETIRED:u:precise=1" },
        { "ptl_cgc", "0x38d=2 0x1983=0x8000000000000000", "16 INSTRUCTIONS_RETIRED:u:precise=1" },
        { "ptl_cgc", "0x1901=0x5100c4 0x1903=0", "0 BRANCH_INSTRUCTIONS_RETIRED:u" },
        /* No event string sets a branch filter. */
        { "spr", "0x186=0x5100c4 0x14cf=32 0x14ce=0x7f0005 0x1d9=0x800",
          "0 BRANCH_INSTRUCTIONS_RETIRED:u !7f0004" },
        { "zen4", "0xc0010200=0x510076 0xc000010e=1 0xc000010f=0x40", "0 ls_not_halted_cyc:u !1" },
        { "arm_n1", "31=0 PMINTENSET_EL1=0x80000000 PMOVSCLR_EL0=1", "31 CPU_CYCLES:u:k" },
        { "netburst", "0x3cc=0x10000204", "front_end_event:NBOGUS:u" },
        { "arm_n1", "0=0xc0000000", " !c0000000" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

static void whole_codes_name_their_events(void **state)
{
    static const struct row rows[] = {
        { "power10", "re0140000000c040", "PM_DATA_FROM_DL2" },
        { "power10", "cpu/event=0x401e0,thresh_sel=1,thresh_cmp=1024/k",
          "PM_MRK_INST_CMPL:k:thresh_sel=1:thresh_cmp=1024" },
        { "power9", "r67200401e0", "PM_MRK_INST_CMPL:thresh_sel=1:thresh_start=6:thresh_stop=7" },
        { "power9", "cpu/pmc=4,mark=1,pmcxsel=0xe0/", "PM_MRK_INST_CMPL" },
        { "power10", "0x600f4", "cycles" },
        { "power10", "r2", "=~PM_RUN_INST_CMPL" }, /* its alternative */
        { "power9", "r2001e", "=~PM_CYC" },        /* held to counter 2 */
        { "power10", "rf0", "none !f0" },          /* PM_CYC on counter 1 alone */
        { "u74", "r4300", "+~CONDITIONAL_BRANCH_RETIRED" },
        { "u74", "0x8000000000000005", "FW_SET_TIMER" },
        { "p650", "0:1", "instructions" },
        { "p650", "r165", "CORE_CLOCK_CYCLES" },
        { "p650", "0x6000000000000165", "CORE_CLOCK_CYCLES:u" },
        { "z16", "33", "PROBLEM_STATE_INSTRUCTIONS" },
        { "z16", "cpum_cf::r21", "PROBLEM_STATE_INSTRUCTIONS" },
        { "z16", "cpum_cf::CPU_CYCLES", "CPU_CYCLES" },
        { "z16", "cpum_cf/event=0/u", "PROBLEM_STATE_CPU_CYCLES:u" },
        { "apple_m1", "r8c", "INST_ALL" },
        { "apple_m4", "r8:k", "INST_ALL:k" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

static void shared_registers_name_the_event_of_each_counter(void **state)
{
    static const struct row rows[] = {
        { "power9", "MMCR1=0x1e020000 MMCRA=0 MMCR2=0x8221000000000000",
          "1 PM_CYC:u; 2 PM_INST_CMPL:k" },
        { "power9", "798=0x1e", "4 PM_CYC needs MMCR2" },
        { "power9", "MMCR2=0x8200000000000000", "1 none needs MMCR1" },
        { "power9", "MMCR0=0x06004000 MMCRA=0 MMCR2=0x41000",
          "5 PM_RUN_INST_CMPL:u:k:h; 6 PM_RUN_CYC:u" },
        { "power9", "MMCR0=0x80000010", " !80000000" }, /* frozen */
        { "power9", "MMCR1=0x1e000000 MMCRA=1 MMCR2=0", "1 ~PM_CYC:u:k:h !1" },
        /* 1024 is 64 times 4 squared. */
        { "power10", "MMCR1=0xe0 MMCRA=0x48000000010001 MMCR2=0 MMCR3=0",
          "4 PM_MRK_INST_CMPL:u:k:h:thresh_sel=1:thresh_cmp=1024" },
        { "power10", "MMCR1=0xc000000040000000 MMCRA=0 MMCR2=0 MMCR3=0xe014000000000000",
          "1 PM_DATA_FROM_DL2:u:k:h" },
        /* On POWER8 every event of counters 1 to 4 has the threshold. */
        { "power8", "MMCR1=0x1e020000 MMCRA=0x10000 MMCR2=0",
          "1 PM_CYC:u:k:h:thresh_sel=1; 2 PM_INST_CMPL:u:k:h:thresh_sel=1" },
        { "apple_m1", "PMCR1=0x8100 PMESR1=0x8c00", "0 CORE_ACTIVE_CYCLE:u; 7 INST_ALL:u" },
        { "apple_m1", "PMCR1=0x400 PMESR0=0x8c", "2 none !400 !8c" }, /* only counter 7 takes it */
        { "apple_m4", "PMCR1=0x2000000000000 PMESR1=0x11000000000000", "9 CORE_ACTIVE_CYCLE:k" },
        { "p650", "0x323=0xdc00000000000165", "3 CORE_CLOCK_CYCLES:k:mh" },
        { "p650", "mhpmevent4=0x7000000000000165", "4 CORE_CLOCK_CYCLES:u:k:mg" },
        { "u74", "mhpmevent3=0x4000000000000200", "3 none !4000000000000200" }, /* no filter */
        { "ax45", "mhpmevent3=0x10 0x7d1=8 0x7d2=0 0x7d3=8", "3 cycle_count:k" },
        { "arm_ac9", "PMEVTYPER0=0x80000068", "0 ~INST_OUT_OF_RENAME_STAGE:u:k !80000000" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

static void what_has_no_meaning_is_refused_with_the_cause(void **state)
{
    static const struct row rows[] = {
        { "power9", "r7001e", "a counter above 6" },
        { "power10", "cpu/event=0x401e0,thresh_cmp=257/", "a power of 4" },
        { "u74", "r77", "no event with this code" },
        { "z16", "511", "no event with this code" },
        { "z16", "r2:u", "every privilege level" },
        { "z16", "LCCTL=0x20002", "selects an event" },
        { "riscv", "mhpmevent3=1", "selects an event" },
    };
    struct pfmx_error error;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (!pfmx_decode(expect_pmu(row->pmu), row->text, NULL, &decoding, &error) ||
            !strstr(error.message, row->want))
            fail_msg("%s %s: it is not refused for \"%s\"", row->pmu, row->text, row->want);
    }
}

static void a_value_without_a_name_has_a_raw_spelling(void **state)
{
    char name[64];

    (void)state;
    decode("skl", "0x024299ff");
    assert_true(decoding.counters[0].has_raw);
    pfmx_event_format(expect_pmu("skl"), &decoding.counters[0].raw, NULL, name, sizeof name);
    assert_string_equal(name, "r20099ff:k");
    decode("skl", "0x4a99ff");
    assert_false(decoding.counters[0].has_raw);
}

static void reserved_words_come_back_zero(void **state)
{
    static const struct pfmx_decoding zero;

    (void)state;
    mark_untouched(&decoding, sizeof decoding);
    decode("skl", "0x186=0x513f24");
    assert_memory_equal(decoding.reserved_words, zero.reserved_words, sizeof zero.reserved_words);
    assert_memory_equal(decoding.registers[0].reserved_words, zero.registers[0].reserved_words,
                        sizeof zero.registers[0].reserved_words);
    assert_memory_equal(decoding.counters[0].reserved_words, zero.counters[0].reserved_words,
                        sizeof zero.counters[0].reserved_words);
}

static void matches_past_the_limit_are_counted(void **state)
{
    (void)state;
    decode("clx", "0x4101b7");
    assert_int_equal(decoding.counters[0].match_count, PFMX_MAX_SPELLINGS);
    assert_true(decoding.counters[0].left_out > 1000);
}

static void fields_come_from_the_lowest(void **state)
{
    static const struct row rows[] = {
        { "core", "0x02c5412e",
          "event=2e umask=41 usr=1 os=0 edge=1 int=0 any=0 en=1 inv=1 cmask=2 " },
        { "zen4", "r1000012c2", "event=1c2 umask=12 edge=0 inv=0 cmask=0 " },
        { "core", "0x38d=0x9a3", "os=5 usr=3 any=0 int=6 " },
        { "arm_n1", "0x80004004",
          "event=4004 nsh=0 u=0 p=1 threshold=0 threshold_count=0 threshold_compare=0 " },
        { "skl", "0x1a6=1", "" },
    };
    struct pfmx_field field;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        char got[PFMX_MAX_TEXT] = "";

        decode(row->pmu, row->text);
        for (unsigned i = 0; pfmx_decoded_field(expect_pmu(row->pmu), &decoding, 0, i, &field); i++)
            add(got, "%s=%" PRIx64 " ", field.name, field.value);
        assert_string_equal(got, row->want);
    }
    assert_false(pfmx_decoded_field(expect_pmu("skl"), &decoding, 1, 0, &field));
    assert_false(pfmx_decoded_field(NULL, &decoding, 0, 0, &field));
}

static void bad_text_is_refused_and_marked(void **state)
{
    static const struct {
        const char *pmu, *text;
        enum pfmx_status status;
        const char *marked;
    } rows[] = {
        { "skl", " , ", PFMX_E_SYNTAX, "" },
        { "skl", "", PFMX_E_SYNTAX, "" },
        { "skl", "513f24", PFMX_E_SYNTAX, "513f24" },
        { "skl", "0x10000000000000000", PFMX_E_SYNTAX, "0x10000000000000000" },
        { "skl", "0x1 0x2", PFMX_E_SYNTAX, "0x1" },
        { "skl", "=1", PFMX_E_SYNTAX, "=1" },
        { "skl", "0xc1=5", PFMX_E_SYNTAX, "0xc1" },
        { "skl", "0=5", PFMX_E_SYNTAX, "0" },
        { "skl", "0x100000186=5", PFMX_E_SYNTAX, "0x100000186" },
        { "skl", "0x186=1.5", PFMX_E_SYNTAX, "1.5" },
        { "skl", "0x186=1 PERFEVTSEL0=2", PFMX_E_SYNTAX, "PERFEVTSEL0" },
        { "skl", "reg", PFMX_E_EVENT, "reg" },
        { "skl", "r3c:u,rc0", PFMX_E_SYNTAX, "rc0" },
        { "skl", "cpu/evnt=1/", PFMX_E_MASK, "evnt" },
        { "skl", "r3c:u=0", PFMX_E_MODIFIER, "" },
        { "nhm", "cpu/UNC_CLK_UNHALTED/", PFMX_E_UNSUPPORTED, "" },
        { "itanium2", "r12", PFMX_E_UNSUPPORTED, "" },
    };
    struct pfmx_error error;

    (void)state;
    mark_untouched(&decoding, sizeof decoding);
    FOR_EACH_ROW(row, rows) {
        if (pfmx_decode(expect_pmu(row->pmu), row->text, NULL, &decoding, &error) != row->status ||
            error.length != strlen(row->marked) ||
            memcmp(row->text + error.offset, row->marked, error.length) != 0)
            fail_msg("%s %s: %s", row->pmu, row->text, error.message);
    }
    assert_true(is_untouched(&decoding, sizeof decoding));
}

/* For each value: "GROUP:" if it is in one, then its best match, or "!" and the faulty text. */
static void a_list_is_decoded_value_by_value(void **state)
{
    static const struct {
        const char *pmus[2], *list, *want;
    } rows[] = {
        { { "skl" }, "r3f24, r2c2:u ", "L2_RQSTS.MISS|UOPS_RETIRED.RETIRE_SLOTS:u|" },
        { { "spr" },
          "td{r400:u,r8000}:k,{0x8100}",
          "1:TOPDOWN.SLOTS:u:k|1:topdown-retiring:k|2:topdown-bad-spec|" },
        { { "skl" }, "cpu/event=0x24,umask=0x3f/u,0x523f24", "L2_RQSTS.MISS:u|L2_RQSTS.MISS:k|" },
        { { "skl" }, "r3f24,r3g,,r3f24:c=256,r3f24", "L2_RQSTS.MISS|!r3g|!|!256|L2_RQSTS.MISS|" },
        { { "skl" }, "{r3f24,r3f24}:z,r3f24", "1:!z|1:!z|L2_RQSTS.MISS|" },
        { { "skl" }, "r3f24,{r3c,rc0", "L2_RQSTS.MISS|!{|" },
        { { "skl" }, "0x186=0x413f24,0x3f1=0", "L2_RQSTS.MISS:u|" },
        { { "skl" }, "r3c,0x186=0x413f24", "!r3c|" },
        { { "adl_glc", "adl_grt" },
          "cpu_core/config=0x8000/,r3c,cpu/event=0x3c/,adl_grt::r0171,task-clock",
          "topdown-retiring|!r3c|!cpu/event=0x3c/|TOPDOWN_FE_BOUND.CISC|task-clock|" },
        { { "adl_glc", "adl_grt" },
          "{cycles,TOPDOWN_FE_BOUND.CISC}:k,{slots}",
          "1:CPU_CLK_UNHALTED.THREAD:k|1:CPU_CLK_UNHALTED.CORE:k|1:TOPDOWN_FE_BOUND.CISC:k|"
          "2:TOPDOWN.SLOTS|" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_part parts[] = { { .pmu = expect_pmu(row->pmus[0]) },
                                           { .pmu = pfmx_pmu_find(row->pmus[1]) } };
        struct pfmx_value value = { .is_last = false };
        struct pfmx_error error;
        char got[PFMX_MAX_TEXT] = "", name[256];

        while (!value.is_last) {
            enum pfmx_status status =
                pfmx_decode_next(parts, row->pmus[1] ? 2 : 1, row->list, &value, &decoding, &error);

            if (value.group)
                add(got, "%u:", value.group);
            if (status) {
                add(got, "!%.*s|", (int)error.length, row->list + error.offset);
                continue;
            }
            pfmx_event_name(parts[value.part].pmu, &decoding.counters[0].matches[0], name,
                            sizeof name);
            add(got, "%s|", name);
        }
        if (strcmp(got, row->want) != 0)
            fail_msg("%s: got \"%s\", want \"%s\"", row->list, got, row->want);
        assert_int_equal(pfmx_decode_next(parts, 1, row->list, &value, &decoding, NULL),
                         PFMX_E_ARGUMENT);
    }
}

static void bad_arguments_are_refused(void **state)
{
    const struct pfmx_pmu *skl = expect_pmu("skl");
    const struct pfmx_register pmcs[] = {
        { .number = 0 }, { .number = 0 }, { .number = 12 }, { .number = 200 }
    };
    char text[PFMX_MAX_TEXT + 2] = "";

    (void)state;
    memset(text, ' ', sizeof text - 1);
    assert_int_equal(pfmx_decode(skl, text, NULL, &decoding, NULL), PFMX_E_LIMIT);
    assert_int_equal(pfmx_decode(NULL, "1", NULL, &decoding, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode(skl, NULL, NULL, &decoding, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode(skl, "1", NULL, NULL, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode(skl, "1", TARGET(.counters = 30), &decoding, NULL), PFMX_E_OPTION);
    assert_int_equal(pfmx_decode(skl, "1", OPTIONS(.reserved_words[6] = 1), &decoding, NULL),
                     PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode_registers(skl, NULL, 1, NULL, &decoding, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode_registers(skl, pmcs, 0, NULL, &decoding, NULL), PFMX_E_SYNTAX);
    assert_int_equal(pfmx_decode_registers(skl, pmcs, 2, NULL, &decoding, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode_registers(skl, pmcs + 2, 1, NULL, &decoding, NULL),
                     PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_decode_registers(skl, pmcs + 3, 1, NULL, &decoding, NULL),
                     PFMX_E_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(selects_and_codes_name_their_events),
        cmocka_unit_test(pairs_name_the_event_of_each_counter),
        cmocka_unit_test(whole_codes_name_their_events),
        cmocka_unit_test(shared_registers_name_the_event_of_each_counter),
        cmocka_unit_test(what_has_no_meaning_is_refused_with_the_cause),
        cmocka_unit_test(a_value_without_a_name_has_a_raw_spelling),
        cmocka_unit_test(reserved_words_come_back_zero),
        cmocka_unit_test(matches_past_the_limit_are_counted),
        cmocka_unit_test(fields_come_from_the_lowest),
        cmocka_unit_test(bad_text_is_refused_and_marked),
        cmocka_unit_test(a_list_is_decoded_value_by_value),
        cmocka_unit_test(bad_arguments_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
