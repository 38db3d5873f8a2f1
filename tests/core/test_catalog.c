/* Properties of every PMU, event and mask. */
#include "support/expect.h"

#include <stdio.h>
#include <string.h>

/* A mask is tried with this many of those that follow it. */
#define NEIGHBOURS 3

struct subject {
    const struct pfmx_pmu *pmu;
    struct pfmx_pmu_info info;
};

static bool subject_at(size_t index, struct subject *subject)
{
    subject->pmu = pfmx_pmu_at(index);
    return pfmx_pmu_info(subject->pmu, NULL, &subject->info) == PFMX_OK;
}

static bool is_of(const struct subject *s, const char *family)
{
    return strcmp(s->info.family, family) == 0;
}

static void every_pmu_is_found_by_each_of_its_names(void **state)
{
    struct subject s;

    (void)state;
    for (size_t i = 0; subject_at(i, &s); i++) {
        char names[512];

        snprintf(names, sizeof names, "%s %s", s.info.name, s.info.aliases);
        for (char *name = strtok(names, " "); name; name = strtok(NULL, " "))
            if (pfmx_pmu_find(name) != s.pmu)
                fail_msg("%s does not find %s", name, s.info.name);
        if (!*s.info.title || !*s.info.source || !s.info.event_count)
            fail_msg("%s lacks a title, a source or events", s.info.name);
        /* On IBM Z each event is a counter, and an unknown RISC-V core has only fixed ones. */
        if (!s.info.general != (is_of(&s, "s390") || s.pmu == expect_pmu("riscv")))
            fail_msg("%s has the general counters %#x", s.info.name, s.info.general);
    }
    assert_ptr_equal(pfmx_pmu_find("SkyLake"), expect_pmu("skl"));
    assert_null(pfmx_pmu_find("sk"));
    assert_null(pfmx_pmu_find(""));
}

static bool same_program(const struct pfmx_config *a, const struct pfmx_config *b)
{
    bool same = a->pmc_count == b->pmc_count && a->events[0].counters == b->events[0].counters;

    for (unsigned i = 0; same && i < a->pmc_count; i++)
        same = a->pmcs[i].number == b->pmcs[i].number && a->pmcs[i].value == b->pmcs[i].value;
    return same;
}

static bool takes_setting(const struct pfmx_pmu *pmu, const char *name)
{
    struct pfmx_modifier modifier;

    for (size_t i = 0; !pfmx_modifier_at(pmu, i, &modifier); i++)
        if (strcmp(modifier.name, name) == 0)
            return modifier.is_setting;
    return false;
}

static bool has_default_mask(const struct subject *s, const struct pfmx_event *event)
{
    struct pfmx_entry entry;
    struct pfmx_event parsed;

    return pfmx_event_mask(event, 0) == PFMX_NO_MASK &&
           !pfmx_entry_at(s->pmu, NULL, pfmx_event_index(event), PFMX_NO_MASK, &entry) &&
           !pfmx_event_parse(s->pmu, entry.name, &parsed, NULL);
}

/* Returns how the event encodes. Its text must parse back to it, or be refused in the same way. */
static enum pfmx_status check_round_trip(const struct subject *s, const struct pfmx_event *event)
{
    const struct pfmx_options *options = TARGET(.smt_off = true);
    struct pfmx_config direct, through_text;
    struct pfmx_event parsed;
    char text[512];
    enum pfmx_status status = pfmx_encode_events(s->pmu, event, 1, options, &direct, NULL);

    assert_in_range(pfmx_event_format(s->pmu, event, NULL, text, sizeof text), 1, sizeof text - 1);
    /* Intel's SELF.MESI joins no other mask, but beside one that text is libpfm 3.10's two masks.
     */
    if (status == PFMX_E_MASK_COMBINATION && s->info.classic && strchr(text, '.') &&
        !pfmx_event_parse(s->pmu, text, &parsed, NULL) && !same_index_and_masks(&parsed, event))
        return status;
    /* Only text takes libpfm4's default masks. */
    if (status == PFMX_E_MISSING_MASK && has_default_mask(s, event))
        return status;
    if (pfmx_encode(s->pmu, text, options, &through_text, NULL) != status)
        fail_msg("%s %s: as text it is not %s", s->info.name, text, pfmx_status_name(status));
    if (status == PFMX_OK &&
        (pfmx_event_parse(s->pmu, text, &parsed, NULL) || !same_index_and_masks(&parsed, event) ||
         !same_program(&direct, &through_text)))
        fail_msg("%s %s parses to another event", s->info.name, text);
    return status;
}

