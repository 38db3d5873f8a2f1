/* The modifiers' spellings and limits, which are the same on every PMU. */
#ifndef PFMX_CORE_MODIFIER_H
#define PFMX_CORE_MODIFIER_H

#include "core/bits.h"
#include "core/fault.h"
#include "core/table.h"

#define LEVEL_MODIFIERS (BIT(PFMX_MOD_HYPERVISOR + 1) - 1)
#define MAX_PRECISE     3
#define MIN_LATENCY     3 /* with RULE_OPTIONAL_LATENCY */
#define MAX_LATENCY     0xffff

struct modifier {
    char name[8];
    char other_name[9]; /* perf's term, where it has one */
    char letter;        /* perf's, or 0 */
    uint16_t max;       /* 1 for a flag */
};

extern const struct modifier pfmx_modifiers[PFMX_MOD_COUNT];

/* By either name, in any case; PFMX_MOD_COUNT if there is none. */
enum pfmx_modifier pfmx_find_modifier(struct span name);

static inline unsigned modifier_value(const struct pfmx_event *event, enum pfmx_modifier modifier)
{
    return event->given & BIT(modifier) ? event->values[modifier] : 0;
}

static inline void give_modifier(struct pfmx_event *event, enum pfmx_modifier modifier,
                                 unsigned value)
{
    event->given |= BIT(modifier);
    event->values[modifier] = (uint16_t)value;
}

#endif
