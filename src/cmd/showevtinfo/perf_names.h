/* showevtinfo --perf: the names that perf has for a PMU's events, and what each means there. */
#ifndef CMD_SHOWEVTINFO_PERF_NAMES_H
#define CMD_SHOWEVTINFO_PERF_NAMES_H

#include "../choice.h"

/* The names that some patterns have found, in the order of finding. A zeroed one is empty. */
struct perf_names {
    const char **names;
    size_t count;
};

/* Add the names that match a pattern. False if none does. */
bool add_perf_names(struct perf_names *found, const struct pmu_choice *choice, const char *pattern);

void print_perf_table(const struct perf_names *found, const struct pmu_choice *choice);
void print_perf_json(const struct perf_names *found, const struct pmu_choice *choice);

#endif
