/* From a request to items: repeats are merged, and each item must fit a run of its own. */
#include "core/plan.h"
#include "core/report.h"

#include <string.h>

/* Flags that change what an event programs, beyond its select and its shared value. */
#define ENCODED_FLAGS                                                                              \
    (IS_UNCORE | IS_IBS | IS_PRECISE_STORE | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE | IS_UNCHECKED)

struct number_set pfmx_plan_new_set(const struct pfmx_planner *p)
{
    struct number_set set = { p->spare, 3 * (uint32_t)p->request.count };

    memset(set.slots, 0xff, set.size * sizeof *set.slots);
    return set;
}

static bool encode_alike(const struct resolved *a, const struct resolved *b)
{
    uint32_t common = a->counters & b->counters;

    /* One code can mean different events on different counters, or behind different registers. */
    return a->select == b->select && a->extra == b->extra && a->levels == b->levels &&
           a->precise == b->precise && a->only == b->only &&
           !((a->flags ^ b->flags) & ENCODED_FLAGS) && same_routes(a, b) &&
           ear_setting(a) == ear_setting(b) && (common == a->counters || common == b->counters) &&
           (common || a->counters == b->counters);
}

/* Returns the number of the event, which is in the next free place. */
static uint32_t merge_event(struct pfmx_planner *p, struct number_set set)
{
    const struct distinct *event = &p->events[p->distinct_count];
    const struct resolved *resolved = &event->resolved;
    uint64_t hash = mix(mix(mix(0, resolved->select), resolved->extra), resolved->levels);

    FOR_EACH_SLOT(slot, set, hash) {
        if (*slot == NOTHING)
            return *slot = p->distinct_count++;

        struct distinct *earlier = &p->events[*slot];

        if (!encode_alike(&earlier->resolved, resolved))
            continue;
        /* The hardware sees no names, so the spelling with more legal counters stands for both. */
        if (resolved->counters & ~earlier->resolved.counters)
            *earlier = *event;
        return *slot;
    }
}

static enum pfmx_status refuse_event(const struct pfmx_planner *p, uint32_t index, enum fault fault,
                                     struct pfmx_plan_error *error)
{
    const struct target *target = &p->job.target;
    const struct request request =
        request_of_events(target->pmu, target->options, &p->request.events[index]);

    if (!error)
        return pfmx_fault_status(fault);
    refuse(&request, fault, 0, &error->error);
    error->error.culprits = 0;
    error->culprit_count = 1;
    error->culprits[0] = index;
    return error->error.status;
}

static enum pfmx_status merge_events(struct pfmx_planner *p, struct pfmx_plan_error *error)
{
    const struct target *target = &p->job.target;
    struct number_set set = pfmx_plan_new_set(p);

    p->distinct_count = p->always_count = 0;
    for (uint32_t i = 0; i < p->request.count; i++) {
        struct distinct *event = &p->events[p->distinct_count];
        enum fault fault = pfmx_event_is_sound(target->pmu, &p->request.events[i])
                               ? pfmx_resolve(target, &p->request.events[i], &event->resolved)
                               : FAULT_BAD_EVENT;

        if (fault)
            return refuse_event(p, i, fault, error);
        event->source = i;
        event->owner = NOTHING;
        p->event_of[i] = merge_event(p, set);
        p->item_of[i] = NOTHING;
        if (i < p->request.always_count)
            p->always_count = p->distinct_count;
    }
    return PFMX_OK;
}

/* The message advises two runs, so it must say why the planner did not make them. */
static void add_cause(struct pfmx_error *error, bool always)
{
    const char *cause = always ? " (an always-event is in every run)" : " (they are in one group)";
    size_t length = strlen(error->message);

    if (length + strlen(cause) < sizeof error->message)
        memcpy(error->message + length, cause, strlen(cause) + 1);
}

static enum pfmx_status refuse_loaded(struct pfmx_planner *p, enum fault fault,
                                      struct pfmx_plan_error *error)
{
    struct pfmx_event events[PFMX_MAX_EVENTS] = { 0 };
    const struct request request =
        request_of_events(p->job.target.pmu, p->job.target.options, events);

