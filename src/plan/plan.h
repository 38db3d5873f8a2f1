/* The planner's state and steps. docs/planning.md explains the method. */
#ifndef PFMX_PLAN_PLAN_H
#define PFMX_PLAN_PLAN_H

#include "base/text.h"
#include "core/fit.h"
#include "plan/flow.h"
#include "plan/numbers.h"

#include <perfmon/pfmx_plan.h>

/* An event after merging. They are numbered in the request's order. */
struct distinct {
    struct resolved resolved;
    struct attr attr;
    struct span words; /* what tells it from others that encode alike, such as a label */
    uint64_t claimed;  /* bits that the events of a run, or of a box, must agree on */
    uint64_t setting;  /* their values */
    uint32_t partner;  /* if it needs one: a partner of the request that suits it, or NOTHING */
    uint32_t source;   /* the request's event that it was resolved from */
    uint32_t owner;    /* the first item that has it; NOTHING for an always-event */
    bool chained;      /* the next number is a CHAIN of its own */
    bool lone;         /* the request has it outside any group, after the always-events */
};

/* Enough for all the givers that the ESCRs of one NetBurst run can serve. */
#define MAX_TIES 8

/* What goes into a run as a whole: a group, or an event that is in no group, with its CHAIN. */
struct item {
    uint32_t first, size;    /* in `members`; always-events are left out */
    uint32_t run;            /* in the best plan so far */
    uint32_t next;           /* in the run that it is being tried in */
    uint32_t kind;           /* the first of the adjacent items that pfmx_fit cannot tell apart */
    uint32_t setbacks;       /* of a kind: how often the local search found no room for it */
    uint32_t ties[MAX_TIES]; /* the events from elsewhere that give the markers it lacks */
    uint8_t tie_count;
    uint8_t giver_count; /* of `sealed`: its own events and the always-events that give one */
    uint16_t sealed;     /* markers that no further event of its run may give */
};

struct pfmx_planner {
    struct pfmx_plan_request request;
    uint32_t distinct_count, always_count, item_count, member_count;
    uint32_t best;        /* the runs of the best plan so far */
    uint32_t lower_bound; /* proven */
    uint32_t run_count;   /* of the plan being tried */
    int64_t work;         /* left for the present step */
    uint32_t seed;
    uint32_t watchdog;    /* the counters of which it takes one in every run, or 0 */
    uint32_t box;         /* unless NOTHING, only the events with this `box` need counters */
    uint32_t giver_count; /* the events that give markers; `order` lists them until it is set */
    uint16_t partnered;   /* the markers that some event wants, and that a partner gives */
    bool chose_markers;   /* some item could have been tied to other events */
    bool has_helped;      /* some event needs the latency helper */

    struct resolved job_events[PFMX_MAX_EVENTS], group_events[PFMX_MAX_EVENTS];
    struct job job; /* the always-events come first */
    uint32_t loaded[PFMX_MAX_EVENTS];
    uint16_t sealed;  /* by the loaded items */
    struct job group; /* under Linux's rules: those of `job`, in the order that was tried last */
    uint32_t arranged[PFMX_MAX_EVENTS];
    struct flow flow;

    /* Each array has a place for every event of the request. */
    struct distinct *events;
    uint32_t *distinct_of, *item_of; /* by the request's index */
    uint32_t *group_of;              /* likewise; 0 also in a weak group that was split */
    struct item *items;
    uint32_t *members;
    uint32_t *order; /* the items, those that are hardest to place first */
    uint32_t *heads; /* each run's first item */
    uint64_t *keys;  /* by which the items are sorted */
    uint32_t *spare; /* scratch, with three places for every event */
};

static inline const struct resolved *member_of(const struct pfmx_planner *p,
                                               const struct item *item, uint32_t i)
{
    return &p->events[p->members[item->first + i]].resolved;
}

static inline const struct distinct *first_of(const struct pfmx_planner *p, const struct item *item)
{
    return &p->events[p->members[item->first]];
}

