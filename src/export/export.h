/* What the export formats share. */
#ifndef PFMX_EXPORT_EXPORT_H
#define PFMX_EXPORT_EXPORT_H

#include "core/report.h"

#include <perfmon/pfmx_export.h>

struct exporter {
    const struct pfmx_export *how;
    const struct pfmx_request *request; /* encoded */
    struct pfmx_request_error *error;
    struct text text;

    /* For a format that takes one PMU: event i of the config is then member i. */
    struct target target;
    const struct pfmx_config *config;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared */
#define FOR_EACH_MEMBER(member, x)                                                                 \
    for (const struct pfmx_member *member = (x)->request->members;                                 \
         member < (x)->request->members + (x)->request->count; member++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each writes nothing if it refuses. */
enum pfmx_status pfmx_export_perf(struct exporter *x);
enum pfmx_status pfmx_export_wrmsr(struct exporter *x);
enum pfmx_status pfmx_export_c(struct exporter *x);

/* Set the target and the config, unless the members count on several PMUs. */
enum pfmx_status pfmx_take_one_pmu(struct exporter *x);

/* Refuse an event that the config's registers would not count as it was asked for. */
enum pfmx_status pfmx_check_registers(const struct exporter *x);

/* Whether a member is a top-down field, by a config that has registers. */
bool pfmx_is_field(const struct exporter *x, size_t member);

/* Whether an earlier PMD is the same register, as those of top-down fields are. */
bool pfmx_is_repeated(const struct pfmx_register *first, const struct pfmx_register *reg);

/* Add a member's canonical spelling, which has no quote, backslash or newline. */
void pfmx_export_event_name(struct exporter *x, const struct pfmx_member *member);

/* Its length is 0 if it has none. */
struct span pfmx_label_of(const struct exporter *x, const struct pfmx_member *member);

/* Whether a member is the next of the group of the one before it. */
bool pfmx_continues_group(const struct exporter *x, const struct pfmx_member *member);

/* The folder of a PMU that is one of several in its processor; NULL for the others. */
const char *pfmx_hybrid_name(const struct target *target);

/* Whether the text is a C identifier. */
bool pfmx_is_identifier(const char *text);

/* Refuse a member, or the whole request (NULL). */
enum pfmx_status pfmx_refuse_export(const struct exporter *x, enum pfmx_status status,
                                    const struct pfmx_member *member, const char *why);

/* The same for what is beyond the format. */
static inline enum pfmx_status pfmx_inexpressible(const struct exporter *x,
                                                  const struct pfmx_member *member, const char *why)
{
    return pfmx_refuse_export(x, PFMX_E_UNSUPPORTED, member, why);
}

/* The same for a member of `how`. */
static inline enum pfmx_status pfmx_bad_setting(const struct exporter *x, const char *why)
{
    return pfmx_refuse_export(x, PFMX_E_ARGUMENT, NULL, why);
}

/* Add `before`, then 0x and the value. */
void pfmx_add_hex_after(struct text *text, const char *before, uint64_t value);

#endif
