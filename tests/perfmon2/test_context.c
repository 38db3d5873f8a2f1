/* Contexts from event names. */
#include <fcntl.h>
#include <sys/resource.h>

#include "scenario.h"

static struct pfmx_perfmon2_context context;
static struct pfmx_perfmon2_reason reason;

static void open_and_run(struct pfmx_perfmon2_request request, uint64_t instructions)
{
    if (open_events(request, &context, &reason))
        fail_msg("%s", reason.text);
    assert_ok(pfm_start(context.fd, NULL));
    sim_run(instructions);
    assert_ok(pfm_stop(context.fd));
}

static void counts_come_in_event_order(void)
{
    uint64_t counts[2] = { 0 };

    open_and_run((struct pfmx_perfmon2_request){ .events = "cycles,instructions" }, 1000);
    assert_errno(pfmx_perfmon2_read_counts(&context, counts, 1), ERANGE);
    assert_int_equal(counts[0], 0);
    assert_ok(pfmx_perfmon2_read_counts(&context, counts, 2));
    assert_int_equal(counts[0], 500);
    assert_int_equal(counts[1], 1000);
    pfmx_perfmon2_close(&context);
    pfmx_perfmon2_close(&context);
}

static void core_is_renumbered_with_or_without_addresses(void)
{
    static const uint16_t pmds[][3] = {
        [SIM_CORE_V23] = { 0, 1, 4 },
        [SIM_CORE_V26] = { 2, 3, 0 },
        [SIM_CORE] = { 16, 17, 0 },
    };
    static const uint64_t want[] = { 800, 400, 100 };
    struct pfmx_perfmon2_request request = {
        .events = "INSTRUCTIONS_RETIRED,UNHALTED_CORE_CYCLES,BRANCH_INSTRUCTIONS_RETIRED"
    };
    uint64_t counts[3];

    for (int addresses = 0; addresses < 2; addresses++) {
        kernel.publishes_addresses = addresses;
        assert_ok(reboot_kernel());
        open_and_run(request, 800);
        assert_memory_equal(context.pmds, pmds[kernel.pmu], sizeof pmds[0]);
        assert_ok(pfmx_perfmon2_read_counts(&context, counts, 3));
        assert_memory_equal(counts, want, sizeof want);
        pfmx_perfmon2_close(&context);
    }
}

static void unknown_numbering_is_refused(void)
{
    kernel.pmu = SIM_CORE_V26;
    assert_ok(reboot_kernel());
    assert_errno(
        open_events((struct pfmx_perfmon2_request){ .events = "cycles" }, &context, &reason),
        ENOTSUP);
    assert_says(reason, "Core 2 is not known");
}

/* pfmx calls IBSOPCTL PMC7 and PMD9; this kernel calls it PMC5 and PMD7. */
static void ibs_is_found_by_address(void)
{
    struct pfmx_options options = { .use = PFMX_USE_IBS_OP, .ibs.op_period = 0x1000 };

    kernel.pmu = SIM_AMD_10H;
    kernel.taken_pmcs = 1;
    assert_ok(reboot_kernel());
    open_and_run(
        (struct pfmx_perfmon2_request){ .events = "CPU_CLK_UNHALTED", .options = &options }, 0);
    assert_int_equal(sim_pmc(context.fd, 1), 0x510076);
    assert_int_equal(sim_pmc(context.fd, 5), 0x20100);
    pfmx_perfmon2_close(&context);
}

static void itanium_ranges_go_to_the_debug_registers(void)
{
    struct pfmx_options options = { .use = PFMX_USE_DATA_RANGES,
                                    .data = { .count = 1,
                                              .ranges = { { .start = 0x1000, .end = 0x2000 } } } };

    kernel.pmu = SIM_ITANIUM2;
    assert_ok(reboot_kernel());
    open_and_run((struct pfmx_perfmon2_request){ .events = "LOADS_RETIRED", .options = &options },
                 0);
    assert_int_equal(sim_pmc(context.fd, 264), 0x1000);
    assert_int_equal(sim_pmc(context.fd, 265), 0x08fffffffffff000);
    pfmx_perfmon2_close(&context);
}

static void system_wide_counts_any_thread_on_its_cpu(void)
{
    uint64_t count;

    sim_set_cpu(5);
    open_and_run((struct pfmx_perfmon2_request){ .events = "instructions",
                                                 .flags = PFM_FL_SYSTEM_WIDE,
                                                 .target = 5 },
                 10);
    assert_ok(pfm_start(context.fd, NULL));
    sim_run_thread(OTHER_THREAD, 20);
    assert_ok(pfmx_perfmon2_read_counts(&context, &count, 1));
    assert_int_equal(count, 30);
    pfmx_perfmon2_close(&context);
}

static void samples_record_the_other_events(void)
{
    struct samples samples = { 0 };

    open_and_run((struct pfmx_perfmon2_request){ .events = "instructions,cycles",
                                                 .period = 100,
                                                 .format = PFMX_PERFMON2_DEFAULT,
                                                 .buf_size = 4096 },
                 350);
    assert_int_equal(collect(&context.buffer, &samples), 3);
    assert_int_equal(samples.all[2].value_count, 1);
    assert_int_equal(samples.all[2].values[0], 150);
    pfmx_perfmon2_close(&context);
}

