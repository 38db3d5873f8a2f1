#include "base/job.h"

#include <string.h>

uint32_t pfmx_same_box(const struct job *job, unsigned event)
{
    uint32_t peers = 0;

    for (unsigned i = 0; i < job->total; i++)
        peers |= (uint32_t)(job->events[i].box == job->events[event].box) << i;
    return peers;
}

unsigned pfmx_open_placements(const struct job *job, unsigned first, unsigned count)
{
    const uint64_t *unavailable = job->target.options->target.unavailable;
    unsigned open = BIT(count) - 1;

    if (!(unavailable[0] | unavailable[1]) && !(job->target.pmu->general_max & ~job->usable))
        return open;
    for (unsigned i = 0; i < count; i++) {
        const struct placement *placement = &pfmx_placements[first + i];
        bool closed = placement->takes & ~job->usable;

        for (unsigned c = 0; c < placement->claim_count; c++)
            closed |= is_unavailable(&job->target, placement->claims[c].pmc);
        open &= ~((unsigned)closed << i);
    }
    return open;
}

enum fault pfmx_require(struct job *job, unsigned pmc)
{
    job->blamed_pmc = (uint8_t)pmc;
    return is_unavailable(&job->target, pmc) ? FAULT_UNAVAILABLE : FAULT_NONE;
}

enum fault pfmx_claim(struct job *job, unsigned pmc, uint64_t mask, uint64_t value)
{
    enum fault fault = pfmx_require(job, pmc);

    if (fault || pfmx_ledger_add(&job->ledger, (struct claim){ mask, value, (uint8_t)pmc, false }))
        return fault;
    return FAULT_UNIT_CONFLICT;
}

enum fault pfmx_claim_role(struct job *job, enum role role, uint64_t value)
{
    return pfmx_claim(job, job->target.pmu->role_pmc[role], UINT64_MAX, value);
}

const struct claim *pfmx_role_claim(const struct job *job, enum role role)
{
    return pfmx_ledger_find(&job->ledger, job->target.pmu->role_pmc[role]);
}

void pfmx_output_pmc(const struct job *job, unsigned number, uint64_t value,
                     struct pfmx_config *config)
{
    describe_register(&job->target, pmc_row(job->target.pmu, number), number, value,
                      &config->pmcs[config->pmc_count++]);
}

struct pfmx_register *pfmx_output_pmd(const struct job *job, unsigned number,
                                      struct pfmx_config *config)
{
    struct pfmx_register *pmd = &config->pmds[config->pmd_count++];

    describe_register(&job->target, pmd_row(job->target.pmu, number), number, 0, pmd);
    return pmd;
}

void pfmx_output_selects(const struct job *restrict job, uint32_t counters,
                         struct pfmx_config *restrict config)
{
    FOR_EACH_BIT(i, job->counted) {
        if (counters >> job->solution.counters[i] & 1)
            pfmx_output_pmc(job, control_of(job, i), job->events[i].select, config);
    }
}

/* The claimed PMCs, modulo 64. */
static uint64_t claimed_pmcs(const struct job *job)
{
    uint64_t pmcs = 0;

    for (unsigned i = 0; i < job->ledger.count; i++)
        pmcs |= BIT64(job->ledger.claims[i].pmc % 64);
    FOR_EACH_BIT(event, job->placed) {
        pmcs |= placement_taken(job, event)->claimed;
    }
    return pmcs;
}

/* False if nothing claims the register. */
static bool sum_claims(const struct job *job, unsigned pmc, uint64_t *value)
{
    const struct claim *held = pfmx_ledger_find(&job->ledger, pmc);
    bool claimed = held;

    *value = held ? held->value : 0;
    FOR_EACH_BIT(event, job->placed) {
        const struct placement *placement = placement_taken(job, event);

        for (unsigned i = 0; i < placement->claim_count; i++) {
            struct claim claim = claim_of(placement, i, job->events[event].extra);

            claimed |= claim.pmc == pmc;
            *value |= claim.pmc == pmc ? claim.value & claim.mask : 0;
        }
    }
    return claimed;
}

static bool is_bare(const struct job *job, unsigned pmc)
{
    FOR_EACH_BIT(role, job->bare_roles) {
        if (job->target.pmu->role_pmc[role] == pmc)
            return true;
    }
    return false;
}

void pfmx_output_claims(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const uint8_t *order = pmu->claimed_pmcs;
    uint64_t claimed = claimed_pmcs(job);

    for (unsigned i = 0; i < pmu->claimed_pmc_count; i++) {
        uint64_t value;

        if (!(claimed & BIT64(order[i] % 64)) || !sum_claims(job, order[i], &value))
            continue;

        bool bare = is_bare(job, order[i]);

        /* A register with two roles is listed for each, and its second role is the bare one. */
        if (bare ? memchr(order + i + 1, order[i], pmu->claimed_pmc_count - i - 1)
                 : memchr(order, order[i], i))
            continue;
        pfmx_output_pmc(job, order[i], value, config);
        FOR_EACH_BIT(pmd, bare ? 0 : pmc_row(pmu, order[i])->pmc.pmds) {
            pfmx_output_pmd(job, pmd, config);
        }
    }
}
