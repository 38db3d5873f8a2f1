/* The lower bound for a unit outside the cores, whose boxes each have counters and filters. */
#include "plan/plan.h"

/* Past so many, further sets of filter fields are not tried, which can only weaken the bound. */
#define MOST_FIELD_SETS 16

struct field_sets {
    uint64_t of[MOST_FIELD_SETS];
    unsigned count;
};

static void add_field_set(struct field_sets *sets, uint64_t bits)
{
    for (unsigned i = 0; i < sets->count; i++)
        if (sets->of[i] == bits)
            return;
    if (bits && sets->count < MOST_FIELD_SETS)
        sets->of[sets->count++] = bits;
}

static void add_demand(struct pfmx_planner *p, uint32_t event)
{
    uint32_t counters = usable_counters(p, &p->events[event].resolved);

    if (counters)
        pfmx_flow_add(&p->flow, counters, event < p->always_count, 1);
}

/* Link each event that claims all of `bits` to the next with its value. The set gets the first. */
static void link_by_value(const struct pfmx_planner *p, uint64_t bits, struct number_set set,
                          uint32_t *next)
{
    for (uint32_t i = p->always_count; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        if (event->box != p->box || bits & ~event->claimed)
            continue;
        FOR_EACH_SLOT(slot, set, pfmx_mix(0, event->extra & bits)) {
            if (*slot != NOTHING && (p->events[*slot].resolved.extra ^ event->extra) & bits)
                continue;
            next[i] = *slot;
            *slot = i;
            break;
        }
    }
}

/* Events that give these filter bits different values never meet, so their runs add up. */
static uint32_t bound_by_values(struct pfmx_planner *p, uint64_t bits)
{
    struct number_set set = new_set(p);
    uint32_t *next = p->heads, runs = 0;

    link_by_value(p, bits, set, next);
    for (uint32_t slot = 0; slot < set.size; slot++) {
        if (set.slots[slot] == NOTHING)
            continue;
        pfmx_flow_clear(&p->flow);
        for (uint32_t i = 0; i < p->always_count; i++)
            add_demand(p, i);
        for (uint32_t i = set.slots[slot]; i != NOTHING; i = next[i])
            add_demand(p, i);
        runs += pfmx_flow_solve(&p->flow);
    }
    return runs;
}

/* Tries what each event claims, and each group of fields by itself. */
static uint32_t bound_by_filters(struct pfmx_planner *p)
{
    const struct unit_row *unit = unit_of(p->job.target.pmu);
    struct field_sets sets = { .count = 0 };
    uint64_t claimed = 0;
    uint32_t bound = 0;

    for (uint32_t i = p->always_count; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        if (event->box == p->box) {
            add_field_set(&sets, event->claimed);
            claimed |= event->claimed;
        }
    }
    for (unsigned i = 0; i < unit->filter_count; i++)
        add_field_set(&sets, pfmx_filters[unit->filters + i].bits & claimed);
    for (unsigned i = 0; i < sets.count; i++)
        bound = larger(bound, bound_by_values(p, sets.of[i]));
    return bound;
}

/* The lowest `box` from `least` on that an event has which is no always-event; or NOTHING. */
static uint32_t next_box(const struct pfmx_planner *p, uint32_t least)
{
    uint32_t found = NOTHING;

    for (uint32_t i = p->always_count; i < p->distinct_count; i++)
        if (p->events[i].resolved.box >= least && p->events[i].resolved.box < found)
            found = p->events[i].resolved.box;
    return found;
}

bool pfmx_plan_spans_boxes(const struct pfmx_planner *p)
{
    for (uint32_t i = 1; p->job.target.pmu->unit && i < p->distinct_count; i++)
        if (p->events[i].resolved.box != p->events[0].resolved.box)
            return true;
    return false;
}

uint32_t pfmx_plan_bound_boxes(struct pfmx_planner *p)
{
    uint32_t for_every = 0, for_one = 0, named = 0;

    if (runs_freely(p->job.target.pmu))
        return sets_for(p, p->distinct_count - p->always_count);
    for (p->box = next_box(p, 0); p->box != NOTHING; p->box = next_box(p, p->box + 1)) {
        uint32_t *bound = p->box ? &for_one : &for_every;

        *bound = larger(*bound, pfmx_plan_bound_counters(p));
        *bound = larger(*bound, bound_by_filters(p));
    }
    for (uint32_t i = p->always_count; i < p->distinct_count; i++)
        named += p->events[i].resolved.box != 0;
    /* Boxes count side by side, but an event for every box shares no run with one for a single. */
    return for_every + larger(for_one, sets_for(p, named));
}
