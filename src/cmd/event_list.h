/*
 * Event lists as people type them, from arguments, files and the lines of --batch: commas, blanks
 * or lines between events, "#" before a comment, and {a,b} for a group.
 */
#ifndef CMD_EVENT_LIST_H
#define CMD_EVENT_LIST_H

#include "buffer.h"
#include "cli.h"

#include <perfmon/pfmx.h>

#define MAX_LISTED_EVENTS 100000
#define MAX_EVENT_LENGTH  PFMX_MAX_TEXT

/* Where some text is from. `file` is NULL for an argument. */
struct origin {
    const char *file;
    uint64_t line; /* 0 for the file as a whole */
};

struct listed_event {
    size_t start; /* see event_text */
    struct origin origin;
    unsigned group; /* 0 outside braces; the groups count from 1 */
};

/* A zeroed list is empty. */
struct event_list {
    struct listed_event *events;
    size_t count, capacity;
    unsigned group_count;
    struct buffer texts;
    struct origin origin; /* how far reading got: after a failure, where the fault is */
    bool is_one_set;      /* reading stops at one event too many, for pfmx_encode to refuse */
};

/* The event as it was typed; valid until the list changes. */
static inline const char *event_text(const struct event_list *list, size_t index)
{
    return list->texts.data + list->events[index].start;
}

/* These append to the list. On failure they fill in *error: pass it to print_refusal. */
bool event_list_add_text(struct event_list *list, const char *text, struct origin origin,
                         struct pfmx_error *error);
/* A command's events: those of `path`, unless it is NULL, and then the arguments. */
bool event_list_read(struct event_list *list, const char *path, int argc, char **argv,
                     struct pfmx_error *error);

/* The option that gives that path. */
struct cli_group event_file_group(const char **path);

/*
 * Put the events into `joined` with commas between them, as pfmx_encode takes them. Of too many for
 * a set it keeps one too many, which is all that pfmx_encode needs to name a conflict.
 */
const char *event_list_join(const struct event_list *list, struct buffer *joined);

/* Empty the list but keep its memory. */
void event_list_clear(struct event_list *list);
void event_list_free(struct event_list *list);

#endif
