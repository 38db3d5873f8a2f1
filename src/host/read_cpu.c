/* Asks the core that runs the caller what it is. */
#include "host/file.h"
#include "host/host.h"

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

static struct cpuid_leaf execute_cpuid(void *source, uint32_t number)
{
    struct cpuid_leaf leaf;

    (void)source;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
}

static void read_own_core(struct pfmx_cpu *cpu)
{
    *cpu = pfmx_cpu_of_cpuid(execute_cpuid, NULL);
}

#elif defined(__aarch64__) && defined(__linux__)

#include <sys/auxv.h>

static void read_own_core(struct pfmx_cpu *cpu)
{
    uint64_t midr = 0;

    /* Linux emulates this privileged read, if it says so. */
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(midr));
    *cpu = pfmx_cpu_of_midr(midr);
}

#elif defined(__linux__) &&                                                                        \
    (defined(__arm__) || defined(__powerpc__) || defined(__s390__) || defined(__riscv))

static void read_own_core(struct pfmx_cpu *cpu)
{
#if defined(__arm__)
    *cpu = pfmx_cpu_of_proc(PFMX_VENDOR_ARM, "");
#elif defined(__powerpc__)
    *cpu = pfmx_cpu_of_proc(PFMX_VENDOR_POWER, "");
#elif defined(__s390__)
    *cpu = pfmx_cpu_of_proc(PFMX_VENDOR_S390, "");
#else
    *cpu = pfmx_cpu_of_proc(PFMX_VENDOR_RISCV, "");
#endif
}

#elif defined(__ia64__)

static void read_own_core(struct pfmx_cpu *cpu)
{
    char text[4096];
    uint64_t version;

    __asm__("mov %0 = cpuid[%r1]" : "=r"(version) : "rO"(3));
    cpu->vendor = PFMX_VENDOR_IA64;
    cpu->family = version >> 24 & 0xff;
    /* Only the architected PMU needs this, and pfmx_detect refuses that one without it. */
    if (pfmx_read_text_file("/proc/pal/cpu0/perfmon_info", text, sizeof text))
        pfmx_pal_parse(text, &cpu->pal);
}

#else

static void read_own_core(struct pfmx_cpu *cpu)
{
    (void)cpu;
}

#endif

void pfmx_cpu_read(struct pfmx_cpu *cpu)
{
    if (!cpu)
        return;
    *cpu = (struct pfmx_cpu){ 0 };
    read_own_core(cpu);
}
