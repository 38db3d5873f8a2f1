/*
 * The perf_event backend on a real kernel: this is the only process of an emulated arm64 machine.
 * With -icount, QEMU counts instructions exactly. Its argument is the PMU to expect, or "none".
 */
#define _GNU_SOURCE

#include "support/rows.h"

#include <perfmon/pfmx_perf_event.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TURNS = 1000000,
    LOOP = 2 * TURNS, /* instructions */
    SLACK = 1000,     /* for those between a start and a stop */
    NOBODY = 65534,
    QEMU_COUNTERS = 6
};

static unsigned checks, failures;

__attribute__((format(printf, 2, 3))) static void check(bool holds, const char *format, ...)
{
    va_list args;

    fputs(holds ? "ok " : "FAILED ", stdout);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    checks++;
    failures += !holds;
}

static void check_within(const char *what, uint64_t got, uint64_t least, uint64_t most)
{
    check(got >= least && got <= most, "%s: %" PRIu64 ", want %" PRIu64 " to %" PRIu64, what, got,
          least, most);
}

static void spin(uint64_t turns)
{
#ifdef __aarch64__
    __asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(turns) : : "cc");
#else
    (void)turns;
#endif
}

static void loop(void)
{
    spin(TURNS);
}

/* The kernel rotates events at its tick, every 4 ms. An instruction takes 1 ns. */
static void long_loop(void)
{
    spin(100 * TURNS);
}

/* To clear 1 MiB takes the kernel at least one instruction for each 64 bytes. */
static void kernel_work(void)
{
    static char bytes[1 << 20];
    int zero = open("/dev/zero", O_RDONLY);

    if (read(zero, bytes, sizeof bytes) != sizeof bytes)
        abort();
    close(zero);
}

static void loop_in_child(void)
{
    if (fork() == 0) {
        loop();
        _exit(0);
    }
    wait(NULL);
}

static bool succeeds(enum pfmx_status status, const char *events, const struct pfmx_error *error)
{
    if (status)
        check(false, "%s: %s", events, error->message);
    return !status;
}

static bool measure(const struct pfmx_perf_event_request *request, void (*work)(void),
                    struct pfmx_perf_event_count *counts)
{
    struct pfmx_perf_event_context context = { 0 };
    struct pfmx_error error;
    enum pfmx_status status = pfmx_perf_event_open(request, &context, &error);

    if (!status && !(status = pfmx_perf_event_start(&context, &error))) {
        work();
        if (!(status = pfmx_perf_event_stop(&context, &error))) {
            loop();
            status = pfmx_perf_event_read(&context, counts, PFMX_MAX_EVENTS, &error);
        }
    }
    pfmx_perf_event_close(&context);
    return succeeds(status, request->events, &error);
}

static void check_refusal(struct pfmx_perf_event_request request, enum pfmx_status want,
                          const char *words)
{
    struct pfmx_perf_event_context context;
    struct pfmx_error error = { .message = "opened" };

    check(pfmx_perf_event_open(&request, &context, &error) == want && strstr(error.message, words),
          "refusal with \"%s\": %s", words, error.message);
}

static void check_detection(const char *name)
{
    static struct pfmx_perf_event_info info;
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_error error;

    check(pfmx_host_detect(NULL, matches) == 1 && matches[0].pmu == pfmx_pmu_find(name),
          "the host is %s", name);
    if (!succeeds(pfmx_perf_event_probe(&info, &error), "probe", &error))
        return;
    check(info.source_count == 1 && info.sources[0].match.pmu == pfmx_pmu_find(name),
          "the kernel's %s is %s", info.sources[0].name, name);
    check(info.counts_user && info.counts_kernel && info.counts_system_wide, "root counts all");
    check_within("free counters", info.sources[0].free_counters, QEMU_COUNTERS, QEMU_COUNTERS);
}

