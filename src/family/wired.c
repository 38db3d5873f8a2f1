/*
 * PMUs whose tables say it all: rules on an event's code, and wires from its fields to registers.
 * They are Apple's, POWER's, RISC-V's and IBM Z's. events/README.md describes the rows.
 */
#include "family/family.h"

#define MAX_EXPONENT 5

/* A threshold as a mantissa, and above that a power of 4. UINT64_MAX if it has no such form. */
static uint64_t floating(uint64_t number)
{
    uint64_t exponent = 0;

    for (; number >> MANTISSA_BITS; number >>= 2, exponent++)
        if (number % 4 || exponent == MAX_EXPONENT)
            return UINT64_MAX;
    return exponent << MANTISSA_BITS | number;
}

/* What the tests and wires read of an event. */
static void gather_words(const struct target *target, const struct resolved *event, uint64_t *words)
{
    const struct pfmx_target *processor = &target->options->target;
    bool is_confined = event->only == ONLY_GUEST || event->only == ONLY_HOST;

    words[WORD_CODE] = event->select;
    words[WORD_CONFIG1] =
        target->pmu->rules & RULE_FLOATING_CONFIG1 ? floating(event->extra) : event->extra;
    words[WORD_CONTEXT] = event->levels | (event->only == ONLY_GUEST ? CONTEXT_MG : 0) |
                          (event->only == ONLY_HOST ? CONTEXT_MH : 0) |
                          (event->levels != EVERY_LEVEL || is_confined ? CONTEXT_FILTERED : 0) |
                          (is_unfiltered(target) ? 0 : CONTEXT_HAS_FILTER) |
                          (processor->smt_off ? CONTEXT_SMT_OFF : 0) |
                          (event->precise ? CONTEXT_PRECISE : 0) |
                          (event->flags & IS_INTERRUPTING ? CONTEXT_SAMPLED : 0) |
                          (event->flags & IS_UNFILTERED ? CONTEXT_UNFILTERED : 0) |
                          (uint64_t)processor->revision << lowest_bit(CONTEXT_REVISION);
}

static ALWAYS_INLINE bool holds(struct condition condition, const uint64_t *words)
{
    for (const struct test_row *test = &pfmx_tests[condition.first]; condition.count-- > 0;
         test++) {
        if (COVERS(test, words[test->word]) == test->negated)
            return false;
    }
    return true;
}

/* An event that is just one code of a pair may count as the other, on that one's counters. */
static void add_alternative(const struct pfmx_pmu *pmu, struct resolved *out)
{
    const struct numbered_route *pair = find_route(pmu->numbered, pmu->numbered_count, out->select);

    if (pair && !out->extra) {
        out->placements = pair->placements;
        out->placement_count = pair->placement_count;
        out->counters |= pfmx_reach_of(pair->placements, pair->placement_count);
    }
}

enum fault pfmx_wired_refine(const struct target *target, const struct event *event,
                             struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct wiring_row *wiring = wiring_of(pmu);
    enum fault fault = event->given & ~LEVEL_MODIFIERS
                           ? pfmx_gather_config1(target, event, &out->extra)
                           : FAULT_NONE;
    uint64_t words[WORD_COUNT];

    if (fault || event->set & BIT64(MOD_EXCLUDE_IDLE))
        return fault ? fault : FAULT_NO_IDLE_FILTER;
    gather_words(target, out, words);
    if (pmu->rules & RULE_FLOATING_CONFIG1 && words[WORD_CONFIG1] == UINT64_MAX)
        return FAULT_INEXACT;
    out->flags |= IS_WIRED;
    for (unsigned i = 0; i < wiring->rule_count; i++) {
        const struct rule_row *rule = &pfmx_rules[wiring->rules + i];

        if (!holds(rule->when, words))
            continue;
        if (rule->refusal) {
            out->refusal = rule->refusal;
            return FAULT_REFUSED;
        }
        out->select |= rule->sets;
        out->counters &= rule->counters;
        out->flags |= rule->flags;
        out->gives |= rule->gives;
        out->wants |= rule->wants;
    }
    add_alternative(pmu, out);
    return FAULT_NONE;
}

static uint64_t value_of(const struct wire_row *wire, const uint64_t *words)
{
    return extract(words[wire->word], wire->from);
}

