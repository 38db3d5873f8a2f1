/* Encoding events for the registers that one kernel offers, under that kernel's numbers. */
#ifndef PFMX_PERFMON2_ASSIGN_H
#define PFMX_PERFMON2_ASSIGN_H

#include "os/perfmon2/kernel.h"

/* Entry i of each array is the kernel's number for entry i of the same array in config. */
struct assignment {
    struct pfmx_config config;
    int pmcs[PFMX_MAX_REGISTERS];
    int pmds[PFMX_MAX_REGISTERS];
    int enables[PFMX_MAX_GLOBALS]; /* -1 where the kernel keeps the register to itself */
};

struct encoding_job {
    const struct pfmx_pmu *pmu;
    const char *events;
    struct pfmx_options options;
};

/*
 * assignment->config comes in as the job's encoding with every register free. It is encoded again
 * for as long as it uses a register that context fd cannot have.
 */
int pfmx_pm2_assign(int fd, const struct pfmx_perfmon2_info *info, struct encoding_job *job,
                    struct assignment *assignment, struct pfmx_perfmon2_reason *reason);

#endif
