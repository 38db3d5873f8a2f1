/* Faults to struct pfmx_error. None of this runs for a caller that passes no error. */
#ifndef PFMX_CORE_REPORT_H
#define PFMX_CORE_REPORT_H

#include "core/job.h"
#include "core/text.h"

/* What the caller passed: a list, or else parsed events. */
struct request {
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options;
    const char *list;
    const struct pfmx_event *events;
};

enum pfmx_status pfmx_fault_status(enum fault fault);
const char *pfmx_fault_message(enum fault fault);

/* Report a fault of event `index`, or of none (NO_EVENT). `blamed` may have a NULL start. */
enum pfmx_status pfmx_report(const struct request *request, enum fault fault, unsigned index,
                             struct span blamed, struct pfmx_error *error);

/* Report what pfmx_fit returned. This reorders the job's events. */
enum pfmx_status pfmx_report_fit(const struct request *request, struct job *job, enum fault fault,
                                 struct pfmx_error *error);

/* Where event `index` stands in a list, without its blanks. */
struct span pfmx_event_span(const char *list, unsigned index);

/* Add an event as it was typed, or else in its canonical spelling; at most `limit` bytes of it. */
void pfmx_text_event(struct text *text, const struct request *request, unsigned index,
                     size_t limit);

#endif
