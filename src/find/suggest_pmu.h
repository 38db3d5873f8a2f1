/* The names that are nearest to a mistyped PMU's. */
#ifndef PFMX_FIND_SUGGEST_PMU_H
#define PFMX_FIND_SUGGEST_PMU_H

#include <perfmon/pfmx_search.h>

/* The kinds of name to offer beside those of PMUs and units. */
enum {
    WITH_PROCESSORS = 1 << 0,
    WITH_BOXES = 1 << 1
};

size_t pfmx_near_pmus(const char *name, unsigned kinds, struct pfmx_suggestion *suggestions,
                      size_t capacity);

#endif
