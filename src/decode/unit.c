/* Decodes the controls of a unit outside the cores, each with the filters of its box. */
#include "decode/decode.h"

#include "core/resolve.h"
#include "family/family.h"

/* The modifiers that are fields of the control, beside its code, or of a filter. */
static uint64_t field_modifiers(const struct decoder *decoder)
{
    return decoder->select_modifiers | (decoder->pmu->modifiers & UNIT_FIELD_MODIFIERS);
}

/* IBS's period, or its latency threshold, if the PMU takes that value. */
static void give_if_valid(const struct pfmx_pmu *pmu, enum modifier id, uint64_t value,
                          struct event *event)
{
    if (value && is_in_range(setting_of(pmu, id), value))
        pfmx_give_modifier(event, id, value);
}

static void give_sampler_settings(const struct subject *subject, struct event *event)
{
    const struct decoder *decoder = subject->decoder;
    const struct unit_row *unit = unit_of(decoder->pmu);
    uint64_t period = extract(subject->select, unit->period_bits) * IBS_PERIOD_STEP, latency = 0;

    if (decoder->out->input == PFMX_INPUT_PERF) {
        period = 0;
        latency = subject->filters;
    } else if ((subject->select & unit->latency_sets) == unit->latency_sets) {
        latency = (extract(subject->select, unit->latency_bits) + 1) * IBS_LATENCY_STEP;
    }
    give_if_valid(decoder->pmu, MOD_PERIOD, period, event);
    give_if_valid(decoder->pmu, MOD_LATENCY, unit->latency_bits ? latency : 0, event);
}

/* Whether an event sets no bit that is not given, and has just the given filters. */
static bool encodes_within(const struct subject *subject, const struct event *event,
                           uint64_t *control)
{
    const struct decoder *decoder = subject->decoder;
    const struct pfmx_pmu *pmu = decoder->pmu;
    bool is_perf = decoder->out->input == PFMX_INPUT_PERF;
    uint32_t counters = subject->counter != PFMX_NONE ? BIT(subject->counter)
                        : is_perf                     ? UINT32_MAX
                                                      : pmu->general_max;
    struct resolved resolved;
    enum fault fault = pfmx_resolve(&decoder->target, event, &resolved);

    if (fault && !(fault == FAULT_MISSING_FILTER && subject->lacks_filter))
        return false;
    *control = is_perf ? resolved.select & pmu->config_bits
                       : pfmx_unit_control(pmu, &resolved) & ~pmu->select_base;
    if (is_perf &&
        has_modifier(event, MOD_LATENCY) != (unit_of(pmu)->latency_bits && subject->filters))
        return false;
    return resolved.counters & counters && !(*control & ~subject->select) &&
           !((*control ^ subject->select) & pmu->code_bits) &&
           (subject->lacks_filter || !((resolved.extra ^ subject->filters) & resolved.claimed));
}

static void drop_needless(const struct subject *subject, uint64_t modifiers, uint64_t control,
                          struct event *event)
{
    FOR_EACH_BIT(id, modifiers & event->given) {
        struct event shorter = *event;
        uint64_t own;

        shorter.given &= ~BIT64(id);
        shorter.set &= ~BIT64(id);
        if (encodes_within(subject, &shorter, &own) && own == control)
            *event = shorter;
    }
}

/* The filter fields that an event claims. The encoder knows them even if it refuses the values. */
static uint64_t claimed_by(const struct decoder *decoder, const struct event *event)
{
    struct resolved resolved = { .flags = 0 };

    pfmx_resolve(&decoder->target, event, &resolved);
    return resolved.flags & IS_BOXED ? resolved.claimed : 0;
}

/* Every field is given, zeros too, and then those go that presets and defaults make needless. */
bool pfmx_check_unit_match(const struct subject *subject, struct event *event,
                           struct coverage *coverage)
{
    const struct decoder *decoder = subject->decoder;
    const struct pfmx_pmu *pmu = decoder->pmu;
    unsigned box = decoder->out->registers[subject->holder].given.box;
    uint64_t control, dropping = 0;

