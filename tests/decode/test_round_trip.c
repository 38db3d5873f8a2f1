/* Whatever the encoder writes decodes to events that make it write the same again. */
#include "support/expect.h"
#include "support/seeded.h"

#include "base/event.h"

#include <perfmon/pfmx_decode.h>

#include <stdio.h>
#include <string.h>

#define TRIALS 300 /* for each PMU */

struct trip {
    const struct pfmx_pmu *pmu;
    struct pfmx_pmu_info info;
    struct pfmx_options options;
    struct pfmx_config config;
    char text[PFMX_MAX_TEXT];
    const struct companions *companions;
};

/* What an event that counts only beside others is encoded with. */
static const struct companions {
    const char *before, *after;
} companions[] = {
    { "", "" },
    { "r8,", "" },
    { "", ",uops_type:TAGLOADS" },
    { "", ",x87_FP_uop:ALL:TAG0:TAG1:TAG2:TAG3" },
    { "", ",MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR" },
    { "", ",load_port_replay:SPLIT_LD" },
    { "", ",store_port_replay:SPLIT_ST" },
    { "", ",MOB_load_replay:PARTIAL_DATA:UNALGN_ADDR,load_port_replay:SPLIT_LD" },
    { "", ",load_port_replay:SPLIT_LD,store_port_replay:SPLIT_ST" },
};

static struct pfmx_decoding decoding;

/* The PMUs with a wiring are test_wired.c's. */
static bool next_trip(struct trip *trip, size_t *index)
{
    *trip = (struct trip){ .companions = companions };
    while ((trip->pmu = pfmx_pmu_at((*index)++)) && trip->pmu->wiring)
        continue;
    if (pfmx_pmu_info(trip->pmu, NULL, &trip->info))
        return false;
    /* The cycle counter of an unfiltered Arm core has no register to decode. */
    trip->options.target.reserved = trip->pmu->rules & RULE_UNFILTERED ? trip->info.fixed : 0;
    return true;
}

static void spell(const struct trip *trip, const struct pfmx_event *event, char *text)
{
    assert_in_range(pfmx_event_format(trip->pmu, event, NULL, text, PFMX_MAX_TEXT), 1,
                    PFMX_MAX_TEXT - 1);
}

static const struct pfmx_encoding *subject_of(const struct trip *trip)
{
    return &trip->config.events[*trip->companions->before != '\0'];
}

static enum pfmx_status encode_with_companions(const struct trip *trip, const char *event,
                                               const struct pfmx_options *options,
                                               struct pfmx_config *config, struct pfmx_error *error)
{
    char list[2 * PFMX_MAX_TEXT];

    snprintf(list, sizeof list, "%s%s%s", trip->companions->before, event, trip->companions->after);
    return pfmx_encode(trip->pmu, list, options, config, error);
}

static uint64_t value_of(const struct pfmx_config *config, uint32_t pmc)
{
    for (unsigned i = 0; i < config->pmc_count; i++)
        if (config->pmcs[i].number == pmc)
            return config->pmcs[i].value;
    return 0;
}

/* Leave the encoder only the PMCs that it used, so that a match must go to the same place. */
static struct pfmx_options confined(const struct trip *trip)
{
    const struct pfmx_config *config = &trip->config;
    /* On Itanium a match may also set an address register, of which the input says nothing. */
    uint64_t others = strcmp(trip->info.family, "itanium") == 0 ? 0 : UINT64_MAX;
    struct pfmx_options options = { .target.unavailable = { others, others } };

    for (unsigned i = 0; i < config->pmc_count; i++)
        options.target.unavailable[config->pmcs[i].number / 64] &=
            ~BIT64(config->pmcs[i].number % 64);
    /* Its neighbour above may be the other half of a merge pair. */
    options.target.reserved = (BIT(subject_of(trip)->counter) - 1) | trip->options.target.reserved;
    for (unsigned i = 0; i < config->event_count; i++)
        options.target.reserved &= ~BIT(config->events[i].counter);
    return options;
}

