/* Whether a known name is a repair of a typed one, rather than the name of something else. */
#ifndef PFMX_FIND_MEANING_H
#define PFMX_FIND_MEANING_H

#include "base/lookup.h"
#include "find/shortlist.h"

/* Every number in `typed` is in `known` too, in the same order. */
bool pfmx_keeps_numbers(struct span typed, const char *known);

/* The latest answers to whether names have a word, since each takes a pass over a table. */
struct glossary {
    unsigned count; /* of all that were added; each new one replaces the oldest */
    struct gloss {
        const struct pfmx_pmu *pmu; /* NULL for the events of all units */
        bool has_word;
        char word[MAX_SUGGESTED];
    } glosses[12];
};

struct comparison {
    const struct pfmx_pmu *pmu;
    struct glossary *glossary;
    bool is_spelt_right; /* some other PMU takes the typed name, so none of its words is a slip */
    bool in_any_order;
};

/*
 * Each typed number and word is in the known name too. A word may gain letters, or be another form
 * of the same word. It may lose or change letters only if it is no word of the PMU's names, so that
 * LOAD never becomes STORE, nor ITLB DTLB. The name gains no negation.
 */
bool pfmx_keeps_meaning(const struct comparison *how, struct span typed, const char *known);

/* Whether `known` is `typed` followed by numbered words alone, as in UNC_M_CAS_COUNT_SCH0. */
bool pfmx_is_part(struct span typed, const char *known);

/* The one modifier that a word can be a slip or a long form of, as it is spelt; or NULL. */
const char *pfmx_meant_modifier(const struct pfmx_pmu *pmu, struct span typed, unsigned *distance);

#endif
