/* The events of each counter, then a diagram of each register with a line for each field. */
#include "decoded.h"

#define INDENT "  "

static void add_styled(struct buffer *out, enum style style, const char *text)
{
    buffer_add_style(out, style);
    buffer_add(out, text);
    buffer_add_style(out, STYLE_PLAIN);
}

static void add_event(struct buffer *out, const struct decoded *decoded,
                      const struct pfmx_event *event)
{
    buffer_add(out, INDENT);
    buffer_add(out, spell_match(decoded, event));
    buffer_add_char(out, '\n');
}

static const char *verdict_of(const struct pfmx_decoded_counter *counter)
{
    if (counter->upper_half)
        return "The upper half of a merge pair; the counter below it has the event.";
    if (counter->exact)
        return "Events:";
    if (counter->match_count > 0)
        return "No exact match. These events set all but the unexplained bits:";
    return "No named event matches.";
}

static void add_counter(struct buffer *out, const struct decoded *decoded,
                        const struct pfmx_decoded_counter *counter)
{
    if (counter->counter != PFMX_NONE) {
        buffer_add(out, "Counter ");
        buffer_add_decimal(out, counter->counter);
        buffer_add(out, ". ");
    } else if (decoded->decoding.input == PFMX_INPUT_REGISTERS) {
        buffer_add(out, decoded->decoding.registers[counter->source].given.name);
        buffer_add(out, ". ");
    }
    add_styled(out, counter->exact ? STYLE_HEADING : STYLE_WARNING, verdict_of(counter));
    buffer_add_char(out, '\n');
    for (unsigned i = 0; i < counter->match_count; i++)
        add_event(out, decoded, &counter->matches[i]);
    if (counter->left_out) {
        buffer_add(out, INDENT "and ");
        buffer_add_decimal(out, counter->left_out);
        buffer_add(out, " more\n");
    }
    if (counter->has_raw && !counter->exact) {
        buffer_add(out, "By number it is:\n");
        add_event(out, decoded, &counter->raw);
    }
    if (counter->missing) {
        buffer_add(out, "What it counts also depends on ");
        buffer_add(out, counter->missing);
        buffer_add(out, ", which was not given.\n");
    }
}

/* The value's bits within `bits`, and dots for the others. */
static void add_bits(struct buffer *out, unsigned width, uint64_t value, uint64_t bits)
{
    buffer_add_char(out, ' ');
    for (unsigned bit = width; bit-- > 0;) {
        buffer_add(out, bit % 8 == 7 ? " " : "");
        buffer_add(out, !(bits >> bit & 1) ? "." : value >> bit & 1 ? "1" : "0");
    }
    buffer_add(out, INDENT);
}

static void add_ruler(struct buffer *out, unsigned width)
{
    char label[16];

    buffer_add(out, INDENT);
    for (; width > 8; width -= 8) {
        snprintf(label, sizeof label, "%-9u", width - 1);
        buffer_add(out, label);
    }
    buffer_add(out, "7      0\n");
}

static void add_diagram(struct buffer *out, const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoded_register *reg = &decoded->decoding.registers[index];
    uint64_t value = reg->given.value;
    unsigned width = 32;
    struct pfmx_field field;

    while (width < 64 && value >> width)
        width += 8;
    add_ruler(out, width);
    for (unsigned i = 0;
         pfmx_decoded_field(decoded->choice->pmu, &decoded->decoding, index, i, &field); i++) {
        if (!(field.bits << (64 - width)))
            continue;
        add_bits(out, width, value, field.bits);
        buffer_add(out, field.name);
        buffer_add(out, " = ");
        (field.value > 9 ? buffer_add_hex : buffer_add_decimal)(out, field.value);
        buffer_add_char(out, '\n');
    }
    if (reg->unexplained) {
        add_bits(out, width, value, reg->unexplained);
        add_styled(out, STYLE_FAULT, "unexplained");
        buffer_add_char(out, '\n');
    }
}

static void add_register(struct buffer *out, const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoded_register *reg = &decoded->decoding.registers[index];
    struct pfmx_field field;

    buffer_add_char(out, '\n');
    add_styled(out, STYLE_HEADING, reg->given.name);
    if (reg->given.address != PFMX_NONE) {
        buffer_add(out, " (");
        buffer_add_hex(out, reg->given.address);
        buffer_add_char(out, ')');
    }
    buffer_add(out, " = ");
    buffer_add_hex(out, reg->given.value);
    if (reg->unexplained) {
        buffer_add(out, ", of which ");
        buffer_add_hex(out, reg->unexplained);
        buffer_add(out, " is unexplained");
    }
    buffer_add_char(out, '\n');
    /* A dump has many registers that are clear. */
    if (reg->given.value &&
        (reg->unexplained ||
         pfmx_decoded_field(decoded->choice->pmu, &decoded->decoding, index, 0, &field)))
        add_diagram(out, decoded, index);
}

void decoded_text(const struct decoded *decoded)
{
    struct buffer out = { 0 };

    if (decoded->decoding.counter_count == 0)
        buffer_add(&out, "These registers turn no counter on.\n");
    for (unsigned i = 0; i < decoded->decoding.counter_count; i++)
        add_counter(&out, decoded, &decoded->decoding.counters[i]);
    for (unsigned i = 0; i < decoded->decoding.register_count; i++)
        add_register(&out, decoded, i);
    buffer_flush(&out, stdout);
}