/* An event with an alternative has the claims of each code in its placements instead. */
static enum fault claim_shared_fields(struct job *job, const struct resolved *event)
{
    const struct wiring_row *wiring = wiring_of(job->target.pmu);
    uint64_t words[WORD_COUNT];

    gather_words(&job->target, event, words);
    for (unsigned i = 0; i < wiring->wire_count && !event->placement_count; i++) {
        const struct wire_row *wire = &pfmx_wires[wiring->wires + i];
        uint64_t value = 0;

        if (!wire->agreed || !(wire->counters & event->counters) || !holds(wire->when, words))
            continue;
        deposit(&value, wire->agreed, value_of(wire, words));
        job->blamed_field = (uint8_t)i;
        if (!pfmx_ledger_add(&job->ledger,
                             (struct claim){ wire->agreed, value, AGREED_PMC, false }))
            return FAULT_FIELD_CONFLICT;
    }
    return FAULT_NONE;
}

enum fault pfmx_wired_prepare(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct wiring_row *wiring = wiring_of(pmu);
    const uint64_t *unavailable = job->target.options->target.unavailable;
    unsigned by_firmware = 0;
    enum fault fault = FAULT_NONE;

    for (unsigned i = 0; unavailable[0] && i < wiring->wire_count; i++) {
        const struct wire_row *wire = &pfmx_wires[wiring->wires + i];

        if (wire->slot < pmu->claimed_pmc_count &&
            is_unavailable(&job->target, pmu->claimed_pmcs[wire->slot]))
            job->usable &= ~wire->counters;
    }
    for (unsigned i = 0; i < job->total && !fault; i++) {
        by_firmware += (job->events[i].flags & IS_BY_FIRMWARE) != 0;
        if (job->counted & BIT(i))
            fault = claim_shared_fields(job, &job->events[i]);
    }
    return by_firmware > wiring->firmware_counters ? FAULT_FIRMWARE_FULL : fault;
}

/* The registers that wires lead to, by their slots. */
struct registers {
    uint32_t reached;
    uint64_t ones[OWN_CONTROL + 1], zeros[OWN_CONTROL + 1];
};

static void follow_wires(const struct job *job, unsigned event, struct registers *registers)
{
    const struct wiring_row *wiring = wiring_of(job->target.pmu);
    const struct placement *placement = placement_taken(job, event);
    uint32_t seat = job->counted & BIT(event) ? BIT(job->solution.counters[event]) : 0;
    uint64_t words[WORD_COUNT];

    gather_words(&job->target, &job->events[event], words);
    words[WORD_CODE] = placement ? placement->code : words[WORD_CODE];
    for (unsigned i = 0; i < wiring->wire_count; i++) {
        const struct wire_row *wire = &pfmx_wires[wiring->wires + i];

        if (wire->slot == NO_PMC || !(wire->counters & seat || wire->for_any))
            continue;
        registers->reached |= BIT(wire->slot);
        if ((wire->from && !(words[wire->word] & wire->from)) || !holds(wire->when, words))
            continue;

        uint64_t *bits = &(wire->clears ? registers->zeros : registers->ones)[wire->slot];

        if (wire->from)
            deposit(bits, wired_bits(wire, seat), value_of(wire, words));
        else
            *bits |= wired_bits(wire, seat);
    }
}

void pfmx_wired_emit(struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    struct registers registers = { 0 };

    (void)used;
    for (unsigned i = 0; i < job->total; i++) {
        if (job->events[i].flags & IS_WIRED)
            follow_wires(job, i, &registers);
        if (registers.reached & BIT(OWN_CONTROL))
            pfmx_output_pmc(job, control_of(job, i), registers.ones[OWN_CONTROL], config);
        registers.reached &= ~BIT(OWN_CONTROL);
        registers.ones[OWN_CONTROL] = 0;
    }
    FOR_EACH_BIT(slot, registers.reached) {
        unsigned pmc = pmu->claimed_pmcs[slot];
        bool enables = pmc == wiring_of(pmu)->enable_pmc;

        describe_register(&job->target, pmc_row(pmu, pmc), enables ? PFMX_NONE : pmc,
                          registers.ones[slot] & ~registers.zeros[slot],
                          enables ? &config->enables[config->enable_count++]
                                  : &config->pmcs[config->pmc_count++]);
    }
}
