#include "core/resolve.h"

#include "family/family.h"

static ALWAYS_INLINE enum fault resolve_base(const struct pfmx_pmu *pmu, const struct event *event,
                                             struct resolved *restrict out)
{
    if (event->index == PFMX_BY_NUMBER)
        return pfmx_resolve_number(pmu, event->config, out);

    const struct event_row *row = event_row(pmu, event->index);
    const struct mask_row *entry =
        event->mask_count ? mask_row(pmu, row, event->masks[0]) : &row->own;
    const struct definition *definition = definition_of(entry);

    *out = (struct resolved){
        .select = select_of(entry),
        .extra = definition->extra,
        .flags = definition->flags,
        .definition = definition,
        .counters = definition->counters,
        .precise_counters = definition->intel.precise,
        .distributed_counters = definition->intel.distributed,
        .placements = definition->placements,
        .placement_count = definition->placement_count,
        .gives = definition->gives,
        .wants = definition->wants,
        .linux_refusal = definition->linux_refusal,
        .refusal = definition->refusal,
    };
    if (event->mask_count > 1)
        return pfmx_join_masks(pmu, event, out);
    return (row->traits & ROW_NEEDS_MASK) > event->mask_count ? FAULT_MISSING_MASK : FAULT_NONE;
}

enum fault pfmx_resolve_base(const struct pfmx_pmu *pmu, const struct event *event,
                             struct resolved *out)
{
    return resolve_base(pmu, event, out);
}

unsigned pfmx_event_levels(const struct target *target, const struct event *event, uint64_t flags)
{
    /* The event before it decides what counts, and no overflow may be missed. */
    if (flags & IS_CHAIN)
        return target->pmu->levels;
    if (event->given & LEVEL_MODIFIERS)
        return event->set & LEVEL_MODIFIERS;
    return flags & IS_UNCORE && !target->options->levels ? PFMX_LEVEL_KERNEL | PFMX_LEVEL_USER
                                                         : target->levels;
}

/* Set the fields of the select, and take the counters that the result may use. */
static enum fault apply_fields(const struct pfmx_pmu *pmu, const struct event *event,
                               struct resolved *out)
{
    bool by_number = event->index == PFMX_BY_NUMBER;
    uint64_t before = out->select;

    FOR_EACH_BIT(modifier, event->given & ~LEVEL_MODIFIERS) {
        uint64_t field = modifier_bits(pmu, modifier), bits = 0;

        if (field && !deposit(&bits, field, pfmx_modifier_value(event, modifier)))
            return FAULT_TOO_WIDE;
        if (before & field && (before & field) != bits)
            return FAULT_PRESET;
        out->select |= bits;
    }
    if (out->select != before && (by_number || out->flags & IS_NEAR_ANOTHER))
        pfmx_inherit_counters(pmu, by_number, out);
    if ((out->select ^ before) & ~modifier_bits(pmu, MOD_ANY_THREAD))
        out->counters &= ~pmu->unfiltered;
    return FAULT_NONE;
}

/* perf's config1 gives the value of an extra register, where the event leaves it open. */
RARE static enum fault apply_extra(const struct pfmx_pmu *pmu, const struct event *event,
                                   struct resolved *out)
{
    const struct numbered_route *numbered = pfmx_find_numbered(pmu, out->select);
    uint64_t terms = event->given & EXTRA_MODIFIERS, kinds = terms & ~BIT64(MOD_CONFIG1);
    uint64_t value = pfmx_modifier_value(event, lowest_bit(terms));

