/* From events and groups to items, each of which must fit a run of its own. */

#include "core/report.h"
#include "plan/plan.h"

#include <string.h>

/* The message is that of one set, so it must say why the planner could not do as it advises. */
static void add_cause(const struct pfmx_planner *p, enum fault fault, const char *bond,
                      struct pfmx_plan_error *error)
{
    bool always = error->culprit_count && p->distinct_of[error->culprits[0]] < p->always_count;
    const char *cause = always ? " (an always-event is in every run)" : bond;
    char *message = error->error.message;

    if ((error->culprit_count > 1 || (always && fault == FAULT_NO_MARKER)) &&
        strlen(message) + strlen(cause) < sizeof error->error.message)
        memcpy(message + strlen(message), cause, strlen(cause) + 1);
}

static enum pfmx_status refuse_loaded(struct pfmx_planner *p, enum fault fault, const char *bond,
                                      struct pfmx_plan_error *error)
{
    const struct event *events[PFMX_MAX_EVENTS] = { 0 };
    const struct source source = { .pmu = p->job.target.pmu,
                                   .options = p->job.target.options,
                                   .events = events };

    if (!error)
        return pfmx_fault_status(fault);
    for (unsigned i = 0; i < p->job.count; i++)
        events[i] = event_of(&p->request.events[p->events[p->loaded[i]].source]);
    if (fault == FAULT_TOO_MANY_EVENTS)
        pfmx_report(&source, fault, NO_EVENT, NULL, &error->error);
    else
        pfmx_report_fit(&source, &p->job, fault, &error->error);
    error->culprit_count = 0;
    FOR_EACH_BIT(i, error->error.culprits) {
        error->culprits[error->culprit_count++] = p->events[p->loaded[i]].source;
    }
    error->error.culprits = 0;
    add_cause(p, fault, bond, error);
    return error->error.status;
}

/*
 * Load the request's events from `start` to `end` into the job, where they must fit. `item` gets
 * their markers; it is NULL for the always-events, which must give their own.
 */
static enum pfmx_status check_range(struct pfmx_planner *p, uint32_t start, uint32_t end,
                                    struct item *item, struct pfmx_plan_error *error)
{
    bool grouped = p->request.groups && p->request.groups[start];

    while (start < end && pfmx_plan_load_event(p, p->distinct_of[start]))
        start++;
    if (item && p->giver_count)
        pfmx_plan_tie_markers(p, item);

    enum fault fault = pfmx_fit(&p->job);

    if (!fault && start < end)
        fault = FAULT_TOO_MANY_EVENTS;
    if (!fault)
        return PFMX_OK;
    return refuse_loaded(p, fault,
                         grouped && item && !item->tie_count ? " (they are in one group)"
                                                             : " (they count only together)",
                         error);
}

/* Returns the number of the item, whose members are the last of `members`. */
static uint32_t add_item(struct pfmx_planner *p, const struct item *item)
{
    for (uint32_t i = 0; i < full_size(item); i++) {
        struct distinct *event = &p->events[event_in(p, item, i)];

        if (event->owner == NOTHING)
            event->owner = p->item_count;
    }
    p->member_count += item->size;
    p->items[p->item_count] = *item;
    return p->item_count++;
}

/* The item of the loaded events; an earlier one if it has the same. */
static uint32_t merge_item(struct pfmx_planner *p, struct number_set set, struct item *item)
{
    uint32_t *members = p->members + p->member_count, size = 0;
    uint64_t hash = 0;

    for (unsigned i = p->always_count; i < p->job.count - item->tie_count; i++) {
        size = pfmx_insert_sorted(members, size, p->loaded[i]);
        hash += pfmx_mix(1, p->loaded[i]);
    }
    item->first = p->member_count;
    item->size = size;
    if (size == 1u + p->events[*members].chained)
        return p->events[*members].owner == NOTHING ? add_item(p, item) : p->events[*members].owner;
    FOR_EACH_SLOT(slot, set, hash) {
        if (*slot == NOTHING)
            return *slot = add_item(p, item);
        if (p->items[*slot].size == size &&
            memcmp(p->members + p->items[*slot].first, members, size * sizeof *members) == 0)
            return *slot;
    }
}

/* Whether an event of the request stays with the one before it. */
static bool is_attached(const struct pfmx_planner *p, uint32_t index)
{
    const uint32_t *groups = p->request.groups;

    return p->events[p->distinct_of[index - 1]].chained ||
           (groups && groups[index] && groups[index] == groups[index - 1]);
}

/* Items that bring other events go first, because those then need no items of their own. */
enum pass {
    PASS_GROUPS,
    PASS_MARKED,
    PASS_REST
};

static enum pass pass_of(const struct pfmx_planner *p, uint32_t start, uint32_t end)
{
    uint32_t only = NOTHING;

    for (uint32_t i = start; i < end; i++) {
        uint32_t event = p->distinct_of[i];

        if (event < p->always_count || p->events[event].resolved.flags & IS_CHAIN)
            continue;
        if (only != NOTHING && only != event)
            return PASS_GROUPS;
        only = event;
    }
    return only != NOTHING && p->events[only].resolved.wants ? PASS_MARKED : PASS_REST;
}

static enum pfmx_status make_items_of_pass(struct pfmx_planner *p, struct number_set set,
                                           enum pass pass, struct pfmx_plan_error *error)
{
    for (uint32_t start = (uint32_t)p->request.always_count, end; start < p->request.count;
         start = end) {
        struct item item = { 0 };
        enum pfmx_status status;

        for (end = start + 1; end < p->request.count && is_attached(p, end);)
            end++;
        if (pass_of(p, start, end) != pass)
            continue;
        pfmx_plan_unload(p);
        if ((status = check_range(p, start, end, &item, error)))
            return status;
        if (p->job.count == p->always_count)
            continue;

        uint32_t number = merge_item(p, set, &item);

        while (start < end)
            p->item_of[start++] = number;
    }
    return PFMX_OK;
}

enum pfmx_status pfmx_plan_make_items(struct pfmx_planner *p, struct pfmx_plan_error *error)
{
    enum pfmx_status status = PFMX_OK;

    p->item_count = p->member_count = p->job.count = 0;
    if (p->always_count)
        status = check_range(p, 0, (uint32_t)p->request.always_count, NULL, error);

    struct number_set set = new_set(p);

    for (enum pass pass = PASS_GROUPS; !status && pass <= PASS_REST; pass++)
        status = make_items_of_pass(p, set, pass, error);
    return status;
}
