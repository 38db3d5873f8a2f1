/* A processor's identity to its PMUs. Nothing here reads the machine. */
#include "base/bits.h"
#include "base/lookup.h"
#include "host/host.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define P6_FAMILY           6
#define CORE_DUO_MODEL      14
#define NETBURST_FAMILY     15
#define AMD_LEGACY_COUNTERS 4
#define PVR_REVISION        0xf0f

static bool is_within(unsigned value, unsigned first, unsigned last)
{
    return value >= first && value <= last;
}

/* In a pattern, "[1-9a]" is one of those characters, and "*" is any rest. */
static bool fits_pattern(const char *pattern, const char *text, const char *end)
{
    for (; *pattern && *pattern != '*'; pattern++, text++) {
        if (text == end)
            return false;

        bool fits = *pattern == *text;

        if (*pattern == '[') {
            for (fits = false; *++pattern != ']';) {
                char first = *pattern;

                pattern += pattern[1] == '-' ? 2 : 0;
                fits |= *text >= first && *text <= *pattern;
            }
        }
        if (!fits)
            return false;
    }
    return *pattern || text == end;
}

/* A `uarch` that is not known rules out no row. */
static bool patterns_match(const struct cpu_row *row, const struct pfmx_cpu *cpu)
{
    const char *uarch_end = memchr(cpu->uarch, '\0', sizeof cpu->uarch);
    char id[3 * sizeof "0x0123456789abcdef"];

    if (cpu->vendor == PFMX_VENDOR_POWER)
        snprintf(id, sizeof id, "0x%08" PRIx32, cpu->pvr);
    else if (cpu->vendor == PFMX_VENDOR_S390)
        snprintf(id, sizeof id, "IBM,%" PRIu32, cpu->machine_type);
    else
        snprintf(id, sizeof id, "0x%" PRIx64 "-0x%" PRIx64 "-0x%" PRIx64, cpu->mvendorid,
                 cpu->marchid, cpu->mimpid);
    return fits_pattern(pfmx_names + row->id, id, id + strlen(id)) &&
           (!row->uarch || !*cpu->uarch ||
            (uarch_end && fits_pattern(pfmx_names + row->uarch, cpu->uarch, uarch_end)));
}

static bool row_matches(const struct cpu_row *row, const struct pfmx_cpu *cpu)
{
    static const uint8_t vendors[] = {
        [VENDOR_INTEL] = PFMX_VENDOR_INTEL, [VENDOR_AMD] = PFMX_VENDOR_AMD,
        [VENDOR_ARM] = PFMX_VENDOR_ARM,     [VENDOR_IA64] = PFMX_VENDOR_IA64,
        [VENDOR_HYGON] = PFMX_VENDOR_HYGON, [VENDOR_POWER] = PFMX_VENDOR_POWER,
        [VENDOR_S390] = PFMX_VENDOR_S390,   [VENDOR_RISCV] = PFMX_VENDOR_RISCV,
    };

    return vendors[row->vendor] == cpu->vendor &&
           is_within(cpu->family, row->family[0], row->family[1]) &&
           is_within(cpu->model, row->model[0], row->model[1]) &&
           is_within(cpu->stepping, row->stepping[0], row->stepping[1]) &&
           (!row->id || patterns_match(row, cpu));
}

/* The native model id is needed only where one model has two cores of a type. */
static bool is_own_row(const struct cpu_row *row, const struct pfmx_cpu *cpu)
{
    if (row->core_type != cpu->core_type)
        return row->core_type == 0;
    for (const struct cpu_row *rival = pfmx_cpus; rival < pfmx_cpus + CPU_ROW_COUNT; rival++)
        if (rival->pmu != row->pmu && row_matches(rival, cpu) &&
            rival->core_type == cpu->core_type && rival->native_model == cpu->native_model)
            return false;
    return true;
}

