/* Writes out a job that fits: what all families share. */
#include "core/fit.h"

#include "family/family.h"

#include <string.h>

/* In pieces, since compilers zero a struct this large with a slow string instruction. */
static ALWAYS_INLINE void emit_encoding(const struct pfmx_pmu *pmu, const struct resolved *event,
                                        struct pfmx_encoding *restrict encoding)
{
    struct pfmx_perf *perf = &encoding->perf;

    encoding->counters = event->counters;
    encoding->counter = PFMX_NONE;
    encoding->added = false;
    memset(encoding->reserved_words, 0, sizeof encoding->reserved_words);
    memset(perf, 0, sizeof *perf / 2);
    memset((char *)perf + sizeof *perf / 2, 0, sizeof *perf - sizeof *perf / 2);
    if (!pmu->config_bits || event->flags & (IS_UNCORE | IS_IBS))
        return;
    perf->config = event->select & pmu->config_bits;
    perf->config1 = event->extra;
    perf->scale = 1;
    perf->folder = pmu->folder ? pfmx_names + pmu->folder : NULL;
    if (event->linux_refusal)
        perf->refusal = pfmx_notes + event->linux_refusal;
    perf->type = pmu->perf_type;
    perf->valid = true;
    perf->exclude_user = !(event->levels & PFMX_LEVEL_USER);
    perf->exclude_kernel = !(event->levels & PFMX_LEVEL_KERNEL);
    perf->exclude_hv = !(event->levels & PFMX_LEVEL_HYPERVISOR);
    if (event->only) {
        perf->exclude_host = event->only == ONLY_GUEST;
        perf->exclude_guest = event->only == ONLY_HOST;
    }
    perf->precise_ip = event->precise;
}

void pfmx_emit_encoding(const struct pfmx_pmu *pmu, const struct resolved *event,
                        struct pfmx_encoding *encoding)
{
    emit_encoding(pmu, event, encoding);
}

static void emit_enables(const struct job *job, uint32_t used, struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    unsigned count = 0;

    FOR_EACH_BIT(event, job->placed) {
        used |= placement_taken(job, event)->takes;
    }
    if (job->target.options->target.lacks & PFMX_LACKS_GLOBAL_CONTROL)
        used = 0;
    for (unsigned i = 0; i < pmu->enable_count; i++) {
        const struct enable_row *row = &pfmx_enables[pmu->enables + i];
        uint64_t value = (used & row->low) >> row->low_first |
                         (uint64_t)((used & row->high) >> row->high_first) << 32;

        if (value)
            config->enables[count++] =
                (struct pfmx_register){ .value = row->constant ? row->constant : value,
                                        .name = pfmx_names + row->name,
                                        .number = PFMX_NONE,
                                        .address = row->address,
                                        .unit = pmu,
                                        .box = PFMX_EVERY_BOX,
                                        .space = row->space };
    }
    config->enable_count = count;
    config->overflow_count = 0;
}

static void emit_cover(const struct pfmx_cover *cover, struct pfmx_cover *out)
{
    if (cover->register_count)
        *out = *cover;
    else
        out->register_count = 0;
}

/* What holds for a set only if some event has a flag that says so. */
static NEVER_INLINE void emit_ties(const struct job *job, struct pfmx_config *config)
{
    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];

        if (event->flags & IS_CHAIN)
            config->events[i - 1].counters &= event->counters >> 1;
        if (event->flags & IS_LEAKY && !job->target.options->target.smt_off)
            config->sibling_idle |= BIT(job->solution.counters[i]);
        config->needs_svm |= (event->select & job->target.pmu->svm_bits) != 0;
    }
}

static ALWAYS_INLINE void emit(struct job *restrict job, bool whole,
                               struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint32_t used = 0;

    config->event_count = config->pmd_count = job->total;
    config->pmc_count = 0;
    for (unsigned i = 0; i < job->total; i++) {
        unsigned counter = job->solution.counters[i];

        describe_register(&job->target, pmd_row(pmu, counter), counter, 0, &config->pmds[i]);
        used |= BIT(counter);
        if (whole) {
            emit_encoding(pmu, &job->events[i], &config->events[i]);
            config->events[i].counter = counter;
            config->events[i].added = i >= job->count;
        }
    }
    if (whole) {
        config->needs_pebs_buffer = job->flags & IS_SAMPLED;
        config->needs_svm = false;
        config->sibling_idle = 0;
        if (job->flags & (IS_CHAIN | IS_LEAKY | IS_CONFINED))
            emit_ties(job, config);
        emit_enables(job, used, config);
    }
    emit_cover(&job->code, &config->code);
    emit_cover(&job->data, &config->data);
    pfmx_families[pmu->family].emit(job, used, config);
}

void pfmx_emit_registers(struct job *job, struct pfmx_config *config)
{
    emit(job, false, config);
}

void pfmx_emit(struct job *job, struct pfmx_config *config)
{
    emit(job, true, config);
}
