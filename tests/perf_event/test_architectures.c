/* What only the drivers of Apple, POWER, IBM Z and RISC-V refuse. */
#include "perf_event/requests.h"

#include <errno.h>

#define EBB "r80000000000100f0"

static void each_refusal_names_its_cause(void **state)
{
    static const struct refused_row rows[] = {
        { "apple-m3",
          { .events = "cycles" },
          PFMX_E_SYSTEM,
          ENODEV,
          "no driver for the PMU of Apple M3" },
        { "apple-guest", { .events = "cycles" }, PFMX_E_PMU, 0, "no table" },
        { "unknown-arm", { "cycles", .pmu = "apple_m1" }, PFMX_E_PMU, 0, "wrong events" },
        { "unknown-arm", { "cycles", .pmu = "arm_ac9" }, PFMX_E_PMU, 0, "wrong events" },
        { "power10-old-kernel", { .events = "r100f0" }, PFMX_E_PMU, 0, "ISAv3" },
        { "power9", { .events = "r4003c" }, PFMX_E_UNSUPPORTED, 0, "revision 2.2" },
        { "power10", { .events = EBB ":De" }, PFMX_E_UNSUPPORTED, 0, "keeps no count" },
        { "z16",
          { .events = "cycles,r40" },
          PFMX_E_SYSTEM,
          ENOENT,
          "not authorised for the set of counter 64" },
        { "z16", { "cycles", .period = 1000 }, PFMX_E_UNSUPPORTED, 0, "cannot sample" },
        { "z16-guest", { .events = "cycles" }, PFMX_E_SYSTEM, ENODEV, "no counter facility" },
        { "u74", { "FW_SET_TIMER", .period = 1000 }, PFMX_E_UNSUPPORTED, 0, "cannot sample" },
        { "t-head-no-uarch", { .events = "cycles" }, PFMX_E_PMU, 0, "no uarch" },
    };

    (void)state;
    expect_each_refused(rows, ROW_COUNT(rows));
}

static void an_event_based_branch_is_pinned_and_exclusive_and_only_counts(void **state)
{
    static const struct {
        const char *event;
        uint64_t period;
        enum pfmx_status want;
    } rows[] = {
        { EBB ":De", 0, PFMX_OK },
        { EBB ":De", 1000, PFMX_E_UNSUPPORTED },
        { EBB ":D", 0, PFMX_E_UNSUPPORTED },
        { EBB, 0, PFMX_E_UNSUPPORTED },
    };

    (void)state;
    fake_boot("power10");
    FOR_EACH_ROW(row, rows) {
        const struct pfmx_perf_event_settings settings = { .period = row->period };
        struct perf_event_attr attr;

        if (pfmx_perf_event_fill(NULL, row->event, &settings, &attr, sizeof attr, NULL) !=
            row->want)
            fail_msg("%s with a period of %" PRIu64, row->event, row->period);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_names_its_cause),
        cmocka_unit_test(an_event_based_branch_is_pinned_and_exclusive_and_only_counts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
