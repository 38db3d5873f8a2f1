#include "find/words.h"

#include "base/bits.h"
#include "base/lookup.h"

#include <string.h>

/* Shorter words are found only whole, or "st" would find "stall" and "inst". */
#define MIN_PART 3

/*
 * The vendors' words for one thing, a group to a line. Those after a > are only related: a word
 * before it finds them, but not the other way round. One with underscores is a run of words.
 */
static const char vocabulary[] = "branch br brn\n"
                                 "mispredict misprediction misp mispred missp mis_pred\n"
                                 "predict prediction pred\n"
                                 "miss refill lmiss > mis misp fill\n"
                                 "instruction inst instr insn\n"
                                 "load ld > read rd\n"
                                 "store st > write wr rfo\n"
                                 "read rd\n"
                                 "write wr\n"
                                 "writeback wb\n"
                                 "cycle cyc clk clock\n"
                                 "retire ret\n"
                                 "reference ref access > request rqsts\n"
                                 "request rqsts req\n"
                                 "prefetch pf pref hwpf swpf prf\n"
                                 "memory mem\n"
                                 "llc l3 ll l3d last_level\n"
                                 "dtlb d_tlb l1d_tlb l2d_tlb\n"
                                 "itlb i_tlb l1i_tlb\n"
                                 "l2 l2d\n"
                                 "l1 l1d > l1i dc dcache\n"
                                 "dcache l1d dc\n"
                                 "icache l1i ic\n"
                                 "cache > l1d l1i l2 l3 llc\n"
                                 "flop fp_arith fp_ops fp_comp_ops fp_ret_sse_avx_ops > fp vfp\n"
                                 "float fp fpu\n"
                                 "vector simd vec > sse avx ase sve\n"
                                 "divide division divider div\n"
                                 "multiply mul\n"
                                 "uop > op\n"
                                 "interrupt irq\n"
                                 "conditional cond\n"
                                 "indirect ind\n"
                                 "speculative spec\n"
                                 "frontend fe\n"
                                 "backend be\n";

/* Words of names that narrow an event down less than most do, or more. */
static const struct {
    char word[10];
    uint8_t narrowing;
} weighed_words[] = {
    { "all", FILLER },    { "any", FILLER },    { "total", FILLER },     { "retired", FILLER },
    { "inst", FILLER },   { "p", FILLER },      { "in", FILLER },        { "cache", FILLER },
    { "rqsts", FILLER },  { "req", FILLER },    { "stat", FILLER },      { "miss", FILLER },
    { "misses", FILLER }, { "walk", FILLER },   { "completed", FILLER }, { "flush", NICHE },
    { "assist", NICHE },  { "assists", NICHE }, { "pf", NICHE },         { "snoop", NICHE },
    { "ear", NICHE },
};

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

static bool drop_ending(struct span *word, const char *ending, size_t length)
{
    if (word->length < MIN_PART + length || !same_letters(end_of(*word) - length, ending, length))
        return false;
    word->length -= length;
    return true;
}

/* "misses", "missed" and "miss" have one stem, and so have "cycles" and "cycle". */
struct span pfmx_stem(struct span word)
{
    if (drop_ending(&word, "ed", 2) || drop_ending(&word, "ing", 3))
        return word;
    if (word.length > MIN_PART && !same_letters(end_of(word) - 2, "ss", 2))
        drop_ending(&word, "s", 1);
    drop_ending(&word, "e", 1);
    return word;
}

/* The synonyms of one line, if the term is among those before its >. */
static void add_group(struct term *term, const char *line)
{
    unsigned count = term->synonym_count;
    enum fit fit = FIT_SYNONYM;
    bool is_member = false;

    while (*line != '\n') {
        if (line[1] == '>')
            fit = FIT_RELATED;

        struct span word = word_at(pfmx_next_word(&line).start), stem = pfmx_stem(word);

        line = end_of(word);

        if (same_word(stem, term->stem))
            is_member |= fit == FIT_SYNONYM;
        else if (count < MAX_SYNONYMS)
            term->synonyms[count++] =
                (struct synonym){ stem, fit, memchr(word.start, '_', word.length) };
    }
    if (is_member)
        term->synonym_count = count;
}

void pfmx_make_term(struct span word, struct term *term)
{
    term->stem = pfmx_stem(word);
    term->synonym_count = 0;
    for (const char *line = vocabulary; *line; line++) {
        add_group(term, line);
        while (*line != '\n')
            line++;
    }
}

enum fit pfmx_fit_word(const struct term *term, struct span word, struct span stem,
                       const char **run_end)
{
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
    for (size_t i = 0; word.length < sizeof weighed_words[0].word && i < COUNT_OF(weighed_words);
         i++)
        if (!weighed_words[i].word[word.length] &&
            same_letters(weighed_words[i].word, word.start, word.length))
            return weighed_words[i].narrowing;
    return ORDINARY;
}
