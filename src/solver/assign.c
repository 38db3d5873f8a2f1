/*
 * First fit settles most sets. For the rest, a matching that ignores the placements' claims gives
 * the best assignment that could be legal. Where it breaks a rule, the search branches on that.
 */
#include "solver/assign.h"

/* An event on one of its placements. */
struct step {
    uint8_t event, index;
};

static const struct placement *placement_of(const struct problem *p, struct step step)
{
    return &p->pool[p->placements[step.event] + step.index];
}

static struct claim claim_at(const struct problem *p, struct step step, unsigned number)
{
    return claim_of(placement_of(p, step), number, p->values[step.event].extra);
}

/* Runs the statement that follows with `name` at each open step of some events. */
#define FOR_EACH_STEP(name, events, choices)                                                       \
    FOR_EACH_BIT(name##_event, events)                                                             \
        FOR_EACH_BIT(name##_index, (choices).of[name##_event])                                     \
            for (struct step name = { name##_event, name##_index }, *once = &(name); once;         \
                 once = NULL)

static void close_step(struct choices *choices, struct step step)
{
    choices->of[step.event] &= (uint16_t)~BIT(step.index);
}

static bool admits(const struct problem *p, struct step step, struct claim claim)
{
    for (unsigned i = 0; i < placement_of(p, step)->claim_count; i++)
        if (!claims_agree(claim_at(p, step, i), claim))
            return false;
    return true;
}

/* Whether two events can take these steps, wherever they then sit. */
static bool steps_agree(const struct problem *p, struct step a, struct step b)
{
    const struct placement *of_a = placement_of(p, a), *of_b = placement_of(p, b);

    for (unsigned i = 0; of_a->claimed & of_b->claimed && i < of_a->claim_count; i++)
        if (!admits(p, b, claim_at(p, a, i)))
            return false;
    return !(of_a->takes & (of_b->takes | of_b->blocks)) && !(of_a->blocks & of_b->takes);
}

/* First fit */

/* What is still open at a node of the search. */
struct state {
    struct choices choices;
    uint32_t selectors; /* counters that must hold an event whose placement selects */
};

/* What the events that are placed so far hold. */
struct holdings {
    uint32_t placed;        /* the events with a placement */
    uint32_t used, blocked; /* counters */
    uint32_t selected, needed;
    uint64_t claimed; /* PMCs, modulo 64 */
    bool had_choice;  /* some event could have had the same counter on another placement */
};

static uint32_t reach_of(const struct placement *placement, uint32_t selectors)
{
    return placement->counters & (placement->selects ? UINT32_MAX : ~selectors);
}

static NEVER_INLINE bool agrees_with_earlier(const struct problem *p, uint32_t placed,
                                             const struct solution *s, struct step step)
{
    uint64_t claimed = placement_of(p, step)->claimed;

    FOR_EACH_BIT(other, placed) {
        struct step earlier = { other, s->placements[other] };

        if (placement_of(p, earlier)->claimed & claimed && !steps_agree(p, step, earlier))
            return false;
    }
    return true;
}

/*
 * Give an event its best counter of `open`, on a placement that shares a register rather than
 * takes another. `others` are the counters that other events use or must use.
 */
static ALWAYS_INLINE bool place(const struct problem *p, const struct state *state, unsigned event,
                                uint32_t open, uint32_t others, struct holdings *held,
                                struct solution *s)
{
    const struct placement *first = placement_of(p, (struct step){ event, 0 }), *chosen = NULL;
    unsigned least = 2 * 32; /* twice the counter's rank, and 1 more for a further register */
    bool has_rival = false;

    FOR_EACH_BIT(index, state->choices.of[event]) {
        const struct placement *placement = &first[index];
        unsigned cost = 2 * first_rank(reach_of(placement, state->selectors) & open, p->first);

        if (cost > least || cost == 2 * 32 || (placement->blocks | placement->takes) & others ||
            placement->takes & held->blocked)
            continue;
        if (!(held->claimed & placement->claimed))
            cost++;
        else if (!agrees_with_earlier(p, held->placed, s, (struct step){ event, index }))
            continue;
        has_rival = cost / 2 == least / 2;
        if (cost < least) {
            least = cost;
            chosen = placement;
            s->placements[event] = (uint8_t)index;
        }
    }
    if (!chosen)
        return false;
    s->counters[event] = (least / 2 + p->first) & 31;
    held->placed |= BIT(event);
    held->used |= chosen->takes;
    held->blocked |= chosen->blocks;
    held->selected |= (uint32_t)chosen->selects << s->counters[event];
    held->needed |= chosen->needs;
    held->claimed |= chosen->claimed;
    held->had_choice |= has_rival;
    return true;
}

#define ALL_PLACED PFMX_MAX_EVENTS

/*
 * Place the events in turn, each on its best open counter. Returns ALL_PLACED only if no legal
 * assignment comes earlier; else the event at which that failed or fell into doubt.
 */
static unsigned first_fit(const struct problem *p, uint32_t events, const struct state *state,
                          const uint32_t *domains, struct holdings *restrict held,
                          struct solution *restrict s)
{
    uint32_t forced = 0, seated = 0; /* counters that are some event's only one; that hold one */

    *held = (struct holdings){ 0 };
    FOR_EACH_BIT(event, events) {
        forced |= at_most_one_bit(domains[event]) ? domains[event] : 0;
    }
    FOR_EACH_BIT(event, events) {
        uint32_t reserved = forced & ~(at_most_one_bit(domains[event]) ? domains[event] : 0);
        uint32_t open = domains[event] & ~(held->used | reserved | held->blocked);
        bool had_choice = held->had_choice;

        if (!open)
            return event;
        if (!(p->placed & BIT(event)))
            s->counters[event] = (uint8_t)first_counter(open, p->first);
        else if (!place(p, state, event, open, held->used | reserved, held, s))
            return event;
        /* Another placement of an earlier event might have left this one a better counter. */
        if (had_choice &&
            s->counters[event] != first_counter(domains[event] & ~(seated | reserved), p->first))
            return event;
        seated |= BIT(s->counters[event]);
        held->used |= seated;
    }
    FOR_EACH_BIT(event, held->needed & ~held->selected ? held->placed : 0) {
        if (placement_of(p, (struct step){ event, s->placements[event] })->needs & ~held->selected)
            return event;
    }
    return ALL_PLACED;
}

/* Narrowing */

/* Whether some event could sit on a counter, select there, and agree with this step. */
static bool has_selector(const struct problem *p, uint32_t events, const struct state *state,
                         struct step step, uint32_t counter)
{
    FOR_EACH_BIT(other, events & p->placed) {
        FOR_EACH_BIT(index, p->counters[other] & counter ? state->choices.of[other] : 0) {
            const struct placement *offer = placement_of(p, (struct step){ other, index });

            if (offer->selects && offer->counters & counter &&
                (other == step.event ? index == step.index
                                     : steps_agree(p, step, (struct step){ other, index })))
                return true;
        }
    }
    return false;
}

static bool needs_can_be_met(const struct problem *p, uint32_t events, const struct state *state,
                             struct step step)
{
    FOR_EACH_BIT(counter, placement_of(p, step)->needs) {
        if (!has_selector(p, events, state, step, BIT(counter)))
            return false;
    }
    return true;
}

/* The counters that an event keeps others off, whichever open placement it takes. */
static uint32_t kept_by(const struct problem *p, const struct state *state, unsigned event)
{
    uint32_t kept = UINT32_MAX;

    FOR_EACH_BIT(index, state->choices.of[event]) {
        const struct placement *placement = placement_of(p, (struct step){ event, index });

        kept &= placement->blocks | placement->takes;
    }
    return kept;
}

/*
 * Set the counters that each event can still reach, and close the steps that lead nowhere. False
 * if an event is left with none. It goes on until no further step would close, so the result is the
 * same whether or not the state was narrowed between its answers.
 */
static NEVER_INLINE bool narrow(const struct problem *p, uint32_t events, struct state *state,
                                uint32_t *domains)
{
    for (bool again = true; again;) {
        uint32_t kept = 0, kept_twice = 0, placed = events & p->placed;

        again = false;
        FOR_EACH_BIT(event, placed) {
            domains[event] = kept_by(p, state, event);
            kept_twice |= kept & domains[event];
            kept |= domains[event];
        }
        FOR_EACH_BIT(event, events & ~placed) {
            if (!(domains[event] = p->counters[event] & ~(kept | state->selectors)))
                return false;
        }
        FOR_EACH_BIT(event, placed) {
            uint32_t own_kept = domains[event], before = state->choices.of[event];
            uint32_t open = p->counters[event] & ~(kept_twice | (kept & ~own_kept));

            domains[event] = 0;
            FOR_EACH_STEP(step, BIT(event), state->choices)
            {
                uint32_t reach = reach_of(placement_of(p, step), state->selectors) & open;

                if (reach && needs_can_be_met(p, events, state, step)) {
                    domains[event] |= reach;
                } else {
                    close_step(&state->choices, step);
                    again |= placement_of(p, step)->selects;
                }
            }
            if (!domains[event])
                return false;
            again |= state->choices.of[event] != before && kept_by(p, state, event) != own_kept;
        }
    }
    return true;
}

/* The search */

struct search {
    const struct problem *problem;
    uint32_t events;
    bool found;
    struct solution *best, trial;
    uint32_t domains[PFMX_MAX_EVENTS];
};

/* The counters of which an event takes one beside its own; 0 if it need not. */
static uint32_t second_counters(const struct problem *p, const struct state *state, unsigned event)
{
    uint32_t taken = 0;

    FOR_EACH_BIT(index, state->choices.of[event]) {
        uint32_t takes = placement_of(p, (struct step){ event, index })->takes;

        if (!takes)
            return 0;
        taken |= takes;
    }
    return taken;
}

/*
 * The first assignment of counters alone. Stand-ins take the events' second counters, and then all
 * spare ones but the selectors, which leaves each selector to an event that selects. This uses up
 * the search's domains.
 */
static NEVER_INLINE bool match(struct search *search, const struct state *state)
{
    const struct problem *p = search->problem;
    uint32_t *domains = search->domains, all = state->selectors;
    uint8_t counters[PFMX_MAX_EVENTS];
    unsigned count = 0;

    FOR_EACH_BIT(event, search->events) {
        all |= domains[count++] = search->domains[event];
    }
    FOR_EACH_BIT(event, search->events & p->placed) {
        uint32_t second = second_counters(p, state, event);

        if (second && count == PFMX_MAX_EVENTS)
            return false;
        if (second)
            all |= domains[count++] = second & ~state->selectors;
    }
    for (unsigned size = state->selectors ? count_bits(all) : 0; count < size; count++)
        domains[count] = all & ~state->selectors;
    if (!pfmx_match_counters(domains, (uint32_t)(BIT64(count) - 1), p->first, counters))
        return false;
    count = 0;
    FOR_EACH_BIT(event, search->events) {
        search->trial.counters[event] = counters[count++];
    }
    return true;
}

static bool trial_comes_first(const struct search *search)
{
    FOR_EACH_BIT(event, search->events) {
        unsigned trial = (search->trial.counters[event] - search->problem->first) & 31;
        unsigned best = (search->best->counters[event] - search->problem->first) & 31;

        if (trial != best)
            return trial < best;
    }
    return false;
}

/* A question whose two answers split the search, and each rule out part of the trial. */
struct branch {
    enum __attribute__((packed)) {
        NO_BRANCH,  /* the trial is legal */
        ON_STEP,    /* does the event take this step? */
        ON_CLAIM,   /* does any event make the step's claim `number`? */
        ON_SELECTOR /* does an event select on counter `number`? */
    } kind;
    struct step step;
    uint8_t number;
};

/* Branching on a value, and not on the event that wants it, keeps equal events from multiplying. */
static struct branch branch_on_clash(const struct problem *p, struct step step, uint32_t earlier,
                                     const struct solution *trial)
{
    for (unsigned i = 0; i < placement_of(p, step)->claim_count; i++) {
        struct claim claim = claim_at(p, step, i);

        FOR_EACH_BIT(other, claim.exclusive ? 0 : earlier) {
            struct step rival = { other, trial->placements[other] };

            for (unsigned j = 0; j < placement_of(p, rival)->claim_count; j++)
                if (!claim_at(p, rival, j).exclusive && !claims_agree(claim, claim_at(p, rival, j)))
                    return (struct branch){ ON_CLAIM, step, (uint8_t)i };
        }
    }
    return (struct branch){ ON_STEP, step, 0 };
}

/* Find placements for just the trial's counters, or else what to branch on. */
static NEVER_INLINE struct branch place_trial(struct search *search, const struct state *state)
{
    const struct problem *p = search->problem;
    struct solution *trial = &search->trial;
    struct holdings held;

    FOR_EACH_BIT(event, search->events) {
        search->domains[event] = BIT(trial->counters[event]);
    }

    /* The counters differ, so only an event with placements can fail. */
    unsigned event = first_fit(p, search->events, state, search->domains, &held, trial);

    if (event == ALL_PLACED)
        return (struct branch){ NO_BRANCH, { 0, 0 }, 0 };
    if (held.placed & BIT(event))
        return (struct branch){ ON_SELECTOR,
                                { 0, 0 },
                                (uint8_t)lowest_bit(held.needed & ~held.selected) };

    struct step step = { (uint8_t)event, (uint8_t)lowest_bit(state->choices.of[event]) };

    while (!(state->choices.of[event] & BIT(step.index)) ||
           !(reach_of(placement_of(p, step), state->selectors) & search->domains[event]))
        step.index++;
    return branch_on_clash(p, step, held.placed, trial);
}

/* Whether a step makes a shared claim that fixes every bit of this one in the same way. */
static bool implies(const struct problem *p, struct step step, struct claim claim)
{
    for (unsigned i = 0; i < placement_of(p, step)->claim_count; i++) {
        struct claim own = claim_at(p, step, i);

        if (own.pmc == claim.pmc && !(claim.mask & ~own.mask) && claims_agree(own, claim))
            return true;
    }
    return false;
}

/* Whether a step is still possible once the branch has this answer. */
static bool survives(const struct problem *p, struct step step, struct branch branch, bool answer)
{
    bool same_event = step.event == branch.step.event;

    if (branch.kind == ON_SELECTOR)
        return answer || !(placement_of(p, step)->needs & BIT(branch.number));
    if (branch.kind == ON_STEP && same_event)
        return (step.index == branch.step.index) == answer;
    if (branch.kind == ON_STEP)
        return !answer || steps_agree(p, step, branch.step);

    struct claim claim = claim_at(p, branch.step, branch.number);

    return implies(p, step, claim) ? answer : !answer || admits(p, step, claim);
}

static NEVER_INLINE void decide(const struct search *search, struct state *state,
                                struct branch branch, bool answer)
{
    FOR_EACH_STEP(step, search->events & search->problem->placed, state->choices)
    {
        if (!survives(search->problem, step, branch, answer))
            close_step(&state->choices, step);
    }
    if (branch.kind == ON_SELECTOR && answer)
        state->selectors |= BIT(branch.number);
}

/* Each answer closes a step or fills a selector, so a path has no more answers than this. */
#define LONGEST_PATH (PFMX_MAX_EVENTS * (MAX_PLACEMENTS + 1))

/* So many of a path's first questions are remembered. The others are found again. */
#ifndef KEPT_BRANCHES
#define KEPT_BRANCHES 16
#endif
_Static_assert(KEPT_BRANCHES <= 32, "their answers are in one word");

/*
 * Depth first, "yes" before "no". A state for each level would outgrow a kernel's stack, so the
 * search goes back by replaying its answers from the first open question, which is the root.
 */
static void explore(struct search *search, struct state *root)
{
    uint32_t yes[LONGEST_PATH / 32 + 1] = { 0 };
    struct branch kept[KEPT_BRANCHES];
    unsigned depth = 0, length = 0;
    struct state state = *root;

    for (;;) {
        for (; depth < length && depth < KEPT_BRANCHES; depth++)
            decide(search, &state, kept[depth], yes[0] & BIT(depth));
        if (length == 1 && !(yes[0] & 1)) {
            *root = state;
            depth = length = 0;
        }

        bool is_open = narrow(search->problem, search->events, &state, search->domains) &&
                       match(search, &state) &&
                       (depth < length || !search->found || trial_comes_first(search));
        struct branch branch =
            is_open ? place_trial(search, &state) : (struct branch){ .kind = NO_BRANCH };

        if (branch.kind != NO_BRANCH) {
            if (depth < KEPT_BRANCHES)
                kept[depth] = branch;
            if (depth == length)
                yes[length++ / 32] |= BIT(depth % 32);
            decide(search, &state, branch, yes[depth / 32] & BIT(depth % 32));
            depth++;
            continue;
        }
        FOR_EACH_BIT(event, is_open ? search->events : 0) {
            search->best->counters[event] = search->trial.counters[event];
            search->best->placements[event] = search->trial.placements[event];
        }
        search->found |= is_open;
        while (length > 0 && !(yes[(length - 1) / 32] & BIT((length - 1) % 32)))
            length--;
        if (length == 0)
            return;
        yes[(length - 1) / 32] &= ~BIT((length - 1) % 32);
        state = *root;
        depth = 0;
    }
}

/* The counters and the registers, modulo 64, that an event may touch. */
struct footprint {
    uint32_t counters;
    uint64_t pmcs;
};

static struct footprint footprint_of(const struct problem *p, unsigned event)
{
    struct footprint footprint = { p->counters[event], 0 };

    FOR_EACH_STEP(step, p->placed & BIT(event), p->choices)
    {
        const struct placement *placement = placement_of(p, step);

        footprint.counters |= placement->blocks | placement->takes | placement->needs;
        footprint.pmcs |= placement->claimed;
    }
    return footprint;
}

/* The first of some events, with all that a chain of shared counters or registers ties to it. */
static NEVER_INLINE uint32_t first_component(const struct problem *p, uint32_t events)
{
    uint32_t members = BIT(lowest_bit(events)), before;
    struct footprint whole = footprint_of(p, lowest_bit(events));

    do {
        before = members;
        FOR_EACH_BIT(event, events & ~members) {
            struct footprint own = footprint_of(p, event);

            if (own.counters & whole.counters || own.pmcs & whole.pmcs) {
                members |= BIT(event);
                whole = (struct footprint){ whole.counters | own.counters, whole.pmcs | own.pmcs };
            }
        }
    } while (members != before);
    return members;
}

/* Events that have nothing in common are solved apart, lest their branches multiply. */
static NEVER_INLINE bool search_components(const struct problem *p, struct state *state,
                                           struct solution *solution)
{
    struct search search = { .problem = p, .best = solution };

    for (uint32_t rest = p->events; rest; rest &= ~search.events) {
        search.events = first_component(p, rest);
        search.found = false;
        explore(&search, state);
        if (!search.found)
            return false;
    }
    return true;
}

/* Close the steps that the ledger rules out, and try first fit. */
static NEVER_INLINE bool fits_at_once(const struct problem *p, struct state *state,
                                      struct solution *solution)
{
    uint32_t narrowed[PFMX_MAX_EVENTS];
    struct holdings held;

    FOR_EACH_STEP(step, p->ledger->count ? p->placed : 0, p->choices)
    {
        if (!pfmx_ledger_admits(p->ledger, placement_of(p, step), p->values[step.event].extra))
            close_step(&state->choices, step);
    }
    if (first_fit(p, p->events, state, p->counters, &held, solution) == ALL_PLACED)
        return true;
    /* An event that is alone in its set must sit on the selector, which first fit has to know. */
    return held.needed && narrow(p, p->events, state, narrowed) &&
           first_fit(p, p->events, state, narrowed, &held, solution) == ALL_PLACED;
}

bool pfmx_assign(const struct problem *p, struct solution *solution)
{
    if (!p->placed)
        return pfmx_match_counters(p->counters, p->events, p->first, solution->counters);

    struct state state = { p->choices, 0 };

    return fits_at_once(p, &state, solution) || search_components(p, &state, solution);
}
