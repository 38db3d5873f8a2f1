/*
 * Where only counter lists constrain, a flow gives the fewest runs and each counter's share of the
 * events. With idle counters as filler that is a regular bipartite graph, and such a graph splits
 * into perfect matchings (Konig's theorem): one for each run.
 */
#include "plan/plan.h"

#include "solver/assign.h"

#include <string.h>

/* The items of each demand that are not yet in a run. */
struct queues {
    uint32_t heads[MAX_DEMANDS + 1]; /* the last is for those that need no counter */
};

static bool add_demands(struct pfmx_planner *p, struct queues *queues)
{
    pfmx_plan_start_flow(p);
    memset(queues, 0xff, sizeof *queues);
    for (uint32_t i = 0; i < p->always_count; i++)
        if (usable_counters(p, &p->events[i].resolved))
            pfmx_flow_add(&p->flow, usable_counters(p, &p->events[i].resolved), true, 1);
    for (uint32_t i = p->item_count; i-- > 0;) {
        const struct resolved *event = member_of(p, &p->items[i], 0);
        uint32_t counters = usable_counters(p, event);
        unsigned demand = counters ? pfmx_flow_add(&p->flow, counters, false, 1) : MAX_DEMANDS;

        if (p->items[i].size > 1 || event->placement_count || p->flow.incomplete)
            return false;
        p->items[i].next = queues->heads[demand];
        queues->heads[demand] = i;
    }
    return true;
}

/* Take the always-events' counters for the next run out of the flow, and return the others. */
static uint32_t seat_always_events(struct pfmx_planner *p, uint32_t runs_left)
{
    uint32_t all = p->job.target.usable, others = all, domains[PFMX_MAX_EVENTS];
    uint32_t shares[PFMX_MAX_EVENTS] = { 0 };
    struct demand *seated[PFMX_MAX_EVENTS];
    uint8_t counters[PFMX_MAX_EVENTS] = { 0 };
    unsigned count = 0;

    /* Their demands come first. */
    for (struct demand *demand = p->flow.demands;
         demand < p->flow.demands + p->flow.count && demand->per_run; demand++) {
        uint32_t domain = 0;

        FOR_EACH_BIT(counter, demand->columns) {
            domain |= demand->served[counter] ? BIT(counter) : 0;
            shares[counter] += demand->served[counter];
            others &= shares[counter] == runs_left ? ~BIT(counter) : UINT32_MAX;
        }
        for (uint32_t i = 0; i < demand->count; i++) {
            seated[count] = demand;
            domains[count++] = domain;
        }
    }
    if (count == 0)
        return all;

    unsigned width = count_bits(all);

    for (unsigned i = count; i < width; i++)
        domains[i] = others;
    pfmx_match_counters(domains, (uint32_t)(BIT64(width) - 1), 0, counters);
    for (unsigned i = 0; i < count; i++) {
        seated[i]->served[counters[i]]--;
        all &= ~BIT(counters[i]);
    }
    return all;
}

static void fill_run(struct pfmx_planner *p, struct queues *queues, uint32_t run, uint32_t open)
{
    for (unsigned i = 0; open && i < p->flow.count; i++) {
        struct demand *demand = &p->flow.demands[i];

        FOR_EACH_BIT(counter, demand->per_run ? 0 : demand->columns & open) {
            uint32_t item = queues->heads[i];

            if (!demand->served[counter])
                continue;
            demand->served[counter]--;
            open &= ~BIT(counter);
            queues->heads[i] = p->items[item].next;
            pfmx_plan_put(p, item, run);
        }
    }
}

/* The items that need no counter go to the first runs that take them. */
static bool add_counterless(struct pfmx_planner *p, uint32_t item)
{
    for (uint32_t run = 0, next; item != NOTHING; item = next) {
        next = p->items[item].next;
        while (!pfmx_plan_put_if_fits(p, item, run))
            if (++run == p->run_count)
                return false;
    }
    return true;
}

bool pfmx_plan_match(struct pfmx_planner *p)
{
    struct queues queues;
    const struct pfmx_pmu *pmu = p->job.target.pmu;

    /* The flow takes it that all events compete for one set of counters. */
    if ((pmu->unit && runs_freely(pmu)) || pfmx_plan_spans_boxes(p) || !add_demands(p, &queues))
        return false;

    uint32_t runs = pfmx_flow_solve(&p->flow);

    if (runs == 0)
        return false;
    p->run_count = 0;
    for (uint32_t run = 0; run < runs && !p->flow.incomplete; run++) {
        fill_run(p, &queues, run, seat_always_events(p, runs - run));
        /* The family may have a rule that counter lists do not show. */
        if (!pfmx_plan_load_run(p, run) || pfmx_plan_fit(p))
            return false;
    }
    if (p->flow.incomplete || !add_counterless(p, queues.heads[MAX_DEMANDS]))
        return false;
    pfmx_plan_keep_as_best(p);
    p->lower_bound = runs;
    return true;
}
