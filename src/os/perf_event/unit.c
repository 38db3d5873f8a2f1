/* Read only when a list has a unit's event, so that lists of core events do not pay for it. */
#define _GNU_SOURCE

#include "os/perf_event/unit.h"

#include "base/lookup.h"
#include "host/file.h"
#include "host/host.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/format.h"
#include "os/perf_event/list.h"
#include "os/perf_event/machine.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER_SIZE sizeof((struct pfmx_perf_event_box){ 0 }.folder)
#define PATH_SIZE   (sizeof DEVICES + FOLDER_SIZE + sizeof "//caps/zen4_ibs_extensions")

/* Linux's name for a unit that it knows only from the discovery tables. */
#define UNNAMED "uncore_type_"

/* Its driver for those writes the code, one byte of unit mask, edge, invert and the threshold. */
#define UNNAMED_BITS UINT64_C(0xff84ffff)

struct boxes {
    struct pfmx_perf_event_box *all;
    size_t count;
};

const struct pfmx_pmu *pfmx_pe_unit_at(const struct pfmx_perf_event_info *info, size_t index)
{
    const struct pfmx_match *match = &pfmx_pe_source_at(info, 0)->match;

    /* Events outside the cores change with every model, so an unknown one has none. */
    return info->source_count && match->pmu && !match->fallback ? pfmx_unit_at(match->pmu, index)
                                                                : NULL;
}

/* A box's folder is the stem, "_" and digits. Linux leaves the number out if there is one box. */
static bool is_box_of(const char *folder, const char *stem, uint32_t *box)
{
    if (strncmp(folder, stem, strlen(stem)) != 0 || strlen(folder) >= FOLDER_SIZE)
        return false;

    const char *rest = folder + strlen(stem);
    size_t digits = *rest == '_' ? strspn(rest + 1, "0123456789") : 0;

    if (*rest && (digits == 0 || digits > 9 || rest[1 + digits]))
        return false;
    *box = *rest ? (uint32_t)strtoul(rest + 1, NULL, 10) : 0;
    return true;
}

static enum pfmx_status append(struct boxes *boxes, const struct pfmx_perf_event_box *box,
                               struct pfmx_error *error)
{
    /* The array doubles whenever its count is a power of two. */
    if ((boxes->count & (boxes->count - 1)) == 0) {
        void *more = realloc(boxes->all, (boxes->count ? 2 * boxes->count : 1) * sizeof *box);

        if (!more)
            return pfmx_pe_fail(error, ENOMEM, "there is no memory to list the boxes");
        boxes->all = more;
    }
    boxes->all[boxes->count++] = *box;
    return PFMX_OK;
}

static int by_number(const void *a, const void *b)
{
    const struct pfmx_perf_event_box *left = a, *right = b;

    return (left->box > right->box) - (left->box < right->box);
}

/* Append each folder of that stem, with no type or CPU yet. */
static enum pfmx_status scan(const char *stem, struct boxes *folders, struct pfmx_error *error)
{
    struct dirent **entries;
    int count = scandir(DEVICES, &entries, NULL, NULL);
    enum pfmx_status status = PFMX_OK;

    if (count < 0)
        return pfmx_pe_fail(error, errno,
                            "only sysfs shows the units, and " DEVICES " cannot be read: %s",
                            strerror(errno));
    for (int i = 0; i < count; i++) {
        struct pfmx_perf_event_box box = { 0 };

        if (!status && is_box_of(entries[i]->d_name, stem, &box.box)) {
            memcpy(box.folder, entries[i]->d_name, strlen(entries[i]->d_name));
            status = append(folders, &box, error);
        }
        pfmx_pe_free(entries[i]);
    }
    pfmx_pe_free(entries);
    return status;
}

static enum pfmx_status keep_box(const struct pfmx_pmu *unit, uint32_t box, struct boxes *folders,
                                 struct pfmx_error *error)
{
    for (size_t i = 0; i < folders->count; i++) {
        if (folders->all[i].box == box) {
            folders->all[0] = folders->all[i];
            folders->count = 1;
            return PFMX_OK;
        }
    }
    pfmx_pe_fail(error, ENODEV, "this machine has no box %u of %s", (unsigned)box,
                 pfmx_names + unit->name);
    pfmx_add_remedy(error, "Its %zu are numbered from %u to %u, perhaps with gaps", folders->count,
                    (unsigned)folders->all[0].box, (unsigned)folders->all[folders->count - 1].box);
    return PFMX_E_SYSTEM;
}

