/* Events that count only beside another: load latency's helper, markers, and Arm's CHAIN. */
#include "core/job.h"

void pfmx_add_latency_helper(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct resolved *latency = NULL;

    for (unsigned i = 0; i < job->count; i++) {
        if ((job->events[i].select & pmu->config_bits) == pmu->latency_helper)
            return;
        if (job->events[i].flags & IS_LOAD_LATENCY && !latency)
            latency = &job->events[i];
    }
    /* A set with no room for it cannot fit in any case. */
    if (!latency || job->count == PFMX_MAX_EVENTS)
        return;

    struct pfmx_event helper = { .index = PFMX_BY_NUMBER, .config = pmu->latency_helper };

    FOR_EACH_BIT(level, latency->levels) {
        give_modifier(&helper, level, 1);
    }
    pfmx_resolve(&job->target, &helper, &job->events[job->total]);
    job->events[job->total++].only = latency->only;
}

unsigned pfmx_missing_markers(const struct job *job, unsigned event)
{
    const struct marker_row *markers = &pfmx_markers[job->target.pmu->markers];
    unsigned wants = job->events[event].wants, given = 0, alternatives = 0;

    for (unsigned i = 0; i < job->count; i++)
        given |= job->events[i].gives;
    FOR_EACH_BIT(marker, wants) {
        alternatives |= (unsigned)markers[marker].alternative << marker;
    }
    return wants & ~given & (given & alternatives ? ~alternatives : ~0u);
}

enum fault pfmx_check_markers(struct job *job, uint32_t *counters)
{
    unsigned wanted = 0;

    for (unsigned i = 0; i < job->count; i++) {
        if (job->events[i].wants && pfmx_missing_markers(job, i))
            return blame_event(job, i, FAULT_NO_MARKER);
        wanted |= job->events[i].wants;
    }
    FOR_EACH_BIT(marker, wanted) {
        uint32_t givers = 0;

        for (unsigned i = 0; i < job->count; i++)
            givers |= (uint32_t)(job->events[i].gives >> marker & 1) << i;
        /* Several givers take both of their registers, and so the right one. */
        if (givers && at_most_one_bit(givers))
            counters[lowest_bit(givers)] &=
                pfmx_markers[job->target.pmu->markers + marker].counters;
    }
    return FAULT_NONE;
}

enum fault pfmx_check_chains(struct job *job)
{
    for (unsigned i = 0; i < job->count; i++)
        if (job->events[i].flags & IS_CHAIN && (i == 0 || job->events[i - 1].flags & IS_CHAIN))
            return blame_event(job, i, FAULT_LONE_CHAIN);
    return FAULT_NONE;
}
