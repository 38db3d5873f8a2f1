/* From events and groups to items, each of which must fit a run of its own. */
#include "plan/plan.h"

#include <string.h>

static const struct resolved *event_at(const struct pfmx_planner *p, uint32_t index)
{
    return &p->events[p->distinct_of[index]].resolved;
}

/* Load the request's events from `start` to `end`. False if they are too many. */
static bool load_range(struct pfmx_planner *p, uint32_t start, uint32_t end)
{
    while (start < end && pfmx_plan_load_event(p, p->distinct_of[start]))
        start++;
    return start == end;
}

/* `complete` says that there was room to load all that belongs together. */
static enum fault fit_loaded(struct pfmx_planner *p, bool complete)
{
    enum fault fault = pfmx_plan_fit(p);

    return fault || complete ? fault : FAULT_TOO_MANY_EVENTS;
}

static enum pfmx_status check_loaded(struct pfmx_planner *p, bool complete, bool is_group,
                                     struct pfmx_plan_error *error)
{
    enum fault fault = fit_loaded(p, complete);

    if (!fault)
        return PFMX_OK;
    return pfmx_plan_refuse_loaded(
        p, fault, is_group ? " (they are in one group)" : " (they count only together)", error);
}

/* A set of the hardware's may hold an event for IBS beside others, but a group may not. */
static enum pfmx_status check_ibs_group(const struct pfmx_planner *p, uint32_t start, uint32_t end,
                                        struct pfmx_plan_error *error)
{
    uint32_t ibs = start;

    while (ibs < end && !(event_at(p, ibs)->flags & IS_FORWARDED))
        ibs++;
    for (uint32_t i = start; ibs < end && i < end; i++)
        if (p->distinct_of[i] != p->distinct_of[ibs] &&
            !(event_at(p, i)->flags & (IS_SOFTWARE | IS_TOOL)))
            return pfmx_plan_refuse_event(p, ibs, FAULT_IBS_NOT_ALONE, NULL, error);
    return PFMX_OK;
}

/* Under Linux's rules a run has a group for each box. The first event in another, or NOTHING. */
static uint32_t find_other_box(const struct pfmx_planner *p, uint32_t start, uint32_t end)
{
    for (uint32_t i = start; p->job.target.pmu->unit && p->job.target.linux_rules && i < end; i++)
        if (event_at(p, i)->box != event_at(p, start)->box)
            return i;
    return NOTHING;
}

/* Load the request's events from `start` to `end`, which must fit. `item` gets their markers. */
static enum pfmx_status check_range(struct pfmx_planner *p, uint32_t start, uint32_t end,
                                    struct item *item, struct pfmx_plan_error *error)
{
    bool complete = load_range(p, start, end);
    unsigned named = 0;

    for (uint32_t i = start; i < end; i++)
        named |= event_at(p, i)->gives;
    if (p->giver_count)
        complete &= pfmx_plan_tie_markers(p, item, named);

    enum pfmx_status status =
        check_loaded(p, complete, p->group_of[start] && !item->tie_count, error);
    uint32_t stray = find_other_box(p, start, end);

    if (!status && stray != NOTHING)
        return pfmx_plan_refuse_event(p, stray, FAULT_BOXES_IN_GROUP, NULL, error);
    return status ? status : check_ibs_group(p, start, end, error);
}

static enum pfmx_status check_always_events(struct pfmx_planner *p, struct pfmx_plan_error *error)
{
    bool complete = load_range(p, 0, (uint32_t)p->request.always_count);
    enum pfmx_status status = check_loaded(p, complete, false, error);
    uint32_t stray = status ? NOTHING : pfmx_plan_find_stray_giver(p);

