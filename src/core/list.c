/* The grammar of event lists, with their groups, and the routing of each event to its PMUs. */
#include "core/request.h"

#include "core/resolve.h"

#include <string.h>

#define LEADER_MODIFIERS (BIT64(MOD_PINNED) | BIT64(MOD_EXCLUSIVE))

struct reader {
    struct pfmx_request *request;
    struct pfmx_request_error *error;
    size_t core_count, first_core; /* of the parts, those that are no units */
    uint32_t group_count;
    const char *event_end; /* of the latest event that some part took */

    /* The latest event, as one part read it. */
    size_t part; /* SIZE_MAX before the first */
    struct target target;
    enum fault target_fault;
    struct parser parser;
};

/* Where the event after this one starts; NULL at the end of a group or of the list. */
static const char *next_event(const char *text)
{
    text += pfmx_event_length(text);
    return *text == ',' ? text + 1 : NULL;
}

size_t pfmx_list_count(const char *list)
{
    size_t count = list && *after_blanks(list);

    for (; count > 0 && *(list += pfmx_event_length(list)); list++)
        count += *list == ',';
    return count;
}

RARE static enum pfmx_status refuse_list(const struct reader *reader, enum fault fault,
                                         struct span blamed)
{
    const struct source source = { .text = reader->request->text };
    const struct parser parser = { .blamed = blamed };

    return pfmx_report_request(&source, fault, NO_EVENT, &parser, reader->error);
}

/* Where a group's events start, after perf's optional name for it; NULL if none starts here. */
static const char *opening_of_group(const char *text)
{
    const char *brace = end_of(pfmx_hyphenated_at(after_blanks(text)));

    return *brace == '{' ? brace + 1 : NULL;
}

enum fault pfmx_read_item(struct parser *parser, const char *text, struct list_item *item)
{
    const char *opening = opening_of_group(text), *next = opening ? opening : text;

    *item = (struct list_item){ .first = next, .is_group = opening };
    do {
        if (opening && opening_of_group(next))
            return blame(parser, (struct span){ opening_of_group(next) - 1, 1 },
                         FAULT_NESTED_GROUP);
        item->end = next + pfmx_event_length(next);
        if (item->end - next > PFMX_MAX_TEXT)
            return blame(parser, first_event_of(next), FAULT_EVENT_TOO_LONG);
    } while (opening && (next = next_event(next)));
    if (!opening)
        return *item->end == '}'
                   ? blame(parser, (struct span){ item->end, 1 }, FAULT_UNOPENED_GROUP)
                   : FAULT_NONE;
    if (*item->end++ != '}')
        return blame(parser, (struct span){ opening - 1, 1 }, FAULT_UNCLOSED_GROUP);
    if (*item->end == ':' && (item->letters = word_at(item->end + 1)).length)
        item->end = end_of(item->letters);
    item->end = after_blanks(item->end);
    if (*item->end && *item->end != ',')
        return blame(parser, (struct span){ item->end, 1 },
                     *item->end == '}' ? FAULT_UNOPENED_GROUP : FAULT_UNEXPECTED);
    return FAULT_NONE;
}

enum fault pfmx_apply_letters(struct parser *parser, struct span letters, bool leads)
{
    struct event *member = parser->event, group;
    struct parser of_group = { .pmu = parser->pmu, .cursor = letters.start, .event = &group };

    clear_event(&group);

    enum fault fault = pfmx_parse_letters(&of_group);

    parser->least = of_group.least;
    parser->most = of_group.most;
    if (fault)
        return blame(parser, letters, fault == FAULT_UNKNOWN_MASK ? FAULT_GROUP_LETTERS : fault);
    FOR_EACH_BIT(modifier, group.given & (leads ? UINT64_MAX : ~LEADER_MODIFIERS)) {
        uint64_t value = pfmx_modifier_value(&group, modifier) +
                         (modifier == MOD_PRECISE ? pfmx_modifier_value(member, modifier) : 0);

        if ((fault = pfmx_check_modifier(parser, modifier, value, letters)))
            return fault;
        pfmx_give_modifier(member, modifier, value);
    }
    return FAULT_NONE;
}

/* Whether the latest event is a software or tool event. */
static bool needs_no_pmu(const struct reader *reader)
{
    return pfmx_aliases[reader->parser.event->alias].traits & (ALIAS_SOFTWARE | ALIAS_TOOL);
}

