/* Identities from CPUID, from CPU ids and from IA-64's firmware. */
#define _POSIX_C_SOURCE 200809L

#include "host/detected.h"
#include "host/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GENUINE_INTEL(highest)                                                                     \
    {                                                                                              \
        0,                                                                                         \
        {                                                                                          \
            highest, 0x756e6547, 0x6c65746e, 0x49656e69                                            \
        }                                                                                          \
    }
#define AUTHENTIC_AMD(highest)                                                                     \
    {                                                                                              \
        0,                                                                                         \
        {                                                                                          \
            highest, 0x68747541, 0x444d4163, 0x69746e65                                            \
        }                                                                                          \
    }

static const struct processor {
    const char *want, *pmus;
    struct numbered_leaf {
        uint32_t number;
        struct cpuid_leaf leaf;
    } leaves[5];
} processors[] = {
    /* Recorded from a KVM guest on a Zen 5 EPYC. The others are built from CPUID's description. */
    { "26 2 1, 0 counters",
      "amd64_fam1ah_zen5",
      { AUTHENTIC_AMD(0x1c),
        { 1, { 0xb00f21, 0x20800, 0xfffa3203, 0x178bfbfd } },
        { 0x80000000, { 0x80000021, 0x68747541, 0x444d4163, 0x69746e65 } },
        { 0x80000001, { 0xb00f21, 0x40000000, 0x4003f3, 0x2fd3fbfd } } } },
    { "23 49 0, 6 counters",
      "amd64_fam17h_zen2",
      { AUTHENTIC_AMD(0x10),
        { 1, { .eax = 0x830f10 } },
        { 0x80000000, { .eax = 0x80000020 } },
        { 0x80000001, { .ecx = 1 << 23 } } } },
    { "25 17 1, 5 counters",
      "amd64_fam19h_zen4",
      { AUTHENTIC_AMD(0x10),
        { 1, { .eax = 0xa10f11 } },
        { 0x80000000, { .eax = 0x80000028 } },
        { 0x80000001, { .ecx = 1 << 23 } },
        { 0x80000022, { .eax = 7, .ebx = 0x4105 } } } },
    { "6 8 3", "p6", { GENUINE_INTEL(2), { 1, { .eax = 0x683 } } } },
    { "15 4 1", "netburst_p", { GENUINE_INTEL(5), { 1, { .eax = 0xf41 } } } },
    /* The extended fields count only in base families 6 and 15. */
    { "5 2 12", "", { GENUINE_INTEL(1), { 1, { .eax = 0x11052c } } } },
    { "6 85 7, pdcm, tsx, leaf a 7300404 0 0 603",
      "clx",
      { GENUINE_INTEL(0x16),
        { 1, { .eax = 0x50657, .ecx = 1 << 15 } },
        { 7, { .ebx = 1 << 11 } },
        { 0xa, { 0x7300404, 0, 0, 0x603 } } } },
    { "6 60 3, tsx",
      "hsw",
      { GENUINE_INTEL(7), { 1, { .eax = 0x306c3 } }, { 7, { .ebx = 1 << 4 } } } },
    { "18 1 0, hybrid 20 5, leaf a d300806 80 7 8603",
      "nvl_arw nvl_cyc",
      { GENUINE_INTEL(0x23),
        { 1, { .eax = 0x300f10 } },
        { 7, { .edx = 1 << 15 } },
        { 0xa, { 0xd300806, 0x80, 7, 0x8603 } },
        { 0x1a, { .eax = 0x20000005 } } } },
    /* CentaurHauls */
    { "6 15 2",
      "",
      { { 0, { 0xa, 0x746e6543, 0x736c7561, 0x48727561 } }, { 1, { .eax = 0x6f2 } } } },
};

/* A real processor answers a leaf past its highest with another's values. */
static struct cpuid_leaf read_leaf(void *source, uint32_t number)
{
    const struct processor *processor = source;

    FOR_EACH_ROW(row, processor->leaves)
        if (row->number == number)
            return row->leaf;
    fail_msg("%s: leaf %#x was read", processor->want, number);
    return (struct cpuid_leaf){ 0 };
}

