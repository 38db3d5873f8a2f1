/* Which text may reach a terminal. Users' text can hold bytes that would steer it. */
#ifndef CMD_PRINTABLE_H
#define CMD_PRINTABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct character {
    uint32_t code; /* U+FFFD for a byte that is not UTF-8 */
    size_t length;
    bool printable; /* not such a byte, a control character or a change of writing direction */
};

/* The first character of a terminated text. */
struct character first_character(const char *text);

/* As fputs, with "?" for each byte of what is neither printable, a tab nor a newline. */
void put_printable(const char *text, FILE *stream);
/* The same for the first whole characters of a terminated text. */
void write_printable(const char *text, size_t length, FILE *stream);

#endif
