/* The failures that perfmon2's users reported, each replayed on a kernel like theirs. */
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>

#include "scenario.h"

static const struct pfmx_perfmon2_request instructions = { .events = "INSTRUCTIONS_RETIRED" };
static struct pfmx_perfmon2_context context;
static struct pfmx_perfmon2_reason reason;

static void assert_counts_instructions(void)
{
    uint64_t count;

    if (open_events(instructions, &context, &reason))
        fail_msg("%s", reason.text);
    assert_true(context.fd > STDERR_FILENO);
    assert_ok(pfm_start(context.fd, NULL));
    sim_run(1234);
    assert_ok(pfmx_perfmon2_read_counts(&context, &count, 1));
    assert_int_equal(count, 1234);
}

static void create_returns_0_and_then_ebadf(void)
{
    struct pfmx_perfmon2_info info;

    kernel.release = "2.6.18-53.el5";
    kernel.base = 286;
    setenv("PFMX_PERFMON2_SYSCALL_BASE", "286", 1);
    assert_ok(reboot_kernel());
    assert_counts_instructions();
    assert_errno(pfm_stop(0), EBADF);
    pfmx_perfmon2_explain(0, errno, &reason);
    assert_says(reason, "Descriptor 0 is not a perfmon2 context");
    pfmx_perfmon2_close(&context);

    kernel.version_error = EACCES;
    sim_boot(kernel);
    assert_errno(pfmx_perfmon2_probe(&info), ENOSYS);
    assert_says(info.reason, "perfmon 2.2 kernel; version file unreadable");
    assert_errno(pfm_create(0, NULL), ENOSYS);
}

static void pmc16_is_not_implemented(void)
{
    struct pfmx_perfmon2_request both = { .events = "INSTRUCTIONS_RETIRED,UNHALTED_CORE_CYCLES" };
    pfarg_pmc_t fixed = { .reg_num = 16, .reg_value = 0xaa };

    kernel.taken_pmcs = 1;
    assert_ok(reboot_kernel());
    assert_counts_instructions();
    assert_int_equal(context.pmds[0], 1);
    assert_errno(pfm_write_pmcs(context.fd, &fixed, 1), EINVAL);
    pfmx_perfmon2_explain_pmcs(context.fd, &fixed, 1, errno, &reason);
    assert_says(reason, "offers only PMC1, and an event was assigned PMC16");
    assert_says(reason, "nmi_watchdog=0");
    pfmx_perfmon2_close(&context);

    assert_errno(open_events(both, &context, &reason), EBUSY);
    assert_says(reason, "offers only PMC1,");
    assert_says(reason, "nmi_watchdog=0");
}

static void failed_query_does_not_mean_all_is_free(void)
{
    pfarg_sinfo_t info;

    kernel.set_info_error = EBADF;
    assert_ok(reboot_kernel());
    assert_errno(open_events(instructions, &context, &reason), EBADF);
    assert_says(reason, "which registers are free");
    assert_errno(pfm_create(0, &info), EBADF);
}

static void enosys_on_suse(void)
{
    assert_counts_instructions();
    pfmx_perfmon2_close(&context);
    kernel.device_error = EACCES;
    assert_errno(reboot_kernel(), EACCES);
    assert_errno(open_events(instructions, &context, &reason), EACCES);
    assert_says(reason, "/dev/perfmonctl");
    assert_says(reason, strerror(EACCES));
}

static void bad_address_from_another_program_on_suse(void)
{
    struct pfmx_perfmon2_info info;

    assert_ok(pfmx_perfmon2_probe(&info));
    assert_says(info.reason, "Bad address");
    assert_says(info.reason, "wrong system call number; the kernel is fine");
}

static void enosys_for_an_unknown_processor(void)
{
    kernel.pmu = SIM_NO_PMU;
    assert_ok(reboot_kernel());
    assert_errno(open_events(instructions, &context, &reason), ENOSYS);
    assert_says(reason, "present but does not support this CPU, or its module is missing");
}

static void *work_on_another_thread(void *fd)
{
    sim_run(1000);
    return pfmx_perfmon2_explain_silence(*(int *)fd, &reason) ? fd : NULL;
}

static void silence_when_the_target_runs_on_another_thread(void)
{
    int fd = start_counting(create_plain(0), every(100));
    pthread_t thread;
    void *explained;

    assert_int_equal(pthread_create(&thread, NULL, work_on_another_thread, &fd), 0);
    assert_int_equal(pthread_join(thread, &explained), 0);
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_value, -UINT64_C(100));
    assert_non_null(explained);
    assert_says(reason, "not this one");
    assert_int_equal(strtol(reason.text + strlen("The context is on thread "), NULL, 10),
                     sim_self());
    close(fd);
}

