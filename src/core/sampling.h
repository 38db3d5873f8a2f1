/* Periods and overflow, for a caller that writes the registers. */
#ifndef PFMX_CORE_SAMPLING_H
#define PFMX_CORE_SAMPLING_H

#include "base/job.h"

/* The shortest period that Linux's driver allows an event, because the hardware fails below it. */
uint64_t pfmx_least_period(const struct pfmx_pmu *pmu, const struct resolved *event);

/* Hold an event that has a period to the counters that can be preloaded with it. */
RARE enum fault pfmx_apply_period(const struct target *target, struct resolved *out);

/* Add the preloads, the overflow registers and the further enables to a job's other output. */
RARE void pfmx_emit_sampling(const struct job *job, struct pfmx_config *config);

#endif
