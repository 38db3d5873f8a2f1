/* The grammar of event lists, with their groups, and the routing of each event to its PMUs. */
#include "core/request.h"

#include "core/resolve.h"

#include <string.h>

#define LEADER_MODIFIERS (BIT64(MOD_PINNED) | BIT64(MOD_EXCLUSIVE))

struct reader {
    struct pfmx_request *request;
    const char *last; /* from last_eight */
    uint32_t group_count;
    size_t core_count; /* of the parts, those that are no units */
    struct pfmx_request_error *error;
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

/* One event, as one PMU reads it. */
struct reading {
    struct event event;
    struct parser parser;
    struct texts texts;
    enum fault fault;
    bool needs_pmu; /* it is no software or tool event */
};

/* `leads` says that it would be the first of its group on that PMU. */
static enum fault read_event(const struct reader *reader, size_t part, const struct list_item *item,
                             bool leads, struct reading *reading)
{
    const struct pfmx_part *own = &reader->request->parts[part];
    struct parser *parser = &reading->parser;
    struct target target;
    struct resolved resolved;
    enum fault fault;

    if ((fault = pfmx_init_target(&target, own->pmu, own->options)) ||
        (fault = pfmx_parse_event(parser)))
        return fault;
    reading->needs_pmu =
        !(pfmx_aliases[reading->event.alias].traits & (ALIAS_SOFTWARE | ALIAS_TOOL));
    if (!leads && reading->event.set & LEADER_MODIFIERS)
        return FAULT_NOT_LEADER;
    if (item->letters.length && (fault = pfmx_apply_letters(parser, item->letters, leads)))
        return fault;
    if (reader->core_count > 1 && !parser->has_name && !parser->names_pmu)
        return FAULT_WHICH_PMU;
    return pfmx_resolve(&target, &reading->event, &resolved);
}

/* How much of an event a PMU knows before it finds that it lacks it; 0 for any other outcome. */
static unsigned depth_of_lack(enum fault fault)
{
    switch (fault) {
    case FAULT_OTHER_PMU:
        return 1;
    case FAULT_UNKNOWN_EVENT:
        return 2;
    case FAULT_UNKNOWN_CODE:
    case FAULT_UNKNOWN_MASK:
    case FAULT_MISSING_MASK:
        return 3;
    case FAULT_UNSUPPORTED:
    case FAULT_REFUSED:
        return 4;
    default:
        return 0;
    }
}

/* Beside other PMUs, a unit takes a code or one of Linux's names only where it is named. */
static bool is_for_unit(const struct reading *reading)
{
    const struct parser *parser = &reading->parser;
    const struct pfmx_pmu *pmu = parser->pmu;

    if (parser->names_pmu)
        return !reading->fault || !unit_of(pmu)->borrows_folder;
    return parser->has_name &&
           (reading->event.index == PFMX_BY_NUMBER ||
            !(definition_of(&event_row(pmu, reading->event.index)->own)->flags & IS_LOCAL));
}

static void read_on(const struct reader *reader, size_t part, const char *text,
                    const struct list_item *item, bool leads, struct reading *reading)
{
    reading->texts.label = (struct span){ NULL, 0 };
    reading->parser = (struct parser){ reader->request->parts[part].pmu, text, reader->last,
                                       &reading->event, .texts = &reading->texts };
    reading->fault = read_event(reader, part, item, leads, reading);
    if (reading->parser.pmu->unit && reader->request->part_count > 1 && !is_for_unit(reading))
        reading->fault = depth_of_lack(reading->fault) == 1 ? FAULT_OTHER_PMU : FAULT_UNKNOWN_EVENT;
}

RARE static enum pfmx_status refuse_reading(const struct reader *reader, size_t part,
                                            const char *text, const struct reading *reading)
{
    const struct pfmx_part *own = &reader->request->parts[part];
    const struct span typed = first_event_of(text);
    const struct source source = { own->pmu, own->options, reader->request->text, .typed = &typed };
    struct target target;
    unsigned culprit = pfmx_init_target(&target, own->pmu, own->options) ? NO_EVENT : 0;

    return pfmx_report_request(&source, reading->fault, culprit, &reading->parser, reader->error);
}

/* A PMU may lack an event if another has it. If none has, the one that came closest says why. */
static enum pfmx_status check_some_pmu_has(const struct reader *reader, const char *text,
                                           const struct list_item *item)
{
    struct reading reading;
    size_t closest = 0;
    unsigned deepest = 0;

    for (size_t part = 0; part < reader->request->part_count; part++) {
        read_on(reader, part, text, item, true, &reading);
        if (!depth_of_lack(reading.fault))
            return reading.fault ? refuse_reading(reader, part, text, &reading) : PFMX_OK;
        if (depth_of_lack(reading.fault) > deepest) {
            deepest = depth_of_lack(reading.fault);
            closest = part;
        }
    }
    read_on(reader, closest, text, item, true, &reading);
    return refuse_reading(reader, closest, text, &reading);
}

static const char *next_of_item(const struct list_item *item, const char *text)
{
    return item->is_group ? next_event(text) : NULL;
}

/* An item's software events count once: with the first core PMU that has any of its others. */
static size_t part_of_software(const struct reader *reader, const struct list_item *item)
{
    struct reading reading;

    for (size_t part = 0;
         item->is_group && reader->request->part_count > 1 && part < reader->request->part_count;
         part++) {
        for (const char *text = item->first; text; text = next_event(text)) {
            read_on(reader, part, text, item, true, &reading);
            if (!reading.fault && reading.needs_pmu && !reading.parser.pmu->unit)
                return part;
        }
    }

    size_t first_core = 0;

    while (reader->core_count > 0 && reader->request->parts[first_core].pmu->unit)
        first_core++;
    return first_core;
}

/* Add the members that an item has on one PMU. */
static enum pfmx_status add_members(struct reader *reader, const struct list_item *item,
                                    size_t part, bool with_software)
{
    struct pfmx_request *request = reader->request;
    size_t before = request->count;
    bool leads = true;

    for (const char *text = item->first; text; text = next_of_item(item, text)) {
        struct reading reading;
        struct pfmx_member *member;
        enum pfmx_status status;

        read_on(reader, part, text, item, leads, &reading);
        if (depth_of_lack(reading.fault)) {
            if (part == 0 && item->is_group && (status = check_some_pmu_has(reader, text, item)))
                return status;
            continue;
        }
        if (reading.fault)
            return refuse_reading(reader, part, text, &reading);
        if (!reading.needs_pmu && !with_software && !reading.parser.names_pmu)
            continue;
        if (!(member = pfmx_new_member(request)))
            return refuse_list(reader, FAULT_TOO_MANY_LISTED, first_event_of(text));
        pfmx_publish_event(&reading.event, &member->event);
        member->typed = place_of_span(request->text, pfmx_trimmed(text, reading.parser.cursor));
        member->label = place_of_span(request->text, reading.texts.label);
        member->part = (uint32_t)part;
        /* A tool event is never opened, so the next one leads. */
        leads &= (pfmx_aliases[reading.event.alias].traits & ALIAS_TOOL) != 0;
        member->group = item->is_group ? reader->group_count + 1 : 0;
    }
    reader->group_count += item->is_group && request->count > before;
    return PFMX_OK;
}

static enum pfmx_status read_list(struct reader *reader, const char *list)
{
    enum pfmx_status status = PFMX_OK;
    struct list_item item = { .end = list };

