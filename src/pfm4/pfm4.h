/* What the files of the drop-in libpfm.so.4 share. */
#ifndef PFMX_PFM4_PFM4_H
#define PFMX_PFM4_PFM4_H

#include <libpfm4/perfmon/pfmlib_perf_event.h>
#include <perfmon/pfmx_host.h>

#include "base/event.h"
#include "core/choice.h"
#include "pfm4/tables.h"

#pragma GCC visibility push(hidden)

/* pmus.c */

#define DEVICES_FOLDER "/sys/bus/event_source/devices"

/* Only pfm_initialize and pfm_terminate change it. */
struct pfm4_state {
    bool ready;
    bool encodes_inactive, forced; /* by LIBPFM_ENCODE_INACTIVE and LIBPFM_FORCE_PMU */
    /* The first core PMU has no such level, and so perf's events have none. */
    bool lacks_hypervisor;
    bool is_hybrid;   /* the machine has several core types, even if only one is present */
    FILE *log;        /* or NULL */
    char *disabled;   /* LIBPFM_DISABLED_PMUS, or NULL */
    const char *root; /* the folder that has /sys */
    struct pfmx_cpu cpu;
    struct pfm4_host host;
    /* The present PMUs in the order of look-up. The host's units come after `core_count`. */
    unsigned count, core_count;
    const struct pfm4_pmu *present[PFMX_MAX_MATCHES + 3];
    uint16_t ids[PFMX_MAX_MATCHES + 3];
};

extern struct pfm4_state pfm4_state;

/* pfm_initialize, for a machine with this processor, or the caller's if it is NULL. */
pfm_err_t pfm4_initialize(const struct pfmx_cpu *cpu, const char *root);

/* NULL if the id is unused. */
const struct pfm4_pmu *pfm4_pmu_with_id(unsigned id);
pfm_pmu_t pfm4_id_of(const struct pfm4_pmu *pmu);
bool pfm4_exists(const struct pfm4_pmu *pmu);
bool pfm4_is_present(const struct pfm4_pmu *pmu);

/* The PMU that a prefix reaches, or NULL. It moves the cursor past the name. */
const struct pfm4_pmu *pfm4_match_pmu(const char **cursor, const char *last);

/* perf_event_attr's type for a PMU with TABLE_TYPED_BY_SYSFS. False if it is not known. */
bool pfm4_find_type(const struct pfm4_pmu *pmu, uint32_t *type);

/* Whether a caller's struct, whose `size` member says `claimed`, is acceptable. */
static inline bool is_sized(const void *object, size_t claimed, size_t own)
{
    for (size_t i = own; i < claimed; i++)
        if (((const char *)object)[i])
            return false;
    return claimed == 0 || claimed >= own;
}

/* sysfs.c */

/* The same from sysfs alone, which is read once for each PMU. */
bool pfm4_read_type(const struct pfm4_pmu *pmu, uint32_t *type);
void pfm4_forget_types(void);

/* The PMUs of all the machine's cores, whichever of them the caller may run on. */
size_t pfm4_detect(const struct pfmx_cpu *cpu, const char *root, struct pfmx_match *matches);

/* Whether Linux shows an event of this name for the core PMU. */
bool pfm4_kernel_has(const char *event);

/* tracepoints.c: the subsystems, or the tracepoints of one. Each list is read once, and kept. */

#define SUBSYSTEMS NOT_FOUND

unsigned pfm4_trace_count(unsigned subsystem);
const char *pfm4_trace_name(unsigned subsystem, unsigned position);
unsigned pfm4_match_trace(unsigned subsystem, const char **cursor);
bool pfm4_read_trace_id(unsigned subsystem, unsigned tracepoint, uint64_t *id);

/* parse.c */

extern const struct dialect_pools pfm4_pools;

/* Where an event's masks are looked up. */
enum source {
    FROM_DIALECT,
    FROM_ENGINE,
    FROM_TRACEFS
};

struct request {
    const struct pfm4_pmu *pmu;
    const struct pfm4_table *table;
    pfm_os_t os;
    unsigned row;   /* the event as it is listed */
    unsigned rules; /* the row that has its modifiers and its code */
    enum source source;
    uint64_t allowed, given, set; /* places; those that are set have a value other than 0 */
    uint64_t values[PLACE_COUNT]; /* of those that are set */
    bool has_two_values;          /* of one modifier */
    bool has_vendor_mask;         /* one that the dialect lacks */
    pfm_err_t refusal;            /* the first that pfm_find_event overlooks */
    struct event event;           /* it has the masks, unless they are from the dialect */
    struct choice choice;
};

/* The places of the modifiers that an event has in a layer. */
static inline uint64_t modifiers_of(const struct pfm4_table *table, const struct term_row *term,
                                    pfm_os_t os)
{
    const uint64_t levels = PLACE(KERNEL) | PLACE(USER) | PLACE(HYPERVISOR);
    uint64_t places = pfm4_values[term->modifiers];

    if (os == PFM_OS_NONE)
        return places & ~PERF_PLACES;
    if (table->traits & TABLE_TRACEPOINTS && pfm4_state.lacks_hypervisor)
        places &= ~PLACE(PERF_H);
    return places & ~levels & (os == PFM_OS_PERF_EVENT ? ~EXTENDED_PLACES : UINT64_MAX);
}

static inline int index_of(const struct pfm4_pmu *pmu, unsigned row)
{
    return (int)((unsigned)(pmu - pfm4_pmus) << PFM4_ROW_BITS | row);
}

/* Whether a row is one of its PMU's events on this machine. */
static inline bool is_listed(const struct term_row *term)
{
    return !(term->own.traits & NAME_UNLISTED) &&
           (!(term->own.traits & NAME_OPTIONAL) ||
            pfm4_kernel_has(pfm4_names + term->own.name.offset));
}

static inline uint64_t value_at(const struct request *request, unsigned place)
{
    return request->set & BIT64(place) ? request->values[place] : 0;
}

static inline void set_value(struct request *request, unsigned place, uint64_t value)
{
    request->values[place] = value;
    request->set = (request->set & ~BIT64(place)) | (uint64_t)(value != 0) << place;
}

/* Find the event and read its attributes. */
pfm_err_t pfm4_parse(struct request *request, const char *text, pfm_os_t os);

/* value.c */

struct value {
    uint64_t config, config1;
    uint64_t claimed; /* the bits of config1 that are in use */
    uint32_t type;
};

/* Apply masks, defaults and the PMU's modifiers but the levels. */
pfm_err_t pfm4_evaluate(struct request *request, struct value *value);

/* Give the modifiers that were not named the values that they have in `config`. */
void pfm4_take_presets(struct request *request, uint64_t config);

/* spell.c: the fstr of an evaluated request, from malloc. */
char *pfm4_spell(const struct request *request);

#pragma GCC visibility pop

#endif
