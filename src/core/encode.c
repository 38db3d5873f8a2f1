/* The native API's main job. */
#include "core/encode.h"

enum pfmx_status pfmx_encode(const struct pfmx_pmu *pmu, const char *events,
                             const struct pfmx_options *options, struct pfmx_config *config,
                             struct pfmx_error *error)
{
    const struct request request = { .pmu = pmu, .options = options, .list = events };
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
            (fault = blame_all(&parser, pfmx_resolve(&job.target, &event, &job.events[job.count]))))
            return pfmx_report(&request, fault, job.count, parser.blamed, error);
        job.count++;
    }
    return finish(&request, &job, config, error);
}
