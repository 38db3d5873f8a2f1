/* The masks of an event in a dialect, to its value: libpfm4's rules on groups and defaults. */
#ifndef PFMX_CORE_CHOICE_H
#define PFMX_CORE_CHOICE_H

#include "base/dialect.h"
#include "base/fault.h"

/* More than any core's event has. */
#define MAX_CHOSEN 128

/* With NAME_FE_THRES: the field of `extra` for libpfm4's fe_thres, which is 1 by default. */
#define BUBBLES_BITS  UINT64_C(0xfff00)
#define BUBBLES_SHIFT 8

struct choice {
    const struct dialect_pools *pools;
    const struct term_row *term;
    uint64_t select, extra, zero;
    uint64_t number; /* with `has_number`: it stands in place of the masks */
    unsigned traits; /* NAME_, of all its masks */
    unsigned groups; /* those that have a mask */
    unsigned closed; /* those that may have no further one */
    unsigned ended;  /* those that may have none */
    bool has_number;
    unsigned count;
    uint16_t masks[MAX_CHOSEN]; /* in the table's order */
};

static inline void start_choice(struct choice *choice, const struct dialect_pools *pools,
                                const struct term_row *term)
{
    choice->pools = pools;
    choice->term = term;
    choice->select = choice->extra = choice->zero = 0;
    choice->traits = choice->groups = choice->closed = choice->ended = choice->count = 0;
    choice->has_number = false;
}

static inline const struct word_row *word_of(const struct choice *choice, unsigned mask)
{
    return &choice->pools->words[choice->term->masks + mask];
}

/* Add a mask that is no alias. Repeats are dropped. After FAULT_VALUE_MASKS it is added still. */
enum fault pfmx_choose(struct choice *choice, unsigned mask);

/* Add the defaults, and so complete `select` and `extra`. Only perf's own events have no PMU. */
enum fault pfmx_complete_choice(struct choice *choice, const struct dialect *dialect,
                                const struct pfmx_pmu *pmu);

#endif
