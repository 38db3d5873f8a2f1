/* Lower bounds from the fields that a run's events must agree on: a box's filters, or POWER's. */
#include "plan/plan.h"

#include "core/resolve.h"

/* Past so many, further sets of fields are not tried, which can only weaken the bound. */
#define MOST_FIELD_SETS 16

/* Shares of a run are whole numbers of these parts. Rounding down can only weaken the bound. */
#define WHOLE_RUN UINT64_C(720720)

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
        const struct distinct *event = &p->events[i];

        if (!is_in_box(p, &event->resolved) || bits & ~event->claimed)
            continue;
        FOR_EACH_SLOT(slot, set, pfmx_mix(0, event->setting & bits)) {
            if (*slot != NOTHING && (p->events[*slot].setting ^ event->setting) & bits)
                continue;
            next[i] = *slot;
            *slot = i;
            break;
        }
    }
}

/* The runs that the linked events from `first` on need. */
static uint32_t runs_for_value(struct pfmx_planner *p, uint32_t first, const uint32_t *next)
{
    pfmx_flow_clear(&p->flow);
    for (uint32_t i = 0; i < p->always_count; i++)
        add_demand(p, i);
    for (uint32_t i = first; i != NOTHING; i = next[i])
        add_demand(p, i);
    return pfmx_flow_solve(&p->flow);
}

/* The events that do not claim all of `bits`, and that only these counters serve. */
static uint32_t count_bystanders(const struct pfmx_planner *p, uint64_t bits, uint64_t counters)
{
    uint32_t count = 0;

    for (uint32_t i = p->always_count; i < p->distinct_count; i++) {
        uint32_t own = usable_counters(p, &p->events[i].resolved);

        count += bits & ~p->events[i].claimed && own && !(own & ~counters);
    }
    return count;
}

/*
 * Events that give these bits different values never meet, so their runs add up. An event that
 * needs one of the n counters that limit its value's runs also fills an nth of a run. So does one
 * of no value, if it needs such a counter whichever run it joins.
 */
static uint32_t bound_by_values(struct pfmx_planner *p, uint64_t bits)
{
    struct number_set set = new_set(p);
    uint64_t scarce = UINT64_MAX, shares = 0;
    uint32_t runs = 0, most_room = 0;

    link_by_value(p, bits, set, p->heads);
    for (uint32_t slot = 0; slot < set.size; slot++) {
        if (set.slots[slot] == NOTHING)
            continue;
        runs += runs_for_value(p, set.slots[slot], p->heads);

        uint32_t room = pfmx_flow_room(&p->flow, p->flow.bottleneck);

        shares += room ? pfmx_flow_confined(&p->flow, p->flow.bottleneck) * WHOLE_RUN / room : 0;
        scarce &= p->flow.bottleneck;
        most_room = larger(most_room, room);
    }
    shares += most_room ? count_bystanders(p, bits, scarce) * WHOLE_RUN / most_room : 0;
    return larger(runs, (uint32_t)((shares + WHOLE_RUN - 1) / WHOLE_RUN));
}

/* Tries what each event claims, and each field by itself. */
uint32_t pfmx_plan_bound_fields(struct pfmx_planner *p)
{
    const struct pfmx_pmu *pmu = p->job.target.pmu;
    struct field_sets sets = { .count = 0 };
    uint64_t claimed = 0;
    uint32_t bound = 0;

    for (uint32_t i = p->always_count; i < p->distinct_count; i++) {
        if (is_in_box(p, &p->events[i].resolved)) {
            add_field_set(&sets, p->events[i].claimed);
            claimed |= p->events[i].claimed;
        }
    }
    for (unsigned i = 0; pmu->unit && i < unit_of(pmu)->filter_count; i++)
        add_field_set(&sets, pfmx_filters[unit_of(pmu)->filters + i].bits & claimed);
    for (unsigned i = 0; pmu->wiring && i < wiring_of(pmu)->wire_count; i++)
        add_field_set(&sets, pfmx_wires[wiring_of(pmu)->wires + i].agreed & claimed);
    for (unsigned i = 0; i < sets.count; i++)
        bound = larger(bound, bound_by_values(p, sets.of[i]));
    return bound;
}

/* Each run of a group has a partner, and each partner of the request serves one run. */
uint32_t pfmx_plan_count_added_partners(struct pfmx_planner *p, uint32_t *counters)
{
    const struct resolved *wanting = NULL;
    struct resolved partner;
    uint64_t bits = UINT64_MAX;
    uint32_t added = 0;

    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        /* The flow may have such a partner for several runs. */
        if (event->gives & p->partnered && (i < p->always_count || p->member_count > p->item_count))
            return 0;
        bits &= (event->gives | event->wants) & p->partnered ? p->events[i].claimed : UINT64_MAX;
        wanting = event->wants & p->partnered ? event : wanting;
    }

    struct event model = pfmx_plan_make_partner(p->job.target.pmu, wanting);
    struct number_set set = new_set(p);

    if (pfmx_resolve(&p->job.target, &model, &partner))
        return 0;
    *counters = usable_counters(p, &partner);
    link_by_value(p, bits, set, p->heads);
    for (uint32_t slot = 0; slot < set.size; slot++) {
        uint32_t listed = 0;
        bool is_group = true;

        for (uint32_t i = set.slots[slot]; i != NOTHING; i = p->heads[i]) {
            const struct resolved *event = &p->events[i].resolved;

            listed += (event->gives & p->partnered) != 0;
            is_group &= ((event->gives | event->wants) & p->partnered) != 0;
        }
        if (set.slots[slot] != NOTHING && is_group)
            added += larger(runs_for_value(p, set.slots[slot], p->heads), listed) - listed;
    }
    return added;
}
