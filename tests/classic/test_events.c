/* Finding and describing events. Descriptors and mask indexes are those of libpfm 3.10. */
#include "classic/caller.h"

#define K8_C "16,15,4,8"
#define K8_E "16,15,32,0"
#define K8_F "16,15,64,0"

static void expect_index(const char *what, int status, unsigned index, int want)
{
    int got = status ? status : (int)index;

    if (got != want)
        fail_msg("%s: got %d, want %d", what, got, want);
}

static void events_are_found_by_name_or_code(void **state)
{
    static const struct {
        const char *pmu, *text;
        int by_name, by_either;
    } rows[] = {
        { "core", "UNHALTED_CORE_CYCLES", 0, 0 },
        { "core", "x87_Ops_retired", 105, 105 },
        { "core", "X87_OPS_RETIRED:no such mask", 105, 105 },
        { "core", "X87_OPS_RETIRED:", 105, 105 },
        { "core", "X87_OPS_RETIRED.ANY", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "X87_OPS", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "MULL", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "MUL ", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "MUL-1", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", ":MUL", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "0x12", PFMLIB_ERR_NOTFOUND, 20 },
        { "core", "0X4F2E", PFMLIB_ERR_NOTFOUND, 3 },
        { "core", "18", PFMLIB_ERR_NOTFOUND, 20 },
        { "core", "022", PFMLIB_ERR_NOTFOUND, 20 },
        { "core", "0x100000012", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { "core", "0x12:ANY", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_INVAL },
        { "core", "0x", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_INVAL },
        { "core", "08", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_INVAL },
        { "core", "0x10000000000000012", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_INVAL },
        { "netburst", "128bit_MMX_uop", 21, PFMLIB_ERR_INVAL },
        /* A portable name is found only if it needs no mask. */
        { "core", "cycles", 0, 0 },
        { "netburst", "cycles", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        /* One name and one code, in two revisions. */
        { "shanghai", "L3_CACHE_MISSES", 111, 111 },
        { "istanbul", "L3_CACHE_MISSES", 121, 121 },
        { "istanbul", "0x4e1", PFMLIB_ERR_NOTFOUND, 121 },
        { K8_C, "SIZED_BLOCKS", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
        { K8_C, "0xe5", PFMLIB_ERR_NOTFOUND, PFMLIB_ERR_NOTFOUND },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        unsigned descriptor = 0;

        use_pmu(row->pmu);

        int status = pfm_find_event_byname(row->text, &descriptor);

        expect_index(row->text, status, descriptor, row->by_name);
        status = pfm_find_event(row->text, &descriptor);
        expect_index(row->text, status, descriptor, row->by_either);
    }
}

static void a_code_leads_to_each_of_its_events(void **state)
{
    unsigned descriptor;

    (void)state;
    use_pmu("core");
    assert_int_equal(pfm_find_event_bycode(0xc0, &descriptor), PFMLIB_SUCCESS);
    assert_int_equal(descriptor, 1);
    assert_int_equal(pfm_find_event_bycode_next(0xc0, 1, &descriptor), PFMLIB_SUCCESS);
    assert_int_equal(descriptor, 104);
    assert_int_equal(pfm_find_event_bycode_next(0xc0, 104, &descriptor), PFMLIB_ERR_NOTFOUND);
    assert_int_equal(pfm_find_event_bycode_next(0xc0, 129, &descriptor), PFMLIB_ERR_NOTFOUND);
    assert_int_equal(pfm_find_event_bycode(-1, &descriptor), PFMLIB_ERR_NOTFOUND);
    assert_int_equal(descriptor, 104);
}

static void masks_are_found_by_name_or_code(void **state)
{
    static const struct {
        const char *pmu, *event, *text;
        int want;
    } rows[] = {
        { "core", "X87_OPS_RETIRED", "any", 1 },
        { "core", "X87_OPS_RETIRED", "0xfe", 1 },
        { "core", "X87_OPS_RETIRED", "1", 0 },
        { "core", "X87_OPS_RETIRED", "0xff", PFMLIB_ERR_UMASK },
        { "core", "X87_OPS_RETIRED", "AN", PFMLIB_ERR_UMASK },
        { "core", "X87_OPS_RETIRED", "ANY:FXCH", PFMLIB_ERR_UMASK },
        { "core", "X87_OPS_RETIRED", "", PFMLIB_ERR_UMASK },
        { "core", "MUL", "0", PFMLIB_ERR_UMASK },
        { K8_E, "SIZED_BLOCKS", "32_BYTE_READS", 2 },
        { K8_C, "PROBE", "ALL", 6 },
        { K8_E, "PROBE", "ALL", 8 },
        { K8_C, "PROBE", "UPSTREAM_WRITES", PFMLIB_ERR_UMASK },
        { K8_C, "PROBE", "0x40", PFMLIB_ERR_UMASK },
        { "montecito", "L3_READS_ALL_ALL", "0", 0 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        unsigned mask = 0;

        use_pmu(row->pmu);

        int status = pfm_find_event_mask(descriptor_named(row->event), row->text, &mask);

        expect_index(row->text, status, mask, row->want);
    }
}

static void full_events_parse_and_print(void **state)
{
    static const struct {
        const char *pmu, *text, *want;
    } rows[] = {
        { "core", "mul", "MUL" },
        { "core", "l2_ld:self:m_state:I_STATE", "L2_LD:SELF:M_STATE:I_STATE" },
        { "core", "L2_LD:SELF:0x40:self", "L2_LD:SELF" },
        { "core", "L2_LD:0xf", "L2_LD:MESI" },
        { "core", "L2_LD:0x43", "L2_LD:I_STATE:S_STATE:SELF" },
        { "core", "PAGE_WALKS:3", "PAGE_WALKS:COUNT:CYCLES" },
        { "core", "PAGE_WALKS.COUNT", "PAGE_WALKS:COUNT" },
        { "core", "PAGE_WALKS:7", "UMASK" },
        { "core", "PAGE_WALKS:0", "UMASK" },
        { "core", "PAGE_WALKS:0x100000001", "UMASK" },
        { "core", "PAGE_WALKS", "UMASK" },
        { "core", "PAGE_WALKS:", "UMASK" },
        { "core", "PAGE_WALKS::COUNT", "UMASK" },
        { "core", "PAGE_WALKS:COUNT:", "UMASK" },
        { "core", "PAGE_WALKS:COUNT CYCLES", "UMASK" },
        { "core", "PAGE_WALKS:COUNT:u", "UMASK" },
        { "core", "MUL:1", "UMASK" },
        { "core", "0x12", "NOTFOUND" },
        { "core", "", "NOTFOUND" },
        { "ix86arch", "ref-cycles", "NOTFOUND" },
        { "netburst", "128bit_mmx_uop:all", "128BIT_MMX_UOP:ALL" },
        { K8_C, "PROBE:0x3f", "PROBE:ALL" },
        { K8_C, "PROBE:0x40", "UMASK" },
        { K8_E, "PROBE:0x3f",
          "PROBE:MISS:HIT_CLEAN:HIT_DIRTY_NO_MEMORY_CANCEL:HIT_DIRTY_WITH_MEMORY_CANCEL:"
          "UPSTREAM_DISPLAY_REFRESH_READS:UPSTREAM_NON_DISPLAY_REFRESH_READS" },
        { "shanghai", "NON_CANCELLED_L3_READ_REQUESTS:ANY_READ", "NOTFOUND" },
        { "montecito", "L3_READS_ALL_ALL", "UMASK" },
        { "montecito", "L3_READS_ALL_ALL:m:i", "L3_READS_ALL_ALL:M:I" },
        { "GenuineIntel-6-2E", "UNC_CLK_UNHALTED", "NOTFOUND" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        pfmlib_event_t event;

        use_pmu(row->pmu);
        mark_untouched(&event, sizeof event);

        int status = pfm_find_full_event(row->text, &event);

        expect_text(row->text, status ? status_name(status) : full_name(event), row->want);
        if (event.plm || event.flags || event.reserved[1] || (status && event.num_masks))
            fail_msg("%s: the result was not zeroed", row->text);
    }
}

static void an_event_takes_48_masks_and_no_more(void **state)
{
    static char text[1 << 13] = "OFFCORE_RESPONSE";
    char *end = strchr(text, '\0');
    pfmlib_event_t event;

    (void)state;
    use_pmu("skl");

    unsigned descriptor = descriptor_named(text);

    for (unsigned mask = 0; mask <= PFMLIB_MAX_MASKS_PER_EVENT; mask++) {
        assert_int_equal(event_named(text).num_masks, mask);
        *end++ = ':';
        assert_int_equal(pfm_get_event_mask_name(descriptor, mask, end, 128), PFMLIB_SUCCESS);
        end += strlen(end);
    }
    assert_int_equal(pfm_find_full_event(text, &event), PFMLIB_ERR_TOOMANY);
}

static void events_report_codes_and_counters(void **state)
{
    static const struct {
        const char *pmu, *event;
        const char *counters, *code_counters;
        int code;
        unsigned mask_count, mask, mask_code;
    } rows[] = {
        { "core", "LAST_LEVEL_CACHE_REFERENCES", "0-1", "0-1 16-18", 0x4f2e, 0, 0, 0 },
        { "core", "RS_UOPS_DISPATCHED_NONE", "0-1", "0-1 16-18", 0x18000a0, 0, 0, 0 },
        { "core", "X87_OPS_RETIRED", "0-1", "0-1 16-18", 0xc1, 2, 1, 0xfe },
        { "atom", "UOPS_RETIRED", "0-1", "0-1 16-18", 0xc2, 3, 1, 0x18010 },
        { "p6", "MUL", "1", "0-1", 0x12, 0, 0, 0 },
        { "ix86arch", "INSTRUCTIONS_RETIRED", "0-1 16", "0-1 16-18", 0xc0, 0, 0, 0 },
        { "nhm", "OFFCORE_RESPONSE_0", "0-3", "0-3 16-18 20-28", 0x1b7, 17, 14, 0x4000 },
        { "nhm", "UNC_LLC_HITS", "21-28", "0-3 16-18 20-28", 0x08, 4, 2, 0x4 },
        { "istanbul", "L3_CACHE_MISSES", "0-3", "0-3", 0x4e1, 5, 4, 0xf0 },
        { "istanbul", "IBSOP_EVENT", "9", "0-3", 0xff, 2, 1, 0x2 },
        { "fam15h", "DISPATCHED_FPU_OPS", "3-5", "0-5", 0x00, 9, 8, 0xff },
        { "netburst", "packed_SP_uop", "4-5 13-14", "4-5 13-14", 0x08, 5, 1, 0x10000 },
        { "ia64", "CPU_CYCLES", "4-7", "4-7", 0x12, 0, 0, 0 },
        { "itanium", "NOPS_RETIRED", "4-5", "4-7", 0x30, 0, 0, 0 },
        { "itanium2", "L2_L3ACCESS_CANCEL_IFETCH", "4", "4-7", 0xb0, 0, 0, 0 },
        { "montecito", "L3_READS_ALL_ALL", "4-15", "4-15", 0xdd, 4, 3, 3 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        use_pmu(row->pmu);

        unsigned descriptor = descriptor_named(row->event), value = 0;
        pfmlib_regmask_t counters, accepted = { 0 };
        int code = -1, status = pfm_get_event_code(descriptor, &code);

        expect_index(row->event, status, code, row->code);
        mark_untouched(&counters, sizeof counters);
        assert_int_equal(pfm_get_event_counters(descriptor, &counters), PFMLIB_SUCCESS);
        expect_set(row->event, &counters, row->counters);
        for (unsigned counter = 0; counter < 80; counter++) {
            code = -1;
            status = pfm_get_event_code_counter(descriptor, counter, &code);
            expect_index(row->event, status, code, status ? PFMLIB_ERR_INVAL : row->code);
            if (!status)
                pfm_regmask_set(&accepted, counter);
        }
        expect_set(row->event, &accepted, row->code_counters);
        status = pfm_get_num_event_masks(descriptor, &value);
        expect_index(row->event, status, value, (int)row->mask_count);
        status = pfm_get_event_mask_code(descriptor, row->mask, &value);
        expect_index(row->event, status, value,
                     row->mask_count ? (int)row->mask_code : PFMLIB_ERR_INVAL);
    }
}

static void what_a_revision_lacks_keeps_its_index(void **state)
{
    static const struct {
        const char *pmu;
        unsigned event, mask;
        const char *event_name, *mask_name;
    } rows[] = {
        { K8_C, 77, 0, NULL, NULL },
        { K8_E, 77, 0, "SIZED_BLOCKS", "32_BYTE_WRITES" },
        { K8_E, 78, 5, "THERMAL_STATUS_AND_ECC_ERRORS", "ALL" },
        { K8_E, 78, 6, "THERMAL_STATUS_AND_ECC_ERRORS", NULL },
        { K8_F, 78, 5, "THERMAL_STATUS_AND_ECC_ERRORS", NULL },
        { K8_F, 78, 6, "THERMAL_STATUS_AND_ECC_ERRORS", "ALL" },
    };
    static pfmlib_output_param_t output;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        pfmlib_input_param_t *input =
            input_of(&(struct dispatch_row){ row->pmu, .events = "cycles" });
        pfmlib_event_t *event = input->pfp_events;
        int want = row->mask_name ? PFMLIB_SUCCESS : PFMLIB_ERR_BADHOST;
        char name[64];
        int status = pfm_get_event_name(row->event, name, sizeof name);

        expect_text(row->pmu, status ? status_name(status) : name,
                    row->event_name ? row->event_name : "BADHOST");
        status = pfm_get_event_mask_name(row->event, row->mask, name, sizeof name);
        expect_text(row->pmu, status ? status_name(status) : name,
                    row->mask_name ? row->mask_name : "BADHOST");
        *event =
            (pfmlib_event_t){ .event = row->event, .unit_masks = { row->mask }, .num_masks = 1 };
        assert_int_equal(pfm_get_full_event_name(event, name, sizeof name), want);
        assert_int_equal(pfm_dispatch_events(input, NULL, &output, NULL), want);
    }
}

static void expect_description(int status, char *text, const struct pfmx_pmu *pmu, unsigned event,
                               unsigned mask)
{
    char native[PFMX_MAX_DESCRIPTION];

    assert_int_equal(status, PFMLIB_SUCCESS);
    pfmx_describe(pmu, event, mask, native, sizeof native);
    assert_string_equal(text, native);
    free(text);
}

/* Returns the length of the event's name with all its masks. */
static size_t walk_event(const struct pfmx_pmu *pmu, unsigned descriptor)
{
    char name[256], *text = NULL;
    unsigned masks = 0;

    if (pfm_get_event_name(descriptor, name, sizeof name) == PFMLIB_ERR_BADHOST)
        return 0;

    size_t length = strlen(name);
    int status = pfm_get_event_description(descriptor, &text);

    expect_description(status, text, pmu, descriptor, PFMX_NO_MASK);
    assert_null(strpbrk(name, "abcdefghijklmnopqrstuvwxyz"));
    expect_index(name, 0, descriptor_named(name), (int)descriptor);
    assert_int_equal(pfm_get_num_event_masks(descriptor, &masks), PFMLIB_SUCCESS);
    for (unsigned mask = 0; mask < masks; mask++) {
        unsigned found = 0;

        if (pfm_get_event_mask_name(descriptor, mask, name, sizeof name) == PFMLIB_ERR_BADHOST)
            continue;
        length += 1 + strlen(name);
        status = pfm_find_event_mask(descriptor, name, &found);
        expect_index(name, status, found, (int)mask);

        const char *whole =
            full_name((pfmlib_event_t){ descriptor, .unit_masks = { mask }, .num_masks = 1 });
        pfmlib_event_t parsed = event_named(whole);

        if (parsed.event != descriptor || parsed.num_masks != 1 || parsed.unit_masks[0] != mask)
            fail_msg("%s parses to another event", whole);
        status = pfm_get_event_mask_description(descriptor, mask, &text);
        expect_description(status, text, pmu, descriptor, mask);
    }
    return length;
}

static void every_name_leads_back_to_its_index(void **state)
{
    const struct pfmx_pmu *pmu;

    (void)state;
    restart_library();
    for (size_t i = 0; (pmu = pfmx_pmu_at(i)); i++) {
        unsigned count = 0;
        size_t longest = 0;

        if (!is_in_classic_api(pmu))
            continue;
        assert_int_equal(pfmx_classic_select(&(struct pfmx_match){ .pmu = pmu }), PFMLIB_SUCCESS);
        assert_int_equal(pfm_get_num_events(&count), PFMLIB_SUCCESS);
        assert_int_equal(pfm_get_max_event_name_len(&longest), PFMLIB_SUCCESS);
        for (unsigned descriptor = 0; descriptor < count; descriptor++)
            assert_true(walk_event(pmu, descriptor) <= longest);
    }
    use_pmu("ix86arch");

    size_t longest = 0;

    pfm_get_max_event_name_len(&longest);
    assert_int_equal(longest, strlen("LAST_LEVEL_CACHE_REFERENCES"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_are_found_by_name_or_code),
        cmocka_unit_test(a_code_leads_to_each_of_its_events),
        cmocka_unit_test(masks_are_found_by_name_or_code),
        cmocka_unit_test(full_events_parse_and_print),
        cmocka_unit_test(an_event_takes_48_masks_and_no_more),
        cmocka_unit_test(events_report_codes_and_counters),
        cmocka_unit_test(what_a_revision_lacks_keeps_its_index),
        cmocka_unit_test(every_name_leads_back_to_its_index),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
