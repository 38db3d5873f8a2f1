/* Writes out a job that fits: what all families share. */
#include "core/fit.h"

#include "family/family.h"

#include <string.h>

#define PERFLESS_FLAGS (IS_UNCORE | IS_IBS | IS_TOOL | IS_WITHOUT_PERF)
/* Events with these flags have more in their perf_event_attr than a code and levels, or less. */
#define UNUSUAL_FLAGS                                                                              \
    (IS_CONFINED | IS_SUBSTITUTED | IS_SOFTWARE | IS_BOXED | IS_WIRED | PERFLESS_FLAGS)

/* Kernels forbid floating-point instructions, so this builds the IEEE 754 value from its bits. */
static void set_scale(struct pfmx_perf *perf, uint8_t whole)
{
    uint64_t bits = whole ? UINT64_C(1023) << 52 : 0;
    unsigned power = 0;

    while (whole >> power > 1)
        power++;
    bits += ((uint64_t)power << 52) + ((uint64_t)whole << (52 - power) & (BIT64(52) - 1));
    __builtin_memcpy(&perf->scale, &bits, sizeof bits);
}

struct attr pfmx_attr_of(const struct target *target, const struct event *event)
{
    const struct alias_row *alias = &pfmx_aliases[event->alias];
    bool names_folder = !target->pmu->folder && !(alias->traits & (ALIAS_SOFTWARE | ALIAS_TOOL));

    return (struct attr){
        .config2 = pfmx_modifier_value(event, MOD_CONFIG2),
        .config3 = pfmx_modifier_value(event, MOD_CONFIG3),
        .period = pfmx_modifier_value(event, MOD_PERIOD) | pfmx_modifier_value(event, MOD_FREQ),
        .flags = event->set & FOR_LINUX_MODIFIERS,
        .folder = names_folder ? event->folder : 0,
        .scale = event->alias ? alias->scale[target->options->target.smt_off] : 1,
    };
}

void pfmx_emit_attr(const struct target *target, const struct event *event, struct pfmx_perf *perf)
{
    const struct attr attr = pfmx_attr_of(target, event);

    if (!perf->valid)
        return;
    perf->config2 = attr.config2;
    perf->config3 = attr.config3;
    perf->sample_period = attr.period;
    if (event->alias)
        set_scale(perf, attr.scale);
    perf->freq = attr.flags & BIT64(MOD_FREQ);
    perf->exclude_idle = attr.flags & BIT64(MOD_EXCLUDE_IDLE);
    perf->pinned = attr.flags & BIT64(MOD_PINNED);
    perf->exclusive = attr.flags & BIT64(MOD_EXCLUSIVE);
    perf->sample_read = attr.flags & BIT64(MOD_SAMPLE_READ);
    perf->weak = attr.flags & BIT64(MOD_WEAK);
    perf->percore = attr.flags & BIT64(MOD_PERCORE);
    perf->retire_latency = attr.flags & BIT64(MOD_RETIRE_LATENCY);
    if (attr.folder) {
        perf->folder = pfmx_names + pfmx_folders[target->pmu->folders + attr.folder - 1];
        perf->type = PFMX_NONE;
    }
}

void pfmx_pin_leader(struct pfmx_config *config)
{
    struct pfmx_perf *leader = NULL;
    unsigned first_place = UINT8_MAX;
    bool pinned = false, exclusive = false;

    for (unsigned i = 0; i < config->event_count; i++) {
        struct pfmx_perf *perf = &config->events[i].perf;

        if (perf->valid && config->events[i].place < first_place) {
            first_place = config->events[i].place;
            leader = perf;
        }
        pinned |= perf->pinned;
        exclusive |= perf->exclusive;
        perf->pinned = perf->exclusive = false;
    }
    if (leader) {
        leader->pinned = pinned;
        leader->exclusive = exclusive;
    }
}