static void cpuid_gives_an_identity(void **state)
{
    (void)state;
    FOR_EACH_ROW(row, processors) {
        struct processor processor = *row;
        struct pfmx_cpu cpu = pfmx_cpu_of_cpuid(read_leaf, &processor);
        char got[160], *end = got + sprintf(got, "%u %u %u", cpu.family, cpu.model, cpu.stepping);

        if (cpu.vendor == AMD)
            end += sprintf(end, ", %u counters", cpu.amd_counters);
        if (cpu.vendor == INTEL && !cpu.lacks_pdcm)
            end += sprintf(end, ", pdcm");
        if (cpu.tsx)
            end += sprintf(end, ", tsx");
        if (cpu.hybrid)
            end += sprintf(end, ", hybrid %x %x", cpu.core_type, cpu.native_model);
        if (cpu.perfmon[0])
            sprintf(end, ", leaf a %x %x %x %x", cpu.perfmon[0], cpu.perfmon[1], cpu.perfmon[2],
                    cpu.perfmon[3]);
        assert_string_equal(got, row->want);
        assert_true(cpu.has_leaves);
        expect_detected(cpu, row->pmus);
    }
}

/* The commands' tests try the forms of the text. */
static void a_dump_is_read_to_its_length_only(void **state)
{
    static const char text[] =
        "0x00000000 0x00: eax=0x00000002 ebx=0x756e6547 ecx=0x6c65746e edx=0x49656e69\r"
        "0x00000001 0x00: eax=0x00000683 ebx=0x00000000 ecx=0x00000000 edx=0x00000000";
    const size_t length = sizeof text - 1;
    struct pfmx_cpu cpu = { 0 };
    struct pfmx_error error;

    (void)state;
    for (size_t cut = 0; cut < length; cut++)
        assert_int_equal(pfmx_cpuid_parse(text, cut, &cpu, NULL), PFMX_E_SYNTAX);
    assert_int_equal(pfmx_cpuid_parse(text, length - 1, &cpu, &error), PFMX_E_SYNTAX);
    assert_int_equal(error.offset, strcspn(text, "\r") + 1);
    assert_int_equal(error.offset + error.length, length - 1);
    assert_int_equal(pfmx_cpuid_parse(text, PFMX_MAX_CPUID_DUMP + 1, &cpu, NULL), PFMX_E_RANGE);
    assert_int_equal(pfmx_cpuid_parse(NULL, 0, &cpu, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_cpuid_parse(text, length, NULL, NULL), PFMX_E_ARGUMENT);
    assert_false(cpu.has_leaves);
    assert_int_equal(pfmx_cpuid_parse(text, length, &cpu, NULL), PFMX_OK);
    expect_detected(cpu, "p6");
}

#if defined(__linux__) && (defined(__x86_64__) || defined(__i386__))
static unsigned cpuinfo_number(const char *label)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    char line[256];
    unsigned long number = 0;

    assert_non_null(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            number = strtoul(strchr(line, ':') + 1, NULL, 10);
    fclose(file);
    return (unsigned)number;
}
#endif

static void this_machine_is_what_linux_says(void **state)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_cpu cpu, again;

    (void)state;
    pfmx_cpu_read(NULL);
    pfmx_cpu_read(&cpu);
    assert_in_range(pfmx_host_detect(&again, matches), 0, PFMX_MAX_MATCHES);
    assert_int_equal(again.vendor, cpu.vendor);
    assert_int_equal(pfmx_host_detect(&again, NULL), 0);
    assert_int_equal(pfmx_detect(NULL, matches), 0);
    assert_int_equal(pfmx_detect(&cpu, NULL), 0);
#if defined(__linux__) && (defined(__x86_64__) || defined(__i386__))
    assert_int_equal(cpu.family, cpuinfo_number("cpu family\t"));
    assert_int_equal(cpu.model, cpuinfo_number("model\t"));
    assert_int_equal(cpu.stepping, cpuinfo_number("stepping\t"));
#endif
}

