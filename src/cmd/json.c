#define _POSIX_C_SOURCE 200809L

#include "json.h"

#include "printable.h"
#include "text.h"

#include <string.h>

/* For pieces this short, it is faster than a call of fputs. */
static void put(const char *text)
{
    FILE *out = stdout;

    for (; *text; text++)
        putc_unlocked(*text, out);
}

static void begin_value(struct json *json, const char *key)
{
    if (json->follows_value)
        put(", ");
    if (key) {
        putchar_unlocked('"');
        put(key);
        put("\": ");
    }
    json->follows_value = true;
}

static void open_bracket(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    putchar_unlocked(bracket);
    json->depth++;
    json->follows_value = false;
}

static void close_bracket(struct json *json, char bracket)
{
    putchar_unlocked(bracket);
    json->follows_value = --json->depth > 0;
    if (json->depth == 0)
        putchar_unlocked('\n');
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
static size_t add_special(const char *bytes)
{
    struct character next = first_character(bytes);

    if (next.code == '"' || next.code == '\\')
        putchar_unlocked('\\');
    if (next.printable)
        fwrite(bytes, 1, next.length, stdout);
    else
        printf("\\u%04x", (unsigned)next.code);
    return next.length;
}

static void add_string(struct json *json, const char *key, const char *text, const char *end)
{
    begin_value(json, key);
    putchar_unlocked('"');
    while (text < end) {
        if (is_plain((unsigned char)*text))
            putchar_unlocked(*text++);
        else
            text += add_special(text);
    }
    putchar_unlocked('"');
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
    put_decimal(stdout, value);
}

void json_signed(struct json *json, const char *key, int value)
{
    begin_value(json, key);
    printf("%d", value);
}

void json_hex(struct json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    putchar_unlocked('"');
    put_hex(stdout, value);
    putchar_unlocked('"');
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
    put(value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
    begin_value(json, key);
    put("null");
}

void json_set(struct json *json, const char *key, uint32_t set)
{
    json_array(json, key);
    for (unsigned number = 0; set; set >>= 1, number++)
        if (set & 1)
            json_number(json, NULL, number);
    json_end_array(json);
}

void json_counters(struct json *json, const struct pfmx_pmu_info *info, uint32_t set)
{
    uint32_t fixed = set & info->fixed;

    json_set(json, "counters", set & ~fixed);
    json_set(json, "fixed", fixed ? fixed >> info->first_fixed : 0);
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
