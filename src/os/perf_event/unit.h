/* The kernel's PMUs for a unit outside the cores: a folder of sysfs for each box. */
#ifndef PFMX_PERF_EVENT_UNIT_H
#define PFMX_PERF_EVENT_UNIT_H

#include <perfmon/pfmx_perf_event.h>

#include "base/table.h"

/* Whether the PMU counts for a socket. IBS does not: it is opened like a core's PMU. */
static inline bool is_socket_wide(const struct pfmx_pmu *pmu)
{
    return pmu->unit && unit_of(pmu)->kind != PFMX_PMU_IBS;
}

/* The units of the surveyed machine, in turn; NULL after the last. */
const struct pfmx_pmu *pfmx_pe_unit_at(const struct pfmx_perf_event_info *info, size_t index);

/* Check a unit's event against this machine and its kernel, and give it its first box's type. */
enum pfmx_status pfmx_pe_fit_to_unit(const struct pfmx_perf_event_info *info,
                                     const struct pfmx_pmu *unit,
                                     const struct pfmx_encoding *encoding, struct pfmx_perf *perf,
                                     struct pfmx_error *error);

#endif
