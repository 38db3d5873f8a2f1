/* Puts an example on the simulated kernel that SIM_KERNEL names, and runs its work there. */
#define _DEFAULT_SOURCE
#include <stdlib.h>
#include <sys/wait.h>

#include <perfmon/pfmx_host.h>

#include "sim/sim.h"

enum {
    INSTRUCTIONS = 1000000
};

void __wrap_do_work(void);
size_t __wrap_pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match *matches);
pid_t __wrap_waitpid(pid_t child, int *status, int options);
pid_t __real_waitpid(pid_t child, int *status, int options);

__attribute__((constructor)) static void boot(void)
{
    const char *name = getenv("SIM_KERNEL");

    sim_boot(sim_kernel_named(name ? name : "2.82"));
}

void __wrap_do_work(void)
{
    sim_run(INSTRUCTIONS);
}

size_t __wrap_pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match *matches)
{
    (void)cpu;
    matches[0] = (struct pfmx_match){ .pmu = pfmx_pmu_find(sim_pmu_name()) };
    return 1;
}

/* The child is real. Its stop and its exit are passed on to the simulated kernel. */
pid_t __wrap_waitpid(pid_t child, int *status, int options)
{
    int outcome;

    if (__real_waitpid(child, &outcome, options) != child)
        return -1;
    if (!WIFSTOPPED(outcome))
        sim_run_thread(child, INSTRUCTIONS);
    sim_set_other_thread(child, WIFSTOPPED(outcome) ? SIM_TRACED : SIM_GONE);
    if (status)
        *status = outcome;
    return child;
}