bool pfmx_is_own_core(const struct pfmx_cpu *cpu, const struct pfmx_pmu *pmu)
{
    for (const struct cpu_row *row = pfmx_cpus; row < pfmx_cpus + CPU_ROW_COUNT; row++)
        if (&pfmx_pmus[row->pmu] == pmu && row_matches(row, cpu) && is_own_row(row, cpu))
            return true;
    return false;
}

static uint32_t vendors_of(const struct pfmx_pmu *pmu)
{
    uint32_t vendors = 0;

    for (const struct cpu_row *row = pfmx_cpus; row < pfmx_cpus + CPU_ROW_COUNT; row++)
        if (&pfmx_pmus[row->pmu] == pmu)
            vendors |= BIT(row->vendor);
    return vendors;
}

bool pfmx_share_a_vendor(const struct pfmx_pmu *a, const struct pfmx_pmu *b)
{
    return vendors_of(a) & vendors_of(b);
}

/* The fields of CPUID leaf 0xA. */
struct leaf_a {
    unsigned version, general, width, event_count;
    uint32_t fixed; /* bit m for fixed counter m */
    bool any_thread;
};

static struct leaf_a read_leaf_a(const struct pfmx_cpu *cpu)
{
    uint32_t eax = cpu->perfmon[0], edx = cpu->perfmon[3];
    struct leaf_a leaf = { .version = eax & 0xff,
                           .general = eax >> 8 & 0xff,
                           .width = eax >> 16 & 0xff,
                           .event_count = eax >> 24,
                           .fixed = BIT(edx & 0x1f) - 1 };

    if (leaf.version == 1)
        leaf.fixed = 0;
    else if (leaf.version == 2 && !leaf.fixed)
        leaf.fixed = 0x7; /* early parts report none */
    else if (leaf.version >= 5)
        leaf.fixed |= cpu->perfmon[2];
    leaf.any_thread = leaf.version >= 3 && !(edx & BIT(15));
    return leaf;
}

/*
 * A hybrid model may be sold with one core type. It names that type, or else its number of
 * counters may tell. If neither does, every type stays.
 */
static bool is_absent_type(const struct cpu_row *row, const struct pfmx_cpu *cpu)
{
    unsigned shown = read_leaf_a(cpu).general;

    if (cpu->hybrid)
        return false;
    if (cpu->core_type)
        return !is_own_row(row, cpu);
    if (shown == 0 || row->sole_counters == shown)
        return false;
    for (const struct cpu_row *rival = pfmx_cpus; rival < pfmx_cpus + CPU_ROW_COUNT; rival++)
        if (rival->sole_counters == shown && row_matches(rival, cpu))
            return true;
    return false;
}

static void take_counters(struct pfmx_match *match, struct leaf_a leaf)
{
    const struct pfmx_pmu *pmu = match->pmu;
    struct pfmx_target *target = &match->target;
    unsigned most = count_bits(pmu->general_max);

    target->smt_off = pmu->general != pmu->general_smt_off && leaf.general >= most;
    if (leaf.general != count_bits(target->smt_off ? pmu->general_smt_off : pmu->general))
        target->counters = leaf.general < most ? leaf.general : most;
    target->has_fixed_counters = true;
    target->fixed_counters = leaf.fixed << pmu->first_fixed & pmu->fixed_max;
}

