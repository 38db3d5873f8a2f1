/* The names of PMUs that are near a mistyped one. */
#include "find/suggest.h"
#include "base/table.h"

#include <string.h>

size_t pfmx_suggest_pmu(const char *name, struct pfmx_suggestion *suggestions, size_t capacity)
{
    struct shortlist list = { suggestions, capacity, 0, TOO_FAR - 1 };

    if (!name || !suggestions)
        return 0;

    struct span typed = { name, strlen(name) };

    /* A PMU is offered once, by the nearest of its names. */
    for (unsigned pmu = 0; pmu < PMU_COUNT; pmu++) {
        const char *nearest = pfmx_names + pfmx_pmus[pmu].name;
        unsigned least = pfmx_name_distance(typed, nearest, list.ceiling);

        for (size_t i = 0; i < PMU_NAME_COUNT; i++) {
            const char *known = pfmx_names + pfmx_pmu_names[i].name;
            unsigned distance = pfmx_pmu_names[i].pmu == pmu
                                    ? pfmx_name_distance(typed, known, list.ceiling)
                                    : TOO_FAR;

            if (distance < least) {
                least = distance;
                nearest = known;
            }
        }
        pfmx_shortlist_add(&list, nearest, least);
    }
    return list.count;
}
