#define _POSIX_C_SOURCE 200809L

#include "values.h"

#include "cli.h"
#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

const struct word level_words[] = {
    { "u", PFMX_LEVEL_USER },     { "k", PFMX_LEVEL_KERNEL },   { "h", PFMX_LEVEL_HYPERVISOR },
    { "plm1", PFMX_LEVEL_RING1 }, { "plm2", PFMX_LEVEL_RING2 }, { 0 },
};

static int base_of(const char *text)
{
    return strncasecmp(text, "0x", 2) == 0 ? 16 : 10;
}

/* Returns where the number ends, or NULL. strtoumax alone would take a sign. */
static const char *read_number(const char *text, int base, uint64_t most, uint64_t *value)
{
    char *end;

    errno = 0;
    *value = strtoumax(text, &end, base);
    return isxdigit((unsigned char)*text) && end != text && !errno && *value <= most ? end : NULL;
}

uint64_t parse_number(const char *text, uint64_t least, uint64_t most)
{
    uint64_t value;
    const char *end = read_number(text, base_of(text), most, &value);

    if (!end || *end || value < least)
        cli_usage_error("\"%s\" is not a number from %" PRIu64 " to %" PRIu64, text, least, most);
    return value;
}

uint64_t parse_hex(const char *text)
{
    uint64_t value;
    const char *end = read_number(text, 16, UINT64_MAX, &value);

    if (!end || *end)
        cli_usage_error("\"%s\" is not a hex number up to %#" PRIx64, text, UINT64_MAX);
    return value;
}

void parse_set(const char *text, unsigned most, uint64_t *set)
{
    if (strcasecmp(text, "none") == 0)
        return;
    for (const char *next = text;; next += 1 + strspn(next + 1, " ")) {
        uint64_t first, last;

        /* Decimal only, so that nobody's bit mask is taken for a register's number. */
        next = read_number(next, 10, most, &first);
        last = first;
        if (next && *next == '-')
            next = read_number(next + 1, 10, most, &last);
        if (!next || last < first || (*next && *next != ','))
            cli_usage_error("\"%s\" is not a list of numbers up to %u, such as 0,2-3", text, most);
        for (uint64_t n = first; n <= last; n++)
            set[n / 64] |= UINT64_C(1) << n % 64;
        if (!*next)
            return;
    }
}

static unsigned find_word(const char *text, size_t length, const struct word *words)
{
    static struct text known;

    for (const struct word *word = words; word->name; word++)
        if (strlen(word->name) == length && strncasecmp(word->name, text, length) == 0)
            return word->value;
    text_reopen(&known);
    for (const struct word *word = words; word->name; word++)
        fprintf(known.stream, "%s%s", word == words ? "" : ", ", word->name);
    cli_usage_error("\"%.*s\" is not one of: %s", (int)length, text, text_close(&known));
}

unsigned parse_word(const char *text, const struct word *words)
{
    return find_word(text, strlen(text), words);
}

unsigned parse_words(const char *text, const struct word *words)
{
    unsigned value = 0;

    do {
        size_t length = strcspn(text, ",+");

        value |= find_word(text, length, words);
        text += length;
    } while (*text++);
    return value;
}
