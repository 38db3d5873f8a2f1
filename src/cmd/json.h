/*
 * A JSON writer. Start with a zeroed struct and json_object(&json, NULL). It goes to
 * standard output, as one line. `key` is NULL there and within an array; it is
 * written as it is, so it must be short (64 bytes) and not a user's text.
 */
#ifndef CMD_JSON_H
#define CMD_JSON_H

#include "text.h"

/* Enough for a key, a full set or a stretch of a string, and the brackets that close after it. */
#define JSON_ROOM 256

/*
 * Every value is written with the ", " after it, which a closing bracket takes back. Once its
 * object is closed, a writer is ready for the next.
 */
struct json {
    unsigned depth;
    /* Most pieces are a few bytes, and a call of stdio for each would slow --batch by half. */
    char *next, *full; /* from `full` on, there is less than JSON_ROOM */
    char *opened;      /* what `next` was after the latest opening bracket */
    char pending[4096];
};

#define json_object(json, key) json_put_opening(json, json_key(json, key), '{')
#define json_array(json, key)  json_put_opening(json, json_key(json, key), '[')
void json_end_object(struct json *json);
void json_end_array(struct json *json);

/* Any text is safe: bytes that are not UTF-8 become U+FFFD. NULL gives null. */
#define json_string(json, key, text)  json_put_string(json, json_key(json, key), text)
#define json_number(json, key, value) json_put_number(json, json_key(json, key), value)
/* A string such as "0x3f24": JSON's numbers do not hold 64 bits. */
#define json_hex(json, key, value) json_put_hex(json, json_key(json, key), value)
/* These two give null for PFMX_NONE. */
#define json_number_or_null(json, key, value)                                                      \
    json_put_number_or_null(json, json_key(json, key), value)
#define json_hex_or_null(json, key, value) json_put_hex_or_null(json, json_key(json, key), value)
#define json_bool(json, key, value)        json_put_bool(json, json_key(json, key), value)
void json_null(struct json *json, const char *key);
void json_real(struct json *json, const char *key, double value); /* finite */
void json_signed(struct json *json, const char *key, int value);

/* An array of the numbers of the set bits. */
#define json_set(json, key, set) json_put_set(json, json_key(json, key), set)
/*
 * A set of PMDs as two keys: "counters" by PMD number, and "fixed" numbered from 0. Unless it is
 * PFMX_NONE, `own` is the counter that an event is.
 */
void json_counters(struct json *json, const struct pfmx_pmu_info *info, uint32_t set, unsigned own);
/* An array of the words that spaces separate. */
void json_words(struct json *json, const char *key, const char *words);

/* For the macros above. Each writes a value at `next`, where json_key has made room for it. */
void json_put_string(struct json *json, char *next, const char *text);
void json_put_number(struct json *json, char *next, uint64_t value);
void json_put_hex(struct json *json, char *next, uint64_t value);
void json_put_number_or_null(struct json *json, char *next, uint32_t value);
void json_put_hex_or_null(struct json *json, char *next, uint32_t value);
void json_put_set(struct json *json, char *next, uint32_t set);
void json_flush(struct json *json);

/* Keys and booleans are most of the output. Inlined, they take a few stores and no call. */
static inline __attribute__((always_inline)) char *json_key(struct json *json, const char *key)
{
    if (__builtin_expect((uintptr_t)json->next >= (uintptr_t)json->full, false))
        json_flush(json);

    char *next = json->next;
    size_t length = key ? strlen(key) : 0;

    if (!key)
        return next;
    /* Byte by byte, which the compiler joins into wider stores than it does for memcpy. */
    next[0] = '"';
#pragma GCC unroll 24
    for (size_t i = 0; i < length; i++)
        next[1 + i] = key[i];
    next[length + 1] = '"';
    next[length + 2] = ':';
    next[length + 3] = ' ';
    return next + length + 4;
}

static inline void json_put_opening(struct json *json, char *next, char bracket)
{
    *next = bracket;
    json->next = json->opened = next + 1;
    json->depth++;
}

static inline void json_put_bool(struct json *json, char *next, bool value)
{
    static const char words[2][8] = { "false, ", "true, " };

    memcpy(next, words[value], sizeof *words);
    json->next = next + strlen("false, ") - value;
}

#endif
