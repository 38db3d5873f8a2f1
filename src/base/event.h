/* A parsed event: what the bytes of struct pfmx_event hold. */
#ifndef PFMX_BASE_EVENT_H
#define PFMX_BASE_EVENT_H

#include "base/fault.h"
#include "base/table.h"

#define EVERY_LEVEL     (PFMX_LEVEL_USER | PFMX_LEVEL_KERNEL | PFMX_LEVEL_HYPERVISOR)
#define LEVEL_MODIFIERS (BIT64(MOD_HYPERVISOR + 1) - 1)

struct __attribute__((may_alias)) event {
    uint64_t given;  /* bit n is set if modifier n has a value */
    uint64_t set;    /* those of them whose value is not 0 */
    uint64_t config; /* as in perf_event_attr; 0 unless it is given by number */
    uint16_t index;  /* or PFMX_BY_NUMBER */
    uint16_t mask_count;
    uint16_t alias;     /* unless 0, the row of pfmx_aliases that stands for its `config` */
    uint16_t folder;    /* unless 0, 1 + the one of its PMU's folders that it names */
    uint16_t box;       /* unless 0, 1 + the box of a unit that it names */
    uint16_t spellings; /* unless 0, as in its PMU: the names that its spare modifiers have */
    uint16_t masks[PFMX_MAX_MASKS];
    uint64_t numbers[NUMBER_SLOTS]; /* of the given modifiers that are no flags */
};

static inline const struct event *event_of(const struct pfmx_event *event)
{
    return (const struct event *)event;
}

static inline void clear_event(struct event *event)
{
    event->given = event->set = event->config = 0;
    event->index = PFMX_BY_NUMBER;
    event->mask_count = event->alias = event->folder = event->box = event->spellings = 0;
}

static inline bool has_modifier(const struct event *event, enum modifier modifier)
{
    return event->given & BIT64(modifier);
}

/* 0 if it is not given. */
uint64_t pfmx_modifier_value(const struct event *event, enum modifier modifier);

/* In place of any earlier value. It checks nothing. */
void pfmx_give_modifier(struct event *event, enum modifier modifier, uint64_t value);

/* Give the modifier of each of these levels. */
void pfmx_give_levels(struct event *event, unsigned levels);

/* Repeats are dropped. */
enum fault pfmx_add_mask(struct event *event, unsigned mask);

/* A caller's bytes may be anything, so they are checked before any table is read. */
bool pfmx_event_is_sound(const struct pfmx_pmu *pmu, const struct event *event);

/* Hand an event to the caller, with every unused byte zero. */
void pfmx_publish_event(const struct event *restrict event, struct pfmx_event *restrict out);

#endif
