/* The rules here are those of the perf_event_open(2) page. */
#define _GNU_SOURCE

#include "perf_event/fake.h"

#include "host/host.h"
#include "support/rows.h"

#include <dirent.h>
#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DEVICES "/sys/bus/event_source/devices"

/* What a call takes, so that an event that is read while it runs has run. */
#define READ_TIME 10

#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

#define FOR_EACH_EVENT(event)                                                                      \
    for (struct fake_event * (event) = events; (event) < events + ROW_COUNT(events); (event)++)    \
        if ((event)->open)

#define SLOTS         0x400
#define FIRST_FIELD   0x8000
#define LOAD_LATENCY  0x1cd
#define MEM_LOADS_AUX 0x8203
#define ANY_THREAD    (UINT64_C(1) << 21)

static const struct fake_pmu software = { "software", "1", .general = 128 };

struct machine machine;
static struct fake_event events[128];

void fake_boot(const char *name)
{
    machine = *fake_machine(name);
    memset(events, 0, sizeof events);
}

struct fake_event *fake_event(int fd)
{
    size_t index = (size_t)fd - FIRST_FD;

    return index < ROW_COUNT(events) && events[index].open ? &events[index] : NULL;
}

unsigned fake_open_count(void)
{
    unsigned count = 0;

    FOR_EACH_EVENT(event)
        count++;
    return count;
}

static int fail(int cause)
{
    errno = cause;
    return -1;
}

/* Counters */

static bool has_cpu(const struct fake_pmu *pmu, int cpu)
{
    uint64_t only = UINT64_C(1) << cpu;

    return !pmu->cpus || pfmx_count_listed(pmu->cpus, &only, 1) > 0;
}

static bool has_slots(const struct fake_pmu *pmu)
{
    return pmu->fixed[3] == SLOTS;
}

static bool is_field(const struct fake_event *event)
{
    return has_slots(event->pmu) && (event->attr.config & ~0x300u) == FIRST_FIELD;
}

static uint64_t rate_of(const struct fake_event *event)
{
    static const uint64_t shares[] = { 40, 10, 20, 30 };

    if (event->pmu->cpumask)
        return event->attr.config & 0xffff;
    if (is_field(event))
        return shares[event->attr.config >> 8 & 3];
    return has_slots(event->pmu) && event->attr.config == SLOTS ? 100 : event->attr.config & 0xff;
}

/* A group belongs to the PMU of its hardware events, if it has any. */
static const struct fake_pmu *pmu_of_group(const struct fake_event *leader)
{
    FOR_EACH_EVENT(event)
        if (event->leader == leader && event->pmu != &software)
            return event->pmu;
    return &software;
}

static bool fits(const struct fake_event *leader, bool counting_leader, bool beside_watchdog)
{
    const struct fake_pmu *pmu = pmu_of_group(leader);
    /* The watchdog counts cycles, whose counter is the first fixed one, if there is any. */
    bool taken[ROW_COUNT(pmu->fixed)] = { beside_watchdog };
    unsigned general = beside_watchdog && !pmu->fixed[0];

    FOR_EACH_EVENT(event) {
        size_t own = 0;

        if (event->leader != leader || (event == leader && !counting_leader) ||
            event->pmu == &software || is_field(event))
            continue;
        while (own < ROW_COUNT(taken) &&
               (taken[own] || pmu->fixed[own] != (event->attr.config & ~ANY_THREAD)))
            own++;
        if (own < ROW_COUNT(taken))
            taken[own] = true;
        else
            general++;
    }
    return general <= pmu->general;
}

/* More groups than counters take equal turns. */
static uint64_t share_of(const struct fake_event *leader, int cpu, uint64_t time)
{
    bool watchdog =
        machine.watchdog && *machine.watchdog == '1' && !machine.watchdog_uses_no_counter;
    unsigned rivals = 0;

    if (!has_cpu(pmu_of_group(leader), cpu) || leader->pmu->taken ||
        (machine.starved && leader->attr.config == machine.starved) ||
        !fits(leader, true, watchdog && !leader->pmu->cpumask))
        return 0;
    FOR_EACH_EVENT(event)
        rivals += event->leader == event && event->pmu == leader->pmu && !event->attr.disabled &&
                  (!event->pmu->cpumask || event->cpu == leader->cpu);
    return rivals > leader->pmu->general ? time * leader->pmu->general / rivals : time;
}

