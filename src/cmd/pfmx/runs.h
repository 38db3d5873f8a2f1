/* A request in the fewest runs. Each PMU is planned apart, and a run joins one of each. */
#ifndef CMD_PFMX_RUNS_H
#define CMD_PFMX_RUNS_H

#include "../request.h"
#include "lineup.h"

#include <perfmon/pfmx_plan.h>

/* All zero for a PMU with no events. */
struct part_plan {
    struct pfmx_plan plan;
    struct pfmx_plan idle; /* of the always-events alone, for the runs that only other PMUs need */
    struct pfmx_event *events;
    size_t *members; /* where each of the events is in the request */
    size_t count, always_count;
    void *workspace;
};

/* Where a member of a run comes from. */
struct provenance {
    size_t member;   /* in the request */
    size_t position; /* in its PMU's run, as pfmx_plan_locate gives it */
};

struct runs {
    const struct request *request;
    struct part_plan parts[PFMX_MAX_REQUEST_PMUS];
    struct lineup lineup;
    struct seat *seats;  /* NULL, or one for each member of the request */
    uint16_t *positions; /* by run, PMU and position in that PMU's run: the one in the answer */
    size_t count, lower_bound, distinct_count;
    bool lengthened; /* groups that span PMUs took more runs than any PMU needs by itself */
    /* Set by load_run: the run, and for each PMU its events' places in the request. */
    struct request run;
    size_t members[PFMX_MAX_REQUEST_PMUS][PFMX_MAX_EVENTS];
    bool has_partner; /* one that the planner made */
};

/*
 * The events in the first `always_length` bytes of the list are in every run. On failure this
 * prints the refusal. Call free_runs either way.
 */
bool plan_runs(struct runs *runs, const struct request *request, size_t always_length,
               uint32_t effort);

/* Set `seats`, unless that has been done. */
void seat_members(struct runs *runs);

/* A run as a request. Under Linux's rules it has a group for each PMU and box. */
struct request *load_run(struct runs *runs, size_t number);

/* The same, encoded, which may add members and change their order. */
const struct request *encode_run(struct runs *runs, size_t number);

/* For a member of the latest run that pfmx did not add. */
struct provenance provenance_of(const struct runs *runs, const struct pfmx_member *member);

/* After seat_members and encode_run: remember the order of that run's events. */
void note_positions(struct runs *runs, size_t number);

/* Where a member of the request stands among the events of its run, once that is noted. */
size_t position_of(const struct runs *runs, size_t member);

void free_runs(struct runs *runs);

#endif
