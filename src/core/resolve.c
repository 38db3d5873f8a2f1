#include "core/resolve.h"

#include "family/family.h"

/* A listed event with its first mask. */
static ALWAYS_INLINE enum fault take_entry(const struct pfmx_pmu *pmu, const struct event *event,
                                           struct resolved *restrict out)
{
    const struct event_row *row = event_row(pmu, event->index);
    const struct mask_row *entry = event->mask_count ? mask_row(row, event->masks[0]) : &row->own;

    *out = *definition_of(entry);
    out->select = select_of(entry);
    out->definition = entry->definition;
    return !event->mask_count && row->traits & ROW_NEEDS_MASK ? FAULT_MISSING_MASK : FAULT_NONE;
}

static ALWAYS_INLINE enum fault resolve_base(const struct pfmx_pmu *pmu, const struct event *event,
                                             bool smt_off, struct resolved *out)
{
    if (event->index == PFMX_BY_NUMBER)
        return event->alias ? pfmx_resolve_alias(pmu, &pfmx_aliases[event->alias], smt_off, out)
                            : pfmx_resolve_number(pmu, event->config, out);

    enum fault fault = take_entry(pmu, event, out);

    return event->mask_count > 1 ? pfmx_join_masks(pmu, event, out) : fault;
}

enum fault pfmx_resolve_base(const struct pfmx_pmu *pmu, const struct event *event,
                             struct resolved *out)
{
    return resolve_base(pmu, event, false, out);
}

bool pfmx_counts_unfiltered(const struct target *target, uint64_t flags)
{
    return flags & IS_UNFILTERED ||
           (is_unfiltered(target) && !(flags & (IS_SOFTWARE | IS_TOOL | IS_USER_ONLY)));
}

unsigned pfmx_event_levels(const struct target *target, const struct event *event, uint64_t flags)
{
    /* The event before it decides what counts, and no overflow may be missed. */
    if (flags & IS_CHAIN)
        return target->pmu->levels;
    if (event->given & LEVEL_MODIFIERS)
        return event->set & LEVEL_MODIFIERS;
    if (pfmx_aliases[event->alias].traits & ALIAS_IN_KERNEL)
        return target->levels | PFMX_LEVEL_KERNEL;
    if (target->options->levels)
        return target->levels;
    if (pfmx_counts_unfiltered(target, flags))
        return EVERY_LEVEL;
    return flags & IS_UNCORE ? PFMX_LEVEL_KERNEL | PFMX_LEVEL_USER : target->levels;
}

/* To call a count of all levels by the name of some would be silently wrong. */
static enum fault check_unfiltered(const struct target *target, struct resolved *out)
{
    if (out->flags & IS_USER_ONLY && out->levels != PFMX_LEVEL_USER)
        return FAULT_USER_ONLY;
    if (!(out->flags & IS_USER_ONLY) && !pfmx_counts_unfiltered(target, out->flags))
        return FAULT_NONE;
    if (out->only ||
        (!(out->flags & IS_USER_ONLY) && (out->levels | PFMX_LEVEL_HYPERVISOR) != EVERY_LEVEL))
        return FAULT_UNFILTERED;
    out->levels = EVERY_LEVEL;
    return FAULT_NONE;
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
    if (out->select != before && (by_number || out->flags & IS_NEAR_ANOTHER) && !pmu->wiring)
        pfmx_inherit_counters(pmu, by_number, out);
    if ((out->select ^ before) & ~modifier_bits(pmu, MOD_ANY_THREAD))
        out->counters &= ~pmu->unfiltered;
    return FAULT_NONE;
}

/* perf's config1 gives the value of an extra register, where the event leaves it open. */
RARE static enum fault apply_extra(const struct target *target, const struct event *event,
                                   struct resolved *out)
{
    const struct numbered_route *numbered = pfmx_find_numbered(target->pmu, out->select);
    uint64_t terms = event->given & EXTRA_MODIFIERS, kinds = terms & ~BIT64(MOD_CONFIG1);
    uint64_t value = pfmx_modifier_value(event, lowest_bit(terms));

