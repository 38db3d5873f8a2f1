#include "refusal.h"

#include "advice.h"
#include "printable.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define INDENT "  "
/* Of a long event: the most bytes shown, and how many of them precede the fault. */
#define MOST_SHOWN (LINE_WIDTH - (sizeof INDENT "......" - 1))
#define LEAD_SHOWN 40

#define MOST_LISTED 12 /* PMUs, or a unit's events, in text */

struct blame {
    struct origin origin; /* the first culprit's */
    bool marked;          /* a part of that event is at fault */
    size_t offset, length;
};

static void print_line(struct text *line)
{
    fputs(INDENT, stderr);
    put_wrapped(stderr, text_close(line), strlen(INDENT), 2 * strlen(INDENT));
    fputc('\n', stderr);
    free(line->data);
}

/* What goes before item `index` of a list in a sentence. */
static const char *joint(size_t index, size_t count, const char *last)
{
    return index == 0 ? "" : index + 1 == count ? last : ", ";
}

static void print_near(const struct suggestions *found)
{
    struct text text;
    FILE *line = text_open(&text);

    fputs("Did you mean ", line);
    for (size_t i = 0; i < found->count; i++)
        fprintf(line, "%s%s", joint(i, found->count, " or "), found->near[i].text);
    fputc('?', line);
    if (found->near[0].is_part)
        fputs(" This processor splits the event, and each of these counts only a part.", line);
    print_line(&text);
}

static void print_elsewhere(const struct suggestions *found)
{
    size_t count = found->elsewhere_count;
    struct text text;
    FILE *line = text_open(&text);

    fputs("As typed, it is an event of ", line);
    for (size_t i = 0; i < count && i < MOST_LISTED; i++)
        fprintf(line, "%s%s", joint(i, count, " and "), info_of(found->elsewhere[i]).name);
    if (count > MOST_LISTED)
        fprintf(line, " and %zu more", count - MOST_LISTED);
    fputc('.', line);
    print_line(&text);
}

static void print_counterpart(const struct pfmx_pmu *unit)
{
    struct pfmx_pmu_info info = info_of(unit);
    struct pfmx_entry entry;
    struct text text;
    FILE *line = text_open(&text);

    fprintf(line, "This processor's unit of that kind is %s", info.name);
    if (info.event_count > MOST_LISTED)
        fprintf(line, "; \"showevtinfo --pmu %s\" lists its events", info.name);
    else
        for (unsigned i = 0; !pfmx_entry_at(unit, NULL, i, PFMX_NO_MASK, &entry); i++)
            fprintf(line, "%s%s", i == 0 ? ", with " : joint(i, info.event_count, " and "),
                    entry.name);
    fputc('.', line);
    print_line(&text);
}

static void suggestions_text(const struct suggestions *found)
{
    if (found->count > 0 && !found->in_message)
        print_near(found);
    if (found->elsewhere_count > 0)
        print_elsewhere(found);
    if (found->kernel_form)
        fputs(INDENT "If this is a tracepoint or a breakpoint, use perf: pfmx encodes neither.\n",
              stderr);
    if (found->counterpart)
        print_counterpart(found->counterpart);
}

static void suggestions_json(struct json *json, const struct suggestions *found)
{
    json_array(json, "suggestions");
    for (size_t i = 0; i < found->count; i++)
        json_string(json, NULL, found->near[i].text);
    json_end_array(json);
    if (found->count > 0 && found->near[0].is_part)
        json_bool(json, "split", true);
    if (found->counterpart)
        json_string(json, "similar_unit", info_of(found->counterpart).name);
    if (found->elsewhere_count == 0)
        return;
    json_array(json, "other_pmus");
    for (size_t i = 0; i < found->elsewhere_count; i++)
        json_string(json, NULL, info_of(found->elsewhere[i]).name);
    json_end_array(json);
}

static const char *culprit_text(const struct refusal *refusal, size_t index)
{
    return event_list_piece(refusal->list, refusal->culprits[index]);
}

static struct origin culprit_origin(const struct refusal *refusal, size_t index)
{
    return event_list_origin(refusal->list, refusal->culprits[index].offset);
}

static struct blame find_blame(const struct refusal *refusal)
{
    const struct pfmx_error *error = refusal->error;
    const struct event_list *list = refusal->list;

    if (!list)
        return (struct blame){ .origin = refusal->origin };
    if (refusal->culprit_count == 0)
        return (struct blame){ .origin = error->length ? event_list_origin(list, error->offset)
                                                       : list->origin };

