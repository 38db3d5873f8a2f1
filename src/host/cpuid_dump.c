/* The text that `cpuid -r` prints, as a source of leaves. Nothing here reads the machine. */
#include "base/lookup.h"
#include "host/host.h"
#include "host/message.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Detection reads only the first leaves of the basic and the extended range. */
#define KEPT_LEAVES 64

/* One CPU's part of a dump. */
struct block {
    struct span first_line; /* starts at NULL until the block has a line */
    struct kept_leaf {
        struct cpuid_leaf values;
        bool given;
    } leaves[2][KEPT_LEAVES];
    bool lacks_leaf;
    uint32_t missing; /* the first one that was asked for in vain */
};

struct dump {
    const char *text;
    struct pfmx_error *error;
    struct block block;
    struct pfmx_cpu first; /* if it has leaves */
};

PRINTF_LIKE(4, 5)
static enum pfmx_status refuse(const struct dump *dump, enum pfmx_status status, struct span place,
                               const char *format, ...)
{
    struct pfmx_error *error = dump->error;
    va_list arguments;

    va_start(arguments, format);
    pfmx_vset_error(error, status, format, arguments);
    va_end(arguments);
    if (error && place.start) {
        error->offset = (size_t)(place.start - dump->text);
        error->length = place.length;
    }
    return status;
}

static void advance(struct span *rest, size_t count)
{
    rest->start += count;
    rest->length -= count;
}

static bool is_spent(struct span *rest)
{
    while (rest->length > 0 && is_blank(*rest->start))
        advance(rest, 1);
    return rest->length == 0;
}

static bool take_sign(struct span *rest, char sign)
{
    if (is_spent(rest) || *rest->start != sign)
        return false;
    advance(rest, 1);
    return true;
}

static struct span take_word(struct span *rest)
{
    is_spent(rest);

    struct span word = { rest->start, 0 };

    while (word.length < rest->length && is_word_byte(word.start[word.length]))
        word.length++;
    advance(rest, word.length);
    return word;
}

/* cpuid pads its numbers, so one with fewer than `least` digits was cut short. */
static bool take_hex(struct span *rest, size_t least, uint32_t *number)
{
    struct span word = take_word(rest);
    uint64_t value;

    if (word.length < 2 + least || !pfmx_spells((struct span){ word.start, 2 }, "0x"))
        return false;
    advance(&word, 2);
    if (!pfmx_read_digits(word, 16, &value) || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    return true;
}

/* "CPU 12:", or "CPU:" from `cpuid -1`. */
static bool is_heading(struct span rest)
{
    uint64_t ignored;

    if (!pfmx_spells(take_word(&rest), "CPU"))
        return false;

    struct span number = take_word(&rest);

    return (number.length == 0 || pfmx_read_digits(number, 10, &ignored)) &&
           take_sign(&rest, ':') && is_spent(&rest);
}

static bool is_kept(uint32_t number)
{
    return (number & ~EXTENDED_LEAVES) < KEPT_LEAVES;
}

static struct kept_leaf *place_of(struct block *block, uint32_t number)
{
    return &block->leaves[number >= EXTENDED_LEAVES][number & ~EXTENDED_LEAVES];
}

static enum pfmx_status add_leaf(struct dump *dump, struct span line)
{
    static const char names[][4] = { "eax", "ebx", "ecx", "edx" };
    struct span rest = line;
    uint32_t number, subleaf, words[COUNT_OF(names)];

    if (!take_hex(&rest, 1, &number) || !take_hex(&rest, 1, &subleaf) || !take_sign(&rest, ':'))
        return refuse(
            dump, PFMX_E_SYNTAX, line,
            "expected \"CPU 0:\" or \"0x00000001 0x00: eax=...\", as \"cpuid -r\" prints");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!pfmx_spells(take_word(&rest), names[i]) || !take_sign(&rest, '=') ||
            !take_hex(&rest, 8, &words[i]))
            return refuse(dump, PFMX_E_SYNTAX, line,
                          "leaf 0x%x needs \"%s=0x\" and eight hex digits", number, names[i]);
    if (!is_spent(&rest))
        return refuse(dump, PFMX_E_SYNTAX, rest, "text follows edx of leaf 0x%x", number);
    if (subleaf != 0 || !is_kept(number))
        return PFMX_OK;

    struct kept_leaf *kept = place_of(&dump->block, number);
    const struct cpuid_leaf values = { words[0], words[1], words[2], words[3] };

    if (kept->given && memcmp(&kept->values, &values, sizeof values) != 0)
        return refuse(dump, PFMX_E_SYNTAX, line,
                      "leaf 0x%x has other values above; start each CPU with a line \"CPU N:\"",
                      number);
    *kept = (struct kept_leaf){ values, true };
    return PFMX_OK;
}