static void emit_boxed(const struct resolved *event, struct pfmx_encoding *encoding)
{
    const struct scale_row *scale = &pfmx_scales[definition_in(event)->uncore.scale];

    encoding->has_box = event->box;
    encoding->box = event->box ? event->box - 1u : 0;
    __builtin_memcpy(&encoding->perf.scale, &scale->factor, sizeof scale->factor);
    encoding->perf.scale_unit = scale->unit ? pfmx_names + scale->unit : NULL;
}

static NEVER_INLINE void emit_unusual(const struct target *target, const struct resolved *event,
                                      struct pfmx_encoding *encoding)
{
    const struct pfmx_pmu *pmu = target->pmu;
    struct pfmx_perf *perf = &encoding->perf;

    perf->exclude_host = event->only == ONLY_GUEST;
    perf->exclude_guest = event->only == ONLY_HOST || event->flags & IS_HOST_ONLY;
    if (event->refusal)
        perf->refusal = pfmx_notes + event->refusal;
    /* Linux makes the same substitution. */
    if (event->flags & IS_SUBSTITUTED)
        perf->config = (perf->config & modifier_bits(pmu, MOD_ANY_THREAD)) |
                       pfmx_linux_rows[pmu->linux_row].cycles;
    if (target->options->target.sole_core_type && pmu->any_folder) {
        perf->folder = pfmx_names + pmu->any_folder;
        perf->type = TYPE_RAW;
    }
    if (event->flags & IS_SOFTWARE) {
        perf->folder = "software";
        perf->type = TYPE_SOFTWARE;
    }
    if (event->flags & IS_BOXED)
        emit_boxed(event, encoding);
    if (event->flags & IS_GENERIC) {
        perf->type = TYPE_HARDWARE;
        perf->config = definition_in(event)->wired.generic;
    }
    if (event->flags & IS_OWN_COUNTER)
        encoding->counter = (unsigned)event->select;
    if (event->flags & PERFLESS_FLAGS || (event->flags & IS_BOXED && !pmu->folder))
        memset(perf, 0, sizeof *perf);
}

static ALWAYS_INLINE void emit_encoding(const struct target *target, const struct resolved *event,
                                        unsigned counter, struct pfmx_encoding *restrict encoding)
{
    const struct pfmx_pmu *pmu = target->pmu;
    struct pfmx_perf *perf = &encoding->perf;
    unsigned excluded = ~event->levels;

    /* In halves, since compilers zero so many bytes with a slow string instruction. */
    memset(encoding, 0, sizeof *encoding / 2);
    memset((char *)encoding + sizeof *encoding / 2, 0, sizeof *encoding - sizeof *encoding / 2);
    encoding->counters = event->counters;
    encoding->counter = counter;
    if (!pmu->config_bits)
        return;
    perf->config = event->select & pmu->config_bits;
    perf->config1 = event->extra;
    set_scale(perf, 1);
    if (pmu->folder)
        perf->folder = pfmx_names + pmu->folder;
    perf->type = pmu->perf_type;
    perf->valid = true;
    perf->exclude_user = excluded & PFMX_LEVEL_USER;
    perf->exclude_kernel = excluded & PFMX_LEVEL_KERNEL;
    perf->exclude_hv = excluded & PFMX_LEVEL_HYPERVISOR;
    perf->precise_ip = event->precise;
    if (event->flags & UNUSUAL_FLAGS || event->refusal || target->options->target.sole_core_type)
        emit_unusual(target, event, encoding);
}

void pfmx_emit_encoding(const struct target *target, const struct resolved *event,
                        struct pfmx_encoding *encoding)
{
    emit_encoding(target, event, PFMX_NONE, encoding);
}

static void emit_enables(const struct job *job, uint32_t used, struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    struct pfmx_register *next = config->enables;

    config->enable_count = config->overflow_count = 0;
    if (!pmu->enable_count || job->target.options->target.lacks & PFMX_LACKS_GLOBAL_CONTROL)
        return;
    FOR_EACH_BIT(event, job->placed) {
        used |= placement_taken(job, event)->takes;
    }

    const struct enable_row *row = &pfmx_enables[pmu->enables], *end = row + pmu->enable_count;

    do {
        if (!(used & (row->low | row->high)))
            continue;
        describe_global(pmu, row, enable_value(row, used), next++);
        config->enable_count++;
    } while (++row < end);
}

