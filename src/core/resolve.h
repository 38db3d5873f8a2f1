/* A parsed event to what it needs of the hardware. */
#ifndef PFMX_CORE_RESOLVE_H
#define PFMX_CORE_RESOLVE_H

#include "base/job.h"

/* The terms that give the value of an event's extra register. */
#define EXTRA_MODIFIERS                                                                            \
    (BIT64(MOD_CONFIG1) | BIT64(MOD_OFFCORE_RSP) | BIT64(MOD_FRONTEND) | BIT64(MOD_SNOOP_RSP))

enum fault pfmx_resolve(const struct target *target, const struct event *event,
                        struct resolved *out);

/* The same for an event that a caller passed, whose bytes may be anything. */
static inline enum fault resolve_given(const struct target *target, const struct event *event,
                                       struct resolved *out)
{
    return pfmx_event_is_sound(target->pmu, event) ? pfmx_resolve(target, event, out)
                                                   : FAULT_BAD_EVENT;
}

/* The first step of both: the event with its masks, or its number, before any modifier. */
enum fault pfmx_resolve_base(const struct pfmx_pmu *pmu, const struct event *event,
                             struct resolved *out);

/* Whether an event with these flags counts at every level, whatever it is told. */
bool pfmx_counts_unfiltered(const struct target *target, uint64_t flags);

/* The levels that an event with these flags counts at. */
unsigned pfmx_event_levels(const struct target *target, const struct event *event, uint64_t flags);

/* The fixed counters that count just what this select does. */
uint32_t pfmx_twin_counters(const struct pfmx_pmu *pmu, uint64_t select);

/* masks.c: join the event's further masks to its first, which *out holds. */
RARE enum fault pfmx_join_masks(const struct pfmx_pmu *pmu, const struct event *event,
                                struct resolved *out);

/* linux_event.c: give an event the counters and registers that Linux would, or refuse it. */
enum fault pfmx_apply_linux_rules(const struct target *target, struct resolved *out);

/* sampling.c: check a period, and hold the event to the counters that can be preloaded with it. */
RARE enum fault pfmx_apply_period(const struct target *target, uint64_t period,
                                  struct resolved *out);

/* number.c */

RARE enum fault pfmx_resolve_alias(const struct pfmx_pmu *pmu, const struct alias_row *alias,
                                   bool smt_off, struct resolved *out);

RARE enum fault pfmx_resolve_number(const struct pfmx_pmu *pmu, uint64_t config,
                                    struct resolved *out);

/*
 * Take the counters of the config that modifiers have made. An event with a name keeps its own,
 * unless it has become another listed event.
 */
RARE void pfmx_inherit_counters(const struct pfmx_pmu *pmu, bool by_number, struct resolved *out);

/* Whether the vendor lists an event with just this config, with a name or without. */
RARE bool pfmx_is_listed(const struct pfmx_pmu *pmu, uint64_t config);

/* An offcore event needs no mask if its value is typed: it is then given by its code. */
RARE void pfmx_number_offcore_event(const struct pfmx_pmu *pmu, struct event *event);

/* The row of a code that has a register of its own beside the select, or NULL. */
RARE const struct numbered_route *pfmx_find_numbered(const struct pfmx_pmu *pmu, uint64_t config);

/* Set the value of that register. The event may move to another only if that takes it too. */
RARE void pfmx_give_extra(struct resolved *event, uint64_t value);

#endif
