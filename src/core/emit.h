/* The output that all families share. Each of its two forms is a file, so a program links one. */
#ifndef PFMX_CORE_EMIT_H
#define PFMX_CORE_EMIT_H

#include "family/family.h"

static inline void emit_enables(const struct job *job, uint32_t used, struct pfmx_config *config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned count = 0;

    if (job->target.options->target.lacks & PFMX_LACKS_GLOBAL_CONTROL)
        used = 0;
    for (unsigned i = 0; i < pmu->enable_count; i++) {
        const struct enable_row *row = &pfmx_enables[pmu->enables + i];
        uint64_t value = (used & row->low) >> row->low_first |
                         (uint64_t)((used & row->high) >> row->high_first) << 32;

        if (value)
            config->enables[count++] =
                (struct pfmx_register){ row->constant ? row->constant : value,
                                        pfmx_names + row->name, PFMX_NONE, row->address };
    }
    config->enable_count = count;
}

/* What must hold outside these registers for the counts to be right. */
static inline void emit_cautions(const struct job *job, struct pfmx_config *config)
{
    const uint64_t *bits = job->target.pmu->modifier_bits;
    uint64_t selects = 0;
    uint32_t leaking = 0;

    for (unsigned i = 0; i < job->total; i++) {
        selects |= job->events[i].select;
        leaking |= (uint32_t)((job->events[i].flags & IS_LEAKY) != 0) << job->solution.counters[i];
    }
    config->needs_svm = selects & (bits[PFMX_MOD_GUEST] | bits[PFMX_MOD_HOST]);
    config->sibling_idle = job->target.options->target.smt_off ? 0 : leaking;
}

static inline void emit_cover(const struct pfmx_cover *cover, struct pfmx_cover *out)
{
    if (cover->register_count)
        *out = *cover;
    else
        out->register_count = 0;
}

static ALWAYS_INLINE void emit(const struct job *restrict job, bool whole,
                               struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint32_t used = 0;

    config->event_count = config->pmd_count = job->total;
    config->pmc_count = 0;
    for (unsigned i = 0; i < job->total; i++) {
        unsigned counter = job->solution.counters[i];

        config->pmds[i] = describe_register(job, pmd_row(pmu, counter), counter, 0);
        used |= BIT(counter);
        if (whole) {
            encode_perf(pmu, &job->events[i], &config->events[i].perf);
            config->events[i].counters = job->events[i].counters;
            config->events[i].counter = counter;
            config->events[i].added = i >= job->count;
        }
    }
    if (whole) {
        for (unsigned i = 1; job->flags & IS_CHAIN && i < job->count; i++)
            if (job->events[i].flags & IS_CHAIN)
                config->events[i - 1].counters &= job->events[i].counters >> 1;
        FOR_EACH_BIT(i, pmu->merge_select ? job->routed : 0) {
            used |= route_of(job, i)->blocks;
        }
        emit_enables(job, used, config);
        config->needs_pebs_buffer = job->flags & IS_SAMPLED;
        emit_cautions(job, config);
    }
    emit_cover(&job->code, &config->code);
    emit_cover(&job->data, &config->data);
    pfmx_families[pmu->family].emit(job, used, config);
}

#endif
