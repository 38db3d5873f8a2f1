/* Periods and overflow, for a caller that writes the registers. */
#include "core/fit.h"
#include "core/resolve.h"

#include <string.h>

#define DISTRIBUTED_STEP 64
/* A write of 32 bits copies bit 31 upward, and that bit must be set for the counter to overflow. */
#define MOST_NARROW_PERIOD 0x7fffffff

/* Linux checks a period before it puts this event in the place of precise cycles. */
static bool is_distributed(const struct target *target, const struct resolved *event)
{
    return (uint16_t)event->select == sampling_of(target->pmu)->distributed_code &&
           !(target->linux_rules && event->flags & IS_SUBSTITUTED);
}

/* Linux's driver has these minimums because the hardware fails below them. */
static uint64_t least_period(const struct target *target, const struct resolved *event)
{
    const struct pfmx_pmu *pmu = target->pmu;
    const struct linux_row *driver = &pfmx_linux_rows[pmu->linux_row];
    uint64_t least = driver->min_period;

    /* The overflow of a checkpointed counter aborts the transaction, and is rolled back. */
    if (event->select & modifier_bits(pmu, MOD_IN_TX_CP))
        return MOST_NARROW_PERIOD;
    if (is_distributed(target, event) && driver->min_period_distributed > least)
        least = driver->min_period_distributed;
    return event->precise == 3 && driver->min_period_level3 > least ? driver->min_period_level3
                                                                    : least;
}

static bool writes_narrowly(const struct target *target)
{
    unsigned writes = sampling_of(target->pmu)->writes;

    return writes == WRITES_NARROW ||
           (writes == WRITES_ALIAS && target->options->target.lacks & PFMX_LACKS_FULL_WIDTH);
}

enum fault pfmx_apply_period(const struct target *target, uint64_t period, struct resolved *out)
{
    const struct sampling_row *sampling = sampling_of(target->pmu);
    /* Architectural PEBS reloads the counter from 32 bits. */
    bool narrow = writes_narrowly(target) || (out->precise && sampling->first_config != NO_PMC);

    if (target->linux_rules)
        return period && period < least_period(target, out) ? FAULT_SHORT_PERIOD : FAULT_NONE;
    if (sampling->writes == WRITES_NONE || out->flags & (IS_UNCORE | IS_IBS))
        return FAULT_NONE;
    if (out->flags & (IS_CHAIN | IS_LONG))
        return FAULT_CHAINED_PERIOD;
    if (period < sampling->least || period < least_period(target, out))
        return FAULT_PERIOD_TOO_SHORT;

    bool had_counter = out->counters & target->present;

    FOR_EACH_BIT(counter, out->counters) {
        if (period >> (pfmx_counter_width(target, counter) - 1))
            out->counters &= ~BIT(counter);
    }
    if ((had_counter && !(out->counters & target->present)) ||
        (narrow && period > MOST_NARROW_PERIOD))
        return FAULT_PERIOD_TOO_LONG;
    out->flags |= IS_PERIODIC;
    out->period = period;
    return FAULT_NONE;
}

/* Returns the counters that have a period. */
static uint32_t emit_preloads(const struct job *job, struct pfmx_config *config)
{
    const struct target *target = &job->target;
    const struct sampling_row *sampling = sampling_of(target->pmu);
    uint32_t periodic = 0;

    FOR_EACH_BIT(i, job->counted) {
        const struct resolved *event = &job->events[i];
        unsigned counter = job->solution.counters[i];
        uint32_t alias = pmd_row(target->pmu, counter)->pmd.full_width_alias;
        struct pfmx_register *pmd = &config->pmds[i];
        uint64_t period = event->period;

        if (!(event->flags & IS_PERIODIC))
            continue;
        if (sampling->rounds_distributed && is_distributed(target, event))
            period -= period % DISTRIBUTED_STEP;
        pmd->value = -period & UINT64_MAX >> (64 - pfmx_counter_width(target, counter));
        pmd->preloaded = true;
        pmd->write_address =
            alias && !target->v6 && !writes_narrowly(target) ? alias : pmd->address;
        pmd->overflow_bit = PFMX_NO_BIT;
        if (config->overflow_count)
            pmd->overflow_bit =
                (uint8_t)lowest_bit(enable_bits(&pfmx_enables[sampling->overflows], BIT(counter)));
        periodic |= BIT(counter);
    }
    return periodic;
}

/* The enables that sampling adds go before those that start the counters. */
static void prepend_enables(const struct job *job, unsigned first, unsigned count,
                            uint32_t counters, struct pfmx_config *config)
{
    memmove(config->enables + count, config->enables,
            config->enable_count * sizeof *config->enables);
    config->enable_count += count;
    for (unsigned i = 0; i < count; i++) {
        const struct enable_row *row = &pfmx_enables[first + i];

        describe_global(job->target.pmu, row, enable_value(row, counters), &config->enables[i]);
    }
}

void pfmx_emit_sampling(const struct job *job, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct pfmx_options *options = job->target.options;
    const struct sampling_row *sampling = sampling_of(pmu);
    bool has_branches = options->use & PFMX_USE_LBR;

    config->overflow_count =
        options->target.lacks & PFMX_LACKS_GLOBAL_CONTROL ? 0 : sampling->overflow_count;

    uint32_t periodic = emit_preloads(job, config);
    uint64_t watched = (job->flags & IS_SAMPLED ? sampling->pebs_status : 0) |
                       (job->flags & IS_FIELD ? sampling->fields_status : 0) |
                       (has_branches ? sampling->branches_status : 0) |
                       enable_bits(&pfmx_enables[sampling->overflows], periodic);

    config->overflow_count = watched ? config->overflow_count : 0;
    for (unsigned i = 0; i < config->overflow_count; i++)
        describe_global(pmu, &pfmx_enables[sampling->overflows + i], watched,
                        &config->overflows[i]);
    if (periodic && config->enable_count) {
        config->enables[config->enable_count - 1].value |=
            sampling->control_sets |
            (has_wide_counters(&job->target) ? sampling->wide_control_sets : 0);
        prepend_enables(job, sampling->interrupts, sampling->interrupt_count, periodic, config);
    }
    if (has_branches)
        prepend_enables(job, sampling->branch_enables, sampling->branch_enable_count, 0, config);
}
