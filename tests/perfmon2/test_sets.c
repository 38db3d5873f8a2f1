/* Event sets: their three layouts, and the kernel defects around them. */
#define _DEFAULT_SOURCE
#include <sys/mman.h>

#include "scenario.h"

static void sets_switch_on_time(void)
{
    pfarg_setdesc_t sets[] = {
        { .set_id = 0, .set_flags = PFM_SETFL_TIME_SWITCH, .set_timeout = SIM_TICK_NS },
        { .set_id = 7, .set_flags = PFM_SETFL_TIME_SWITCH, .set_timeout = SIM_TICK_NS },
    };
    pfarg_setinfo_t v2[] = { { .set_id = 0 }, { .set_id = 7 } };
    pfarg_set_info_t v3[] = { { .set_id = 0 }, { .set_id = 7 } };
    int fd = create_plain(0);

    assert_ok(pfm_create_evtsets(fd, sets, 2));
    program_counter(fd, select_cycles(), (pfarg_pmd_t){ .reg_num = counter(0), .reg_set = 7 });
    start_counting(fd, (pfarg_pmd_t){ .reg_num = counter(0) });
    sim_run(2 * SIM_TICK_NS + 3000);
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_value, SIM_TICK_NS + 3000);
    assert_int_equal(read_counter(fd, 7, counter(0)).reg_value, SIM_TICK_NS / 2);
    assert_ok(pfm_getinfo_evtsets(fd, v2, 2));
    assert_ok(pfm_getinfo_sets(fd, 0, v3, sizeof v3));
    assert_int_equal(v2[0].set_timeout, SIM_TICK_NS - 3000);
    assert_int_equal(v3[0].set_timeout, SIM_TICK_NS - 3000);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(v2[i].set_runs, 2 - i);
        assert_int_equal(v3[i].set_runs, 2 - i);
        assert_int_equal(v2[i].set_act_duration, SIM_TICK_NS + (i ? 0 : 3000));
        assert_int_equal(v3[i].set_duration, SIM_TICK_NS + (i ? 0 : 3000));
    }
    assert_errno(pfm_create_evtsets(fd, sets, 1), EBUSY);
    close(fd);
}

static void sets_switch_on_overflow(void)
{
    pfarg_set_desc_t sets[] = { { .set_flags = PFM_SETFL_OVFL_SWITCH }, { .set_id = 1 } };
    pfarg_setinfo_t info = { .set_id = 0 };
    pfarg_pmd_t pmd = every(100);
    int fd = create_plain(0);

    pmd.reg_flags = 0;
    pmd.reg_ovfl_switch_cnt = 1;
    assert_ok(pfm_create_sets(fd, 0, sets, sizeof sets));
    program_counter(fd, select_instructions(),
                    (pfarg_pmd_t){ .reg_num = counter(0), .reg_set = 1 });
    start_counting(fd, pmd);
    assert_int_equal(read_counter(fd, 0, counter(0)).reg_ovfl_switch_cnt, 1);
    sim_run(130);
    assert_int_equal(read_counter(fd, 1, counter(0)).reg_value, 30);
    assert_ok(pfm_getinfo_evtsets(fd, &info, 1));
    assert_int_equal(info.set_ovfl_pmds[0], 1U << counter(0));
    close(fd);
}

static void v22_timeouts_are_in_nanoseconds_for_the_caller(void)
{
    pfarg_setdesc_t set = { .set_flags = PFM_SETFL_TIME_SWITCH, .set_timeout = SIM_TICK_NS + 1 };
    const uint64_t too_long = (UINT64_C(1) << 32) * 1000 + SIM_TICK_NS;
    int fd = create_plain(0);

    assert_ok(pfm_create_evtsets(fd, &set, 1));
    assert_int_equal(set.set_timeout, 2 * SIM_TICK_NS);
    set.set_timeout = too_long;
    assert_errno(pfm_create_evtsets(fd, &set, 1), EINVAL);
    assert_int_equal(set.set_timeout, too_long);
    close(fd);
}

