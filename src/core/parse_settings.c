/* Modifiers in all their spellings: NAME=VALUE, perf's letters, and its terms between slashes. */
#include "core/parse.h"

#include "core/resolve.h"

enum fault pfmx_parse_number(struct parser *parser, uint64_t *value)
{
    struct span word = pfmx_hyphenated_at(parser->cursor);
    bool hex = word.length > 2 && starts_with_0x(word.start);
    struct span digits = hex ? (struct span){ word.start + 2, word.length - 2 } : word;

    if (!pfmx_read_digits(digits, hex ? 16 : 10, value))
        return blame(parser, word, FAULT_BAD_NUMBER);
    parser->cursor = end_of(word);
    return FAULT_NONE;
}

enum fault pfmx_check_modifier(struct parser *parser, enum modifier modifier, uint64_t value,
                               struct span name)
{
    if (!takes_modifier(parser->pmu, modifier))
        return blame(parser, name, FAULT_FOREIGN_MODIFIER);

    const struct setting_row *setting = setting_of(parser->pmu, modifier);

    parser->least = setting->least;
    parser->most = setting->most;
    if (is_in_range(setting, value))
        return FAULT_NONE;
    return blame(parser, name.start && *end_of(name) == '=' ? word_at(end_of(name) + 1) : name,
                 FAULT_OUT_OF_RANGE);
}

static enum fault set_modifier(struct parser *parser, enum modifier modifier, uint64_t value,
                               struct span name)
{
    struct event *event = parser->event;
    enum fault fault = pfmx_check_modifier(parser, modifier, value, name);

    if (fault)
        return fault;
    /* An event has no room for it, since parsing ends by making it part of the code. */
    if (modifier == MOD_UMASK) {
        if (has_modifier(event, modifier) && parser->umask != value)
            return blame(parser, name, FAULT_TWO_VALUES);
        event->given |= BIT64(modifier);
        parser->umask = value;
        return FAULT_NONE;
    }
    if (has_modifier(event, modifier) && pfmx_modifier_value(event, modifier) != value)
        return blame(parser, name, FAULT_TWO_VALUES);
    pfmx_give_modifier(event, modifier, value);
    event->spellings = parser->pmu->spellings;
    return FAULT_NONE;
}

static enum modifier modifier_of_letter(char letter)
{
    return (enum modifier)pfmx_letter_modifiers[letter & 0x7f];
}

enum fault pfmx_parse_letters(struct parser *parser)
{
    struct span word = word_at(parser->cursor);
    uint64_t named = 0;
    size_t precise = 0;

    for (size_t i = 0; i < word.length; i++) {
        enum modifier modifier = modifier_of_letter(word.start[i]);

        if (modifier == MOD_COUNT)
            return blame(parser, word, FAULT_UNKNOWN_MASK);
        named |= BIT64(modifier);
        precise += modifier == MOD_PRECISE;
    }
    FOR_EACH_BIT(modifier, named) {
        enum fault fault =
            set_modifier(parser, modifier, modifier == MOD_PRECISE ? precise : 1, word);

        if (fault)
            return fault;
    }
    parser->cursor = end_of(word);
    return FAULT_NONE;
}

static bool is_flag(enum modifier modifier)
{
    return pfmx_modifiers[modifier].slot == NUMBER_SLOTS &&
           !(pfmx_modifiers[modifier].traits & MODIFIER_PART_OF_CODE);
}

/* After a modifier's name: nothing for 1, or = and a number; for a flag also y, n, t or f. */
static enum fault parse_value(struct parser *parser, enum modifier modifier, struct span name,
                              uint64_t *value)
{
    *value = 1;
    parser->cursor = end_of(name);
    if (*parser->cursor != '=')
        return FAULT_NONE;

    struct span word = word_at(++parser->cursor);
    bool yes = pfmx_spells(word, "y") || pfmx_spells(word, "t");

    if (!is_flag(modifier) || !(yes || pfmx_spells(word, "n") || pfmx_spells(word, "f")))
        return pfmx_parse_number(parser, value);
    *value = yes;
    parser->cursor = end_of(word);
    return FAULT_NONE;
}