/* POWER9's events of the units 6 to 9 need one that is tied to counter 4. */
static bool needs_partner(const struct subject *s, const struct pfmx_entry *entry)
{
    unsigned unit = entry->code >> 12 & 0xf, counter = entry->code >> 16 & 0xf;

    return s->pmu == expect_pmu("power9") && unit >= 6 && unit <= 9 && counter != 4;
}

static void check_entry(const struct subject *s, unsigned index, unsigned mask,
                        const struct pfmx_entry *entry)
{
    struct pfmx_event event = expect_made(s->pmu, index, mask);
    char description[PFMX_MAX_DESCRIPTION];
    size_t length = pfmx_describe(s->pmu, index, mask, description, sizeof description);

    if (length < 2 || length >= sizeof description || description[length - 1] != '.')
        fail_msg("%s %s has no whole description", s->info.name, entry->name);
    if (entry->hidden)
        return;

    enum pfmx_status status = check_round_trip(s, &event);

    /* Half of an offcore value needs its other half, and a few events need a later revision or
     * another event. */
    if (needs_partner(s, entry) ? status != PFMX_E_NO_ASSIGNMENT
                                : status && status != PFMX_E_MISSING_MASK &&
                                      status != PFMX_E_UNSUPPORTED && status != PFMX_E_COMPANION)
        fail_msg("%s %s: %s", s->info.name, entry->name, pfmx_status_name(status));
    /* Intel lists a bare OFFCORE_RESPONSE, which takes a typed value in place of a mask. */
    if (mask == PFMX_NO_MASK && strcmp(entry->name, "OFFCORE_RESPONSE") != 0 &&
        entry->needs_mask != (status == PFMX_E_MISSING_MASK))
        fail_msg("%s %s: needs_mask is wrong", s->info.name, entry->name);

    /* These are also the names of some masks. */
    static const char *const flags[] = { "e", "i", "k" };

    FOR_EACH_ROW(flag, flags) {
        assert_int_equal(pfmx_event_set(s->pmu, &event, *flag, 1, NULL),
                         takes_setting(s->pmu, *flag) ? PFMX_OK : PFMX_E_MODIFIER);
    }
    check_round_trip(s, &event);
}

static void check_pairs(const struct subject *s, unsigned index, unsigned mask)
{
    struct pfmx_entry other;

    for (unsigned next = mask + 1;
         next <= mask + NEIGHBOURS && !pfmx_entry_at(s->pmu, NULL, index, next, &other); next++) {
        struct pfmx_event pair;

        assert_int_equal(pfmx_event_make(s->pmu, index, (unsigned[]){ mask, next }, 2, &pair),
                         PFMX_OK);
        if (!other.hidden)
            check_round_trip(s, &pair);
    }
}

static void every_event_and_mask_is_described_and_survives_format_then_parse(void **state)
{
    struct subject s;
    unsigned entries = 0;

    (void)state;
    for (size_t i = 0; subject_at(i, &s); i++) {
        for (unsigned index = 0; index < s.info.event_count; index++) {
            struct pfmx_entry event, entry;

            assert_int_equal(pfmx_entry_at(s.pmu, NULL, index, PFMX_NO_MASK, &event), PFMX_OK);
            check_entry(&s, index, PFMX_NO_MASK, &event);
            for (unsigned mask = 0; mask < event.mask_count; mask++) {
                assert_int_equal(pfmx_entry_at(s.pmu, NULL, index, mask, &entry), PFMX_OK);
                check_entry(&s, index, mask, &entry);
                if (!entry.hidden)
                    check_pairs(&s, index, mask);
            }
            entries += 1 + event.mask_count;
        }
    }
    assert_true(entries > 22000);
}

/* What the portable names mean in Linux. */
static const struct portable {
    const char *name, *other_name;
    uint64_t intel, zen, arm, k7, p6; /* k7 stands for AMD before Zen */
} portables[] = {
    { "cycles", "UNHALTED_CORE_CYCLES", 0x3c, 0x76, 0x11, 0x76, 0x79 },
    { "instructions", "INSTRUCTIONS_RETIRED", 0xc0, 0xc0, 0x08, 0xc0, 0xc0 },
    { "ref-cycles", "UNHALTED_REFERENCE_CYCLES", 0x300, 0x100000120, 0, 0, 0 },
    { "branches", "BRANCH_INSTRUCTIONS_RETIRED", 0xc4, 0xc2, 0x21, 0xc2, 0xc4 },
    { "branch-misses", "MISPREDICTED_BRANCH_RETIRED", 0xc5, 0xc3, 0x10, 0xc3, 0xc5 },
    { "cache-references", NULL, 0x4f2e, 0xff60, 0x04, 0x77d, 0xf2e },
    { "cache-misses", NULL, 0x412e, 0x964, 0x03, 0x77e, 0x12e },
};