static void fit_intel(struct pfmx_match *match)
{
    const struct pfmx_pmu *pmu = match->pmu;
    const struct pfmx_cpu *cpu = &match->cpu;
    struct pfmx_target *target = &match->target;
    struct leaf_a leaf = read_leaf_a(cpu);
    const struct register_row *counter = pmd_row(pmu, 0);

    /* Before Core 2 a table says all there is to know. */
    if (!pmu->fixed)
        return;
    if (takes_modifier(pmu, MOD_IN_TX) && !cpu->tsx)
        target->lacks |= PFMX_LACKS_TSX;
    match->no_counters = leaf.version == 0 || leaf.general == 0;
    if (match->no_counters)
        return;
    target->absent_events = cpu->perfmon[1];
    /* Only a kernel can read the bit that offers the aliases, but without its MSR there is none. */
    if (cpu->lacks_pdcm && sampling_of(pmu)->writes == WRITES_ALIAS)
        target->lacks |= PFMX_LACKS_FULL_WIDTH;
    if (counter->address[0] != counter->address[1])
        target->addresses = leaf.version >= 6 ? PFMX_ADDRESSES_V6 : PFMX_ADDRESSES_CLASSIC;
    if (!match->fallback && !(pmu->rules & RULE_VENDOR_MASKS))
        return;
    if (match->fallback && leaf.event_count < 32)
        target->absent_events |= ~(BIT(leaf.event_count) - 1);
    target->lacks |= (leaf.any_thread ? 0 : PFMX_LACKS_ANY_THREAD) |
                     (leaf.version == 1 ? PFMX_LACKS_GLOBAL_CONTROL : 0);
    if (leaf.width <= 64)
        target->counter_width = leaf.width;
    /* On a hybrid the leaf shows only what all core types share. */
    if (!cpu->hybrid || match->fallback)
        take_counters(match, leaf);
}

static void fit_amd(struct pfmx_match *match)
{
    unsigned own = count_bits(match->pmu->general), shown = match->cpu.amd_counters;

    if (modifier_bits(match->pmu, MOD_GUEST) && !match->cpu.svm)
        match->target.lacks |= PFMX_LACKS_SVM;
    /* A hypervisor that hides PerfMonV2 faults on a write to the global control. */
    if (match->pmu->enable_count && !match->cpu.perfmon_v2)
        match->target.lacks |= PFMX_LACKS_GLOBAL_CONTROL;
    pfmx_fit_ibs(match);
    if (own == AMD_LEGACY_COUNTERS)
        return;
    match->no_counters = shown == 0;
    if (shown < own)
        match->target.counters = shown;
}

void pfmx_fit_extensions(struct pfmx_match *match)
{
    bool in_table = !(match->pmu->rules & RULE_UNFILTERED);

    if (!match->cpu.has_isa || !(match->pmu->rules & RULE_OPTIONAL_FILTER))
        return;
    if (in_table && !match->cpu.sscofpmf)
        match->target.lacks |= PFMX_LACKS_SSCOFPMF;
    if (!in_table && match->cpu.sscofpmf)
        match->target.gains |= PFMX_LACKS_SSCOFPMF;
}

/* A hypervisor may hide leaf 0xA, but every model from Core Duo on has it. */
static bool has_architectural_pmu(const struct pfmx_cpu *cpu)
{
    return read_leaf_a(cpu).version > 0 || cpu->family > NETBURST_FAMILY ||
           (cpu->family == P6_FAMILY && cpu->model >= CORE_DUO_MODEL);
}

/* False if the PMU cannot be used on this processor after all. */
static bool fit(struct pfmx_match *match, const struct cpu_row *row)
{
    const struct pfmx_cpu *cpu = &match->cpu;

    if (row->lacks_second_ioq)
        match->target.lacks |= PFMX_LACKS_SECOND_IOQ;
    if (row->has_revision)
        match->target.revision = cpu->pvr & PVR_REVISION;
    match->no_counters = cpu->lacks_counter_sets;
    pfmx_fit_extensions(match);
    if (cpu->tsx_force_abort)
        match->target.reserved = row->force_abort_counters;
    if (cpu->vendor == PFMX_VENDOR_IA64 && match->fallback) {
        match->target.firmware_events[0] = cpu->pal.events[0];
        match->target.firmware_events[1] = cpu->pal.events[1];
        return cpu->pal.counter_width != 0;
    }
    if (cpu->vendor == PFMX_VENDOR_INTEL && cpu->has_leaves)
        fit_intel(match);
    if ((cpu->vendor == PFMX_VENDOR_AMD || cpu->vendor == PFMX_VENDOR_HYGON) && cpu->has_leaves)
        fit_amd(match);
    return cpu->vendor != PFMX_VENDOR_INTEL || !match->fallback || has_architectural_pmu(cpu);
}

