/* The look-ups as functions, for callers that are too rare to inline them. */
#include "core/lookup.h"

unsigned pfmx_match_event(const struct pfmx_pmu *pmu, const char **cursor)
{
    return match_event(pmu, cursor, NULL);
}

unsigned pfmx_match_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor)
{
    /* It finds any mask. */
    return pfmx_match_dotted_mask(pmu, event, cursor, NULL, true);
}