static void run(int cpu, bool boxes, uint64_t nanoseconds)
{
    FOR_EACH_EVENT(event) {
        if (event->attr.disabled || event->leader->attr.disabled ||
            boxes != (event->pmu->cpumask != NULL) ||
            (!boxes && event->cpu >= 0 && event->cpu != cpu))
            continue;

        uint64_t share = share_of(event->leader, cpu, nanoseconds);

        event->enabled += nanoseconds;
        event->running += share;
        event->value += machine.counters_are_dead ? 0 : share * rate_of(event);
    }
}

void fake_run(int cpu, uint64_t nanoseconds)
{
    run(cpu, false, nanoseconds);
}

void fake_run_boxes(uint64_t nanoseconds)
{
    run(0, true, nanoseconds);
}

void fake_exec(void)
{
    FOR_EACH_EVENT(event)
        event->attr.disabled &= !event->attr.enable_on_exec;
}

/* System calls */

static const struct fake_pmu *pmu_of_type(uint32_t type)
{
    if (type == PERF_TYPE_HARDWARE && machine.cpu.vendor == PFMX_VENDOR_RISCV)
        return machine.pmus;
    for (const struct fake_pmu *pmu = machine.pmus; pmu->name; pmu++)
        if (pmu->general && pmu->type && strtoul(pmu->type, NULL, 10) == type)
            return pmu;
    return type == PERF_TYPE_SOFTWARE ? &software : NULL;
}

static bool has_member(const struct fake_event *leader, uint64_t config)
{
    FOR_EACH_EVENT(event)
        if (event->leader == leader && event->attr.config == config)
            return true;
    return false;
}

static bool is_of_l2_or_l3(uint64_t config)
{
    return (config >> 12 & 0xf) >= 6 && (config >> 12 & 0xf) <= 9;
}

static bool has_partner(const struct fake_event *leader)
{
    FOR_EACH_EVENT(event)
        if (event->leader == leader && is_of_l2_or_l3(event->attr.config) &&
            (event->attr.config >> 16 & 0xf) == 4)
            return true;
    return false;
}

static int objection_to(const struct fake_event *event)
{
    long paranoid = machine.paranoid ? strtol(machine.paranoid, NULL, 10) : -1;
    bool any_thread = machine.cpu.vendor == PFMX_VENDOR_INTEL && event->attr.config & ANY_THREAD;

    if (machine.open_errno && !machine.good_opens)
        return machine.open_errno;
    machine.good_opens -= machine.good_opens > 0;
    if (paranoid > 2 || (paranoid > 1 && !event->attr.exclude_kernel) ||
        (paranoid > 0 && (event->thread < 0 || any_thread)) || event->thread == ROOTS_THREAD)
        return EACCES;
    if (event->thread > 0 && event->thread != OTHER_THREAD)
        return ESRCH;
    if (!event->pmu || (event->cpu >= 0 && !has_cpu(event->pmu, event->cpu)))
        return ENOENT;
    if ((event->thread < 0 && event->cpu < 0) || !event->leader ||
        event->leader->leader != event->leader ||
        (event->pmu != &software && pmu_of_group(event->leader) != event->pmu) ||
        (event->leader != event && (event->attr.pinned || event->attr.exclusive)))
        return EINVAL;
    if (event->pmu->unauthorised[1] && event->attr.config >= event->pmu->unauthorised[0] &&
        event->attr.config <= event->pmu->unauthorised[1])
        return ENOENT;
    if ((event->pmu->host_only && !event->attr.exclude_guest) ||
        (event->pmu->no_filter && event->attr.sample_period))
        return EOPNOTSUPP;
    if (event->pmu->needs_partner && is_of_l2_or_l3(event->attr.config) &&
        !has_partner(event->leader))
        return EINVAL;
    if ((event->pmu->cpumask || event->pmu->is_ibs || event->pmu->no_filter) &&
        (event->attr.exclude_user || event->attr.exclude_kernel || event->attr.exclude_hv ||
         event->attr.exclude_idle || event->attr.exclude_host || event->attr.exclude_guest))
        return EINVAL;
    if (event->pmu->cpumask &&
        (event->cpu < 0 || event->attr.sample_period || event->cpu != event->leader->cpu))
        return EINVAL;
    if (event->pmu->is_ibs && (event->attr.config & 0xffff || !event->attr.sample_period))
        return EINVAL;
    if ((event->attr.precise_ip && !event->attr.sample_period) ||
        (event->attr.freq && event->attr.sample_freq > 100000))
        return EINVAL;
    if (is_field(event) && (event->leader->attr.config != SLOTS || event->attr.sample_period ||
                            event->leader->attr.sample_period))
        return EINVAL;
    if (has_slots(event->pmu) && event->attr.config == LOAD_LATENCY &&
        event->attr.sample_type & PERF_SAMPLE_DATA_SRC && !has_member(event->leader, MEM_LOADS_AUX))
        return ENODATA;
    return fits(event->leader, machine.cpu.vendor != PFMX_VENDOR_ARM, false) ? 0 : EINVAL;
}

