/*
 * A fake Linux for the perf_event backend. It stands behind the C library's functions and CPUID;
 * rules.mk lists them for the linker. No perf_event call reaches the real kernel.
 */
#ifndef TESTS_PERF_EVENT_FAKE_H
#define TESTS_PERF_EVENT_FAKE_H

#include <perfmon/pfmx_host.h>

#include <linux/perf_event.h>

#define FAKE_CPUS    8
#define FIRST_FD     100000
#define OWN_THREAD   0
#define OTHER_THREAD 4242 /* the only other one */
#define ROOTS_THREAD 1    /* but for this one, which is not ours to watch */

/* A folder of /sys/bus/event_source/devices. A file that is NULL does not exist. */
struct fake_pmu {
    const char *name, *type, *cpus;
    unsigned general;
    uint64_t fixed[4];   /* the configs that have a counter of their own */
    const char *cpumask; /* only a box outside the cores has one */
    bool taken;          /* someone else has pinned events to all its counters */
    bool is_ibs;
    bool no_filter;           /* it refuses every exclude_ bit, and sampling */
    bool host_only;           /* it wants exclude_guest */
    bool needs_partner;       /* POWER9: an L2 or L3 event needs one on counter 4 in its group */
    uint64_t unauthorised[2]; /* IBM Z: the first and last counter of a set that is denied */
};

struct machine {
    const char *name;
    struct pfmx_cpu cpu;
    struct fake_pmu pmus[16];
    const char *midrs[FAKE_CPUS];
    const char *paranoid, *watchdog, *cpuinfo;
    /* Further files of every PMU's folder, as "format/eq=config:36;caps/threshold_max=255;". */
    const char *files;
    uint64_t work_time; /* how long the caller has run when it stops a group */
    bool watchdog_uses_no_counter;
    bool counters_are_dead;
    int sysfs_errno; /* of listing the folders; with it, no file of sysfs exists */
    int open_errno;  /* of each perf_event_open after the first `good_opens` */
    unsigned good_opens;
    int io_errno; /* of every read and ioctl */
    bool short_reads;
    int own_cpu;           /* the CPU that runs the caller */
    uint8_t affinities[2]; /* of the caller and of OTHER_THREAD; 0 for every CPU */
    /* Unless NULL, it sees each attr first, and may change it. It returns 0 or an errno. */
    int (*admit)(struct perf_event_attr *attr);
    uint64_t starved; /* unless 0, a group that this config leads never runs */
};

/* The machine that is running. Tests may change it at any time. */
extern struct machine machine;

struct fake_event {
    bool open;
    struct perf_event_attr attr;
    int thread, cpu;
    const struct fake_event *leader;
    const struct fake_pmu *pmu;
    uint64_t value, enabled, running;
};

/* Start afresh with one of the machines of machines.c. */
void fake_boot(const char *name);
const struct machine *fake_machine(const char *name);

/*
 * Let the target run. While an event has a counter, it rises by its config's low byte each ns.
 * Slots rise by 100, of which the four top-down fields have 40, 10, 20 and 30.
 */
void fake_run(int cpu, uint64_t nanoseconds);

/* Let time pass in every box. There an event rises by its config's low 16 bits each ns. */
void fake_run_boxes(uint64_t nanoseconds);
void fake_exec(void);

/* NULL unless that descriptor is open. */
struct fake_event *fake_event(int fd);
unsigned fake_open_count(void);

#endif
