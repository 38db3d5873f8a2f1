/* pfmx_decode on any text, and pfmx_decode_registers on what the encoder wrote, some bits flipped.
 */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_decode.h>

#include "base/bits.h"
#include "base/table.h"

#include <stdlib.h>
#include <string.h>

static struct pfmx_decoding decoding;

static void check_fields(const struct pfmx_pmu *pmu, unsigned reg)
{
    struct pfmx_field field;

    for (unsigned i = 0; pfmx_decoded_field(pmu, &decoding, reg, i, &field); i++) {
        uint64_t set = decoding.registers[reg].given.value & field.bits;

        REQUIRE(field.name[0] && field.bits);
        REQUIRE(__builtin_popcountll(field.value) == __builtin_popcountll(set));
    }
}

/* An exact match gives the same code, the same select, or its own part of a shared control. */
static void check_exact(const struct pfmx_pmu *pmu, const struct pfmx_event *match,
                        unsigned counter, const struct pfmx_decoded_register *source)
{
    const struct pfmx_options options = {
        .target = { .smt_off = true, .reserved = counter == PFMX_NONE ? 0 : ~BIT(counter) }
    };
    struct pfmx_config config;

    /* An event that needs a second register may have a code for each one that would do. */
    if (pfmx_encode_events(pmu, match, 1, &options, &config, NULL) || config.pmc_count != 1)
        return;
    if (decoding.input == PFMX_INPUT_PERF && config.events[0].perf.valid) {
        REQUIRE(!((config.events[0].perf.config ^ source->given.value) & ~source->aside));
    } else if (decoding.input == PFMX_INPUT_REGISTERS && counter != PFMX_NONE) {
        uint64_t value = config.pmcs[0].value;
        uint64_t own = info_of(pmu).fixed & BIT(counter) ? value : UINT64_MAX;

        REQUIRE(config.pmcs[0].number == source->given.number);
        REQUIRE(!((value ^ source->given.value) & own & ~source->aside));
    }
}

static void check_match(const struct pfmx_pmu *pmu, const struct pfmx_decoded_counter *counter,
                        const struct pfmx_event *match)
{
    struct pfmx_options options = { .target.smt_off = true, .rules = decoding.rules };
    struct pfmx_encoding encoding;

    /* With SMT off a PMU has all its counters, except those that count the threads. */
    options.target.smt_off = !pfmx_event_resolve(pmu, match, &options, &encoding, NULL);
    REQUIRE(pfmx_event_resolve(pmu, match, &options, &encoding, NULL) == PFMX_OK);
    /* pfmx_event_parse knows only the hardware's rules. */
    if (decoding.rules == PFMX_RULES_HARDWARE)
        check_canonical_name(pmu, match, &options);
    if (counter->exact)
        check_exact(pmu, match, counter->counter, &decoding.registers[counter->source]);
}

static void check_decoding(const struct pfmx_pmu *pmu)
{
    REQUIRE(decoding.register_count <= PFMX_MAX_DECODED);
    REQUIRE(decoding.counter_count <= PFMX_MAX_DECODED / 2);
    for (unsigned i = 0; i < decoding.register_count; i++) {
        const struct pfmx_decoded_register *reg = &decoding.registers[i];

        REQUIRE(!(reg->unexplained & ~reg->given.value) && !(reg->unexplained & reg->aside));
        check_fields(pmu, i);
    }
    for (unsigned i = 0; i < decoding.counter_count; i++) {
        const struct pfmx_decoded_counter *counter = &decoding.counters[i];

        REQUIRE(counter->source < decoding.register_count);
        REQUIRE(counter->match_count <= PFMX_MAX_SPELLINGS);
        for (unsigned j = 0; j < i; j++)
            REQUIRE(counter->counter == PFMX_NONE ||
                    counter->counter != decoding.counters[j].counter);
        for (unsigned j = 0; j < counter->match_count; j++)
            check_match(pmu, counter, &counter->matches[j]);
        if (counter->has_raw)
            check_match(pmu, counter, &counter->raw);
    }
}

static void decode_text(const struct pfmx_pmu *pmu, const char *text)
{
    struct pfmx_error error;

    note(pmu, text);
    mark_untouched(&decoding, sizeof decoding);

    enum pfmx_status status = pfmx_decode(pmu, text, NULL, &decoding, &error);

    if (status) {
        check_error(status, &error, strlen(text));
        REQUIRE(is_untouched(&decoding, sizeof decoding));
    } else {
        check_decoding(pmu);
    }
}

/* Each call moves on, and places its value and its fault within the list. */
static void decode_list(const struct pfmx_pmu *pmu, const char *list)
{
    const struct pfmx_part part = { .pmu = pmu };
    struct pfmx_value value = { .is_last = false };
    struct pfmx_error error;

    for (size_t calls = 0; !value.is_last; calls++) {
        enum pfmx_status status = pfmx_decode_next(&part, 1, list, &value, &decoding, &error);

        REQUIRE(calls <= strlen(list) && value.typed.offset + value.typed.length <= strlen(list));
        if (status)
            check_error(status, &error, strlen(list));
        else
            check_decoding(pmu);
    }
}

static void decode_number(const struct pfmx_pmu *pmu, const char *prefix, uint64_t value)
{
    char buffer[32];
    struct text text = { buffer, sizeof buffer, 0 };

    pfmx_text_add(&text, prefix);
    pfmx_text_hex(&text, value);
    pfmx_text_finish(&text);
    decode_text(pmu, buffer);
}

/* A counter that only an enable bit starts leaves no trace in the PMCs. */
static bool has_control(const struct pfmx_pmu *pmu, unsigned counter)
{
    return counter != PFMX_NONE && pmd_row(pmu, counter)->pmd.control != NO_PMC;
}

static bool is_decoded(unsigned counter)
{
    for (unsigned i = 0; i < decoding.counter_count; i++)
        if (decoding.counters[i].counter == counter)
            return decoding.counters[i].exact || decoding.counters[i].has_raw;
    return false;
}

static void decode_encoded(struct choices *from, const struct pfmx_pmu *pmu)
{
    char list[PFMX_MAX_TEXT];
    struct text text = { list, sizeof list, 0 };
    struct pfmx_config config;

    choose_list(from, pmu, 4, &text);
    pfmx_text_finish(&text);
    note(pmu, list);
    if (pfmx_encode(pmu, list, NULL, &config, NULL) || config.pmc_count == 0)
        return;

    bool flipped = chance(from, 2);

    for (unsigned n = flipped ? 1 + choose_below(from, 4) : 0; n > 0; n--) {
        struct pfmx_register *pmc = &config.pmcs[choose_below(from, config.pmc_count)];

        pmc->value ^= UINT64_C(1) << choose_below(from, 64);
    }
    REQUIRE(!pfmx_decode_registers(pmu, config.pmcs, config.pmc_count, NULL, &decoding, NULL));
    for (unsigned i = 0; i < config.event_count && !flipped; i++)
        REQUIRE(!has_control(pmu, config.events[i].counter) ||
                is_decoded(config.events[i].counter));
    check_decoding(pmu);
    if (chance(from, 4))
        decode_number(pmu, "0x", config.pmcs[0].value);
    else if (chance(from, 4))
        decode_number(pmu, "r", config.events[0].perf.config ^ choose_rare_field(from, 32));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    const struct pfmx_pmu *pmu = choose_pmu(&from);

    if (chance(&from, 2)) {
        char *text = choose_text(&from, pmu);

        decode_text(pmu, text);
        decode_list(pmu, text);
        free(text);
    } else {
        decode_encoded(&from, pmu);
    }
    return 0;
}
