/* Runs as lists of items, and the one test of whether an item fits. */
#include "plan/plan.h"

#include "solver/assign.h"

#include <string.h>

void pfmx_plan_unload(struct pfmx_planner *p)
{
    p->job.count = p->always_count;
    p->sealed = 0;
}

bool pfmx_plan_load_event(struct pfmx_planner *p, uint32_t event)
{
    if (is_loaded(p, event))
        return true;
    if (p->job.count == PFMX_MAX_EVENTS)
        return false;
    p->loaded[p->job.count] = event;
    p->job.events[p->job.count++] = p->events[event].resolved;
    return true;
}

static bool load_item(struct pfmx_planner *p, const struct item *item)
{
    unsigned before = p->job.count;

    for (uint32_t i = 0; i < full_size(item); i++)
        if (!pfmx_plan_load_event(p, event_in(p, item, i)))
            return false;
    for (unsigned i = before; p->sealed && i < p->job.count; i++)
        if (p->job.events[i].gives & p->sealed)
            return false;
    p->sealed |= item->sealed;
    return !item->sealed || pfmx_plan_count_givers(p, item->sealed) == item->giver_count;
}

bool pfmx_plan_load_run(struct pfmx_planner *p, uint32_t run)
{
    bool complete = true;

    pfmx_plan_unload(p);
    for (uint32_t i = run < p->run_count ? p->heads[run] : NOTHING; i != NOTHING;
         i = p->items[i].next) {
        complete &= load_item(p, &p->items[i]);
        p->work -= p->items[i].size;
    }
    return complete;
}

enum fault pfmx_plan_fit(struct pfmx_planner *p)
{
    if (!p->job.target.linux_rules)
        return pfmx_plan_fit_job(p, &p->job);
    /* The answer must not depend on the order of loading. */
    for (unsigned i = 0; i < p->job.count; i++)
        pfmx_insert_sorted(p->arranged, i, p->loaded[i]);
    return pfmx_plan_arrange(p, p->arranged, p->job.count, &p->group);
}

/*
 * Whether the loaded events lack counters, or disagree on a shared field. pfmx_fit would find that
 * too, but on a wired PMU only after it has worked out the fields of each event anew.
 */
static bool plainly_clash(const struct pfmx_planner *p)
{
    uint64_t claimed = 0, setting = 0;
    uint32_t counters[PFMX_MAX_EVENTS], counted = 0;
    uint8_t taken[PFMX_MAX_EVENTS];

    for (unsigned i = 0; i < p->job.count; i++) {
        const struct distinct *event = &p->events[p->loaded[i]];

        if ((event->setting ^ setting) & event->claimed & claimed)
            return true;
        claimed |= event->claimed;
        setting |= event->setting;
        counters[i] = usable_counters(p, &event->resolved);
        counted |= counters[i] ? BIT(i) : 0;
    }
    return claimed && !pfmx_match_counters(counters, counted, 0, taken);
}

bool pfmx_plan_load_if_fits(struct pfmx_planner *p, uint32_t item)
{
    unsigned before = p->job.count;
    uint16_t sealed = p->sealed;
    bool fits = load_item(p, &p->items[item]) && !(p->job.target.pmu->wiring && plainly_clash(p)) &&
                !pfmx_plan_fit(p);

    p->work -= p->job.count;
    if (!fits) {
        p->job.count = before;
        p->sealed = sealed;
    }
    return fits;
}

void pfmx_plan_put(struct pfmx_planner *p, uint32_t item, uint32_t run)
{
    if (run == p->run_count)
        p->heads[p->run_count++] = NOTHING;
    p->items[item].next = p->heads[run];
    p->heads[run] = item;
}

bool pfmx_plan_put_if_fits(struct pfmx_planner *p, uint32_t item, uint32_t run)
{
    pfmx_plan_load_run(p, run);
    if (!pfmx_plan_load_if_fits(p, item))
        return false;
    pfmx_plan_put(p, item, run);
    return true;
}

void pfmx_plan_keep_as_best(struct pfmx_planner *p)
{
    p->best = p->run_count;
    for (uint32_t run = 0; run < p->run_count; run++)
        for (uint32_t i = p->heads[run]; i != NOTHING; i = p->items[i].next)
            p->items[i].run = run;
}

void pfmx_plan_restore_best(struct pfmx_planner *p)
{
    p->run_count = p->best;
    memset(p->heads, 0xff, p->run_count * sizeof *p->heads);
    for (uint32_t i = 0; i < p->item_count; i++)
        pfmx_plan_put(p, i, p->items[i].run);
}
