/* Finding the version and the transport, and refusing to guess. */
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>

#include "scenario.h"

static void assert_unreachable(int error, const char *words)
{
    struct pfmx_perfmon2_reason reason;
    struct pfmx_perfmon2_info info;

    sim_boot(kernel);
    assert_errno(pfmx_perfmon2_probe(&info), error);
    assert_int_equal(info.transport, PFMX_PERFMON2_UNAVAILABLE);
    assert_says(info.reason, words);
    assert_errno(pfm_create(0, NULL), error);
    assert_errno(pfm_stop(3), error);
    pfmx_perfmon2_explain(3, error, &reason);
    assert_says(reason, words);
    assert_int_equal(sim_calls() + sim_stray_calls(), 0);
}

static void probe_reports_the_kernel_without_calling_it(void)
{
    struct pfmx_perfmon2_info info;
    char version[16];

    assert_ok(pfmx_perfmon2_probe(&info));
    snprintf(version, sizeof version, "%u.%u", info.version_major, info.version_minor);
    assert_string_equal(version, kernel.version);
    assert_int_equal(info.syscall_base, kernel.base);
    assert_int_equal(info.transport, kernel_is("suse")  ? PFMX_PERFMON2_IOCTL
                                     : kernel_is("2.0") ? PFMX_PERFMON2_PERFMONCTL
                                                        : PFMX_PERFMON2_SYSCALLS);
    assert_int_equal(sim_calls(), 0);
}

static void absence_is_explained(void)
{
    assert_unreachable(ENOSYS, "no perfmon2");
    kernel.release = "2.6.27";
    setenv("PFMX_PERFMON2_SYSCALL_BASE", "295", 1);
    assert_unreachable(ENOSYS, "no perfmon2");
}

static void first_call_probes_by_itself(void)
{
    struct sim_kernel mounted = kernel;

    kernel.without_sysfs = true;
    assert_unreachable(ENOSYS, "sysfs is not mounted");
    sim_boot(mounted);
    close(create_plain(0));
}

static void strange_versions_are_refused(void)
{
    static const struct {
        const char *version, *words;
    } rows[] = {
        { "2.99", "2.99 is not a supported" },  { "1.0", "1.0 is not a supported" },
        { "2.1", "2.1 is not a supported" },    { "4.0", "4.0 is not a supported" },
        { "", "does not hold a version" },      { "2", "does not hold a version" },
        { "2.", "does not hold a version" },    { "2.82x", "does not hold a version" },
        { "2.258", "does not hold a version" },
    };

    for (size_t i = 0; i < COUNT(rows); i++) {
        kernel.version = rows[i].version;
        assert_unreachable(ENOSYS, rows[i].words);
    }
}

static void published_base_is_used_only_if_sane(void)
{
    kernel.base = 411;
    assert_ok(reboot_kernel());
    close(create_plain(0));
    kernel.base = 0;
    assert_unreachable(ENOSYS, "usable system call number");
    kernel.base = 65536 + 295;
    assert_unreachable(ENOSYS, "usable system call number");
}

static void base_is_guessed_only_when_release_and_version_match(void)
{
    static const struct {
        const char *release, *version, *machine;
        unsigned base;
    } rows[] = {
        { "2.6.18", "2.2", "x86_64", 280 },      { "2.6.24.7", "2.8", "x86_64", 286 },
        { "2.6.26", "2.81", "x86_64", 288 },     { "2.6.29", "2.9", "x86_64", 295 },
        { "2.6.25", "2.8", "ia64", 1313 },       { "2.6.20", "2.3", "x86_64", 0 },
        { "2.6.17", "2.3", "x86_64", 0 },        { "2.6.170", "2.2", "x86_64", 0 },
        { "2.6.26", "2.82", "x86_64", 0 },       { "2.6.30", "2.9", "x86_64", 0 },
        { "3.6.27", "2.82", "x86_64", 0 },       { "2.6.27", "2.82", "s390x", 0 },
        { "2.6.18-53.el5", "2.2", "x86_64", 0 },
    };
    struct pfmx_perfmon2_info info;

    for (size_t i = 0; i < COUNT(rows); i++) {
        kernel.release = rows[i].release;
        kernel.version = rows[i].version;
        kernel.machine = rows[i].machine;
        sim_boot(kernel);
        if (pfmx_perfmon2_probe(&info) != (rows[i].base ? 0 : -1) ||
            info.syscall_base != rows[i].base)
            fail_msg("v%s on %s: base %u, want %u", kernel.version, kernel.release,
                     info.syscall_base, rows[i].base);
    }
}

static void user_may_give_an_unknown_base(void)
{
    kernel.release = "2.6.18-53.el5";
    kernel.base = 286;
    assert_unreachable(ENOSYS, "Set PFMX_PERFMON2_SYSCALL_BASE");
    setenv("PFMX_PERFMON2_SYSCALL_BASE", "286x", 1);
    assert_unreachable(ENOSYS, "usable system call number");
    setenv("PFMX_PERFMON2_SYSCALL_BASE", "286", 1);
    close(create_plain(0));
}

/* The release and version are in the table of bases, which must not be consulted. */
static void device_that_cannot_be_opened_is_named(void)
{
    kernel.device_error = EACCES;
    assert_unreachable(EACCES, "/dev/perfmonctl, which cannot be opened: Permission denied");
    assert_unreachable(EACCES, "Give this user read access");
    kernel.device_error = ENOENT;
    assert_unreachable(ENOENT, "/dev/perfmonctl, which cannot be opened: No such file");
    assert_unreachable(ENOENT, "Make it with mknod");
}

static void perfmonctl_exists_only_on_v20(void)
{
    uint32_t features[10] = { 0 };

    if (!kernel_is("2.0")) {
        assert_errno(perfmonctl(0, 12, features, 1), ENOSYS);
        return;
    }
    assert_ok(perfmonctl(0, 12, features, 1));
    assert_int_equal(PFM_VERSION_MAJOR(features[0]), 2);
    kernel.machine = "x86_64";
    assert_unreachable(ENOSYS, "no perfmon2");
}

static void other_layouts_are_refused(void)
{
    kernel.machine = "sparc64";
    assert_unreachable(ENOSYS, "SPARC");
}

int main(void)
{
    static const struct scenario scenarios[] = {
        ON(ALL_KERNELS, probe_reports_the_kernel_without_calling_it),
        ON("none", absence_is_explained),
        ON("2.2 2.82 3.0", first_call_probes_by_itself),
        ON("2.82", strange_versions_are_refused),
        ON("2.82", published_base_is_used_only_if_sane),
        ON("2.2", base_is_guessed_only_when_release_and_version_match),
        ON("2.2", user_may_give_an_unknown_base),
        ON("suse", device_that_cannot_be_opened_is_named),
        ON("none 2.0 2.82 suse", perfmonctl_exists_only_on_v20),
        ON("2.82", other_layouts_are_refused),
    };

    return run_scenarios(scenarios, COUNT(scenarios));
}
