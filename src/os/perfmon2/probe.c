/*
 * Finds perfmon2 from files alone. Its system call numbers were never official and now belong to
 * calls such as dup3 and pwritev, so trying one is neither safe nor proof of anything.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include "os/perfmon2/explain.h"
#include "os/perfmon2/kernel.h"
#include "os/perfmon2/system.h"

#define BASE_VARIABLE "PFMX_PERFMON2_SYSCALL_BASE"

enum {
    IA64_PERFMONCTL = 1175,
    LOWEST_BASE = 256, /* no patch had one below 273 */
};

static _Atomic struct kernel proved_kernel;

/* Take one or two digits off the front of *text. */
static bool take_version_part(const char **text, unsigned *part)
{
    size_t digits = strspn(*text, "0123456789");

    if (digits < 1 || digits > 2)
        return false;
    *part = (unsigned)strtoul(*text, NULL, 10);
    *text += digits;
    return true;
}

static bool parse_version(const char *text, unsigned *major, unsigned *minor)
{
    return take_version_part(&text, major) && *text++ == '.' && take_version_part(&text, minor) &&
           !*text;
}

/* 2.99 was a cut-down posting for review, with calls of its own. */
static bool is_supported(unsigned major, unsigned minor)
{
    return major == 3 || (major == 2 && minor >= 2 && minor != 99);
}

static enum generation generation_of(const struct pfmx_perfmon2_info *info)
{
    static const enum generation early[] = { [0] = V2_0, [2] = V2_2, V2_3, V2_3, V2_5 };

    if (info->version_major == 3)
        return V3;
    return info->version_minor < 6 ? early[info->version_minor] : V2_6;
}

static bool runs_on(const char *machine)
{
    struct utsname system;

    return uname(&system) == 0 && strncmp(system.machine, machine, strlen(machine)) == 0;
}

static bool has_perfmonctl(void)
{
    static const char key[] = "perfmon version";
    static const char value[] = ": 2.0\n";
    char text[128];
    const char *rest = text + strlen(key);

    return sizeof(long) == 8 && runs_on("ia64") &&
           pfmx_read_file_start("/proc/perfmon", text, sizeof text) &&
           strncmp(text, key, strlen(key)) == 0 &&
           strncmp(rest + strspn(rest, " \t"), value, strlen(value)) == 0;
}

static bool has_device(void)
{
    char devices[4096];

    return pfmx_pm2_exists(DEVICE_PATH) || pfmx_pm2_exists("/sys/class/perfmon/perfmonctl") ||
           (pfmx_read_file_start("/proc/devices", devices, sizeof devices) &&
            strstr(devices, " perfmon\n"));
}

static int use_device(struct pfmx_perfmon2_info *info)
{
    int device = pfmx_pm2_open_device();

    if (device < 0) {
        pfmx_pm2_say(&info->reason,
                     "perfmon %u.%u is reached through %s, which cannot be opened: %s.",
                     info->version_major, info->version_minor, DEVICE_PATH, strerror(errno));
        if (errno == ENOENT)
            pfmx_pm2_add(&info->reason, " Make it with mknod: a character device, with perfmon's "
                                        "major number from /proc/devices and minor number 0.");
        if (errno == EACCES)
            pfmx_pm2_add(&info->reason, " Give this user read access to it, or run as root.");
        return -1;
    }
    pfmx_close_quietly(device);
    info->transport = PFMX_PERFMON2_IOCTL;
    pfmx_pm2_say(&info->reason,
                 "perfmon %u.%u, through %s. A program that gets ENOSYS or \"Bad address\" here is "
                 "using the wrong system call number; the kernel is fine.",
                 info->version_major, info->version_minor, DEVICE_PATH);
    return 0;
}

static int use_syscalls(struct pfmx_perfmon2_info *info, uint64_t base, const char *source)
{
    if (base < LOWEST_BASE || base > UINT16_MAX)
        return REFUSE(ENOSYS, &info->reason, "%s does not give a usable system call number.",
                      source);
    info->transport = PFMX_PERFMON2_SYSCALLS;
    info->syscall_base = (unsigned)base;
    pfmx_pm2_say(&info->reason, "perfmon %u.%u, through system calls from %u, according to %s.",
                 info->version_major, info->version_minor, info->syscall_base, source);
    return 0;
}

