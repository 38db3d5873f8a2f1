/*
 * A JSON writer. Start with a zeroed struct and json_object(&json, NULL). It goes to
 * standard output, as one line. `key` is NULL there and within an array; it is
 * written as it is, so it must be short and not a user's text.
 */
#ifndef CMD_JSON_H
#define CMD_JSON_H

#include <perfmon/pfmx.h>

#include <string.h>

/* Enough for the punctuation around a key, and any value but a string. */
#define JSON_VALUE_ROOM 40

struct json {
    unsigned depth;
    bool follows_value;
    /* Most pieces are a few bytes, and a call of stdio for each would slow --batch by half. */
    size_t length;
    char pending[2048];
};

#define json_object(json, key) json_put_opening(json_key(json, key), '{')
#define json_array(json, key)  json_put_opening(json_key(json, key), '[')
void json_end_object(struct json *json);
void json_end_array(struct json *json);

/* Any text is safe: bytes that are not UTF-8 become U+FFFD. NULL gives null. */
#define json_string(json, key, text)  json_put_string(json_key(json, key), text)
#define json_number(json, key, value) json_put_number(json_key(json, key), value)
/* A string such as "0x3f24": JSON's numbers do not hold 64 bits. */
#define json_hex(json, key, value) json_put_hex(json_key(json, key), value)
/* These two give null for PFMX_NONE. */
#define json_number_or_null(json, key, value) json_put_number_or_null(json_key(json, key), value)
#define json_hex_or_null(json, key, value)    json_put_hex_or_null(json_key(json, key), value)
#define json_bool(json, key, value)           json_put_bool(json_key(json, key), value)
void json_null(struct json *json, const char *key);
void json_real(struct json *json, const char *key, double value); /* finite */
void json_signed(struct json *json, const char *key, int value);

/* An array of the numbers of the set bits. */
void json_set(struct json *json, const char *key, uint32_t set);
/*
 * A set of PMDs as two keys: "counters" by PMD number, and "fixed" numbered from 0. Unless it is
 * PFMX_NONE, `own` is the counter that an event is.
 */
void json_counters(struct json *json, const struct pfmx_pmu_info *info, uint32_t set, unsigned own);
/* An array of the words that spaces separate. */
void json_words(struct json *json, const char *key, const char *words);

/* For the macros above. Each value follows json_key, which has made room for it. */
void json_flush(struct json *json);
void json_put_opening(struct json *json, char bracket);
void json_put_string(struct json *json, const char *text);
void json_put_number(struct json *json, uint64_t value);
void json_put_hex(struct json *json, uint64_t value);
void json_put_number_or_null(struct json *json, uint32_t value);
void json_put_hex_or_null(struct json *json, uint32_t value);
void json_put_bool(struct json *json, bool value);

/* Keys are half of the output. Inlined, a literal one takes a few stores and no call. */
static inline __attribute__((always_inline)) struct json *json_key(struct json *json,
                                                                   const char *key)
{
    size_t length = key ? strlen(key) : 0;

    if (json->length > sizeof json->pending - JSON_VALUE_ROOM - length)
        json_flush(json);

    char *next = json->pending + json->length;

    /* NOLINTBEGIN(bugprone-not-null-terminated-result): `pending` has a length instead */
    if (json->follows_value)
        next = (char *)memcpy(next, ", ", 2) + 2;
    if (key) {
        *next++ = '"';
        memcpy(next, key, length);
        next = (char *)memcpy(next + length, "\": ", 3) + 3;
    }
    /* NOLINTEND(bugprone-not-null-terminated-result) */
    json->length = (size_t)(next - json->pending);
    json->follows_value = true;
    return json;
}

#endif
