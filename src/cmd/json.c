#include "json.h"

#include "printable.h"

#include <string.h>

static void flush(struct json *json)
{
    fwrite(json->pending, 1, json->length, stdout);
    json->length = 0;
}

/* Where so many bytes may go; never more than `pending` holds. */
static inline char *take_room(struct json *json, size_t length)
{
    if (length > sizeof json->pending - json->length)
        flush(json);
    json->length += length;
    return json->pending + json->length - length;
}

static inline void put_bytes(struct json *json, const char *bytes, size_t length)
{
    if (length <= sizeof json->pending) {
        memcpy(take_room(json, length), bytes, length);
    } else {
        flush(json);
        fwrite(bytes, 1, length, stdout);
    }
}

static inline void put(struct json *json, const char *text)
{
    put_bytes(json, text, strlen(text));
}

static inline void put_char(struct json *json, char c)
{
    put_bytes(json, &c, 1);
}

static inline void put_digits(struct json *json, uint64_t value, unsigned base)
{
    size_t count = 1;

    for (uint64_t rest = value; rest >= base; rest /= base)
        count++;
    for (char *digits = take_room(json, count); count > 0; value /= base)
        digits[--count] = "0123456789abcdef"[value % base];
}

static inline void begin_value(struct json *json, const char *key)
{
    if (json->follows_value)
        put(json, ", ");
    if (key) {
        put_char(json, '"');
        put(json, key);
        put(json, "\": ");
    }
    json->follows_value = true;
}

static void open_bracket(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    put_char(json, bracket);
    json->depth++;
    json->follows_value = false;
}

static void close_bracket(struct json *json, char bracket)
{
    put_char(json, bracket);
    json->follows_value = --json->depth > 0;
    if (json->depth == 0) {
        put_char(json, '\n');
        flush(json);
    }
}

void json_object(struct json *json, const char *key)
{
    open_bracket(json, key, '{');
}

void json_end_object(struct json *json)
{
    close_bracket(json, '}');
}

void json_array(struct json *json, const char *key)
{
    open_bracket(json, key, '[');
}

void json_end_array(struct json *json)
{
    close_bracket(json, ']');
}

static bool is_plain(unsigned char c)
{
    return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

/* Returns how many bytes it took. */
static size_t add_special(struct json *json, const char *bytes)
{
    struct character next = first_character(bytes);
    char escape[16];

    if (next.code == '"' || next.code == '\\')
        put_char(json, '\\');
    if (next.printable)
        put_bytes(json, bytes, next.length);
    else
        put_bytes(json, escape, (size_t)sprintf(escape, "\\u%04x", (unsigned)next.code));
    return next.length;
}

static void add_string(struct json *json, const char *key, const char *text, const char *end)
{
    begin_value(json, key);
    put_char(json, '"');
    while (text < end) {
        const char *start = text;

        while (text < end && is_plain((unsigned char)*text))
            text++;
        put_bytes(json, start, (size_t)(text - start));
        if (text < end)
            text += add_special(json, text);
    }
    put_char(json, '"');
}

void json_string(struct json *json, const char *key, const char *text)
{
    if (text)
        add_string(json, key, text, text + strlen(text));
    else
        json_null(json, key);
}

void json_number(struct json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put_digits(json, value, 10);
}

void json_real(struct json *json, const char *key, double value)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%.17g", value);
    begin_value(json, key);
    put(json, digits);
}

void json_signed(struct json *json, const char *key, int value)
{
    begin_value(json, key);
    put(json, value < 0 ? "-" : "");
    put_digits(json, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

void json_hex(struct json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put(json, "\"0x");
    put_digits(json, value, 16);
    put_char(json, '"');
}

void json_number_or_null(struct json *json, const char *key, uint32_t value)
{
    if (value == PFMX_NONE)
        json_null(json, key);
    else
        json_number(json, key, value);
}

void json_hex_or_null(struct json *json, const char *key, uint32_t value)
{
    if (value == PFMX_NONE)
        json_null(json, key);
    else
        json_hex(json, key, value);
}

void json_bool(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    if (value)
        put(json, "true");
    else
        put(json, "false");
}

void json_null(struct json *json, const char *key)
{
    begin_value(json, key);
    put(json, "null");
}

void json_set(struct json *json, const char *key, uint32_t set)
{
    json_array(json, key);
    for (unsigned number = 0; set; set >>= 1, number++)
        if (set & 1)
            json_number(json, NULL, number);
    json_end_array(json);
}

void json_counters(struct json *json, const struct pfmx_pmu_info *info, uint32_t set, unsigned own)
{
    uint32_t fixed = set & info->fixed;

    json_set(json, "counters", set & ~fixed);
    if (own == PFMX_NONE) {
        json_set(json, "fixed", fixed ? fixed >> info->first_fixed : 0);
        return;
    }
    json_array(json, "fixed");
    json_number(json, NULL, own);
    json_end_array(json);
}

void json_words(struct json *json, const char *key, const char *words)
{
    json_array(json, key);
    while (*(words += strspn(words, " "))) {
        const char *end = words + strcspn(words, " ");

        add_string(json, NULL, words, end);
        words = end;
    }
    json_end_array(json);
}