/* `leads` says that it would be the first of its group on that PMU. */
static enum fault read_event(struct reader *reader, const struct list_item *item, bool leads)
{
    struct parser *parser = &reader->parser;
    struct resolved resolved;
    enum fault fault;

    if ((fault = reader->target_fault) || (fault = pfmx_parse_event(parser)))
        return fault;
    if (!leads && parser->event->set & LEADER_MODIFIERS)
        return FAULT_NOT_LEADER;
    if (item->letters.length && (fault = pfmx_apply_letters(parser, item->letters, leads)))
        return fault;
    if (reader->core_count > 1 && !parser->has_name && !parser->names_pmu)
        return FAULT_WHICH_PMU;
    return pfmx_resolve(&reader->target, parser->event, &resolved);
}

/* How much of an event a PMU knows before it finds that it lacks it; 0 for any other outcome. */
static unsigned depth_of_lack(enum fault fault)
{
    static const uint8_t depths[] = {
        [FAULT_OTHER_PMU] = 1,    [FAULT_UNKNOWN_EVENT] = 2, [FAULT_UNKNOWN_CODE] = 3,
        [FAULT_UNKNOWN_MASK] = 3, [FAULT_MISSING_MASK] = 3,  [FAULT_UNSUPPORTED] = 4,
        [FAULT_REFUSED] = 4
    };

    return fault < COUNT_OF(depths) ? depths[fault] : 0;
}

/* Beside other PMUs, a unit takes a code or one of Linux's names only where it is named. */
static bool is_for_unit(const struct parser *parser, enum fault fault)
{
    if (parser->names_pmu)
        return !fault || !unit_of(parser->pmu)->borrows_folder;
    return parser->has_name &&
           (parser->event->index == PFMX_BY_NUMBER ||
            !(definition_of(&event_row(parser->pmu, parser->event->index)->own)->flags & IS_LOCAL));
}

static enum fault read_on(struct reader *reader, size_t part, const char *text,
                          const struct list_item *item, bool leads)
{
    const struct pfmx_part *own = &reader->request->parts[part];
    struct parser *parser = &reader->parser;

    if (reader->part != part)
        reader->target_fault = pfmx_init_target(&reader->target, own->pmu, own->options);
    reader->part = part;
    parser->pmu = own->pmu;
    parser->cursor = text;
    parser->names_pmu = parser->has_name = false;
    parser->blamed = (struct span){ NULL, 0 };
    parser->texts->label = (struct span){ NULL, 0 };

    enum fault fault = read_event(reader, item, leads);

    if (own->pmu->unit && reader->request->part_count > 1 && !is_for_unit(parser, fault))
        return fault == FAULT_OTHER_PMU ? fault : FAULT_UNKNOWN_EVENT;
    reader->event_end = fault ? reader->event_end : parser->cursor;
    return fault;
}

RARE static enum pfmx_status refuse_event(const struct reader *reader, const char *text,
                                          enum fault fault)
{
    const struct span typed = first_event_of(text);
    const struct pfmx_part *own = &reader->request->parts[reader->part];
    const struct source source = { own->pmu, own->options, reader->request->text, .typed = &typed };

    return pfmx_report_request(&source, fault, reader->target_fault ? NO_EVENT : 0, &reader->parser,
                               reader->error);
}

/* A PMU may lack an event if another has it. If none has, the one that came closest says why. */
static enum pfmx_status check_some_pmu_has(struct reader *reader, const char *text,
                                           const struct list_item *item)
{
    size_t closest = 0;
    unsigned deepest = 0;

    for (size_t part = 0; part < reader->request->part_count; part++) {
        enum fault fault = read_on(reader, part, text, item, true);

        if (!depth_of_lack(fault))
            return fault ? refuse_event(reader, text, fault) : PFMX_OK;
        if (depth_of_lack(fault) > deepest) {
            deepest = depth_of_lack(fault);
            closest = part;
        }
    }
    return refuse_event(reader, text, read_on(reader, closest, text, item, true));
}

/* An item's software events count once: with the first core PMU that has any of its others. */
static size_t part_of_software(struct reader *reader, const struct list_item *item)
{
    size_t part_count = reader->request->part_count;

    for (size_t part = 0; item->is_group && part_count > 1 && part < part_count; part++)
        for (const char *text = item->first; text; text = next_event(text))
            if (!read_on(reader, part, text, item, true) && !needs_no_pmu(reader) &&
                !reader->parser.pmu->unit)
                return part;
    return reader->first_core;
}

