/*
 * First fit settles most sets. For the rest, a matching that ignores the routes' claims gives the
 * best assignment that could be legal; where it breaks a claim, the search branches on that route.
 */
#include "core/assign.h"

/* A route to branch on: either the event takes it, or it does not. */
struct clash {
    uint8_t event, route;
    bool hopeless; /* it cannot */
};

/* What the events placed so far hold. */
struct holdings {
    uint32_t occupied, blocked;
    uint64_t claimed, selected, needed; /* PMCs */
};

static bool agree(const struct problem *p, unsigned a, const struct route *route_a, unsigned b,
                  const struct route *route_b)
{
    if (route_a->claim == CLAIM_NONE || route_b->claim == CLAIM_NONE ||
        route_a->pmc != route_b->pmc)
        return true;
    return route_a->claim != CLAIM_EXCLUSIVE &&
           !((p->values[a] ^ p->values[b]) & route_a->compared & route_b->compared);
}

static const struct route *taken_route(const struct problem *p, const struct solution *s,
                                       unsigned event)
{
    return &p->routes[event][s->routes[event]];
}

static bool agrees_with_earlier(const struct problem *p, const struct solution *s, unsigned event,
                                const struct route *route)
{
    FOR_EACH_BIT(other, p->routed & (BIT(event) - 1)) {
        if (!agree(p, event, route, other, taken_route(p, s, other)))
            return false;
    }
    return true;
}

/* Another event that could select the set that this route needs. */
static bool find_selector(const struct problem *p, const struct choices *choices, unsigned event,
                          const struct route *route, struct clash *found)
{
    FOR_EACH_BIT(other, p->routed & ~BIT(event)) {
        FOR_EACH_BIT(r, choices->of[other]) {
            const struct route *offer = &p->routes[other][r];

            if (offer->claim == CLAIM_SELECTS && offer->pmc == route->pmc &&
                agree(p, event, route, other, offer)) {
                *found = (struct clash){ (uint8_t)other, (uint8_t)r, false };
                return true;
            }
        }
    }
    return false;
}

/* The counters that each event can still reach. Routes that lead nowhere are dropped. */
static void narrow(const struct problem *p, struct choices *choices, uint32_t *domains)
{
    struct clash unused;

    for (unsigned event = 0; event < p->count; event++)
        domains[event] = p->counters[event];
    FOR_EACH_BIT(event, p->routed) {
        uint32_t reach = 0;

        FOR_EACH_BIT(r, choices->of[event]) {
            const struct route *route = &p->routes[event][r];

            if (route->counters & p->counters[event] &&
                (route->claim != CLAIM_NEEDS || find_selector(p, choices, event, route, &unused)))
                reach |= route->counters;
            else
                choices->of[event] &= ~BIT(r);
        }
        domains[event] &= reach;
        if (!reach || !at_most_one_bit(choices->of[event]))
            continue;

        uint32_t blocks = p->routes[event][lowest_bit(choices->of[event])].blocks;

        for (unsigned other = 0; blocks && other < p->count; other++)
            domains[other] &= other == event ? UINT32_MAX : ~blocks;
    }
}

/* Give a routed event its best counter of `open`, sharing a register rather than taking another. */
static bool place_routed(const struct problem *p, unsigned event, unsigned routes, uint32_t open,
                         uint32_t spoken_for, struct holdings *held, struct solution *s)
{
    unsigned best = UINT32_MAX;

    FOR_EACH_BIT(r, routes) {
        const struct route *route = &p->routes[event][r];
        bool shares = route->claim != CLAIM_NONE && held->claimed >> route->pmc & 1;

        if (!(route->counters & open) || route->blocks & spoken_for ||
            (shares && !agrees_with_earlier(p, s, event, route)))
            continue;

        unsigned counter = first_counter(route->counters & open, p->first);
        unsigned cost = 2 * counter_rank(counter, p->first) + !shares;

        if (cost < best) {
            best = cost;
            s->counters[event] = (uint8_t)counter;
            s->routes[event] = (uint8_t)r;
        }
    }
    if (best == UINT32_MAX)
        return false;

    const struct route *route = taken_route(p, s, event);

    held->blocked |= route->blocks;
    held->claimed |= (uint64_t)(route->claim != CLAIM_NONE) << route->pmc;
    held->selected |= (uint64_t)(route->claim == CLAIM_SELECTS) << route->pmc;
    held->needed |= (uint64_t)(route->claim == CLAIM_NEEDS) << route->pmc;
    return true;
}

