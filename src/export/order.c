/* The writes that program the counters, in an order in which none counts half set up. */
#include "export/export.h"

/* The PMD below this one names the newest branch record, and is not one itself. */
#define FIRST_RECORD 32

/* What a PMC is for, in the order of writing. */
enum purpose {
    SHARED,       /* offcore values, ESCRs, filters: they start nothing */
    MERGE,        /* the odd select of a pair must be set before the even one is enabled */
    SELECT,       /* it starts its counter, unless a global enable holds that back */
    SAMPLER,      /* it starts PEBS, IBS or the branch records */
    SHARED_ENABLE /* P6's first select starts both counters */
};

bool pfmx_has_only_msrs(const struct target *target)
{
    FOR_EACH_BIT(counter, target->present) {
        if (pmd_row(target->pmu, counter)->space != PFMX_SPACE_MSR)
            return false;
    }
    return target->present != 0;
}

bool pfmx_would_stop_others(const struct target *target)
{
    const struct pfmx_pmu *pmu = target->pmu;

    return target->present & ~target->usable && !sampling_of(pmu)->stop_count &&
           (pmu->enable_count || pmu->rules & RULE_SHARED_ENABLE);
}

bool pfmx_is_read_only(const struct exporter *x)
{
    return x->target.pmu->unit && runs_freely(x->target.pmu);
}

/* A counter that the PMC controls, or PFMX_NONE. */
static uint32_t counter_of(const struct exporter *x, const struct pfmx_register *pmc)
{
    FOR_EACH_BIT(counter, x->target.present) {
        if (pmd_row(x->target.pmu, counter)->pmd.control == pmc->number)
            return counter;
    }
    return PFMX_NONE;
}

static bool starts_sampler(const struct exporter *x, unsigned pmc)
{
    const struct pfmx_pmu *pmu = x->target.pmu;
    const struct sampling_row *sampling = sampling_of(pmu);

    if (pmu->unit)
        return false;
    if (x->config->needs_pebs_buffer &&
        (pmc == pmu->role_pmc[ROLE_PEBS_ENABLE] || pmc >= sampling->first_config))
        return true;
    if (x->target.options->use & PFMX_USE_LBR && pmc == sampling->branch_control)
        return pfmx_field_bits(pmc_row(pmu, pmc), FIELD_EN) != 0;
    return pmc == pmu->role_pmc[ROLE_IBS_FETCH] || pmc == pmu->role_pmc[ROLE_IBS_OP];
}

static enum purpose purpose_of(const struct exporter *x, const struct pfmx_register *pmc)
{
    const struct pfmx_pmu *pmu = x->target.pmu;

    if (starts_sampler(x, pmc->number))
        return SAMPLER;
    if (counter_of(x, pmc) == PFMX_NONE)
        return SHARED;
    if (pmu->merge_select && pmc->value == pmu->merge_select)
        return MERGE;
    return pmu->rules & RULE_SHARED_ENABLE && pmc->number == 0 ? SHARED_ENABLE : SELECT;
}

static void put(struct exporter *x, write_printer *print, enum write_kind kind,
                struct pfmx_register reg, uint64_t value)
{
    reg.value = value;
    print(x, kind, &reg);
}

static void write_pmcs(struct exporter *x, write_printer *print, enum purpose purpose, bool on)
{
    FOR_EACH_PART(x)
    {
        for (unsigned i = 0; i < x->config->pmc_count; i++) {
            const struct pfmx_register *pmc = &x->config->pmcs[i];

            if (purpose_of(x, pmc) == purpose)
                put(x, print, WRITE_VALUE, *pmc, on ? pmc->value : 0);
        }
    }
}

/* The units of a client processor share theirs. */
static bool is_earlier_enable(const struct exporter *x, const struct pfmx_register *enable)
{
    for (const struct pfmx_config *config = x->request->configs; config < x->config; config++)
        for (unsigned i = 0; x->target.pmu->unit && i < config->enable_count; i++)
            if (config->enables[i].address == enable->address)
                return true;
    return false;
}

/* The branch records' enables come first. Debuggers have bits in those, and the kernel in Arm's. */
static bool has_others_bits(const struct exporter *x, unsigned enable)
{
    const struct sampling_row *sampling = sampling_of(x->target.pmu);

    return sampling->stop_count ||
           (x->target.options->use & PFMX_USE_LBR && enable < sampling->branch_enable_count);
}

/* The counter of a pair's odd select, if no event stands for it. Otherwise PFMX_NONE. */
static uint32_t upper_counter(const struct exporter *x, const struct pfmx_register *pmc)
{
    uint32_t counter = purpose_of(x, pmc) == MERGE ? counter_of(x, pmc) : PFMX_NONE;

    for (unsigned i = 0; i < x->config->event_count; i++)
        if (x->config->events[i].counter == counter)
            return PFMX_NONE;
    return counter;
}

