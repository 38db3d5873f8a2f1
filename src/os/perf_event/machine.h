/* What sysfs and procfs say of perf_event. */
#ifndef PFMX_PERF_EVENT_MACHINE_H
#define PFMX_PERF_EVENT_MACHINE_H

#include <perfmon/pfmx_perf_event.h>

#define DEVICES "/sys/bus/event_source/devices"

/* pfmx_perf_event_survey, but it keeps only the sources that serve the request, if any. */
enum pfmx_status pfmx_pe_survey(const struct pfmx_pmu *named,
                                const struct pfmx_perf_event_request *request,
                                struct pfmx_perf_event_info *info, struct pfmx_error *error);

/* The sources in the order of a request's parts, which has the P-cores first. */
const struct pfmx_perf_event_source *pfmx_pe_source_at(const struct pfmx_perf_event_info *info,
                                                       unsigned position);

/* False if an event's text names the folder of another core type, which its table cannot tell. */
bool pfmx_pe_answers_to(const struct pfmx_perf_event_source *source, const char *folder);

/* Whether it is POWER's driver for any processor, which knows the codes of no table. */
bool pfmx_pe_has_fallback_driver(const struct pfmx_perf_event_source *source);

static inline bool is_event_based_branch(const struct pfmx_perf_event_source *source,
                                         uint64_t config)
{
    return source && source->match.cpu.vendor == PFMX_VENDOR_POWER && config >> 63;
}

/* Whether the source serves the CPU that runs the caller. */
bool pfmx_pe_serves_caller(const struct pfmx_perf_event_source *source);

/* False if the setting cannot be read. */
bool pfmx_pe_read_integer(const char *path, int *value);
bool pfmx_pe_read_paranoid(int *level);

/* The `type` of a folder of DEVICES. */
enum pfmx_status pfmx_pe_read_type(const char *folder, uint32_t *type, struct pfmx_error *error);

bool pfmx_pe_watchdog_is_on(void);

#endif
