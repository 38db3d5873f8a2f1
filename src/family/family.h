/* Hardware logic that is not data. A family narrows counters and adds claims; it never assigns. */
#ifndef PFMX_FAMILY_FAMILY_H
#define PFMX_FAMILY_FAMILY_H

#include "base/job.h"

/* Of the units outside the cores, and IBS. */
#define FIRST_FILTER     32
#define FIXED_ENABLE     0x400000
#define IBS_PERIOD_STEP  16
#define IBS_LATENCY_STEP 128

/* Rules on one event, after its masks and modifiers. Events with nothing special skip it. */
typedef enum fault refine_hook(const struct target *target, const struct event *event,
                               struct resolved *out);
/* Rules on the whole set that no assignment can change. It claims the units' registers. */
typedef enum fault prepare_hook(struct job *job);
/* Output the PMCs in the family's order, and the PMDs but the `used` counters. */
typedef void emit_hook(struct job *job, uint32_t used, struct pfmx_config *config);

struct family_ops {
    refine_hook *refine;
    prepare_hook *prepare; /* NULL if none of the family's events or units calls for it */
    emit_hook *emit;
};

#pragma GCC visibility push(hidden)
extern const struct family_ops pfmx_families[FAMILY_COUNT];
#pragma GCC visibility pop

refine_hook pfmx_amd_refine, pfmx_arm_refine, pfmx_intel_refine, pfmx_itanium_refine,
    pfmx_netburst_refine, pfmx_uncore_refine, pfmx_wired_refine;
prepare_hook pfmx_amd_prepare, pfmx_itanium_prepare, pfmx_netburst_prepare, pfmx_uncore_prepare,
    pfmx_wired_prepare;
RARE prepare_hook pfmx_intel_prepare;
emit_hook pfmx_amd_emit, pfmx_arm_emit, pfmx_intel_emit, pfmx_itanium_emit, pfmx_netburst_emit,
    pfmx_uncore_emit, pfmx_wired_emit;

/* uncore.c: an event's control register, with the bits that perf's config goes without. */
uint64_t pfmx_unit_control(const struct pfmx_pmu *pmu, const struct resolved *event);

/* branches.c: for a job whose options use the LBR. */
RARE enum fault pfmx_check_branches(struct job *job);
RARE void pfmx_output_branches(const struct job *job, struct pfmx_config *config);

/* Each field of perf's config1 may be given by its term, by config1, or by both if they agree. */
enum fault pfmx_gather_config1(const struct target *target, const struct event *event,
                               uint64_t *config1);

/* Builds the value of a unit's register from named fields. */
struct packer {
    const struct register_row *row;
    uint64_t value;
    bool overflow; /* some value was too wide, or not 0 for a field that the model lacks */
};

struct packer pfmx_start_packing(const struct job *job, enum role role);
void pfmx_pack(struct packer *packer, enum field field, uint64_t value);
/* Overwrite a one-bit field, on the models that have it. */
void pfmx_pack_flag(struct packer *packer, enum field field, bool on);
enum fault pfmx_claim_packed(struct job *job, enum role role, struct packer packer);

/* A unit's own levels, or else the options'. */
static inline unsigned unit_levels(const struct job *job, unsigned own)
{
    return own ? own : job->target.levels;
}

#endif
