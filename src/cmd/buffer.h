/* Text that grows as needed. A zeroed buffer is empty. Running out of memory ends the program. */
#ifndef CMD_BUFFER_H
#define CMD_BUFFER_H

#include "colour.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct buffer {
    char *data; /* not terminated, but by buffer_text */
    size_t length, capacity;
};

/* As realloc for an array, but it never fails. */
void *resize_array(void *array, size_t count, size_t size);

void buffer_grow(struct buffer *buffer, size_t more);

static inline void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length)
{
    if (length >= buffer->capacity - buffer->length)
        buffer_grow(buffer, length);
    memcpy(buffer->data + buffer->length, bytes, length);
    buffer->length += length;
}

static inline void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
    buffer_add_bytes(buffer, &c, 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void buffer_add_spaces(struct buffer *buffer, size_t count);
void buffer_add_decimal(struct buffer *buffer, uint64_t value);
/* As "0x3f24". */
void buffer_add_hex(struct buffer *buffer, uint64_t value);
/* The numbers of the set bits, as "0-3,16"; "none" for an empty set. */
void buffer_add_set(struct buffer *buffer, uint32_t set);

/*
 * Add words to a line that has reached `column`, breaking it at spaces to fit LINE_WIDTH.
 * Further lines start with `indent` spaces. A word is never split.
 */
#define LINE_WIDTH 100
void buffer_add_wrapped(struct buffer *buffer, const char *words, size_t column, size_t indent);

/* Switch to a style, if buffer_flush finds a terminal. buffer_text ends at the first one. */
void buffer_add_style(struct buffer *buffer, enum style style);

/* The terminated text, valid until the buffer changes. */
const char *buffer_text(struct buffer *buffer);

/*
 * Write the text out and free it. It goes through put_printable, so it may hold anything that a
 * user gave. cli_finish notices a failed write.
 */
void buffer_flush(struct buffer *buffer, FILE *stream);
void buffer_free(struct buffer *buffer);

#endif