/* The same where they differ by model, in the order of `portables`. The first prefix decides. */
static const struct {
    const char *prefix;
    uint64_t configs[ROW_COUNT(portables)];
} own_portables[] = {
    { "arm_ac9", { 0x11, 0x68, 0, 0, 0x10, 0x04, 0x03 } },
    { "apple", { 0x02, 0x8c, 0, 0x8d, 0xcb } },
    { "power8", { 0x1e, 0x2, 0, 0x10068, 0x400f6, 0x100ee, 0x3e054 } },
    { "power9", { 0x1e, 0x2, 0, 0x4d05e, 0x400f6, 0x100fc, 0x2c04e } },
    { "power1", { 0x600f4, 0x500fa, 0, 0x2f04a, 0x3e098, 0x100fc, 0x400f0 } },
    { "riscv", { 0, 1 } },
    { "cpum_cf", { 0, 1 } },
};

static uint64_t portable_config(const struct subject *s, const struct portable *row)
{
    struct pfmx_event unused;

    FOR_EACH_ROW(own, own_portables) {
        if (strncmp(s->info.name, own->prefix, strlen(own->prefix)) == 0)
            return own->configs[row - portables];
    }
    if (is_of(s, "arm"))
        return row->arm == 0x21 && pfmx_event_parse(s->pmu, "BR_RETIRED", &unused, NULL) ? 0x0c
                                                                                         : row->arm;
    if (is_of(s, "amd"))
        return strstr(s->info.name, "zen") ? row->zen : row->k7;
    /* P6 is the Intel PMU with no fixed counter and another code for cycles. */
    return !s->info.fixed && s->pmu != expect_pmu("coreduo") ? row->p6 : row->intel;
}

static bool is_unfiltered(const struct subject *s)
{
    static const char *const names[] = {
        "arm_ac5", "arm_ac8", "arm_ac9", "riscv", "u74", "p550", "c906", "c910", "dubhe-80", "cva6",
    };

    FOR_EACH_ROW(name, names) {
        if (s->pmu == expect_pmu(*name))
            return true;
    }
    return is_of(s, "s390");
}

static void portable_names_mean_what_they_mean_in_linux(void **state)
{
    struct subject s;

    (void)state;
    for (size_t i = 0; subject_at(i, &s); i++) {
        bool is_modern_intel =
            is_of(&s, "intel") && s.info.fixed && takes_setting(s.pmu, "precise");

        expect_config(s.info.name,
                      is_unfiltered(&s) ? "cycles,instructions:u:k" : "cycles,instructions:k",
                      NULL);
        FOR_EACH_ROW(row, portables) {
            struct pfmx_config config;
            enum pfmx_status status = pfmx_encode(s.pmu, row->name, NULL, &config, NULL);

            if (status && (status != PFMX_E_EVENT || is_modern_intel))
                fail_msg("%s %s: %s", s.info.name, row->name, pfmx_status_name(status));
            if (!status && config.events[0].perf.valid &&
                config.events[0].perf.config != portable_config(&s, row))
                fail_msg("%s %s: %#" PRIx64, s.info.name, row->name, config.events[0].perf.config);
            if (!status && row->other_name)
                expect_config(s.info.name, row->other_name, NULL);
        }
    }
}

static void every_alias_encodes_as_its_meaning(void **state)
{
    struct subject s;

    (void)state;
    for (size_t i = 0; subject_at(i, &s); i++) {
        const char *name, *meaning;

        for (size_t n = 0; (name = pfmx_alias_at(s.pmu, n, &meaning)); n++) {
            struct pfmx_config by_name = expect_config(s.info.name, name, NULL);
            struct pfmx_config by_meaning = expect_config(s.info.name, meaning, NULL);

            if (!same_program(&by_name, &by_meaning))
                fail_msg("%s: %s is not %s", s.info.name, name, meaning);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pmu_is_found_by_each_of_its_names),
        cmocka_unit_test(every_event_and_mask_is_described_and_survives_format_then_parse),
        cmocka_unit_test(portable_names_mean_what_they_mean_in_linux),
        cmocka_unit_test(every_alias_encodes_as_its_meaning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