/* Add the members that an item has on one PMU. */
static enum pfmx_status add_members(struct reader *reader, const struct list_item *item,
                                    size_t part, bool with_software)
{
    struct pfmx_request *request = reader->request;
    const struct parser *parser = &reader->parser;
    size_t before = request->count;
    bool leads = true;

    for (const char *text = item->first; text; text = item->is_group ? next_event(text) : NULL) {
        enum fault fault = read_on(reader, part, text, item, leads);
        enum pfmx_status status;

        if (depth_of_lack(fault)) {
            if (part == 0 && item->is_group && (status = check_some_pmu_has(reader, text, item)))
                return status;
            continue;
        }
        if (fault)
            return refuse_event(reader, text, fault);
        if (!with_software && needs_no_pmu(reader) && !parser->names_pmu)
            continue;
        if (request->count == request->capacity)
            return refuse_list(reader, FAULT_TOO_MANY_LISTED, first_event_of(text));

        struct pfmx_member *member = pfmx_new_member(request, parser->event);

        member->typed = place_of_span(request->text, pfmx_trimmed(text, parser->cursor));
        member->label = place_of_span(request->text, parser->texts->label);
        member->part = (uint32_t)part;
        member->group = item->is_group ? reader->group_count + 1 : 0;
        /* A tool event is never opened, so the next one leads. */
        leads &= (pfmx_aliases[parser->event->alias].traits & ALIAS_TOOL) != 0;
    }
    reader->group_count += item->is_group && request->count > before;
    return PFMX_OK;
}

static enum pfmx_status read_list(struct reader *reader, const char *list)
{
    enum pfmx_status status = PFMX_OK;
    size_t length = strlen(list);
    /* Without these, each item is a lone event, and the parser finds all of its faults. */
    bool needs_scan =
        length > PFMX_MAX_TEXT || memchr(list, '{', length) || memchr(list, '}', length);

    reader->parser.last = last_eight(list, length);
    /* Only a long list is worth counting. */
    if (length >= PFMX_MAX_REQUEST_EVENTS && pfmx_list_count(list) > PFMX_MAX_REQUEST_EVENTS)
        return refuse_list(reader, FAULT_TOO_MANY_LISTED, (struct span){ NULL, 0 });
    for (bool more = *after_blanks(list); more; more = *list++ == ',') {
        struct list_item item = { .first = list };
        enum fault fault = needs_scan ? pfmx_read_item(&reader->parser, list, &item) : FAULT_NONE;
        size_t before = reader->request->count;

        if (fault)
            return refuse_list(reader, fault, reader->parser.blamed);
        for (size_t part = 0, software = part_of_software(reader, &item);
             part < reader->request->part_count && !status; part++)
            status = add_members(reader, &item, part, part == software);
        /* A lone event that became a member needs no second reading on every PMU. */
        if (status || (!item.is_group && reader->request->count == before &&
                       (status = check_some_pmu_has(reader, item.first, &item))))
            return status;
        list = item.is_group ? item.end : reader->event_end;
    }
    return PFMX_OK;
}

enum pfmx_status pfmx_request_parse(struct pfmx_request *request, const char *list,
                                    struct pfmx_request_error *error)
{
    struct event event;
    struct texts texts;
    struct reader reader;

    if (!request || !list)
        return pfmx_report_request(&(struct source){ 0 }, FAULT_NULL_ARGUMENT, NO_EVENT, NULL,
                                   error);
    /* Member by member, since compilers zero so many bytes with a slow string instruction. */
    reader.request = request;
    reader.error = error;
    reader.core_count = reader.first_core = reader.group_count = 0;
    reader.part = SIZE_MAX;
    reader.event_end = list;
    reader.parser.event = &event;
    reader.parser.texts = &texts;
    reader.parser.classic = false;
    request->text = list;
    request->count = 0;
    for (size_t part = 0; part < request->part_count; part++)
        if (!request->parts[part].pmu->unit && reader.core_count++ == 0)
            reader.first_core = part;

    enum pfmx_status status = read_list(&reader, list);

    if (status)
        request->count = 0;
    return status;
}
