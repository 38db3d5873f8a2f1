/* Printing a plan. */
#ifndef CMD_PFMX_PLAN_H
#define CMD_PFMX_PLAN_H

#include "result.h"

#include <perfmon/pfmx_plan.h>

struct planned {
    const struct pmu_choice *choice;
    const struct event_list *list;
    struct pfmx_plan plan;
};

/* One run of a plan, with its counters assigned. */
struct encoded_run {
    struct pfmx_run run;
    struct pfmx_config config;
};

void encode_run(const struct planned *planned, size_t number, struct encoded_run *encoded);

/* Print the summary, and the grid of runs by counters. */
void print_plan_grid(const struct planned *planned);

#endif
