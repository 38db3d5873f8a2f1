/* Making, reading and changing parsed events, and what an encoding says beside its values. */
#include "support/expect.h"

#include <string.h>

static unsigned index_named(const struct pfmx_pmu *pmu, unsigned event, const char *name)
{
    struct pfmx_entry entry;
    bool of_event = event != PFMX_BY_NUMBER;

    for (unsigned i = 0;
         !pfmx_entry_at(pmu, NULL, of_event ? event : i, of_event ? i : PFMX_NO_MASK, &entry); i++)
        if (strcmp(entry.name, name) == 0)
            return i;
    fail_msg("there is no %s", name);
    return 0;
}

static uint64_t config_of(const struct pfmx_pmu *pmu, const struct pfmx_event *event)
{
    struct pfmx_encoding encoding;

    assert_int_equal(pfmx_event_resolve(pmu, event, NULL, &encoding, NULL), PFMX_OK);
    return encoding.perf.config;
}

/* Nehalem's RESOURCE_STALLS is code 0xa2, with LOAD 0x02 and STORE 0x08. */
static void a_made_event_equals_the_parsed_one(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("nhm");
    unsigned index = index_named(pmu, PFMX_BY_NUMBER, "RESOURCE_STALLS");
    unsigned load = index_named(pmu, index, "LOAD"), store = index_named(pmu, index, "STORE");
    struct pfmx_event made, parsed = expect_event(pmu, "RESOURCE_STALLS:STORE:LOAD");

    (void)state;
    assert_int_equal(pfmx_event_make(pmu, index, (unsigned[]){ store, load, store }, 3, &made),
                     PFMX_OK);
    assert_memory_equal(&made, &parsed, sizeof made);
    assert_int_equal(config_of(pmu, &made), 0x0aa2);
    assert_int_equal(pfmx_event_index(&made), index);
    assert_int_equal(pfmx_event_mask(&made, 0), store);
    assert_int_equal(pfmx_event_mask(&made, 1), load);
    assert_int_equal(pfmx_event_mask(&made, 2), PFMX_NO_MASK);
    assert_int_equal(pfmx_event_mask(&made, SIZE_MAX), PFMX_NO_MASK);
    parsed = expect_event(pmu, "r0aa2");
    assert_int_equal(pfmx_event_index(&parsed), PFMX_BY_NUMBER);
    assert_int_equal(pfmx_event_mask(&parsed, 0), PFMX_NO_MASK);
}

