#include "core/lookup.h"

#include <string.h>

bool pfmx_spells(struct span text, const char *name)
{
    for (size_t i = 0; i < text.length; i++)
        if (name[i] == '\0' || lower_case(text.start[i]) != lower_case(name[i]))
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

uint64_t pfmx_load_bytewise(const char *text)
{
    uint64_t bytes = 0;

    for (unsigned i = 0; i < 8 && text[i]; i++)
        bytes |= (uint64_t)(unsigned char)text[i] << 8 * i;
    return bytes;
}

static NEVER_INLINE struct key read_key(const char *text, const char *last)
{
    return key_at(text, last);
}

/* A dot in a mask's name may be typed as a colon or an underscore. */
static bool spells_mask(const struct mask_row *row, struct span text, const char *last)
{
    const char *name = name_of(row);

    if (row->length != text.length)
        return false;
    for (size_t i = 0; i < text.length; i += 8) {
        uint64_t differing = (load64(name + i) ^ load_text(text.start + i, last)) & ~CASE_BITS;

        for (unsigned byte; differing; differing &= ~(UINT64_C(0xff) << 8 * byte)) {
            size_t at = i + (byte = lowest_bit(differing) / 8);

            if (at >= text.length)
                break;
            if (name[at] != '.' || (text.start[at] != ':' && text.start[at] != '_'))
                return false;
        }
    }
    return true;
}

/* The hash index knows each name with underscores between its words. */
static unsigned match_longest(const struct pfmx_pmu *pmu, unsigned event, const char **cursor,
                              const char *last)
{
    const char *text = *cursor;
    struct key first = read_key(text, last);
    size_t ends[MAX_MASK_WORDS] = { first.text.length }, words = 1;
    char joined[UINT8_MAX + 1];

    for (size_t end = ends[0]; words < MAX_MASK_WORDS && end >= MIN_FIRST_WORD &&
                               (is_separator(text[end]) || text[end] == '=');) {
        end += 1 + read_key(text + end + 1, last).text.length;
        if (end >= sizeof joined)
            break;
        ends[words++] = end;
    }
    if (words > 1)
        memcpy(joined, text, ends[words - 1]);
    for (size_t i = 0; i + 1 < words; i++)
        joined[ends[i]] = '_';
    while (words-- > 0) {
        struct span typed = { text, ends[words] };
        uint64_t hash = first.hash;

        if (words > 0) {
            joined[typed.length] = '\0';
            hash = read_key(joined, last_eight(joined, typed.length)).hash;
        }

        unsigned mask = hashed_mask(pmu, event, hash);

        if (mask != NOT_FOUND && *end_of(typed) != '=' &&
            spells_mask(mask_row(pmu, event_row(pmu, event), mask), typed, last)) {
            *cursor = end_of(typed);
            return mask;
        }
    }
    return NOT_FOUND;
}

static bool has_further_part(const char *text)
{
    while (is_separator(*text) || *text == '=') {
        struct span word = word_at(text + 1);

        text = end_of(word);
        if (*text == '=' && (pfmx_spells(word, "request") || pfmx_spells(word, "response")))
            return true;
    }
    return false;
}

/*
 * request=R:response=S is the mask R.S where the vendor names one: its value beats the parts'.
 * Beside other parts the two stay parts, since a named mask combines with none.
 */
RARE static unsigned match_named_pair(const struct pfmx_pmu *pmu, unsigned event,
                                      const char **cursor)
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
    unsigned mask = match_longest(pmu, event, &after, last_eight(pair, length));

    if (mask == NOT_FOUND || after <= pair + request.length)
        return NOT_FOUND;
    after = response + (after - pair - request.length - 1);
    /* The matrix may have a longer response, of which the named one is only the start. */
    if (match_longest(pmu, event, &as_part, NULL) != NOT_FOUND && as_part > after)
        return NOT_FOUND;
    if (has_further_part(after))
        return NOT_FOUND;
    *cursor = after;
    return mask;
}

unsigned pfmx_match_dotted_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor,
                                const char *last, bool first)
{
    unsigned mask = first && lower_case(**cursor) == 'r' && lower_case((*cursor)[1]) == 'e'
                        ? match_named_pair(pmu, event, cursor)
                        : NOT_FOUND;

    return mask != NOT_FOUND ? mask : match_longest(pmu, event, cursor, last);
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

const struct pfmx_pmu *pfmx_pmu_find(const char *name)
{
    return name ? pfmx_find_pmu((struct span){ name, strlen(name) }) : NULL;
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
