/* A raw event means something else on another core type, so no type or table is ever guessed. */
#define _GNU_SOURCE

#include "os/perf_event/machine.h"

#include "base/bits.h"
#include "base/lookup.h"
#include "host/file.h"
#include "host/host.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/format.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PATH_SIZE (sizeof DEVICES + NAME_MAX + sizeof "//caps/pmu_name")

/* The one core PMU of POWER, of RISC-V, and of an x86 that Linux does not take for a hybrid. */
#define PLAIN_SOURCE "cpu"

/* IBM Z's, which like that one serves every CPU and lists none. */
#define FACILITY_SOURCE "cpum_cf"

bool pfmx_pe_read_integer(const char *path, int *value)
{
    char text[16], *end;

    if (!pfmx_read_text_file(path, text, sizeof text))
        return false;

    long long number = strtoll(text, &end, strstr(text, "0x") ? 16 : 10);

    if (end == text || end[strspn(end, " \t\r\n")] || number < INT_MIN || number > INT_MAX)
        return false;
    *value = (int)number;
    return true;
}

bool pfmx_pe_read_paranoid(int *level)
{
    return pfmx_pe_read_integer("/proc/sys/kernel/perf_event_paranoid", level);
}

enum pfmx_status pfmx_pe_read_type(const char *folder, uint32_t *type, struct pfmx_error *error)
{
    char path[PATH_SIZE];
    int number;

    snprintf(path, sizeof path, DEVICES "/%s/type", folder);
    if (!pfmx_pe_read_integer(path, &number) || number < 0)
        return pfmx_pe_fail(error, ENODEV, "%s does not give the PMU's type", path);
    *type = (uint32_t)number;
    return PFMX_OK;
}

bool pfmx_pe_watchdog_is_on(void)
{
    return pfmx_watchdog_is_on(WATCHDOG_FILE);
}

static bool serves(const struct pfmx_perf_event_source *source, const uint64_t *cpus)
{
    return !*source->cpus || pfmx_count_listed(source->cpus, cpus, CPU_WORDS) > 0;
}

bool pfmx_pe_serves_caller(const struct pfmx_perf_event_source *source)
{
    uint64_t own[CPU_WORDS] = { 0 };
    unsigned cpu = (unsigned)sched_getcpu();

    if (cpu / 64 < CPU_WORDS)
        own[cpu / 64] = BIT64(cpu % 64);
    return serves(source, own);
}

/* Add the folder if it is a core PMU with a CPU online. Uncore PMUs have `cpumask`, not `cpus`. */
static enum pfmx_status add_source(const char *folder, struct pfmx_perf_event_info *info,
                                   struct pfmx_error *error)
{
    struct pfmx_perf_event_source source = { 0 };
    char path[PATH_SIZE];

    snprintf(path, sizeof path, DEVICES "/%s/cpus", folder);
    if (strcmp(folder, PLAIN_SOURCE) == 0 || strcmp(folder, FACILITY_SOURCE) == 0)
        pfmx_read_text_file("/sys/devices/system/cpu/online", source.cpus, sizeof source.cpus);
    else if (!pfmx_read_text_file(path, source.cpus, sizeof source.cpus) && errno != ENOENT)
        return pfmx_pe_fail(error, errno, "%s cannot be read: %s", path, strerror(errno));
    else if (!*source.cpus)
        return PFMX_OK;
    if (pfmx_pe_read_type(folder, &source.type, error))
        return PFMX_E_SYSTEM;
    if (info->source_count == PFMX_MAX_MATCHES || strlen(folder) >= sizeof source.name)
        return pfmx_set_error(error, PFMX_E_LIMIT,
                              "%s is one core PMU too many, or too long a name", folder);
    memcpy(source.name, folder, strlen(folder) + 1);
    info->sources[info->source_count++] = source;
    return PFMX_OK;
}

/* Only an x86 can say by itself that it has one core type. */
static enum pfmx_status assume_plain_source(const struct pfmx_cpu *cpu,
                                            struct pfmx_perf_event_info *info,
                                            struct pfmx_error *error)
{
    int paranoid;

    /* On a kernel with the perfmon2 patch, perf_event_open's number may be one of its calls. */
    if (!pfmx_pe_read_paranoid(&paranoid)) {
        pfmx_pe_fail(error, ENOSYS, "neither sysfs nor procfs shows perf_event");
        pfmx_add_remedy(error, "Mount them, and use a kernel built with CONFIG_PERF_EVENTS");
        return PFMX_E_SYSTEM;
    }
    if (!cpu->has_leaves || cpu->hybrid) {
        pfmx_pe_fail(error, ENODEV, "the PMU's type is not known, as " DEVICES " cannot be read");
        pfmx_add_remedy(error, "Mount sysfs on /sys");
        return PFMX_E_SYSTEM;
    }
    info->sources[info->source_count++] =
        (struct pfmx_perf_event_source){ .name = PLAIN_SOURCE, .type = PERF_TYPE_RAW };
    return PFMX_OK;
}

