/* Which core types a thread may run on, with made-up identities and a made-up sysfs. */
#define _XOPEN_SOURCE 700

#include "host/detected.h"
#include "host/file.h"
#include "host/host.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CPUS(pmu, list)                                                                            \
    {                                                                                              \
        "sys/bus/event_source/devices/" pmu "/cpus", list "\n"                                     \
    }
#define MIDR(cpu, part)                                                                            \
    {                                                                                              \
        "sys/devices/system/cpu/cpu" #cpu "/regs/identification/midr_el1",                         \
            "0x00000000410f" #part "0\n"                                                           \
    }

#define HYBRID(model, type, id)                                                                    \
    {                                                                                              \
        INTEL, 6, model, .hybrid = true, .core_type = (type), .native_model = (id)                 \
    }
#define P_CORE 0x40
#define E_CORE 0x20

struct file {
    const char *path, *text;
};

struct row {
    const struct file *sysfs; /* ends at a NULL path */
    struct pfmx_cpu cpu;
    uint64_t allowed[2];
    const char *want;
};

static void create(const char *root, const struct file *file)
{
    char path[256];

    snprintf(path, sizeof path, "%s/%s", root, file->path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }

    FILE *stream = fopen(path, "w");

    assert_non_null(stream);
    fputs(file->text, stream);
    assert_int_equal(fclose(stream), 0);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place)
{
    (void)info, (void)kind, (void)place;
    return remove(path);
}

static void expect_rows(const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct pfmx_match matches[PFMX_MAX_MATCHES];
        char root[] = "/tmp/pfmx-sysfs-XXXXXX", what[32];

        assert_non_null(mkdtemp(root));
        for (const struct file *file = row->sysfs; file && file->path; file++)
            create(root, file);

        size_t found = pfmx_detect_confined(&row->cpu, root, row->allowed, 2, matches);

        assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
        snprintf(what, sizeof what, "row %d", (int)(row - rows));
        expect_matches(what, matches, found, row->want);
    }
}

