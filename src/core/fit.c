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

    problem->count = job->count;
    problem->first = pmu->first_fixed;
    problem->has_selectors = job->flags & IS_IN_SET;
    problem->routed = job->routed;
    FOR_EACH_BIT(i, job->routed) {
        const struct resolved *event = &job->events[i];

        problem->choices.of[i] =
            (uint8_t)(all_free ? BIT(event->route_count) - 1 : open_routes(job, event));
        problem->routes[i] = &pfmx_routes[event->routes];
        problem->values[i] = event->extra;
    }
}

enum fault pfmx_fit(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned count = job->count;
    struct problem problem;
    uint32_t flags = 0, routed = 0;
    bool fits;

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
    if (flags & PREPARED_FLAGS || job->target.options->use) {
        enum fault fault = pfmx_families[pmu->family].prepare(job);

        if (fault)
            return fault;
        for (unsigned i = 0; i < count; i++)
            problem.counters[i] &= job->usable;
    }
    if (routed) {
        add_routes(job, &problem);
        fits = pfmx_assign(&problem, &job->solution);
    } else {
        fits = match_counters(problem.counters, count, pmu->first_fixed, job->solution.counters);
    }
    return fits ? FAULT_NONE : FAULT_NO_PLACEMENT;
}
