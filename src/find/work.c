/* The events whose counts can be checked: against known work, or against the kernel's own codes. */
#include "base/bits.h"
#include "base/table.h"

#include <perfmon/pfmx_verify.h>

_Static_assert(COUNT_OF(pfmx_work_rows->events) == PFMX_WORK_FLOPS + 1, "an event for each kind");

const char *pfmx_work_event(const struct pfmx_pmu *pmu, enum pfmx_work work, unsigned *traits)
{
    if (!pmu || (unsigned)work > PFMX_WORK_FLOPS)
        return NULL;
    for (size_t i = 0; i < PMU_COUNT; i++) {
        const struct work_row *row = &pfmx_work_rows[i];

        if (pfmx_pmus[i].name != pmu->name || !row->events[work])
            continue;
        if (traits)
            *traits = (row->speculative & BIT(work) ? PFMX_WORK_SPECULATIVE : 0) |
                      (row->if_listed ? PFMX_WORK_IF_LISTED : 0);
        return pfmx_names + row->events[work];
    }
    return NULL;
}

const char *pfmx_generic_at(const struct pfmx_pmu *pmu, size_t index, uint32_t *type,
                            uint64_t *config)
{
    for (size_t i = 0; pmu && type && config && i < pmu->name_count; i++) {
        const struct alias_row *row = &pfmx_aliases[pmu->aliases + i];

        if (row->number == PFMX_NONE || index-- > 0)
            continue;
        *type = row->number >> TYPE_SHIFT;
        *config = row->number & (BIT(TYPE_SHIFT) - 1);
        return pfmx_names + row->name;
    }
    return NULL;
}
