/*
 * What pfmx adds to the perfmon2 calls: a probe, contexts programmed from event names, messages and
 * samples in one form for every kernel version, and failures put into words.
 *
 * Unless its comment says otherwise, a function returns 0, or -1 with errno and its outputs
 * unchanged. As in pfmx.h, reserved words of input must be zero; otherwise errno is EINVAL.
 */
#ifndef PERFMON_PFMX_PERFMON2_H
#define PERFMON_PFMX_PERFMON2_H

#include <stdbool.h>

#include <perfmon/perfmon.h>
#include <perfmon/pfmx.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* A few sentences for the user. */
struct pfmx_perfmon2_reason {
    char text[1536];
    uint32_t reserved_words[4];
};

/* Finding the interface */

enum pfmx_perfmon2_transport {
    PFMX_PERFMON2_UNAVAILABLE,
    PFMX_PERFMON2_SYSCALLS,
    PFMX_PERFMON2_IOCTL,     /* SUSE's /dev/perfmonctl */
    PFMX_PERFMON2_PERFMONCTL /* v2.0 on IA-64 */
};

struct pfmx_perfmon2_info {
    enum pfmx_perfmon2_transport transport;
    unsigned version_major; /* 0 if no version was found */
    unsigned version_minor;
    unsigned syscall_base;              /* 0 unless the transport is a system call */
    struct pfmx_perfmon2_reason reason; /* what was found, or why not and what to do */
    uint32_t reserved_words[8];
};

/*
 * Look for perfmon2 in sysfs and procfs, making none of its calls. *info is filled in either way,
 * and later calls go by what was found. Fails with ENOSYS, or with the errno of opening the device;
 * or, leaving an earlier finding in force, with EMFILE or ENFILE.
 *
 * With a version in /sys/kernel/perfmon, the first of these gives the transport: the file `syscall`
 * there; SUSE's /dev/perfmonctl, opened for each call; PFMX_PERFMON2_SYSCALL_BASE, which a
 * set-user-ID program ignores; the known x86 or IA-64 patch for the release, though never on Red
 * Hat. Without one, IA-64's /proc/perfmon may say 2.0. Versions 1.x and 2.99, SPARC and Cray X2 are
 * refused.
 */
int pfmx_perfmon2_probe(struct pfmx_perfmon2_info *info);

/* Messages */

struct pfmx_perfmon2_message {
    uint32_t type; /* PFM_MSG_OVFL, or PFM_MSG_END with all else 0 */
    pid_t thread;  /* v2.0 leaves this and the next four 0 */
    pid_t process;
    unsigned cpu;
    unsigned set;
    uint64_t ip;
    uint64_t pmds[PFM_PMD_BV]; /* the counters that overflowed */
    uint32_t reserved_words[4];
};

/* Take one message, waiting as read() does. Safe in a signal handler. Answer with pfm_restart(). */
int pfmx_perfmon2_read_message(int fd, struct pfmx_perfmon2_message *message);

/* Samples */

enum pfmx_perfmon2_format {
    PFMX_PERFMON2_NO_BUFFER,
    PFMX_PERFMON2_DEFAULT,   /* perfmon_dfl_smpl.h */
    PFMX_PERFMON2_PEBS_CORE, /* perfmon_pebs_core_smpl.h */
    PFMX_PERFMON2_PEBS_P4,   /* perfmon_pebs_p4_smpl.h */
    PFMX_PERFMON2_PEBS       /* perfmon_pebs_smpl.h */
};

struct pfmx_perfmon2_buffer {
    enum pfmx_perfmon2_format format;
    void *base; /* read-only */
    size_t size;
    /* Default format: by counter, the number of bits in its reg_smpl_pmds. Entries do not say. */
    uint16_t value_counts[PFM_MAX_PMDS];
    /* How far the last walk came; all zero before the first. */
    struct {
        uint64_t overflows;
        uint64_t end;
        bool full;
    } seen;
    uint32_t reserved_words[8];
};

/* The pointers lead into the buffer, and hold until the restart. */
struct pfmx_perfmon2_sample {
    uint64_t ip;
    const void *entry; /* in the layout of the format and the kernel's version */
    size_t entry_size;
    /* The rest is 0 for PEBS. */
    pid_t thread;
    pid_t process;
    unsigned cpu;
    unsigned set;
    unsigned pmd;           /* the counter that overflowed */
    uint64_t period;        /* events since it was last reset */
    uint64_t time;          /* nanoseconds; cycles on v2.0 */
    const uint64_t *values; /* the recorded PMDs, lowest number first */
    size_t value_count;
    uint32_t reserved_words[8];
};

