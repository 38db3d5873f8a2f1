/* Periods and overflow, for a caller that writes the registers. */
#ifndef PFMX_CORE_SAMPLING_H
#define PFMX_CORE_SAMPLING_H

#include "base/job.h"

/* Check an event's period, and hold it to the counters that can be preloaded with that. */
RARE enum fault pfmx_apply_period(const struct target *target, uint64_t period,
                                  struct resolved *out);

/* Add the preloads, the overflow registers and the further enables to a job's other output. */
RARE void pfmx_emit_sampling(const struct job *job, struct pfmx_config *config);

#endif
