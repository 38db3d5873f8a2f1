#include "find/shortlist.h"

#include <string.h>

unsigned pfmx_shortlist_limit(const struct shortlist *list)
{
    if (list->count == 0)
        return list->ceiling;

    /* One slip is so much likelier than two that nothing else is worth showing. */
    unsigned limit = list->items[0].distance + (list->items[0].distance > 1);

    return limit < list->ceiling ? limit : list->ceiling;
}

void pfmx_shortlist_add(struct shortlist *list, const char *text, unsigned distance, bool is_part)
{
    size_t size = strlen(text) + 1, place = 0;

    if (distance > pfmx_shortlist_limit(list) || size > MAX_SUGGESTED || list->capacity == 0)
        return;
    while (place < list->count && memcmp(list->items[place].text, text, size) != 0)
        place++;
    if (place == list->count && list->count < list->capacity)
        list->count++;
    else if (distance >= list->items[place -= place == list->count].distance)
        return;
    for (; place > 0 && distance < list->items[place - 1].distance; place--)
        list->items[place] = list->items[place - 1];
    list->items[place] = (struct pfmx_suggestion){ .distance = distance, .is_part = is_part };
    memcpy(list->items[place].text, text, size);
    while (list->items[list->count - 1].distance > pfmx_shortlist_limit(list))
        list->count--;
}
