/* The native API as a careless caller uses it. */
#include "base/event.h"
#include "support/expect.h"
#include "support/seeded.h"

#include <stdio.h>
#include <string.h>

static void null_pointers_are_refused(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("skl");
    struct pfmx_event event = { 0 };
    struct pfmx_encoding encoding;
    struct pfmx_config config;
    struct pfmx_pmu_info info;
    struct pfmx_entry entry;
    struct pfmx_error error;
    char text[64];
    const enum pfmx_status statuses[] = {
        pfmx_encode(NULL, "cycles", NULL, &config, &error),
        pfmx_encode(pmu, NULL, NULL, &config, &error),
        pfmx_encode(pmu, "cycles", NULL, NULL, &error),
        pfmx_encode_events(NULL, &event, 1, NULL, &config, &error),
        pfmx_encode_events(pmu, NULL, 1, NULL, &config, &error),
        pfmx_encode_events(pmu, &event, 1, NULL, NULL, &error),
        pfmx_event_parse(NULL, "cycles", &event, &error),
        pfmx_event_parse(pmu, NULL, &event, &error),
        pfmx_event_parse(pmu, "cycles", NULL, &error),
        pfmx_event_resolve(NULL, &event, NULL, &encoding, &error),
        pfmx_event_resolve(pmu, NULL, NULL, &encoding, &error),
        pfmx_event_resolve(pmu, &event, NULL, NULL, &error),
        pfmx_pmu_info(NULL, NULL, &info),
        pfmx_pmu_info(pmu, NULL, NULL),
        pfmx_entry_at(NULL, NULL, 0, PFMX_NO_MASK, &entry),
        pfmx_entry_at(pmu, NULL, 0, PFMX_NO_MASK, NULL),
        pfmx_entry_at(pmu, NULL, 0xfffe, PFMX_NO_MASK, &entry),
        pfmx_entry_at(pmu, NULL, 0, 0xfffe, &entry),
    };

    (void)state;
    FOR_EACH_ROW(status, statuses) {
        if (*status != PFMX_E_ARGUMENT)
            fail_msg("call %td: %s", status - statuses, pfmx_status_name(*status));
    }
    assert_string_equal(error.message, "an argument is NULL");
    assert_null(pfmx_pmu_find(NULL));
    assert_null(pfmx_pmu_at(SIZE_MAX));
    assert_null(pfmx_alias_at(NULL, 0, NULL));
    assert_int_equal(pfmx_describe(NULL, 0, PFMX_NO_MASK, text, sizeof text), 0);
    assert_int_equal(pfmx_event_format(NULL, &event, NULL, text, sizeof text), 0);
    assert_int_equal(pfmx_event_format(pmu, NULL, NULL, text, sizeof text), 0);
    assert_int_equal(pfmx_rdpmc_index(NULL, 0), PFMX_NONE);
}

static void names_are_stable(void **state)
{
    (void)state;
    assert_string_equal(pfmx_version(), PFMX_VERSION);
    assert_string_equal(pfmx_status_name(PFMX_E_NO_ASSIGNMENT), "no_assignment");
    assert_string_equal(pfmx_status_name((enum pfmx_status)1000), "unknown");
}

static void text_fits_whole_or_not_at_all(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("skl");
    const struct pfmx_options *kernel = OPTIONS(.levels = PFMX_LEVEL_KERNEL);
    struct pfmx_event event;
    char exact[sizeof "L2_RQSTS:MISS:k"];

    (void)state;
    assert_int_equal(pfmx_event_parse(pmu, "l2_rqsts.miss", &event, NULL), PFMX_OK);
    assert_int_equal(pfmx_event_format(pmu, &event, kernel, NULL, 100), sizeof exact - 1);
    assert_int_equal(pfmx_event_format(pmu, &event, kernel, exact, sizeof exact), sizeof exact - 1);
    assert_string_equal(exact, "L2_RQSTS:MISS:k");
    assert_int_equal(pfmx_event_format(pmu, &event, kernel, exact, sizeof exact - 1),
                     sizeof exact - 1);
    assert_string_equal(exact, "");
    exact[0] = 'x';
    assert_true(pfmx_describe(pmu, pfmx_event_index(&event), PFMX_NO_MASK, exact, 4) >= 4);
    assert_string_equal(exact, "");
}

