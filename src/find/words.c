#include "find/words.h"

#include "base/lookup.h"

#include <string.h>

/* Shorter words are found only whole, or "st" would find "stall" and "inst". */
#define MIN_PART 3

static bool is_alphanumeric(char c)
{
    return is_word_byte(c) && c != '_';
}

struct span pfmx_next_word(const char **cursor)
{
    const char *start = *cursor, *end;

    while (*start && !is_alphanumeric(*start))
        start++;
    for (end = start; is_alphanumeric(*end);)
        end++;
    *cursor = end;
    return (struct span){ start, (size_t)(end - start) };
}

/* For letters and digits only, which the case bit cannot confuse. */
static bool same_letters(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if ((a[i] ^ b[i]) & ~0x20)
            return false;
    return true;
}

static bool same_word(struct span a, struct span b)
{
    return a.length == b.length && same_letters(a.start, b.start, a.length);
}

bool pfmx_has_word(const char *name, struct span word)
{
    for (struct span own; (own = pfmx_next_word(&name)).length > 0;)
        if (same_word(own, word))
            return true;
    return false;
}

static bool drop_ending(struct span *word, const char *ending, size_t length)
{
    if (word->length < MIN_PART + length || !same_letters(end_of(*word) - length, ending, length))
        return false;
    word->length -= length;
    return true;
}

/* "misses", "missed" and "miss" have one stem, and so have "cycles" and "cycle". */
static struct span stem_of(struct span word)
{
    if (drop_ending(&word, "ed", 2) || drop_ending(&word, "ing", 3))
        return word;
    if (word.length > MIN_PART && !same_letters(end_of(word) - 2, "ss", 2))
        drop_ending(&word, "s", 1);
    drop_ending(&word, "e", 1);
    return word;
}

static struct span stem_of_row(const struct synonym_row *row)
{
    return stem_of((struct span){ pfmx_search_words + row->word, row->length });
}

static void add_synonym(struct term *term, const struct synonym_row *row)
{
    struct span stem = stem_of_row(row);
    const char *gap = memchr(stem.start, '_', stem.length);
    struct span first = { stem.start, gap ? (size_t)(gap - stem.start) : stem.length };

    if (!same_word(stem, term->stem) && term->synonym_count < MAX_SYNONYMS)
        term->synonyms[term->synonym_count++] =
            (struct synonym){ stem, letters_of(first), row->related ? FIT_RELATED : FIT_SYNONYM,
                              gap };
}

void pfmx_make_term(struct span word, struct term *term)
{
    const struct synonym_row *end = pfmx_synonyms + SYNONYM_COUNT;

    term->stem = stem_of(word);
    term->letters = letters_of(term->stem);
    term->synonym_count = 0;
    for (const struct synonym_row *row = pfmx_synonyms; row < end; row++) {
        if (!same_letters(pfmx_search_words + row->word, word.start, 1) || row->related ||
            !same_word(stem_of_row(row), term->stem))
            continue;
        for (const struct synonym_row *other = pfmx_synonyms; other < end; other++)
            if (other->group == row->group)
                add_synonym(term, other);
    }
}

enum fit pfmx_fit_word(const struct term *term, struct span word, const char **run_end)
{
    struct span stem = stem_of(word);
    size_t length = term->stem.length;

    if (same_word(term->stem, stem))
        return FIT_SAME;
    for (const struct synonym *other = term->synonyms; other < term->synonyms + term->synonym_count;
         other++) {
        if (!other->is_run && same_word(other->stem, stem))
            return other->fit;
        /* The text's terminator ends the comparison. */
        if (other->is_run && same_letters(word.start, other->stem.start, other->stem.length)) {
            *run_end = word.start + other->stem.length;
            return other->fit;
        }
    }
    for (size_t at = 0; length >= MIN_PART && at + length <= word.length; at++)
        if (same_letters(word.start + at, term->stem.start, length))
            return at == 0 ? FIT_START : at + length == stem.length ? FIT_END : FIT_INSIDE;
    return FIT_NONE;
}

enum narrowing pfmx_narrowing(struct span word)
{
    for (size_t i = 0; i < WEIGHED_WORD_COUNT; i++) {
        const struct weighed_word_row *row = &pfmx_weighed_words[i];

        if (same_word(word, (struct span){ pfmx_search_words + row->word, row->length }))
            return row->niche ? NICHE : FILLER;
    }
    return ORDINARY;
}
