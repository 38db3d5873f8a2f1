/* Joins an event's masks, where their OR counts just what they count apart. */
#include "core/resolve.h"

static const struct mask_row *chosen_mask(const struct pfmx_pmu *pmu, const struct event *event,
                                          unsigned i)
{
    return mask_row(event_row(pmu, event->index), event->masks[i]);
}

/* What the unit masks of the chosen masks are like. */
struct survey {
    uint64_t differing;
    bool all_flags, disjoint, has_zero;
    bool barred; /* one of them joins no other, or two make one choice differently */
};

static struct survey survey_masks(const struct pfmx_pmu *pmu, const struct event *event)
{
    struct survey survey = { .all_flags = true, .disjoint = true };
    uint64_t seen = 0;

    for (unsigned i = 0; i < event->mask_count; i++) {
        const struct mask_row *row = chosen_mask(pmu, event, i);
        const struct resolved *mask = definition_of(row);
        uint64_t umask = own_bits(row) & pmu->umask_bits;

        survey.differing |= (own_bits(chosen_mask(pmu, event, 0)) & pmu->umask_bits) ^ umask;
        survey.all_flags &= (mask->flags & IS_UNION_OF_FLAGS) != 0;
        survey.disjoint &= !(seen & umask);
        survey.has_zero |= !umask;
        survey.barred |= (mask->flags & IS_ALONE) != 0;
        seen |= umask;
        for (unsigned j = 0, choice = pfmx_definitions[row->definition].choice; choice && j < i;
             j++) {
            const struct mask_row *other = chosen_mask(pmu, event, j);

            survey.barred |= pfmx_definitions[other->definition].choice == choice &&
                             own_bits(other) != own_bits(row);
        }
    }
    return survey;
}

/* Masks that are values may still hold a set of flags, within which alone they may differ. */
static bool differ_in_one_part(const struct pfmx_pmu *pmu, const struct event *event,
                               uint64_t differing)
{
    const struct flag_fields *fields = &pfmx_flag_fields[event_row(pmu, event->index)->flag_fields];

    for (size_t part = 0; part < COUNT_OF(fields->bits); part++) {
        uint64_t field = 0;
        bool fits = deposit(&field, pmu->umask_bits, fields->bits[part]) && !(differing & ~field);

        for (unsigned i = 0; fits && i < event->mask_count; i++)
            fits = own_bits(chosen_mask(pmu, event, i)) & field;
        if (fits)
            return true;
    }
    return false;
}

static bool masks_join(const struct pfmx_pmu *pmu, const struct event *event)
{
    bool are_values = event_row(pmu, event->index)->traits & ROW_VALUE_MASKS;
    struct survey survey = survey_masks(pmu, event);

    if (survey.barred)
        return false;
    /* libpfm 3.10's tables say which masks are values. Nehalem's join under a threshold. */
    if (!(pmu->rules & RULE_VENDOR_MASKS))
        return !are_values || (pmu->rules & RULE_CMASK_COMBINES_MASKS && survey.all_flags &&
                               survey.disjoint && pfmx_modifier_value(event, MOD_CMASK));
    /* Vendors do not, so only masks that are known to be flags join. The halves of an offcore
     * value differ at most in the MSR that they prefer. */
    if (!survey.differing || definition_of(chosen_mask(pmu, event, 0))->flags & IS_PART)
        return true;
    return !survey.has_zero &&
           (are_values ? differ_in_one_part(pmu, event, survey.differing) : survey.all_flags);
}

/* A part of an offcore value that only one MSR has confines the whole value to that MSR. */
static bool add_part(struct resolved *out, const struct mask_row *row)
{
    const struct resolved *part = definition_of(row);

    if (part->placement_count < out->placement_count) {
        out->select = select_of(row);
        out->placements = part->placements;
        out->placement_count = part->placement_count;
    }
    return part->placement_count > out->placement_count || part->placements == out->placements;
}

static bool add_flag(const struct pfmx_pmu *pmu, struct resolved *out, const struct mask_row *row)
{
    const struct resolved *mask = definition_of(row);

    if ((select_of(row) ^ out->select) & pmu->agreed_bits || (mask->flags ^ out->flags) & IS_PART ||
        (pmu->rules & RULE_VENDOR_MASKS && mask->extra != out->extra))
        return false;
    if (!out->placement_count) {
        out->placements = mask->placements;
        out->placement_count = mask->placement_count;
    }
    out->select |= own_bits(row);
    return !mask->placement_count || mask->placements == out->placements;
}

/* Masks join with their kept values, so start over from those. A mask with none joins no other. */
RARE static const struct pfmx_pmu *start_from_kept(const struct pfmx_pmu *pmu,
                                                   const struct event *event, struct resolved *out)
{
    const struct pfmx_pmu *kept = kept_table_of(pmu, event->index);

    for (unsigned i = 0; i < event->mask_count; i++)
        if (event->masks[i] >= event_row(kept, event->index)->mask_count)
            return pmu;
    out->select = select_of(chosen_mask(kept, event, 0));
    out->definition = chosen_mask(kept, event, 0)->definition;
    out->flags = definition_in(out)->flags;
    out->counters = definition_in(out)->counters;
    out->intel = definition_in(out)->intel;
    return kept;
}

enum fault pfmx_join_masks(const struct pfmx_pmu *pmu, const struct event *event,
                           struct resolved *out)
{
    if (pmu->kept)
        pmu = start_from_kept(pmu, event, out);

    uint64_t defaulted = pfmx_definitions[out->definition].defaulted;
    uint64_t closed = pfmx_definitions[out->definition].closed;

    if (!masks_join(pmu, event))
        return FAULT_VALUE_MASKS;
    out->select &= ~defaulted;
    for (unsigned i = 1; i < event->mask_count; i++) {
        const struct mask_row *row = chosen_mask(pmu, event, i);
        const struct resolved *mask = definition_of(row);

        if (!(mask->flags & out->flags & IS_PART ? add_part(out, row) : add_flag(pmu, out, row)))
            return FAULT_MASKS_DISAGREE;
        if (!(out->flags & IS_UNSUPPORTED) && (mask->flags & IS_UNSUPPORTED || !out->refusal))
            out->refusal = mask->refusal;
        out->extra |= mask->extra;
        out->flags |= mask->flags;
        out->counters &= mask->counters;
        out->intel.precise &= mask->intel.precise;
        out->intel.distributed &= mask->intel.distributed;
        out->gives |= mask->gives;
        out->wants |= mask->wants;
        defaulted |= pfmx_definitions[row->definition].defaulted;
        closed |= pfmx_definitions[row->definition].closed;
    }
    out->select |= defaulted & ~closed;
    out->flags |= IS_RULED;
    return FAULT_NONE;
}
