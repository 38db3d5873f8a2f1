/* The nearest suggestions so far, in the caller's array. */
#ifndef PFMX_FIND_SHORTLIST_H
#define PFMX_FIND_SHORTLIST_H

#include <perfmon/pfmx_search.h>

#define MAX_SUGGESTED (sizeof((struct pfmx_suggestion *)0)->text)

struct shortlist {
    struct pfmx_suggestion *items;
    size_t capacity, count;
    unsigned ceiling; /* on distances; below TOO_FAR */
};

/* The greatest distance that the list would still take: near ones crowd out the far. */
unsigned pfmx_shortlist_limit(const struct shortlist *list);

/* Of equal distances, the first one added comes first. A repeat keeps its lower distance. */
void pfmx_shortlist_add(struct shortlist *list, const char *text, unsigned distance, bool is_part);

#endif