    event->spellings = pmu->spellings;
    event->box = box == PFMX_EVERY_BOX ? 0 : (uint16_t)(box + 1);
    FOR_EACH_BIT(id, decoder->select_modifiers) {
        pfmx_give_modifier(event, id, extract(subject->select, modifier_bits(pmu, id)));
    }

    uint64_t claimed = subject->lacks_filter ? 0 : claimed_by(decoder, event);

    FOR_EACH_BIT(id, field_modifiers(decoder)) {
        const struct setting_row *field = setting_of(pmu, id);

        if (field->config1_bits & claimed)
            pfmx_give_modifier(event, id, extract(subject->filters, field->config1_bits));
        dropping |= field->drops ? BIT64(id) : 0;
    }
    if (unit_of(pmu)->period_bits)
        give_sampler_settings(subject, event);
    if (!encodes_within(subject, event, &control))
        return false;
    /* filter_all_op=0 is clearer than a filter_opc0=0 that has the same effect. */
    drop_needless(subject, dropping, control, event);
    drop_needless(subject, field_modifiers(decoder), control, event);
    *coverage = (struct coverage){ .bit_count = count_bits(control),
                                   .count = 1,
                                   .registers = { { subject->holder, control } } };
    return true;
}

/*
 * Whether a filter lets nothing through. That is so of a group of zeros if the encoder would give
 * it a default, or if a unit mask asks for a match on it. A thread or a band may well be 0.
 */
static bool blocks_all(const struct pfmx_pmu *pmu, uint64_t claimed, uint64_t filters)
{
    for (unsigned i = 0; i < unit_of(pmu)->filter_count; i++) {
        const struct filter_row *group = &pfmx_filters[unit_of(pmu)->filters + i];

        if (group->bits & claimed && !(group->bits & filters) &&
            (group->defaults || (group->required && group->mask & pmu->umask_bits)))
            return true;
    }
    return false;
}

/* Read the filters that the subject claims. Returns the name of one that is not given, or NULL. */
static const char *take_filters(struct subject *subject, uint64_t claimed)
{
    const struct pfmx_pmu *pmu = subject->decoder->pmu;
    struct pfmx_decoding *out = subject->decoder->out;
    const char *missing = NULL;

    if (out->input == PFMX_INPUT_PERF) {
        if (out->register_count <= GIVEN_CONFIG1)
            return claimed ? "config1" : NULL;
        subject->filters = out->registers[GIVEN_CONFIG1].given.value;
        out->registers[GIVEN_CONFIG1].unexplained &= unit_of(pmu)->latency_bits ? 0 : ~claimed;
        return NULL;
    }
    for (unsigned half = 0; half < 2; half++) {
        uint32_t own = (uint32_t)(claimed >> 32 * half);
        struct pfmx_decoded_register *reg = out->registers, *end = reg + out->register_count;

        while (reg < end && (reg->given.number != FIRST_FILTER + half ||
                             reg->given.box != out->registers[subject->holder].given.box))
            reg++;
        if (reg < end) {
            subject->filters |= (reg->given.value & own) << 32 * half;
            reg->unexplained &= ~(uint64_t)own;
        } else if (own) {
            missing = pfmx_names + pmc_row(pmu, FIRST_FILTER + half)->name;
        }
    }
    return missing;
}

static void decode_control(const struct decoder *decoder, unsigned counter, unsigned holder)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    struct pfmx_decoding *out = decoder->out;
    struct pfmx_decoded_register *reg = &out->registers[holder];
    bool is_perf = out->input == PFMX_INPUT_PERF;
    bool is_fixed = counter != PFMX_NONE && BIT(counter) & pmu->fixed_max;
    struct subject subject = { decoder, counter, holder,
                               .select = is_fixed ? pmd_row(pmu, counter)->pmd.pseudo
                                                  : reg->unexplained };
    struct event raw = { .index = PFMX_BY_NUMBER, .config = subject.select & pmu->config_bits };
    struct ranking ranking = pfmx_start_counter(out, counter, holder);
    struct pfmx_decoded_counter *result = ranking.out;
    struct coverage by_number;
    uint64_t claimed = claimed_by(decoder, &raw);

    result->missing = take_filters(&subject, claimed);
    result->counts_nothing = blocks_all(pmu, claimed, subject.filters);
    /* To Linux, a config1 that is not given is 0. */
    if (is_perf && !result->counts_nothing)
        result->missing = NULL;
    subject.lacks_filter = result->missing || result->counts_nothing;
    pfmx_rank_matches(&subject, &ranking);
    if (!is_fixed)
        reg->unexplained &= ~ranking.coverage.registers[0].bits;

    bool all_known = !subject.lacks_filter && !(is_perf && out->register_count > GIVEN_CONFIG1 &&
                                                out->registers[GIVEN_CONFIG1].unexplained);

    result->exact = all_known && result->match_count > 0 && !reg->unexplained;
    result->has_raw = all_known && !is_fixed && pfmx_check_unit_match(&subject, &raw, &by_number) &&
                      by_number.registers[0].bits == subject.select;
    if (result->has_raw)
        pfmx_publish_event(&raw, &result->raw);
}

