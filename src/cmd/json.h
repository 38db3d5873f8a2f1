/*
 * A JSON writer. Start with a zeroed struct and json_object(&json, NULL). It goes to
 * standard output, as one line. `key` is NULL there and within an array; it is
 * written as it is, so it must not be a user's text.
 */
#ifndef CMD_JSON_H
#define CMD_JSON_H

#include <perfmon/pfmx.h>

struct json {
    unsigned depth;
    bool follows_value;
    /* Most pieces are a few bytes, and a call of stdio for each would slow --batch by half. */
    size_t length;
    char pending[1024];
};

void json_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_array(struct json *json, const char *key);
void json_end_array(struct json *json);

/* Any text is safe: bytes that are not UTF-8 become U+FFFD. NULL gives null. */
void json_string(struct json *json, const char *key, const char *text);
void json_number(struct json *json, const char *key, uint64_t value);
void json_real(struct json *json, const char *key, double value); /* finite */
void json_signed(struct json *json, const char *key, int value);
/* A string such as "0x3f24": JSON's numbers do not hold 64 bits. */
void json_hex(struct json *json, const char *key, uint64_t value);
/* These two give null for PFMX_NONE. */
void json_number_or_null(struct json *json, const char *key, uint32_t value);
void json_hex_or_null(struct json *json, const char *key, uint32_t value);
void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);

/* An array of the numbers of the set bits. */
void json_set(struct json *json, const char *key, uint32_t set);
/*
 * A set of PMDs as two keys: "counters" by PMD number, and "fixed" numbered from 0. Unless it is
 * PFMX_NONE, `own` is the counter that an event is.
 */
void json_counters(struct json *json, const struct pfmx_pmu_info *info, uint32_t set, unsigned own);
/* An array of the words that spaces separate. */
void json_words(struct json *json, const char *key, const char *words);

#endif
