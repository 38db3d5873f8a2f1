/* Takes the values of a list one by one, and routes each to its PMU. */
#include "decode/decode.h"

#include "core/report.h"

#include <string.h>

/* The value that is being decoded. */
struct piece {
    struct list_item item;
    bool leads;
    struct parser grammar; /* it has what to blame if the item is malformed */
    char text[PFMX_MAX_TEXT + 1];
};

static bool has_pairs(const char *list)
{
    for (; !pfmx_starts_pair(list); list++)
        if (!*(list += pfmx_event_length(list)))
            return false;
    return true;
}

/* Move on to the next value. */
static enum fault advance(const char *list, struct pfmx_value *value, struct piece *piece)
{
    struct list_item *item = &piece->item;
    const char *start = list + value->next;
    bool is_whole = value->next == 0 && has_pairs(list);
    enum fault fault =
        is_whole ? FAULT_NONE : pfmx_read_item(&piece->grammar, list + value->item, item);

    piece->leads = value->next == value->item;
    if (is_whole || fault) {
        *item = (struct list_item){ .is_group = false };
        value->typed = place_of_span(list, pfmx_trimmed(start, start + strlen(start)));
        value->group = 0;
        value->is_last = true;
        return fault;
    }
    if (piece->leads) {
        start = item->first;
        value->group = item->is_group ? ++value->group_count : 0;
    }

    const char *end = start + pfmx_event_length(start);

    value->typed = place_of_span(list, pfmx_trimmed(start, end));
    if (item->is_group && *end == ',') {
        value->next = (size_t)(end + 1 - list);
    } else {
        value->is_last = !*item->end;
        value->item = value->next = (size_t)(item->end - list) + !value->is_last;
    }
    return FAULT_NONE;
}

/*
 * The one part that a value names. Without a name of its own, a code could be any part's, but an
 * event's name goes to each part that knows it, in turn.
 */
static enum fault route_among(const struct pfmx_part *parts, size_t count,
                              const struct piece *piece, struct pfmx_decoding *out,
                              struct reading *reading, struct pfmx_value *value)
{
    size_t named = 0;
    uint32_t first = value->next_part, knowing = 0;
    bool all_foreign = true, is_software = false;
    enum fault fault;

    value->next_part = 0;
    for (uint32_t i = first; count > 1 && i < count; i++) {
        const struct parser *parser = &reading->parser;

        fault = pfmx_read_value(reading, &parts[i], piece->text, &piece->item, piece->leads, out);
        if (fault == FAULT_OTHER_PMU)
            continue;
        all_foreign = false;
        is_software |= !fault && reading->input.kind == PFMX_INPUT_SOFTWARE;
        if (parser->names_pmu && named++ == 0)
            value->part = i;
        if (parser->names_pmu || !parser->has_name || fault || is_software)
            continue;
        if (knowing < 2)
            *(knowing == 0 ? &value->part : &value->next_part) = i;
        knowing++;
    }
    fault =
        pfmx_read_value(reading, &parts[value->part], piece->text, &piece->item, piece->leads, out);
    if (fault || all_foreign || is_software || named == 1 || knowing > 0)
        return fault;
    return blame(&reading->parser, (struct span){ piece->text, strlen(piece->text) },
                 FAULT_WHICH_PMU);
}

static bool is_unknown(enum fault fault)
{
    return fault == FAULT_OTHER_PMU || fault == FAULT_UNKNOWN_EVENT ||
           fault == FAULT_UNKNOWN_REGISTER;
}

/* Zen's core PMU has the controls of IBS for its options, but their events are those of units. */
static bool is_lone_sampler(const struct reading *reading)
{
    const struct pfmx_pmu *pmu = reading->decoder.pmu;
    uint32_t pmc = reading->input.registers[0].number;

    return reading->input.count == 1 && pmu->units & (PFMX_USE_IBS_FETCH | PFMX_USE_IBS_OP) &&
           (pmc == pmu->role_pmc[ROLE_IBS_FETCH] || pmc == pmu->role_pmc[ROLE_IBS_OP]);
}

/* The units that follow the first parts cost nothing to a value that those know. */
static enum fault route(const struct pfmx_part *parts, size_t count, const struct piece *piece,
                        struct pfmx_decoding *out, struct reading *reading,
                        struct pfmx_value *value)
{
    size_t first_unit = 1;

    while (first_unit < count && !(parts[first_unit].pmu && parts[first_unit].pmu->unit))
        first_unit++;

    enum fault fault = route_among(parts, first_unit, piece, out, reading, value);
    bool claimed = false;

    if (first_unit == count || !(fault ? is_unknown(fault) : is_lone_sampler(reading)))
        return fault;
    /* Two units may share a folder or a name's first part, so one that refuses is not the last. */
    for (size_t i = first_unit; i < count; i++) {
        fault = pfmx_read_value(reading, &parts[i], piece->text, &piece->item, piece->leads, out);
        if (!reading->parser.names_pmu && !reading->input.by_msr &&
            (!reading->parser.has_name || is_unknown(fault)))
            continue;
        if (!fault || !claimed)
            value->part = (uint32_t)i;
        if (!fault)
            return FAULT_NONE;
        claimed = true;
    }
    return pfmx_read_value(reading, &parts[value->part], piece->text, &piece->item, piece->leads,
                           out);
}

static enum pfmx_status refuse_list(const char *list, enum fault fault, const struct parser *parser,
                                    struct pfmx_error *error)
{
    return pfmx_report(&(struct source){ .text = list }, fault, NO_EVENT, parser, error);
}

enum pfmx_status pfmx_decode_next(const struct pfmx_part *parts, size_t part_count,
                                  const char *list, struct pfmx_value *value,
                                  struct pfmx_decoding *decoding, struct pfmx_error *error)
{
    struct piece piece;
    struct reading reading;
    const struct input *input = &reading.input;

    if (!parts || part_count == 0 || !list || !value || value->is_last) {
        if (value)
            value->is_last = true;
        return refuse_list(NULL, FAULT_NULL_ARGUMENT, NULL, error);
    }
    value->part = 0;
    piece.grammar = (struct parser){ .pmu = NULL };

    const struct pfmx_value before = *value;
    enum fault fault = advance(list, value, &piece);
    struct span typed = { list + value->typed.offset, value->typed.length };

    if (!fault && typed.length > PFMX_MAX_TEXT)
        fault = FAULT_TEXT_TOO_LONG;
    if (fault)
        return refuse_list(list, fault, &piece.grammar, error);
    memcpy(piece.text, typed.start, typed.length);
    piece.text[typed.length] = '\0';
    if (!(fault = route(parts, part_count, &piece, decoding, &reading, value))) {
        /* The next call reads this value again, for another core type. */
        if (value->next_part) {
            value->item = before.item;
            value->next = before.next;
            value->group_count = before.group_count;
            value->is_last = false;
        }
        pfmx_run_decoder(&reading.decoder, input->kind, input->registers, input->count);
        return PFMX_OK;
    }

    /* The parser has read a copy of the value, but the group's letters in the list itself. */
    struct span *blamed = &reading.parser.blamed;

    if (blamed->start && blamed->start != piece.item.letters.start)
        blamed->start = typed.start + (blamed->start - piece.text);
    return pfmx_refuse_value(&reading, &parts[value->part], list, &typed, fault, error);
}
