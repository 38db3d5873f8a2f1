/* An x86 processor's identity, from its CPUID leaves. Nothing here reads the machine. */
#include "host/host.h"

#include <string.h>

#define EXTENDED_LEAVES 0x80000000u

/* CPUID traps in a virtual machine, so no leaf is read twice or without need. */
static struct cpuid_leaf leaf_up_to(cpuid_reader *read, uint32_t number, uint32_t highest)
{
    return number <= highest ? read(number) : (struct cpuid_leaf){ 0 };
}

static void read_intel(cpuid_reader *read, uint32_t highest, struct pfmx_cpu *cpu)
{
    struct cpuid_leaf features = leaf_up_to(read, 7, highest);
    struct cpuid_leaf perfmon = leaf_up_to(read, 0xa, highest);
    uint32_t core = leaf_up_to(read, 0x1a, highest).eax;

    cpu->vendor = PFMX_VENDOR_INTEL;
    cpu->tsx = features.ebx & (1u << 4 | 1u << 11);
    cpu->hybrid = features.edx >> 15 & 1;
    cpu->core_type = core >> 24;
    cpu->native_model = core & 0xffffff;
    memcpy(cpu->perfmon, &perfmon, sizeof cpu->perfmon);
}

static void read_amd(cpuid_reader *read, struct pfmx_cpu *cpu)
{
    uint32_t highest = read(EXTENDED_LEAVES).eax;
    struct cpuid_leaf version2 = leaf_up_to(read, EXTENDED_LEAVES + 0x22, highest);

    cpu->vendor = PFMX_VENDOR_AMD;
    if (version2.eax & 1)
        cpu->amd_counters = version2.ebx & 0xf;
    else if (leaf_up_to(read, EXTENDED_LEAVES + 1, highest).ecx >> 23 & 1)
        cpu->amd_counters = 6;
}

static bool is_vendor(struct cpuid_leaf first, const char name[12])
{
    const uint32_t words[] = { first.ebx, first.edx, first.ecx };

    for (unsigned i = 0; i < 12; i++)
        if ((words[i / 4] >> 8 * (i % 4) & 0xff) != (unsigned char)name[i])
            return false;
    return true;
}

struct pfmx_cpu pfmx_cpu_of_cpuid(cpuid_reader *read)
{
    struct cpuid_leaf first = read(0), basics = leaf_up_to(read, 1, first.eax);
    uint32_t signature = basics.eax, base_family = signature >> 8 & 0xf;
    struct pfmx_cpu cpu = {
        .family = base_family + (base_family == 0xf ? signature >> 20 & 0xff : 0),
        .model = signature >> 4 & 0xf,
        .stepping = signature & 0xf,
        .has_leaves = true,
        .in_virtual_machine = basics.ecx >> 31,
    };

    if (base_family == 6 || base_family == 0xf)
        cpu.model |= signature >> 12 & 0xf0;
    if (is_vendor(first, "GenuineIntel"))
        read_intel(read, first.eax, &cpu);
    else if (is_vendor(first, "AuthenticAMD"))
        read_amd(read, &cpu);
    return cpu;
}
