/* The machines that the fake kernel can be. Identities are from the vendors' manuals. */
#include "perf_event/fake.h"

#include "support/rows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
/* CPUID.0xA: version 4, seven events, four general and three fixed counters of 48 bits. */
#define INTEL(...) { .vendor = PFMX_VENDOR_INTEL, .has_leaves = true, \
                     .perfmon = { 0x07300404, 0, 0, 0x603 }, __VA_ARGS__ }
#define AMD(...)   { .vendor = PFMX_VENDOR_AMD, .has_leaves = true, __VA_ARGS__ }
#define ARM(part)  { .vendor = PFMX_VENDOR_ARM, .family = 0x41, .model = (part) }
#define APPLE(part) { .vendor = PFMX_VENDOR_ARM, .family = 0x61, .model = (part) }
#define POWER(id)  { .vendor = PFMX_VENDOR_POWER, .pvr = (id) }
#define RISCV(...) { .vendor = PFMX_VENDOR_RISCV, .has_isa = true, .mvendorid = __VA_ARGS__ }

#define RISCV_PMU   { { "cpu", "4", .general = 4, .no_filter = true } }
#define INTEL_FIXED { 0x3c, 0xc0, 0x300 }
#define WITH_SLOTS  { 0x3c, 0xc0, 0x300, 0x400 }
#define PLAIN       { { "cpu", "4", NULL, 4, .fixed = INTEL_FIXED } }
#define HYBRID      { { "cpu_atom", "10", "4-7", 6, .fixed = INTEL_FIXED }, \
                      { "cpu_core", "4", "0-3", 8, .fixed = WITH_SLOTS }, \
                      { "uncore_imc_0", "12", NULL, 0, .fixed = { 0 } } }
#define P_CORE      .core_type = 0x40

/* The format files, as Linux 6.12 has them. */
#define MSR_FILES "format/umask=config:8-15;format/offcore_rsp=config1:0-63;" \
                  "format/ldlat=config1:0-15;format/frontend=config1:0-23;"
#define TSX_FILES MSR_FILES "format/in_tx=config:32;format/in_tx_cp=config:33;"
#define V6_FILES  "format/umask=config:8-15,40-47;format/eq=config:36;" \
                  "format/snoop_rsp=config1:0-63;" MSR_FILES
#define ARM_FILES "format/long=config1:0;format/rdpmc=config1:1;format/threshold=config1:5-16;" \
                  "format/threshold_compare=config1:3-4;format/threshold_count=config1:2;" \
                  "caps/threshold_max=0x000000ff;"

#define CORE                   { "cpu", "4", .general = 6 }
#define BOX(name, type, cpus)  { name, #type, .general = 4, .cpumask = (cpus) }
#define IBS(name, type)        { name, #type, .general = 1, .is_ibs = true }
#define MODEL(number)          { PFMX_VENDOR_INTEL, .family = 6, .model = (number) }

#define A55 "0x00000000412fd050"
#define A76 "0x00000000414fd0b1"
#define ICESTORM  "0x00000000611f0221"
#define FIRESTORM "0x00000000611f0231"
#define BIG_LITTLE { A55, A55, A55, A55, A76, A76, A76, A76 }

