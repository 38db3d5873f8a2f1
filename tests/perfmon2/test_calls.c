/* The v2 and v3 names, on every kernel. */
#include "scenario.h"

static void v2_names_count(void)
{
    int fd = create_plain(0);

    program_counter(fd, select_cycles(),
                    (pfarg_pmd_t){ .reg_num = counter(1), .reg_value = UINT32_MAX });
    start_counting(fd, (pfarg_pmd_t){ .reg_num = counter(0) });
    sim_run(1000);
    assert_ok(pfm_self_stop(fd));
    sim_run(50);
    assert_ok(pfm_unload_context(fd));
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_value, 1000);
    assert_int_equal(read_counter(fd, 0, counter(1)).reg_value, UINT32_MAX + UINT64_C(500));
    close(fd);
}

static void v3_names_count(void)
{
    pfarg_pmr_t pmcs[] = { { .reg_num = counter(0), .reg_value = select_instructions() },
                           { .reg_num = counter(1), .reg_value = select_cycles() } };
    pfarg_pmr_t pmds[] = { { .reg_num = counter(0), .reg_value = 7 }, { .reg_num = counter(1) } };
    int fd = pfm_create(0, NULL);

    assert_ok(pfm_write(fd, 0, PFM_RW_PMC, pmcs, sizeof pmcs));
    assert_ok(pfm_write(fd, 0, PFM_RW_PMD, pmds, sizeof pmds));
    assert_ok(pfm_attach(fd, 0, sim_self()));
    assert_ok(pfm_set_state(fd, 0, PFM_ST_START));
    sim_run(1000);
    assert_ok(pfm_set_state(fd, 0, PFM_ST_STOP));
    sim_run(50);
    assert_ok(pfm_attach(fd, 0, PFM_NO_TARGET));
    assert_errno(pfm_set_state(fd, 0, PFM_ST_START), EINVAL);
    assert_ok(pfm_read(fd, 0, PFM_RW_PMD, pmds, sizeof pmds));
    assert_int_equal(pmds[0].reg_value, 1007);
    assert_int_equal(pmds[1].reg_value, 500);
    close(fd);
}

static void v3_attributes_reach_the_kernel(void)
{
    pfarg_pmd_attr_t pmd = { .reg_num = counter(0),
                             .reg_flags = PFM_REGFL_OVFL_NOTIFY,
                             .reg_value = -UINT64_C(100),
                             .reg_long_reset = -UINT64_C(300),
                             .reg_reset_pmds = { 1U << counter(1) } };
    int fd = start_counting(create_plain(0), (pfarg_pmd_t){ .reg_num = counter(0) });

    program_counter(fd, select_cycles(),
                    (pfarg_pmd_t){ .reg_num = counter(1), .reg_long_reset = 9 });
    assert_ok(pfm_write(fd, 0, PFM_RW_PMD_ATTR, &pmd, sizeof pmd));
    sim_run(150);
    assert_ok(pfm_set_state(fd, 0, PFM_ST_RESTART));
    sim_run(20);
    assert_ok(pfm_read(fd, 0, PFM_RW_PMD_ATTR, &pmd, sizeof pmd));
    assert_int_equal(pmd.reg_value, -UINT64_C(280));
    assert_int_equal(pmd.reg_last_value, -UINT64_C(300));
    assert_int_equal(read_counter(fd, 0, counter(1)).reg_value, 19);
    close(fd);
}

static void create_tells_which_registers_are_free(void)
{
    pfarg_sinfo_t info;

    kernel.taken_pmcs = 1U << counter(0);
    assert_ok(reboot_kernel());
    close(pfm_create(0, &info));
    assert_int_equal(info.sif_avail_pmcs[0] >> counter(0) & 3, 2);
    assert_int_equal(info.sif_avail_pmds[0] >> counter(0) & 3, 2);
    assert_int_equal(info.sif_avail_pmcs[1] | info.sif_avail_pmds[1], 0);
}

static void states_give_their_errors(void)
{
    pfarg_pmd_t unwritten = { .reg_num = counter(1), .reg_value = 77 };
    int fd = create_plain(0);
    int second = create_plain(0);

    assert_errno(pfm_start(fd, NULL), EINVAL);
    assert_errno(pfm_stop(fd), EINVAL);
    assert_ok(pfm_unload_context(fd));
    assert_errno(pfm_read_pmds(fd, &unwritten, 1), EINVAL);
    assert_int_equal(unwritten.reg_value, 77);
    assert_ok(load_on(fd, sim_self()));
    assert_errno(load_on(fd, sim_self()), EBUSY);
    assert_errno(load_on(second, sim_self()), kernel_is("2.0") ? EBUSY : EEXIST);
    close(second);
    close(fd);
    assert_errno(pfm_stop(fd), EBADF);
}

static void bad_arguments_never_reach_the_kernel(void)
{
    pfarg_pmr_t reg = { 0 };
    pfarg_pmc_t pmc = { 0 };
    pfarg_ctx_t context = { 0 };
    int fd = create_plain(0);
    unsigned calls = sim_calls();

    assert_errno(pfm_create_context(NULL, NULL, NULL, 0), EFAULT);
    assert_errno(pfm_create_context(&context, "default", NULL, 64), EFAULT);
    assert_errno(pfm_write_pmcs(fd, &pmc, -1), EINVAL);
    assert_errno(pfm_write_pmds(fd, NULL, 1), EFAULT);
    assert_errno(pfm_load_context(fd, NULL), EFAULT);
    assert_errno(pfm_write(fd, 1, PFM_RW_PMC, &reg, sizeof reg), EINVAL);
    assert_errno(pfm_write(fd, 0, 4, &reg, sizeof reg), EINVAL);
    assert_errno(pfm_write(fd, 0, PFM_RW_PMC, &reg, sizeof reg - 1), EINVAL);
    assert_errno(pfm_write(fd, 0, PFM_RW_PMC, &reg, 0), EINVAL);
    assert_errno(pfm_read(fd, 0, PFM_RW_PMC, &reg, sizeof reg), EINVAL);
    assert_errno(pfm_read(fd, 0, PFM_RW_PMD, NULL, sizeof reg), EFAULT);
    assert_errno(pfm_set_state(fd, 0, 4), EINVAL);
    assert_int_equal(sim_calls(), calls);
    assert_ok(pfm_write_pmcs(fd, NULL, 0));
    assert_ok(pfm_read_pmds(fd, NULL, 0));
    close(fd);
}

