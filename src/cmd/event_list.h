/*
 * Event lists as people type them, from arguments, files and the lines of --batch: commas, blanks
 * or lines between events, and "#" before a comment. They become the library's list, which has
 * only commas. What braces and events mean is the library's to say.
 */
#ifndef CMD_EVENT_LIST_H
#define CMD_EVENT_LIST_H

#include "cli.h"

#include <perfmon/pfmx_request.h>

/* Where some text is from. `file` is NULL for an argument. */
struct origin {
    const char *file;
    uint64_t line; /* 0 for the file as a whole */
};

/* The list's text from this offset on has this origin. */
struct list_mark {
    size_t offset;
    struct origin origin;
};

/* A zeroed list is empty. */
struct event_list {
    char *text; /* terminated, once something was added */
    size_t length, capacity;
    size_t count, brace_count;
    struct list_mark *marks;
    size_t mark_count, mark_capacity;
    struct origin origin; /* how far reading got: after a failure, where the fault is */
    size_t most;          /* unless 0, reading stops at one event more, for the library to refuse */
    bool is_cut;          /* reading has stopped at something that the library refuses */
};

/* Within perf's "/.../", separators are part of the event; within its quotes, so is a "#". */
struct nesting {
    bool in_terms, quoted;
};

/* The only bytes that the next two functions look for. */
#define NESTING_BYTES "/'#"

static inline void follow_nesting(struct nesting *nesting, int c)
{
    nesting->quoted ^= nesting->in_terms && c == '\'';
    nesting->in_terms ^= !nesting->quoted && c == '/';
}

static inline bool starts_comment(const struct nesting *nesting, int c)
{
    return c == '#' && !nesting->quoted;
}

/* These append to the list. On failure they fill in *error: pass it to print_refusal. */
bool event_list_add_text(struct event_list *list, const char *text, struct origin origin,
                         struct pfmx_error *error);
/* A command's events: those of `path`, unless it is NULL, and then the arguments. */
bool event_list_read(struct event_list *list, const char *path, int argc, char **argv,
                     struct pfmx_error *error);

/* Keep a group that is still open from taking in later events. Returns the length so far. */
size_t event_list_end_section(struct event_list *list);

/* The option that gives that path. */
struct cli_group event_file_group(const char **path);

/* The error for a NUL byte in text. Returns false. */
bool refuse_nul(struct pfmx_error *error);

/* A piece of the text, valid until the next call. */
const char *event_list_piece(const struct event_list *list, struct pfmx_span span);
struct origin event_list_origin(const struct event_list *list, size_t offset);

/* Empty the list but keep its memory. */
void event_list_clear(struct event_list *list);
void event_list_free(struct event_list *list);

#endif
