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

/* `letters` are from letters_of. A word that lacks one of them cannot fit. */
struct term {
    struct span stem;
    uint32_t letters;
    unsigned synonym_count;
    struct synonym {
        struct span stem;
        uint32_t letters; /* of its first word */
        enum fit fit;
        bool is_run; /* of several words */
    } synonyms[MAX_SYNONYMS];
};

/* The next run of letters and digits, which is empty at the end. The cursor moves past it. */
struct span pfmx_next_word(const char **cursor);

bool pfmx_has_word(const char *name, struct span word);

void pfmx_make_term(struct span word, struct term *term);

/* The letters and digits of a word as a set, in which some share a bit. */
static inline uint32_t letters_of(struct span word)
{
    uint32_t letters = 0;

    for (size_t i = 0; i < word.length; i++)
        letters |= BIT(word.start[i] & 31);
    return letters;
}

/* False for nearly every word that does not fit, at a small part of the cost of pfmx_fit_word. */
static inline bool may_fit(const struct term *term, uint32_t letters)
{
    for (unsigned i = 0; i < term->synonym_count; i++)
        if (!(term->synonyms[i].letters & ~letters))
            return true;
    return !(term->letters & ~letters);
}

/* `word` is part of a string. If the fit takes in the words after it, *run_end is set past them. */
enum fit pfmx_fit_word(const struct term *term, struct span word, const char **run_end);

/* What a word of a name takes off the score when nobody searched for it. */
enum narrowing {
    FILLER = 1,
    ORDINARY = 9,
    NICHE = 24
};

enum narrowing pfmx_narrowing(struct span word);

#endif
