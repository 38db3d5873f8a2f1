/* How well a word of a search fits a word of a name or description. */
#ifndef PFMX_FIND_WORDS_H
#define PFMX_FIND_WORDS_H

#include "base/text.h"
#include "generated.h"

/* In percent. */
enum fit {
    FIT_NONE = 0,
    FIT_INSIDE = 55,
    FIT_RELATED = 70,
    FIT_START = 75,
    FIT_END = 90, /* as "tlb" in "DTLB" */
    FIT_SYNONYM = 95,
    FIT_SAME = 100
};

struct term {
    struct span stem;
    unsigned synonym_count;
    struct synonym {
        struct span stem;
        enum fit fit;
        bool is_run; /* of several words */
    } synonyms[MAX_SYNONYMS];
};

/* The next run of letters and digits, which is empty at the end. The cursor moves past it. */
struct span pfmx_next_word(const char **cursor);

/* A word without the ending of its plural or tense. */
struct span pfmx_stem(struct span word);

void pfmx_make_term(struct span word, struct term *term);

/* `word` is part of a string. If the fit takes in the words after it, *run_end is set past them. */
enum fit pfmx_fit_word(const struct term *term, struct span word, struct span stem,
                       const char **run_end);

/* What a word of a name takes off the score when nobody searched for it. */
enum narrowing {
    FILLER = 1,
    ORDINARY = 9,
    NICHE = 24
};

enum narrowing pfmx_narrowing(struct span word);

#endif
