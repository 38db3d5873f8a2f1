/* The native API's main job. */
#include "core/parse.h"
#include "core/report.h"

#include <string.h>

static enum pfmx_status refuse(const struct request *request, enum fault fault, unsigned index,
                               struct pfmx_error *error)
{
    return pfmx_report(request, fault, index, (struct span){ NULL, 0 }, error);
}

static inline enum pfmx_status finish(const struct request *request, struct job *job,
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

static inline enum fault begin_list(const struct request *request, const void *output,
                                    struct parser *parser, struct target *target)
{
    if (!request->pmu || !request->list || !output)
        return FAULT_NULL_ARGUMENT;

    size_t length = strlen(request->list);

    if (length > PFMX_MAX_TEXT)
        return FAULT_TEXT_TOO_LONG;
    parser->last = last_eight(request->list, length);
    return init_target(target, request->pmu, request->options);
}

/* For a fault of the event as a whole. */
static enum fault blame_all(struct parser *parser, enum fault fault)
{
    return fault ? blame(parser, (struct span){ NULL, 0 }, fault) : FAULT_NONE;
}

enum pfmx_status pfmx_encode(const struct pfmx_pmu *pmu, const char *events,
                             const struct pfmx_options *options, struct pfmx_config *config,
                             struct pfmx_error *error)
{
    const struct request request = { pmu, options, events, NULL };
    struct pfmx_event event;
    struct parser parser = { .pmu = pmu, .cursor = events, .event = &event };
    struct job job;
    enum fault fault = begin_list(&request, config, &parser, &job.target);

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    job.count = 0;
    skip_blanks(&parser);
    for (bool more = *parser.cursor != '\0'; more; more = *parser.cursor++ == ',') {
        if (job.count == PFMX_MAX_EVENTS)
            return refuse_excess(&request, &job, error);
        if ((fault = parse_event(&parser)) ||
            (fault = blame_all(&parser, resolve(&job.target, &event, &job.events[job.count]))))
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
    const struct request request = { pmu, options, NULL, events };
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
    const struct request request = { pmu, options, NULL, event };
    struct job job;
    enum fault fault =
        pmu && event && encoding ? init_target(&job.target, pmu, options) : FAULT_NULL_ARGUMENT;

    if (fault)
        return refuse(&request, fault, NO_EVENT, error);
    if ((fault = resolve_one(&job.target, event, &job.events[0])))
        return refuse(&request, fault, 0, error);
    job.count = 1;
    if (!job.events[0].counters)
        return pfmx_report_fit(&request, &job, pfmx_fit(&job), error);
    encode_perf(pmu, &job.events[0], &encoding->perf);
    encoding->counters = job.events[0].counters;
    encoding->counter = first_counter(encoding->counters, pmu->first_fixed);
    return PFMX_OK;
}
