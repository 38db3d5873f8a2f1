/* Spells out descriptions, which gen/sentences.py stores as the numbers of their words. */
#include "base/table.h"

#include <string.h>

/* Each word is followed by a space. Returns the end. */
static char *spell(unsigned sentence, char *out)
{
    const uint8_t *next = &pfmx_sentences[(size_t)sentence * SENTENCE_STEP];
    unsigned number;

    while ((number = *next++) >= FIRST_WORD) {
        if (number >= SHORT_NUMBERS)
            number = SHORT_NUMBERS + (number - SHORT_NUMBERS) * 256 + *next++;

        const uint16_t *offsets = &pfmx_word_offsets[number - FIRST_WORD];
        size_t length = (size_t)(offsets[1] - offsets[0]);

        memcpy(out, pfmx_words + offsets[0], length);
        out += length;
        *out++ = ' ';
    }
    if (number > 0) {
        out[-1] = SENTENCE_STOPS[number - 1];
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
