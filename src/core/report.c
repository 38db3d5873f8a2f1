#include "core/report.h"

#include "core/format.h"
#include "core/resolve.h"

#include <string.h>

/* Where event `index` stands in the text, without its blanks. Its start is NULL if nowhere. */
static struct span typed_event(const struct source *source, unsigned index)
{
    const char *list = index == NO_EVENT ? NULL : source->text;

    if (!list)
        return (struct span){ NULL, 0 };
    if (source->typed)
        return source->typed[index];
    for (; index > 0; index--) {
        list += pfmx_event_length(list);
        list += *list == ',';
    }
    return first_event_of(list);
}

const struct event *pfmx_read_again(const struct source *source, unsigned index, struct event *room)
{
    struct parser parser = { source->pmu, .event = room };

    if (source_event(source, index))
        return source_event(source, index);
    parser.cursor = typed_event(source, index).start;
    pfmx_parse_event(&parser);
    return room;
}

void pfmx_text_event(struct text *text, const struct source *source, unsigned index, size_t limit)
{
    char name[MAX_QUOTED + 1];
    struct span shown = typed_event(source, index);

    if (!shown.start && source_event(source, index)) {
        struct text canonical = { name, sizeof name, 0 };

        pfmx_format_event(&canonical, source->pmu, source_event(source, index), source->options,
                          true);
        shown = (struct span){ name, canonical.length };
    }
    if ((shown.start && shown.start != name) || (shown.length > 0 && shown.length < sizeof name)) {
        pfmx_text_typed(text, shown, limit);
    } else {
        pfmx_text_add(text, "event ");
        pfmx_text_decimal(text, index);
    }
}

/* As many masks as there is room for. */
struct mask_list {
    struct text *text;
    unsigned shown, left_out;
};

static void list_mask(struct mask_list *list, const char *name)
{
    struct text *text = list->text;

    if (list->left_out || text->length + strlen(name) + sizeof ",  and 65535 more" >= text->size) {
        list->left_out++;
        return;
    }
    pfmx_text_add(text, list->shown++ ? ", " : ": ");
    pfmx_text_add(text, name);
}

static void end_list(const struct mask_list *list)
{
    if (list->left_out) {
        pfmx_text_add(list->text, " and ");
        pfmx_text_decimal(list->text, list->left_out);
        pfmx_text_add(list->text, " more");
    }
}

static void add_masks(struct text *text, const struct pfmx_pmu *pmu, const struct event *event)
{
    const struct event_row *row = event_row(pmu, event->index);
    struct mask_list list = { text, 0, 0 };

    for (unsigned i = 0; i < row->mask_count; i++)
        if (!(definition_of(mask_row(row, i))->flags & (IS_HIDDEN | IS_UNSUPPORTED)))
            list_mask(&list, name_of(mask_row(row, i)));
    end_list(&list);
}

static void add_dialect_masks(struct text *text, const struct parser *parser)
{
    const struct word_row *words = &pfmx_dialect_words[parser->term->masks];
    struct mask_list list = { text, 0, 0 };

    for (unsigned i = 0; i < parser->term->mask_count; i++)
        if (parser->groups & BIT(words[i].group))
            list_mask(&list, pfmx_names + words[i].name.offset);
    end_list(&list);
}

/* Some messages end with what the event could have had instead, or why it is refused. */
static void add_details(struct text *text, const struct source *source, enum fault fault,
                        const struct event *event, const struct parser *parser)
{
    const struct pfmx_pmu *pmu = source->pmu;
    bool has_cause = fault == FAULT_REFUSED || fault == FAULT_LINUX_REFUSED;
    struct resolved resolved;
    struct target target;

    if (fault == FAULT_MISSING_MASK && event) {
        add_masks(text, pmu, event);
    } else if (fault == FAULT_MISSING_WORD && parser) {
        add_dialect_masks(text, parser);
    } else if ((has_cause || fault == FAULT_MISSING_FILTER || fault == FAULT_BAD_FIELD ||
                fault == FAULT_UNUSED_FILTER || fault == FAULT_PRESET_FILTER) &&
               event) {
        if (pfmx_init_target(&target, pmu, source->options))
            return;

        bool same = pfmx_resolve(&target, event, &resolved) == fault;

        if (has_cause)
            pfmx_text_add(text, pfmx_notes + resolved.refusal);
        else if (same)
            pfmx_text_add(text, pfmx_modifier_spelling(pmu, resolved.blamed_field, false));
    } else if (fault == FAULT_OUT_OF_RANGE && parser) {
        pfmx_text_add(text, "; give ");
        pfmx_text_decimal(text, parser->least);
        pfmx_text_add(text, " to ");
        pfmx_text_decimal(text, parser->most);
    }
}

static void blame_text(const struct source *source, struct span blamed, struct pfmx_error *error)
{
    error->offset = blamed.start ? (size_t)(blamed.start - source->text) : 0;
    error->length = blamed.length;
}

struct text pfmx_begin_error(const struct source *source, enum pfmx_status status, unsigned index,
                             struct pfmx_error *error)
{
    error->status = status;
    error->culprits = index < PFMX_MAX_EVENTS ? BIT(index) : 0;
    error->remedy = 0;
    memset(error->reserved_words, 0, sizeof error->reserved_words);
    blame_text(source, typed_event(source, index), error);
    return (struct text){ error->message, sizeof error->message, 0 };
}

enum pfmx_status pfmx_report(const struct source *source, enum fault fault, unsigned index,
                             const struct parser *parser, struct pfmx_error *error)
{
    if (!error)
        return pfmx_fault_status(fault);

    struct text text = pfmx_begin_error(source, pfmx_fault_status(fault), index, error);
    struct span whole = typed_event(source, index);
    struct span blamed = parser && parser->blamed.start ? parser->blamed : whole;
    const struct event *event = parser              ? parser->event
                                : index != NO_EVENT ? source_event(source, index)
                                                    : NULL;

    blame_text(source, blamed, error);
    /* The event leads the message, unless the message quotes all of it anyway. */
    if (index != NO_EVENT && (!whole.start || whole.length > 0) &&
        !(fault == FAULT_UNKNOWN_EVENT && blamed.length == whole.length)) {
        pfmx_text_event(&text, source, index, MAX_QUOTED);
        pfmx_text_add(&text, ": ");
    }
    for (const char *c = pfmx_fault_message(fault); *c; c++) {
        if (*c == '@') {
            pfmx_text_add(&text, "\"");
            pfmx_text_typed(&text, blamed, MAX_QUOTED);
            pfmx_text_add(&text, "\"");
        } else if (*c == '#') {
            pfmx_text_add(&text, pfmx_names + source->pmu->name);
        } else {
            text_char(&text, *c);
        }
    }
    add_details(&text, source, fault, event, parser);
    pfmx_text_finish(&text);
    return error->status;
}

enum pfmx_status pfmx_refuse(const struct source *source, enum pfmx_status status, unsigned index,
                             const char *message, struct pfmx_error *error)
{
    if (!error)
        return status;

    struct text text = pfmx_begin_error(source, status, index, error);

    if (index != NO_EVENT) {
        pfmx_text_event(&text, source, index, MAX_QUOTED);
        pfmx_text_add(&text, ": ");
    }
    pfmx_text_add(&text, message);
    pfmx_text_finish(&text);
    return status;
}
