/* Turns a job into the solver's problem. */
#include "core/job.h"
#include "family/family.h"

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

/* The routes that touch nothing unavailable or reserved. */
static unsigned open_routes(const struct job *job, const struct resolved *event)
{
    unsigned open = 0;

    for (unsigned r = 0; r < event->route_count; r++) {
        const struct route *route = &pfmx_routes[event->routes + r];
        /* An event that is taken alone only keeps others off the counters that it blocks. */
        uint32_t programmed = event->flags & IS_TAKEN_ALONE ? 0 : route->blocks;

        if (!(programmed & ~job->usable) &&
            (route->claim == CLAIM_NONE || !is_unavailable(&job->target, route->pmc)))
            open |= BIT(r);
    }
    return open;
}

enum fault pfmx_fit(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct family_ops *family = &pfmx_families[pmu->family];
    struct problem problem;
    uint32_t flags = 0;

    for (unsigned i = 0; i < job->count; i++)
        flags |= job->events[i].flags;
    job->flags = flags;
    job->usable = job->target.usable;
    job->roles = job->bare_roles = 0;
    job->blamed_event = NO_EVENT;
    job->blamed_pmc = NO_PMC;
    job->code.register_count = job->data.register_count = 0;
    if (family->prepare) {
        enum fault fault = family->prepare(job);

        if (fault)
            return fault;
    }

    problem.count = job->count;
    problem.first = pmu->first_fixed;
    problem.routed = 0;
    for (unsigned i = 0; i < job->count; i++) {
        const struct resolved *event = &job->events[i];

        problem.counters[i] = event->counters & job->usable;
        if (event->route_count) {
            problem.routed |= BIT(i);
            problem.choices.of[i] = (uint8_t)open_routes(job, event);
            problem.routes[i] = &pfmx_routes[event->routes];
            problem.values[i] = event->extra;
        }
    }
    return pfmx_assign(&problem, &job->solution) ? FAULT_NONE : FAULT_NO_PLACEMENT;
}
