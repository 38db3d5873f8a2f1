/* Itanium's sampling units: the event address registers and the branch trace. */
#include "family/itanium.h"

static struct packer start_unit(const struct job *job, enum role role, unsigned levels)
{
    struct packer packer = pfmx_start_packing(job, role);

    pfmx_pack(&packer, FIELD_PLM, unit_levels(job, levels));
    pfmx_pack(&packer, FIELD_PM, uses(job, PFMX_USE_SYSTEM_WIDE));
    return packer;
}

static enum fault claim_ear(struct job *job, enum role role, const struct pfmx_ear *ear)
{
    struct packer control = start_unit(job, role, ear->levels);
    bool has_cache_bit = pfmx_field_bits(control.row, FIELD_CACHE);

    if (ear->mode > (has_cache_bit ? PFMX_EAR_TLB : PFMX_EAR_ALAT))
        return FAULT_BAD_SETTING;
    if (has_cache_bit)
        pfmx_pack(&control, FIELD_CACHE, ear->mode == PFMX_EAR_CACHE);
    else
        pfmx_pack(&control, FIELD_MODE, ear->mode);
    pfmx_pack(&control, has_cache_bit && ear->mode == PFMX_EAR_TLB ? FIELD_TLB_UMASK : FIELD_UMASK,
              ear->umask);
    pfmx_pack(&control, FIELD_ISM, ear->ism);
    pfmx_pack_flag(&control, FIELD_PT, !uses(job, PFMX_USE_DATA_RANGES));
    return pfmx_claim_packed(job, role, control);
}

/* The options' settings win. Without them, the events that call for the unit must agree. */
static enum fault run_ear(struct job *job, enum role role, const struct pfmx_ear *settings,
                          uint32_t flag)
{
    enum fault fault = settings ? claim_ear(job, role, settings) : FAULT_NONE;

    for (unsigned i = 0; !settings && !fault && job->flags & flag && i < job->count; i++) {
        const struct resolved *event = definition_in(&job->events[i]);

        if (event->flags & flag)
            fault = claim_ear(job, role,
                              &(struct pfmx_ear){ .mode = event->itanium.ear_mode,
                                                  .umask = event->itanium.umask });
    }
    return fault;
}

static enum fault claim_trace(struct job *job)
{
    const struct pfmx_branch_trace *trace = &job->target.options->branch_trace;

    if (!uses(job, PFMX_USE_BRANCH_TRACE)) {
        struct packer every_branch = start_unit(job, ROLE_BRANCH_TRACE, 0);

        every_branch.value |= every_branch.row->pmc.idle;
        return pfmx_claim_packed(job, ROLE_BRANCH_TRACE, every_branch);
    }

    struct packer control = start_unit(job, ROLE_BRANCH_TRACE, trace->levels);

    pfmx_pack(&control, FIELD_TM, trace->tm);
    pfmx_pack(&control, FIELD_PTM, trace->ptm);
    pfmx_pack(&control, FIELD_PPM, trace->ppm);
    pfmx_pack(&control, FIELD_TAR, trace->tar);
    pfmx_pack(&control, FIELD_TAC, trace->tac);
    pfmx_pack(&control, FIELD_BAC, trace->bac);
    pfmx_pack(&control, FIELD_DS, trace->ds);
    pfmx_pack(&control, FIELD_BRT, trace->brt);
    return pfmx_claim_packed(job, ROLE_BRANCH_TRACE, control);
}

static bool dear_stops_trace(const struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct claim *dear = pfmx_role_claim(job, ROLE_DEAR);

    return pmu->rules & RULE_DEAR_STOPS_TRACE && dear &&
           dear->value & pfmx_field_bits(role_row(pmu, ROLE_DEAR), FIELD_MODE);
}

static enum fault claim_ipear(struct job *job)
{
    const struct pfmx_ipear *ipear = &job->target.options->ipear;
    struct packer control = start_unit(job, ROLE_IPEAR, ipear->levels);

    pfmx_pack(&control, FIELD_DELAY, ipear->delay);
    return pfmx_claim_packed(job, ROLE_IPEAR, control);
}

enum fault pfmx_itanium_claim_samplers(struct job *job)
{
    const struct pfmx_options *options = job->target.options;
    bool traces = uses(job, PFMX_USE_BRANCH_TRACE) || job->flags & IS_BRANCH_TRACE;
    enum fault fault;

    if ((fault =
             run_ear(job, ROLE_IEAR, uses(job, PFMX_USE_IEAR) ? &options->iear : NULL, IS_IEAR)) ||
        (fault =
             run_ear(job, ROLE_DEAR, uses(job, PFMX_USE_DEAR) ? &options->dear : NULL, IS_DEAR)))
        return fault;
    if (dear_stops_trace(job)) {
        job->bare_roles |= BIT(ROLE_BRANCH_TRACE);
        fault = traces ? FAULT_TRACE_WITH_DEAR : pfmx_claim_role(job, ROLE_BRANCH_TRACE, 0);
    } else if (traces) {
        fault = claim_trace(job);
    }
    if (fault || !uses(job, PFMX_USE_IPEAR))
        return fault;
    return traces ? FAULT_SHARED_BUFFER : claim_ipear(job);
}
