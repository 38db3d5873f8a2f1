/* A PMU as the options present it. */
#ifndef PFMX_CORE_TARGET_H
#define PFMX_CORE_TARGET_H

#include "core/bits.h"
#include "core/fault.h"
#include "core/table.h"

struct target {
    const struct pfmx_pmu *pmu;
    const struct pfmx_options *options; /* never NULL */
    uint64_t select;  /* the select register of an event with `levels`, before its own bits */
    uint32_t present; /* the counters that exist */
    uint32_t usable;  /* those neither reserved nor unavailable */
    uint8_t levels;   /* of an event that names none */
    bool v6;          /* the index into a register's addresses */
};

#pragma GCC visibility push(hidden)
extern const struct pfmx_options pfmx_default_options;
#pragma GCC visibility pop

/* A level's bit flips, because Arm's bits exclude a level where others include it. */
static inline uint64_t select_of_levels(const struct pfmx_pmu *pmu, unsigned levels)
{
    uint64_t select = pmu->select_base;

    FOR_EACH_BIT(level, levels) {
        select ^= pmu->modifier_bits[level];
    }
    return select;
}

/* A kernel at EL2 runs at the level that the registers know as the hypervisor's. */
static inline uint64_t select_on_target(const struct target *target, unsigned levels)
{
    if (levels & PFMX_LEVEL_KERNEL && target->options->target.kernel_el == 2)
        levels |= PFMX_LEVEL_HYPERVISOR;
    return select_of_levels(target->pmu, levels);
}

enum fault pfmx_apply_options(struct target *target);

static inline enum fault init_target(struct target *target, const struct pfmx_pmu *pmu,
                                     const struct pfmx_options *options)
{
    target->pmu = pmu;
    target->options = options ? options : &pfmx_default_options;
    target->present = target->usable = pmu->general | pmu->fixed | pmu->others;
    target->levels = PFMX_LEVEL_USER;
    target->select = pmu->select_base ^ pmu->modifier_bits[PFMX_MOD_USER];
    target->v6 = pmu->v6_by_default;
    return options ? pfmx_apply_options(target) : FAULT_NONE;
}

static inline bool is_unavailable(const struct target *target, unsigned pmc)
{
    return target->options->target.unavailable[pmc / 64] >> pmc % 64 & 1;
}

/* Whether the PMU can count at these levels. Where it cannot tell `h` apart, `h` alone is none. */
static inline bool are_countable(const struct pfmx_pmu *pmu, unsigned levels)
{
    return levels < BIT(PFMX_MOD_HYPERVISOR + 1) && !(levels & ~pmu->modifiers) &&
           levels & pmu->levels;
}

#endif