    struct blame blame = { .origin = culprit_origin(refusal, 0) };
    size_t start = refusal->culprits[0].offset, end = start + refusal->culprits[0].length;

    if (refusal->culprit_count > 1 || error->status == PFMX_E_NO_ASSIGNMENT ||
        error->offset < start || error->offset > end || !(error->offset | error->length))
        return blame;
    blame.marked = true;
    blame.offset = error->offset - start;
    blame.length = error->length < end - error->offset ? error->length : end - error->offset;
    return blame;
}

static void add_keys(struct json *json, const struct refusal *refusal, const struct blame *blame,
                     const struct suggestions *suggestions)
{
    json_string(json, "error", pfmx_status_name(refusal->error->status));
    json_string(json, "message", refusal->error->message);
    json_array(json, "events");
    for (size_t i = 0; i < refusal->culprit_count; i++)
        json_string(json, NULL, culprit_text(refusal, i));
    json_end_array(json);
    suggestions_json(json, suggestions);
    if (blame->marked) {
        json_number(json, "offset", blame->offset);
        json_number(json, "length", blame->length);
    }
    if (blame->origin.file)
        json_string(json, "file", blame->origin.file);
    if (blame->origin.line)
        json_number(json, "line", blame->origin.line);
}

/* Returns the columns that it takes. */
static size_t print_origin(struct origin origin)
{
    char line[32] = ": ";

    if (!origin.file)
        return 0;
    if (origin.line)
        snprintf(line, sizeof line, ":%" PRIu64 ": ", origin.line);
    put_printable(origin.file, stderr);
    fputs(line, stderr);
    return strlen(origin.file) + strlen(line);
}

/* One column for each byte, so that the marks line up. */
static void add_columns(FILE *out, const char *text, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        fputc(text[i] >= ' ' && text[i] <= '~' ? text[i] : '?', out);
}

static void add_marked(FILE *out, const char *text, size_t offset, size_t length)
{
    size_t size = strlen(text);
    size_t from = size > MOST_SHOWN && offset > LEAD_SHOWN ? offset - LEAD_SHOWN : 0;
    size_t to = size - from > MOST_SHOWN ? from + MOST_SHOWN : size;
    const char *lead = from > 0 ? INDENT "..." : INDENT;

    fputs(lead, out);
    add_columns(out, text, from, to);
    fputs(to < size ? "...\n" : "\n", out);
    put_spaces(out, strlen(lead) + offset - from);
    fputs(colour(out, STYLE_FAULT), out);
    fputc('^', out);
    for (size_t i = offset + 1; i < offset + length && i < to; i++)
        fputc('~', out);
    fputs(colour(out, STYLE_PLAIN), out);
    fputc('\n', out);
}

static void print_text(const struct refusal *refusal, const struct blame *blame,
                       const struct suggestions *suggestions)
{
    size_t count = refusal->culprit_count, column = strlen(cli_program) + strlen(": ");
    /* A conflict in a file may be spread over many lines. */
    bool spread = count > 1 && culprit_origin(refusal, count - 1).line != blame->origin.line;

    cli_flush();
    fprintf(stderr, "%s: ", cli_program);
    if (!spread)
        column += print_origin(blame->origin);
    put_wrapped(stderr, refusal->error->message, column, strlen(INDENT));
    fputc('\n', stderr);
    if (blame->marked)
        add_marked(stderr, culprit_text(refusal, 0), blame->offset, blame->length);
    for (size_t i = 0; spread && i < count; i++) {
        fputs(INDENT, stderr);
        print_origin(culprit_origin(refusal, i));
        put_printable(culprit_text(refusal, i), stderr);
        fputc('\n', stderr);
    }
    suggestions_text(suggestions);
}

/* With no `json`, as text. */
static void explain(struct json *json, struct refusal refusal)
{
    struct blame blame = find_blame(&refusal);
    struct pfmx_error error;
    struct suggestions suggestions;

    advise(&refusal, &suggestions, &error);
    refusal.error = &error;
    if (json)
        add_keys(json, &refusal, &blame, &suggestions);
    else
        print_text(&refusal, &blame, &suggestions);
}

void add_refusal(struct json *json, const struct refusal *refusal)
{
    explain(json, *refusal);
}

int print_refusal(const struct refusal *refusal)
{
    if (refusal->json) {
        struct json json = { 0 };

        json_object(&json, NULL);
        add_refusal(&json, refusal);
        json_end_object(&json);
    } else {
        explain(NULL, *refusal);
    }
    return EXIT_REFUSED;
}
