/*
 * pfmx: counting and sampling through Linux's perf_event, from event names.
 *
 * Failures are reported as in pfmx.h. PFMX_E_SYSTEM also sets errno. Where there is advice, the
 * message is the cause, ". " and the advice, which starts at `remedy`. Every `error` may be NULL.
 * The functions keep no state of their own. As in pfmx.h, reserved words of input must be zero.
 *
 * The errno of PFMX_E_SYSTEM:
 *   ENOSYS  Neither sysfs nor procfs shows perf_event. No system call is then made.
 *   ENODEV  There is no PMU, the CPU is offline, a hybrid or Arm has no sysfs, or the kernel does
 *           not show the unit or the box.
 *   EACCES  perf_event_paranoid is above 2; above 1 for kernel level; or above 0 for a CPU, an
 *           uncore event or the modifier t. Another user's thread, a seccomp filter or a security
 *           module gives this or EPERM.
 *   EBUSY   The group needs the NMI watchdog's counter, or another profiler owns the PMU.
 *
 * The backend's other refusals:
 *   PFMX_E_UNSUPPORTED  Linux has no code for the event, refuses it, would miscount it or would
 *                       drop one of its bits; or IBS, or a precise event on x86, has no period.
 *   PFMX_E_OPTION       An uncore event lacks ALL_SOCKETS, or comes with ON_EXEC or with the
 *                       request's period or frequency.
 *   PFMX_E_RANGE        Linux refuses the period, or a threshold is above the core's limit.
 *   PFMX_E_PMU          No table is known to suit the kernel's PMU.
 *
 * A bit counts as dropped unless the PMU's folder in sysfs shows it. In format/ that is checked for
 * a unit mask of over 8 bits, eq, in_tx, in_tx_cp, every bit of an offcore, latency, frontend or
 * snoop value, and Arm's long, rdpmc and threshold terms. In caps/ it is checked for Arm's
 * threshold_max, and for IBS's ldlat and zen4_ibs_extensions (l3missonly).
 */
#ifndef PERFMON_PFMX_PERF_EVENT_H
#define PERFMON_PFMX_PERF_EVENT_H

#include <perfmon/pfmx_host.h>
#include <perfmon/pfmx_request.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct perf_event_attr; /* of any version of <linux/perf_event.h> */

/* Finding the interface */