/* Intel's suffixes, such as c1 and u0x80, have their number glued to a short name. */
static enum fault parse_glued(struct parser *parser, struct span word)
{
    struct span name = { word.start, 0 };
    uint64_t value;

    while (name.length < word.length && word.start[name.length] > '9')
        name.length++;

    enum modifier modifier = pfmx_find_spelling(name, true);

    parser->cursor = end_of(name);
    if (modifier == MOD_COUNT || pfmx_parse_number(parser, &value) ||
        (modifier == MOD_UMASK && lower_case(end_of(name)[1]) != 'x'))
        return blame(parser, word, FAULT_UNKNOWN_MASK);
    return set_modifier(parser, modifier, value, word);
}

/*
 * Whether a word may be perf's letters. Alone, `e` and `I` are the edge and the inversion. After a
 * dot only the levels and their like are letters, so that a wrong mask such as ".RD" is none.
 */
static bool may_be_letters(struct parser *parser, struct span word)
{
    if (word.length == 1 && (*word.start == 'e' || *word.start == 'I')) {
        /* The canonical spelling of a raw code has its levels before the edge. */
        bool canonical =
            *word.start == 'e' && !parser->has_name && parser->event->given & LEVEL_MODIFIERS;

        if (parser->has_perf_name && !canonical && (!parser->doubtful.start || *word.start == 'I'))
            parser->doubtful = word;
        return false;
    }
    for (size_t i = 0; i < word.length && word.start[-1] == '.'; i++)
        if (BIT64(modifier_of_letter(word.start[i])) & FOR_LINUX_MODIFIERS)
            return false;
    return true;
}

/* One part of an offcore mask or several in a row, which some PMUs know only together. */
static struct span parts_at(const char *text)
{
    const char *end = text;

    while (is_word_byte(*end) || *end == '=' || *end == '.' ||
           (*end == ':' && pfmx_starts_part(end + 1)))
        end++;
    return (struct span){ text, (size_t)(end - text) };
}

enum fault pfmx_parse_modifier(struct parser *parser)
{
    struct span name = word_at(parser->cursor);
    bool is_bare = *end_of(name) != '=';
    enum fault fault;
    uint64_t value;

    if (name.length == 0)
        return blame(parser, name, FAULT_NAME_EXPECTED);
    if (is_bare && may_be_letters(parser, name) &&
        (fault = pfmx_parse_letters(parser)) != FAULT_UNKNOWN_MASK)
        return fault;
    if (parser->doubtful.start == name.start && !takes_modifier(parser->pmu, MOD_EDGE))
        return blame(parser, name, FAULT_LONE_LETTER);

    enum modifier modifier = pfmx_find_modifier(parser->pmu, name);

    if (modifier == MOD_COUNT && is_bare)
        return parse_glued(parser, name);
    if (modifier == MOD_COUNT && pfmx_starts_part(name.start))
        return blame(parser, parts_at(name.start), FAULT_UNKNOWN_MASK);

    /* A unit's own fields are spelt alike after a colon and between slashes. */
    bool is_own = modifier != MOD_COUNT && setting_of(parser->pmu, modifier)->name;

    if (modifier == MOD_COUNT || (pfmx_modifiers[modifier].traits & MODIFIER_TERM_ONLY && !is_own))
        return blame(parser, name, FAULT_UNKNOWN_MASK);
    /* Only perf's terms take a bare key for 1. */
    if (is_bare && !is_own && !is_flag(modifier) && takes_modifier(parser->pmu, modifier))
        return blame(parser, name, FAULT_VALUE_EXPECTED);
    fault = parse_value(parser, modifier, name, &value);
    return fault ? fault : set_modifier(parser, modifier, value, name);
}

/* perf's slash form */

/* What the terms have set so far. */
struct terms {
    uint64_t config_set;       /* the bits of the event's config that they spell */
    uint64_t parts, part_bits; /* what terms for parts of the code give, and those parts */
    bool has_event;            /* a name or a raw code */
    bool has_label;
    unsigned record_settings;
};

