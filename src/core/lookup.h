/* Finds events and masks by name, through the perfect hash that gen/hashing.py builds. */
#ifndef PFMX_CORE_LOOKUP_H
#define PFMX_CORE_LOOKUP_H

#include "core/bits.h"
#include "core/fault.h"
#include "core/table.h"

#define NOT_FOUND 0xffffu

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define CASE_BITS       EACH_BYTE(0x20)
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static inline bool is_word_byte(char c)
{
    return pfmx_word_bytes[(unsigned char)c];
}

/* In ASCII, whatever the locale. */
static inline char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char upper_case(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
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

static inline uint64_t load64(const char *text)
{
    uint64_t bytes;

    __builtin_memcpy(&bytes, text, sizeof bytes);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    return bytes;
}

/*
 * Where the last eight bytes of a string start, its terminator included; NULL if it has fewer.
 * With it the string is read eight bytes at a time, yet never past its end. NULL is always safe.
 */
static inline const char *last_eight(const char *text, size_t length)
{
    return length >= 7 ? text + length - 7 : NULL;
}

uint64_t pfmx_load_bytewise(const char *text);

/* Up to eight bytes of a string, the first one lowest; 0 after its end. */
static inline uint64_t load_text(const char *text, const char *last)
{
    if (!last)
        return pfmx_load_bytewise(text);

    /* No branch, since it would depend on each name's length. */
    const char *from = text < last ? text : last;

    return load64(from) >> 8 * (text - from);
}

/*
 * The top bit of each byte that ends a name: DEL, and all below '@' but the digits. The other
 * bytes that no name has need no test here, since comparing the name rejects them.
 */
static inline uint64_t ending_bytes(uint64_t bytes)
{
    uint64_t no_digit = (bytes ^ EACH_BYTE('0')) + EACH_BYTE(0x80 - 10);

    return ((no_digit & ~(bytes << 1)) | (bytes + EACH_BYTE(1))) & EACH_BYTE(0x80);
}

/* A word that may be a name, read once for its length, its hash and the comparison. */
struct key {
    struct span text;
    uint64_t hash;
    uint64_t tail, tail_bits; /* the bytes after the last whole eight, and where they are */
};

static inline uint64_t hash_step(uint64_t hash, uint64_t bytes)
{
    return ((hash << 23 | hash >> 41) ^ (bytes | CASE_BITS)) * HASH_MULTIPLIER;
}

static ALWAYS_INLINE struct key key_at(const char *text, const char *last)
{
    const char *next = text;
    uint64_t hash = 0, bytes, endings;

    for (; !(endings = ending_bytes(bytes = load_text(next, last))); next += 8)
        hash = hash_step(hash, bytes);

    uint64_t tail_bits = (endings ^ (endings - 1)) >> 8;

    return (struct key){ { text, (size_t)(next - text) + lowest_bit(endings) / 8 },
                         hash_step(hash, bytes & tail_bits),
                         bytes,
                         tail_bits };
}

/* The only row that can have this hash. `owner` is 0 for an event, 1 + its event for a mask. */
static inline unsigned hashed_row(const struct pfmx_pmu *pmu, unsigned owner, uint64_t hash)
{
    hash ^= (uint64_t)owner << 32;

    uint64_t seed = pfmx_seeds[pmu->seeds + ((hash >> 32) * pmu->seed_count >> 32)];
    uint64_t spread = (hash >> 8 ^ seed) * HASH_MULTIPLIER;

    return pfmx_slots[pmu->slots + ((spread >> 32) * pmu->slot_count >> 32)];
}

/* Clearing the case bit makes no byte of a key equal to one of a name but a letter's other case. */
static ALWAYS_INLINE bool has_name(const struct mask_row *row, const struct key *key)
{
    const char *name = name_of(row);
    size_t whole = key->text.length & ~(size_t)7;

    if (row->length != key->text.length)
        return false;

    uint64_t difference = (load64(name + whole) ^ key->tail) & key->tail_bits;

    for (size_t i = 0; i < whole; i += 8)
        difference |= load64(name + i) ^ load64(key->text.start + i);
    return (difference & ~CASE_BITS) == 0;
}

/* Match an event's name at *cursor, and move past it. `last` is from last_eight. */
static ALWAYS_INLINE unsigned match_event(const struct pfmx_pmu *pmu, const char **cursor,
                                          const char *last)
{
    struct key key = key_at(*cursor, last);
    unsigned event = hashed_row(pmu, 0, key.hash);

    /* After a hyphen the word goes on, as a portable name or a PMU's. */
    if (event >= pmu->event_count || !has_name(&event_row(pmu, event)->own, &key) ||
        *end_of(key.text) == '-')
        return NOT_FOUND;
    *cursor = end_of(key.text);
    return event;
}

/* The mask that has this hash, or NOT_FOUND. Its name is yet to be compared. */
static inline unsigned hashed_mask(const struct pfmx_pmu *pmu, unsigned event, uint64_t hash)
{
    const struct event_row *row = event_row(pmu, event);
    unsigned mask = hashed_row(pmu, event + 1, hash) - pmu->event_count - row->first_mask;

    return mask < row->mask_count ? mask : NOT_FOUND;
}

/* `first` says that the event has no mask yet; only then can two parts name a pair. */
unsigned pfmx_match_dotted_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor,
                                const char *last, bool first);

/* Through a copy, so that the caller's cursor can stay in a register. */
static inline unsigned match_dotted_mask(const struct pfmx_pmu *pmu, unsigned event,
                                         const char **cursor, const char *last, bool first)
{
    const char *end = *cursor;
    unsigned mask = pfmx_match_dotted_mask(pmu, event, &end, last, first);

    *cursor = end;
    return mask;
}

/* Match the longest name of a mask likewise. A word before = is no mask. */
static ALWAYS_INLINE unsigned match_mask(const struct pfmx_pmu *pmu, unsigned event,
                                         const char **cursor, const char *last, bool first)
{
    const struct event_row *row = event_row(pmu, event);

    if (row->traits & ROW_DOTTED)
        return match_dotted_mask(pmu, event, cursor, last, first);

    struct key key = key_at(*cursor, last);
    unsigned mask = hashed_mask(pmu, event, key.hash);

    if (mask == NOT_FOUND || !has_name(mask_row(pmu, row, mask), &key) || *end_of(key.text) == '=')
        return NOT_FOUND;
    *cursor = end_of(key.text);
    return mask;
}

/* The same two where speed matters less than size. */
RARE unsigned pfmx_match_event(const struct pfmx_pmu *pmu, const char **cursor);
RARE unsigned pfmx_match_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor);

/* Whether any text equals a name, ignoring ASCII case in any locale. */
bool pfmx_spells(struct span text, const char *name);

/* Word bytes and hyphens, as in the names of PMUs and the portable events. */
struct span pfmx_hyphenated_at(const char *text);

const struct pfmx_pmu *pfmx_find_pmu(struct span name);

/* The event text that a portable name stands for, or NULL. */
const char *pfmx_find_alias(const struct pfmx_pmu *pmu, struct span name);

#endif
