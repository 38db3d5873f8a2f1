#include "request.h"

#include "refusal.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

void request_reset(struct request *request, size_t count)
{
    const struct pmu_candidates *pmus = request->pmus;
    size_t part_count = pmus->count + (request->with_units ? pmus->unit_count : 0);
    /* An event counts on each core type or on one unit, so the units add no members. */
    size_t size = pfmx_request_workspace_size(pmus->count, count) +
                  pfmx_request_workspace_size(part_count, 0);
    bool has_layout = size <= request->size && part_count == request->parsed.part_count;

    if (size > request->size) {
        request->workspace = resize_array(request->workspace, size, 1);
        request->size = size;
    }
    list_parts(pmus, part_count, request->parts);
    request->parsed.count = 0;
    if (!has_layout)
        pfmx_request_init(&request->parsed, request->parts, part_count, request->workspace,
                          request->size);
}

bool request_refuse(const struct request *request, const struct pfmx_request_error *error)
{
    print_refusal(&(struct refusal){ &error->error, request->json, error->pmu,
                                     .list = request->list, .culprits = error->culprits,
                                     .culprit_count = error->culprit_count,
                                     .request = &request->parsed });
    return false;
}

static bool has_only_prefixed(const struct event_list *list)
{
    size_t count = 0;

    for (const char *next = list->text; (next = strstr(next, "::")); next += 2)
        count++;
    return count > 0 && count >= list->count;
}

/* An option that the user gave for the events of a core, or NULL. */
static const char *core_option(const struct pmu_choice *core)
{
    const struct pfmx_target *given = &core->options.target, *found = &core->match.target;

    if (core->options.levels)
        return "--levels";
    if (core->options.use)
        return "an option such as --lbr or --ibs-op";
    if (given->reserved != found->reserved)
        return "--reserve";
    if (memcmp(given->unavailable, found->unavailable, sizeof given->unavailable) != 0)
        return "--unavail";
    return given->counters != found->counters ? "--counters" : NULL;
}

/* A core's options do not reach its units, so refuse those that would be lost, or clash. */
static bool check_options_beside_units(const struct request *request)
{
    const struct pmu_choice *core = &request->pmus->choices[0];
    bool uses_cores = (size_t)__builtin_ctz(request_parts(request)) < request->pmus->count;
    const char *option = uses_cores ? NULL : core_option(core);
    struct pfmx_error error;

    if (!option)
        return true;
    set_error(&error, PFMX_E_OPTION, "%s is for the cores of %s, and no event counts there; %s",
              option, core->info.name,
              core->options.levels ? "a unit counts at every level"
              : core->options.use  ? "add a core event, or encode the two apart"
                                   : "to apply it to a unit, give that as --pmu");
    print_refusal(&(struct refusal){ &error, request->json, .list = request->list });
    return false;
}

bool request_parse(struct request *request)
{
    const struct pmu_candidates *pmus = request->pmus;
    struct pfmx_request_error error;

    /* Where a processor has just one of the candidates, only prefixes can say which. */
    if (!pmus->coexist && !has_only_prefixed(request->list))
        return refuse_several(pmus, request->list, request->json);
    request->with_units = false;
    request_reset(request, request->list->count);

    enum pfmx_status status = pfmx_request_parse(&request->parsed, request->list->text, &error);

    /* Each part reads each event, so a list of core events goes without the units. */
    if ((status == PFMX_E_EVENT || status == PFMX_E_PMU) && pmus->unit_count > 0) {
        request->with_units = true;
        request_reset(request, request->list->count);
        status = pfmx_request_parse(&request->parsed, request->list->text, &error);
    }
    if (status)
        return request_refuse(request, &error);
    if (request->with_units && !check_options_beside_units(request))
        return false;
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
