/* Whether a group can count together. The kernel has the last word; the solver says why. */
#ifndef PFMX_PERF_EVENT_FIT_H
#define PFMX_PERF_EVENT_FIT_H

#include "os/perf_event/group.h"

/* The kernel takes event `refused` of the list alone, but not after those before it. */
enum pfmx_status pfmx_pe_explain_conflict(const struct group *group, unsigned refused,
                                          struct pfmx_error *error);

/* Refuse a group that the kernel has opened but would never run. */
enum pfmx_status pfmx_pe_check_fit(const struct group *group, struct pfmx_error *error);

#endif
