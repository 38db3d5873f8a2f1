/* Asks the core that runs the caller what it is. */
#include "host/host.h"

#include <stdio.h>
#include <string.h>

bool pfmx_read_text_file(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "re");

    if (!file)
        return false;

    size_t length = fread(text, 1, size, file);
    bool whole = length < size && !ferror(file);

    fclose(file);
    text[whole ? length : 0] = '\0';
    return whole;
}

#if defined(__x86_64__) || defined(__i386__)

#include <cpuid.h>

struct leaf {
    uint32_t eax, ebx, ecx, edx;
};

/* CPUID traps in a virtual machine, so no leaf is read twice or without need. */
static struct leaf cpuid(uint32_t number, uint32_t highest)
{
    struct leaf leaf = { 0 };

    if (number <= highest)
        __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
}

static void read_intel(struct pfmx_cpu *cpu, uint32_t highest)
{
    struct leaf features = cpuid(7, highest), perfmon = cpuid(0xa, highest);
    uint32_t core = cpuid(0x1a, highest).eax;

    cpu->tsx = features.ebx & (1u << 4 | 1u << 11);
    cpu->hybrid = features.edx >> 15 & 1;
    cpu->core_type = core >> 24;
    cpu->native_model = core & 0xffffff;
    memcpy(cpu->perfmon, &perfmon, sizeof cpu->perfmon);
}

static void read_amd(struct pfmx_cpu *cpu)
{
    uint32_t highest = cpuid(0x80000000, UINT32_MAX).eax;
    struct leaf version2 = cpuid(0x80000022, highest);

    if (version2.eax & 1)
        cpu->amd_counters = version2.ebx & 0xf;
    else if (cpuid(0x80000001, highest).ecx >> 23 & 1)
        cpu->amd_counters = 6;
}

static void read_own_core(struct pfmx_cpu *cpu)
{
    struct leaf first = cpuid(0, 0);
    const uint32_t vendor[] = { first.ebx, first.edx, first.ecx };
    uint32_t signature = cpuid(1, first.eax).eax, base_family = signature >> 8 & 0xf;

    cpu->has_leaves = true;
    cpu->family = base_family + (base_family == 0xf ? signature >> 20 & 0xff : 0);
    cpu->model = signature >> 4 & 0xf;
    if (base_family == 6 || base_family == 0xf)
        cpu->model |= signature >> 12 & 0xf0;
    cpu->stepping = signature & 0xf;
    if (memcmp(vendor, "GenuineIntel", sizeof vendor) == 0) {
        cpu->vendor = PFMX_VENDOR_INTEL;
        read_intel(cpu, first.eax);
    } else if (memcmp(vendor, "AuthenticAMD", sizeof vendor) == 0) {
        cpu->vendor = PFMX_VENDOR_AMD;
        read_amd(cpu);
    }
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
