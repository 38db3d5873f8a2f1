/* AMD's model parameters and model output. */
#include "classic/classic.h"

#include <perfmon/pfmlib_amd64.h>

#include <string.h>

#define MAX_IBS_PERIOD 0xfffff
/* The register drops a period's low four bits. */
#define IBS_PERIOD_BITS 0xffff0

static int apply_counter_params(const struct pfmx_pmu *pmu, pfmlib_amd64_counter_t params,
                                struct event *event)
{
    static const uint8_t by_flag[] = { MOD_INVERT, MOD_EDGE, MOD_GUEST, MOD_HOST };
    uint64_t unused = 0;

    if (params.flags >> COUNT_OF(by_flag) ||
        !deposit(&unused, modifier_bits(pmu, MOD_CMASK), params.cnt_mask))
        return PFMLIB_ERR_INVAL;
    FOR_EACH_BIT(flag, params.flags) {
        if (!modifier_bits(pmu, by_flag[flag]))
            return PFMLIB_ERR_BADHOST;
    }
    /* A pseudo-event's parameters are checked, but change no bit of IBS. */
    if (definition_of(&event_row(pmu, event->index)->own)->flags & IS_IBS)
        return PFMLIB_SUCCESS;
    FOR_EACH_BIT(flag, params.flags) {
        pfmx_give_modifier(event, by_flag[flag], 1);
    }
    if (params.cnt_mask)
        pfmx_give_modifier(event, MOD_CMASK, params.cnt_mask);
    return PFMLIB_SUCCESS;
}

static int apply_ibs(struct dispatch *dispatch, const pfmlib_amd64_input_param_t *params)
{
    bool fetch = params->flags & PFMLIB_AMD64_USE_IBSFETCH;
    bool op = params->flags & PFMLIB_AMD64_USE_IBSOP;

    if (((fetch || op) && !dispatch->model_out) ||
        (fetch && params->ibsfetch.maxcnt > MAX_IBS_PERIOD) ||
        (op && params->ibsop.maxcnt > MAX_IBS_PERIOD))
        return PFMLIB_ERR_INVAL;
    dispatch->options.use |= (fetch ? PFMX_USE_IBS_FETCH : 0) | (op ? PFMX_USE_IBS_OP : 0);
    dispatch->options.ibs = (struct pfmx_ibs){
        .fetch_period = params->ibsfetch.maxcnt & IBS_PERIOD_BITS,
        .op_period = params->ibsop.maxcnt & IBS_PERIOD_BITS,
        .randomize_fetch = params->ibsfetch.options & IBS_OPTIONS_RANDEN,
        .count_uops = params->ibsop.options & IBS_OPTIONS_UOPS,
    };
    return PFMLIB_SUCCESS;
}

int pfmx_classic_amd_params(struct dispatch *dispatch)
{
    const pfmlib_amd64_input_param_t *params = dispatch->model_in;
    int status = params ? apply_ibs(dispatch, params) : PFMLIB_SUCCESS;

    for (unsigned i = 0; params && !status && i < dispatch->count; i++)
        status = apply_counter_params(dispatch->selection->pmu, params->pfp_amd64_counters[i],
                                      &dispatch->events[i]);
    return status || dispatch->count || dispatch->options.use ? status : PFMLIB_ERR_INVAL;
}

void pfmx_classic_amd_output(const struct dispatch *dispatch, struct pfmx_config *config)
{
    pfmlib_amd64_output_param_t *output = dispatch->model_out;
    unsigned next_pmd = dispatch->count;

    /* Here PMC i belongs to event i, so the merge selects, which have no PMD, go last. */
    for (unsigned merges = config->pmc_count - config->pmd_count; merges > 0; merges--) {
        struct pfmx_register merge = config->pmcs[0];

        memmove(config->pmcs, config->pmcs + 1, (config->pmc_count - 1) * sizeof merge);
        config->pmcs[config->pmc_count - 1] = merge;
    }
    if (dispatch->options.use & PFMX_USE_IBS_FETCH)
        output->ibsfetch_base = next_pmd++;
    if (dispatch->options.use & PFMX_USE_IBS_OP)
        output->ibsop_base = next_pmd;
}
