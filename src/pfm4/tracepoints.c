/* Linux's tracepoints. Their names are handed out as static strings, so the lists are kept. */
#define _DEFAULT_SOURCE

#include "pfm4/pfm4.h"

#include "host/file.h"

#include <dirent.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* As many subsystems as indexes have room for beside perf's own events. */
#define MAX_ENTRIES (BIT(PFM4_ROW_BITS) - 256)

/* The folders in a folder. */
struct listing {
    char *path;
    struct dirent **entries;
    unsigned count;
    struct listing *_Atomic below[]; /* for each entry, once it has been read */
};

static struct listing *_Atomic subsystems;

static int is_named_folder(const struct dirent *entry)
{
    return entry->d_type == DT_DIR && *end_of(pfmx_hyphenated_at(entry->d_name)) == '\0';
}

static void discard(char *path, struct dirent **entries, int count)
{
    while (count > 0)
        free(entries[--count]);
    free(entries);
    free(path);
}

/* A folder that cannot be read is empty. NULL for want of memory. */
static const struct listing *read_once(struct listing *_Atomic *place, const char *parent,
                                       const char *name)
{
    struct listing *listing = atomic_load(place), *rival = NULL;

    if (listing)
        return listing;

    size_t size = strlen(parent) + strlen(name) + 2;
    char *path = malloc(size);
    struct dirent **entries = NULL;

    if (!path)
        return NULL;
    snprintf(path, size, "%s/%s", parent, name);

    int count = scandir(path, &entries, is_named_folder, alphasort);
    unsigned kept = count < 0 ? 0 : (unsigned)count;

    if ((listing = calloc(1, sizeof *listing + kept * sizeof *listing->below))) {
        listing->path = path;
        listing->entries = entries;
        listing->count = kept < MAX_ENTRIES ? kept : MAX_ENTRIES;
        if (atomic_compare_exchange_strong(place, &rival, listing))
            return listing;
    }
    discard(path, entries, count);
    free(listing);
    return rival;
}

static const struct listing *listing_of(unsigned subsystem)
{
    struct listing *top = atomic_load(&subsystems);

    if (!top) {
        char path[PATH_MAX];

        snprintf(path, sizeof path, "%s/sys/kernel/tracing/events", pfm4_state.root);
        read_once(&subsystems, pfm4_state.root,
                  access(path, R_OK) == 0 ? "sys/kernel/tracing/events"
                                          : "sys/kernel/debug/tracing/events");
        top = atomic_load(&subsystems);
    }
    if (!top || subsystem == SUBSYSTEMS)
        return top;
    return read_once(&top->below[subsystem], top->path, top->entries[subsystem]->d_name);
}

unsigned pfm4_trace_count(unsigned subsystem)
{
    const struct listing *listing = listing_of(subsystem);

    return listing ? listing->count : 0;
}

const char *pfm4_trace_name(unsigned subsystem, unsigned position)
{
    return listing_of(subsystem)->entries[position]->d_name;
}

unsigned pfm4_match_trace(unsigned subsystem, const char **cursor)
{
    const struct listing *listing = listing_of(subsystem);
    struct span word = pfmx_hyphenated_at(*cursor);

    for (unsigned i = 0; listing && i < listing->count; i++) {
        if (pfmx_spells(word, listing->entries[i]->d_name)) {
            *cursor = end_of(word);
            return i;
        }
    }
    return NOT_FOUND;
}

bool pfm4_read_trace_id(unsigned subsystem, unsigned tracepoint, uint64_t *id)
{
    char path[PATH_MAX], text[32];

    snprintf(path, sizeof path, "%s/%s/id", listing_of(subsystem)->path,
             pfm4_trace_name(subsystem, tracepoint));
    return pfmx_read_text_file(path, text, sizeof text) && pfmx_read_digits(word_at(text), 10, id);
}
