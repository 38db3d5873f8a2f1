/* The step of opening that the probe shares. */
#ifndef PFMX_PERF_EVENT_OPEN_H
#define PFMX_PERF_EVENT_OPEN_H

#include "os/perf_event/group.h"

/* Make event `index` of the list a member of the group, whose source must have a table. */
enum pfmx_status pfmx_pe_add_member(struct group *group, const char *list, unsigned index,
                                    unsigned levels, struct pfmx_error *error);

#endif
