/* A PMU as the options present it. */
#ifndef PFMX_BASE_TARGET_H
#define PFMX_BASE_TARGET_H

#include "base/event.h"

struct target {
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options;  /* never NULL */
    const struct linux_row *linux_rules; /* NULL under the hardware's rules */
    uint64_t select;  /* the select register of an event with `levels`, before its own bits */
    uint32_t present; /* the counters that exist */
    uint32_t usable;  /* those neither reserved nor unavailable */
    uint8_t levels;   /* of an event that names none */
    bool v6;          /* the index into a register's addresses */
    bool ruled;       /* it lacks something that its model has, or Linux's rules hold */
    bool classic;     /* for the libpfm 3.10 API, which allows more in places */
};

/* `options` may be NULL. */
enum fault pfmx_init_target(struct target *target, const struct pfmx_pmu *pmu,
                            const struct pfmx_options *options);

static inline bool follows_linux(const struct pfmx_pmu *pmu, const struct pfmx_options *options)
{
    return options->rules == PFMX_RULES_LINUX && pmu->linux_row;
}

/* The select register with these levels and no event. */
uint64_t pfmx_select_of_levels(const struct target *target, unsigned levels);

/* Whether the PMU can count at these levels. Where it cannot tell `h` apart, `h` alone is none. */
bool pfmx_are_countable(const struct pfmx_pmu *pmu, unsigned levels);

unsigned pfmx_counter_width(const struct target *target, unsigned counter);

static inline bool has_wide_counters(const struct target *target)
{
    return pfmx_counter_width(target, 0) == 64;
}

/* Whether none of the counters tells privilege levels apart. */
static inline bool is_unfiltered(const struct target *target)
{
    const struct pfmx_target *processor = &target->options->target;

    return target->pmu->rules & RULE_UNFILTERED ? !processor->gains
                                                : target->pmu->rules & RULE_OPTIONAL_FILTER &&
                                                      processor->lacks & PFMX_LACKS_SSCOFPMF;
}

/* The boxes of a unit. Linux numbers some on through all sockets, so there the table's hold. */
static inline unsigned box_count(const struct target *target)
{
    const struct pfmx_options *options = target->options;

    return options->target.boxes && options->rules != PFMX_RULES_LINUX
               ? options->target.boxes
               : unit_of(target->pmu)->boxes;
}

/* Move a register from box 0 to another. `offsets` is its own row of pfmx_box_offsets, or 0. */
static inline void place_in_box(const struct target *target, struct pfmx_register *reg,
                                unsigned offsets, unsigned box)
{
    unsigned stride = target->options->target.box_stride;

    offsets = offsets ? offsets : unit_of(target->pmu)->box_offsets;
    reg->box = (uint16_t)box;
    if (reg->address != PFMX_NONE)
        reg->address += stride    ? stride * box
                        : offsets ? (uint32_t)pfmx_box_offsets[offsets + box]
                                  : 0;
}

static inline bool is_unavailable(const struct target *target, unsigned pmc)
{
    return pmc != NO_PMC && target->options->target.unavailable[pmc / 64] >> pmc % 64 & 1;
}

#endif
