#include "find/distance.h"

#include <string.h>

/* The distance of a name that holds the typed text, and how much more of it adds one edit. */
#define HELD           2
#define BYTES_PER_EDIT 12

/* The cell of a row at which as many typed bytes were read as known ones. */
#define DIAGONAL (MAX_EDITS + 1)

static char fold(char c)
{
    if (c == '.' || c == ':' || c == '-' || c == ' ')
        return '_';
    return lower_case(c);
}

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* How many edits a name of this length may have suffered and still be recognised. */
static unsigned tolerance(size_t length)
{
    return length < 2 ? 0 : length < 4 ? 1 : length < 24 ? (unsigned)(length + 2) / 4 : MAX_EDITS;
}

static unsigned edits_allowed(const struct speller *speller)
{
    return least(speller->limit, tolerance(speller->typed.length));
}

void pfmx_start_speller(struct speller *speller, struct span typed, unsigned limit)
{
    speller->typed = typed;
    speller->limit = limit;
    speller->worked = 0;
    for (size_t i = 0; i < typed.length && i < MAX_COMPARED; i++)
        speller->folded[i] = fold(typed.start[i]);
    for (unsigned i = 0; i <= DIAGONAL; i++)
        speller->rows[0].cells[DIAGONAL + i] = (uint8_t)i;
}

/* Only the cells within `edits` of the diagonal can matter. The others are set too far. */
static void add_row(struct speller *speller, unsigned fed, unsigned edits)
{
    struct distance_row *row = &speller->rows[fed];
    const uint8_t *above = row[-1].cells;
    const char *typed = speller->folded;
    char known = fold(speller->known[fed - 1]),
         before = fold(fed > 1 ? speller->known[fed - 2] : '\0');
    unsigned last = least(fed + edits, (unsigned)speller->typed.length);
    unsigned distance = least(fed, edits + 1), nearest = distance;

    memset(row, (int)edits + 1, sizeof *row);
    if (fed <= edits)
        row->cells[DIAGONAL - fed] = (uint8_t)fed;
    for (unsigned i = fed > edits ? fed - edits : 1; i <= last; i++) {
        unsigned cell = DIAGONAL + i - fed;

        distance =
            least(above[cell] + (typed[i - 1] != known), least(above[cell + 1], distance) + 1);
        if (typed[i - 1] == before && i > 1 && typed[i - 2] == known)
            distance = least(distance, row[-2].cells[cell] + 1u);
        row->cells[cell] = (uint8_t)distance;
        nearest = least(nearest, distance);
    }
    row->nearest = (uint8_t)nearest;
}

bool pfmx_feed_speller(struct speller *speller, size_t at, struct span piece)
{
    unsigned edits = edits_allowed(speller);

    if (speller->typed.length > MAX_COMPARED)
        return false;
    for (const char *next = piece.start; next < end_of(piece); next++, at++) {
        if (at == speller->worked || speller->known[at] != *next) {
            speller->known[at] = *next;
            speller->worked = (unsigned)at + 1;
            add_row(speller, speller->worked, edits);
        }
        if (speller->rows[at + 1].nearest > edits)
            return false;
    }
    return true;
}

unsigned pfmx_speller_distance(struct speller *speller, size_t at, struct span piece)
{
    size_t length = at + piece.length, typed = speller->typed.length;
    unsigned edits = edits_allowed(speller);

    if (length + edits < typed || length > typed + edits || !pfmx_feed_speller(speller, at, piece))
        return TOO_FAR;

    unsigned distance = speller->rows[length].cells[DIAGONAL + typed - length];

    return distance <= edits ? distance : TOO_FAR;
}

/* Whether a word of the name starts with the typed text. */
static bool holds(const char *known, struct span typed)
{
    for (const char *start = known; *start; start++) {
        size_t same = 0;

        if (start > known && fold(start[-1]) != '_')
            continue;
        while (same < typed.length && fold(start[same]) == fold(typed.start[same]))
            same++;
        if (same == typed.length)
            return true;
    }
    return false;
}

unsigned pfmx_name_distance(struct speller *speller, const char *known)
{
    struct span typed = speller->typed;
    size_t length = strlen(known);
    unsigned distance = pfmx_speller_distance(speller, 0, (struct span){ known, length });

    if (distance > HELD && speller->limit >= HELD && typed.length >= 2 && length >= typed.length &&
        holds(known, typed))
        return least(distance, HELD + (unsigned)(length - typed.length) / BYTES_PER_EDIT);
    return distance;
}
