/*
 * Some events count only beside a partner that selects their group, as POWER9's L2 and L3 events
 * do. A run that has none gets one. So any part of a run that fits also fits, as the proofs need.
 */
#include "plan/plan.h"

#include "core/resolve.h"

/* The event's code, changed just so far that it meets a rule that gives the marker it wants. */
static uint64_t partner_code(const struct pfmx_pmu *pmu, const struct resolved *event)
{
    const struct wiring_row *wiring = wiring_of(pmu);
    const struct rule_row *rule = &pfmx_rules[wiring->rules];
    uint64_t code = event->select & pmu->config_bits;

    while (rule + 1 < &pfmx_rules[wiring->rules + wiring->rule_count] &&
           !(rule->gives & event->wants))
        rule++;
    for (unsigned i = 0; i < rule->when.count; i++) {
        const struct test_row *test = &pfmx_tests[rule->when.first + i];

        if (test->word == WORD_CODE && !test->negated && !COVERS(test, code))
            code = (code & ~test->bits) ^ test->first;
    }
    return code;
}

struct event pfmx_plan_make_partner(const struct pfmx_pmu *pmu, const struct resolved *event)
{
    struct event partner = { .index = PFMX_BY_NUMBER, .config = partner_code(pmu, event) };

    pfmx_give_levels(&partner, event->levels);
    return partner;
}

unsigned pfmx_plan_add_partner(const struct pfmx_planner *p, struct job *job)
{
    for (unsigned i = 0; p->partnered && i < job->count && job->count < PFMX_MAX_EVENTS; i++) {
        if (!(job->events[i].wants & p->partnered) || !pfmx_missing_markers(job, i))
            continue;

        struct event partner = pfmx_plan_make_partner(job->target.pmu, &job->events[i]);

        if (pfmx_resolve(&job->target, &partner, &job->events[job->count]))
            break;
        job->count++;
        return i;
    }
    return NO_EVENT;
}

enum fault pfmx_plan_fit_job(const struct pfmx_planner *p, struct job *job)
{
    bool added = p->partnered && pfmx_plan_add_partner(p, job) != NO_EVENT;
    enum fault fault = pfmx_fit(job);

    job->count -= added;
    return fault;
}

/* The slot of the request's first partner that sets the shared fields as this event does. */
static uint32_t *slot_of(const struct pfmx_planner *p, struct number_set set,
                         const struct distinct *event)
{
    FOR_EACH_SLOT(slot, set, pfmx_mix(pfmx_mix(0, event->claimed), event->setting)) {
        if (*slot == NOTHING || (p->events[*slot].claimed == event->claimed &&
                                 p->events[*slot].setting == event->setting))
            return slot;
    }
}

void pfmx_plan_find_partners(struct pfmx_planner *p)
{
    struct number_set set = new_set(p);

    for (uint32_t i = p->distinct_count; i-- > 0;)
        if (p->events[i].resolved.gives & p->partnered)
            *slot_of(p, set, &p->events[i]) = i;
    for (uint32_t i = 0; i < p->distinct_count; i++)
        p->events[i].partner = *slot_of(p, set, &p->events[i]);
}
