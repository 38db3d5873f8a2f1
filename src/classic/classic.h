/* What the files of the libpfm 3.10 API share. */
#ifndef PFMX_CLASSIC_CLASSIC_H
#define PFMX_CLASSIC_CLASSIC_H

#include <perfmon/pfmlib.h>
#include <perfmon/pfmx_host.h>

#include "core/fit.h"
#include "core/parse.h"
#include "core/resolve.h"

#include <stdatomic.h>

#ifdef _WIN32
#define flockfile     _lock_file
#define funlockfile   _unlock_file
#define secure_getenv getenv /* Windows has no set-user-ID programs */
#endif

/*
 * The API's one PMU. A selection never changes and is never freed, so a call that has read the
 * current one is safe from a pfm_force_pmu in another thread.
 */
struct selection {
    const struct pfmx_pmu *pmu;    /* the kept table, which no caller may get hold of */
    const struct pfmx_pmu *native; /* the same PMU as the native API knows it */
    uint32_t counters;             /* the PMDs that count */
    unsigned counter_count, event_count;
    uint32_t vanished; /* the rows that this processor lacks; descriptors skip them */
    struct pfmx_options options;
    struct pfmx_cpu cpu;
    const struct selection *older;
};

#pragma GCC visibility push(hidden)
extern _Atomic(const struct selection *) pfmx_classic_selection;
/* Where verbose lines go; NULL while they are off. */
extern _Atomic(FILE *) pfmx_classic_log;
#pragma GCC visibility pop

/* NULL before initialisation. */
static inline const struct selection *current_selection(void)
{
    return atomic_load_explicit(&pfmx_classic_selection, memory_order_acquire);
}

/* The PMU that pfm_force_pmu takes for a type, or NULL. */
const struct pfmx_pmu *pfmx_classic_pmu(int type);

/* The API's structs have no room for the events of some PMUs, whose tables then give no type. */
static inline bool is_offered(const struct pfmx_pmu *pmu)
{
    return pmu->classic.type != PFMLIB_UNKNOWN_PMU;
}

/* The descriptor must be below the selection's event count. */
static inline unsigned row_of_descriptor(const struct selection *selection, unsigned descriptor)
{
    FOR_EACH_BIT(row, selection->vanished) {
        descriptor += row <= descriptor;
    }
    return descriptor;
}

/* Check a caller's event as dispatch does, and convert it. Repeated masks are dropped. */
static inline int import_event(const struct selection *selection, const pfmlib_event_t *classic,
                               struct event *restrict event)
{
    if (classic->event >= selection->event_count)
        return PFMLIB_ERR_INVAL;

    unsigned index = row_of_descriptor(selection, classic->event);
    const struct event_row *row = event_row(selection->pmu, index);

    if (classic->num_masks > PFMLIB_MAX_MASKS_PER_EVENT ||
        classic->num_masks < ((row->traits & ROW_NEEDS_MASK) != 0))
        return PFMLIB_ERR_UMASK;
    clear_event(event);
    event->index = (uint16_t)index;
    for (unsigned i = 0; i < classic->num_masks; i++) {
        if (classic->unit_masks[i] >= row->mask_count)
            return PFMLIB_ERR_UMASK;
        pfmx_add_mask(event, classic->unit_masks[i]);
    }
    return PFMLIB_SUCCESS;
}

/* One call of pfm_dispatch_events. */
struct dispatch {
    const struct selection *selection;
    const void *model_in;
    void *model_out;
    unsigned count;
    struct pfmx_options options;
    struct event events[PFMX_MAX_EVENTS];
};

/* Turn model parameters into modifiers and options. */
int pfmx_classic_intel_params(struct dispatch *dispatch);
int pfmx_classic_amd_params(struct dispatch *dispatch);
int pfmx_classic_itanium_params(struct dispatch *dispatch);

/* Write the model output of a dispatch that succeeded. AMD's also reorders the PMCs. */
void pfmx_classic_amd_output(const struct dispatch *dispatch, struct pfmx_config *config);
void pfmx_classic_itanium_output(const struct dispatch *dispatch, const struct pfmx_config *config);

void pfmx_classic_log_selection(FILE *log, const struct selection *selection);
void pfmx_classic_log_dispatch(FILE *log, const struct dispatch *dispatch, const struct job *job,
                               const struct pfmx_config *config);

/* A description from malloc. */
int pfmx_classic_description(unsigned description, char **text);

#endif
