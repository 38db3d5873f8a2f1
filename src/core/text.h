/* Builds text in a caller's buffer, without stdio. */
#ifndef PFMX_CORE_TEXT_H
#define PFMX_CORE_TEXT_H

#include "core/bits.h"

#include <stddef.h>

/* `length` goes on counting past `size`, but nothing is written there. */
struct text {
    char *buffer;
    size_t size, length;
};

void pfmx_text_bytes(struct text *text, const char *bytes, size_t length);
void pfmx_text_add(struct text *text, const char *string);
RARE void pfmx_text_decimal(struct text *text, uint32_t value);
/* Lower case, with no prefix. */
void pfmx_text_hex(struct text *text, uint64_t value);
/* rHEX, with a 0 before digits that are all letters, lest they be read as a word. */
void pfmx_text_raw_code(struct text *text, uint64_t config);
/* What goes before item `index` of `count` in an English list. */
RARE void pfmx_text_separator(struct text *text, unsigned index, unsigned count);

/* Terminate the text, or empty it if it did not fit. Returns its whole length. */
size_t pfmx_text_finish(struct text *text);

#endif
