#include "result.h"

#include <inttypes.h>
#include <stdio.h>

void result_event_name(const struct result *result, unsigned index, char name[PFMX_MAX_TEXT + 1])
{
    const struct pfmx_encoding *encoding = &result->config->events[index];
    const struct pfmx_perf *perf = &encoding->perf;

    if (encoding->added)
        snprintf(name, PFMX_MAX_TEXT + 1, "r%" PRIx64 "%s%s%s%s%s", perf->config,
                 perf->exclude_user ? "" : ":u", perf->exclude_kernel ? "" : ":k",
                 perf->exclude_hv ? "" : ":h", perf->exclude_host ? ":mg" : "",
                 perf->exclude_guest ? ":mh" : "");
    else
        pfmx_event_format(result->choice->pmu, &result->events[index], &result->choice->options,
                          name, PFMX_MAX_TEXT + 1);
}
