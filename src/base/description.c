#include "base/table.h"

#include <string.h>

/* Each word is followed by a space. Returns the end. */
static char *spell(unsigned sentence, char *out)
{
    const uint8_t *next = &pfmx_sentences[(size_t)sentence * SENTENCE_STEP];

    for (unsigned word; (word = *next++);) {
        if (word >= SHORT_NUMBERS)
            word = SHORT_NUMBERS + (word - SHORT_NUMBERS) * 256 + *next++;

        size_t start = pfmx_word_ends[word - 1], length = pfmx_word_ends[word] - start;

        memcpy(out, pfmx_words + start, length);
        out += length;
        *out++ = ' ';
    }
    return out;
}

size_t pfmx_spell_description(unsigned description, char text[MAX_DESCRIPTION + 1])
{
    const struct description *row = &pfmx_descriptions[description];
    char *end = spell(row->tail, spell(row->head, text));

    if (end > text)
        end--;
    *end = '\0';
    return (size_t)(end - text);
}
