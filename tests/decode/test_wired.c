/* On Apple, POWER, RISC-V and IBM Z, whatever the encoder writes decodes to what writes it again.
 */
#include "support/expect.h"
#include "support/seeded.h"

#include "base/event.h"

#include <perfmon/pfmx_decode.h>

#include <stdio.h>
#include <string.h>

#define SETS 60 /* for each PMU */

struct trip {
    const struct pfmx_pmu *pmu;
    struct pfmx_pmu_info info;
    struct pfmx_event events[PFMX_MAX_EVENTS];
    unsigned count;
    struct pfmx_config config;
};

static struct pfmx_decoding decoding;

static bool next_trip(struct trip *trip, size_t *index)
{
    while ((trip->pmu = pfmx_pmu_at((*index)++)) && !trip->pmu->wiring)
        continue;
    return !pfmx_pmu_info(trip->pmu, NULL, &trip->info);
}

static void fail_trip(const struct trip *trip, const char *why)
{
    char name[256];

    for (unsigned i = 0; i < trip->count; i++) {
        pfmx_event_format(trip->pmu, &trip->events[i], NULL, name, sizeof name);
        print_error("%s\n", name);
    }
    fail_msg("%s: %s", trip->info.name, why);
}

static bool encode(struct trip *trip)
{
    return !pfmx_encode_events(trip->pmu, trip->events, trip->count, NULL, &trip->config, NULL);
}

static bool is_among(const struct pfmx_decoded_counter *counter, const struct pfmx_event *event)
{
    for (unsigned i = 0; i < counter->match_count; i++)
        if (pfmx_event_index(&counter->matches[i]) == pfmx_event_index(event))
            return true;
    return false;
}

static const struct pfmx_decoded_counter *find_counter(unsigned counter)
{
    for (unsigned i = 0; i < decoding.counter_count; i++)
        if (decoding.counters[i].counter == counter)
            return &decoding.counters[i];
    return NULL;
}

/* The best matches, each held to its counter, must fit together and write the same registers. */
static void expect_same_set(const struct trip *trip)
{
    struct pfmx_event best[PFMX_MAX_EVENTS] = { 0 };
    struct pfmx_options options = { .target.reserved = trip->info.general | trip->info.fixed };
    struct pfmx_config again;
    unsigned count = 0;

    /* The same order gives the same counters. POWER runs 5 and 6 together, so one may be extra. */
    for (unsigned i = 0; i < trip->count; i++) {
        const struct pfmx_decoded_counter *counter = find_counter(trip->config.events[i].counter);

        best[count++] = counter ? counter->matches[0] : trip->events[i];
        if (counter)
            options.target.reserved &= ~BIT(counter->counter);
        else if (trip->config.events[i].counter != PFMX_NONE)
            options.target.reserved &= ~BIT(trip->config.events[i].counter);
    }
    if (pfmx_encode_events(trip->pmu, best, count, &options, &again, NULL))
        fail_trip(trip, "the matches do not fit together");
    for (unsigned i = 0; i < count; i++)
        if (again.events[i].counter != trip->config.events[i].counter)
            return; /* a namesake is freer to move */
    assert_int_equal(again.pmc_count, decoding.register_count);
    for (unsigned i = 0; i < again.pmc_count; i++)
        if ((again.pmcs[i].value ^ decoding.registers[i].given.value) &
            ~decoding.registers[i].aside)
            fail_trip(trip, "the matches write other values");
}

static void expect_registers_round_trip(const struct trip *trip)
{
    const struct pfmx_config *config = &trip->config;

    if (config->pmc_count == 0)
        return;
    assert_int_equal(
        pfmx_decode_registers(trip->pmu, config->pmcs, config->pmc_count, NULL, &decoding, NULL),
        PFMX_OK);
    for (unsigned i = 0; i < decoding.register_count; i++)
        if (decoding.registers[i].unexplained)
            fail_trip(trip, "a bit is unexplained");
    for (unsigned i = 0; i < trip->count; i++) {
        unsigned own = config->events[i].counter;
        const struct pfmx_decoded_counter *counter = find_counter(own);

        /* A fixed counter may have no register, and code 0 at every level is an idle counter. */
        if (!counter && (own == PFMX_NONE || BIT(own) & trip->info.fixed ||
                         !(config->events[i].perf.config & UINT16_MAX)))
            continue;
        if (!counter || !counter->exact || counter->missing)
            fail_trip(trip, "a counter has no exact match");
        else if (!is_among(counter, &trip->events[i]) && !counter->left_out && trip->count == 1)
            fail_trip(trip, "it is not among the matches");
    }
    expect_same_set(trip);
}

