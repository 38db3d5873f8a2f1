#include "json.h"

#include "printable.h"

#include <stdlib.h>

/* Between two checks for room, a string gets so many bytes and then one escaped character. */
#define STRETCH 64

void json_flush(struct json *json)
{
    if (json->next)
        fwrite(json->pending, 1, (size_t)(json->next - json->pending), stdout);
    json->next = json->pending;
    json->opened = NULL;
    json->full = json->pending + sizeof json->pending - JSON_ROOM;
}

static inline void end_value(struct json *json, char *next)
{
    json->next = write_text(next, ", ");
}

static inline void close_bracket(struct json *json, char bracket)
{
    char *next = json->next - (json->next == json->opened ? 0 : strlen(", "));

    *next++ = bracket;
    if (--json->depth > 0) {
        end_value(json, next);
        return;
    }
    json->next = write_text(next, "\n");
    json_flush(json);
}

void json_end_object(struct json *json)
{
    close_bracket(json, '}');
}

void json_end_array(struct json *json)
{
    close_bracket(json, ']');
}

/* Copy the bytes that stand for themselves, at most a stretch. Returns how many. */
static inline size_t copy_plain(char *next, const char *text)
{
    /* From the space to the tilde, without the quote and the backslash. */
    static const char plain[256] =
        "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
        " !\0#$%&'()*+,-./"
        "0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\0]^_`"
        "abcdefghijklmnopqrstuvwxyz{|}~";
    size_t count = 0;

#pragma GCC unroll 64
    for (; count < STRETCH; count++)
        if (!(next[count] = plain[(unsigned char)text[count]]))
            break;
    return count;
}

/* The rest of a string that is long, or has a character that is not plain. */
static __attribute__((noinline)) void put_rest(struct json *json, char *next, const char *text)
{
    while (*text) {
        struct character first = first_character(text);

        if (first.code == '"' || first.code == '\\')
            *next++ = '\\';
        if (first.printable)
            json->next = (char *)memcpy(next, text, first.length) + first.length;
        else
            json->next = next + sprintf(next, "\\u%04x", (unsigned)first.code);
        text += first.length;
        next = json_key(json, NULL);

        size_t count = copy_plain(next, text);

        next += count;
        text += count;
    }
    end_value(json, write_text(next, "\""));
}

void json_put_string(struct json *json, char *next, const char *text)
{
    if (!text) {
        end_value(json, write_text(next, "null"));
        return;
    }
    *next++ = '"';

    size_t count = copy_plain(next, text);

    if (text[count])
        put_rest(json, next + count, text + count);
    else
        end_value(json, write_text(next + count, "\""));
}

void json_put_number(struct json *json, char *next, uint64_t value)
{
    end_value(json, write_decimal(next, value));
}

void json_put_hex(struct json *json, char *next, uint64_t value)
{
    end_value(json, write_text(write_hex(write_text(next, "\""), value), "\""));
}

void json_put_number_or_null(struct json *json, char *next, uint32_t value)
{
    if (value == PFMX_NONE)
        json_put_string(json, next, NULL);
    else
        json_put_number(json, next, value);
}

void json_put_hex_or_null(struct json *json, char *next, uint32_t value)
{
    if (value == PFMX_NONE)
        json_put_string(json, next, NULL);
    else
        json_put_hex(json, next, value);
}

void json_null(struct json *json, const char *key)
{
    json_string(json, key, NULL);
}

void json_real(struct json *json, const char *key, double value)
{
    char *next = json_key(json, key);

    end_value(json, next + sprintf(next, "%.17g", value));
}

void json_signed(struct json *json, const char *key, int value)
{
    char *next = json_key(json, key);

    end_value(json, next + sprintf(next, "%d", value));
}

void json_put_set(struct json *json, char *next, uint32_t set)
{
    *next++ = '[';
    for (uint32_t rest = set; rest; rest &= rest - 1)
        next = write_text(write_decimal(next, (unsigned)__builtin_ctz(rest)), ", ");
    end_value(json, write_text(next - (set ? strlen(", ") : 0), "]"));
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
        char *word = copy_text(words, strcspn(words, " "));

        json_string(json, NULL, word);
        words += strlen(word);
        free(word);
    }
    json_end_array(json);
}