static void check_counts(void)
{
    static const struct {
        const char *events;
        unsigned flags;
        void (*work)(void);
        uint64_t least, most;
    } rows[] = {
        { "INST_RETIRED", 0, loop, LOOP, LOOP + SLACK },
        { "instructions", 0, loop, LOOP, LOOP + SLACK },
        { "r8", 0, loop, LOOP, LOOP + SLACK },
        { "armv8_pmuv3/event=0x8/u", 0, loop, LOOP, LOOP + SLACK },
        /* QEMU's cycle is a nanosecond, like its instruction. */
        { "CPU_CYCLES", 0, loop, LOOP, LOOP + SLACK },
        /* Only a software increment, which user code cannot make, raises this one. */
        { "SW_INCR", 0, loop, 0, 0 },
        { "INST_RETIRED:k", 0, loop, 1, LOOP / 10 },
        { "INST_RETIRED:u", 0, kernel_work, 1, SLACK },
        { "INST_RETIRED:k", 0, kernel_work, (1 << 20) / 64, UINT32_MAX },
        { "INST_RETIRED:u", 0, loop_in_child, 1, 10 * SLACK },
        { "INST_RETIRED:u", PFMX_PERF_EVENT_INHERIT, loop_in_child, LOOP, LOOP + 10 * SLACK },
        { "INST_RETIRED", PFMX_PERF_EVENT_SYSTEM_WIDE, loop_in_child, LOOP, LOOP + 10 * SLACK },
    };
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];

    FOR_EACH_ROW(row, rows) {
        const struct pfmx_perf_event_request request = { row->events, .flags = row->flags };

        if (measure(&request, row->work, counts))
            check_within(row->events, counts[0].value, row->least, row->most);
    }
}

static void check_group(void)
{
    const struct pfmx_perf_event_request request = {
        .events = "instructions:u,instructions:k,instructions:u:k,r8,r8,r8,cycles",
    };
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];

    if (!measure(&request, loop, counts))
        return;
    check_within("user and kernel", counts[0].value + counts[1].value, counts[2].value,
                 counts[2].value);
    check_within("the last of a full group", counts[6].value, LOOP, LOOP + SLACK);
    check_within("enabled", counts[6].enabled, LOOP, LOOP + LOOP / 10);
    check_within("running", counts[6].running, counts[6].enabled, counts[6].enabled);
}

static void check_braces(void)
{
    const struct pfmx_perf_event_request request = {
        .events = "{task-clock,instructions},{cycles,page-faults}:u,armv8_pmuv3/config=8,long/",
    };
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];

    if (!measure(&request, loop, counts))
        return;
    check_within("task-clock", counts[0].value, LOOP, LOOP + LOOP / 10);
    check_within("behind a software leader", counts[1].value, LOOP, LOOP + SLACK);
    check_within("the second group", counts[2].value, LOOP, LOOP + SLACK);
    check_within("page-faults", counts[3].value, 0, 2);
    check_within("long", counts[4].value, LOOP, LOOP + SLACK);
    /* Neither core has the feature, and before 6.8 Linux would drop the term. */
    check_refusal((struct pfmx_perf_event_request){ .events = "armv8_pmuv3/config=8,threshold=2/" },
                  PFMX_E_UNSUPPORTED, "threshold");
}

/* The kernel takes the first attr that Linux had, and one larger than its own. */
static void check_attr_sizes(void)
{
    static const size_t sizes[] = { PERF_ATTR_SIZE_VER0, sizeof(struct perf_event_attr), 512 };

    FOR_EACH_ROW(size, sizes) {
        struct perf_event_attr attrs[8];
        struct pfmx_error error;
        uint64_t count = 0;

        memset(attrs, 0xff, sizeof attrs);
        if (!succeeds(pfmx_perf_event_fill(NULL, "instructions", NULL, attrs, *size, &error),
                      "fill", &error))
            continue;

        int fd = (int)syscall(SYS_perf_event_open, attrs, 0L, -1L, -1L, 0L);

        loop();
        check(read(fd, &count, sizeof count) == sizeof count, "an attr of %zu bytes", *size);
        check_within("its count", count, LOOP, LOOP + SLACK);
        close(fd);
    }
}

static void check_multiplexing(void)
{
    struct pfmx_perf_event_request request = { .events = "r8,r8,r8,r8,r8,r8,r8" };
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];

    /* The kernel opens this group, as it overlooks the stopped leader, and then never runs it. */
    check_refusal(request, PFMX_E_NO_ASSIGNMENT, "do not run as one group");
    request.events = "r8,r8,r8,r8,r8,r8,r8,r8,r8";
    check_refusal(request, PFMX_E_NO_ASSIGNMENT, "do not run as one group");
    request.flags = PFMX_PERF_EVENT_MULTIPLEX;
    if (!measure(&request, long_loop, counts))
        return;
    for (int i = 0; i < 9; i += 4) {
        check_within("share of six in nine", 100 * counts[i].running / counts[i].enabled, 55, 78);
        check_within("estimate", counts[i].estimate, UINT64_C(98) * LOOP, UINT64_C(102) * LOOP);
    }
}