static enum fault set_code_field(struct parser *parser, struct terms *terms, enum modifier modifier,
                                 uint64_t value, struct span key)
{
    uint64_t field = modifier_bits(parser->pmu, modifier), bits = 0;
    enum fault fault = pfmx_check_modifier(parser, modifier, value, key);

    if (fault)
        return fault;
    deposit(&bits, field, value);
    /* An IBS unit's one event is named as its folder is, so perf takes a config after the name. */
    if (parser->event->index != PFMX_BY_NUMBER && parser->pmu->unit &&
        unit_of(parser->pmu)->kind == PFMX_PMU_IBS)
        parser->event->index = PFMX_BY_NUMBER;
    else if (terms->has_event || (bits ^ parser->event->config) & field & terms->config_set)
        return blame(parser, key, FAULT_TWO_VALUES);
    parser->event->config |= bits;
    terms->config_set |= field;
    return FAULT_NONE;
}

/* A value such as a label. A blank in it is a missing comma, unless it is in single quotes. */
static enum fault read_text(struct parser *parser, const char *start, struct span *text)
{
    bool quoted = *start == '\'';
    const char *end = start + quoted;

    while ((unsigned char)*end >= ' ' && *end != '\x7f' && *end != '\'' &&
           (quoted || (*end != ',' && *end != '/' && *end != ' ' && *end != '=')))
        end++;
    if (quoted && *end != '\'')
        return blame(parser, (struct span){ end, *end != '\0' },
                     *end ? FAULT_UNEXPECTED : FAULT_UNCLOSED_QUOTE);
    *text = (struct span){ start + quoted, (size_t)(end - start) - quoted };
    parser->cursor = end + quoted;
    return text->length ? FAULT_NONE : blame(parser, *text, FAULT_NAME_EXPECTED);
}

/* The label, or a setting of perf record, which may go without a value. */
static enum fault parse_text_term(struct parser *parser, struct terms *terms,
                                  enum modifier modifier, struct span key)
{
    struct texts *texts = parser->texts;
    struct span text = { NULL, 0 };
    enum fault fault;

    parser->cursor = end_of(key);
    if (*parser->cursor == '=' && (fault = read_text(parser, parser->cursor + 1, &text)))
        return fault;
    if (modifier == MOD_LABEL) {
        if (!text.start || terms->has_label)
            return blame(parser, key, text.start ? FAULT_TWO_VALUES : FAULT_VALUE_EXPECTED);
        terms->has_label = true;
    } else if (terms->record_settings++ == MAX_RECORD_SETTINGS) {
        return blame(parser, key, FAULT_TWO_VALUES);
    }
    if (texts && modifier == MOD_LABEL)
        texts->label = text;
    else if (texts)
        texts->settings[texts->count++] =
            (struct span){ key.start, (size_t)(parser->cursor - key.start) };
    return FAULT_NONE;
}

/* The bits of the part of a code that a term of the PMU's own spells; 0 if it has no such term. */
static uint64_t find_part(const struct pfmx_pmu *pmu, struct span key)
{
    for (unsigned i = 0; i < wiring_of(pmu)->term_count; i++)
        if (pfmx_spells(key, pfmx_names + pfmx_fields[wiring_of(pmu)->terms + i].name))
            return pfmx_fields[wiring_of(pmu)->terms + i].bits;
    return 0;
}

static enum fault parse_part(struct parser *parser, struct terms *terms, uint64_t field,
                             struct span key)
{
    uint64_t value, bits = 0;
    enum fault fault = parse_value(parser, MOD_EVENT, key, &value);

    if (fault || !deposit(&bits, field, value))
        return fault ? fault : blame(parser, key, FAULT_TOO_WIDE);
    if ((bits ^ terms->parts) & field & terms->part_bits)
        return blame(parser, key, FAULT_TWO_VALUES);
    terms->parts |= bits;
    terms->part_bits |= field;
    return FAULT_NONE;
}

/* A part fills a field that the code, or the name, leaves 0. The event is then that number. */
static enum fault join_parts(struct parser *parser, const struct terms *terms)
{
    const struct wiring_row *wiring = wiring_of(parser->pmu);
    struct event *event = parser->event;
    struct resolved named = { .select = event->config };

