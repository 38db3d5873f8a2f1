/* The brute force that plans are checked against. */
#ifndef TESTS_PLAN_PARTITION_H
#define TESTS_PLAN_PARTITION_H

#include <stdbool.h>
#include <stddef.h>

/* Each test has its own pool of events, and its own judge of whether a set of them fits. */
struct pool;
typedef bool set_judge(const struct pool *pool, unsigned set);

/* Tries every partition of the items, each a set of the pool's events. */
size_t fewest_runs(const struct pool *pool, set_judge *fits, unsigned always, const unsigned *items,
                   unsigned count);

#endif
