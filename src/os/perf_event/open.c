/* From event names to a context. */
#include "base/fault.h"
#include "base/table.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/list.h"
#include "os/perf_event/machine.h"
#include "os/perf_event/sockets.h"
#include "os/perf_event/unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREAD_FLAGS = PFMX_PERF_EVENT_INHERIT | PFMX_PERF_EVENT_ON_EXEC,
    ALL_FLAGS = THREAD_FLAGS | PFMX_PERF_EVENT_SYSTEM_WIDE | PFMX_PERF_EVENT_MULTIPLEX |
                PFMX_PERF_EVENT_ALL_SOCKETS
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
    /* Unless STRICT, the list fits only a machine that is better than its settings and table. */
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
    if (x->leniency == MOST_COUNTERS && !pmu_of(group)->unit)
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

        if (is_event_based_branch(group->source, group->members[i].encoding.perf.config)) {
            pfmx_set_error(error, PFMX_E_UNSUPPORTED,
                           "Linux keeps no count for an event-based branch");
            pfmx_add_remedy(error, "Open it yourself, with the attr of pfmx_perf_event_fill");
            return pfmx_pe_blame(PFMX_E_UNSUPPORTED, x->request, &group->members[i], error);
        }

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

static struct pfmx_perf_event_descriptor describe(const struct group *group, unsigned index, int fd)
{
    const struct pfmx_member *member = &group->members[index];
    unsigned event = member->encoding.added
                         ? PFMX_MAX_EVENTS
                         : pfmx_pe_index_at(group->request->text, member->typed.offset);

    return (struct pfmx_perf_event_descriptor){
        .fd = fd,
        .event = (uint8_t)event,
        .group_size = (uint8_t)(index ? 0 : group->count),
        .scale = (uint8_t)member->encoding.perf.scale, /* a socket's is kept apart */
        .samples = group->attrs[index].known.sample_period != 0,
    };
}

static void record_group(const struct group *group, const int *fds,
                         struct pfmx_perf_event_group *type)
{
    for (unsigned i = 0; i < group->count; i++) {
        struct pfmx_perf_event_descriptor descriptor = describe(group, i, fds[i]);

        type->descriptors[type->descriptor_count++] = descriptor;
        if (descriptor.event < PFMX_MAX_EVENTS)
            type->fds[descriptor.event] = fds[i];
    }
}

/* Open a part's groups for the target. The part is a core type, or one of IBS's samplers. */
static enum pfmx_status add_for_target(const struct opener *x, size_t part,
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

        if (x->request->members[first].part != part)
            continue;
        if ((status = fill_group(x, first, &group, error)))
            return status;
        /* Linux checks a group against an idle PMU, and on Arm it overlooks a stopped leader. */
        if (x->leniency != STRICT && part < x->info.source_count &&
            pfmx_pe_try(&group) == TRIAL_STARVED)
            return refuse_as_rules_do(x, error);
        if (!pfmx_pe_open_group(&group, fds, &refused))
            return explain_refusal(x, &group, refused, error);
        context->group_count += type->descriptor_count == 0;
        record_group(&group, fds, type);
    }
    return PFMX_OK;
}

static enum pfmx_status add_core_type(const struct opener *x,
                                      const struct pfmx_perf_event_source *source,
                                      struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error)
{
    unsigned part = 0;

    while (pfmx_pe_source_at(&x->info, part) != source)
        part++;
    return add_for_target(x, part, source, context, error);
}

/* A socket's count is never passed off as the target's, so the caller must ask for it as such. */
static enum pfmx_status check_socket_flags(unsigned flags, struct pfmx_error *error)
{
    if (!(flags & PFMX_PERF_EVENT_ALL_SOCKETS)) {
        pfmx_set_error(error, PFMX_E_OPTION, "it counts for a whole socket, not for one %s",
                       flags & PFMX_PERF_EVENT_SYSTEM_WIDE ? "CPU" : "thread");
        pfmx_add_remedy(error, "Set PFMX_PERF_EVENT_ALL_SOCKETS to count it for the whole machine");
        return PFMX_E_OPTION;
    }
    if (flags & PFMX_PERF_EVENT_ON_EXEC)
        return pfmx_set_error(error, PFMX_E_OPTION,
                              "it counts for a whole socket, so no exec can start it");
    return PFMX_OK;
}

