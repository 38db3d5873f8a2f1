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

/* Load the request's nth giver, if it gives one of these markers. It must not be loaded yet. */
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

/* The markers come from groups, whose givers the search cannot exchange for others. */
static void borrow_givers(struct pfmx_planner *p, struct item *item, unsigned open)
{
    unsigned before = item->tie_count, offered = 0;

    if (!find_givers(p, item, 0)) {
        for (uint32_t n = 0; n < p->giver_count; n++)
            tie(p, item, n, missing_markers(&p->job));
        return;
    }
    add_alternatives(p, item, open);
    for (uint32_t n = 0; n < p->giver_count; n++)
        offered += (p->events[p->order[n]].resolved.gives & open) != 0;
    p->chose_markers |= item->tie_count > before && offered > pfmx_plan_count_givers(p, open);
}

bool pfmx_plan_tie_markers(struct pfmx_planner *p, struct item *item, unsigned named)
{
    unsigned wanted = 0;

    for (unsigned i = p->always_count; i < p->job.count; i++)
        wanted |= p->job.events[i].wants;
    if (!wanted)
        return true;

    /* A group that names a marker asks for that one's micro-ops, to which others would add. */
    unsigned open = wanted & named ? missing_markers(&p->job) : wanted;

    /* Otherwise the event counts what all lone givers mark, as if the list were one set. */
    for (uint32_t n = 0; n < p->giver_count; n++) {
        const struct distinct *giver = &p->events[p->order[n]];

        if (giver->lone && giver->resolved.gives & open && !is_loaded(p, p->order[n]) &&
            !tie(p, item, n, open))
            return false;
    }
    if (missing_markers(&p->job))
        borrow_givers(p, item, open);
    item->sealed = (uint16_t)wanted;
    item->giver_count = (uint8_t)pfmx_plan_count_givers(p, wanted);
    return true;
}

uint32_t pfmx_plan_find_stray_giver(const struct pfmx_planner *p)
{
    unsigned wanted = 0;

    for (uint32_t i = 0; i < p->always_count; i++)
        wanted |= p->events[i].resolved.wants;
    for (uint32_t n = 0; n < p->giver_count; n++)
        if (p->order[n] >= p->always_count && p->events[p->order[n]].resolved.gives & wanted)
            return p->order[n];
    return NOTHING;
}
