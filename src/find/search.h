/* The search, as suggestions use it. */
#ifndef PFMX_FIND_SEARCH_H
#define PFMX_FIND_SEARCH_H

#include <perfmon/pfmx_search.h>

/* As pfmx_search, but it reads no description. Returns how many hits it wrote. */
size_t pfmx_search_names(const struct pfmx_pmu *pmu, const char *words, struct pfmx_hit *hits,
                         size_t capacity);

#endif
