/* From event names to a context. */
#define _GNU_SOURCE

#include "os/perf_event/open.h"

#include "core/report.h"
#include "host/host.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/fit.h"
#include "os/perf_event/machine.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

enum {
    THREAD_FLAGS = PFMX_PERF_EVENT_INHERIT | PFMX_PERF_EVENT_ON_EXEC,
    ALL_FLAGS = THREAD_FLAGS | PFMX_PERF_EVENT_SYSTEM_WIDE | PFMX_PERF_EVENT_MULTIPLEX
};

static enum pfmx_status check_request(const struct pfmx_perf_event_request *request,
                                      unsigned *event_count, struct pfmx_error *error)
{
    if (request->target < 0 || request->flags & ~ALL_FLAGS)
        return pfmx_pe_refuse(error, PFMX_E_OPTION, "the target is negative, or a flag is unknown");
    if (request->flags & PFMX_PERF_EVENT_SYSTEM_WIDE && request->flags & THREAD_FLAGS)
        return pfmx_pe_refuse(error, PFMX_E_OPTION, "a CPU has no children and makes no exec");
    if (strlen(request->events) > PFMX_MAX_TEXT)
        return pfmx_pe_refuse(error, PFMX_E_LIMIT, "the list of events is over %d bytes long",
                              PFMX_MAX_TEXT);
    *event_count = 1;
    for (const char *rest = request->events; *(rest += pfmx_event_length(rest)); rest++)
        if (++*event_count > PFMX_MAX_EVENTS)
            return pfmx_pe_refuse(error, PFMX_E_LIMIT, "the list has over %d events",
                                  PFMX_MAX_EVENTS);
    return PFMX_OK;
}

static void find_target_cpus(const struct pfmx_perf_event_request *request,
                             uint64_t cpus[CPU_WORDS])
{
    memset(cpus, 0, CPU_WORDS * sizeof *cpus);
    if (!(request->flags & PFMX_PERF_EVENT_SYSTEM_WIDE)) {
        /* If the thread does not exist, opening will say so. */
        if (sched_getaffinity(request->target, CPU_WORDS * sizeof *cpus, (cpu_set_t *)cpus))
            memset(cpus, 0xff, CPU_WORDS * sizeof *cpus);
    } else if (request->target / 64 < CPU_WORDS) {
        cpus[request->target / 64] = BIT64(request->target % 64);
    }
}

/* Keep the sources that the request is for. */
static enum pfmx_status choose_sources(const struct pfmx_perf_event_request *request,
                                       struct pfmx_perf_event_info *info, struct pfmx_error *error)
{
    const struct pfmx_pmu *named = request->pmu;
    struct pfmx_match *first = &info->sources[0].match;
    uint64_t cpus[CPU_WORDS];
    unsigned serving = 0, kept = 0;

    /* On a model that no table lists, the caller may know which one is near enough. */
    if (named && named != first->pmu && info->source_count == 1 && first->fallback &&
        named->family == first->pmu->family)
        *first = (struct pfmx_match){ .pmu = named };
    find_target_cpus(request, cpus);
    for (unsigned i = 0; i < info->source_count; i++) {
        const struct pfmx_perf_event_source *source = &info->sources[i];

        if (!pfmx_pe_serves(source, cpus))
            continue;
        serving++;
        if (!named && !source->match.pmu)
            return pfmx_pe_explain_no_table(source, error);
        if (!named || source->match.pmu == named)
            memmove(&info->sources[kept++], source, sizeof *source);
    }
    info->source_count = kept;
    if (!serving)
        return pfmx_pe_fail(error, ENODEV, "%s %d is on no CPU that is online and has a PMU",
                            request->flags & PFMX_PERF_EVENT_SYSTEM_WIDE ? "target CPU" : "thread",
                            request->target);
    if (!kept)
        return pfmx_pe_refuse(error, PFMX_E_PMU,
                              "the target runs on no core that is known to have the PMU %s, and "
                              "another would count the wrong events",
                              pfmx_names + named->name);
    return PFMX_OK;
}

static enum pfmx_status resolve_member(struct group *group, const char *list, unsigned index,
                                       unsigned levels, struct pfmx_error *error)
{
    const struct pfmx_match *match = &group->source->match;
    const struct pfmx_options options = { .levels = levels, .target = match->target };
    struct span span = pfmx_pe_event_span(list, index);
    struct pfmx_encoding encoding;
    char text[PFMX_MAX_TEXT + 1];

    memcpy(text, span.start, span.length);
    text[span.length] = '\0';

    enum pfmx_status status = pfmx_event_parse(match->pmu, text, &group->events[index], error);

    if (!status)
        status = pfmx_event_resolve(match->pmu, &group->events[index], &options, &encoding, error);
    if (!status) {
        group->perfs[index] = encoding.perf;
    } else if (error && error->culprits) {
        error->culprits = BIT(index);
        error->offset += (size_t)(span.start - list);
        error->length = error->length ? error->length : span.length;
    }
    return status;
}

