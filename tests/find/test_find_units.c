/* Search and suggestions for the units outside the cores. The names are Intel's and AMD's. */
#include "support/expect.h"

#include <perfmon/pfmx_search.h>

#include <stdio.h>
#include <string.h>

#define ROOM 16

static struct pfmx_suggestion found[ROOM];

static void need_units(void)
{
    if (!pfmx_unit_at(NULL, 0))
        skip();
}

static void the_first_suggestion_is_what_was_meant(void **state)
{
    static const struct {
        const char *pmu, *typed, *want; /* "" for none */
    } rows[] = {
        { "spr_unc_imc", "UNC_M_CAS_CONT.RD", "UNC_M_CAS_COUNT.RD" },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.RDD:tresh=2", "UNC_M_CAS_COUNT.RD:thresh=2" },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.RD:thres=2", "UNC_M_CAS_COUNT.RD:thresh=2" },
        { "spr_unc_cha", "UNC_CHA_CLOCKTICKS:filter_td=1", "UNC_CHA_CLOCKTICKS:filter_tid=1" },
        { "spr_unc_cha", "spr_unc_cah3::UNC_CHA_CLOCKTICKS", "spr_unc_cha3::UNC_CHA_CLOCKTICKS" },
        { "spr_unc_imc", "uncore_imx_3/event=1/", "uncore_imc_3/event=1/" },
        { "zen4_ibs_op", "ibs_op:perod=160", "ibs_op:period=160" },
        { "spr", "UNC_M_CAS_COUNT.RD", "spr_unc_imc::UNC_M_CAS_COUNT.RD" },
        { "spr", "energy-pgk", "spr_rapl::energy-pkg" },
        { "spr_unc_cha", "UNC_M_CAS_COUNT.RD", "spr_unc_imc::UNC_M_CAS_COUNT.RD" },
        { "spr_unc_pcu", "UNC_M_CLOCKTICKZ", "spr_unc_imc::UNC_M_CLOCKTICKS" },
        /* Each of these would count something else. */
        { "spr_unc_cha", "UNC_CHA_CLOCKTICKS:filter_nid=1", "" },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.RD:int", "" },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.RD:any", "" },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.RD:k", "" },
        { "spr_unc_imc", "UNC_M_CAS_COUNT.PCH7", "" },
        { "spr_unc_imc", "cycles", "" },
        { "spr", "skx_unc_imc::UNC_M_CAS_COUNT.RD", "" },
        { "spr", "uncore_qpi/event=1/", "" },
        { "spr", "UNC_Q_CLOCKTICKZ", "" },
        { "spr", "r304:thresh=1", "" },
        { "skl", "UNC_M_CAS_COUNT.RD", "" },
    };

    (void)state;
    need_units();
    for (size_t i = 0; i < ROW_COUNT(rows); i++) {
        size_t count = pfmx_suggest(expect_pmu(rows[i].pmu), rows[i].typed, NULL, found, ROOM);

        if (strcmp(count ? found[0].text : "", rows[i].want) != 0)
            fail_msg("%s %s: got \"%s\"", rows[i].pmu, rows[i].typed, count ? found[0].text : "");
    }
}

static void a_split_event_gets_its_parts(void **state)
{
    (void)state;
    need_units();
    assert_int_equal(
        pfmx_suggest(expect_pmu("gnr_unc_imc"), "UNC_M_CAS_COUNT.RD", NULL, found, ROOM), 2);
    assert_string_equal(found[0].text, "UNC_M_CAS_COUNT_SCH0.RD");
    assert_string_equal(found[1].text, "UNC_M_CAS_COUNT_SCH1.RD");
    assert_true(found[0].is_part && found[1].is_part);
}

