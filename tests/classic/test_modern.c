/* The classic API on PMUs newer than libpfm 3.10. Codes are those of the vendors' data. */
#include "classic/caller.h"

#define CYCLES   "UNHALTED_CORE_CYCLES"
#define INSTRS   "INSTRUCTIONS_RETIRED"
#define BRANCHES "BRANCH_INSTRUCTIONS_RETIRED"
#define FLOPS    "fp_ret_sse_avx_ops:add_sub_flops"
#define LATENCY  "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4"

static bool has_rows_of_its_own(const char *name)
{
    static const char *const names[] = { "ix86arch", "arm_ac5", "arm_ac8", "arm_ac9" };

    FOR_EACH_ROW(own, names)
        if (strcmp(name, *own) == 0)
            return true;
    return false;
}

/* Run the rows on each PMU of a type that libpfm 3.10 has no table for. Returns how many. */
static unsigned on_each_new_pmu(int type, const char *name_prefix, const struct dispatch_row *rows,
                                size_t count)
{
    const struct pfmx_pmu *pmu;
    unsigned visited = 0;

    for (size_t i = 0; (pmu = pfmx_pmu_at(i)); i++) {
        struct pfmx_pmu_info info;
        char name[128] = "";
        int own_type = 0;

        if (!is_in_classic_api(pmu))
            continue;
        pfmx_pmu_info(pmu, NULL, &info);
        use_pmu(info.name);
        assert_int_equal(pfm_get_pmu_type(&own_type) | pfm_get_pmu_name(name, sizeof name),
                         PFMLIB_SUCCESS);
        assert_string_not_equal(name, "");
        if (own_type != type || !strstr(info.name, name_prefix) || has_rows_of_its_own(info.name))
            continue;
        for (size_t r = 0; r < count; r++) {
            struct dispatch_row row = rows[r];

            row.pmu = info.name;
            expect_dispatch(&row);
        }
        visited++;
    }
    return visited;
}

static void every_intel_model_has_the_architectural_names(void **state)
{
    const struct dispatch_row rows[] = {
        { NULL, INSTRS " " CYCLES " UNHALTED_REFERENCE_CYCLES", .want = "16=aaa | 16-18" },
        { NULL, "LAST_LEVEL_CACHE_REFERENCES LAST_LEVEL_CACHE_MISSES@1",
          .want = "0=514f2e 1=52412e | 0 1" },
        { NULL, BRANCHES " MISPREDICTED_BRANCH_RETIRED", .want = "0=5100c4 1=5100c5 | 0 1" },
        { NULL, "instructions cycles", COUNTERS(gen_ia32, { 0, 0 }, { 2, 3 }),
          .want = "16=a 0=2d5003c | 16 0" },
        { NULL, INSTRS " " CYCLES, .unavailable = "16", .want = "0=5100c0 1=51003c | 0 1" },
        { NULL, "UNHALTED_REFERENCE_CYCLES", .unavailable = "16", .want = "NOASSIGN" },
        { NULL, CYCLES, COUNTERS(gen_ia32, { 256, 0 }), .want = "INVAL" },
        { NULL, CYCLES "@2", .want = "INVAL" },
    };

    (void)state;
    assert_in_range(on_each_new_pmu(PFMLIB_GEN_IA32_PMU, "", rows, ROW_COUNT(rows)), 41, UINT_MAX);
}

static void every_zen_takes_amd64_parameters(void **state)
{
    const struct dispatch_row rows[] = {
        { NULL, "cycles instructions", COUNTERS(amd64, { 200, 3 }, { 0, PFM_AMD64_SEL_HOST }),
          .want = "0=c8d50076 1=200005100c0 | 0 1",
          .addresses = "c0010200/c0010200 c0010202/c0010202 | c0010201/0 c0010203/1" },
        { NULL, "", MODEL(amd64, .flags = PFMLIB_AMD64_USE_IBSOP, .ibsop.maxcnt = 0x1000),
          &(pfmlib_amd64_output_param_t){ 0 }, .want = "7=20100 | 9" },
    };

    (void)state;
    assert_in_range(on_each_new_pmu(PFMLIB_AMD64_PMU, "zen", rows, ROW_COUNT(rows)), 7, UINT_MAX);
}

