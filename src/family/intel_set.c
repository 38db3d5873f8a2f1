/* Intel's registers for a set of events: fixed-counter control, PEBS, shared MSRs and the LBR. */
#include "family/family.h"

/* Architectural PEBS has no register that enables it. */
static bool enables_pebs(const struct job *job)
{
    return job->flags & IS_SAMPLED && job->target.pmu->role_pmc[ROLE_PEBS_ENABLE] != NO_PMC;
}

/* The classic API keeps to the registers that libpfm 3.10 knew. */
static bool configures_pebs(const struct job *job)
{
    return job->flags & IS_SAMPLED && !job->target.classic;
}

static bool is_adaptive(const struct job *job, unsigned event)
{
    return job->events[event].precise && configures_pebs(job) &&
           sampling_of(job->target.pmu)->data_config != NO_PMC;
}

/* Under architectural PEBS a counter can sample only if its own register is available. */
static enum fault require_pebs_configs(struct job *job)
{
    const struct sampling_row *sampling = sampling_of(job->target.pmu);

    FOR_EACH_BIT(i, sampling->first_config == NO_PMC ? 0 : job->counted) {
        struct resolved *event = &job->events[i];
        uint32_t open = event->counters;

        FOR_EACH_BIT(counter, event->precise ? open : 0) {
            open &= is_unavailable(&job->target, sampling->first_config + counter) ? ~BIT(counter)
                                                                                   : UINT32_MAX;
        }
        if (event->counters && !open)
            return pfmx_require(job, sampling->first_config + lowest_bit(event->counters));
        event->counters = open;
    }
    return pfmx_require(job, sampling->data_config);
}

enum fault pfmx_intel_prepare(struct job *job)
{
    enum fault fault =
        job->target.options->use & PFMX_USE_LBR ? pfmx_check_branches(job) : FAULT_NONE;

    /* The register must be available. Its bits are claimed once the counters are known. */
    if (!fault && enables_pebs(job))
        fault = pfmx_claim(job, job->target.pmu->role_pmc[ROLE_PEBS_ENABLE], 0, 0);
    return !fault && configures_pebs(job) ? require_pebs_configs(job) : fault;
}

/* What a record holds: a latency event's needs the memory fields. */
static void output_pebs_configs(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct sampling_row *sampling = sampling_of(pmu);
    bool any_latency = false;

    FOR_EACH_BIT(i, job->counted) {
        const struct resolved *event = &job->events[i];
        uint64_t code = event->select & (pmu->code_bits | pmu->umask_bits);
        bool is_latency = code == sampling->latency_codes[0] || code == sampling->latency_codes[1];

        any_latency |= is_latency && event->precise;
        if (!event->precise || sampling->first_config == NO_PMC)
            continue;

        unsigned pmc = sampling->first_config + job->solution.counters[i];
        const struct register_row *row = pmc_row(pmu, pmc);

        pfmx_output_pmc(job, pmc,
                        row->pmc.constant | (is_latency ? pfmx_field_bits(row, FIELD_MEMORY) : 0) |
                            (event->flags & IS_PERIODIC
                                 ? -event->period & pfmx_field_bits(row, FIELD_RELOAD)
                                 : 0),
                        config);
    }
    if (sampling->data_config != NO_PMC)
        pfmx_output_pmc(
            job, sampling->data_config,
            any_latency ? pfmx_field_bits(pmc_row(pmu, sampling->data_config), FIELD_MEMORY) : 0,
            config);
}

static void claim_pebs_bits(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    FOR_EACH_BIT(i, job->counted) {
        const struct resolved *event = &job->events[i];
        const struct register_row *counter = pmd_row(pmu, job->solution.counters[i]);
        uint64_t bits = BIT64(counter->pmd.pebs_bit);

        if (event->flags & IS_LOAD_LATENCY && event->placement_count &&
            pmu->rules & RULE_LATENCY_ENABLE_BIT)
            bits |= BIT64(counter->pmd.latency_bit);
        if (event->flags & IS_PRECISE_STORE)
            bits |= pfmx_field_bits(role_row(pmu, ROLE_PEBS_ENABLE), FIELD_PRECISE_STORE);
        if (event->precise)
            pfmx_claim(job, pmu->role_pmc[ROLE_PEBS_ENABLE], bits, bits);
    }
}

