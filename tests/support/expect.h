/* Assertions on the native API. A failure names the PMU and the events. */
#ifndef TESTS_SUPPORT_EXPECT_H
#define TESTS_SUPPORT_EXPECT_H

#include "support/testing.h"
#include "support/untouched.h"

#include <perfmon/pfmx.h>

/*
 * A request and its whole register program. `want` lists, with a space between items:
 *   NUMBER=VALUE for each PMC, in order; then "|" and the number of each PMD.
 * Numbers are decimal, values hex, and a run of three or more PMDs is written FIRST-LAST.
 */
struct program_row {
    const char *pmu, *events, *want;
    const struct pfmx_options *options;
};

/* A request that must be refused, with a message that contains `words`. */
struct refusal_row {
    const char *pmu, *events;
    enum pfmx_status status;
    const char *words;
    const struct pfmx_options *options;
};

#define OPTIONS(...) (&(const struct pfmx_options){ __VA_ARGS__ })
#define TARGET(...)  OPTIONS(.target = { __VA_ARGS__ })

/* clang-format off */
#define RANGE(from, to)         { .start = (from), .end = (to) }
#define RANGE_LIST(n, how, ...) { .count = (n), .flags = (how), .ranges = { __VA_ARGS__ } }
/* clang-format on */

const struct pfmx_pmu *expect_pmu(const char *name);
struct pfmx_config expect_config(const char *pmu, const char *events,
                                 const struct pfmx_options *options);
void expect_program(const struct program_row *row);

struct pfmx_event expect_event(const struct pfmx_pmu *pmu, const char *text);
/* `mask` may be PFMX_NO_MASK. */
struct pfmx_event expect_made(const struct pfmx_pmu *pmu, unsigned index, unsigned mask);
bool same_index_and_masks(const struct pfmx_event *a, const struct pfmx_event *b);

/* Write a configuration in the form of a row's `want`. */
#define PROGRAM_SIZE (PFMX_MAX_REGISTERS * 32)
void write_program(const struct pfmx_config *config, char text[PROGRAM_SIZE]);

/* This also checks that the configuration stays as it was, and that `error` may be NULL. */
struct pfmx_error expect_refusal(const struct refusal_row *row);

#define EXPECT_PROGRAMS(rows)                                                                      \
    FOR_EACH_ROW(row, rows)                                                                        \
    expect_program(row)
#define EXPECT_REFUSALS(rows)                                                                      \
    FOR_EACH_ROW(row, rows)                                                                        \
    expect_refusal(row)

#endif
