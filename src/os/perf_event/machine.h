/* What sysfs and procfs say of perf_event. */
#ifndef PFMX_PERF_EVENT_MACHINE_H
#define PFMX_PERF_EVENT_MACHINE_H

#include <perfmon/pfmx_perf_event.h>

/*
 * Fill in the kernel's core PMUs, each with its table; it is an error if there is none.
 * `named`, unless NULL, is the caller's word for a table that the machine leaves in doubt.
 */
enum pfmx_status pfmx_pe_find_sources(const struct pfmx_pmu *named,
                                      struct pfmx_perf_event_info *info, struct pfmx_error *error);

/* Whether the source serves one of a set of CPU_WORDS words, or the CPU that runs the caller. */
bool pfmx_pe_serves(const struct pfmx_perf_event_source *source, const uint64_t *cpus);
bool pfmx_pe_serves_caller(const struct pfmx_perf_event_source *source);

/* False if the setting cannot be read. */
bool pfmx_pe_read_paranoid(int *level);

bool pfmx_pe_watchdog_is_on(void);

#endif
