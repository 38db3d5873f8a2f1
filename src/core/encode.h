/* The steps that the native API's ways of encoding share. */
#ifndef PFMX_CORE_ENCODE_H
#define PFMX_CORE_ENCODE_H

#include "core/parse.h"
#include "core/report.h"

#include <string.h>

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
static inline enum pfmx_status refuse_excess(const struct request *request, struct job *job,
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
static inline enum fault blame_all(struct parser *parser, enum fault fault)
{
    return fault ? blame(parser, (struct span){ NULL, 0 }, fault) : FAULT_NONE;
}

#endif
