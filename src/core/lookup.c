#include "core/lookup.h"

#include <string.h>

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

bool pfmx_spells(struct span text, const char *name)
{
    for (size_t i = 0; i < text.length; i++)
        if (name[i] == '\0' || lower(text.start[i]) != lower(name[i]))
            return false;
    return name[text.length] == '\0';
}

struct span pfmx_hyphenated_at(const char *text)
{
    size_t length = 0;

    while (is_word_byte(text[length]) || text[length] == '-')
        length++;
    return (struct span){ text, length };
}

/* A dot in a mask's name may be typed as a colon or an underscore. */
static bool spells_mask(const struct mask_row *row, struct span text)
{
    const char *name = name_of(row);

    if (has_name(row, text))
        return true;
    if (row->length != text.length)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        char typed = text.start[i];

        if (((typed ^ name[i]) & ~0x20) && !(name[i] == '.' && (typed == ':' || typed == '_')))
            return false;
    }
    return true;
}

/* The hash index knows each name with underscores between its words. */
static unsigned match_longest(const struct pfmx_pmu *pmu, unsigned event, const char **cursor)
{
    const char *text = *cursor;
    size_t ends[MAX_MASK_WORDS], words = 0, length = word_at(text).length;
    char joined[UINT8_MAX];

    while (length <= sizeof joined) {
        char next = text[length];

        ends[words++] = length;
        if (words == MAX_MASK_WORDS || !(is_separator(next) || next == '='))
            break;
        length += 1 + word_at(text + length + 1).length;
    }
    if (words > 1) {
        memcpy(joined, text, ends[words - 1]);
        for (size_t i = 0; i + 1 < words; i++)
            joined[ends[i]] = '_';
    }
    while (words-- > 0) {
        struct span typed = { text, ends[words] };
        unsigned mask =
            hashed_mask(pmu, event, (struct span){ words ? joined : text, ends[words] });

        if (mask != NOT_FOUND && *end_of(typed) != '=' &&
            spells_mask(mask_row(pmu, event_row(pmu, event), mask), typed)) {
            *cursor = end_of(typed);
            return mask;
        }
    }
    return NOT_FOUND;
}

/* request=R:response=S is the mask R.S where the vendor names one: its value beats the parts'. */
static unsigned match_named_pair(const struct pfmx_pmu *pmu, unsigned event, const char **cursor)
{
    struct span key = word_at(*cursor);

    if (*end_of(key) != '=' || !pfmx_spells(key, "request"))
        return NOT_FOUND;

    struct span request = word_at(end_of(key) + 1);

    if (!is_separator(*end_of(request)))
        return NOT_FOUND;
    key = word_at(end_of(request) + 1);
    if (*end_of(key) != '=' || !pfmx_spells(key, "response"))
        return NOT_FOUND;

    const char *response = end_of(key) + 1, *as_part = key.start;
    char pair[UINT8_MAX + 1];
    size_t length = request.length + 1;

    if (length >= sizeof pair)
        return NOT_FOUND;
    memcpy(pair, request.start, request.length);
    pair[request.length] = '.';
    for (const char *c = response; *c && length + 1 < sizeof pair; c++)
        pair[length++] = *c;
    pair[length] = '\0';

    const char *after = pair;
    unsigned mask = match_longest(pmu, event, &after);

    if (mask == NOT_FOUND || after <= pair + request.length)
        return NOT_FOUND;
    after = response + (after - pair - request.length - 1);
    /* The matrix may have a longer response, of which the named one is only the start. */
    if (match_longest(pmu, event, &as_part) != NOT_FOUND && as_part > after)
        return NOT_FOUND;
    *cursor = after;
    return mask;
}

unsigned pfmx_match_dotted_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor)
{
    unsigned mask = lower(**cursor) == 'r' ? match_named_pair(pmu, event, cursor) : NOT_FOUND;

    return mask != NOT_FOUND ? mask : match_longest(pmu, event, cursor);
}

const struct pfmx_pmu *pfmx_find_pmu(struct span name)
{
    for (size_t i = 0; i < PMU_NAME_COUNT; i++) {
        const struct pmu_name_row *row = &pfmx_pmu_names[i];

        if (row->length == name.length && pfmx_spells(name, pfmx_names + row->name))
            return &pfmx_pmus[row->pmu];
    }
    return NULL;
}

const char *pfmx_find_alias(const struct pfmx_pmu *pmu, struct span name)
{
    for (unsigned i = 0; i < pmu->alias_count; i++) {
        const struct alias_row *alias = &pfmx_aliases[pmu->aliases + i];

        if (pfmx_spells(name, pfmx_names + alias->name))
            return pfmx_names + alias->meaning;
    }
    return NULL;
}
