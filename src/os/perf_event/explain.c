#include "os/perf_event/explain.h"

#include "core/report.h"
#include "os/perf_event/machine.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Bytes of an event's text that a message quotes. With that, every message fits. */
#define MAX_QUOTED 160

__attribute__((format(printf, 3, 0))) static void
report(struct pfmx_error *error, enum pfmx_status status, const char *format, va_list args)
{
    if (!error)
        return;
    *error = (struct pfmx_error){ .status = status };
    vsnprintf(error->message, sizeof error->message, format, args);
}

enum pfmx_status pfmx_pe_refuse(struct pfmx_error *error, enum pfmx_status status,
                                const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(error, status, format, args);
    va_end(args);
    return status;
}

enum pfmx_status pfmx_pe_fail(struct pfmx_error *error, int cause, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(error, PFMX_E_SYSTEM, format, args);
    va_end(args);
    errno = cause;
    return PFMX_E_SYSTEM;
}

struct span pfmx_pe_event_span(const char *list, unsigned index)
{
    for (; index > 0; index--) {
        list += pfmx_event_length(list);
        list += *list == ',';
    }
    while (is_blank(*list))
        list++;

    struct span span = { list, pfmx_event_length(list) };

    while (span.length > 0 && is_blank(span.start[span.length - 1]))
        span.length--;
    return span;
}

void pfmx_pe_blame(struct pfmx_error *error, const char *list, unsigned index)
{
    if (!error)
        return;

    const struct pfmx_error plain = *error;
    const struct source source = { .text = list };
    struct text text = { error->message, sizeof error->message, 0 };
    struct span span = pfmx_pe_event_span(list, index);

    pfmx_text_event(&text, &source, index, MAX_QUOTED);
    pfmx_text_add(&text, ": ");
    pfmx_text_add(&text, plain.message);
    pfmx_text_finish(&text);
    error->offset = (size_t)(span.start - list);
    error->length = span.length;
    error->culprits = BIT(index);
}

void pfmx_pe_add_hint(struct pfmx_error *error, const char *hint)
{
    if (error && strlen(error->message) + strlen(hint) < sizeof error->message)
        memcpy(error->message + strlen(error->message), hint, strlen(hint) + 1);
}

enum pfmx_status pfmx_pe_explain_no_pmu(struct pfmx_error *error)
{
    struct pfmx_cpu cpu;

    pfmx_cpu_read(&cpu);
    if (cpu.in_virtual_machine)
        return pfmx_pe_fail(error, ENODEV,
                            "this virtual machine has no PMU. Have the hypervisor pass the "
                            "counters through (QEMU with KVM: -cpu host), or use bare metal");
    return pfmx_pe_fail(error, ENODEV,
                        "the kernel shows no core PMU: %s hides it, or its driver is missing. "
                        "See what `dmesg | grep -i -e pmu -e perf` says",
                        cpu.has_leaves ? "the firmware" : "a hypervisor or the firmware");
}

enum pfmx_status pfmx_pe_explain_no_table(const struct pfmx_perf_event_source *source,
                                          struct pfmx_error *error)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_cpu cpu;

    pfmx_cpu_read(&cpu);
    if (pfmx_detect(&cpu, matches) > 1)
        return pfmx_pe_refuse(error, PFMX_E_PMU,
                              "this model has several core types, and which of them the kernel's "
                              "\"%s\" serves is not known. Use a kernel that knows the model, or "
                              "pin the thread to one core type and name its PMU in the request",
                              source->name);
    return pfmx_pe_refuse(error, PFMX_E_PMU, "this build has no table for the kernel's PMU \"%s\"",
                          source->name);
}

