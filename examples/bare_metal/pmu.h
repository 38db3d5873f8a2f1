/* A register writer. It knows how to reach the registers; every value comes from pfmx_encode. */
#ifndef PMU_H
#define PMU_H

#include <perfmon/pfmx.h>

/* Stop whatever was counting, and start these events. */
void pmu_start(const struct pfmx_config *config);

void pmu_stop(void);

/* Read a counter, which is one of a configuration's `pmds`. */
uint64_t pmu_read(const struct pfmx_register *pmd);

/* For the interrupt: start the next period of the counters that overflowed, and return that set. */
uint64_t pmu_restart(const struct pfmx_config *config);

#endif
