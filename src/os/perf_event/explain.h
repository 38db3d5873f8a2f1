/* Failures in words. Each function returns the status that it reports, and accepts a NULL error. */
#ifndef PFMX_PERF_EVENT_EXPLAIN_H
#define PFMX_PERF_EVENT_EXPLAIN_H

#include "host/message.h"
#include "os/perf_event/group.h"

#define WATCHDOG_REMEDY "`sysctl kernel.nmi_watchdog=0` frees it"

/* Report PFMX_E_SYSTEM, and set errno to `cause`. */
PRINTF_LIKE(3, 4)
enum pfmx_status pfmx_pe_fail(struct pfmx_error *error, int cause, const char *format, ...);

/* Which event of the list, by position, starts at this offset. */
unsigned pfmx_pe_index_at(const char *list, size_t offset);

/* Lay a reported failure on a member, and lead the message with its text. Keeps errno. */
enum pfmx_status pfmx_pe_blame(enum pfmx_status status, const struct pfmx_request *request,
                               const struct pfmx_member *member, struct pfmx_error *error);

enum pfmx_status pfmx_pe_explain_no_pmu(struct pfmx_error *error);
enum pfmx_status pfmx_pe_explain_no_table(const struct pfmx_perf_event_source *source,
                                          struct pfmx_error *error);

/* The kernel refused member `index` of the group, for another reason than its company. */
enum pfmx_status pfmx_pe_explain_open(const struct group *group, unsigned index, int cause,
                                      struct pfmx_error *error);

/* The `culprits` never had a counter; `enabled` is whether any of them waited for one. */
enum pfmx_status pfmx_pe_explain_not_counted(uint32_t culprits, bool enabled,
                                             struct pfmx_error *error);

#endif
