/*
 * First fit settles most sets. For the rest, a matching that ignores the routes' claims gives the
 * best assignment that could be legal; where it breaks a claim, the search branches on that claim.
 */
#include "core/assign.h"

/* What is still open at a node of the search. */
struct state {
    struct choices choices;
    uint32_t selectors; /* counters that must hold an event that selects its set there */
};

/* An event on one of its routes. */
struct step {
    unsigned event;
    const struct route *route;
};

/* What the events placed so far hold. */
struct holdings {
    uint32_t occupied, blocked;
    uint64_t claimed, selected, needed; /* PMCs */
};

static struct step step_of(const struct problem *p, unsigned event, unsigned route)
{
    return (struct step){ event, &p->routes[event][route] };
}

static bool share_register(struct step a, struct step b)
{
    return a.route->pmc == b.route->pmc && a.route->claim != CLAIM_NONE &&
           b.route->claim != CLAIM_NONE;
}

/* Events may share a register when they agree on every bit that both care about. */
static bool agree(const struct problem *p, struct step a, struct step b)
{
    return !share_register(a, b) ||
           (a.route->claim != CLAIM_EXCLUSIVE &&
            !((p->values[a.event] ^ p->values[b.event]) & a.route->compared & b.route->compared));
}

static bool agrees_with_earlier(const struct problem *p, const struct solution *s, struct step step)
{
    FOR_EACH_BIT(other, p->routed & (BIT(step.event) - 1)) {
        if (!agree(p, step, step_of(p, other, s->routes[other])))
            return false;
    }
    return true;
}

/* The selector's counter, if another event could select the set that this step needs; else 0. */
static uint32_t find_selector(const struct problem *p, const struct choices *choices,
                              struct step step)
{
    FOR_EACH_BIT(other, p->routed & ~BIT(step.event)) {
        FOR_EACH_BIT(r, choices->of[other]) {
            struct step offer = step_of(p, other, r);

            if (offer.route->claim == CLAIM_SELECTS && share_register(step, offer) &&
                agree(p, step, offer))
                return offer.route->counters;
        }
    }
    return 0;
}

/* The counters that each event can still reach. Routes that lead nowhere are dropped. */
static void narrow(const struct problem *p, struct state *state, uint32_t *domains)
{
    for (unsigned event = 0; event < p->count; event++)
        domains[event] =
            p->counters[event] & (p->routed & BIT(event) ? UINT32_MAX : ~state->selectors);
    FOR_EACH_BIT(event, p->routed) {
        uint16_t *open = &state->choices.of[event];
        uint32_t reach = 0, blocks = 0;

        FOR_EACH_BIT(r, *open) {
            struct step step = step_of(p, event, r);
            uint32_t counters = step.route->counters & p->counters[event];

            if (step.route->claim != CLAIM_SELECTS)
                counters &= ~state->selectors;
            if (step.route->claim == CLAIM_NEEDS && !find_selector(p, &state->choices, step))
                counters = 0;
            if (counters)
                blocks = step.route->blocks;
            else
                *open &= ~BIT(r);
            reach |= counters;
        }
        domains[event] &= reach;
        for (unsigned other = 0; blocks && at_most_one_bit(*open) && other < p->count; other++)
            domains[other] &= other == event ? UINT32_MAX : ~blocks;
    }
}

/* Give a routed event its best counter of `open`, sharing a register rather than taking another. */
static inline bool place_routed(const struct problem *p, unsigned event, unsigned routes,
                                uint32_t open, uint32_t spoken_for, struct holdings *held,
                                struct solution *s)
{
    const unsigned no_place = 2 * 32 * MAX_ROUTES;
    unsigned best = no_place;

    /* A cost packs the counter's rank, whether a new register is taken, and the route. */
    FOR_EACH_BIT(r, routes) {
        struct step step = step_of(p, event, r);
        unsigned shares = held->claimed >> step.route->pmc & 1;
        unsigned refused =
            step.route->claim == CLAIM_EXCLUSIVE
                ? shares
                : step.route->blocks & spoken_for || (shares && !agrees_with_earlier(p, s, step));
        unsigned rank = first_rank(step.route->counters & open & (refused - 1), p->first);
        unsigned cost = (2 * rank + !shares) * MAX_ROUTES + (unsigned)r;

        best = cost < best ? cost : best;
    }
    if (best >= no_place)
        return false;

    const struct route *route = &p->routes[event][best % MAX_ROUTES];

    s->routes[event] = best % MAX_ROUTES;
    s->counters[event] = (best / (2 * MAX_ROUTES) + p->first) & 31;
    held->blocked |= route->blocks;
    held->claimed |= (uint64_t)(route->claim != CLAIM_NONE) << route->pmc;
    if (p->has_selectors) {
        held->selected |= (uint64_t)(route->claim == CLAIM_SELECTS) << route->pmc;
        held->needed |= (uint64_t)(route->claim == CLAIM_NEEDS) << route->pmc;
    }
    return true;
}

/*
 * Place the events in turn, each on its best open counter. If that works, no legal assignment
 * comes earlier. Returns the first event that has no place or whose set is not selected, or else
 * the count.
 */
