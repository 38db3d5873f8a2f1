#include "request.h"

#include "refusal.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

void request_reset(struct request *request, size_t count)
{
    const struct pmu_candidates *pmus = request->pmus;
    size_t size = pfmx_request_workspace_size(pmus->count, count);

    if (size > request->size) {
        request->workspace = resize_array(request->workspace, size, 1);
        request->size = size;
    }
    for (size_t i = 0; i < pmus->count; i++)
        request->parts[i] =
            (struct pfmx_part){ .pmu = pmus->choices[i].pmu, .options = &pmus->choices[i].options };
    pfmx_request_init(&request->parsed, request->parts, pmus->count, request->workspace,
                      request->size);
}

bool request_refuse(const struct request *request, const struct pfmx_request_error *error)
{
    print_refusal(&(struct refusal){ &error->error, request->json, error->pmu,
                                     .list = request->list, .culprits = error->culprits,
                                     .culprit_count = error->culprit_count, .parts = request->parts,
                                     .part_count = request->pmus->count });
    return false;
}

static bool has_only_prefixed(const struct event_list *list)
{
    size_t count = 0;

    for (const char *next = list->text; (next = strstr(next, "::")); next += 2)
        count++;
    return count > 0 && count >= list->count;
}

bool request_parse(struct request *request)
{
    const struct pmu_candidates *pmus = request->pmus;
    struct pfmx_request_error error;

    /* Where a processor has just one of the candidates, only prefixes can say which. */
    if (!pmus->coexist && !has_only_prefixed(request->list))
        return refuse_several(pmus, request->list, request->json);
    request_reset(request, request->list->count);
    if (pfmx_request_parse(&request->parsed, request->list->text, &error))
        return request_refuse(request, &error);
    return pmus->coexist || __builtin_popcount(request_parts(request)) == 1 ||
           refuse_several(pmus, request->list, request->json);
}

bool request_encode(struct request *request)
{
    struct pfmx_request_error error;

    return !pfmx_request_encode(&request->parsed, &error) || request_refuse(request, &error);
}

uint32_t request_parts(const struct request *request)
{
    uint32_t parts = 0;

    for (size_t i = 0; i < request->parsed.count; i++)
        parts |= UINT32_C(1) << request->parsed.members[i].part;
    return parts ? parts : 1;
}

const char *request_typed(const struct request *request, size_t member)
{
    return event_list_piece(request->list, request->parsed.members[member].typed);
}

void request_free(struct request *request)
{
    free(request->workspace);
}
