#define _GNU_SOURCE

#include "os/perf_event/group.h"

#include "base/bits.h"
#include "host/file.h"
#include "os/perf_event/machine.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Followers are enabled from the start, so the leader's switch serves them all at once. */
static int open_event(const struct group *group, const struct pfmx_perf *perf, int leader)
{
    bool on_cpu = group->flags & PFMX_PERF_EVENT_SYSTEM_WIDE;
    struct perf_event_attr attr = {
        .type = group->source->type,
        .size = sizeof attr,
        .config = perf->config,
        .config1 = perf->config1,
        .read_format =
            PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = leader < 0,
        .enable_on_exec = leader < 0 && group->flags & PFMX_PERF_EVENT_ON_EXEC,
        .inherit = (group->flags & PFMX_PERF_EVENT_INHERIT) != 0,
        .exclude_user = perf->exclude_user,
        .exclude_kernel = perf->exclude_kernel,
        .exclude_hv = perf->exclude_hv,
        .exclude_host = perf->exclude_host,
        .exclude_guest = perf->exclude_guest,
    };

    return (int)syscall(SYS_perf_event_open, &attr, on_cpu ? -1L : group->target,
                        on_cpu ? group->target : -1L, (long)leader, PERF_FLAG_FD_CLOEXEC);
}

bool pfmx_pe_open_group(const struct group *group, uint32_t chosen, int fds[PFMX_MAX_EVENTS],
                        unsigned *refused)
{
    int leader = -1;

    for (unsigned i = 0; i < PFMX_MAX_EVENTS; i++)
        fds[i] = -1;
    FOR_EACH_BIT(i, group->members & chosen) {
        fds[i] = open_event(group, &group->perfs[i], leader);
        if (fds[i] < 0) {
            pfmx_pe_close_group(fds);
            *refused = (unsigned)i;
            return false;
        }
        if (leader < 0 && !(group->flags & PFMX_PERF_EVENT_MULTIPLEX))
            leader = fds[i];
    }
    return true;
}

void pfmx_pe_close_group(const int fds[PFMX_MAX_EVENTS])
{
    /* Followers first: without their leader they would begin to count by themselves. */
    for (unsigned i = PFMX_MAX_EVENTS; i-- > 0;)
        if (fds[i] >= 0)
            pfmx_close_quietly(fds[i]);
}

bool pfmx_pe_can_open(const struct group *group, uint32_t chosen)
{
    int fds[PFMX_MAX_EVENTS];
    unsigned refused;

    if (!pfmx_pe_open_group(group, chosen, fds, &refused))
        return false;
    pfmx_pe_close_group(fds);
    return true;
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
    int fds[PFMX_MAX_EVENTS];
    unsigned refused;

    own.flags = 0;
    own.target = 0;
    if (!pfmx_pe_serves_caller(own.source) || !pfmx_pe_open_group(&own, own.members, fds, &refused))
        return TRIAL_UNKNOWN;

    int leader = fds[lowest_bit(own.members)];
    bool answered = pfmx_pe_switch(leader, true) &&
                    pfmx_pe_read_leader(leader, count_bits(own.members), &reading);

    pfmx_pe_close_group(fds);
    if (answered && reading.running)
        return TRIAL_RAN;
    return answered && reading.enabled && pfmx_pe_serves_caller(own.source) ? TRIAL_STARVED
                                                                            : TRIAL_UNKNOWN;
}