/* With PEBS on it is the buffer that interrupts. The older PMUs keep libpfm 3.10's value. */
static bool interrupts(const struct job *job, unsigned event)
{
    return !job->events[event].precise || job->target.pmu->rules & RULE_PEBS_KEEPS_INTERRUPT;
}

/* Each fixed counter has bits of its own in the one register. */
static void output_fixed_control(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint64_t value = 0;

    FOR_EACH_BIT(i, job->counted) {
        const struct resolved *event = &job->events[i];
        const struct register_row *counter = pmd_row(pmu, job->solution.counters[i]);

        if (!(BIT(job->solution.counters[i]) & pmu->fixed_max))
            continue;
        value |= (uint64_t)((event->levels & PFMX_LEVEL_KERNEL) != 0) << counter->pmd.kernel_bit;
        value |= (uint64_t)((event->levels & PFMX_LEVEL_USER) != 0) << counter->pmd.user_bit;
        value |= (uint64_t)((event->select & modifier_bits(pmu, MOD_ANY_THREAD)) != 0)
                 << counter->pmd.any_bit;
        value |= (uint64_t)interrupts(job, i) << counter->pmd.interrupt_bit;
        value |= (uint64_t)is_adaptive(job, i) << counter->pmd.adaptive_bit;
    }
    pfmx_output_pmc(job, pmd_row(pmu, pmu->first_fixed)->pmd.control, value, config);
}

/* Adapt the core's selects, which start at `select`, to their placements, to PEBS and to P6. */
static void adjust_selects(const struct job *job, struct pfmx_register *select)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    FOR_EACH_BIT(i, job->counted) {
        if (!(pmu->general_max & BIT(job->solution.counters[i])))
            continue;
        select->value = placed_select(select->value, placement_taken(job, i));
        if (!interrupts(job, i))
            select->value &= ~pmu->interrupt_bit;
        if (is_adaptive(job, i))
            select->value |= pfmx_field_bits(pmc_row(pmu, select->number), FIELD_ADAPTIVE);
        if (pmu->rules & RULE_SHARED_ENABLE && select->number != 0)
            select->value &= ~pmu->enable_bit;
        select++;
    }
}

/* On P6 the enable bit of PMC 0 starts both counters. If another owns that PMC, it owns the bit. */
static void output_shared_enable(const struct job *job, uint32_t used, struct pfmx_config *config)
{
    if (used && !(used & BIT(0)) && job->usable & BIT(0))
        pfmx_output_pmc(job, 0, job->target.pmu->enable_bit, config);
}

static void output_uncore(const struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    FOR_EACH_BIT(counter, used & pmu->uncore & pmu->unfiltered) {
        unsigned pmc = pmd_row(pmu, counter)->pmd.control;

        pfmx_output_pmc(job, pmc, pmc_row(pmu, pmc)->pmc.constant, config);
    }
    pfmx_output_selects(job, pmu->uncore & ~pmu->unfiltered, config);
}

/* The general counters' selects, among all that a set of plain events does without. */
static NEVER_INLINE void output_all(struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    if (used & pmu->fixed_max)
        output_fixed_control(job, config);
    pfmx_output_selects(job, pmu->general_max, config);
    adjust_selects(job, &config->pmcs[(used & pmu->fixed_max) != 0]);
    if (pmu->rules & RULE_SHARED_ENABLE)
        output_shared_enable(job, used, config);
    if (used & pmu->uncore)
        output_uncore(job, used, config);
    if (enables_pebs(job))
        claim_pebs_bits(job);
    if (job->ledger.count || job->placed)
        pfmx_output_claims(job, config);
    if (configures_pebs(job))
        output_pebs_configs(job, config);
    if (job->target.options->use)
        pfmx_output_branches(job, config);
}

void pfmx_intel_emit(struct job *restrict job, uint32_t used, struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    if ((used & ~pmu->general_max) | job->ledger.count | job->placed | job->target.options->use ||
        job->flags & IS_SAMPLED || pmu->rules & RULE_SHARED_ENABLE)
        output_all(job, used, config);
    else
        pfmx_output_selects(job, used, config);
}
