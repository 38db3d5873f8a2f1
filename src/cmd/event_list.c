#include "event_list.h"

#include "input.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define WORD_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

/* What `scan` looks for: these, line ends, separators, braces and the ends of invisible blanks. */
#define SPECIAL_BYTES NESTING_BYTES "\n\r, \t;\"{}\xbf\xa0"

/* Gathers the words between separators and braces, a byte at a time. */
struct scanner {
    struct event_list *list;
    struct pfmx_error *error;
    struct nesting nesting;
    bool in_comment;
    bool after_brace; /* the word follows a "}" directly */
    size_t length;
    char word[PFMX_MAX_TEXT + 1];
};

bool refuse_nul(struct pfmx_error *error)
{
    return set_error(error, PFMX_E_SYNTAX, "a NUL byte; save the text as UTF-8, not UTF-16");
}

static inline void append(struct event_list *list, const char *bytes, size_t length)
{
    if (length >= list->capacity - list->length) {
        list->capacity = 2 * list->capacity + length + 1;
        list->text = resize_array(list->text, list->capacity, 1);
    }
    memcpy(list->text + list->length, bytes, length);
    list->text[list->length += length] = '\0';
}

static bool ends_in(const struct event_list *list, char c)
{
    return list->length > 0 && list->text[list->length - 1] == c;
}

static void append_piece(struct event_list *list, const char *bytes, size_t length, bool is_apart)
{
    if (is_apart && list->length > 0 && !ends_in(list, '{'))
        append(list, ",", 1);
    if (list->mark_count == list->mark_capacity) {
        list->mark_capacity = 2 * list->mark_capacity + PFMX_MAX_EVENTS;
        list->marks = resize_array(list->marks, list->mark_capacity, sizeof *list->marks);
    }
    list->marks[list->mark_count++] = (struct list_mark){ list->length, list->origin };
    append(list, bytes, length);
}

static bool end_word(struct scanner *scanner)
{
    struct event_list *list = scanner->list;
    size_t length = scanner->length;
    bool is_event = !(scanner->after_brace && scanner->word[0] == ':');

    scanner->length = 0;
    scanner->after_brace = false;
    if (length == 0)
        return true;
    if (is_event && list->count++ == PFMX_MAX_REQUEST_EVENTS)
        return set_error(scanner->error, PFMX_E_LIMIT, "more than %d events",
                         PFMX_MAX_REQUEST_EVENTS);
    append_piece(list, scanner->word, length, is_event);
    /* Terms that lack their closing slash would swallow the next line. */
    list->is_cut = scanner->nesting.in_terms || (list->most && list->count > list->most);
    /* The end of its group is not read, and is not what the user should hear about. */
    if (list->is_cut && !scanner->nesting.in_terms && list->brace_count % 2)
        append(list, "}", 1);
    return true;
}

/* Braces with nothing in them count for as little as two commas do. */
static void drop_opening(struct event_list *list)
{
    list->length = list->marks[--list->mark_count].offset;
    list->length -= ends_in(list, ',');
    list->text[list->length] = '\0';
    list->brace_count--;
}

