#include "core/text.h"

#include <string.h>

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

void pfmx_text_decimal(struct text *text, uint32_t value)
{
    char digits[10];
    size_t first = sizeof digits;

    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    pfmx_text_bytes(text, digits + first, sizeof digits - first);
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
