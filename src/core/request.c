/* A request's workspace, and its encoding: one set for each of its PMUs. */
#include "core/request.h"

#include "core/encode.h"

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
        if (!parts[i].pmu || !are_zero(parts[i].reserved_words, COUNT_OF(parts[i].reserved_words)))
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

struct pfmx_member *pfmx_new_member(struct pfmx_request *request)
{
    if (request->count == request->capacity)
        return NULL;
    return memset(&request->members[request->count++], 0, sizeof *request->members);
}

enum pfmx_status pfmx_request_add(struct pfmx_request *request, const struct pfmx_member *member)
{
    if (!request || !member || member->part >= request->part_count ||
        !are_zero(member->reserved_words, COUNT_OF(member->reserved_words)))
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
    FOR_EACH_BIT(i, error->error.culprits) {
        struct span typed = source->typed[i];

        error->culprits[error->culprit_count++] =
            (struct pfmx_span){ typed.start ? (size_t)(typed.start - source->text) : 0,
                                typed.length };
    }
    error->error.culprits = 0;
    return status;
}

/* The first of one PMU's members. */
struct set {
    size_t count; /* of all of them */
    struct pfmx_member *members[PFMX_MAX_EVENTS];
    const struct event *events[PFMX_MAX_EVENTS];
    struct span typed[PFMX_MAX_EVENTS];
};

static void gather(const struct pfmx_request *request, size_t part, struct set *set)
{
    set->count = 0;
    for (size_t i = 0; i < request->count; i++) {
        struct pfmx_member *member = &request->members[i];

        if (member->part != part || set->count++ >= PFMX_MAX_EVENTS)
            continue;
        set->members[set->count - 1] = member;
        set->events[set->count - 1] = event_of(&member->event);
        set->typed[set->count - 1] =
            request->text && member->typed.length
                ? (struct span){ request->text + member->typed.offset, member->typed.length }
                : (struct span){ NULL, 0 };
    }
}

/* An event that encoding added is known by its code, and counts where the encoding says. */
static bool add_helper(struct pfmx_request *request, size_t part,
                       const struct pfmx_encoding *encoding)
{
    struct pfmx_member *member = pfmx_new_member(request);
    struct event helper = { .index = PFMX_BY_NUMBER, .config = encoding->perf.config };

    if (!member)
        return false;
    pfmx_give_modifier(&helper, MOD_USER, !encoding->perf.exclude_user);
    pfmx_give_modifier(&helper, MOD_KERNEL, !encoding->perf.exclude_kernel);
    pfmx_give_modifier(&helper, MOD_HYPERVISOR, !encoding->perf.exclude_hv);
    pfmx_give_modifier(&helper, MOD_GUEST, encoding->perf.exclude_host);
    pfmx_give_modifier(&helper, MOD_HOST, encoding->perf.exclude_guest);
    pfmx_publish_event(&helper, &member->event);
    member->part = (uint32_t)part;
    member->encoding = *encoding;
    return true;
}

static enum pfmx_status encode_part(struct pfmx_request *request, size_t part,
                                    struct pfmx_request_error *error)
{
    struct pfmx_config *config = &request->configs[part];
    struct set set;
    const struct source source = { request->parts[part].pmu, request->parts[part].options,
                                   request->text, set.events, set.typed };

    gather(request, part, &set);
    /* A request with no events at all may be for a unit, which the first PMU then has. */
    if (set.count == 0 && (request->count > 0 || part > 0)) {
        memset(config, 0, sizeof *config);
        return PFMX_OK;
    }

    enum pfmx_status status = pfmx_encode_source(&source, set.count, config, inner_error(error));

    for (size_t i = 0; !status && i < config->event_count; i++) {
        if (i < set.count) {
            config->events[i].added = set.members[i]->encoding.added;
            set.members[i]->encoding = config->events[i];
        } else if (!add_helper(request, part, &config->events[i])) {
            status =
                pfmx_report(&source, FAULT_TOO_MANY_LISTED, NO_EVENT, NULL, inner_error(error));
        }
    }
    return status ? pfmx_finish_request_error(&source, status, error) : PFMX_OK;
}

enum pfmx_status pfmx_request_encode(struct pfmx_request *request, struct pfmx_request_error *error)
{
    const struct source none = { 0 };
    enum pfmx_status status = PFMX_OK;

    if (!request)
        return pfmx_finish_request_error(
            &none, pfmx_report(&none, FAULT_NULL_ARGUMENT, NO_EVENT, NULL, inner_error(error)),
            error);
    for (size_t part = 0; part < request->part_count && !status; part++)
        status = encode_part(request, part, error);
    return status;
}
