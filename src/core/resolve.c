#include "core/resolve.h"

#include "family/family.h"

/* Definitions with these flags need their family's attention even without a modifier. */
#define REFINED_FLAGS                                                                              \
    (IS_PART | IS_DEFAULT_CORE | IS_DEFAULT_MESI | IS_UNCORE | IS_LOAD_LATENCY | IS_SPAN_LIMITED | \
     IS_FIRMWARE)

static const struct definition *mask_definition(const struct pfmx_pmu *pmu,
                                                const struct pfmx_event *event, unsigned i)
{
    return definition_of(mask_row(pmu, event_row(pmu, event->index), event->masks[i]));
}

/* Nehalem's exclusive masks combine under a threshold, if no two of their codes share a bit. */
static bool threshold_combines(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    uint32_t seen = 0;

    if (!(pmu->rules & RULE_CMASK_COMBINES_MASKS) || !modifier_value(event, PFMX_MOD_CMASK))
        return false;
    for (unsigned i = 0; i < event->mask_count; i++) {
        uint32_t code = mask_definition(pmu, event, i)->code;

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
    uint64_t first = mask_definition(pmu, event, 0)->select, differing = 0;

    for (unsigned i = 0; i < event->mask_count; i++) {
        const struct definition *mask = mask_definition(pmu, event, i);

        /* A vendor's unit mask of 0 means "all", which would vanish in the OR. */
        if (pmu->rules & RULE_VENDOR_MASKS && !(mask->select & pmu->umask_bits))
            return false;
        differing |= extract(first ^ mask->select, pmu->umask_bits);
    }
    if (!(row->traits & ROW_VALUE_MASKS))
        return true;
    for (size_t i = 0; i < COUNT_OF(row->flag_fields); i++)
        if (row->flag_fields[i] && !(differing & ~(uint64_t)row->flag_fields[i]))
            return true;
    return threshold_combines(pmu, event);
}

/* A part of an offcore value that only one MSR has confines the whole value to that MSR. */
static bool add_part(struct resolved *out, const struct definition *part)
{
    if (part->route_count < out->route_count) {
        out->select = part->select;
        out->routes = part->routes;
        out->route_count = part->route_count;
    }
    return part->route_count > out->route_count || part->routes == out->routes;
}

static bool add_flag(const struct pfmx_pmu *pmu, struct resolved *out,
                     const struct definition *mask)
{
    if ((mask->select ^ out->select) & pmu->agreed_bits ||
        (pmu->rules & RULE_VENDOR_MASKS && mask->extra != out->extra))
        return false;
    if (!out->route_count) {
        out->routes = mask->routes;
        out->route_count = mask->route_count;
    }
    out->select |= mask->select;
    return !mask->route_count || mask->routes == out->routes;
}

static enum fault add_further_masks(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                    struct resolved *out)
{
    if (!masks_combine(pmu, event))
        return FAULT_VALUE_MASKS;
    for (unsigned i = 1; i < event->mask_count; i++) {
        const struct definition *mask = mask_definition(pmu, event, i);

        if (!(mask->flags & out->flags & IS_PART ? add_part(out, mask) : add_flag(pmu, out, mask)))
            return FAULT_MASKS_DISAGREE;
        out->extra |= mask->extra;
        out->flags |= mask->flags;
        narrow_counters(out, mask);
    }
    return FAULT_NONE;
}

enum fault pfmx_combine_masks(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                              struct resolved *out)
{
    const struct event_row *row = event_row(pmu, event->index);

    if (event->mask_count == 0) {
        adopt_definition(out, definition_of(&row->own));
        return row->traits & ROW_NEEDS_MASK ? FAULT_MISSING_MASK : FAULT_NONE;
    }
    adopt_definition(out, mask_definition(pmu, event, 0));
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
static enum fault apply_config1(const struct pfmx_event *event, struct resolved *out)
{
    if (!out->route_count || pfmx_routes[out->routes].claim != CLAIM_SHARED)
        return FAULT_INAPPLICABLE;
    if (out->extra && out->extra != event->config1 && !(out->flags & IS_OPEN_LATENCY))
        return FAULT_PRESET;
    out->extra = event->config1;
    out->flags &= ~IS_OPEN_LATENCY;
    return FAULT_NONE;
}

/* The fixed counters that count just what this select does. */
static uint32_t twin_counters(const struct pfmx_pmu *pmu, uint64_t select)
{
    uint64_t config = select & ~pmu->modifier_bits[PFMX_MOD_ANY_THREAD];
    uint32_t twins = 0;

    FOR_EACH_BIT(counter, pmu->fixed) {
        if (config && pmd_row(pmu, counter)->pmd.twin == config)
            twins |= BIT(counter);
    }
    return twins;
}

/* A level's bit flips, because Arm's bits exclude a level where others include it. */
static uint64_t level_bits(const struct pfmx_pmu *pmu, unsigned levels)
{
    uint64_t bits = pmu->select_base;

    FOR_EACH_BIT(level, levels) {
        bits ^= pmu->modifier_bits[level];
    }
    return bits;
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
    if (event->config1 && (fault = apply_config1(event, out)))
        return fault;
    if (by_number || pmu->rules & RULE_TWINS_BY_ENCODING)
        out->counters |= twin_counters(pmu, out->select);

    const struct family_ops *family = &pfmx_families[pmu->family];

    if ((modified || by_number || out->flags & REFINED_FLAGS || target->options->target.lacks) &&
        family->refine && (fault = family->refine(target, event, out)))
        return fault;
    if (!out->counters)
        return FAULT_NO_COUNTER;
    out->hidden_counters = out->counters & ~target->present;
    out->counters &= target->present;
    /* The uncore has no levels, and IBS a register of another layout. */
    if (!(out->flags & IS_IBS))
        out->select |= level_bits(pmu, out->flags & IS_UNCORE ? 0 : out->levels);
    return FAULT_NONE;
}

bool pfmx_event_is_sound(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    bool by_number = event->index == PFMX_BY_NUMBER;

    if (by_number ? !pmu->config_bits || event->mask_count
                  : event->index >= pmu->event_count || event->config)
        return false;
    if (event->mask_count > PFMX_MAX_MASKS || event->given & ~pmu->modifiers)
        return false;
    for (unsigned i = 0; i < event->mask_count; i++)
        if (event->masks[i] >= event_row(pmu, event->index)->mask_count)
            return false;
    FOR_EACH_BIT(modifier, event->given) {
        if (event->values[modifier] > pfmx_modifiers[modifier].max)
            return false;
    }
    return true;
}