static void check_never_ran(void)
{
    const struct pfmx_perf_event_request hog = { "r8,r8,r8,r8,r8,r8",
                                                 .flags = PFMX_PERF_EVENT_SYSTEM_WIDE };
    const struct pfmx_perf_event_request request = { .events = "instructions" };
    struct pfmx_perf_event_context first = { 0 }, second = { 0 };
    struct pfmx_perf_event_count count = { 0 };
    struct pfmx_error error = { .message = "" };

    /* The events would take turns only some milliseconds after the second start. */
    pfmx_perf_event_open(&hog, &first, NULL);
    pfmx_perf_event_open(&request, &second, NULL);
    check(pfmx_perf_event_read(&second, &count, 1, &error) && count.value == PFMX_NOT_COUNTED &&
              strstr(error.message, "not started"),
          "unstarted: %s", error.message);
    pfmx_perf_event_start(&first, NULL);
    pfmx_perf_event_start(&second, NULL);
    check(pfmx_perf_event_read(&second, &count, 1, &error) && count.value == PFMX_NOT_COUNTED &&
              strstr(error.message, "counters were taken"),
          "starved: %s", error.message);
    pfmx_perf_event_close(&first);
    pfmx_perf_event_close(&second);
}

static void set_paranoid(int level)
{
    FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "w");

    if (!file || fprintf(file, "%d", level) < 0 || fclose(file))
        abort();
}

static void become(uid_t user)
{
    if (seteuid(user))
        abort();
}

static void check_rights(void)
{
    const struct pfmx_perf_event_request user = { .events = "instructions" };
    struct pfmx_perf_event_count counts[PFMX_MAX_EVENTS];

    /* Level 3, which forbids all, is Debian's own. */
    set_paranoid(3);
    become(NOBODY);
    check_refusal(user, PFMX_E_SYSTEM, "paranoid is 3, and counting needs 2");
    become(0);
    set_paranoid(2);
    become(NOBODY);
    if (measure(&user, loop, counts))
        check_within("without privilege", counts[0].value, LOOP, LOOP + SLACK);
    check_refusal((struct pfmx_perf_event_request){ .events = "cycles:k" }, PFMX_E_SYSTEM,
                  "kernel level needs 1");
    check_refusal(
        (struct pfmx_perf_event_request){ "cycles", .flags = PFMX_PERF_EVENT_SYSTEM_WIDE },
        PFMX_E_SYSTEM, "whole CPU needs 0");
    check_refusal((struct pfmx_perf_event_request){ "cycles", .target = 2 }, PFMX_E_SYSTEM,
                  "thread 2 may not be watched");
    become(0);
    check_refusal((struct pfmx_perf_event_request){ "cycles", .target = 30000 }, PFMX_E_SYSTEM,
                  "no thread 30000");
}

/* Run a program, check its status and that it prints `words`, and return its output. */
static const char *run(char *const *command, int want, const char *words)
{
    static char output[4096];
    int file = open("/output", O_RDWR | O_CREAT | O_TRUNC, 0600), status;

    if (fork() == 0) {
        dup2(file, STDOUT_FILENO);
        dup2(file, STDERR_FILENO);
        execv(command[0], command);
        _exit(127);
    }
    wait(&status);

    ssize_t length = pread(file, output, sizeof output - 1, 0);

    output[length > 0 ? length - 1 : 0] = '\0';
    close(file);
    check(WIFEXITED(status) && WEXITSTATUS(status) == want && strstr(output, words), "%s: %s",
          command[0], output);
    return output;
}

#define COMMAND(...) ((char *const[]){ __VA_ARGS__, NULL })

static uint64_t number_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);

    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

static double share_of(const char *output, const char *function)
{
    const char *line = strstr(output, function);

    while (line && line > output && line[-1] != '\n')
        line--;
    return line ? strtod(line, NULL) : -1;
}

/* The example's two functions run one loop, 30 and 10 million times, of 3 to 12 instructions. */
static void check_profile(char *event, uint64_t least)
{
    const char *output = run(COMMAND("/profile", event), 0, " samples");

    check_within("samples", number_after(output, ""), least, 40 * TURNS * 12 / 100003);
    check_within("per mille in heavy", (uint64_t)(10 * share_of(output, "heavy")), 740, 760);
    check_within("per mille in light", (uint64_t)(10 * share_of(output, "light")), 240, 260);
}

