/* perf's slash form, pmu/term{,term}/letters. */
#include "core/parse.h"

/* What the terms have set so far. */
struct terms {
    uint64_t config, config_set;
    bool has_name;
};

static enum fault parse_term_value(struct parser *parser, struct span key, uint64_t *value)
{
    *value = 1;
    parser->cursor = end_of(key);
    if (*parser->cursor != '=')
        return FAULT_NONE;
    parser->cursor++;
    return pfmx_parse_number(parser, value);
}

static enum fault parse_config_field(struct parser *parser, struct terms *terms, struct span key,
                                     uint64_t field)
{
    uint64_t value, bits = 0;
    enum fault fault = parse_term_value(parser, key, &value);

    if (fault)
        return fault;
    if (!deposit(&bits, field, value))
        return blame_range(parser, word_at(end_of(key) + 1), field);
    if (terms->has_name || (bits ^ terms->config) & field & terms->config_set)
        return blame(parser, key, FAULT_TWO_VALUES);
    terms->config |= bits;
    terms->config_set |= field;
    return FAULT_NONE;
}

static enum fault parse_config1(struct parser *parser, struct span key, enum extra_term term)
{
    struct pfmx_event *event = parser->event;
    uint64_t value;
    enum fault fault = parse_term_value(parser, key, &value);

    if (fault)
        return fault;
    if (event->config1_term &&
        (event->config1 != value || (term != TERM_CONFIG1 && event->config1_term != TERM_CONFIG1 &&
                                     term != event->config1_term)))
        return blame(parser, key, FAULT_TWO_VALUES);
    if (term > event->config1_term)
        event->config1_term = (uint8_t)term;
    event->config1 = value;
    return FAULT_NONE;
}

/* The label of name=. A blank in it is a missing comma, unless the label is in single quotes. */
static enum fault skip_label(struct parser *parser, const char *label)
{
    bool quoted = *label == '\'';
    const char *end = label + quoted;

    while ((unsigned char)*end >= ' ' && *end != '\x7f' && *end != '\'' &&
           (quoted || (*end != ',' && *end != '/' && *end != ' ' && *end != '=')))
        end++;
    if (quoted && *end != '\'')
        return blame(parser, (struct span){ end, *end != '\0' },
                     *end ? FAULT_UNEXPECTED : FAULT_UNCLOSED_QUOTE);
    if (end == label + quoted)
        return blame(parser, (struct span){ end, 0 }, FAULT_NAME_EXPECTED);
    parser->cursor = end + quoted;
    return FAULT_NONE;
}

static enum fault parse_event_term(struct parser *parser, struct terms *terms)
{
    struct span name = pfmx_hyphenated_at(parser->cursor);

    if (*end_of(name) == '=')
        return blame(parser, name, FAULT_UNKNOWN_TERM);
    if (!terms->has_name && !terms->config_set) {
        terms->has_name = true;
        return pfmx_parse_named(parser);
    }

    /* A second event contradicts the first, but any other word is just unknown. */
    struct pfmx_event second;
    struct parser trial = { .pmu = parser->pmu, .cursor = name.start, .event = &second };

    clear_event(&second);
    switch (pfmx_parse_named(&trial)) {
    case FAULT_UNKNOWN_EVENT:
        return blame(parser, name, FAULT_UNKNOWN_TERM);
    case FAULT_NAME_EXPECTED:
        return blame(parser, name, FAULT_NAME_EXPECTED);
    default:
        return blame(parser, name, FAULT_TWO_VALUES);
    }
}

static enum extra_term config1_term(struct span key)
{
    return pfmx_spells(key, "config1")       ? TERM_CONFIG1
           : pfmx_spells(key, "offcore_rsp") ? TERM_OFFCORE_RSP
           : pfmx_spells(key, "frontend")    ? TERM_FRONTEND
           : pfmx_spells(key, "snoop_rsp")   ? TERM_SNOOP_RSP
                                             : TERM_NONE;
}

static enum fault parse_term(struct parser *parser, struct terms *terms)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    struct span key = word_at(parser->cursor);
    uint64_t ignored;

    if (pfmx_spells(key, "event"))
        return parse_config_field(parser, terms, key, pmu->code_bits);
    if (pfmx_spells(key, "umask") && pmu->umask_bits)
        return parse_config_field(parser, terms, key, pmu->umask_bits);
    if (pfmx_spells(key, "config"))
        return parse_config_field(parser, terms, key, UINT64_MAX);
    if (pmu->family == FAMILY_INTEL && pmu->numbered_count && config1_term(key))
        return parse_config1(parser, key, config1_term(key));
    if (pfmx_spells(key, "period"))
        return parse_term_value(parser, key, &ignored);
    if (pfmx_spells(key, "name") && *end_of(key) == '=')
        return skip_label(parser, end_of(key) + 1);
    if (pfmx_find_modifier(key) != PFMX_MOD_COUNT)
        return pfmx_parse_modifier(parser);
    return parse_event_term(parser, terms);
}

enum fault pfmx_parse_terms(struct parser *parser)
{
    struct terms terms = { 0 };

    for (char next = ','; next == ','; parser->cursor++) {
        skip_blanks(parser);

        enum fault fault = parse_term(parser, &terms);

        if (fault)
            return fault;
        skip_blanks(parser);
        next = *parser->cursor;
        if (next != ',' && next != '/')
            return blame(parser, (struct span){ parser->cursor, next != '\0' },
                         next ? FAULT_UNEXPECTED : FAULT_UNCLOSED);
    }
    if (!terms.has_name) {
        if (!(terms.config_set & parser->pmu->code_bits))
            return blame(parser, (struct span){ parser->cursor - 1, 0 }, FAULT_NO_EVENTS);
        parser->event->config = terms.config;
    }

    enum fault fault = pfmx_parse_letters(parser);

    return fault == FAULT_UNKNOWN_MASK ? FAULT_UNEXPECTED : fault;
}