static void a_failure_leaves_the_outputs_alone(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("skl");
    const struct pfmx_options *bad = TARGET(.counters = 9);
    struct pfmx_event ref_cycles;
    struct {
        struct pfmx_event event;
        struct pfmx_encoding encoding;
        struct pfmx_pmu_info info;
        struct pfmx_entry entry;
    } out;

    (void)state;
    mark_untouched(&out, sizeof out);
    assert_int_equal(pfmx_event_parse(pmu, "ref-cycles", &ref_cycles, NULL), PFMX_OK);
    assert_int_equal(pfmx_event_parse(pmu, "L2_RQSTS:MISS:x", &out.event, NULL), PFMX_E_MASK);
    assert_int_equal(pfmx_event_parse(pmu, "cycles,branches", &out.event, NULL), PFMX_E_SYNTAX);
    assert_int_equal(pfmx_event_resolve(pmu, &ref_cycles, bad, &out.encoding, NULL), PFMX_E_OPTION);
    assert_int_equal(pfmx_event_resolve(pmu, &ref_cycles, TARGET(.has_fixed_counters = true),
                                        &out.encoding, NULL),
                     PFMX_E_NO_ASSIGNMENT);
    assert_int_equal(pfmx_pmu_info(pmu, bad, &out.info), PFMX_E_OPTION);
    assert_int_equal(pfmx_entry_at(pmu, bad, 0, PFMX_NO_MASK, &out.entry), PFMX_E_OPTION);
    assert_true(is_untouched(&out, sizeof out));
}

static void resolving_ignores_who_holds_the_counters(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("skl");
    struct pfmx_event event;
    struct pfmx_encoding encoding;

    (void)state;
    assert_int_equal(pfmx_event_parse(pmu, "cycles", &event, NULL), PFMX_OK);
    assert_int_equal(
        pfmx_event_resolve(pmu, &event, TARGET(.reserved = UINT32_MAX), &encoding, NULL), PFMX_OK);
    assert_int_equal(encoding.perf.config, 0x3c);
    assert_int_equal(encoding.counters, 0x2000f);
    assert_int_equal(encoding.counter, 17);
}

static void impossible_options_are_refused(void **state)
{
    const struct refusal_row rows[] = {
        { "skl", "cycles", PFMX_E_OPTION, "privilege levels",
          OPTIONS(.levels = PFMX_LEVEL_RING1 | PFMX_LEVEL_USER) },
        { "skl", "cycles", PFMX_E_OPTION, "privilege levels",
          OPTIONS(.levels = PFMX_LEVEL_HYPERVISOR) },
        { "skl", "cycles", PFMX_E_OPTION, "privilege levels", OPTIONS(.levels = 0x28) },
        { "skl", "cycles", PFMX_E_OPTION, "lacks a unit", OPTIONS(.use = PFMX_USE_IBS_OP) },
        { "nhm", "cycles", PFMX_E_OPTION, "lacks a unit", OPTIONS(.use = 1u << 31) },
        { "skl", "cycles", PFMX_E_OPTION, "the target's counters", TARGET(.counters = UINT32_MAX) },
        { "skl", "cycles", PFMX_E_OPTION, "the target's counters",
          TARGET(.has_fixed_counters = true, .fixed_counters = 1 << 19) },
        { "skl", "cycles", PFMX_E_OPTION, "addresses", TARGET(.addresses = PFMX_ADDRESSES_V6) },
        { "lnl_lnc", "cycles", PFMX_E_OPTION, "addresses",
          TARGET(.addresses = (enum pfmx_addresses)3) },
    };

    (void)state;
    EXPECT_REFUSALS(rows);
}

static void reserved_words_must_be_zero(void **state)
{
    const struct {
        const char *pmu;
        const struct pfmx_options *options;
    } rows[] = {
        { "skl", OPTIONS(.reserved_words[0] = 1) },
        { "skl", OPTIONS(.reserved_words[6] = 1u << 31) },
        { "skl",
          TARGET(.reserved_words[ROW_COUNT((struct pfmx_target){ 0 }.reserved_words) - 1] = 1) },
        { "ia64", TARGET(.firmware_events[1].reserved_words[0] = 1) },
        { "nhm", OPTIONS(.use = PFMX_USE_LBR, .lbr.reserved_words[1] = 1) },
        { "fam10h", OPTIONS(.use = PFMX_USE_IBS_OP, .ibs.reserved_words[2] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_IEAR, .iear.reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_DEAR, .dear.reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_IPEAR, .ipear.reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_BRANCH_TRACE, .branch_trace.reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_MATCHER1, .matchers[0].reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_MATCHER2, .matchers[1].reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_CODE_RANGES, .code.reserved_words[1] = 1) },
        { "montecito", OPTIONS(.use = PFMX_USE_DATA_RANGES,
                               .data = { .count = 1, .ranges[0].reserved_words[0] = 1 }) },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        expect_refusal(&(struct refusal_row){ row->pmu, "instructions", PFMX_E_ARGUMENT,
                                              "reserved words", row->options });
    }
    /* The settings of a unit that is not in use are not read. */
    expect_config("nhm", "instructions", OPTIONS(.lbr.reserved_words[1] = 1));
}

