/* Applies the rules on a whole set, and turns it into the solver's problem. */
#include "core/fit.h"

#include "core/resolve.h"
#include "family/family.h"
#include "solver/assign.h"

/* Events with these flags, and any unit, bring their family's rules on the whole set. */
#define PREPARED_FLAGS (IS_SAMPLED | IS_REPLAY | IS_IN_SET | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE)

/* Load latency on Golden Cove works only while another event counts, at the same levels. */
RARE static void add_latency_helper(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct resolved *latency = NULL;

    for (unsigned i = 0; i < job->count && !latency; i++)
        latency = job->events[i].flags & IS_LOAD_LATENCY ? &job->events[i] : NULL;
    for (unsigned i = 0; i < job->count && latency; i++) {
        const struct resolved *other = &job->events[i];

        if ((other->select & pmu->config_bits) == pmu->latency_helper &&
            !(latency->levels & ~other->levels & pmu->levels))
            return;
    }
    /* A set with no room for it cannot fit in any case. */
    if (!latency || job->count == PFMX_MAX_EVENTS)
        return;

    struct event helper = { .index = PFMX_BY_NUMBER, .config = pmu->latency_helper };

    FOR_EACH_BIT(level, latency->levels) {
        pfmx_give_modifier(&helper, level, 1);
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

RARE static enum fault check_markers(struct job *job, uint32_t *counters)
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

static void give_placements(const struct job *job, unsigned event, unsigned first, unsigned count,
                            struct problem *problem)
{
    problem->placed |= BIT(event);
    problem->choices.of[event] = (uint16_t)pfmx_open_placements(job, first, count);
    problem->placements[event] = &pfmx_placements[first];
    problem->values[event] = job->events[event].extra;
}

/* A chained event takes a pair of counters, and its CHAIN sits on the second. */
RARE static enum fault pair_chains(struct job *job, struct problem *problem)
{
    for (unsigned i = 0; i < job->count; i++) {
        if (!(job->events[i].flags & IS_CHAIN))
            continue;
        if (i == 0 || job->events[i - 1].flags & IS_CHAIN)
            return blame_event(job, i, FAULT_LONE_CHAIN);
        problem->events &= ~BIT(i);
        give_placements(job, i - 1, job->target.pmu->pairs, job->target.pmu->pair_count, problem);
    }
    return FAULT_NONE;
}

/* Set what the job knows of all its events, and forget an earlier fit. */
static void survey_events(struct job *job, struct problem *restrict problem)
{
    uint64_t flags = 0;
    uint32_t placed = 0;

    job->total = job->count;
    if (job->target.pmu->latency_helper)
        add_latency_helper(job);
    for (unsigned i = 0; i < job->total; i++) {
        flags |= job->events[i].flags;
        placed |= (uint32_t)(job->events[i].placement_count != 0) << i;
        problem->counters[i] = job->events[i].counters & job->target.usable;
    }
    job->flags = flags;
    job->placed = placed;
    job->usable = job->target.usable;
    job->ledger.count = job->bare_roles = 0;
    job->blamed_event = NO_EVENT;
    job->blamed_pmc = NO_PMC;
    job->code.register_count = job->data.register_count = 0;
}

/* Add what the events need beyond a counter each, and solve that. */
static NEVER_INLINE enum fault fit_with_rules(struct job *job, struct problem *problem)
{
    enum fault fault;

    if (job->flags & IS_WANTING && (fault = check_markers(job, problem->counters)))
        return fault;
    if (job->flags & PREPARED_FLAGS || job->target.options->use) {
        if ((fault = pfmx_families[job->target.pmu->family].prepare(job)))
            return fault;
        for (unsigned i = 0; i < job->total; i++)
            problem->counters[i] &= job->usable;
    }
    problem->placed = 0;
    problem->ledger = &job->ledger;
    FOR_EACH_BIT(i, job->placed) {
        give_placements(job, i, job->events[i].placements, job->events[i].placement_count, problem);
    }
    if (job->flags & IS_CHAIN && (fault = pair_chains(job, problem)))
        return fault;
    if (!pfmx_assign(problem, &job->solution))
        return FAULT_NO_PLACEMENT;
    FOR_EACH_BIT(chain, (BIT64(job->total) - 1) & ~problem->events) {
        job->solution.counters[chain] = job->solution.counters[chain - 1] + 1;
    }
    return FAULT_NONE;
}

enum fault pfmx_fit(struct job *job)
{
    struct problem problem;

    survey_events(job, &problem);
    problem.events = (uint32_t)(BIT64(job->total) - 1);
    problem.first = job->target.pmu->first_fixed;
    if ((job->flags & (PREPARED_FLAGS | IS_WANTING | IS_CHAIN)) | job->placed |
        job->target.options->use)
        return fit_with_rules(job, &problem);
    return pfmx_match_counters(problem.counters, problem.events, problem.first,
                               job->solution.counters)
               ? FAULT_NONE
               : FAULT_NO_PLACEMENT;
}