static void a_cpu_id_lists_every_pmu_that_it_may_mean(void **state)
{
    static const struct {
        const char *id, *want;
    } rows[] = {
        { "GenuineIntel-6-8F", "spr" },
        { "genuineintel-6-8f-8", "spr" },
        { "GenuineIntel-6-55-4", "skx" },
        { "GenuineIntel-6-55-B", "clx" },
        { "GenuineIntel-6-55", "clx skx" },
        { "GenuineIntel-6-97", "adl_glc adl_grt" },
        { "GenuineIntel-6-D7", "adl_glc" },
        { "HygonGenuine-24-1", "amd64_fam17h_zen1" },
        { "GenuineIntel-6-BE", "adl_grt" },
        { "GenuineIntel-6-C5-2", "arl_cmt arl_lnc arl_skt" },
        { "GenuineIntel-18-1", "nvl_arw nvl_cyc" },
        { "GenuineIntel-6-FE", "ix86arch?" },
        { "AuthenticAMD-25-11", "amd64_fam19h_zen4" },
        { "AuthenticAMD-15-5-1", "amd64_k8_revb" },
        { "AuthenticAMD-15-5", "amd64_k8_revb amd64_k8_revc" },
        { "AuthenticAMD-15-4", "amd64_k8_revb amd64_k8_revc" },
        { "AuthenticAMD-15-7", "amd64_k8_revc" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_cpu cpu;

        if (pfmx_cpu_parse(row->id, &cpu))
            fail_msg("%s is refused", row->id);
        expect_detected(cpu, row->want);
    }
}

static void a_bad_cpu_id_is_refused(void **state)
{
    static const struct {
        const char *id;
        enum pfmx_status status;
    } rows[] = {
        { NULL, PFMX_E_ARGUMENT },
        { "", PFMX_E_SYNTAX },
        { "skl", PFMX_E_SYNTAX },
        { "CentaurHauls-6-F", PFMX_E_SYNTAX },
        { "GenuineIntel", PFMX_E_SYNTAX },
        { "GenuineIntel-6", PFMX_E_SYNTAX },
        { "GenuineIntel-F-2", PFMX_E_SYNTAX },
        { "GenuineIntel-6-55-", PFMX_E_SYNTAX },
        { "GenuineIntel-6-55-7-1", PFMX_E_SYNTAX },
        { "GenuineIntel-6-55-[01234]", PFMX_E_SYNTAX },
        { "GenuineIntel-6-10000008F", PFMX_E_SYNTAX },
        { "GenuineIntel-271-1", PFMX_E_RANGE },
        { "GenuineIntel-6-143", PFMX_E_RANGE },
        { "GenuineIntel-6-55-10", PFMX_E_RANGE },
    };
    struct pfmx_cpu cpu;

    (void)state;
    mark_untouched(&cpu, sizeof cpu);
    FOR_EACH_ROW(row, rows)
        if (pfmx_cpu_parse(row->id, &cpu) != row->status || !is_untouched(&cpu, sizeof cpu))
            fail_msg("row %d", (int)(row - rows));
    assert_int_equal(pfmx_cpu_parse("GenuineIntel-6-8F", NULL), PFMX_E_ARGUMENT);
}

/* Written from the file's description, not recorded. */
static const char *const pal_lines[] = {
    "PMC/PMD pairs                 : 4",
    "Counter width                 : 47 bits",
    "Cycle event number            : 18",
    "Retired event number          : 8",
    "Implemented PMC               : 0-7 12 16-17 60-200",
    "Implemented PMD               : 4-7",
    "Cycles count capable          : 4-5",
    "Retired bundles count capable : 4 6-7",
};

/* The file with one line replaced. The text is static. */
static const char *pal_text(const char *line_end, size_t replaced, const char *replacement)
{
    static char text[1024];
    char *end = text + sprintf(text, "Counter widths of another kind : 1%s", line_end);

    for (size_t i = 0; i < ROW_COUNT(pal_lines); i++)
        end += sprintf(end, "%s%s", i == replaced ? replacement : pal_lines[i], line_end);
    return text;
}

static void pal_text_gives_the_architected_pmu(void **state)
{
    static const char *const line_ends[] = { "\n", "\r\n", " \n\n\t" };

    (void)state;
    FOR_EACH_ROW(line_end, line_ends) {
        struct pfmx_cpu cpu = { PFMX_VENDOR_IA64, .family = 0x21 };

        assert_int_equal(pfmx_pal_parse(pal_text(*line_end, SIZE_MAX, ""), &cpu.pal), PFMX_OK);
        assert_int_equal(cpu.pal.counter_width, 47);
        assert_int_equal(cpu.pal.pmcs, 0xf0000000000310ff);
        assert_int_equal(cpu.pal.pmds, 0xf0);

        const struct pfmx_options options = { .target = expect_detected(cpu, "ia64?").target };

        expect_program(&(struct program_row){ "ia64", "instructions,cycles,cycles",
                                              "6=828 4=1228 5=1228 | 6 4 5", &options });
    }
}

static void bad_pal_text_is_refused(void **state)
{
    static const struct {
        size_t line;
        const char *replacement;
        enum pfmx_status status;
    } rows[] = {
        { 1, "Counter width : wide", PFMX_E_SYNTAX },
        { 4, "Implemented PMC :", PFMX_E_SYNTAX },
        { 4, "Implemented PMC : 4-", PFMX_E_SYNTAX },
        { 1, "Counter width : 0 bits", PFMX_E_RANGE },
        { 1, "Counter width : 65 bits", PFMX_E_RANGE },
        { 2, "Cycle event number : 256", PFMX_E_RANGE },
        { 6, "Cycles count capable : 36", PFMX_E_RANGE },
        { 7, "Retired bundles count capable : 8-9", PFMX_E_RANGE },
    };
    struct pfmx_pal pal;

    (void)state;
    mark_untouched(&pal, sizeof pal);
    for (size_t missing = 0; missing < ROW_COUNT(pal_lines); missing++)
        assert_int_equal(pfmx_pal_parse(pal_text("\n", missing, ""), &pal), PFMX_E_SYNTAX);
    FOR_EACH_ROW(row, rows)
        if (pfmx_pal_parse(pal_text("\n", row->line, row->replacement), &pal) != row->status)
            fail_msg("%s", row->replacement);
    assert_int_equal(pfmx_pal_parse(NULL, &pal), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_pal_parse("", NULL), PFMX_E_ARGUMENT);
    assert_true(is_untouched(&pal, sizeof pal));
}

static void a_cpu_with_a_reserved_word_matches_nothing(void **state)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_cpu cpu;

    (void)state;
    assert_int_equal(pfmx_cpu_parse("GenuineIntel-6-8F", &cpu), PFMX_OK);
    assert_int_equal(pfmx_detect(&cpu, matches), 1);
    cpu.reserved_words[ROW_COUNT(cpu.reserved_words) - 1] = 1;
    assert_int_equal(pfmx_detect(&cpu, matches), 0);
}

