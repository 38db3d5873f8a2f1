/* A kernel opens an event whose bits it does not know, and drops them. Its format/ files tell. */
#ifndef PFMX_PERF_EVENT_FORMAT_H
#define PFMX_PERF_EVENT_FORMAT_H

#include <perfmon/pfmx_perf_event.h>

/* Set the source's `formats` and `threshold_max`. A file that cannot be read promises nothing. */
void pfmx_pe_read_formats(struct pfmx_perf_event_source *source);

/* Refuse an event of the source's table that would not reach the hardware whole. */
enum pfmx_status pfmx_pe_check_formats(const struct pfmx_perf_event_source *source,
                                       const struct pfmx_perf *perf, struct pfmx_error *error);

#endif
