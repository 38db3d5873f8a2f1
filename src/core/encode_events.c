/* The native API on events that are parsed once and used later. */
#include "core/encode.h"

enum pfmx_status pfmx_event_parse(const struct pfmx_pmu *pmu, const char *text,
                                  struct pfmx_event *event, struct pfmx_error *error)
{
    const struct request request = { .pmu = pmu, .list = text };
    struct pfmx_event parsed = { 0 };
    struct parser parser = { .pmu = pmu, .cursor = text, .event = &parsed };
    struct target target;
    struct resolved resolved;
    enum fault fault = begin_list(&request, event, &parser, &target);

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    if (!(fault = parse_event(&parser)))
        fault = blame_all(&parser, pfmx_resolve(&target, &parsed, &resolved));
    if (!fault && *parser.cursor == ',')
        fault = blame(&parser, (struct span){ parser.cursor, 1 }, FAULT_UNEXPECTED);
    if (fault)
        return pfmx_report(&request, fault, 0, parser.blamed, error);
    *event = parsed;
    return PFMX_OK;
}

static enum fault resolve_one(const struct target *target, const struct pfmx_event *event,
                              struct resolved *resolved)
{
    return pfmx_event_is_sound(target->pmu, event) ? pfmx_resolve(target, event, resolved)
                                                   : FAULT_BAD_EVENT;
}

enum pfmx_status pfmx_encode_events(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                                    size_t count, const struct pfmx_options *options,
                                    struct pfmx_config *config, struct pfmx_error *error)
{
    const struct request request = request_of_events(pmu, options, events);
    struct job job;
    enum fault fault = pmu && config && (events || count == 0)
                           ? init_target(&job.target, pmu, options)
                           : FAULT_NULL_ARGUMENT;

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    for (job.count = 0; job.count < count && job.count < PFMX_MAX_EVENTS; job.count++)
        if ((fault = resolve_one(&job.target, &events[job.count], &job.events[job.count])))
            return refuse(&request, fault, job.count, error);
    return count > PFMX_MAX_EVENTS ? refuse_excess(&request, &job, error)
                                   : finish(&request, &job, config, error);
}

enum pfmx_status pfmx_event_resolve(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                    const struct pfmx_options *options,
                                    struct pfmx_encoding *encoding, struct pfmx_error *error)
{
    const struct request request = request_of_events(pmu, options, event);
    struct resolved resolved = { 0 };
    struct job job;
    enum fault fault =
        pmu && event && encoding ? init_target(&job.target, pmu, options) : FAULT_NULL_ARGUMENT;

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    if ((fault = resolve_one(&job.target, event, &resolved)))
        return refuse(&request, fault, 0, error);
    if (!resolved.counters) {
        job.events[0] = resolved;
        job.count = 1;
        return pfmx_report_fit(&request, &job, pfmx_fit(&job), error);
    }
    encode_perf(pmu, &resolved, &encoding->perf);
    encoding->counters = resolved.counters;
    encoding->added = false;
    encoding->counter = first_counter(encoding->counters, pmu->first_fixed);
    return PFMX_OK;
}