/* The folders that an event is for, by number. There is at least one, unless this fails. */
static enum pfmx_status find_folders(const struct pfmx_pmu *unit,
                                     const struct pfmx_encoding *encoding, struct boxes *folders,
                                     struct pfmx_error *error)
{
    struct pfmx_pmu_info about;
    char unnamed[FOLDER_SIZE];

    if (!unit->folder) {
        pfmx_set_error(error, PFMX_E_UNSUPPORTED, "Linux has no driver for this unit");
        return PFMX_E_UNSUPPORTED;
    }

    enum pfmx_status status = scan(pfmx_names + unit->folder, folders, error);

    if (!status && folders->count == 0 && !pfmx_pmu_info(unit, NULL, &about) &&
        about.discovery_type != PFMX_NONE) {
        snprintf(unnamed, sizeof unnamed, UNNAMED "%u", (unsigned)about.discovery_type);
        status = scan(unnamed, folders, error);
    }
    if (status)
        return status;
    if (folders->count == 0) {
        pfmx_pe_fail(error, ENODEV, "this kernel does not show the unit %s: " DEVICES " has no %s",
                     pfmx_names + unit->name, pfmx_names + unit->folder);
        pfmx_add_remedy(error, "Its driver may not be loaded or may be older than the processor, "
                               "or a hypervisor or the firmware may hide the unit");
        return PFMX_E_SYSTEM;
    }
    qsort(folders->all, folders->count, sizeof *folders->all, by_number);
    return encoding->has_box ? keep_box(unit, encoding->box, folders, error) : PFMX_OK;
}

/* Append the box once for each CPU of its cpumask, which has one for each socket or die. */
static enum pfmx_status add_cpus(struct pfmx_perf_event_box box, struct boxes *boxes,
                                 struct pfmx_error *error)
{
    enum pfmx_status status = pfmx_pe_read_type(box.folder, &box.type, error);
    char path[PATH_SIZE], text[4097];
    const char *cursor = text;
    unsigned first, last, lowest = 0;

    if (status)
        return status;
    snprintf(path, sizeof path, DEVICES "/%s/cpumask", box.folder);
    if (!pfmx_read_text_file(path, text, sizeof text))
        return pfmx_pe_fail(error, ENODEV, "%s cannot be read: %s", path, strerror(errno));
    while (!status && cursor[strspn(cursor, " \t\r\n")]) {
        if (!pfmx_next_range(&cursor, &first, &last) || first < lowest || last < first ||
            last >= 64 * CPU_WORDS)
            return pfmx_pe_fail(error, ENODEV, "%s is not a list of CPUs", path);
        for (box.cpu = (int)first; !status && box.cpu <= (int)last; box.cpu++)
            status = append(boxes, &box, error);
        lowest = last + 1;
    }
    return status;
}

enum pfmx_status pfmx_perf_event_boxes(const struct pfmx_request *request, size_t index,
                                       struct pfmx_perf_event_box **boxes, size_t *count,
                                       struct pfmx_error *error)
{
    if (!request || index >= request->count || !boxes || !count)
        return pfmx_set_error(error, PFMX_E_ARGUMENT,
                              "an argument is NULL, or there is no such member");

    const struct pfmx_member *member = &request->members[index];
    const struct pfmx_pmu *pmu = request->parts[member->part].pmu;
    struct boxes folders = { 0 }, found = { 0 };
    enum pfmx_status status =
        is_socket_wide(pmu) ? find_folders(pmu, &member->encoding, &folders, error) : PFMX_OK;

    for (size_t i = 0; !status && i < folders.count; i++)
        status = add_cpus(folders.all[i], &found, error);
    if (!status && folders.count > 0 && found.count == 0)
        status =
            pfmx_pe_fail(error, ENODEV, "no CPU that can read %s is online", folders.all[0].folder);
    pfmx_pe_free(folders.all);
    if (status) {
        pfmx_pe_free(found.all);
        return pfmx_pe_blame(status, request, member, error);
    }
    *boxes = found.all;
    *count = found.count;
    return PFMX_OK;
}

