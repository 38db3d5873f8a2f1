/* Runs a proposed event through the encoder, and compares the outcome with the input. */
#include "decode/decode.h"

#include "core/fit.h"
#include "core/resolve.h"

static const struct claim *find_claim(const struct placement *placement, bool exclusive)
{
    for (unsigned i = 0; placement && i < placement->claim_count; i++)
        if (placement->claims[i].exclusive == exclusive)
            return &placement->claims[i];
    return NULL;
}

const struct claim *pfmx_shared_claim(const struct placement *placement)
{
    /* The claim of an event set is on another counter's select. */
    return placement && (placement->selects || placement->needs) ? NULL
                                                                 : find_claim(placement, false);
}

const struct claim *pfmx_exclusive_claim(const struct placement *placement)
{
    return find_claim(placement, true);
}

bool pfmx_shared_value(const struct subject *subject, const struct placement *placement,
                       uint64_t *value)
{
    const struct pfmx_decoding *out = subject->decoder->out;
    const struct claim *shared = pfmx_shared_claim(placement);

    if (!shared)
        return false;

    unsigned index =
        out->input == PFMX_INPUT_PERF ? GIVEN_CONFIG1 : pfmx_find_given(out, shared->pmc);

    if (index >= out->register_count)
        return false;
    *value = out->registers[index].given.value;
    return true;
}

/* `whole` has the bits that must be equal. Of the others, the event may leave some clear. */
static bool cover(const struct subject *subject, unsigned index, uint64_t value, uint64_t whole,
                  struct coverage *coverage)
{
    const struct pfmx_decoded_register *reg = &subject->decoder->out->registers[index];
    uint64_t given = reg->given.value & ~reg->aside, bits = value & ~reg->aside;

    if (bits & ~given || (bits ^ given) & whole)
        return false;
    coverage->registers[coverage->count].index = index;
    coverage->registers[coverage->count++].bits = bits;
    coverage->bit_count += count_bits(bits);
    return true;
}

static void note_missing(struct coverage *coverage, const char *name, uint64_t value)
{
    coverage->missing = name;
    coverage->guesses |= value != 0;
}

static bool compare_perf(const struct subject *subject, const struct resolved *event,
                         const struct placement *placement, struct coverage *coverage)
{
    const struct pfmx_pmu *pmu = subject->decoder->pmu;
    struct pfmx_encoding encoding;
    const struct pfmx_perf *perf = &encoding.perf;

    pfmx_emit_encoding(&subject->decoder->target, event, &encoding);
    if (!perf->valid || !cover(subject, GIVEN_CONFIG, placed_select(perf->config, placement),
                               pmu->code_bits, coverage))
        return false;
    if (subject->decoder->out->register_count > GIVEN_CONFIG1)
        return cover(subject, GIVEN_CONFIG1, perf->config1, UINT64_MAX, coverage);
    if (pfmx_shared_claim(placement))
        note_missing(coverage, "config1", perf->config1);
    return true;
}

static bool compare_pmc(const struct subject *subject, const struct job *job,
                        const struct pfmx_register *pmc, struct coverage *coverage)
{
    const struct pfmx_decoding *out = subject->decoder->out;
    const struct pfmx_pmu *pmu = job->target.pmu;
    const struct register_row *row = pmc_row(pmu, pmc->number);
    const struct placement *placement = placement_taken(job, 0);
    const struct claim *shared = pfmx_shared_claim(placement);
    const struct claim *exclusive = pfmx_exclusive_claim(placement);
    bool is_holder = pmc->number == (exclusive ? exclusive->pmc : control_of(job, 0));
    bool controls = row->pmc.pmds & all_counters(pmu);
    unsigned index =
        out->input == PFMX_INPUT_SELECT && is_holder ? 0 : pfmx_find_given(out, pmc->number);

    if (is_holder && index != subject->holder)
        return false;
    if (pmc->number == sampling_of(pmu)->data_config && pfmx_field_bits(row, FIELD_MEMORY))
        return true;
    if (index == NOT_GIVEN) {
        /* The upper half of a merge pair is known only where the lower one is. */
        if (!controls ||
            (placement && placement->takes & row->pmc.pmds && subject->counter != PFMX_NONE))
            note_missing(coverage, pmc->name, pmc->value);
        return true;
    }
    /* P6 sets the enable bit in its other counter's select. */
    if (controls && pmc->number != control_of(job, 0) && !(pmc->value & ~pfmx_bits_aside(row)))
        return true;
    return cover(subject, index, pmc->value,
                 shared && shared->pmc == pmc->number
                     ? UINT64_MAX
                     : pfmx_field_bits(row, FIELD_CODE) | pfmx_field_bits(row, FIELD_ESCR_SELECT),
                 coverage);
}

/* The counters that the subject may stand for. A lone select is no fixed counter's, nor IBS's. */
static uint32_t subject_counters(const struct subject *subject)
{
    const struct pfmx_pmu *pmu = subject->decoder->pmu;

    return subject->counter != PFMX_NONE ? BIT(subject->counter)
                                         : (pmu->general_max | pmu->uncore) & ~pmu->unfiltered;
}

