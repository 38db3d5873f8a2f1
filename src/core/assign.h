/* The one solver: gives each event a counter and a route. docs/architecture.md explains it. */
#ifndef PFMX_CORE_ASSIGN_H
#define PFMX_CORE_ASSIGN_H

#include "core/bits.h"
#include "core/table.h"

/* For each event, bit r is set while it may take its route r. */
struct choices {
    uint16_t of[PFMX_MAX_EVENTS];
};

struct problem {
    unsigned count;
    unsigned first;     /* counters are preferred from this number up, then from 0 */
    bool has_selectors; /* some route selects an event set, or needs one */
    uint32_t routed; /* the events that have routes; the last three members are set only for them */
    uint32_t counters[PFMX_MAX_EVENTS];
    struct choices choices;
    const struct route *routes[PFMX_MAX_EVENTS];
    uint64_t values[PFMX_MAX_EVENTS];
};

struct solution {
    uint8_t counters[PFMX_MAX_EVENTS];
    uint8_t routes[PFMX_MAX_EVENTS]; /* set only for the routed events */
};

/* Find the first legal assignment in event order; false if there is none. */
bool pfmx_assign(const struct problem *problem, struct solution *solution);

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

/* Go on with match_counters from event `placed`, the first that has no free counter. */
bool pfmx_rearrange(const uint32_t *domains, unsigned count, unsigned first, unsigned placed,
                    uint8_t *counters);

/* The first assignment where each event needs only a counter of its own from its domain. */
static inline bool match_counters(const uint32_t *domains, unsigned count, unsigned first,
                                  uint8_t *counters)
{
    uint32_t used = 0;

    for (unsigned event = 0; event < count; event++) {
        uint32_t open = domains[event] & ~used;

        if (!open)
            return pfmx_rearrange(domains, count, first, event, counters);

        unsigned counter = first_counter(open, first);

        counters[event] = (uint8_t)counter;
        used |= BIT(counter);
    }
    return true;
}

#endif
