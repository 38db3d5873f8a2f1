#include "plan/numbers.h"

#include <string.h>

unsigned pfmx_insert_sorted(uint32_t *list, unsigned count, uint32_t number)
{
    unsigned place = count;

    while (place > 0 && list[place - 1] > number)
        place--;
    if (place > 0 && list[place - 1] == number)
        return count;
    for (unsigned i = count; i > place; i--)
        list[i] = list[i - 1];
    list[place] = number;
    return count + 1;
}

uint64_t pfmx_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

struct number_set pfmx_empty_set(uint32_t *slots, uint32_t size)
{
    memset(slots, 0xff, size * sizeof *slots);
    return (struct number_set){ slots, size };
}
