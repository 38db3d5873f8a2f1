#include "cross/transcript.h"

#include "support/seeded.h"

static char buffer[4 * PFMX_MAX_TEXT];
static struct text line = { buffer, sizeof buffer, 0 };

/* Address ranges need the most 64-bit arithmetic, and few random ones are valid. */
unsigned request_count(const struct pfmx_pmu *pmu)
{
    return info_of(pmu).units & PFMX_USE_CODE_RANGES ? 4000 : 192;
}

void put_word(const char *word)
{
    pfmx_text_add(&line, line.length ? " " : "");
    pfmx_text_add(&line, word);
}

void put_number(uint64_t number)
{
    put_word("");
    pfmx_text_hex(&line, number);
}

void put_register(unsigned number, uint64_t value, uint64_t address)
{
    put_word("");
    pfmx_text_decimal(&line, number);
    pfmx_text_add(&line, "=");
    pfmx_text_hex(&line, value);
    pfmx_text_add(&line, "@");
    pfmx_text_hex(&line, address);
}

void end_line(void)
{
    pfmx_text_add(&line, "\n");
    if (line.length > line.size)
        __builtin_trap();
    write_output(buffer, line.length);
    line.length = 0;
}

struct choices seeded_choices(uint64_t *seed)
{
    static uint8_t bytes[512];

    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)random_bits(seed);
    return (struct choices){ bytes, sizeof bytes };
}
