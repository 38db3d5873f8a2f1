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

/* Give --format perf Linux's rules, before the PMUs are chosen. Exit if others were asked for. */
void choose_export_rules(const struct export_request *export, struct pmu_request *pmus);

/* Encode a parsed request and write its text, ending in a newline; or else print the refusal. */
bool put_export(FILE *out, const struct export_request *export, struct request *request);

#endif
