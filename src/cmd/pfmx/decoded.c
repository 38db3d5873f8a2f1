#include "decoded.h"

#include "../text.h"

#include <inttypes.h>
#include <string.h>

#define INDENT "  "

enum pfmx_status decode_value(const struct pmu_candidates *pmus, const char *text,
                              struct pfmx_value *value, struct decoded *decoded,
                              struct pfmx_error *error)
{
    struct pfmx_part parts[PFMX_MAX_REQUEST_PMUS];
    size_t count = pmus->count + pmus->unit_count;

    list_parts(pmus, count, parts);

    enum pfmx_status status =
        pfmx_decode_next(parts, count, text, value, &decoded->decoding, error);

    decoded->choice = &pmus->choices[value->part];
    decoded->is_routed = value->part >= pmus->count;
    return status;
}

const char *kin_name(const struct pfmx_decoded_counter *counter)
{
    return !counter->kin ? NULL : counter->kin == PFMX_KIN_ALIKE ? "alike" : "parts";
}

/* The register that has its levels was not given. */
static bool lacks_levels(const struct decoded *decoded, const struct pfmx_event *event)
{
    bool any_missing = false;

    for (unsigned i = 0; i < decoded->decoding.counter_count; i++)
        any_missing |= decoded->decoding.counters[i].missing != NULL;
    return any_missing && decoded->choice->info.kind == PFMX_PMU_CORE &&
           !pfmx_event_get(event, "u", NULL) && !pfmx_event_get(event, "k", NULL) &&
           !pfmx_event_get(event, "h", NULL);
}

/* A perf code has no levels, so it gets the name as perf takes it. */
const char *spell_match(const struct decoded *decoded, const struct pfmx_event *event)
{
    static char name[PFMX_MAX_TEXT];
    const struct pmu_choice *choice = decoded->choice;
    enum pfmx_input input = decoded->decoding.input;

    if ((input != PFMX_INPUT_REGISTERS && input != PFMX_INPUT_SELECT) ||
        lacks_levels(decoded, event))
        pfmx_event_name(choice->pmu, event, name, sizeof name);
    else
        pfmx_event_format(choice->pmu, event, &choice->options, name, sizeof name);
    return name;
}

/* A code, unlike a name, does not tell its unit. */
const char *spell_raw(const struct decoded *decoded, const struct pfmx_event *event)
{
    static char prefixed[2 * PFMX_MAX_TEXT];
    const char *name = spell_match(decoded, event);

    if (!decoded->is_routed || strstr(name, "::"))
        return name;
    snprintf(prefixed, sizeof prefixed, "%s::%s", decoded->choice->info.name, name);
    return prefixed;
}

const char *decoded_best(const struct decoded *decoded)
{
    const struct pfmx_decoded_counter *counter = &decoded->decoding.counters[0];

    return decoded->decoding.counter_count == 1 && counter->exact && counter->match_count > 0
               ? spell_match(decoded, &counter->matches[0])
               : NULL;
}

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

static void add_counter(struct json *json, const struct decoded *decoded,
                        const struct pfmx_decoded_counter *counter)
{
    json_object(json, NULL);
    json_number_or_null(json, "counter", counter->counter);
    json_string(json, "register", decoded->decoding.registers[counter->source].given.name);
    add_matches(json, "matches", decoded, counter, counter->exact);
    add_matches(json, "nearest", decoded, counter, !counter->exact);
    if (counter->kin)
        json_string(json, "kin", kin_name(counter));
    json_number(json, "left_out", counter->left_out);
    json_string(json, "raw", counter->has_raw ? spell_raw(decoded, &counter->raw) : NULL);
    json_string(json, "missing", counter->missing);
    json_bool(json, "upper_half", counter->upper_half);
    if (decoded->choice->info.kind != PFMX_PMU_CORE)
        json_bool(json, "counts_nothing", counter->counts_nothing);
    json_end_object(json);
}