static void expect_same_registers(const struct trip *trip, const struct pfmx_event *match)
{
    struct pfmx_options options = confined(trip);
    struct pfmx_config again;
    struct pfmx_error error;
    char text[PFMX_MAX_TEXT];

    spell(trip, match, text);
    if (encode_with_companions(trip, text, &options, &again, &error))
        fail_msg("%s %s: the match fails: %s", trip->info.name, trip->text, error.message);
    for (unsigned i = 0; i < decoding.register_count; i++) {
        const struct pfmx_decoded_register *reg = &decoding.registers[i];

        if ((value_of(&again, reg->given.number) ^ reg->given.value) & ~reg->aside)
            fail_msg("%s %s: %s gives another %s", trip->info.name, trip->text, text,
                     reg->given.name);
    }
}

static void decode_config(const struct trip *trip)
{
    assert_int_equal(pfmx_decode_registers(trip->pmu, trip->config.pmcs, trip->config.pmc_count,
                                           NULL, &decoding, NULL),
                     PFMX_OK);
    for (unsigned i = 0; i < decoding.register_count; i++) {
        const struct pfmx_decoded_register *reg = &decoding.registers[i];

        if (reg->unexplained)
            fail_msg("%s %s: %#" PRIx64 " of %s is unexplained", trip->info.name, trip->text,
                     reg->unexplained, reg->given.name);
    }
}

static const struct pfmx_decoded_counter *exact_counter(const struct trip *trip, unsigned counter)
{
    for (unsigned i = 0; i < decoding.counter_count; i++)
        if (decoding.counters[i].counter == counter && decoding.counters[i].exact)
            return &decoding.counters[i];
    fail_msg("%s %s: counter %u has no exact match", trip->info.name, trip->text, counter);
    return &decoding.counters[0];
}

static bool is_among(const struct pfmx_decoded_counter *counter, const struct pfmx_event *meant)
{
    const struct event *event = event_of(meant);

    for (unsigned i = 0; i < counter->match_count; i++) {
        const struct event *match = event_of(&counter->matches[i]);
        /* An event without a mask may stand for one of its masks. */
        bool same_mask =
            !event->mask_count || (match->mask_count == 1 && match->masks[0] == event->masks[0]);

        if (match->index == event->index && same_mask)
            return true;
    }
    return counter->left_out > 0;
}

static const struct pfmx_decoded_counter *expect_round_trip(const struct trip *trip)
{
    decode_config(trip);

    const struct pfmx_decoded_counter *counter = exact_counter(trip, subject_of(trip)->counter);

    for (unsigned i = 0; i < counter->match_count; i++)
        expect_same_registers(trip, &counter->matches[i]);
    if (counter->has_raw)
        expect_same_registers(trip, &counter->raw);
    return counter;
}

static void expect_perf_round_trip(const struct trip *trip)
{
    const struct pfmx_perf *perf = &subject_of(trip)->perf;
    const struct pfmx_decoded_counter *counter = &decoding.counters[0];
    struct pfmx_encoding again;
    char code[80];

    if (!perf->valid)
        return;
    snprintf(code, sizeof code,
             perf->config1 ? "cpu/config=%#" PRIx64 ",config1=%#" PRIx64 "/" : "r%" PRIx64,
             perf->config, perf->config1);
    if (pfmx_decode(trip->pmu, code, NULL, &decoding, NULL) || !counter->exact)
        fail_msg("%s %s: %s has no exact match", trip->info.name, trip->text, code);
    assert_int_equal(pfmx_event_resolve(trip->pmu, &counter->matches[0],
                                        &(struct pfmx_options){ .target.smt_off = true }, &again,
                                        NULL),
                     PFMX_OK);
    if (again.perf.config != perf->config || again.perf.config1 != perf->config1)
        fail_msg("%s %s: the match of %s has another code", trip->info.name, trip->text, code);
}

static bool encode_one(struct trip *trip, const struct pfmx_event *event)
{
    enum pfmx_status status =
        pfmx_encode_events(trip->pmu, event, 1, &trip->options, &trip->config, NULL);

    trip->companions = companions;
    if (status && status != PFMX_E_COMPANION)
        return false;
    spell(trip, event, trip->text);
    while (status && ++trip->companions < companions + ROW_COUNT(companions))
        status = encode_with_companions(trip, trip->text, &trip->options, &trip->config, NULL);
    if (status && !trip->options.target.unavailable[0])
        fail_msg("%s %s: no companion suits it", trip->info.name, trip->text);
    return !status;
}

