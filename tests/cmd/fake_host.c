/*
 * Stands in for the host: FAKE_CPU is its CPU id, FAKE_LEAF_A the EAX of its CPUID leaf 0xA, and
 * FAKE_WATCHDOG=0 turns its NMI watchdog off.
 */
#include <perfmon/pfmx_host.h>

#include <stdlib.h>

size_t __wrap_pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match *matches);

size_t __wrap_pfmx_host_detect(struct pfmx_cpu *cpu, struct pfmx_match *matches)
{
    const char *leaf = getenv("FAKE_LEAF_A"), *watchdog = getenv("FAKE_WATCHDOG");
    struct pfmx_cpu fake = { 0 };

    pfmx_cpu_parse(getenv("FAKE_CPU"), &fake);
    if (leaf) {
        fake.has_leaves = true;
        fake.perfmon[0] = (uint32_t)strtoul(leaf, NULL, 16);
    }
    if (cpu)
        *cpu = fake;

    size_t count = pfmx_detect(&fake, matches);

    for (size_t i = 0; i < count; i++)
        matches[i].target.watchdog_off = watchdog && *watchdog == '0';
    return count;
}
