/* The kernel's own word on events: what its events/ folders say, and what it counts. */
#define _GNU_SOURCE

#include "base/bits.h"
#include "host/file.h"
#include "host/host.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/format.h"
#include "os/perf_event/list.h"
#include "os/perf_event/machine.h"

#include <perfmon/pfmx_verify.h>

#include <dirent.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS ", \t\r\n"

/* A term is a whole field, or the name of a file in format/. One without a value stands for 1. */
static bool add_term(const char *folder, char *term, struct pfmx_perf_event_name *name)
{
    static const char *const fields[] = { "config", "config1", "config2" };
    uint64_t *words[] = { &name->config, &name->config1, &name->config2 }, value = 1;
    char *number = strchr(term, '='), *end;

    if (number) {
        *number++ = '\0';
        errno = 0;
        value = strtoull(number, &end, 0);
        if (errno || end == number || *end)
            return false;
    }
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        uint64_t bits = strcmp(term, fields[i]) == 0 ? UINT64_MAX
                                                     : pfmx_pe_read_format(folder, term, fields[i]);

        if (bits)
            return deposit(words[i], bits, value);
    }
    return false;
}

static void read_name(const char *folder, const char *file, struct pfmx_perf_event_name *name)
{
    char path[sizeof DEVICES + 512], terms[sizeof name->terms], *rest;
    int scale = 1;

    snprintf(name->name, sizeof name->name, "%s", file);
    snprintf(path, sizeof path, DEVICES "/%s/events/%s", folder, file);
    if (!pfmx_read_text_file(path, terms, sizeof terms))
        return;
    snprintf(name->terms, sizeof name->terms, "%s", terms);
    for (char *term = strtok_r(terms, SEPARATORS, &rest); term;
         term = strtok_r(NULL, SEPARATORS, &rest))
        if (!(name->understood = add_term(folder, term, name)))
            return;
    snprintf(path, sizeof path, DEVICES "/%s/events/%s.scale", folder, file);
    if (pfmx_read_file_start(path, terms, sizeof terms) &&
        (!pfmx_pe_read_integer(path, &scale) || scale < 1))
        name->understood = false;
    name->scale = (uint32_t)scale;
}

enum pfmx_status pfmx_perf_event_names(const struct pfmx_perf_event_source *source,
                                       struct pfmx_perf_event_name **names, size_t *count,
                                       struct pfmx_error *error)
{
    char path[sizeof DEVICES + 128];
    struct dirent **entries = NULL;
    size_t kept = 0;

    if (!source || !names || !count)
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "the source, names or count is NULL");
    snprintf(path, sizeof path, DEVICES "/%s/events", source->name);

    int found = scandir(path, &entries, NULL, alphasort);

    if (found < 0 && errno != ENOENT)
        return pfmx_pe_fail(error, errno, "%s cannot be read: %s", path, strerror(errno));

    struct pfmx_perf_event_name *list = calloc(found > 0 ? (size_t)found : 1, sizeof *list);

    for (int i = 0; i < found; i++) {
        /* A file with a dot says more of an event, as its scale or unit. */
        if (list && !strchr(entries[i]->d_name, '.'))
            read_name(source->name, entries[i]->d_name, &list[kept++]);
        free(entries[i]);
    }
    free(entries);
    if (!list)
        return pfmx_pe_fail(error, ENOMEM, "there is no memory for the names in %s", path);
    *names = list;
    *count = kept;
    return PFMX_OK;
}

static enum pfmx_status count_group(const struct group *group, void (*work)(void),
                                    struct pfmx_perf_event_count *counts, struct pfmx_error *error)
{
    struct reading reading;
    int fds[PFMX_MAX_EVENTS];
    unsigned refused;

    if (!pfmx_pe_open_group(group, fds, &refused))
        return pfmx_pe_fail(error, errno, "the kernel refuses config %#llx, config1 %#llx: %s",
                            (unsigned long long)group->attrs[refused].known.config,
                            (unsigned long long)group->attrs[refused].known.config1,
                            strerror(errno));

    bool answered = pfmx_pe_switch(fds[0], true);

    if (answered && work)
        work();
    answered = answered && pfmx_pe_switch(fds[0], false) &&
               pfmx_pe_read_leader(fds[0], group->count, &reading);
    pfmx_pe_close_group(fds, group->count);
    if (!answered)
        return pfmx_pe_fail(error, errno, "the kernel gives no count: %s", strerror(errno));
    for (unsigned i = 0; i < group->count; i++)
        counts[i] = (struct pfmx_perf_event_count){ .value = reading.values[i],
                                                    .enabled = reading.enabled,
                                                    .running = reading.running };
    return PFMX_OK;
}

static enum pfmx_status count_on_source(const struct group *group, void (*work)(void),
                                        struct pfmx_perf_event_count *counts,
                                        struct pfmx_error *error)
{
    uint64_t allowed[CPU_WORDS], chosen[CPU_WORDS] = { 0 };

    if (!*group->source->cpus)
        return count_group(group, work, counts, error);
    if (sched_getaffinity(0, sizeof allowed, (cpu_set_t *)allowed))
        return pfmx_pe_fail(error, errno, "the thread's CPUs are not known: %s", strerror(errno));
    pfmx_add_ranges(group->source->cpus, chosen, CPU_WORDS);
    for (size_t i = 0; i < CPU_WORDS; i++)
        chosen[i] &= allowed[i];
    if (memcmp(chosen, allowed, sizeof chosen) == 0)
        return count_group(group, work, counts, error);
    if (sched_setaffinity(0, sizeof chosen, (cpu_set_t *)chosen))
        return pfmx_set_error(error, PFMX_E_PMU, "the thread may not run on CPUs %s",
                              group->source->cpus);

    enum pfmx_status status = count_group(group, work, counts, error);
    int cause = errno;

    sched_setaffinity(0, sizeof allowed, (cpu_set_t *)allowed);
    errno = cause;
    return status;
}

enum pfmx_status pfmx_perf_event_trial(const struct pfmx_perf_event_source *source,
                                       const struct perf_event_attr *attrs, size_t size,
                                       size_t count, void (*work)(void),
                                       struct pfmx_perf_event_count *counts,
                                       struct pfmx_error *error)
{
    struct group group = { .source = source, .count = (unsigned)count };

    if (!source || !attrs || !counts || count == 0 || count > PFMX_MAX_EVENTS)
        return pfmx_set_error(error, PFMX_E_ARGUMENT,
                              "a pointer is NULL, or there are not 1 to %d attrs", PFMX_MAX_EVENTS);
    if (size < PERF_ATTR_SIZE_VER0)
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "no perf_event_attr has %zu bytes", size);
    for (size_t i = 0; i < count; i++) {
        const char *attr = (const char *)attrs + i * size;

        for (size_t byte = sizeof *group.attrs; byte < size; byte++)
            if (attr[byte])
                return pfmx_set_error(error, PFMX_E_LIMIT, "attr %zu sets a field past config3", i);
        memset(&group.attrs[i], 0, sizeof *group.attrs);
        memcpy(&group.attrs[i], attr, size < sizeof *group.attrs ? size : sizeof *group.attrs);
        group.attrs[i].known.size = sizeof *group.attrs;
    }
    return count_on_source(&group, work, counts, error);
}
