/* Faults to struct pfmx_error. None of this runs for a caller that passes no error. */
#ifndef PFMX_CORE_REPORT_H
#define PFMX_CORE_REPORT_H

#include "core/job.h"
#include "core/text.h"

/* Bytes of the caller's text that a message quotes in one place. */
#define MAX_QUOTED 160

/* What the caller passed: a list, or else parsed events. */
struct request {
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options;
    const char *list;
    const struct pfmx_event *events;
    /* With `events`. A program that encodes only lists then need not link the formatter. */
    size_t (*format)(const struct pfmx_pmu *, const struct pfmx_event *,
                     const struct pfmx_options *, char *, size_t);
};

static inline struct request request_of_events(const struct pfmx_pmu *pmu,
                                               const struct pfmx_options *options,
                                               const struct pfmx_event *events)
{
    return (struct request){ pmu, options, NULL, events, pfmx_event_format };
}

enum pfmx_status pfmx_fault_status(enum fault fault);
const char *pfmx_fault_message(enum fault fault);

/* The messages of these faults end with what the event could have had or why not, so they need an
 * event. */
static inline bool has_choices(enum fault fault)
{
    return fault == FAULT_MISSING_MASK || fault == FAULT_OUT_OF_RANGE || fault == FAULT_REFUSED;
}

/* Report a fault of event `index`, or of none (NO_EVENT). `blamed` may have a NULL start. */
RARE enum pfmx_status pfmx_report(const struct request *request, enum fault fault, unsigned index,
                                  struct span blamed, struct pfmx_error *error);

/* The same where no part of the text is at fault. */
static inline enum pfmx_status refuse(const struct request *request, enum fault fault,
                                      unsigned index, struct pfmx_error *error)
{
    return pfmx_report(request, fault, index, (struct span){ NULL, 0 }, error);
}

/* The same with a message of the caller's own. `request` is read only if there is an event. */
RARE enum pfmx_status pfmx_refuse(const struct request *request, enum pfmx_status status,
                                  unsigned index, const char *message, struct pfmx_error *error);

/* Report what pfmx_fit returned. This reorders the job's events. */
RARE enum pfmx_status pfmx_report_fit(const struct request *request, struct job *job,
                                      enum fault fault, struct pfmx_error *error);

/* Where event `index` stands in a list, without its blanks. */
RARE struct span pfmx_event_span(const char *list, unsigned index);

/* Add an event as it was typed, or else in its canonical spelling; at most `limit` bytes of it. */
RARE void pfmx_text_event(struct text *text, const struct request *request, unsigned index,
                          size_t limit);

#endif
