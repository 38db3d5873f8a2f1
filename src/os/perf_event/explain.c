#include "os/perf_event/explain.h"

#include "core/report.h"
#include "os/perf_event/machine.h"
#include "os/perf_event/unit.h"

#include <errno.h>
#include <string.h>

#define COUNTER_SET_REMEDY                                                                         \
    "Run in a logical partition whose activation profile allows the counter sets"

enum pfmx_status pfmx_pe_fail(struct pfmx_error *error, int cause, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    pfmx_vset_error(error, PFMX_E_SYSTEM, format, args);
    va_end(args);
    errno = cause;
    return PFMX_E_SYSTEM;
}

unsigned pfmx_pe_index_at(const char *list, size_t offset)
{
    unsigned index = 0;

    for (size_t end = pfmx_event_length(list); end < offset;
         end += 1 + pfmx_event_length(list + end + 1))
        index += list[end] == ',';
    return index;
}

enum pfmx_status pfmx_pe_blame(enum pfmx_status status, const struct pfmx_request *request,
                               const struct pfmx_member *member, struct pfmx_error *error)
{
    /* An added event stands ahead of those that need it. */
    while (member->encoding.added && member + 1 < request->members + request->count)
        member++;
    if (!error || !request->text || !member->typed.length)
        return status;

    const struct pfmx_error plain = *error;
    const struct pfmx_span typed = member->typed;
    struct text text = { error->message, sizeof error->message, 0 };
    unsigned index = pfmx_pe_index_at(request->text, typed.offset);

    /* With no more of the event than this, every message fits. */
    pfmx_text_typed(&text, (struct span){ request->text + typed.offset, typed.length }, MAX_QUOTED);
    pfmx_text_add(&text, ": ");
    if (plain.remedy)
        error->remedy += (uint32_t)text.length;
    pfmx_text_add(&text, plain.message);
    pfmx_text_finish(&text);
    error->offset = typed.offset;
    error->length = typed.length;
    error->culprits = index < PFMX_MAX_EVENTS ? BIT(index) : 0;
    return status;
}

enum pfmx_status pfmx_pe_explain_no_pmu(struct pfmx_error *error)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_cpu cpu;

    pfmx_cpu_read(&cpu);
    if (cpu.vendor == PFMX_VENDOR_ARM && pfmx_detect(&cpu, matches) &&
        !matches[0].pmu->linux_names) {
        pfmx_pe_fail(error, ENODEV, "Linux has no driver for the PMU of %s",
                     pfmx_names + matches[0].pmu->title);
    } else if (cpu.lacks_counter_sets) {
        pfmx_pe_fail(error, ENODEV,
                     "this system has no counter facility, or may use none of its sets");
        pfmx_add_remedy(error, COUNTER_SET_REMEDY);
    } else if (cpu.in_virtual_machine) {
        pfmx_pe_fail(error, ENODEV, "this virtual machine has no PMU");
        pfmx_add_remedy(error, "Have the hypervisor pass the counters through (QEMU with KVM: "
                               "-cpu host), or use bare metal");
    } else {
        pfmx_pe_fail(error, ENODEV,
                     "the kernel shows no core PMU: %s hides it, or its driver is missing",
                     cpu.has_leaves ? "the firmware" : "a hypervisor or the firmware");
        pfmx_add_remedy(error, "See what `dmesg | grep -i -e pmu -e perf` says");
    }
    return PFMX_E_SYSTEM;
}

enum pfmx_status pfmx_pe_explain_no_table(const struct pfmx_perf_event_source *source,
                                          struct pfmx_error *error)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_cpu cpu;

    pfmx_cpu_read(&cpu);
    if (pfmx_pe_has_fallback_driver(source)) {
        pfmx_set_error(
            error, PFMX_E_PMU,
            "the kernel drives the PMU as ISAv3, which does not know this processor's event codes");
        pfmx_add_remedy(error, "Use a kernel that knows the processor");
        return PFMX_E_PMU;
    }
    if (pfmx_detect(&cpu, matches) <= 1)
        return pfmx_set_error(error, PFMX_E_PMU,
                              "this build has no table for the kernel's PMU \"%s\"", source->name);
    if (cpu.vendor == PFMX_VENDOR_RISCV) {
        pfmx_set_error(error, PFMX_E_PMU,
                       "several cores have these ids, and /proc/cpuinfo has no uarch to part them");
        pfmx_add_remedy(error, "Name the PMU in the request");
        return PFMX_E_PMU;
    }
    pfmx_set_error(error, PFMX_E_PMU,
                   "this model has several core types, and which of them the kernel's \"%s\" "
                   "serves is not known",
                   source->name);
    pfmx_add_remedy(error, "Use a kernel that knows the model, or pin the thread to one core type "
                           "and name its PMU in the request");
    return PFMX_E_PMU;
}

static void explain_denial(const struct group *group, const struct perf_event_attr *attr, int cause,
                           struct pfmx_error *error)
{
    bool on_cpu = group->flags & PFMX_PERF_EVENT_SYSTEM_WIDE;
    bool any_thread = attr->type != PERF_TYPE_SOFTWARE &&
                      attr->config & modifier_bits(group->source->match.pmu, MOD_ANY_THREAD);
    int highest = on_cpu || any_thread ? 0 : attr->exclude_kernel ? 2 : 1, paranoid;
    const char *deed = is_socket_wide(pmu_of(group)) ? "counting outside the cores"
                       : on_cpu                      ? "counting on a whole CPU"
                       : pmu_of(group)->unit         ? "IBS, which also samples the kernel,"
                       : any_thread                  ? "counting both threads of a core"
                       : attr->exclude_kernel        ? "counting"
                                                     : "counting at kernel level";

