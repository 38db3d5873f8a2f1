/* The colon form, [pmu::]EVENT{:attribute}, and the raw form, rHEX{:attribute}. */
#include "core/parse.h"
#include "core/resolve.h"

#include <string.h>

static bool is_hex_number(struct span word)
{
    return word.length >= 2 && word.start[0] == '0' && (word.start[1] | 0x20) == 'x';
}

/* The older PMUs know a mask by its code. On x86 any other number is the unit mask itself. */
static enum fault parse_numeric_mask(struct parser *parser)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    struct pfmx_event *event = parser->event;
    struct span word = word_at(parser->cursor);
    uint64_t value;
    enum fault fault = pfmx_parse_number(parser, &value);

    if (fault)
        return fault;
    if (event->index == PFMX_BY_NUMBER)
        return blame(parser, word, FAULT_NUMBER_WITH_MASK);

    const struct event_row *row = event_row(pmu, event->index);

    if (!(pmu->rules & RULE_VENDOR_MASKS)) {
        bool stands_alone = event->mask_count == 0 && row->traits & ROW_ONE_CODE;
        struct resolved joined;

        fault = pfmx_add_masks_by_code(pmu, event, value);
        /* A number forces its value, even if the masks that make it up would not join. */
        if (!fault && stands_alone && pfmx_combine_masks(pmu, event, &joined))
            event->mask_count = 0;
        else if (fault != FAULT_UNKNOWN_MASK)
            return blame(parser, word, fault);
    }
    if (!(row->traits & ROW_ONE_CODE))
        return blame(parser, word, FAULT_UNKNOWN_MASK);
    if (event->mask_count > 0)
        return blame(parser, word, FAULT_NUMBER_WITH_MASK);
    event->index = PFMX_BY_NUMBER;
    event->config = select_of(&row->own) & pmu->code_bits;
    if (!deposit(&event->config, pmu->umask_bits, value))
        return blame_range(parser, word, pmu->umask_bits);
    return FAULT_NONE;
}

/* An attribute that is not the name of a mask. */
static enum fault parse_setting(struct parser *parser)
{
    struct span word = word_at(parser->cursor);

    if (word.length == 0)
        return blame(parser, word, FAULT_NAME_EXPECTED);
    if (is_hex_number(word))
        return parse_numeric_mask(parser);

    enum fault fault = *end_of(word) == '=' ? FAULT_UNKNOWN_MASK : pfmx_parse_letters(parser);

    if (fault != FAULT_UNKNOWN_MASK)
        return fault;

    /* Only perf's terms take a bare key for 1. */
    enum pfmx_modifier bare = *end_of(word) == '=' ? PFMX_MOD_COUNT : pfmx_find_modifier(word);

    if (bare != PFMX_MOD_COUNT && parser->pmu->modifiers & BIT(bare) &&
        pfmx_modifiers[bare].max > 1)
        return blame(parser, word, FAULT_VALUE_EXPECTED);
    return pfmx_parse_modifier(parser);
}

static ALWAYS_INLINE enum fault parse_attributes(struct parser *parser)
{
    struct pfmx_event *event = parser->event;
    unsigned named = event->index; /* its masks beat modifiers even after a numeric mask */

    while (is_separator(*parser->cursor)) {
        const char *start = parser->cursor + 1, *end = start;
        unsigned mask = named == PFMX_BY_NUMBER ? NOT_FOUND
                                                : match_mask(parser->pmu, named, &end, parser->last,
                                                             !event->mask_count);
        enum fault fault;

        parser->cursor = end;
        if (mask == NOT_FOUND)
            fault = parse_setting(parser);
        else if ((fault = event->index == named ? add_mask(event, mask) : FAULT_NUMBER_WITH_MASK))
            parser->blamed = (struct span){ start, (size_t)(end - start) };
        if (fault)
            return fault;
    }
    return FAULT_NONE;
}

/* Letters alone are more likely a mistyped name, unless the vendor lists that code. */
static bool read_raw_code(const struct pfmx_pmu *pmu, struct span name, uint64_t *config)
{
    struct span digits = { name.start + 1, name.length - 1 };

    if (!pmu->config_bits || *name.start != 'r' || digits.length > 16 ||
        !pfmx_read_digits(digits, 16, config))
        return false;
    for (size_t i = 0; i < digits.length; i++)
        if (digits.start[i] <= '9')
            return true;
    return pfmx_is_listed(pmu, *config);
}

