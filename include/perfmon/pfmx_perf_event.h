/*
 * pfmx: counting through Linux's perf_event, from event names.
 *
 * Failures are reported as in pfmx.h. PFMX_E_SYSTEM also sets errno. Where there is advice, the
 * message is the cause, ". " and the advice, which starts at `remedy`. Every `error` may be NULL.
 * The functions keep no state of their own. As in pfmx.h, reserved words of input must be zero.
 */
#ifndef PERFMON_PFMX_PERF_EVENT_H
#define PERFMON_PFMX_PERF_EVENT_H

#include <perfmon/pfmx_host.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Finding the interface */

/* A core PMU as the kernel shows it. A hybrid processor has one for each core type. */
struct pfmx_perf_event_source {
    char name[64];           /* its folder under /sys/bus/event_source/devices */
    char cpus[1024];         /* such as "0-7,16"; empty if sysfs does not say */
    uint32_t type;           /* for perf_event_attr */
    struct pfmx_match match; /* its `pmu` is NULL if no table is known to be right */
    /* General counters that ran at once in the probe; 0 unless the caller was on one of `cpus`. */
    unsigned free_counters;
    uint32_t reserved_words[8];
};

struct pfmx_perf_event_info {
    bool has_paranoid;
    int paranoid;  /* kernel.perf_event_paranoid */
    bool watchdog; /* the NMI watchdog is on */
    /* What the kernel lets the caller count: its own code, also the kernel's, a whole CPU. */
    bool counts_user, counts_kernel, counts_system_wide;
    unsigned source_count;
    struct pfmx_perf_event_source sources[PFMX_MAX_MATCHES];
    uint32_t reserved_words[16];
};

/* Find out, by trying, whether the calling thread can count. *info is filled in either way. */
enum pfmx_status pfmx_perf_event_probe(struct pfmx_perf_event_info *info, struct pfmx_error *error);

/* Counting */

enum pfmx_perf_event_flag {
    PFMX_PERF_EVENT_SYSTEM_WIDE = 1 << 0, /* the target is a CPU */
    PFMX_PERF_EVENT_INHERIT = 1 << 1,     /* add the threads and children that it starts later */
    PFMX_PERF_EVENT_ON_EXEC = 1 << 2,     /* start when the target next calls exec */
    PFMX_PERF_EVENT_MULTIPLEX = 1 << 3    /* no group: the events take turns if they must */
};

/* Zero is the default of every field but events. */
struct pfmx_perf_event_request {
    const char *events;         /* as for pfmx_request_parse, but with no braces */
    const struct pfmx_pmu *pmu; /* NULL for every core type that the target may now run on */
    unsigned levels;            /* enum pfmx_level, for events that name none; 0 for user level */
    unsigned flags;             /* enum pfmx_perf_event_flag */
    int target;                 /* a thread, 0 being the caller; or, if system-wide, a CPU */
    uint32_t reserved_words[16];
};

struct pfmx_perf_event_context {
    unsigned event_count, group_count;
    unsigned flags;
    /* One for each core type. Unless the events are multiplexed, the first descriptor leads. */
    struct pfmx_perf_event_group {
        const struct pfmx_pmu *pmu;
        int fds[PFMX_MAX_EVENTS]; /* by event; -1 if it does not count on this core type */
        uint32_t reserved_words[4];
    } groups[PFMX_MAX_MATCHES];
    uint32_t
        reserved_words[32]; /* the library's own: leave them as pfmx_perf_event_open set them */
};

/*
 * Open the events, stopped. PFMX_E_NO_ASSIGNMENT if they cannot count together. On failure no
 * descriptor stays open. Release the context with pfmx_perf_event_close.
 */
enum pfmx_status pfmx_perf_event_open(const struct pfmx_perf_event_request *request,
                                      struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error);

/* Counts and times add up over every stretch from a start to a stop. Any thread may call these. */
enum pfmx_status pfmx_perf_event_start(const struct pfmx_perf_event_context *context,
                                       struct pfmx_error *error);
enum pfmx_status pfmx_perf_event_stop(const struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error);

/* In place of a count: the event never had a counter. */
#define PFMX_NOT_COUNTED UINT64_MAX

struct pfmx_perf_event_count {
    uint64_t value;    /* as counted, summed over the core types */
    uint64_t estimate; /* value * enabled / running */
    uint64_t enabled;  /* nanoseconds that the target ran while the event was started */
    uint64_t running;  /* those of them in which the event had a counter */
    uint32_t reserved_words[8];
};

/*
 * Read each event, in order, running or stopped; PFMX_E_ARGUMENT if `capacity` is too small.
 * If an event never ran, the result is PFMX_E_SYSTEM with errno ENODATA. The counts are then
 * written all the same, with PFMX_NOT_COUNTED as the value and estimate of each culprit.
 */
enum pfmx_status pfmx_perf_event_read(const struct pfmx_perf_event_context *context,
                                      struct pfmx_perf_event_count *counts, size_t capacity,
                                      struct pfmx_error *error);

/* Keeps errno. Closing twice is harmless. */
void pfmx_perf_event_close(struct pfmx_perf_event_context *context);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
