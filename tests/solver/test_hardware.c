/* The solver and its explanations against brute force, on seeded random requests. */
#include "support/expect.h"
#include "support/oracle.h"
#include "support/seeded.h"

#include <stdio.h>
#include <string.h>

#ifndef ROUNDS
#define ROUNDS 2000
#endif

static struct trial draw_trial(const struct model *model, uint64_t *seed)
{
    struct trial trial = { .model = model, .count = 1 + random_below(seed, model->max_events) };
    struct pfmx_target *target = &trial.options.target;
    /* Related events stand side by side, so a short stretch of them gives near misses. */
    unsigned first = random_below(seed, model->sample_count);
    unsigned stretch = 1 + random_below(seed, model->sample_count);

    for (unsigned i = 0; i < trial.count; i++)
        trial.events[i] =
            &model->samples[(first + random_below(seed, stretch)) % model->sample_count];
    target->smt_off = one_in(seed, 2);
    for (unsigned counter = one_in(seed, 3) ? 0 : 32; counter < 32; counter++)
        target->reserved |= (uint32_t)one_in(seed, 5) << counter;
    for (unsigned pmc = one_in(seed, 3) ? 0 : model->pmc_limit; pmc < model->pmc_limit; pmc++)
        target->unavailable[pmc / 64] |= (uint64_t)one_in(seed, 5) << pmc % 64;
    if (model->rules == &oracle_netburst && one_in(seed, 2))
        target->lacks = PFMX_LACKS_SECOND_IOQ;
    if (model->rules == &oracle_architectural) {
        target->has_fixed_counters = true;
        target->fixed_counters = ((1u << random_below(seed, 4)) - 1) << 16;
    }
    return trial;
}

/* A set that lacks a companion never reaches the solver, so few of them are kept. */
static struct trial draw_useful_trial(const struct model *model, uint64_t *seed)
{
    struct trial trial;

    do
        trial = draw_trial(model, seed);
    while (!oracle_has_companions(&trial) && !one_in(seed, 4));
    return trial;
}

static const char *list_of(const struct trial *trial)
{
    static char list[PFMX_MAX_TEXT];
    char *end = list;

    for (unsigned i = 0; i < trial->count; i++)
        end += sprintf(end, "%s%s", i ? "," : "", trial->events[i]->text);
    return list;
}

static void require(bool holds, const struct trial *trial, const char *claim)
{
    const struct pfmx_target *target = &trial->options.target;

    if (!holds)
        fail_msg("%s %s, SMT %s, reserved %#" PRIx32 ", unavailable %#" PRIx64 " and %#" PRIx64
                 ", lacks %#x, fixed %#" PRIx32 ": it is false that %s",
                 trial->model->pmu, list_of(trial), target->smt_off ? "off" : "on",
                 target->reserved, target->unavailable[0], target->unavailable[1], target->lacks,
                 target->fixed_counters, claim);
}

static bool subset_conflicts(const struct trial *trial, uint32_t events)
{
    struct trial subset = *trial;

    subset.count = 0;
    for (unsigned i = 0; i < trial->count; i++)
        if (events >> i & 1)
            subset.events[subset.count++] = trial->events[i];
    return oracle_assign(&subset) == CONFLICTS;
}

/* The CHAIN that follows an event, as a set. */
static uint32_t chain_of(const struct trial *trial, unsigned event)
{
    return event + 1 < trial->count && trial->events[event + 1]->traits & CHAIN
               ? UINT32_C(2) << event
               : 0;
}

static void check_conflict(const struct trial *trial, const struct pfmx_error *error)
{
    require(error->culprits >> trial->count == 0, trial, "the culprits are in the list");
    require(subset_conflicts(trial, error->culprits), trial, "the culprits conflict");
    for (unsigned i = 0; i < trial->count; i++) {
        if (!(error->culprits >> i & 1)) {
            require(!(error->culprits & chain_of(trial, i)), trial,
                    "a CHAIN is blamed with its event");
            continue;
        }
        require(
            !subset_conflicts(trial, error->culprits & ~(UINT32_C(1) << i | chain_of(trial, i))),
            trial, "the conflict is minimal");
        require(strstr(error->message, trial->events[i]->text), trial, "each culprit is named");
    }
}

static bool holds(const struct pfmx_config *config, unsigned pmc, uint64_t value)
{
    for (unsigned i = 0; i < config->pmc_count; i++)
        if (config->pmcs[i].number == pmc)
            return config->pmcs[i].value == value;
    return false;
}

/* The shared MSR that the hardware reads for an event, going by the code in its select. */
static unsigned msr_of_select(const struct pfmx_config *config, unsigned counter)
{
    static const struct {
        uint16_t code, pmc;
    } rows[] = { { 0x01b7, 19 }, { 0x01bb, 31 }, { 0x02b7, 31 }, { 0x012a, 19 }, { 0x012b, 31 },
                 { 0x01d6, 33 }, { 0x02d6, 34 }, { 0x04d6, 35 }, { 0x08d6, 36 }, { 0x01c6, 32 },
                 { 0x01cd, 18 }, { 0x05d0, 18 }, { 0x100b, 18 } };

    for (unsigned i = 0; i < config->pmc_count; i++) {
        FOR_EACH_ROW(row, rows) {
            if (config->pmcs[i].number == counter && (uint16_t)config->pmcs[i].value == row->code)
                return row->pmc;
        }
    }
    return 0;
}