    if (stray == NOTHING)
        return status;
    return pfmx_plan_refuse_event(p, p->events[stray].source, FAULT_NO_MARKER,
                                  "it marks micro-ops that an always-event counts, which would "
                                  "then count more in its run; make it an always-event too",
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
    /* What a sealed event counts depends on its givers, so its owner's count may be another. */
    if (size == 1u + p->events[*members].chained && !item->sealed)
        return p->events[*members].owner == NOTHING ? add_item(p, item) : p->events[*members].owner;
    FOR_EACH_SLOT(slot, set, hash) {
        if (*slot == NOTHING)
            return *slot = add_item(p, item);
        if (p->items[*slot].size == size && p->items[*slot].tie_count == item->tie_count &&
            memcmp(p->members + p->items[*slot].first, members, size * sizeof *members) == 0)
            return *slot;
    }
}

/* Where the events that stay with the one at `start` end. */
static uint32_t range_end(const struct pfmx_planner *p, uint32_t start)
{
    uint32_t end = start + 1;

    while (end < p->request.count &&
           (p->events[p->distinct_of[end - 1]].chained ||
            (p->group_of[end] && p->group_of[end] == p->group_of[end - 1])))
        end++;
    return end;
}

static bool must_split(struct pfmx_planner *p, uint32_t start, uint32_t end)
{
    bool weak = false;

    /* As typed, since the event that stands for a repeat may differ in this. */
    for (uint32_t i = start; i < end; i++)
        weak |= (event_of(&p->request.events[i])->set & BIT64(MOD_WEAK)) != 0;
    pfmx_plan_unload(p);
    return weak &&
           pfmx_fault_status(fit_loaded(p, load_range(p, start, end))) == PFMX_E_NO_ASSIGNMENT;
}

/* Take the request's groups, without the weak ones that fit no run. */
static void take_groups(struct pfmx_planner *p)
{
    uint32_t first = (uint32_t)p->request.always_count, count = (uint32_t)p->request.count;

    for (uint32_t i = first; i < count; i++)
        p->group_of[i] = p->request.groups ? p->request.groups[i] : 0;
    for (uint32_t start = first, end; start < count; start = end) {
        end = range_end(p, start);
        if (p->group_of[start] && must_split(p, start, end))
            memset(p->group_of + start, 0, (end - start) * sizeof *p->group_of);
    }
    for (uint32_t i = first; i < count; i++)
        p->events[p->distinct_of[i]].lone |= !p->group_of[i];
}

/* Top-down fields */

static bool is_loose(const struct pfmx_planner *p, uint32_t index)
{
    return !p->group_of[index] && p->item_of[index] == NOTHING &&
           p->distinct_of[index] >= p->always_count;
}

static bool is_field_like(const struct pfmx_planner *p, uint32_t index, uint32_t model)
{
    const struct resolved *a = event_at(p, index), *b = event_at(p, model);

    return is_loose(p, index) && a->flags & IS_FIELD && a->levels == b->levels &&
           a->only == b->only;
}

/* Load the first lone slots that can lead the loaded fields. */
static void load_slots(struct pfmx_planner *p)
{
    unsigned before = p->job.count;

    for (uint32_t i = p->always_count; i < p->distinct_count; i++) {
        if (p->events[i].lone && pfmx_plan_is_slots(p, &p->events[i].resolved) &&
            pfmx_plan_load_event(p, i) && !pfmx_plan_fit(p))
            return;
        p->job.count = before;
    }
}

/* Lone fields are shares of one whole, so those of the same levels become one item. */
static enum pfmx_status gather_fields(struct pfmx_planner *p, struct number_set set, uint32_t first,
                                      struct pfmx_plan_error *error)
{
    struct item item = { 0 };
    enum pfmx_status status;
    bool complete = true;

    pfmx_plan_unload(p);
    for (uint32_t i = first; i < p->request.count; i++)
        if (is_field_like(p, i, first))
            complete &= pfmx_plan_load_event(p, p->distinct_of[i]);
    if ((status = check_loaded(p, complete, false, error)))
        return status;
    load_slots(p);

    uint32_t number = merge_item(p, set, &item);

    for (uint32_t i = (uint32_t)p->request.always_count; i < p->request.count; i++)
        for (unsigned n = p->always_count; n < p->job.count && is_loose(p, i); n++)
            if (p->loaded[n] == p->distinct_of[i])
                p->item_of[i] = number;
    return PFMX_OK;
}

/* Items that bring other events go first, because those then need no items of their own. */
enum pass {
    PASS_GROUPS,
    PASS_ACCOMPANIED,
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
    if (only == NOTHING)
        return PASS_REST;

    const struct resolved *event = &p->events[only].resolved;

    return event->wants || event->flags & IS_FIELD ? PASS_ACCOMPANIED : PASS_REST;
}

static enum pfmx_status make_items_of_pass(struct pfmx_planner *p, struct number_set set,
                                           enum pass pass, struct pfmx_plan_error *error)
{
    for (uint32_t start = (uint32_t)p->request.always_count, end; start < p->request.count;
         start = end) {
        struct item item = { 0 };
        enum pfmx_status status;

        end = range_end(p, start);
        if (p->item_of[start] != NOTHING || pass_of(p, start, end) != pass)
            continue;
        if (is_field_like(p, start, start)) {
            if ((status = gather_fields(p, set, start, error)))
                return status;
            continue;
        }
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
    if (p->always_count && (status = check_always_events(p, error)))
        return status;
    take_groups(p);

    struct number_set set = new_set(p);

    for (enum pass pass = PASS_GROUPS; !status && pass <= PASS_REST; pass++)
        status = make_items_of_pass(p, set, pass, error);
    return status;
}
