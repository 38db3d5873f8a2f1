/* The request's events, resolved, with repeats merged. */
#include "plan/plan.h"

#include "core/parse.h"
#include "core/resolve.h"
#include "family/family.h"

#include <string.h>

/* Flags that change what an event programs, beyond its select and its shared value. */
#define ENCODED_FLAGS                                                                              \
    (IS_UNCORE | IS_IBS | IS_PRECISE_STORE | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE | IS_UNCHECKED |  \
     IS_SUBSTITUTED | IS_GENERIC | COUNTERLESS_FLAGS)

/* Modifiers for Linux that change nothing of an event once it is in a run. */
#define IDLE_MODIFIERS                                                                             \
    (BIT64(MOD_WEAK) | BIT64(MOD_BPF) | BIT64(MOD_PERF_METRICS) | BIT64(MOD_MOST_PRECISE))

bool pfmx_plan_is_helper(const struct pfmx_planner *p, const struct resolved *event)
{
    const struct pfmx_pmu *pmu = p->job.target.pmu;

    return p->has_helped && counts_code(pmu, event, pmu->latency_helper);
}

bool pfmx_plan_is_slots(const struct pfmx_planner *p, const struct resolved *event)
{
    const struct pfmx_pmu *pmu = p->job.target.pmu;

    return pmu->topdown.fields && counts_code(pmu, event, pmu->topdown.slots);
}

bool pfmx_plan_same_placements(const struct resolved *a, const struct resolved *b)
{
    return a->placement_count == b->placement_count &&
           (!a->placement_count || a->placements == b->placements);
}

unsigned pfmx_plan_ear_setting(const struct resolved *event)
{
    return event->flags & (IS_IEAR | IS_DEAR)
               ? definition_in(event)->itanium.ear_mode << 8 | definition_in(event)->itanium.umask
               : 0;
}

static bool same_attr(const struct attr *a, const struct attr *b)
{
    return a->config2 == b->config2 && a->config3 == b->config3 && a->period == b->period &&
           !((a->flags ^ b->flags) & ~IDLE_MODIFIERS) && a->scale == b->scale &&
           a->folder == b->folder;
}

/* The filters' values are in `extra`. */
static bool same_in_unit(const struct resolved *a, const struct resolved *b)
{
    return !((a->flags | b->flags) & IS_BOXED) ||
           (a->box == b->box && a->claimed == b->claimed &&
            definition_in(a)->uncore.scale == definition_in(b)->uncore.scale);
}

static bool encode_alike(const struct resolved *a, const struct resolved *b)
{
    uint32_t common = a->counters & b->counters;

    /* One code can mean different events on different counters, or behind different registers. */
    return a->select == b->select && a->extra == b->extra && a->levels == b->levels &&
           a->precise == b->precise && a->only == b->only && same_in_unit(a, b) &&
           !((a->flags ^ b->flags) & ENCODED_FLAGS) && pfmx_plan_same_placements(a, b) &&
           (!(a->flags & IS_GENERIC) || a->definition == b->definition) &&
           pfmx_plan_ear_setting(a) == pfmx_plan_ear_setting(b) &&
           (common == a->counters || common == b->counters) &&
           (common || a->counters == b->counters);
}

