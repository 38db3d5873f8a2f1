/* SplitMix64: the same random numbers on every host. */
#ifndef TESTS_SUPPORT_SEEDED_H
#define TESTS_SUPPORT_SEEDED_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t z = *seed += UINT64_C(0x9e3779b97f4a7c15);

    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline unsigned random_below(uint64_t *seed, unsigned limit)
{
    return (unsigned)((random_bits(seed) >> 32) * limit >> 32);
}

static inline bool one_in(uint64_t *seed, unsigned odds)
{
    return random_below(seed, odds) == 0;
}

#endif