static void a_hybrid_has_one_pmu_only_if_the_thread_is_confined(void **state)
{
    static const struct file alder_lake[] = { CPUS("cpu_core", "0-3"),
                                              CPUS("cpu_atom", "4-5,7,64-200"),
                                              { NULL, NULL } };
    static const struct file no_e_cores[] = { CPUS("cpu_core", "0-3"),
                                              CPUS("cpu_atom", ""),
                                              { NULL, NULL } };
    static const struct file arrow_lake[] = { CPUS("cpu_core", "0-1"),
                                              CPUS("cpu_atom", "2-3"),
                                              CPUS("cpu_lowpower", "4-5"),
                                              { NULL, NULL } };
    static const struct file older_linux[] = { CPUS("cpu_core", "0-1"),
                                               CPUS("cpu_atom", "2-5"),
                                               { NULL, NULL } };
    static const struct row rows[] = {
        { alder_lake, HYBRID(0x97, P_CORE, 1), { 0xff }, "adl_glc adl_grt" },
        { alder_lake, HYBRID(0x97, P_CORE, 1), { 0x0f }, "adl_glc" },
        { alder_lake, HYBRID(0x97, E_CORE, 1), { 0x90 }, "adl_grt" },
        { alder_lake, HYBRID(0x97, P_CORE, 1), { 0x01, 0x01 }, "adl_glc adl_grt" },
        { no_e_cores, HYBRID(0x97, P_CORE, 1), { 0x0f }, "adl_glc" },
        { arrow_lake, HYBRID(0xc5, E_CORE, 3), { 0x3f }, "arl_cmt arl_lnc arl_skt" },
        { arrow_lake, HYBRID(0xc5, E_CORE, 3), { 0x0c }, "arl_skt" },
        { arrow_lake, HYBRID(0xc5, E_CORE, 2), { 0x30 }, "arl_cmt" },
        { arrow_lake, HYBRID(0xc5, E_CORE, 2), { 0x18 }, "arl_cmt arl_skt" },
        { older_linux, HYBRID(0xc5, P_CORE, 3), { 0x03 }, "arl_lnc" },
        { older_linux, HYBRID(0xc5, E_CORE, 3), { 0x3c }, "arl_cmt arl_skt" },
        /* Without sysfs, only a thread with one CPU is known to be confined. */
        { NULL, HYBRID(0x97, E_CORE, 1), { 0x10 }, "adl_grt" },
        { NULL, HYBRID(0xc5, E_CORE, 2), { 0x10 }, "arl_cmt" },
        { NULL, HYBRID(0xc5, E_CORE, 9), { 0x10 }, "arl_cmt arl_skt" },
        { NULL, HYBRID(0x97, E_CORE, 1), { 0x30 }, "adl_glc adl_grt" },
        /* The affinity could not be read, or the core will not say its type. */
        { alder_lake, HYBRID(0x97, P_CORE, 1), { 0 }, "adl_glc adl_grt" },
        { NULL, HYBRID(0x97, 0, 0), { 0x01 }, "adl_glc adl_grt" },
        { NULL, { INTEL, 6, .model = 0x97 }, { 0x01 }, "adl_glc adl_grt" },
        /* A hybrid model that is sold with one core type. */
        { NULL, { INTEL, 6, 0x97, .core_type = P_CORE, .native_model = 1 }, { 0xff }, "adl_glc" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

#define OWN_CORE                                                                                   \
    {                                                                                              \
        PFMX_VENDOR_ARM, 0x41, .model = 0xd05                                                      \
    }

static void big_little_lists_the_cores_that_the_thread_may_use(void **state)
{
    static const struct file cores[] = { MIDR(0, d05), MIDR(1, d05),  MIDR(2, d0b),  MIDR(3, eee),
                                         MIDR(4, fff), MIDR(65, d44), { NULL, NULL } };
    static const struct file nine_types[] = { MIDR(0, d03),  MIDR(1, d04), MIDR(2, d05),
                                              MIDR(3, d07),  MIDR(4, d08), MIDR(5, d09),
                                              MIDR(6, d0a),  MIDR(7, d0b), MIDR(8, d0c),
                                              { NULL, NULL } };
    static const struct row rows[] = {
        { cores, OWN_CORE, { 0x03 }, "arm_ac55" },
        { cores, OWN_CORE, { 0x07, 0x02 }, "arm_ac55 arm_ac76 arm_x1" },
        { cores, OWN_CORE, { 0x19 }, "arm_ac55 arm_pmuv3?" },
        { NULL, OWN_CORE, { 0x07 }, "arm_ac55" },
        { nine_types,
          OWN_CORE,
          { 0x1ff },
          "arm_ac35 arm_ac53 arm_ac55 arm_ac57 arm_ac72 arm_ac73 arm_ac75 arm_ac76" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

#define PROCESSOR(number, part)                                                                    \
    "processor\t: " #number "\nCPU implementer\t: 0x41\nCPU part\t: 0x" #part "\n\n"
#define APPLE_MIDR(cpu, part)                                                                      \
    {                                                                                              \
        "sys/devices/system/cpu/cpu" #cpu "/regs/identification/midr_el1",                         \
            "0x00000000611f" #part "1\n"                                                           \
    }

static void so_do_a_32_bit_kernel_and_an_apple(void **state)
{
    static const struct file no_midr[] = {
        { "proc/cpuinfo", PROCESSOR(0, c07) PROCESSOR(1, c07) PROCESSOR(4, c0f) }, { NULL, NULL }
    };
    static const struct file apple[] = {
        APPLE_MIDR(0, 022), APPLE_MIDR(1, 023), APPLE_MIDR(2, 0ff), { NULL, NULL }
    };
    static const struct row rows[] = {
        { no_midr, OWN_CORE, { 0x13 }, "arm_ac15 arm_ac7" },
        { no_midr, OWN_CORE, { 0x10 }, "arm_ac15" },
        { apple, OWN_CORE, { 0x3 }, "apple_m1_firestorm apple_m1_icestorm" },
        { apple, OWN_CORE, { 0x2 }, "apple_m1_firestorm" },
        { apple, OWN_CORE, { 0x6 }, "" },
    };

    (void)state;
    expect_rows(rows, ROW_COUNT(rows));
}

static void ibm_z_is_read_from_proc_and_sysfs(void **state)
{
    static const struct {
        struct file file;
        bool no_counters, smt_off;
    } rows[] = {
        { { "proc/service_levels", "CPU-MF: Counter facility: version=3.7 authorization=002f\n" },
          false,
          false },
        { { "proc/service_levels", "" }, true, false },
        { { "sys/devices/system/cpu/smt/active", "0\n" }, false, true },
        { { "sys/devices/system/cpu/smt/active", "1\n" }, false, false },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match matches[PFMX_MAX_MATCHES];
        char root[] = "/tmp/pfmx-proc-XXXXXX";

        assert_non_null(mkdtemp(root));
        create(root,
               &(struct file){ "proc/cpuinfo", "identification = 0133E8,  machine = 3931\n" });
        create(root, &row->file);

        struct pfmx_cpu cpu = pfmx_cpu_of_proc(PFMX_VENDOR_S390, root);
        size_t count = pfmx_detect_confined(&cpu, root, NULL, 0, matches);

        assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
        expect_matches(row->file.path, matches, count, "cpum_cf_z16");
        if (matches[0].no_counters != row->no_counters || matches[0].target.smt_off != row->smt_off)
            fail_msg("row %d", (int)(row - rows));
    }
}

static void a_sole_core_type_is_called_cpu_unless_linux_says_otherwise(void **state)
{
    static const struct {
        struct file file;
        struct pfmx_cpu cpu;
        bool want;
    } rows[] = {
        { CPUS("software", ""), { INTEL, 6, .model = 0xbe }, true },
        { CPUS("cpu_atom", "0-3"), { INTEL, 6, .model = 0xbe }, false },
        { CPUS("software", ""), { INTEL, 6, 0x97, .has_leaves = true, .core_type = P_CORE }, true },
        { CPUS("cpu_core", "0-3"),
          { INTEL, 6, 0x97, .has_leaves = true, .core_type = P_CORE },
          false },
        /* A thread that is confined to one core type is still on a hybrid. */
        { CPUS("software", ""), HYBRID(0x97, E_CORE, 1), false },
    };
    const uint64_t allowed = 1;

    (void)state;
    FOR_EACH_ROW(row, rows) {
        struct pfmx_match matches[PFMX_MAX_MATCHES];
        char root[] = "/tmp/pfmx-sysfs-XXXXXX";

        assert_non_null(mkdtemp(root));
        create(root, &row->file);
        assert_int_equal(pfmx_detect_confined(&row->cpu, root, &allowed, 1, matches), 1);
        assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
        if (matches[0].target.sole_core_type != row->want)
            fail_msg("row %d", (int)(row - rows));
    }
}

static void the_watchdog_follows_its_file(void **state)
{
    char root[] = "/tmp/pfmx-proc-XXXXXX", path[64];
    struct pfmx_match matches[PFMX_MAX_MATCHES];

    (void)state;
    assert_non_null(mkdtemp(root));
    snprintf(path, sizeof path, "%s/nmi_watchdog", root);
    assert_false(pfmx_watchdog_is_on(path));
    create(root, &(struct file){ "nmi_watchdog", "1\n" });
    assert_true(pfmx_watchdog_is_on(path));
    create(root, &(struct file){ "nmi_watchdog", "0\n" });
    assert_false(pfmx_watchdog_is_on(path));
    assert_true(pfmx_watchdog_is_on(root)); /* it is there, and cannot be read */
    assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
    for (size_t i = pfmx_host_detect(NULL, matches); i-- > 0;)
        assert_int_equal(matches[i].target.watchdog_off, !pfmx_watchdog_is_on(WATCHDOG_FILE));
}

static void a_file_is_read_whole_or_not_at_all(void **state)
{
    char text[8];

    (void)state;
    assert_false(pfmx_read_text_file("/dev/zero", text, sizeof text));
    assert_true(pfmx_read_file_start("/dev/zero", text, sizeof text));
    assert_false(pfmx_read_text_file("/", text, sizeof text));
    assert_true(pfmx_read_text_file("/dev/null", text, sizeof text));
    assert_string_equal(text, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hybrid_has_one_pmu_only_if_the_thread_is_confined),
        cmocka_unit_test(big_little_lists_the_cores_that_the_thread_may_use),
        cmocka_unit_test(so_do_a_32_bit_kernel_and_an_apple),
        cmocka_unit_test(ibm_z_is_read_from_proc_and_sysfs),
        cmocka_unit_test(a_sole_core_type_is_called_cpu_unless_linux_says_otherwise),
        cmocka_unit_test(the_watchdog_follows_its_file),
        cmocka_unit_test(a_file_is_read_whole_or_not_at_all),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
