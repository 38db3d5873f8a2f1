/* Linux's perf_event interface, with the few names that programs written for libpfm4 add to it. */
#ifndef PERFMON_LIBPFM4_PERF_EVENT_H
#define PERFMON_LIBPFM4_PERF_EVENT_H

#include <inttypes.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

typedef struct perf_event_attr perf_event_attr_t;

/* Older spellings of a bit of struct perf_event_mmap_page, and of a record's misc field. */
#define cap_usr_rdpmc                   cap_user_rdpmc
#define PERF_EVENT_MISC_CPUMODE_MASK    3
#define PERF_EVENT_MISC_CPUMODE_UNKNOWN PERF_RECORD_MISC_CPUMODE_UNKNOWN
#define PERF_EVENT_MISC_KERNEL          PERF_RECORD_MISC_KERNEL
#define PERF_EVENT_MISC_USER            PERF_RECORD_MISC_USER
#define PERF_EVENT_MISC_HYPERVISOR      PERF_RECORD_MISC_HYPERVISOR
#define PERF_RECORD_MISC_EXACT          PERF_RECORD_MISC_EXACT_IP

/* Under a strict -std=c11, <unistd.h> leaves it out. */
#if !defined(__cplusplus) && !defined(_DEFAULT_SOURCE) && !defined(_GNU_SOURCE)
long syscall(long number, ...);
#endif

/* The system call, which the C library does not wrap. Returns a descriptor, or -1 with errno. */
static inline int perf_event_open(struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd,
                                  unsigned long flags)
{
    return (int)syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags);
}

#endif
