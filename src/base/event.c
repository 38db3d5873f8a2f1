#include "base/event.h"

#include <string.h>

_Static_assert(sizeof(struct event) <= sizeof(struct pfmx_event), "an event must fit its bytes");

uint64_t pfmx_modifier_value(const struct event *event, enum modifier modifier)
{
    unsigned slot = pfmx_modifiers[modifier].slot;

    if (!(event->set & BIT64(modifier)))
        return 0;
    return slot < NUMBER_SLOTS ? event->numbers[slot] : 1;
}

void pfmx_give_modifier(struct event *event, enum modifier modifier, uint64_t value)
{
    unsigned slot = pfmx_modifiers[modifier].slot;

    event->given |= BIT64(modifier);
    event->set = (event->set & ~BIT64(modifier)) | (uint64_t)(value != 0) << modifier;
    if (slot < NUMBER_SLOTS)
        event->numbers[slot] = value;
}

void pfmx_give_levels(struct event *event, unsigned levels)
{
    event->given |= levels;
    event->set |= levels;
}

enum fault pfmx_add_mask(struct event *event, unsigned mask)
{
    for (unsigned i = 0; i < event->mask_count; i++)
        if (event->masks[i] == mask)
            return FAULT_NONE;
    if (event->mask_count == PFMX_MAX_MASKS)
        return FAULT_TOO_MANY_MASKS;
    event->masks[event->mask_count++] = (uint16_t)mask;
    return FAULT_NONE;
}

bool pfmx_event_is_sound(const struct pfmx_pmu *pmu, const struct event *event)
{
    if (event->index == PFMX_BY_NUMBER
            ? !pmu->config_bits || event->mask_count
            : event->index >= pmu->event_count || event->config || event->alias)
        return false;
    if (event->folder > pmu->folder_count ||
        (event->alias >= COMMON_ALIASES &&
         (unsigned)(event->alias - pmu->aliases) >= pmu->name_count))
        return false;
    if ((event->spellings && event->spellings != pmu->spellings) ||
        (event->box && (!pmu->unit || event->box > unit_of(pmu)->boxes)) ||
        (event->alias && pmu->unit))
        return false;
    if (event->mask_count > PFMX_MAX_MASKS || event->given & ~pmu->modifiers ||
        event->set & ~event->given)
        return false;
    for (unsigned i = 0; i < event->mask_count; i++)
        if (event->masks[i] >= event_row(pmu, event->index)->mask_count)
            return false;
    FOR_EACH_BIT(modifier, event->given) {
        if (pfmx_modifiers[modifier].traits & (MODIFIER_PART_OF_CODE | MODIFIER_TAKES_TEXT) ||
            !is_in_range(setting_of(pmu, modifier), pfmx_modifier_value(event, modifier)))
            return false;
    }
    return true;
}

void pfmx_publish_event(const struct event *restrict event, struct pfmx_event *restrict out)
{
    struct event *clean = memcpy(out, event, offsetof(struct event, masks));
    char *rest = (char *)&clean->masks[event->mask_count];

    /* For a size that it knows, GCC would clear with a string instruction, which starts slowly. */
    memset(rest, 0, (size_t)((char *)(out + 1) - rest));
    for (unsigned i = 0; i < event->mask_count; i++)
        clean->masks[i] = event->masks[i];
    clean->set = 0;
    FOR_EACH_BIT(modifier, event->given) {
        pfmx_give_modifier(clean, modifier, pfmx_modifier_value(event, modifier));
    }
}
