/* The Itanium family's counters, and the rules between its events. */
#include "family/itanium.h"

#define SELECT_PRIVILEGED BIT64(6)

/* The architected PMU leaves it to the firmware how its two events are counted. */
static enum fault follow_firmware(const struct target *target, struct resolved *out)
{
    const struct pfmx_firmware_event *firmware =
        &target->options->target.firmware_events[definition_in(out)->itanium.firmware];

    if (!firmware->counters)
        return FAULT_NONE;
    out->select &= ~target->pmu->code_bits;
    out->counters &= firmware->counters;
    return deposit(&out->select, target->pmu->code_bits, firmware->code) ? FAULT_NONE
                                                                         : FAULT_TOO_WIDE;
}

enum fault pfmx_itanium_refine(const struct target *target, const struct event *event,
                               struct resolved *out)
{
    unsigned threshold = pfmx_modifier_value(event, MOD_THRESHOLD);

    /* Only cycles with more occurrences than the threshold are counted. */
    if (threshold && threshold >= definition_in(out)->itanium.max_increment)
        return FAULT_HIGH_THRESHOLD;
    return out->flags & IS_FIRMWARE ? follow_firmware(target, out) : FAULT_NONE;
}

static unsigned count_selectors(const struct resolved *event)
{
    unsigned count = 0;

    for (unsigned r = 0; r < event->placement_count; r++)
        count += pfmx_placements[event->placements + r].selects;
    return count;
}

/* The solver would refuse too many sets as well, but the classic API has a code for them. */
static enum fault check_cache_events(const struct job *job)
{
    uint32_t sets[CACHE_GROUPS] = { 0 };
    unsigned cancels = 0;

    FOR_EACH_BIT(i, job->placed) {
        const struct resolved *event = &job->events[i];
        unsigned group = definition_in(event)->itanium.group;

        sets[group] |= BIT(definition_in(event)->itanium.set);
        if (!at_most_one_bit(sets[group]) && count_bits(sets[group]) > count_selectors(event))
            return FAULT_EVENT_SETS;
        cancels += (event->flags & IS_CANCEL) != 0;
    }
    return cancels > 1 ? FAULT_TWO_CANCELS : FAULT_NONE;
}

/* The filters apply to every counter, so an event that ignores one would count too much. */
static enum fault check_qualifiers(struct job *job)
{
    uint64_t filters = (uses(job, USE_MATCHERS) ? IS_FILTER_OPCODE : 0) |
                       (uses(job, PFMX_USE_CODE_RANGES) ? IS_FILTER_CODE_RANGE : 0) |
                       (uses(job, PFMX_USE_DATA_RANGES) ? IS_FILTER_DATA_RANGE : 0);

    for (unsigned i = 0; i < job->count; i++) {
        const struct resolved *event = &job->events[i];

        if (filters & ~event->flags && !(event->flags & IS_UNCHECKED))
            return blame_event(job, i, FAULT_IGNORES_FILTER);
        if (uses(job, USE_RANGES) && event->levels != job->target.levels)
            return blame_event(job, i, FAULT_RANGE_LEVELS);
    }
    return FAULT_NONE;
}

enum fault pfmx_itanium_prepare(struct job *job)
{
    enum fault fault = check_cache_events(job);

    if (fault || !(job->target.options->use || job->flags & (IS_IEAR | IS_DEAR | IS_BRANCH_TRACE)))
        return fault;
    if ((fault = check_qualifiers(job)) || (fault = pfmx_itanium_claim_samplers(job)) ||
        (fault = pfmx_itanium_claim_ranges(job)))
        return fault;
    return pfmx_itanium_claim_matchers(job);
}

void pfmx_itanium_emit(struct job *job, uint32_t used, struct pfmx_config *restrict config)
{
    uint64_t privileged = uses(job, PFMX_USE_SYSTEM_WIDE) ? SELECT_PRIVILEGED : 0;

    (void)used;
    for (unsigned i = 0; i < job->count; i++)
        pfmx_output_pmc(job, control_of(job, i), job->events[i].select | privileged, config);
    if (job->ledger.count)
        pfmx_output_claims(job, config);
    if (uses(job, USE_RANGES))
        pfmx_itanium_emit_ranges(job, config);
}
