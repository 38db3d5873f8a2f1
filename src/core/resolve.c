#include "core/resolve.h"

#include "family/family.h"

unsigned pfmx_event_levels(const struct target *target, const struct pfmx_event *event,
                           uint32_t flags)
{
    unsigned levels = 0;

    if (!(event->given & LEVEL_MODIFIERS))
        return flags & IS_UNCORE && !target->options->levels ? PFMX_LEVEL_KERNEL | PFMX_LEVEL_USER
                                                             : target->levels;
    FOR_EACH_BIT(level, event->given & LEVEL_MODIFIERS) {
        levels |= (unsigned)event->values[level] << level;
    }
    return levels;
}

static enum fault apply_modifiers(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                  struct resolved *out)
{
    uint64_t before = out->select;

    FOR_EACH_BIT(modifier, event->given & ~LEVEL_MODIFIERS) {
        uint64_t field = pmu->modifier_bits[modifier], bits = 0;

        if (!field)
            continue;
        if (!deposit(&bits, field, event->values[modifier]))
            return FAULT_TOO_WIDE;
        if (before & field && (before & field) != bits)
            return FAULT_PRESET;
        out->select |= bits;
    }
    if (out->select != before &&
        (event->index == PFMX_BY_NUMBER || out->definition->traits & ENTRY_HAS_KIN))
        pfmx_inherit_counters(pmu, event->index == PFMX_BY_NUMBER, out);
    if ((out->select ^ before) & ~pmu->modifier_bits[PFMX_MOD_ANY_THREAD])
        out->counters &= ~pmu->unfiltered;
    out->only = (modifier_value(event, PFMX_MOD_GUEST) ? ONLY_GUEST : 0) |
                (modifier_value(event, PFMX_MOD_HOST) ? ONLY_HOST : 0);
    if (modifier_value(event, PFMX_MOD_NO_QUALCHECK))
        out->flags |= IS_UNCHECKED;
    return FAULT_NONE;
}

static bool has_shared_register(const struct resolved *event)
{
    return event->route_count && pfmx_routes[event->routes].claim == CLAIM_SHARED;
}

/* perf's config1 gives the value of a shared register, where the event leaves it open. */
static enum fault apply_config1(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                struct resolved *out)
{
    const struct numbered_route *numbered = pfmx_find_numbered(pmu, out->select);

    if (!has_shared_register(out) || !numbered)
        return event->config1 || event->config1_term > TERM_CONFIG1 ? FAULT_INAPPLICABLE
                                                                    : FAULT_NONE;
    if (event->config1_term > TERM_CONFIG1 && event->config1_term != numbered->term)
        return FAULT_OTHER_TERM;
    if (out->extra && out->extra != event->config1 && !(out->flags & IS_OPEN_LATENCY))
        return FAULT_PRESET;
    if (!out->extra) {
        out->routes = numbered->routes;
        out->route_count = numbered->route_count;
    }
    if (event->config1 & ~pfmx_routes[out->routes].valid)
        return FAULT_INVALID_BITS;
    if (!event->config1 && out->flags & IS_LOAD_LATENCY)
        return FAULT_TOO_WIDE;
    for (unsigned r = 1; r < out->route_count; r++)
        if (event->config1 & ~pfmx_routes[out->routes + r].valid)
            out->route_count = 1;
    out->extra = event->config1;
    out->flags &= ~IS_OPEN_LATENCY;
    return FAULT_NONE;
}

uint32_t pfmx_twin_counters(const struct pfmx_pmu *pmu, uint64_t select)
{
    uint64_t config = select & ~pmu->modifier_bits[PFMX_MOD_ANY_THREAD];
    uint32_t twins = 0;

    FOR_EACH_BIT(counter, config && config <= UINT16_MAX ? pmu->fixed_smt_off : 0) {
        if (pmd_row(pmu, counter)->pmd.twin == config)
            twins |= BIT(counter);
    }
    return twins;
}

enum fault pfmx_resolve(const struct target *target, const struct pfmx_event *event,
                        struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    bool by_number = event->index == PFMX_BY_NUMBER, modified = event->given & ~LEVEL_MODIFIERS;
    enum fault fault = by_number ? pfmx_resolve_number(pmu, event->config, out)
                                 : pfmx_combine_masks(pmu, event, out);

    if (fault)
        return fault;
    if (out->flags & (IS_HIDDEN | IS_UNSUPPORTED) ||
        out->definition->cpuid_mask & target->options->target.absent_events)
        return out->refusal ? FAULT_REFUSED : FAULT_UNSUPPORTED;

    out->precise = out->only = 0;
    out->levels = (uint8_t)pfmx_event_levels(target, event, out->flags);
    if (!(out->levels & pmu->levels))
        return FAULT_NO_LEVEL;
    /* The event before it decides what counts, and no overflow may be missed. */
    if (out->flags & IS_CHAIN)
        out->levels = pmu->levels;
    if (modified && (fault = apply_modifiers(pmu, event, out)))
        return fault;
    if (event->config1 || event->config1_term) {
        if ((fault = apply_config1(pmu, event, out)))
            return fault;
    } else if (!out->extra && has_shared_register(out) &&
               !(out->flags & (IS_LOAD_LATENCY | IS_PART))) {
        return FAULT_MISSING_VALUE;
    }
    if (by_number || pmu->rules & RULE_TWINS_BY_ENCODING)
        out->counters |= pfmx_twin_counters(pmu, out->select);

    const struct family_ops *family = &pfmx_families[pmu->family];

    if ((modified || by_number || out->flags & REFINED_FLAGS || target->options->target.lacks) &&
        family->refine && (fault = family->refine(target, event, out)))
        return fault;
    if (!out->counters)
        return FAULT_NO_COUNTER;
    /* The uncore has no levels, and IBS a register of another layout. */
    settle(target,
           out->flags & IS_IBS ? 0
                               : select_on_target(target, out->flags & IS_UNCORE ? 0 : out->levels),
           out);
    return FAULT_NONE;
}
