#include "plan/fixture.h"

#include "support/expect.h"

#include <stdlib.h>

struct fixture t;

void begin(const struct pfmx_pmu *pmu, enum pfmx_rules rules)
{
    t.pmu = pmu;
    assert_int_equal(pfmx_pmu_info(pmu, NULL, &t.info), PFMX_OK);
    t.options = (struct pfmx_options){ .rules = rules };
    t.request = (struct pfmx_plan_request){ .events = t.events, .groups = t.groups };
}

void add(struct pfmx_event event, uint32_t group)
{
    assert_true(t.request.count < PFMX_MAX_PLAN_EVENTS);
    t.events[t.request.count] = event;
    t.groups[t.request.count++] = group;
}

/* The workspace is misaligned and no larger than promised, for the sanitizers to watch. */
enum pfmx_status make_plan(void)
{
    size_t size = pfmx_plan_workspace_size(t.request.count);

    free(t.workspace);
    t.workspace = malloc(size + 1);
    return pfmx_plan(t.pmu, &t.request, &t.options, t.workspace + 1, size, &t.plan, &t.error);
}

int free_workspace(void **state)
{
    (void)state;
    free(t.workspace);
    return 0;
}
