/* Itanium's opcode matchers. */
#include "family/itanium.h"

static enum fault claim_matcher(struct job *job, unsigned index)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct pfmx_options *options = job->target.options;
    const struct pfmx_matcher *matcher = &options->matchers[index];
    enum role role = index ? ROLE_MATCHER2 : ROLE_MATCHER1;
    enum role value_role = index ? ROLE_MATCHER2_VALUE : ROLE_MATCHER1_VALUE;
    bool used = uses(job, PFMX_USE_MATCHER1 << index);
    /* With filter channels, the first matcher's register also switches the code range on. */
    bool ranged = index == 0 && pmu->fine_page && uses(job, PFMX_USE_CODE_RANGES);

    if (!used && !ranged)
        return FAULT_NONE;

    struct packer control = pfmx_start_packing(job, role);

    control.value |= used ? matcher->raw : control.row->pmc.idle;
    pfmx_pack_flag(&control, FIELD_IG_AD, !ranged);
    pfmx_pack_flag(&control, FIELD_INV, ranged && options->code.flags & PFMX_RANGE_INVERT);
    if (!used)
        return pfmx_claim_packed(job, role, control);

    pfmx_pack(&control, FIELD_SLOTS, matcher->slots);
    pfmx_pack(&control, FIELD_MASK, matcher->mask);
    if (pmu->role_pmc[value_role] == NO_PMC) {
        pfmx_pack(&control, FIELD_MATCH, matcher->match);
        return pfmx_claim_packed(job, role, control);
    }

    struct packer value = pfmx_start_packing(job, value_role);
    enum fault fault = pfmx_claim_packed(job, role, control);

    pfmx_pack(&value, FIELD_MATCH, matcher->match);
    return fault ? fault : pfmx_claim_packed(job, value_role, value);
}

/* A clear bit attaches a channel to its matcher. */
static enum fault claim_matcher_control(struct job *job)
{
    unsigned tagged = watched_channels(job, IS_TAGGED);
    unsigned sibling_tagged = (tagged << 2 | tagged >> 2) & ALL_CHANNELS;
    unsigned detached = sibling_tagged & ~watched_channels(job, IS_FILTER_OPCODE);
    unsigned attached = (uses(job, PFMX_USE_MATCHER1) ? MATCHER_CHANNELS(0) : 0) |
                        (uses(job, PFMX_USE_MATCHER2) ? MATCHER_CHANNELS(1) : 0);

    return pfmx_claim_role(job, ROLE_MATCHER_CONTROL,
                           role_row(job->target.pmu, ROLE_MATCHER_CONTROL)->pmc.idle &
                               ~(uint64_t)(attached & ~detached));
}

enum fault pfmx_itanium_claim_matchers(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned not_retired = first_without(job, IS_RETIRED);
    enum fault fault;

    if (pmu->rules & RULE_MATCHER2_NEEDS_RETIRED && uses(job, PFMX_USE_MATCHER2) &&
        not_retired != NO_EVENT)
        return blame_event(job, not_retired, FAULT_MATCHER2_EVENTS);
    if ((fault = claim_matcher(job, 0)) || (fault = claim_matcher(job, 1)))
        return fault;
    if (pmu->role_pmc[ROLE_MATCHER_CONTROL] != NO_PMC &&
        uses(job, USE_MATCHERS | USE_RANGES | PFMX_USE_MATCHER_CONTROL))
        return claim_matcher_control(job);
    return FAULT_NONE;
}