static bool make_room(struct pfmx_perf_event_context *context, size_t more)
{
    bool first = !context->sockets;
    size_t count = (first ? 0 : context->sockets->descriptor_count) + more;
    struct pfmx_perf_event_sockets *sockets =
        realloc(context->sockets, sizeof *sockets + count * sizeof *sockets->descriptors);

    if (!sockets)
        return false;
    if (first)
        memset(sockets, 0, sizeof *sockets);
    context->sockets = sockets;
    return true;
}

static enum pfmx_status add_box(const struct opener *x, const struct pfmx_perf_event_box *box,
                                struct group *group, struct pfmx_perf_event_sockets *sockets,
                                struct pfmx_error *error)
{
    int fds[PFMX_MAX_EVENTS];
    unsigned refused;

    group->target = box->cpu;
    for (unsigned i = 0; i < group->count; i++)
        group->attrs[i].known.type = box->type;
    if (!pfmx_pe_open_group(group, fds, &refused))
        return explain_refusal(x, group, refused, error);
    for (unsigned i = 0; i < group->count; i++) {
        const struct pfmx_perf *perf = &group->members[i].encoding.perf;
        struct pfmx_perf_event_descriptor descriptor = describe(group, i, fds[i]);
        struct socket_event *event = &sockets->events[descriptor.event];

        sockets->descriptors[sockets->descriptor_count++] = descriptor;
        *event = (struct socket_event){ event->boxes + 1, perf->scale, perf->scale_unit };
    }
    return PFMX_OK;
}

/* Open the group that member `first` leads in each of its boxes, once for each socket. */
static enum pfmx_status add_for_sockets(const struct opener *x, size_t first,
                                        struct pfmx_perf_event_source *source,
                                        struct pfmx_perf_event_context *context,
                                        struct pfmx_error *error)
{
    struct group group = { source, PFMX_PERF_EVENT_SYSTEM_WIDE, .request = x->request };
    struct pfmx_perf_event_box *boxes;
    enum pfmx_status status;
    size_t count;

    if ((status = check_socket_flags(x->asked->flags, error)))
        return pfmx_pe_blame(status, x->request, &x->request->members[first], error);
    if ((status = fill_group(x, first, &group, error)) ||
        (status = pfmx_perf_event_boxes(x->request, first, &boxes, &count, error)))
        return status;
    if (!make_room(context, count * group.count)) {
        pfmx_pe_free(boxes);
        return pfmx_pe_fail(error, ENOMEM, "there is no memory for the boxes' descriptors");
    }
    for (size_t i = 0; i < count && !status; i++) {
        snprintf(source->name, sizeof source->name, "%s", boxes[i].folder);
        status = add_box(x, &boxes[i], &group, context->sockets, error);
    }
    pfmx_pe_free(boxes);
    return status;
}

static enum pfmx_status add_unit(const struct opener *x, size_t part,
                                 struct pfmx_perf_event_context *context, struct pfmx_error *error)
{
    const struct pfmx_pmu *unit = x->request->parts[part].pmu;
    struct pfmx_perf_event_source source = { .match.pmu = unit };
    enum pfmx_status status = PFMX_OK;

    snprintf(source.name, sizeof source.name, "%s", pfmx_names + unit->folder);
    if (!is_socket_wide(unit))
        return context->group_count < PFMX_MAX_MATCHES
                   ? add_for_target(x, part, &source, context, error)
                   : pfmx_set_error(error, PFMX_E_LIMIT, "the machine has too many core types");
    for (size_t first = 0; first < x->request->count && !status;
         first += pfmx_pe_group_size(x->request, first))
        if (x->request->members[first].part == part)
            status = add_for_sockets(x, first, &source, context, error);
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
    struct opener x = { request, .settings = { request->period, request->frequency,
                                               request->sample_type, .levels = request->levels } };
    enum pfmx_status status;

    if ((status = check_request(request, &opened.event_count, error)))
        return status;
    if ((status = pfmx_pe_survey(request->pmu, request, &x.info, error)) ||
        (status = encode(&x, error)))
        return status;
    if (x.info.source_count == 0)
        status = add_for_target(&x, 0, NULL, &opened, error);
    for (unsigned i = 0; i < x.info.source_count && !status; i++)
        status = add_core_type(&x, &x.info.sources[i], &opened, error);
    for (size_t part = x.info.source_count; part < x.request->part_count && !status; part++)
        if (x.request->parts[part].pmu->unit)
            status = add_unit(&x, part, &opened, error);
    pfmx_pe_free(x.request);
    if (status)
        pfmx_perf_event_close(&opened);
    else
        *context = opened;
    return status;
}