/* Linux masks an uncore event without complaint. Older kernels know less of the unit mask. */
static enum pfmx_status check_box(const struct pfmx_pmu *unit, const char *folder,
                                  const struct pfmx_perf *perf, struct pfmx_error *error)
{
    bool unnamed = strncmp(folder, UNNAMED, strlen(UNNAMED)) == 0;
    uint64_t umask = pfmx_pe_read_format(folder, "umask", "config");
    uint64_t dropped = perf->config & (unnamed ? ~UNNAMED_BITS
                                       : umask ? unit->umask_bits & ~(umask | FIRST_UMASK)
                                               : 0);

    if (!dropped && !(unnamed && perf->config1))
        return PFMX_OK;
    pfmx_set_error(
        error, PFMX_E_UNSUPPORTED, "this kernel would drop bits %#llx of %s: %s %s",
        (unsigned long long)(dropped ? dropped : perf->config1), dropped ? "config" : "config1",
        unnamed ? "it has only a generic driver for" : "they are not in format/umask of", folder);
    pfmx_add_remedy(error, "Use a kernel that knows the processor");
    return PFMX_E_UNSUPPORTED;
}

static bool uses(const struct pfmx_pmu *unit, const struct pfmx_perf *perf, const char *name)
{
    enum modifier id = pfmx_find_modifier(unit, (struct span){ name, strlen(name) });

    if (id == MOD_LATENCY)
        return perf->config1;
    return id != MOD_COUNT && perf->config & modifier_bits(unit, id);
}

/* A kernel that lacks one of IBS's filters may ignore it, and sample everything. */
static enum pfmx_status check_sampler(const struct pfmx_pmu *unit, const char *folder,
                                      const struct pfmx_perf *perf, struct pfmx_error *error)
{
    static const struct {
        const char *modifier, *file;
    } filters[] = { { "ldlat", "ldlat" }, { "l3missonly", "zen4_ibs_extensions" } };

    if (!perf->sample_period) {
        pfmx_set_error(error, PFMX_E_UNSUPPORTED, "IBS only samples");
        pfmx_add_remedy(error, "Give it a period or a frequency");
        return PFMX_E_UNSUPPORTED;
    }
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        char path[PATH_SIZE];
        int present;

        snprintf(path, sizeof path, DEVICES "/%s/caps/%s", folder, filters[i].file);
        if (!uses(unit, perf, filters[i].modifier) ||
            (pfmx_pe_read_integer(path, &present) && present))
            continue;
        pfmx_set_error(error, PFMX_E_UNSUPPORTED, "this kernel cannot filter by %s: it has no %s",
                       filters[i].modifier, path);
        pfmx_add_remedy(error, "Use a newer kernel");
        return PFMX_E_UNSUPPORTED;
    }
    return PFMX_OK;
}

static bool is_on_machine(const struct pfmx_perf_event_info *info, const struct pfmx_pmu *unit)
{
    const struct pfmx_pmu *own;

    for (size_t i = 0; (own = pfmx_pe_unit_at(info, i)) && own != unit; i++)
        continue;
    return own;
}

enum pfmx_status pfmx_pe_fit_to_unit(const struct pfmx_perf_event_info *info,
                                     const struct pfmx_pmu *unit,
                                     const struct pfmx_encoding *encoding, struct pfmx_perf *perf,
                                     struct pfmx_error *error)
{
    struct boxes folders = { 0 };

    if (!is_on_machine(info, unit))
        return pfmx_set_error(error, PFMX_E_PMU, "this processor does not have the unit %s",
                              pfmx_names + unit->name);

    enum pfmx_status status = find_folders(unit, encoding, &folders, error);

    if (!status)
        status = (is_socket_wide(unit) ? check_box : check_sampler)(unit, folders.all->folder, perf,
                                                                    error);
    if (!status)
        status = pfmx_pe_read_type(folders.all->folder, &perf->type, error);
    pfmx_pe_free(folders.all);
    return status;
}
