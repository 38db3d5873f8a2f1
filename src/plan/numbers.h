/* Arithmetic, hash sets and sorted lists, on the numbers of events, items and runs. */
#ifndef PFMX_PLAN_NUMBERS_H
#define PFMX_PLAN_NUMBERS_H

#include <stdint.h>

#define NOTHING UINT32_MAX

static inline uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline uint32_t divide_up(uint32_t dividend, uint32_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

/* Add a number to a rising list, unless it is there. Returns the new count. */
unsigned pfmx_insert_sorted(uint32_t *list, unsigned count, uint32_t number);

/* Fold a value into a hash. */
uint64_t pfmx_mix(uint64_t hash, uint64_t value);

struct number_set {
    uint32_t *slots, size;
};

struct number_set pfmx_empty_set(uint32_t *slots, uint32_t size);

/* Runs the statement that follows at each slot that a hash may be in. The last one is NOTHING. */
#define FOR_EACH_SLOT(slot, set, hash)                                                             \
    for (uint32_t * (slot) = (set).slots + (((hash) >> 32) * (set).size >> 32);;                   \
         (slot) = (slot) + 1 == (set).slots + (set).size ? (set).slots : (slot) + 1)

#endif
