#define _DEFAULT_SOURCE
#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_CASES = 256
};

struct test_case {
    const struct scenario *scenario;
    char kernel[16];
    char name[128];
};

struct sim_kernel kernel;

int reboot_kernel(void)
{
    struct pfmx_perfmon2_info info;

    sim_boot(kernel);
    return pfmx_perfmon2_probe(&info);
}

bool kernel_is(const char *name)
{
    return strcmp(kernel.name, name) == 0;
}

static void run_case(void **state)
{
    const struct test_case *test = *state;

    unsetenv("PFMX_PERFMON2_SYSCALL_BASE");
    kernel = sim_kernel_named(test->kernel);
    assert_int_equal(reboot_kernel(), kernel.version ? 0 : -1);
    test->scenario->run();
    assert_int_equal(sim_stray_calls(), 0);
    assert_int_equal(sim_contexts(), 0);
}

int run_scenarios(const struct scenario *scenarios, size_t count)
{
    static struct test_case cases[MAX_CASES];
    static struct CMUnitTest tests[MAX_CASES];
    size_t total = 0;

    for (const struct scenario *scenario = scenarios; scenario < scenarios + count; scenario++) {
        for (const char *rest = scenario->kernels; *rest; rest += strspn(rest, " ")) {
            struct test_case *test = &cases[total];
            int length = (int)strcspn(rest, " ");

            if (total == MAX_CASES)
                abort();
            test->scenario = scenario;
            snprintf(test->kernel, sizeof test->kernel, "%.*s", length, rest);
            snprintf(test->name, sizeof test->name, "%s on %.*s", scenario->name, length, rest);
            tests[total++] = (struct CMUnitTest){ .name = test->name,
                                                  .test_func = run_case,
                                                  .initial_state = test };
            rest += length;
        }
    }
    return _cmocka_run_group_tests("perfmon2", tests, total, NULL, NULL) != 0;
}

uint16_t counter(unsigned index)
{
    return (uint16_t)(index + (kernel.pmu == SIM_ITANIUM2 || kernel.pmu == SIM_CORE_V23 ? 4 : 0));
}

uint64_t select_instructions(void)
{
    return kernel.pmu == SIM_ITANIUM2 ? 0x0828 : 0x5100c0;
}

uint64_t select_cycles(void)
{
    return kernel.pmu == SIM_ITANIUM2 ? 0x1228 : 0x51003c;
}

int create_plain(uint32_t flags)
{
    pfarg_ctx_t context = { .ctx_flags = flags };
    int fd = pfm_create_context(&context, NULL, NULL, 0);

    assert_ok(fd);
    return fd;
}

int load_on(int fd, pid_t target)
{
    pfarg_load_t load = { .load_pid = (uint32_t)target };

    return pfm_load_context(fd, &load);
}

void program_counter(int fd, uint64_t select, pfarg_pmd_t pmd)
{
    pfarg_pmc_t pmc = { .reg_num = pmd.reg_num, .reg_set = pmd.reg_set, .reg_value = select };

    assert_ok(pfm_write_pmcs(fd, &pmc, 1));
    assert_ok(pfm_write_pmds(fd, &pmd, 1));
}

pfarg_pmd_t read_counter(int fd, uint16_t set, uint16_t number)
{
    pfarg_pmd_t pmd = { .reg_num = number, .reg_set = set };

    assert_ok(pfm_read_pmds(fd, &pmd, 1));
    return pmd;
}

pfarg_pmd_t every(uint64_t period)
{
    return (pfarg_pmd_t){ .reg_num = counter(0),
                          .reg_flags = PFM_REGFL_OVFL_NOTIFY,
                          .reg_value = -period,
                          .reg_long_reset = -period,
                          .reg_short_reset = -period };
}

int start_counting(int fd, pfarg_pmd_t pmd)
{
    program_counter(fd, select_instructions(), pmd);
    assert_ok(load_on(fd, sim_self()));
    assert_ok(pfm_start(fd, NULL));
    return fd;
}

int open_events(struct pfmx_perfmon2_request request, struct pfmx_perfmon2_context *context,
                struct pfmx_perfmon2_reason *reason)
{
    request.pmu = pfmx_pmu_find(sim_pmu_name());
    assert_non_null(request.pmu);
    return pfmx_perfmon2_open(&request, context, reason);
}

static void keep_sample(const struct pfmx_perfmon2_sample *sample, void *data)
{
    struct samples *samples = data;

    assert_true(samples->count < COUNT(samples->all));
    samples->all[samples->count++] = *sample;
}

ssize_t collect(struct pfmx_perfmon2_buffer *buffer, struct samples *samples)
{
    return pfmx_perfmon2_walk(buffer, keep_sample, samples);
}