static void write_stops(struct exporter *x, write_printer *print)
{
    const struct sampling_row *sampling = sampling_of(x->target.pmu);
    uint32_t used = 0;

    for (unsigned i = 0; i < x->config->pmc_count; i++) {
        uint32_t counter = counter_of(x, &x->config->pmcs[i]);

        used |= counter == PFMX_NONE ? 0 : BIT(counter);
    }
    for (unsigned i = 0; i < sampling->stop_count; i++) {
        const struct enable_row *row = &pfmx_enables[sampling->stops + i];
        struct pfmx_register reg;

        describe_global(x->target.pmu, row, enable_bits(row, used), &reg);
        print(x, WRITE_VALUE, &reg);
    }
}

static void stop(struct exporter *x, write_printer *print)
{
    /* Arm has registers for this, and there a select of 0 would count an event too. */
    if (sampling_of(x->target.pmu)->stop_count) {
        write_stops(x, print);
        return;
    }
    FOR_EACH_PART(x)
    {
        for (unsigned i = x->config->enable_count; i-- > 0;) {
            const struct pfmx_register *enable = &x->config->enables[i];

            if (has_others_bits(x, i))
                print(x, CLEAR_BITS, enable);
            else if (!is_earlier_enable(x, enable))
                put(x, print, WRITE_VALUE, *enable, 0);
        }
    }
    write_pmcs(x, print, SHARED_ENABLE, false);
    write_pmcs(x, print, SELECT, false);
    write_pmcs(x, print, MERGE, false);
    write_pmcs(x, print, SAMPLER, false);
}

static void load_pmd(struct exporter *x, write_printer *print, struct pfmx_register pmd)
{
    pmd.address = pmd.preloaded ? pmd.write_address : pmd.address;
    print(x, WRITE_VALUE, &pmd);
}

static void load_upper_half(struct exporter *x, write_printer *print, unsigned counter)
{
    struct pfmx_register pmd;

    describe_register(&x->target, pmd_row(x->target.pmu, counter), counter, 0, &pmd);
    for (unsigned i = x->config->event_count; i < x->config->pmd_count; i++)
        if (x->config->pmds[i].number == counter)
            pmd = x->config->pmds[i];
    load_pmd(x, print, pmd);
}

static void load(struct exporter *x, write_printer *print)
{
    const struct pfmx_config *config = x->config;
    /* A write to the register of their depth zeroes the branch records. */
    bool zeroes_records =
        x->target.options->use & PFMX_USE_LBR && sampling_of(x->target.pmu)->branch_depth == NO_PMC;

    for (unsigned i = config->event_count; zeroes_records && i < config->pmd_count; i++)
        if (config->pmds[i].number >= FIRST_RECORD)
            load_pmd(x, print, config->pmds[i]);
    for (unsigned i = 0; i < config->pmc_count; i++)
        if (upper_counter(x, &config->pmcs[i]) != PFMX_NONE)
            load_upper_half(x, print, upper_counter(x, &config->pmcs[i]));
    for (unsigned i = 0; i < config->event_count; i++)
        if (pfmx_has_counter(x, i))
            load_pmd(x, print, config->pmds[i]);
    /* The top-down fields are shares of their slots, which must be cleared first. */
    for (unsigned i = 0; i < config->event_count; i++)
        if (pfmx_is_field(x, i) && !pfmx_is_repeated(config->pmds, &config->pmds[i]))
            load_pmd(x, print, config->pmds[i]);
    if (config->overflow_count)
        print(x, WRITE_VALUE, &config->overflows[config->overflow_count - 1]);
}

static void start(struct exporter *x, write_printer *print)
{
    for (enum purpose purpose = SHARED; purpose <= SHARED_ENABLE; purpose++)
        write_pmcs(x, print, purpose, true);
    FOR_EACH_PART(x)
    {
        for (unsigned i = 0; i < x->config->enable_count; i++)
            if (!is_earlier_enable(x, &x->config->enables[i]))
                print(x, has_others_bits(x, i) ? SET_BITS : WRITE_VALUE, &x->config->enables[i]);
    }
}

void pfmx_print_step(struct exporter *x, enum step step, write_printer *print)
{
    switch (step) {
    case STEP_STOP:
        stop(x, print);
        break;
    case STEP_LOAD:
        FOR_EACH_PART(x)
        {
            if (!pfmx_is_read_only(x))
                load(x, print);
        }
        break;
    case STEP_START:
        start(x, print);
        break;
    }
}
