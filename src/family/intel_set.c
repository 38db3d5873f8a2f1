/* Intel's registers for a set of events: fixed-counter control, PEBS, shared MSRs and the LBR. */
#include "family/family.h"

#define SELECT_INTERRUPT BIT64(20)
#define SELECT_ENABLE    BIT64(22)

/* A fixed counter's four bits of FIXED_CTRL. */
enum {
    FIXED_KERNEL = 1,
    FIXED_USER = 2,
    FIXED_ANY_THREAD = 4,
    FIXED_INTERRUPT = 8
};

#define PEBS_HIGH_HALF     32 /* fixed counters; before Ice Lake, load latency */
#define PEBS_PRECISE_STORE BIT64(63)

#define LBR_NOT_KERNEL BIT(0)
#define LBR_NOT_USER   BIT(1)
#define LBR_KINDS      0x1fcu

static enum fault claim_lbr(struct job *job)
{
    const struct pfmx_lbr *lbr = &job->target.options->lbr;
    unsigned levels = unit_levels(job, lbr->levels);

    if (!are_countable(job->target.pmu, levels))
        return FAULT_BAD_LEVELS;
    if (lbr->suppress & ~LBR_KINDS)
        return FAULT_BAD_SETTING;
    return pfmx_claim_role(job, ROLE_LBR_SELECT,
                           lbr->suppress | (levels & PFMX_LEVEL_KERNEL ? 0 : LBR_NOT_KERNEL) |
                               (levels & PFMX_LEVEL_USER ? 0 : LBR_NOT_USER));
}

enum fault pfmx_intel_prepare(struct job *job)
{
    enum fault fault = job->target.options->use & PFMX_USE_LBR ? claim_lbr(job) : FAULT_NONE;

    /* Architectural PEBS has no such register. The value depends on the counters. */
    if (!fault && job->flags & IS_SAMPLED && job->target.pmu->role_pmc[ROLE_PEBS_ENABLE] != NO_PMC)
        fault = pfmx_claim_role(job, ROLE_PEBS_ENABLE, 0);
    return fault;
}

/* With PEBS on it is the buffer that interrupts. The older PMUs keep libpfm 3.10's value. */
static bool interrupts(const struct job *job, unsigned event)
{
    return !job->events[event].precise || job->target.pmu->rules & RULE_PEBS_KEEPS_INTERRUPT;
}

static NEVER_INLINE void emit_fixed_control(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint64_t value = 0;

    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];
        uint64_t bits =
            (event->levels & PFMX_LEVEL_KERNEL ? FIXED_KERNEL : 0) |
            (event->levels & PFMX_LEVEL_USER ? FIXED_USER : 0) |
            (event->select & pmu->modifier_bits[PFMX_MOD_ANY_THREAD] ? FIXED_ANY_THREAD : 0) |
            (interrupts(job, i) ? FIXED_INTERRUPT : 0);

        if (BIT(job->solution.counters[i]) & pmu->fixed_max)
            value |= bits << 4 * (job->solution.counters[i] - pmu->first_fixed);
    }
    emit_pmc(job, pmd_row(pmu, pmu->first_fixed)->pmd.control, value, config);
}

/* Output the selects of the events that are on these counters. */
static inline void emit_selects(const struct job *job, uint32_t counters,
                                struct pfmx_config *config)
{
    for (unsigned i = 0; i < job->total; i++)
        if (counters & BIT(job->solution.counters[i]))
            emit_pmc(job, control_of(job, i), job->events[i].select, config);
}

/* Adapt the core's selects, which start at `select`, to their routes, to PEBS and to P6. */
static void adjust_selects(const struct job *job, struct pfmx_register *select)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    for (unsigned i = 0; i < job->total; i++) {
        if (!(pmu->general_max & BIT(job->solution.counters[i])))
            continue;
        select->value = routed_select(select->value, route_of(job, i));
        if (!interrupts(job, i))
            select->value &= ~SELECT_INTERRUPT;
        if (pmu->rules & RULE_SHARED_ENABLE && select->number != 0)
            select->value &= ~SELECT_ENABLE;
        select++;
    }
}

/* On P6 the enable bit of PMC 0 starts both counters. If another owns that PMC, it owns the bit. */
static void emit_shared_enable(const struct job *job, struct pfmx_config *config)
{
    if (job->count == 1 && job->solution.counters[0] != 0 && job->usable & BIT(0))
        emit_pmc(job, 0, SELECT_ENABLE, config);
}

static uint64_t pebs_enable(const struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint64_t value = 0;

    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];
        unsigned counter = job->solution.counters[i];

        if (!event->precise)
            continue;
        value |= BIT64(BIT(counter) & pmu->fixed_max ? PEBS_HIGH_HALF + counter - pmu->first_fixed
                                                     : counter);
        if (event->flags & IS_LOAD_LATENCY && event->route_count &&
            pmu->rules & RULE_LATENCY_ENABLE_BIT)
            value |= BIT64(PEBS_HIGH_HALF + counter);
        if (event->flags & IS_PRECISE_STORE)
            value |= PEBS_PRECISE_STORE;
    }
    return value;
}

/* Each shared register once, in rising order. */
static void emit_shared(const struct job *job, struct pfmx_config *config)
{
    uint64_t claimed = 0, values[64];

    FOR_EACH_BIT(i, job->routed) {
        const struct route *route = route_of(job, i);

        if (route->claim == CLAIM_SHARED) {
            claimed |= BIT64(route->pmc);
            values[route->pmc] = job->events[i].extra;
        }
    }
    FOR_EACH_BIT(pmc, claimed) {
        emit_pmc(job, pmc, values[pmc], config);
    }
}

/* All that a set of plain core events does without. */
static NEVER_INLINE void emit_rest(const struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    adjust_selects(job, &config->pmcs[(used & pmu->fixed_max) != 0]);
    if (pmu->rules & RULE_SHARED_ENABLE)
        emit_shared_enable(job, config);
    FOR_EACH_BIT(counter, used & pmu->uncore & pmu->unfiltered) {
        unsigned pmc = pmd_row(pmu, counter)->pmd.control;

        emit_pmc(job, pmc, pmc_row(pmu, pmc)->pmc.constant, config);
    }
    emit_selects(job, pmu->uncore & ~pmu->unfiltered, config);
    if (job->roles & BIT(ROLE_PEBS_ENABLE))
        emit_pmc(job, pmu->role_pmc[ROLE_PEBS_ENABLE], pebs_enable(job), config);
    emit_shared(job, config);
    pfmx_emit_role(job, ROLE_LBR_SELECT, config);
}

void pfmx_intel_emit(const struct job *restrict job, uint32_t used,
                     struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    if (used & pmu->fixed_max)
        emit_fixed_control(job, config);
    emit_selects(job, pmu->general_max, config);
    if ((used & pmu->uncore) | job->roles | job->routed | (job->flags & IS_SAMPLED) |
        (pmu->rules & RULE_SHARED_ENABLE))
        emit_rest(job, used, config);
}