static void check_helper(const struct trial *trial, const struct pfmx_config *config)
{
    unsigned latency = 0;

    while (!(trial->events[latency]->traits & NEEDS_HELPER))
        latency++;
    require(holds(config, trial->counters[trial->count],
                  strstr(trial->events[latency]->text, ":k") ? 0x528203 : 0x518203),
            trial, "the helper counts at the latency event's level");
}

static void check_program(const struct trial *trial, const struct pfmx_config *config)
{
    require(config->event_count == trial->total, trial, "just the missing helper is added");
    if (trial->total > trial->count)
        check_helper(trial, config);
    for (unsigned i = 0; i < trial->total; i++) {
        const struct sample *event = trial->events[i];
        unsigned counter = trial->counters[i], msr = msr_of_select(config, counter);

        require(config->events[i].counter == counter && config->pmds[i].number == counter, trial,
                "the assignment is the first in event order");
        require(!event->pmc_count || (memchr(event->pmcs, (int)msr, event->pmc_count) &&
                                      holds(config, msr, event->value)),
                trial, "each select leads to an MSR that holds its event's value");
        require(!(event->traits & MERGED) || holds(config, counter + 1, 0xf004000ff), trial,
                "the upper counter of a pair holds the merge event");
        require(!(event->traits & CHAIN) || holds(config, counter, 0x800001e), trial,
                "a CHAIN counts at every level");
        require(config->events[i].added == (i >= trial->count), trial,
                "only the helper is marked as added");
    }
    for (unsigned i = 0; i < config->pmc_count; i++) {
        require(oracle_has_pmc(trial, config->pmcs[i].number), trial, "each PMC is available");
        for (unsigned other = 0; other < i; other++)
            require(config->pmcs[other].number != config->pmcs[i].number, trial,
                    "each PMC is written once");
    }
}

static enum verdict check_trial(struct trial *trial)
{
    static const struct {
        enum pfmx_status status;
        const char *claim;
    } outcomes[] = {
        [FITS] = { PFMX_OK, "it is accepted" },
        [CONFLICTS] = { PFMX_E_NO_ASSIGNMENT, "it is refused as a conflict" },
        [LACKS_COMPANION] = { PFMX_E_COMPANION, "it is refused for want of a companion" },
    };
    struct pfmx_config config;
    struct pfmx_error error;
    enum verdict verdict = oracle_assign(trial);
    enum pfmx_status status = pfmx_encode(expect_pmu(trial->model->pmu), list_of(trial),
                                          &trial->options, &config, &error);

    require(status == PFMX_OK || status == PFMX_E_NO_ASSIGNMENT || status == PFMX_E_COMPANION,
            trial, error.message);
    require(status == outcomes[verdict].status, trial, outcomes[verdict].claim);
    if (verdict == FITS)
        check_program(trial, &config);
    else if (verdict == CONFLICTS)
        check_conflict(trial, &error);
    return verdict;
}

/* A CHAIN moves with the event before it, and stays in front if there is none. */
static void shuffle(struct trial *trial, uint64_t *seed)
{
    const struct trial before = *trial;
    unsigned heads[ORACLE_MAX_EVENTS], head_count = 0, next = before.count;

    for (unsigned i = 0; i < before.count; i++)
        if (!(before.events[i]->traits & CHAIN))
            heads[head_count++] = i;
    if (head_count)
        next = heads[0];
    while (head_count) {
        unsigned chosen = random_below(seed, head_count), event = heads[chosen];

        heads[chosen] = heads[--head_count];
        do
            trial->events[next++] = before.events[event];
        while (chain_of(&before, event++));
    }
}

static void solver_agrees_with_brute_force_in_any_order(void **state)
{
    (void)state;
    for (size_t i = 0; i < oracle_model_count; i++) {
        uint64_t seed = i;
        unsigned seen[LACKS_COMPANION + 1] = { 0 };

        for (unsigned round = 0; round < ROUNDS; round++) {
            struct trial trial = draw_useful_trial(&oracle_models[i], &seed);
            enum verdict verdict = check_trial(&trial);

            shuffle(&trial, &seed);
            require(check_trial(&trial) == verdict, &trial, "order leaves the verdict alone");
            seen[verdict]++;
        }
        if (seen[FITS] < ROUNDS / 5 || seen[CONFLICTS] < ROUNDS / 5)
            fail_msg("%s: of %u requests %u fit and %u conflict, which tests too little",
                     oracle_models[i].pmu, ROUNDS, seen[FITS], seen[CONFLICTS]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solver_agrees_with_brute_force_in_any_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