    /* Only a long list is worth counting. */
    if (strlen(list) >= PFMX_MAX_REQUEST_EVENTS && pfmx_list_count(list) > PFMX_MAX_REQUEST_EVENTS)
        return refuse_list(reader, FAULT_TOO_MANY_LISTED, (struct span){ NULL, 0 });
    for (bool more = *after_blanks(list); more && !status; more = *item.end++ == ',') {
        struct parser parser;
        enum fault fault = pfmx_read_item(&parser, item.end, &item);
        size_t before = reader->request->count;

        if (fault)
            return refuse_list(reader, fault, parser.blamed);
        for (size_t part = 0, software = part_of_software(reader, &item);
             part < reader->request->part_count && !status; part++)
            status = add_members(reader, &item, part, part == software);
        /* A lone event that became a member needs no second reading on every PMU. */
        if (!status && !item.is_group && reader->request->count == before)
            status = check_some_pmu_has(reader, item.first, &item);
    }
    return status;
}

enum pfmx_status pfmx_request_parse(struct pfmx_request *request, const char *list,
                                    struct pfmx_request_error *error)
{
    struct pfmx_request none = { 0 };
    struct reader reader = { .request = request ? request : &none, .error = error };

    if (!request || !list)
        return refuse_list(&reader, FAULT_NULL_ARGUMENT, (struct span){ NULL, 0 });
    request->text = list;
    request->count = 0;
    for (size_t part = 0; part < request->part_count; part++)
        reader.core_count += !request->parts[part].pmu->unit;
    reader.last = last_eight(list, strlen(list));

    enum pfmx_status status = read_list(&reader, list);

    if (status)
        request->count = 0;
    return status;
}
