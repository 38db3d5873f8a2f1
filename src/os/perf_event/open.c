/* From event names to a context. */
#include "base/fault.h"
#include "base/table.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/list.h"
#include "os/perf_event/machine.h"

#include <errno.h>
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

struct opener {
    const struct pfmx_perf_event_request *asked;
    struct pfmx_perf_event_settings settings;
    struct pfmx_perf_event_info info;
    struct pfmx_request *request;
    /* Unless STRICT, the list fits only if the machine is better than its settings and table say.
     */
    enum leniency leniency;
    struct pfmx_error conflict; /* then, why the rules refuse it */
};

/* Some watchdogs take no counter, and a core may have more counters than its table. */
static enum pfmx_status encode(struct opener *x, struct pfmx_error *error)
{
    struct listing listing = { .info = &x->info,
                               .text = x->asked->events,
                               .settings = &x->settings,
                               .one_group = !(x->asked->flags & PFMX_PERF_EVENT_MULTIPLEX) };
    enum pfmx_status status = pfmx_pe_encode(&listing, &x->request, &x->conflict);

    while (status == PFMX_E_NO_ASSIGNMENT && listing.leniency < MOST_COUNTERS) {
        x->leniency = ++listing.leniency;
        if (!pfmx_pe_encode(&listing, &x->request, NULL))
            return PFMX_OK;
    }
    if (status && error)
        *error = x->conflict;
    return status;
}

static enum pfmx_status refuse_as_rules_do(const struct opener *x, struct pfmx_error *error)
{
    if (x->leniency == NO_WATCHDOG) {
        pfmx_pe_fail(error, EBUSY, "the events need a counter that the NMI watchdog holds");
        pfmx_add_remedy(error, WATCHDOG_REMEDY ". Or count fewer events, or multiplex them");
        return PFMX_E_SYSTEM;
    }
    if (error)
        *error = x->conflict;
    return PFMX_E_NO_ASSIGNMENT;
}

static enum pfmx_status explain_refusal(const struct opener *x, const struct group *group,
                                        unsigned refused, struct pfmx_error *error)
{
    int cause = errno;

    if ((cause != EINVAL && cause != ENOSPC) || !pfmx_pe_opens_alone(group, refused))
        return pfmx_pe_explain_open(group, refused, cause, error);
    if (x->leniency == MOST_COUNTERS)
        return refuse_as_rules_do(x, error);
    pfmx_set_error(error, PFMX_E_NO_ASSIGNMENT,
                   "the kernel has no counter for it beside the events before it");
    pfmx_add_remedy(error, "Count fewer events, or multiplex them");
    return pfmx_pe_blame(PFMX_E_NO_ASSIGNMENT, x->request, &group->members[refused], error);
}

/* Fill the attrs of the group that member `first` leads. */
static enum pfmx_status fill_group(const struct opener *x, size_t first, struct group *group,
                                   struct pfmx_error *error)
{
    group->members = &x->request->members[first];
    group->count = (unsigned)pfmx_pe_group_size(x->request, first);
    for (unsigned i = 0; i < group->count; i++) {
        struct perf_event_attr *attr = &group->attrs[i].known;
        enum pfmx_status status = pfmx_perf_event_fill_member(
            &x->info, x->request, first + i, &x->settings, attr, sizeof *group->attrs, error);

        if (status)
            return status;
        if (attr->sample_period && group->flags & PFMX_PERF_EVENT_INHERIT)
            return pfmx_set_error(error, PFMX_E_OPTION,
                                  "Linux maps no sample buffer for a thread's inherited event");
    }
    return PFMX_OK;
}

static void record_group(const struct group *group, const int *fds,
                         struct pfmx_perf_event_group *type)
{
    for (unsigned i = 0; i < group->count; i++) {
        const struct pfmx_member *member = &group->members[i];
        unsigned event = member->encoding.added
                             ? PFMX_MAX_EVENTS
                             : pfmx_pe_index_at(group->request->text, member->typed.offset);

        type->descriptors[type->descriptor_count++] = (struct pfmx_perf_event_descriptor){
            .fd = fds[i],
            .event = (uint8_t)event,
            .group_size = (uint8_t)(i ? 0 : group->count),
            .scale = (uint8_t)member->encoding.perf.scale,
            .samples = group->attrs[i].known.sample_period != 0,
        };
        if (event < PFMX_MAX_EVENTS)
            type->fds[event] = fds[i];
    }
}

/* Open the groups that are for this source. */
static enum pfmx_status add_core_type(const struct opener *x,
                                      const struct pfmx_perf_event_source *source,
                                      struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error)
{
    struct pfmx_perf_event_group *type = &context->groups[context->group_count];
    struct group group = { source, x->asked->flags, x->asked->target, .request = x->request };

    type->pmu = source ? source->match.pmu : NULL;
    memset(type->fds, -1, sizeof type->fds);
    for (size_t first = 0; first < x->request->count;
         first += pfmx_pe_group_size(x->request, first)) {
        enum pfmx_status status;
        int fds[PFMX_MAX_EVENTS];
        unsigned refused;

        if (source && pfmx_pe_source_at(&x->info, x->request->members[first].part) != source)
            continue;
        if ((status = fill_group(x, first, &group, error)))
            return status;
        /* Linux checks a group against an idle PMU, and on Arm it overlooks a stopped leader. */
        if (x->leniency != STRICT && pfmx_pe_try(&group) == TRIAL_STARVED)
            return refuse_as_rules_do(x, error);
        if (!pfmx_pe_open_group(&group, fds, &refused))
            return explain_refusal(x, &group, refused, error);
        context->group_count += type->descriptor_count == 0;
        record_group(&group, fds, type);
    }
    return PFMX_OK;
}

enum pfmx_status pfmx_perf_event_open(const struct pfmx_perf_event_request *request,
                                      struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error)
{
    if (!request || !request->events || !context)
        return pfmx_set_error(error, PFMX_E_ARGUMENT,
                              "the request, its events or the context is NULL");

    struct pfmx_perf_event_context opened = { .flags = request->flags };
    struct opener x = { request, .settings = { request->period, request->frequency,
                                               request->sample_type, .levels = request->levels } };
    enum pfmx_status status;

    if ((status = check_request(request, &opened.event_count, error)))
        return status;
    if ((status = pfmx_pe_survey(request->pmu, request, &x.info, error)) ||
        (status = encode(&x, error)))
        return status;
    if (x.info.source_count == 0)
        status = add_core_type(&x, NULL, &opened, error);
    for (unsigned i = 0; i < x.info.source_count && !status; i++)
        status = add_core_type(&x, &x.info.sources[i], &opened, error);
    pfmx_pe_free(x.request);
    if (status)
        pfmx_perf_event_close(&opened);
    else
        *context = opened;
    return status;
}
