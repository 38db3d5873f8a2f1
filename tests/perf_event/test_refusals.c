/* Each reason why events cannot be opened. */
#include "perf_event/requests.h"

#include <errno.h>
#include <string.h>

#define FOUR "branches,branches,branches,branches"
#define SIX  FOUR ",branches,branches"

static void the_cause_is_named(void **state)
{
    /* clang-format off */
    static const struct refused_row rows[] = {
        { "zen4-guest", { .events = "cycles" }, PFMX_E_SYSTEM, ENODEV, "virtual machine has no PMU" },
        { "skylake-no-driver", { .events = "cycles" }, PFMX_E_SYSTEM, ENODEV, "shows no core PMU" },
        { "skylake-no-perf-event", { .events = "cycles" }, PFMX_E_SYSTEM, ENOSYS, "neither sysfs nor" },
        { "skylake-locked", { .events = "cycles" }, PFMX_E_SYSTEM, EACCES, "is 4, and counting needs 2" },
        { "skylake-user", { .events = "cycles,cycles:k" }, PFMX_E_SYSTEM, EACCES, "kernel level needs 1" },
        { "skylake-user", { .events = "cycles:t" }, PFMX_E_SYSTEM, EACCES, "of a core needs 0" },
        { "skylake-user", { "cycles", .flags = SYSTEM_WIDE }, PFMX_E_SYSTEM, EACCES, "CPU needs 0" },
        { "skylake-user", { "cycles", .target = ROOTS_THREAD }, PFMX_E_SYSTEM, EACCES, "to trace it" },
        { "alder-lake", { "cycles", .target = 77 }, PFMX_E_SYSTEM, ESRCH, "no thread 77" },
        { "skylake", { "cycles", .flags = SYSTEM_WIDE, .target = 8 }, PFMX_E_SYSTEM, ENODEV, "CPU 8" },
        { "acpi", { "cycles", .flags = SYSTEM_WIDE, .target = 1 << 30 }, PFMX_E_SYSTEM, ENODEV, "online" },

        { "zen4", { .events = SIX }, PFMX_E_SYSTEM, EBUSY, "NMI watchdog holds" },
        { "skylake-user", { .events = FOUR ",cycles" }, PFMX_E_SYSTEM, EBUSY, "nmi_watchdog=0" },
        { "skylake", { .events = FOUR ",branches" }, PFMX_E_NO_ASSIGNMENT, 0, "do not run as one group" },
        { "one-pmu-two-cores", { .events = "r8,r8,r8,r8,r8,r8,r8" }, PFMX_E_NO_ASSIGNMENT, 0, "do not run as one group" },

        { "skylake", { .events = "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4" }, PFMX_E_UNSUPPORTED, 0,
          "LOAD_LATENCY_GT_4: Linux will not merely count a load-latency" },
        { "skylake", { .events = "MEM_INST_RETIRED.ALL_LOADS:p" }, PFMX_E_UNSUPPORTED, 0, "sampling" },
        { "alder-lake", { "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", .pmu = "adl_glc" }, PFMX_E_UNSUPPORTED, 0,
          "load-latency" },
        { "zen3", { .events = "cycles,ls_alloc_mab_count" }, PFMX_E_UNSUPPORTED, 0,
          "ls_alloc_mab_count: Linux gives it no merge pair" },
        { "acpi", { .events = "cycles,CHAIN" }, PFMX_E_UNSUPPORTED, 0, "refuses CHAIN" },
        { "nehalem", { .events = "UNC_CLK_UNHALTED" }, PFMX_E_UNSUPPORTED, 0, "uncore" },

        { "skylake", { .events = "cycles,duration_time" }, PFMX_E_UNSUPPORTED, 0,
          "duration_time: the perf tool measures it" },
        { "zen4", { .events = "cycles:p" }, PFMX_E_UNSUPPORTED, 0, "only for sampling" },
        { "skylake-user", { .events = "cycles,cpu/config=0x1c6,frontend=0x11/" }, PFMX_E_UNSUPPORTED, 0,
          "cpu/format/frontend is missing" },
        { "skylake", { "cycles", .frequency = 100001 }, PFMX_E_SYSTEM, EINVAL, "at most 100000 samples" },
        { "skylake-user", { .events = "cycles,{" FOUR ",cycles}" }, PFMX_E_SYSTEM, EBUSY, "NMI watchdog" },
        { "zen4-guest", { .events = "task-clock,cycles" }, PFMX_E_SYSTEM, ENODEV, "has no PMU" },

        { "zen4", { "cycles", .pmu = "skl" }, PFMX_E_PMU, 0, "would count the wrong events" },
        { "future-intel", { "cycles", .pmu = "arm_n1" }, PFMX_E_PMU, 0, "PMU arm_n1" },
        { "future-hybrid", { "cycles", .pmu = "skl" }, PFMX_E_PMU, 0, "PMU skl" },
        { "skylake", { .events = "icl::cycles" }, PFMX_E_PMU, 0, "icl" },
        { "alder-lake", { .events = "cycles,skl::cycles" }, PFMX_E_PMU, 0, "skl" },
        { "alder-lake", { .events = "r280" }, PFMX_E_PMU, 0, "different events on each core type" },
        { "future-hybrid", { .events = "ix86arch::r280" }, PFMX_E_PMU, 0, "another event on each core type" },
        { "alder-lake", { .events = "cpu/event=0x80/" }, PFMX_E_PMU, 0, "each core type" },
        { "alder-lake", { .events = "adl_glc::ICACHE.MISSES" }, PFMX_E_EVENT, 0, "\"ICACHE\"" },
        { "alder-lake", { .events = "cycles,NO_SUCH" }, PFMX_E_EVENT, 0, "\"NO_SUCH\"" },
        { "alder-lake-old-kernel", { .events = "cycles" }, PFMX_E_PMU, 0, "several core types" },
        { "alder-lake-old-kernel", { "cycles", .pmu = "adl_grt" }, PFMX_E_PMU, 0, "PMU adl_grt" },
        { "alder-lake-guest", { .events = "cycles" }, PFMX_E_PMU, 0, "name its PMU" },
        { "unknown-vendor", { .events = "cycles" }, PFMX_E_PMU, 0, "no table" },
        { "not-pmuv3", { .events = "cycles" }, PFMX_E_PMU, 0, "\"apple_icestorm_pmu\"" },

        { "skylake", { .events = NULL }, PFMX_E_ARGUMENT, 0, "NULL" },
        { "skylake", { .events = "" }, PFMX_E_SYNTAX, 0, "name is missing" },
        { "skylake", { "cycles", .period = 1000, .frequency = 1000 }, PFMX_E_OPTION, 0, "not both" },
        { "skylake", { "cycles", .period = 1000, .flags = INHERIT }, PFMX_E_OPTION, 0, "no sample buffer" },
        { "skylake", { .events = "cycles," }, PFMX_E_SYNTAX, 0, "name is missing" },
        { "skylake", { .events = SIX "," SIX "," SIX "," SIX "," SIX ",r1,r2,r3" }, PFMX_E_LIMIT, 0, "32" },
        { "skylake", { "cycles", .target = -1 }, PFMX_E_OPTION, 0, "negative" },
        { "skylake", { "cycles", .flags = 1 << 9 }, PFMX_E_OPTION, 0, "flag" },
        { "skylake", { "cycles", .flags = SYSTEM_WIDE | INHERIT }, PFMX_E_OPTION, 0, "children" },
        { "skylake", { "cycles", .levels = 1 << 9 }, PFMX_E_OPTION, 0, "level" },
    };
    /* clang-format on */

    (void)state;
    expect_each_refused(rows, ROW_COUNT(rows));
}

