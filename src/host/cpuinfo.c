/* Identities from the text of Linux's /proc. Nothing here reads the machine. */
#include "base/lookup.h"
#include "host/host.h"

#include <string.h>

#define LINE_ENDS "\r\n"

#define MAX_PAL_CODE 0xff
#define PAL_COUNTERS 0xf0 /* the four that every IA-64 processor has */

/* Where the value of the first line "label : value" starts, or NULL. */
static const char *labelled(const char *text, const char *label)
{
    size_t length = strlen(label);

    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += strspn(line, "\n \t");
        if (strncmp(line, label, length) != 0)
            continue;

        const char *colon = line + length + strspn(line + length, " \t");

        if (*colon == ':')
            return colon + 1 + strspn(colon + 1, " \t");
    }
    return NULL;
}

static bool labelled_number(const char *text, const char *label, unsigned *number)
{
    const char *value = labelled(text, label);
    unsigned last;

    return value && pfmx_next_range(&value, number, &last);
}

static bool labelled_hex(const char *text, const char *label, uint64_t *number)
{
    const char *value = labelled(text, label);

    return value && pfmx_read_hex(&value, number);
}

/* The digits after the first `mark`, as in "machine = 3931". Returns their end, or NULL. */
static const char *marked_number(const char *text, const char *mark, unsigned base,
                                 uint64_t *number)
{
    const char *start = text ? strstr(text, mark) : NULL;

    if (!start)
        return NULL;
    start += strlen(mark);

    struct span digits = word_at(start + strspn(start, " \t="));

    return pfmx_read_digits(digits, base, number) && *number <= UINT16_MAX ? end_of(digits) : NULL;
}

/* Without these lines not even the kind of PMU is known, so there is no vendor. */
static struct pfmx_cpu arm_cpu(const char *text)
{
    uint64_t implementer, part, variant = 0;

    if (!labelled_hex(text, "CPU implementer", &implementer) ||
        !labelled_hex(text, "CPU part", &part) || implementer > 0xff || part > 0xfff ||
        (labelled_hex(text, "CPU variant", &variant) && variant > 0xf))
        return (struct pfmx_cpu){ 0 };
    return pfmx_cpu_of_midr(implementer << 24 | variant << 20 | part << 4);
}

/* "revision : 2.2 (pvr 004e 1202)" */
static uint32_t pvr_of(const char *text)
{
    uint64_t version, revision;

    return marked_number(marked_number(text, "(pvr", 16, &version), "", 16, &revision)
               ? (uint32_t)(version << 16 | revision)
               : 0;
}

/* "processor 0: version = 00,  identification = 0133E8,  machine = 3931" */
static uint32_t machine_type_of(const char *text)
{
    uint64_t type;

    return marked_number(strstr(text, "identification"), "machine", 10, &type) ? (uint32_t)type : 0;
}

/* "rv64imafdc_zicntr_sscofpmf" */
static bool has_extension(const char *isa, const char *name)
{
    for (size_t length; isa[length = strcspn(isa, "_ \t" LINE_ENDS)] == '_' || length;) {
        if (pfmx_spells((struct span){ isa, length }, name))
            return true;
        isa += length + (isa[length] == '_');
    }
    return false;
}

static struct pfmx_cpu riscv_cpu(const char *text)
{
    struct pfmx_cpu cpu = { .vendor = PFMX_VENDOR_RISCV };
    const char *isa = labelled(text, "isa"), *uarch = labelled(text, "uarch");
    uint64_t ids[3];

    if (labelled_hex(text, "mvendorid", &ids[0]) && labelled_hex(text, "marchid", &ids[1]) &&
        labelled_hex(text, "mimpid", &ids[2])) {
        cpu.mvendorid = ids[0];
        cpu.marchid = ids[1];
        cpu.mimpid = ids[2];
    }
    cpu.has_isa = isa != NULL;
    cpu.sscofpmf = isa && has_extension(isa, "sscofpmf");
    if (uarch) {
        size_t length = strcspn(uarch, " \t" LINE_ENDS);

        memcpy(cpu.uarch, uarch, length < sizeof cpu.uarch ? length : sizeof cpu.uarch - 1);
    }
    return cpu;
}

struct pfmx_cpu pfmx_cpu_of_cpuinfo(enum pfmx_vendor vendor, const char *text)
{
    switch (vendor) {
    case PFMX_VENDOR_ARM:
        return arm_cpu(text);
    case PFMX_VENDOR_POWER:
        return (struct pfmx_cpu){ .vendor = vendor, .pvr = pvr_of(text) };
    case PFMX_VENDOR_S390:
        return (struct pfmx_cpu){ .vendor = vendor, .machine_type = machine_type_of(text) };
    case PFMX_VENDOR_RISCV:
        return riscv_cpu(text);
    default:
        return (struct pfmx_cpu){ 0 };
    }
}

const char *pfmx_next_processor(const char *text, unsigned *number)
{
    const char *value = labelled(text, "processor");
    unsigned last;

    return value && pfmx_next_range(&value, number, &last) ? value : NULL;
}

/* "CPU-MF: Counter facility: version=3.7 authorization=002f" */
bool pfmx_shows_counter_sets(const char *text)
{
    uint64_t sets;

    return marked_number(strstr(text, "Counter facility"), "authorization", 16, &sets) && sets;
}

/* Registers from 64 up are of no use to the counters, and are left out. */
static bool labelled_set(const char *text, const char *label, uint64_t *set)
{
    const char *value = labelled(text, label);
    uint64_t words[1] = { 0 };

    if (value)
        pfmx_add_ranges(value, words, 1);
    *set = words[0];
    return *set != 0;
}

enum pfmx_status pfmx_pal_parse(const char *text, struct pfmx_pal *pal)
{
    struct pfmx_pal parsed = { 0 };
    uint64_t cycles, retired;
    unsigned pairs;

    if (!text || !pal)
        return PFMX_E_ARGUMENT;
    if (!labelled_number(text, "PMC/PMD pairs", &pairs) ||
        !labelled_number(text, "Counter width", &parsed.counter_width) ||
        !labelled_number(text, "Cycle event number", &parsed.events[0].code) ||
        !labelled_number(text, "Retired event number", &parsed.events[1].code) ||
        !labelled_set(text, "Implemented PMC", &parsed.pmcs) ||
        !labelled_set(text, "Implemented PMD", &parsed.pmds) ||
        !labelled_set(text, "Cycles count capable", &cycles) ||
        !labelled_set(text, "Retired bundles count capable", &retired))
        return PFMX_E_SYNTAX;
    if (parsed.counter_width == 0 || parsed.counter_width > 64 ||
        (parsed.events[0].code | parsed.events[1].code) > MAX_PAL_CODE ||
        !(cycles & PAL_COUNTERS) || !(retired & PAL_COUNTERS))
        return PFMX_E_RANGE;
    parsed.events[0].counters = (uint32_t)cycles;
    parsed.events[1].counters = (uint32_t)retired;
    *pal = parsed;
    return PFMX_OK;
}
