/* How the units outside the cores relate to other PMUs. */
#ifndef PFMX_FIND_UNITS_H
#define PFMX_FIND_UNITS_H

#include "base/table.h"

#define FOR_EACH_UNIT(unit)                                                                        \
    for (const struct pfmx_pmu *(unit) = pfmx_units; (unit) != pfmx_units + UNIT_COUNT; (unit)++)

bool pfmx_is_unit_of(const struct pfmx_pmu *unit, const struct pfmx_pmu *core);

/* Whether a unit is on the processor of `pmu`, which may be a unit too. */
static inline bool is_beside(const struct pfmx_pmu *unit, const struct pfmx_pmu *pmu)
{
    return pmu->unit ? unit_of(unit)->cores[0] == unit_of(pmu)->cores[0]
                     : pfmx_is_unit_of(unit, pmu);
}

/* Linux gives a name such as "clockticks" to events of several units, so it does not say which. */
static inline bool is_local(const struct pfmx_pmu *unit, unsigned event)
{
    return definition_of(&event_row(unit, event)->own)->flags & IS_LOCAL;
}

#endif