static enum pfmx_status list_sources(const struct pfmx_cpu *cpu, struct pfmx_perf_event_info *info,
                                     struct pfmx_error *error)
{
    struct dirent **entries;
    int count = scandir(DEVICES, &entries, NULL, alphasort);
    enum pfmx_status status = PFMX_OK;

    if (count < 0 && (errno == ENOENT || errno == EACCES))
        return assume_plain_source(cpu, info, error);
    if (count < 0)
        return pfmx_pe_fail(error, errno, DEVICES " cannot be read: %s", strerror(errno));
    for (int i = 0; i < count; i++) {
        if (!status)
            status = add_source(entries[i]->d_name, info, error);
        free(entries[i]);
    }
    free(entries);
    return status;
}

static bool is_pmuv3(const char *folder)
{
    return strncmp(folder, "armv8_", 6) == 0 || strncmp(folder, "armv9_", 6) == 0;
}

/* On Arm a folder's name tells its driver, and another driver means other event numbers. */
static bool drives_arm_core(const char *folder, const struct pfmx_pmu *pmu)
{
    return is_pmuv3(folder)
               ? is_pmuv3(pfmx_names + pmu->linux_names)
               : pfmx_find_folder(pmu, (struct span){ folder, strlen(folder) }) != NOT_FOUND;
}

bool pfmx_pe_has_fallback_driver(const struct pfmx_perf_event_source *source)
{
    char path[PATH_SIZE], name[32];

    snprintf(path, sizeof path, DEVICES "/%s/caps/pmu_name", source->name);
    return pfmx_read_text_file(path, name, sizeof name) && pfmx_spells(word_at(name), "ISAv3");
}

/* Folders are numbered in no fixed order under ACPI, so the CPUs' own identities decide. */
static struct pfmx_match match_arm(const struct pfmx_perf_event_source *source)
{
    const struct pfmx_cpu any_core = { .vendor = PFMX_VENDOR_ARM };
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    uint64_t cpus[CPU_WORDS] = { 0 };

    pfmx_add_ranges(source->cpus, cpus, CPU_WORDS);

    size_t count = pfmx_detect_confined(&any_core, "", cpus, CPU_WORDS, matches);

    /* Some device trees give unlike cores one PMU, which leaves the events that all share. */
    if (count > 1 && drives_arm_core(source->name, matches[0].pmu))
        count = pfmx_detect(&any_core, matches);
    return count == 1 && drives_arm_core(source->name, matches[0].pmu) ? matches[0]
                                                                       : (struct pfmx_match){ 0 };
}

static unsigned core_type_of(const struct pfmx_pmu *pmu)
{
    const struct cpu_row *row = pfmx_cpus;

    while (&pfmx_pmus[row->pmu] != pmu)
        row++;
    return row->core_type;
}

/* A kernel that has no folder for one of two PMUs of a core type puts both under the other's. */
static bool may_hide_sibling(const struct pfmx_match *matches, size_t count,
                             const struct pfmx_pmu *pmu)
{
    for (size_t i = 0; i < count; i++) {
        char path[PATH_SIZE];
        int type;

        snprintf(path, sizeof path, DEVICES "/%s/type", pfmx_names + matches[i].pmu->folder);
        if (core_type_of(matches[i].pmu) == core_type_of(pmu) && !pfmx_pe_read_integer(path, &type))
            return true;
    }
    return false;
}

static struct pfmx_match match_by_name(const struct pfmx_perf_event_source *source,
                                       const struct pfmx_cpu *cpu, const struct pfmx_pmu *named)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    size_t count = pfmx_detect(cpu, matches);
    struct span folder = { source->name, strlen(source->name) };
    bool plain = strcmp(source->name, PLAIN_SOURCE) == 0;

    if (cpu->vendor == PFMX_VENDOR_POWER && pfmx_pe_has_fallback_driver(source))
        return (struct pfmx_match){ 0 };
    if (count == 1 && (matches[0].fallback || !cpu->hybrid))
        return matches[0];
    for (size_t i = 0; i < count; i++) {
        const struct pfmx_pmu *pmu = matches[i].pmu;

        if (!plain && pfmx_find_folder(pmu, folder) != NOT_FOUND &&
            !may_hide_sibling(matches, count, pmu))
            return matches[i];
    }
    /* The folder may stand for several core types. The caller's word counts only for its own. */
    for (size_t i = 0; i < count; i++)
        if (matches[i].pmu == named && pfmx_pe_serves_caller(source) &&
            (!cpu->hybrid || pfmx_is_own_core(cpu, named)))
            return matches[i];
    return (struct pfmx_match){ 0 };
}

static enum pfmx_status find_sources(const struct pfmx_pmu *named,
                                     struct pfmx_perf_event_info *info, struct pfmx_error *error)
{
    struct pfmx_match *first = &info->sources[0].match;
    struct pfmx_cpu cpu;

    pfmx_cpu_read(&cpu);

    enum pfmx_status status = list_sources(&cpu, info, error);

