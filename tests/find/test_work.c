/* The events that pfmx verify counts. */
#include "support/testing.h"

#include <perfmon/pfmx_verify.h>

#include <string.h>

static void every_pmus_events_encode(void **state)
{
    static struct pfmx_config config;
    const struct pfmx_pmu *pmu;

    (void)state;
    for (size_t i = 0; (pmu = pfmx_pmu_at(i)); i++) {
        struct pfmx_pmu_info info;

        pfmx_pmu_info(pmu, NULL, &info);
        if (!pfmx_work_event(pmu, PFMX_WORK_INSTRUCTIONS, NULL))
            fail_msg("%s has no event for instructions", info.name);
        for (enum pfmx_work work = 0; work <= PFMX_WORK_FLOPS; work++) {
            const char *name = pfmx_work_event(pmu, work, NULL);
            /* Some PMUs have no filter, and count only at every level. */
            const struct pfmx_options all = { .levels = PFMX_LEVEL_USER | PFMX_LEVEL_KERNEL };
            struct pfmx_error error;

            if (name && pfmx_encode(pmu, name, NULL, &config, NULL) &&
                pfmx_encode(pmu, name, &all, &config, &error))
                fail_msg("%s::%s: %s", info.name, name, error.message);
        }
    }
}

static void a_bad_argument_finds_nothing(void **state)
{
    const struct pfmx_pmu *skl = pfmx_pmu_find("skl");
    uint64_t config;
    uint32_t type;

    (void)state;
    assert_null(pfmx_work_event(NULL, PFMX_WORK_LOADS, NULL));
    assert_null(pfmx_work_event(skl, PFMX_WORK_FLOPS + 1, NULL));
    assert_null(pfmx_work_event(pfmx_unit_at(skl, 0), PFMX_WORK_INSTRUCTIONS, NULL));
    assert_null(pfmx_generic_at(NULL, 0, &type, &config));
    assert_null(pfmx_generic_at(skl, 0, NULL, &config));
}

/* The numbers are those of <linux/perf_event.h>. */
static void generic_names_have_linuxs_numbers(void **state)
{
    static const struct {
        const char *name;
        uint32_t type;
        uint64_t config;
    } rows[] = {
        { "cycles", 0, 0 },
        { "branch-misses", 0, 5 },
        { "dTLB-store-misses", 3, 0x10103 },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        const char *name;
        uint64_t config;
        uint32_t type;
        size_t i = 0;

        do
            name = pfmx_generic_at(pfmx_pmu_find("skl"), i++, &type, &config);
        while (name && strcmp(name, row->name) != 0);
        if (!name || type != row->type || config != row->config)
            fail_msg("%s is missing, or has another number", row->name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pmus_events_encode),
        cmocka_unit_test(a_bad_argument_finds_nothing),
        cmocka_unit_test(generic_names_have_linuxs_numbers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