static void full_pebs_buffer_notifies_and_refills(void)
{
    struct pfmx_perfmon2_message message;
    struct samples samples = { 0 };

    open_and_run((struct pfmx_perfmon2_request){ .events = "INST_RETIRED:ANY_P:p",
                                                 .period = 10,
                                                 .format = PFMX_PERFMON2_PEBS,
                                                 .buf_size = 4096 },
                 1000);
    assert_in_range(collect(&context.buffer, &samples), 20, 4096 / 144);
    assert_ok(pfmx_perfmon2_read_message(context.fd, &message));
    assert_ok(pfm_restart(context.fd));
    assert_ok(pfm_start(context.fd, NULL));
    sim_run(30);
    assert_int_equal(collect(&context.buffer, &samples), 3);
    pfmx_perfmon2_close(&context);
}

static void refusals_say_why_and_change_nothing(void)
{
    static const struct {
        struct pfmx_perfmon2_request request;
        int error;
        const char *words;
    } rows[] = {
        { { .events = NULL }, EFAULT, "NULL" },
        { { .events = "NO_SUCH_THING" }, EINVAL, "NO_SUCH_THING" },
        { { .events = "cycles", .target = -1 }, EINVAL, "negative" },
        { { .events = "cycles", .target = OTHER_THREAD }, ESRCH, "Thread 5000001" },
        { { .events = "cycles", .buf_size = 4096 }, EINVAL, "goes with" },
        { { .events = "cycles", .format = PFMX_PERFMON2_DEFAULT, .buf_size = 4096 },
          EINVAL,
          "goes with" },
        { { .events = "cycles", .period = 9, .format = PFMX_PERFMON2_PEBS_P4, .buf_size = 4096 },
          EINVAL,
          "cannot be requested" },
        { { .events = "cycles", .period = 9, .format = PFMX_PERFMON2_DEFAULT, .buf_size = 130 },
          EINVAL,
          "too small" },
        { { .events = "cycles", .period = 9, .format = PFMX_PERFMON2_DEFAULT, .buf_size = 1 << 30 },
          ENOMEM,
          "RLIMIT_MEMLOCK" },
        { { .events = "INST_RETIRED:ANY_P:p" }, EINVAL, "needs a PEBS sampling format" },
        { { .events = "INST_RETIRED:ANY_P:p",
            .period = 1U << 31,
            .format = PFMX_PERFMON2_PEBS,
            .buf_size = 4096 },
          EINVAL,
          "31 bits" },
        { { .events = "cycles", .flags = PFM_FL_SYSTEM_WIDE | PFM_FL_NOTIFY_BLOCK },
          EINVAL,
          "cannot block" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        context.fd = 77;
        if (open_events(rows[i].request, &context, &reason) != -1 || errno != rows[i].error)
            fail_msg("row \"%s\": got %s", rows[i].words, strerror(errno));
        assert_says(reason, rows[i].words);
        assert_int_equal(context.fd, 77);
    }
}

static void events_of_perf_alone_are_refused(void)
{
    static const struct {
        enum sim_pmu pmu;
        const char *events, *words;
    } rows[] = {
        { SIM_CORE, "cycles,task-clock", "Event 1 is a software event" },
        { SIM_CORE, "duration_time", "Event 0 is a time that the perf tool measures" },
        { SIM_CORE, "cycles/period=1000/", "period of its own" },
        { SIM_GOLDEN_COVE, "topdown-retiring", "Event 0 is a top-down field" },
        { SIM_AMD_10H, "cycles:p", "hands it to IBS" },
        { SIM_GOLDEN_COVE, "cycles,energy-pkg,branches", "registers of the unit" },
        { SIM_GOLDEN_COVE, "power/event=2/", "registers of the unit" },
    };
    const struct pfmx_options linux_rules = { .rules = PFMX_RULES_LINUX };
    struct pfmx_perfmon2_request request = { .events = "cycles", .options = &linux_rules };

    assert_errno(open_events(request, &context, &reason), EINVAL);
    assert_says(reason, "Linux's rules");
    request = (struct pfmx_perfmon2_request){ .events = "UNC_M_CAS_COUNT.RD",
                                              .pmu = pfmx_pmu_find("spr_unc_imc") };
    assert_errno(pfmx_perfmon2_open(&request, &context, &reason), EINVAL);
    assert_says(reason, "registers of the unit spr_unc_imc");
    request = (struct pfmx_perfmon2_request){ .events = "cycles", .pmu = pfmx_pmu_find("power9") };
    assert_errno(pfmx_perfmon2_open(&request, &context, &reason), EINVAL);
    assert_says(reason, "registers of power9");
    request = (struct pfmx_perfmon2_request){ .events = "rc4:p", .pmu = pfmx_pmu_find("ptl_cgc") };
    assert_errno(pfmx_perfmon2_open(&request, &context, &reason), EINVAL);
    assert_says(reason, "architectural PEBS");
    for (size_t i = 0; i < COUNT(rows); i++) {
        kernel.pmu = rows[i].pmu;
        assert_ok(reboot_kernel());
        request = (struct pfmx_perfmon2_request){ .events = rows[i].events };
        assert_errno(open_events(request, &context, &reason), EINVAL);
        assert_says(reason, rows[i].words);
    }
}

/* Load latency, 0x01cd, cannot use counter 0, and needs 0x8203 beside it. */
static void an_added_event_is_programmed_but_not_read(void)
{
    uint64_t count;

    kernel.pmu = SIM_GOLDEN_COVE;
    kernel.publishes_addresses = true;
    assert_ok(reboot_kernel());
    open_and_run(
        (struct pfmx_perfmon2_request){
            .events = "mem-loads", .period = 1000, .format = PFMX_PERFMON2_PEBS, .buf_size = 4096 },
        0);
    assert_int_equal(sim_pmc(context.fd, 0) & 0xffff, 0x8203);
    assert_int_equal(sim_pmc(context.fd, 1) & 0xffff, 0x01cd);
    assert_int_equal(context.event_count, 1);
    assert_int_equal(context.pmds[0], 1);
    assert_ok(pfmx_perfmon2_read_counts(&context, &count, 1));
    pfmx_perfmon2_close(&context);
}

static void group_restriction_is_explained(void)
{
    kernel.create_error = EPERM;
    assert_ok(reboot_kernel());
    assert_errno(
        open_events((struct pfmx_perfmon2_request){ .events = "cycles" }, &context, &reason),
        EPERM);
    assert_says(reason, "task_group");
}

static void descriptor_0_is_closed_only_if_it_is_a_context(void)
{
    struct pfmx_perfmon2_context never_opened = { 0 };
    int input = dup(STDIN_FILENO);

    pfmx_perfmon2_close(&never_opened);
    assert_ok(fcntl(STDIN_FILENO, F_GETFD));
    close(STDIN_FILENO);
    open_and_run((struct pfmx_perfmon2_request){ .events = "cycles" }, 0);
    assert_int_equal(context.fd, STDIN_FILENO);
    pfmx_perfmon2_close(&context);
    assert_errno(fcntl(STDIN_FILENO, F_GETFD), EBADF);
    assert_ok(dup2(input, STDIN_FILENO));
    close(input);
}

static void open_contexts_outlive_a_lack_of_descriptors(void)
{
    const struct pfmx_perfmon2_request request = { .events = "instructions" };
    struct pfmx_perfmon2_context second;
    struct rlimit limit;
    uint64_t count = 0;

    open_and_run(request, 1000);
    assert_ok(getrlimit(RLIMIT_NOFILE, &limit));
    assert_ok(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, limit.rlim_max }));

    int cause = open_events(request, &second, &reason) ? errno : 0;
    int result = pfmx_perfmon2_read_counts(&context, &count, 1);

    assert_ok(setrlimit(RLIMIT_NOFILE, &limit));
    assert_int_equal(cause, EMFILE);
    assert_says(reason, "ulimit -n");
    assert_int_equal(result, 0);
    assert_int_equal(count, 1000);
    pfmx_perfmon2_close(&context);
}

