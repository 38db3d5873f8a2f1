/* Good plans without proof: first fit, and a local search that empties one run after another. */
#include "plan/plan.h"

/* Groups can have as many shapes as items. This much work for each keeps first fit linear. */
#define WORK_PER_GROUP 1000
#define RECENT_RUNS    8

/* Likewise for an event with shared fields, which can have as many values. */
#define WORK_PER_VALUE 200

/* The runs that one move of the local search looks at. */
#define RUNS_TO_OFFER 256
#define RUNS_TO_RAID  16

/* Items that are copied for the price of testing one event. */
#define COPIES_PER_WORK 16

/* The first run from `run` on that takes the item. `*loaded` is the run that the job holds. */
static uint32_t find_room(struct pfmx_planner *p, uint32_t item, uint32_t run, uint32_t *loaded)
{
    for (;; run++) {
        if (run != *loaded)
            pfmx_plan_load_run(p, *loaded = run);
        if (pfmx_plan_load_if_fits(p, item) || run == p->run_count)
            return run;
    }
}

void pfmx_plan_first_fit(struct pfmx_planner *p)
{
    uint32_t run = 0, loaded = NOTHING, first_of_value = 0;
    bool is_wired = p->job.target.pmu->wiring;

    p->run_count = 0;
    p->work = is_wired ? (int64_t)p->item_count * WORK_PER_VALUE : 0;
    for (uint32_t i = 0; i < p->item_count; i++)
        p->work += p->items[i].size > 1 ? WORK_PER_GROUP : 0;
    for (uint32_t i = 0; i < p->item_count; i++) {
        uint32_t item = p->order[i];

        /* A run that has refused one item would refuse the others of its shape too. */
        if (i > 0 && !pfmx_plan_same_shape(p, item, p->order[i - 1])) {
            bool hurried = p->items[item].size > 1 && p->work < 0 && p->run_count > RECENT_RUNS;

            run = hurried ? p->run_count - RECENT_RUNS : 0;
        }
        /* Events with more counters fill the runs that those with the same filters have opened. */
        bool goes_on = (p->job.target.pmu->unit || is_wired) && i > 0 &&
                       pfmx_plan_same_value(p, item, p->order[i - 1]);
        bool is_new = i > 0 && p->keys[item] != p->keys[p->order[i - 1]];

        if (goes_on && is_new)
            run = first_of_value;
        /* Events that claim more fields may have left room in any run. */
        if (is_wired && is_new && p->items[item].size == 1 && p->work > 0)
            run = 0;
        run = find_room(p, item, run, &loaded);
        first_of_value = goes_on ? first_of_value : run;
        pfmx_plan_put(p, item, run);
    }
    pfmx_plan_keep_as_best(p);
}

/* Marsaglia's xorshift, so that plans are the same on every host. */
static uint32_t random_below(struct pfmx_planner *p, uint32_t limit)
{
    p->seed ^= p->seed << 13;
    p->seed ^= p->seed >> 17;
    p->seed ^= p->seed << 5;
    return (uint32_t)((uint64_t)p->seed * limit >> 32);
}

static uint32_t *setbacks_of(const struct pfmx_planner *p, uint32_t item)
{
    return &p->items[p->items[item].kind].setbacks;
}

static bool offer_around(struct pfmx_planner *p, uint32_t item)
{
    uint32_t start = random_below(p, p->run_count);

    for (uint32_t i = 0; i < p->run_count && i < RUNS_TO_OFFER; i++)
        if (pfmx_plan_put_if_fits(p, item, (start + i) % p->run_count))
            return true;
    return false;
}

/* Making room in a run by putting some of its items out. */
struct raid {
    uint32_t run, cost;
    uint32_t items[PFMX_MAX_EVENTS], count;
    uint32_t ousted; /* bit i for items[i] */
};

/* List the run's items, those with the most setbacks first. False if they are too many. */
static bool list_items(struct pfmx_planner *p, struct raid *raid)
{
    raid->count = 0;
    for (uint32_t i = p->heads[raid->run]; i != NOTHING; i = p->items[i].next) {
        uint32_t place = raid->count++;

        if (place == PFMX_MAX_EVENTS)
            return false;
        for (; place > 0; place--) {
            uint32_t before = *setbacks_of(p, raid->items[place - 1]), own = *setbacks_of(p, i);

            if (before > own || (before == own && random_below(p, 2)))
                break;
            raid->items[place] = raid->items[place - 1];
        }
        raid->items[place] = i;
    }
    return true;
}

/* The items that have been hard to place cost the most to put out, and get first call to stay. */
static struct raid plan_raid(struct pfmx_planner *p, uint32_t item, uint32_t run, uint32_t limit)
{
    struct raid raid = { .run = run };

    pfmx_plan_unload(p);
    if (!pfmx_plan_load_if_fits(p, item) || !list_items(p, &raid))
        raid.cost = NOTHING;
    for (uint32_t i = 0; i < raid.count && raid.cost < limit; i++) {
        if (!pfmx_plan_load_if_fits(p, raid.items[i])) {
            raid.ousted |= BIT(i);
            raid.cost += *setbacks_of(p, raid.items[i]) + p->items[raid.items[i]].size;
        }
    }
    return raid;
}

/* Returns the new number of homeless items, which are kept in `spare`. */
static uint32_t force_in(struct pfmx_planner *p, uint32_t item, uint32_t homeless)
{
    uint32_t start = random_below(p, p->run_count);
    struct raid best = { .cost = NOTHING };

    ++*setbacks_of(p, item);
    for (uint32_t i = 0; i < p->run_count && i < RUNS_TO_RAID; i++) {
        struct raid raid = plan_raid(p, item, (start + i) % p->run_count, best.cost);

        if (raid.cost < best.cost)
            best = raid;
    }
    if (best.cost == NOTHING) {
        p->spare[homeless++] = item;
        return homeless;
    }
    p->heads[best.run] = NOTHING;
    pfmx_plan_put(p, item, best.run);
    for (uint32_t i = 0; i < best.count; i++) {
        if (best.ousted & BIT(i))
            p->spare[homeless++] = best.items[i];
        else
            pfmx_plan_put(p, best.items[i], best.run);
    }
    return homeless;
}

/* Take away one of the smaller runs. Returns the number of its items, now in `spare`. */
static uint32_t dissolve_run(struct pfmx_planner *p)
{
    uint32_t victim = 0, fewest = NOTHING, homeless = 0;

    for (unsigned i = 0; i < RUNS_TO_RAID; i++) {
        uint32_t run = random_below(p, p->run_count);

        pfmx_plan_load_run(p, run);
        if (p->job.count < fewest) {
            fewest = p->job.count;
            victim = run;
        }
    }
    for (uint32_t i = p->heads[victim]; i != NOTHING; i = p->items[i].next)
        p->spare[homeless++] = i;
    p->heads[victim] = p->heads[--p->run_count];
    return homeless;
}

void pfmx_plan_improve(struct pfmx_planner *p)
{
    pfmx_plan_restore_best(p);
    while (p->best > p->lower_bound) {
        p->work -= p->item_count / COPIES_PER_WORK;
        for (uint32_t homeless = dissolve_run(p); homeless > 0;) {
            uint32_t item = p->spare[--homeless];

            if (p->work <= 0)
                return;
            if (!offer_around(p, item))
                homeless = force_in(p, item, homeless);
        }
        pfmx_plan_keep_as_best(p);
    }
}
