/* The solver alone, against brute force on seeded problems with every kind of claim. */
#include "solver/assign.h"

#include "support/seeded.h"
#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

#define PROBLEMS        200000
#define MOST_EVENTS     6
#define MOST_PLACEMENTS 4
#define MOST_COUNTERS   7

struct made_up {
    struct problem problem;
    struct ledger ledger;
    struct placement placements[MOST_EVENTS * MOST_PLACEMENTS];
    struct resolved values[MOST_EVENTS];
};

static struct claim make_claim(uint64_t *seed, unsigned pmc)
{
    return (struct claim){ .mask = 1 + random_below(seed, 3),
                           .value = one_in(seed, 3) ? random_below(seed, 4) : 0,
                           .pmc = (uint8_t)pmc,
                           .exclusive = one_in(seed, 5) };
}

/* `kinds` has a bit for each rule that the problem may use, so that some use one alone. */
static struct placement make_placement(uint64_t *seed, unsigned width, unsigned kinds)
{
    /* Two of the registers are equal modulo 64. */
    static const unsigned pmcs[] = { 1, 2, 65 };
    uint32_t all = BIT(width) - 1;
    unsigned pmc = random_below(seed, 3);
    struct placement made = { .counters = one_in(seed, 3) ? all : random_below(seed, all + 1) };

    made.claim_count = kinds & 1 ? (uint8_t)random_below(seed, MAX_PLACEMENT_CLAIMS + 1) : 0;
    for (unsigned i = 0; i < made.claim_count; i++) {
        made.claims[i] = make_claim(seed, pmcs[(pmc + i) % 3]);
        made.claimed |= BIT64(made.claims[i].pmc % 64);
    }
    if (kinds & 2 && one_in(seed, 4)) {
        made.blocks = random_below(seed, all + 1);
        made.blocks &= random_below(seed, all + 1);
    }
    if (kinds & 4 && one_in(seed, 2))
        made.takes = BIT(random_below(seed, width));
    made.counters &= ~made.takes;
    made.selects = kinds & 8 && one_in(seed, 2);
    for (unsigned i = 0; kinds & 8 && i < 2 && one_in(seed, 3); i++)
        made.needs |= BIT(random_below(seed, width));
    return made;
}

static void make_problem(uint64_t *seed, struct made_up *made)
{
    struct problem *p = &made->problem;
    unsigned width = 2 + random_below(seed, MOST_COUNTERS - 1), kinds = random_below(seed, 16);
    unsigned count = 1 + random_below(seed, width < MOST_EVENTS ? width : MOST_EVENTS);

    *made = (struct made_up){ .problem = { .first = random_below(seed, width) } };
    p->ledger = &made->ledger;
    p->pool = made->placements;
    p->values = made->values;
    if (one_in(seed, 4))
        made->ledger = (struct ledger){ 1, { make_claim(seed, 1) } };
    for (unsigned event = 0; event < count; event++) {
        unsigned placements = one_in(seed, 4) ? 0 : 1 + random_below(seed, MOST_PLACEMENTS);

        if (one_in(seed, 12))
            continue;
        p->events |= BIT(event);
        p->counters[event] = random_below(seed, BIT(width));
        p->counters[event] |= random_below(seed, BIT(width));
        p->placed |= (uint32_t)(placements > 0) << event;
        p->placements[event] = (uint16_t)(event * MOST_PLACEMENTS);
        p->choices.of[event] =
            (uint16_t)(one_in(seed, 5) ? random_below(seed, BIT(placements)) : BIT(placements) - 1);
        made->values[event].extra = random_below(seed, 4);
        for (unsigned i = 0; i < placements; i++)
            made->placements[p->placements[event] + i] = make_placement(seed, width, kinds);
    }
}

/* The rules, written again from their definition. */

static const struct placement *chosen(const struct problem *p, const struct solution *s, unsigned i)
{
    static const struct placement anywhere = { .counters = UINT32_MAX };

    return p->placed >> i & 1 ? &p->pool[p->placements[i] + s->placements[i]] : &anywhere;
}

static bool clash(struct claim a, uint64_t a_value, struct claim b, uint64_t b_value)
{
    for (unsigned bit = 0; bit < 2 && a.pmc == b.pmc; bit++)
        if (a.mask >> bit & b.mask >> bit & 1 &&
            (a.exclusive || b.exclusive ||
             ((a.value | a_value) >> bit & 1) != ((b.value | b_value) >> bit & 1)))
            return true;
    return false;
}

