/* A request's workspace and its members. */
#include "core/request.h"

#include <stdalign.h>
#include <string.h>

/* Each typed event may bring one that it needs, on each PMU. */
#define MEMBERS_PER_EVENT 2

size_t pfmx_request_workspace_size(size_t part_count, size_t event_count)
{
    uint64_t size =
        alignof(max_align_t) + (uint64_t)part_count * sizeof(struct pfmx_config) +
        (uint64_t)part_count * event_count * MEMBERS_PER_EVENT * sizeof(struct pfmx_member);

    return part_count <= PFMX_MAX_REQUEST_PMUS && event_count <= PFMX_MAX_REQUEST_EVENTS &&
                   size <= SIZE_MAX
               ? (size_t)size
               : 0;
}

enum pfmx_status pfmx_request_init(struct pfmx_request *request, const struct pfmx_part *parts,
                                   size_t part_count, void *workspace, size_t size)
{
    if (!request || !parts || !workspace || part_count == 0)
        return PFMX_E_ARGUMENT;

    size_t fixed = pfmx_request_workspace_size(part_count, 0);

    if (fixed == 0 || size < fixed)
        return PFMX_E_LIMIT;
    for (size_t i = 0; i < part_count; i++)
        if (!parts[i].pmu || USES_RESERVED(parts[i]))
            return PFMX_E_ARGUMENT;

    struct pfmx_config *configs =
        (void *)((char *)workspace + (-(uintptr_t)workspace & (alignof(max_align_t) - 1)));

    *request = (struct pfmx_request){ .parts = parts,
                                      .part_count = part_count,
                                      .members = (void *)(configs + part_count),
                                      .capacity = (size - fixed) / sizeof *request->members,
                                      .configs = configs };
    return PFMX_OK;
}

struct pfmx_member *pfmx_new_member(struct pfmx_request *request, const struct event *event)
{
    static const struct pfmx_encoding none;
    struct pfmx_member *member = &request->members[request->count++];

    pfmx_publish_event(event, &member->event);
    member->typed = member->label = (struct pfmx_span){ 0 };
    member->encoding = none;
    memset(member->reserved_words, 0, sizeof member->reserved_words);
    return member;
}

enum pfmx_status pfmx_request_add(struct pfmx_request *request, const struct pfmx_member *member)
{
    if (!request || !member || member->part >= request->part_count ||
        member->group > PFMX_MAX_GROUP || USES_RESERVED(*member))
        return PFMX_E_ARGUMENT;
    if (request->count == request->capacity)
        return PFMX_E_LIMIT;
    request->members[request->count++] = *member;
    return PFMX_OK;
}

enum pfmx_status pfmx_finish_request_error(const struct source *source, enum pfmx_status status,
                                           struct pfmx_request_error *error)
{
    if (!error)
        return status;
    error->pmu = source->pmu;
    error->culprit_count = 0;
    memset(error->reserved_words, 0, sizeof error->reserved_words);
    FOR_EACH_BIT(i, error->error.culprits) {
        error->culprits[error->culprit_count++] = place_of_span(source->text, source->typed[i]);
    }
    error->error.culprits = 0;
    return status;
}

enum pfmx_status pfmx_report_request(const struct source *source, enum fault fault, unsigned index,
                                     const struct parser *parser, struct pfmx_request_error *error)
{
    enum pfmx_status status = pfmx_report(source, fault, index, parser, inner_error(error));

    return pfmx_finish_request_error(source, status, error);
}
