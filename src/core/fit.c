/* Applies the rules on a whole set, and turns it into the solver's problem. */
#include "core/fit.h"

#include "core/resolve.h"
#include "family/family.h"
#include "solver/assign.h"

/* Events with these flags, and any unit, bring their family's rules on the whole set. */
#define PREPARED_FLAGS                                                                             \
    (IS_SAMPLED | IS_REPLAY | IS_IN_SET | IS_IEAR | IS_DEAR | IS_BRANCH_TRACE | IS_WIRED)

/* The first event that is just this code, at no fewer than these levels; NO_EVENT if none is. */
static unsigned find_code(const struct job *job, uint64_t config, unsigned levels)
{
    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];

        if (counts_code(job->target.pmu, event, config) &&
            !(levels & ~event->levels & job->target.pmu->levels))
            return i;
    }
    return NO_EVENT;
}

/*
 * The event that those with a flag need beside them, which is added if the set lacks it. NO_EVENT
 * if none has that flag. With `same_levels`, one that counts at fewer levels is of no use.
 */
static unsigned provide(struct job *job, uint64_t flag, uint64_t config, bool same_levels)
{
    unsigned needing = NO_EVENT, levels = 0, only = ONLY_GUEST | ONLY_HOST;

    for (unsigned i = job->count; config && i-- > 0;) {
        if (!(job->events[i].flags & flag))
            continue;
        needing = i;
        levels |= job->events[i].levels;
        only &= job->events[i].only;
    }
    if (needing == NO_EVENT)
        return NO_EVENT;

    unsigned found = find_code(job, config, same_levels ? levels : 0);
    struct event helper = { .index = PFMX_BY_NUMBER, .config = config };

    if (found != NO_EVENT || job->total == PFMX_MAX_EVENTS)
        return found;
    pfmx_give_levels(&helper, levels);
    pfmx_give_modifier(&helper, MOD_GUEST, only & ONLY_GUEST);
    pfmx_give_modifier(&helper, MOD_HOST, only & ONLY_HOST);
    pfmx_resolve(&job->target, &helper, &job->events[job->total]);
    job->needed_by[job->total - job->count] = (uint8_t)needing;
    return job->total++;
}

/* Both guest and host is the same as neither. */
static bool is_confined_apart(const struct resolved *a, const struct resolved *b)
{
    return a->only != b->only && (at_most_one_bit(a->only | b->only) || (a->only && b->only));
}

/* Top-down fields are shares of what their slots counted, and are read with those. */
static enum fault check_fields(struct job *job, unsigned leader)
{
    const struct resolved *slots = &job->events[leader];

    if (slots->precise || slots->flags & IS_INTERRUPTING)
        return blame_event(job, leader, FAULT_FIELD_SAMPLED);
    for (unsigned i = 0; i < job->count; i++) {
        const struct resolved *field = &job->events[i];

        if (!(field->flags & IS_FIELD))
            continue;
        if (field->levels != slots->levels || is_confined_apart(field, slots))
            return blame_event(job, i, FAULT_FIELD_LEVELS);
        for (unsigned j = 0; j < i; j++)
            if (job->events[j].flags & IS_FIELD && job->events[j].select == field->select)
                return blame_event(job, i, FAULT_FIELD_TWICE);
    }
    return FAULT_NONE;
}

/* Add the slots that top-down fields need, and the event without which load latency stays 0. */
static enum fault provide_companions(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned slots = provide(job, IS_FIELD, pmu->topdown.slots, false);
    unsigned helper = provide(job, IS_LOAD_LATENCY, pmu->latency_helper, true), place = 0;

    /* Linux wants both at the group's front, and then the partners that other events need. */
    if (slots != NO_EVENT)
        job->order[place++] = (uint8_t)slots;
    if (helper != NO_EVENT)
        job->order[place++] = (uint8_t)helper;
    for (unsigned givers = 2; givers-- > 0;)
        for (unsigned i = 0; i < job->total; i++)
            if (i != slots && i != helper && (job->events[i].gives != 0) == givers)
                job->order[place++] = (uint8_t)i;
    if ((slots == NO_EVENT && job->flags & IS_FIELD) ||
        (helper == NO_EVENT && job->flags & IS_LOAD_LATENCY && pmu->latency_helper))
        return FAULT_TOO_MANY_EVENTS;
    return slots == NO_EVENT ? FAULT_NONE : check_fields(job, slots);
}

unsigned pfmx_missing_markers(const struct job *job, unsigned event)
{
    const struct marker_row *markers = &pfmx_markers[job->target.pmu->markers];
    unsigned wants = job->events[event].wants, given = 0, alternatives = 0;

    for (unsigned i = 0; i < job->count; i++)
        given |= job->events[i].gives;
    FOR_EACH_BIT(marker, wants) {
        alternatives |= (unsigned)markers[marker].alternative << marker;
    }
    return wants & ~given & (given & alternatives ? ~alternatives : ~0u);
}

RARE static enum fault check_markers(struct job *job, uint32_t *counters)
{
    const struct marker_row *markers = &pfmx_markers[job->target.pmu->markers];
    unsigned wanted = 0;

    for (unsigned i = 0; i < job->count; i++) {
        unsigned missing = job->events[i].wants ? pfmx_missing_markers(job, i) : 0;

        if (missing)
            return blame_event(
                job, i, markers[lowest_bit(missing)].partner ? FAULT_NO_PARTNER : FAULT_NO_MARKER);
        wanted |= job->events[i].wants;
    }
    FOR_EACH_BIT(marker, wanted) {
        uint32_t givers = 0;

        for (unsigned i = 0; i < job->count; i++)
            givers |= (uint32_t)(job->events[i].gives >> marker & 1) << i;
        /* Several givers take both of their registers, and so the right one. */
        if (givers && at_most_one_bit(givers))
            counters[lowest_bit(givers)] &= markers[marker].counters;
    }
    return FAULT_NONE;
}

