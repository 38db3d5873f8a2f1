/* Apart from text.c, because no message needs it: a program that only encodes leaves it out. */
#include "core/text.h"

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