static void every_event_and_mask_round_trips(void **state)
{
    struct trip trip;
    struct pfmx_entry entry;
    size_t done = 0;

    (void)state;
    for (size_t pmu = 0; next_trip(&trip, &pmu);) {
        size_t before = done;

        for (unsigned index = 0; !pfmx_entry_at(trip.pmu, NULL, index, PFMX_NO_MASK, &entry);
             index++) {
            for (unsigned n = 0; n <= entry.mask_count; n++) {
                const unsigned mask = n - 1;
                struct pfmx_event event;

                assert_int_equal(pfmx_event_make(trip.pmu, index, &mask, n > 0, &event), PFMX_OK);
                if (!encode_one(&trip, &event))
                    continue;
                if (!is_among(expect_round_trip(&trip), &event))
                    fail_msg("%s %s: it is not among the matches", trip.info.name, trip.text);
                expect_perf_round_trip(&trip);
                done++;
            }
        }
        if (done == before)
            fail_msg("%s: no event was tried", trip.info.name);
    }
    print_message("%zu names\n", done);
}

static struct pfmx_event random_entry(const struct trip *trip, uint64_t *seed, unsigned most_masks)
{
    unsigned index = random_below(seed, trip->info.event_count), masks[PFMX_MAX_MASKS], count = 0;
    struct pfmx_event event;
    struct pfmx_entry entry;

    pfmx_entry_at(trip->pmu, NULL, index, PFMX_NO_MASK, &entry);
    for (unsigned n = entry.mask_count ? 1 + random_below(seed, most_masks) : 0; n > 0; n--) {
        unsigned mask = random_below(seed, entry.mask_count);

        if (count == 0 || mask > masks[count - 1])
            masks[count++] = mask;
    }
    assert_int_equal(pfmx_event_make(trip->pmu, index, masks, count, &event), PFMX_OK);
    return event;
}

/* perf's terms are left out. False if the PMU refuses a value. */
static bool add_random_modifiers(const struct trip *trip, uint64_t *seed, uint64_t modifiers,
                                 struct pfmx_event *event)
{
    static const unsigned most[MOD_COUNT] = { [MOD_CMASK] = 255,
                                              [MOD_THRESHOLD] = 7,
                                              [MOD_ISM] = 3,
                                              [MOD_LATENCY] = 500,
                                              [MOD_PRECISE] = 3 };

    FOR_EACH_BIT(id, trip->pmu->modifiers & modifiers) {
        const struct modifier_row *row = &pfmx_modifiers[id];

        if (row->traits & MODIFIER_TERM_ONLY || id == MOD_OFFCORE_RSP ||
            !one_in(seed, id <= MOD_EDGE ? 3 : 8))
            continue;

        unsigned value = 1 + random_below(seed, one_in(seed, 2) && most[id] ? most[id] : 1);

        if (pfmx_event_set(trip->pmu, event, pfmx_names + row->name, value, NULL))
            return false;
    }
    return true;
}

static void random_masks_modifiers_and_places_round_trip(void **state)
{
    uint64_t seed = 7;
    struct trip trip;

    (void)state;
    for (size_t pmu = 0; next_trip(&trip, &pmu);) {
        for (unsigned done = 0; done < TRIALS;) {
            struct pfmx_event event = random_entry(&trip, &seed, 4);

            if (!add_random_modifiers(&trip, &seed, UINT64_MAX, &event))
                continue;
            trip.options.target.unavailable[0] = random_bits(&seed);
            trip.options.target.unavailable[0] &= random_bits(&seed);
            /* AMD hands some precise events to IBS, and they get no register. */
            if (!encode_one(&trip, &event) || trip.config.events[0].counter == PFMX_NONE)
                continue;
            expect_round_trip(&trip);
            done++;
        }
    }
}

/* Whatever is offered for a damaged value, it sets that value's bits but for the unexplained. */
static void matches_of_damaged_values_set_the_rest(void **state)
{
    uint64_t seed = 5;
    struct trip trip;
    unsigned near = 0;

    (void)state;
    for (size_t pmu = 0; next_trip(&trip, &pmu);) {
        for (unsigned trial = 0; trial < TRIALS; trial++) {
            struct pfmx_event event = random_entry(&trip, &seed, 1);
            struct pfmx_register *first = &trip.config.pmcs[0];
            const struct pfmx_decoded_counter *counter = &decoding.counters[0];

            if (!encode_one(&trip, &event) || trip.config.pmc_count > 1)
                continue;
            first->value ^= BIT64(random_below(&seed, 48));
            assert_int_equal(pfmx_decode_registers(trip.pmu, first, 1, NULL, &decoding, NULL),
                             PFMX_OK);
            if (decoding.counter_count != 1 || counter->counter != trip.config.events[0].counter ||
                counter->missing)
                continue;
            if (counter->match_count == 0)
                assert_int_not_equal(decoding.registers[0].unexplained, 0);
            near += counter->match_count > 0 && !counter->exact;
            decoding.registers[0].given.value &= ~decoding.registers[0].unexplained;
            if (counter->match_count > 0)
                expect_same_registers(&trip, &counter->matches[0]);
        }
    }
    assert_true(near > 1000);
}

