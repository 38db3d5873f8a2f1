/* Numbers and modifiers, as every form of event text spells them. */
#include "core/parse.h"

bool pfmx_read_digits(struct span digits, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < digits.length; i++) {
        unsigned c = (unsigned char)digits.start[i];
        unsigned digit = c - '0' < 10 ? c - '0' : (c | 0x20) - 'a' < 6 ? (c | 0x20) - 'a' + 10 : 16;

        if (digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    if (digits.length > 0)
        *value = sum;
    return digits.length > 0;
}

enum fault pfmx_parse_number(struct parser *parser, uint64_t *value)
{
    struct span word = pfmx_hyphenated_at(parser->cursor);
    bool hex = word.length > 2 && word.start[0] == '0' && (word.start[1] | 0x20) == 'x';
    struct span digits = hex ? (struct span){ word.start + 2, word.length - 2 } : word;

    if (!pfmx_read_digits(digits, hex ? 16 : 10, value))
        return blame(parser, word, FAULT_BAD_NUMBER);
    parser->cursor = end_of(word);
    return FAULT_NONE;
}

/* Also sets the parser's `least` and `most`. */
static bool is_in_range(struct parser *parser, enum pfmx_modifier modifier, uint64_t value)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    uint64_t field = pmu->modifier_bits[modifier];

    parser->least = modifier != PFMX_MOD_LATENCY         ? 0
                    : pmu->rules & RULE_OPTIONAL_LATENCY ? MIN_LATENCY
                                                         : 1;
    parser->most = field ? largest_in(field) : pfmx_modifiers[modifier].max;
    return value >= parser->least && value <= parser->most;
}

static enum fault set_modifier(struct parser *parser, enum pfmx_modifier modifier, uint64_t value,
                               struct span name)
{
    struct pfmx_event *event = parser->event;

    if (!(parser->pmu->modifiers & BIT(modifier)))
        return blame(parser, name, FAULT_FOREIGN_MODIFIER);
    if (!is_in_range(parser, modifier, value))
        return blame(parser, *end_of(name) == '=' ? word_at(end_of(name) + 1) : name,
                     FAULT_OUT_OF_RANGE);
    if (event->given & BIT(modifier) && event->values[modifier] != value)
        return blame(parser, name, FAULT_TWO_VALUES);
    give_modifier(event, modifier, (unsigned)value);
    return FAULT_NONE;
}

static enum pfmx_modifier modifier_of_letter(char letter)
{
    enum pfmx_modifier found = 0;

    while (found < PFMX_MOD_COUNT && pfmx_modifiers[found].letter != letter)
        found++;
    return found;
}

enum fault pfmx_parse_letters(struct parser *parser)
{
    struct span word = word_at(parser->cursor);
    uint32_t named = 0;
    size_t precise = 0;

    for (size_t i = 0; i < word.length; i++) {
        enum pfmx_modifier modifier = modifier_of_letter(word.start[i]);

        if (modifier == PFMX_MOD_COUNT)
            return blame(parser, word, FAULT_UNKNOWN_MASK);
        named |= BIT(modifier);
        precise += modifier == PFMX_MOD_PRECISE;
    }
    FOR_EACH_BIT(modifier, named) {
        enum fault fault =
            set_modifier(parser, modifier, modifier == PFMX_MOD_PRECISE ? precise : 1, word);

        if (fault)
            return fault;
    }
    parser->cursor = end_of(word);
    return FAULT_NONE;
}

static bool parse_truth(struct parser *parser, uint64_t *value)
{
    struct span word = word_at(parser->cursor);
    bool yes = pfmx_spells(word, "y") || pfmx_spells(word, "t");

    if (!yes && !pfmx_spells(word, "n") && !pfmx_spells(word, "f"))
        return false;
    *value = yes;
    parser->cursor = end_of(word);
    return true;
}

enum fault pfmx_parse_modifier(struct parser *parser)
{
    struct span name = word_at(parser->cursor);
    enum pfmx_modifier modifier = pfmx_find_modifier(name);
    uint64_t value = 1;

    if (modifier == PFMX_MOD_COUNT)
        return blame(parser, name, FAULT_UNKNOWN_MASK);
    parser->cursor = end_of(name);
    if (*parser->cursor == '=') {
        parser->cursor++;
        if (pfmx_modifiers[modifier].max > 1 || !parse_truth(parser, &value)) {
            enum fault fault = pfmx_parse_number(parser, &value);

            if (fault)
                return fault;
        }
    }
    return set_modifier(parser, modifier, value, name);
}
