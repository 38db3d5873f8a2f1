/* The solver and its explanations against brute force, on seeded random requests. */
#include "core/oracle.h"
#include "support/expect.h"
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
                 ": it is false that %s",
                 trial->model->pmu, list_of(trial), target->smt_off ? "off" : "on",
                 target->reserved, target->unavailable[0], target->unavailable[1], claim);
}

static bool subset_fits(const struct trial *trial, uint32_t events)
{
    struct trial subset = *trial;

    subset.count = 0;
    for (unsigned i = 0; i < trial->count; i++)
        if (events >> i & 1)
            subset.events[subset.count++] = trial->events[i];
    return oracle_assign(&subset);
}

static void check_conflict(const struct trial *trial, const struct pfmx_error *error)
{
    require(error->culprits >> trial->count == 0, trial, "the culprits are in the list");
    require(!subset_fits(trial, error->culprits), trial, "the culprits conflict");
    for (unsigned i = 0; i < trial->count; i++) {
        if (!(error->culprits >> i & 1))
            continue;
        require(subset_fits(trial, error->culprits & ~(UINT32_C(1) << i)), trial,
                "the conflict is minimal");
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

static void check_program(const struct trial *trial, const struct pfmx_config *config)
{
    for (unsigned i = 0; i < trial->count; i++) {
        const struct sample *event = trial->events[i];
        unsigned counter = trial->counters[i], msr = msr_of_select(config, counter);

        require(config->events[i].counter == counter && config->pmds[i].number == counter, trial,
                "the assignment is the first in event order");
        require(!event->pmc_count || (memchr(event->pmcs, (int)msr, event->pmc_count) &&
                                      holds(config, msr, event->value)),
                trial, "each select leads to an MSR that holds its event's value");
        require(!(event->traits & MERGED) || holds(config, counter + 1, 0xf004000ff), trial,
                "the upper counter of a pair holds the merge event");
    }
    for (unsigned i = 0; i < config->pmc_count; i++) {
        require(oracle_has_pmc(trial, config->pmcs[i].number), trial, "each PMC is available");
        for (unsigned other = 0; other < i; other++)
            require(config->pmcs[other].number != config->pmcs[i].number, trial,
                    "each PMC is written once");
    }
}

static bool check_trial(struct trial *trial)
{
    struct pfmx_config config;
    struct pfmx_error error;
    bool fits = oracle_assign(trial);
    enum pfmx_status status = pfmx_encode(expect_pmu(trial->model->pmu), list_of(trial),
                                          &trial->options, &config, &error);

    require(status == PFMX_OK || status == PFMX_E_NO_ASSIGNMENT, trial, error.message);
    require(fits == (status == PFMX_OK), trial, fits ? "it is accepted" : "it is refused");
    if (fits)
        check_program(trial, &config);
    else
        check_conflict(trial, &error);
    return fits;
}

static void shuffle(struct trial *trial, uint64_t *seed)
{
    for (unsigned i = trial->count; i > 1; i--) {
        unsigned other = random_below(seed, i);
        const struct sample *last = trial->events[i - 1];

        trial->events[i - 1] = trial->events[other];
        trial->events[other] = last;
    }
}

static void solver_agrees_with_brute_force_in_any_order(void **state)
{
    (void)state;
    for (size_t i = 0; i < oracle_model_count; i++) {
        uint64_t seed = i;
        unsigned fitting = 0;

        for (unsigned round = 0; round < ROUNDS; round++) {
            struct trial trial = draw_trial(&oracle_models[i], &seed);
            bool fits = check_trial(&trial);

            shuffle(&trial, &seed);
            require(check_trial(&trial) == fits, &trial, "order leaves the verdict alone");
            fitting += fits;
        }
        if (fitting < ROUNDS / 5 || ROUNDS - fitting < ROUNDS / 5)
            fail_msg("%s: %u of %u requests fit, which tests too little", oracle_models[i].pmu,
                     fitting, ROUNDS);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solver_agrees_with_brute_force_in_any_order),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