/* Where to read an event that is assigned no counter: its own, a top-down field, or nowhere. */
RARE static void emit_counterless(const struct job *job, unsigned event, struct pfmx_register *pmd)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    describe_unnumbered(pmu, "", 0, pmd);
    if (job->events[event].flags & IS_OWN_COUNTER) {
        pmd->name = name_of(pfmx_event_with_code(pmu, job->events[event].select));
        pmd->number = (uint32_t)job->events[event].select;
    }
    if (!(job->events[event].flags & IS_FIELD))
        return;
    pmd->name = pfmx_names + pmu->topdown.name;
    pmd->number = pmu->topdown.pmd;
    pmd->address = pmu->topdown.address;
    pmd->space = PFMX_SPACE_MSR;
    pmd->shift = (uint8_t)((job->events[event].select - pmu->topdown.first_code) / 0x100 * 8);
}

/* What holds for a set only if some event has a flag that says so, or was added. */
static NEVER_INLINE void emit_ties(const struct job *job, struct pfmx_config *config)
{
    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];

        config->events[i].added = i >= job->count;
        config->events[i].needed_by = i >= job->count ? job->needed_by[i - job->count] : 0;
        if (event->flags & IS_CHAIN)
            config->events[i - 1].counters &= event->counters >> 1;
        if (job->target.linux_rules)
            continue;
        if (event->flags & IS_LEAKY && !job->target.options->target.smt_off)
            config->sibling_idle |= BIT(job->solution.counters[i]);
        config->needs_svm |= (event->select & job->target.pmu->svm_bits) != 0;
    }
    if (job->flags & IS_FIELD && config->enable_count)
        config->enables[0].value |= BIT64(job->target.pmu->topdown.enable_bit);
}

/* The kernel writes the registers. */
static NEVER_INLINE void emit_group(const struct job *job, struct pfmx_config *config)
{
    for (unsigned place = 0; place < job->total; place++)
        config->events[job->order[place]].place = (uint8_t)place;
    config->pmd_count = config->enable_count = config->overflow_count = 0;
    config->needs_pebs_buffer = false;
    emit_ties(job, config);
}

static ALWAYS_INLINE void emit(struct job *restrict job, bool whole,
                               struct pfmx_config *restrict config)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint32_t used = 0;

    config->event_count = config->pmd_count = job->total;
    config->pmc_count = 0;
    for (size_t i = 0; i < job->total; i++) {
        unsigned counter = PFMX_NONE;

        if (LIKELY(job->counted >> i & 1)) {
            counter = job->solution.counters[i];
            describe_register(&job->target, pmd_row(pmu, counter), counter, 0, &config->pmds[i]);
            used |= BIT(counter);
        } else {
            emit_counterless(job, (unsigned)i, &config->pmds[i]);
        }
        if (whole)
            emit_encoding(&job->target, &job->events[i], counter, &config->events[i]);
    }
    config->code.register_count = config->data.register_count = 0;
    if (whole) {
        config->needs_pebs_buffer = job->flags & IS_SAMPLED;
        config->needs_svm = false;
        config->sibling_idle = 0;
        memset(config->reserved_words, 0, sizeof config->reserved_words);
        if (job->target.linux_rules) {
            emit_group(job, config);
            return;
        }
        emit_enables(job, used, config);
        if (job->flags & (IS_CHAIN | IS_LEAKY | IS_CONFINED | IS_FIELD | IS_LOAD_LATENCY))
            emit_ties(job, config);
    }
    pfmx_families[pmu->family].emit(job, used, config);
    if (whole && (job->flags & (IS_PERIODIC | IS_SAMPLED | IS_FIELD)) | job->target.options->use)
        pfmx_emit_sampling(job, config);
}

void pfmx_emit_registers(struct job *job, struct pfmx_config *config)
{
    emit(job, false, config);
}

void pfmx_emit(struct job *job, struct pfmx_config *config)
{
    emit(job, true, config);
}
