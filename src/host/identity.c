/* Identities from text and from register values. Nothing here reads the machine. */
#include "base/lookup.h"
#include "host/host.h"

#include <string.h>

#define MAX_LISTED 0xffff

/* The most that CPUID can say. */
#define MAX_FAMILY (0xf + 0xff)
#define MAX_MODEL  0xff

struct pfmx_cpu pfmx_cpu_of_midr(uint64_t midr)
{
    return (struct pfmx_cpu){ .vendor = PFMX_VENDOR_ARM,
                              .family = midr >> 24 & 0xff,
                              .model = midr >> 4 & 0xfff,
                              .stepping = midr >> 20 & 0xf };
}

enum pfmx_vendor pfmx_x86_vendor(const char *name, size_t length)
{
    const struct span span = { name, length };

    if (pfmx_spells(span, "GenuineIntel"))
        return PFMX_VENDOR_INTEL;
    if (pfmx_spells(span, "AuthenticAMD"))
        return PFMX_VENDOR_AMD;
    return pfmx_spells(span, "HygonGenuine") ? PFMX_VENDOR_HYGON : PFMX_VENDOR_UNKNOWN;
}

static bool read_number(const char **cursor, unsigned base, unsigned *number)
{
    struct span digits = word_at(*cursor);
    uint64_t value;

    if (!pfmx_read_digits(digits, base, &value) || value > MAX_LISTED)
        return false;
    *number = (unsigned)value;
    *cursor = end_of(digits);
    return true;
}

static bool read_dashed(const char **cursor, unsigned base, unsigned *number)
{
    if (**cursor != '-')
        return false;
    ++*cursor;
    return read_number(cursor, base, number);
}

/* As perf writes it: the family in decimal, the model and stepping in hex. */
static enum pfmx_status parse_x86_id(const char *id, struct pfmx_cpu *cpu)
{
    struct span vendor = word_at(id);
    struct pfmx_cpu parsed = { .vendor = pfmx_x86_vendor(vendor.start, vendor.length) };
    const char *cursor = end_of(vendor);

    if (!parsed.vendor || !read_dashed(&cursor, 10, &parsed.family) ||
        !read_dashed(&cursor, 16, &parsed.model))
        return PFMX_E_SYNTAX;
    parsed.any_stepping = *cursor == '\0';
    if (*cursor && (!read_dashed(&cursor, 16, &parsed.stepping) || *cursor))
        return PFMX_E_SYNTAX;
    if (parsed.family > MAX_FAMILY || parsed.model > MAX_MODEL || parsed.stepping > MAX_STEPPING)
        return PFMX_E_RANGE;
    *cpu = parsed;
    return PFMX_OK;
}

bool pfmx_read_hex(const char **cursor, uint64_t *number)
{
    if ((*cursor)[0] != '0' || ((*cursor)[1] != 'x' && (*cursor)[1] != 'X'))
        return false;

    struct span digits = word_at(*cursor + 2);

    *cursor = end_of(digits);
    return pfmx_read_digits(digits, 16, number);
}

/* A PVR starts with a zero byte. So does an emulator's MIDR, with only 0xf in the next one. */
static bool is_pvr(uint64_t value)
{
    return value >> 16 != 0 && value >> 24 == 0 && value >> 16 != 0xf;
}

/* One number is Arm's MIDR or POWER's PVR; three are RISC-V's ids. */
static enum pfmx_status parse_hex_id(const char *id, struct pfmx_cpu *cpu)
{
    const char *cursor = id;
    uint64_t first, marchid, mimpid;

    if (!pfmx_read_hex(&cursor, &first))
        return PFMX_E_SYNTAX;

    size_t digits = (size_t)(cursor - id) - 2;

    if (!*cursor && digits == 8 && is_pvr(first))
        *cpu = (struct pfmx_cpu){ .vendor = PFMX_VENDOR_POWER, .pvr = (uint32_t)first };
    else if (!*cursor && (digits == 8 || digits == 16))
        *cpu = pfmx_cpu_of_midr(first);
    else if (*cursor++ == '-' && pfmx_read_hex(&cursor, &marchid) && *cursor++ == '-' &&
             pfmx_read_hex(&cursor, &mimpid) && !*cursor)
        *cpu = (struct pfmx_cpu){
            .vendor = PFMX_VENDOR_RISCV, .mvendorid = first, .marchid = marchid, .mimpid = mimpid
        };
    else
        return PFMX_E_SYNTAX;
    return PFMX_OK;
}

/* After the type, perf gives the model and the facility's version, which choose no table. */
static enum pfmx_status parse_machine_type(const char *rest, struct pfmx_cpu *cpu)
{
    unsigned type;

    if (word_at(rest).length != 4 || !read_number(&rest, 10, &type) || (*rest && *rest != ','))
        return PFMX_E_SYNTAX;
    *cpu = (struct pfmx_cpu){ .vendor = PFMX_VENDOR_S390, .machine_type = type };
    return PFMX_OK;
}

const char *pfmx_processor_at(size_t index, const char **id)
{
    /* The table ends with a row that has no name. */
    if (index >= PROCESSOR_ROW_COUNT || !pfmx_processors[index].name)
        return NULL;
    if (id)
        *id = pfmx_names + pfmx_processors[index].id;
    return pfmx_names + pfmx_processors[index].name;
}

enum pfmx_status pfmx_cpu_parse(const char *id, struct pfmx_cpu *cpu)
{
    if (!id || !cpu)
        return PFMX_E_ARGUMENT;

    const struct span whole = { id, strlen(id) };
    const char *name, *meant;

    if (id[0] == '0')
        return parse_hex_id(id, cpu);
    if (pfmx_spells(word_at(id), "IBM") && id[3] == ',')
        return parse_machine_type(id + 4, cpu);
    for (size_t i = 0; (name = pfmx_processor_at(i, &meant)); i++)
        if (pfmx_spells(whole, name))
            return parse_x86_id(meant, cpu);
    return parse_x86_id(id, cpu);
}

bool pfmx_next_range(const char **cursor, unsigned *first, unsigned *last)
{
    while (**cursor == ' ' || **cursor == '\t' || **cursor == ',')
        ++*cursor;
    if (!read_number(cursor, 10, first))
        return false;
    *last = *first;
    return **cursor != '-' || read_dashed(cursor, 10, last);
}

void pfmx_add_ranges(const char *list, uint64_t *set, size_t words)
{
    for (unsigned first, last; pfmx_next_range(&list, &first, &last);)
        for (unsigned n = first; n <= last && n / 64 < words; n++)
            set[n / 64] |= BIT64(n % 64);
}

size_t pfmx_count_listed(const char *list, const uint64_t *set, size_t words)
{
    size_t count = 0;

    for (unsigned first, last; pfmx_next_range(&list, &first, &last);)
        for (unsigned n = first; n <= last && n / 64 < words; n++)
            count += set[n / 64] >> n % 64 & 1;
    return count;
}
