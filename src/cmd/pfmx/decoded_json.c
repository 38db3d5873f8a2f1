#include "../json.h"
#include "decoded.h"

/* "matches" holds exact ones only. With `wanted` false the array is there, but empty. */
static void add_matches(struct json *json, const char *key, const struct decoded *decoded,
                        const struct pfmx_decoded_counter *counter, bool wanted)
{
    json_array(json, key);
    for (unsigned i = 0; wanted && i < counter->match_count; i++)
        json_string(json, NULL, spell_match(decoded, &counter->matches[i]));
    json_end_array(json);
}

static void add_fields(struct json *json, const struct decoded *decoded, unsigned reg)
{
    struct pfmx_field field;

    json_object(json, "fields");
    for (unsigned i = 0;
         pfmx_decoded_field(decoded->choice->pmu, &decoded->decoding, reg, i, &field); i++)
        json_hex(json, field.name, field.value);
    json_end_object(json);
}

static void add_number_or_null(struct json *json, const char *key, uint32_t number)
{
    if (number == PFMX_NONE)
        json_null(json, key);
    else
        json_number(json, key, number);
}

static void add_counter(struct json *json, const struct decoded *decoded,
                        const struct pfmx_decoded_counter *counter)
{
    json_object(json, NULL);
    add_number_or_null(json, "counter", counter->counter);
    json_string(json, "register", decoded->decoding.registers[counter->source].given.name);
    add_matches(json, "matches", decoded, counter, counter->exact);
    add_matches(json, "nearest", decoded, counter, !counter->exact);
    json_number(json, "left_out", counter->left_out);
    json_string(json, "raw", counter->has_raw ? spell_match(decoded, &counter->raw) : NULL);
    json_string(json, "missing", counter->missing);
    json_bool(json, "upper_half", counter->upper_half);
    json_end_object(json);
}

static void add_register(struct json *json, const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoded_register *reg = &decoded->decoding.registers[index];

    json_object(json, NULL);
    add_number_or_null(json, "num", reg->given.number);
    json_string(json, "name", reg->given.name);
    if (reg->given.address == PFMX_NONE)
        json_null(json, "addr");
    else
        json_hex(json, "addr", reg->given.address);
    json_hex(json, "value", reg->given.value);
    add_fields(json, decoded, index);
    json_hex(json, "unexplained", reg->unexplained);
    json_end_object(json);
}

/* One counter's matches, or else the best of each counter; none unless every bit is explained. */
static void add_summary(struct json *json, const struct decoded *decoded)
{
    const struct pfmx_decoding *decoding = &decoded->decoding;
    const struct pfmx_decoded_counter *first = NULL;
    unsigned counting = 0;
    uint64_t unexplained = 0;

    for (unsigned i = 0; i < decoding->register_count; i++)
        unexplained |= decoding->registers[i].unexplained;
    for (unsigned i = 0; i < decoding->counter_count; i++)
        if (!decoding->counters[i].upper_half && counting++ == 0)
            first = &decoding->counters[i];
    json_array(json, "matches");
    for (unsigned i = 0; !unexplained && i < decoding->counter_count; i++) {
        const struct pfmx_decoded_counter *counter = &decoding->counters[i];

        for (unsigned n = 0; n < counter->match_count && (n == 0 || counting == 1); n++)
            json_string(json, NULL, spell_match(decoded, &counter->matches[n]));
    }
    json_end_array(json);
    add_fields(json, decoded, first ? first->source : 0);
    json_hex(json, "unexplained", unexplained);
}

void decoded_json(const struct decoded *decoded)
{
    struct json json = { 0 };

    json_object(&json, NULL);
    json_string(&json, "pmu", decoded->choice->info.name);
    add_summary(&json, decoded);
    json_array(&json, "counters");
    for (unsigned i = 0; i < decoded->decoding.counter_count; i++)
        add_counter(&json, decoded, &decoded->decoding.counters[i]);
    json_end_array(&json);
    json_array(&json, "registers");
    for (unsigned i = 0; i < decoded->decoding.register_count; i++)
        add_register(&json, decoded, i);
    json_end_array(&json);
    json_end_object(&json);
}
