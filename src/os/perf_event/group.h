/* The events of one core type, and the system calls on them. */
#ifndef PFMX_PERF_EVENT_GROUP_H
#define PFMX_PERF_EVENT_GROUP_H

#include <perfmon/pfmx_perf_event.h>
#include <perfmon/pfmx_request.h>

struct group {
    const struct pfmx_perf_event_source *source;
    unsigned flags; /* these two as in the request */
    int target;
    const char *list;
    uint32_t members; /* bit i for event i of the list; the arrays go by that index */
    struct pfmx_span typed[PFMX_MAX_EVENTS];
    struct pfmx_event events[PFMX_MAX_EVENTS];
    struct pfmx_perf perfs[PFMX_MAX_EVENTS];
};

/* What the kernel gives for a leader and its followers. */
struct reading {
    uint64_t count, enabled, running;
    uint64_t values[PFMX_MAX_EVENTS];
};

/*
 * Open those members that are in `chosen`, and set the other descriptors to -1. On failure
 * nothing stays open, *refused is the event that the kernel refused, and errno says why.
 */
bool pfmx_pe_open_group(const struct group *group, uint32_t chosen, int fds[PFMX_MAX_EVENTS],
                        unsigned *refused);

/* Whether the kernel would open them; if not, errno says why. */
bool pfmx_pe_can_open(const struct group *group, uint32_t chosen);

/* These return false with errno. */
bool pfmx_pe_switch(int leader, bool on);
bool pfmx_pe_read_leader(int leader, unsigned count, struct reading *reading);

/* Keeps errno. */
void pfmx_pe_close_group(const int fds[PFMX_MAX_EVENTS]);

enum trial {
    TRIAL_RAN,
    TRIAL_STARVED, /* the group was opened and started, and got no counters */
    TRIAL_UNKNOWN  /* the kernel refused, or the caller is on another core type */
};

/* Start the members as one group on the calling thread, for an instant. */
enum trial pfmx_pe_try(const struct group *group);

#endif
