/* The descriptors of a context's uncore events. They are too many for the context itself. */
#ifndef PFMX_PERF_EVENT_SOCKETS_H
#define PFMX_PERF_EVENT_SOCKETS_H

#include <perfmon/pfmx_perf_event.h>

struct pfmx_perf_event_sockets {
    /* By event. One that has no boxes counts on the cores. */
    struct socket_event {
        unsigned boxes; /* on all sockets */
        double scale;
        const char *scale_unit;
    } events[PFMX_MAX_EVENTS];
    size_t descriptor_count;
    struct pfmx_perf_event_descriptor descriptors[]; /* a group for each box of each socket */
};

#endif
