/* Sorts the items: the hardest to place first, and like beside like. */
#include "plan/plan.h"

#include <string.h>

/* Events with these flags can clash over more than counters and placements. */
#define CLASHING_FLAGS (IS_REPLAY | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE | IS_CANCEL)

/* A key holds, from the top: a rank, a number of counters, a shape and a value. */
#define RANK_SHIFT     56
#define COUNTERS_SHIFT 48
#define SHAPE_SHIFT    32
#define SHAPE_BITS     16

/* With fields to agree on, the number of counters comes last, before their list, folded. */
#define FILTERS_SHIFT 10
#define LIST_BITS     5

enum rank {
    RANK_ALONE,
    RANK_LARGEST_GROUP,
    RANK_CLASHING = RANK_LARGEST_GROUP + PFMX_MAX_EVENTS,
    RANK_PLACED,
    RANK_PLAIN,
    RANK_COUNTERLESS
};

static enum rank rank_of(const struct item *item, uint64_t flags, unsigned marks,
                         bool has_placements)
{
    if (flags & (IS_TAKEN_ALONE | IS_FORWARDED))
        return RANK_ALONE;
    if (full_size(item) > 1)
        return RANK_LARGEST_GROUP + PFMX_MAX_EVENTS - full_size(item);
    if (flags & (CLASHING_FLAGS | IS_FIELD) || marks & MARK_HALVES)
        return RANK_CLASHING;
    if (flags & COUNTERLESS_FLAGS)
        return RANK_COUNTERLESS;
    return has_placements || marks & MARK_PAIR ? RANK_PLACED : RANK_PLAIN;
}

/* The events of one box that set those fields alike belong together, whatever their counters. */
static uint64_t key_of_filtered(const struct pfmx_planner *p, const struct distinct *event)
{
    uint64_t box = event->resolved.flags & IS_BOXED ? event->resolved.box : 0;
    uint64_t shape = pfmx_mix(pfmx_mix(0, box), event->claimed);
    uint64_t value = pfmx_mix(0, event->setting) >> SHAPE_SHIFT;
    uint32_t counters = usable_counters(p, &event->resolved);

    return (uint64_t)RANK_PLACED << RANK_SHIFT |
           (uint64_t)(64 - count_bits(event->claimed)) << COUNTERS_SHIFT |
           shape >> (64 - SHAPE_BITS) << SHAPE_SHIFT | value >> FILTERS_SHIFT << FILTERS_SHIFT |
           (count_bits(counters) - 1u) << LIST_BITS | counters % (BIT(LIST_BITS) - 1);
}

static uint64_t key_of(const struct pfmx_planner *p, const struct item *item)
{
    uint64_t shape = 0, value = 0;
    uint64_t flags = 0, counters = 0;
    unsigned marks = 0;
    bool has_placements = false;

    if (item->size == 1 && first_of(p, item)->claimed)
        return key_of_filtered(p, first_of(p, item));
    for (uint32_t i = 0; i < full_size(item); i++) {
        const struct resolved *event = &p->events[event_in(p, item, i)].resolved;
        uint64_t needs = pfmx_mix(usable_counters(p, event),
                                  event->flags & (CLASHING_FLAGS | COUNTERLESS_FLAGS));

        needs += pfmx_plan_is_helper(p, event) + 2u * event->gives;
        needs += (uint64_t)event->marks << 32;
        needs += event->flags & IS_WIRED ? p->events[event_in(p, item, i)].setting : 0;
        needs += event->flags & IS_BOXED && event->box ? pfmx_mix(1, event->box) : 0;
        flags |= event->flags;
        marks |= event->marks;
        counters |= usable_counters(p, event);
        has_placements |= event->placement_count;
        shape += pfmx_mix(needs, event->placement_count ? 1u + event->placements : 0);
        value += pfmx_mix(event->extra, pfmx_plan_ear_setting(event));
    }
    return (uint64_t)rank_of(item, flags, marks, has_placements) << RANK_SHIFT |
           (uint64_t)count_bits(counters) << COUNTERS_SHIFT |
           shape >> (64 - SHAPE_BITS) << SHAPE_SHIFT | value >> SHAPE_SHIFT;
}

/* A radix sort is linear, and keeps the request's order among equals. */
static void sort_by_key(struct pfmx_planner *p)
{
    uint64_t differing = 0;

    for (uint32_t i = 0; i < p->item_count; i++) {
        p->order[i] = i;
        differing |= p->keys[i] ^ p->keys[0];
    }
    for (unsigned shift = 0; shift < 64; shift += 8) {
        uint32_t starts[256 + 1] = { 0 };

        if (!(differing >> shift & 0xff))
            continue;
        for (uint32_t i = 0; i < p->item_count; i++)
            starts[(p->keys[i] >> shift & 0xff) + 1]++;
        for (unsigned digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < p->item_count; i++)
            p->spare[starts[p->keys[p->order[i]] >> shift & 0xff]++] = p->order[i];
        memcpy(p->order, p->spare, p->item_count * sizeof *p->order);
    }
}

/* Whether it matters to the event's companions at which levels it counts. */
static bool has_companions(const struct pfmx_planner *p, const struct resolved *event)
{
    return pfmx_plan_is_helper(p, event) || (p->has_helped && event->flags & IS_LOAD_LATENCY);
}

static bool is_topdown(const struct pfmx_planner *p, const struct resolved *event)
{
    return event->flags & IS_FIELD || pfmx_plan_is_slots(p, event);
}

/* Proofs rest on this, so it compares all that pfmx_fit reads, and no hashes. */
static bool interchangeable(const struct pfmx_planner *p, const struct item *first,
                            const struct item *second)
{
    const struct resolved *a = member_of(p, first, 0), *b = member_of(p, second, 0);

    return full_size(first) == 1 && full_size(second) == 1 && a->gives == b->gives &&
           a->wants == b->wants && pfmx_plan_is_helper(p, a) == pfmx_plan_is_helper(p, b) &&
           (!has_companions(p, a) || a->levels == b->levels) && !is_topdown(p, a) &&
           !is_topdown(p, b) && a->marks == b->marks && a->counters == b->counters &&
           !((a->flags ^ b->flags) & ~IS_DECORATED) && a->extra == b->extra &&
           (!((a->flags | b->flags) & IS_BOXED) || a->box == b->box) &&
           first_of(p, first)->claimed == first_of(p, second)->claimed &&
           first_of(p, first)->setting == first_of(p, second)->setting &&
           pfmx_plan_same_placements(a, b) &&
           pfmx_plan_ear_setting(a) == pfmx_plan_ear_setting(b) &&
           (!p->job.target.options->use || a->definition == b->definition);
}

void pfmx_plan_order(struct pfmx_planner *p)
{
    for (uint32_t i = 0; i < p->item_count; i++)
        p->keys[i] = key_of(p, &p->items[i]);
    sort_by_key(p);
    for (uint32_t i = 0, kind = p->order[0]; i < p->item_count; i++) {
        if (!interchangeable(p, &p->items[kind], &p->items[p->order[i]]))
            kind = p->order[i];
        p->items[p->order[i]].kind = kind;
    }
}

bool pfmx_plan_same_shape(const struct pfmx_planner *p, uint32_t a, uint32_t b)
{
    return p->keys[a] >> SHAPE_SHIFT == p->keys[b] >> SHAPE_SHIFT;
}

bool pfmx_plan_same_value(const struct pfmx_planner *p, uint32_t a, uint32_t b)
{
    return p->keys[a] >> FILTERS_SHIFT == p->keys[b] >> FILTERS_SHIFT;
}