/* NULL if Linux can count it. Only load latency has pfmx add an event, so no group needs one. */
static const char *why_uncountable(const struct pfmx_perf *perf)
{
    if (!perf->valid)
        return "the event has no perf_event encoding";
    if (perf->precise_ip)
        return "Linux will not merely count a load-latency or precise event: it turns PEBS on "
               "only for sampling";
    return perf->refusal;
}

enum pfmx_status pfmx_pe_add_member(struct group *group, const char *list, unsigned index,
                                    unsigned levels, struct pfmx_error *error)
{
    enum pfmx_status status = resolve_member(group, list, index, levels, error);

    if (status)
        return status;

    const char *refusal = why_uncountable(&group->perfs[index]);

    if (!refusal) {
        group->members |= BIT(index);
        return PFMX_OK;
    }
    pfmx_pe_refuse(error, PFMX_E_UNSUPPORTED, "%s", refusal);
    pfmx_pe_blame(error, list, index);
    return PFMX_E_UNSUPPORTED;
}

/* `placed` has the events that earlier core types took. */
static enum pfmx_status gather_members(const struct pfmx_perf_event_request *request,
                                       unsigned event_count, uint32_t placed, bool is_last,
                                       struct group *group, struct pfmx_error *error)
{
    for (unsigned i = 0; i < event_count; i++) {
        struct pfmx_error own;
        enum pfmx_status status =
            pfmx_pe_add_member(group, request->events, i, request->levels, &own);

        /* A prefix keeps an event to one core type. */
        if (status == PFMX_E_PMU && (!is_last || placed & BIT(i)))
            continue;
        if (!status && placed & BIT(i) && pfmx_event_index(&group->events[i]) == PFMX_BY_NUMBER) {
            status = pfmx_pe_refuse(&own, PFMX_E_PMU,
                                    "a number means another event on each core type. Give the "
                                    "PMU as a prefix, or pin the thread to one core type");
            pfmx_pe_blame(&own, request->events, i);
        }
        if (status && error)
            *error = own;
        if (status)
            return status;
    }
    return PFMX_OK;
}

static enum pfmx_status add_group(const struct group *group, const char *list,
                                  struct pfmx_perf_event_context *context, struct pfmx_error *error)
{
    struct pfmx_perf_event_group *opened = &context->groups[context->group_count];
    unsigned refused;

    if (pfmx_pe_open_group(group, group->members, opened->fds, &refused)) {
        opened->pmu = group->source->match.pmu;
        context->group_count++;
        return pfmx_pe_check_fit(group, error);
    }

    int cause = errno;

    if ((cause == EINVAL || cause == ENOSPC) && pfmx_pe_can_open(group, BIT(refused)))
        return pfmx_pe_explain_conflict(group, list, refused, error);
    return pfmx_pe_explain_open(group, list, refused, cause, error);
}

enum pfmx_status pfmx_perf_event_open(const struct pfmx_perf_event_request *request,
                                      struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error)
{
    if (!request || !request->events || !context)
        return pfmx_pe_refuse(error, PFMX_E_ARGUMENT,
                              "the request, its events or the context is NULL");

    struct pfmx_perf_event_context opened = { .flags = request->flags };
    struct pfmx_perf_event_info info;
    enum pfmx_status status;
    uint32_t placed = 0;

    if ((status = check_request(request, &opened.event_count, error)) ||
        (status = pfmx_pe_find_sources(request->pmu, &info, error)) ||
        (status = choose_sources(request, &info, error)))
        return status;
    for (unsigned i = 0; i < info.source_count && !status; i++) {
        struct group group = { .source = &info.sources[i],
                               .flags = request->flags,
                               .target = request->target };

        status = gather_members(request, opened.event_count, placed, i + 1 == info.source_count,
                                &group, error);
        if (info.source_count > 1 && (status == PFMX_E_EVENT || status == PFMX_E_MASK))
            pfmx_pe_add_hint(error, "; a prefix, PMU::, keeps an event to one core type");
        if (!status && group.members)
            status = add_group(&group, request->events, &opened, error);
        placed |= group.members;
    }
    if (status)
        pfmx_perf_event_close(&opened);
    else
        *context = opened;
    return status;
}
