/* A plan for people to read. */
#ifndef CMD_PFMX_PLAN_GRID_H
#define CMD_PFMX_PLAN_GRID_H

#include "runs.h"

/* Print the summary, and for each PMU the grid of runs by counters. */
void print_plan_grid(struct runs *runs);

#endif
