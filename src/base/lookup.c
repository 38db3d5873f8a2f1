#include "base/lookup.h"

#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define CASE_BITS       EACH_BYTE(0x20)
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t load64(const char *text)
{
    uint64_t bytes;

    __builtin_memcpy(&bytes, text, sizeof bytes);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    return bytes;
}

static inline uint64_t load_bytewise(const char *text)
{
    uint64_t bytes = 0;

    for (unsigned i = 0; i < 8 && text[i]; i++)
        bytes |= (uint64_t)(unsigned char)text[i] << 8 * i;
    return bytes;
}

/* Up to eight bytes of a string, the first one lowest; 0 after its end. */
static inline uint64_t load_text(const char *text, const char *last)
{
    if (LIKELY((uintptr_t)text < (uintptr_t)last))
        return load64(text);
    return last ? load64(last) >> 8 * (text - last) : load_bytewise(text);
}

/*
 * The top bit of each byte that ends a name: '{' to DEL, and all below '@' but the digits. The
 * other bytes that no name has need no test here, since comparing the name rejects them.
 */
static inline uint64_t ending_bytes(uint64_t bytes)
{
    uint64_t no_digit = (bytes ^ EACH_BYTE('0')) + EACH_BYTE(0x80 - 10);

    return ((no_digit ^ bytes << 1) | (bytes + EACH_BYTE(0x80 - '{'))) & EACH_BYTE(0x80);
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

static ALWAYS_INLINE struct key key_at(const struct name_index *index, const char *text,
                                       const char *last)
{
    const char *next = text;
    uint64_t hash = index->salt, bytes, endings;

    for (; !(endings = ending_bytes(bytes = load_text(next, last))); next += 8)
        hash = hash_step(hash, bytes);

    uint64_t tail_bits = (endings ^ (endings - 1)) >> 8;

    return (struct key){ { text, (size_t)(next - text) + lowest_bit(endings) / 8 },
                         hash_step(hash, bytes & tail_bits),
                         bytes,
                         tail_bits };
}

/* The only row that can have this hash. `owner` is 0 for an event, 1 + its event for a mask. */
static inline unsigned hashed_row(const struct name_index *index, const uint16_t *pool,
                                  unsigned owner, uint64_t hash)
{
    hash ^= owner * HASH_MULTIPLIER;

    const uint16_t *seeds = &pool[index->seeds], *slots = &pool[index->slots];

    return slots[(hash >> 32 & index->slot_mask) ^ seeds[hash >> index->seed_shift]];
}

/* Clearing the case bit makes no byte of a key equal to one of a name but a letter's other case. */
static ALWAYS_INLINE bool is_name(const char *name, size_t length, const struct key *key)
{
    size_t whole = key->text.length & ~(size_t)7;

    if (length != key->text.length)
        return false;

    uint64_t difference = (load64(name + whole) ^ key->tail) & key->tail_bits;

    for (size_t i = 0; i < whole; i += 8)
        difference |= load64(name + i) ^ load64(key->text.start + i);
    return (difference & ~CASE_BITS) == 0;
}

static ALWAYS_INLINE bool has_name(const struct mask_row *row, const struct key *key)
{
    return is_name(name_of(row), row->length, key);
}

static const struct pooled_name *name_at(const struct named_rows *rows, unsigned row)
{
    return (const void *)((const char *)rows->first + row * rows->size);
}

/* The index has no name with a hyphen. */
static NEVER_INLINE unsigned match_hyphenated(const struct named_rows *rows, const char **cursor)
{
    struct span word = pfmx_hyphenated_at(*cursor);

    for (unsigned row = 0; row < rows->count; row++) {
        const struct pooled_name *name = name_at(rows, row);

        if (name->length == word.length && pfmx_spells(word, rows->names + name->offset)) {
            *cursor = end_of(word);
            return row;
        }
    }
    return NOT_FOUND;
}

unsigned pfmx_match_row(const struct name_index *index, const struct named_rows *rows,
                        const char **cursor, const char *last)
{
    struct key key = key_at(index, *cursor, last);
    unsigned row = hashed_row(index, rows->slots, rows->owner, key.hash);

    if (*end_of(key.text) == '-')
        return match_hyphenated(rows, cursor);
    if (row >= rows->count ||
        !is_name(rows->names + name_at(rows, row)->offset, name_at(rows, row)->length, &key))
        return NOT_FOUND;
    *cursor = end_of(key.text);
    return row;
}

/* The mask that has this hash, or NOT_FOUND. Its name is yet to be compared. */
static inline unsigned hashed_mask(const struct pfmx_pmu *pmu, unsigned event, uint64_t hash)
{
    const struct event_row *row = event_row(pmu, event);
    unsigned mask = hashed_row(&pmu->index, pfmx_slots, event + 1, hash);

    return mask < row->mask_count ? mask : NOT_FOUND;
}

unsigned pfmx_match_event(const struct pfmx_pmu *pmu, const char **cursor, const char *last)
{
    struct key key = key_at(&pmu->index, *cursor, last);
    unsigned event = hashed_row(&pmu->index, pfmx_slots, 0, key.hash);

    /* After a hyphen the word goes on, as a portable name or a PMU's. */
    if (event >= pmu->event_count || !has_name(&event_row(pmu, event)->own, &key) ||
        *end_of(key.text) == '-')
        return NOT_FOUND;
    *cursor = end_of(key.text);
    return event;
}

static NEVER_INLINE struct key read_key(const struct pfmx_pmu *pmu, const char *text,
                                        const char *last)
{
    return key_at(&pmu->index, text, last);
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
    struct key first = read_key(pmu, text, last);
    size_t ends[MAX_MASK_WORDS] = { first.text.length }, words = 1;
    char joined[MAX_MASK_NAME + 1];

    for (size_t end = ends[0]; words < MAX_MASK_WORDS && end >= MIN_FIRST_WORD &&
                               (is_separator(text[end]) || text[end] == '=');) {
        end += 1 + read_key(pmu, text + end + 1, last).text.length;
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
            hash = read_key(pmu, joined, last_eight(joined, typed.length)).hash;
        }

        unsigned mask = hashed_mask(pmu, event, hash);

        if (mask != NOT_FOUND && *end_of(typed) != '=' &&
            spells_mask(mask_row(event_row(pmu, event), mask), typed, last)) {
            *cursor = end_of(typed);
            return mask;
        }
    }
    return NOT_FOUND;
}

