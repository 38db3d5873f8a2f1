/* Writing text to a stream, which may be one in memory. Running out of memory ends the program. */
#ifndef CMD_TEXT_H
#define CMD_TEXT_H

#include <perfmon/pfmx.h>

#include <stdio.h>

#define LINE_WIDTH 100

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

void put_spaces(FILE *out, size_t count);
void put_decimal(FILE *out, uint64_t value);
/* As "0x3f24". */
void put_hex(FILE *out, uint64_t value);
/* In hex, unless it is one decimal digit. */
void put_field_value(FILE *out, uint64_t value);
/* The numbers of the set bits, as "0-3,16"; "none" for an empty set. */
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