    /* The kernel's own checks give EACCES; a seccomp filter usually gives EPERM. */
    if (cause == EACCES && pfmx_pe_read_paranoid(&paranoid) && paranoid > highest) {
        pfmx_pe_fail(error, cause, "kernel.perf_event_paranoid is %d, and %s needs %d or less",
                     paranoid, deed, highest);
        pfmx_add_remedy(error, "Run `sysctl kernel.perf_event_paranoid=%d`, or run as root",
                        highest);
    } else if (cause == EACCES && !on_cpu && group->target != 0) {
        pfmx_pe_fail(error, cause, "thread %d may not be watched: that takes the right to trace it",
                     group->target);
        pfmx_add_remedy(error, "Run as its user, or as root");
    } else {
        pfmx_pe_fail(error, cause,
                     "%s is denied, probably by a seccomp filter or a security module", deed);
        pfmx_add_remedy(error, "In a container, allow perf_event_open (Docker: --cap-add PERFMON)");
    }
}

static void explain_refused_attr(const struct group *group, const struct perf_event_attr *attr,
                                 int cause, struct pfmx_error *error)
{
    int most;

    if (cause == EINVAL && attr->freq &&
        pfmx_pe_read_integer("/proc/sys/kernel/perf_event_max_sample_rate", &most) &&
        attr->sample_freq > (uint64_t)most) {
        pfmx_pe_fail(error, cause, "the kernel takes at most %d samples a second", most);
        pfmx_add_remedy(error, "Lower the frequency, or raise kernel.perf_event_max_sample_rate");
        return;
    }
    if (cause == E2BIG) {
        pfmx_pe_fail(error, cause,
                     "this kernel's perf_event_attr has no config3, or the group is "
                     "too large for it to read");
        return;
    }
    pfmx_pe_fail(error, cause, "the kernel's PMU \"%s\" refuses %sconfig %#llx, config1 %#llx (%s)",
                 attr->type == PERF_TYPE_SOFTWARE ? "software" : group->source->name,
                 attr->precise_ip      ? "precise samples of "
                 : attr->sample_period ? "such samples of "
                                       : "",
                 (unsigned long long)attr->config, (unsigned long long)attr->config1,
                 strerror(cause));
    pfmx_add_remedy(error, "The kernel may be older than the processor, or %s",
                    is_socket_wide(pmu_of(group)) ? "this part may lack the counter"
                                                  : "a hypervisor may withhold the feature");
}

enum pfmx_status pfmx_pe_explain_open(const struct group *group, unsigned index, int cause,
                                      struct pfmx_error *error)
{
    const struct perf_event_attr *attr = &group->attrs[index].known;

    switch (cause) {
    case EACCES:
    case EPERM:
        explain_denial(group, attr, cause, error);
        break;
    case ENOSYS:
        pfmx_pe_fail(error, cause, "perf_event_open does not exist here");
        pfmx_add_remedy(error, "Use a kernel built with CONFIG_PERF_EVENTS, outside any sandbox or "
                               "emulator that hides it");
        break;
    case ESRCH:
        pfmx_pe_fail(error, cause, "there is no thread %d", group->target);
        break;
    case EMFILE:
    case ENFILE:
        pfmx_pe_fail(error, cause,
                     "no file descriptor is left, and each event takes one for each %s",
                     is_socket_wide(pmu_of(group)) ? "box of each socket" : "core type");
        pfmx_add_remedy(error, "Raise the limit with `ulimit -n`");
        break;
    case EBUSY:
        pfmx_pe_fail(error, cause, "another profiler has the PMU to itself");
        pfmx_add_remedy(error, "Stop it and try again");
        break;
    default:
        /* Without sysfs, this is the first news that no driver takes raw events. */
        if (cause == ENOENT && attr->type != PERF_TYPE_SOFTWARE && !pmu_of(group)->unit &&
            !*group->source->cpus)
            return pfmx_pe_explain_no_pmu(error);
        if (cause == ENOENT && attr->type != PERF_TYPE_SOFTWARE &&
            group->source->match.cpu.vendor == PFMX_VENDOR_S390) {
            pfmx_pe_fail(error, cause,
                         "this partition is not authorised for the set of counter %llu",
                         (unsigned long long)attr->config);
            pfmx_add_remedy(error, COUNTER_SET_REMEDY);
        } else {
            explain_refused_attr(group, attr, cause, error);
        }
        pfmx_pe_blame(PFMX_E_SYSTEM, group->request, &group->members[index], error);
    }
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
    pfmx_pe_fail(error, ENODATA, "event%s %s never ran: %s", count > 1 ? "s" : "", numbers,
                 enabled ? "the counters were taken, or the target ran only on another core type"
                         : "counting was not started, or the target has not run since");
    if (error && enabled && pfmx_pe_watchdog_is_on())
        pfmx_add_remedy(error, "The NMI watchdog holds a counter; " WATCHDOG_REMEDY);
    errno = ENODATA;
    if (error)
        error->culprits = culprits;
    return PFMX_E_SYSTEM;
}
