#include "find/distance.h"

#include <string.h>

/* The distance of a name that holds the typed text, and how much more of it adds one edit. */
#define HELD           2
#define BYTES_PER_EDIT 12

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
    return length < 2 ? 0 : length < 4 ? 1 : length < 24 ? (unsigned)(length + 2) / 4 : 6;
}

void pfmx_start_speller(struct speller *speller, struct span typed, unsigned limit)
{
    speller->hopeless = typed.length > MAX_COMPARED;
    speller->length = speller->hopeless ? 0 : (uint8_t)typed.length;
    speller->limit = (uint8_t)least(limit, tolerance(typed.length));
    speller->fed = 0;
    speller->last = '\0';
    for (unsigned i = 0; i < speller->length; i++)
        speller->typed[i] = fold(typed.start[i]);
    for (unsigned i = 0; i <= speller->length; i++)
        speller->rows[0][i] = (uint8_t)i;
}

/* Only the band within `limit` of the diagonal can matter. The cells beside it are set too far. */
static void feed_byte(struct speller *speller, char known)
{
    unsigned fed = ++speller->fed, limit = speller->limit;
    uint8_t *row = speller->rows[fed % 3];
    const uint8_t *above = speller->rows[(fed + 2) % 3], *older = speller->rows[(fed + 1) % 3];
    unsigned first = fed > limit ? fed - limit : 1, last = least(fed + limit, speller->length);

    if (first > last) {
        speller->hopeless = true;
        return;
    }

    unsigned nearest = row[first - 1] = (uint8_t)least(fed, limit + 1);

    for (unsigned i = first; i <= last; i++) {
        unsigned distance =
            least(above[i - 1] + (speller->typed[i - 1] != known), least(above[i], row[i - 1]) + 1);

        if (i > 1 && speller->typed[i - 2] == known && speller->typed[i - 1] == speller->last)
            distance = least(distance, older[i - 2] + 1u);
        row[i] = (uint8_t)distance;
        nearest = least(nearest, distance);
    }
    if (last < speller->length)
        row[last + 1] = (uint8_t)(limit + 1);
    speller->last = known;
    speller->hopeless = nearest > limit;
}

void pfmx_feed_speller(struct speller *speller, const char *known)
{
    for (; *known && !speller->hopeless; known++)
        feed_byte(speller, fold(*known));
}

unsigned pfmx_speller_distance(const struct speller *speller)
{
    if (speller->hopeless || speller->fed + speller->limit < speller->length)
        return TOO_FAR;

    unsigned distance = speller->rows[speller->fed % 3][speller->length];

    return distance <= speller->limit ? distance : TOO_FAR;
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

unsigned pfmx_name_distance(struct span typed, const char *known, unsigned limit)
{
    size_t length = strlen(known);
    unsigned distance = TOO_FAR;
    struct speller speller;

    if (length + limit >= typed.length && length <= typed.length + limit) {
        pfmx_start_speller(&speller, typed, limit);
        pfmx_feed_speller(&speller, known);
        distance = pfmx_speller_distance(&speller);
    }
    if (distance > HELD && limit >= HELD && typed.length >= 2 && holds(known, typed))
        return least(distance, HELD + (unsigned)(length - typed.length) / BYTES_PER_EDIT);
    return distance;
}
