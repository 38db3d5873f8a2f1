/* Reads libpfm4's names, where a PMU's table lacks them, as the listed event or code they mean. */
#include "core/parse.h"

#include "core/choice.h"
#include "core/resolve.h"

#include <string.h>

static const struct dialect_pools pools = { pfmx_names, pfmx_slots, pfmx_dialect_terms,
                                            pfmx_dialect_words, pfmx_dialect_values };

struct reading {
    const struct dialect *dialect;
    unsigned event;
    struct choice choice;
    uint8_t alias_depth;
};

static enum fault read_attribute(struct parser *parser, struct reading *reading);
static enum fault read_attributes(struct parser *parser, struct reading *reading);

/* For a text in pfmx_names, from any byte of which eight can be read. */
static struct parser parser_of(const struct parser *outer, const char *text)
{
    return (struct parser){ outer->pmu, text, text + strlen(text), .event = outer->event };
}

static enum fault read_number(struct parser *parser, struct choice *choice)
{
    struct span word = word_at(parser->cursor);
    enum fault fault = pfmx_parse_number(parser, &choice->number);

    if (fault || choice->count || choice->has_number)
        return fault ? fault : blame(parser, word, FAULT_NUMBER_WITH_MASK);
    choice->has_number = true;
    return choice->term->own.traits & NAME_SECOND
               ? FAULT_NONE
               : pfmx_check_modifier(parser, MOD_UMASK, choice->number, word);
}

/* An alias is read as its text. The generator refuses those that form a circle. */
static NEVER_INLINE enum fault read_alias(const struct parser *parser, const char *meaning,
                                          struct reading *reading)
{
    struct parser inner = parser_of(parser, meaning);

    reading->alias_depth++;

    enum fault fault = read_attribute(&inner, reading);

    if (!fault)
        fault = read_attributes(&inner, reading);
    reading->alias_depth--;
    return fault;
}

static enum fault read_attribute(struct parser *parser, struct reading *reading)
{
    struct choice *choice = &reading->choice;
    const char *start = parser->cursor, *end = start;
    unsigned mask = match_word(&pools, reading->dialect, reading->event, &end, parser->last);

    if (mask == NOT_FOUND || *end == '=') {
        if (starts_with_0x(start))
            return read_number(parser, choice);
        /* A mask that only the vendor has joins none of libpfm4's. An alias names none, and the
         * look-up would take too much stack there. */
        if (!reading->alias_depth && choice->term->twin != NOT_FOUND &&
            pfmx_match_mask(parser->pmu, choice->term->twin, &parser->cursor, parser->last,
                            false) != NOT_FOUND)
            return blame(parser, word_at(start), FAULT_VALUE_MASKS);
        return pfmx_parse_modifier(parser);
    }

    const char *meaning = pfmx_names + word_of(choice, mask)->meaning;
    enum fault fault = FAULT_NUMBER_WITH_MASK;

    if (!choice->has_number)
        fault = *meaning ? read_alias(parser, meaning, reading) : pfmx_choose(choice, mask);
    parser->cursor = end;
    return fault ? blame(parser, word_at(start), fault) : FAULT_NONE;
}

static enum fault read_attributes(struct parser *parser, struct reading *reading)
{
    enum fault fault = FAULT_NONE;

    while (!fault && is_separator(*parser->cursor)) {
        parser->cursor++;
        fault = read_attribute(parser, reading);
    }
    return fault;
}

/* Start on the event that the text names, or else on the one that it is an alias of. */
static enum fault read_name(struct parser *parser, struct reading *reading)
{
    reading->dialect = &pfmx_dialects[parser->pmu->dialect - 1];
    reading->event = match_term(&pools, reading->dialect, &parser->cursor, parser->last);
    if (reading->event == NOT_FOUND)
        return FAULT_UNKNOWN_EVENT;

    const struct term_row *term = &pfmx_dialect_terms[reading->dialect->terms + reading->event];
    struct parser inner = parser_of(parser, pfmx_names + term->own.meaning);

    start_choice(&reading->choice, &pools, term);
    reading->alias_depth = 0;
    if (!*inner.cursor)
        return FAULT_NONE;

    enum fault fault = read_name(&inner, reading);

    if (fault)
        return fault;
    reading->alias_depth++;
    fault = read_attributes(&inner, reading);
    reading->alias_depth--;
    return fault;
}

/* The same for the event that the parser has already found in the PMU's table. */
static enum fault reread_name(const struct parser *parser, struct reading *reading)
{
    struct parser inner =
        parser_of(parser, name_of(&event_row(parser->pmu, parser->event->index)->own));

    return read_name(&inner, reading);
}