/* An item's members, followed by its ties. */
static inline uint32_t full_size(const struct item *item)
{
    return item->size + item->tie_count;
}

static inline uint32_t event_in(const struct pfmx_planner *p, const struct item *item, uint32_t i)
{
    return i < item->size ? p->members[item->first + i] : item->ties[i - item->size];
}

static inline bool is_in_box(const struct pfmx_planner *p, const struct resolved *event)
{
    return p->box == NOTHING || event->box == p->box;
}

static inline uint32_t usable_counters(const struct pfmx_planner *p, const struct resolved *event)
{
    if (event->flags & COUNTERLESS_FLAGS || !is_in_box(p, event))
        return 0;
    return event->counters & p->job.target.usable;
}

/* The sets that so many events fill beside the always-events, whatever counters they need. */
static inline uint32_t sets_for(const struct pfmx_planner *p, uint32_t count)
{
    return divide_up(count, PFMX_MAX_EVENTS - p->always_count);
}

static inline bool is_loaded(const struct pfmx_planner *p, uint32_t event)
{
    for (unsigned i = 0; i < p->job.count; i++)
        if (p->loaded[i] == event)
            return true;
    return false;
}

/* An empty set with room for every event. It lives in `spare`. */
static inline struct number_set new_set(const struct pfmx_planner *p)
{
    return pfmx_empty_set(p->spare, 3 * (uint32_t)p->request.count);
}

/* events.c */

/* Resolve the request's events, and merge those that encode alike. */
enum pfmx_status pfmx_plan_merge_events(struct pfmx_planner *p, struct pfmx_plan_error *error);

/* Whether pfmx_fit would take the event for the one that it adds beside load latency. */
bool pfmx_plan_is_helper(const struct pfmx_planner *p, const struct resolved *event);

/* Whether it would take the event for the leader of top-down fields. */
bool pfmx_plan_is_slots(const struct pfmx_planner *p, const struct resolved *event);

bool pfmx_plan_same_placements(const struct resolved *a, const struct resolved *b);

/* What an Itanium event asks of an event address register; 0 for other events. */
unsigned pfmx_plan_ear_setting(const struct resolved *event);

/* items.c: make the items, each of which must fit a run of its own. */
enum pfmx_status pfmx_plan_make_items(struct pfmx_planner *p, struct pfmx_plan_error *error);

/* refuse.c */

/* Set all but the inner error's status and message, as for a refusal that blames no event. */
void pfmx_plan_clear_culprits(struct pfmx_plan_error *error);

/* Say why the loaded events do not fit. `bond` says why they cannot be parted. */
enum pfmx_status pfmx_plan_refuse_loaded(struct pfmx_planner *p, enum fault fault, const char *bond,
                                         struct pfmx_plan_error *error);

/* Blame one event of the request, in the words of `message` unless that is NULL. */
enum pfmx_status pfmx_plan_refuse_event(const struct pfmx_planner *p, uint32_t index,
                                        enum fault fault, const char *message,
                                        struct pfmx_plan_error *error);

/* arrange.c, for Linux's rules */

/* Fit some events, given in rising order, as a group in `job`. They end in the group's order. */
enum fault pfmx_plan_arrange(const struct pfmx_planner *p, uint32_t *events, unsigned count,
                             struct job *job);

/* Whether some events might fit in an order that is not tried. It uses `spare`. */
bool pfmx_plan_misses_orders(const struct pfmx_planner *p);

/* markers.c */

/* The first giver of an always-event's marker that is no always-event itself, or NOTHING. */
uint32_t pfmx_plan_find_stray_giver(const struct pfmx_planner *p);

/* How many of the loaded events give one of these markers. */
unsigned pfmx_plan_count_givers(const struct pfmx_planner *p, unsigned markers);

/*
 * Load givers of the markers that the loaded events want, and set the item's ties and seal. `named`
 * are those that its own group gives. Givers that do not fit stay loaded, for the message. False
 * if they are too many to load.
 */
bool pfmx_plan_tie_markers(struct pfmx_planner *p, struct item *item, unsigned named);