/*
 * Place the events in turn, each on its best open counter. If that works, no legal assignment
 * comes earlier. Returns the first event that has no place or whose set is not selected, or else
 * the count.
 */
static unsigned first_fit(const struct problem *p, const struct choices *choices,
                          const uint32_t *domains, struct solution *s, bool *unselected)
{
    struct holdings held = { 0 };
    uint32_t forced = 0; /* counters that are some event's only one */

    *unselected = false;
    for (unsigned event = 0; event < p->count; event++)
        forced |= at_most_one_bit(domains[event]) ? domains[event] : 0;
    for (unsigned event = 0; event < p->count; event++) {
        uint32_t own = at_most_one_bit(domains[event]) ? domains[event] : 0;
        uint32_t spoken_for = held.occupied | (forced & ~own);
        uint32_t open = domains[event] & ~spoken_for & ~held.blocked;

        if (!open)
            return event;
        if (!(p->routed & BIT(event)))
            s->counters[event] = (uint8_t)first_counter(open, p->first);
        else if (!place_routed(p, event, choices->of[event], open, spoken_for, &held, s))
            return event;
        held.occupied |= BIT(s->counters[event]);
    }
    FOR_EACH_BIT(event, held.needed & ~held.selected ? p->routed : 0) {
        const struct route *route = taken_route(p, s, event);

        if (route->claim == CLAIM_NEEDS && !(held.selected >> route->pmc & 1)) {
            *unselected = true;
            return event;
        }
    }
    return p->count;
}

/* Whether the events have routes for just these counters. If not, what to branch on. */
static bool route_counters(const struct problem *p, const struct choices *choices,
                           struct solution *s, struct clash *clash)
{
    uint32_t domains[PFMX_MAX_EVENTS];
    bool unselected;

    for (unsigned event = 0; event < p->count; event++)
        domains[event] = BIT(s->counters[event]);

    unsigned event = first_fit(p, choices, domains, s, &unselected);

    if (event == p->count)
        return true;
    *clash = (struct clash){ (uint8_t)event, 0, false };
    if (unselected) {
        clash->route = s->routes[event];
        clash->hopeless = !find_selector(p, choices, event, taken_route(p, s, event), clash);
        return false;
    }
    FOR_EACH_BIT(r, choices->of[event]) {
        clash->route = (uint8_t)r;
        if (p->routes[event][r].counters & domains[event])
            break;
    }
    return false;
}

/* The choices that are left once an event takes a route. */
static struct choices commit(const struct problem *p, struct choices choices, struct clash clash)
{
    const struct route *route = &p->routes[clash.event][clash.route];

    choices.of[clash.event] = (uint8_t)BIT(clash.route);
    FOR_EACH_BIT(other, p->routed & ~BIT(clash.event)) {
        FOR_EACH_BIT(r, choices.of[other]) {
            const struct route *rival = &p->routes[other][r];
            bool same_selector = route->claim == CLAIM_SELECTS && rival->claim == CLAIM_SELECTS &&
                                 route->pmc == rival->pmc;

            if (same_selector || !agree(p, clash.event, route, other, rival))
                choices.of[other] &= ~BIT(r);
        }
    }
    return choices;
}

struct search {
    const struct problem *problem;
    bool found;
    struct solution best, trial;
    uint32_t domains[PFMX_MAX_EVENTS];
};

