/* Starting, stopping and reading. A fake event rises by its config's low byte each nanosecond. */
#include "perf_event/requests.h"

#include <errno.h>
#include <string.h>

#define NONE PFMX_NOT_COUNTED

struct wanted {
    uint64_t value, estimate, enabled, running;
};

#define COUNTS(...) ((const struct wanted[PFMX_MAX_EVENTS]){ __VA_ARGS__ })

static struct pfmx_perf_event_context context;

static void boot_and_start(const char *name, struct ask ask)
{
    fake_boot(name);
    context = expect_open(ask);
    assert_int_equal(pfmx_perf_event_start(&context, NULL), PFMX_OK);
}

static struct pfmx_error stop_and_expect(const struct wanted *want)
{
    struct pfmx_perf_event_count got[PFMX_MAX_EVENTS];
    struct pfmx_error error = { 0 };
    uint32_t not_counted = 0;

    assert_int_equal(pfmx_perf_event_stop(&context, NULL), PFMX_OK);

    enum pfmx_status status = pfmx_perf_event_read(&context, got, context.event_count, &error);

    for (unsigned i = 0; i < context.event_count; i++) {
        if (got[i].value != want[i].value || got[i].estimate != want[i].estimate ||
            got[i].enabled != want[i].enabled || got[i].running != want[i].running)
            fail_msg("%s, event %u: %" PRIu64 ", estimate %" PRIu64 ", enabled %" PRIu64
                     ", running %" PRIu64,
                     machine.name, i, got[i].value, got[i].estimate, got[i].enabled,
                     got[i].running);
        not_counted |= (uint32_t)(want[i].value == NONE) << i;
    }
    assert_int_equal(status, not_counted ? PFMX_E_SYSTEM : PFMX_OK);
    assert_true(!not_counted || errno == ENODATA);
    assert_int_equal(error.culprits, not_counted);
    assert_int_equal(pfmx_perf_event_read(&context, got, context.event_count, NULL), status);
    return error;
}

static void only_the_time_from_start_to_stop_counts(void **state)
{
    (void)state;
    fake_boot("skylake");
    context = expect_open((struct ask){ .events = "r02,r05" });
    fake_run(0, 7);
    pfmx_perf_event_start(&context, NULL);
    fake_run(0, 100);
    stop_and_expect(COUNTS({ 200, 200, 100, 100 }, { 500, 500, 100, 100 }));
    fake_run(0, 7);
    pfmx_perf_event_start(&context, NULL);
    fake_run(1, 20);
    stop_and_expect(COUNTS({ 240, 240, 120, 120 }, { 600, 600, 120, 120 }));
}

static void an_exec_can_start_the_events(void **state)
{
    (void)state;
    fake_boot("skylake");
    context = expect_open((struct ask){ "r02,r05", .flags = ON_EXEC });
    fake_run(0, 7);
    fake_exec();
    fake_run(0, 100);
    stop_and_expect(COUNTS({ 200, 200, 100, 100 }, { 500, 500, 100, 100 }));
}

static void a_true_zero_is_a_count(void **state)
{
    (void)state;
    boot_and_start("one-pmu-two-cores", (struct ask){ .events = "SW_INCR" });
    fake_run(0, 100);
    stop_and_expect(COUNTS({ 0, 0, 100, 100 }));
}

static void multiplexed_events_come_with_their_times(void **state)
{
    (void)state;
    boot_and_start("skylake", (struct ask){ "r01,r02,r03,r04,r05", .flags = MULTIPLEX });
    fake_run(0, 1000);
    stop_and_expect(COUNTS({ 800, 1000, 1000, 800 }, { 1600, 2000, 1000, 800 },
                           { 2400, 3000, 1000, 800 }, { 3200, 4000, 1000, 800 },
                           { 4000, 5000, 1000, 800 }));
}