/* A portable name or a raw code, where the PMU has no event of that name. */
static enum fault parse_other_name(struct parser *parser)
{
    struct span name = pfmx_hyphenated_at(parser->cursor);
    const char *meaning = pfmx_find_alias(parser->pmu, name);

    if (name.length == 0) {
        bool stray = *name.start && *name.start != ',' && !is_separator(*name.start);

        name.length = stray;
        return blame(parser, name, stray ? FAULT_UNEXPECTED : FAULT_NAME_EXPECTED);
    }
    if (meaning) {
        struct parser inner = { parser->pmu, meaning, parser->event,
                                .last = last_eight(meaning, strlen(meaning)) };

        if (pfmx_parse_named(&inner))
            return blame(parser, name, FAULT_UNKNOWN_EVENT);
    } else if (!read_raw_code(parser->pmu, name, &parser->event->config)) {
        return blame(parser, name, FAULT_UNKNOWN_EVENT);
    }
    parser->cursor = end_of(name);
    return FAULT_NONE;
}

enum fault pfmx_parse_named(struct parser *parser)
{
    unsigned index = match_event(parser->pmu, &parser->cursor, parser->last);

    if (index != NOT_FOUND) {
        parser->event->index = (uint16_t)index;
    } else {
        enum fault fault = parse_other_name(parser);

        if (fault)
            return fault;
    }
    return parse_attributes(parser);
}

bool pfmx_has_linux_name(const struct pfmx_pmu *pmu, struct span name)
{
    for (const char *next = pfmx_names + pmu->linux_names; *next;) {
        struct span known = word_at(next);

        if (known.length == name.length && memcmp(known.start, name.start, name.length) == 0)
            return true;
        next = end_of(known) + (*end_of(known) == ' ');
    }
    return false;
}

static bool is_perf_prefix(const struct pfmx_pmu *pmu, struct span name)
{
    /* "cpu" is perf's plain name for any x86 core PMU. */
    return (pmu->config_bits && pmu->family != FAMILY_ARM && pfmx_spells(name, "cpu")) ||
           pfmx_has_linux_name(pmu, name);
}

enum fault pfmx_parse_otherwise(struct parser *parser, const char *text, enum fault fault)
{
    const char *start = text;

    while (is_blank(*start))
        start++;

    struct span prefix = pfmx_hyphenated_at(start);
    const char *after = end_of(prefix);
    bool slash = *after == '/', colons = after[0] == ':' && after[1] == ':';

    if (slash ? !is_perf_prefix(parser->pmu, prefix)
              : colons && pfmx_find_pmu(prefix) != parser->pmu)
        return blame(parser, prefix, FAULT_OTHER_PMU);
    if (slash || colons || start != text) {
        clear_event(parser->event);
        parser->cursor = slash ? after + 1 : colons ? after + 2 : start;
        fault = slash ? pfmx_parse_terms(parser) : pfmx_parse_named(parser);
    }
    if (fault)
        return fault;
    skip_blanks(parser);
    if (!ends_event(*parser->cursor))
        return blame(parser, (struct span){ parser->cursor, pfmx_event_length(parser->cursor) },
                     FAULT_UNEXPECTED);
    return FAULT_NONE;
}

static void unpack_flags(const struct pfmx_pmu *pmu, struct pfmx_event *event, uint32_t modifiers)
{
    bool named = event->given & modifiers;

    FOR_EACH_BIT(modifier, modifiers) {
        if (!named && event->config & pmu->modifier_bits[modifier])
            give_modifier(event, modifier, 1);
        event->config &= ~pmu->modifier_bits[modifier];
    }
}

void pfmx_unpack_select(const struct pfmx_pmu *pmu, struct pfmx_event *event)
{
    if (!(pmu->rules & RULE_PASTED_SELECTS))
        return;
    event->config &= ~pmu->select_base;
    unpack_flags(pmu, event, LEVEL_MODIFIERS);
    unpack_flags(pmu, event, BIT(PFMX_MOD_GUEST) | BIT(PFMX_MOD_HOST));
}

size_t pfmx_event_length(const char *list)
{
    size_t length = 0;

    if (!list)
        return 0;
    for (bool in_terms = false, quoted = false; list[length] && (in_terms || list[length] != ',');
         length++) {
        quoted ^= in_terms && list[length] == '\'';
        in_terms ^= !quoted && list[length] == '/';
    }
    return length;
}
