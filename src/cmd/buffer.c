#include "buffer.h"

#include "cli.h"
#include "printable.h"

#include <stdarg.h>
#include <stdlib.h>

#define FIRST_CAPACITY 1024

void *resize_array(void *array, size_t count, size_t size)
{
    void *resized = count <= SIZE_MAX / size ? realloc(array, count * size) : NULL;

    if (!resized) {
        fprintf(stderr, "%s: out of memory\n", cli_program);
        exit(EXIT_REFUSED);
    }
    return resized;
}

void buffer_grow(struct buffer *buffer, size_t more)
{
    buffer->capacity = (buffer->capacity ? 2 * buffer->capacity : FIRST_CAPACITY) + more;
    buffer->data = resize_array(buffer->data, buffer->capacity, 1);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length >= buffer->capacity - buffer->length)
        buffer_grow(buffer, length);
    va_start(args, format);
    vsnprintf(buffer->data + buffer->length, length + 1, format, args);
    va_end(args);
    buffer->length += length;
}

void buffer_add_spaces(struct buffer *buffer, size_t count)
{
    if (count >= buffer->capacity - buffer->length)
        buffer_grow(buffer, count);
    memset(buffer->data + buffer->length, ' ', count);
    buffer->length += count;
}

static inline void add_digits(struct buffer *buffer, uint64_t value, unsigned base)
{
    char digits[20], *end = digits + sizeof digits, *first = end;

    do
        *--first = "0123456789abcdef"[value % base];
    while (value /= base);
    buffer_add_bytes(buffer, first, (size_t)(end - first));
}

void buffer_add_decimal(struct buffer *buffer, uint64_t value)
{
    add_digits(buffer, value, 10);
}

void buffer_add_hex(struct buffer *buffer, uint64_t value)
{
    buffer_add(buffer, "0x");
    add_digits(buffer, value, 16);
}

void buffer_add_set(struct buffer *buffer, uint32_t set)
{
    if (!set)
        buffer_add(buffer, "none");
    for (uint64_t rest = set, number = 0; rest;) {
        for (; !(rest & 1); rest >>= 1)
            number++;

        uint64_t first = number;

        for (; rest & 1; rest >>= 1)
            number++;
        buffer_add_decimal(buffer, first);
        if (number - 1 > first) {
            buffer_add_char(buffer, '-');
            buffer_add_decimal(buffer, number - 1);
        }
        if (rest)
            buffer_add_char(buffer, ',');
    }
}

void buffer_add_wrapped(struct buffer *buffer, const char *words, size_t column, size_t indent)
{
    for (const char *next = words; *next;) {
        size_t gap = strspn(next, " "), length = gap + strcspn(next + gap, " ");

        if (next != words && column + length > LINE_WIDTH) {
            buffer_add_char(buffer, '\n');
            buffer_add_spaces(buffer, indent);
            column = indent;
            next += gap;
            length -= gap;
        }
        buffer_add_bytes(buffer, next, length);
        column += length;
        next += length;
    }
}

/* A NUL leads it, which is the one byte that no user's text can hold. */
void buffer_add_style(struct buffer *buffer, enum style style)
{
    buffer_add_bytes(buffer, (char[]){ '\0', (char)style }, 2);
}

const char *buffer_text(struct buffer *buffer)
{
    buffer_add_char(buffer, '\0');
    buffer->length--;
    return buffer->data;
}

void buffer_flush(struct buffer *buffer, FILE *stream)
{
    const char *text = buffer_text(buffer), *end = text + buffer->length;

    for (;; text += 2) {
        put_printable(text, stream);
        text += strlen(text);
        if (text == end)
            break;
        fputs(colour(stream, (enum style)text[1]), stream);
    }
    buffer_free(buffer);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){ 0 };
}
