/* The request's events, resolved, with repeats merged. */
#include "plan/plan.h"

#include "core/report.h"
#include "core/resolve.h"

#include <string.h>

/* Flags that change what an event programs, beyond its select and its shared value. */
#define ENCODED_FLAGS                                                                              \
    (IS_UNCORE | IS_IBS | IS_PRECISE_STORE | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE | IS_UNCHECKED)

bool pfmx_plan_is_helper(const struct pfmx_planner *p, const struct resolved *event)
{
    const struct pfmx_pmu *pmu = p->job.target.pmu;

    return p->has_helped && (event->select & pmu->config_bits) == pmu->latency_helper;
}

bool pfmx_plan_same_placements(const struct resolved *a, const struct resolved *b)
{
    return a->placement_count == b->placement_count &&
           (!a->placement_count || a->placements == b->placements);
}

unsigned pfmx_plan_ear_setting(const struct resolved *event)
{
    return event->flags & (IS_IEAR | IS_DEAR)
               ? event->definition->itanium.ear_mode << 8 | event->definition->itanium.umask
               : 0;
}

static bool encode_alike(const struct resolved *a, const struct resolved *b)
{
    uint32_t common = a->counters & b->counters;

    /* One code can mean different events on different counters, or behind different registers. */
    return a->select == b->select && a->extra == b->extra && a->levels == b->levels &&
           a->precise == b->precise && a->only == b->only &&
           !((a->flags ^ b->flags) & ENCODED_FLAGS) && pfmx_plan_same_placements(a, b) &&
           pfmx_plan_ear_setting(a) == pfmx_plan_ear_setting(b) &&
           (common == a->counters || common == b->counters) &&
           (common || a->counters == b->counters);
}

/* A chained event is the same as another only together with its CHAIN. */
static bool is_repeat(const struct distinct *a, const struct distinct *b)
{
    return a->chained == b->chained && encode_alike(&a->resolved, &b->resolved) &&
           (!a->chained || encode_alike(&a[1].resolved, &b[1].resolved));
}

/* Returns the number of the event, which is in the next free place, with its CHAIN behind it. */
static uint32_t merge_event(struct pfmx_planner *p, struct number_set set)
{
    const struct distinct *event = &p->events[p->distinct_count];
    const struct resolved *resolved = &event->resolved;
    uint64_t hash =
        pfmx_mix(pfmx_mix(pfmx_mix(0, resolved->select), resolved->extra), resolved->levels);

    FOR_EACH_SLOT(slot, set, hash) {
        if (*slot == NOTHING) {
            *slot = p->distinct_count;
            p->distinct_count += 1u + event->chained;
            return *slot;
        }

        struct distinct *earlier = &p->events[*slot];

        if (!is_repeat(earlier, event))
            continue;
        /* The hardware sees no names, so the spelling with more legal counters stands for both. */
        if (resolved->counters & ~earlier->resolved.counters)
            memcpy(earlier, event, (1u + event->chained) * sizeof *event);
        return *slot;
    }
}

static enum pfmx_status refuse_event(const struct pfmx_planner *p, uint32_t index, enum fault fault,
                                     struct pfmx_plan_error *error)
{
    const struct target *target = &p->job.target;
    const struct event *event = event_of(&p->request.events[index]);
    const struct source source = { .pmu = target->pmu,
                                   .options = target->options,
                                   .events = &event };

    if (!error)
        return pfmx_fault_status(fault);
    pfmx_report(&source, fault, 0, NULL, &error->error);
    error->error.culprits = 0;
    error->culprit_count = 1;
    error->culprits[0] = index;
    return error->error.status;
}

static enum fault resolve_event(const struct pfmx_planner *p, uint32_t index,
                                struct distinct *event)
{
    const struct event *parsed = event_of(&p->request.events[index]);

    event->source = index;
    event->owner = NOTHING;
    event->chained = false;
    return pfmx_event_is_sound(p->job.target.pmu, parsed)
               ? pfmx_resolve(&p->job.target, parsed, &event->resolved)
               : FAULT_BAD_EVENT;
}

/* Resolves the CHAIN too. One that is not an always-event cannot follow one that is. */
static bool is_chained(const struct pfmx_planner *p, uint32_t index, struct distinct *chain)
{
    return p->job.target.pmu->pair_count && index + 1 < p->request.count &&
           index + 1 != p->request.always_count && !resolve_event(p, index + 1, chain) &&
           chain->resolved.flags & IS_CHAIN;
}

static void survey_companions(struct pfmx_planner *p)
{
    p->giver_count = 0;
    p->has_helped = p->chose_markers = false;
    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        p->has_helped |= p->job.target.pmu->latency_helper && event->flags & IS_LOAD_LATENCY;
        if (event->gives)
            p->order[p->giver_count++] = i;
    }
}

enum pfmx_status pfmx_plan_merge_events(struct pfmx_planner *p, struct pfmx_plan_error *error)
{
    struct number_set set = new_set(p);

    p->distinct_count = p->always_count = 0;
    for (uint32_t i = 0; i < p->request.count;) {
        struct distinct *event = &p->events[p->distinct_count];
        enum fault fault = resolve_event(p, i, event);

        if (fault || event->resolved.flags & IS_CHAIN)
            return refuse_event(p, i, fault ? fault : FAULT_LONE_CHAIN, error);
        event->chained = is_chained(p, i, event + 1);
        for (uint32_t number = merge_event(p, set), last = i + event->chained; i <= last; i++) {
            p->distinct_of[i] = number++;
            p->item_of[i] = NOTHING;
        }
        if (i <= p->request.always_count)
            p->always_count = p->distinct_count;
    }
    survey_companions(p);
    return PFMX_OK;
}