    if (event->index != PFMX_BY_NUMBER || event->alias)
        pfmx_resolve_base(parser->pmu, event, &named);
    if (named.flags & (IS_GENERIC | IS_SOFTWARE | IS_TOOL))
        return FAULT_INAPPLICABLE;
    for (unsigned i = 0; i < wiring->term_count; i++) {
        uint64_t field = pfmx_fields[wiring->terms + i].bits & terms->part_bits;

        if (named.select & field && (named.select ^ terms->parts) & field)
            return FAULT_PRESET;
    }
    event->index = PFMX_BY_NUMBER;
    event->alias = 0;
    event->config = named.select | terms->parts;
    return FAULT_NONE;
}

static enum fault parse_event_term(struct parser *parser, struct terms *terms)
{
    struct span name = pfmx_hyphenated_at(parser->cursor);
    enum fault fault;

    if (*end_of(name) == '=')
        return blame(parser, name, FAULT_UNKNOWN_TERM);
    if (!terms->has_event && !terms->config_set) {
        terms->has_event = true;
        if (name.length > 3 && name.start[0] == 'r' && starts_with_0x(name.start + 1)) {
            parser->cursor++;
            return pfmx_parse_number(parser, &parser->event->config);
        }
        return (fault = pfmx_parse_name(parser)) ? fault : pfmx_parse_attributes(parser);
    }

    /* A second event contradicts the first, but any other word is just unknown. */
    clear_event(parser->event);
    fault = pfmx_parse_name(parser);
    return blame(parser, name,
                 !fault        ? FAULT_TWO_VALUES
                 : name.length ? FAULT_UNKNOWN_TERM
                               : FAULT_NAME_EXPECTED);
}

static enum fault parse_term(struct parser *parser, struct terms *terms)
{
    struct span key = pfmx_hyphenated_at(parser->cursor);
    enum modifier modifier = pfmx_find_modifier(parser->pmu, key);
    enum fault fault;
    uint64_t value;

    if (modifier == MOD_COUNT && find_part(parser->pmu, key))
        return parse_part(parser, terms, find_part(parser->pmu, key), key);
    if (modifier == MOD_COUNT)
        return parse_event_term(parser, terms);

    unsigned traits = pfmx_modifiers[modifier].traits;

    if (traits & MODIFIER_TERM_ONLY && !takes_modifier(parser->pmu, modifier))
        return blame(parser, key, FAULT_UNKNOWN_TERM);
    if (traits & MODIFIER_TAKES_TEXT)
        return parse_text_term(parser, terms, modifier, key);
    if ((fault = parse_value(parser, modifier, key, &value)))
        return fault;
    /* After a name, a unit mask replaces the name's own. */
    return traits & MODIFIER_PART_OF_CODE && !(modifier == MOD_UMASK && terms->has_event)
               ? set_code_field(parser, terms, modifier, value, key)
               : set_modifier(parser, modifier, value, key);
}

enum fault pfmx_parse_terms(struct parser *parser, bool has_event)
{
    struct terms terms = { .has_event = has_event };

    if (parser->texts) {
        parser->texts->label = (struct span){ NULL, 0 };
        parser->texts->count = 0;
    }
    for (char next = ','; next == ','; parser->cursor++) {
        skip_blanks(parser);

        enum fault fault = has_event && *parser->cursor == '/' && parser->cursor[-1] == '/'
                               ? FAULT_NONE
                               : parse_term(parser, &terms);

        if (fault)
            return fault;
        skip_blanks(parser);
        next = *parser->cursor;
        if (next != ',' && next != '/')
            return blame(parser, (struct span){ parser->cursor, next != '\0' },
                         next ? FAULT_UNEXPECTED : FAULT_UNCLOSED);
    }
    if (!terms.has_event && !((terms.config_set | terms.part_bits) & parser->pmu->code_bits))
        return blame(parser, (struct span){ parser->cursor - 1, 0 }, FAULT_NO_EVENTS);

    enum fault fault = terms.part_bits ? join_parts(parser, &terms) : FAULT_NONE;

    if (fault)
        return blame(parser, (struct span){ NULL, 0 }, fault);
    fault = pfmx_parse_letters(parser);
    return fault == FAULT_UNKNOWN_MASK ? FAULT_UNEXPECTED : fault;
}
