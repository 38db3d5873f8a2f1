/* --format: an encoded set as text for another tool. */
#ifndef CMD_PFMX_EXPORT_H
#define CMD_PFMX_EXPORT_H

#include "../choice.h"

#include <perfmon/pfmx_export.h>

struct export_request {
    bool wanted;
    struct pfmx_export how;
};

/* With `perf_only`, the group has only that format and its settings. */
struct cli_group export_group(struct export_request *request, bool perf_only);

/* Exit if the options contradict each other. */
void check_export_usage(const struct export_request *request, bool json);

/* Add the text, ending in a newline. */
bool add_export(struct buffer *out, const struct export_request *request,
                const struct pmu_choice *choice, const struct pfmx_event *events, size_t count,
                struct pfmx_error *error);

#endif