static int find_transport(struct pfmx_perfmon2_info *info)
{
    /* Whoever starts a set-user-ID program must not choose its system calls. */
    const char *chosen = getauxval(AT_SECURE) ? NULL : getenv(BASE_VARIABLE);
    uint64_t base = 0;

    if (pfmx_pm2_read_number(SYSFS "syscall", &base) == 0 || errno != ENOENT)
        return use_syscalls(info, base, SYSFS "syscall");
    if (info->version_major == 2 && info->version_minor >= 6 && has_device())
        return use_device(info);
    if (chosen)
        return use_syscalls(info, pfmx_pm2_parse_number(chosen, &base) ? 0 : base, BASE_VARIABLE);
    base = pfmx_pm2_known_base(info->version_major, info->version_minor);
    if (base)
        return use_syscalls(info, base, "the kernel's release");
    return REFUSE(ENOSYS, &info->reason,
                  "perfmon %u.%u is present, but its system call numbers on this kernel are not "
                  "known. Set %s to the number of pfm_create_context in the kernel's unistd.h.",
                  info->version_major, info->version_minor, BASE_VARIABLE);
}

static bool is_out_of_descriptors(int error)
{
    return error == EMFILE || error == ENFILE;
}

static int examine_without_version(struct pfmx_perfmon2_info *info, int error)
{
    if (is_out_of_descriptors(error) && (pfmx_pm2_exists(SYSFS) || runs_on("ia64")))
        return REFUSE(error, &info->reason,
                      "No file descriptor is left. Raise the limit with `ulimit -n`.");
    if (has_perfmonctl()) {
        info->transport = PFMX_PERFMON2_PERFMONCTL;
        info->version_major = 2;
        info->syscall_base = IA64_PERFMONCTL;
        pfmx_pm2_say(&info->reason, "perfmon 2.0, through perfmonctl.");
        return 0;
    }
    if (pfmx_pm2_exists(SYSFS))
        return REFUSE(ENOSYS, &info->reason, "%s kernel; version file unreadable (%sversion: %s).",
                      pfmx_pm2_exists(SYSFS "pmu_model") ? "perfmon 2.2" : "perfmon2", SYSFS,
                      strerror(error));
    if (!pfmx_pm2_exists("/sys/kernel"))
        return REFUSE(ENOSYS, &info->reason,
                      "sysfs is not mounted, so perfmon2 cannot be found. Mount it on /sys.");
    return REFUSE(ENOSYS, &info->reason,
                  "This kernel has no perfmon2: %sversion does not exist. It was a patch for Linux "
                  "2.6. On later kernels, count with the perf_event backend.",
                  SYSFS);
}

static int examine(struct pfmx_perfmon2_info *info)
{
    unsigned major;
    unsigned minor;
    char text[16];

    if (!pfmx_read_file_start(SYSFS "version", text, sizeof text))
        return examine_without_version(info, errno);
    if (!parse_version(text, &major, &minor))
        return REFUSE(ENOSYS, &info->reason, "%sversion does not hold a version number.", SYSFS);
    info->version_major = major;
    info->version_minor = minor;
    if (!is_supported(major, minor))
        return REFUSE(ENOSYS, &info->reason, "perfmon %u.%u is not a supported version.", major,
                      minor);
    if (runs_on("sparc") || runs_on("cray"))
        return REFUSE(ENOSYS, &info->reason,
                      "perfmon2's layouts on SPARC and Cray X2 are not supported.");
    return find_transport(info);
}

static int probe(struct pfmx_perfmon2_info *info, struct kernel *kernel)
{
    int result;

    memset(info, 0, sizeof *info);
    memset(kernel, 0, sizeof *kernel);
    result = examine(info);
    if (result == 0) {
        kernel->transport = (uint8_t)info->transport;
        kernel->generation = (uint8_t)generation_of(info);
        kernel->syscall_base = (uint16_t)info->syscall_base;
    }
    /* A lack of descriptors says nothing of the kernel, and open contexts must go on working. */
    if (result == 0 || !is_out_of_descriptors(errno))
        atomic_store(&proved_kernel, *kernel);
    return result;
}

int pfmx_perfmon2_probe(struct pfmx_perfmon2_info *info)
{
    struct kernel kernel;

    return info ? probe(info, &kernel) : fail(EFAULT);
}

/* A failure is not remembered: sysfs may yet be mounted, or the device node made. */
int pfmx_pm2_kernel(struct kernel *kernel)
{
    struct pfmx_perfmon2_info info;

    *kernel = atomic_load(&proved_kernel);
    return kernel->transport == PFMX_PERFMON2_UNAVAILABLE ? probe(&info, kernel) : 0;
}
