/* One set of resolved events on its way to registers. */
#ifndef PFMX_CORE_JOB_H
#define PFMX_CORE_JOB_H

#include "core/assign.h"
#include "core/resolve.h"

#define NO_EVENT 0xff

struct job {
    struct target target;
    unsigned count;
    struct resolved events[PFMX_MAX_EVENTS];

    /* The rest is set by pfmx_fit. */
    unsigned total;      /* `count`, and the events that it adds after those */
    uint32_t flags;      /* of all the events */
    uint32_t routed;     /* the events that have routes */
    uint32_t usable;     /* the counters that the units leave */
    uint32_t roles;      /* bit n: the register of role n is in use, with role_values[n] */
    uint32_t bare_roles; /* those of them whose PMDs are not output */
    uint8_t blamed_event, blamed_pmc; /* after a fault; NO_EVENT and NO_PMC if unknown */
    struct solution solution;
    uint64_t role_values[ROLE_COUNT];
    struct pfmx_cover code, data;
};

/* Check the rules on the whole set, and assign its counters. */
enum fault pfmx_fit(struct job *job);

/* The rules on events that count only beside another. Markers narrow the events' `counters`. */
RARE void pfmx_add_latency_helper(struct job *job);
RARE enum fault pfmx_check_markers(struct job *job, uint32_t *counters);
RARE enum fault pfmx_check_chains(struct job *job);

/* The markers that an event wants, and that no event of the job gives. */
RARE unsigned pfmx_missing_markers(const struct job *job, unsigned event);

/* Write out a job that fits. */
void pfmx_emit(const struct job *job, struct pfmx_config *config);

/* The same without what only the native API reports: the events' encodings and the enables. */
void pfmx_emit_registers(const struct job *job, struct pfmx_config *config);

static inline void encode_perf(const struct pfmx_pmu *pmu, const struct resolved *event,
                               struct pfmx_perf *restrict perf)
{
    if (!pmu->config_bits || event->flags & (IS_UNCORE | IS_IBS)) {
        *perf = (struct pfmx_perf){ 0 };
        return;
    }
    perf->config = event->select & pmu->config_bits;
    perf->config1 = event->extra;
    perf->valid = true;
    perf->exclude_user = !(event->levels & PFMX_LEVEL_USER);
    perf->exclude_kernel = !(event->levels & PFMX_LEVEL_KERNEL);
    perf->exclude_hv = !(event->levels & PFMX_LEVEL_HYPERVISOR);
    perf->exclude_host = event->only == ONLY_GUEST;
    perf->exclude_guest = event->only == ONLY_HOST;
    perf->precise_ip = event->precise;
    perf->refusal = event->linux_refusal ? pfmx_notes + event->linux_refusal : NULL;
}

/* Claim a register whose use does not depend on the assignment. Claims must agree on its value. */
enum fault pfmx_claim_role(struct job *job, enum role role, uint64_t value);

/* Output the register of a role with its PMDs, if it is in use. */
void pfmx_emit_role(const struct job *job, enum role role, struct pfmx_config *config);

static inline enum fault blame_event(struct job *job, unsigned event, enum fault fault)
{
    job->blamed_event = (uint8_t)event;
    return fault;
}

static inline const struct register_row *role_row(const struct pfmx_pmu *pmu, enum role role)
{
    return pmc_row(pmu, pmu->role_pmc[role]);
}

static inline unsigned control_of(const struct job *job, unsigned event)
{
    return pmd_row(job->target.pmu, job->solution.counters[event])->pmd.control;
}

/* The routes that touch nothing unavailable or reserved. */
static inline unsigned open_routes(const struct job *job, const struct resolved *event)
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

/* The route that an event was given, or NULL if it has none. */
static inline const struct route *route_of(const struct job *job, unsigned event)
{
    const struct resolved *resolved = &job->events[event];

    return resolved->route_count ? &pfmx_routes[resolved->routes + job->solution.routes[event]]
                                 : NULL;
}

static inline struct pfmx_register describe_register(const struct job *job,
                                                     const struct register_row *row,
                                                     unsigned number, uint64_t value)
{
    return (struct pfmx_register){ value, pfmx_names + row->name, number,
                                   row->address[job->target.v6] };
}

static inline void emit_pmc(const struct job *job, unsigned number, uint64_t value,
                            struct pfmx_config *config)
{
    config->pmcs[config->pmc_count++] =
        describe_register(job, pmc_row(job->target.pmu, number), number, value);
}

#endif
