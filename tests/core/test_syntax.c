/* Every spelling of an event, and every way to misspell one. */
#include "support/expect.h"

#include <stdio.h>
#include <string.h>

struct spelling {
    const char *pmu, *text;
    uint64_t config, config1;
    const char *letters;   /* perf's, in the order ukhGHp */
    const char *canonical; /* NULL where it is of no interest */
};

static const struct spelling spellings[] = {
    /* Names */
    { "skl", "L2_RQSTS.MISS", 0x3f24, 0, "u", "L2_RQSTS:MISS:u" },
    { "skl", "l2_rqsts:miss", 0x3f24, 0, "u", "L2_RQSTS:MISS:u" },
    { "skl", " \tL2_RQSTS:MISS\r\n", 0x3f24, 0, "u", NULL },
    { "skl", "skl::L2_RQSTS:MISS", 0x3f24, 0, "u", "L2_RQSTS:MISS:u" },
    { "skl", "KabyLake::L2_RQSTS.MISS.k", 0x3f24, 0, "k", NULL },
    { "skl", "L2_RQSTS:k:MISS:MISS", 0x3f24, 0, "k", "L2_RQSTS:MISS:k" },
    { "lnl_lnc", "lunarlake-p-core::BR_INST_RETIRED.COND_TAKEN_FWD", 0x100000000c4, 0, "u", NULL },
    { "skl", "CYCLE_ACTIVITY.STALLS_MEM_ANY", 0x140014a3, 0, "u", NULL },
    { "skl", "CYCLE_ACTIVITY.STALLS_MEM_ANY:c=20", 0x140014a3, 0, "u", NULL },
    { "skl", "INST_RETIRED:ANY:c=1", 0x10000c0, 0, "u", "INST_RETIRED:ANY:u:c=1" },
    { "skl", "CPU_CLK_UNHALTED.THREAD_ANY", 0x20003c, 0, "u", NULL },
    { "spr", "INST_RETIRED.PREC_DIST", 0x100, 0, "u", NULL },
    { "spr", "TOPDOWN.SLOTS", 0x400, 0, "u", NULL },
    { "lnl_skt", "TOPDOWN_RETIRING.ALL", 0x2c2, 0, "u", NULL },
    { "zen4", "ic_tag_hit_miss.all_instruction_cache_accesses", 0x100001f8e, 0, "u", NULL },
    { "arm_n1", "neoverse-n1::inst_retired", 0x8, 0, "u", "INST_RETIRED:u" },
    /* The longest mask wins, and a mask beats a modifier. */
    { "spr", "OCR.DEMAND_RFO.L3_HIT", 0x12a, 0x3f803c0002, "u", NULL },
    { "spr", "OCR:DEMAND_RFO:L3_HIT:SNOOP_HITM", 0x12a, 0x10003c0002, "u", NULL },
    { "spr", "OCR:DEMAND_RFO_L3_HIT:k", 0x12a, 0x3f803c0002, "k", "OCR:DEMAND_RFO.L3_HIT:k" },
    { "hsw", "L2_LINES_IN:E", 0x4f1, 0, "u", NULL },
    { "hsw", "L2_LINES_IN:I:e=1", 0x401f1, 0, "u", "L2_LINES_IN:I:u:e=1" },
    /* Offcore parts */
    { "glm", "OFFCORE_RESPONSE:request=DEMAND_RFO:response=ANY_RESPONSE", 0x1b7, 0x10002, "u",
      NULL },
    { "glm", "OFFCORE_RESPONSE:request=DEMAND_RFO:response=L2_HIT:k", 0x1b7, 0x40002, "k",
      "OFFCORE_RESPONSE:DEMAND_RFO.L2_HIT:k" },
    { "glm", "offcore_response:response=outstanding:request=demand_rfo:request=demand_data_rd",
      0x1b7, 0x4000000003, "u", NULL },
    { "knl", "OFFCORE_RESPONSE:response=ANY_RESPONSE:request=PARTIAL_WRITES", 0x2b7, 0x10100, "u",
      NULL },
    /* Load latency */
    { "skl", "MEM_TRANS_RETIRED:LOAD_LATENCY", 0x1cd, 3, "up", NULL },
    { "skl", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=65535:pp", 0x1cd, 65535, "upp", NULL },
    { "skl", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8:ldlat=8", 0x1cd, 8, "up", NULL },
    { "ptl_dkt", "MEM_UOPS_RETIRED.LOAD_LATENCY", 0x5d0, 1, "up", NULL },
    { "ptl_dkt", "MEM_UOPS_RETIRED.LOAD_LATENCY:ldlat=0x20", 0x5d0, 32, "up", NULL },
    /* Numbers as masks */
    { "skl", "L2_RQSTS:0x3F", 0x3f24, 0, "u", "r3f24:u" },
    { "lnl_lnc", "L2_RQSTS:0X1ff:k", 0x1000000ff24, 0, "k", NULL },
    { "core", "PAGE_WALKS:0x2", 0x20c, 0, "u", "PAGE_WALKS:CYCLES:u" },
    { "core", "RS_UOPS_DISPATCHED_CYCLES:0x5", 0x5a1, 0, "u",
      "RS_UOPS_DISPATCHED_CYCLES:PORT_0:PORT_2:u" },
    { "core", "PAGE_WALKS:0x7", 0x70c, 0, "u", "r70c:u" },
    /* Several masks */
    { "skl", "L2_RQSTS:RFO_MISS:CODE_RD_MISS", 0x2624, 0, "u", "L2_RQSTS:CODE_RD_MISS:RFO_MISS:u" },
    { "skl", "L2_RQSTS:RFO_HIT:RFO_MISS", 0xe224, 0, "u", NULL },
    { "zen4", "ls_dispatch:ld_dispatch:store_dispatch", 0x329, 0, "u", NULL },
    { "nhm", "L1D_CACHE_LD:E_STATE:I_STATE:c=1", 0x1000540, 0, "u", NULL },
    { "core", "L2_LD:I_STATE", 0x4129, 0, "u", NULL },
    { "core", "L2_LD:BOTH_CORES", 0xcf29, 0, "u", NULL },
    /* Letters and modifiers */
    { "skl", "L2_RQSTS.MISS:ku", 0x3f24, 0, "uk", "L2_RQSTS:MISS:u:k" },
    { "skl", "L2_RQSTS.MISS:K:hv", 0x3f24, 0, "kh", NULL },
    { "skl", "L2_RQSTS.MISS:u=0:k=y", 0x3f24, 0, "k", "L2_RQSTS:MISS:k" },
    { "skl", "L2_RQSTS.MISS:e=t:I=F:t=n:c=0", 0x43f24, 0, "u", "L2_RQSTS:MISS:u:e" },
    { "skl", "L2_RQSTS.MISS:C=0xff:I:e:t", 0xffa43f24, 0, "u", "L2_RQSTS:MISS:u:c=255:i:e:t" },
    { "skl", "L2_RQSTS.MISS:c=010:c=10", 0xa003f24, 0, "u", NULL },
    { "skl", "L2_RQSTS.MISS:intx:intxcp", 0x300003f24, 0, "u", NULL },
    { "lnl_lnc", "L2_RQSTS.MISS:c=2:eq", 0x1002003f24, 0, "u", NULL },
    { "skl", "MEM_LOAD_RETIRED.L1_HIT:upp", 0x1d1, 0, "upp",
      "MEM_LOAD_RETIRED:L1_HIT:u:precise=2" },
    { "skl", "MEM_LOAD_RETIRED.L1_HIT:precise=3", 0x1d1, 0, "uppp", NULL },
    { "skl", "cycles:G", 0x3c, 0, "uG", NULL },
    { "skl", "cycles:H", 0x3c, 0, "uH", NULL },
    { "zen4", "cycles:g", 0x76, 0, "uG", NULL },
    { "zen4", "cycles:mh:mg", 0x76, 0, "u", NULL },
    { "arm_n1", "cycles:h", 0x11, 0, "h", "CPU_CYCLES:h" },
    /* perf's slash form */
    { "skl", "cpu/event=0x24,umask=0x3f/", 0x3f24, 0, "u", "r3f24:u" },
    { "skl", "cpu/umask=63, event=36 ,cmask=2,inv,edge=0/k", 0x2803f24, 0, "k", NULL },
    { "skl", "cpu/event=0x3c,any,cmask/", 0x120003c, 0, "u", NULL },
    { "skl", "cpu/event=0x3c,in_tx=1,in_tx_cp=1/uH", 0x30000003c, 0, "uH", NULL },
    { "skl", "cpu/config=0x140014a3,name=stalls.mem,period=1000/", 0x140014a3, 0, "u", NULL },
    { "skl", "cpu/event=0x3c,name='a,b/c'/k", 0x3c, 0, "k", NULL },
    { "skl", "cpu/l2_rqsts.miss,cmask=1/uk", 0x1003f24, 0, "uk", NULL },
    { "skl", "cpu/branch-misses/", 0xc5, 0, "u", NULL },
    { "skl", "cpu/event=0xb7,umask=1,offcore_rsp=0x10002,cmask=2/kG", 0x20001b7, 0x10002, "kG",
      "cpu/config=0x1b7,config1=0x10002,cmask=2/kG" },
    { "skl", "cpu/OFFCORE_RESPONSE,config1=0x10002/", 0x1b7, 0x10002, "u",
      "cpu/OFFCORE_RESPONSE,config1=0x10002/u" },
    { "skl", "cpu/event=0xb7,umask=1,offcore_rsp=0/", 0x1b7, 0, "u", NULL },
    { "skl", "cpu/event=0xc6,umask=1,frontend=0x12/pp", 0x1c6, 0x12, "upp", NULL },
    { "skl", "cpu/event=0xcd,umask=1,ldlat=30/", 0x1cd, 30, "up", NULL },
    { "lnl_lnc", "cpu_core/event=0xc4,umask=0x100/", 0x100000000c4, 0, "u", NULL },
    { "lnl_skt", "cpu/event=0x3c/", 0x3c, 0, "u", NULL },
    { "zen4", "cpu/event=0x18e,umask=0x1f/", 0x100001f8e, 0, "u", NULL },
    { "arm_n1", "armv8_neoverse_n1/event=0x4000/k", 0x4000, 0, "k", NULL },
    /* Raw codes */
    { "skl", "r140014A3:k", 0x140014a3, 0, "k", "r140014a3:k" },
    { "skl", "r0000000000533f24", 0x3f24, 0, "uk", "r3f24:u:k" },
    { "skl", "r0ef", 0xef, 0, "u", "r0ef:u" },
    { "zen4", "r100001f8e:uk", 0x100001f8e, 0, "uk", NULL },
    { "arm_ac53", "rc0", 0xc0, 0, "u", NULL },
};

static void check_perf(const struct spelling *row, const char *text)
{
    struct pfmx_perf perf = expect_config(row->pmu, text, NULL).events[0].perf;
    char letters[16];

    snprintf(letters, sizeof letters, "%s%s%s%s%s%.*s", perf.exclude_user ? "" : "u",
             perf.exclude_kernel ? "" : "k", perf.exclude_hv ? "" : "h",
             perf.exclude_host ? "G" : "", perf.exclude_guest ? "H" : "", perf.precise_ip, "ppp");
    if (!perf.valid || perf.config != row->config || perf.config1 != row->config1 ||
        strcmp(letters, row->letters) != 0)
        fail_msg("%s %s: config %#" PRIx64 ", config1 %#" PRIx64 ", %s", row->pmu, text,
                 perf.config, perf.config1, letters);
}

static void each_spelling_and_its_canonical_form_give_the_vendors_values(void **state)
{
    (void)state;
    FOR_EACH_ROW(row, spellings) {
        struct pfmx_event event;
        char canonical[256];

        check_perf(row, row->text);
        assert_int_equal(pfmx_event_parse(expect_pmu(row->pmu), row->text, &event, NULL), PFMX_OK);
        pfmx_event_format(expect_pmu(row->pmu), &event, NULL, canonical, sizeof canonical);
        if (row->canonical)
            assert_string_equal(canonical, row->canonical);
        check_perf(row, canonical);
    }
}

/* The part of the text that the error must point at is in brackets. */
static const struct misspelling {
    const char *pmu, *marked;
    enum pfmx_status status;
    const char *words;
} misspellings[] = {
    { "skl", "[]", PFMX_E_SYNTAX, "no event is named" },
    { "skl", "[]:u", PFMX_E_SYNTAX, "a name is missing" },
    { "skl", "skl::[]", PFMX_E_SYNTAX, "a name is missing" },
    { "skl", "cycles:[]", PFMX_E_SYNTAX, "a name is missing" },
    { "skl", "cycles,[],branches", PFMX_E_SYNTAX, "a name is missing" },
    { "skl", "cycles,[]", PFMX_E_SYNTAX, "a name is missing" },
    { "skl", "cycles [branches],instructions", PFMX_E_SYNTAX, "unexpected \"branches\"" },
    { "skl", "[{]cycles}", PFMX_E_SYNTAX, "a set has no groups" },
    { "nhm", "[MEM_INST_RETIRED:LATENCY_ABOVE_THRESHOLD:precise=0]", PFMX_E_MODIFIER,
      "only with PEBS on" },
    { "skl", "cycles[\033\xff]", PFMX_E_SYNTAX, "unexpected \"??\"" },
    { "skl", "cycles:c=[-1]", PFMX_E_SYNTAX, "\"-1\" is not a decimal or 0x number" },
    { "skl", "cycles:c=[]", PFMX_E_SYNTAX, "is not a decimal" },
    { "skl", "cycles:c=[y]", PFMX_E_SYNTAX, "is not a decimal" },
    { "skl", "cycles:c=[18446744073709551617]", PFMX_E_SYNTAX, "at most 64 bits" },
    { "skl", "cycles:[c]", PFMX_E_SYNTAX, "\"c\" needs a value" },
    { "skl", "L2_RQSTS:[0x]", PFMX_E_SYNTAX, "is not a decimal" },
    { "skl", "cpu/event=0x85,umask=0x10[]", PFMX_E_SYNTAX, "the closing / is missing" },
    { "skl", "cpu/event=[0xzz]/", PFMX_E_SYNTAX, "\"0xzz\" is not" },
    { "skl", "cpu/event=1[;]umask=1/", PFMX_E_SYNTAX, "unexpected \";\"" },
    { "skl", "cpu/event=0x85/[q]", PFMX_E_SYNTAX, "unexpected \"q\"" },
    { "skl", "cpu/event=0x3c,name=foo [c]mask=2/", PFMX_E_SYNTAX, "unexpected" },
    { "skl", "cpu/umask=1[]/", PFMX_E_SYNTAX, "no event is named" },

    { "skl", "[hsw]::cycles", PFMX_E_PMU, "\"hsw\" does not name the PMU skl" },
    { "skl", "cycles,[nosuch]/event=1/", PFMX_E_PMU, "\"nosuch\"" },
    { "lnl_skt", "[cpu_core]/event=0x3c/", PFMX_E_PMU, "\"cpu_core\"" },
    { "arm_n1", "[cpu]/event=0x11/", PFMX_E_PMU, "\"cpu\"" },

    { "skl", "cycles, [L2_RQST].MISS", PFMX_E_EVENT, "skl has no event \"L2_RQST\"" },
    { "skl", "[rxyz]", PFMX_E_EVENT, "no event \"rxyz\"" },
    { "skl", "[ref]:k", PFMX_E_EVENT, "no event \"ref\"" },
    { "skl", "[r]", PFMX_E_EVENT, "no event \"r\"" },
    { "skl", "[r0000000000000003c]", PFMX_E_EVENT, "no event" },
    { "zen3", "[ref-cycles]", PFMX_E_EVENT, "no event \"ref-cycles\"" },

    { "skl", "L2_RQSTS:[MIS]:u", PFMX_E_MASK,
      "\"MIS\" is neither a mask of this event nor a modifier" },
    { "skl", "L2_RQSTS:MISS:[zz]=1", PFMX_E_MASK, "\"zz\"" },
    { "skl", "cycles:[UK]", PFMX_E_MASK, "\"UK\"" },
    { "skl", "CPU_CLK_UNHALTED:[0x1]", PFMX_E_MASK, "\"0x1\"" }, /* it has several codes */
    { "arm_n1", "INST_RETIRED:[0x1]", PFMX_E_MASK, "\"0x1\"" },
    { "skl", "cpu/event=0x24,[nosuch]=1/", PFMX_E_MASK,
      "\"nosuch\" is neither an event of skl nor a term" },
    { "skl", "cpu/event=0x3c,[invert]/", PFMX_E_MASK,
      "\"invert\" is neither an event of skl nor a term" },
    { "arm_n1", "armv8_pmuv3/event=1,[umask]=1/", PFMX_E_MASK, "\"umask\"" },

    { "core", "[PAGE_WALKS:u]", PFMX_E_MISSING_MASK, "needs a mask: COUNT, CYCLES" },
    { "skl", "[OFFCORE_RESPONSE]", PFMX_E_MISSING_MASK, "without a value" },
    { "clx", "[OCR]", PFMX_E_MISSING_MASK, " more" },
    { "glm", "[OFFCORE_RESPONSE:request=DEMAND_RFO]", PFMX_E_MISSING_MASK,
      "both a request and a response" },
    { "nhm", "[OFFCORE_RESPONSE_0:UNCORE_HIT]", PFMX_E_MISSING_MASK, "both a request" },

    { "zen4", "[fp_ops_retired_by_type:scalar_add:scalar_sub]", PFMX_E_MASK_COMBINATION,
      "something else" },
    { "skl", "[L2_RQSTS:RFO_MISS:DEMAND_DATA_RD_HIT]", PFMX_E_MASK_COMBINATION, "something else" },
    { "skl", "[BR_INST_RETIRED:ALL_BRANCHES:NEAR_CALL]", PFMX_E_MASK_COMBINATION,
      "something else" },
    { "lnl_skt", "[MACHINE_CLEARS:PAGE_FAULT:MEMORY_ORDERING_FAST]", PFMX_E_MASK_COMBINATION,
      "something else" },
    { "cwf", "[MACHINE_CLEARS:PAGE_FAULT:MEMORY_ORDERING_FAST]", PFMX_E_MASK_COMBINATION,
      "something else" },
    { "nhm", "[L1D_CACHE_LD:E_STATE:I_STATE]", PFMX_E_MASK_COMBINATION, "something else" },
    { "nhm", "[L1D_CACHE_LD:E_STATE:MESI:c=1]", PFMX_E_MASK_COMBINATION, "something else" },
    { "skl", "[CYCLE_ACTIVITY:STALLS_TOTAL:CYCLES_L2_MISS]", PFMX_E_MASK_COMBINATION,
      "different register settings" },
    { "skl", "[FRONTEND_RETIRED:L1I_MISS:DSB_MISS]", PFMX_E_MASK_COMBINATION,
      "different register settings" },
    { "knl", "[OFFCORE_RESPONSE:response=OUTSTANDING:request=PARTIAL_WRITES]",
      PFMX_E_MASK_COMBINATION, "different register settings" },

    { "glm", "OFFCORE_RESPONSE:request=DEMAND_RFO:[response=BOGUS]:u", PFMX_E_MASK, "neither" },
    { "skl", "OFFCORE_RESPONSE:[request=DEMAND_RFO:response=L3_HIT.NO]", PFMX_E_MASK, "neither" },
    { "itanium2", "CPU_CYCLES:ism=[3]", PFMX_E_RANGE, "0 to 2" },
    { "icl", "cycles:[t]", PFMX_E_MODIFIER, "icl has no modifier \"t\"" },
    { "zen4", "cycles:[ldlat]=3", PFMX_E_MODIFIER, "no modifier \"ldlat\"" },
    { "itanium2", "cycles:[up]", PFMX_E_MODIFIER, "no modifier \"up\"" },
    { "arm_n1", "cycles:[c]=1", PFMX_E_MODIFIER, "no modifier \"c\"" },
    { "skl", "cycles:c=1:[c]=2", PFMX_E_MODIFIER, "\"c\" contradicts an earlier value" },
    { "skl", "cycles:u=0:[uk]", PFMX_E_MODIFIER, "contradicts an earlier value" },
    { "skl", "cpu/event=1,[event]=2/", PFMX_E_MODIFIER, "contradicts an earlier value" },
    { "skl", "cpu/L2_RQSTS.MISS,[event]=1/", PFMX_E_MODIFIER, "contradicts" },
    { "skl", "cpu/cycles,[branches]/", PFMX_E_MODIFIER, "contradicts" },
    { "skl", "[cpu/r1b7,config1=1,offcore_rsp=2/]", PFMX_E_MODIFIER, "different values" },
    { "skl", "[CYCLE_ACTIVITY.STALLS_MEM_ANY:c=1]", PFMX_E_MODIFIER, "the event itself sets" },
    { "skl", "[CPU_CLK_UNHALTED.THREAD_ANY:t=0]", PFMX_E_MODIFIER, "the event itself sets" },
    { "skl", "[MEM_TRANS_RETIRED.LOAD_LATENCY_GT_8:ldlat=4]", PFMX_E_MODIFIER,
      "the event itself sets" },
    { "skl", "[cpu/FRONTEND_RETIRED.L1I_MISS,frontend=0x11/]", PFMX_E_MODIFIER,
      "the event itself sets" },
    { "skl", "[cpu/FRONTEND_RETIRED.L1I_MISS,frontend=0/]", PFMX_E_MODIFIER,
      "the event itself sets" },
    { "skl", "[cycles:ldlat=4]", PFMX_E_MODIFIER, "does not apply" },
    { "skl", "[cpu/event=0x3c,offcore_rsp=1/]", PFMX_E_MODIFIER, "does not apply" },
    { "skl", "branches, [cycles:u=0] ", PFMX_E_MODIFIER,
      "cycles:u=0: it would count at no privilege level" },
    { "skl", "[cycles:h]", PFMX_E_MODIFIER, "no privilege level" },
    { "skl", "[ref-cycles:c=1]", PFMX_E_MODIFIER, "no counter takes" },
    { "spr", "[TOPDOWN.SLOTS:e]", PFMX_E_MODIFIER, "no counter takes" },

    { "skl", "cycles:c=[256]", PFMX_E_RANGE, "\"256\" is out of range; give 0 to 255" },
    { "k8", "cycles:c=[300]:u", PFMX_E_RANGE, "out of range; give 0 to 3" },
    { "itanium2", "cycles:thres=[0x8]", PFMX_E_RANGE, "out of range; give 0 to 7" },
    { "nhm", "cpu/r100b,[ldlat]/", PFMX_E_RANGE, "out of range; give 3 to 65535" },
    { "skl", "cycles:u=[2]", PFMX_E_RANGE, "out of range; give 0 to 1" },
    { "skl", "MEM_LOAD_RETIRED.L1_HIT:[pppp]", PFMX_E_RANGE, "out of range; give 0 to 3" },
    { "skl", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=[0]", PFMX_E_RANGE,
      "out of range; give 1 to 65535" },
    { "skl", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=[65536]", PFMX_E_RANGE, "out of range" },
    { "skl", "[cpu/r1cd,config1=0x10000/]", PFMX_E_RANGE, "MSR does not have on skl" },
    { "skl", "L2_RQSTS:[0x100]", PFMX_E_RANGE, "out of range; give 0 to 255" },
    { "skl", "cpu/event=[0x100]/", PFMX_E_RANGE, "out of range; give 0 to 255" },
    { "zen4", "cpu/event=[0x1000]/", PFMX_E_RANGE, "out of range; give 0 to 4095" },
};

static void each_misspelling_is_refused_and_located(void **state)
{
    (void)state;
    FOR_EACH_ROW(row, misspellings) {
        size_t offset = strcspn(row->marked, "["), length = strcspn(row->marked, "]") - offset - 1;
        const char *part = row->marked + offset + 1;
        char text[128];

        snprintf(text, sizeof text, "%.*s%.*s%s", (int)offset, row->marked, (int)length, part,
                 part + length + 1);

        struct pfmx_error error =
            expect_refusal(&(struct refusal_row){ row->pmu, text, row->status, row->words, NULL });

        if (error.offset != offset || error.length != length)
            fail_msg("%s: marks %zu bytes from %zu", row->marked, error.length, error.offset);
    }
}

static void a_list_splits_at_commas_outside_slashes(void **state)
{
    (void)state;
    assert_int_equal(pfmx_event_length("a:b,c"), 3);
    assert_int_equal(pfmx_event_length("cpu/a,b/u,c"), 9);
    assert_int_equal(pfmx_event_length("cpu/a,b"), 7);
    assert_int_equal(pfmx_event_length(NULL), 0);
    expect_program(&(struct program_row){ "skl", "cpu/event=0x24,umask=0x3f/k , r1d1",
                                          "0=523f24 1=5101d1 | 0 1", NULL });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_and_its_canonical_form_give_the_vendors_values),
        cmocka_unit_test(each_misspelling_is_refused_and_located),
        cmocka_unit_test(a_list_splits_at_commas_outside_slashes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