static void add_register(struct json *json, const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoded_register *reg = &decoded->decoding.registers[index];

    json_object(json, NULL);
    json_number_or_null(json, "num", reg->given.number);
    json_string(json, "name", reg->given.name);
    if (decoded->choice->info.kind != PFMX_PMU_CORE)
        json_number_or_null(json, "box",
                            reg->given.box == PFMX_EVERY_BOX ? PFMX_NONE : reg->given.box);
    json_hex_or_null(json, "addr", reg->given.address);
    json_hex(json, "value", reg->given.value);
    add_fields(json, decoded, index);
    json_hex(json, "unexplained", reg->unexplained);
    json_end_object(json);
}

/* Without its filter, a unit's control may be any of several events, or none. */
static bool lacks_filter(const struct decoded *decoded, const struct pfmx_decoded_counter *counter)
{
    return counter->counts_nothing ||
           (counter->missing && decoded->choice->info.kind != PFMX_PMU_CORE);
}

static uint64_t unexplained_bits(const struct pfmx_decoding *decoding)
{
    uint64_t unexplained = 0;

    for (unsigned i = 0; i < decoding->register_count; i++)
        unexplained |= decoding->registers[i].unexplained;
    return unexplained;
}

unsigned sure_matches(const struct decoded *decoded, unsigned counter)
{
    const struct pfmx_decoding *decoding = &decoded->decoding;
    unsigned counting = 0, count = decoding->counters[counter].match_count;

    for (unsigned i = 0; i < decoding->counter_count; i++) {
        if (!decoding->counters[i].exact || lacks_filter(decoded, &decoding->counters[i]))
            return 0;
        counting += !decoding->counters[i].upper_half;
    }
    if (unexplained_bits(decoding))
        return 0;
    return counting == 1 ? count : count > 0;
}

static void add_summary(struct json *json, const struct decoded *decoded)
{
    const struct pfmx_decoding *decoding = &decoded->decoding;
    const struct pfmx_decoded_counter *first = NULL;

    json_array(json, "matches");
    for (unsigned i = 0; i < decoding->counter_count; i++) {
        const struct pfmx_decoded_counter *counter = &decoding->counters[i];

        for (unsigned n = 0, count = sure_matches(decoded, i); n < count; n++)
            json_string(json, NULL, spell_match(decoded, &counter->matches[n]));
        if (!first && !counter->upper_half)
            first = counter;
    }
    json_end_array(json);
    add_fields(json, decoded, first ? first->source : 0);
    json_hex(json, "unexplained", unexplained_bits(decoding));
}

void decoded_json(struct json *json, const struct decoded *decoded)
{
    json_string(json, "pmu", decoded->choice->info.name);
    add_summary(json, decoded);
    json_array(json, "counters");
    for (unsigned i = 0; i < decoded->decoding.counter_count; i++)
        add_counter(json, decoded, &decoded->decoding.counters[i]);
    json_end_array(json);
    json_array(json, "registers");
    for (unsigned i = 0; i < decoded->decoding.register_count; i++)
        add_register(json, decoded, i);
    json_end_array(json);
    if (decoded->decoding.rules == PFMX_RULES_LINUX)
        json_string(json, "rules", "linux");
}

static const char *verdict_of(const struct decoded *decoded,
                              const struct pfmx_decoded_counter *counter)
{
    if (counter->upper_half)
        return "The upper half of a merge pair; the counter below it has the event.";
    if (counter->exact)
        return "Events:";
    if (counter->kin)
        return counter->kin == PFMX_KIN_ALIKE
                   ? "No event has this code, but these count the same:"
                   : "The code is an OR, which counts all of these together:";
    if (counter->counts_nothing)
        return "Its filter is 0 or missing, so on Linux it counts nothing.";
    if (counter->match_count > 0 && lacks_filter(decoded, counter))
        return "No exact match.";
    if (counter->match_count > 0)
        return "No exact match. These events set all but the unexplained bits:";
    return "No named event matches.";
}

static void print_box(const struct pfmx_register *reg)
{
    if (reg->box != PFMX_EVERY_BOX)
        printf(" of box %u", (unsigned)reg->box);
}

