/* CPUID dumps with any values and stray bytes, and the other texts that identify a processor. */
#include "fuzz/fuzz.h"

#include "base/bits.h"
#include "host/host.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAVES_IN_RANGE = 0x24,
    MOST_BYTES = 16384
};

/* The two ranges of leaves of one CPU. */
struct leaves {
    struct cpuid_leaf of[2][LEAVES_IN_RANGE];
};

/* A known vendor and model, as a start from which single changes matter. */
static void choose_identity(struct choices *from, struct leaves *leaves)
{
    static const struct cpuid_leaf vendors[] = {
        { LEAVES_IN_RANGE - 1, 0x756e6547, 0x6c65746e, 0x49656e69 }, /* GenuineIntel */
        { LEAVES_IN_RANGE - 1, 0x68747541, 0x444d4163, 0x69746e65 }, /* AuthenticAMD */
    };
    static const uint32_t signatures[] = { 0x6f6,   0xf41,    0x506e3,  0x806f8,  0x90672,
                                           0xc0662, 0x100f42, 0x600f12, 0xa10f11, 0xb00f21 };

    leaves->of[0][0] = vendors[choose_below(from, COUNT_OF(vendors))];
    leaves->of[0][1].eax = signatures[choose_below(from, COUNT_OF(signatures))];
    leaves->of[1][0].eax = EXTENDED_LEAVES + LEAVES_IN_RANGE - 1;
}

static void change_leaves(struct choices *from, struct leaves *leaves)
{
    for (unsigned changes = choose_below(from, 16); changes > 0; changes--) {
        struct cpuid_leaf *range = leaves->of[chance(from, 2)];
        struct cpuid_leaf *leaf = &range[choose_below(from, LEAVES_IN_RANGE)];
        uint32_t *words[] = { &leaf->eax, &leaf->ebx, &leaf->ecx, &leaf->edx };
        uint32_t *word = words[choose_below(from, COUNT_OF(words))];

        *word ^= (uint32_t)choose_bits(from, 32);
    }
}

static size_t print_cpu(char *text, unsigned number, const struct leaves *leaves)
{
    char *end = text + sprintf(text, "CPU %u:\n", number);

    for (unsigned range = 0; range < 2; range++)
        for (unsigned i = 0; i < LEAVES_IN_RANGE; i++) {
            const struct cpuid_leaf *leaf = &leaves->of[range][i];

            end += sprintf(end, "   0x%08x 0x00: eax=0x%08x ebx=0x%08x ecx=0x%08x edx=0x%08x\n",
                           range * EXTENDED_LEAVES + i, leaf->eax, leaf->ebx, leaf->ecx, leaf->edx);
        }
    return (size_t)(end - text);
}

/* Whatever a processor says of itself, its targets are ones that the encoder takes. */
static void check_match(const struct pfmx_match *match)
{
    const struct pfmx_options options = { .target = match->target };
    struct pfmx_config config;
    struct pfmx_error error;
    enum pfmx_status status = pfmx_encode(match->pmu, "r01", &options, &config, &error);

    note(match->pmu, status ? error.message : "r01");
    REQUIRE(status != PFMX_E_ARGUMENT);
    if (status)
        check_error(status, &error, strlen("r01"));
    else
        check_config(&config, &options);
}

static void check_matches(const struct pfmx_cpu *cpu)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES], of_unit;
    size_t count = pfmx_detect(cpu, matches);
    const struct pfmx_pmu *unit;

    REQUIRE(count <= PFMX_MAX_MATCHES);
    for (size_t i = 0; i < count; i++) {
        check_match(&matches[i]);
        for (size_t j = 0; (unit = pfmx_unit_at(matches[i].pmu, j)); j++)
            if (!pfmx_detect_unit(&matches[i], unit, &of_unit))
                check_match(&of_unit);
    }
}

static enum pfmx_status parse_dump(const char *text, size_t length, struct pfmx_cpu *cpu)
{
    char *copy = exact_copy(text, length);
    struct pfmx_error error;

    mark_untouched(cpu, sizeof *cpu);

    enum pfmx_status status = pfmx_cpuid_parse(copy, length, cpu, &error);

    if (status) {
        check_error(status, &error, length);
        REQUIRE(is_untouched(cpu, sizeof *cpu));
    }
    free(copy);
    return status;
}

/* With CRLF and in upper case, a dump says the same. */
static void check_dump(const char *text, size_t length)
{
    static char resaved[2 * MOST_BYTES];
    struct pfmx_cpu cpu, again;
    enum pfmx_status status = parse_dump(text, length, &cpu);
    size_t end = 0;

    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\n')
            resaved[end++] = '\r';
        resaved[end++] = (char)toupper((unsigned char)text[i]);
    }
    REQUIRE(parse_dump(resaved, end, &again) == status);
    if (status)
        return;
    REQUIRE(cpu.vendor == again.vendor && cpu.family == again.family && cpu.model == again.model);
    REQUIRE(memcmp(cpu.perfmon, again.perfmon, sizeof cpu.perfmon) == 0);
    check_matches(&cpu);
}

static void check_other_texts(struct choices *from)
{
    enum pfmx_vendor vendor = choose_below(from, PFMX_VENDOR_RISCV + 1);
    char *text = calloc(from->left + 1, 1);
    struct pfmx_pal pal;

    REQUIRE(text);
    note_text(memcpy(text, from->bytes, from->left));

    struct pfmx_cpu cpu = pfmx_cpu_of_cpuinfo(vendor, text);

    if (!pfmx_pal_parse(text, &pal))
        cpu.pal = pal;
    check_matches(&cpu);
    if (!pfmx_cpu_parse(text, &cpu))
        check_matches(&cpu);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char text[MOST_BYTES];
    struct choices from = { data, size };
    struct leaves leaves = { 0 };
    size_t length = 0;

    if (chance(&from, 2)) {
        check_other_texts(&from);
        return 0;
    }
    choose_identity(&from, &leaves);
    for (unsigned cpu = 0, count = 1 + chance(&from, 4); cpu < count; cpu++) {
        change_leaves(&from, &leaves);
        length += print_cpu(text + length, cpu, &leaves);
    }
    for (unsigned strays = choose_rare_field(&from, 3) % 8; strays > 0; strays--) {
        size_t place = choose_below(&from, (unsigned)length);

        text[place] = (char)choose_bits(&from, 8);
    }
    check_dump(text, chance(&from, 8) ? choose_below(&from, (unsigned)length) : length);
    return 0;
}
