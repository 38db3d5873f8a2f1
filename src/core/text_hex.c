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

void pfmx_text_raw_code(struct text *text, uint64_t config)
{
    bool all_letters = config != 0;

    for (uint64_t rest = config; rest; rest >>= 4)
        all_letters &= (rest & 0xf) > 9;
    pfmx_text_add(text, all_letters ? "r0" : "r");
    pfmx_text_hex(text, config);
}
