/* What Linux says of the machine's PMUs. Nothing is read before a call needs it. */
#define _POSIX_C_SOURCE 200809L

#include "pfm4/pfm4.h"

#include "host/file.h"
#include "host/host.h"

#include <limits.h>
#include <stdatomic.h>
#include <string.h>

/* Threads that read a type at once store the same value. */
enum {
    UNREAD,
    ABSENT,
    FIRST_TYPE
};

static atomic_uint types[PFM4_PMU_COUNT];
static atomic_bool any_type_read;

static bool read_in_folder(const char *folder, const char *suffix, const char *file, char *text,
                           size_t size)
{
    char path[PATH_MAX];

    return (size_t)snprintf(path, sizeof path, "%s" DEVICES_FOLDER "/%s%s/%s", pfm4_state.root,
                            folder, suffix, file) < sizeof path &&
           pfmx_read_text_file(path, text, size);
}

static unsigned type_in(const char *folder, const char *suffix)
{
    char text[16];
    uint64_t type;

    return read_in_folder(folder, suffix, "type", text, sizeof text) &&
                   pfmx_read_digits(word_at(text), 10, &type) && type <= INT_MAX
               ? FIRST_TYPE + (unsigned)type
               : ABSENT;
}

/* Linux leaves out the number of a unit's only box. */
static unsigned type_of_box(const struct pfmx_pmu *unit, unsigned box)
{
    char suffix[8];

    if (!unit->folder)
        return ABSENT;
    snprintf(suffix, sizeof suffix, "_%u", box);

    unsigned type = type_in(pfmx_names + unit->folder, suffix);

    return type == ABSENT && box == 0 ? type_in(pfmx_names + unit->folder, "") : type;
}

/* Firmware numbers Arm's core types as it likes, so only a folder's CPUs tell whose it is. */
static bool serves(const char *folder, const struct pfmx_pmu *pmu)
{
    uint64_t cpus[CPU_WORDS] = { 0 };
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    char list[4096];

    if (!read_in_folder(folder, "", "cpus", list, sizeof list))
        return false;
    pfmx_add_ranges(list, cpus, CPU_WORDS);
    return pfmx_detect_confined(&pfm4_state.cpu, pfm4_state.root, cpus, CPU_WORDS, matches) == 1 &&
           matches[0].pmu == pmu;
}

static unsigned type_of_core(const struct pfmx_pmu *pmu)
{
    bool has_rivals = !pmu->folder && pfm4_state.is_hybrid;
    unsigned type = ABSENT;

    for (unsigned i = 0; i < pmu->folder_count && type == ABSENT; i++) {
        const char *folder = pfmx_names + pfmx_folders[pmu->folders + i];

        if (!has_rivals || serves(folder, pmu))
            type = type_in(folder, "");
    }
    return type;
}

bool pfm4_read_type(const struct pfm4_pmu *pmu, uint32_t *type)
{
    atomic_uint *kept = &types[pmu - pfm4_pmus];
    unsigned found = atomic_load_explicit(kept, memory_order_relaxed);

    if (found == UNREAD) {
        const struct pfmx_pmu *owner = owner_of(table_of(pmu));

        found = owner->unit ? type_of_box(owner, pmu->box) : type_of_core(owner);
        atomic_store_explicit(kept, found, memory_order_relaxed);
        atomic_store_explicit(&any_type_read, true, memory_order_relaxed);
    }
    *type = found - FIRST_TYPE;
    return found != ABSENT;
}

void pfm4_forget_types(void)
{
    for (size_t i = 0; any_type_read && i < COUNT_OF(types); i++)
        if (atomic_load_explicit(&types[i], memory_order_relaxed))
            atomic_store_explicit(&types[i], UNREAD, memory_order_relaxed);
    any_type_read = false;
}

static NEVER_INLINE size_t detect_each_cpu(const struct pfmx_cpu *cpu, const char *root,
                                           struct pfmx_match *matches)
{
    uint64_t cpus[CPU_WORDS] = { 0 };
    char path[PATH_MAX], list[4096];

    snprintf(path, sizeof path, "%s/sys/devices/system/cpu/present", root);
    if (pfmx_read_text_file(path, list, sizeof list))
        pfmx_add_ranges(list, cpus, CPU_WORDS);
    return pfmx_detect_confined(cpu, root, cpus, CPU_WORDS, matches);
}

size_t pfm4_detect(const struct pfmx_cpu *cpu, const char *root, struct pfmx_match *matches)
{
    /* CPUID's model tells all of a processor's core types. */
    return cpu->has_leaves ? pfmx_detect(cpu, matches) : detect_each_cpu(cpu, root, matches);
}

bool pfm4_kernel_has(const char *event)
{
    char terms[256];

    return read_in_folder("cpu", "/events", event, terms, sizeof terms);
}
