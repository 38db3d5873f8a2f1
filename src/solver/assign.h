/* The one solver: gives each event a counter and a placement. It knows no PMU. */
#ifndef PFMX_SOLVER_ASSIGN_H
#define PFMX_SOLVER_ASSIGN_H

#include "base/job.h"

/* For each event, bit n is set while it may take its placement n. */
struct choices {
    uint16_t of[PFMX_MAX_EVENTS];
};

struct problem {
    uint32_t events; /* bit n: event n needs a counter */
    uint32_t placed; /* those of them that also need a placement */
    unsigned first;  /* counters are preferred from this number up, then from 0 */
    const struct ledger *ledger;
    uint32_t counters[PFMX_MAX_EVENTS]; /* where each may sit */

    /* Set only for the `placed` events. */
    struct choices choices;
    uint16_t placements[PFMX_MAX_EVENTS]; /* the first of each, in `pool` */
    const struct placement *pool;
    const struct resolved *values; /* only their `extra` is read, as the value of their claims */
};

/* Find the legal assignment whose counters come first in event order; false if there is none. */
bool pfmx_assign(const struct problem *problem, struct solution *solution);

/* The same where each of `events` needs only a counter of its own, from its domain. */
bool pfmx_match_counters(const uint32_t *domains, uint32_t events, unsigned first,
                         uint8_t *counters);

/* A set's events, and the watchdog. */
#define MAX_TURNS (PFMX_MAX_EVENTS + 1)

/* An event in the queue of a scheduler that places one after another. */
struct turn {
    uint32_t counters;
    bool takes_next; /* on a general counter, it takes the one above too */
    bool may_move;   /* if a later event finds no counter, this one tries its next */
};

/*
 * Give each event in turn its best free counter, as Linux does, though another assignment may
 * exist when that fails. At most `quota` events may sit on the `general` counters.
 */
bool pfmx_assign_in_turn(const struct turn *queue, unsigned count, unsigned first, uint32_t free,
                         uint32_t general, unsigned quota, uint8_t *counters);

/* How far down the order of preference the best of some counters is; 32 if there is none. */
static inline unsigned first_rank(uint32_t counters, unsigned first)
{
    return lowest_bit(BIT64(32) | (uint32_t)(counters >> first | counters << (-first & 31)));
}

/* There must be one. */
static inline unsigned first_counter(uint32_t counters, unsigned first)
{
    return (first_rank(counters, first) + first) & 31;
}

#endif