static void give_placements(const struct job *job, unsigned event, unsigned first, unsigned count,
                            struct problem *problem)
{
    problem->placed |= BIT(event);
    problem->choices.of[event] = (uint16_t)pfmx_open_placements(job, first, count);
    problem->placements[event] = (uint16_t)first;
}

/* A chained event takes a pair of counters, and its CHAIN sits on the second. */
RARE static enum fault pair_chains(struct job *job, struct problem *problem)
{
    for (unsigned i = 0; i < job->count; i++) {
        if (!(job->events[i].flags & IS_CHAIN))
            continue;
        if (i == 0 || job->events[i - 1].flags & (IS_CHAIN | IS_LONG | COUNTERLESS_FLAGS))
            return blame_event(job, i, FAULT_LONE_CHAIN);
        if (job->flags & IS_PERIODIC && has_wide_counters(&job->target))
            return FAULT_CHAIN_WITH_PERIOD;
        problem->events &= ~BIT(i);
        give_placements(job, i - 1, job->target.pmu->pairs, job->target.pmu->pair_count - 1u,
                        problem);
    }
    return FAULT_NONE;
}

/* Set what the job knows of all its events. */
static ALWAYS_INLINE void survey_events(struct job *job, struct problem *restrict problem)
{
    uint64_t flags = 0;
    uint32_t placed = 0;

    for (unsigned i = 0; i < job->total; i++) {
        flags |= job->events[i].flags;
        placed |= (uint32_t)(job->events[i].placement_count != 0) << i;
        problem->counters[i] = job->events[i].counters & job->target.usable;
    }
    job->flags = flags;
    job->placed = placed;
    job->counted = problem->events = (uint32_t)(BIT64(job->total) - 1);
}

/* Each box of a unit has counters and filters of its own. */
static enum fault fit_boxes(struct job *job, const struct problem *problem)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    enum fault fault = pfmx_families[pmu->family].prepare(job);

    for (uint32_t rest = fault ? 0 : job->counted, peers; rest; rest &= ~peers) {
        peers = runs_freely(pmu) ? rest & -rest : pfmx_same_box(job, lowest_bit(rest));
        if (!pfmx_match_counters(problem->counters, peers, problem->first, job->solution.counters))
            return FAULT_NO_PLACEMENT;
    }
    return fault;
}

/* Add what the events need beyond a counter each, and solve that. */
static NEVER_INLINE enum fault fit_with_rules(struct job *job, struct problem *problem)
{
    enum fault fault;

    if (job->flags & (IS_FIELD | IS_LOAD_LATENCY) || job->target.linux_rules) {
        if ((fault = provide_companions(job)))
            return fault;
        survey_events(job, problem);
    }
    for (unsigned i = 0; job->flags & COUNTERLESS_FLAGS && i < job->total; i++)
        job->counted = problem->events &=
            job->events[i].flags & COUNTERLESS_FLAGS ? ~BIT(i) : UINT32_MAX;
    if (job->flags & IS_BOXED)
        return fit_boxes(job, problem);
    if (job->target.linux_rules && !job->target.linux_rules->assigns_exactly)
        return pfmx_schedule_group(job);
    if (job->flags & IS_WANTING && (fault = check_markers(job, problem->counters)))
        return fault;
    if (job->flags & PREPARED_FLAGS || job->target.options->use) {
        if ((fault = pfmx_families[job->target.pmu->family].prepare(job)))
            return fault;
        FOR_EACH_BIT(i, job->counted) {
            problem->counters[i] &= job->usable & job->events[i].counters;
        }
    }
    problem->placed = 0;
    problem->ledger = &job->ledger;
    problem->pool = pfmx_placements;
    problem->values = job->events;
    FOR_EACH_BIT(i, job->placed) {
        give_placements(job, i, job->events[i].placements, job->events[i].placement_count, problem);
    }
    if (job->flags & IS_CHAIN && (fault = pair_chains(job, problem)))
        return fault;
    if (!pfmx_assign(problem, &job->solution))
        return FAULT_NO_PLACEMENT;
    FOR_EACH_BIT(chain, job->counted & ~problem->events) {
        job->solution.counters[chain] = job->solution.counters[chain - 1] + 1;
    }
    return FAULT_NONE;
}

enum fault pfmx_fit(struct job *job)
{
    struct problem problem;

    job->total = job->count;
    job->usable = job->target.usable;
    job->ledger.count = job->bare_roles = 0;
    job->blamed_event = NO_EVENT;
    job->blamed_pmc = NO_PMC;
    survey_events(job, &problem);
    problem.first = job->target.pmu->first_fixed;
    if ((job->flags & (PREPARED_FLAGS | IS_WANTING | IS_CHAIN | IS_BOXED | COUNTERLESS_FLAGS)) |
        job->placed | job->target.options->use | job->target.ruled)
        return fit_with_rules(job, &problem);
    return pfmx_match_counters(problem.counters, problem.events, problem.first,
                               job->solution.counters)
               ? FAULT_NONE
               : FAULT_NO_PLACEMENT;
}
