/* What the steps of a request share: list.c reads it, and request_encode.c encodes it. */
#ifndef PFMX_CORE_REQUEST_H
#define PFMX_CORE_REQUEST_H

#include <perfmon/pfmx_request.h>

#include "core/report.h"

/* Append a member, for which there must be room. Its part and its group are left to set. */
struct pfmx_member *pfmx_new_member(struct pfmx_request *request, const struct event *event);

/* Complete an error that a set's source has been reported into: name its PMU and its culprits. */
RARE enum pfmx_status pfmx_finish_request_error(const struct source *source,
                                                enum pfmx_status status,
                                                struct pfmx_request_error *error);

static inline struct pfmx_error *inner_error(struct pfmx_request_error *error)
{
    return error ? &error->error : NULL;
}

/* As pfmx_report, for a request. */
RARE enum pfmx_status pfmx_report_request(const struct source *source, enum fault fault,
                                          unsigned index, const struct parser *parser,
                                          struct pfmx_request_error *error);

#endif
