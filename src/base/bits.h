/* Sets of bits, and fields given as masks. */
#ifndef PFMX_BASE_BITS_H
#define PFMX_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BIT(n)   (UINT32_C(1) << (n))
#define BIT64(n) (UINT64_C(1) << (n))

/* For the few functions on which the speed of every request depends, and for their rare parts. */
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE  __attribute__((noinline))
#define LIKELY(test)  __builtin_expect(!!(test), 1)
/* Compiled for size. */
#define RARE __attribute__((cold))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Runs the statement that follows with `n` at each member of a set, in rising order. */
#define FOR_EACH_BIT(n, set)                                                                       \
    for (uint64_t rest_##n = (set), n; rest_##n && ((n) = lowest_bit(rest_##n), 1);                \
         rest_##n &= rest_##n - 1)

static inline unsigned count_bits(uint64_t set)
{
    unsigned count = 0;

    for (; set; set &= set - 1)
        count++;
    return count;
}

/* The set must not be empty. */
static inline unsigned lowest_bit(uint64_t set)
{
#if defined(__riscv) && !defined(__riscv_zbb) && !__STDC_HOSTED__
    /* Any builtin would call into the compiler's library. */
    return count_bits((set & -set) - 1);
#elif UINTPTR_MAX > UINT32_MAX
    return (unsigned)__builtin_ctzll(set);
#else
    /* The 64-bit builtin would call into the compiler's library. */
    return (uint32_t)set ? (unsigned)__builtin_ctz((uint32_t)set)
                         : 32 + (unsigned)__builtin_ctz((uint32_t)(set >> 32));
#endif
}

static inline bool any_word_set(const uint32_t *words, unsigned count)
{
    uint32_t all = 0;

#pragma GCC unroll 8
    for (unsigned i = 0; i < count; i++)
        all |= words[i];
    return all != 0;
}

/* Whether a public struct has a reserved word that is not zero. */
#define USES_RESERVED(object)                                                                      \
    any_word_set((object).reserved_words, COUNT_OF((object).reserved_words))

static inline bool at_most_one_bit(uint64_t set)
{
    return (set & (set - 1)) == 0;
}

/* The lowest run of adjacent bits of a field that is not empty. */
static inline uint64_t lowest_run(uint64_t field)
{
    return field & ~(field + (field & -field));
}

/* The number of its bits, short of 64. */
static inline unsigned run_width(uint64_t run)
{
    return lowest_bit(~(run >> lowest_bit(run)) | BIT64(63));
}

/* Spread a value over a field, whose bits need not be adjacent. False if it is too wide. */
static inline bool deposit(uint64_t *reg, uint64_t field, uint64_t value)
{
    uint64_t bits = 0;

    for (uint64_t run; value && field; field ^= run) {
        run = lowest_run(field);
        bits |= value << lowest_bit(run) & run;
        value = run == UINT64_MAX ? 0 : value >> run_width(run);
    }
    if (value)
        return false;
    *reg |= bits;
    return true;
}

static inline uint64_t extract(uint64_t reg, uint64_t field)
{
    uint64_t value = 0;

    for (uint64_t run, place = 0; reg & field; field ^= run, place += run_width(run)) {
        run = lowest_run(field);
        value |= (reg & run) >> lowest_bit(run) << place;
    }
    return value;
}

#endif
