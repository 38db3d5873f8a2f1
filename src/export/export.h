/* What the export formats share. */
#ifndef PFMX_EXPORT_EXPORT_H
#define PFMX_EXPORT_EXPORT_H

#include "core/report.h"

#include <perfmon/pfmx_export.h>

struct exporter {
    const struct pfmx_export *how;
    const struct pfmx_event *events; /* the caller's */
    size_t count;
    struct pfmx_error *error;
    struct target target;
    struct pfmx_config config;
    struct text text;
};

/* Each writes nothing if it refuses. */
enum pfmx_status pfmx_export_perf(struct exporter *x);
enum pfmx_status pfmx_export_wrmsr(struct exporter *x);
enum pfmx_status pfmx_export_c(struct exporter *x);

/* Refuse a guest-only or host-only event whose registers would count both. */
enum pfmx_status pfmx_check_guest_bits(struct exporter *x);

/*
 * Add an event's canonical spelling, which has no quote, backslash or newline. One that pfmx
 * added goes by its code.
 */
void pfmx_export_event_name(struct exporter *x, unsigned event);

/* The folder of a PMU that is one of several in its processor; NULL for the others. */
const char *pfmx_hybrid_name(const struct pfmx_pmu *pmu);

/* Whether the text is a C identifier. */
bool pfmx_is_identifier(const char *text);

/* Refuse one of the caller's events, or the set (NO_EVENT), as beyond the format. */
enum pfmx_status pfmx_inexpressible(const struct exporter *x, unsigned event, const char *why);

/* Refuse a member of `how`. */
enum pfmx_status pfmx_bad_setting(const struct exporter *x, const char *why);

/* Add `before`, then 0x and the value. */
void pfmx_add_hex_after(struct text *text, const char *before, uint64_t value);

#endif