/* partners.c */

/* Set each event's `partner`. It uses `spare`. */
void pfmx_plan_find_partners(struct pfmx_planner *p);

/* A partner for the event: one with the same levels that claims just what it claims. */
struct event pfmx_plan_make_partner(const struct pfmx_pmu *pmu, const struct resolved *event);

/* Append such a partner if the job lacks one. Returns the event that needs it, or NO_EVENT. */
unsigned pfmx_plan_add_partner(const struct pfmx_planner *p, struct job *job);

/* pfmx_fit, with that partner for the while. */
enum fault pfmx_plan_fit_job(const struct pfmx_planner *p, struct job *job);

/* order.c: set `order` and the kinds. */
void pfmx_plan_order(struct pfmx_planner *p);

/* Items of one shape compete for the same counters and registers, if with different values. */
bool pfmx_plan_same_shape(const struct pfmx_planner *p, uint32_t a, uint32_t b);

/* Whether they also set the fields to agree on alike. Their counters may then still differ. */
bool pfmx_plan_same_value(const struct pfmx_planner *p, uint32_t a, uint32_t b);

/* runs.c: the plan being tried, and the job that tests its runs. */

/* Leave only the always-events in the job. */
void pfmx_plan_unload(struct pfmx_planner *p);

/* Load an event, unless the job has it. False if the job is full. */
bool pfmx_plan_load_event(struct pfmx_planner *p, uint32_t event);

/* Load a run in place of any other. False if the job has no room for it. */
bool pfmx_plan_load_run(struct pfmx_planner *p, uint32_t run);

/* Whether the loaded events make a run. This is the only test. */
enum fault pfmx_plan_fit(struct pfmx_planner *p);

/* Load an item if it fits beside what is loaded. It costs work. */
bool pfmx_plan_load_if_fits(struct pfmx_planner *p, uint32_t item);

/* Put an item into a run that has room. Run number `run_count` is a new one. */
void pfmx_plan_put(struct pfmx_planner *p, uint32_t item, uint32_t run);

/* The same, if the run turns out to have room. */
bool pfmx_plan_put_if_fits(struct pfmx_planner *p, uint32_t item, uint32_t run);

/* Make the plan being tried the best one, or the other way round. */
void pfmx_plan_keep_as_best(struct pfmx_planner *p);
void pfmx_plan_restore_best(struct pfmx_planner *p);

/* bound.c */

/* Empty the flow, but for the watchdog's demand. */
void pfmx_plan_start_flow(struct pfmx_planner *p);

/* The runs that the counters and the sizes of groups prove. */
uint32_t pfmx_plan_bound_counters(struct pfmx_planner *p);

/* The runs that all the bounds prove. */
uint32_t pfmx_plan_bound(struct pfmx_planner *p);

/* fields.c. These use `spare`, `heads` and the flow. */

/* The runs that the fields which events must agree on prove. */
uint32_t pfmx_plan_bound_fields(struct pfmx_planner *p);

/* The partners that any plan adds to the request's. Unless 0, each takes one of *counters. */
uint32_t pfmx_plan_count_added_partners(struct pfmx_planner *p, uint32_t *counters);

/* boxes.c */

/* Whether the PMU is a unit, and its events do not all count in the same boxes. */
bool pfmx_plan_spans_boxes(const struct pfmx_planner *p);

/* The runs that the counters and the filters of a unit's boxes prove. */
uint32_t pfmx_plan_bound_boxes(struct pfmx_planner *p);

/* Each of these steps may lower `best` or raise `lower_bound`. */

/* match.c: a minimal plan where only counter lists constrain; elsewhere false. */
bool pfmx_plan_match(struct pfmx_planner *p);

/* pack.c: a first plan, in linear time; and a local search, while `work` lasts. */
void pfmx_plan_first_fit(struct pfmx_planner *p);
void pfmx_plan_improve(struct pfmx_planner *p);

/* proof.c: try every plan, while `work` lasts. */
void pfmx_plan_exhaust(struct pfmx_planner *p);

#endif