    FOR_EACH_BIT(term, terms) {
        if (pfmx_modifier_value(event, term) != value)
            return FAULT_TWO_EXTRAS;
    }
    /* Linux passes config1 on even if the event ignores it. `refine` reads any fields it has. */
    if (!(out->flags & IS_WITH_EXTRA) || !numbered) {
        out->extra = value;
        return kinds || (value && !target->linux_rules &&
                         !(target->pmu->rules & RULE_CONFIG1_FIELDS))
                   ? FAULT_INAPPLICABLE
                   : FAULT_NONE;
    }
    if (kinds & ~BIT64(numbered->term))
        return FAULT_OTHER_TERM;
    /* Intel's metric files replace a name's offcore value. */
    if (kinds == BIT64(MOD_OFFCORE_RSP) && out->extra != value) {
        out->extra = 0;
        out->flags &= ~IS_PART;
    }
    if (out->extra && out->extra != value && !(out->flags & IS_OPEN_LATENCY))
        return FAULT_PRESET;
    if (!out->extra) {
        out->placements = numbered->placements;
        out->placement_count = numbered->placement_count;
    }
    if (value & ~pfmx_placements[out->placements].valid)
        return FAULT_INVALID_BITS;
    pfmx_give_extra(out, value);
    out->flags &= ~IS_OPEN_LATENCY;
    return FAULT_NONE;
}

static enum fault apply_modifiers(const struct target *target, const struct event *event,
                                  struct resolved *out)
{
    enum fault fault = apply_fields(target->pmu, event, out);

    out->only = (event->set & BIT64(MOD_GUEST) ? ONLY_GUEST : 0) |
                (event->set & BIT64(MOD_HOST) ? ONLY_HOST : 0);
    if (out->only)
        out->flags |= IS_CONFINED;
    if (event->set & BIT64(MOD_NO_QUALCHECK))
        out->flags |= IS_UNCHECKED;
    return !fault && event->given & EXTRA_MODIFIERS ? apply_extra(target, event, out) : fault;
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

/* Check what only an event's perf_event_attr holds. pfmx_emit_attr reads it later. */
static enum fault decorate(const struct target *target, const struct event *event,
                           struct resolved *out)
{
    uint64_t rates = event->set & (BIT64(MOD_PERIOD) | BIT64(MOD_FREQ));

    out->flags |= IS_DECORATED | (rates ? IS_INTERRUPTING : 0);
    out->box = event->folder;
    if (pfmx_aliases[event->alias].traits & ALIAS_NEEDS_TSX &&
        target->options->target.lacks & PFMX_LACKS_TSX)
        return FAULT_NO_TSX;
    if (event->set & (BIT64(MOD_CONFIG2) | BIT64(MOD_CONFIG3)) && !target->linux_rules)
        return FAULT_INAPPLICABLE;
    return at_most_one_bit(rates) ? FAULT_NONE : FAULT_PERIOD_AND_FREQ;
}

/* An event with no counter takes only what says where and how Linux is to count it. */
static enum fault check_counterless(const struct target *target, const struct event *event,
                                    const struct resolved *out)
{
    const uint64_t allowed = LEVEL_MODIFIERS | BIT64(MOD_GUEST) | BIT64(MOD_HOST) |
                             BIT64(MOD_PRECISE) | FOR_LINUX_MODIFIERS;

    if (event->set & ~allowed)
        return FAULT_INAPPLICABLE;
    if (out->flags & IS_FIELD && (out->precise || out->flags & IS_INTERRUPTING))
        return FAULT_FIELD_SAMPLED;
    return out->precise && !target->linux_rules ? FAULT_NEVER_PRECISE : FAULT_NONE;
}

/* The rules on an event that has its levels and its precise level. */
static enum fault apply_pmu_rules(const struct target *target, const struct event *event,
                                  struct resolved *out)
{
    const struct pfmx_pmu *pmu = target->pmu;
    enum fault fault;

