/* libpfm4's names in the native API. The values are from the vendors' lists. */
#include "support/expect.h"

#include <inttypes.h>
#include <string.h>

static void names_aliases_and_defaults_give_their_values(void **state)
{
    static const struct {
        const char *pmu, *text;
        uint64_t config, config1;
        const char *shown; /* the start of its canonical text */
    } rows[] = {
        { "skl", "L2_LINES_IN:ANY", 0x1ff1, 0, "L2_LINES_IN:ALL" },
        { "skl", "L2_LINES_IN:t", 0x201ff1, 0, "L2_LINES_IN" },
        { "skl", "BR_MISP_EXEC:c=2", 0x200ff89, 0, "BR_MISP_EXEC:ALL_BRANCHES" },
        { "skl", "cpu/BR_MISP_EXEC,cmask=2/", 0x200ff89, 0, "BR_MISP_EXEC:ALL_BRANCHES" },
        { "skl", "skl::instruction_retired:k", 0xc0, 0, "INST" },
        { "skl", "MEM_LOAD_UOPS_RETIRED:L1_HIT:L2_HIT", 0x3d1, 0, "MEM_LOAD_RETIRED:" },
        { "skl", "UOPS_ISSUED:CORE_STALL_CYCLES", 0x1a0010e, 0, "UOPS_ISSUED:ANY" },
        { "skl", "UOPS_ISSUED:SINGLE_MUL", 0x400e, 0, "r400e" },
        { "skl", "OFFCORE_RESPONSE_0:DMND_RFO", 0x1b7, 0x10002, "OFFCORE_RESPONSE:DEMAND_RFO" },
        { "skl", "OFFCORE_RESPONSE_1:DMND_RFO:DMND_DATA_RD", 0x1bb, 0x10003, "cpu/" },
        { "skl", "OFFCORE_RESPONSE_1:0x10003", 0x1bb, 0x10003, "cpu/" },
        { "skl", "OFFCORE_RESPONSE_1:offcore_rsp=0x10003", 0x1bb, 0x10003, "cpu/" },
        { "skl", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=50", 0x1cd, 50, "" },
        { "skl", "FRONTEND_RETIRED:IDQ_2_BUBBLES", 0x1c6, 0x200106, "" },
        { "core", "X87_OPS_RETIRED", 0xfec1, 0, "X87_OPS_RETIRED:ANY" },
        { "core", "L2_LINES_IN:BOTH_CORES:EXCL_PREFETCH", 0xc024, 0, "" },
        { "zen4", "RETIRED_X87_FP_OPS:MUL_OPS:ADD_SUB_OPS", 0x302, 0, "r302" },
        { "zen4", "RETIRED_X87_FP_OPS:0x4", 0x402, 0, "fp_ret_x87_fp_ops:div_sqrt_ops" },
        { "zen4", "RETIRED_INSTRUCTIONS", 0xc0, 0, "ex_ret_instr" },
        { "arm_n1", "L1I_CACHE_ACCESS", 0x14, 0, "L1I_CACHE" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_perf got = expect_config(row->pmu, row->text, NULL).events[0].perf;
        struct pfmx_event event = expect_event(expect_pmu(row->pmu), row->text);
        char shown[256];

        pfmx_event_format(expect_pmu(row->pmu), &event, NULL, shown, sizeof shown);
        if (got.config != row->config || got.config1 != row->config1 ||
            strncmp(shown, row->shown, strlen(row->shown)) != 0 ||
            expect_config(row->pmu, shown, NULL).events[0].perf.config != row->config)
            fail_msg("%s %s: %#" PRIx64 " %#" PRIx64 " as %s", row->pmu, row->text, got.config,
                     got.config1, shown);
    }
}

static void libpfm4s_groups_decide_what_joins(void **state)
{
    static const struct refusal_row rows[] = {
        { "zen4", "RETIRED_X87_FP_OPS", PFMX_E_MISSING_MASK, "mask: ADD_SUB_OPS, MUL_OPS, DIV",
          NULL },
        { "zen4", "RETIRED_X87_FP_OPS:NO_SUCH", PFMX_E_MASK, "NO_SUCH", NULL },
        { "zen4", "RETIRED_X87_FP_OPS:0x100", PFMX_E_RANGE, "255", NULL },
        { "zen4", "RETIRED_X87_FP_OPS:0x1:MUL_OPS", PFMX_E_MASK_COMBINATION, "", NULL },
        { "skl", "UOPS_ISSUED:ANY:SINGLE_MUL", PFMX_E_MASK_COMBINATION, "something else", NULL },
        { "skl", "OFFCORE_RESPONSE_0:ANY_RESPONSE:SNP_HITM", PFMX_E_MASK_COMBINATION, "", NULL },
        { "skl", "cpu/config1=5,OFFCORE_RESPONSE_1:DMND_RFO/", PFMX_E_MODIFIER, "", NULL },
        { "wsm", "L1D_CACHE_LOCK_FB_HIT", PFMX_E_UNSUPPORTED, "lacks the event", NULL },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_aliases_and_defaults_give_their_values),
        cmocka_unit_test(libpfm4s_groups_decide_what_joins),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
