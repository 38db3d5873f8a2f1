/* What the user may have meant by a request that is refused. */
#ifndef CMD_ADVICE_H
#define CMD_ADVICE_H

#include "refusal.h"

#include <perfmon/pfmx_search.h>

#define MOST_SUGGESTED 64 /* masks; near names are far fewer */
#define MOST_ELSEWHERE 512

struct suggestions {
    size_t count, elsewhere_count;
    bool in_message;  /* the message lists them already */
    bool kernel_form; /* nothing is suggested, and the event is written like a tracepoint */
    struct pfmx_suggestion near[MOST_SUGGESTED];
    const struct pfmx_pmu *elsewhere[MOST_ELSEWHERE];
    /* The processor's unit of the kind that has the event elsewhere, or NULL. */
    const struct pfmx_pmu *counterpart;
};

static inline struct pfmx_pmu_info info_of(const struct pfmx_pmu *pmu)
{
    struct pfmx_pmu_info info;

    pfmx_pmu_info(pmu, NULL, &info);
    return info;
}

/* *error gets the refusal's, with a message that covers every PMU of the request. */
void advise(const struct refusal *refusal, struct suggestions *found, struct pfmx_error *error);

#endif