size_t pfmx_add_match(struct pfmx_match *matches, size_t count, const struct pfmx_match *match)
{
    for (size_t i = 0; i < count; i++)
        if (matches[i].pmu == match->pmu)
            return count;
    if (count < PFMX_MAX_MATCHES)
        matches[count++] = *match;
    return count;
}

/* P-cores come first. Of two kinds of E-core, the low-power one is the older model. */
static unsigned precedence_of(const struct cpu_row *row)
{
    return (unsigned)row->core_type << 8 | row->native_model;
}

static size_t add_stepping(const struct pfmx_cpu *cpu, unsigned stepping,
                           struct pfmx_match *matches, size_t count)
{
    const struct cpu_row *end = pfmx_cpus + CPU_ROW_COUNT, *rows[PFMX_MAX_MATCHES];
    struct pfmx_cpu exact = *cpu;
    size_t found = 0;
    unsigned best_rank = UINT8_MAX;

    exact.stepping = stepping;
    for (const struct cpu_row *row = pfmx_cpus; row < end; row++)
        if (row->rank < best_rank && row_matches(row, &exact))
            best_rank = row->rank;
    for (const struct cpu_row *row = pfmx_cpus; row < end && found < COUNT_OF(rows); row++) {
        if (row->rank != best_rank || !row_matches(row, &exact) || is_absent_type(row, &exact))
            continue;

        size_t place = found++;

        for (; place > 0 && precedence_of(rows[place - 1]) < precedence_of(row); place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
    }
    for (size_t i = 0; i < found; i++) {
        const struct cpu_row *row = rows[i];
        struct pfmx_match match = { &pfmx_pmus[row->pmu], .cpu = *cpu, .fallback = row->fallback };

        match.target.sole_core_type = row->sole_core_type || (row->core_type && cpu->has_leaves &&
                                                              !cpu->hybrid && found == 1);
        if (fit(&match, row))
            count = pfmx_add_match(matches, count, &match);
    }
    return count;
}

static bool uses_reserved_words(const struct pfmx_cpu *cpu)
{
    return USES_RESERVED(*cpu) || USES_RESERVED(cpu->pal) || USES_RESERVED(cpu->pal.events[0]) ||
           USES_RESERVED(cpu->pal.events[1]);
}

size_t pfmx_detect(const struct pfmx_cpu *cpu, struct pfmx_match matches[PFMX_MAX_MATCHES])
{
    size_t count = 0;

    if (!cpu || !matches || uses_reserved_words(cpu))
        return 0;
    if (!cpu->any_stepping)
        return add_stepping(cpu, cpu->stepping, matches, 0);
    /* The rows of two steppings may differ in rank, so each is matched alone. */
    for (unsigned stepping = 0; stepping <= MAX_STEPPING; stepping++)
        count = add_stepping(cpu, stepping, matches, count);
    return count;
}

size_t pfmx_detect_named(const char *name, struct pfmx_match matches[PFMX_MAX_MATCHES])
{
    struct pfmx_cpu cpu;

    /* A PMU's alias may be a processor's name too, which says more: that no other core is there. */
    if (!pfmx_cpu_parse(name, &cpu))
        return pfmx_detect(&cpu, matches);

    const struct pfmx_pmu *pmu = pfmx_pmu_find(name);
    unsigned box = 0;

    if (!pmu && name)
        pmu = pfmx_find_unit((struct span){ name, strlen(name) }, &box);
    if (!pmu || !matches || box == NO_SUCH_BOX)
        return 0;
    matches[0] = (struct pfmx_match){ .pmu = pmu };
    matches[0].target.has_box = box > 0;
    matches[0].target.box = (uint8_t)(box > 0 ? box - 1 : 0);
    return 1;
}