/* Resolving may drop some of an event's placements, or all. False if only others are left. */
static bool find_choice(const struct resolved *event, const struct placement *wanted,
                        unsigned *choice)
{
    for (*choice = 0; wanted && *choice < event->placement_count; ++*choice) {
        const struct placement *placement = &pfmx_placements[event->placements + *choice];

        if (placement->claims[0].pmc == wanted->claims[0].pmc &&
            placement->counters == wanted->counters)
            return true;
    }
    return event->placement_count == 0;
}

bool pfmx_fits_without_companions(struct job *job)
{
    job->events[0].wants = 0;
    job->events[0].flags &= ~IS_CHAIN;
    if (pfmx_fit(job))
        return false;
    job->total = job->count;
    return true;
}

static bool compare_placement(const struct subject *subject, const struct event *event,
                              const struct placement *wanted, struct coverage *coverage)
{
    const struct decoder *decoder = subject->decoder;
    struct pfmx_config config;
    struct resolved resolved[1 + MAX_ADDED];
    struct job job;
    unsigned choice;

    job.target = decoder->target;
    job.count = 1;
    job.events = resolved;
    *coverage = (struct coverage){ .count = 0 };
    if (pfmx_resolve(&job.target, event, &job.events[0]))
        return false;
    /* Which pair of counters a long event gets is no part of its config. */
    if (decoder->out->input == PFMX_INPUT_PERF && resolved->flags & IS_LONG)
        return compare_perf(subject, resolved, NULL, coverage);
    /* Linux's rules give an event placements of their own, of which the first has its code. */
    if (job.target.linux_rules)
        choice = 0;
    else if (!find_choice(resolved, wanted, &choice))
        return false;

    const struct placement *placement =
        resolved->placement_count ? &pfmx_placements[resolved->placements + choice] : NULL;
    uint32_t counters = resolved->counters & subject_counters(subject) &
                        (placement ? placement->counters : UINT32_MAX);

    if (decoder->out->input == PFMX_INPUT_PERF)
        return compare_perf(subject, resolved, placement, coverage);
    if (!counters || !pfmx_fits_without_companions(&job))
        return false;
    /* Beside other events it could have been given any of its placements. */
    job.solution.counters[0] = (uint8_t)lowest_bit(counters);
    job.solution.placements[0] = (uint8_t)choice;
    pfmx_emit_registers(&job, &config);
    for (unsigned i = 0; i < config.pmc_count; i++)
        if (!compare_pmc(subject, &job, &config.pmcs[i], coverage))
            return false;
    FOR_EACH_BIT(selector, placement && subject->counter != PFMX_NONE ? placement->needs : 0) {
        unsigned pmc = pmd_row(decoder->pmu, selector)->pmd.control;

        if (pfmx_find_given(decoder->out, pmc) == NOT_GIVEN)
            note_missing(coverage, pfmx_names + pmc_row(decoder->pmu, pmc)->name, 0);
    }
    return true;
}

/* An event may leave the value of its shared register open. */
static bool give_shared_value(const struct pfmx_pmu *pmu, const struct resolved *base,
                              uint64_t value, struct event *event)
{
    enum modifier modifier = base->flags & IS_OPEN_LATENCY ? MOD_LATENCY : MOD_CONFIG1;

    if (value && value == base->extra)
        return true;
    if (base->extra && !(base->flags & IS_OPEN_LATENCY))
        return false;
    pfmx_give_modifier(event, modifier, value);
    return takes_modifier(pmu, modifier) && is_in_range(setting_of(pmu, modifier), value);
}

/* The event as it is, and where PEBS's register is given also with PEBS on and with PEBS off. */
static unsigned count_variants(const struct subject *subject)
{
    const struct decoder *decoder = subject->decoder;
    unsigned first = sampling_of(decoder->pmu)->first_config;
    unsigned pmc = first != NO_PMC && subject->counter != PFMX_NONE
                       ? first + subject->counter
                       : decoder->pmu->role_pmc[ROLE_PEBS_ENABLE];

    return pmc != NO_PMC && pfmx_find_given(decoder->out, pmc) != NOT_GIVEN ? 3 : 1;
}

bool pfmx_check_match(const struct subject *subject, struct event *event, struct coverage *coverage)
{
    const struct pfmx_pmu *pmu = subject->decoder->pmu;

    if (pmu->unit)
        return pfmx_check_unit_match(subject, event, coverage);

    const struct event proposed = *event;
    unsigned variants = count_variants(subject);
    struct resolved base;
    bool found = false;

    if (pfmx_resolve_base(pmu, event, &base))
        return false;
    for (unsigned choice = 0; choice == 0 || choice < base.placement_count; choice++) {
        const struct placement *placement =
            base.placement_count ? &pfmx_placements[base.placements + choice] : NULL;
        struct event tried = proposed;
        struct coverage own;
        uint64_t value;

        if (pfmx_shared_value(subject, placement, &value) &&
            !give_shared_value(pmu, &base, value, &tried))
            continue;
        for (unsigned variant = 0; variant < variants; variant++) {
            if (variant > 0)
                pfmx_give_modifier(&tried, MOD_PRECISE, variant == 1);
            if (compare_placement(subject, &tried, placement, &own) &&
                (!found || own.bit_count > coverage->bit_count)) {
                found = true;
                *event = tried;
                *coverage = own;
            }
        }
    }
    return found;
}