WRAP(long, syscall, long number, ...)
{
    struct fake_event *event = events;
    va_list args;

    if (number != SYS_perf_event_open)
        return fail(ENOSYS);
    while (event->open)
        if (++event == events + ROW_COUNT(events))
            return fail(EMFILE);
    va_start(args, number);
    *event = (struct fake_event){ .open = true, .attr = *va_arg(args, struct perf_event_attr *) };
    event->thread = (int)va_arg(args, long);
    event->cpu = (int)va_arg(args, long);

    int leader = (int)va_arg(args, long);

    if (va_arg(args, unsigned long) != PERF_FLAG_FD_CLOEXEC)
        abort();
    va_end(args);
    event->leader = leader < 0 ? event : fake_event(leader);

    int objection = machine.admit ? machine.admit(&event->attr) : 0;

    event->pmu = pmu_of_type(event->attr.type);
    objection = objection ? objection : objection_to(event);
    event->open = !objection;
    return objection ? fail(objection) : FIRST_FD + (event - events);
}

WRAP(int, ioctl, int fd, unsigned long request, ...)
{
    struct fake_event *event = fake_event(fd);

    if (!event || machine.io_errno)
        return fail(event ? machine.io_errno : EBADF);
    if (request != PERF_EVENT_IOC_ENABLE && request != PERF_EVENT_IOC_DISABLE)
        return fail(ENOTTY);
    if (request == PERF_EVENT_IOC_DISABLE)
        fake_run(machine.own_cpu, machine.work_time);
    event->attr.disabled = request == PERF_EVENT_IOC_DISABLE;
    return 0;
}

WRAP(ssize_t, read, int fd, void *data, size_t size)
{
    const struct fake_event *asked = fake_event(fd);

    if (!asked)
        return __real_read(fd, data, size);
    if (machine.io_errno)
        return fail(machine.io_errno);
    if (asked->attr.read_format !=
        (PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING))
        abort();
    fake_run(machine.own_cpu, READ_TIME);

    uint64_t words[3 + ROW_COUNT(events)] = { 0, asked->enabled, asked->running };

    FOR_EACH_EVENT(event)
        if (event->leader == asked->leader)
            words[3 + words[0]++] = event->value;

    size_t length = (3 + words[0] - machine.short_reads) * sizeof *words;

    if (length > size)
        return fail(ENOSPC);
    memcpy(data, words, length);
    return (ssize_t)length;
}

WRAP(int, close, int fd)
{
    if (fd < FIRST_FD)
        return __real_close(fd);
    if (!fake_event(fd))
        abort();
    fake_event(fd)->open = false;
    return 0;
}

WRAP(unsigned, sleep, unsigned seconds)
{
    fake_run_boxes(seconds * UINT64_C(1000000000));
    return 0;
}

WRAP(int, sched_getcpu, void)
{
    return machine.own_cpu;
}

WRAP(int, sched_getaffinity, pid_t thread, size_t size, cpu_set_t *set)
{
    if (thread != OWN_THREAD && thread != OTHER_THREAD)
        return fail(ESRCH);

    uint8_t allowed = machine.affinities[thread == OTHER_THREAD];
    uint64_t word = allowed ? allowed : 0xff;

    memset(set, 0, size);
    memcpy(set, &word, sizeof word);
    return 0;
}

