#include "base/text.h"

#include <string.h>

struct span pfmx_trimmed(const char *start, const char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    return (struct span){ start, (size_t)(end - start) };
}

bool pfmx_spells(struct span text, const char *name)
{
    for (size_t i = 0; i < text.length; i++)
        if (name[i] == '\0' || lower_case(text.start[i]) != lower_case(name[i]))
            return false;
    return name[text.length] == '\0';
}

bool pfmx_read_digits(struct span digits, unsigned base, uint64_t *value)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < digits.length; i++) {
        unsigned c = (unsigned char)digits.start[i];
        unsigned digit = c - '0' < 10 ? c - '0' : (c | 0x20) - 'a' < 6 ? (c | 0x20) - 'a' + 10 : 16;

        if (digit >= base || __builtin_mul_overflow(sum, base, &sum) ||
            __builtin_add_overflow(sum, digit, &sum))
            return false;
    }
    if (digits.length > 0)
        *value = sum;
    return digits.length > 0;
}

void pfmx_text_bytes(struct text *text, const char *bytes, size_t length)
{
    if (text->length + length < text->size)
        memcpy(text->buffer + text->length, bytes, length);
    text->length += length;
}

void pfmx_text_add(struct text *text, const char *string)
{
    pfmx_text_bytes(text, string, strlen(string));
}

void pfmx_text_typed(struct text *text, struct span typed, size_t limit)
{
    size_t shown = typed.length > limit ? limit - 3 : typed.length;

    for (size_t i = 0; i < shown; i++)
        text_char(text, typed.start[i] >= ' ' && typed.start[i] <= '~' ? typed.start[i] : '?');
    if (shown < typed.length)
        pfmx_text_add(text, "...");
}

/* By subtraction, since a 32-bit target would divide by a call into the compiler's library. */
void pfmx_text_decimal(struct text *text, uint64_t value)
{
    uint64_t powers[20] = { 1 };
    size_t count = 1;

    for (; count < COUNT_OF(powers) && powers[count - 1] * 10 <= value; count++)
        powers[count] = powers[count - 1] * 10;
    while (count-- > 0) {
        char digit = '0';

        for (; value >= powers[count]; value -= powers[count])
            digit++;
        text_char(text, digit);
    }
}

void pfmx_text_separator(struct text *text, unsigned index, unsigned count)
{
    if (index > 0)
        pfmx_text_add(text, index + 1 == count ? " and " : ", ");
}

size_t pfmx_text_finish(struct text *text)
{
    if (text->size > 0)
        text->buffer[text->length < text->size ? text->length : 0] = '\0';
    return text->length;
}

void pfmx_text_hex(struct text *text, uint64_t value)
{
    char digits[16];
    size_t first = sizeof digits;

    do {
        digits[--first] = "0123456789abcdef"[value & 0xf];
        value >>= 4;
    } while (value);
    pfmx_text_bytes(text, digits + first, sizeof digits - first);
}

void pfmx_text_raw_code(struct text *text, uint64_t config)
{
    bool all_letters = config != 0;

    for (uint64_t rest = config; rest; rest >>= 4)
        all_letters &= (rest & 0xf) > 9;
    pfmx_text_add(text, all_letters ? "r0" : "r");
    pfmx_text_hex(text, config);
}