static void expect_code_round_trip(const struct trip *trip, uint64_t code)
{
    const struct pfmx_decoded_counter *counter = &decoding.counters[0];
    const struct pfmx_perf *perf = &trip->config.events[0].perf;
    char text[64];

    if (perf->valid && perf->type == 0)
        snprintf(text, sizeof text, "0:%" PRIu64, perf->config);
    else
        snprintf(text, sizeof text, "r%" PRIx64, code);
    if (pfmx_decode(trip->pmu, text, NULL, &decoding, NULL) || !counter->exact ||
        !is_among(counter, &trip->events[0]) || decoding.registers[0].unexplained)
        fail_trip(trip, "its code does not name it");
}

/* POWER9's L2 and L3 events count beside one of counter 4 with the same pmcxsel. */
static void add_partner(struct trip *trip, uint64_t code)
{
    char text[32];

    snprintf(text, sizeof text, "r%" PRIx64, 0x46000 | (code & 0xff));
    assert_int_equal(pfmx_event_parse(trip->pmu, text, &trip->events[trip->count++], NULL),
                     PFMX_OK);
    if (!encode(trip) || pfmx_decode_registers(trip->pmu, trip->config.pmcs, trip->config.pmc_count,
                                               NULL, &decoding, NULL))
        fail_trip(trip, "it cannot be encoded");

    const struct pfmx_decoded_counter *counter = find_counter(trip->config.events[0].counter);

    if (!counter || !counter->exact || !is_among(counter, &trip->events[0]))
        fail_trip(trip, "it is not among the matches");
}

static void every_event_round_trips(void **state)
{
    static struct trip trip;
    struct pfmx_entry entry;
    size_t done = 0;

    (void)state;
    for (size_t pmu = 0; next_trip(&trip, &pmu);)
        for (unsigned index = 0; !pfmx_entry_at(trip.pmu, NULL, index, PFMX_NO_MASK, &entry);
             index++, done++) {
            trip.count = 1;
            trip.events[0] = expect_made(trip.pmu, index, PFMX_NO_MASK);
            if (encode(&trip))
                expect_registers_round_trip(&trip);
            else
                add_partner(&trip, entry.wide_code);
            expect_code_round_trip(&trip, entry.wide_code);
        }
    assert_true(done > 0);
    print_message("%zu names\n", done);
}

static void add_random_event(struct trip *trip, uint64_t *seed)
{
    static const struct {
        const char *name;
        unsigned one_in, most;
    } settings[] = { { "u", 2, 1 },
                     { "k", 2, 1 },
                     { "h", 2, 1 },
                     { "mh", 8, 1 },
                     { "mg", 8, 1 },
                     { "sample_mode", 8, 31 },
                     { "thresh_sel", 10, 7 },
                     { "thresh_start", 10, 15 },
                     { "thresh_stop", 10, 15 },
                     { "thresh_cmp", 10, 1023 } };
    struct pfmx_event *event = &trip->events[trip->count++];

    *event = expect_made(trip->pmu, random_below(seed, trip->info.event_count), PFMX_NO_MASK);
    /* Each PMU refuses those that it lacks. */
    FOR_EACH_ROW(row, settings) {
        if (one_in(seed, row->one_in))
            pfmx_event_set(trip->pmu, event, row->name, 1 + random_below(seed, row->most), NULL);
    }
    trip->count -= !encode(trip);
}

static void random_sets_with_modifiers_round_trip(void **state)
{
    static struct trip trip;
    uint64_t seed = 16;

    (void)state;
    for (size_t pmu = 0; next_trip(&trip, &pmu);)
        for (unsigned set = 0; set < SETS; set++) {
            trip.count = 0;
            for (unsigned tries = 0; tries < set % 30 || trip.count == 0; tries++)
                add_random_event(&trip, &seed);
            assert_true(encode(&trip));
            expect_registers_round_trip(&trip);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_round_trips),
        cmocka_unit_test(random_sets_with_modifiers_round_trip),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