static void a_users_word_gives_its_pmus(void **state)
{
    static const struct {
        const char *word, *want;
    } rows[] = {
        { "skylake", "skl" },
        { "AlderLake", "adl_glc adl_grt" },
        { "GenuineIntel-6-97", "adl_glc adl_grt" },
        { "alderlaken", "adl_grt" },
        { "0x410fd034", "arm_ac53" },
        { "0X00000000413FD0C1", "arm_n1" },
        { "0x510f0010", "arm_pmuv3?" },
        { "0x611f0221", "apple_m1_icestorm" }, /* Apple's M1 */
        { "0x410fd03", "" },
        { "0x0410fd034", "" },
        { "0x410fd03g", "" },
        { "410fd034", "" },
        { "0x", "" },
        { "alderlake-", "" },
        { "", "" },
    };
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    (void)state;
    FOR_EACH_ROW(row, rows)
        expect_matches(row->word, matches, pfmx_detect_named(row->word, matches), row->want);
    assert_int_equal(pfmx_detect_named(NULL, matches), 0);
    assert_int_equal(pfmx_detect_named("skl", NULL), 0);
    assert_int_equal(pfmx_detect_named("alderlake", NULL), 0);
}

static void no_processors_name_changes_what_a_pmus_name_means(void **state)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    const struct pfmx_pmu *pmu;
    const char *name;

    (void)state;
    for (size_t i = 0; (name = pfmx_processor_at(i, NULL)); i++) {
        size_t count = pfmx_detect_named(name, matches);

        if (count == 0 || ((pmu = pfmx_pmu_find(name)) && (count > 1 || matches[0].pmu != pmu)))
            fail_msg("%s", name);
    }
    assert_null(pfmx_processor_at(SIZE_MAX, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cpuid_gives_an_identity),
        cmocka_unit_test(a_dump_is_read_to_its_length_only),
        cmocka_unit_test(this_machine_is_what_linux_says),
        cmocka_unit_test(a_cpu_id_lists_every_pmu_that_it_may_mean),
        cmocka_unit_test(a_bad_cpu_id_is_refused),
        cmocka_unit_test(a_users_word_gives_its_pmus),
        cmocka_unit_test(no_processors_name_changes_what_a_pmus_name_means),
        cmocka_unit_test(a_cpu_with_a_reserved_word_matches_nothing),
        cmocka_unit_test(pal_text_gives_the_architected_pmu),
        cmocka_unit_test(bad_pal_text_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