/* Whether event i keeps the rules, alone and beside the events before it. */
static bool is_legal(const struct problem *p, const struct solution *s, unsigned i)
{
    const struct placement *own = chosen(p, s, i);
    uint32_t seat = 1u << s->counters[i];

    if (!(seat & p->counters[i] & own->counters) ||
        (p->placed >> i & 1 && !(p->choices.of[i] >> s->placements[i] & 1)))
        return false;
    for (unsigned c = 0; c < own->claim_count; c++)
        if (p->ledger->count && clash(own->claims[c], p->values[i].extra, p->ledger->claims[0], 0))
            return false;
    for (unsigned j = 0; j < i; j++) {
        if (!(p->events >> j & 1))
            continue;

        const struct placement *other = chosen(p, s, j);
        uint32_t used = seat | own->takes, used_by_other = 1u << s->counters[j] | other->takes;

        if (used & (used_by_other | other->blocks) || own->blocks & used_by_other)
            return false;
        for (unsigned c = 0; c < own->claim_count; c++)
            for (unsigned d = 0; d < other->claim_count; d++)
                if (clash(own->claims[c], p->values[i].extra, other->claims[d], p->values[j].extra))
                    return false;
    }
    return true;
}

static bool needs_are_met(const struct problem *p, const struct solution *s)
{
    uint32_t needed = 0, selected = 0;

    for (unsigned i = 0; i < MOST_EVENTS; i++) {
        needed |= p->events >> i & 1 ? chosen(p, s, i)->needs : 0;
        selected |= p->events >> i & 1 && chosen(p, s, i)->selects ? 1u << s->counters[i] : 0;
    }
    return !(needed & ~selected);
}

static bool try_placements(const struct problem *p, struct solution *s, unsigned i)
{
    if (i == MOST_EVENTS)
        return needs_are_met(p, s);
    if (!(p->events >> i & 1))
        return try_placements(p, s, i + 1);
    for (int n = 0; n < (p->placed >> i & 1 ? MOST_PLACEMENTS : 1); n++) {
        s->placements[i] = (uint8_t)n;
        if (is_legal(p, s, i) && try_placements(p, s, i + 1))
            return true;
    }
    return false;
}

/* Counters in the order of preference, event by event: the first hit is the answer. */
static bool try_counters(const struct problem *p, struct solution *s, unsigned i, uint32_t used)
{
    if (i == MOST_EVENTS)
        return try_placements(p, s, 0);
    if (!(p->events >> i & 1))
        return try_counters(p, s, i + 1, used);
    for (unsigned rank = 0; rank < MOST_COUNTERS; rank++) {
        s->counters[i] = (uint8_t)((p->first + rank) % MOST_COUNTERS);
        if ((p->counters[i] & ~used) >> s->counters[i] & 1 &&
            try_counters(p, s, i + 1, used | 1u << s->counters[i]))
            return true;
    }
    return false;
}

static void the_solver_finds_the_first_legal_assignment(void **state)
{
    const char *wanted = getenv("PFMX_PROBLEMS");
    unsigned long count = wanted ? strtoul(wanted, NULL, 10) : PROBLEMS, fitting = 0;
    uint64_t seed = 13;

    (void)state;
    for (unsigned long n = 0; n < count; n++) {
        struct made_up made;
        struct solution got, want;

        make_problem(&seed, &made);

        const struct problem *p = &made.problem;
        bool fits = try_counters(p, &want, 0, 0);

        if (pfmx_assign(p, &got) != fits)
            fail_msg("problem %lu: brute force says that it %s", n, fits ? "fits" : "does not fit");
        for (unsigned i = 0; fits && i < MOST_EVENTS; i++)
            if (p->events >> i & 1 &&
                (got.counters[i] != want.counters[i] || !is_legal(p, &got, i)))
                fail_msg("problem %lu, event %u: counter %u, want %u", n, i, got.counters[i],
                         want.counters[i]);
        if (fits && !needs_are_met(p, &got))
            fail_msg("problem %lu: a need is not met", n);
        fitting += fits;
    }
    assert_in_range(fitting, count / 4, count * 3 / 4);
}

static void claims_on_one_register_are_merged_or_refused(void **state)
{
    struct ledger ledger = { 0 };

    (void)state;
    assert_true(pfmx_ledger_add(&ledger, (struct claim){ 0x0f, 0x05, 7, false }));
    assert_true(pfmx_ledger_add(&ledger, (struct claim){ 0x3c, 0x24, 7, false }));
    assert_true(pfmx_ledger_add(&ledger, (struct claim){ 0x0f, 0x00, 8, false }));
    assert_false(pfmx_ledger_add(&ledger, (struct claim){ 0x01, 0x01, 8, false }));
    assert_int_equal(pfmx_ledger_find(&ledger, 7)->value, 0x25);
    assert_int_equal(pfmx_ledger_find(&ledger, 8)->value, 0);
    assert_null(pfmx_ledger_find(&ledger, 9));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solver_finds_the_first_legal_assignment),
        cmocka_unit_test(claims_on_one_register_are_merged_or_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
