/* Ties an item to the events of the request that give the markers it lacks. */
#include "plan/plan.h"

unsigned pfmx_plan_count_givers(const struct pfmx_planner *p, unsigned markers)
{
    unsigned count = 0;

    for (unsigned i = 0; i < p->job.count; i++)
        count += (p->job.events[i].gives & markers) != 0;
    return count;
}

static unsigned missing_markers(const struct job *job)
{
    unsigned missing = 0;

    for (unsigned i = 0; i < job->count; i++)
        missing |= job->events[i].wants ? pfmx_missing_markers(job, i) : 0;
    return missing;
}

/* Load the request's nth giver, if it gives one of these markers, which no loaded event does. */
static bool tie(struct pfmx_planner *p, struct item *item, uint32_t n, unsigned markers)
{
    uint32_t giver = p->order[n];

    if (!(p->events[giver].resolved.gives & markers) || item->tie_count == MAX_TIES ||
        !pfmx_plan_load_event(p, giver))
        return false;
    item->ties[item->tie_count++] = giver;
    return true;
}

static void untie(struct pfmx_planner *p, struct item *item)
{
    item->tie_count--;
    p->job.count--;
}

/* Whether some givers from the nth on make the job fit. The first that do stay tied. */
static bool find_givers(struct pfmx_planner *p, struct item *item, uint32_t n)
{
    unsigned missing = missing_markers(&p->job);

    if (!missing)
        return !pfmx_fit(&p->job);
    for (; n < p->giver_count; n++) {
        if (!tie(p, item, n, missing))
            continue;
        if (find_givers(p, item, n + 1))
            return true;
        untie(p, item);
    }
    return false;
}

/* One of several alternatives makes a set legal, but the event was asked to count them all. */
static void add_alternatives(struct pfmx_planner *p, struct item *item, unsigned wanted)
{
    for (unsigned i = 0; i < p->job.count; i++)
        wanted &= ~(unsigned)p->job.events[i].gives;
    for (uint32_t n = 0; wanted && n < p->giver_count; n++) {
        if (!tie(p, item, n, wanted))
            continue;
        if (pfmx_fit(&p->job))
            untie(p, item);
        else
            wanted &= ~(unsigned)p->events[p->order[n]].resolved.gives;
    }
}

/* Whether every plan must put the item beside its ties. */
static bool ties_are_forced(const struct pfmx_planner *p, const struct item *item, unsigned missing)
{
    const struct marker_row *markers = &pfmx_markers[p->job.target.pmu->markers];
    unsigned givers = 0, given = 0, alternatives = 0;

    for (uint32_t n = 0; n < p->giver_count; n++) {
        unsigned gives = p->events[p->order[n]].resolved.gives & missing;

        if (gives & given)
            return false;
        givers += gives != 0;
        given |= gives;
    }
    FOR_EACH_BIT(marker, given) {
        alternatives += markers[marker].alternative;
    }
    return givers == item->tie_count && (alternatives < 2 || givers < 2);
}

void pfmx_plan_tie_markers(struct pfmx_planner *p, struct item *item)
{
    unsigned wanted = 0, given = 0, missing = missing_markers(&p->job);

    for (unsigned i = p->always_count; i < p->job.count; i++) {
        wanted |= p->job.events[i].wants;
        given |= p->job.events[i].gives;
    }
    if (!wanted)
        return;
    if (!find_givers(p, item, 0)) {
        for (uint32_t n = 0; n < p->giver_count; n++)
            tie(p, item, n, missing_markers(&p->job));
        return;
    }
    /* A group that names a marker asks for that one's micro-ops, to which others would add. */
    if (wanted & given) {
        item->sealed = (uint16_t)wanted;
        item->giver_count = (uint8_t)pfmx_plan_count_givers(p, wanted);
    } else {
        add_alternatives(p, item, wanted);
    }
    p->chose_markers |= !ties_are_forced(p, item, missing);
}
