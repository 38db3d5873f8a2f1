/* From event names to a context. */
#define _GNU_SOURCE

#include "base/fault.h"
#include "base/table.h"
#include "host/host.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/fit.h"
#include "os/perf_event/machine.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREAD_FLAGS = PFMX_PERF_EVENT_INHERIT | PFMX_PERF_EVENT_ON_EXEC,
    ALL_FLAGS = THREAD_FLAGS | PFMX_PERF_EVENT_SYSTEM_WIDE | PFMX_PERF_EVENT_MULTIPLEX
};

static enum pfmx_status check_request(const struct pfmx_perf_event_request *request,
                                      unsigned *event_count, struct pfmx_error *error)
{
    if (USES_RESERVED(*request))
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "%s",
                              pfmx_fault_message(FAULT_RESERVED_WORDS));
    if (request->target < 0 || request->flags & ~ALL_FLAGS)
        return pfmx_set_error(error, PFMX_E_OPTION, "the target is negative, or a flag is unknown");
    if (request->flags & PFMX_PERF_EVENT_SYSTEM_WIDE && request->flags & THREAD_FLAGS)
        return pfmx_set_error(error, PFMX_E_OPTION, "a CPU has no children and makes no exec");
    if (strlen(request->events) > PFMX_MAX_TEXT)
        return pfmx_set_error(error, PFMX_E_LIMIT, "the list of events is over %d bytes long",
                              PFMX_MAX_TEXT);
    *event_count = (unsigned)pfmx_list_count(request->events);
    if (*event_count == 0)
        return pfmx_set_error(error, PFMX_E_SYNTAX, "%s", pfmx_fault_message(FAULT_NAME_EXPECTED));
    if (*event_count > PFMX_MAX_EVENTS)
        return pfmx_set_error(error, PFMX_E_LIMIT, "the list has over %d events", PFMX_MAX_EVENTS);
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
        named->config_bits && pfmx_share_a_vendor(named, first->pmu))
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
        return pfmx_set_error(error, PFMX_E_PMU,
                              "the target runs on no core that is known to have the PMU %s, and "
                              "another would count the wrong events",
                              pfmx_names + named->name);
    return PFMX_OK;
}

/* Which event of the list, by position, starts at this offset. */
static unsigned index_at(const char *list, size_t offset)
{
    unsigned index = 0;

    for (size_t end = pfmx_event_length(list); end < offset;
         end += 1 + pfmx_event_length(list + end + 1))
        index += list[end] == ',';
    return index;
}

static enum pfmx_status parse_list(struct pfmx_request *routed, const char *list,
                                   struct pfmx_error *error)
{
    struct pfmx_request_error refusal = { 0 };
    enum pfmx_status status = pfmx_request_parse(routed, list, &refusal);

    if (status && error) {
        *error = refusal.error;
        for (size_t i = 0; i < refusal.culprit_count; i++)
            error->culprits |= BIT(index_at(list, refusal.culprits[i].offset));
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

/* `placed` says that an earlier core type has the event too. */
static enum pfmx_status check_member(const struct pfmx_member *member, const struct pfmx_perf *perf,
                                     bool placed, struct pfmx_error *error)
{
    if (member->group)
        return pfmx_set_error(error, PFMX_E_SYNTAX,
                              "the backend takes no braces: all its events are one group");
    if (why_uncountable(perf))
        return pfmx_set_error(error, PFMX_E_UNSUPPORTED, "%s", why_uncountable(perf));
    /* Unlike cores may share a table, or a name for their folders, and then a prefix fits both. */
    if (placed && pfmx_event_index(&member->event) == PFMX_BY_NUMBER) {
        pfmx_set_error(error, PFMX_E_PMU, "a number means another event on each core type");
        pfmx_add_remedy(error, "Pin the thread to one core type");
        return PFMX_E_PMU;
    }
    return PFMX_OK;
}

/* Take the members of one part. `placed` has the events that earlier parts took. */
static enum pfmx_status gather_members(const struct pfmx_request *routed, unsigned part,
                                       uint32_t placed, struct group *group,
                                       struct pfmx_error *error)
{
    const struct pfmx_part *own = &routed->parts[part];

    for (size_t i = 0; i < routed->count; i++) {
        const struct pfmx_member *member = &routed->members[i];
        struct pfmx_encoding encoding;
        enum pfmx_status status;

        if (member->part != part)
            continue;

        unsigned index = index_at(routed->text, member->typed.offset);

        group->typed[index] = member->typed;
        if ((status =
                 pfmx_event_resolve(own->pmu, &member->event, own->options, &encoding, error))) {
            pfmx_pe_locate(error, group, index);
            return status;
        }
        if ((status = check_member(member, &encoding.perf, placed & BIT(index), error))) {
            pfmx_pe_blame(error, group, index);
            return status;
        }
        group->events[index] = member->event;
        group->perfs[index] = encoding.perf;
        group->members |= BIT(index);
    }
    return PFMX_OK;
}

static enum pfmx_status add_group(const struct group *group,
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
        return pfmx_pe_explain_conflict(group, refused, error);
    return pfmx_pe_explain_open(group, refused, cause, error);
}

/* Route the list to the sources, and open a group on each that gets an event. */
static enum pfmx_status add_groups(const struct pfmx_perf_event_request *request,
                                   const struct pfmx_perf_event_info *info,
                                   struct pfmx_perf_event_context *context,
                                   struct pfmx_error *error)
{
    struct pfmx_options options[PFMX_MAX_MATCHES];
    struct pfmx_part parts[PFMX_MAX_MATCHES];
    struct pfmx_request routed;
    size_t size = pfmx_request_workspace_size(info->source_count, context->event_count);
    void *workspace = malloc(size);
    uint32_t placed = 0;

    for (unsigned i = 0; i < info->source_count; i++) {
        const struct pfmx_match *match = &info->sources[i].match;

        options[i] = (struct pfmx_options){ .levels = request->levels, .target = match->target };
        parts[i] = (struct pfmx_part){ .pmu = match->pmu, .options = &options[i] };
    }

    enum pfmx_status status =
        pfmx_request_init(&routed, parts, info->source_count, workspace, size)
            ? pfmx_pe_fail(error, ENOMEM, "there is no memory to read the events")
            : parse_list(&routed, request->events, error);

    for (unsigned i = 0; i < info->source_count && !status; i++) {
        struct group group = { .source = &info->sources[i],
                               .flags = request->flags,
                               .target = request->target,
                               .list = request->events };

        if (!(status = gather_members(&routed, i, placed, &group, error)) && group.members)
            status = add_group(&group, context, error);
        placed |= group.members;
    }

    int cause = errno;

    free(workspace);
    errno = cause;
    return status;
}

enum pfmx_status pfmx_perf_event_open(const struct pfmx_perf_event_request *request,
                                      struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error)
{
    if (!request || !request->events || !context)
        return pfmx_set_error(error, PFMX_E_ARGUMENT,
                              "the request, its events or the context is NULL");

    struct pfmx_perf_event_context opened = { .flags = request->flags };
    struct pfmx_perf_event_info info;
    enum pfmx_status status;

    if ((status = check_request(request, &opened.event_count, error)) ||
        (status = pfmx_pe_find_sources(request->pmu, &info, error)) ||
        (status = choose_sources(request, &info, error)))
        return status;
    if ((status = add_groups(request, &info, &opened, error)))
        pfmx_perf_event_close(&opened);
    else
        *context = opened;
    return status;
}
