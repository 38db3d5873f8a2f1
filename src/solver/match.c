/* Events to counters, where nothing else is at stake: by bipartite matching, or one at a time. */
#include "solver/assign.h"

struct matching {
    const uint32_t *domains;
    uint8_t *counters;
    uint32_t used;
    uint32_t closed; /* counters that are settled, or known to lead nowhere */
    uint8_t owners[32];
};

static void take(struct matching *m, unsigned event, unsigned counter)
{
    m->used |= BIT(counter);
    m->owners[counter] = (uint8_t)event;
    m->counters[event] = (uint8_t)counter;
}

/* Find the event a counter that is not closed, moving other events as needed. */
static bool augment(struct matching *m, unsigned event)
{
    uint32_t open = m->domains[event] & ~m->closed;

    if (open & ~m->used) {
        take(m, event, lowest_bit(open & ~m->used));
        return true;
    }
    m->closed |= open;
    FOR_EACH_BIT(counter, open) {
        if (augment(m, m->owners[counter])) {
            take(m, event, counter);
            return true;
        }
    }
    return false;
}

/* Move the event to the best counter that leaves room for all events that are not settled. */
static void improve(struct matching *m, unsigned event, unsigned first, uint32_t settled)
{
    m->used &= ~BIT(m->counters[event]);
    m->closed = settled;
    for (;;) {
        /* Its old counter is free, so the loop ends there at the latest. */
        unsigned counter = first_counter(m->domains[event] & ~m->closed, first);

        m->closed |= BIT(counter);
        if (!(m->used & BIT(counter)) || augment(m, m->owners[counter])) {
            take(m, event, counter);
            return;
        }
    }
}

/* Go on from the first event that has no free counter. The events before it are `seated`. */
static NEVER_INLINE bool rearrange(const uint32_t *domains, uint32_t events, uint32_t seated,
                                   unsigned first, uint8_t *counters)
{
    struct matching m = { .domains = domains, .counters = counters };
    uint32_t settled = 0;

    FOR_EACH_BIT(event, seated) {
        take(&m, event, counters[event]);
    }
    FOR_EACH_BIT(event, events & ~seated) {
        m.closed = 0;
        if (!augment(&m, event))
            return false;
    }
    FOR_EACH_BIT(event, events) {
        improve(&m, event, first, settled);
        settled |= BIT(counters[event]);
    }
    return true;
}

bool pfmx_match_counters(const uint32_t *domains, uint32_t events, unsigned first,
                         uint8_t *counters)
{
    uint32_t used = 0;

    FOR_EACH_BIT(event, events) {
        uint32_t open = domains[event] & ~used;

        if (!open)
            return rearrange(domains, events, events & (BIT(event) - 1), first, counters);

        unsigned counter = first_counter(open, first);

        counters[event] = (uint8_t)counter;
        used |= BIT(counter);
    }
    return true;
}

static uint32_t seats_of(const struct turn *turn, unsigned counter, uint32_t general)
{
    return BIT(counter) | (turn->takes_next && BIT(counter) & general ? BIT(counter) << 1 : 0);
}

bool pfmx_assign_in_turn(const struct turn *queue, unsigned count, unsigned first, uint32_t free,
                         uint32_t general, unsigned quota, uint8_t *counters)
{
    uint32_t tried[MAX_TURNS + 1];

    tried[0] = 0;
    for (unsigned n = 0; n < count;) {
        uint32_t open = queue[n].counters & free & ~tried[n];

        if (!open) {
            /* Back to the last event that may move. */
            do {
                if (n-- == 0)
                    return false;
                free |= seats_of(&queue[n], counters[n], general);
                quota += general >> counters[n] & 1;
            } while (!queue[n].may_move);
            continue;
        }
        counters[n] = (uint8_t)first_counter(open, first);
        tried[n] |= BIT(counters[n]);

        uint32_t seats = seats_of(&queue[n], counters[n], general);
        unsigned cost = general >> counters[n] & 1;

        if (seats & ~BIT(counters[n]) & ~(free & general))
            continue;
        if (cost > quota) {
            tried[n] = queue[n].may_move ? tried[n] : UINT32_MAX;
            continue;
        }
        free &= ~seats;
        quota -= cost;
        tried[++n] = 0;
    }
    return true;
}
