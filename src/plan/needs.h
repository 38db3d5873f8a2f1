/* What the bounds know of an event. */
#ifndef PFMX_PLAN_NEEDS_H
#define PFMX_PLAN_NEEDS_H

#include "plan/plan.h"

/* What an event takes, whichever of its open placements it is given. */
struct needs {
    uint32_t counters;  /* one of these, unless 0 */
    uint32_t seconds;   /* and one of these, unless 0: its second counter */
    uint32_t monopoly;  /* or all of these, unless 0 */
    uint64_t registers; /* and one of these, unless 0 */
    uint64_t compared;  /* the bits that it claims alike in each of those registers */
    uint64_t value;     /* of those bits */
    bool exclusive;
};

struct needs pfmx_plan_needs(const struct pfmx_planner *p, uint32_t number);

/* The one claim of a placement that counts: its first, if the flow has a column for it; or NULL. */
const struct claim *pfmx_plan_counted_claim(const struct placement *placement);

#endif
