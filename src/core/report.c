#include "core/report.h"

#include "core/parse.h"

enum pfmx_status pfmx_fault_status(enum fault fault)
{
#define X(name, status, message) PFMX_E_##status,
    static const uint8_t statuses[] = { PFMX_OK, FAULTS(X) };
#undef X

    return statuses[fault];
}

const char *pfmx_fault_message(enum fault fault)
{
    /* One struct of strings, so that the table holds offsets and needs no relocation. */
    static const struct messages {
#define X(name, status, message) char name[sizeof(message)];
        FAULTS(X)
#undef X
    } messages = {
#define X(name, status, message) message,
        FAULTS(X)
#undef X
    };
#define X(name, status, message) offsetof(struct messages, name),
    static const uint16_t offsets[] = { offsetof(struct messages, NO_PLACEMENT), FAULTS(X) };
#undef X

    return (const char *)&messages + offsets[fault];
}

struct span pfmx_event_span(const char *list, unsigned index)
{
    for (; index > 0; index--) {
        list += pfmx_event_length(list);
        list += *list == ',';
    }
    while (is_blank(*list))
        list++;

    struct span span = { list, pfmx_event_length(list) };

    while (span.length > 0 && is_blank(span.start[span.length - 1]))
        span.length--;
    return span;
}

/* A message is one line of ASCII, whatever the caller typed. */
static void add_typed(struct text *text, struct span typed, size_t limit)
{
    size_t shown = typed.length > limit ? limit - 3 : typed.length;

    for (size_t i = 0; i < shown; i++)
        pfmx_text_bytes(text,
                        typed.start[i] >= ' ' && typed.start[i] <= '~' ? &typed.start[i] : "?", 1);
    if (shown < typed.length)
        pfmx_text_add(text, "...");
}

void pfmx_text_event(struct text *text, const struct request *request, unsigned index, size_t limit)
{
    char name[MAX_QUOTED + 1];
    size_t length;

    if (request->list) {
        add_typed(text, pfmx_event_span(request->list, index), limit);
        return;
    }
    length =
        request->format(request->pmu, &request->events[index], request->options, name, sizeof name);
    if (length > 0 && length < sizeof name) {
        add_typed(text, (struct span){ name, length }, limit);
    } else {
        pfmx_text_add(text, "event ");
        pfmx_text_decimal(text, index);
    }
}

/* As many of the event's masks as there is room for. */
static void add_masks(struct text *text, const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    const struct event_row *row = event_row(pmu, event->index);
    unsigned shown = 0, left_out = 0;

    for (unsigned i = 0; i < row->mask_count; i++) {
        const struct mask_row *mask = mask_row(pmu, row, i);

        if (definition_of(mask)->flags & IS_HIDDEN)
            continue;
        if (left_out || text->length + mask->length + sizeof ",  and 65535 more" >= text->size) {
            left_out++;
            continue;
        }
        pfmx_text_add(text, shown++ ? ", " : ": ");
        pfmx_text_add(text, name_of(mask));
    }
    if (left_out) {
        pfmx_text_add(text, " and ");
        pfmx_text_decimal(text, left_out);
        pfmx_text_add(text, " more");
    }
}

/* What the event could have had instead. Parsing it again spares every caller passing that on. */
static void add_choices(struct text *text, const struct request *request, enum fault fault,
                        unsigned index)
{
    struct pfmx_event parsed;
    struct parser parser = { .pmu = request->pmu, .event = &parsed };

    if (request->list) {
        parser.cursor = pfmx_event_span(request->list, index).start;
        parse_event(&parser);
    }

    const struct pfmx_event *event = request->list ? &parsed : &request->events[index];
    struct resolved resolved;

    if (fault == FAULT_MISSING_MASK) {
        add_masks(text, request->pmu, event);
        return;
    }
    if (fault == FAULT_REFUSED) {
        if (event->index == PFMX_BY_NUMBER)
            pfmx_resolve_number(request->pmu, event->config, &resolved);
        else
            pfmx_combine_masks(request->pmu, event, &resolved);
        pfmx_text_add(text, pfmx_notes + resolved.refusal);
        return;
    }
    pfmx_text_add(text, "; give ");
    pfmx_text_decimal(text, parser.least);
    pfmx_text_add(text, " to ");
    pfmx_text_decimal(text, parser.most);
}

enum pfmx_status pfmx_report(const struct request *request, enum fault fault, unsigned index,
                             struct span blamed, struct pfmx_error *error)
{
    if (!error)
        return pfmx_fault_status(fault);

    struct text text = { error->message, sizeof error->message, 0 };
    struct span whole = { NULL, 0 };

    if (index != NO_EVENT && request->list)
        whole = pfmx_event_span(request->list, index);
    if (!blamed.start)
        blamed = whole;
    error->status = pfmx_fault_status(fault);
    error->offset = blamed.start ? (size_t)(blamed.start - request->list) : 0;
    error->length = blamed.length;
    error->culprits = index < PFMX_MAX_EVENTS ? BIT(index) : 0;

    /* The event leads the message, unless the message quotes all of it anyway. */
    if (index != NO_EVENT && (!request->list || whole.length > 0) &&
        !(fault == FAULT_UNKNOWN_EVENT && blamed.length == whole.length)) {
        pfmx_text_event(&text, request, index, MAX_QUOTED);
        pfmx_text_add(&text, ": ");
    }
    for (const char *c = pfmx_fault_message(fault); *c; c++) {
        if (*c == '@') {
            pfmx_text_add(&text, "\"");
            add_typed(&text, blamed, MAX_QUOTED);
            pfmx_text_add(&text, "\"");
        } else if (*c == '#') {
            pfmx_text_add(&text, pfmx_names + request->pmu->name);
        } else {
            pfmx_text_bytes(&text, c, 1);
        }
    }
    if (has_choices(fault))
        add_choices(&text, request, fault, index);
    pfmx_text_finish(&text);
    return error->status;
}
