/* Requests of the native API, most of them valid. This needs no C library. */
#ifndef TESTS_REQUESTS_NATIVE_H
#define TESTS_REQUESTS_NATIVE_H

#include <perfmon/pfmx.h>

#include "base/text.h"
#include "requests/choices.h"

const struct pfmx_pmu *choose_pmu(struct choices *from);
struct pfmx_pmu_info info_of(const struct pfmx_pmu *pmu);

/* enum pfmx_level, which is also PFM_PLM*; mostly 0. */
unsigned choose_levels(struct choices *from);
struct pfmx_range choose_range(struct choices *from);
void choose_options(struct choices *from, const struct pfmx_pmu *pmu, struct pfmx_options *options);

/* A NetBurst event that marks micro-ops for another to count. */
const char *choose_marker(struct choices *from);

/* Append an event with its masks and modifiers, or a list of 1 to `most` events. */
void choose_event(struct choices *from, const struct pfmx_pmu *pmu, struct text *text);
void choose_list(struct choices *from, const struct pfmx_pmu *pmu, unsigned most,
                 struct text *text);

#endif
