/* Turns a job into the solver's problem. */
#include "core/job.h"
#include "family/family.h"

/* Events with these flags, and any unit, bring rules on the whole set. */
#define PREPARED_FLAGS (IS_SAMPLED | IS_REPLAY | IS_IN_SET | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE)

enum fault pfmx_claim_role(struct job *job, enum role role, uint64_t value)
{
    unsigned pmc = job->target.pmu->role_pmc[role];
    bool differs = job->roles & BIT(role) && job->role_values[role] != value;

    if (differs || is_unavailable(&job->target, pmc)) {
        job->blamed_pmc = (uint8_t)pmc;
        return differs ? FAULT_UNIT_CONFLICT : FAULT_UNAVAILABLE;
    }
    job->roles |= BIT(role);
    job->role_values[role] = value;
    return FAULT_NONE;
}

static void add_routes(const struct job *job, struct problem *restrict problem)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    bool all_free =
        !job->target.options->target.unavailable[0] && !(pmu->general_max & ~job->usable);

    problem->count = job->total;
    problem->first = pmu->first_fixed;
    problem->has_selectors = job->flags & IS_IN_SET;
    problem->routed = job->routed;
    FOR_EACH_BIT(i, job->routed) {
        const struct resolved *event = &job->events[i];

        problem->choices.of[i] =
            (uint16_t)(all_free ? BIT(event->route_count) - 1 : open_routes(job, event));
        problem->routes[i] = &pfmx_routes[event->routes];
        problem->values[i] = event->extra;
    }
}

/* A chained event takes a pair of counters, so the solver need not see its CHAIN. */
RARE static bool fit_chains(struct job *job, const uint32_t *counters)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct route *pairs = &pfmx_routes[pmu->chain_routes];
    struct problem problem = { .first = pmu->first_fixed };
    struct solution solution;
    unsigned open = 0;

    for (unsigned r = 0; r < pmu->chain_route_count; r++)
        open |= (unsigned)!((pairs[r].counters | pairs[r].blocks) & ~job->usable) << r;
    for (unsigned i = 0; i < job->count; i++) {
        if (!(job->events[i].flags & IS_CHAIN)) {
            problem.counters[problem.count++] = counters[i];
            continue;
        }
        problem.routed |= BIT(problem.count - 1);
        problem.routes[problem.count - 1] = pairs;
        problem.choices.of[problem.count - 1] = (uint16_t)open;
    }
    if (job->count > count_bits(job->usable) || count_bits(problem.routed) > count_bits(open) ||
        !pfmx_assign(&problem, &solution))
        return false;
    for (unsigned i = 0, next = 0; i < job->count; i++)
        job->solution.counters[i] = job->events[i].flags & IS_CHAIN
                                        ? job->solution.counters[i - 1] + 1
                                        : solution.counters[next++];
    return true;
}

enum fault pfmx_fit(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    struct problem problem;
    uint32_t flags = 0, routed = 0;
    enum fault fault;
    bool fits;

    job->total = job->count;
    if (pmu->latency_helper)
        pfmx_add_latency_helper(job);

    unsigned count = job->total;

    for (unsigned i = 0; i < count; i++) {
        flags |= job->events[i].flags;
        routed |= (uint32_t)(job->events[i].route_count != 0) << i;
        problem.counters[i] = job->events[i].counters & job->target.usable;
    }
    job->flags = flags;
    job->routed = routed;
    job->usable = job->target.usable;
    job->roles = job->bare_roles = 0;
    job->blamed_event = NO_EVENT;
    job->blamed_pmc = NO_PMC;
    job->code.register_count = job->data.register_count = 0;
    if (pmu->marker_count && (fault = pfmx_check_markers(job, problem.counters)))
        return fault;
    if (flags & IS_CHAIN && (fault = pfmx_check_chains(job)))
        return fault;
    if (flags & PREPARED_FLAGS || job->target.options->use) {
        if ((fault = pfmx_families[pmu->family].prepare(job)))
            return fault;
        for (unsigned i = 0; i < count; i++)
            problem.counters[i] &= job->usable;
    }
    if (flags & IS_CHAIN) {
        fits = fit_chains(job, problem.counters);
    } else if (routed) {
        add_routes(job, &problem);
        fits = pfmx_assign(&problem, &job->solution);
    } else {
        fits = match_counters(problem.counters, count, pmu->first_fixed, job->solution.counters);
    }
    return fits ? FAULT_NONE : FAULT_NO_PLACEMENT;
}
