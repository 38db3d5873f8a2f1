/* How far a typed name is from a known one. */
#ifndef PFMX_FIND_DISTANCE_H
#define PFMX_FIND_DISTANCE_H

#include "base/text.h"

#define MAX_COMPARED 128
#define MAX_EDITS    6
#define TOO_FAR      0xffu

/* No name that is near enough is this long. */
#define MAX_FED (MAX_COMPARED + MAX_EDITS + 1)

/*
 * The edit distance of a typed name from one known name after another. Neighbours in a table start
 * alike, so the work on the start of the last one is kept. Two letters in the wrong order are one
 * edit. Case does not count, nor which separator stands between two words.
 */
struct speller {
    struct span typed;
    unsigned limit;  /* the caller may lower it at any time */
    unsigned worked; /* `known` and the rows hold so many bytes of the last name */
    char folded[MAX_COMPARED], known[MAX_FED];
    /* Row n is for n bytes of the known name, and for n - MAX_EDITS - 1 typed ones and up. */
    struct distance_row {
        uint8_t cells[2 * MAX_EDITS + 3], nearest;
    } rows[MAX_FED + 1];
};

/* A distance past `limit`, or past what a name of that length can bear, is TOO_FAR. */
void pfmx_start_speller(struct speller *speller, struct span typed, unsigned limit);

/*
 * Let the known name go on with `piece` after its first `at` bytes, which were fed with success.
 * False if no name that starts so is near enough.
 */
bool pfmx_feed_speller(struct speller *speller, size_t at, struct span piece);

/* The distance of the name that ends with this piece. */
unsigned pfmx_speller_distance(struct speller *speller, size_t at, struct span piece);

/* The same for a whole name. One that merely holds what was typed is near too, but less so. */
unsigned pfmx_name_distance(struct speller *speller, const char *known);

#endif
