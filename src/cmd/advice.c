#include "advice.h"

#include <stdio.h>
#include <string.h>

#define MOST_NEAR 5

/*
 * perf writes a tracepoint as subsystem:name and a breakpoint as mem:address, all in lower case.
 * A short second word, or one with a value, is more likely a modifier.
 */
static bool has_kernel_form(const char *event)
{
    static const char word[] = "abcdefghijklmnopqrstuvwxyz0123456789_";
    const char *colon = event + strspn(event, word);

    if (*colon != ':')
        return false;

    size_t length = strspn(colon + 1, word);

    return length > 3 && colon[1 + length] != '=';
}

/* A title goes on after a comma for a variant, such as a unit's free-running counters. */
static const struct pfmx_pmu *find_counterpart(const struct pfmx_pmu *core,
                                               const struct pfmx_pmu *other)
{
    const char *title = info_of(other).title;
    const struct pfmx_pmu *unit;

    for (size_t i = 0; (unit = pfmx_unit_at(core, i)); i++)
        if (strncmp(info_of(unit).title, title, strlen(title)) == 0)
            return unit == other ? NULL : unit;
    return NULL;
}

/* `event` is the text at fault, or NULL. */
static void find_suggestions(const struct refusal *refusal, const char *event,
                             struct suggestions *found)
{
    enum pfmx_status status = refusal->error->status;

    found->count = found->elsewhere_count = 0;
    found->counterpart = NULL;
    found->in_message = status == PFMX_E_MISSING_MASK;
    if (refusal->pmu_name) {
        found->count = pfmx_suggest_named(refusal->pmu_name, found->near, MOST_NEAR);
    } else if (status >= PFMX_E_PMU && status <= PFMX_E_MODIFIER) {
        const struct pfmx_request *request = refusal->request;
        size_t most = found->in_message ? MOST_SUGGESTED : MOST_NEAR;

        found->count = request && request->part_count > 1
                           ? pfmx_suggest_among(request->parts, request->part_count, event, NULL,
                                                found->near, most)
                           : pfmx_suggest(refusal->pmu, event, NULL, found->near, most);
        found->elsewhere_count =
            pfmx_suggest_elsewhere(refusal->pmu, event, NULL, found->elsewhere, MOST_ELSEWHERE);
        if (found->count == 0 && found->elsewhere_count > 0)
            found->counterpart = find_counterpart(refusal->pmu, found->elsewhere[0]);
    }
    found->kernel_form = status == PFMX_E_EVENT && event &&
                         found->count + found->elsewhere_count == 0 && has_kernel_form(event);
}

static const char *mistyped_event(const struct refusal *refusal)
{
    return refusal->culprit_count == 1 ? event_list_piece(refusal->list, refusal->culprits[0])
                                       : refusal->name;
}

/* The library lets one of a hybrid's core types say that none has the event. */
static void name_other_parts(const struct refusal *refusal, const struct suggestions *found,
                             struct pfmx_error *error)
{
    const struct pfmx_request *request = refusal->request;
    const char *event = mistyped_event(refusal);
    size_t cores = 0, length = strlen(error->message);

    if (error->status != PFMX_E_EVENT || !request || !event || strstr(event, "::") ||
        strchr(event, '/'))
        return;
    while (cores < request->part_count && info_of(request->parts[cores].pmu).kind == PFMX_PMU_CORE)
        cores++;
    if (cores < 2 || refusal->pmu != request->parts[0].pmu ||
        (found->count > 0 && found->near[0].distance == 0))
        return;
    snprintf(error->message + length, sizeof error->message - length,
             ", nor has any other core type%s of the processor",
             cores < request->part_count ? " or unit" : "");
}

void advise(const struct refusal *refusal, struct suggestions *found, struct pfmx_error *error)
{
    *error = *refusal->error;
    find_suggestions(refusal, mistyped_event(refusal), found);
    name_other_parts(refusal, found, error);
}
