/* Writing text to a stream, which may be one in memory. Running out of memory ends the program. */
#ifndef CMD_TEXT_H
#define CMD_TEXT_H

#include <perfmon/pfmx.h>

#include <stdio.h>
#include <string.h>

#define LINE_WIDTH 100

/* End the program unless there was enough. */
void check_memory(bool enough);

/* As realloc for an array, but it never fails. */
void *resize_array(void *array, size_t count, size_t size);

/* As strndup, but it never fails. */
char *copy_text(const char *text, size_t most);

/* It must not move while it is open. */
struct text {
    FILE *stream;
    char *data;
    size_t length;
};

/* Returns the stream to write to. */
FILE *text_open(struct text *text);
/* The same for a static text that outlives a usage error; it frees what the text last held. */
FILE *text_reopen(struct text *text);
/* Returns `data`, which is terminated, for the caller to free. */
char *text_close(struct text *text);

/* Fill in an error that the command itself found. Returns false. */
bool set_error(struct pfmx_error *error, enum pfmx_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The most that write_decimal and write_hex give, and the most that write_set does. */
#define NUMBER_SIZE 20
#define SET_SIZE    96

/*
 * These four write no terminator, and return the end of what they wrote. They are for --batch,
 * which printf would slow several times.
 */
static inline char *write_text(char *to, const char *text)
{
    size_t length = strlen(text);

    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result) */
    return (char *)memcpy(to, text, length) + length;
}

static inline char *write_decimal(char *to, uint64_t value)
{
    for (uint64_t rest = value; rest > 9; rest /= 10)
        to++;

    char *digit = to;

    for (; value > 9; value /= 10)
        *digit-- = (char)('0' + value % 10);
    *digit = (char)('0' + value);
    return to + 1;
}

/* As "0x3f24". */
static inline char *write_hex(char *to, uint64_t value)
{
    char *end = write_text(to, "0x") + (63 - (unsigned)__builtin_clzll(value | 1)) / 4 + 1,
         *digit = end;

    do
        *--digit = "0123456789abcdef"[value & 0xf];
    while (value >>= 4);
    return end;
}

/* The numbers of the set bits, as "0-3,16"; "none" for an empty set. */
char *write_set(char *to, uint32_t set);

void put_spaces(FILE *out, size_t count);
void put_decimal(FILE *out, uint64_t value);
void put_hex(FILE *out, uint64_t value);
/* In hex, unless it is one decimal digit. */
void put_field_value(FILE *out, uint64_t value);
void put_set(FILE *out, uint32_t set);

/*
 * Add words to a line that has reached `column`, breaking it at spaces to fit LINE_WIDTH.
 * Further lines start with `indent` spaces. A word is never split, and may be a user's.
 */
void put_wrapped(FILE *out, const char *words, size_t column, size_t indent);

enum style {
    STYLE_PLAIN, /* ends any other */
    STYLE_HEADING,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_FAULT
};

/* What starts a style on stdout or stderr; "" unless that is a terminal and NO_COLOR is unset. */
const char *colour(FILE *stream, enum style style);
void put_styled(FILE *stream, enum style style, const char *text);

#endif
