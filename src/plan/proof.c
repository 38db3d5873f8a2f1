/*
 * The proof by trying every plan. It rests on this: where every item fits a run of its own, any
 * part of a set of items that fits also fits.
 */
#include "plan/plan.h"

/* Past this, trying every plan would not end within any effort. */
#define MOST_TO_EXHAUST 100

/* Whether the items from `depth` on can join the plan without making it as long as the best. */
static bool complete_plan(struct pfmx_planner *p, uint32_t depth, uint32_t last_run)
{
    if (depth == p->item_count)
        return true;

    uint32_t item = p->order[depth], open = p->run_count;

    /* Empty runs are all alike, and so are the items of a kind: one order of each is enough. */
    for (uint32_t run = p->items[item].kind == item ? 0 : last_run;
         run <= open && run + 1 < p->best && p->work > 0; run++) {
        if (!pfmx_plan_put_if_fits(p, item, run))
            continue;
        if (complete_plan(p, depth + 1, run))
            return true;
        p->heads[run] = p->items[item].next;
        p->run_count = open;
    }
    return false;
}

void pfmx_plan_exhaust(struct pfmx_planner *p)
{
    while (p->item_count <= MOST_TO_EXHAUST && p->lower_bound < p->best && p->work > 0) {
        p->run_count = 0;
        if (complete_plan(p, 0, 0))
            pfmx_plan_keep_as_best(p);
        else if (p->work > 0)
            p->lower_bound = p->best;
    }
}
