/* POWER, IBM Z, RISC-V and Arm, from perf's ids and from made-up files of /proc. */
#include "host/detected.h"
#include "host/host.h"

#include <string.h>

#define POWER PFMX_VENDOR_POWER
#define S390  PFMX_VENDOR_S390
#define RISCV PFMX_VENDOR_RISCV
#define ARM   PFMX_VENDOR_ARM

static struct pfmx_match expect_named(const char *id, const char *want)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES] = { 0 };

    expect_matches(id, matches, pfmx_detect_named(id, matches), want);
    return matches[0];
}

static void each_id_has_its_pmu(void **state)
{
    static const struct {
        const char *id, *want;
    } rows[] = {
        { "0x004b0201", "power8" },
        { "0x004C0100", "power8" },
        { "0x004d0200", "power8" },
        { "0x004e1202", "power9" },
        { "0x004e2102", "power9" },
        { "0x00800200", "power10" },
        { "0x00820200", "power11" },
        { "0x003f0201", "" }, /* POWER7, and no MIDR */
        { "0x004a0201", "" },
        { "0x00810100", "" },
        { "IBM,2964", "cpum_cf_z13" },
        { "IBM,2965", "cpum_cf_z13" },
        { "IBM,3906", "cpum_cf_z14" },
        { "IBM,3907", "cpum_cf_z14" },
        { "ibm,8561,703,T01", "cpum_cf_z15" },
        { "IBM,8562", "cpum_cf_z15" },
        { "IBM,3931,704,A01,3.7,002f", "cpum_cf_z16" },
        { "IBM,3932", "cpum_cf_z16" },
        { "IBM,9175", "cpum_cf_z17" },
        { "IBM,9176", "cpum_cf_z17" },
        { "IBM,2827", "cpum_cf?" },
        { "0x489-0x8000000000000007-0x4210427", "riscv_sifive_u74" },
        { "0x489-0x8000000000000107-0x70", "riscv_sifive_bullet07" },
        { "0x489-0x8000000000000e07-0xC230101", "riscv_sifive_bullet07" },
        { "0x489-0x8000000000000107-0x0d230101", "riscv_sifive_bullet0d" },
        { "0x489-0x8000000000000107-0x7", "riscv?" },
        { "0x489-0x8000000000000107-0x90", "riscv?" },
        { "0x489-0x8000000000000f07-0x70", "riscv?" },
        { "0x489-0x8000000000000008-0x6220425", "riscv_sifive_p550" },
        { "0x489-0x8000000000000608-0xb0", "riscv_sifive_p650" },
        { "0x489-0x8000000000000708-0xb0", "riscv?" },
        { "0x5b7-0x0-0x0", "riscv_thead_c906 riscv_thead_c910" },
        { "0x5b7-0x80000000090c0d00-0x2047000", "riscv_thead_c910" },
        { "0x5b7-0x80000000090c0d00-0x20470001", "riscv?" },
        { "0x31e-0x8000000000008a45-0x500", "riscv_andes_ax45" },
        { "0x67e-0x80000000db000090-0x1", "riscv_starfive_dubhe" },
        { "0x602-0x3-0x0", "riscv_cva6" },
        { "0x0-0x0-0x0", "riscv?" },
        { "0x503f0002", "arm_emag" },
        { "0x500f0000", "arm_pmuv3?" },
        { "0x000f0510", "arm_pmuv3?" }, /* QEMU's MIDR, and no PVR */
        { "0x51df804e", "arm_ac76" },
        { "0x6d0fd490", "arm_n2" },
        { "0x413fc090", "arm_ac9" },
        { "0x410fb767", "" }, /* ARM1176 */
        { "0x611f0221", "apple_m1_icestorm" },
        { "0x610f0330", "apple_m2_avalanche" },
        { "0x610f0620", "apple_m5" },
        { "0x610f0ff0", "" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows)
        expect_named(row->id, row->want);
}

static void a_malformed_id_is_refused(void **state)
{
    static const char *const ids[] = {
        "IBM",          "IBM,",
        "IBM,393",      "IBM,3931x",
        "IBM,3931-1",   "0x4e1202",
        "0x602-0x3",    "0x602-0x3-",
        "0x602-3-0x0",  "0x602-0x3-0x0-0x0",
        "0x602-0x-0x0", "0x602-0x10000000000000003-0x0",
    };
    struct pfmx_cpu cpu;

    (void)state;
    FOR_EACH_ROW(id, ids)
        if (pfmx_cpu_parse(*id, &cpu) != PFMX_E_SYNTAX)
            fail_msg("%s is taken", *id);
}

static void power9_has_a_revision_unless_bit_13_is_set(void **state)
{
    (void)state;
    assert_int_equal(expect_named("0x004e1202", "power9").target.revision, 0x202);
    assert_int_equal(expect_named("0x004e0201", "power9").target.revision, 0x201);
    assert_int_equal(expect_named("0x004e2202", "power9").target.revision, 0);
    assert_int_equal(expect_named("power9", "power9").target.revision, 0);
}

#define HART(isa, uarch, vendor, arch, imp)                                                        \
    "processor\t: 0\nhart\t\t: 1\nisa\t\t: " isa "\nmmu\t\t: sv39\n" uarch "mvendorid\t: " vendor  \
    "\nmarchid\t\t: " arch "\nmimpid\t\t: " imp "\n\n"
#define T_HEAD(uarch) HART("rv64imafdc", uarch, "0x5b7", "0x0", "0x0")
#define P550(isa)     HART(isa, "", "0x489", "0x8000000000000008", "0x1")
#define P650(isa)     HART(isa, "", "0x489", "0x8000000000000108", "0x90")

static void cpuinfo_gives_the_pmu_and_its_filter(void **state)
{
    static const struct {
        enum pfmx_vendor vendor;
        bool lacks, gains;
        const char *text, *want;
    } rows[] = {
        { POWER, .text = "processor\t: 0\ncpu\t\t: POWER9\nrevision\t: 2.2 (pvr 004e 1202)\n",
          .want = "power9" },
        { POWER, .text = "cpu : POWER9 (architected)\r\nrevision : 2.0 (pvr 0080 0200)\r\n",
          .want = "power10" },
        { POWER, .text = "revision : 2.0 (pvr 0080", .want = "" },
        { POWER, .text = "", .want = "" },
        { S390,
          .text = "vendor_id       : IBM/S390\n# processors    : 2\n"
                  "processor 0: version = FF,  identification = 0133E8,  machine = 8561\n",
          .want = "cpum_cf_z15" },
        { S390, .text = "", .want = "cpum_cf?" },
        { ARM, .text = "CPU implementer\t: 0x41\nCPU variant\t: 0x0\nCPU part\t: 0xc07\n",
          .want = "arm_ac7" },
        { ARM, .text = "CPU implementer : 0x50\r\nCPU variant : 0x3\r\nCPU part : 0x000\r\n",
          .want = "arm_emag" },
        { ARM, .text = "CPU implementer\t: 0x41\n", .want = "" },
        { ARM, .text = "CPU implementer\t: 0x41\nCPU part\t: 0x1c07\n", .want = "" },
        { RISCV, .text = T_HEAD("uarch\t\t: thead,c906\n"), .want = "riscv_thead_c906" },
        { RISCV, .text = T_HEAD("uarch\t\t: thead,c910 \r\n"), .want = "riscv_thead_c910" },
        { RISCV, .text = T_HEAD("uarch\t\t: thead,c920\n"), .want = "riscv_thead_c910" },
        { RISCV, .text = T_HEAD("uarch\t\t: thead,c908\n"), .want = "riscv?" },
        { RISCV, .text = T_HEAD("uarch\t\t: thead,c906-with-a-very-long-name\n"),
          .want = "riscv?" },
        { RISCV, .text = T_HEAD(""), .want = "riscv_thead_c906 riscv_thead_c910" },
        { RISCV, .text = P550("rv64imafdch_zba"), .want = "riscv_sifive_p550" },
        { RISCV, .text = P550("rv64imafdch_sscofpmf_svpbmt"), "riscv_sifive_p550", .gains = true },
        { RISCV, .text = P650("rv64imafdc_sscofpmf"), .want = "riscv_sifive_p650" },
        { RISCV, .text = P650("rv64imafdc_xsscofpmf_sscofpmfx"), "riscv_sifive_p650",
          .lacks = true },
        { RISCV, .text = P650("rv64imafdc") P650("rv64imafdc_sscofpmf"), "riscv_sifive_p650",
          .lacks = true },
        { RISCV, .text = HART("rv64gc_sscofpmf", "", "0x31e", "0x8000000000008a45", "0x500"),
          .want = "riscv_andes_ax45" },
        { RISCV, .text = "isa : rv64imafdc\n", .want = "riscv?" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_cpu cpu = pfmx_cpu_of_cpuinfo(row->vendor, row->text);
        struct pfmx_match matches[PFMX_MAX_MATCHES] = { 0 };

        expect_matches(row->text, matches, pfmx_detect(&cpu, matches), row->want);
        if (matches[0].target.lacks != (row->lacks ? PFMX_LACKS_SSCOFPMF : 0) ||
            matches[0].target.gains != (row->gains ? PFMX_LACKS_SSCOFPMF : 0))
            fail_msg("the filter of %s", row->text);
    }
}

static void service_levels_show_the_counter_facility(void **state)
{
    (void)state;
    assert_true(
        pfmx_shows_counter_sets("CPU-MF: Counter facility: version=3.7 authorization=002f\n"));
    assert_false(
        pfmx_shows_counter_sets("CPU-MF: Counter facility: version=3.7 authorization=0000\n"));
    assert_false(pfmx_shows_counter_sets("VM: z/VM Version 7 Release 3.0\n"));
    assert_true(
        expect_detected((struct pfmx_cpu){ S390, .machine_type = 3931, .lacks_counter_sets = true },
                        "cpum_cf_z16")
            .no_counters);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_id_has_its_pmu),
        cmocka_unit_test(a_malformed_id_is_refused),
        cmocka_unit_test(power9_has_a_revision_unless_bit_13_is_set),
        cmocka_unit_test(cpuinfo_gives_the_pmu_and_its_filter),
        cmocka_unit_test(service_levels_show_the_counter_facility),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
