#define _POSIX_C_SOURCE 200809L

#include "event_list.h"

#include "reader.h"
#include "refusal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Splits text into events, a byte at a time. */
struct scanner {
    struct event_list *list;
    struct pfmx_error *error;
    size_t start;  /* of the event being read, in list->texts */
    bool in_terms; /* within perf's "/.../", where a comma is part of the event */
    bool in_comment, in_group, after_group;
    uint64_t group_line;
};

static bool is_overfull(const struct event_list *list)
{
    return list->is_one_set && list->count > PFMX_MAX_EVENTS;
}

static bool end_event(struct scanner *scanner)
{
    struct event_list *list = scanner->list;

    if (list->texts.length == scanner->start)
        return true;
    if (list->count == MAX_LISTED_EVENTS)
        return set_error(scanner->error, PFMX_E_LIMIT, "more than %d events", MAX_LISTED_EVENTS);
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + PFMX_MAX_EVENTS;
        list->events = resize_array(list->events, list->capacity, sizeof *list->events);
    }
    list->events[list->count++] =
        (struct listed_event){ scanner->start, list->origin,
                               scanner->in_group ? list->group_count : 0 };
    buffer_add_char(&list->texts, '\0');
    scanner->start = list->texts.length;
    scanner->in_terms = false;
    return true;
}

static bool take_brace(struct scanner *scanner, bool opens)
{
    if (opens == scanner->in_group)
        return set_error(scanner->error, PFMX_E_SYNTAX,
                         opens ? "a group cannot hold another \"{\"" : "\"}\" closes no group");
    scanner->in_group = opens;
    scanner->after_group = !opens;
    scanner->list->group_count += opens;
    scanner->group_line = scanner->list->origin.line;
    return true;
}

/* Editors and web pages leave a byte order mark and no-break spaces, which nobody can see. */
static size_t invisible_ending(const char *text, size_t length)
{
    static const char *const invisible[] = { "\xef\xbb\xbf", "\xc2\xa0" };

    for (size_t i = 0; i < COUNT_OF(invisible); i++) {
        size_t size = strlen(invisible[i]);

        if (length >= size && memcmp(text + length - size, invisible[i], size) == 0)
            return size;
    }
    return 0;
}

static bool extend_event(struct scanner *scanner, int c)
{
    struct buffer *texts = &scanner->list->texts;
    size_t length = texts->length - scanner->start;

    if (length == MAX_EVENT_LENGTH)
        return set_error(scanner->error, PFMX_E_LIMIT, "an event is longer than %d bytes",
                         MAX_EVENT_LENGTH);
    buffer_add_char(texts, (char)c);
    scanner->in_terms ^= c == '/';

    size_t blank = c > '~' ? invisible_ending(texts->data + scanner->start, length + 1) : 0;

    if (blank == 0)
        return true;
    texts->length -= blank;
    if (!scanner->in_terms)
        return end_event(scanner);
    buffer_add_char(texts, ' ');
    return true;
}

/* No event holds quotes or semicolons, and lists pasted from code or spreadsheets do. */
static bool is_separator(int c)
{
    return c == ',' || c == ' ' || c == '\t' || c == ';' || c == '"' || c == '\'';
}

static bool scan(struct scanner *scanner, int c)
{
    bool after_group = scanner->after_group;

    if (is_overfull(scanner->list))
        return true;
    scanner->after_group = false;
    if (c == '\0')
        return refuse_nul(scanner->error);
    if (c == '\n' || c == '\r' || c == '#') {
        scanner->in_comment = c == '#';
        return end_event(scanner);
    }
    if (scanner->in_comment)
        return true;
    if (is_separator(c) && !scanner->in_terms)
        return end_event(scanner);
    if (c == '{' || c == '}')
        return end_event(scanner) && take_brace(scanner, c == '{');
    if (c == ':' && after_group)
        return set_error(scanner->error, PFMX_E_SYNTAX,
                         "a group takes no modifiers; put them on each of its events");
    return extend_event(scanner, c);
}

