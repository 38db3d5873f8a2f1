/* The way from parsed events to registers, for the API's sets and for requests. */
#ifndef PFMX_CORE_ENCODE_H
#define PFMX_CORE_ENCODE_H

#include "core/report.h"

/*
 * Encode the source's `count` events as one set. It needs to hold no more than PFMX_MAX_EVENTS of
 * them, since more are refused.
 */
enum pfmx_status pfmx_encode_source(const struct source *source, size_t count,
                                    struct pfmx_config *config, struct pfmx_error *error);

#endif
