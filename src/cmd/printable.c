#include "printable.h"

#include <string.h>

/* The length of a UTF-8 character beyond ASCII; 0 for anything else (RFC 3629, section 4). */
static size_t multibyte_length(const unsigned char *bytes)
{
    unsigned lead = bytes[0];
    size_t length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;

    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (bytes[i] < least || bytes[i] > most)
            return 0;
    return length;
}

/* C0, DEL and C1; then the separators and the overrides of direction. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

struct character first_character(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = bytes[0] < 0x80 ? 1 : multibyte_length(bytes);

    if (length == 0)
        return (struct character){ 0xfffd, 1, false };

    uint32_t code = length == 1 ? bytes[0] : bytes[0] & 0x7fu >> length;

    for (size_t i = 1; i < length; i++)
        code = code << 6 | (bytes[i] & 0x3f);
    return (struct character){ code, length, !is_control(code) };
}

static inline unsigned char needs_a_look(unsigned char c)
{
    return (c < ' ' || c > '~') & (c != '\n');
}

/* Whether it is only lines of printable ASCII. Compilers test a whole block at once. */
static bool is_plain(const char *text, size_t length)
{
    unsigned char found[16] = { 0 }, any = 0;

    for (; length >= sizeof found; length -= sizeof found, text += sizeof found)
        for (size_t i = 0; i < sizeof found; i++)
            found[i] |= needs_a_look((unsigned char)text[i]);
    for (size_t i = 0; i < sizeof found; i++)
        any |= found[i];
    for (size_t i = 0; i < length; i++)
        any |= needs_a_look((unsigned char)text[i]);
    return !any;
}

void write_printable(const char *text, size_t length, FILE *stream)
{
    const char *unwritten = text, *end = text + length;

    for (text = is_plain(text, length) ? end : text; text < end;) {
        struct character next = first_character(text);

        if (next.printable || *text == '\n' || *text == '\t') {
            text += next.length;
        } else {
            fwrite(unwritten, 1, (size_t)(text - unwritten), stream);
            fputc('?', stream);
            unwritten = ++text;
        }
    }
    fwrite(unwritten, 1, (size_t)(text - unwritten), stream);
}

void put_printable(const char *text, FILE *stream)
{
    write_printable(text, strlen(text), stream);
}
