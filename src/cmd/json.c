#include "json.h"

#include "printable.h"

/* The most that one character of a string becomes: \uXXXX. */
#define LONGEST_ESCAPE 6

void json_flush(struct json *json)
{
    fwrite(json->pending, 1, json->length, stdout);
    json->length = 0;
}

static void make_room(struct json *json, size_t length)
{
    if (json->length > sizeof json->pending - length)
        json_flush(json);
}

/* These three need room to have been made. */

static inline void put(struct json *json, const char *text)
{
    size_t length = strlen(text), before = json->length;

    memcpy(json->pending + before, text, length);
    json->length = before + length;
}

static inline void put_char(struct json *json, char c)
{
    json->pending[json->length++] = c;
}

static inline void put_digits(struct json *json, uint64_t value, unsigned base)
{
    for (uint64_t rest = value; rest >= base; rest /= base)
        json->length++;

    char *digit = json->pending + ++json->length;

    do
        *--digit = "0123456789abcdef"[value % base];
    while (value /= base);
}

void json_put_opening(struct json *json, char bracket)
{
    put_char(json, bracket);
    json->depth++;
    json->follows_value = false;
}

static inline void close_bracket(struct json *json, char bracket)
{
    make_room(json, 2);
    put_char(json, bracket);
    json->follows_value = --json->depth > 0;
    if (json->depth == 0) {
        put_char(json, '\n');
        json_flush(json);
    }
}

void json_end_object(struct json *json)
{
    close_bracket(json, '}');
}

void json_end_array(struct json *json)
{
    close_bracket(json, ']');
}

static bool is_plain(unsigned char c)
{
    return c > '"' ? c <= '~' && c != '\\' : c == ' ' || c == '!';
}

/* Returns how many bytes it took. */
static size_t put_character(struct json *json, const char *bytes)
{
    struct character next = first_character(bytes);

    make_room(json, LONGEST_ESCAPE + 1);
    if (next.code == '"' || next.code == '\\')
        put_char(json, '\\');
    json->length +=
        (size_t)(next.printable
                     ? sprintf(json->pending + json->length, "%.*s", (int)next.length, bytes)
                     : sprintf(json->pending + json->length, "\\u%04x", (unsigned)next.code));
    return next.length;
}

static void put_quoted(struct json *json, const char *text, size_t length)
{
    put_char(json, '"');
    while (length > 0) {
        char *room = json->pending + json->length;
        size_t most = sizeof json->pending - json->length, taken = 0;

        for (most = most < length ? most : length;
             taken < most && is_plain((unsigned char)text[taken]); taken++)
            room[taken] = text[taken];
        json->length += taken;
        if (taken < length)
            taken += put_character(json, text + taken);
        text += taken;
        length -= taken;
    }
    make_room(json, 1);
    put_char(json, '"');
}

void json_put_string(struct json *json, const char *text)
{
    if (text)
        put_quoted(json, text, strlen(text));
    else
        put(json, "null");
}

void json_put_number(struct json *json, uint64_t value)
{
    put_digits(json, value, 10);
}

void json_put_hex(struct json *json, uint64_t value)
{
    put(json, "\"0x");
    put_digits(json, value, 16);
    put_char(json, '"');
}

void json_put_number_or_null(struct json *json, uint32_t value)
{
    if (value == PFMX_NONE)
        put(json, "null");
    else
        json_put_number(json, value);
}

void json_put_hex_or_null(struct json *json, uint32_t value)
{
    if (value == PFMX_NONE)
        put(json, "null");
    else
        json_put_hex(json, value);
}

void json_put_bool(struct json *json, bool value)
{
    if (value)
        put(json, "true");
    else
        put(json, "false");
}

void json_null(struct json *json, const char *key)
{
    put(json_key(json, key), "null");
}

void json_real(struct json *json, const char *key, double value)
{
    char digits[32];

    snprintf(digits, sizeof digits, "%.17g", value);
    put(json_key(json, key), digits);
}

void json_signed(struct json *json, const char *key, int value)
{
    put(json_key(json, key), value < 0 ? "-" : "");
    put_digits(json, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

void json_set(struct json *json, const char *key, uint32_t set)
{
    json_array(json, key);
    for (; set; set &= set - 1)
        put_digits(json_key(json, NULL), (unsigned)__builtin_ctz(set), 10);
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
        size_t length = strcspn(words, " ");

        put_quoted(json_key(json, NULL), words, length);
        words += length;
    }
    json_end_array(json);
}
