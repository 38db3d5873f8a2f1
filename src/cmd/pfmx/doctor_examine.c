/* A backend that was left out is reported as that: the kernel may well have its interface. */
#include "doctor.h"

#include <stdio.h>
#include <string.h>

#if PFMX_WITH_PERF_EVENT
#include <sys/utsname.h>
#endif
#if PFMX_WITH_PERFMON2
#include <perfmon/pfmx_perfmon2.h>
#endif

static void advise(struct diagnosis *diagnosis, const char *step)
{
    diagnosis->steps[diagnosis->step_count++] = step;
}

#if PFMX_WITH_PERF_EVENT

static void take_refusal(struct diagnosis *diagnosis)
{
    struct interface *interface = &diagnosis->interfaces[INTERFACE_PERF_EVENT];
    const char *message = diagnosis->refusal.message;
    size_t remedy = diagnosis->refusal.remedy, length = remedy ? remedy : strlen(message);

    while (remedy && length > 0 && strchr(". ", message[length - 1]))
        length--;
    snprintf(interface->reason, sizeof interface->reason, "%.*s", (int)length, message);
    if (remedy && !diagnosis->can_count)
        advise(diagnosis, message + remedy);
}

static void take_rights(struct diagnosis *diagnosis)
{
    const struct pfmx_perf_event_info *info = &diagnosis->perf_event;
    struct interface *interface = &diagnosis->interfaces[INTERFACE_PERF_EVENT];

    diagnosis->can_count = true;
    snprintf(interface->reason, sizeof interface->reason, "counts %s code, on a thread%s",
             info->counts_kernel ? "user and kernel" : "user",
             info->counts_system_wide ? " or a CPU" : "");
    if (!info->counts_kernel && info->paranoid > 1)
        advise(diagnosis, "To count kernel code, run `sysctl kernel.perf_event_paranoid=1`");
    if (!info->counts_system_wide && info->paranoid > 0)
        advise(diagnosis, "To count on a whole CPU, run `sysctl kernel.perf_event_paranoid=0`");
    if (info->watchdog)
        advise(diagnosis, "The NMI watchdog usually holds a counter. To free it, run "
                          "`sysctl kernel.nmi_watchdog=0`");
}

static void examine_perf_event(struct diagnosis *diagnosis)
{
    struct interface *interface = &diagnosis->interfaces[INTERFACE_PERF_EVENT];
    struct utsname system;

    interface->works =
        pfmx_perf_event_probe(&diagnosis->perf_event, &diagnosis->refusal) == PFMX_OK;
    /* The interface has no version but the kernel's, and that setting proves it is there. */
    if ((interface->works || diagnosis->perf_event.has_paranoid) && uname(&system) == 0)
        snprintf(interface->version, sizeof interface->version, "%s", system.release);
    if (interface->works)
        take_rights(diagnosis);
    else
        take_refusal(diagnosis);
}

#endif

#if PFMX_WITH_PERFMON2

static void examine_perfmon2(struct diagnosis *diagnosis)
{
    struct interface *interface = &diagnosis->interfaces[INTERFACE_PERFMON2];
    struct pfmx_perfmon2_info info;

    interface->works = pfmx_perfmon2_probe(&info) == 0;
    snprintf(interface->reason, sizeof interface->reason, "%s", info.reason.text);
    if (info.version_major)
        snprintf(interface->version, sizeof interface->version, "%u.%u", info.version_major,
                 info.version_minor);
    diagnosis->can_count =
        interface->works && diagnosis->match_count > 0 && !diagnosis->matches[0].no_counters;
}

#endif

void examine_machine(struct diagnosis *diagnosis)
{
    struct interface *interfaces = diagnosis->interfaces;

    diagnosis->match_count = pfmx_host_detect(&diagnosis->cpu, diagnosis->matches);
    interfaces[INTERFACE_PERF_EVENT] =
        (struct interface){ .name = "perf_event", .built = PFMX_WITH_PERF_EVENT };
    interfaces[INTERFACE_PERFMON2] =
        (struct interface){ .name = "perfmon2", .built = PFMX_WITH_PERFMON2 };
    for (size_t i = 0; i < INTERFACE_COUNT; i++)
        if (!interfaces[i].built)
            snprintf(interfaces[i].reason, sizeof interfaces[i].reason, "%s",
                     "left out of this build, so not looked for");
#if PFMX_WITH_PERFMON2
    examine_perfmon2(diagnosis);
#endif
#if PFMX_WITH_PERF_EVENT
    examine_perf_event(diagnosis);
#endif
    if (!diagnosis->can_count && !interfaces[INTERFACE_PERF_EVENT].built)
        advise(diagnosis, "To count on Linux, configure pfmx without --disable-perf-event");
    if (diagnosis->can_count)
        advise(diagnosis, "List this machine's events with `showevtinfo`");
    else
        advise(diagnosis, "Encoding needs no counters: try `pfmx pmus`, then "
                          "`pfmx encode --pmu PMU EVENT...`");
}
