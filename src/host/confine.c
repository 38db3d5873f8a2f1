/*
 * What Linux's files add to a core's identity, which describes only that core: the core types that
 * the calling thread may run on, SMT and the NMI watchdog.
 */
#define _GNU_SOURCE

#include "base/bits.h"
#include "base/table.h"
#include "host/file.h"
#include "host/host.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNLISTED SIZE_MAX

struct machine {
    const char *root;
    const uint64_t *allowed;
    size_t words;
};

static bool is_allowed(const struct machine *machine, size_t cpu)
{
    return cpu / 64 < machine->words && machine->allowed[cpu / 64] >> cpu % 64 & 1;
}

/* How many of the thread's CPUs Linux lists for a PMU, or UNLISTED. */
static size_t allowed_cpus_of(const struct machine *machine, const struct pfmx_pmu *pmu)
{
    char path[512], list[4096];

    snprintf(path, sizeof path, "%s/sys/bus/event_source/devices/%s/cpus", machine->root,
             pfmx_names + pmu->folder);
    if (!pfmx_read_text_file(path, list, sizeof list))
        return UNLISTED;
    return pfmx_count_listed(list, machine->allowed, machine->words);
}

/* An older Linux may list two PMUs as one, but only if they are of one core type. */
static bool is_of_own_type(const struct pfmx_cpu *cpu, const struct pfmx_pmu *pmu)
{
    struct pfmx_cpu any_of_type = *cpu;

    any_of_type.native_model = UINT_MAX;
    return pfmx_is_own_core(&any_of_type, pmu);
}

/* A PMU stays unless the thread is known not to run on it. */
static size_t confine_hybrid(const struct machine *machine, const struct pfmx_cpu *cpu,
                             struct pfmx_match *matches, size_t count)
{
    size_t allowed = 0, kept = 0, listed[PFMX_MAX_MATCHES];
    bool one_type = false;

    for (size_t i = 0; i < machine->words; i++)
        allowed += count_bits(machine->allowed[i]);
    if (allowed == 0)
        return count;
    for (size_t i = 0; i < count; i++) {
        /* A thread with one CPU is on the core that it has just asked. */
        listed[i] = allowed > 1 ? allowed_cpus_of(machine, matches[i].pmu) : 0;
        one_type |= listed[i] == allowed && is_of_own_type(cpu, matches[i].pmu);
    }
    for (size_t i = 0; i < count; i++)
        if (pfmx_is_own_core(cpu, matches[i].pmu) ||
            (listed[i] > 0 && (!one_type || is_of_own_type(cpu, matches[i].pmu))))
            matches[kept++] = matches[i];
    return kept ? kept : count;
}

/* The whole lines at the start of a file of /proc. */
static bool read_proc(const char *root, const char *name, char *text, size_t size)
{
    char path[512];

    snprintf(path, sizeof path, "%s/proc/%s", root, name);
    if (!pfmx_read_file_start(path, text, size))
        return false;

    char *last = strrchr(text, '\n');

    if (strlen(text) == size - 1)
        *(last ? last : text) = '\0';
    return true;
}

struct pfmx_cpu pfmx_cpu_of_proc(enum pfmx_vendor vendor, const char *root)
{
    char text[CPUINFO_SIZE];
    struct pfmx_cpu cpu =
        pfmx_cpu_of_cpuinfo(vendor, read_proc(root, "cpuinfo", text, sizeof text) ? text : "");

    if (vendor == PFMX_VENDOR_S390 && read_proc(root, "service_levels", text, sizeof text))
        cpu.lacks_counter_sets = !pfmx_shows_counter_sets(text);
    return cpu;
}

/* If one core has no table there is no match, lest another's be taken for the only one. */
struct arm_cores {
    struct pfmx_match *matches;
    size_t count;
    bool has_any, has_unknown;
};

static void add_arm_core(struct arm_cores *cores, struct pfmx_cpu core)
{
    struct pfmx_match found[PFMX_MAX_MATCHES];

    cores->has_any = true;
    if (pfmx_detect(&core, found) > 0)
        cores->count = pfmx_add_match(cores->matches, cores->count, found);
    else
        cores->has_unknown = true;
}

