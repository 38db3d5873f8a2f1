#include "base/table.h"

uint64_t pfmx_field_bits(const struct register_row *reg, enum field id)
{
    for (unsigned i = 0; i < reg->field_count; i++)
        if (pfmx_fields[reg->fields + i].id == id)
            return pfmx_fields[reg->fields + i].bits;
    return 0;
}

uint32_t pfmx_reach_of(unsigned first, unsigned count)
{
    uint32_t reach = 0;

    for (unsigned i = 0; i < count; i++)
        reach |= pfmx_placements[first + i].counters;
    return reach;
}

const struct mask_row *pfmx_event_with_code(const struct pfmx_pmu *pmu, uint64_t code)
{
    for (unsigned event = 0; event < pmu->event_count; event++) {
        const struct mask_row *row = &event_row(pmu, event)->own;

        if (row->select_low == (uint16_t)code && select_of(row) == code &&
            !(definition_of(row)->flags & IS_GENERIC))
            return row;
    }
    return NULL;
}

const char *pfmx_modifier_spelling(const struct pfmx_pmu *pmu, enum modifier modifier, bool as_term)
{
    const struct modifier_row *row = &pfmx_modifiers[modifier];
    uint32_t own = setting_of(pmu, modifier)->name;

    return pfmx_names + (own ? own : as_term ? row->term : row->name);
}

int pfmx_first_entry(const struct event_row *row)
{
    if (row->traits & ROW_NEEDS_MASK)
        return 0;
    if (row->mask_count != 1)
        return BARE;

    const struct mask_row *own = &row->own, *sole = mask_row(row, 0);
    bool same = select_of(own) == select_of(sole) &&
                definition_of(own)->extra == definition_of(sole)->extra;

    return same ? 0 : BARE;
}

const char *pfmx_mask_separator(const struct pfmx_pmu *pmu, unsigned event, unsigned mask)
{
    const struct resolved *own = definition_of(mask_row(event_row(pmu, event), mask));

    return pmu->rules & RULE_VENDOR_MASKS && !(own->flags & IS_PART) ? "." : ":";
}