/* The value of a part of an offcore mask, if the text starts with that part's key and =. */
static const char *value_of_part(const char *text, const char *key)
{
    struct span word = word_at(text);

    return *end_of(word) == '=' && pfmx_spells(word, key) ? end_of(word) + 1 : NULL;
}

bool pfmx_starts_part(const char *text)
{
    return value_of_part(text, "request") || value_of_part(text, "response");
}

static bool has_further_part(const char *text)
{
    for (; is_separator(*text) || *text == '='; text = end_of(word_at(text + 1)))
        if (pfmx_starts_part(text + 1))
            return true;
    return false;
}

/*
 * request=R:response=S is the mask R.S where the vendor names one: its value beats the parts'.
 * Beside other parts the two stay parts, since a named mask combines with none.
 */
RARE static unsigned match_named_pair(const struct pfmx_pmu *pmu, unsigned event,
                                      const char **cursor)
{
    const char *value = value_of_part(*cursor, "request");
    struct span request = word_at(value ? value : "");

    if (!is_separator(*end_of(request)))
        return NOT_FOUND;

    const char *as_part = end_of(request) + 1, *response = value_of_part(as_part, "response");
    char pair[MAX_MASK_NAME + 2];
    size_t length = request.length + 1;

    if (!response || length >= sizeof pair)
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

/*
 * A supplement's SELF.MESI is also the kept masks SELF and MESI. They stay several masks where
 * another one comes before or after them, or a colon parts them.
 */
RARE static unsigned match_supplemented(const struct pfmx_pmu *pmu, unsigned event,
                                        const char **cursor, const char *last, bool first)
{
    const struct pfmx_pmu *kept = kept_table_of(pmu, event);
    const char *whole = *cursor, *parts = *cursor;
    bool several = !first;

    match_longest(pmu, event, &whole, last);
    for (const char *next = parts; match_longest(kept, event, &next, last) != NOT_FOUND; next++) {
        parts = next;
        if (!is_separator(*next))
            break;
        several |= *next == ':' && next < whole;
    }
    return match_longest(parts + several > whole ? kept : pmu, event, cursor, last);
}

static NEVER_INLINE unsigned match_dotted_mask(const struct pfmx_pmu *pmu, unsigned event,
                                               const char **cursor, const char *last, bool first)
{
    if (pmu->kept)
        return match_supplemented(pmu, event, cursor, last, first);

    unsigned mask = first && lower_case(**cursor) == 'r' && lower_case((*cursor)[1]) == 'e'
                        ? match_named_pair(pmu, event, cursor)
                        : NOT_FOUND;

    return mask != NOT_FOUND ? mask : match_longest(pmu, event, cursor, last);
}

unsigned pfmx_match_mask(const struct pfmx_pmu *pmu, unsigned event, const char **cursor,
                         const char *last, bool first)
{
    const struct event_row *row = event_row(pmu, event);

    if (row->traits & ROW_DOTTED)
        return match_dotted_mask(pmu, event, cursor, last, first);

    struct key key = key_at(&pmu->index, *cursor, last);
    unsigned mask = hashed_mask(pmu, event, key.hash);

    if (mask == NOT_FOUND || !has_name(mask_row(row, mask), &key) || *end_of(key.text) == '=')
        return NOT_FOUND;
    *cursor = end_of(key.text);
    return mask;
}

const struct pfmx_pmu *pfmx_find_pmu(struct span name)
{
    for (size_t i = 0; i < PMU_NAME_COUNT; i++) {
        const struct pmu_name_row *row = &pfmx_pmu_names[i];

        if (row->length == name.length && pfmx_spells(name, pfmx_names + row->name))
            return &pfmx_pmus[row->pmu];
    }

    unsigned box;
    const struct pfmx_pmu *unit = pfmx_find_unit(name, &box);

    return unit && !box ? unit : NULL;
}

const struct pfmx_pmu *pfmx_pmu_find(const char *name)
{
    return name ? pfmx_find_pmu((struct span){ name, strlen(name) }) : NULL;
}

bool pfmx_is_own_prefix(const struct pfmx_pmu *pmu, struct span prefix, unsigned *box)
{
    if (pmu->unit)
        return pfmx_names_unit(pmu, prefix, false, box);
    return pfmx_find_pmu(prefix) == pmu ||
           (pmu->rules & RULE_FOLDER_IS_PREFIX && pfmx_spells(prefix, pfmx_names + pmu->folder));
}

unsigned pfmx_find_folder(const struct pfmx_pmu *pmu, struct span name)
{
    for (unsigned i = 0; i < pmu->folder_count; i++)
        if (pfmx_spells(name, pfmx_names + pfmx_folders[pmu->folders + i]))
            return i;
    return NOT_FOUND;
}

static enum modifier find_among(const struct spelling_row *rows, struct span name, bool glued)
{
    for (const struct spelling_row *row = rows; row->length; row++) {
        if (row->length == name.length && pfmx_names[row->name] == lower_case(*name.start) &&
            row->glued == glued && pfmx_spells(name, pfmx_names + row->name))
            return row->modifier;
    }
    return MOD_COUNT;
}

enum modifier pfmx_find_spelling(struct span name, bool glued)
{
    return find_among(pfmx_spellings, name, glued);
}

enum modifier pfmx_find_spelt(unsigned own_spellings, struct span name)
{
    enum modifier own = find_among(&pfmx_own_spellings[own_spellings], name, false);

    return own != MOD_COUNT ? own : pfmx_find_spelling(name, false);
}

struct span pfmx_hyphenated_at(const char *text)
{
    size_t length = 0;

    while (is_word_byte(text[length]) || text[length] == '-')
        length++;
    return (struct span){ text, length };
}