static void an_estimate_does_not_wrap(void **state)
{
    (void)state;
    boot_and_start("skylake", (struct ask){ .events = "cycles" });

    struct fake_event *event = fake_event(context.groups->fds[0]);

    event->value = UINT64_C(1) << 50;
    event->enabled = UINT64_C(1) << 42;
    event->running = UINT64_C(1) << 40;
    stop_and_expect(COUNTS({ event->value, UINT64_C(1) << 52, event->enabled, event->running }));
    event->running = 1;
    stop_and_expect(COUNTS({ event->value, UINT64_MAX - 1, event->enabled, 1 }));
}

static void core_types_are_summed(void **state)
{
    (void)state;
    boot_and_start("device-tree", (struct ask){ .events = "arm_ac76::r02,instructions" });
    fake_run(0, 300);
    fake_run(4, 100);
    stop_and_expect(COUNTS({ 200, 800, 400, 100 }, { 3200, 3200, 400, 400 }));
    /* The second group was stopped a moment after the first. */
    fake_event(context.groups[1].fds[0])->running += 5;
    stop_and_expect(COUNTS({ 200, 761, 400, 105 }, { 3200, 3200, 405, 405 }));
}

static void added_leaders_do_not_disturb_the_order(void **state)
{
    (void)state;
    boot_and_start("sapphire-rapids",
                   (struct ask){ .events = "r02,topdown-be-bound,topdown-retiring" });
    fake_run(0, 10);
    stop_and_expect(COUNTS({ 20, 20, 10, 10 }, { 300, 300, 10, 10 }, { 400, 400, 10, 10 }));
    boot_and_start("sapphire-rapids",
                   (struct ask){ "topdown-bad-spec,r02,slots", .flags = MULTIPLEX });
    fake_run(0, 10);
    stop_and_expect(COUNTS({ 100, 100, 10, 10 }, { 20, 20, 10, 10 }, { 1000, 1000, 10, 10 }));
    pfmx_perf_event_close(&context);
    assert_int_equal(fake_open_count(), 0);
}

/* With SMT on, Skylake's topdown-total-slots is twice the cycles of both threads, code 0x3c. */
static void a_count_is_multiplied_by_its_scale(void **state)
{
    (void)state;
    boot_and_start("skylake", (struct ask){ .events = "topdown-total-slots,cycles" });
    fake_run(0, 10);
    stop_and_expect(COUNTS({ 1200, 1200, 10, 10 }, { 600, 600, 10, 10 }));
}

/* task-clock has config 1. */
static void a_software_event_counts_once_and_all_the_time(void **state)
{
    (void)state;
    boot_and_start("device-tree", (struct ask){ .events = "instructions,task-clock" });
    fake_run(0, 300);
    fake_run(4, 100);
    stop_and_expect(COUNTS({ 3200, 3200, 400, 400 }, { 400, 400, 400, 400 }));
    boot_and_start("zen4-guest", (struct ask){ .events = "task-clock" });
    fake_run(0, 300);
    stop_and_expect(COUNTS({ 300, 300, 300, 300 }));
}

static void expect_words(struct pfmx_error error, const char *words)
{
    if (!strstr(error.message, words))
        fail_msg("got \"%s\", want \"%s\"", error.message, words);
}

static void an_event_that_never_ran_is_not_zero(void **state)
{
    (void)state;
    fake_boot("skylake");
    context = expect_open((struct ask){ .events = "cycles,branches" });
    fake_run(0, 100);
    expect_words(stop_and_expect(COUNTS({ NONE, NONE, 0, 0 }, { NONE, NONE, 0, 0 })),
                 "events 0 and 1 never ran: counting was not started");

    boot_and_start("device-tree", (struct ask){ .events = "instructions,arm_ac76::cycles" });
    fake_run(0, 100);
    expect_words(stop_and_expect(COUNTS({ 800, 800, 100, 100 }, { NONE, NONE, 100, 0 })),
                 "event 1 never ran: the counters were taken, or the target ran only on another");
}