static bool trial_comes_first(const struct search *search)
{
    const struct problem *p = search->problem;

    for (unsigned event = 0; event < p->count; event++) {
        unsigned trial = counter_rank(search->trial.counters[event], p->first);
        unsigned best = counter_rank(search->best.counters[event], p->first);

        if (trial != best)
            return trial < best;
    }
    return false;
}

/* Each level commits one more event, so the depth is at most the count. */
static void explore(struct search *search, struct choices choices)
{
    const struct problem *p = search->problem;

    for (;;) {
        struct clash clash;

        narrow(p, &choices, search->domains);
        if (!pfmx_match_counters(search->domains, p->count, p->first, search->trial.counters) ||
            (search->found && !trial_comes_first(search)))
            return;
        if (route_counters(p, &choices, &search->trial, &clash)) {
            search->best = search->trial;
            search->found = true;
            return;
        }
        if (!clash.hopeless)
            explore(search, commit(p, choices, clash));
        choices.of[clash.event] &= ~BIT(clash.route);
    }
}

static bool solve_group(const struct problem *whole, uint32_t members, struct solution *solution)
{
    struct problem group;
    struct search search;
    unsigned index = 0;

    group.first = whole->first;
    group.routed = 0;
    FOR_EACH_BIT(event, members) {
        group.counters[index] = whole->counters[event];
        if (whole->routed & BIT(event)) {
            group.routed |= BIT(index);
            group.choices.of[index] = whole->choices.of[event];
            group.routes[index] = whole->routes[event];
            group.values[index] = whole->values[event];
        }
        index++;
    }
    group.count = index;
    search.problem = &group;
    search.found = false;
    explore(&search, group.choices);
    index = 0;
    FOR_EACH_BIT(event, search.found ? members : 0) {
        solution->counters[event] = search.best.counters[index];
        solution->routes[event] = search.best.routes[index++];
    }
    return search.found;
}

/* Events that share no counter and no register are solved apart, lest their branches multiply. */
static bool solve_groups(const struct problem *p, struct solution *solution)
{
    uint32_t counters[PFMX_MAX_EVENTS];
    uint64_t pmcs[PFMX_MAX_EVENTS];
    uint32_t rest = 0;

    for (unsigned event = 0; event < p->count; event++) {
        rest |= BIT(event);
        counters[event] = p->counters[event];
        pmcs[event] = 0;
        FOR_EACH_BIT(r, p->routed & BIT(event) ? p->choices.of[event] : 0) {
            const struct route *route = &p->routes[event][r];

            counters[event] |= route->blocks;
            pmcs[event] |= (uint64_t)(route->claim != CLAIM_NONE) << route->pmc;
        }
    }
    while (rest) {
        uint32_t members = 0, joined = BIT(lowest_bit(rest)), group_counters = 0;
        uint64_t group_pmcs = 0;

        while (joined) {
            members |= joined;
            FOR_EACH_BIT(event, joined) {
                group_counters |= counters[event];
                group_pmcs |= pmcs[event];
            }
            joined = 0;
            FOR_EACH_BIT(event, rest & ~members) {
                if (counters[event] & group_counters || pmcs[event] & group_pmcs)
                    joined |= BIT(event);
            }
        }
        if (!solve_group(p, members, solution))
            return false;
        rest &= ~members;
    }
    return true;
}

bool pfmx_assign(const struct problem *problem, struct solution *solution)
{
    if (!problem->routed)
        return pfmx_match_counters(problem->counters, problem->count, problem->first,
                                   solution->counters);

    struct choices choices = problem->choices;
    uint32_t domains[PFMX_MAX_EVENTS];
    bool unselected;

    narrow(problem, &choices, domains);
    return first_fit(problem, &choices, domains, solution, &unselected) == problem->count ||
           solve_groups(problem, solution);
}
