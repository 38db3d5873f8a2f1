/* Event text to struct pfmx_event. docs/events.md has the grammar. */
#ifndef PFMX_CORE_PARSE_H
#define PFMX_CORE_PARSE_H

#include "core/lookup.h"
#include "core/modifier.h"

struct parser {
    const struct pfmx_pmu *pmu;
    const char *cursor;
    struct pfmx_event *event;
    struct span blamed;   /* after a fault */
    const char *last;     /* from last_eight */
    uint16_t least, most; /* after FAULT_OUT_OF_RANGE */
};

/* The parts that the forms share. Each starts at the cursor and moves it past what it takes. */

static inline enum fault blame(struct parser *parser, struct span span, enum fault fault)
{
    parser->blamed = span;
    return fault;
}

/* No field that takes a number from the text has more than 16 bits, but for the whole config. */
static inline uint16_t largest_in(uint64_t field)
{
    return (uint16_t)(BIT(count_bits(field)) - 1);
}

/* `value` is the text of a number that is too wide for the field. */
static inline enum fault blame_range(struct parser *parser, struct span value, uint64_t field)
{
    parser->least = 0;
    parser->most = largest_in(field);
    return blame(parser, value, FAULT_OUT_OF_RANGE);
}

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline void skip_blanks(struct parser *parser)
{
    while (is_blank(*parser->cursor))
        parser->cursor++;
}

static inline void clear_event(struct pfmx_event *event)
{
    event->index = PFMX_BY_NUMBER;
    event->mask_count = 0;
    event->given = 0;
    event->config = event->config1 = 0;
    event->config1_term = TERM_NONE;
}

/* Repeats are dropped. */
static inline enum fault add_mask(struct pfmx_event *event, unsigned mask)
{
    for (unsigned i = 0; i < event->mask_count; i++)
        if (event->masks[i] == mask)
            return FAULT_NONE;
    if (event->mask_count == PFMX_MAX_MASKS)
        return FAULT_TOO_MANY_MASKS;
    event->masks[event->mask_count++] = (uint16_t)mask;
    return FAULT_NONE;
}

/* An event's name, portable or not, or a raw code; then its masks and modifiers. */
enum fault pfmx_parse_named(struct parser *parser);

static inline bool ends_event(char c)
{
    return c == '\0' || c == ',';
}

/* Go on after pfmx_parse_named has not taken all of the event at `text`, and gave `fault`. */
RARE enum fault pfmx_parse_otherwise(struct parser *parser, const char *text, enum fault fault);

/* People paste whole select values, whose levels hold unless the text names others. */
RARE void pfmx_unpack_select(const struct pfmx_pmu *pmu, struct pfmx_event *event);

/*
 * Parse one event, with the blanks around it. On success the cursor is at a comma or the end.
 * Prefixes and blanks are rare, and either stops the plain reading, so that is tried first.
 */
static inline enum fault parse_event(struct parser *parser)
{
    const char *text = parser->cursor;

    clear_event(parser->event);

    enum fault fault = pfmx_parse_named(parser);

    if (fault || !ends_event(*parser->cursor))
        fault = pfmx_parse_otherwise(parser, text, fault);
    if (!fault && parser->event->index == PFMX_BY_NUMBER)
        pfmx_unpack_select(parser->pmu, parser->event);
    return fault;
}

/* Whether Linux gives the PMU a folder of that name. */
RARE bool pfmx_has_linux_name(const struct pfmx_pmu *pmu, struct span name);

/* What follows the prefix of perf's pmu/term,term/letters. */
RARE enum fault pfmx_parse_terms(struct parser *parser);

/* A word of perf's letters, such as "upp". FAULT_UNKNOWN_MASK if it is none. */
enum fault pfmx_parse_letters(struct parser *parser);

/* NAME or NAME=VALUE. FAULT_UNKNOWN_MASK if no PMU has such a modifier. */
RARE enum fault pfmx_parse_modifier(struct parser *parser);

/* A decimal or 0x number. */
RARE enum fault pfmx_parse_number(struct parser *parser, uint64_t *value);

/* Digits of a base up to 16; false if there are none, others, or more than 64 bits. */
bool pfmx_read_digits(struct span digits, unsigned base, uint64_t *value);

/* The one mask whose classic code is `code`, or NOT_FOUND. */
RARE unsigned pfmx_mask_with_code(const struct pfmx_pmu *pmu, unsigned event, uint64_t code);

/* Add the mask with this classic code, or the masks whose codes make up exactly this number. */
RARE enum fault pfmx_add_masks_by_code(const struct pfmx_pmu *pmu, struct pfmx_event *event,
                                       uint64_t code);

#endif