    if (!error)
        return pfmx_fault_status(fault);
    for (unsigned i = 0; i < p->job.count; i++)
        events[i] = p->request.events[p->events[p->loaded[i]].source];
    if (fault == FAULT_TOO_MANY_EVENTS)
        refuse(&request, fault, NO_EVENT, &error->error);
    else
        pfmx_report_fit(&request, &p->job, fault, &error->error);
    error->culprit_count = 0;
    FOR_EACH_BIT(i, error->error.culprits) {
        error->culprits[error->culprit_count++] = p->events[p->loaded[i]].source;
    }
    error->error.culprits = 0;
    if (error->culprit_count > 1)
        add_cause(&error->error, p->event_of[error->culprits[0]] < p->always_count);
    return error->error.status;
}

/* Load the request's events from `start` to `end` into the job, where they must fit. */
static enum pfmx_status check_range(struct pfmx_planner *p, uint32_t start, uint32_t end,
                                    struct pfmx_plan_error *error)
{
    while (start < end && pfmx_plan_load_event(p, p->event_of[start]))
        start++;

    enum fault fault = pfmx_fit(&p->job);

    if (!fault && start < end)
        fault = FAULT_TOO_MANY_EVENTS;
    return fault ? refuse_loaded(p, fault, error) : PFMX_OK;
}

/* Returns the number of the item, whose members are the last of `members`. */
static uint32_t add_item(struct pfmx_planner *p, uint32_t size)
{
    p->items[p->item_count] = (struct item){ .first = p->member_count, .size = size };
    for (; size > 0; size--) {
        struct distinct *event = &p->events[p->members[p->member_count++]];

        if (event->owner == NOTHING)
            event->owner = p->item_count;
    }
    return p->item_count++;
}

/* The item of the loaded events; an earlier one if it has the same. */
static uint32_t merge_item(struct pfmx_planner *p, struct number_set set)
{
    uint32_t *members = p->members + p->member_count, size = 0;
    uint64_t hash = 0;

    for (unsigned i = p->always_count; i < p->job.count; i++) {
        size = insert_sorted(members, size, p->loaded[i]);
        hash += mix(1, p->loaded[i]);
    }
    if (size == 1)
        return p->events[*members].owner == NOTHING ? add_item(p, 1) : p->events[*members].owner;
    FOR_EACH_SLOT(slot, set, hash) {
        if (*slot == NOTHING)
            return *slot = add_item(p, size);
        if (p->items[*slot].size == size &&
            memcmp(p->members + p->items[*slot].first, members, size * sizeof *members) == 0)
            return *slot;
    }
}

static uint32_t end_of_group(const struct pfmx_plan_request *request, uint32_t start)
{
    uint32_t end = start + 1;

    while (request->groups && request->groups[start] && end < request->count &&
           request->groups[end] == request->groups[start])
        end++;
    return end;
}

/* Groups go first, because an event that is in one needs no item of its own. */
static enum pfmx_status make_items(struct pfmx_planner *p, struct number_set set, bool of_groups,
                                   struct pfmx_plan_error *error)
{
    for (uint32_t start = (uint32_t)p->request.always_count, end; start < p->request.count;
         start = end) {
        enum pfmx_status status;

        end = end_of_group(&p->request, start);
        if (p->item_of[start] != NOTHING || (of_groups && end == start + 1))
            continue;
        unload(p);
        if ((status = check_range(p, start, end, error)))
            return status;
        if (p->job.count - p->always_count < (of_groups ? 2u : 1u))
            continue;

        uint32_t item = merge_item(p, set);

        while (start < end)
            p->item_of[start++] = item;
    }
    return PFMX_OK;
}

enum pfmx_status pfmx_plan_gather(struct pfmx_planner *p, struct pfmx_plan_error *error)
{
    enum pfmx_status status = merge_events(p, error);

    p->item_count = p->member_count = p->job.count = 0;
    if (status ||
        (p->always_count && (status = check_range(p, 0, (uint32_t)p->request.always_count, error))))
        return status;

    struct number_set set = pfmx_plan_new_set(p);

    status = make_items(p, set, true, error);
    return status ? status : make_items(p, set, false, error);
}