static void events_that_no_parse_gives_are_refused(void **state)
{
    static const struct {
        const char *pmu;
        struct event event;
    } rows[] = {
        { "skl", { .index = 0xfffe } },
        { "skl", { .mask_count = 1, .masks = { 0xfffe } } },
        { "skl", { .mask_count = PFMX_MAX_MASKS + 1 } },
        { "skl", { .config = 0x3c } },
        { "skl", { .given = BIT64(63) } },
        { "skl", { .given = BIT64(MOD_THRESHOLD) } },
        { "skl", { .set = BIT64(MOD_USER) } },
        { "skl", { .given = BIT64(MOD_UMASK) } },
        { "skl", { .given = BIT64(MOD_LATENCY) } },
        { "skl", { .index = PFMX_BY_NUMBER, .mask_count = 1 } },
        { "p4", { .index = PFMX_BY_NUMBER } },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_pmu *pmu = expect_pmu(row->pmu);
        struct pfmx_event event = { 0 };
        struct pfmx_encoding encoding;
        struct pfmx_config config;
        struct pfmx_error error;
        char text[64];

        memcpy(&event, &row->event, sizeof row->event);
        mark_untouched(&config, sizeof config);
        if (pfmx_encode_events(pmu, &event, 1, NULL, &config, &error) != PFMX_E_ARGUMENT ||
            !strstr(error.message, "event 0: not a parsed event") || error.culprits != 1 ||
            !is_untouched(&config, sizeof config) ||
            pfmx_event_resolve(pmu, &event, NULL, &encoding, NULL) != PFMX_E_ARGUMENT ||
            pfmx_event_format(pmu, &event, NULL, text, sizeof text) != 0)
            fail_msg("row %td is not refused", row - rows);
    }
}

static void the_limits_hold_exactly(void **state)
{
    static char text[PFMX_MAX_TEXT + 2];
    const struct pfmx_options *all_counters = TARGET(.counters = 31);
    struct pfmx_event events[PFMX_MAX_EVENTS + 1];
    struct pfmx_config config;

    (void)state;
    memset(text, ' ', PFMX_MAX_TEXT - 3);
    memcpy(text + PFMX_MAX_TEXT - 3, "r11", 4);
    expect_config("arm_n1", text, NULL);
    text[PFMX_MAX_TEXT] = ' ';
    expect_refusal(&(struct refusal_row){ "arm_n1", text, PFMX_E_LIMIT, "4096 bytes", NULL });

    for (size_t i = 0; i < ROW_COUNT(events); i++) {
        memcpy(text + 4 * i, "r11,", 5);
        events[i] = expect_event(expect_pmu("arm_n1"), "r11");
    }
    text[4 * ROW_COUNT(events) - 1] = '\0';
    expect_refusal(&(struct refusal_row){ "arm_n1", text, PFMX_E_NO_ASSIGNMENT,
                                          "more than 32 events", all_counters });
    expect_refusal(
        &(struct refusal_row){ "arm_n1", text, PFMX_E_NO_ASSIGNMENT, "compete for", NULL });
    assert_int_equal(expect_config("arm_n1", text + 4, all_counters).pmc_count, PFMX_MAX_EVENTS);
    assert_int_equal(pfmx_encode_events(expect_pmu("arm_n1"), events, ROW_COUNT(events),
                                        all_counters, &config, NULL),
                     PFMX_E_NO_ASSIGNMENT);
}