/* A 32-bit kernel has no MIDR in sysfs. */
static NEVER_INLINE void add_cores_of_cpuinfo(const struct machine *machine,
                                              struct arm_cores *cores)
{
    char text[CPUINFO_SIZE];
    unsigned number;

    if (!read_proc(machine->root, "cpuinfo", text, sizeof text))
        return;
    for (const char *rest = text; (rest = pfmx_next_processor(rest, &number));) {
        struct pfmx_cpu core = pfmx_cpu_of_cpuinfo(PFMX_VENDOR_ARM, rest);

        if (core.vendor && is_allowed(machine, number))
            add_arm_core(cores, core);
    }
}

static size_t list_arm_cores(const struct machine *machine, const struct pfmx_cpu *own,
                             struct pfmx_match *matches)
{
    struct arm_cores cores = { .matches = matches };

    for (size_t cpu = 0; cpu < 64 * machine->words; cpu++) {
        char path[512], midr[32];

        if (!is_allowed(machine, cpu))
            continue;
        snprintf(path, sizeof path, "%s/sys/devices/system/cpu/cpu%zu/regs/identification/midr_el1",
                 machine->root, cpu);
        if (pfmx_read_text_file(path, midr, sizeof midr))
            add_arm_core(&cores, pfmx_cpu_of_midr(strtoull(midr, NULL, 16)));
    }
    if (!cores.has_any)
        add_cores_of_cpuinfo(machine, &cores);
    if (!cores.has_any)
        add_arm_core(&cores, *own);
    return cores.has_unknown ? 0 : cores.count;
}

/* An x86 shows the setting in its number of counters. */
static bool must_ask_for_smt(const struct pfmx_match *match)
{
    return match->cpu.vendor == PFMX_VENDOR_S390 ||
           (match->cpu.vendor == PFMX_VENDOR_ARM && match->pmu->fixed != match->pmu->fixed_smt_off);
}

static bool smt_is_off(const char *root)
{
    char path[512], active[8];

    snprintf(path, sizeof path, "%s/sys/devices/system/cpu/smt/active", root);
    return pfmx_read_text_file(path, active, sizeof active) && *active == '0';
}

size_t pfmx_detect_confined(const struct pfmx_cpu *cpu, const char *root, const uint64_t *allowed,
                            size_t words, struct pfmx_match matches[PFMX_MAX_MATCHES])
{
    const struct machine machine = { root, allowed, words };
    size_t count = cpu->vendor == PFMX_VENDOR_ARM ? list_arm_cores(&machine, cpu, matches)
                                                  : pfmx_detect(cpu, matches);

    for (size_t i = 0; i < count; i++)
        if (must_ask_for_smt(&matches[i]))
            matches[i].target.smt_off = smt_is_off(root);
    /* A kernel that takes the model for a hybrid keeps the core type's own folder. */
    if (count == 1 && matches[0].target.sole_core_type)
        matches[0].target.sole_core_type = allowed_cpus_of(&machine, matches[0].pmu) == UNLISTED;
    return count > 1 && cpu->hybrid ? confine_hybrid(&machine, cpu, matches, count) : count;
}

bool pfmx_watchdog_is_on(const char *path)
{
    char setting[32];

    /* A kernel without the file has no watchdog. One that hides the file may have. */
    if (!pfmx_read_text_file(path, setting, sizeof setting))
        return errno != ENOENT;
    return strtol(setting, NULL, 10) != 0;
}

size_t pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match matches[PFMX_MAX_MATCHES])
{
    struct pfmx_cpu own;
    uint64_t allowed[CPU_WORDS] = { 0 };

    if (!matches)
        return 0;
    pfmx_cpu_read(&own);
    if (cpu)
        *cpu = own;
#ifdef __linux__
    /* Should this fail, no CPU is known to be ruled out. */
    if (own.hybrid || own.vendor == PFMX_VENDOR_ARM)
        sched_getaffinity(0, sizeof allowed, (cpu_set_t *)allowed);
#endif

    size_t count = pfmx_detect_confined(&own, "", allowed, COUNT_OF(allowed), matches);
    bool watchdog_off = !pfmx_watchdog_is_on(WATCHDOG_FILE);

    for (size_t i = 0; i < count; i++)
        matches[i].target.watchdog_off = watchdog_off;
    return count;
}
