/* Every PMU of the drop-in lists its events, and what it lists encodes. */
#include "pfm4/calls.h"

#include <string.h>

#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

static void check_text(const char *name, const char *description)
{
    if (!*name || name[strspn(name, NAME_BYTES)] || !*description)
        fail_msg("\"%s\" is no name, or has no description", name);
}

/* Some masks of a unit need a filter's value, or a mask that uses their filter. */
static void check_encoding(const pfm_pmu_info_t *pmu, int index, const char *text)
{
    struct encoded got = encode(text, PFM_OS_NONE);

    if (pmu->type == PFM_PMU_TYPE_UNCORE &&
        (got.status == PFM_ERR_UMASK || got.status == PFM_ERR_FEATCOMB))
        return;

    /* A default ANY_RESPONSE overrides a snoop mask, but may not be named beside one. */
    struct encoded again = strstr(got.fstr, ":ANY_RESPONSE:") ? got : encode(got.fstr, PFM_OS_NONE);

    if (got.status || got.index != index || got.count > pmu->max_encoding || again.status ||
        memcmp(got.codes, again.codes, sizeof got.codes) != 0)
        fail_msg("%s: %d, and %d as %s", text, got.status, again.status, got.fstr);
}

static void check_event(const pfm_pmu_info_t *pmu, int index)
{
    pfm_event_info_t event = { 0 };
    pfm_event_attr_info_t attribute = { 0 };
    char text[1024];
    int masks = 0;

    assert_int_equal(pfm_get_event_info(index, PFM_OS_PERF_EVENT_EXT, &event), 0);
    assert_int_equal(event.pmu, pmu->pmu);
    check_text(event.name, event.desc);
    for (int i = 0; i < event.nattrs; i++) {
        assert_int_equal(pfm_get_event_attr_info(index, i, PFM_OS_PERF_EVENT_EXT, &attribute), 0);
        check_text(attribute.name, attribute.desc);
        masks += attribute.type == PFM_ATTR_UMASK;
        snprintf(text, sizeof text, "%s::%s:%s", pmu->name, event.name, attribute.name);
        if (attribute.type == PFM_ATTR_UMASK && !event.equiv)
            check_encoding(pmu, index, text);
    }
    assert_int_equal(
        pfm_get_event_attr_info(index, event.nattrs, PFM_OS_PERF_EVENT_EXT, &attribute),
        PFM_ERR_INVAL);
    snprintf(text, sizeof text, "%s::%s", pmu->name, event.name);
    if (!event.equiv && pfm_find_event(text) != index)
        fail_msg("%s is not found at its index", text);
    /* Intel lists a bare OFFCORE_RESPONSE, which takes a number. */
    if (!masks && !event.equiv && strcmp(event.name, "OFFCORE_RESPONSE") != 0)
        check_encoding(pmu, index, text);
}

static void check_forced(const struct pfmx_pmu *own)
{
    pfm_pmu_info_t pmu = { 0 };
    int count = 0;

    force(pfmx_names + own->name);
    assert_int_equal(pfm4_state.count, 1);
    assert_int_equal(pfm_get_pmu_info(pfm4_state.ids[0], &pmu), 0);
    assert_true(pmu.is_present);
    assert_int_equal(pmu.type, own->unit ? PFM_PMU_TYPE_UNCORE : PFM_PMU_TYPE_CORE);
    check_text(pmu.name, pmu.desc);
    for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index), count++)
        check_event(&pmu, index);
    assert_int_equal(count, pmu.nevents);
}

static void every_core_pmu_is_there(void **state)
{
    (void)state;
    for (size_t i = 0; i < PMU_COUNT; i++)
        check_forced(&pfmx_pmus[i]);
}

static void every_unit_is_there(void **state)
{
    (void)state;
    for (size_t i = 0; i < UNIT_COUNT; i++)
        check_forced(&pfmx_units[i]);
}

static void an_alias_shows_its_target(void **state)
{
    pfm_pmu_info_t pmu = { 0 };
    pfm_event_info_t event = { 0 };
    int index;

    (void)state;
    force("perf");
    assert_int_equal(pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu), 0);
    assert_int_equal(pmu.type, PFM_PMU_TYPE_OS_GENERIC);
    for (index = pmu.first_event; !pfm_get_event_info(index, PFM_OS_NONE, &event) && !event.equiv;)
        index = pfm_get_event_next(index);
    assert_non_null(event.equiv);
    assert_int_equal(pfm_find_event(event.name), pfm_find_event(event.equiv));
    assert_int_not_equal(pfm_find_event(event.name), index);
}

static void an_events_code_is_its_number_on_amd(void **state)
{
    pfm_event_info_t event = { 0 };

    (void)state;
    force("zen4");
    assert_int_equal(pfm_get_event_info(pfm_find_event("RETIRED_FUSED_INSTRUCTIONS"), 0, &event),
                     0);
    assert_int_equal(event.code, 0x1d0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_core_pmu_is_there),
        cmocka_unit_test(every_unit_is_there),
        cmocka_unit_test(an_alias_shows_its_target),
        cmocka_unit_test(an_events_code_is_its_number_on_amd),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
