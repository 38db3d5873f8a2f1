/* The native API's main job. */
#include "core/parse.h"
#include "core/report.h"

#include <string.h>

static enum pfmx_status refuse(const struct request *request, enum fault fault, unsigned index,
                               struct pfmx_error *error)
{
    return pfmx_report(request, fault, index, (struct span){ NULL, 0 }, error);
}

static enum pfmx_status finish(const struct request *request, struct job *job,
                               struct pfmx_config *config, struct pfmx_error *error)
{
    if (job->count == 0 && !job->target.options->use)
        return refuse(request, FAULT_NO_EVENTS, NO_EVENT, error);

    enum fault fault = pfmx_fit(job);

    if (fault)
        return pfmx_report_fit(request, job, fault, error);
    pfmx_emit(job, config);
    return PFMX_OK;
}

/* The first 32 of too many events give a conflict to name, unless they happen to fit. */
static enum pfmx_status refuse_excess(const struct request *request, struct job *job,
                                      struct pfmx_error *error)
{
    enum fault fault = pfmx_fit(job);

    return fault ? pfmx_report_fit(request, job, fault, error)
                 : refuse(request, FAULT_TOO_MANY_EVENTS, NO_EVENT, error);
}

static enum fault begin_list(const struct request *request, const void *output,
                             struct target *target)
{
    if (!request->pmu || !request->list || !output)
        return FAULT_NULL_ARGUMENT;
    if (strlen(request->list) > PFMX_MAX_TEXT)
        return FAULT_TEXT_TOO_LONG;
    return init_target(target, request->pmu, request->options);
}

static enum fault parse_and_resolve(struct parser *parser, const struct target *target,
                                    struct resolved *resolved)
{
    enum fault fault = pfmx_parse_event(parser);

    if (fault)
        return fault;
    parser->blamed = (struct span){ NULL, 0 };
    return pfmx_resolve(target, parser->event, resolved);
}

enum pfmx_status pfmx_encode(const struct pfmx_pmu *pmu, const char *events,
                             const struct pfmx_options *options, struct pfmx_config *config,
                             struct pfmx_error *error)
{
    const struct request request = { pmu, options, events, NULL };
    struct pfmx_event event;
    struct parser parser = { pmu, events, &event, { NULL, 0 } };
    struct job job;
    enum fault fault = begin_list(&request, config, &job.target);

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    job.count = 0;
    skip_blanks(&parser);
    for (bool more = *parser.cursor != '\0'; more; more = *parser.cursor++ == ',') {
        if (job.count == PFMX_MAX_EVENTS)
            return refuse_excess(&request, &job, error);
        fault = parse_and_resolve(&parser, &job.target, &job.events[job.count]);
        if (fault)
            return pfmx_report(&request, fault, job.count, parser.blamed, error);
        job.count++;
    }
    return finish(&request, &job, config, error);
}

enum pfmx_status pfmx_event_parse(const struct pfmx_pmu *pmu, const char *text,
                                  struct pfmx_event *event, struct pfmx_error *error)
{
    const struct request request = { pmu, NULL, text, NULL };
    struct pfmx_event parsed = { 0 };
    struct parser parser = { pmu, text, &parsed, { NULL, 0 } };
    struct target target;
    struct resolved resolved;
    enum fault fault = begin_list(&request, event, &target);

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    fault = parse_and_resolve(&parser, &target, &resolved);
    if (!fault && *parser.cursor == ',')
        fault = blame(&parser, (struct span){ parser.cursor, 1 }, FAULT_UNEXPECTED);
    if (fault)
        return pfmx_report(&request, fault, 0, parser.blamed, error);
    *event = parsed;
    return PFMX_OK;
}

/* Stops at the first fault, with the job's count at the event that has it. */
static enum fault resolve_all(const struct request *request, size_t count, struct job *job)
{
    for (job->count = 0; job->count < count && job->count < PFMX_MAX_EVENTS; job->count++) {
        const struct pfmx_event *event = &request->events[job->count];
        enum fault fault = pfmx_event_is_sound(request->pmu, event)
                               ? pfmx_resolve(&job->target, event, &job->events[job->count])
                               : FAULT_BAD_EVENT;

        if (fault)
            return fault;
    }
    return FAULT_NONE;
}

enum pfmx_status pfmx_encode_events(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                                    size_t count, const struct pfmx_options *options,
                                    struct pfmx_config *config, struct pfmx_error *error)
{
    const struct request request = { pmu, options, NULL, events };
    struct job job;
    enum fault fault = pmu && config && (events || count == 0)
                           ? init_target(&job.target, pmu, options)
                           : FAULT_NULL_ARGUMENT;

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    if ((fault = resolve_all(&request, count, &job)))
        return refuse(&request, fault, job.count, error);
    return count > PFMX_MAX_EVENTS ? refuse_excess(&request, &job, error)
                                   : finish(&request, &job, config, error);
}

enum pfmx_status pfmx_event_resolve(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                    const struct pfmx_options *options,
                                    struct pfmx_encoding *encoding, struct pfmx_error *error)
{
    const struct request request = { pmu, options, NULL, event };
    struct job job;
    enum fault fault =
        pmu && event && encoding ? init_target(&job.target, pmu, options) : FAULT_NULL_ARGUMENT;

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    if ((fault = resolve_all(&request, 1, &job)))
        return refuse(&request, fault, 0, error);
    if (!job.events[0].counters)
        return pfmx_report_fit(&request, &job, pfmx_fit(&job), error);
    pfmx_encode_perf(pmu, &job.events[0], &encoding->perf);
    encoding->counters = job.events[0].counters;
    encoding->counter = first_counter(encoding->counters, pmu->first_fixed);
    return PFMX_OK;
}