/* A core PMU as the kernel shows it. A hybrid processor has one for each core type. */
struct pfmx_perf_event_source {
    char name[64];           /* its folder under /sys/bus/event_source/devices */
    char cpus[1024];         /* such as "0-7,16"; empty if sysfs does not say */
    uint32_t type;           /* for perf_event_attr */
    struct pfmx_match match; /* its `pmu` is NULL if no table is known to be right */
    /* General counters that ran at once in the probe; 0 unless the caller was on one of `cpus`. */
    unsigned free_counters;
    uint32_t threshold_max; /* Arm: the highest `threshold` that it takes */
    uint64_t formats[24];   /* the library's own: what the files in format/ say */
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

/*
 * Read what sysfs and procfs say. No event is opened, so `free_counters` and the `counts_` members
 * stay 0. Unless `pmu` is NULL, only the core types with that table are kept. A machine with no PMU
 * has no sources, and still has its software events.
 */
enum pfmx_status pfmx_perf_event_survey(const struct pfmx_pmu *pmu,
                                        struct pfmx_perf_event_info *info,
                                        struct pfmx_error *error);

/* Also find out, by trying, whether the calling thread can count. *info is filled in either way. */
enum pfmx_status pfmx_perf_event_probe(struct pfmx_perf_event_info *info, struct pfmx_error *error);

/*
 * Filling a perf_event_attr. Threads may share an `info`. With one, these calls read no file,
 * unless the event is a unit's.
 */

/* All zero, or NULL in its place, means to count at user level. */
struct pfmx_perf_event_settings {
    /* At most one of these two, for the events that name neither `period=` nor `freq=`. */
    uint64_t period;      /* events between two samples */
    uint64_t frequency;   /* samples a second */
    uint64_t sample_type; /* PERF_SAMPLE_ bits, for the events that sample; 0 for PERF_SAMPLE_IP */
    unsigned levels;      /* enum pfmx_level, for events that name none; 0 for user level */
    uint32_t reserved_words[15];
};

/*
 * Write all `size` bytes of *attr for one event, such as "cycles:pp". What the event and the
 * settings do not decide, such as `disabled`, is 0. The event is refused, and *attr stays
 * unchanged, if a field that it needs lies past `size` or if this kernel would drop one of its
 * bits. It is also refused if it takes several attrs: one for each core type or box, or a leader.
 * If `info` is NULL, the machine is surveyed for this call.
 *
 * `size` is at least 64. Too small a one is PFMX_E_LIMIT, also if it leaves out the field that goes
 * with a bit of `sample_type`, such as `branch_sample_type`, which the caller must set.
 */
enum pfmx_status pfmx_perf_event_fill(const struct pfmx_perf_event_info *info, const char *event,
                                      const struct pfmx_perf_event_settings *settings,
                                      struct perf_event_attr *attr, size_t size,
                                      struct pfmx_error *error);

/*
 * Parse and encode a list for this machine's core types and units, under Linux's rules. The request
 * refers to `list`, and its members are in the order in which to open them. Release it with free().
 * An event outside braces is alone. Linux's rules ignore Intel's "taken alone" mark.
 */
enum pfmx_status pfmx_perf_event_encode(const struct pfmx_perf_event_info *info, const char *list,
                                        const struct pfmx_perf_event_settings *settings,
                                        struct pfmx_request **request, struct pfmx_error *error);

/*
 * As pfmx_perf_event_fill, for a member of any request that was encoded under Linux's rules. The
 * settings' period or frequency skips top-down fields and the events that only lead for others.
 * An uncore event gets the type of its first box.
 */
enum pfmx_status pfmx_perf_event_fill_member(const struct pfmx_perf_event_info *info,
                                             const struct pfmx_request *request, size_t index,
                                             const struct pfmx_perf_event_settings *settings,
                                             struct perf_event_attr *attr, size_t size,
                                             struct pfmx_error *error);

/* One box of a unit on one socket: where to open an uncore event, with pid -1. */
struct pfmx_perf_event_box {
    char folder[64]; /* under /sys/bus/event_source/devices */
    uint32_t box;    /* its number there; the numbers may have gaps */
    uint32_t type;   /* for perf_event_attr */
    int cpu;         /* for perf_event_open */
    uint32_t reserved_words[5];
};

/*
 * List where to open a member of an encoded request, by box and then by CPU. Its count is the sum
 * over them, times its `encoding.perf.scale`. Release *boxes with free(). There are none for an
 * event that is opened for a thread or CPU of the caller's choice: a core's, software, or IBS.
 */
enum pfmx_status pfmx_perf_event_boxes(const struct pfmx_request *request, size_t index,
                                       struct pfmx_perf_event_box **boxes, size_t *count,
                                       struct pfmx_error *error);

/* Counting and sampling */

enum pfmx_perf_event_flag {
    PFMX_PERF_EVENT_SYSTEM_WIDE = 1 << 0, /* the target is a CPU */
    PFMX_PERF_EVENT_INHERIT = 1 << 1,     /* add the threads and children that it starts later */
    PFMX_PERF_EVENT_ON_EXEC = 1 << 2,     /* start when the target next calls exec */
    PFMX_PERF_EVENT_MULTIPLEX = 1 << 3,   /* no group without braces: events may take turns */
    /* Uncore and energy events need this. They count the whole machine, whatever the target. */
    PFMX_PERF_EVENT_ALL_SOCKETS = 1 << 4
};

/*
 * Zero is the default of every field but events. `pmu` is a core PMU that the machine has; on a
 * model that no table lists, it may be any of the vendor's that suits the kernel's driver.
 *
 * The period or frequency skips top-down fields, their slots, and load latency's helper. In a group
 * with perf's S it goes to the first event that can sample, and to precise events. With no period,
 * P means precise level 0. PERF_SAMPLE_READ gives the group's counts and both of its times.
 */
struct pfmx_perf_event_request {
    const char *events;         /* as for pfmx_request_parse; one group if it has no braces */
    const struct pfmx_pmu *pmu; /* NULL for every core type that the target may now run on */
    unsigned levels;            /* enum pfmx_level, for events that name none; 0 for user level */
    unsigned flags;             /* enum pfmx_perf_event_flag */
    int target;                 /* a thread, 0 being the caller; or, if system-wide, a CPU */
    uint64_t period, frequency, sample_type; /* as in struct pfmx_perf_event_settings */
    uint32_t reserved_words[10];
};

struct pfmx_perf_event_descriptor {
    int fd;
    uint8_t event;      /* its place in the list; PFMX_MAX_EVENTS if pfmx added it */
    uint8_t group_size; /* of a leader: how many descriptors, from this one on; else 0 */
    uint8_t scale;      /* what to multiply the kernel's count by */
    bool samples;       /* the caller may map its buffer */
    uint32_t reserved_words[1];
};

struct pfmx_perf_event_context {
    unsigned event_count, group_count;
    unsigned flags;
    /* One for each core type, then one for each of IBS's samplers. Uncore events are in none. */
    struct pfmx_perf_event_group {
        const struct pfmx_pmu *pmu; /* NULL on a machine that has only software events */
        int fds[PFMX_MAX_EVENTS];   /* by event; -1 if it does not count on this core type */
        /* The same and those of the events that pfmx added, in the order of opening. */
        unsigned descriptor_count;
        struct pfmx_perf_event_descriptor descriptors[2 * PFMX_MAX_EVENTS];
        uint32_t reserved_words[4];
    } groups[PFMX_MAX_MATCHES];
    /* The library's own: leave them as pfmx_perf_event_open set them. */
    struct pfmx_perf_event_sockets *sockets;
    uint32_t reserved_words[30];
};

/*
 * Open the events, stopped. PFMX_E_NO_ASSIGNMENT if they cannot count together. On failure no
 * descriptor stays open. Release the context with pfmx_perf_event_close.
 *
 * A group that would never run by Linux's rules is tried on the calling thread, since some
 * watchdogs take no counter and some cores have more than their table. If the caller is on another
 * core type, the read reports the failure instead.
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

/* An uncore event's `value` and `estimate` are unscaled sums over its boxes; its times are means.
 */
struct pfmx_perf_event_count {
    uint64_t value;         /* as counted, times the event's scale, summed over the core types */
    uint64_t estimate;      /* value * enabled / running */
    uint64_t enabled;       /* nanoseconds that the target ran while the event was started */
    uint64_t running;       /* those of them in which the event had a counter */
    double scaled;          /* the estimate in `scale_unit`; NaN if the event never ran */
    const char *scale_unit; /* such as "Joules" or "MiB"; NULL for a plain count */
    uint32_t reserved_words[4];
};

/*
 * Read each event, in order, running or stopped; PFMX_E_ARGUMENT if `capacity` is too small.
 * If an event never ran, or not in every box, the result is PFMX_E_SYSTEM with errno ENODATA. The
 * counts are then written all the same, with PFMX_NOT_COUNTED as the value and estimate of each
 * culprit.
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
