/* Hardware logic that is not data. A family narrows counters and adds claims; it never assigns. */
#ifndef PFMX_FAMILY_FAMILY_H
#define PFMX_FAMILY_FAMILY_H

#include "core/job.h"

struct family_ops {
    /* Rules on one event, after its masks and modifiers. Events with nothing special skip it. */
    enum fault (*refine)(const struct target *target, const struct pfmx_event *event,
                         struct resolved *out);
    /* Rules on the whole set that no assignment can change. It claims the units' registers. */
    enum fault (*prepare)(struct job *job);
    /* Output the PMCs in the family's order, and the PMDs but the `used` counters. */
    void (*emit)(const struct job *job, uint32_t used, struct pfmx_config *config);
};

/* A hook that none of the family's events or units calls for is NULL. */
#pragma GCC visibility push(hidden)
extern const struct family_ops pfmx_families[FAMILY_COUNT];
#pragma GCC visibility pop

/* Output the select register of each event's counter, in event order. */
void pfmx_emit_selects(const struct job *job, uint32_t used, struct pfmx_config *config);

enum fault pfmx_intel_refine(const struct target *target, const struct pfmx_event *event,
                             struct resolved *out);
RARE enum fault pfmx_intel_prepare(struct job *job);
void pfmx_intel_emit(const struct job *job, uint32_t used, struct pfmx_config *config);

enum fault pfmx_netburst_refine(const struct target *target, const struct pfmx_event *event,
                                struct resolved *out);
enum fault pfmx_netburst_prepare(struct job *job);
void pfmx_netburst_emit(const struct job *job, uint32_t used, struct pfmx_config *config);

enum fault pfmx_amd_refine(const struct target *target, const struct pfmx_event *event,
                           struct resolved *out);
enum fault pfmx_amd_prepare(struct job *job);
void pfmx_amd_emit(const struct job *job, uint32_t used, struct pfmx_config *config);

enum fault pfmx_itanium_refine(const struct target *target, const struct pfmx_event *event,
                               struct resolved *out);
enum fault pfmx_itanium_prepare(struct job *job);
void pfmx_itanium_emit(const struct job *job, uint32_t used, struct pfmx_config *config);

/* Builds the value of a unit's register from named fields. */
struct packer {
    const struct register_row *row;
    uint64_t value;
    bool overflow; /* some value was too wide, or not 0 for a field that the model lacks */
};

static inline struct packer start_packing(const struct job *job, enum role role)
{
    const struct register_row *row = role_row(job->target.pmu, role);

    return (struct packer){ row, row->pmc.constant, false };
}

static inline void pack(struct packer *packer, enum field field, uint64_t value)
{
    if (value && !deposit(&packer->value, field_bits(packer->row, field), value))
        packer->overflow = true;
}

/* Overwrite a one-bit field, on the models that have it. */
static inline void pack_flag(struct packer *packer, enum field field, bool on)
{
    uint64_t bit = field_bits(packer->row, field);

    packer->value = on ? packer->value | bit : packer->value & ~bit;
}

static inline enum fault claim_packed(struct job *job, enum role role, struct packer packer)
{
    return packer.overflow ? FAULT_BAD_SETTING : pfmx_claim_role(job, role, packer.value);
}

/* A unit's own levels, or else the options'. */
static inline unsigned unit_levels(const struct job *job, unsigned own)
{
    return own ? own : job->target.levels;
}

#endif