    for (unsigned i = 0; i < info->source_count; i++) {
        struct pfmx_perf_event_source *source = &info->sources[i];

        source->match =
            cpu.vendor == PFMX_VENDOR_ARM ? match_arm(source) : match_by_name(source, &cpu, named);
    }
    /* On a model that no table lists, the caller may know which one is near enough. */
    if (named && named != first->pmu && info->source_count == 1 && first->fallback &&
        named->config_bits && pfmx_share_a_vendor(named, first->pmu) &&
        (cpu.vendor != PFMX_VENDOR_ARM || drives_arm_core(info->sources[0].name, named))) {
        *first = (struct pfmx_match){ .pmu = named, .cpu = cpu };
        pfmx_fit_extensions(first);
    }
    return status;
}

static void find_target_cpus(const struct pfmx_perf_event_request *request,
                             uint64_t cpus[CPU_WORDS])
{
    memset(cpus, 0, CPU_WORDS * sizeof *cpus);
    if (!(request->flags & PFMX_PERF_EVENT_SYSTEM_WIDE)) {
        /* If the thread does not exist, opening will say so. */
        if (sched_getaffinity(request->target, CPU_WORDS * sizeof *cpus, (cpu_set_t *)cpus))
            memset(cpus, 0xff, CPU_WORDS * sizeof *cpus);
    } else if (request->target / 64 < CPU_WORDS) {
        cpus[request->target / 64] = BIT64(request->target % 64);
    }
}

enum pfmx_status pfmx_pe_survey(const struct pfmx_pmu *named,
                                const struct pfmx_perf_event_request *request,
                                struct pfmx_perf_event_info *info, struct pfmx_error *error)
{
    uint64_t cpus[CPU_WORDS];
    unsigned serving = 0, kept = 0;

    if (named && named->unit) {
        pfmx_set_error(error, PFMX_E_PMU, "%s is a unit, and `pmu` chooses a core type",
                       pfmx_names + named->name);
        pfmx_add_remedy(error, "Leave it NULL, and write %s:: before the event",
                        pfmx_names + named->name);
        return PFMX_E_PMU;
    }
    *info = (struct pfmx_perf_event_info){ .watchdog = pfmx_pe_watchdog_is_on() };
    info->has_paranoid = pfmx_pe_read_paranoid(&info->paranoid);

    enum pfmx_status status = find_sources(named, info, error);

    if (status || info->source_count == 0)
        return status;
    if (request)
        find_target_cpus(request, cpus);
    for (unsigned i = 0; i < info->source_count; i++) {
        struct pfmx_perf_event_source *source = &info->sources[i];

        if (request && !serves(source, cpus))
            continue;
        serving++;
        if (named && source->match.pmu != named)
            continue;
        source->match.target.watchdog_off = !info->watchdog;
        source->match.target.sole_core_type = strcmp(source->name, PLAIN_SOURCE) == 0;
        pfmx_pe_read_formats(source);
        memmove(&info->sources[kept++], source, sizeof *source);
    }
    info->source_count = kept;
    if (request && !serving)
        return pfmx_pe_fail(error, ENODEV, "%s %d is on no CPU that is online and has a PMU",
                            request->flags & PFMX_PERF_EVENT_SYSTEM_WIDE ? "target CPU" : "thread",
                            request->target);
    if (named && !kept)
        return pfmx_set_error(error, PFMX_E_PMU,
                              "%s no core that is known to have the PMU %s, and another would "
                              "count the wrong events",
                              request ? "the target runs on" : "this machine has",
                              pfmx_names + named->name);
    return PFMX_OK;
}

enum pfmx_status pfmx_perf_event_survey(const struct pfmx_pmu *pmu,
                                        struct pfmx_perf_event_info *info, struct pfmx_error *error)
{
    struct pfmx_perf_event_info found;

    if (!info)
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "info is NULL");

    enum pfmx_status status = pfmx_pe_survey(pmu, NULL, &found, error);

    if (!status)
        *info = found;
    return status;
}

/* Linux gives a hybrid's P-cores the raw type. */
const struct pfmx_perf_event_source *pfmx_pe_source_at(const struct pfmx_perf_event_info *info,
                                                       unsigned position)
{
    unsigned raw = 0;

    for (unsigned i = 0; i < info->source_count; i++)
        raw = info->sources[i].type == PERF_TYPE_RAW ? i : raw;
    return &info->sources[position == 0 ? raw : position - (position <= raw)];
}

/* ACPI's folders are the common name and a number, which says nothing of the core. */
static bool is_numbered(const struct pfmx_pmu *pmu, const char *folder)
{
    size_t length = strlen(pfmx_names + pmu->any_folder);

    return !pmu->folder && strncmp(folder, pfmx_names + pmu->any_folder, length) == 0 &&
           folder[length];
}

bool pfmx_pe_answers_to(const struct pfmx_perf_event_source *source, const char *folder)
{
    return !folder || !is_numbered(source->match.pmu, folder) ||
           !is_numbered(source->match.pmu, source->name) || strcmp(folder, source->name) == 0;
}
