/* What the export formats share. */
#ifndef PFMX_EXPORT_EXPORT_H
#define PFMX_EXPORT_EXPORT_H

#include "core/report.h"

#include <perfmon/pfmx_export.h>

struct exporter {
    const struct pfmx_export *how;
    struct request request;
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

/* The name in Linux of a PMU that is one of several in its processor; empty for the others. */
struct span pfmx_hybrid_name(const struct pfmx_pmu *pmu);

/* Whether the text is a C identifier. */
bool pfmx_is_identifier(const char *text);

/* The format cannot express one of the caller's events, or the set (NO_EVENT). */
static inline enum pfmx_status inexpressible(struct exporter *x, unsigned event, const char *why)
{
    return pfmx_refuse(&x->request, PFMX_E_UNSUPPORTED, event, why, x->error);
}

static inline enum pfmx_status bad_setting(struct exporter *x, const char *why)
{
    return pfmx_refuse(NULL, PFMX_E_ARGUMENT, NO_EVENT, why, x->error);
}

static inline void add_hex_after(struct text *text, const char *before, uint64_t value)
{
    pfmx_text_add(text, before);
    pfmx_text_add(text, "0x");
    pfmx_text_hex(text, value);
}

#endif
