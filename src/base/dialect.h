/*
 * A dialect is libpfm4's names for one PMU's events, with its groups of masks and its defaults.
 * The engine has those that add to a PMU's table; the drop-in has all, in pools of its own.
 */
#ifndef PFMX_BASE_DIALECT_H
#define PFMX_BASE_DIALECT_H

#include "base/lookup.h"

/* A mask, or what an event has in common with one. */
struct word_row {
    struct pooled_name name;
    unsigned meaning : 24; /* unless 0, it is an alias of that text, in the pool of names */
    unsigned group : 8;
    uint64_t select;
    uint32_t description; /* only the drop-in has these */
    uint16_t values;      /* two: its extra register, and the select's bits that it holds at 0 */
    uint16_t traits;      /* NAME_ */
};

/* An event. */
struct term_row {
    struct word_row own;
    uint32_t masks; /* first of the words */
    uint16_t mask_count;
    uint16_t twin;      /* the event of the PMU's table whose masks it takes too, or NOT_FOUND */
    uint16_t defaults;  /* values: its default masks by group, then each fill's field and bits */
    uint16_t modifiers; /* one value: the drop-in's set of them */
    uint8_t default_count, fill_count;
    uint8_t needed_groups;
    uint8_t linux_event; /* Linux's number for a NetBurst event, or the type of one of perf's */
};

struct dialect {
    struct name_index index;
    uint32_t terms;
    uint16_t term_count;
    bool fits_msrs; /* an offcore value takes the code of an MSR that can hold it */
};

struct dialect_pools {
    const char *names;
    const uint16_t *slots;
    const struct term_row *terms;
    const struct word_row *words;
    const uint64_t *values;
};

#pragma GCC visibility push(hidden)
extern const struct dialect pfmx_dialects[];
extern const struct term_row pfmx_dialect_terms[];
extern const struct word_row pfmx_dialect_words[];
extern const uint64_t pfmx_dialect_values[];
#pragma GCC visibility pop

/* As pfmx_match_event. */
static inline unsigned match_term(const struct dialect_pools *pools, const struct dialect *dialect,
                                  const char **cursor, const char *last)
{
    const struct named_rows rows = { pools->names,
                                     pools->slots,
                                     &pools->terms[dialect->terms],
                                     sizeof(struct term_row),
                                     dialect->term_count,
                                     0 };

    return pfmx_match_row(&dialect->index, &rows, cursor, last);
}

/* Likewise one of an event's masks. */
static inline unsigned match_word(const struct dialect_pools *pools, const struct dialect *dialect,
                                  unsigned event, const char **cursor, const char *last)
{
    const struct term_row *term = &pools->terms[dialect->terms + event];
    const struct named_rows rows = {
        pools->names,     pools->slots, &pools->words[term->masks], sizeof(struct word_row),
        term->mask_count, event + 1
    };

    return pfmx_match_row(&dialect->index, &rows, cursor, last);
}

#endif
