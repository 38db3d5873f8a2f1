/*
 * NetBurst. An event's select holds its ESCR in the low half and its CCCR in the high one; its
 * `extra` likewise holds PEBS_ENABLE and PEBS_MATRIX_VERT, if it has a replay metric.
 */
#include "family/family.h"

/* The hardware counts every pairing of the two registers' bits, so one of them must agree. */
static bool metrics_combine(const struct pfmx_pmu *pmu, const struct event *event,
                            uint64_t combined)
{
    uint64_t differing = 0;

    for (unsigned i = 0; i < event->mask_count; i++) {
        const struct mask_row *mask = mask_row(event_row(pmu, event->index), event->masks[i]);
        uint64_t metric = definition_of(mask)->extra;

        differing |= metric ? metric ^ combined : 0;
    }
    return !(uint32_t)differing || !(differing >> 32);
}

enum fault pfmx_netburst_refine(const struct target *target, const struct event *event,
                                struct resolved *out)
{
    uint32_t early_counters = definition_in(out)->netburst.early_counters;

    if (early_counters && target->options->target.lacks & PFMX_LACKS_SECOND_IOQ)
        out->counters &= early_counters;
    if (!(out->flags & IS_REPLAY))
        return FAULT_NONE;
    if (!out->extra)
        return FAULT_MISSING_METRIC;
    return metrics_combine(target->pmu, event, out->extra) ? FAULT_NONE : FAULT_METRICS_DISAGREE;
}

enum fault pfmx_netburst_prepare(struct job *job)
{
    for (unsigned i = 0; i < job->count; i++) {
        uint64_t metric = job->events[i].extra;
        enum fault fault;

        if (metric && ((fault = pfmx_claim_role(job, ROLE_REPLAY_ENABLE, (uint32_t)metric)) ||
                       (fault = pfmx_claim_role(job, ROLE_REPLAY_MATRIX, metric >> 32))))
            return fault;
    }
    return FAULT_NONE;
}

void pfmx_netburst_emit(struct job *restrict job, uint32_t used,
                        struct pfmx_config *restrict config)
{
    bool replay_written = false;

    (void)used;
    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];

        if (event->extra && !replay_written) {
            pfmx_output_claims(job, config);
            replay_written = true;
        }
        pfmx_output_pmc(job, placement_taken(job, i)->claims[0].pmc, (uint32_t)event->select,
                        config);
        pfmx_output_pmc(job, control_of(job, i), event->select >> 32, config);
    }
}
