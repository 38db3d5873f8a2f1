/* A set of resolved events to an assignment, and that to registers. */
#ifndef PFMX_CORE_FIT_H
#define PFMX_CORE_FIT_H

#include "base/job.h"

/* Check the rules on the whole set, add the events that it needs, and assign its counters. */
enum fault pfmx_fit(struct job *job);

/* The markers that an event wants, and that no event of the job gives. */
RARE unsigned pfmx_missing_markers(const struct job *job, unsigned event);

/* linux_group.c */

/* The counters that the NMI watchdog may take; 0 if there is none. */
uint32_t pfmx_watchdog_counters(const struct target *target);

/* Place a job's events as Linux places one group, in their `order`. */
enum fault pfmx_schedule_group(struct job *job);

/* Whether Linux runs a job's events at once, in their own order, whichever groups they are in. */
bool pfmx_run_together(struct job *job);

/* sampling.c: add the preloads, the overflow registers and the further enables to the output. */
RARE void pfmx_emit_sampling(const struct job *job, struct pfmx_config *config);

/* emit.c */

/* Write out a job that fits. */
void pfmx_emit(struct job *job, struct pfmx_config *config);

/* The same without what only the native API reports: the events' encodings and the enables. */
void pfmx_emit_registers(struct job *job, struct pfmx_config *config);

/* What an event's perf_event_attr holds that no register does. */
struct attr {
    uint64_t config2, config3, period;
    uint64_t flags;  /* the modifiers for Linux that are not 0 */
    uint16_t folder; /* as in struct event, where the PMU has none of its own */
    uint8_t scale;
};

struct attr pfmx_attr_of(const struct target *target, const struct event *event);

/* Add that to the encoding of an event with IS_DECORATED. */
void pfmx_emit_attr(const struct target *target, const struct event *event, struct pfmx_perf *perf);

/* Only a group's leader can be pinned or exclusive, so it takes those from the others. */
void pfmx_pin_leader(struct pfmx_config *config);

/* What an event is to Linux, and where it may count. Its `counter` is left PFMX_NONE. */
void pfmx_emit_encoding(const struct target *target, const struct resolved *event,
                        struct pfmx_encoding *encoding);

#endif