    FOR_EACH_BIT(term, terms) {
        if (pfmx_modifier_value(event, term) != value)
            return FAULT_TWO_EXTRAS;
    }
    if (!(out->flags & IS_WITH_EXTRA) || !numbered)
        return value || kinds ? FAULT_INAPPLICABLE : FAULT_NONE;
    if (kinds & ~BIT64(numbered->term))
        return FAULT_OTHER_TERM;
    if (out->extra && out->extra != value && !(out->flags & IS_OPEN_LATENCY))
        return FAULT_PRESET;
    if (!out->extra) {
        out->placements = numbered->placements;
        out->placement_count = numbered->placement_count;
    }
    if (value & ~pfmx_placements[out->placements].valid)
        return FAULT_INVALID_BITS;
    /* It may move to another MSR only if that takes the value too. */
    for (unsigned i = 1; i < out->placement_count; i++)
        if (value & ~pfmx_placements[out->placements + i].valid)
            out->placement_count = 1;
    out->extra = value;
    out->flags &= ~IS_OPEN_LATENCY;
    return FAULT_NONE;
}

static enum fault apply_modifiers(const struct pfmx_pmu *pmu, const struct event *event,
                                  struct resolved *out)
{
    enum fault fault = apply_fields(pmu, event, out);

    out->only = (event->set & BIT64(MOD_GUEST) ? ONLY_GUEST : 0) |
                (event->set & BIT64(MOD_HOST) ? ONLY_HOST : 0);
    if (out->only)
        out->flags |= IS_CONFINED;
    if (event->set & BIT64(MOD_NO_QUALCHECK))
        out->flags |= IS_UNCHECKED;
    return !fault && event->given & EXTRA_MODIFIERS ? apply_extra(pmu, event, out) : fault;
}

uint32_t pfmx_twin_counters(const struct pfmx_pmu *pmu, uint64_t select)
{
    uint64_t config = select & ~modifier_bits(pmu, MOD_ANY_THREAD);
    uint32_t twins = 0;

    FOR_EACH_BIT(counter, config && config <= UINT16_MAX ? pmu->fixed_smt_off : 0) {
        if (pmd_row(pmu, counter)->pmd.twin == config)
            twins |= BIT(counter);
    }
    return twins;
}

/* All that can refuse an event or change it, beyond its own row of the table. */
static NEVER_INLINE enum fault apply_rules(const struct target *target, const struct event *event,
                                           struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct family_ops *family = &pfmx_families[pmu->family];
    enum fault fault;

    if (out->flags & (IS_HIDDEN | IS_UNSUPPORTED) ||
        out->definition->cpuid_mask & target->options->target.absent_events)
        return out->refusal ? FAULT_REFUSED : FAULT_UNSUPPORTED;
    out->levels = (uint8_t)pfmx_event_levels(target, event, out->flags);
    if (!(out->levels & pmu->levels))
        return FAULT_NO_LEVEL;
    if (event->given & ~LEVEL_MODIFIERS && (fault = apply_modifiers(pmu, event, out)))
        return fault;
    if (out->flags & IS_VALUELESS && !(event->given & EXTRA_MODIFIERS))
        return FAULT_MISSING_VALUE;
    /* The tables give a listed event its twin counters, but not what modifiers make of it. */
    if (event->index == PFMX_BY_NUMBER || pmu->rules & RULE_TWINS_BY_ENCODING)
        out->counters |= pfmx_twin_counters(pmu, out->select);
    if (family->refine && (fault = family->refine(target, event, out)))
        return fault;
    /* The uncore has no levels, and IBS a register of another layout. */
    if (!(out->flags & IS_IBS))
        out->select |= pfmx_select_of_levels(target, out->flags & IS_UNCORE ? 0 : out->levels);
    return out->counters ? FAULT_NONE : FAULT_NO_COUNTER;
}

enum fault pfmx_resolve(const struct target *target, const struct event *event,
                        struct resolved *restrict out)
{
    enum fault fault = resolve_base(target->pmu, event, out);

    if (fault)
        return fault;
    if (event->given | (out->flags & IS_RULED) | target->lacks_something) {
        fault = apply_rules(target, event, out);
    } else {
        out->levels = target->levels;
        out->select |= target->select;
    }
    out->hidden_counters = out->counters & ~target->present;
    out->counters &= target->present;
    return fault;
}
