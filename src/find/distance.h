/* How far a typed name is from a known one. */
#ifndef PFMX_FIND_DISTANCE_H
#define PFMX_FIND_DISTANCE_H

#include "base/text.h"

#define MAX_COMPARED 128
#define TOO_FAR      0xffu

/*
 * The edit distance of a typed name from a known one that is fed in pieces. A copy goes on from
 * the same place, so the masks of an event share the work on its name. Two letters in the wrong
 * order are one edit. Case does not count, nor which separator stands between two words.
 */
struct speller {
    char typed[MAX_COMPARED];
    uint8_t rows[3][MAX_COMPARED + 1]; /* the distances after the last three bytes that were fed */
    uint8_t length, limit;
    uint16_t fed;
    char last;
    bool hopeless;
};

/* A distance past `limit`, or past what a name of that length can bear, is TOO_FAR. */
void pfmx_start_speller(struct speller *speller, struct span typed, unsigned limit);
void pfmx_feed_speller(struct speller *speller, const char *known);
unsigned pfmx_speller_distance(const struct speller *speller);

/* The same for a whole name. One that merely holds what was typed is near too, but less so. */
unsigned pfmx_name_distance(struct span typed, const char *known, unsigned limit);

#endif