static bool same_words(struct span a, struct span b)
{
    return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

/* An event's label; or all its text, if that has settings for perf record. */
static struct span words_of(const struct pfmx_planner *p, uint32_t index)
{
    const char *text = p->request.texts ? p->request.texts[index] : NULL;
    struct span whole = { text, text ? pfmx_event_length(text) : 0 };
    struct texts texts;
    struct event again;
    bool has_terms = false;

    for (size_t i = 0; i < whole.length; i++)
        has_terms |= text[i] == '/';
    if (!has_terms)
        return (struct span){ NULL, 0 };
    texts.label = (struct span){ NULL, 0 };
    texts.count = 0;

    struct parser parser = { p->job.target.pmu, text, .event = &again, .texts = &texts };

    return pfmx_parse_event(&parser) || texts.count ? whole : texts.label;
}

static uint64_t hash_of(const struct distinct *event)
{
    const struct resolved *resolved = &event->resolved;
    const struct attr *attr = &event->attr;
    uint64_t hash =
        pfmx_mix(pfmx_mix(pfmx_mix(0, resolved->select), resolved->extra), resolved->levels);

    if (resolved->flags & IS_BOXED && resolved->box)
        hash = pfmx_mix(hash, resolved->box);
    if (attr->period | attr->config2 | attr->config3)
        hash = pfmx_mix(pfmx_mix(pfmx_mix(hash, attr->period), attr->config2), attr->config3);
    for (size_t i = 0; i < event->words.length; i++)
        hash = pfmx_mix(hash, (unsigned char)event->words.start[i]);
    return hash;
}

static bool is_same(const struct distinct *a, const struct distinct *b)
{
    return encode_alike(&a->resolved, &b->resolved) && same_attr(&a->attr, &b->attr) &&
           same_words(a->words, b->words);
}

/* A chained event is the same as another only together with its CHAIN. */
static bool is_repeat(const struct distinct *a, const struct distinct *b)
{
    return a->chained == b->chained && is_same(a, b) && (!a->chained || is_same(a + 1, b + 1));
}

/* Returns the number of the event, which is in the next free place, with its CHAIN behind it. */
static uint32_t merge_event(struct pfmx_planner *p, struct number_set set)
{
    const struct distinct *event = &p->events[p->distinct_count];
    const struct resolved *resolved = &event->resolved;
    uint64_t hash = hash_of(event);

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

static enum fault resolve_event(const struct pfmx_planner *p, uint32_t index,
                                struct distinct *event)
{
    const struct event *parsed = event_of(&p->request.events[index]);

    event->source = index;
    event->words = words_of(p, index);
    event->owner = NOTHING;
    event->chained = event->lone = false;

    enum fault fault = resolve_given(&p->job.target, parsed, &event->resolved);

    if (fault)
        return fault;
    event->attr = pfmx_attr_of(&p->job.target, parsed);
    /* Tool events have no code, so only their names tell them apart. */
    if (event->resolved.flags & IS_TOOL)
        event->resolved.extra = parsed->alias;
    return FAULT_NONE;
}

/* Resolves the CHAIN too. One that is not an always-event cannot follow one that is. */
static bool is_chained(const struct pfmx_planner *p, uint32_t index, struct distinct *chain)
{
    return p->job.target.pmu->pair_count && index + 1 < p->request.count &&
           index + 1 != p->request.always_count && !resolve_event(p, index + 1, chain) &&
           chain->resolved.flags & IS_CHAIN;
}

/* What an event of a wired PMU claims of the shared fields, whichever of its codes counts it. */
static struct claim agreed_claim(struct job *job, const struct resolved *event)
{
    struct claim common = { .mask = event->placement_count ? UINT64_MAX : 0 };

    for (unsigned i = 0; i < event->placement_count; i++) {
        const struct placement *placement = &pfmx_placements[event->placements + i];

        common.value = i ? common.value : placement->claims[0].value;
        common.mask &= placement->claims[0].mask & ~(placement->claims[0].value ^ common.value);
    }
    job->events[0] = *event;
    job->total = 1;
    job->counted = !(event->flags & COUNTERLESS_FLAGS);
    job->usable = job->target.usable;
    job->ledger.count = 0;
    pfmx_wired_prepare(job);

    const struct claim *own = pfmx_ledger_find(&job->ledger, AGREED_PMC);

    return own ? *own : common;
}

static void take_claims(struct pfmx_planner *p, struct distinct *event)
{
    struct claim claim = { 0 };

    if (event->resolved.flags & IS_BOXED)
        claim = (struct claim){ .mask = event->resolved.claimed, .value = event->resolved.extra };
    else if (event->resolved.flags & IS_WIRED)
        claim = agreed_claim(&p->job, &event->resolved);
    event->claimed = claim.mask;
    event->setting = claim.value & claim.mask;
}

/* Those of some markers that a partner gives. */
static unsigned partner_markers(const struct pfmx_pmu *pmu, unsigned markers)
{
    FOR_EACH_BIT(marker, markers) {
        if (!pfmx_markers[pmu->markers + marker].partner)
            markers &= ~BIT(marker);
    }
    return markers;
}

static void survey_companions(struct pfmx_planner *p)
{
    p->giver_count = p->partnered = 0;
    p->has_helped = p->chose_markers = false;
    for (uint32_t i = 0; i < p->distinct_count; i++) {
        const struct resolved *event = &p->events[i].resolved;

        p->has_helped |= p->job.target.pmu->latency_helper && event->flags & IS_LOAD_LATENCY;
        p->partnered |= (uint16_t)partner_markers(p->job.target.pmu, event->wants);
        if (event->gives != partner_markers(p->job.target.pmu, event->gives))
            p->order[p->giver_count++] = i;
        take_claims(p, &p->events[i]);
    }
    if (p->partnered)
        pfmx_plan_find_partners(p);
}

enum pfmx_status pfmx_plan_merge_events(struct pfmx_planner *p, struct pfmx_plan_error *error)
{
    struct number_set set = new_set(p);

    p->distinct_count = p->always_count = 0;
    for (uint32_t i = 0; i < p->request.count;) {
        struct distinct *event = &p->events[p->distinct_count];
        enum fault fault = resolve_event(p, i, event);

        if (fault || event->resolved.flags & IS_CHAIN)
            return pfmx_plan_refuse_event(p, i, fault ? fault : FAULT_LONE_CHAIN, NULL, error);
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
