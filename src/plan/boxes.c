/* The lower bound for a unit outside the cores, whose boxes each have counters and filters. */
#include "plan/plan.h"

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
        *bound = larger(*bound, pfmx_plan_bound_fields(p));
    }
    for (uint32_t i = p->always_count; i < p->distinct_count; i++)
        named += p->events[i].resolved.box != 0;
    /* Boxes count side by side, but an event for every box shares no run with one for a single. */
    return for_every + larger(for_one, sets_for(p, named));
}
