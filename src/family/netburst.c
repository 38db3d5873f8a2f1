/*
 * NetBurst. An event's select holds its ESCR in the low half and its CCCR in the high one; its
 * `extra` likewise holds PEBS_ENABLE and PEBS_MATRIX_VERT, if it has a replay metric.
 */
#include "family/family.h"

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

void pfmx_netburst_emit(const struct job *restrict job, uint32_t used,
                        struct pfmx_config *restrict config)
{
    bool replay_written = false;

    (void)used;
    for (unsigned i = 0; i < job->count; i++) {
        const struct resolved *event = &job->events[i];

        if (event->extra && !replay_written) {
            pfmx_emit_role(job, ROLE_REPLAY_ENABLE, config);
            pfmx_emit_role(job, ROLE_REPLAY_MATRIX, config);
            replay_written = true;
        }
        emit_pmc(job, pfmx_routes[event->routes + job->solution.routes[i]].pmc,
                 (uint32_t)event->select, config);
        emit_pmc(job, control_of(job, i), event->select >> 32, config);
    }
}
