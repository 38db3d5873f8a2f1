/* The planner's API, and the order of its steps. */
#include "plan/plan.h"

#include "core/report.h"

#include <string.h>

#define ALIGNMENT       16
#define WORK_PER_EFFORT 1000
#define FIRST_ALLOWANCE 1000

/* Hands out the workspace. With no base it only measures. */
struct carver {
    char *base;
    size_t used;
};

static void *carve(struct carver *carver, size_t count, size_t size)
{
    size_t start = carver->used;

    carver->used += (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return carver->base ? carver->base + start : NULL;
}

static struct pfmx_planner *lay_out(struct carver *carver, size_t count)
{
    struct pfmx_planner *p = carve(carver, 1, sizeof *p);
    struct distinct *events = carve(carver, count, sizeof *events);
    struct item *items = carve(carver, count, sizeof *items);
    uint64_t *keys = carve(carver, count, sizeof *keys);
    uint32_t *numbers = carve(carver, count, 9 * sizeof *numbers);

    if (p) {
        p->events = events;
        p->items = items;
        p->keys = keys;
        p->distinct_of = numbers;
        p->item_of = numbers + count;
        p->members = numbers + 2 * count;
        p->order = numbers + 3 * count;
        p->heads = numbers + 4 * count;
        p->group_of = numbers + 5 * count;
        p->spare = numbers + 6 * count;
    }
    return p;
}

size_t pfmx_plan_workspace_size(size_t count)
{
    struct carver carver = { NULL, ALIGNMENT };

    if (count > PFMX_MAX_PLAN_EVENTS)
        return 0;
    lay_out(&carver, count);
    return carver.used;
}

static void run_search(struct pfmx_planner *p, void (*step)(struct pfmx_planner *),
                       int64_t allowance, int64_t *budget)
{
    if (p->best == p->lower_bound || *budget <= 0)
        return;
    allowance = allowance < *budget ? allowance : *budget;
    p->work = allowance;
    step(p);
    *budget -= allowance - p->work;
}

/* Nothing tells whether the plan or the bound is the weak one, so the steps take turns. */
static void close_gap(struct pfmx_planner *p)
{
    uint32_t effort = p->request.effort ? p->request.effort : PFMX_DEFAULT_EFFORT;
    int64_t budget = (int64_t)effort * WORK_PER_EFFORT;

    p->seed = 1;
    for (int64_t allowance = FIRST_ALLOWANCE; budget > 0 && p->best > p->lower_bound;
         allowance *= 2) {
        run_search(p, pfmx_plan_exhaust, allowance, &budget);
        run_search(p, pfmx_plan_improve, 4 * allowance, &budget);
    }
}

/* Number the runs as the request first mentions them. */
static void renumber_runs(struct pfmx_planner *p)
{
    uint32_t *numbers = p->spare, count = 0;

    memset(numbers, 0xff, p->best * sizeof *numbers);
    for (struct item *item = p->items; item < p->items + p->item_count; item++) {
        if (numbers[item->run] == NOTHING)
            numbers[item->run] = count++;
        item->run = numbers[item->run];
    }
    pfmx_plan_restore_best(p);
}

static void find_plan(struct pfmx_planner *p)
{
    p->best = p->lower_bound = 1;
    p->work = 0;
    if (p->item_count > 0 && !pfmx_plan_match(p)) {
        pfmx_plan_order(p);

        uint32_t bound = p->lower_bound = pfmx_plan_bound(p);

        pfmx_plan_first_fit(p);
        close_gap(p);
        /* The search proves nothing of the plans that other markers or orders would allow. */
        if (p->lower_bound > bound && (p->chose_markers || pfmx_plan_misses_orders(p)))
            p->lower_bound = bound;
    }
    renumber_runs(p);
}

static enum pfmx_status check_sizes(const struct pfmx_plan_request *request, size_t size,
                                    struct pfmx_error *error)
{
    if (request->count > PFMX_MAX_PLAN_EVENTS)
        return pfmx_refuse(NULL, PFMX_E_LIMIT, NO_EVENT, "a plan takes at most 100000 events",
                           error);
    if (request->always_count > request->count)
        return pfmx_refuse(NULL, PFMX_E_ARGUMENT, NO_EVENT, "always_count is more than count",
                           error);
    if (size < pfmx_plan_workspace_size(request->count))
        return pfmx_refuse(NULL, PFMX_E_ARGUMENT, NO_EVENT,
                           "the workspace is smaller than pfmx_plan_workspace_size says", error);
    return PFMX_OK;
}

static enum pfmx_status check_arguments(const struct pfmx_pmu *pmu,
                                        const struct pfmx_plan_request *request,
                                        const struct pfmx_options *options, bool has_outputs,
                                        size_t size, struct target *target,
                                        struct pfmx_error *error)
{
    enum fault fault = FAULT_NULL_ARGUMENT;

    if (pmu && request && (request->events || !request->count) && has_outputs)
        fault = request->count ? pfmx_init_target(target, pmu, options) : FAULT_NO_EVENTS;
    if (!fault && USES_RESERVED(*request))
        fault = FAULT_RESERVED_WORDS;
    if (!fault)
        return check_sizes(request, size, error);

    const struct source source = { .pmu = pmu, .options = options };

    return pfmx_report(&source, fault, NO_EVENT, NULL, error);
}

enum pfmx_status pfmx_plan(const struct pfmx_pmu *pmu, const struct pfmx_plan_request *request,
                           const struct pfmx_options *options, void *workspace, size_t size,
                           struct pfmx_plan *plan, struct pfmx_plan_error *error)
{
    struct target target = { 0 };
    enum pfmx_status status = check_arguments(pmu, request, options, workspace && plan, size,
                                              &target, error ? &error->error : NULL);

    if (status) {
        if (error)
            pfmx_plan_clear_culprits(error);
        return status;
    }

    struct carver carver = { workspace, -(uintptr_t)workspace % ALIGNMENT };
    struct pfmx_planner *p = lay_out(&carver, request->count);

    p->request = *request;
    p->job.target = target;
    p->job.events = p->job_events;
    p->group.events = p->group_events;
    p->box = NOTHING;
    p->watchdog = pfmx_watchdog_counters(&target) & target.usable;
    if ((status = pfmx_plan_merge_events(p, error)) || (status = pfmx_plan_make_items(p, error)))
        return status;
    find_plan(p);
    *plan = (struct pfmx_plan){ .run_count = p->best,
                                .lower_bound = p->lower_bound,
                                .minimal = p->best == p->lower_bound,
                                .distinct_count = p->distinct_count,
                                .planner = p };
    return PFMX_OK;
}

/* A run's events, in an order that works; the rising one keeps each CHAIN in place. */
static unsigned list_events(const struct pfmx_planner *p, size_t run, uint32_t *events)
{
    unsigned count = 0;
    struct resolved resolved[PFMX_MAX_EVENTS];
    struct job group = { .events = resolved };

    for (; count < p->always_count; count++)
        events[count] = count;
    for (uint32_t i = p->heads[run]; i != NOTHING; i = p->items[i].next)
        for (uint32_t m = 0; m < full_size(&p->items[i]); m++)
            count = pfmx_insert_sorted(events, count, event_in(p, &p->items[i], m));
    if (p->job.target.linux_rules)
        pfmx_plan_arrange(p, events, count, &group);
    return count;
}

/* A run that lacks a partner counts one of the request again, or else one that is made for it. */
static void append_partner(const struct pfmx_planner *p, const uint32_t *events,
                           struct pfmx_run *run)
{
    const struct distinct *needing = NULL;

    for (size_t i = run->count; i-- > 0;) {
        const struct distinct *event = &p->events[events[i]];

        if (event->resolved.gives & p->partnered)
            return;
        needing = event->resolved.wants & p->partnered ? event : needing;
    }
    if (!needing)
        return;
    if (needing->partner == NOTHING) {
        struct event partner = pfmx_plan_make_partner(p->job.target.pmu, &needing->resolved);

        pfmx_publish_event(&partner, &run->events[run->count]);
        run->added = BIT(run->count);
        run->indexes[run->count++] = needing->source;
        return;
    }
    run->indexes[run->count] = p->events[needing->partner].source;
    run->events[run->count] = p->request.events[run->indexes[run->count]];
    run->count++;
}

enum pfmx_status pfmx_plan_run(const struct pfmx_plan *plan, size_t number, struct pfmx_run *run)
{
    uint32_t events[PFMX_MAX_EVENTS];

    if (!plan || !run || number >= plan->run_count)
        return PFMX_E_ARGUMENT;
    run->count = list_events(plan->planner, number, events);
    run->added = 0;
    memset(run->reserved_words, 0, sizeof run->reserved_words);
    for (size_t i = 0; i < run->count; i++) {
        run->indexes[i] = plan->planner->events[events[i]].source;
        run->events[i] = plan->planner->request.events[run->indexes[i]];
    }
    append_partner(plan->planner, events, run);
    return PFMX_OK;
}

enum pfmx_status pfmx_plan_locate(const struct pfmx_plan *plan, size_t index, size_t *run,
                                  size_t *position)
{
    const struct pfmx_planner *p = plan ? plan->planner : NULL;
    uint32_t events[PFMX_MAX_EVENTS];

    if (!p || !run || !position || index >= p->request.count)
        return PFMX_E_ARGUMENT;
    *run = p->item_of[index] == NOTHING ? 0 : p->items[p->item_of[index]].run;

    unsigned count = list_events(p, *run, events);

    for (*position = 0; *position < count && events[*position] != p->distinct_of[index];)
        ++*position;
    return PFMX_OK;
}