static void reserved_words_must_be_zero(void)
{
    struct pfmx_perfmon2_request request = { .events = "cycles", .reserved_words[7] = 1 };
    uint64_t count;

    assert_errno(open_events(request, &context, &reason), EINVAL);
    assert_says(reason, "reserved words");
    open_and_run((struct pfmx_perfmon2_request){ .events = "cycles" }, 1000);
    context.reserved_words[7] = 1;
    assert_errno(pfmx_perfmon2_read_counts(&context, &count, 1), EINVAL);
    pfmx_perfmon2_close(&context);
}

int main(void)
{
    static const struct scenario scenarios[] = {
        ON(ALL_KERNELS, counts_come_in_event_order),
        ON("2.3 2.6 2.82 3.0", core_is_renumbered_with_or_without_addresses),
        ON("2.5", unknown_numbering_is_refused),
        ON("2.82", ibs_is_found_by_address),
        ON("2.0 2.82", itanium_ranges_go_to_the_debug_registers),
        ON(FULL_KERNELS, system_wide_counts_any_thread_on_its_cpu),
        ON(FULL_KERNELS, samples_record_the_other_events),
        ON("2.82 suse 3.0", full_pebs_buffer_notifies_and_refills),
        ON("2.82", refusals_say_why_and_change_nothing),
        ON("2.82", reserved_words_must_be_zero),
        ON("2.82", events_of_perf_alone_are_refused),
        ON("2.82", an_added_event_is_programmed_but_not_read),
        ON("2.82", group_restriction_is_explained),
        ON("2.0 2.2 2.82 3.0", open_contexts_outlive_a_lack_of_descriptors),
        ON("2.2 2.82", descriptor_0_is_closed_only_if_it_is_a_context),
    };

    return run_scenarios(scenarios, COUNT(scenarios));
}