/* The last letter of each event's name is typed twice, and the core PMU is asked. */
static void a_slip_in_any_event_of_a_processor_is_repaired(void **state)
{
    const struct pfmx_pmu *core = expect_pmu("spr"), *unit;
    struct pfmx_entry event, mask;

    (void)state;
    need_units();
    for (size_t u = 0; (unit = pfmx_unit_at(core, u)); u++) {
        for (unsigned i = 0; !pfmx_entry_at(unit, NULL, i, PFMX_NO_MASK, &event); i++) {
            char tail[128] = "", typed[256], meant[256], last = event.name[strlen(event.name) - 1];
            bool offered = false;

            if (last <= '9')
                continue;
            if (!pfmx_entry_at(unit, NULL, i, 0, &mask))
                snprintf(tail, sizeof tail, ".%s", mask.name);
            snprintf(typed, sizeof typed, "%s%c%s", event.name, last, tail);
            snprintf(meant, sizeof meant, "%s%s", event.name, tail);
            for (size_t n = pfmx_suggest(core, typed, NULL, found, ROOM); n-- > 0;)
                offered |= strcmp(strrchr(found[n].text, ':') + 1, meant) == 0;
            if (!offered)
                fail_msg("%s is not offered for %s", meant, typed);
        }
    }
}

static void a_mistyped_unit_gets_the_nearest_name(void **state)
{
    static const char *const rows[][2] = {
        { "spr_unc_icm", "spr_unc_imc" },
        { "spr_imc", "spr_unc_imc" },
        { "spr_unc_cah3", "spr_unc_cha3" },
        { "zen4_unc_ucm", "zen4_unc_umc" },
        { "skl_unc_cha", "" },
        { "zen9_unc_umc", "" },
        { "spr_unc_cah99", "" },
    };

    (void)state;
    need_units();
    for (size_t i = 0; i < ROW_COUNT(rows); i++)
        assert_string_equal(pfmx_suggest_named(rows[i][0], found, ROOM) ? found[0].text : "",
                            rows[i][1]);
}

static void the_own_processor_is_named_before_others(void **state)
{
    const struct pfmx_pmu *others[ROOM];

    (void)state;
    need_units();
    assert_int_equal(
        pfmx_suggest_elsewhere(expect_pmu("spr"), "UNC_M_CAS_COUNT.RD", NULL, others, ROOM), 1);
    assert_ptr_equal(others[0], expect_pmu("spr_unc_imc"));
    assert_int_equal(
        pfmx_suggest_elsewhere(expect_pmu("spr_unc_imc"), "cycles", NULL, others, ROOM), 1);
    assert_ptr_equal(others[0], expect_pmu("spr"));
}

static void a_search_takes_in_units_only_if_asked(void **state)
{
    struct pfmx_hit hit;
    size_t count;

    (void)state;
    need_units();
    assert_int_equal(pfmx_search(expect_pmu("spr"), "joules", &hit, 1, &count, NULL), PFMX_OK);
    assert_int_equal(count, 0);
    assert_int_equal(pfmx_search_with_units(expect_pmu("spr"), "joules", &hit, 1, &count, NULL),
                     PFMX_OK);
    assert_true(count > 0 && hit.pmu == expect_pmu("spr_rapl"));
}

static void bad_parts_find_nothing(void **state)
{
    const struct pfmx_part parts[] = { { .pmu = expect_pmu("skl") }, { .pmu = NULL } };

    (void)state;
    assert_int_equal(pfmx_suggest_among(parts, 1, "cylces", NULL, found, 1), 1);
    assert_int_equal(pfmx_suggest_among(parts, 2, "cylces", NULL, found, 1), 0);
    assert_int_equal(pfmx_suggest_among(parts, 0, "cylces", NULL, found, 1), 0);
    assert_int_equal(pfmx_suggest_among(NULL, 1, "cylces", NULL, found, 1), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_suggestion_is_what_was_meant),
        cmocka_unit_test(a_split_event_gets_its_parts),
        cmocka_unit_test(a_slip_in_any_event_of_a_processor_is_repaired),
        cmocka_unit_test(a_mistyped_unit_gets_the_nearest_name),
        cmocka_unit_test(the_own_processor_is_named_before_others),
        cmocka_unit_test(a_search_takes_in_units_only_if_asked),
        cmocka_unit_test(bad_parts_find_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
