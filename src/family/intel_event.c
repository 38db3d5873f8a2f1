/* Intel's rules on one event, from the Pentium Pro on. */
#include "family/family.h"

#define DEFAULT_LATENCY 3 /* the least threshold that Intel advises */

static bool has(const struct pfmx_pmu *pmu, uint64_t select, enum modifier modifier)
{
    return select & modifier_bits(pmu, modifier);
}

static bool allows_any_thread(const struct pfmx_pmu *pmu, uint64_t select)
{
    for (size_t i = 0; i < COUNT_OF(pmu->any_thread_codes); i++)
        if (pmu->any_thread_codes[i] == (select & (pmu->code_bits | pmu->umask_bits)))
            return true;
    return pmu->any_thread_codes[0] == 0;
}

static enum fault check_filters(const struct target *target, const struct event *event,
                                struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    unsigned lacks = target->options->target.lacks;
    bool any = has(pmu, out->select, MOD_ANY_THREAD);
    bool checkpointed = has(pmu, out->select, MOD_IN_TX_CP);
    bool transactional = checkpointed || has(pmu, out->select, MOD_IN_TX);

    if (out->flags & IS_UNCORE ? any || out->only : pfmx_modifier_value(event, MOD_RESET_OCCUPANCY))
        return FAULT_INAPPLICABLE;
    if (any && !allows_any_thread(pmu, out->select))
        return FAULT_INAPPLICABLE;
    if ((any && lacks & PFMX_LACKS_ANY_THREAD) || (transactional && lacks & PFMX_LACKS_TSX))
        return FAULT_LACKING;
    if (transactional && (any || out->precise))
        return FAULT_TSX_COMBINATION;
    if (checkpointed)
        out->counters &= BIT(pmu->checkpointed);
    return FAULT_NONE;
}

/* Load latency counts only with PEBS on, so naming it asks for PEBS. */
static enum fault apply_latency(const struct target *target, const struct event *event,
                                struct resolved *out)
{
    const struct setting_row *range = setting_of(target->pmu, MOD_LATENCY);
    bool has_threshold = has_modifier(event, MOD_LATENCY);
    uint64_t threshold = pfmx_modifier_value(event, MOD_LATENCY);

    if (!(out->flags & IS_LOAD_LATENCY))
        return has_threshold ? FAULT_INAPPLICABLE : FAULT_NONE;
    if (has_threshold && !(out->flags & IS_OPEN_LATENCY) && threshold != out->extra)
        return FAULT_PRESET;
    if (has_threshold)
        out->extra = threshold;
    else if (!out->extra && out->flags & IS_OPEN_LATENCY)
        out->extra = DEFAULT_LATENCY;
    if (!out->precise && !has_modifier(event, MOD_PRECISE))
        out->precise = 1;
    /* The classic API lets Nehalem's event go without PEBS, or with a threshold of 0 for none. */
    if (target->classic && target->pmu->rules & RULE_OPTIONAL_LATENCY &&
        !(out->precise && out->extra)) {
        out->extra = 0;
        out->placement_count = 0;
        return FAULT_NONE;
    }
    if (!out->precise)
        return FAULT_NEEDS_PEBS;
    return is_in_range(range, out->extra) ? FAULT_NONE : FAULT_TOO_WIDE;
}

static enum fault apply_precise(const struct pfmx_pmu *pmu, const struct event *event,
                                struct resolved *out)
{
    uint64_t filters = pmu->config_bits & ~(pmu->code_bits | pmu->umask_bits);
    /* The vendor's own filtered entries are fine. */
    uint64_t vouched = out->flags & IS_VOUCHED          ? out->select
                       : event->index == PFMX_BY_NUMBER ? 0
                                                        : definition_in(out)->select_high;
    uint32_t samplers = out->precise == setting_of(pmu, MOD_PRECISE)->most ? out->intel.distributed
                                                                           : out->intel.precise;

    if (!(out->counters & samplers))
        return out->counters ? FAULT_NOT_PRECISE : FAULT_NO_COUNTER;
    if (pmu->rules & RULE_PEBS_UNFILTERED && (out->select ^ vouched) & filters)
        return FAULT_FILTERED_PEBS;
    out->counters &= samplers;
    return FAULT_NONE;
}

/* Before Ice Lake PEBS cannot sample cycles, so an event that fires in each cycle stands in. */
static void substitute_cycles(const struct pfmx_pmu *pmu, struct resolved *out)
{
    const struct linux_row *driver = &pfmx_linux_rows[pmu->linux_row];
    uint64_t substitute = driver->cycles_become[out->precise - 1];

    if (substitute && (out->select & ~modifier_bits(pmu, MOD_ANY_THREAD)) == driver->cycles) {
        out->select ^= driver->cycles ^ substitute;
        out->flags |= IS_SUBSTITUTED;
    }
}

/* Where the fixed counter exists, perf must get that counter's own code. */
static void prefer_fixed(const struct target *target, struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;

    FOR_EACH_BIT(counter, definition_in(out)->counters & target->present & pmu->fixed_max) {
        out->counters &= BIT(counter);
        out->select &= ~(pmu->code_bits | pmu->umask_bits);
        out->select |= pmd_row(pmu, counter)->pmd.pseudo;
    }
}

enum fault pfmx_intel_refine(const struct target *target, const struct event *event,
                             struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    enum fault fault;

    if (out->flags & IS_PART &&
        !(out->extra & pmu->request_bits && out->extra & ~pmu->request_bits))
        return FAULT_MISSING_PART;
    if (out->flags & IS_PART && out->extra & pmu->paired_bits && ~out->extra & pmu->paired_bits)
        return FAULT_SPLIT_RESPONSE;
    if (out->flags & IS_UNCORE && out->levels != (PFMX_LEVEL_KERNEL | PFMX_LEVEL_USER))
        return FAULT_UNCORE_LEVEL;

    if (out->flags & IS_PRECISE_STORE && !out->precise) {
        if (has_modifier(event, MOD_PRECISE))
            return FAULT_NEEDS_PEBS;
        out->precise = 1;
    }
    if (out->flags & IS_FIXED_IF_PRESENT)
        prefer_fixed(target, out);
    if ((fault = apply_latency(target, event, out)) || (fault = check_filters(target, event, out)))
        return fault;
    if (!out->precise)
        return FAULT_NONE;
    out->flags |= IS_SAMPLED;
    substitute_cycles(pmu, out);
    /* Linux's table then gives the counters. */
    if (out->flags & IS_SUBSTITUTED ||
        (target->linux_rules && target->linux_rules->has_constraints))
        return FAULT_NONE;
    return apply_precise(pmu, event, out);
}