WRAP(void, pfmx_cpu_read, struct pfmx_cpu *cpu)
{
    *cpu = machine.cpu;
}

/* Files */

__attribute__((format(printf, 2, 3))) static bool is_path(const char *path, const char *format, ...)
{
    char wanted[512];
    va_list args;

    va_start(args, format);
    vsnprintf(wanted, sizeof wanted, format, args);
    va_end(args);
    return strcmp(path, wanted) == 0;
}

static const char *further_file(const char *path, const char *folder)
{
    static char contents[64];
    char name[64];
    int length;

    for (const char *next = machine.files;
         next && sscanf(next, "%63[^=]=%63[^;];%n", name, contents, &length) == 2; next += length)
        if (is_path(path, DEVICES "/%s/%s", folder, name))
            return contents;
    return NULL;
}

static const char *contents_of(const char *path)
{
    if (is_path(path, "/proc/sys/kernel/perf_event_paranoid"))
        return machine.paranoid;
    if (is_path(path, "/proc/sys/kernel/nmi_watchdog"))
        return machine.watchdog;
    if (is_path(path, "/proc/sys/kernel/perf_event_max_sample_rate"))
        return "100000";
    if (is_path(path, "/proc/cpuinfo"))
        return machine.cpuinfo;
    if (machine.sysfs_errno)
        return NULL;
    if (is_path(path, "/sys/devices/system/cpu/online"))
        return "0-7";
    for (int cpu = 0; cpu < FAKE_CPUS; cpu++)
        if (is_path(path, "/sys/devices/system/cpu/cpu%d/regs/identification/midr_el1", cpu))
            return machine.midrs[cpu];
    for (const struct fake_pmu *pmu = machine.pmus; pmu->name; pmu++) {
        if (is_path(path, DEVICES "/%s/type", pmu->name))
            return pmu->type;
        if (is_path(path, DEVICES "/%s/cpus", pmu->name))
            return pmu->cpus;
        if (is_path(path, DEVICES "/%s/cpumask", pmu->name))
            return pmu->cpumask;
        if (further_file(path, pmu->name))
            return further_file(path, pmu->name);
    }
    return NULL;
}

/* The library only reads, so no mode is passed on. */
WRAP(int, open, const char *path, int flags, ...)
{
    if (strncmp(path, "/sys/", 5) != 0 && strncmp(path, "/proc/", 6) != 0)
        return __real_open(path, flags);

    const char *contents = contents_of(path);
    int ends[2];

    if (!contents)
        return fail(ENOENT);
    if (pipe(ends) || dprintf(ends[1], "%s\n", contents) < 0)
        abort();
    __real_close(ends[1]);
    return ends[0];
}

static int list_events(struct dirent ***entries)
{
    char name[64];
    int count = 0, length;

    *entries = NULL;
    for (const char *next = machine.files;
         next && sscanf(next, "%63[^=]=%*[^;];%n", name, &length) == 1; next += length) {
        if (strncmp(name, "events/", 7) != 0)
            continue;
        *entries = reallocarray(*entries, count + 1, sizeof(void *));
        if (!*entries || !((*entries)[count] = calloc(1, sizeof(struct dirent))))
            abort();
        memcpy((*entries)[count++]->d_name, name + 7, strlen(name + 7));
    }
    return count ? count : fail(ENOENT);
}

/* The folders come in the machine's order, after one that every kernel has. */
WRAP(int, scandir, const char *path, struct dirent ***entries, void *filter, void *order)
{
    int count = 0;

    (void)filter, (void)order;
    if (strcmp(strrchr(path, '/'), "/events") == 0)
        return list_events(entries);
    if (!is_path(path, DEVICES) || machine.sysfs_errno)
        return fail(machine.sysfs_errno ? machine.sysfs_errno : ENOENT);
    *entries = calloc(ROW_COUNT(machine.pmus), sizeof(void *));
    for (const char *name = "software"; name; name = machine.pmus[count++].name) {
        (*entries)[count] = calloc(1, sizeof(struct dirent));
        snprintf((*entries)[count]->d_name, sizeof(*entries)[count]->d_name, "%s", name);
    }
    return count;
}
