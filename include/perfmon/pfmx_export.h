/*
 * Write a request, or a set of events, in the form that another tool takes.
 * As in pfmx.h, nothing here keeps state, allocates or prints.
 */
#ifndef PERFMON_PFMX_EXPORT_H
#define PERFMON_PFMX_EXPORT_H

#include <perfmon/pfmx_request.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum pfmx_format {
    PFMX_FORMAT_PERF,  /* the argument of perf's -e, with no newline */
    PFMX_FORMAT_WRMSR, /* shell lines that start the counters with msr-tools' wrmsr */
    PFMX_FORMAT_C      /* a C header of registers or, under Linux's rules, of attrs alone */
};

/* Zero gives each setting its default. Those of other formats are not read. */
struct pfmx_export {
    enum pfmx_format format;

    bool group; /* perf, with pfmx_export: the events are one group */
    /* perf: the PMU's folder in /sys/bus/event_source/devices; a unit's only if it is the one part
     */
    const char *linux_name;

    bool has_cpu; /* wrmsr: without it, CPU 0; or, on a hybrid, the shell variable CPU */
    uint32_t cpu;

    const char *prefix; /* C: what the macros' names start with; by default as PFMX_SKL */
    uint32_t reserved_words[8];
};

/*
 * Encode a request as pfmx_request_encode does, and write the result, with the events that pfmx
 * adds. What the format cannot express is PFMX_E_UNSUPPORTED. Labels and the settings of perf
 * record are taken from the request's text.
 *
 * For perf every part must have Linux's rules, and for wrmsr the hardware's, or else the result is
 * PFMX_E_OPTION. Only perf's format takes members on several core types; each takes units beside
 * the cores. For wrmsr a unit must be in MSR space and, if it has several boxes, name one.
 *
 * *length, unless NULL, gets the text's length without the terminator. If that is `size` or more,
 * the result is PFMX_E_LIMIT, *length is set all the same, and the buffer gets an empty string.
 * `buffer` may be NULL if `size` is 0.
 */
enum pfmx_status pfmx_export_request(struct pfmx_request *request, const struct pfmx_export *how,
                                     char *buffer, size_t size, size_t *length,
                                     struct pfmx_request_error *error);

/*
 * The same for up to PFMX_MAX_EVENTS parsed events of one PMU, which are one set. For perf Linux's
 * rules hold whatever `options` says, and the events are lone ones unless `group` is set.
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
