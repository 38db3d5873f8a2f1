/* Under Linux's rules a run is a group, which may work in one order and fail in another. */
#include "plan/needs.h"

/* Events are put in this order when that of the request fails. */
enum precedence {
    HAS_ONE_PLACE, /* it can use just one counter, or just one MSR */
    CLAIMS_MORE,   /* a pair of counters, or an MSR that no earlier event fills with its value */
    TAKES_THE_REST
};

static enum precedence precedence_of(const struct pfmx_planner *p, const uint32_t *events,
                                     unsigned place)
{
    struct needs needs = pfmx_plan_needs(p, events[place]);
    uint64_t places = needs.registers ? needs.registers : needs.counters;

    if (count_bits(places) == 1)
        return HAS_ONE_PLACE;
    /* A value that comes again could fill the second MSR too, which another value needs. */
    for (unsigned i = 0; needs.registers && i < place; i++) {
        struct needs earlier = pfmx_plan_needs(p, events[i]);

        if (earlier.registers & needs.registers && earlier.value == needs.value)
            return TAKES_THE_REST;
    }
    return needs.registers || p->events[events[place]].resolved.marks & MARK_PAIR ? CLAIMS_MORE
                                                                                  : TAKES_THE_REST;
}

/*
 * Where each event in turn takes its lowest free counter, those whose counters end sooner go first,
 * and then those with fewer. The result is below MOST_URGENCIES.
 */
#define MOST_URGENCIES (33 * 33)
static uint32_t urgency_of(const struct pfmx_planner *p, uint32_t event)
{
    uint32_t general = p->events[event].resolved.counters & p->job.target.pmu->general_max, end = 0;

    if (!p->job.target.linux_rules->in_group_order)
        return 0;
    FOR_EACH_BIT(counter, general) {
        end = (uint32_t)counter + 1;
    }
    return end * 33 + count_bits(general);
}

/* Returns whether any event moved. */
static bool sort_by_precedence(const struct pfmx_planner *p, uint32_t *events, unsigned count)
{
    uint32_t keys[PFMX_MAX_EVENTS];
    bool moved = false;

    for (unsigned i = 0; i < count; i++) {
        uint32_t rank = precedence_of(p, events, i) * MOST_URGENCIES + urgency_of(p, events[i]);

        pfmx_insert_sorted(keys, i, rank * PFMX_MAX_PLAN_EVENTS + events[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        moved |= events[i] != keys[i] % PFMX_MAX_PLAN_EVENTS;
        events[i] = keys[i] % PFMX_MAX_PLAN_EVENTS;
    }
    return moved;
}

static enum fault fit_in_order(const struct pfmx_planner *p, const uint32_t *events, unsigned count,
                               struct job *job)
{
    job->target = p->job.target;
    for (job->count = 0; job->count < count; job->count++)
        job->events[job->count] = p->events[events[job->count]].resolved;
    return pfmx_plan_fit_job(p, job);
}

enum fault pfmx_plan_arrange(const struct pfmx_planner *p, uint32_t *events, unsigned count,
                             struct job *job)
{
    enum fault fault = fit_in_order(p, events, count, job);
    bool by_order = fault == FAULT_UNIT_CONFLICT ||
                    (fault == FAULT_UNSCHEDULED && job->target.linux_rules->in_group_order);

    return by_order && sort_by_precedence(p, events, count) ? fit_in_order(p, events, count, job)
                                                            : fault;
}

static uint32_t reach_of(const struct resolved *event)
{
    return event->counters | (event->marks & MARK_PAIR ? event->counters << 1 : 0);
}

/* x86 sorts a group by the number of legal counters, so only events with as many can swap. */
static bool can_swap_to_effect(const struct pfmx_planner *p, const struct resolved *a,
                               const struct resolved *b)
{
    uint32_t general = p->job.target.pmu->general_max;
    bool differ_in_fixed_only =
        !((a->counters ^ b->counters) & general) &&
        (a->counters == b->counters || !(a->counters & b->counters & ~general));

    return count_bits(a->counters) == count_bits(b->counters) && reach_of(a) & reach_of(b) &&
           (!differ_in_fixed_only || (a->marks ^ b->marks) & (MARK_PAIR | MARK_RETRY));
}

static bool has_swappable_events(const struct pfmx_planner *p)
{
    uint32_t *samples = p->spare, count = 0; /* an event for each list of counters */

    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;
        bool known = false;

        for (uint32_t n = 0; n < count && !known; n++) {
            const struct resolved *sample = &p->events[samples[n]].resolved;

            if (can_swap_to_effect(p, event, sample))
                return true;
            known = event->counters == sample->counters && event->marks == sample->marks;
        }
        if (!known)
            samples[count++] = i;
    }
    return false;
}

/* A helper of the request may serve only some latency events, or take other counters than ours. */
static bool has_unusual_helper(const struct pfmx_planner *p)
{
    unsigned any_levels = 0, all_levels = ~0u;
    bool has_helper = false, is_precise = false;

    for (uint32_t i = 0; p->has_helped && i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        if (pfmx_plan_is_helper(p, event)) {
            has_helper = true;
            is_precise |= event->precise != 0;
        } else if (event->flags & IS_LOAD_LATENCY) {
            any_levels |= event->levels;
            all_levels &= event->levels;
        }
    }
    return has_helper && (is_precise || any_levels != all_levels);
}

bool pfmx_plan_misses_orders(const struct pfmx_planner *p)
{
    const struct linux_row *driver = p->job.target.linux_rules;

    return driver && !driver->assigns_exactly &&
           ((!driver->in_group_order && has_swappable_events(p)) || has_unusual_helper(p));
}
