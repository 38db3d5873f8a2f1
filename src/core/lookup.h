/* Finds events and masks by name, through the perfect hash that gen/hashing.py builds. */
#ifndef PFMX_CORE_LOOKUP_H
#define PFMX_CORE_LOOKUP_H

#include "core/fault.h"
#include "core/table.h"

#define NOT_FOUND 0xffffu

#define CASE_BITS        UINT64_C(0x2020202020202020)
#define HASH_MULTIPLIER  UINT64_C(0x9e3779b97f4a7c15)
#define OWNER_MULTIPLIER UINT64_C(0xc2b2ae3d27d4eb4f)

static inline bool is_word_byte(char c)
{
    return pfmx_word_bytes[(unsigned char)c];
}

static inline bool is_separator(char c)
{
    return c == ':' || c == '.';
}

static inline struct span word_at(const char *text)
{
    const char *end = text;

    while (is_word_byte(*end))
        end++;
    return (struct span){ text, (size_t)(end - text) };
}

static inline const char *end_of(struct span span)
{
    return span.start + span.length;
}

static inline uint64_t load32(const char *text)
{
    const unsigned char *b = (const unsigned char *)text;

    return (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline uint64_t load64(const char *text)
{
    const unsigned char *b = (const unsigned char *)text;

    return (uint64_t)b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
           (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 |
           (uint64_t)b[7] << 56;
}

/* The last eight bytes of a name, or all of a shorter one. Overlapping loads stay within it. */
static inline uint64_t load_tail(const char *text, size_t length)
{
    const unsigned char *b = (const unsigned char *)text;

    if (length >= 8)
        return load64(text + length - 8);
    if (length >= 4)
        return load32(text) | load32(text + length - 4) << 32;
    return length ? (uint32_t)b[0] | (uint32_t)b[length / 2] << 8 | (uint32_t)b[length - 1] << 16
                  : 0;
}

static inline uint64_t hash_step(uint64_t hash, uint64_t bytes)
{
    return ((hash << 23 | hash >> 41) ^ (bytes | CASE_BITS)) * HASH_MULTIPLIER;
}

/* The only row that can have this name. `owner` is 0 for an event, 1 + its event for a mask. */
static inline unsigned hashed_row(const struct pfmx_pmu *pmu, unsigned owner, struct span word)
{
    uint64_t hash = word.length;

    for (size_t i = 0; i + 8 < word.length; i += 8)
        hash = hash_step(hash, load64(word.start + i));
    hash = hash_step(hash, load_tail(word.start, word.length)) + owner * OWNER_MULTIPLIER;

    uint64_t seed = pfmx_seeds[pmu->seeds + ((hash >> 32) * pmu->seed_count >> 32)];
    uint64_t spread = (hash ^ hash >> 29 ^ seed << 24) * HASH_MULTIPLIER;

    return pfmx_slots[pmu->slots + ((spread >> 32) * pmu->slot_count >> 32)];
}

/* Clearing the case bit makes no two bytes of names equal but a letter's two cases. */
static inline bool has_name(const struct mask_row *row, struct span word)
{
    const char *name = name_of(row);

    if (row->length != word.length)
        return false;

    uint64_t difference = load_tail(name, word.length) ^ load_tail(word.start, word.length);

    for (size_t i = 0; i + 8 < word.length; i += 8)
        difference |= load64(name + i) ^ load64(word.start + i);
    return (difference & ~CASE_BITS) == 0;
}

/* `word` must hold word bytes only. */
static inline unsigned find_event(const struct pfmx_pmu *pmu, struct span word)
{
    unsigned event = hashed_row(pmu, 0, word);

    return event < pmu->event_count && has_name(&event_row(pmu, event)->own, word) ? event
                                                                                   : NOT_FOUND;
}

/* The mask that hashes as this word does, or NOT_FOUND. Its name is yet to be compared. */
static inline unsigned hashed_mask(const struct pfmx_pmu *pmu, unsigned event, struct span word)
{
    const struct event_row *row = event_row(pmu, event);
    unsigned mask = hashed_row(pmu, event + 1, word) - pmu->event_count - row->first_mask;

    return mask < row->mask_count ? mask : NOT_FOUND;
}

unsigned pfmx_match_dotted_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor);

/* Match the longest name of a mask at *cursor, and move past it. A word before = is no mask. */
static inline unsigned match_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor)
{
    const struct event_row *row = event_row(pmu, event);

    if (row->traits & ROW_DOTTED)
        return pfmx_match_dotted_mask(pmu, event, cursor);

    struct span word = word_at(*cursor);
    unsigned mask = hashed_mask(pmu, event, word);

    if (mask == NOT_FOUND || !has_name(mask_row(pmu, row, mask), word) || *end_of(word) == '=')
        return NOT_FOUND;
    *cursor = end_of(word);
    return mask;
}

/* Whether any text equals a name, ignoring ASCII case in any locale. */
bool pfmx_spells(struct span text, const char *name);

/* Word bytes and hyphens, as in the names of PMUs and the portable events. */
struct span pfmx_hyphenated_at(const char *text);

const struct pfmx_pmu *pfmx_find_pmu(struct span name);

/* The event text that a portable name stands for, or NULL. */
const char *pfmx_find_alias(const struct pfmx_pmu *pmu, struct span name);

#endif