static const struct machine machines[] = {
    { "skylake", INTEL(.family = 6, .model = 0x5e), PLAIN, .paranoid = "-1", .files = MSR_FILES },
    { "skylake-tsx", INTEL(.family = 6, .model = 0x5e, .tsx = true), PLAIN, .files = TSX_FILES },
    { "sapphire-rapids", { PFMX_VENDOR_INTEL, .family = 6, .model = 0x8f },
      { { "cpu", "4", NULL, 8, .fixed = WITH_SLOTS } }, .paranoid = "2", .watchdog = "1", .files = TSX_FILES },
    { "lunar-lake", INTEL(.family = 6, .model = 0xbd, .hybrid = true, P_CORE), HYBRID,
      .files = V6_FILES },
    { "alder-lake-n", INTEL(.family = 6, .model = 0xbe, .core_type = 0x20), PLAIN,
      .files = MSR_FILES },
    { "skylake-user", INTEL(.family = 6, .model = 0x5e), PLAIN, .paranoid = "2", .watchdog = "1" },
    { "skylake-locked", INTEL(.family = 6, .model = 0x5e), PLAIN, .paranoid = "4" },
    { "skylake-pretended", INTEL(.family = 6, .model = 0x5e), PLAIN, .counters_are_dead = true },
    { "skylake-no-sysfs", INTEL(.family = 6, .model = 0x5e), PLAIN, .sysfs_errno = ENOENT,
      .paranoid = "0" },
    { "skylake-no-procfs", INTEL(.family = 6, .model = 0x5e), PLAIN, .paranoid = NULL },
    { "skylake-no-perf-event", INTEL(.family = 6, .model = 0x5e), PLAIN, .sysfs_errno = ENOENT },
    { "skylake-no-driver", INTEL(.family = 6, .model = 0x5e), .paranoid = "2" },
    { "nehalem", INTEL(.family = 6, .model = 0x1a), PLAIN, .paranoid = "0" },
    { "future-intel", INTEL(.family = 99), PLAIN, .paranoid = "0" },
    { "future-hybrid", INTEL(.family = 99, .hybrid = true, P_CORE), HYBRID, .paranoid = "0" },
    { "alder-lake", INTEL(.family = 6, .model = 0x97, .hybrid = true, P_CORE), HYBRID,
      .paranoid = "0", .files = MSR_FILES },
    { "alder-lake-no-e-cores", INTEL(.family = 6, .model = 0x97, P_CORE), PLAIN, .paranoid = "0" },
    { "alder-lake-old-kernel", INTEL(.family = 6, .model = 0x97, .hybrid = true, P_CORE), PLAIN,
      .paranoid = "0" },
    { "alder-lake-guest", INTEL(.family = 6, .model = 0x97, .in_virtual_machine = true), PLAIN,
      .paranoid = "0" },
    { "arrow-lake-h", INTEL(.family = 6, .model = 0xc5, .hybrid = true, P_CORE, .native_model = 3),
      { { "cpu_atom", "10", "2-5", 8, .fixed = INTEL_FIXED }, { "cpu_core", "4", "0-1", 10, .fixed = INTEL_FIXED },
        { "cpu_lowpower", "11", "6,7", 8, .fixed = INTEL_FIXED } }, .paranoid = "0" },
    { "zen3", AMD(.family = 0x19, .model = 0x01, .amd_counters = 6),
      { { "cpu", "4", NULL, 6, .fixed = { 0 } } }, .paranoid = "0" },
    { "zen4", AMD(.family = 0x19, .model = 0x11, .amd_counters = 6),
      { { "cpu", "4", NULL, 6, .fixed = { 0 } } }, .paranoid = "0", .watchdog = "1" },
    { "zen4-guest", AMD(.family = 0x19, .model = 0x11, .in_virtual_machine = true),
      .paranoid = "2" },
    /* This kernel does not know the CHA's name; its discovery type is 0. */
    { "two-sockets", MODEL(0x8f),
      { CORE, BOX("uncore_imc_10", 23, "0,4"), BOX("uncore_imc_0", 20, "0,4"),
        BOX("uncore_imc_free_running_0", 24, "0,4"), BOX("uncore_imc_4", 22, "0,4"),
        BOX("uncore_imc_1", 21, "0,4"), BOX("uncore_type_0_0", 25, "0,4"),
        BOX("uncore_type_0_3", 26, "0,4"), BOX("uncore_type_12_0", 27, "0,4"),
        BOX("uncore_pcu", 28, "0,4"), BOX("power", 30, "0,4") }, .paranoid = "0", .watchdog = "1" },
    { "ice-lake-server", MODEL(0x6a),
      { CORE, BOX("uncore_imc_0", 20, "0"), BOX("uncore_upi_0", 21, "0") }, .paranoid = "0" },
    { "granite-rapids", MODEL(0xad),
      { CORE, BOX("uncore_imc_0", 20, "0"), BOX("uncore_imc_2", 21, "0") }, .paranoid = "0" },
    { "skylake-units", MODEL(0x5e),
      { CORE, BOX("uncore_imc", 20, "0"), BOX("uncore_cbox_0", 21, "0"),
        BOX("uncore_cbox_1", 22, "0"), BOX("power", 30, "0") }, .paranoid = "0" },
    { "tiger-lake", MODEL(0x8c),
      { CORE, BOX("uncore_imc_free_running_0", 20, "0"), BOX("uncore_imc_free_running_1", 21, "0"),
        BOX("power", 30, "0") }, .paranoid = "0" },
    { "panther-lake", INTEL(.family = 6, .model = 0xcc, .hybrid = true, P_CORE),
      { { "cpu_atom", "10", "4-7", .general = 8 }, { "cpu_core", "4", "0-3", .general = 10 },
        BOX("uncore_imc_0", 20, "0") }, .paranoid = "0" },
    /* Linux numbers the memory controllers on through the sockets. */
    { "zen5", AMD(.family = 0x1a, .model = 0x02, .amd_counters = 6),
      { CORE, IBS("ibs_fetch", 10), IBS("ibs_op", 11), BOX("amd_df", 12, "0,4"),
        BOX("amd_l3", 13, "0,2,4,6"), BOX("amd_umc_0", 14, "0"), BOX("amd_umc_1", 15, "0"),
        BOX("amd_umc_12", 16, "4"), BOX("power", 30, "0,4") }, .paranoid = "0",
      .files = "format/umask=config:8-15;" },
    { "hygon", { PFMX_VENDOR_HYGON, .family = 0x18, .has_leaves = true, .amd_counters = 6 },
      { { "cpu", "4", NULL, 6, .fixed = { 0 } } }, .paranoid = "0" },
    { "unknown-vendor", { 0 }, PLAIN, .paranoid = "0" },
    { "device-tree", ARM(0xd05),
      { { "armv8_cortex_a55", "8", "0-3", 6, .fixed = { 0x11 } },
        { "armv8_cortex_a76", "9", "4-7", 6, .fixed = { 0x11 } } }, BIG_LITTLE, .paranoid = "0" },
    /* ACPI numbers the folders as it meets them; here the big cores came first. */
    { "acpi", ARM(0xd05),
      { { "armv8_pmuv3_0", "8", "4-7", 6, .fixed = { 0x11 } },
        { "armv8_pmuv3_1", "9", "0-3", 6, .fixed = { 0x11 } } }, BIG_LITTLE, .paranoid = "0",
      .files = ARM_FILES },
    { "one-pmu-two-cores", ARM(0xd05), { { "armv8_pmuv3", "8", "0-7", 6, .fixed = { 0x11 } } }, BIG_LITTLE,
      .paranoid = "0" },
    { "cortex-a9", ARM(0xc09), { { "armv7_cortex_a9", "6", "0-7", 6, .no_filter = true } }, .paranoid = "0",
      .cpuinfo = "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xc09\n" },
    { "apple-m1", APPLE(0x22),
      { { "apple_firestorm_pmu", "9", "4-7", 8, .fixed = { 0x02, 0x8c }, .host_only = true },
        { "apple_icestorm_pmu", "8", "0-3", 8, .fixed = { 0x02, 0x8c }, .host_only = true } },
      { ICESTORM, ICESTORM, ICESTORM, ICESTORM, FIRESTORM, FIRESTORM, FIRESTORM, FIRESTORM }, .paranoid = "0" },
    { "apple-guest", APPLE(0x22), { { "armv8_pmuv3", "8", "0-1", .general = 1 } }, { ICESTORM, FIRESTORM },
      .paranoid = "0" },
    { "apple-m3", APPLE(0x42), .paranoid = "0" },
    { "unknown-arm", ARM(0xfff), { { "armv8_pmuv3", "8", "0-7", .general = 6 } }, .paranoid = "0" },
    { "power9", POWER(0x004e1202), { { "cpu", "4", .general = 4, .needs_partner = true } }, .paranoid = "0",
      .files = "caps/pmu_name=POWER9;" },
    { "power10", POWER(0x00800200), { { "cpu", "4", NULL, 4, .fixed = { 0x600f4, 0x500fa } } }, .paranoid = "0",
      .files = "caps/pmu_name=POWER10;" },
    { "power10-old-kernel", POWER(0x00800200), { { "cpu", "4", .general = 4 } }, .paranoid = "0",
      .files = "caps/pmu_name=ISAv3;" },
    /* This partition may not use the crypto set. */
    { "z16", { PFMX_VENDOR_S390, .machine_type = 3931 },
      { { "cpum_cf", "8", .general = 64, .no_filter = true, .unauthorised = { 64, 127 } },
        { "cpum_cf_diag", "9", .general = 0 }, { "cpum_sf", "4", .general = 0 } }, .paranoid = "0" },
    { "z16-guest", { PFMX_VENDOR_S390, .machine_type = 3931, .lacks_counter_sets = true }, .paranoid = "0" },
    { "u74", RISCV(0x489, .marchid = 0x8000000000000007, .mimpid = 0x4210427), RISCV_PMU, .paranoid = "0" },
    { "t-head-no-uarch", RISCV(0x5b7, .marchid = 0), RISCV_PMU, .paranoid = "0" },
    { "unknown-riscv", RISCV(0x123, .marchid = 1), RISCV_PMU, .paranoid = "0" },
    { "not-pmuv3", ARM(0), { { "apple_icestorm_pmu", "8", "0-7", 8, .fixed = { 0 } } }, .paranoid = "0" },
};
/* clang-format on */

const struct machine *fake_machine(const char *name)
{
    FOR_EACH_ROW(row, machines)
        if (strcmp(row->name, name) == 0)
            return row;
    abort();
}
