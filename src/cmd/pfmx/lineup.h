/* Joins the plans of several PMUs: which of each PMU's runs count at the same time. */
#ifndef CMD_PFMX_LINEUP_H
#define CMD_PFMX_LINEUP_H

#include <perfmon/pfmx_request.h>

#define NO_RUN SIZE_MAX

/* Where a member of the request is counted. */
struct seat {
    size_t own_run, position; /* as pfmx_plan_locate gives them */
    bool everywhere;          /* it is an always-event, or repeats one */
    size_t run;               /* of the joined plan; set by line_up */
};

struct lineup {
    size_t count, part_count;
    size_t *own_runs; /* by run, then by part: a run of that part's plan, or NO_RUN */
};

/*
 * `run_counts` has a number for each part, and `seats` a place for each member. A typed group that
 * spans a unit and another PMU stays in one run, for which a part's run may be repeated. `units`
 * has a bit for each part that is one. The caller frees `own_runs`.
 */
struct lineup line_up(const struct pfmx_request *request, uint32_t units, const size_t *run_counts,
                      struct seat *seats);

static inline size_t *own_runs_of(const struct lineup *lineup, size_t run)
{
    return lineup->own_runs + run * lineup->part_count;
}

#endif