/* Add random events for as long as some still fit. */
static unsigned random_set(struct trip *trip, uint64_t *seed, struct pfmx_event *events)
{
    unsigned count = 0;

    trip->text[0] = '\0';
    for (unsigned tries = 0; (tries < 30 || count == 0) && count < PFMX_MAX_EVENTS; tries++) {
        char name[PFMX_MAX_TEXT];
        size_t length = strlen(trip->text);

        events[count] = random_entry(trip, seed, 1);
        if (!add_random_modifiers(trip, seed,
                                  BIT64(MOD_USER) | BIT64(MOD_KERNEL) | BIT64(MOD_PRECISE),
                                  &events[count]) ||
            pfmx_encode_events(trip->pmu, events, count + 1, &trip->options, &trip->config, NULL) ||
            trip->config.events[count].counter == PFMX_NONE)
            continue;
        spell(trip, &events[count++], name);
        snprintf(trip->text + length, sizeof trip->text - length, " %.100s", name);
    }
    assert_int_equal(
        pfmx_encode_events(trip->pmu, events, count, &trip->options, &trip->config, NULL), PFMX_OK);
    return count;
}

/* On Itanium an event that sets no address register counts by another event's setting of it. */
static bool borrows_setting(const struct trip *trip, const struct pfmx_event *event,
                            const struct pfmx_event *match)
{
    struct pfmx_config own, other;

    return strcmp(trip->info.family, "itanium") == 0 &&
           !pfmx_encode_events(trip->pmu, event, 1, NULL, &own, NULL) &&
           !pfmx_encode_events(trip->pmu, match, 1, NULL, &other, NULL) &&
           own.pmc_count < other.pmc_count && own.pmcs[0].value == other.pmcs[0].value;
}

static void expect_member(const struct trip *trip, unsigned place, const struct pfmx_event *event)
{
    const struct pfmx_decoded_counter *counter =
        exact_counter(trip, trip->config.events[place].counter);
    bool found = is_among(counter, event) || borrows_setting(trip, event, &counter->matches[0]);

    /*
     * On NetBurst one event's replay metric applies to another that named none, and two counters'
     * CCCRs may be equal though their ESCRs differ.
     */
    for (unsigned i = 0; strcmp(trip->info.family, "netburst") == 0 && i < decoding.counter_count;
         i++)
        found |= is_among(&decoding.counters[i], event) ||
                 (event_of(&counter->matches[0])->mask_count > 1 &&
                  pfmx_event_index(&counter->matches[0]) == pfmx_event_index(event));
    if (!found)
        fail_msg("%s %s: event %u is not among the matches", trip->info.name, trip->text, place);
}

static void random_sets_decode_to_their_events(void **state)
{
    struct pfmx_event events[PFMX_MAX_EVENTS];
    uint64_t seed = 11;
    struct trip trip;

    (void)state;
    for (size_t pmu = 0; next_trip(&trip, &pmu);) {
        for (unsigned trial = 0; trial < TRIALS / 10; trial++) {
            unsigned count = random_set(&trip, &seed, events), counting = 0;

            decode_config(&trip);
            for (unsigned i = 0; i < decoding.counter_count; i++)
                counting += !decoding.counters[i].upper_half;
            if (counting != trip.config.event_count)
                fail_msg("%s %s: %u counters are in use", trip.info.name, trip.text, counting);
            for (unsigned i = 0; i < count; i++)
                expect_member(&trip, i, &events[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_and_mask_round_trips),
        cmocka_unit_test(random_masks_modifiers_and_places_round_trip),
        cmocka_unit_test(matches_of_damaged_values_set_the_rest),
        cmocka_unit_test(random_sets_decode_to_their_events),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
