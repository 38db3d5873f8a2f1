/* Stands in for the host: FAKE_CPU is its CPU id, and FAKE_LEAF_A the EAX of its CPUID leaf 0xA. */
#include <perfmon/pfmx_host.h>

#include <stdlib.h>

size_t __wrap_pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match *matches);

size_t __wrap_pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match *matches)
{
    const char *leaf = getenv("FAKE_LEAF_A");
    struct pfmx_cpu fake = { 0 };

    pfmx_cpu_parse(getenv("FAKE_CPU"), &fake);
    if (leaf) {
        fake.has_leaves = true;
        fake.perfmon[0] = (uint32_t)strtoul(leaf, NULL, 16);
    }
    if (cpu)
        *cpu = fake;
    return pfmx_detect(&fake, matches);
}
