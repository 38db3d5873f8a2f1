#include "json.h"

#include "printable.h"

static void begin_value(struct json *json, const char *key)
{
    if (json->follows_value)
        buffer_add(&json->text, ", ");
    if (key) {
        buffer_add_char(&json->text, '"');
        buffer_add(&json->text, key);
        buffer_add(&json->text, "\": ");
    }
    json->follows_value = true;
}

static void open_bracket(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    buffer_add_char(&json->text, bracket);
    json->depth++;
    json->follows_value = false;
}

static void close_bracket(struct json *json, char bracket)
{
    buffer_add_char(&json->text, bracket);
    json->follows_value = --json->depth > 0;
    if (json->depth == 0) {
        buffer_add_char(&json->text, '\n');
        /* Its strings are escaped already, so --batch is spared a second pass. */
        fwrite(json->text.data, 1, json->text.length, stdout);
        buffer_free(&json->text);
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
static size_t add_special(struct buffer *text, const char *bytes)
{
    struct character next = first_character(bytes);

    if (next.code == '"' || next.code == '\\')
        buffer_add_char(text, '\\');
    if (next.printable)
        buffer_add_bytes(text, bytes, next.length);
    else
        buffer_printf(text, "\\u%04x", (unsigned)next.code);
    return next.length;
}

static void add_string(struct json *json, const char *key, const char *text, const char *end)
{
    begin_value(json, key);
    buffer_add_char(&json->text, '"');
    while (text < end) {
        const char *start = text;

        while (text < end && is_plain((unsigned char)*text))
            text++;
        buffer_add_bytes(&json->text, start, (size_t)(text - start));
        if (text < end)
            text += add_special(&json->text, text);
    }
    buffer_add_char(&json->text, '"');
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
    buffer_add_decimal(&json->text, value);
}

void json_signed(struct json *json, const char *key, int value)
{
    begin_value(json, key);
    buffer_printf(&json->text, "%d", value);
}

void json_hex(struct json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    buffer_add_char(&json->text, '"');
    buffer_add_hex(&json->text, value);
    buffer_add_char(&json->text, '"');
}

void json_bool(struct json *json, const char *key, bool value)
{
    begin_value(json, key);
    buffer_add(&json->text, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
    begin_value(json, key);
    buffer_add(&json->text, "null");
}

/* An array of the numbers of the set bits. */
static void json_set(struct json *json, const char *key, uint32_t set)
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