static struct cpuid_leaf read_kept(void *source, uint32_t number)
{
    struct block *block = source;

    if (is_kept(number) && place_of(block, number)->given)
        return place_of(block, number)->values;
    if (!block->lacks_leaf)
        block->missing = number;
    block->lacks_leaf = true;
    return (struct cpuid_leaf){ 0 };
}

/* The sockets of one machine may differ in stepping, and its cores in type. */
static bool have_same_pmus(const struct pfmx_cpu *a, const struct pfmx_cpu *b)
{
    struct pfmx_match of_a[PFMX_MAX_MATCHES], of_b[PFMX_MAX_MATCHES];
    size_t count = pfmx_detect(a, of_a);

    if (pfmx_detect(b, of_b) != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (of_a[i].pmu != of_b[i].pmu)
            return false;
    return true;
}

static enum pfmx_status end_block(struct dump *dump)
{
    struct block *block = &dump->block;

    if (!block->first_line.start)
        return PFMX_OK;

    struct pfmx_cpu cpu = pfmx_cpu_of_cpuid(read_kept, block);

    if (block->lacks_leaf)
        return refuse(dump, PFMX_E_SYNTAX, block->first_line,
                      "this CPU's leaf 0x%x is missing; give all that \"cpuid -r\" prints",
                      block->missing);
    if (!dump->first.has_leaves)
        dump->first = cpu;
    else if (!have_same_pmus(&dump->first, &cpu))
        return refuse(dump, PFMX_E_PMU, block->first_line,
                      "this CPU has other PMUs than the first; keep the CPUs of one kind");
    *block = (struct block){ 0 };
    return PFMX_OK;
}

static enum pfmx_status add_line(struct dump *dump, struct span line)
{
    const size_t mark = sizeof BYTE_ORDER_MARK - 1;

    if (memchr(line.start, '\0', line.length))
        return refuse(dump, PFMX_E_SYNTAX, line, "a NUL byte; save the text as UTF-8, not UTF-16");
    if (line.length >= mark && memcmp(line.start, BYTE_ORDER_MARK, mark) == 0)
        advance(&line, mark);
    if (is_spent(&line))
        return PFMX_OK;

    enum pfmx_status status = is_heading(line) ? end_block(dump) : add_leaf(dump, line);

    if (!dump->block.first_line.start)
        dump->block.first_line = line;
    return status;
}

enum pfmx_status pfmx_cpuid_parse(const char *text, size_t length, struct pfmx_cpu *cpu,
                                  struct pfmx_error *error)
{
    const struct span nowhere = { 0 };
    struct dump dump = { .text = text, .error = error };
    enum pfmx_status status = PFMX_OK;

    if (!text || !cpu)
        return refuse(&dump, PFMX_E_ARGUMENT, nowhere, "the text or the result is NULL");
    if (length > PFMX_MAX_CPUID_DUMP)
        return refuse(&dump, PFMX_E_RANGE, nowhere, "a CPUID dump may have at most %u MiB",
                      PFMX_MAX_CPUID_DUMP >> 20);
    for (size_t start = 0, end = 0; !status && start < length; start = ++end) {
        while (end < length && text[end] != '\n' && text[end] != '\r')
            end++;
        status = add_line(&dump, (struct span){ text + start, end - start });
    }
    if (!status)
        status = end_block(&dump);
    if (status)
        return status;
    if (!dump.first.has_leaves)
        return refuse(&dump, PFMX_E_SYNTAX, nowhere,
                      "no CPUID leaves; give what \"cpuid -r\" prints");
    *cpu = dump.first;
    return PFMX_OK;
}
