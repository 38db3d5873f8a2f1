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

#define INTEL_FIXED { 0x3c, 0xc0, 0x300 }
#define WITH_SLOTS  { 0x3c, 0xc0, 0x300, 0x400 }
#define PLAIN       { { "cpu", "4", NULL, 4, INTEL_FIXED } }
#define HYBRID      { { "cpu_atom", "10", "4-7", 6, INTEL_FIXED }, \
                      { "cpu_core", "4", "0-3", 8, WITH_SLOTS }, \
                      { "uncore_imc_0", "12", NULL, 0, { 0 } } }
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

#define A55 "0x00000000412fd050"
#define A76 "0x00000000414fd0b1"
#define BIG_LITTLE { A55, A55, A55, A55, A76, A76, A76, A76 }

static const struct machine machines[] = {
    { "skylake", INTEL(.family = 6, .model = 0x5e), PLAIN, .paranoid = "-1", .files = MSR_FILES },
    { "skylake-tsx", INTEL(.family = 6, .model = 0x5e, .tsx = true), PLAIN, .files = TSX_FILES },
    { "sapphire-rapids", { PFMX_VENDOR_INTEL, .family = 6, .model = 0x8f },
      { { "cpu", "4", NULL, 8, WITH_SLOTS } }, .paranoid = "2", .watchdog = "1", .files = TSX_FILES },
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
      { { "cpu_atom", "10", "2-5", 8, INTEL_FIXED }, { "cpu_core", "4", "0-1", 10, INTEL_FIXED },
        { "cpu_lowpower", "11", "6,7", 8, INTEL_FIXED } }, .paranoid = "0" },
    { "zen3", AMD(.family = 0x19, .model = 0x01, .amd_counters = 6),
      { { "cpu", "4", NULL, 6, { 0 } } }, .paranoid = "0" },
    { "zen4", AMD(.family = 0x19, .model = 0x11, .amd_counters = 6),
      { { "cpu", "4", NULL, 6, { 0 } } }, .paranoid = "0", .watchdog = "1" },
    { "zen4-guest", AMD(.family = 0x19, .model = 0x11, .in_virtual_machine = true),
      .paranoid = "2" },
    { "hygon", { PFMX_VENDOR_HYGON, .family = 0x18, .has_leaves = true, .amd_counters = 6 },
      { { "cpu", "4", NULL, 6, { 0 } } }, .paranoid = "0" },
    { "unknown-vendor", { 0 }, PLAIN, .paranoid = "0" },
    { "device-tree", ARM(0xd05),
      { { "armv8_cortex_a55", "8", "0-3", 6, { 0x11 } },
        { "armv8_cortex_a76", "9", "4-7", 6, { 0x11 } } }, BIG_LITTLE, .paranoid = "0" },
    /* ACPI numbers the folders as it meets them; here the big cores came first. */
    { "acpi", ARM(0xd05),
      { { "armv8_pmuv3_0", "8", "4-7", 6, { 0x11 } },
        { "armv8_pmuv3_1", "9", "0-3", 6, { 0x11 } } }, BIG_LITTLE, .paranoid = "0",
      .files = ARM_FILES },
    { "one-pmu-two-cores", ARM(0xd05), { { "armv8_pmuv3", "8", "0-7", 6, { 0x11 } } }, BIG_LITTLE,
      .paranoid = "0" },
    { "not-pmuv3", ARM(0), { { "apple_icestorm_pmu", "8", "0-7", 8, { 0 } } }, .paranoid = "0" },
};
/* clang-format on */

const struct machine *fake_machine(const char *name)
{
    FOR_EACH_ROW(row, machines)
        if (strcmp(row->name, name) == 0)
            return row;
    abort();
}