static void assert_silent(int fd, const char *words)
{
    assert_true(pfmx_perfmon2_explain_silence(fd, &reason));
    assert_says(reason, words);
}

static void silence_when_an_overflow_gets_no_restart(void)
{
    struct pfmx_perfmon2_message message;
    int fd = start_counting(create_plain(0), every(100));

    assert_false(pfmx_perfmon2_explain_silence(fd, &reason));
    sim_run(1000);
    assert_silent(fd, "read the message and restart");
    assert_ok(pfmx_perfmon2_read_message(fd, &message));
    assert_silent(fd, "no restart followed");
    assert_ok(pfm_restart(fd));
    assert_false(pfmx_perfmon2_explain_silence(fd, &reason));
    assert_ok(pfm_unload_context(fd));
    assert_silent(fd, "not loaded");
    assert_errno(pfm_restart(fd), EBUSY);
    pfmx_perfmon2_explain(fd, errno, &reason);
    assert_says(reason, "the context is not loaded");
    close(fd);
    assert_silent(fd, "is closed");
}

static void system_wide_from_the_wrong_cpu(void)
{
    int fd = create_plain(PFM_FL_SYSTEM_WIDE);

    sim_set_cpu(0);
    assert_errno(load_on(fd, 1), EINVAL);
    pfmx_perfmon2_explain(fd, errno, &reason);
    assert_says(reason, "belongs to CPU 1 and you are on CPU 0: pin one thread per CPU");
    sim_set_cpu(1);
    assert_ok(load_on(fd, 1));
    sim_set_cpu(2);
    assert_errno(pfm_start(fd, NULL), EBUSY);
    pfmx_perfmon2_explain(fd, errno, &reason);
    assert_says(reason, "belongs to CPU 1 and you are on CPU 2");
    close(fd);
}

static void system_wide_in_conflict(void)
{
    struct pfmx_perfmon2_request request = { .events = "cycles", .flags = PFM_FL_SYSTEM_WIDE };
    int rival = start_counting(create_plain(0), every(100));

    sim_set_cpu(0);
    assert_errno(open_events(request, &context, &reason), EBUSY);
    assert_says(reason, "1 per-thread and 0 system-wide contexts");
    close(rival);
}

static void late_addresses_lead_to_pebs(void)
{
    static const char *const imprecise[] = { "UNHALTED_CORE_CYCLES", "LAST_LEVEL_CACHE_MISSES:p" };
    struct pfmx_perfmon2_request request = { .period = 100,
                                             .format = PFMX_PERFMON2_PEBS_CORE,
                                             .buf_size = 4096 };

    for (size_t i = 0; i < COUNT(imprecise); i++) {
        request.events = imprecise[i];
        assert_errno(open_events(request, &context, &reason), EINVAL);
        assert_says(reason, "such as instructions retired");
    }
    request.events = "INST_RETIRED:ANY_P:p";
    assert_ok(open_events(request, &context, &reason));
    assert_int_equal(sim_pmc(context.fd, 0), 0x4100c0);
    assert_int_equal(sim_pmc(context.fd, 17), 1);
    pfmx_perfmon2_close(&context);
}

static void einval_on_creating_a_pebs_context(void)
{
    struct pfmx_perfmon2_request request = { .events = "INST_RETIRED:ANY_P:p",
                                             .period = 100,
                                             .format = PFMX_PERFMON2_PEBS_CORE,
                                             .buf_size = 4096 };

    kernel.formats[1] = "pebs64_p4";
    kernel.formats[2] = NULL;
    assert_ok(reboot_kernel());
    assert_errno(open_events(request, &context, &reason), EINVAL);
    assert_says(reason, "no sampling format pebs_core. Load the module perfmon_pebs_core_smpl.");
    assert_says(reason, "Formats loaded: default, pebs64_p4.");
}

int main(void)
{
    static const struct scenario scenarios[] = {
        ON("2.2", create_returns_0_and_then_ebadf),
        ON("2.2", pmc16_is_not_implemented),
        ON("2.2 2.82", failed_query_does_not_mean_all_is_free),
        ON("suse", enosys_on_suse),
        ON("suse", bad_address_from_another_program_on_suse),
        ON("2.2 2.82 suse 3.0", enosys_for_an_unknown_processor),
        ON(FULL_KERNELS, silence_when_the_target_runs_on_another_thread),
        ON(FULL_KERNELS, silence_when_an_overflow_gets_no_restart),
        ON(FULL_KERNELS, system_wide_from_the_wrong_cpu),
        ON(SET_KERNELS, system_wide_in_conflict),
        ON("2.82", late_addresses_lead_to_pebs),
        ON("2.82 suse", einval_on_creating_a_pebs_context),
    };

    return run_scenarios(scenarios, COUNT(scenarios));
}