static void bad_indexes_make_no_event(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("clx");
    unsigned ocr = index_named(pmu, PFMX_BY_NUMBER, "OCR"), masks[PFMX_MAX_MASKS + 1];
    struct pfmx_pmu_info info;
    struct pfmx_entry entry;
    struct pfmx_event event;

    (void)state;
    for (unsigned i = 0; i < ROW_COUNT(masks); i++)
        masks[i] = i;
    pfmx_pmu_info(pmu, NULL, &info);
    pfmx_entry_at(pmu, NULL, ocr, PFMX_NO_MASK, &entry);
    mark_untouched(&event, sizeof event);
    assert_int_equal(pfmx_event_make(NULL, ocr, masks, 1, &event), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_event_make(pmu, ocr, NULL, 1, &event), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_event_make(pmu, ocr, masks, 1, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_event_make(pmu, info.event_count, NULL, 0, &event), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_event_make(pmu, ocr, &entry.mask_count, 1, &event), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_event_make(pmu, ocr, masks, ROW_COUNT(masks), &event), PFMX_E_LIMIT);
    assert_true(is_untouched(&event, sizeof event));
    assert_int_equal(pfmx_event_make(pmu, ocr, masks, PFMX_MAX_MASKS, &event), PFMX_OK);
    assert_int_equal(pfmx_event_index(NULL), PFMX_BY_NUMBER);
    assert_int_equal(pfmx_event_mask(NULL, 0), PFMX_NO_MASK);
}

/* The counter mask is bits 31:24 of the select, and invert is bit 23. */
static void a_modifier_is_set_and_read_by_any_spelling(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("skl");
    struct pfmx_event event = expect_event(pmu, "L2_RQSTS.MISS:c=9");
    uint64_t value = 77;

    (void)state;
    assert_false(pfmx_event_get(&event, "i", &value));
    assert_false(pfmx_event_get(&event, "nonsense", &value));
    assert_false(pfmx_event_get(&event, NULL, &value));
    assert_false(pfmx_event_get(NULL, "c", &value));
    assert_int_equal(value, 77);
    assert_int_equal(pfmx_event_set(pmu, &event, "CMASK", 2, NULL), PFMX_OK);
    assert_int_equal(pfmx_event_set(pmu, &event, "inv", 1, NULL), PFMX_OK);
    assert_int_equal(config_of(pmu, &event), 0x02803f24);
    assert_true(pfmx_event_get(&event, "c", &value) && value == 2);
    assert_int_equal(pfmx_event_set(pmu, &event, "i", 0, NULL), PFMX_OK);
    assert_int_equal(config_of(pmu, &event), 0x02003f24);
    assert_true(pfmx_event_get(&event, "inv", &value) && value == 0);
    assert_int_equal(pfmx_event_set(pmu, &event, "period", UINT64_C(1) << 40, NULL), PFMX_OK);
    assert_true(pfmx_event_get(&event, "period", &value) && value == UINT64_C(1) << 40);
    assert_true(pfmx_event_get(&event, "period", NULL));
}

static void a_refused_setting_leaves_the_event_alone(void **state)
{
    static const struct {
        const char *name;
        uint64_t value;
        enum pfmx_status status;
    } rows[] = {
        { "c", 256, PFMX_E_RANGE },      { "c", UINT64_C(1) << 32, PFMX_E_RANGE },
        { "u", 2, PFMX_E_RANGE },        { "ldlat", 0, PFMX_E_RANGE },
        { "thres", 1, PFMX_E_MODIFIER }, { "umask", 1, PFMX_E_MODIFIER },
        { "name", 1, PFMX_E_MODIFIER },  { "nonsense", 1, PFMX_E_MODIFIER },
        { "", 1, PFMX_E_MODIFIER },      { NULL, 1, PFMX_E_ARGUMENT },
    };
    const struct pfmx_pmu *pmu = expect_pmu("skl");
    const struct pfmx_event before = expect_event(pmu, "L2_RQSTS.MISS:c=9");
    struct pfmx_event event = before;
    struct pfmx_error error;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        if (pfmx_event_set(pmu, &event, row->name, row->value, &error) != row->status ||
            error.status != row->status)
            fail_msg("row %td is not %s", row - rows, pfmx_status_name(row->status));
        assert_memory_equal(&event, &before, sizeof event);
    }
    assert_int_equal(pfmx_event_set(NULL, &event, "u", 1, &error), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_event_set(pmu, NULL, "u", 1, &error), PFMX_E_ARGUMENT);
    mark_untouched(&event, sizeof event);
    assert_int_equal(pfmx_event_set(pmu, &event, "u", 1, &error), PFMX_E_ARGUMENT);
}

static void modifiers_describe_themselves(void **state)
{
    static const struct {
        const char *pmu;
        struct pfmx_modifier want;
    } rows[] = {
        { "skl", { "c", "cmask", 0, 255, .is_setting = true } },
        { "k8", { "c", "cmask", 0, 3, .is_setting = true } },
        { "skl", { "u", "", 0, 1, .letter = 'u', .is_setting = true } },
        { "skl", { "ldlat", "ldlat", 1, 0xffff, .is_setting = true } },
        { "itanium2", { "thres", "", 0, 7, .is_setting = true } },
    };
    struct pfmx_modifier got;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        size_t i = 0;

        do
            assert_int_equal(pfmx_modifier_at(expect_pmu(row->pmu), i++, &got), PFMX_OK);
        while (strcmp(got.name, row->want.name) != 0);
        if (strcmp(got.term, row->want.term) != 0 || got.least != row->want.least ||
            got.most != row->want.most || got.letter != row->want.letter || got.term_only ||
            !got.is_setting)
            fail_msg("%s %s: %" PRIu64 " to %" PRIu64, row->pmu, got.name, got.least, got.most);
    }
    assert_int_equal(pfmx_modifier_at(NULL, 0, &got), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_modifier_at(expect_pmu("skl"), 0, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_modifier_at(expect_pmu("skl"), SIZE_MAX, &got), PFMX_E_ARGUMENT);
}