static void every_arm_core_counts_cycles_and_instructions(void **state)
{
    unsigned char ignored = 0xff;
    const struct dispatch_row rows[] = {
        { NULL, "CPU_CYCLES INST_RETIRED@1 cycles@9", &ignored, &ignored, .unavailable = "31",
          .want = "0=80000011 1=40000008 2=11 | 0-2", .addresses = "0/0 0/0 0/0 | 0/0 0/0 0/0" },
        { NULL, "CPU_CYCLES@4", .want = "INVAL" },
    };

    (void)state;
    assert_in_range(on_each_new_pmu(PFMLIB_ARM_PMUV3_PMU, "", rows, ROW_COUNT(rows)), 34, UINT_MAX);
}

static void extra_registers_are_output(void **state)
{
    const struct dispatch_row rows[] = {
        { "skl", "l2_rqsts.miss", COUNTERS(gen_ia32, { 0, PFM_GEN_IA32_SEL_ANYTHR }),
          .want = "0=713f24 | 0" },
        { "spr", CYCLES, COUNTERS(gen_ia32, { 0, PFM_GEN_IA32_SEL_ANYTHR }), .want = "INVAL" },
        { "skl", "UOPS_ISSUED:STALL_CYCLES", COUNTERS(gen_ia32, { 4, 0 }),
          .want = "0=1d1010e | 0" },
        { "skl", "FRONTEND_RETIRED.L1I_MISS", .want = "0=5101c6 32=12 | 0",
          .addresses = "186/186 3f7/3f7 | c1/0" },
        { "skl",
          "OFFCORE_RESPONSE.DEMAND_RFO.ANY_RESPONSE OFFCORE_RESPONSE:DEMAND_DATA_RD.ANY_RESPONSE",
          .want = "0=5101b7 1=5101bb 19=10002 31=10001 | 0 1" },
        { "skl", LATENCY, .want = "0=4101cd 17=100000001 18=4 | 0" },
        { "hsw", "L1D_PEND_MISS.PENDING", .want = "2=510148 | 2" },
        { "hsw", "L1D_PEND_MISS.PENDING CYCLE_ACTIVITY.STALLS_L1D_PENDING", .want = "NOASSIGN" },
        { "spr", "TOPDOWN.SLOTS", .want = "16=a000 | 19", .addresses = "38d/38d | 30c/40000003" },
        { "lnl_lnc", BRANCHES " " CYCLES, .unavailable = "0-8", .want = "16=a0 9=5100c4 | 9 17",
          .addresses = "38d/38d 1925/1925 | 1924/9 1984/40000001" },
        /* PMC i belongs to event i, as on the older AMD PMUs; the merge selects come last. */
        { "zen5", FLOPS " cycles " FLOPS " instructions",
          .want = "0=510103 2=510076 4=510103 3=5100c0 1=f004000ff 5=f004000ff | 0 2 4 3" },
        { "zen5", FLOPS, .unavailable = "1", .want = "2=510103 3=f004000ff | 2" },
        { "zen5", FLOPS " " FLOPS " " FLOPS " cycles", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void intel_counts_rightly_or_refuses(void **state)
{
    const struct dispatch_row rows[] = {
        { "ptl_cgc", "BR_MISP_RETIRED:ALL_BRANCHES_COST:COND", .want = "NOASSIGN" },
        { "skl", "L2_RQSTS:DEMAND_DATA_RD_MISS:RFO_MISS", .want = "0=512324 | 0" },
        { "skx", "FP_ARITH_INST_RETIRED.8_FLOPS", .want = "0=5160c7 | 0" },
        { "hsw", "OFFCORE_RESPONSE", .want = "INVAL" },
        /* The parameters turn it into TOTAL_CYCLES_PS, which has other counters. */
        { "skl", "INST_RETIRED.PREC_DIST", .want = "1=5101c0 | 1" },
        { "skl", "INST_RETIRED.PREC_DIST", COUNTERS(gen_ia32, { 10, PFM_GEN_IA32_SEL_INV }),
          .want = "0=ad101c0 | 0" },
        { "snb", "MEM_TRANS_RETIRED.PRECISE_STORE", .want = "3=4102cd 17=8000000000000008 | 3" },
        { "spr", LATENCY, .want = "1=4101cd 0=518203 17=2 18=4 | 1 0" },
        { "spr", LATENCY "@1", .unavailable = "0-2", .want = "4=4201cd 3=528203 17=10 18=4 | 4 3" },
        { "spr", LATENCY, .unavailable = "0-3", .want = "NOASSIGN" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void arm_counts_rightly_or_refuses(void **state)
{
    const struct dispatch_row rows[] = {
        { "arm_n1", "CPU_CYCLES INST_RETIRED@1 cycles@9",
          .want = "31=80000000 0=40000008 1=11 | 31 0 1" },
        { "arm_e1", "CPU_CYCLES", .want = "0=80000011 | 0" },
        { "arm_n1", "CPU_CYCLES CHAIN", .want = "0=80000011 1=800001e | 0 1" },
        { "arm_n1", "INST_RETIRED CHAIN", .unavailable = "1",
          .want = "2=80000008 3=800001e | 2 3" },
        { "arm_n1", "CHAIN", .want = "FEATCOMB" },
        { "arm_n3", "TRB_TRIG", .want = "NOTSUPP" },
        /* These cannot filter, and their cycle counter has no select. */
        { "arm_ac5", "cycles@9 instructions@9", .want = "0=8 | 31 0" },
        { "arm_ac8", "cycles@9 instructions@9", .want = "0=8 | 31 0" },
        { "arm_ac9", "cycles@9 instructions@9", .want = "0=68 | 31 0" },
        { "arm_ac9", "instructions", .want = "INVAL" },
        { "arm_ac9", "cycles@1", .want = "INVAL" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void verbose_has_a_line_for_each_register(void **state)
{
    const struct dispatch_row rows[] = {
        { "zen5", FLOPS,
          .log = "[PERFSEL0(pmc0)=0x510103 emask=0x3 umask=0x1 os=0 usr=1 inv=0 en=1 int=1 edge=0 "
                 "cnt_mask=0] fp_ret_sse_avx_ops\n"
                 "[PERFCTR0(pmd0)]\n"
                 "[PERFSEL1(pmc1)=0xf004000ff] upper half of a merged pair\n" },
        { "skl", LATENCY, .unavailable = "0",
          .log = "[PERFEVTSEL1(pmc1)=0x4101cd event_sel=0xcd umask=0x1 os=0 usr=1 en=1 int=0 inv=0 "
                 "edge=0 cnt_mask=0 anythr=0] MEM_TRANS_RETIRED\n"
                 "[PMC1(pmd1)]\n"
                 "[PEBS_ENABLE(pmc17)=0x200000002]\n"
                 "[LOAD_LATENCY_THRESHOLD(pmc18)=0x4]\n" },
        { "arm_n1", "CPU_CYCLES INST_RETIRED@1",
          .log = "[PMCCFILTR_EL0(pmc31)=0x80000000 p=1 u=0 nsh=0] CPU_CYCLES\n"
                 "[PMCCNTR_EL0(pmd31)]\n"
                 "[PMEVTYPER0_EL0(pmc0)=0x40000008 event=0x8 p=0 u=1 nsh=0] INST_RETIRED\n"
                 "[PMEVCNTR0_EL0(pmd0)]\n" },
    };

    (void)state;
    EXPECT_DISPATCHES(rows);
}

static void the_implemented_registers_follow_the_processor(void **state)
{
    struct pfmx_cpu skylake = { PFMX_VENDOR_INTEL, 6, 0x5e, .has_leaves = true,
                                .perfmon = { 0x07300404, 0, 0, 0x603 } };

    (void)state;
    use_cpu(skylake);
    expect_registers("SMT on", "0-3 16-18", "0-3 16-19 31-32", "0-3 16-18");
    skylake.perfmon[0] = 0x07300804;
    use_cpu(skylake);
    expect_registers("SMT off", "0-7 16-18", "0-7 16-19 31-32", "0-7 16-18");
    expect_dispatch(
        &(struct dispatch_row){ NULL, BRANCHES, .unavailable = "0-6", .want = "7=5100c4 | 7" });
    use_pmu("cwf");
    expect_registers("Darkmont", "0-7 16-18 20-22", "0-7 16 18-19 31 40-41", "0-7 16-18 20-22");
    use_pmu("16,26,2,1");
    expect_registers("Zen 5", "0-5", "0-7", "0-15");
    use_pmu("160");
    expect_registers("Arm", "0-5 31", "0-5 31", "0-5 31");
}

/* The classic API leaves out the registers that shape PEBS records, and their bits in controls. */
static void drop_adaptive_pebs(struct pfmx_config *config)
{
    unsigned kept = 0;

    for (unsigned i = 0; i < config->pmc_count; i++)
        if (strcmp(config->pmcs[i].name, "PEBS_DATA_CFG") != 0 &&
            !strstr(config->pmcs[i].name, "_CFG_C"))
            config->pmcs[kept++] = config->pmcs[i];
    for (unsigned i = 0; kept < config->pmc_count && i < kept; i++)
        if (config->pmcs[i].number <= 16)
            config->pmcs[i].value &=
                config->pmcs[i].number == 16 ? UINT32_MAX : ~(UINT64_C(1) << 34);
    config->pmc_count = kept;
}

static bool have_same_pmcs(const struct pfmx_config *config, const pfmlib_output_param_t *output)
{
    unsigned same = 0;

    for (unsigned i = 0; i < config->pmc_count; i++)
        for (unsigned j = 0; j < output->pfp_pmc_count; j++)
            same += config->pmcs[i].number == output->pfp_pmcs[j].reg_num &&
                    config->pmcs[i].value == output->pfp_pmcs[j].reg_value;
    return same == config->pmc_count && same == output->pfp_pmc_count;
}

/* Each mask, or each event that needs none, alone. */
static void both_apis_give_the_same_registers(void **state)
{
    static const char *const pmus[] = { "snb", "spr", "knl", "nvl_cyc", "zen4", "arm_v2" };
    static pfmlib_input_param_t input = { .pfp_event_count = 1, .pfp_dfl_plm = PFM_PLM3 };
    static pfmlib_output_param_t output;

    (void)state;
    FOR_EACH_ROW(name, pmus) {
        const struct pfmx_pmu *pmu = expect_pmu(*name);
        struct pfmx_entry entry;

        use_pmu(*name);
        for (unsigned event = 0; !pfmx_entry_at(pmu, NULL, event, PFMX_NO_MASK, &entry); event++) {
            for (unsigned mask = 0; mask < entry.mask_count + !entry.needs_mask; mask++) {
                struct pfmx_config config;

                input.pfp_events[0] = (pfmlib_event_t){ event, .unit_masks = { mask },
                                                        .num_masks = mask < entry.mask_count };

                const char *text = full_name(input.pfp_events[0]);
                bool refused = pfmx_encode(pmu, text, NULL, &config, NULL) != PFMX_OK;

                if (!refused)
                    drop_adaptive_pebs(&config);
                if (refused !=
                        (pfm_dispatch_events(&input, NULL, &output, NULL) != PFMLIB_SUCCESS) ||
                    (!refused && !have_same_pmcs(&config, &output)))
                    fail_msg("%s %s", *name, text);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_intel_model_has_the_architectural_names),
        cmocka_unit_test(every_zen_takes_amd64_parameters),
        cmocka_unit_test(every_arm_core_counts_cycles_and_instructions),
        cmocka_unit_test(extra_registers_are_output),
        cmocka_unit_test(intel_counts_rightly_or_refuses),
        cmocka_unit_test(arm_counts_rightly_or_refuses),
        cmocka_unit_test(verbose_has_a_line_for_each_register),
        cmocka_unit_test(the_implemented_registers_follow_the_processor),
        cmocka_unit_test(both_apis_give_the_same_registers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