/* A hundred of these fit a page in v3's layout, but not in any other. */
static void long_vectors_are_converted_in_pieces(void)
{
    pfarg_pmr_t pmds[100];
    int fd = create_plain(0);

    for (unsigned i = 0; i < COUNT(pmds); i++)
        pmds[i] = (pfarg_pmr_t){ .reg_num = counter(i % 2), .reg_value = i };
    assert_ok(pfm_write(fd, 0, PFM_RW_PMD, pmds, sizeof pmds));
    assert_ok(pfm_read(fd, 0, PFM_RW_PMD, pmds, sizeof pmds));
    for (unsigned i = 0; i < COUNT(pmds); i++)
        assert_int_equal(pmds[i].reg_value, 98 + i % 2);
    close(fd);
}

static void read_only_vectors_can_be_written(void)
{
    static const pfarg_pmc_t pmcs[] = { { .reg_num = 1, .reg_value = 0x4100c0 }, { .reg_num = 9 } };
    int fd = create_plain(0);

    assert_errno(pfm_write_pmcs(fd, (pfarg_pmc_t *)pmcs, 2), EINVAL);
    assert_int_equal(sim_pmc(fd, 1), 0x5100c0);
    close(fd);
}

static void blocking_on_oneself_is_refused(void)
{
    struct pfmx_perfmon2_reason reason;
    int fd = create_plain(PFM_FL_NOTIFY_BLOCK);

    assert_errno(load_on(fd, sim_self()), EINVAL);
    pfmx_perfmon2_explain(fd, errno, &reason);
    assert_says(reason, "PFM_FL_NOTIFY_BLOCK");
    sim_set_other_thread(OTHER_THREAD, SIM_TRACED);
    assert_ok(load_on(fd, OTHER_THREAD));
    close(fd);
}

static void another_thread_must_be_stopped(void)
{
    bool early = kernel_is("2.0") || kernel_is("2.2");
    struct pfmx_perfmon2_message message;
    struct pfmx_perfmon2_reason reason;
    int fd = create_plain(0);

    program_counter(fd, select_instructions(), (pfarg_pmd_t){ .reg_num = counter(0) });
    sim_set_other_thread(OTHER_THREAD, early ? SIM_RUNNING : SIM_STOPPED);
    assert_errno(load_on(fd, OTHER_THREAD), early ? EBUSY : ESRCH);
    pfmx_perfmon2_explain(fd, errno, &reason);
    assert_says(reason, early ? "not stopped" : "not in a ptrace stop");
    sim_set_other_thread(OTHER_THREAD, SIM_TRACED);
    assert_ok(load_on(fd, OTHER_THREAD));
    assert_ok(pfm_start(fd, NULL));
    sim_run(5);
    sim_run_thread(OTHER_THREAD, 300);
    sim_set_other_thread(OTHER_THREAD, SIM_GONE);
    assert_ok(pfmx_perfmon2_read_message(fd, &message));
    assert_int_equal(message.type, PFM_MSG_END);
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_value, 300);
    close(fd);
}

static void v20_takes_debug_registers_and_refuses_what_it_lacks(void)
{
    pfarg_pmc_t debug[] = { { .reg_num = 257, .reg_value = 11 },
                            { .reg_num = 271, .reg_value = 22 },
                            { .reg_num = 272 } };
    pfarg_pmd_t in_set = { .reg_num = 4, .reg_set = 1 };
    pfarg_setdesc_t set = { .set_id = 1 };
    pfarg_sinfo_t info;
    int fd = create_plain(0);

    assert_errno(pfm_write_pmcs(fd, debug, 3), EINVAL);
    assert_int_equal(sim_pmc(fd, 257), 11);
    assert_int_equal(sim_pmc(fd, 271), 22);
    assert_errno(pfm_write_pmds(fd, &in_set, 1), EINVAL);
    assert_errno(pfm_create_evtsets(fd, &set, 1), ENOSYS);
    assert_errno(pfm_create(0, &info), ENOSYS);
    close(fd);
}

int main(void)
{
    static const struct scenario scenarios[] = {
        ON(ALL_KERNELS, v2_names_count),
        ON(ALL_KERNELS, v3_names_count),
        ON(FULL_KERNELS, v3_attributes_reach_the_kernel),
        ON(SET_KERNELS " 3.0-minimal", create_tells_which_registers_are_free),
        ON(ALL_KERNELS, states_give_their_errors),
        ON(ALL_KERNELS, bad_arguments_never_reach_the_kernel),
        ON(ALL_KERNELS, long_vectors_are_converted_in_pieces),
        ON("2.2 2.5 2.82", read_only_vectors_can_be_written),
        ON(FULL_KERNELS, blocking_on_oneself_is_refused),
        ON(ALL_KERNELS, another_thread_must_be_stopped),
        ON("2.0", v20_takes_debug_registers_and_refuses_what_it_lacks),
    };

    return run_scenarios(scenarios, COUNT(scenarios));
}
