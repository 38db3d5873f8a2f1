/* Finds a unit outside the cores, and one of its boxes, by name. */
#include "base/lookup.h"

#include <string.h>

/* Whether `typed` is `stem`, or else that with `joint` and a number, which *box then gets. */
static bool spells_box(const struct pfmx_pmu *pmu, struct span typed, const char *stem,
                       const char *joint, unsigned *box)
{
    size_t length = strlen(stem), whole = length + strlen(joint);
    uint64_t number;

    if (typed.length < length || !pfmx_spells((struct span){ typed.start, length }, stem))
        return false;
    if (typed.length == length)
        return true;
    if (unit_of(pmu)->boxes == 1 || typed.length <= whole ||
        memcmp(typed.start + length, joint, whole - length) != 0 ||
        !pfmx_read_digits((struct span){ typed.start + whole, typed.length - whole }, 10, &number))
        return false;
    *box = number < unit_of(pmu)->boxes ? (unsigned)number + 1 : NO_SUCH_BOX;
    return true;
}

bool pfmx_names_unit(const struct pfmx_pmu *pmu, struct span typed, bool as_folder, unsigned *box)
{
    unsigned first = as_folder ? pmu->folders : unit_of(pmu)->names;
    unsigned count = as_folder ? pmu->folder_count : unit_of(pmu)->name_count;

    *box = 0;
    for (unsigned i = 0; i < count; i++)
        if (spells_box(pmu, typed, pfmx_names + pfmx_folders[first + i], as_folder ? "_" : "", box))
            return true;
    return false;
}

const struct pfmx_pmu *pfmx_find_unit(struct span name, unsigned *box)
{
    for (const struct pfmx_pmu *pmu = pfmx_units; pmu != pfmx_units + UNIT_COUNT; pmu++)
        if (pfmx_names_unit(pmu, name, false, box))
            return pmu;
    return NULL;
}
