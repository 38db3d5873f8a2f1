/* Faults to struct pfmx_error. None of this runs for a caller that passes no error. */
#ifndef PFMX_CORE_REPORT_H
#define PFMX_CORE_REPORT_H

#include "base/job.h"
#include "core/parse.h"

/* Bytes of the caller's text that a message quotes in one place. */
#define MAX_QUOTED 160

/* What the caller passed for one set: text, parsed events, or both. */
struct source {
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options;
    const char *text;
    const struct event *const *events;
    /* With both: where each event was typed, if it was. Text alone is a list with commas. */
    const struct span *typed;
    const struct pfmx_event *array; /* in place of `events`, where they lie side by side */
};

/* NULL if the source is only text. */
static inline const struct event *source_event(const struct source *source, unsigned index)
{
    return source->events  ? source->events[index]
           : source->array ? event_of(&source->array[index])
                           : NULL;
}

/*
 * Report a fault of event `index`, or of none (NO_EVENT). `parser`, which may be NULL, has the
 * event if the source does not, and says which part of the text is at fault.
 */
RARE enum pfmx_status pfmx_report(const struct source *source, enum fault fault, unsigned index,
                                  const struct parser *parser, struct pfmx_error *error);

/* The same with a message of the caller's own. `source` is read only if there is an event. */
RARE enum pfmx_status pfmx_refuse(const struct source *source, enum pfmx_status status,
                                  unsigned index, const char *message, struct pfmx_error *error);

/* explain.c: report what pfmx_fit returned. This reorders the job's events. */
RARE enum pfmx_status pfmx_report_fit(const struct source *source, struct job *job,
                                      enum fault fault, struct pfmx_error *error);

/* Start a message. It blames the event `index`, unless that is NO_EVENT, but says nothing yet. */
RARE struct text pfmx_begin_error(const struct source *source, enum pfmx_status status,
                                  unsigned index, struct pfmx_error *error);

/* One of a source's events that are known to parse. Text is read into `room`. */
RARE const struct event *pfmx_read_again(const struct source *source, unsigned index,
                                         struct event *room);

/* Add an event as it was typed, or else in its canonical spelling; at most `limit` bytes of it. */
RARE void pfmx_text_event(struct text *text, const struct source *source, unsigned index,
                          size_t limit);

#endif
