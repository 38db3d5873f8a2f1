/* --format: an encoded set as text for another tool. */
#ifndef CMD_PFMX_EXPORT_H
#define CMD_PFMX_EXPORT_H

#include "../request.h"

#include <perfmon/pfmx_export.h>

#include <stdio.h>

struct export_request {
    bool wanted;
    struct pfmx_export how;
};

/* With `perf_only`, the group has only that format and its settings. */
struct cli_group export_group(struct export_request *request, bool perf_only);

/* Exit if the options contradict each other. */
void check_export_usage(const struct export_request *request, bool json);

/* Whether the events are of one PMU, as an export's must be. If not, this prints the refusal. */
bool check_export_pmus(const struct request *request);

/* Write the text of such a request, ending in a newline; or else print the refusal. */
bool put_export(FILE *out, const struct export_request *export, const struct request *request);

#endif
