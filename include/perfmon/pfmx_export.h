/*
 * Write an encoded set in the form that another tool takes.
 * As in pfmx.h, nothing here keeps state, allocates or prints.
 */
#ifndef PERFMON_PFMX_EXPORT_H
#define PERFMON_PFMX_EXPORT_H

#include <perfmon/pfmx.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum pfmx_format {
    PFMX_FORMAT_PERF,  /* the argument of perf's -e, with no newline */
    PFMX_FORMAT_WRMSR, /* shell lines that start the counters with msr-tools' wrmsr */
    PFMX_FORMAT_C      /* a C header of constants */
};

/* Zero gives each setting its default. Those of other formats are not read. */
struct pfmx_export {
    enum pfmx_format format;

    bool group;             /* perf: put braces around the events, so that they count together */
    const char *linux_name; /* perf: the PMU's folder under /sys/bus/event_source/devices */

    bool has_cpu; /* wrmsr: without it, CPU 0; or, on a hybrid, the shell variable CPU */
    uint32_t cpu;

    const char *prefix; /* C: what the macros' names start with; by default as PFMX_SKL */
    uint32_t reserved_words[8];
};

/*
 * Encode the events as pfmx_encode_events does, and write the result. What the format cannot
 * express is PFMX_E_UNSUPPORTED. Events that pfmx adds are written too. For perf, load latency's
 * helper leads a group with the event that needs it, whether or not `group` is set.
 *
 * *length, unless NULL, gets the text's length without the terminator. If that is `size` or more,
 * the result is PFMX_E_LIMIT, *length is set all the same, and the buffer gets an empty string.
 * `buffer` may be NULL if `size` is 0.
 */
enum pfmx_status pfmx_export(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                             size_t count, const struct pfmx_options *options,
                             const struct pfmx_export *how, char *buffer, size_t size,
                             size_t *length, struct pfmx_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
