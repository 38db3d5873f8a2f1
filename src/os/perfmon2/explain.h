/* Writing a struct pfmx_perfmon2_reason. Each function keeps errno and accepts a NULL reason. */
#ifndef PFMX_PERFMON2_EXPLAIN_H
#define PFMX_PERFMON2_EXPLAIN_H

#include "host/message.h"
#include "os/perfmon2/kernel.h"

PRINTF_LIKE(2, 3) void pfmx_pm2_say(struct pfmx_perfmon2_reason *reason, const char *format, ...);
PRINTF_LIKE(2, 3) void pfmx_pm2_add(struct pfmx_perfmon2_reason *reason, const char *format, ...);

/* Begin with "The kernel offers only PMC0-1, PMC16". */
void pfmx_pm2_say_offer(struct pfmx_perfmon2_reason *reason, const uint64_t *pmcs);

/* Say why, set errno and yield -1. */
#define REFUSE(error, reason, ...) (pfmx_pm2_say(reason, __VA_ARGS__), fail(error))

#define WATCHDOG_ADVICE                                                                            \
    " If the NMI watchdog holds a counter, boot with nmi_watchdog=0; a newer perfmon2 patch may "  \
    "know more registers."

#endif
