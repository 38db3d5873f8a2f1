/* What the kernel shows in sysfs, procfs and /dev. */
#include <stdio.h>

#include "state.h"

#define SYSFS "/sys/kernel/perfmon/"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_simulated_path(const char *path)
{
    return starts_with(path, "/sys/kernel") || starts_with(path, "/sys/class/perfmon") ||
           starts_with(path, "/dev/perfmon") || starts_with(path, "/proc/perfmon") ||
           strcmp(path, "/proc/devices") == 0;
}

static bool is_address_file(const char *name, const char *kind, unsigned number)
{
    char wanted[32];

    snprintf(wanted, sizeof wanted, "pmu_desc/%s%u/addr", kind, number);
    return sim.kernel.publishes_addresses && strcmp(name, wanted) == 0;
}

static int pmu_file(const char *name, char *text, size_t size)
{
    const struct pmu *pmu = booted_pmu();

    if (!sim.pmu_module_loaded)
        return -ENOENT;
    if (strcmp(name, "pmu_desc/model") == 0 && sim.version > 220)
        return snprintf(text, size, "%s\n", pmu->model);
    for (const struct pmc_description *pmc = pmu->pmcs; pmc->address; pmc++) {
        if (is_address_file(name, "pmc", pmc->number))
            return snprintf(text, size, "%#x\n", pmc->address);
    }
    for (const struct pmd_description *pmd = pmu->pmds; pmd->address; pmd++) {
        if (is_address_file(name, "pmd", pmd->number))
            return snprintf(text, size, "%#x\n", pmd->address);
    }
    return -ENOENT;
}

static int sysfs_file(const char *name, char *text, size_t size)
{
    const struct sim_kernel *kernel = &sim.kernel;

    if (!*name || strcmp(name, "formats") == 0)
        return 0;
    if (strcmp(name, "version") == 0)
        return kernel->version_error ? -kernel->version_error
                                     : snprintf(text, size, "%s\n", kernel->version);
    if (strcmp(name, "syscall") == 0 && kernel->publishes_base)
        return snprintf(text, size, "%ld\n", kernel->base);
    if (strcmp(name, "pmu_model") == 0 && sim.version == 220)
        return snprintf(text, size, "%s\n", booted_pmu()->model);
    if (strcmp(name, "task_sessions_count") == 0)
        return snprintf(text, size, "%u\n", loaded_contexts(0));
    if (strcmp(name, "sys_sessions_count") == 0)
        return snprintf(text, size, "%u\n", loaded_contexts(FL_SYSTEM));
    for (size_t i = 0; i < COUNT(kernel->formats) && kernel->formats[i]; i++) {
        if (starts_with(name, "formats/") &&
            strcmp(name + strlen("formats/"), kernel->formats[i]) == 0)
            return 0;
    }
    return pmu_file(name, text, size);
}

/* Return the length of the text; 0 for a folder or a device. */
int file_contents(const char *path, char *text, size_t size)
{
    const struct sim_kernel *kernel = &sim.kernel;
    bool kernel_is_v20 = kernel->version && strcmp(kernel->version, "2.0") == 0;

    if (strcmp(path, "/proc/devices") == 0)
        return snprintf(text, size, "Character devices:\n  1 mem\n%s\nBlock devices:\n  8 sd\n",
                        kernel->has_device ? "253 perfmon\n" : "");
    if (strcmp(path, "/proc/perfmon") == 0 && kernel_is_v20)
        return snprintf(text, size,
                        "perfmon version           : 2.0\nmodel                     : %s\n",
                        booted_pmu()->model);
    if (strcmp(path, "/dev/perfmonctl") == 0 && kernel->has_device)
        return -kernel->device_error;
    if (kernel->without_sysfs)
        return -ENOENT;
    if (strcmp(path, "/sys/kernel") == 0)
        return 0;
    if (starts_with(path, SYSFS) && kernel->version && !kernel_is_v20)
        return sysfs_file(path + strlen(SYSFS), text, size);
    return -ENOENT;
}
