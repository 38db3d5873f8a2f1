/* A kernel opens an event whose bits it does not know, and drops them. Its format/ files tell. */
#ifndef PFMX_PERF_EVENT_FORMAT_H
#define PFMX_PERF_EVENT_FORMAT_H

#include <perfmon/pfmx_perf_event.h>

/* Every kernel has the first byte of the unit mask. */
#define FIRST_UMASK 0xff00

/* The bits that a file such as "config:8-15,40-47" gives in that field; 0 if it cannot be read. */
uint64_t pfmx_pe_read_format(const char *folder, const char *file, const char *field);

/* Set the source's `formats` and `threshold_max`. A file that cannot be read promises nothing. */
void pfmx_pe_read_formats(struct pfmx_perf_event_source *source);

/* Refuse an event of the source's table that would not reach the hardware whole. */
enum pfmx_status pfmx_pe_check_formats(const struct pfmx_perf_event_source *source,
                                       const struct pfmx_perf *perf, struct pfmx_error *error);

#endif