static void an_event_takes_48_masks_and_no_more(void **state)
{
    char text[PFMX_MAX_TEXT], *end = text + sprintf(text, "OCR");
    const struct pfmx_pmu *pmu = expect_pmu("clx");
    struct pfmx_event event;
    struct pfmx_entry mask;

    (void)state;
    assert_int_equal(pfmx_event_parse(pmu, "OCR:DEMAND_RFO.ANY_RESPONSE", &event, NULL), PFMX_OK);
    for (unsigned i = 0; i <= PFMX_MAX_MASKS; i++) {
        assert_int_equal(pfmx_entry_at(pmu, NULL, pfmx_event_index(&event), i, &mask), PFMX_OK);
        end += sprintf(end, ":%s", mask.name);
        assert_int_equal(pfmx_event_parse(pmu, text, &event, NULL) == PFMX_E_LIMIT,
                         i == PFMX_MAX_MASKS);
    }
}

/* Mostly zeros and small numbers, so that the checks after the first are reached too. */
static void scramble(void *object, size_t size, uint64_t *seed)
{
    unsigned char *bytes = object;

    for (size_t i = 0; i < size; i++)
        bytes[i] = one_in(seed, 24) ? random_bits(seed) >> (56 + random_below(seed, 8)) : 0;
}

#define CLEAR_RESERVED(object) memset((object).reserved_words, 0, sizeof(object).reserved_words)

static void clear_reserved_words(struct pfmx_options *options)
{
    CLEAR_RESERVED(*options);
    CLEAR_RESERVED(options->target);
    CLEAR_RESERVED(options->lbr);
    CLEAR_RESERVED(options->ibs);
    CLEAR_RESERVED(options->iear);
    CLEAR_RESERVED(options->dear);
    CLEAR_RESERVED(options->branch_trace);
    CLEAR_RESERVED(options->ipear);
    CLEAR_RESERVED(options->code);
    CLEAR_RESERVED(options->data);
    for (unsigned i = 0; i < 2; i++) {
        CLEAR_RESERVED(options->target.firmware_events[i]);
        CLEAR_RESERVED(options->matchers[i]);
    }
    for (unsigned i = 0; i < PFMX_MAX_RANGES; i++) {
        CLEAR_RESERVED(options->code.ranges[i]);
        CLEAR_RESERVED(options->data.ranges[i]);
    }
}

static void garbage_options_give_an_error_or_registers_that_exist(void **state)
{
    static const char *const pmus[] = { "nhm",  "skl",     "fam10h",   "p4",       "arm_n1",
                                        "ia64", "itanium", "itanium2", "montecito" };
    uint64_t seed = 1;
    unsigned accepted = 0;

    (void)state;
    for (unsigned round = 0; round < 20000; round++) {
        const struct pfmx_pmu *pmu = expect_pmu(pmus[round % ROW_COUNT(pmus)]);
        struct pfmx_options options;
        struct pfmx_pmu_info info;
        struct pfmx_config config;
        struct pfmx_error error;

        pfmx_pmu_info(pmu, NULL, &info);
        scramble(&options, sizeof options, &seed);
        clear_reserved_words(&options);
        options.use = random_bits(&seed) & info.units;
        options.use &= random_bits(&seed);
        /* Any other byte in a bool is undefined. */
        options.target.smt_off = options.ibs.randomize_fetch = one_in(&seed, 2);
        options.target.has_fixed_counters = options.ibs.count_uops = one_in(&seed, 2);
        options.target.has_box = one_in(&seed, 16);
        options.target.watchdog_off = options.target.sole_core_type = one_in(&seed, 2);
        mark_untouched(&config, sizeof config);
        if (pfmx_encode(pmu, "instructions", &options, &config, &error)) {
            assert_true(*error.message && is_untouched(&config, sizeof config));
            continue;
        }
        accepted++;
        assert_in_range(config.pmc_count, options.rules == PFMX_RULES_HARDWARE, PFMX_MAX_REGISTERS);
        for (unsigned i = 0; i < config.pmc_count; i++)
            assert_true(*config.pmcs[i].name);
    }
    assert_in_range(accepted, 2000, 18000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_pointers_are_refused),
        cmocka_unit_test(names_are_stable),
        cmocka_unit_test(text_fits_whole_or_not_at_all),
        cmocka_unit_test(a_failure_leaves_the_outputs_alone),
        cmocka_unit_test(resolving_ignores_who_holds_the_counters),
        cmocka_unit_test(impossible_options_are_refused),
        cmocka_unit_test(reserved_words_must_be_zero),
        cmocka_unit_test(events_that_no_parse_gives_are_refused),
        cmocka_unit_test(the_limits_hold_exactly),
        cmocka_unit_test(an_event_takes_48_masks_and_no_more),
        cmocka_unit_test(garbage_options_give_an_error_or_registers_that_exist),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
