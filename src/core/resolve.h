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
};

enum fault pfmx_resolve(const struct target *target, const struct pfmx_event *event,
                        struct resolved *out);

/* The first step of pfmx_resolve: the event with its masks, before any modifier. */
enum fault pfmx_combine_masks(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                              struct resolved *out);

/* The same step for an event given by number. */
enum fault pfmx_resolve_number(const struct pfmx_pmu *pmu, uint64_t config, struct resolved *out);

/* Whether an event that a caller built is within the PMU's tables. */
bool pfmx_event_is_sound(const struct pfmx_pmu *pmu, const struct pfmx_event *event);

/* The levels that an event with these flags counts at. */
unsigned pfmx_event_levels(const struct target *target, const struct pfmx_event *event,
                           uint32_t flags);

static inline void adopt_definition(struct resolved *out, const struct definition *definition)
{
    out->select = definition->select;
    out->extra = definition->extra;
    out->definition = definition;
    out->counters = definition->counters;
    out->flags = definition->flags;
    out->precise_counters = definition->intel.precise;
    out->distributed_counters = definition->intel.distributed;
    out->routes = definition->routes;
    out->route_count = definition->route_count;
}

/* Keep only the counters that also suit another definition. */
static inline void narrow_counters(struct resolved *out, const struct definition *definition)
{
    out->counters &= definition->counters;
    out->precise_counters &= definition->intel.precise;
    out->distributed_counters &= definition->intel.distributed;
}

#endif
