/*
 * What CPUID says of the units outside AMD's cores. A leaf that the processor leaves empty, as
 * most virtual machines do, changes nothing. Nothing here reads the machine.
 */
#include "find/units.h"
#include "base/bits.h"
#include "base/table.h"
#include "host/host.h"

#define IBS_FLAGS_VALID BIT(0)
#define IBS_FETCH       BIT(1)
#define IBS_OP          BIT(2)

/* Each counter has a control and a count, and the boxes' registers follow one another. */
#define MSRS_PER_COUNTER 2

/* The bits of a sampler's control that need a flag of leaf 0x8000001b. */
static const struct {
    enum cpuid_unit sampler;
    uint32_t flag;
    uint64_t bits;
} ibs_features[] = {
    { CPUID_IBS_FETCH, IBS_FETCH, UINT64_MAX },
    { CPUID_IBS_FETCH, BIT(11), BIT64(59) }, /* L3 misses only */
    { CPUID_IBS_OP, IBS_OP, UINT64_MAX },
    { CPUID_IBS_OP, BIT(4), BIT64(19) },             /* count ops, not cycles */
    { CPUID_IBS_OP, BIT(6), UINT64_C(0x7f) << 20 },  /* the period's upper bits */
    { CPUID_IBS_OP, BIT(11), BIT64(16) },            /* L3 misses only */
    { CPUID_IBS_OP, BIT(12), UINT64_C(0x1f) << 59 }, /* the load latency threshold */
};

static uint64_t absent_ibs_bits(const struct pfmx_cpu *cpu, enum cpuid_unit sampler)
{
    uint64_t bits = 0;

    for (size_t i = 0; cpu->amd_ibs & IBS_FLAGS_VALID && i < COUNT_OF(ibs_features); i++)
        if (ibs_features[i].sampler == sampler && !(cpu->amd_ibs & ibs_features[i].flag))
            bits |= ibs_features[i].bits;
    return bits;
}

static void withhold_sampler(struct pfmx_match *core, enum role role, uint32_t flag)
{
    unsigned pmc = core->pmu->role_pmc[role];

    if (pmc != NO_PMC && core->cpu.amd_ibs & IBS_FLAGS_VALID && !(core->cpu.amd_ibs & flag))
        core->target.unavailable[pmc / 64] |= BIT64(pmc % 64);
}

void pfmx_fit_ibs(struct pfmx_match *core)
{
    withhold_sampler(core, ROLE_IBS_FETCH, IBS_FETCH);
    withhold_sampler(core, ROLE_IBS_OP, IBS_OP);
    core->target.absent_bits = absent_ibs_bits(&core->cpu, CPUID_IBS_OP);
}

/* Counters beyond the table's stay unused. With none, the control has no bit at all. */
static void take_counters(struct pfmx_match *match, unsigned shown)
{
    match->no_counters = shown == 0;
    if (match->no_counters)
        match->target.absent_bits = UINT64_MAX;
    if (shown < count_bits(match->pmu->general))
        match->target.counters = shown;
}

/* The active controllers share the counters equally, and take the addresses in turn. */
static void fit_memory_controllers(struct pfmx_match *match)
{
    unsigned active = count_bits(match->cpu.amd_units[1]);
    unsigned each = active ? (match->cpu.amd_units[0] >> 16 & 0xff) / active : 0;

    take_counters(match, each);
    match->target.box_stride = (uint16_t)(MSRS_PER_COUNTER * each);
    if (active < unit_of(match->pmu)->boxes)
        match->target.boxes = (uint16_t)active;
}

enum pfmx_status pfmx_detect_unit(const struct pfmx_match *core, const struct pfmx_pmu *unit,
                                  struct pfmx_match *match)
{
    if (!core || !core->pmu || !unit || !match)
        return PFMX_E_ARGUMENT;
    if (!unit->unit || !pfmx_is_unit_of(unit, core->pmu))
        return PFMX_E_PMU;

    struct pfmx_match found = { .pmu = unit, .cpu = core->cpu };
    enum cpuid_unit kind = unit_of(unit)->cpuid;
    uint32_t counters = found.cpu.amd_units[0];

    found.target.absent_bits = absent_ibs_bits(&found.cpu, kind);
    found.no_counters = found.target.absent_bits == UINT64_MAX;
    if (counters && kind == CPUID_FABRIC)
        take_counters(&found, counters >> 10 & 0x3f);
    if (counters && kind == CPUID_MEMORY)
        fit_memory_controllers(&found);
    *match = found;
    return PFMX_OK;
}
