/* Writes out a job that fits: what all families share. */
#include "core/fit.h"

#include "family/family.h"

void pfmx_emit_encoding(const struct pfmx_pmu *pmu, const struct resolved *event,
                        struct pfmx_encoding *restrict encoding)
{
    /* Copied, since compilers zero so many bytes with a slow string instruction. */
    static const struct pfmx_encoding blank = { .counter = PFMX_NONE };
    struct pfmx_perf *perf = &encoding->perf;

    *encoding = blank;
    encoding->counters = event->counters;
    if (!pmu->config_bits || event->flags & (IS_UNCORE | IS_IBS))
        return;
    perf->config = event->select & pmu->config_bits;
    perf->config1 = event->extra;
    perf->scale = 1;
    perf->folder = pmu->folder ? pfmx_names + pmu->folder : NULL;
    perf->refusal = event->linux_refusal ? pfmx_notes + event->linux_refusal : NULL;
    perf->type = pmu->perf_type;
    perf->valid = true;
    perf->exclude_user = !(event->levels & PFMX_LEVEL_USER);
    perf->exclude_kernel = !(event->levels & PFMX_LEVEL_KERNEL);
    perf->exclude_hv = !(event->levels & PFMX_LEVEL_HYPERVISOR);
    perf->exclude_host = event->only == ONLY_GUEST;
    perf->exclude_guest = event->only == ONLY_HOST;
    perf->precise_ip = event->precise;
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

/* Returns the events' counters. */
static uint32_t emit_registers(struct job *job, struct pfmx_config *config)
{
    uint32_t used = 0;

    config->event_count = job->total;
    config->pmc_count = config->pmd_count = 0;
    for (unsigned i = 0; i < job->total; i++) {
        pfmx_output_pmd(job, job->solution.counters[i], config);
        used |= BIT(job->solution.counters[i]);
    }
    emit_cover(&job->code, &config->code);
    emit_cover(&job->data, &config->data);
    pfmx_families[job->target.pmu->family].emit(job, used, config);
    return used;
}

void pfmx_emit_registers(struct job *job, struct pfmx_config *config)
{
    emit_registers(job, config);
}

void pfmx_emit(struct job *restrict job, struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint64_t selects = 0;
    uint32_t leaking = 0;

    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];

        pfmx_emit_encoding(pmu, event, &config->events[i]);
        config->events[i].counter = job->solution.counters[i];
        config->events[i].added = i >= job->count;
        if (event->flags & IS_CHAIN)
            config->events[i - 1].counters &= event->counters >> 1;
        selects |= event->select;
        leaking |= event->flags & IS_LEAKY ? BIT(job->solution.counters[i]) : 0;
    }
    config->needs_pebs_buffer = job->flags & IS_SAMPLED;
    config->needs_svm = selects & pmu->svm_bits;
    config->sibling_idle = job->target.options->target.smt_off ? 0 : leaking;
    emit_enables(job, emit_registers(job, config), config);
}
