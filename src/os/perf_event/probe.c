/* Settings do not tell what a capability, a filter or a hypervisor allows, so the probe tries. */
#define _GNU_SOURCE

#include "os/perf_event/explain.h"
#include "os/perf_event/machine.h"

#include <errno.h>
#include <sched.h>

/* Every PMU that perf_event serves has the first; no fixed counter takes the second. */
#define COMMON_EVENT  "instructions"
#define GENERAL_EVENT "branch-misses"

static bool can_open(struct pfmx_perf_event_request request)
{
    struct pfmx_perf_event_context context;

    request.events = COMMON_EVENT;
    if (pfmx_perf_event_open(&request, &context, NULL))
        return false;
    pfmx_perf_event_close(&context);
    return true;
}

/* On POWER and Apple it is held to some, so it cannot fill them all. */
static bool takes_any_counter(const struct pfmx_pmu *pmu, const char *name)
{
    struct pfmx_pmu_info info;
    struct pfmx_event event;
    struct pfmx_encoding encoding;

    return !pfmx_pmu_info(pmu, NULL, &info) && !pfmx_event_parse(pmu, name, &event, NULL) &&
           !pfmx_event_resolve(pmu, &event, NULL, &encoding, NULL) &&
           !(info.general & ~info.socket & ~encoding.counters);
}

/* Grow a group until it no longer runs. */
static unsigned count_free_counters(const struct pfmx_perf_event_source *source)
{
    struct pfmx_perf_event_info alone = { .source_count = 1, .sources = { *source } };
    struct group group = { .source = source, .count = 1 };
    unsigned count = 0;

    if (!takes_any_counter(source->match.pmu, GENERAL_EVENT) ||
        pfmx_perf_event_fill(&alone, GENERAL_EVENT, NULL, &group.attrs[0].known,
                             sizeof *group.attrs, NULL))
        return 0;
    while (pfmx_pe_try(&group) == TRIAL_RAN && ++count < PFMX_MAX_EVENTS)
        group.attrs[group.count++] = group.attrs[0];
    return count;
}

static enum pfmx_status count_own_code(struct pfmx_error *error)
{
    const struct pfmx_perf_event_request request = { .events = COMMON_EVENT };
    struct pfmx_perf_event_context context;
    struct pfmx_perf_event_count count;
    enum pfmx_status status = pfmx_perf_event_open(&request, &context, error);

    if (status)
        return status;
    if (!(status = pfmx_perf_event_start(&context, error)))
        status = pfmx_perf_event_read(&context, &count, 1, error);
    pfmx_perf_event_close(&context);
    if (status || count.value != 0)
        return status;
    pfmx_pe_fail(error, ENODATA,
                 "the kernel runs the counters, but they count no instruction, as under a "
                 "hypervisor that only pretends to have a PMU");
    pfmx_add_remedy(error, "Have it pass the counters through");
    return PFMX_E_SYSTEM;
}

enum pfmx_status pfmx_perf_event_probe(struct pfmx_perf_event_info *info, struct pfmx_error *error)
{
    const struct pfmx_perf_event_request kernel = { .levels = PFMX_LEVEL_USER | PFMX_LEVEL_KERNEL };
    const struct pfmx_perf_event_request cpu = { .flags = PFMX_PERF_EVENT_SYSTEM_WIDE,
                                                 .target = sched_getcpu() };
    enum pfmx_status status;

    if (!info)
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "info is NULL");
    if ((status = pfmx_pe_survey(NULL, NULL, info, error)) || (status = count_own_code(error)))
        return status;
    info->counts_user = true;
    info->counts_kernel = can_open(kernel);
    info->counts_system_wide = can_open(cpu);
    for (unsigned i = 0; i < info->source_count; i++)
        info->sources[i].free_counters = count_free_counters(&info->sources[i]);
    return PFMX_OK;
}