/* The trial cannot run on the caller's core type, so the news comes with the counts. */
static void the_watchdog_is_named_after_the_fact(void **state)
{
    struct pfmx_perf_event_count counts[7];
    struct pfmx_error error;

    (void)state;
    fake_boot("alder-lake");
    machine.watchdog = "1";
    context = expect_open((struct ask){ "rc4,rc4,rc4,rc4,rc4,rc4,cycles", .pmu = "adl_grt" });
    pfmx_perf_event_start(&context, NULL);
    fake_run(4, 100);
    assert_int_equal(pfmx_perf_event_read(&context, counts, 7, &error), PFMX_E_SYSTEM);
    assert_int_equal(error.culprits, 0x7f);
    expect_words(error, "The NMI watchdog holds a counter");
}

static void a_failed_call_leaves_the_counts_alone(void **state)
{
    struct pfmx_perf_event_count counts[2];
    struct pfmx_error error;

    (void)state;
    boot_and_start("skylake", (struct ask){ .events = "cycles,branches" });
    mark_untouched(counts, sizeof counts);
    assert_int_equal(pfmx_perf_event_read(&context, counts, 1, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_perf_event_read(&context, NULL, 2, NULL), PFMX_E_ARGUMENT);
    machine.short_reads = true;
    assert_int_equal(pfmx_perf_event_read(&context, counts, 2, NULL), PFMX_E_SYSTEM);
    assert_int_equal(errno, EIO);
    machine.io_errno = EBADF;
    assert_int_equal(pfmx_perf_event_read(&context, counts, 2, &error), PFMX_E_SYSTEM);
    expect_words(error, "event 0 cannot be read: Bad file descriptor");
    assert_true(is_untouched(counts, sizeof counts));
    assert_int_equal(pfmx_perf_event_start(&context, &error), PFMX_E_SYSTEM);
    expect_words(error, "cannot be started");
    assert_int_equal(pfmx_perf_event_stop(&context, &error), PFMX_E_SYSTEM);
    expect_words(error, "cannot be stopped");
}

static void a_closed_context_is_refused(void **state)
{
    struct pfmx_perf_event_count count;

    (void)state;
    boot_and_start("alder-lake", (struct ask){ .events = "cycles" });
    pfmx_perf_event_close(&context);
    pfmx_perf_event_close(&context);
    pfmx_perf_event_close(NULL);
    assert_int_equal(fake_open_count(), 0);
    assert_int_equal(pfmx_perf_event_start(&context, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_perf_event_stop(NULL, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_perf_event_read(&context, &count, 1, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_perf_event_open(NULL, &context, NULL), PFMX_E_ARGUMENT);
    assert_int_equal(pfmx_perf_event_probe(NULL, NULL), PFMX_E_ARGUMENT);
}

static void the_probe_closes_what_it_opens(void **state)
{
    static struct pfmx_perf_event_info info;

    (void)state;
    fake_boot("arrow-lake-h");
    assert_int_equal(pfmx_perf_event_probe(&info, NULL), PFMX_OK);
    assert_int_equal(info.sources[1].free_counters, 10);
    assert_int_equal(fake_open_count(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_time_from_start_to_stop_counts),
        cmocka_unit_test(an_exec_can_start_the_events),
        cmocka_unit_test(a_true_zero_is_a_count),
        cmocka_unit_test(multiplexed_events_come_with_their_times),
        cmocka_unit_test(an_estimate_does_not_wrap),
        cmocka_unit_test(core_types_are_summed),
        cmocka_unit_test(added_leaders_do_not_disturb_the_order),
        cmocka_unit_test(a_count_is_multiplied_by_its_scale),
        cmocka_unit_test(a_software_event_counts_once_and_all_the_time),
        cmocka_unit_test(an_event_that_never_ran_is_not_zero),
        cmocka_unit_test(the_watchdog_is_named_after_the_fact),
        cmocka_unit_test(a_failed_call_leaves_the_counts_alone),
        cmocka_unit_test(a_closed_context_is_refused),
        cmocka_unit_test(the_probe_closes_what_it_opens),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
