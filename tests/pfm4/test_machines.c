/* Which PMUs the drop-in finds, on machines that are a CPU id and a folder of made-up files. */
#define _XOPEN_SOURCE 700

#include "pfm4/calls.h"

#include "host/host.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define DEVICE(path)    DEVICES_FOLDER "/" path
#define TRACING(path)   "/sys/kernel/tracing/events/" path
#define MIDR(cpu)       "/sys/devices/system/cpu/cpu" #cpu "/regs/identification/midr_el1"
#define WITH_8_COUNTERS 0x08300805 /* CPUID 0xA, EAX */

static char root[] = "/tmp/pfm4-XXXXXX";

static const struct {
    const char *path, *text;
} files[] = {
    { DEVICE("cpu_atom/type"), "10" },
    { DEVICE("cpu/events/slots"), "event=0x00,umask=0x4" },
    { DEVICE("power/type"), "11" },
    { DEVICE("uncore_imc_1/type"), "21" },
    { DEVICE("uncore_imc_2/type"), "22" },
    { DEVICE("uncore_irp_5/type"), "35" },
    { DEVICE("uncore_pcu/type"), "40" },
    { DEVICE("armv8_pmuv3_0/type"), "8" },
    { DEVICE("armv8_pmuv3_0/cpus"), "2-3" },
    { DEVICE("armv8_pmuv3_1/type"), "9" },
    { DEVICE("armv8_pmuv3_1/cpus"), "0-1" },
    { "/sys/devices/system/cpu/present", "0-3" },
    { MIDR(0), "0x00000000410fd050" },
    { MIDR(1), "0x00000000410fd050" },
    { MIDR(2), "0x00000000410fd0b0" },
    { MIDR(3), "0x00000000410fd0b0" },
    { TRACING("enable"), "0" },
    { TRACING("sched/sched_switch/id"), "316" },
    { TRACING("sched/sched_wakeup/id"), "318" },
    { TRACING("xhci-hcd/xhci_urb_enqueue/id"), "900" },
};

