/* Event strings in the drop-in. The values are from the vendors' manuals and lists. */
#include "pfm4/calls.h"

#include <stdlib.h>
#include <string.h>

static void codes_and_fstr_follow_the_text(void **state)
{
    static const struct {
        const char *pmu, *text;
        uint64_t codes[3];
        const char *fstr; /* its start */
    } rows[] = {
        { "skl", "inst_retired", { 0x5300c0 }, "skl::INST_RETIRED:ANY_P:k=1:u=1:e=0:i=0:c=0:t=0" },
        { "skl", "SKL::L2_LINES_IN.ANY:u", { 0x511ff1 }, "skl::L2_LINES_IN:ALL:k=0:u=1" },
        { "skl",
          "UOPS_ISSUED:STALL_CYCLES",
          { 0x1d3010e },
          "skl::UOPS_ISSUED:ANY:k=1:u=1:e=0:i=1" },
        { "skl",
          "LONGEST_LAT_CACHE:MISS:c=020:e=y",
          { 0x1057412e },
          "skl::LONGEST_LAT_CACHE:MISS:k=1:u=1:e=1" },
        { "skl", "MEM_LOAD_RETIRED:0x3", { 0x5303d1 }, "skl::MEM_LOAD_RETIRED:0x3:k=1" },
        { "skl", "OFFCORE_RESPONSE_1:DMND_RFO", { 0x5301bb, 0x10002 }, "skl::OFFCORE_RESPONSE_1:" },
        { "skl", "OFFCORE_RESPONSE_0:0x3f80020001", { 0x5301b7, 0x3f80020001 }, "skl::" },
        { "skl", "MEM_TRANS_RETIRED", { 0x5301cd, 3 }, "skl::MEM_TRANS_RETIRED:LOAD_LATENCY:" },
        { "skl", "FRONTEND_RETIRED:IDQ_2_BUBBLES:fe_thres=16", { 0x5301c6, 0x201006 }, "skl::" },
        /* The vendor's names */
        { "skl",
          "OFFCORE_RESPONSE.DEMAND_DATA_RD.ANY_RESPONSE",
          { 0x5301b7, 0x10001 },
          "skl::OFFCORE_RESPONSE:DEMAND_DATA_RD_ANY_RESPONSE:k=1" },
        { "skl", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32", { 0x5301cd, 32 }, "skl::" },
        { "mtl_rwc", "BR_INST_RETIRED:COND:c=2", { 0x25311c4 }, "mtl_rwc::BR_INST_RETIRED:COND:" },
        { "zen4", "ex_ret_instr:u", { 0x5100c0 }, "amd64_fam19h_zen4::ex_ret_instr:k=0:u=1" },
        /* Other families */
        { "zen4", "RETIRED_INSTRUCTIONS:g", { 0x100005300c0 }, "amd64_fam19h_zen4::" },
        { "core", "L2_LINES_IN", { 0x537024 }, "core::L2_LINES_IN:SELF:ANY:k=1" },
        { "knl", "OFFCORE_RESPONSE_0:FULL_STREAMING_STORES", { 0x5302b7, 0x10800 }, "knl::" },
        { "netburst", "TC_deliver_mode:DD:u:thr=2", { 0x2000205, 0x273000 }, "netburst::" },
        { "arm_n1", "L1I_CACHE_ACCESS:u", { 0x80000014 }, "arm_n1::L1I_CACHE_ACCESS:k=0:u=1:hv=0" },
        { "power9", "PM_INST_DISP_ALT", { 0x300f2 }, "power9::PM_INST_DISP_ALT" },
        { "cpum_cf_z16", "AES_CYCLES", { 77 }, "cpum_cf::AES_CYCLES" },
        { "perf", "llc-store-misses", { 0x10102 }, "perf::PERF_COUNT_HW_CACHE_LL:WRITE:MISS" },
        { "perf_raw", "r00C0", { 0xc0 }, "perf_raw::rc0" },
        /* Units: config, then the filters that the event claims */
        { "hswep_unc_imc2", "UNC_M_CAS_COUNT:RD:t=1:e", { 0x1040304 }, "hswep_unc_imc2::" },
        { "snbep_unc_cbo0", "UNC_C_LLC_LOOKUP:DATA_READ:STATE_I", { 0x334, 0x40000 }, "snbep" },
        { "hswep_unc_cbo1", "UNC_C_TOR_INSERTS:OPCODE:OPC_DRD", { 0x135, 0x18200000 }, "hswep" },
        { "hswep_unc_cbo1",
          "UNC_C_TOR_INSERTS:OPCODE:filter_opc=0x182",
          { 0x135, 0x18200000 },
          "" },
        { "hswep_unc_imc0",
          "UNC_M_RD_CAS_RANK2",
          { 0x10b2 },
          "hswep_unc_imc0::UNC_M_RD_CAS_RANK2:ALL" },
        { "hswep_unc_cbo0",
          "UNC_C_LLC_LOOKUP:DATA_READ:NID:filter_nid=1",
          { 0x4334, 0xfe0000, 1 },
          "" },
        { "hswep_unc_cbo0", "UNC_C_RING_BOUNCES:AD_IRQ", { 0x105 }, "hswep_unc_cbo0::" },
        { "hswep_unc_imc0",
          "UNC_M_CAS_COUNT:0x3:t=1",
          { 0x1000304 },
          "hswep_unc_imc0::UNC_M_CAS_COUNT:0x3" },
        { "icx_unc_cha0",
          "UNC_CHA_LLC_LOOKUP:E",
          { 0x2034 },
          "icx_unc_cha0::UNC_CHA_LLC_LOOKUP:E:" },
        { "skx_unc_cha0", "UNC_C_FAST_ASSERTED:0x1", { 0x1a5 }, "skx_unc_cha0::" },
        { "skx_unc_cha0", "UNC_C_TOR_INSERTS:IA_MISS", { 0x2135, 0x3b }, "skx_unc_cha0::UNC_C_" },
        { "skx_unc_m2m0", "UNC_M2_AG0_AD_CRD_ACQUIRED:TGR1", { 0x280 }, "skx_unc_m2m0::UNC_M2_A" },
        { "rapl", "RAPL_ENERGY_PKG", { 2 }, "rapl::" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        force(row->pmu);

        struct encoded got = encode(row->text, PFM_OS_NONE);

        if (got.status || got.count != 1 + (row->codes[1] != 0) + (row->codes[2] != 0) ||
            memcmp(got.codes, row->codes, sizeof got.codes) != 0 ||
            strncmp(got.fstr, row->fstr, strlen(row->fstr)) != 0)
            fail_msg("%s %s: %d, %#" PRIx64 " %#" PRIx64 " %s", row->pmu, row->text, got.status,
                     got.codes[0], got.codes[1], got.fstr);
    }
}

static void refusals_have_libpfm4s_codes_in_its_order(void **state)
{
    static const struct {
        const char *pmu, *text;
        pfm_os_t os;
        pfm_err_t want;
    } rows[] = {
        { "skl", "NO_SUCH, EVENT", 0, PFM_ERR_INVAL },
        { "skl", "", 0, PFM_ERR_NOTFOUND },
        { "skl", "hsw::INST_RETIRED", 0, PFM_ERR_NOTFOUND },
        { "skl", "cycles", 0, PFM_ERR_NOTFOUND },
        { "skl", "INST_RETIRED:", 0, PFM_ERR_ATTR },
        { "skl", "INST_RETIRED:upp", 2, PFM_ERR_ATTR },
        { "skl", "INST_RETIRED:c=300:NO_SUCH", 0, PFM_ERR_ATTR },
        { "skl", "INST_RETIRED:c", 0, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:i=2", 0, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:c=18446744073709551617", 0, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:c=300:c=1", 0, PFM_ERR_ATTR_SET },
        { "skl", "INST_RETIRED:ANY_P:PREC_DIST:c=300", 0, PFM_ERR_FEATCOMB },
        { "skl", "INST_RETIRED:c=300:ANY_P:PREC_DIST", 0, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:0x100", 0, PFM_ERR_ATTR },
        { "skl", "INST_RETIRED:0x1:ANY_P", 0, PFM_ERR_ATTR },
        { "skl", "INST_RETIRED:0x1=1", 0, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:e", 0, PFM_ERR_ATTR },
        { "skl", "MEM_LOAD_RETIRED", 0, PFM_ERR_UMASK },
        { "skl", "MEM_TRANS_RETIRED:ldlat=0", 0, PFM_ERR_ATTR_VAL },
        { "skl", "FRONTEND_RETIRED:IDQ_1_BUBBLE:fe_thres=0", 0, PFM_ERR_ATTR_VAL },
        { "skl", "OFFCORE_RESPONSE_0:ANY_RESPONSE:SNP_HITM", 0, PFM_ERR_FEATCOMB },
        { "skl", "INST_RETIRED:period=5", 1, PFM_ERR_ATTR },
        { "skl", "INST_RETIRED:period=0", 2, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:period=5:freq=5", 2, PFM_ERR_ATTR_VAL },
        { "skl", "INST_RETIRED:precise=4", 2, PFM_ERR_ATTR_VAL },
        { "skl", "L2_RQSTS:MISS:precise=1", 2, PFM_ERR_ATTR },
        { "spr", "TOPDOWN_M:RETIRING:u", 2, PFM_ERR_ATTR_VAL },
        { "spr", "INST_RETIRED:ANY:c=1", 0, PFM_ERR_ATTR_SET },
        { "mtl_rwc", "BR_INST_RETIRED", 0, PFM_ERR_UMASK },
        { "mtl_rwc", "CYCLE_ACTIVITY:STALLS_TOTAL:c=5", 0, PFM_ERR_ATTR_SET },
        { "mtl_rwc", "CYCLE_ACTIVITY:STALLS_TOTAL:c=0", 0, PFM_ERR_ATTR_SET },
        { "zen4", "fp_ops_retired_by_type:scalar_add:scalar_sub", 0, PFM_ERR_FEATCOMB },
        { "zen4", "RETIRED_INSTRUCTIONS:g:mg=0", 2, PFM_ERR_ATTR_SET },
        { "netburst", "TC_deliver_mode", 0, PFM_ERR_ATTR },
        { "arm_n1", "CPU_CYCLES:0x1", 0, PFM_ERR_ATTR },
        { "itanium2", "CPU_CYCLES", 1, PFM_ERR_NOTSUPP },
        { "perf", "PERF_COUNT_HW_CACHE_L1D:READ:WRITE", 1, PFM_ERR_UMASK },
        { "perf_raw", "r12345678901234567", 1, PFM_ERR_NOTFOUND },
        /* With the raw type, a unit's code would count an event of the core. */
        { "hswep_unc_imc2", "UNC_M_CAS_COUNT:RD", 1, PFM_ERR_NOTSUPP },
        { "hswep_unc_cbo1", "UNC_C_TOR_INSERTS:OPCODE", 0, PFM_ERR_UMASK },
        { "hswep_unc_cbo1", "UNC_C_TOR_INSERTS:OPC_DRD", 0, PFM_ERR_FEATCOMB },
        { "hswep_unc_cbo1", "UNC_C_TOR_INSERTS:OPCODE:OPC_DRD:filter_opc=1", 0, PFM_ERR_ATTR_SET },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        force(row->pmu);

        struct encoded got = encode(row->text, row->os);

        if (got.status != row->want || got.codes[0] || got.attr.config)
            fail_msg("%s %s: %d, not %d", row->pmu, row->text, got.status, row->want);
    }
}

static void perfs_modifiers_reach_the_attribute(void **state)
{
    static const struct {
        const char *pmu, *text;
        struct perf_event_attr want;
    } rows[] = {
        { "skl", "INST_RETIRED", { .type = 4, .config = 0xc0, .exclude_guest = 1 } },
        { "skl",
          "INST_RETIRED:PREC_DIST:u:precise=2:period=1000:pinned:excl:mh=0",
          { .type = 4,
            .config = 0x1c0,
            .exclude_kernel = 1,
            .precise_ip = 2,
            .sample_period = 1000,
            .pinned = 1,
            .exclusive = 1,
            .exclude_host = 1 } },
        { "spr",
          "L2_RQSTS:ALL_RFO:hw_smpl:freq=99:mg:mh",
          { .type = 4, .config = 0xe224, .precise_ip = 1, .sample_freq = 99, .freq = 1 } },
        { "zen4",
          "RETIRED_INSTRUCTIONS:g",
          { .type = 4, .config = 0xc0, .exclude_hv = 1, .exclude_host = 1 } },
        { "netburst",
          "instr_retired:NBOGUSNTAG",
          { .type = 4, .config = 0x4c00020f00039000, .exclude_guest = 1 } },
        { "cpum_cf_z16", "INSTRUCTIONS", { .type = 4, .config = 1 } },
        { "perf",
          "task-clock:k",
          { .type = 1, .config = 1, .exclude_user = 1, .exclude_hv = 1, .exclude_guest = 1 } },
        { "perf_raw",
          "r1c0:precise=2:h",
          { .type = 4,
            .config = 0x1c0,
            .precise_ip = 2,
            .exclude_user = 1,
            .exclude_kernel = 1,
            .exclude_guest = 1 } },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        force(row->pmu);

        struct encoded got = encode(row->text, PFM_OS_PERF_EVENT_EXT);
        struct encoded again = encode(got.fstr, PFM_OS_PERF_EVENT_EXT);

        again.attr.pinned = got.attr.pinned;
        got.attr.size = again.attr.size = 0;
        if (got.status || memcmp(&got.attr, &row->want, sizeof got.attr) != 0 ||
            memcmp(&again.attr, &row->want, sizeof got.attr) != 0)
            fail_msg("%s %s: %d %#llx %s", row->pmu, row->text, got.status, got.attr.config,
                     got.fstr);
    }
    assert_int_equal(encode("r1:cpu=7", PFM_OS_PERF_EVENT_EXT).cpu, 7);
}

static void nothing_is_written_past_the_callers_size(void **state)
{
    struct perf_event_attr attr = { .config1 = 5, .config2 = 6 };
    int index = -1, count = 0;
    uint64_t *codes = NULL;

    (void)state;
    force("perf_raw");
    assert_int_equal(pfm_get_perf_event_encoding("r3c", PFM_PLM3, &attr, NULL, &index), 0);
    assert_true(attr.config == 0x3c && attr.config1 == 0 && attr.config2 == 6 && attr.size == 0);
    assert_int_equal(index, pfm_find_event("r0000"));
    force("skl");
    assert_int_equal(pfm_get_event_encoding("INST_RETIRED", 8, NULL, &index, &codes, &count), 0);
    assert_true(count == 1 && codes[0] == 0x5100c0);
    assert_int_equal(pfm_get_event_encoding("OFFCORE_RESPONSE_0", 8, NULL, NULL, &codes, &count),
                     PFM_ERR_TOOSMALL);
    free(codes);
}

static void bad_arguments_are_refused(void **state)
{
    struct {
        pfm_pmu_encode_arg_t arg;
        char more[8];
    } longer = { .arg.size = sizeof longer, .more[7] = 1 };
    pfm_pmu_encode_arg_t shorter = { .size = 8 };
    pfm_event_info_t info = { 0 };
    int count = 1;

    (void)state;
    force("skl");
    assert_int_equal(pfm_get_os_event_encoding("INST_RETIRED", 8, 0, &longer), PFM_ERR_INVAL);
    assert_int_equal(pfm_get_os_event_encoding("INST_RETIRED", 8, 0, &shorter), PFM_ERR_INVAL);
    assert_int_equal(pfm_get_os_event_encoding("INST_RETIRED", 0x20, 0, &info), PFM_ERR_INVAL);
    assert_int_equal(pfm_get_os_event_encoding("INST_RETIRED", 8, 3, &info), PFM_ERR_NOTSUPP);
    assert_int_equal(pfm_get_perf_event_encoding("INST_RETIRED", 8, NULL, NULL, NULL),
                     PFM_ERR_INVAL);
    assert_int_equal(pfm_get_event_encoding("x", 8, NULL, NULL, &(uint64_t *){ NULL }, &count),
                     PFM_ERR_INVAL);
    assert_int_equal(pfm_find_event(NULL), PFM_ERR_INVAL);
    assert_int_equal(pfm_get_event_info(-1, 0, &info), PFM_ERR_INVAL);
    assert_int_equal(pfm_get_event_info(pfm_find_event("INST_RETIRED") | 0xfff, 0, &info),
                     PFM_ERR_INVAL);
    assert_int_equal(pfm_pmu_validate(PFM_PMU_INTEL_SKL, stderr), PFM_SUCCESS);
    assert_int_equal(pfm_pmu_validate(PFM_PMU_NONE, stderr), PFM_ERR_INVAL);
    pfm_terminate();
    assert_int_equal(pfm_find_event("INST_RETIRED"), PFM_ERR_NOINIT);
    assert_int_equal(encode("INST_RETIRED", PFM_OS_NONE).status, PFM_ERR_NOINIT);
    assert_int_equal(pfm_get_event_next(0), -1);
    assert_int_equal(pfm_get_version(), 0x40000);
    assert_string_not_equal(pfm_strerror(PFM_ERR_TOOSMALL), pfm_strerror(-13));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(codes_and_fstr_follow_the_text),
        cmocka_unit_test(refusals_have_libpfm4s_codes_in_its_order),
        cmocka_unit_test(perfs_modifiers_reach_the_attribute),
        cmocka_unit_test(nothing_is_written_past_the_callers_size),
        cmocka_unit_test(bad_arguments_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