typedef void pfmx_perfmon2_visitor(const struct pfmx_perfmon2_sample *sample, void *data);

/*
 * Map the buffer of a context created with that format and buf_size. Release it with munmap().
 * Fill in `value_counts` before the first walk.
 */
int pfmx_perfmon2_map(int fd, enum pfmx_perfmon2_format format, size_t buf_size,
                      struct pfmx_perfmon2_buffer *buffer);

/*
 * Visit each sample that no earlier walk has visited, and return their number. Walk before every
 * restart and after the last stop, never while the context counts. If the header and the entries
 * disagree or leave the buffer, nothing is visited and errno is EBADMSG. Safe in a signal handler.
 */
ssize_t pfmx_perfmon2_walk(struct pfmx_perfmon2_buffer *buffer, pfmx_perfmon2_visitor *visit,
                           void *data);

/* Contexts from event names */

/* Zero is the default of every field but events. */
struct pfmx_perfmon2_request {
    const char *events; /* as for pfmx_encode() */
    /* NULL for the host's PMU and target, plus what the options mark reserved or unavailable. */
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options; /* may be NULL */
    uint32_t flags;                     /* PFM_FL_*, except PFM_FL_SMPL_FMT */
    int target;      /* a thread, 0 being the caller; or, if system-wide, the caller's CPU */
    uint64_t period; /* if not 0, the first event overflows and notifies this often */
    /*
     * With a format, overflows go to a buffer and only a full one notifies. The default format
     * records the other events' counts in each sample. For PEBS the first event, and no other, has
     * the modifier p. PEBS_CORE and PEBS stand in for each other where the kernel has only one;
     * PEBS_P4 cannot be requested.
     */
    enum pfmx_perfmon2_format format;
    size_t buf_size;
    uint32_t reserved_words[8];
};

struct pfmx_perfmon2_context {
    int fd;             /* for pfm_start(), pfm_stop() and the rest */
    size_t event_count; /* the request's; an event that pfmx adds is programmed, but not read */
    uint16_t pmds[PFMX_MAX_EVENTS]; /* each event's counter, by the kernel's number */
    struct pfmx_perfmon2_buffer buffer;
    uint32_t reserved_words[8];
};

/*
 * Create a context, encode the events around the registers that the kernel withholds, write them
 * and load the context, ready for pfm_start(). On failure *reason, unless NULL, says why.
 * On Core 2, v2.4 and v2.5 give ENOTSUP unless sysfs has the registers' addresses.
 */
int pfmx_perfmon2_open(const struct pfmx_perfmon2_request *request,
                       struct pfmx_perfmon2_context *context, struct pfmx_perfmon2_reason *reason);

/*
 * Read each event's counter, in order; one with a period counts up from minus that period.
 * ERANGE if capacity is less than the number of events.
 */
int pfmx_perfmon2_read_counts(const struct pfmx_perfmon2_context *context, uint64_t *counts,
                              size_t capacity);

/* Unmap the buffer and close the descriptor. Harmless on a zeroed or closed context. */
void pfmx_perfmon2_close(struct pfmx_perfmon2_context *context);

/* Failures in words. error is the errno of the failed call. These keep errno as it is. */

/* After a create call with that format name, or NULL. */
void pfmx_perfmon2_explain_create(const char *format, int error,
                                  struct pfmx_perfmon2_reason *reason);

/* After pfm_write_pmcs(). */
void pfmx_perfmon2_explain_pmcs(int fd, const pfarg_pmc_t *pmcs, int count, int error,
                                struct pfmx_perfmon2_reason *reason);

/* After any other call on fd, from the thread that made it. */
void pfmx_perfmon2_explain(int fd, int error, struct pfmx_perfmon2_reason *reason);

/*
 * Why counts or overflow signals have stopped coming. False if no cause can be seen, as when a tool
 * has cleared IA-64's psr.up.
 */
bool pfmx_perfmon2_explain_silence(int fd, struct pfmx_perfmon2_reason *reason);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
