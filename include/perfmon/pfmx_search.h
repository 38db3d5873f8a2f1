/*
 * Finding names: by words, and from a text that was refused. The rules at the top of pfmx.h hold
 * here too. A bad argument finds nothing.
 */
#ifndef PERFMON_PFMX_SEARCH_H
#define PERFMON_PFMX_SEARCH_H

#include <perfmon/pfmx_request.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Search */

#define PFMX_MAX_WORDS 16 /* in one search */

struct pfmx_hit {
    const struct pfmx_pmu *pmu;
    uint16_t event, mask; /* as pfmx_entry_at takes them */
    int score;            /* higher is better; comparable within one search */
    uint32_t reserved_words[4];
};

/*
 * Find the events and masks that have all the words in their names and descriptions, on one PMU
 * or, with NULL, on all core PMUs. Case, endings and the vendors' abbreviations do not matter.
 * *count gets the number of hits, and `hits` the best `capacity` of them, best first.
 */
enum pfmx_status pfmx_search(const struct pfmx_pmu *pmu, const char *words, struct pfmx_hit *hits,
                             size_t capacity, size_t *count, struct pfmx_error *error);

/* The same, but a core PMU's units are searched too; with NULL, every unit is. */
enum pfmx_status pfmx_search_with_units(const struct pfmx_pmu *pmu, const char *words,
                                        struct pfmx_hit *hits, size_t capacity, size_t *count,
                                        struct pfmx_error *error);

/* Suggestions. These return how many they wrote, best first. */

struct pfmx_suggestion {
    char text[256];
    unsigned distance; /* from what was typed; roughly, in mistyped letters */
    bool is_part;      /* this processor splits the typed event, and this is one of the parts */
    uint32_t reserved_words[2];
};

/*
 * What may have been meant by the event that `error` points at in the list `events`; with a NULL
 * `error`, by the first event. Each suggestion is a whole event that keeps the typed modifiers,
 * and that parses on `pmu` or else has the prefix of the PMU on which it does, such as a
 * unit of the same processor.
 * None drops or alters a number, a letter or a word of the name, or puts one modifier for another.
 * The list may have groups, as for pfmx_request_parse.
 * For an event that needs a mask, they are the event with each of its masks.
 */
size_t pfmx_suggest(const struct pfmx_pmu *pmu, const char *events, const struct pfmx_error *error,
                    struct pfmx_suggestion *suggestions, size_t capacity);

/* The same for the parts of a request. An event of one of them has a prefix only if it needs one.
 */
size_t pfmx_suggest_among(const struct pfmx_part *parts, size_t part_count, const char *events,
                          const struct pfmx_error *error, struct pfmx_suggestion *suggestions,
                          size_t capacity);

/*
 * The other PMUs that know that event's names, if `pmu` does not, in the order of pfmx_pmu_at and
 * pfmx_unit_at. They are those of the same processor; failing that the core PMUs; else the units.
 */
size_t pfmx_suggest_elsewhere(const struct pfmx_pmu *pmu, const char *events,
                              const struct pfmx_error *error, const struct pfmx_pmu **pmus,
                              size_t capacity);

/* The names of PMUs and units that are nearest to one that pfmx_pmu_find does not know. */
size_t pfmx_suggest_pmu(const char *name, struct pfmx_suggestion *suggestions, size_t capacity);

/* The same for pfmx_detect_named, which takes the names of whole processors and of boxes too. */
size_t pfmx_suggest_named(const char *name, struct pfmx_suggestion *suggestions, size_t capacity);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