uint64_t pfmx_unit_bits_aside(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding,
                              unsigned index)
{
    uint32_t number = decoding->registers[index].given.number;

    if (decoding->input == PFMX_INPUT_REGISTERS ? number >= FIRST_FILTER : index > 0)
        return decoding->input == PFMX_INPUT_REGISTERS && number == PFMX_NONE ? UINT64_MAX : 0;
    if (number != PFMX_NONE && BIT(number) & pmu->fixed_max)
        return FIXED_ENABLE;
    /* The bit above IBS's enable bit says that a sample is ready. */
    return pmu->select_base | (unit_of(pmu)->period_bits ? pmu->select_base << 1 : 0);
}

void pfmx_decode_unit(const struct decoder *decoder)
{
    const struct pfmx_decoding *out = decoder->out;

    if (out->input != PFMX_INPUT_REGISTERS) {
        decode_control(decoder, PFMX_NONE, 0);
        return;
    }
    /* A control has the number of its counter. */
    for (unsigned i = 0; i < out->register_count; i++)
        if (out->registers[i].given.number < FIRST_FILTER && out->registers[i].given.value)
            decode_control(decoder, out->registers[i].given.number, i);
}

/* A modifier's bits in one of the given registers. */
static uint64_t bits_in(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding,
                        unsigned reg, enum modifier id)
{
    uint32_t number = decoding->registers[reg].given.number;
    const struct setting_row *field = setting_of(pmu, id);

    if (decoding->input == PFMX_INPUT_PERF && reg == GIVEN_CONFIG1)
        return field->config1_bits;
    if (decoding->input == PFMX_INPUT_REGISTERS && number >= FIRST_FILTER)
        return number == PFMX_NONE
                   ? 0
                   : (uint32_t)(field->config1_bits >> 32 * (number - FIRST_FILTER));
    if (id == MOD_CONFIG || (number != PFMX_NONE && BIT(number) & pmu->fixed_max))
        return 0;
    if (decoding->input != PFMX_INPUT_PERF && (id == MOD_PERIOD || id == MOD_LATENCY))
        return id == MOD_PERIOD ? unit_of(pmu)->period_bits : unit_of(pmu)->latency_bits;
    return field->bits;
}

/* IBS's fields count in steps, so they go by other names than their modifiers. */
static const char *field_name(const struct pfmx_pmu *pmu, enum modifier id)
{
    if (id == MOD_PERIOD || id == MOD_LATENCY)
        return id == MOD_PERIOD ? "max_count" : "ldlat_step";
    return pfmx_modifier_spelling(pmu, id, true);
}

bool pfmx_unit_field(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding, unsigned reg,
                     unsigned index, struct pfmx_field *field)
{
    uint64_t starts = 0;

    FOR_EACH_BIT(id, pmu->modifiers) {
        uint64_t bits = bits_in(pmu, decoding, reg, id);

        starts |= bits & -bits;
    }
    FOR_EACH_BIT(id, pmu->modifiers) {
        uint64_t bits = bits_in(pmu, decoding, reg, id);

        if (bits && count_bits(starts & ((bits & -bits) - 1)) == index) {
            *field =
                (struct pfmx_field){ .name = field_name(pmu, id),
                                     .bits = bits,
                                     .value = extract(decoding->registers[reg].given.value, bits) };
            return true;
        }
    }
    return false;
}
