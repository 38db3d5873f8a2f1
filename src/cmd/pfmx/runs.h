/* A request in the fewest runs. Each PMU is planned apart, and a run joins one of each. */
#ifndef CMD_PFMX_RUNS_H
#define CMD_PFMX_RUNS_H

#include "../request.h"

#include <perfmon/pfmx_plan.h>

/* All zero for a PMU with no events. */
struct part_plan {
    struct pfmx_plan plan;
    struct pfmx_event *events;
    size_t *members; /* where each of the events is in the request */
    size_t always_count;
    void *workspace;
};

struct runs {
    const struct request *request;
    struct part_plan parts[PFMX_MAX_MATCHES];
    size_t count, lower_bound, distinct_count;
    /* Set by encode_run: the run, and where each of its members is in the request. */
    struct request run;
    size_t members[PFMX_MAX_MATCHES * PFMX_MAX_EVENTS];
};

/*
 * The events in the first `always_length` bytes of the list are in every run. On failure this
 * prints the refusal. Call free_runs either way.
 */
bool plan_runs(struct runs *runs, const struct request *request, size_t always_length,
               uint32_t effort);

/* The run's members are in the order of their PMUs; those that pfmx adds come last. */
const struct request *encode_run(struct runs *runs, size_t number);

void free_runs(struct runs *runs);

#endif
