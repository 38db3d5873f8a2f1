#define _POSIX_C_SOURCE 200809L

#include "text.h"

#include "printable.h"

#include <err.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void check_memory(bool enough)
{
    if (!enough)
        errx(EXIT_FAILURE, "out of memory");
}

void *resize_array(void *array, size_t count, size_t size)
{
    void *resized = count <= SIZE_MAX / size ? realloc(array, count * size) : NULL;

    check_memory(resized);
    return resized;
}

char *copy_text(const char *text, size_t most)
{
    char *copy = strndup(text, most);

    check_memory(copy);
    return copy;
}

FILE *text_open(struct text *text)
{
    text->stream = open_memstream(&text->data, &text->length);
    check_memory(text->stream);
    /* No other thread sees it. */
    __fsetlocking(text->stream, FSETLOCKING_BYCALLER);
    return text->stream;
}

FILE *text_reopen(struct text *text)
{
    free(text->data);
    return text_open(text);
}

char *text_close(struct text *text)
{
    check_memory(!ferror(text->stream) && fclose(text->stream) == 0 && text->data);
    return text->data;
}

bool set_error(struct pfmx_error *error, enum pfmx_status status, const char *format, ...)
{
    va_list arguments;

    *error = (struct pfmx_error){ .status = status };
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

void put_spaces(FILE *out, size_t count)
{
    while (count-- > 0)
        putc_unlocked(' ', out);
}

void put_decimal(FILE *out, uint64_t value)
{
    char text[NUMBER_SIZE];

    fwrite(text, 1, (size_t)(write_decimal(text, value) - text), out);
}

void put_hex(FILE *out, uint64_t value)
{
    char text[NUMBER_SIZE];

    fwrite(text, 1, (size_t)(write_hex(text, value) - text), out);
}

void put_field_value(FILE *out, uint64_t value)
{
    (value > 9 ? put_hex : put_decimal)(out, value);
}

char *write_set(char *to, uint32_t set)
{
    for (uint64_t rest = set; rest;) {
        unsigned first = (unsigned)__builtin_ctzll(rest);
        unsigned last = first + (unsigned)__builtin_ctzll(~(rest >> first)) - 1;

        rest &= UINT64_MAX << (last + 1);
        to = write_decimal(to, first);
        if (last > first)
            to = write_decimal(write_text(to, "-"), last);
        if (rest)
            *to++ = ',';
    }
    return set ? to : write_text(to, "none");
}

void put_set(FILE *out, uint32_t set)
{
    char text[SET_SIZE];

    fwrite(text, 1, (size_t)(write_set(text, set) - text), out);
}

void put_wrapped(FILE *out, const char *words, size_t column, size_t indent)
{
    for (const char *next = words; *next;) {
        size_t gap = strspn(next, " "), length = gap + strcspn(next + gap, " ");

        if (next != words && column + length > LINE_WIDTH) {
            fputc('\n', out);
            put_spaces(out, indent);
            column = indent;
            next += gap;
            length -= gap;
        }
        write_printable(next, length, out);
        column += length;
        next += length;
    }
}

static bool shows_colour(FILE *stream)
{
    const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");

    return !(refused && *refused) && !(terminal && strcmp(terminal, "dumb") == 0) &&
           isatty(fileno(stream));
}

const char *colour(FILE *stream, enum style style)
{
    static const char *const sequences[] = {
        [STYLE_PLAIN] = "\033[0m",    [STYLE_HEADING] = "\033[1m",  [STYLE_GOOD] = "\033[32m",
        [STYLE_WARNING] = "\033[33m", [STYLE_FAULT] = "\033[1;31m",
    };
    static bool known[2], shown[2];
    size_t which = stream == stderr;

    if (!known[which]) {
        shown[which] = shows_colour(stream);
        known[which] = true;
    }
    return shown[which] ? sequences[style] : "";
}

void put_styled(FILE *stream, enum style style, const char *text)
{
    fprintf(stream, "%s%s%s", colour(stream, style), text, colour(stream, STYLE_PLAIN));
}
