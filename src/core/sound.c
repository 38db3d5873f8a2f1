/* A caller may build or change a parsed event, so it is checked before any table is read. */
#include "core/resolve.h"

bool pfmx_event_is_sound(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    bool by_number = event->index == PFMX_BY_NUMBER;

    if (by_number ? !pmu->config_bits || event->mask_count
                  : event->index >= pmu->event_count || event->config)
        return false;
    if (event->mask_count > PFMX_MAX_MASKS || event->given & ~pmu->modifiers ||
        event->config1_term > TERM_SNOOP_RSP)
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
