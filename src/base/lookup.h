/* Finds events, masks, modifiers and PMUs by name, ignoring case. */
#ifndef PFMX_BASE_LOOKUP_H
#define PFMX_BASE_LOOKUP_H

#include "base/table.h"
#include "base/text.h"

#define NOT_FOUND 0xffffu

static inline bool is_word_byte(char c)
{
    return pfmx_word_bytes[(unsigned char)c];
}

static inline bool is_separator(char c)
{
    return c == '.' || c == ':';
}

static inline struct span word_at(const char *text)
{
    const char *end = text;

    while (is_word_byte(*end))
        end++;
    return (struct span){ text, (size_t)(end - text) };
}

/* Word bytes and hyphens, as in the names of PMUs and the portable events. */
struct span pfmx_hyphenated_at(const char *text);

/*
 * Where the last eight bytes of a string start, its terminator included; NULL if it has fewer.
 * With it the string is read eight bytes at a time, yet never past its end. NULL is always safe.
 */
static inline const char *last_eight(const char *text, size_t length)
{
    return length >= 7 ? text + length - 7 : NULL;
}

/*
 * Match an event's name at *cursor, and move past it. `last` is from last_eight. This is one probe
 * of the perfect hash that gen/hashing.py builds.
 */
unsigned pfmx_match_event(const struct pfmx_pmu *pmu, const char **cursor, const char *last);

/*
 * Match the longest name of a mask likewise. A word before = is no mask. `first` says that the
 * event has no mask yet; only then can a request and a response name a listed pair.
 */
unsigned pfmx_match_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor,
                         const char *last, bool first);

/* Whether the text starts as a part of an offcore mask does: with request= or response=. */
RARE bool pfmx_starts_part(const char *text);

struct pooled_name {
    unsigned offset : 24;
    unsigned length : 8;
};

/* Rows of any type that starts with a struct pooled_name. */
struct named_rows {
    const char *names;
    const uint16_t *slots;
    const void *first;
    size_t size; /* of one */
    unsigned count;
    unsigned owner; /* as the index knows them: 0 for events, and 1 + its event for masks */
};

/* Match the name of one of those likewise. It may have hyphens. */
unsigned pfmx_match_row(const struct name_index *index, const struct named_rows *rows,
                        const char **cursor, const char *last);

const struct pfmx_pmu *pfmx_find_pmu(struct span name);

/* Which of the PMU's folders in Linux this is, or NOT_FOUND. */
unsigned pfmx_find_folder(const struct pfmx_pmu *pmu, struct span name);

/* In place of 1 + a box's number: the unit has no box with that number. */
#define NO_SUCH_BOX 0xffffu

/* Whether this is one of a unit's names or folders. *box gets 1 + the box that it names, or 0. */
bool pfmx_names_unit(const struct pfmx_pmu *pmu, struct span typed, bool as_folder, unsigned *box);

const struct pfmx_pmu *pfmx_find_unit(struct span name, unsigned *box);

/* Whether the word before "::" names the PMU. For a unit, *box is set as by pfmx_names_unit. */
RARE bool pfmx_is_own_prefix(const struct pfmx_pmu *pmu, struct span prefix, unsigned *box);

/* MOD_COUNT if no core PMU has such a modifier. `glued` asks for one that a number follows. */
enum modifier pfmx_find_spelling(struct span name, bool glued);

/* The same, but the names that start at this row of pfmx_own_spellings come first. */
enum modifier pfmx_find_spelt(unsigned own_spellings, struct span name);

static inline enum modifier pfmx_find_modifier(const struct pfmx_pmu *pmu, struct span name)
{
    return pfmx_find_spelt(pmu->spellings, name);
}

#endif
