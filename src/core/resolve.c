#include "core/resolve.h"

#include "family/family.h"

static const struct mask_row *chosen_mask(const struct pfmx_pmu *pmu,
                                          const struct pfmx_event *event, unsigned i)
{
    return mask_row(pmu, event_row(pmu, event->index), event->masks[i]);
}

/* Nehalem's exclusive masks combine under a threshold, if no two of their codes share a bit. */
static bool threshold_combines(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    uint32_t seen = 0;

    if (!(pmu->rules & RULE_CMASK_COMBINES_MASKS) || !modifier_value(event, PFMX_MOD_CMASK))
        return false;
    for (unsigned i = 0; i < event->mask_count; i++) {
        uint32_t code = code_of(chosen_mask(pmu, event, i));

        if (seen & code)
            return false;
        seen |= code;
    }
    return true;
}

/* Whether the OR of the masks counts just what they count apart. */
static bool masks_combine(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    const struct event_row *row = event_row(pmu, event->index);
    uint64_t first = select_of(chosen_mask(pmu, event, 0)), differing = 0;

    for (unsigned i = 0; i < event->mask_count; i++) {
        uint64_t select = select_of(chosen_mask(pmu, event, i));

        /* A vendor's unit mask of 0 means "all", which would vanish in the OR. */
        if (pmu->rules & RULE_VENDOR_MASKS && !(select & pmu->umask_bits))
            return false;
        differing |= first ^ select;
    }
    if (!(row->traits & ROW_VALUE_MASKS))
        return true;
    differing = extract(differing, pmu->umask_bits);
    for (size_t i = 0; i < COUNT_OF(row->flag_fields); i++)
        if (row->flag_fields[i] && !(differing & ~(uint64_t)row->flag_fields[i]))
            return true;
    return threshold_combines(pmu, event);
}

/* A part of an offcore value that only one MSR has confines the whole value to that MSR. */
static bool add_part(struct resolved *out, const struct mask_row *row)
{
    const struct definition *part = definition_of(row);

    if (part->route_count < out->route_count) {
        out->select = select_of(row);
        out->routes = part->routes;
        out->route_count = part->route_count;
    }
    return part->route_count > out->route_count || part->routes == out->routes;
}

static bool add_flag(const struct pfmx_pmu *pmu, struct resolved *out, const struct mask_row *row)
{
    const struct definition *mask = definition_of(row);

    if ((select_of(row) ^ out->select) & pmu->agreed_bits ||
        (pmu->rules & RULE_VENDOR_MASKS && mask->extra != out->extra))
        return false;
    if (!out->route_count) {
        out->routes = mask->routes;
        out->route_count = mask->route_count;
    }
    out->select |= select_of(row) & ~(uint64_t)mask->defaulted;
    return !mask->route_count || mask->routes == out->routes;
}

RARE static enum fault add_further_masks(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                         struct resolved *out)
{
    uint64_t defaulted = out->definition->defaulted;

    if (!masks_combine(pmu, event))
        return FAULT_VALUE_MASKS;
    out->select &= ~defaulted;
    for (unsigned i = 1; i < event->mask_count; i++) {
        const struct mask_row *row = chosen_mask(pmu, event, i);
        const struct definition *mask = definition_of(row);

        if (!(mask->flags & out->flags & IS_PART ? add_part(out, row) : add_flag(pmu, out, row)))
            return FAULT_MASKS_DISAGREE;
        out->extra |= mask->extra;
        out->flags |= mask->flags;
        narrow_counters(out, mask);
        defaulted &= mask->defaulted;
    }
    out->select |= defaulted;
    return FAULT_NONE;
}

enum fault pfmx_combine_masks(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                              struct resolved *out)
{
    const struct event_row *row = event_row(pmu, event->index);

    if (event->mask_count == 0) {
        adopt_row(out, &row->own);
        return row->traits & ROW_NEEDS_MASK ? FAULT_MISSING_MASK : FAULT_NONE;
    }
    adopt_row(out, chosen_mask(pmu, event, 0));
    return event->mask_count > 1 ? add_further_masks(pmu, event, out) : FAULT_NONE;
}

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
    if ((out->select ^ before) & ~pmu->modifier_bits[PFMX_MOD_ANY_THREAD])
        out->counters &= ~pmu->unfiltered;
    out->only = (modifier_value(event, PFMX_MOD_GUEST) ? ONLY_GUEST : 0) |
                (modifier_value(event, PFMX_MOD_HOST) ? ONLY_HOST : 0);
    if (modifier_value(event, PFMX_MOD_NO_QUALCHECK))
        out->flags |= IS_UNCHECKED;
    return FAULT_NONE;
}

/* perf's config1 gives the value of a shared register, where the event leaves it open. */
static enum fault apply_config1(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                struct resolved *out)
{
    struct resolved numbered;

    if (!out->route_count || pfmx_routes[out->routes].claim != CLAIM_SHARED)
        return FAULT_INAPPLICABLE;
    if (out->extra && out->extra != event->config1 && !(out->flags & IS_OPEN_LATENCY))
        return FAULT_PRESET;
    /* The value may suit only one MSR, so the event may move no more freely than its code. */
    if (!out->extra && event->index != PFMX_BY_NUMBER &&
        !pfmx_resolve_number(pmu, out->select, &numbered) && numbered.route_count) {
        out->routes = numbered.routes;
        out->route_count = numbered.route_count;
    }
    out->extra = event->config1;
    out->flags &= ~IS_OPEN_LATENCY;
    return FAULT_NONE;
}

uint32_t pfmx_twin_counters(const struct pfmx_pmu *pmu, uint64_t select)
{
    uint64_t config = select & ~pmu->modifier_bits[PFMX_MOD_ANY_THREAD];
    uint32_t twins = 0;

    FOR_EACH_BIT(counter, config && config <= UINT16_MAX ? pmu->fixed : 0) {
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
        return FAULT_UNSUPPORTED;

    out->precise = out->only = 0;
    out->levels = (uint8_t)pfmx_event_levels(target, event, out->flags);
    if (!(out->levels & pmu->levels))
        return FAULT_NO_LEVEL;
    if (modified && (fault = apply_modifiers(pmu, event, out)))
        return fault;
    if (event->config1 && (fault = apply_config1(pmu, event, out)))
        return fault;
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
                               : select_of_levels(pmu, out->flags & IS_UNCORE ? 0 : out->levels),
           out);
    return FAULT_NONE;
}