static void delete_stays_within_the_callers_vector(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pfarg_setdesc_t *sets = (pfarg_setdesc_t *)(pages + page) - 2;
    pfarg_setinfo_t info = { .set_id = 2 };
    int fd = create_plain(0);

    assert_ok(mprotect(pages + page, page, PROT_NONE));
    sets[0].set_id = 1;
    sets[1].set_id = 2;
    assert_ok(pfm_create_evtsets(fd, sets, 2));
    assert_ok(pfm_delete_evtsets(fd, sets, 2));
    assert_errno(pfm_delete_evtsets(fd, &sets[1], 1), EINVAL);
    assert_errno(pfm_getinfo_evtsets(fd, &info, 1), EINVAL);
    munmap(pages, 2 * page);
    close(fd);
}

static void set_0_cannot_be_deleted(void)
{
    pfarg_setdesc_t set = { .set_id = 0 };
    int fd = create_plain(0);

    assert_errno(pfm_delete_evtsets(fd, &set, 1), EINVAL);
    close(start_counting(fd, (pfarg_pmd_t){ .reg_num = counter(0) }));
}

static void load_on_a_missing_set_leaves_the_thread_free(void)
{
    pfarg_load_t load = { .load_pid = (uint32_t)sim_self(), .load_set = 5 };
    pfarg_setdesc_t set = { .set_id = 5 };
    pfarg_setinfo_t info = { .set_id = 5 };
    int fd = create_plain(0);

    assert_errno(pfm_load_context(fd, &load), EINVAL);
    assert_ok(pfm_create_evtsets(fd, &set, 1));
    assert_ok(pfm_load_context(fd, &load));
    assert_ok(pfm_getinfo_evtsets(fd, &info, 1));
    assert_int_equal(info.set_runs, 1);
    close(fd);
}

static void v3_refuses_what_it_cannot_express(void)
{
    pfarg_load_t load = { .load_pid = (uint32_t)sim_self(), .load_set = 1 };
    pfarg_setdesc_t set = { .set_id = 1 };
    pfarg_start_t start = { .start_set = 1 };
    int fd = create_plain(0);

    if (kernel.minimal)
        assert_errno(pfm_create_evtsets(fd, &set, 1), ENOSYS);
    else
        assert_ok(pfm_create_evtsets(fd, &set, 1));
    assert_errno(pfm_delete_evtsets(fd, &set, 1), EINVAL);
    assert_errno(pfm_load_context(fd, &load), EINVAL);
    assert_errno(load_on(fd, -1), ESRCH);
    assert_ok(load_on(fd, sim_self()));
    assert_errno(pfm_start(fd, &start), EINVAL);
    close(fd);
}

/* The record of the closed context, which had only set 0, must not answer for the new file. */
static void reused_descriptor_is_not_mistaken(void)
{
    pfarg_setinfo_t info = { .set_id = 1 };
    int fd = create_plain(0);

    close(fd);
    assert_int_equal(dup2(STDERR_FILENO, fd), fd);
    assert_errno(pfm_getinfo_evtsets(fd, &info, 1), EBADF);
    close(fd);
}

int main(void)
{
    static const struct scenario scenarios[] = {
        ON(SET_KERNELS, sets_switch_on_time),
        ON(SET_KERNELS, sets_switch_on_overflow),
        ON("2.2", v22_timeouts_are_in_nanoseconds_for_the_caller),
        ON(V2_KERNELS, delete_stays_within_the_callers_vector),
        ON(SET_KERNELS, set_0_cannot_be_deleted),
        ON(V2_KERNELS, load_on_a_missing_set_leaves_the_thread_free),
        ON("3.0 3.0-minimal", v3_refuses_what_it_cannot_express),
        ON("2.82", reused_descriptor_is_not_mistaken),
    };

    return run_scenarios(scenarios, COUNT(scenarios));
}
