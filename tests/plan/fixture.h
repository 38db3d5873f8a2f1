/* The one request that a test builds up and plans, with the answer. */
#ifndef TESTS_PLAN_FIXTURE_H
#define TESTS_PLAN_FIXTURE_H

#include <perfmon/pfmx_plan.h>

extern struct fixture {
    const struct pfmx_pmu *pmu;
    struct pfmx_pmu_info info;
    struct pfmx_options options;
    struct pfmx_event events[PFMX_MAX_PLAN_EVENTS];
    uint32_t groups[PFMX_MAX_PLAN_EVENTS];
    struct pfmx_plan_request request;
    char *workspace;
    struct pfmx_plan plan;
    struct pfmx_plan_error error;
} t;

/* Start with no events. */
void begin(const struct pfmx_pmu *pmu, enum pfmx_rules rules);
void add(struct pfmx_event event, uint32_t group);
enum pfmx_status make_plan(void);

/* A test group's teardown. */
int free_workspace(void **state);

#endif
