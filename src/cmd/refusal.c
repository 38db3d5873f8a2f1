#include "refusal.h"

#include "cli.h"
#include "json.h"
#include "suggestions.h"

#include <stdarg.h>

#define INDENT "  "
/* Of a long event: the most bytes shown, and how many of them precede the fault. */
#define MOST_SHOWN (LINE_WIDTH - (sizeof INDENT "......" - 1))
#define LEAD_SHOWN 40

/* The events that are to blame, as indexes of the list. */
struct blame {
    size_t events[PFMX_MAX_EVENTS], count;
    struct origin origin; /* the first one's */
    bool marked;          /* a part of the first one is at fault */
    size_t offset, length;
};

bool set_error(struct pfmx_error *error, enum pfmx_status status, const char *format, ...)
{
    va_list arguments;

    *error = (struct pfmx_error){ .status = status };
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool refuse_nul(struct pfmx_error *error)
{
    return set_error(error, PFMX_E_SYNTAX, "a NUL byte; save the text as UTF-8, not UTF-16");
}

static struct blame find_blame(const struct refusal *refusal)
{
    const struct pfmx_error *error = refusal->error;
    const struct event_list *list = refusal->list;
    struct blame blame = { 0 };

    if (!list)
        return blame;
    for (size_t i = 0; i < PFMX_MAX_EVENTS && refusal->first + i < list->count; i++)
        if (error->culprits >> i & 1)
            blame.events[blame.count++] = refusal->first + i;
    blame.origin = blame.count ? list->events[blame.events[0]].origin : list->origin;
    if (blame.count != 1 || error->status == PFMX_E_NO_ASSIGNMENT)
        return blame;

    size_t start = list->events[blame.events[0]].start - list->events[refusal->first].start;
    size_t length = strlen(event_text(list, blame.events[0]));

    if (error->offset < start || error->offset > start + length || !(error->offset | error->length))
        return blame;
    blame.marked = true;
    blame.offset = error->offset - start;
    blame.length = error->length < length - blame.offset ? error->length : length - blame.offset;
    return blame;
}

static void print_json(const struct refusal *refusal, const struct blame *blame,
                       const struct suggestions *suggestions)
{
    struct json json = { 0 };

    json_object(&json, NULL);
    json_string(&json, "error", pfmx_status_name(refusal->error->status));
    json_string(&json, "message", refusal->error->message);
    json_array(&json, "events");
    for (size_t i = 0; i < blame->count; i++)
        json_string(&json, NULL, event_text(refusal->list, blame->events[i]));
    json_end_array(&json);
    suggestions_json(&json, suggestions);
    if (blame->marked) {
        json_number(&json, "offset", blame->offset);
        json_number(&json, "length", blame->length);
    }
    if (blame->origin.file)
        json_string(&json, "file", blame->origin.file);
    if (blame->origin.line)
        json_number(&json, "line", blame->origin.line);
    json_end_object(&json);
}

static void add_origin(struct buffer *out, struct origin origin)
{
    if (!origin.file)
        return;
    buffer_add(out, origin.file);
    if (origin.line) {
        buffer_add_char(out, ':');
        buffer_add_decimal(out, origin.line);
    }
    buffer_add(out, ": ");
}

/* One column for each byte, so that the marks line up. */
static void add_columns(struct buffer *out, const char *text, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        buffer_add_char(out, text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
}

static void add_marked(struct buffer *out, const char *text, size_t offset, size_t length)
{
    size_t size = strlen(text);
    size_t from = size > MOST_SHOWN && offset > LEAD_SHOWN ? offset - LEAD_SHOWN : 0;
    size_t to = size - from > MOST_SHOWN ? from + MOST_SHOWN : size;
    const char *lead = from > 0 ? INDENT "..." : INDENT;

    buffer_add(out, lead);
    add_columns(out, text, from, to);
    buffer_add(out, to < size ? "...\n" : "\n");
    buffer_add_spaces(out, strlen(lead) + offset - from);
    buffer_add_style(out, STYLE_FAULT);
    buffer_add_char(out, '^');
    for (size_t i = offset + 1; i < offset + length && i < to; i++)
        buffer_add_char(out, '~');
    buffer_add_style(out, STYLE_PLAIN);
    buffer_add_char(out, '\n');
}

/* A conflict in a file may be spread over many lines. */
static void add_culprit_lines(struct buffer *out, const struct event_list *list,
                              const struct blame *blame)
{
    for (size_t i = 0; i < blame->count; i++) {
        struct origin origin = list->events[blame->events[i]].origin;
        const char *text = event_text(list, blame->events[i]);

        buffer_add(out, INDENT);
        add_origin(out, origin);
        buffer_add(out, text);
        buffer_add_char(out, '\n');
    }
}

static void print_text(const struct refusal *refusal, const struct blame *blame,
                       const struct suggestions *suggestions)
{
    const struct event_list *list = refusal->list;
    struct buffer out = { 0 };
    bool spread = blame->count > 1 &&
                  list->events[blame->events[blame->count - 1]].origin.line != blame->origin.line;

    buffer_add(&out, cli_program);
    buffer_add(&out, ": ");
    if (!spread)
        add_origin(&out, blame->origin);
    buffer_add_wrapped(&out, refusal->error->message, out.length, strlen(INDENT));
    buffer_add_char(&out, '\n');
    if (blame->marked)
        add_marked(&out, event_text(list, blame->events[0]), blame->offset, blame->length);
    if (spread)
        add_culprit_lines(&out, list, blame);
    suggestions_text(&out, suggestions);
    fflush(stdout);
    buffer_flush(&out, stderr);
}

int print_refusal(const struct refusal *refusal)
{
    struct blame blame = find_blame(refusal);
    struct suggestions suggestions;

    find_suggestions(refusal,
                     blame.count == 1 ? event_text(refusal->list, blame.events[0]) : refusal->name,
                     &suggestions);
    if (refusal->json)
        print_json(refusal, &blame, &suggestions);
    else
        print_text(refusal, &blame, &suggestions);
    return EXIT_REFUSED;
}