static enum pfmx_status explain_denial(const struct group *group, const struct pfmx_perf *perf,
                                       int cause, struct pfmx_error *error)
{
    bool on_cpu = group->flags & PFMX_PERF_EVENT_SYSTEM_WIDE;
    bool any_thread = perf->config & modifier_bits(group->source->match.pmu, MOD_ANY_THREAD);
    int highest = on_cpu || any_thread ? 0 : perf->exclude_kernel ? 2 : 1, paranoid;
    const char *deed = on_cpu                 ? "counting on a whole CPU"
                       : any_thread           ? "counting both threads of a core"
                       : perf->exclude_kernel ? "counting"
                                              : "counting at kernel level";

    /* The kernel's own checks give EACCES; a seccomp filter usually gives EPERM. */
    if (cause == EACCES && pfmx_pe_read_paranoid(&paranoid) && paranoid > highest)
        return pfmx_pe_fail(error, cause,
                            "kernel.perf_event_paranoid is %d, and %s needs %d or less. Run "
                            "`sysctl kernel.perf_event_paranoid=%d`, or run as root",
                            paranoid, deed, highest, highest);
    if (cause == EACCES && !on_cpu && group->target != 0)
        return pfmx_pe_fail(error, cause,
                            "thread %d may not be watched: that takes the right to trace it. Run "
                            "as its user, or as root",
                            group->target);
    return pfmx_pe_fail(error, cause,
                        "%s is denied, probably by a seccomp filter or a security module. In a "
                        "container, allow perf_event_open (Docker: --cap-add PERFMON)",
                        deed);
}

enum pfmx_status pfmx_pe_explain_open(const struct group *group, const char *list, unsigned index,
                                      int cause, struct pfmx_error *error)
{
    const struct pfmx_perf *perf = &group->perfs[index];

    switch (cause) {
    case EACCES:
    case EPERM:
        return explain_denial(group, perf, cause, error);
    case ENOSYS:
        return pfmx_pe_fail(error, cause,
                            "perf_event_open does not exist here. Use a kernel built with "
                            "CONFIG_PERF_EVENTS, outside any sandbox or emulator that hides it");
    case ESRCH:
        return pfmx_pe_fail(error, cause, "there is no thread %d", group->target);
    case EMFILE:
    case ENFILE:
        return pfmx_pe_fail(error, cause,
                            "no file descriptor is left, and each event takes one for each core "
                            "type. Raise the limit with `ulimit -n`");
    case EBUSY:
        return pfmx_pe_fail(error, cause,
                            "another profiler has the PMU to itself. Stop it and try again");
    default:
        break;
    }
    /* Without sysfs, this is the first news that no driver takes raw events. */
    if (cause == ENOENT && !*group->source->cpus)
        return pfmx_pe_explain_no_pmu(error);
    pfmx_pe_fail(error, cause,
                 "the kernel's PMU \"%s\" refuses config %#llx, config1 %#llx (%s). The kernel may "
                 "be older than the processor, or a hypervisor may withhold the feature",
                 group->source->name, (unsigned long long)perf->config,
                 (unsigned long long)perf->config1, strerror(cause));
    pfmx_pe_blame(error, list, index);
    errno = cause;
    return PFMX_E_SYSTEM;
}

enum pfmx_status pfmx_pe_explain_not_counted(uint32_t culprits, bool enabled,
                                             struct pfmx_error *error)
{
    char numbers[PFMX_MAX_EVENTS * sizeof " and 31"];
    struct text text = { numbers, sizeof numbers, 0 };
    unsigned count = count_bits(culprits), listed = 0;

    FOR_EACH_BIT(index, culprits) {
        pfmx_text_separator(&text, listed++, count);
        pfmx_text_decimal(&text, (uint32_t)index);
    }
    pfmx_text_finish(&text);
    pfmx_pe_fail(error, ENODATA, "event%s %s never ran: %s%s", count > 1 ? "s" : "", numbers,
                 enabled ? "the counters were taken, or the target ran only on another core type"
                         : "counting was not started, or the target has not run since",
                 error && enabled && pfmx_pe_watchdog_is_on()
                     ? ". The NMI watchdog holds a counter; " WATCHDOG_REMEDY
                     : "");
    if (error)
        error->culprits = culprits;
    return PFMX_E_SYSTEM;
}
