/* The values of options. A bad one is wrong usage: these functions say so and exit. */
#ifndef CMD_VALUES_H
#define CMD_VALUES_H

#include <stdint.h>

/* A number in decimal, or in hex after "0x". */
uint64_t parse_number(const char *text, uint64_t least, uint64_t most);

/* A number in hex, with or without "0x". */
uint64_t parse_hex(const char *text);

/* Add a list such as "0-3,16", or "none", to a set with bit n % 64 of word n / 64 for each n. */
void parse_set(const char *text, unsigned most, uint64_t *set);

/* A table of these ends with a row of zeros. */
struct word {
    const char *name;
    unsigned value;
};

/* One word of a table, in any case. */
unsigned parse_word(const char *text, const struct word *words);

/* The OR of words that "," or "+" separate. */
unsigned parse_words(const char *text, const struct word *words);

/* enum pfmx_level: u, k, h and so on. */
extern const struct word level_words[];

#endif