static void each_errno_of_the_kernel_is_explained(void **state)
{
    static const struct {
        int cause;
        const char *words;
    } rows[] = {
        { ENOSYS, "CONFIG_PERF_EVENTS" },
        { EPERM, "seccomp" },
        { EACCES, "security module" },
        { EMFILE, "ulimit -n" },
        { ENFILE, "ulimit -n" },
        { EBUSY, "another profiler" },
        { EINVAL, "branches: the kernel's PMU \"cpu_core\" refuses config 0xc4, config1 0 (" },
        { EOPNOTSUPP, "not supported" },
        { ENOENT, "refuses config 0xc4" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        /* The last of four descriptors fails, so three must be closed again. */
        fake_boot("alder-lake");
        machine.good_opens = 3;
        machine.open_errno = row->cause;
        expect_refused((struct ask){ .events = "cycles,branches" }, PFMX_E_SYSTEM, row->cause,
                       row->words);
    }
}

static void a_missing_pmu_is_found_without_sysfs(void **state)
{
    (void)state;
    fake_boot("zen4-guest");
    machine.sysfs_errno = ENOENT;
    expect_refused((struct ask){ .events = "cycles" }, PFMX_E_SYSTEM, ENODEV, "has no PMU");
}

static void the_fault_is_located_in_the_list(void **state)
{
    static const struct {
        const char *machine, *events, *blamed;
        enum pfmx_status status;
        uint32_t culprits;
    } rows[] = {
        { "skylake", "cycles, L2_RQSTS:NONE:u", "NONE", PFMX_E_MASK, 0x2 },
        { "skylake", "cycles,branches, INST_RETIRED.PREC_DIST:p ", "INST_RETIRED.PREC_DIST:p",
          PFMX_E_UNSUPPORTED, 0x4 },
        { "alder-lake", "cpu_core/event=0xc4,umask=0/, cycles,NO_SUCH", "NO_SUCH", PFMX_E_EVENT,
          0x4 },
        { "skylake", "cycles,branches,", "", PFMX_E_SYNTAX, 0x4 },
        /* This processor has no TSX, which its table does not know. */
        { "skylake", "cycles,branches:intx", "branches:intx", PFMX_E_UNSUPPORTED, 0x2 },
        { "skylake", "cycles," FOUR ",instructions,branches", "branches", PFMX_E_NO_ASSIGNMENT,
          0x5e },
        { "alder-lake", "adl_glc::cycles," SIX ",branches", "branches", PFMX_E_NO_ASSIGNMENT,
          0xfe },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        fake_boot(row->machine);

        struct pfmx_error error =
            expect_refused((struct ask){ .events = row->events }, row->status, 0, "");

        if (error.culprits != row->culprits || error.length != strlen(row->blamed) ||
            strncmp(row->events + error.offset, row->blamed, error.length) != 0)
            fail_msg("%s: culprits %#x at %zu+%zu", row->events, error.culprits, error.offset,
                     error.length);
    }
}

static void the_kernel_has_the_last_word_on_what_fits(void **state)
{
    (void)state;
    fake_boot("zen4");
    machine.watchdog_uses_no_counter = true;
    assert_int_equal(expect_open((struct ask){ .events = SIX }).event_count, 6);
    assert_int_equal(fake_open_count(), 6);

    fake_boot("one-pmu-two-cores");
    machine.pmus[0].general = 20;
    assert_int_equal(expect_open((struct ask){ .events = SIX "," SIX }).event_count, 12);

    fake_boot("skylake");
    machine.pmus[0].general = 3;
    assert_int_equal(expect_refused((struct ask){ .events = FOUR }, PFMX_E_NO_ASSIGNMENT, 0,
                                    "branches: the kernel has no counter for it")
                         .culprits,
                     0x8);
}

static void a_list_past_the_limit_is_refused(void **state)
{
    char list[PFMX_MAX_TEXT + 2] = "cycles";

    (void)state;
    fake_boot("skylake");
    memset(list + strlen("cycles"), ' ', PFMX_MAX_TEXT + 1 - strlen("cycles"));
    expect_refused((struct ask){ .events = list }, PFMX_E_LIMIT, 0, "4096");
    list[PFMX_MAX_TEXT] = '\0';
    assert_int_equal(expect_open((struct ask){ .events = list }).event_count, 1);
}

static void reserved_words_must_be_zero(void **state)
{
    struct pfmx_perf_event_request request = { .events = "cycles" };
    struct pfmx_perf_event_context context;

    (void)state;
    fake_boot("skylake");
    request.reserved_words[ROW_COUNT(request.reserved_words) - 1] = 1;
    assert_int_equal(pfmx_perf_event_open(&request, &context, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(fake_open_count(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cause_is_named),
        cmocka_unit_test(each_errno_of_the_kernel_is_explained),
        cmocka_unit_test(a_missing_pmu_is_found_without_sysfs),
        cmocka_unit_test(the_fault_is_located_in_the_list),
        cmocka_unit_test(the_kernel_has_the_last_word_on_what_fits),
        cmocka_unit_test(reserved_words_must_be_zero),
        cmocka_unit_test(a_list_past_the_limit_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
