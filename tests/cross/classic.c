/* The classic API's part of the transcript. */
#include "cross/transcript.h"

#include <perfmon/pfmx_host.h>

#include "base/bits.h"
#include "requests/classic.h"

#include <string.h>

/* check.py knows the answers to these. */
static const char *const anchors[][2] = {
    { "core", "UNHALTED_CORE_CYCLES" },
    { "netburst", "TC_DELIVER_MODE:DD" },
    { "amd64_fam10h_revc", "L3_CACHE_MISSES:READ_BLOCK_EXCLUSIVE" },
    { "montecito", "ALAT_CAPACITY_MISS_ALL" },
};

static pfmlib_input_param_t input;

/* False for a PMU that the classic API does not offer. */
static bool select_pmu(const struct pfmx_pmu *pmu)
{
    return pfmx_classic_select(&(struct pfmx_match){ .pmu = pmu }) == PFMLIB_SUCCESS;
}

static void put_registers(const char *kind, const pfmlib_reg_t *registers, unsigned count)
{
    if (count > 0)
        put_word(kind);
    for (unsigned i = 0; i < count; i++) {
        put_register(registers[i].reg_num, registers[i].reg_value, registers[i].reg_addr);
        put_number(registers[i].reg_alt_addr);
    }
}

static void put_ranges(const char *kind, const pfmlib_ita2_output_rr_t *ranges)
{
    put_registers(kind, ranges->rr_br, ranges->rr_nbr_used);
    for (size_t i = 0; i < COUNT_OF(ranges->rr_infos) && ranges->rr_nbr_used; i++) {
        put_number(ranges->rr_infos[i].rr_soff);
        put_number(ranges->rr_infos[i].rr_eoff);
    }
}

static void write_dispatch(const struct pfmx_pmu *pmu, union model_input *model)
{
    static pfmlib_output_param_t output;
    union model_output model_output;
    char name[PFMX_MAX_TEXT];

    put_word("dispatch");
    put_word(info_of(pmu).name);
    for (unsigned i = 0; i < input.pfp_event_count && i < PFMX_MAX_EVENTS; i++)
        put_word(pfm_get_full_event_name(&input.pfp_events[i], name, sizeof name) ? "?" : name);
    memset(&model_output, 0, sizeof model_output);

    int status = pfm_dispatch_events(&input, model, &output, model ? &model_output : NULL);

    put_word(status ? pfm_strerror(status) : "ok");
    if (!status) {
        put_registers("pmcs", output.pfp_pmcs, output.pfp_pmc_count);
        put_registers("pmds", output.pfp_pmds, output.pfp_pmd_count);
        if (is_itanium(selected_type())) {
            put_ranges("code", &model_output.itanium.pfp_ita2_irange);
            put_ranges("data", &model_output.itanium.pfp_ita2_drange);
        } else {
            put_number(model_output.amd64.ibsfetch_base);
            put_number(model_output.amd64.ibsop_base);
        }
    }
    end_line();
}

/* A register set is an array of longs, whose width differs between targets. */
static void write_implemented(const struct pfmx_pmu *pmu, pfm_err_t (*get)(pfmlib_regmask_t *))
{
    pfmlib_regmask_t set = { 0 };

    put_word("implemented");
    put_word(info_of(pmu).name);
    put_word(pfm_strerror(get(&set)));
    for (unsigned number = 0; number < PFMLIB_REG_MAX; number++)
        if (pfm_regmask_isset(&set, number))
            put_number(number);
    end_line();
}

void write_classic_transcript(void)
{
    static union model_input model;
    const struct pfmx_pmu *pmu;
    uint64_t seed = 2;

    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        pmu = pfmx_pmu_find(anchors[i][0]);
        select_pmu(pmu);
        input = (pfmlib_input_param_t){ .pfp_event_count = 1, .pfp_dfl_plm = PFM_PLM3 };
        pfm_find_full_event(anchors[i][1], input.pfp_events);
        write_dispatch(pmu, NULL);
    }
    for (size_t index = 0; (pmu = pfmx_pmu_at(index)); index++) {
        if (!select_pmu(pmu))
            continue;
        write_implemented(pmu, pfm_get_impl_pmcs);
        write_implemented(pmu, pfm_get_impl_pmds);
        for (unsigned i = 0; i < request_count(pmu); i++) {
            struct choices from = seeded_choices(&seed);

            choose_input(&from, &input);
            /* Some PMUs count only at all levels. */
            if (i % 2)
                input.pfp_dfl_plm = PFM_PLM0 | PFM_PLM3;
            choose_model_input(&from, input.pfp_event_count, &model);
            write_dispatch(pmu, i % 4 ? &model : NULL);
        }
    }
}
