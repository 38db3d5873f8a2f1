/* One of the kernel's groups, and the system calls on it. */
#ifndef PFMX_PERF_EVENT_GROUP_H
#define PFMX_PERF_EVENT_GROUP_H

#include "os/perf_event/attr.h"

struct group {
    const struct pfmx_perf_event_source *source; /* NULL on a machine with no PMU */
    unsigned flags;                              /* these two as in the backend's request */
    int target;
    const struct pfmx_request *request;
    const struct pfmx_member *members; /* the leader, in that request */
    unsigned count;
    union whole_attr attrs[PFMX_MAX_EVENTS];
};

static inline const struct pfmx_pmu *pmu_of(const struct group *group)
{
    return group->request->parts[group->members->part].pmu;
}

/* What the kernel gives for a leader and its followers. */
struct reading {
    uint64_t count, enabled, running;
    uint64_t values[PFMX_MAX_EVENTS];
};

/* On failure nothing stays open, *refused is the member that was refused, and errno says why. */
bool pfmx_pe_open_group(const struct group *group, int fds[PFMX_MAX_EVENTS], unsigned *refused);

/* Keeps errno. */
void pfmx_pe_close_group(const int *fds, unsigned count);

/* Whether the kernel would open that member with no other. */
bool pfmx_pe_opens_alone(const struct group *group, unsigned index);

/* These return false with errno. */
bool pfmx_pe_switch(int leader, bool on);
bool pfmx_pe_read_leader(int leader, unsigned count, struct reading *reading);

enum trial {
    TRIAL_RAN,
    TRIAL_STARVED, /* the group was opened and started, and got no counters */
    TRIAL_UNKNOWN  /* the kernel refused, or the caller is on another core type */
};

/* Start the members as one group on the calling thread, for an instant. */
enum trial pfmx_pe_try(const struct group *group);

#endif
