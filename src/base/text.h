/* Reads pieces of a caller's text, and builds text in a caller's buffer, without stdio. */
#ifndef PFMX_BASE_TEXT_H
#define PFMX_BASE_TEXT_H

#include "base/bits.h"

#include <perfmon/pfmx_request.h>

/* A part of a text. */
struct span {
    const char *start;
    size_t length;
};

static inline const char *end_of(struct span span)
{
    return span.start + span.length;
}

static inline bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline const char *after_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

/* The text from `start` to `end`, without the blanks around it. */
struct span pfmx_trimmed(const char *start, const char *end);

/* Where a part stands in its text, and the reverse. A part that is nowhere has a NULL start. */
static inline struct pfmx_span place_of_span(const char *text, struct span span)
{
    return (struct pfmx_span){ span.start ? (size_t)(span.start - text) : 0, span.length };
}

static inline struct span span_at_place(const char *text, struct pfmx_span place)
{
    return text && place.length ? (struct span){ text + place.offset, place.length }
                                : (struct span){ NULL, 0 };
}

/* In ASCII, whatever the locale. */
static inline char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char upper_case(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

static inline bool starts_with_0x(const char *text)
{
    return text[0] == '0' && lower_case(text[1]) == 'x';
}

/* Whether any text equals a name, ignoring ASCII case in any locale. */
bool pfmx_spells(struct span text, const char *name);

/* Digits of a base up to 16; false if there are none, others, or more than 64 bits. */
bool pfmx_read_digits(struct span digits, unsigned base, uint64_t *value);

/* `length` goes on counting past `size`, but nothing is written there. */
struct text {
    char *buffer;
    size_t size, length;
};

static inline void text_char(struct text *text, char c)
{
    if (text->length + 1 < text->size)
        text->buffer[text->length] = c;
    text->length++;
}

void pfmx_text_bytes(struct text *text, const char *bytes, size_t length);
void pfmx_text_add(struct text *text, const char *string);
/* As printable ASCII, and cut short with "..." past `limit` bytes. */
RARE void pfmx_text_typed(struct text *text, struct span typed, size_t limit);
RARE void pfmx_text_decimal(struct text *text, uint64_t value);
/* Lower case, with no prefix. */
void pfmx_text_hex(struct text *text, uint64_t value);
/* rHEX, with a 0 before digits that are all letters, lest they be read as a word. */
void pfmx_text_raw_code(struct text *text, uint64_t config);
/* What goes before item `index` of `count` in an English list. */
RARE void pfmx_text_separator(struct text *text, unsigned index, unsigned count);

/* Terminate the text, or empty it if it did not fit. Returns its whole length. */
size_t pfmx_text_finish(struct text *text);

#endif
