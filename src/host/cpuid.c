/* An x86 processor's identity, from its CPUID leaves. Nothing here reads the machine. */
#include "host/host.h"

#include <string.h>

struct leaves {
    cpuid_reader *read;
    void *source;
    uint32_t highest;
};

/* CPUID traps in a virtual machine, so no leaf is read twice or without need. */
static struct cpuid_leaf leaf_of(struct leaves leaves, uint32_t number)
{
    return number <= leaves.highest ? leaves.read(leaves.source, number) : (struct cpuid_leaf){ 0 };
}

static void read_intel(struct leaves leaves, struct pfmx_cpu *cpu)
{
    struct cpuid_leaf features = leaf_of(leaves, 7);
    struct cpuid_leaf perfmon = leaf_of(leaves, 0xa);
    uint32_t core = leaf_of(leaves, 0x1a).eax;

    cpu->tsx = features.ebx & (1u << 4 | 1u << 11);
    /* With bit 11 every transaction aborts, and so none needs the counter. */
    cpu->tsx_force_abort = features.edx >> 13 & 1 && !(features.edx >> 11 & 1);
    cpu->hybrid = features.edx >> 15 & 1;
    cpu->core_type = core >> 24;
    cpu->native_model = core & 0xffffff;
    memcpy(cpu->perfmon, &perfmon, sizeof cpu->perfmon);
}

static void read_amd(struct leaves leaves, struct pfmx_cpu *cpu)
{
    leaves.highest = leaves.read(leaves.source, EXTENDED_LEAVES).eax;

    uint32_t features = leaf_of(leaves, EXTENDED_LEAVES + 1).ecx;
    struct cpuid_leaf version2 = leaf_of(leaves, EXTENDED_LEAVES + 0x22);

    cpu->svm = features >> 2 & 1;
    cpu->perfmon_v2 = version2.eax & 1;
    if (cpu->perfmon_v2) {
        cpu->amd_counters = version2.ebx & 0xf;
        cpu->amd_units[0] = version2.ebx;
        cpu->amd_units[1] = version2.ecx;
    } else if (features >> 23 & 1) {
        cpu->amd_counters = 6;
    }
    if (features >> 10 & 1)
        cpu->amd_ibs = leaf_of(leaves, EXTENDED_LEAVES + 0x1b).eax;
}

static enum pfmx_vendor vendor_of(struct cpuid_leaf first)
{
    const uint32_t words[] = { first.ebx, first.edx, first.ecx };
    char name[sizeof words];

    for (unsigned i = 0; i < sizeof name; i++)
        name[i] = (char)(words[i / 4] >> 8 * (i % 4) & 0xff);
    return pfmx_x86_vendor(name, sizeof name);
}

struct pfmx_cpu pfmx_cpu_of_cpuid(cpuid_reader *read, void *source)
{
    struct cpuid_leaf first = read(source, 0);
    const struct leaves leaves = { read, source, first.eax };
    struct cpuid_leaf basics = leaf_of(leaves, 1);
    uint32_t signature = basics.eax, base_family = signature >> 8 & 0xf;
    struct pfmx_cpu cpu = {
        .vendor = vendor_of(first),
        .family = base_family + (base_family == 0xf ? signature >> 20 & 0xff : 0),
        .model = signature >> 4 & 0xf,
        .stepping = signature & 0xf,
        .has_leaves = true,
        .in_virtual_machine = basics.ecx >> 31,
    };

    if (base_family == 6 || base_family == 0xf)
        cpu.model |= signature >> 12 & 0xf0;
    cpu.lacks_pdcm = cpu.vendor == PFMX_VENDOR_INTEL && !(basics.ecx >> 15 & 1);
    if (cpu.vendor == PFMX_VENDOR_INTEL)
        read_intel(leaves, &cpu);
    else if (cpu.vendor != PFMX_VENDOR_UNKNOWN)
        read_amd(leaves, &cpu);
    return cpu;
}