static unsigned first_fit(const struct problem *p, const struct choices *choices,
                          const uint32_t *domains, struct solution *restrict s)
{
    struct holdings held = { 0 };
    uint32_t forced = 0; /* counters that are some event's only one */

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
        const struct route *route = &p->routes[event][s->routes[event]];

        if (route->claim == CLAIM_NEEDS && !(held.selected >> route->pmc & 1))
            return event;
    }
    return p->count;
}

/* The first assignment of counters alone. Stand-ins take the spare ones but the selectors. */
static bool match(const struct problem *p, const struct state *state, uint32_t *domains,
                  uint8_t *counters)
{
    unsigned count = p->count;
    uint32_t all = state->selectors;

    for (unsigned event = 0; all && event < p->count; event++)
        all |= domains[event];
    for (unsigned size = count_bits(all); count < size; count++)
        domains[count] = all & ~state->selectors;
    return match_counters(domains, count, p->first, counters);
}

/* Find routes for just these counters. Returns the step to branch on, or one with no route. */
static struct step route_counters(const struct problem *p, const struct choices *choices,
                                  uint32_t *domains, struct solution *s)
{
    for (unsigned event = 0; event < p->count; event++)
        domains[event] = BIT(s->counters[event]);

    unsigned event = first_fit(p, choices, domains, s);

    /* The counters differ, so only a routed event can fail, and some route reaches its counter. */
    FOR_EACH_BIT(r, event < p->count ? choices->of[event] : 0) {
        if (p->routes[event][r].counters & domains[event])
            return step_of(p, event, r);
    }
    return (struct step){ event, NULL };
}

static bool is_own_claim(const struct route *route)
{
    return route->claim == CLAIM_NONE || route->claim == CLAIM_EXCLUSIVE || route->blocks;
}

/* The branch where the register holds the step's claim, or its event takes the step. */
static struct state grant(const struct problem *p, struct state state, struct step step)
{
    FOR_EACH_BIT(other, p->routed) {
        FOR_EACH_BIT(r, state.choices.of[other]) {
            struct step rival = step_of(p, other, r);

            if (other == step.event ? is_own_claim(step.route) && rival.route != step.route
                                    : !agree(p, step, rival))
                state.choices.of[other] &= ~BIT(r);
        }
    }
    if (step.route->claim == CLAIM_SELECTS)
        state.selectors |= step.route->counters;
    if (step.route->claim == CLAIM_NEEDS)
        state.selectors |= find_selector(p, &state.choices, step);
    return state;
}

/* The other branch. It also rules out the steps of other events that would make the same claim. */
static void deny(const struct problem *p, struct state *state, struct step step)
{
    FOR_EACH_BIT(other, p->routed) {
        FOR_EACH_BIT(r, state->choices.of[other]) {
            struct step twin = step_of(p, other, r);

            if (is_own_claim(step.route) ? other == step.event && twin.route == step.route
                                         : share_register(step, twin) && agree(p, step, twin) &&
                                               !(step.route->compared & ~twin.route->compared))
                state->choices.of[other] &= ~BIT(r);
        }
    }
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
        unsigned trial = (search->trial.counters[event] - p->first) & 31;
        unsigned best = (search->best.counters[event] - p->first) & 31;

        if (trial != best)
            return trial < best;
    }
    return false;
}

/* Each level settles a register or an event, so the depth is bounded by their number. */
static void explore(struct search *search, struct state state)
{
    const struct problem *p = search->problem;

    for (;;) {
        narrow(p, &state, search->domains);
        if (!match(p, &state, search->domains, search->trial.counters) ||
            (search->found && !trial_comes_first(search)))
            return;

        struct step clash = route_counters(p, &state.choices, search->domains, &search->trial);

        if (!clash.route) {
            search->best = search->trial;
            search->found = true;
            return;
        }
        explore(search, grant(p, state, clash));
        deny(p, &state, clash);
    }
}

static bool solve_group(const struct problem *whole, uint32_t members, struct solution *solution)
{
    struct problem group;
    struct search search;
    struct state state = { .selectors = 0 };
    unsigned index = 0;

    group.first = whole->first;
    group.has_selectors = whole->has_selectors;
    group.routed = 0;
    FOR_EACH_BIT(event, members) {
        group.counters[index] = whole->counters[event];
        if (whole->routed & BIT(event)) {
            group.routed |= BIT(index);
            state.choices.of[index] = whole->choices.of[event];
            group.routes[index] = whole->routes[event];
            group.values[index] = whole->values[event];
        }
        index++;
    }
    group.count = index;
    search.problem = &group;
    search.found = false;
    search.trial = (struct solution){ { 0 }, { 0 } };
    explore(&search, state);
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
    if (!problem->has_selectors)
        return first_fit(problem, &problem->choices, problem->counters, solution) ==
                   problem->count ||
               solve_groups(problem, solution);

    /* An event that is alone in its set must sit in a selector, which first fit has to know. */
    struct state state = { problem->choices, 0 };
    uint32_t domains[PFMX_MAX_EVENTS];

    narrow(problem, &state, domains);
    return first_fit(problem, &state.choices, domains, solution) == problem->count ||
           solve_group(problem, (uint32_t)(BIT64(problem->count) - 1), solution);
}
