/* The kernel's PMU descriptions, and what the hardware behind them counts. */
#include "state.h"

/* clang-format off */
#define SELECT(number, address) { number, address, 0x100000, 0xffffffff00300000 }
#define FIXED_CTRL(number)      { number, MSR_FIXED_CTRL, 0x888, 0xfffffffffffffccc }
#define PEBS_ENABLE(number)     { number, MSR_PEBS_ENABLE, 0, ~UINT64_C(1) }
#define PERFSEL(number)         { number, 0xc0010000 + (number), 0x100000, 0xfffffcf000300000 }
#define MONITOR(number)         { number, number, 0x20, 0x20 }
#define FIXED_COUNTERS(first) \
    { first, 0x309, FIXED(0) }, { (first) + 1, 0x30a, FIXED(1) }, { (first) + 2, 0x30b, FIXED(2) }

static const struct pmu pmus[] = {
    [SIM_NO_PMU] = { .pfmx_name = "core" },
    [SIM_ARCHITECTURAL] = { "Intel architectural", "core",
        { SELECT(0, 0x186), SELECT(1, 0x187) },
        { { 0, 0xc1, 0 }, { 1, 0xc2, 1 } } },
    [SIM_CORE_V23] = { "Intel Core", "core",
        { { 0, 0x38f, 0, 0 }, PEBS_ENABLE(1), FIXED_CTRL(2), SELECT(4, 0x186), SELECT(5, 0x187) },
        { FIXED_COUNTERS(0), { 4, 0xc1, 4 }, { 5, 0xc2, 5 } } },
    [SIM_CORE_V26] = { "Intel Core", "core",
        { SELECT(0, 0x186), SELECT(1, 0x187), FIXED_CTRL(2), PEBS_ENABLE(3) },
        { { 0, 0xc1, 0 }, { 1, 0xc2, 1 }, FIXED_COUNTERS(2) } },
    [SIM_CORE] = { "Intel Core", "core",
        { SELECT(0, 0x186), SELECT(1, 0x187), FIXED_CTRL(16), PEBS_ENABLE(17) },
        { { 0, 0xc1, 0 }, { 1, 0xc2, 1 }, FIXED_COUNTERS(16) } },
    [SIM_AMD_10H] = { "AMD64", "amd64_fam10h_revc",
        { PERFSEL(0), PERFSEL(1), PERFSEL(2), PERFSEL(3),
          { 4, 0xc0011030, 0, 0xfdfeffffffff0000 }, { 5, 0xc0011033, 0, 0xfffffffffffd0000 } },
        { { 0, 0xc0010004, 0 }, { 1, 0xc0010005, 1 }, { 2, 0xc0010006, 2 }, { 3, 0xc0010007, 3 },
          { 4, 0xc0011030, NOT_A_COUNTER }, { 7, 0xc0011033, NOT_A_COUNTER } } },
    [SIM_ITANIUM2] = { "Itanium 2", "itanium2",
        { MONITOR(4), MONITOR(5), MONITOR(6), MONITOR(7), { 13, 13, 0, 0 }, { 15, 15, 0, 0 } },
        { { 4, 4, 4 }, { 5, 5, 5 }, { 6, 6, 6 }, { 7, 7, 7 } } },
    [SIM_GOLDEN_COVE] = { "Intel Core", "spr",
        { SELECT(0, 0x186), SELECT(1, 0x187), PEBS_ENABLE(17), { 18, 0x3f6, 0, 0 },
          { 37, 0x3f2, 0, 0 } },
        { { 0, 0xc1, 0 }, { 1, 0xc2, 1 } } },
};
/* clang-format on */

/* An event's value is the number of instructions between two occurrences. */
enum event {
    NOTHING = 0,
    INSTRUCTIONS = 1,
    CYCLES = 2,
    BRANCHES = 8
};

const struct pmu *booted_pmu(void)
{
    return &pmus[sim.kernel.pmu];
}

const char *sim_pmu_name(void)
{
    return booted_pmu()->pfmx_name;
}

uint64_t available_pmcs(void)
{
    uint64_t pmcs = 0;

    for (const struct pmc_description *pmc = booted_pmu()->pmcs; pmc->address; pmc++)
        pmcs |= BIT(pmc->number);
    return pmcs & ~sim.kernel.taken_pmcs;
}

uint64_t available_pmds(void)
{
    uint64_t pmds = 0;

    for (const struct pmd_description *pmd = booted_pmu()->pmds; pmd->address; pmd++) {
        if (pmd->select < 0 || !(sim.kernel.taken_pmcs & BIT(pmd->select)))
            pmds |= BIT(pmd->number);
    }
    return pmds;
}

uint64_t pmc_at(const struct set *set, uint32_t address)
{
    for (const struct pmc_description *pmc = booted_pmu()->pmcs; pmc->address; pmc++) {
        if (pmc->address == address)
            return set->pmcs[pmc->number];
    }
    return 0;
}

static enum event x86_event(uint64_t select)
{
    bool amd = sim.kernel.pmu == SIM_AMD_10H;
    uint64_t code = select & 0xffff;

    if (!(select & BIT(22)) || !(select & BIT(16)))
        return NOTHING;
    if (code == 0xc0)
        return INSTRUCTIONS;
    if (code == (amd ? 0x76 : 0x3c))
        return CYCLES;
    return code == (amd ? 0xc2 : 0xc4) ? BRANCHES : NOTHING;
}

static enum event itanium_event(uint64_t select)
{
    uint64_t code = select >> 8 & 0xff;

    if (!(select & BIT(3)))
        return NOTHING;
    return code == 0x08 ? INSTRUCTIONS : code == 0x12 ? CYCLES : NOTHING;
}

static enum event event_on(const struct set *set, int select)
{
    int fixed = FIXED(0) - select;

    if (select >= 0 && sim.kernel.pmu == SIM_ITANIUM2)
        return itanium_event(set->pmcs[select]);
    if (select >= 0)
        return x86_event(set->pmcs[select]);
    if (select == NOT_A_COUNTER || !(pmc_at(set, MSR_FIXED_CTRL) & BIT(4 * fixed + 1)))
        return NOTHING;
    return fixed == 0 ? INSTRUCTIONS : CYCLES;
}

bool counts_instruction(const struct set *set, const struct pmd_description *pmd, uint64_t clock)
{
    enum event event = event_on(set, pmd->select);

    return event != NOTHING && clock % event == 0;
}
