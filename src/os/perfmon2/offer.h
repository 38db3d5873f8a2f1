/* The registers that the kernel offers to a context, and how it numbers them. */
#ifndef PFMX_PERFMON2_OFFER_H
#define PFMX_PERFMON2_OFFER_H

#include "os/perfmon2/kernel.h"

/* Numbers from here on are debug registers and software counters, which have no MSR. */
enum {
    HARDWARE_REGISTERS = 256
};

struct bank {
    uint64_t available[PFM_PMC_BV];
    bool has_addresses; /* otherwise the kernel's numbers are taken to be pfmx's */
    uint64_t addresses[HARDWARE_REGISTERS];
};

struct offer {
    struct bank pmcs, pmds;
};

int pfmx_pm2_read_offer(int fd, const struct pfmx_perfmon2_info *info, struct offer *offer,
                        struct pfmx_perfmon2_reason *reason);

/* The kernel's number for a register, or -1 if it is not on offer. */
int pfmx_pm2_kernel_number(const struct bank *bank, const struct pfmx_register *reg);

#endif
