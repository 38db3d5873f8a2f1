/* AMD from K7 to Zen: family 15h's span rule, instruction-based sampling and merge pairs. */
#include "family/family.h"

#define LEAST_OP_PERIOD 0x90

/* Either bit stops the count while SVM is off, so it is set only where it must be. */
static enum fault confine_to_guest_or_host(const struct target *target, struct resolved *out)
{
    bool has_svm = !(target->options->target.lacks & PFMX_LACKS_SVM);

    if (!has_svm || out->only == (ONLY_GUEST | ONLY_HOST))
        out->select &= ~target->pmu->svm_bits;
    return !has_svm && out->only == ONLY_GUEST ? FAULT_NO_GUEST : FAULT_NONE;
}

/* Linux samples two codes precisely, by IBS, which has no counter and no filter. */
static enum fault forward_to_ibs(const struct target *target, const struct event *event,
                                 struct resolved *out)
{
    const struct linux_row *driver = &pfmx_linux_rows[target->pmu->linux_row];
    uint64_t config = out->select & target->pmu->config_bits;

    if (out->precise > driver->precise_max ||
        (config != driver->ibs_codes[0] && config != driver->ibs_codes[1]))
        return FAULT_LINUX_PRECISE;
    if (!(event->given & LEVEL_MODIFIERS) && !target->options->levels)
        out->levels = EVERY_LEVEL;
    if (out->levels != EVERY_LEVEL || out->only == ONLY_GUEST || out->only == ONLY_HOST ||
        event->set & BIT64(MOD_EXCLUDE_IDLE))
        return FAULT_IBS_LEVELS;
    out->flags |= IS_FORWARDED;
    out->counters = 0;
    return pfmx_modifier_value(event, MOD_PERIOD) % IBS_PERIOD_STEP ? FAULT_IBS_PERIOD : FAULT_NONE;
}

enum fault pfmx_amd_refine(const struct target *target, const struct event *event,
                           struct resolved *out)
{
    if (out->flags & IS_IBS)
        return event->given & ~LEVEL_MODIFIERS ? FAULT_INAPPLICABLE : FAULT_NONE;
    if (out->flags & IS_SPAN_LIMITED) {
        uint64_t umask = extract(out->select, target->pmu->umask_bits);
        unsigned spanned = 0;

        for (size_t i = 0; i < COUNT_OF(definition_in(out)->amd.span_groups); i++)
            spanned += (umask & definition_in(out)->amd.span_groups[i]) != 0;
        if (spanned > 1)
            out->counters &= definition_in(out)->amd.span_counters;
    }

    enum fault fault = confine_to_guest_or_host(target, out);

    return !fault && out->precise ? forward_to_ibs(target, event, out) : fault;
}

/* A unit that the options ask for is no longer free for a pseudo-event. */
static enum fault claim_ibs(struct job *job, enum role role, uint32_t period, enum field option,
                            bool on)
{
    struct packer control = pfmx_start_packing(job, role);

    if (period % IBS_PERIOD_STEP)
        return FAULT_BAD_SETTING;
    pfmx_pack(&control, FIELD_MAX_COUNT, period / IBS_PERIOD_STEP);
    pfmx_pack(&control, option, on);
    if (role == ROLE_IBS_OP && control.value & job->target.options->target.absent_bits)
        return FAULT_ABSENT_BITS;
    job->usable &= ~(uint32_t)control.row->pmc.pmds;
    return pfmx_claim_packed(job, role, control);
}

enum fault pfmx_amd_prepare(struct job *job)
{
    const struct pfmx_options *options = job->target.options;
    const struct pfmx_ibs *ibs = &options->ibs;
    enum fault fault = FAULT_NONE;

    /* Zen's branch record came with the global control, and goes with it. */
    if (options->use & PFMX_USE_LBR)
        fault = options->target.lacks & PFMX_LACKS_GLOBAL_CONTROL ? FAULT_NO_UNIT
                                                                  : pfmx_check_branches(job);
    if (!fault && options->use & PFMX_USE_IBS_FETCH)
        fault = claim_ibs(job, ROLE_IBS_FETCH, ibs->fetch_period, FIELD_RANDOMIZE,
                          ibs->randomize_fetch);
    if (fault || !(options->use & PFMX_USE_IBS_OP))
        return fault;
    if (ibs->count_uops && !(job->target.pmu->rules & RULE_IBS_COUNTS_UOPS))
        return FAULT_NO_UOP_SAMPLING;
    if (ibs->op_period && ibs->op_period < LEAST_OP_PERIOD &&
        job->target.pmu->rules & RULE_IBS_LEAST_OP_PERIOD)
        return FAULT_SHORT_OP_PERIOD;
    return claim_ibs(job, ROLE_IBS_OP, ibs->op_period, FIELD_COUNT_UOPS, ibs->count_uops);
}

/* A pair counts in 64 bits, of which the odd counter holds the top 16. A period sets them all. */
RARE static void output_upper_half(const struct job *job, unsigned counter,
                                   struct pfmx_config *config)
{
    struct pfmx_register *pmd = pfmx_output_pmd(job, counter, config);

    pmd->value = UINT16_MAX;
    pmd->preloaded = true;
    pmd->overflow_bit = PFMX_NO_BIT;
    pmd->write_address = pmd->address;
}

/* The upper half of a merge pair must be set up before the lower one starts. */
static NEVER_INLINE void output_merges(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    FOR_EACH_BIT(event, job->placed) {
        FOR_EACH_BIT(upper, placement_taken(job, event)->takes) {
            pfmx_output_pmc(job, pmd_row(pmu, upper)->pmd.control, pmu->merge_select, config);
            if (job->events[event].flags & IS_PERIODIC)
                output_upper_half(job, upper, config);
        }
    }
}

void pfmx_amd_emit(struct job *restrict job, uint32_t used, struct pfmx_config *restrict config)
{
    if (job->placed)
        output_merges(job, config);
    pfmx_output_selects(job, used, config);
    if (job->ledger.count)
        pfmx_output_claims(job, config);
    if (job->target.options->use & PFMX_USE_LBR)
        pfmx_output_branches(job, config);
}
