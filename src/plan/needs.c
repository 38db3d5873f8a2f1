#include "plan/needs.h"

/* The lower or the upper counters of the pairs that are open to a chain. */
static uint32_t pair_halves(const struct target *target, bool upper)
{
    uint32_t halves = 0;

    for (unsigned i = 0; i < target->pmu->pair_count; i++) {
        const struct placement *pair = &pfmx_placements[target->pmu->pairs + i];

        if (!((pair->counters | pair->takes) & ~target->usable))
            halves |= upper ? pair->takes : pair->counters;
    }
    return halves;
}

const struct claim *pfmx_plan_counted_claim(const struct placement *placement)
{
    return placement->claim_count && placement->claims[0].pmc < MAX_COLUMNS ? placement->claims
                                                                            : NULL;
}

static bool add_claim(struct needs *needs, const struct placement *placement, uint64_t own_value)
{
    if (!pfmx_plan_counted_claim(placement))
        return false;

    struct claim claim = claim_of(placement, 0, own_value);

    if (!needs->registers)
        needs->value = claim.value;
    needs->registers |= BIT64(claim.pmc);
    needs->compared &= claim.mask & ~(claim.value ^ needs->value);
    needs->exclusive &= claim.exclusive;
    return true;
}

/*
 * Two events may block one idle counter, so blocking is no demand as such. But events that are
 * taken alone block nested sets, and one that sits within its own set excludes all the others.
 */
static uint32_t monopoly_of(const struct pfmx_planner *p, const struct resolved *event,
                            uint32_t counters, uint32_t blocked)
{
    if (!(event->flags & IS_TAKEN_ALONE))
        return 0;
    /* The helper takes the one counter that the placement spares. */
    if (p->has_helped && event->flags & IS_LOAD_LATENCY)
        blocked = p->job.target.usable & p->job.target.pmu->general_max;
    return counters & ~blocked ? 0 : blocked;
}

/* Linux takes any MSR that accepts the value, and only its marks give an event a second counter. */
static struct needs needs_in_linux(const struct pfmx_planner *p, const struct resolved *event,
                                   struct needs needs)
{
    for (unsigned i = 0; i < event->placement_count; i++) {
        const struct placement *msr = &pfmx_placements[event->placements + i];

        if (!(event->extra & ~msr->valid) && !add_claim(&needs, msr, event->extra))
            return (struct needs){ .counters = needs.counters };
    }
    if (event->marks & MARK_PAIR && !(needs.counters & ~p->job.target.pmu->general_max))
        needs.seconds = needs.counters << 1 & p->job.target.usable;
    return needs;
}

struct needs pfmx_plan_needs(const struct pfmx_planner *p, uint32_t number)
{
    const struct resolved *event = &p->events[number].resolved;
    struct needs needs = { .counters = usable_counters(p, event), .compared = UINT64_MAX };
    uint32_t reach = 0, always_blocked = p->job.target.usable;
    bool all_take = true, all_claim = true;

    if (event->flags & COUNTERLESS_FLAGS)
        return (struct needs){ 0 };
    if (p->job.target.linux_rules && !p->job.target.linux_rules->assigns_exactly)
        return needs_in_linux(p, event, needs);
    if (p->events[number].chained || event->flags & IS_CHAIN)
        needs.counters = pair_halves(&p->job.target, event->flags & IS_CHAIN);
    /* It may take the counter that a latency event's monopoly already pays for. */
    if (pfmx_plan_is_helper(p, event))
        return (struct needs){ 0 };
    if (!event->placement_count)
        return needs;
    needs.exclusive = true;
    FOR_EACH_BIT(i, pfmx_open_placements(&p->job, event->placements, event->placement_count)) {
        const struct placement *placement = &pfmx_placements[event->placements + i];

        if (!(placement->counters & needs.counters))
            continue;
        reach |= placement->counters;
        always_blocked &= placement->blocks;
        needs.seconds |= placement->takes;
        all_take &= placement->takes != 0;
        all_claim &= add_claim(&needs, placement, event->extra);
    }
    needs.counters &= reach;
    needs.monopoly = monopoly_of(p, event, needs.counters, always_blocked);
    needs.seconds = all_take && !needs.monopoly ? needs.seconds : 0;
    needs.registers = all_claim ? needs.registers : 0;
    return needs;
}
