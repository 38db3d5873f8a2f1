/*
 * Requests are made of choices, and choices are read from bytes: a fuzzer's input, or seeded random
 * ones. Equal bytes give equal requests on every target, as long as no expression makes two
 * choices, which C would take in any order. When the bytes run out, every choice is 0 or false.
 */
#ifndef TESTS_REQUESTS_CHOICES_H
#define TESTS_REQUESTS_CHOICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct choices {
    const uint8_t *bytes;
    size_t left;
};

static inline uint64_t choose_bits(struct choices *from, unsigned width)
{
    uint64_t value = 0;

    for (unsigned bit = 0; bit < width && from->left; bit += 8, from->left--)
        value |= (uint64_t)*from->bytes++ << bit;
    return width < 64 ? value & ((UINT64_C(1) << width) - 1) : value;
}

/* For limits from 1 to 65536. */
static inline unsigned choose_below(struct choices *from, unsigned limit)
{
    return (unsigned)choose_bits(from, limit > 256 ? 16 : 8) % limit;
}

/* True once in `odds` times. */
static inline bool chance(struct choices *from, unsigned odds)
{
    return choose_below(from, odds) == odds - 1;
}

/* A value for a field of that width; now and then one that is too wide. */
static inline uint32_t choose_field(struct choices *from, unsigned width)
{
    return (uint32_t)choose_bits(from, chance(from, 64) ? 32 : width);
}

/* As choose_field, but mostly 0. */
static inline uint32_t choose_rare_field(struct choices *from, unsigned width)
{
    return chance(from, 8) ? choose_field(from, width) : 0;
}

#endif
