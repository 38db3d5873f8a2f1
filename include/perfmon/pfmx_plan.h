/*
 * Split any number of events into the fewest runs, each a set that pfmx_encode_events accepts.
 * Under Linux's rules that is one group which the kernel schedules; or, where the events of a unit
 * name their boxes, one group for each box, which is then encoded apart.
 * As in pfmx.h, nothing here keeps state, allocates or prints. Equal requests give equal plans.
 */
#ifndef PERFMON_PFMX_PLAN_H
#define PERFMON_PFMX_PLAN_H

#include <perfmon/pfmx.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PFMX_MAX_PLAN_EVENTS 100000
#define PFMX_DEFAULT_EFFORT  1000

/*
 * Events are merged if their registers, box, perf_event_attr, scale and label agree, however they
 * were spelled. A CHAIN stays behind its event. Lone top-down fields of the same levels share a run
 * with a lone slots. A weak group that fits no run becomes lone events.
 *
 * An event that counts marked micro-ops stays with the marking events of its group, or else with
 * all that are in no group; no other joins its run. Those of an always-event must be always-events.
 *
 * A run whose events need a partner, as POWER9's L2 and L3 events do, ends with one if it has none:
 * one of the request, which is then in several runs, or else one that pfmx makes.
 */
struct pfmx_plan_request {
    const struct pfmx_event *events;
    size_t count;
    size_t always_count; /* so many of the first events are in every run */
    /*
     * NULL, or a number for each event. Adjacent events with the same number, unless it is 0, stay
     * in one run. An event that is in several groups may therefore be in several runs.
     */
    const uint32_t *groups;
    /*
     * Bounds the search for a better plan or a proof, in thousands of events tested; 0 for
     * PFMX_DEFAULT_EFFORT. Where only counter lists constrain, no search is needed.
     */
    uint32_t effort;
    /*
     * NULL, or where each event's text starts; it ends as in a list. A parsed event holds neither
     * its label nor its settings for perf record, so only this keeps such events from merging.
     */
    const char *const *texts;
    uint32_t reserved_words[9]; /* must be zero */
};

struct pfmx_planner;

/* Valid while the workspace and the request's events stay unchanged. */
struct pfmx_plan {
    size_t run_count;
    size_t lower_bound;    /* proven: no plan has fewer runs */
    bool minimal;          /* run_count is the lower bound */
    size_t distinct_count; /* the events that are left after merging */
    const struct pfmx_planner *planner;
    uint32_t reserved_words[8];
};

struct pfmx_plan_error {
    struct pfmx_error error; /* its `culprits` is 0 */
    size_t culprit_count;
    size_t culprits[PFMX_MAX_EVENTS]; /* indexes of the request's events */
    uint32_t reserved_words[8];
};

/* The bytes of workspace for so many events, 46 KB and 272 each; 0 past PFMX_MAX_PLAN_EVENTS. */
size_t pfmx_plan_workspace_size(size_t count);

/*
 * The workspace needs no alignment. PFMX_E_NO_ASSIGNMENT means that some event or group does not
 * fit even a run of its own, beside the always-events; the culprits are then a minimal conflict.
 * PFMX_E_COMPANION means that a marker is missing, that an always-event's marker is no
 * always-event, or that a CHAIN follows no event. PFMX_E_MODIFIER can mean that events which must
 * share a run name a box only in part, or that under Linux's rules a group spans boxes.
 */
enum pfmx_status pfmx_plan(const struct pfmx_pmu *pmu, const struct pfmx_plan_request *request,
                           const struct pfmx_options *options, void *workspace, size_t size,
                           struct pfmx_plan *plan, struct pfmx_plan_error *error);

/*
 * Its events are in the order of their first mention, so the always-events come first. Encoding
 * them may add slots and load latency's helper, for which the run has room. Under Linux's rules
 * the order is another where only that works; keep it, and open the events by their `place`.
 */
struct pfmx_run {
    size_t count;
    struct pfmx_event events[PFMX_MAX_EVENTS]; /* for pfmx_encode_events or pfmx_export */
    size_t indexes[PFMX_MAX_EVENTS];           /* where each stands in the request */
    uint32_t added; /* bit i: pfmx made partner i; its index is that of an event that needs it */
    uint32_t reserved_words[7];
};

/* The runs are in the order of their first events. PFMX_E_ARGUMENT past the last. */
enum pfmx_status pfmx_plan_run(const struct pfmx_plan *plan, size_t number, struct pfmx_run *run);

/*
 * Where the request's event `index` is counted, merged or not: a run, and a position among that
 * run's events. For a member of a group it is the group's run, and for an always-event run 0.
 */
enum pfmx_status pfmx_plan_locate(const struct pfmx_plan *plan, size_t index, size_t *run,
                                  size_t *position);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
