/* Makes, reads and changes a parsed event for a caller, to whom it is only bytes. */
#include "core/report.h"

#include <string.h>

enum pfmx_status pfmx_event_make(const struct pfmx_pmu *pmu, unsigned index, const unsigned *masks,
                                 size_t mask_count, struct pfmx_event *event)
{
    struct event made;

    if (!pmu || !event || index >= pmu->event_count || (!masks && mask_count > 0))
        return PFMX_E_ARGUMENT;
    clear_event(&made);
    made.index = (uint16_t)index;
    for (size_t i = 0; i < mask_count; i++) {
        if (masks[i] >= event_row(pmu, index)->mask_count)
            return PFMX_E_ARGUMENT;
        if (pfmx_add_mask(&made, masks[i]))
            return PFMX_E_LIMIT;
    }
    pfmx_publish_event(&made, event);
    return PFMX_OK;
}

unsigned pfmx_event_index(const struct pfmx_event *event)
{
    return event ? event_of(event)->index : PFMX_BY_NUMBER;
}

unsigned pfmx_event_mask(const struct pfmx_event *event, size_t position)
{
    return event && position < event_of(event)->mask_count && position < PFMX_MAX_MASKS
               ? event_of(event)->masks[position]
               : PFMX_NO_MASK;
}

static bool is_setting(enum modifier modifier)
{
    return modifier < MOD_COUNT &&
           !(pfmx_modifiers[modifier].traits & (MODIFIER_PART_OF_CODE | MODIFIER_TAKES_TEXT));
}

enum pfmx_status pfmx_event_set(const struct pfmx_pmu *pmu, struct pfmx_event *event,
                                const char *name, uint64_t value, struct pfmx_error *error)
{
    const struct source source = { .pmu = pmu, .text = name };

    if (!pmu || !event || !name)
        return pfmx_report(&source, FAULT_NULL_ARGUMENT, NO_EVENT, NULL, error);
    if (!pfmx_event_is_sound(pmu, event_of(event)))
        return pfmx_report(&source, FAULT_BAD_EVENT, NO_EVENT, NULL, error);

    struct event changed = *event_of(event);
    struct parser parser = { .pmu = pmu, .blamed = { name, strlen(name) } };
    enum modifier modifier = pfmx_find_modifier(pmu, parser.blamed);
    enum fault fault = is_setting(modifier)
                           ? pfmx_check_modifier(&parser, modifier, value, parser.blamed)
                           : FAULT_FOREIGN_MODIFIER;

    if (fault)
        return pfmx_report(&source, fault, NO_EVENT, &parser, error);
    pfmx_give_modifier(&changed, modifier, value);
    changed.spellings = pmu->spellings;
    pfmx_publish_event(&changed, event);
    return PFMX_OK;
}

bool pfmx_event_get(const struct pfmx_event *event, const char *name, uint64_t *value)
{
    unsigned own =
        event && event_of(event)->spellings < OWN_SPELLING_COUNT ? event_of(event)->spellings : 0;
    enum modifier modifier =
        name ? pfmx_find_spelt(own, (struct span){ name, strlen(name) }) : MOD_COUNT;

    if (!event || modifier == MOD_COUNT || !has_modifier(event_of(event), modifier))
        return false;
    if (value)
        *value = pfmx_modifier_value(event_of(event), modifier);
    return true;
}

enum pfmx_status pfmx_modifier_at(const struct pfmx_pmu *pmu, size_t index,
                                  struct pfmx_modifier *modifier)
{
    FOR_EACH_BIT(id, pmu && modifier ? pmu->modifiers : 0) {
        const struct modifier_row *row = &pfmx_modifiers[id];

        if (index-- > 0)
            continue;
        *modifier = (struct pfmx_modifier){ .name = pfmx_modifier_spelling(pmu, id, false),
                                            .term = pfmx_modifier_spelling(pmu, id, true),
                                            .least = setting_of(pmu, id)->least,
                                            .most = setting_of(pmu, id)->most,
                                            .letter = row->letter,
                                            .term_only = row->traits & MODIFIER_TERM_ONLY &&
                                                         !setting_of(pmu, id)->name,
                                            .config1_bits = setting_of(pmu, id)->config1_bits,
                                            .is_setting = is_setting(id) };
        return PFMX_OK;
    }
    if (!pmu || !modifier || index >= wiring_of(pmu)->term_count)
        return PFMX_E_ARGUMENT;

    const struct field_row *part = &pfmx_fields[wiring_of(pmu)->terms + index];

    *modifier = (struct pfmx_modifier){ .name = pfmx_names + part->name,
                                        .term = pfmx_names + part->name,
                                        .most = extract(part->bits, part->bits),
                                        .term_only = true,
                                        .is_part = true };
    return PFMX_OK;
}
