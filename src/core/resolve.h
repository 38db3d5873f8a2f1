/* A parsed event to what it needs of the hardware. */
#ifndef PFMX_CORE_RESOLVE_H
#define PFMX_CORE_RESOLVE_H

#include "core/modifier.h"
#include "core/target.h"

/* Which of host and guest the event is confined to. */
enum {
    ONLY_GUEST = 1,
    ONLY_HOST = 2
};

struct resolved {
    uint64_t select;                     /* the control register, were it on a general counter */
    uint64_t extra;                      /* the value that it claims in a shared register */
    const struct definition *definition; /* of the event or its first mask */
    uint32_t counters;                   /* the legal ones, free or not */
    uint32_t flags;
    uint32_t hidden_counters; /* legal too, on a target that had them */
    uint32_t precise_counters, distributed_counters;
    uint16_t routes;
    uint8_t route_count;
    uint8_t levels, precise, only;
    bool vouched;           /* the vendor lists its very config, so PEBS takes its filters */
    uint16_t gives, wants;  /* markers */
    uint16_t linux_refusal; /* in pfmx_notes */
    uint16_t refusal;       /* likewise, after FAULT_REFUSED */
};

/* The first step of resolving: the event with its masks, before any modifier. */
enum fault pfmx_combine_masks(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                              struct resolved *out);

/* The same step for an event given by number. */
RARE enum fault pfmx_resolve_number(const struct pfmx_pmu *pmu, uint64_t config,
                                    struct resolved *out);

/*
 * Take the counters of the config that modifiers have made. An event with a name keeps its own,
 * unless it has become another listed event.
 */
RARE void pfmx_inherit_counters(const struct pfmx_pmu *pmu, bool by_number, struct resolved *out);

/* Whether the vendor lists an event with just this config, with a name or without. */
RARE bool pfmx_is_listed(const struct pfmx_pmu *pmu, uint64_t config);

/* The row of a code that has a register of its own beside the select, or NULL. */
RARE const struct numbered_route *pfmx_find_numbered(const struct pfmx_pmu *pmu, uint64_t config);

/* Whether an event that a caller built is within the PMU's tables. */
bool pfmx_event_is_sound(const struct pfmx_pmu *pmu, const struct pfmx_event *event);

/* The levels that an event with these flags counts at. */
unsigned pfmx_event_levels(const struct target *target, const struct pfmx_event *event,
                           uint32_t flags);

static inline void adopt_definition(struct resolved *restrict out,
                                    const struct definition *definition)
{
    out->extra = definition->extra;
    out->definition = definition;
    out->counters = definition->counters;
    out->flags = definition->flags;
    out->precise_counters = definition->intel.precise;
    out->distributed_counters = definition->intel.distributed;
    out->routes = definition->routes;
    out->route_count = definition->route_count;
    out->vouched = false;
    out->gives = definition->gives;
    out->wants = definition->wants;
    out->linux_refusal = definition->linux_refusal;
    out->refusal = definition->refusal;
}

static inline void adopt_row(struct resolved *restrict out, const struct mask_row *row)
{
    adopt_definition(out, definition_of(row));
    out->select = select_of(row);
}

/* Definitions with these flags need their family's attention even without a modifier. */
#define REFINED_FLAGS                                                                              \
    (IS_PART | IS_UNCORE | IS_LOAD_LATENCY | IS_SPAN_LIMITED | IS_FIRMWARE | IS_IBS | IS_REPLAY |  \
     IS_PRECISE_STORE | IS_FIXED_IF_PRESENT)

/* The fixed counters that count just what this select does. */
uint32_t pfmx_twin_counters(const struct pfmx_pmu *pmu, uint64_t select);

/* The last step of resolving. `base` is the select register with the event's levels. */
static inline void settle(const struct target *target, uint64_t base, struct resolved *restrict out)
{
    out->hidden_counters = out->counters & ~target->present;
    out->counters &= target->present;
    out->select |= base;
}

enum fault pfmx_resolve(const struct target *target, const struct pfmx_event *event,
                        struct resolved *out);

/* Keep only the counters that also suit another definition. */
static inline void narrow_counters(struct resolved *out, const struct definition *definition)
{
    out->counters &= definition->counters;
    out->precise_counters &= definition->intel.precise;
    out->distributed_counters &= definition->intel.distributed;
}

#endif
