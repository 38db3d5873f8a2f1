/* The spellings of a parsed event. */
#ifndef PFMX_CORE_FORMAT_H
#define PFMX_CORE_FORMAT_H

#include "base/event.h"
#include "base/text.h"

/* As pfmx_event_format does if `canonical`, else as pfmx_event_name. It adds nothing on failure. */
void pfmx_format_event(struct text *text, const struct pfmx_pmu *pmu, const struct event *event,
                       const struct pfmx_options *options, bool canonical);

#endif
