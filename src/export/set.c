/* pfmx_export: one PMU's parsed events, as a request on the stack. */
#include "core/report.h"

#include <perfmon/pfmx_export.h>

/* Beside a full set, there is room for slots and load latency's helper. */
#define MOST_MEMBERS (PFMX_MAX_EVENTS + MAX_ADDED)

struct set {
    struct pfmx_options options;
    struct pfmx_part part;
    struct pfmx_config config;
    struct pfmx_member members[MOST_MEMBERS];
};

/*
 * A request with no text does not say which of its events do not encode, so ask for each set
 * again: of all events, or else of each alone. Nothing changes unless one fails.
 */
RARE static void blame_events(struct set *set, const struct pfmx_event *events, size_t count,
                              bool together, struct pfmx_error *error)
{
    for (size_t i = 0; i < (together ? 1 : count); i++) {
        if (pfmx_encode_events(set->part.pmu, events + i, together ? count : 1, &set->options,
                               &set->config, error)) {
            error->culprits <<= i;
            return;
        }
    }
}

enum pfmx_status pfmx_export(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                             size_t count, const struct pfmx_options *options,
                             const struct pfmx_export *how, char *buffer, size_t size,
                             size_t *length, struct pfmx_error *error)
{
    bool for_perf = how && how->format == PFMX_FORMAT_PERF, grouped = !for_perf || how->group;
    struct set set;
    struct pfmx_request request = {
        &set.part, 1, NULL, set.members, count, MOST_MEMBERS, &set.config, .multiplexed = false
    };
    struct pfmx_request_error failure;

    set.options = options ? *options : (struct pfmx_options){ 0 };
    /* A unit is left for the format to refuse, as beyond it. */
    if (for_perf && set.options.rules == PFMX_RULES_HARDWARE && !set.options.use)
        set.options.rules = PFMX_RULES_LINUX;
    set.part = (struct pfmx_part){ .pmu = pmu, .options = &set.options };
    /* These are refused as they are for any set, unless a unit is in use with no events. */
    if (!pmu || !events || count > PFMX_MAX_EVENTS) {
        enum pfmx_status status =
            pfmx_encode_events(pmu, events, count, &set.options, &set.config, error);

        if (status)
            return status;
    }
    /* Having no length, `typed` is free to hold the event's number, which a refusal hands back. */
    for (size_t i = 0; events && i < count; i++)
        set.members[i] = (struct pfmx_member){ events[i], .typed.offset = i + 1, .group = grouped };

    enum pfmx_status status =
        pfmx_export_request(&request, how, buffer, size, length, error ? &failure : NULL);

    if (!status || !error)
        return status;
    *error = failure.error;
    if (failure.culprit_count > 0 && failure.culprits[0].offset > 0)
        error->culprits = BIT(failure.culprits[0].offset - 1);
    else if (failure.culprit_count > 0)
        blame_events(&set, events, count, grouped, error);
    return error->status;
}
