/* The names beside a PMU's own events: portable ones, perf's, and codes in their place. */
#include "core/parse.h"

#include "core/resolve.h"

#include <string.h>

#define NUMBER_OF(type, config) ((uint32_t)(type) << TYPE_SHIFT | (uint32_t)(config))

/* The first of these rows with that name or, if its start is NULL, that number; 0 if none has. */
static unsigned find_among(unsigned first, unsigned end, struct span name, uint32_t number)
{
    for (unsigned i = first; i < end; i++) {
        const struct alias_row *row = &pfmx_aliases[i];

        if (name.start ? row->length == name.length && pfmx_spells(name, pfmx_names + row->name)
                       : row->number == number)
            return i;
    }
    return 0;
}

static unsigned find_alias(const struct parser *parser, struct span name, uint32_t number)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    unsigned count = parser->classic ? pmu->alias_count : pmu->name_count;
    unsigned own = find_among(pmu->aliases, pmu->aliases + count, name, number);

    return own || parser->classic || !pmu->config_bits || pmu->unit
               ? own
               : find_among(1, COMMON_ALIASES, name, number);
}

unsigned pfmx_find_software(uint64_t config)
{
    return config > UINT8_MAX ? 0
                              : find_among(1, COMMON_ALIASES, (struct span){ NULL, 0 },
                                           NUMBER_OF(TYPE_SOFTWARE, config));
}

/* A cache, then at most one operation and one result, in either order. 0 if it is no such name. */
static uint32_t number_of_cache_name(struct span name)
{
    uint32_t number = NUMBER_OF(TYPE_CACHE, 0), seen = 0;

    for (const char *next = name.start; next <= end_of(name); next++) {
        const struct cache_word_row *word = pfmx_cache_words;
        size_t left = (size_t)(end_of(name) - next);

        while (word < pfmx_cache_words + CACHE_WORDS &&
               !(word->length <= left && (word->length == left || next[word->length] == '-') &&
                 (word->place < 3 || word->length == name.length) &&
                 pfmx_spells((struct span){ next, word->length }, pfmx_names + word->name)))
            word++;
        if (word == pfmx_cache_words + CACHE_WORDS || seen & BIT(word->place) ||
            !seen != !word->place)
            return 0;
        seen |= BIT(word->place);
        number |= (uint32_t)word->value << 8 * word->place;
        next += word->length;
    }
    return number;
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

/* perf's type:config, which `name` starts. On success it then spans both numbers. */
static enum fault read_type_and_config(struct parser *parser, struct span *name, unsigned *alias)
{
    uint64_t type, config;

    if (!pfmx_read_digits(*name, 10, &type) || *end_of(*name) != ':')
        return FAULT_UNKNOWN_EVENT;
    parser->cursor = end_of(*name) + 1;
    if (pfmx_parse_number(parser, &config))
        return FAULT_UNKNOWN_EVENT;
    name->length = (size_t)(parser->cursor - name->start);
    if (type == TYPE_RAW) {
        parser->event->config = config;
        return FAULT_NONE;
    }
    if (type < TYPE_RAW && config < BIT(TYPE_SHIFT))
        *alias = find_alias(parser, (struct span){ NULL, 0 }, NUMBER_OF(type, config));
    return *alias ? FAULT_NONE : FAULT_UNKNOWN_EVENT;
}

/* Find what `name` stands for, which may lengthen it. *alias stays 0 for a raw code. */
static enum fault identify(struct parser *parser, struct span *name, unsigned *alias)
{
    if ((*alias = find_alias(parser, *name, 0)))
        return FAULT_NONE;
    if (parser->classic || !parser->pmu->config_bits)
        return FAULT_UNKNOWN_EVENT;
    if (read_raw_code(parser->pmu, *name, &parser->event->config))
        return FAULT_NONE;
    if (parser->pmu->unit)
        return FAULT_UNKNOWN_EVENT;

    struct span dotted = { name->start, name->length + 1 };
    uint32_t cache = number_of_cache_name(*name);

    dotted.length += *end_of(*name) == '.' ? word_at(end_of(dotted)).length : 0;
    if (*end_of(*name) == '.' && (*alias = find_alias(parser, dotted, 0)))
        *name = dotted;
    else if (cache)
        *alias = find_alias(parser, (struct span){ NULL, 0 }, cache);
    return *alias ? FAULT_NONE : read_type_and_config(parser, name, alias);
}

enum fault pfmx_parse_other_name(struct parser *parser)
{
    struct span name = pfmx_hyphenated_at(parser->cursor);
    unsigned alias;

    if (name.length == 0) {
        bool stray = pfmx_event_length(name.start) > 0 && !is_separator(*name.start);

        name.length = stray;
        return blame(parser, name, stray ? FAULT_UNEXPECTED : FAULT_NAME_EXPECTED);
    }
    if (identify(parser, &name, &alias)) {
        parser->cursor = name.start;
        return parser->pmu->dialect && !parser->classic ? pfmx_parse_dialect_event(parser)
                                                        : blame(parser, name, FAULT_UNKNOWN_EVENT);
    }

    const char *meaning = pfmx_names + pfmx_aliases[alias].meaning;
    struct parser inner = { parser->pmu, meaning, last_eight(meaning, strlen(meaning)),
                            parser->event, .classic = parser->classic };

    if (!*meaning)
        parser->event->alias = (uint16_t)alias;
    else if (pfmx_parse_name(&inner) || pfmx_parse_attributes(&inner))
        return blame(parser, name, FAULT_UNKNOWN_EVENT);
    parser->has_name = alias;
    parser->has_perf_name =
        (!alias && !parser->pmu->unit) || pfmx_aliases[alias].traits & ALIAS_PERF;
    parser->cursor = end_of(name);
    return FAULT_NONE;
}