    if (event->given & ~LEVEL_MODIFIERS && (fault = apply_modifiers(target, event, out)))
        return fault;
    if (out->flags & (IS_SOFTWARE | IS_TOOL | IS_FIELD))
        return check_counterless(target, event, out);
    if (out->flags & IS_VALUELESS && !(event->given & EXTRA_MODIFIERS))
        return FAULT_MISSING_VALUE;
    /* The tables give a listed event its twin counters, but not what modifiers make of it. */
    if (event->index == PFMX_BY_NUMBER || pmu->rules & RULE_TWINS_BY_ENCODING)
        out->counters |= pfmx_twin_counters(pmu, out->select);
    if ((fault = pfmx_families[pmu->family].refine(target, event, out)))
        return fault;
    if ((fault = check_unfiltered(target, out)) || out->flags & COUNTERLESS_FLAGS)
        return fault;
    if ((target->linux_rules || out->flags & IS_SUBSTITUTED) &&
        (fault = pfmx_apply_linux_rules(target, out)))
        return fault;
    if (has_modifier(event, MOD_PERIOD) && out->counters &&
        (fault = pfmx_apply_period(target, pfmx_modifier_value(event, MOD_PERIOD), out)))
        return fault;
    /* An uncore has no levels, and IBS a register of another layout. */
    if (!(out->flags & IS_IBS))
        out->select |= pfmx_select_of_levels(target, out->flags & IS_UNCORE ? 0 : out->levels);
    return out->counters ? FAULT_NONE : FAULT_NO_COUNTER;
}

/* perf's P: the highest level that the event is accepted with, where the PMU has any. */
RARE static bool apply_most_precise(const struct target *target, const struct event *event,
                                    struct resolved *out)
{
    bool has_levels = pfmx_linux_rows[target->pmu->linux_row].precise_max || target->pmu->precise;

    for (uint8_t level = has_levels && !(out->flags & COUNTERLESS_FLAGS) ? 3 : 0; level > 0;
         level--) {
        struct resolved trial = *out;

        trial.precise = level;
        if (!apply_pmu_rules(target, event, &trial) &&
            (trial.counters & target->present || trial.flags & IS_FORWARDED)) {
            *out = trial;
            return true;
        }
    }
    return false;
}

/* All that can refuse an event or change it, beyond its own row of the table. */
static NEVER_INLINE enum fault apply_rules(const struct target *target, const struct event *event,
                                           struct resolved *out)
{
    enum fault fault;

    if (out->flags & (IS_HIDDEN | IS_UNSUPPORTED) ||
        pfmx_definitions[out->definition].cpuid_mask & target->options->target.absent_events)
        return out->refusal && out->flags & IS_UNSUPPORTED ? FAULT_REFUSED : FAULT_UNSUPPORTED;
    out->levels = (uint8_t)pfmx_event_levels(target, event, out->flags);
    if (!(out->levels & target->pmu->levels))
        return FAULT_NO_LEVEL;
    if ((event->given & FOR_LINUX_MODIFIERS || event->alias || event->folder) &&
        (fault = decorate(target, event, out)))
        return fault;
    if (event->set & BIT64(MOD_MOST_PRECISE) && apply_most_precise(target, event, out))
        return FAULT_NONE;
    /* A retire latency comes with a precise sample. */
    out->precise = event->set & BIT64(MOD_PRECISE)
                       ? (uint8_t)pfmx_modifier_value(event, MOD_PRECISE)
                       : (event->set & BIT64(MOD_RETIRE_LATENCY)) != 0;
    return apply_pmu_rules(target, event, out);
}

enum fault pfmx_resolve(const struct target *target, const struct event *event,
                        struct resolved *restrict out)
{
    enum fault fault = resolve_base(target->pmu, event, target->options->target.smt_off, out);

    if (fault)
        return fault;
    if (event->given | event->folder | event->box | (out->flags & IS_RULED) | target->ruled) {
        fault = apply_rules(target, event, out);
    } else {
        out->levels = target->levels;
        out->select |= target->select;
    }
    out->counters &= target->present;
    return fault;
}