static void every_listed_setting_takes_just_its_range(void **state)
{
    const struct pfmx_pmu *pmu;
    struct pfmx_modifier m;

    (void)state;
    for (size_t n = 0; (pmu = pfmx_pmu_at(n)); n++) {
        struct pfmx_event event = expect_made(pmu, 0, PFMX_NO_MASK);

        for (size_t i = 0; !pfmx_modifier_at(pmu, i, &m); i++) {
            enum pfmx_status within = m.is_setting ? PFMX_OK : PFMX_E_MODIFIER;
            uint64_t value = 0;

            if (pfmx_event_set(pmu, &event, m.name, m.least, NULL) != within ||
                pfmx_event_set(pmu, &event, m.name, m.most, NULL) != within ||
                (m.least > 0 && !pfmx_event_set(pmu, &event, m.name, m.least - 1, NULL)) ||
                (m.most < UINT64_MAX && !pfmx_event_set(pmu, &event, m.name, m.most + 1, NULL)) ||
                pfmx_event_get(&event, m.name, &value) != m.is_setting ||
                value != (m.is_setting ? m.most : 0))
                fail_msg("PMU %zu: %s", n, m.name);
        }
    }
}

static void the_remedy_marks_where_the_advice_starts(void **state)
{
    struct pfmx_error error = expect_refusal(&(struct refusal_row){
        "core", "MUL,FP_ASSIST", PFMX_E_NO_ASSIGNMENT, "both need counter 1", NULL });
    struct pfmx_config config;

    (void)state;
    assert_string_equal(error.message + error.remedy, "measure them in two runs");
    assert_int_equal(pfmx_encode(expect_pmu("core"), "NOTHING", NULL, &config, &error),
                     PFMX_E_EVENT);
    assert_int_equal(error.remedy, 0);
}

/* PERF_TYPE_RAW is 4. An E-core's type is in its folder, and firmware names Arm's folder. */
static void an_encoding_names_its_linux_pmu(void **state)
{
    static const struct {
        const char *pmu, *folder;
        uint32_t type;
    } rows[] = {
        { "skl", "cpu", 4 },          { "fam10h", "cpu", 4 },
        { "adl_glc", "cpu_core", 4 }, { "adl_grt", "cpu_atom", PFMX_NONE },
        { "arm_n1", NULL, 4 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_perf perf = expect_config(row->pmu, "cycles", NULL).events[0].perf;

        if (!perf.valid || perf.type != row->type || !perf.folder != !row->folder ||
            (perf.folder && strcmp(perf.folder, row->folder) != 0))
            fail_msg("%s: type %#x in %s", row->pmu, perf.type, perf.folder ? perf.folder : "none");
    }
}

static void expect_space(const char *pmu, const struct pfmx_register *registers, unsigned count,
                         enum pfmx_space space)
{
    for (const struct pfmx_register *reg = registers; reg < registers + count; reg++)
        if (reg->space != space || reg->unit != expect_pmu(pmu) || reg->box != PFMX_EVERY_BOX)
            fail_msg("%s %s: space %u, box %u", pmu, reg->name, reg->space, reg->box);
}

static void a_register_names_its_space_and_its_unit(void **state)
{
    static const struct {
        const char *pmu;
        enum pfmx_space space;
    } rows[] = {
        { "skl", PFMX_SPACE_MSR },     { "fam10h", PFMX_SPACE_MSR },       { "p4", PFMX_SPACE_MSR },
        { "arm_n1", PFMX_SPACE_NONE }, { "montecito", PFMX_SPACE_SYSTEM },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_config config = expect_config(row->pmu, "instructions", NULL);

        assert_true(config.pmc_count > 0 && config.pmd_count > 0);
        expect_space(row->pmu, config.pmcs, config.pmc_count, row->space);
        expect_space(row->pmu, config.pmds, config.pmd_count, row->space);
        expect_space(row->pmu, config.enables, config.enable_count, row->space);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_made_event_equals_the_parsed_one),
        cmocka_unit_test(bad_indexes_make_no_event),
        cmocka_unit_test(a_modifier_is_set_and_read_by_any_spelling),
        cmocka_unit_test(a_refused_setting_leaves_the_event_alone),
        cmocka_unit_test(modifiers_describe_themselves),
        cmocka_unit_test(every_listed_setting_takes_just_its_range),
        cmocka_unit_test(the_remedy_marks_where_the_advice_starts),
        cmocka_unit_test(an_encoding_names_its_linux_pmu),
        cmocka_unit_test(a_register_names_its_space_and_its_unit),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