static void check_programs(void)
{
    const char *output = run(COMMAND("/self"), 0, "counted for 100%");

    check_within("self", number_after(output, "cycles, "), 3 * TURNS, 12 * TURNS);
    output = run(COMMAND("/command", "instructions", "/init", "loop"), 7, " instructions");
    check_within("command", number_after(output, ""), LOOP, LOOP + LOOP / 10);
    output = run(COMMAND("/system_wide"), 0, "CPU 0: ");
    check_within("system_wide", number_after(output, "cycles, "), 1, UINT32_MAX);
    check_profile(NULL, 40 * TURNS * 3 / 100003);
    run(COMMAND("/pfmx", "doctor"), 0, "free general counters: 6");
    run(COMMAND("/pfmx", "doctor", "--json"), 0, "\"can_count\": true");
}

/* QEMU counts only instructions and cycles, so the other loops' events must be skipped. */
static void check_verify(void)
{
    const char *output;

    set_paranoid(2);
    /* run() writes there. */
    if (chown("/output", NOBODY, 0))
        abort();
    become(NOBODY);
    output = run(COMMAND("/pfmx", "verify"), 0, "Pass: ");
    become(0);
    /* 500,000 turns of 19 instructions. */
    check_within("verify", number_after(output, "INST_RETIRED: counted "), 9500000,
                 9500000 + SLACK);
    check(strstr(output, "_SPEC: not in the kernel's events/") ||
              strstr(output, "LD_RETIRED: not in the kernel's events/"),
          "verify skips the loads");
    output = run(COMMAND("/planted_pfmx", "verify"), 1, "Mismatch: ");
    check(strstr(output, "INST_RETIRED: counted 0;"), "the loop finds the planted code");
    check(strstr(output, "inst_retired: pfmx has config 0xfe"), "sysfs finds it");
    check(strstr(output, "instructions: counted 0;"), "the generic event finds it");
}

/*
 * Debian's PAPI on the drop-in, with one group. Its work is a loop of 20 million turns, and some
 * page faults. PAPI keeps an event's levels only if they are written with "=".
 */
static void check_papi(const char *pmu)
{
    /* PAPI 7.0 has presets for no later core. */
    bool has_presets = strcmp(pmu, "arm_ac53") == 0;
    const char *output = run(COMMAND("/papi_command_line", "perf::INSTRUCTIONS", "INST_RETIRED",
                                     "INST_RETIRED:u=0:k=1", "INST_RETIRED:u=1:k=1",
                                     has_presets ? "PAPI_TOT_INS" : NULL),
                             0, "Successfully added: INST_RETIRED");
    uint64_t user = number_after(output, "perf::INSTRUCTIONS : ");
    uint64_t kernel = number_after(output, "u=0:k=1 : ");

    check_within("PAPI, by perf's name", user, 20 * TURNS, 1000 * TURNS);
    check_within("by the PMU's name", number_after(output, "INST_RETIRED : "), user, user);
    check_within("in the kernel", kernel, 1, user / 10);
    check_within("at both levels", number_after(output, "u=1:k=1 : "), user + kernel - SLACK,
                 user + kernel + SLACK);
    if (has_presets)
        check_within("by a preset", number_after(output, "PAPI_TOT_INS : "), user, user);
}

static void check_without_pmu(void)
{
    static const char reason[] = "the kernel shows no core PMU";

    run(COMMAND("/self"), 1, reason);
    run(COMMAND("/command", "cycles", "/init", "loop"), 1, reason);
    run(COMMAND("/system_wide"), 1, reason);
    run(COMMAND("/profile"), 1, reason);
    check_profile("task-clock", 40 * TURNS * 3 / 100003);
    run(COMMAND("/pfmx", "doctor"), 0, reason);
    run(COMMAND("/pfmx", "doctor", "--json"), 0, "\"can_count\": false");
    run(COMMAND("/pfmx", "verify"), 3, reason);
}

static void mount_new(const char *type, const char *folder)
{
    mkdir(folder, 0755);
    if (mount(type, folder, type, 0, NULL))
        check(false, "mounting %s: %s", folder, strerror(errno));
}

int main(int argc, char **argv)
{
    /* As a command to be counted, or run by mistake: only a machine's init may power it off. */
    if (getpid() != 1 || argc != 2) {
        loop();
        return 7;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    mount_new("proc", "/proc");
    mount_new("sysfs", "/sys");
    mount_new("devtmpfs", "/dev");
    if (strcmp(argv[1], "none") == 0) {
        check_without_pmu();
    } else {
        check_detection(argv[1]);
        check_counts();
        check_group();
        check_braces();
        check_attr_sizes();
        check_multiplexing();
        check_never_ran();
        check_rights();
        check_programs();
        check_verify();
        check_papi(argv[1]);
    }
    printf("%s: %u checks, %u failed\n", argv[1], checks, failures);
    return reboot(RB_POWER_OFF);
}