static void print_counter(const struct decoded *decoded, const struct pfmx_decoded_counter *counter)
{
    const struct pfmx_register *source = &decoded->decoding.registers[counter->source].given;

    if (counter->counter != PFMX_NONE) {
        printf("Counter %u", (unsigned)counter->counter);
        print_box(source);
        fputs(". ", stdout);
    } else if (decoded->decoding.input == PFMX_INPUT_REGISTERS) {
        printf("%s. ", source->name);
    }
    put_styled(stdout, counter->exact ? STYLE_HEADING : STYLE_WARNING,
               verdict_of(decoded, counter));
    putchar('\n');
    if (counter->match_count > 0 && lacks_filter(decoded, counter))
        puts("With a filter it could be:");
    for (unsigned i = 0; i < counter->match_count; i++)
        printf(INDENT "%s\n", spell_match(decoded, &counter->matches[i]));
    if (counter->left_out)
        printf(INDENT "and %u more\n", (unsigned)counter->left_out);
    if (counter->has_raw && !counter->exact)
        printf("By number it is:\n" INDENT "%s\n", spell_raw(decoded, &counter->raw));
    if (counter->missing)
        printf("What it counts also depends on %s, which was not given.\n", counter->missing);
}

/* The value's bits within `bits`, and dots for the others. */
static void print_bits(unsigned width, uint64_t value, uint64_t bits)
{
    putchar(' ');
    for (unsigned bit = width; bit-- > 0;) {
        if (bit % 8 == 7)
            putchar(' ');
        putchar(!(bits >> bit & 1) ? '.' : value >> bit & 1 ? '1' : '0');
    }
    fputs(INDENT, stdout);
}

static void print_ruler(unsigned width)
{
    fputs(INDENT, stdout);
    for (; width > 8; width -= 8)
        printf("%-9u", width - 1);
    puts("7      0");
}

static void print_diagram(const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoded_register *reg = &decoded->decoding.registers[index];
    uint64_t value = reg->given.value;
    unsigned width = 32;
    struct pfmx_field field;

    while (width < 64 && value >> width)
        width += 8;
    print_ruler(width);
    for (unsigned i = 0;
         pfmx_decoded_field(decoded->choice->pmu, &decoded->decoding, index, i, &field); i++) {
        if (!(field.bits << (64 - width)))
            continue;
        print_bits(width, value, field.bits);
        printf("%s = ", field.name);
        put_field_value(stdout, field.value);
        putchar('\n');
    }
    if (reg->unexplained) {
        print_bits(width, value, reg->unexplained);
        put_styled(stdout, STYLE_FAULT, "unexplained");
        putchar('\n');
    }
}

static void print_register(const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoded_register *reg = &decoded->decoding.registers[index];
    struct pfmx_field field;

    putchar('\n');
    put_styled(stdout, STYLE_HEADING, reg->given.name);
    print_box(&reg->given);
    if (reg->given.address != PFMX_NONE)
        printf(" (0x%" PRIx32 ")", reg->given.address);
    printf(" = 0x%" PRIx64, reg->given.value);
    if (reg->unexplained)
        printf(", of which 0x%" PRIx64 " is unexplained", reg->unexplained);
    putchar('\n');
    /* A dump has many registers that are clear. */
    if (reg->given.value &&
        (reg->unexplained ||
         pfmx_decoded_field(decoded->choice->pmu, &decoded->decoding, index, 0, &field)))
        print_diagram(decoded, index);
}

void decoded_text(const struct decoded *decoded, bool brief)
{
    if (decoded->decoding.counter_count == 0)
        fputs("These registers turn no counter on.\n", stdout);
    for (unsigned i = 0; i < decoded->decoding.counter_count; i++)
        print_counter(decoded, &decoded->decoding.counters[i]);
    if (decoded->decoding.rules == PFMX_RULES_LINUX)
        fputs("Only --rules linux takes this precise level or term.\n", stdout);
    if (decoded->decoding.input == PFMX_INPUT_SOFTWARE) {
        fputs("It is counted in software, and has no register.\n", stdout);
        return;
    }
    if (decoded->decoding.input == PFMX_INPUT_GENERIC) {
        printf("It is perf's generic event %u (type 0), and has no raw code.\n",
               (unsigned)decoded->decoding.registers[0].given.value);
        return;
    }
    for (unsigned i = 0; i < decoded->decoding.register_count; i++)
        if (!brief || decoded->decoding.registers[i].unexplained)
            print_register(decoded, i);
}
