/* A maximum flow from demands to columns, where each column serves one demand in each run. */
#ifndef PFMX_PLAN_FLOW_H
#define PFMX_PLAN_FLOW_H

#include "base/bits.h"

/* Demands for one of some columns, which are counters or registers. */
#define MAX_DEMANDS 128
#define MAX_COLUMNS 64
struct demand {
    uint64_t columns;
    bool per_run; /* `count` applies to each run, not to the whole plan */
    uint32_t count;
    uint32_t served[MAX_COLUMNS];
};

struct flow {
    unsigned count;
    bool incomplete;     /* demands past the limit were left out */
    uint64_t bottleneck; /* after solving: the columns that decide the number of runs */
    struct demand demands[MAX_DEMANDS];
};

void pfmx_flow_clear(struct flow *flow);

/* Returns the index of the demand that it was added to, or MAX_DEMANDS. */
unsigned pfmx_flow_add(struct flow *flow, uint64_t columns, bool per_run, uint32_t count);

/* How many of these columns the demands of every run leave. */
uint32_t pfmx_flow_room(const struct flow *flow, uint64_t columns);

/* How many demands of the whole plan only these columns can serve. */
uint32_t pfmx_flow_confined(const struct flow *flow, uint64_t columns);

/* Serve all demands, each column once a run. Returns the fewest runs that takes. */
uint32_t pfmx_flow_solve(struct flow *flow);

#endif
