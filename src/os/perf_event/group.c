#define _GNU_SOURCE

#include "os/perf_event/group.h"

#include "host/file.h"
#include "os/perf_event/machine.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Followers are enabled from the start, so the leader's switch serves them all at once. */
static int open_event(const struct group *group, unsigned index, int leader)
{
    bool on_cpu = group->flags & PFMX_PERF_EVENT_SYSTEM_WIDE;
    union whole_attr attr = group->attrs[index];

    attr.known.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    attr.known.disabled = leader < 0;
    attr.known.enable_on_exec = leader < 0 && group->flags & PFMX_PERF_EVENT_ON_EXEC;
    attr.known.inherit = (group->flags & PFMX_PERF_EVENT_INHERIT) != 0;
    return (int)syscall(SYS_perf_event_open, &attr.known, on_cpu ? -1L : group->target,
                        on_cpu ? group->target : -1L, (long)leader, PERF_FLAG_FD_CLOEXEC);
}

/* Followers first: without their leader they would begin to count by themselves. */
void pfmx_pe_close_group(const int *fds, unsigned count)
{
    while (count > 0)
        pfmx_close_quietly(fds[--count]);
}

bool pfmx_pe_open_group(const struct group *group, int fds[PFMX_MAX_EVENTS], unsigned *refused)
{
    for (unsigned i = 0; i < group->count; i++) {
        fds[i] = open_event(group, i, i ? fds[0] : -1);
        if (fds[i] < 0) {
            pfmx_pe_close_group(fds, i);
            *refused = i;
            return false;
        }
    }
    return true;
}

bool pfmx_pe_opens_alone(const struct group *group, unsigned index)
{
    int fd = open_event(group, index, -1);

    pfmx_pe_close_group(&fd, fd >= 0);
    return fd >= 0;
}

bool pfmx_pe_switch(int leader, bool on)
{
    return ioctl(leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) == 0;
}

bool pfmx_pe_read_leader(int leader, unsigned count, struct reading *reading)
{
    ssize_t length = read(leader, reading, sizeof *reading);

    if (length < 0)
        return false;
    if ((size_t)length == offsetof(struct reading, values) + count * sizeof *reading->values)
        return true;
    errno = EIO;
    return false;
}

enum trial pfmx_pe_try(const struct group *group)
{
    struct group own = *group;
    struct reading reading;
    int fds[PFMX_MAX_EVENTS] = { -1 };
    unsigned refused;

    own.flags = 0;
    own.target = 0;
    if (!pfmx_pe_serves_caller(own.source) || !pfmx_pe_open_group(&own, fds, &refused))
        return TRIAL_UNKNOWN;

    bool answered =
        pfmx_pe_switch(fds[0], true) && pfmx_pe_read_leader(fds[0], own.count, &reading);

    pfmx_pe_close_group(fds, own.count);
    if (answered && reading.running)
        return TRIAL_RAN;
    return answered && reading.enabled && pfmx_pe_serves_caller(own.source) ? TRIAL_STARVED
                                                                            : TRIAL_UNKNOWN;
}