static bool take_brace(struct scanner *scanner, char brace)
{
    struct event_list *list = scanner->list;

    /* Only a plain word can be a group's name. Anything else is an event that lacks its comma. */
    scanner->word[scanner->length] = '\0';
    if ((brace == '}' || scanner->word[strspn(scanner->word, WORD_BYTES)]) && !end_word(scanner))
        return false;
    if (list->is_cut)
        return true;
    if (brace == '}' && ends_in(list, '{')) {
        drop_opening(list);
        return true;
    }
    scanner->word[scanner->length] = brace;
    append_piece(list, scanner->word, scanner->length + 1, brace == '{');
    scanner->length = 0;
    scanner->after_brace = brace == '}';
    /* No list has more, so there is no need to store endless ones. */
    list->is_cut = ++list->brace_count > 2 * list->count + 1;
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

static bool extend_word(struct scanner *scanner, int c)
{
    if (scanner->length == PFMX_MAX_TEXT)
        return set_error(scanner->error, PFMX_E_LIMIT, "an event is longer than %d bytes",
                         PFMX_MAX_TEXT);
    scanner->word[scanner->length++] = (char)c;
    follow_nesting(&scanner->nesting, c);

    size_t blank =
        c > '~' && !scanner->nesting.quoted ? invisible_ending(scanner->word, scanner->length) : 0;

    if (blank == 0)
        return true;
    scanner->length -= blank;
    if (!scanner->nesting.in_terms)
        return end_word(scanner);
    scanner->word[scanner->length++] = ' ';
    return true;
}

/* Lists that are pasted from code or spreadsheets have quotes and semicolons between events. */
static bool is_separator(int c)
{
    return c == ',' || c == ' ' || c == '\t' || c == ';' || c == '"' || c == '\'';
}

static bool scan(struct scanner *scanner, int c)
{
    if (scanner->list->is_cut)
        return true;
    if (c == '\0')
        return refuse_nul(scanner->error);
    if (c == '\n' || c == '\r' || starts_comment(&scanner->nesting, c)) {
        scanner->in_comment = c == '#';
        return end_word(scanner);
    }
    if (scanner->in_comment)
        return true;
    if (is_separator(c) && !scanner->nesting.in_terms)
        return end_word(scanner);
    if ((c == '{' || c == '}') && !scanner->nesting.in_terms)
        return take_brace(scanner, (char)c);
    return extend_word(scanner, c);
}

/* Most bytes need none of those tests, and go into the word at once. Returns how many did. */
static size_t extend_name(struct scanner *scanner, const char *text)
{
    size_t room = PFMX_MAX_TEXT - scanner->length;
    size_t length = scanner->in_comment || scanner->list->is_cut ? 0 : strcspn(text, SPECIAL_BYTES);

    length = length < room ? length : room;
    memcpy(scanner->word + scanner->length, text, length);
    scanner->length += length;
    return length;
}

/* The word is left unset: clearing it would slow --batch. */
static void start_scan(struct scanner *scanner, struct event_list *list, struct origin origin,
                       struct pfmx_error *error)
{
    memset(scanner, 0, offsetof(struct scanner, word) + 1);
    scanner->list = list;
    scanner->error = error;
    list->origin = origin;
    append(list, "", 0);
}

bool event_list_add_text(struct event_list *list, const char *text, struct origin origin,
                         struct pfmx_error *error)
{
    struct scanner scanner;

    start_scan(&scanner, list, origin, error);
    for (; *(text += extend_name(&scanner, text)); text++)
        if (!scan(&scanner, (unsigned char)*text))
            return false;
    return end_word(&scanner);
}

size_t event_list_end_section(struct event_list *list)
{
    list->is_cut |= list->brace_count % 2;
    return list->length;
}

static bool scan_file(struct scanner *scanner, struct input *file)
{
    size_t size = 0;

    for (int c; !scanner->list->is_cut && (c = input_byte(file)) != EOF;) {
        if (++size > MAX_INPUT_BYTES)
            return set_error(scanner->error, PFMX_E_LIMIT, "the file is larger than %d MiB",
                             MAX_INPUT_MIB);
        if (!scan(scanner, c))
            return false;
        scanner->list->origin.line += c == '\n';
    }
    if (!file->error)
        return end_word(scanner);
    scanner->list->origin.line = 0;
    return set_error(scanner->error, PFMX_E_SYSTEM, "%s", strerror(file->error));
}

static bool add_file(struct event_list *list, const char *path, struct pfmx_error *error)
{
    struct scanner scanner;

    start_scan(&scanner, list, (struct origin){ input_name(path), 1 }, error);

    struct input *file = input_open(path);
    bool read = scan_file(&scanner, file);

    input_close(file);
    return read;
}

bool event_list_read(struct event_list *list, const char *path, int argc, char **argv,
                     struct pfmx_error *error)
{
    bool read = !path || add_file(list, path, error);

    /* Even with no argument: a fault of the whole list is in no file. */
    for (int i = 0; read && i <= argc; i++)
        read = event_list_add_text(list, i < argc ? argv[i] : "", (struct origin){ 0 }, error);
    return read;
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

const char *event_list_piece(const struct event_list *list, struct pfmx_span span)
{
    static char piece[PFMX_MAX_TEXT + 1];

    snprintf(piece, sizeof piece, "%.*s", (int)span.length, list->text + span.offset);
    return piece;
}

struct origin event_list_origin(const struct event_list *list, size_t offset)
{
    for (size_t i = list->mark_count; i-- > 0;)
        if (list->marks[i].offset <= offset)
            return list->marks[i].origin;
    return list->origin;
}

void event_list_clear(struct event_list *list)
{
    list->length = list->count = list->brace_count = list->mark_count = 0;
    list->is_cut = false;
}

void event_list_free(struct event_list *list)
{
    free(list->text);
    free(list->marks);
}