static struct scanner start_scan(struct event_list *list, struct origin origin,
                                 struct pfmx_error *error)
{
    list->origin = origin;
    return (struct scanner){ .list = list, .error = error, .start = list->texts.length };
}

static bool end_scan(struct scanner *scanner)
{
    if (!scanner->in_group || is_overfull(scanner->list))
        return end_event(scanner);
    scanner->list->origin.line = scanner->group_line;
    return set_error(scanner->error, PFMX_E_SYNTAX, "\"{\" has no \"}\"");
}

bool event_list_add_text(struct event_list *list, const char *text, struct origin origin,
                         struct pfmx_error *error)
{
    struct scanner scanner = start_scan(list, origin, error);

    for (; *text; text++)
        if (!scan(&scanner, (unsigned char)*text))
            return false;
    return end_scan(&scanner);
}

static bool refuse_file(struct event_list *list, int failure, struct pfmx_error *error)
{
    list->origin.line = 0;
    return set_error(error, PFMX_E_SYSTEM, "%s", strerror(failure));
}

static bool scan_file(struct scanner *scanner, int fd)
{
    struct reader reader = { .fd = fd };
    size_t size = 0;

    for (int c; !is_overfull(scanner->list) && (c = reader_get(&reader)) != EOF;) {
        if (++size > MAX_INPUT_BYTES)
            return set_error(scanner->error, PFMX_E_LIMIT, "the file is larger than %d MiB",
                             MAX_INPUT_MIB);
        if (!scan(scanner, c))
            return false;
        scanner->list->origin.line += c == '\n';
    }
    return reader.failure ? refuse_file(scanner->list, reader.failure, scanner->error)
                          : end_scan(scanner);
}

/* "-" is standard input. */
static bool add_file(struct event_list *list, const char *path, struct pfmx_error *error)
{
    bool is_input = strcmp(path, "-") == 0;
    struct scanner scanner =
        start_scan(list, (struct origin){ is_input ? "<stdin>" : path, 1 }, error);
    int fd = is_input ? STDIN_FILENO : open(path, O_RDONLY);

    if (fd < 0)
        return refuse_file(list, errno, error);

    bool read = scan_file(&scanner, fd);

    if (!is_input)
        close(fd);
    return read;
}

bool event_list_read(struct event_list *list, const char *path, int argc, char **argv,
                     struct pfmx_error *error)
{
    if (path && !add_file(list, path, error))
        return false;

    struct scanner scanner = start_scan(list, (struct origin){ 0 }, error);

    /* A group may span arguments, as "{a," "b}" does. */
    for (int i = 0; i < argc; i++) {
        for (const char *c = argv[i]; *c; c++)
            if (!scan(&scanner, (unsigned char)*c))
                return false;
        if (!scan(&scanner, '\n'))
            return false;
    }
    return end_scan(&scanner);
}

static void take_path(void *state, size_t row, const char *value)
{
    const char **path = state;

    (void)row;
    if (*path)
        cli_usage_error("given twice");
    *path = value;
}

struct cli_group event_file_group(const char **path)
{
    static const struct cli_option options[] = {
        { "file", 'f', "FILE",
          "read events from FILE (- for standard input), with commas, spaces or lines between them "
          "and # before comments; at most 100000, of 4096 bytes each, in 16 MiB" },
        { 0 },
    };

    return (struct cli_group){ "Options", options, take_path, path };
}

const char *event_list_join(const struct event_list *list, struct buffer *joined)
{
    joined->length = 0;
    for (size_t i = 0; i < list->count && i <= PFMX_MAX_EVENTS; i++) {
        if (i > 0)
            buffer_add_char(joined, ',');
        buffer_add(joined, event_text(list, i));
    }
    return buffer_text(joined);
}

void event_list_clear(struct event_list *list)
{
    list->count = list->texts.length = list->group_count = 0;
}

void event_list_free(struct event_list *list)
{
    free(list->events);
    buffer_free(&list->texts);
    *list = (struct event_list){ 0 };
}
