/* perf's slash form, pmu/term{,term}/letters. */
#include "core/parse.h"
#include "core/resolve.h"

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

static enum fault parse_config1(struct parser *parser, struct span key)
{
    uint64_t value;
    enum fault fault = parse_term_value(parser, key, &value);

    if (fault)
        return fault;
    if (parser->has_config1 && parser->event->config1 != value)
        return blame(parser, key, FAULT_TWO_VALUES);
    parser->has_config1 = true;
    parser->event->config1 = value;
    return FAULT_NONE;
}

/* The label of name=, which may be quoted. */
static void skip_label(struct parser *parser)
{
    while (*parser->cursor && *parser->cursor != ',' && *parser->cursor != '/')
        parser->cursor++;
}

static enum fault parse_event_term(struct parser *parser, struct terms *terms)
{
    struct span name = pfmx_hyphenated_at(parser->cursor);

    if (*end_of(name) == '=')
        return blame(parser, name, FAULT_UNKNOWN_TERM);
    if (terms->has_name || terms->config_set)
        return blame(parser, name, FAULT_TWO_VALUES);
    terms->has_name = true;
    return pfmx_parse_named(parser);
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
    if (pmu->family == FAMILY_INTEL && pmu->numbered_count &&
        (pfmx_spells(key, "config1") || pfmx_spells(key, "offcore_rsp") ||
         pfmx_spells(key, "frontend")))
        return parse_config1(parser, key);
    if (pfmx_spells(key, "period"))
        return parse_term_value(parser, key, &ignored);
    if (pfmx_spells(key, "name") && *end_of(key) == '=') {
        skip_label(parser);
        return FAULT_NONE;
    }
    if (pfmx_find_modifier(key) != PFMX_MOD_COUNT)
        return pfmx_parse_modifier(parser);
    return parse_event_term(parser, terms);
}

/* A parsed event cannot tell config1=0 from no config1, so resolving would miss this. */
static bool zeroes_preset(const struct parser *parser)
{
    const struct pfmx_event *event = parser->event;
    struct resolved named;

    return parser->has_config1 && !event->config1 && event->index != PFMX_BY_NUMBER &&
           !pfmx_combine_masks(parser->pmu, event, &named) && named.extra;
}

enum fault pfmx_parse_terms(struct parser *parser)
{
    struct terms terms = { 0 };

    parser->has_config1 = false;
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
    if (zeroes_preset(parser))
        return blame(parser, (struct span){ NULL, 0 }, FAULT_PRESET);

    enum fault fault = pfmx_parse_letters(parser);

    return fault == FAULT_UNKNOWN_MASK ? FAULT_UNEXPECTED : fault;
}
