/* The kernels that can be booted. */
#include <stdio.h>
#include <stdlib.h>

#include "state.h"

#define X86(on_64_bits, on_32_bits) (sizeof(long) == 8 ? (on_64_bits) : (on_32_bits))

struct sim sim;

/* clang-format off */
static const struct sim_kernel kernels[] = {
    { .name = "none", .release = "6.12.0" },
    { .name = "2.0", .version = "2.0", .release = "2.6.9", .machine = "ia64", .base = 1175,
      .pmu = SIM_ITANIUM2, .formats = { "default" } },
    { .name = "2.2", .version = "2.2", .release = "2.6.17.9", .base = X86(279, 317),
      .pmu = SIM_ARCHITECTURAL, .formats = { "default", "pebs64" } },
    { .name = "2.3", .version = "2.3", .release = "2.6.19", .base = X86(280, 320),
      .pmu = SIM_CORE_V23, .formats = { "default", "pebs64" } },
    { .name = "2.5", .version = "2.5", .release = "2.6.22-rc3", .base = X86(284, 324),
      .pmu = SIM_ARCHITECTURAL, .formats = { "default", "pebs64" } },
    { .name = "2.6", .version = "2.6", .release = "2.6.22", .base = X86(284, 324),
      .pmu = SIM_CORE_V26, .formats = { "default", "pebs64" } },
    { .name = "2.82", .version = "2.82", .release = "2.6.27", .base = X86(295, 333),
      .pmu = SIM_CORE, .formats = { "default", "pebs_core", "pebs64_p4" },
      .publishes_base = true, .publishes_addresses = true },
    { .name = "suse", .version = "2.82", .release = "2.6.27.19-5-default", .has_device = true,
      .pmu = SIM_CORE, .formats = { "default", "pebs_core" }, .publishes_addresses = true },
    { .name = "3.0", .version = "3.0", .release = "2.6.29", .base = X86(295, 333),
      .pmu = SIM_CORE, .formats = { "default", "pebs" },
      .publishes_base = true, .publishes_addresses = true },
    { .name = "3.0-minimal", .version = "3.0", .release = "2.6.28", .base = X86(295, 333),
      .pmu = SIM_CORE, .minimal = true },
};
/* clang-format on */

struct sim_kernel sim_kernel_named(const char *name)
{
    for (size_t i = 0; i < COUNT(kernels); i++) {
        if (strcmp(kernels[i].name, name) == 0)
            return kernels[i];
    }
    fprintf(stderr, "no simulated kernel is named %s\n", name);
    abort();
}

void sim_boot(struct sim_kernel kernel)
{
    memset(&sim, 0, sizeof sim);
    sim.kernel = kernel;
    if (!kernel.machine)
        sim.kernel.machine = "x86_64";
    if (kernel.version)
        sim.version = (int)(strtod(kernel.version, NULL) * 100 + 1e-6);
    sim_set_cpu(-1);
}

unsigned sim_calls(void)
{
    return sim.calls;
}

unsigned sim_stray_calls(void)
{
    return sim.stray_calls;
}