static int make_files(void **state)
{
    (void)state;
    assert_non_null(mkdtemp(root));
    FOR_EACH_ROW(row, files) {
        char path[256];

        snprintf(path, sizeof path, "%s%s", root, row->path);
        for (char *slash = path + sizeof root; (slash = strchr(slash, '/')); *slash++ = '/') {
            *slash = '\0';
            mkdir(path, 0700);
        }

        FILE *file = fopen(path, "w");

        assert_non_null(file);
        fprintf(file, "%s\n", row->text);
        fclose(file);
    }
    return 0;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_files(void **state)
{
    (void)state;
    pfm_terminate();
    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static struct pfmx_cpu intel(unsigned model, unsigned stepping)
{
    return (struct pfmx_cpu){ .vendor = PFMX_VENDOR_INTEL,
                              .family = 6,
                              .model = model,
                              .stepping = stepping,
                              .has_leaves = true,
                              .perfmon[0] = WITH_8_COUNTERS };
}

static struct pfmx_cpu hybrid(unsigned model)
{
    struct pfmx_cpu cpu = intel(model, 0);

    cpu.hybrid = true;
    return cpu;
}

/* In the order of their ids, as PAPI scans them. A * marks one whose title says E-Core. */
static void expect_present(const char *want)
{
    char got[1024] = "";
    pfm_pmu_info_t info = { 0 };
    size_t length = 0;

    for (int id = 0, status; (status = pfm_get_pmu_info(id, &info)) != PFM_ERR_INVAL; id++)
        if (!status && info.is_present)
            length +=
                (size_t)snprintf(got + length, sizeof got - length, "%s%s%s", length ? " " : "",
                                 info.name, strstr(info.desc, "E-Core") ? "*" : "");
    assert_string_equal(got, want);
}

static void hosts_are_present_under_libpfm4s_names(void **state)
{
    const struct {
        struct pfmx_cpu cpu;
        const char *want;
    } rows[] = {
        { intel(0x5e, 3), "ix86arch perf perf_raw skl" },
        { intel(0x8c, 1), "ix86arch perf perf_raw icl" },
        { intel(0x56, 2), "ix86arch perf perf_raw bdw_ep" },
        { intel(0xbe, 0), "ix86arch perf perf_raw adl_grt" },
        { hybrid(0x97), "ix86arch perf perf_raw adl_glc adl_grt*" },
        /* Those that libpfm4 lacks take ids that old clients scan. */
        { hybrid(0xaa), "ix86arch mtl_rwc mtl_cmt* perf perf_raw" },
        { intel(0xfe, 0), "ix86arch perf perf_raw" },
        { { 0 }, "perf perf_raw" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        restart(NULL, NULL, &row->cpu, "/nonexistent");
        expect_present(row->want);
    }
}

static void the_environment_chooses_pmus(void **state)
{
    const struct pfmx_cpu skylake = intel(0x5e, 3);
    static const struct {
        const char *variable, *value, *want;
    } rows[] = {
        { "LIBPFM_FORCE_PMU", "HSW,anything", "hsw" },
        { "LIBPFM_FORCE_PMU", "amd64_fam19", "amd64_fam19h_zen3" },
        { "LIBPFM_FORCE_PMU", "barcelona", "amd64_fam10h_barcelona" },
        { "LIBPFM_FORCE_PMU", "amd64_fam17h", "amd64_fam17h" },
        { "LIBPFM_FORCE_PMU", "hsw_ep_unc_imc3", "hswep_unc_imc3" },
        { "LIBPFM_FORCE_PMU", "gnr_unc_mdf70", "gnr_unc_mdf70" },
        { "LIBPFM_FORCE_PMU", "no_such", "" },
        { "LIBPFM_DISABLED_PMUS", "86,,_raw", "perf skl" },
        { "LIBPFM_ENCODE_INACTIVE", "1", "ix86arch perf perf_raw skl" },
    };

    (void)state;
    FOR_EACH_ROW(row, rows) {
        restart(row->variable, row->value, &skylake, "/nonexistent");
        expect_present(row->want);
    }
    assert_int_equal(encode("hsw::INST_RETIRED", PFM_OS_NONE).codes[0], 0x5300c0);
}

static void boxes_are_present_where_sysfs_has_them(void **state)
{
    const struct pfmx_cpu cascade_lake = intel(0x55, 7);

    (void)state;
    restart(NULL, NULL, &cascade_lake, root);
    expect_present("ix86arch perf rapl perf_raw skx_unc_imc1 skx_unc_imc2 skx_unc_pcu clx "
                   "skx_unc_irp5");

    struct encoded first = encode("UNC_M_CAS_COUNT:RD", PFM_OS_PERF_EVENT_EXT);

    assert_string_equal(first.fstr, "skx_unc_imc1::UNC_M_CAS_COUNT:RD:e=0:i=0:t=0:excl=0");
    assert_true(first.attr.type == 21 && first.attr.config == 0x304 && !first.attr.exclude_guest);
    assert_int_equal(encode("skx_unc_imc2::UNC_M_CAS_COUNT:RD", PFM_OS_PERF_EVENT).attr.type, 22);
    assert_int_equal(encode("skx_unc_irp5::UNC_I_CLOCKTICKS", PFM_OS_PERF_EVENT).attr.type, 35);
    assert_int_equal(encode("rapl::RAPL_ENERGY_DRAM", PFM_OS_PERF_EVENT).attr.type, 11);
    assert_int_equal(pfm_find_event("skx_unc_imc0::UNC_M_CAS_COUNT"), PFM_ERR_NOTFOUND);
    assert_int_equal(encode("cycles", PFM_OS_PERF_EVENT).attr.type, PERF_TYPE_HARDWARE);
    assert_int_equal(encode("cycles:h", PFM_OS_PERF_EVENT).status, PFM_ERR_ATTR);
}

static void each_core_type_has_the_type_of_its_folder(void **state)
{
    const struct pfmx_cpu alder_lake = hybrid(0x97), arm = pfmx_cpu_of_midr(0x410fd050);

    (void)state;
    restart(NULL, NULL, &alder_lake, root);
    assert_int_equal(encode("INST_RETIRED:ANY_P", PFM_OS_PERF_EVENT).attr.type, 4);
    assert_int_equal(encode("adl_grt::INST_RETIRED:ANY_P", PFM_OS_PERF_EVENT).attr.type, 10);
    restart(NULL, NULL, &alder_lake, "/nonexistent");
    assert_int_equal(encode("adl_grt::INST_RETIRED:ANY_P", PFM_OS_PERF_EVENT).status,
                     PFM_ERR_NOTSUPP);
    restart(NULL, NULL, &arm, root);
    expect_present("perf perf_raw arm_ac55 arm_ac76");
    assert_int_equal(encode("arm_ac55::CPU_CYCLES", PFM_OS_PERF_EVENT).attr.type, 9);
    assert_int_equal(encode("arm_ac76::CPU_CYCLES", PFM_OS_PERF_EVENT).attr.type, 8);
    /* PAPI wants one core PMU, so its users hide the others. */
    restart("LIBPFM_DISABLED_PMUS", "arm_ac76", &arm, root);
    assert_int_equal(encode("CPU_CYCLES", PFM_OS_PERF_EVENT).attr.type, 9);
    restart("LIBPFM_FORCE_PMU", "arm_ac55", &arm, root);
    assert_int_equal(encode("CPU_CYCLES", PFM_OS_PERF_EVENT).attr.type, 9);
    restart("LIBPFM_DISABLED_PMUS", "adl_glc", &alder_lake, "/nonexistent");
    assert_int_equal(encode("INST_RETIRED:ANY_P", PFM_OS_PERF_EVENT).status, PFM_ERR_NOTSUPP);
}

static void perf_has_the_kernels_events_and_tracepoints(void **state)
{
    pfm_pmu_info_t pmu = { 0 };
    pfm_event_info_t event = { 0 };
    pfm_event_attr_info_t mask = { 0 };
    int count = 0;

    (void)state;
    restart("LIBPFM_FORCE_PMU", "perf", &(struct pfmx_cpu){ 0 }, root);

    struct encoded got = encode("perf::SCHED:sched_wakeup:u", PFM_OS_PERF_EVENT);

    assert_true(got.attr.type == PERF_TYPE_TRACEPOINT && got.attr.config == 318);
    assert_string_equal(got.fstr, "perf::sched:sched_wakeup:u=1:k=0:mg=0:mh=1");
    assert_int_equal(encode("xhci-hcd:xhci_urb_enqueue", PFM_OS_NONE).codes[0], 900);
    assert_int_equal(encode("sched", PFM_OS_NONE).status, PFM_ERR_UMASK);
    assert_int_equal(encode("sched:sched_switch:sched_wakeup", 0).status, PFM_ERR_FEATCOMB);
    assert_int_equal(encode("sched:no_such", PFM_OS_NONE).status, PFM_ERR_ATTR);
    assert_int_equal(pfm_get_event_info(got.index, PFM_OS_NONE, &event), 0);
    assert_true(event.nattrs == 2 && strcmp(event.name, "sched") == 0);
    assert_int_equal(pfm_get_event_attr_info(got.index, 0, PFM_OS_NONE, &mask), 0);
    assert_true(mask.code == 316 && strcmp(mask.name, "sched_switch") == 0);

    assert_int_equal(encode("slots", PFM_OS_PERF_EVENT).attr.config, 0x400);
    assert_int_equal(pfm_find_event("topdown-retiring"), PFM_ERR_NOTFOUND);
    assert_int_equal(pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu), 0);
    for (int index = pmu.first_event; index != -1; index = pfm_get_event_next(index))
        count++;
    assert_int_equal(count, pmu.nevents);
}

static void verbose_lines_show_typed_text_safely(void **state)
{
    char *lines = NULL;
    size_t size;

    (void)state;
    force("skl");
    pfm4_state.log = open_memstream(&lines, &size);
    encode("INST_RETIRED", PFM_OS_NONE);
    encode("\033[2J", PFM_OS_NONE);
    fclose(pfm4_state.log);
    assert_non_null(strstr(lines, "INST_RETIRED: config 0xc0"));
    assert_non_null(strstr(lines, " ?[2J: "));
    free(lines);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* First, since the lists of tracepoints are read only once. */
        cmocka_unit_test(perf_has_the_kernels_events_and_tracepoints),
        cmocka_unit_test(hosts_are_present_under_libpfm4s_names),
        cmocka_unit_test(the_environment_chooses_pmus),
        cmocka_unit_test(boxes_are_present_where_sysfs_has_them),
        cmocka_unit_test(each_core_type_has_the_type_of_its_folder),
        cmocka_unit_test(verbose_lines_show_typed_text_safely),
    };

    return cmocka_run_group_tests(tests, make_files, remove_files);
}