/* Of the entries with a value, one that is current and has the most counters. */
static bool take_listed(const struct pfmx_pmu *pmu, const struct choice *choice,
                        struct event *event)
{
    unsigned best = 0;

    for (unsigned index = 0; index < pmu->event_count; index++) {
        const struct event_row *row = event_row(pmu, index);

        if (row->traits & ROW_ONE_CODE && (select_of(&row->own) ^ choice->select) & pmu->code_bits)
            continue;
        for (int mask = pfmx_first_entry(row); mask < row->mask_count; mask++) {
            const struct resolved *own = definition_of(entry_row(row, mask));

            if (select_of(entry_row(row, mask)) != choice->select || own->extra != choice->extra ||
                own->flags & (IS_HIDDEN | IS_PART | IS_UNCORE | IS_IBS))
                continue;

            unsigned merit = 1 + 2 * count_bits(own->counters) + !(own->flags & IS_DEPRECATED);

            if (merit > best) {
                best = merit;
                event->index = (uint16_t)index;
                event->masks[0] = (uint16_t)mask;
                event->mask_count = mask != BARE;
            }
        }
    }
    return best > 0;
}

static enum fault take_value(struct parser *parser, struct reading *reading)
{
    struct choice *choice = &reading->choice;
    struct event *event = parser->event;
    bool has_value = event->given & EXTRA_MODIFIERS;

    /* A typed offcore value stands in place of the masks. */
    if (has_value && !choice->count && !choice->has_number &&
        choice->term->own.traits & NAME_SECOND) {
        choice->has_number = true;
        choice->number = 0;
    }

    enum fault fault = pfmx_complete_choice(choice, reading->dialect, parser->pmu);

    parser->term = choice->term;
    parser->groups = choice->term->needed_groups & ~choice->groups;
    if (fault)
        return blame(parser, (struct span){ NULL, 0 },
                     fault == FAULT_MISSING_MASK ? FAULT_MISSING_WORD : fault);
    if (choice->traits & NAME_FE_THRES && !(choice->extra & BUBBLES_BITS))
        choice->extra |= BIT(BUBBLES_SHIFT);
    if (take_listed(parser->pmu, choice, event))
        return FAULT_NONE;
    event->index = PFMX_BY_NUMBER;
    event->mask_count = 0;
    event->config = choice->select;
    if (!choice->extra)
        return FAULT_NONE;
    if (has_modifier(event, MOD_CONFIG1) &&
        pfmx_modifier_value(event, MOD_CONFIG1) != choice->extra)
        return blame(parser, (struct span){ NULL, 0 }, FAULT_PRESET);
    pfmx_give_modifier(event, MOD_CONFIG1, choice->extra);
    return FAULT_NONE;
}

enum fault pfmx_parse_dialect_event(struct parser *parser)
{
    struct span name = pfmx_hyphenated_at(parser->cursor);
    struct reading reading;
    enum fault fault = read_name(parser, &reading);

    if (fault)
        return blame(parser, name, fault);
    parser->has_name = true;
    parser->has_perf_name = false;
    /* Another name for one of the table's events takes that event's masks. */
    if (!reading.choice.count && reading.choice.term->twin != NOT_FOUND) {
        parser->event->index = reading.choice.term->twin;
        return FAULT_NONE;
    }
    fault = read_attributes(parser, &reading);
    return fault ? fault : take_value(parser, &reading);
}

bool pfmx_is_dialect_mask(const struct parser *parser)
{
    struct span word = word_at(parser->cursor);
    struct reading reading;

    /* This spares most modifiers the look-up. The generator refuses a new mask of one letter. */
    return word.length > 1 && *end_of(word) != '=' && !reread_name(parser, &reading) &&
           match_word(&pools, reading.dialect, reading.event, &word.start, parser->last) !=
               NOT_FOUND;
}

enum fault pfmx_parse_dialect_masks(struct parser *parser)
{
    const struct event *event = parser->event;
    const struct event_row *row = event_row(parser->pmu, event->index);
    struct span word = word_at(parser->cursor);
    struct reading reading;
    enum fault fault = reread_name(parser, &reading);

    for (unsigned i = 0; i < event->mask_count && !fault; i++) {
        struct parser inner = parser_of(parser, name_of(mask_row(row, event->masks[i])));

        fault = read_attribute(&inner, &reading);
    }
    if (fault)
        return blame(parser, word, fault);
    if ((fault = read_attribute(parser, &reading)) || (fault = read_attributes(parser, &reading)))
        return fault;
    return take_value(parser, &reading);
}

enum fault pfmx_take_dialect_default(struct parser *parser)
{
    struct reading reading;
    enum fault fault = reread_name(parser, &reading);

    return fault ? fault : take_value(parser, &reading);
}
