/* showevtinfo --search: events by the words of their names and descriptions. */
#ifndef CMD_SHOWEVTINFO_SEARCH_H
#define CMD_SHOWEVTINFO_SEARCH_H

#include "../choice.h"

struct search_request {
    const char *words;
    size_t limit; /* with has_limit; 0 for none */
    bool has_limit, json, only_names;
};

struct cli_group search_group(struct search_request *search);

/* Returns the exit status. The PMU may be "all". */
int run_search(const struct pmu_request *request, const struct search_request *search);

#endif
