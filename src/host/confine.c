/* Which core types the calling thread may run on. A core describes only itself. */
#define _GNU_SOURCE

#include "core/bits.h"
#include "core/table.h"
#include "host/host.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CPUS 8192

struct machine {
    const char *root;
    const uint64_t *allowed;
    size_t words;
};

static bool is_allowed(const struct machine *machine, size_t cpu)
{
    return cpu / 64 < machine->words && machine->allowed[cpu / 64] >> cpu % 64 & 1;
}

/* False only if Linux lists the PMU's CPUs and the thread may run on none of them. */
static bool may_run_on(const struct machine *machine, const struct pfmx_pmu *pmu)
{
    const char *names = pfmx_names + pmu->linux_names;
    char path[512], list[4096];
    unsigned first, last;

    snprintf(path, sizeof path, "%s/bus/event_source/devices/%.*s/cpus", machine->root,
             (int)strcspn(names, " "), names);
    if (!pfmx_read_text_file(path, list, sizeof list))
        return true;
    for (const char *cursor = list; pfmx_next_range(&cursor, &first, &last);)
        for (unsigned cpu = first; cpu <= last; cpu++)
            if (is_allowed(machine, cpu))
                return true;
    return false;
}

static size_t confine_hybrid(const struct machine *machine, const struct pfmx_cpu *cpu,
                             struct pfmx_match *matches, size_t count)
{
    size_t allowed = 0, kept = 0;

    for (size_t i = 0; i < machine->words; i++)
        allowed += count_bits(machine->allowed[i]);
    for (size_t i = 0; i < count; i++)
        if (allowed == 0 || pfmx_is_own_core(cpu, matches[i].pmu) ||
            (allowed > 1 && may_run_on(machine, matches[i].pmu)))
            matches[kept++] = matches[i];
    return kept ? kept : count;
}

static size_t add_arm_cores(const struct machine *machine, struct pfmx_match *matches, size_t count)
{
    for (size_t cpu = 0; cpu < 64 * machine->words && count < PFMX_MAX_MATCHES; cpu++) {
        char path[512], midr[32];
        struct pfmx_match found[PFMX_MAX_MATCHES];
        size_t known = 0;

        if (!is_allowed(machine, cpu))
            continue;
        snprintf(path, sizeof path, "%s/devices/system/cpu/cpu%zu/regs/identification/midr_el1",
                 machine->root, cpu);
        if (!pfmx_read_text_file(path, midr, sizeof midr))
            continue;

        struct pfmx_cpu core = pfmx_cpu_of_midr(strtoull(midr, NULL, 16));

        if (pfmx_detect(&core, found) == 0)
            continue;
        while (known < count && matches[known].pmu != found->pmu)
            known++;
        if (known == count)
            matches[count++] = *found;
    }
    return count;
}

size_t pfmx_detect_confined(const struct pfmx_cpu *cpu, const char *root, const uint64_t *allowed,
                            size_t words, struct pfmx_match matches[PFMX_MAX_MATCHES])
{
    const struct machine machine = { root, allowed, words };
    size_t count = cpu->vendor == PFMX_VENDOR_ARM ? add_arm_cores(&machine, matches, 0) : 0;

    if (count == 0)
        count = pfmx_detect(cpu, matches);
    return count > 1 && cpu->hybrid ? confine_hybrid(&machine, cpu, matches, count) : count;
}

size_t pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match matches[PFMX_MAX_MATCHES])
{
    struct pfmx_cpu own;
    uint64_t allowed[MAX_CPUS / 64] = { 0 };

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
    return pfmx_detect_confined(&own, "/sys", allowed, COUNT_OF(allowed), matches);
}
