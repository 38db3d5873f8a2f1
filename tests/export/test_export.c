/* pfmx_export's contract. tests/cmd/test_export.py gives the texts to perf, a shell and cc. */
#include "support/expect.h"

#include <perfmon/pfmx_export.h>

#include <string.h>

#define HOW(...) (&(const struct pfmx_export){ __VA_ARGS__ })
#define PERF     HOW(.format = PFMX_FORMAT_PERF)
#define WRMSR    HOW(.format = PFMX_FORMAT_WRMSR)
#define HEADER   HOW(.format = PFMX_FORMAT_C)

static struct pfmx_error error;

static enum pfmx_status export_one(const char *name, const char *text,
                                   const struct pfmx_options *options,
                                   const struct pfmx_export *how, char *buffer, size_t size,
                                   size_t *length)
{
    const struct pfmx_pmu *pmu = expect_pmu(name);
    struct pfmx_event event;

    if (pfmx_event_parse(pmu, text, &event, &error))
        fail_msg("%s: %s", name, error.message);
    return pfmx_export(pmu, &event, 1, options, how, buffer, size, length, &error);
}

static void a_short_buffer_gets_nothing_but_the_length(void **state)
{
    const struct pfmx_export *formats[] = { PERF, WRMSR, HEADER };
    char buffer[2048];

    (void)state;
    FOR_EACH_ROW(how, formats) {
        size_t needed = 0, length;

        assert_int_equal(export_one("skl", "r3f24", NULL, *how, NULL, 0, &needed), PFMX_E_LIMIT);
        assert_in_range(needed, 1, sizeof buffer - 2);
        for (size_t size = 1; size <= needed + 1; size++) {
            mark_untouched(buffer, sizeof buffer);
            assert_int_equal(export_one("skl", "r3f24", NULL, *how, buffer, size, &length),
                             size > needed ? PFMX_OK : PFMX_E_LIMIT);
            assert_int_equal(length, needed);
            assert_int_equal(strlen(buffer), size > needed ? needed : 0);
            assert_true(is_untouched(buffer + size, sizeof buffer - size));
        }
    }
}

static void what_a_format_cannot_express_is_refused(void **state)
{
    const struct {
        const char *pmu, *event;
        const struct pfmx_export *how;
        enum pfmx_status status;
        const char *words;
        const struct pfmx_options *options;
    } rows[] = {
        { "netburst", "cycles", PERF, PFMX_E_UNSUPPORTED, "no raw codes", NULL },
        { "itanium2", "CPU_CYCLES", PERF, PFMX_E_UNSUPPORTED, "no raw codes", NULL },
        { "nhm", "UNC_CLK_UNHALTED", PERF, PFMX_E_UNSUPPORTED, "uncore", NULL },
        { "nhm", "cycles", PERF, PFMX_E_UNSUPPORTED, "LBR", OPTIONS(.use = PFMX_USE_LBR) },
        { "arm_n1", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "montecito", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "not programmed through MSRs", NULL },
        { "spr", "instructions:p", WRMSR, PFMX_E_UNSUPPORTED, "PEBS", NULL },
        { "amd64_fam10h_barcelona", "IBSOP_EVENT:CYCLES", WRMSR, PFMX_E_UNSUPPORTED, "IBS", NULL },
        { "nhm", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "LBR", OPTIONS(.use = PFMX_USE_LBR) },
        { "skl", "cycles:mg", WRMSR, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "skl", "cycles:mh", WRMSR, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "skl", "cycles:mg", HEADER, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "arm_n1", "cycles:mh", HEADER, PFMX_E_UNSUPPORTED, "guest", NULL },
        { "zen3", "ls_alloc_mab_count", PERF, PFMX_E_UNSUPPORTED, "merge pair", NULL },
        { "skl", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "reserved", TARGET(.reserved = 1 << 17) },
        { "p6", "cycles", WRMSR, PFMX_E_UNSUPPORTED, "reserved", TARGET(.reserved = 1) },
        { "skl", "ref-cycles", PERF, PFMX_E_NO_ASSIGNMENT, "18", TARGET(.reserved = 1 << 18) },
        { "skl", "cycles", NULL, PFMX_E_ARGUMENT, "NULL", NULL },
        { "skl", "cycles", HOW(.reserved_words[7] = 1), PFMX_E_ARGUMENT, "reserved words", NULL },
        { "skl", "cycles", HOW(.format = 3), PFMX_E_ARGUMENT, "format", NULL },
        { "skl", "cycles", HOW(.linux_name = "cpu/;ls"), PFMX_E_ARGUMENT, "letters", NULL },
        { "skl", "cycles", HOW(PFMX_FORMAT_C, .prefix = ""), PFMX_E_ARGUMENT, "identifier", NULL },
        { "skl", "cycles", HOW(PFMX_FORMAT_C, .prefix = "1A"), PFMX_E_ARGUMENT, "identifier",
          NULL },
        { "skl", "cycles", HOW(PFMX_FORMAT_C, .prefix = "A\n#"), PFMX_E_ARGUMENT, "identifier",
          NULL },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        char buffer[64];
        size_t length = 7;

        mark_untouched(buffer, sizeof buffer);
        if (export_one(row->pmu, row->event, row->options, row->how, buffer, sizeof buffer,
                       &length) != row->status ||
            !strstr(error.message, row->words))
            fail_msg("row %td, %s: %s", row - rows, row->event, error.message);
        assert_true(is_untouched(buffer, sizeof buffer));
        assert_int_equal(length, 7);
    }
    assert_int_equal(export_one("skl", "cycles", NULL, PERF, NULL, 64, NULL), PFMX_E_ARGUMENT);
}

static void load_latency_without_pebs_is_never_exported(void **state)
{
    const struct pfmx_pmu *pmu = expect_pmu("nhm");
    struct pfmx_event event;
    char buffer[64];

    (void)state;
    assert_int_equal(pfmx_event_parse(pmu, "r100b", &event, NULL), PFMX_OK);
    assert_int_equal(pfmx_event_set(pmu, &event, "precise", 0, NULL), PFMX_OK);
    assert_int_equal(pfmx_export(pmu, &event, 1, NULL, PERF, buffer, sizeof buffer, NULL, &error),
                     PFMX_E_MODIFIER);
    assert_non_null(strstr(error.message, "only with PEBS"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_buffer_gets_nothing_but_the_length),
        cmocka_unit_test(what_a_format_cannot_express_is_refused),
        cmocka_unit_test(load_latency_without_pebs_is_never_exported),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
