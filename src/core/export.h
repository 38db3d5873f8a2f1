/* What the export formats share. */
#ifndef PFMX_CORE_EXPORT_H
#define PFMX_CORE_EXPORT_H

#include "core/report.h"

#include <perfmon/pfmx_export.h>

struct exporter {
    const struct pfmx_export *how;
    const struct pfmx_event *events;
    struct target target;
    struct pfmx_config config;
    struct text text;
    unsigned blamed; /* after a fault: an event, or NO_EVENT */
};

/* Each writes nothing if it returns a fault. */
enum fault pfmx_export_perf(struct exporter *x);
enum fault pfmx_export_wrmsr(struct exporter *x);
enum fault pfmx_export_c(struct exporter *x);

/* Add an event's canonical spelling, which has no quote, backslash or newline. */
void pfmx_export_event_name(struct exporter *x, unsigned event);

/* The name in Linux of a PMU that is one of several in its processor; empty for the others. */
struct span pfmx_hybrid_name(const struct pfmx_pmu *pmu);

/* Whether the text is a C identifier. */
bool pfmx_is_identifier(const char *text);

static inline enum fault blame_exported(struct exporter *x, unsigned event, enum fault fault)
{
    x->blamed = event;
    return fault;
}

static inline void add_hex_after(struct text *text, const char *before, uint64_t value)
{
    pfmx_text_add(text, before);
    pfmx_text_add(text, "0x");
    pfmx_text_hex(text, value);
}

#endif
