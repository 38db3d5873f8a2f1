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

    /* For a format that gives registers: the part at hand. */
    struct target target;
    const struct pfmx_config *config;
    uint32_t parts; /* those in use, as bits */
    size_t own;     /* the core type in use, or else the first part */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared */
#define FOR_EACH_MEMBER(member, x)                                                                 \
    for (const struct pfmx_member *member = (x)->request->members;                                 \
         member < (x)->request->members + (x)->request->count; member++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes each part that is in use the one at hand, in turn. */
#define FOR_EACH_PART(x)                                                                           \
    for (uint32_t rest = (x)->parts; rest && (pfmx_take_part(x, lowest_bit(rest)), true);          \
         rest &= rest - 1)

/* The steps that program the counters. */
enum step {
    STEP_STOP,
    STEP_LOAD, /* the counters' first values, and the clearing of their overflow bits */
    STEP_START
};

enum write_kind {
    WRITE_VALUE,
    SET_BITS, /* and keep the register's others */
    CLEAR_BITS
};

typedef void write_printer(struct exporter *x, enum write_kind kind,
                           const struct pfmx_register *reg);

/* Hand a step's writes to a format, in a safe order, for all of `parts`. */
void pfmx_print_step(struct exporter *x, enum step step, write_printer *print);

bool pfmx_has_only_msrs(const struct target *target);

/* Whether those writes would also stop the counters that are reserved or unavailable. */
bool pfmx_would_stop_others(const struct target *target);

/* Whether the part at hand is a unit whose counters cannot be written. */
bool pfmx_is_read_only(const struct exporter *x);

/* Each writes nothing if it refuses. */
enum pfmx_status pfmx_export_perf(struct exporter *x);
enum pfmx_status pfmx_export_wrmsr(struct exporter *x);
enum pfmx_status pfmx_export_c(struct exporter *x);

/* Set `parts` and `own`, and take that part, unless the members count on several core types. */
enum pfmx_status pfmx_find_parts(struct exporter *x);

/* Set the target and the config. */
void pfmx_take_part(struct exporter *x, size_t part);

/* Take a member's part, which must have registers. Returns the member's index in the config. */
size_t pfmx_take_member(struct exporter *x, const struct pfmx_member *member);

/* Refuse an event that its registers would not count as it was asked for. */
enum pfmx_status pfmx_check_registers(struct exporter *x);

/* A member's IS_ flags if its PMU is of the family `wired`; else 0. */
uint64_t pfmx_wired_flags(const struct exporter *x, const struct pfmx_member *member);

/* Whether an event of the config is a top-down field. */
bool pfmx_is_field(const struct exporter *x, size_t event);

/* Whether it has a counter, which an event that stands for IBS has not. */
bool pfmx_has_counter(const struct exporter *x, size_t event);

/* The bits of its counter; 0 if it has none, or they are not known. */
unsigned pfmx_width_of(const struct exporter *x, size_t event);

/* Whether the part at hand has energy counters, whose registers are not in perf's scale. */
bool pfmx_counts_energy(const struct exporter *x);

/* Add a scale as a whole number, or as a fraction with `over` between its two numbers. */
void pfmx_add_scale(struct text *text, double scale, const char *over);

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
