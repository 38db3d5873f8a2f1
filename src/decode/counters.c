/* Splits the input into counters, and adds up what their matches explain. */
#include "decode/decode.h"

#include <string.h>

/* NetBurst's ESCRs have an event code, but belong to no counter. */
static bool is_free_holder(const struct register_row *row)
{
    return row && !row->pmc.pmds && pfmx_field_bits(row, FIELD_CODE);
}

static const struct register_row *control_row(const struct pfmx_pmu *pmu, unsigned counter)
{
    return pmc_row(pmu, pmd_row(pmu, counter)->pmd.control);
}

/* A fixed counter's part of its control register, where bit i of each field is the i-th one's. */
static uint64_t fixed_slice(const struct pfmx_pmu *pmu, unsigned counter, uint64_t field)
{
    uint64_t bit = 0;

    deposit(&bit, field, BIT64(counter - pmu->first_fixed));
    return bit;
}

static bool shares_control(const struct pfmx_pmu *pmu, unsigned counter)
{
    return BIT(counter) & pmu->fixed_max && !pfmx_field_bits(control_row(pmu, counter), FIELD_CODE);
}

/* What a control register says of one counter, in the layout of a general counter's select. */
static uint64_t own_select(const struct pfmx_pmu *pmu, unsigned counter, uint64_t value)
{
    const struct register_row *row = control_row(pmu, counter);
    uint64_t select = 0;

    if (!shares_control(pmu, counter))
        return value;
    for (unsigned i = 0; i < row->field_count; i++) {
        const struct field_row *field = &pfmx_fields[row->fields + i];

        if (value & fixed_slice(pmu, counter, field->bits))
            select |= pfmx_field_bits(control_row(pmu, lowest_bit(pmu->general)), field->id);
    }
    return select;
}

static bool is_in_use(const struct decoder *decoder, unsigned counter, unsigned index)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    const struct pfmx_decoded_register *control = &decoder->out->registers[index];
    const struct register_row *row = pmc_row(pmu, control->given.number);
    uint64_t select = own_select(pmu, counter, control->given.value);

    if (BIT(counter) & pmu->fixed_max)
        return pfmx_levels_of_select(pmu, select);
    if (!pfmx_field_bits(row, FIELD_CODE))
        return select & (row->pmc.constant | ~control->aside);
    return pfmx_levels_of_select(pmu, select) || select & ~control->aside & ~pmu->select_base;
}

struct ranking pfmx_start_counter(struct pfmx_decoding *out, unsigned counter, unsigned source)
{
    struct pfmx_decoded_counter *result = &out->counters[out->counter_count++];

    result->counter = counter;
    result->source = source;
    result->missing = NULL;
    result->upper_half = result->exact = result->has_raw = result->counts_nothing = false;
    result->match_count = result->left_out = 0;
    result->kin = PFMX_KIN_NONE;
    memset(result->reserved_words, 0, sizeof result->reserved_words);
    return (struct ranking){ .out = result };
}

static bool is_merge_select(const struct subject *subject)
{
    const struct decoder *decoder = subject->decoder;
    uint64_t merge = decoder->pmu->merge_select;

    return merge && decoder->out->input != PFMX_INPUT_PERF &&
           !((subject->select ^ merge) & ~decoder->out->registers[subject->holder].aside);
}

/* The bits of a register that concern one counter. */
static uint64_t owned_bits(const struct pfmx_pmu *pmu, unsigned counter, uint32_t pmc)
{
    uint64_t bits = 0;

    if (counter == PFMX_NONE)
        return UINT64_MAX;

    const struct register_row *row = pmc_row(pmu, pmc);

    if (pmc == pmu->role_pmc[ROLE_PEBS_ENABLE]) {
        uint64_t upper = pfmx_field_bits(row, FIELD_FIXED_OR_LATENCY);

        if (BIT(counter) & pmu->precise & pmu->fixed_max)
            return fixed_slice(pmu, counter, upper);
        if (pmu->rules & RULE_LATENCY_ENABLE_BIT)
            deposit(&bits, upper, BIT(counter) & pmu->general_max);
        return bits | (BIT(counter) & pmu->general_max);
    }
    if (!shares_control(pmu, counter) || row != control_row(pmu, counter))
        return UINT64_MAX;
    for (unsigned i = 0; i < row->field_count; i++)
        bits |= fixed_slice(pmu, counter, pfmx_fields[row->fields + i].bits);
    return bits;
}

/* Whether a match sets all the given bits that concern its counter. */
static bool is_exact(const struct subject *subject, const struct coverage *coverage)
{
    const struct pfmx_pmu *pmu = subject->decoder->pmu;
    const struct pfmx_decoding *out = subject->decoder->out;

    for (unsigned index = 0; index < out->register_count; index++) {
        const struct pfmx_decoded_register *reg = &out->registers[index];
        uint64_t rest = reg->given.value & ~reg->aside;
        /* PEBS_ENABLE concerns an event that does not write it, too. */
        bool concerned = reg->given.number == pmu->role_pmc[ROLE_PEBS_ENABLE];

        for (unsigned i = 0; i < coverage->count; i++) {
            concerned |= coverage->registers[i].index == index;
            rest &=
                coverage->registers[i].index == index ? ~coverage->registers[i].bits : UINT64_MAX;
        }
        if (concerned && rest & owned_bits(pmu, subject->counter, reg->given.number))
            return false;
    }
    return true;
}

/* The bits of a select that no named event needs to vouch for: its levels and modifiers. */
static uint64_t setting_bits(const struct pfmx_pmu *pmu, enum pfmx_input input)
{
    uint64_t bits = pmu->select_base;

    FOR_EACH_BIT(modifier, pfmx_select_modifiers(pmu)) {
        bits |= modifier_bits(pmu, modifier);
    }
    return input == PFMX_INPUT_PERF ? bits & pmu->config_bits : bits;
}

static void record_outcome(const struct subject *subject, struct ranking *ranking)
{
    const struct decoder *decoder = subject->decoder;
    const struct pfmx_pmu *pmu = decoder->pmu;
    struct pfmx_decoding *out = decoder->out;
    struct pfmx_decoded_counter *result = ranking->out;
    const struct coverage *best = &ranking->coverage;
    uint64_t *unexplained = &out->registers[subject->holder].unexplained;
    struct coverage raw;
    struct event by_number;

    /* Arm's upper half is an event with a name, CHAIN. */
    result->upper_half =
        is_merge_select(subject) && !(result->match_count > 0 && is_exact(subject, best));
    if (result->upper_half) {
        result->match_count = result->left_out = 0;
        result->exact = true;
        *unexplained = 0;
        return;
    }
    result->has_raw = pfmx_match_raw(subject, &by_number, &raw) && is_exact(subject, &raw);
    if (result->has_raw)
        pfmx_publish_event(&by_number, &result->raw);
    result->exact = result->match_count > 0 && is_exact(subject, best);
    result->missing = result->match_count == 0 && result->has_raw ? raw.missing : best->missing;
    for (unsigned i = 0; i < best->count; i++)
        out->registers[best->registers[i].index].unexplained &= ~best->registers[i].bits;
    /* Of a code that no event has, point at the code, unless that would point at nothing. */
    if (result->match_count == 0 && *unexplained & (pmu->code_bits | pmu->umask_bits) &&
        pfmx_field_bits(pfmx_layout_of(pmu, out, subject->holder), FIELD_CODE))
        *unexplained &= ~setting_bits(pmu, out->input);
}

static void decode_holder(const struct decoder *decoder, unsigned counter, unsigned holder,
                          uint64_t select)
{
    const struct subject subject = { decoder, counter, holder, .select = select };
    struct ranking ranking = pfmx_start_counter(decoder->out, counter, holder);

    pfmx_rank_matches(&subject, &ranking);
    record_outcome(&subject, &ranking);
}

/* Whether no match has explained any bit of a register yet. */
static bool is_untouched(const struct pfmx_decoded_register *reg)
{
    return reg->given.value && reg->unexplained == reg->given.value;
}

/*
 * A CCCR names its ESCR only through the wiring, so each given ESCR is tried. Those that serve no
 * counter yet go first, because the tables give some events of two ESCRs the same CCCR value.
 */
static void decode_cccr(const struct decoder *decoder, unsigned counter, unsigned control)
{
    struct pfmx_decoding *out = decoder->out;
    struct ranking ranking = pfmx_start_counter(out, counter, control);

    for (unsigned pass = 0; pass < 2 && ranking.out->match_count == 0; pass++)
        for (unsigned i = 0; i < out->register_count; i++)
            if (is_free_holder(pfmx_layout_of(decoder->pmu, out, i)) &&
                is_untouched(&out->registers[i]) == (pass == 0))
                pfmx_rank_matches(&(struct subject){ decoder, counter, i,
                                                     .select = out->registers[i].given.value },
                                  &ranking);
    record_outcome(&(struct subject){ decoder, counter, control, .select = 0 }, &ranking);
}

static void decode_counters(const struct decoder *decoder)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    struct pfmx_decoding *out = decoder->out;

    FOR_EACH_BIT(counter, all_counters(pmu)) {
        unsigned pmc = pmd_row(pmu, counter)->pmd.control, index = pfmx_find_given(out, pmc);

        if (index == NOT_GIVEN || !is_in_use(decoder, counter, index))
            continue;
        if (pfmx_field_bits(pmc_row(pmu, pmc), FIELD_ESCR_SELECT))
            decode_cccr(decoder, counter, index);
        else
            decode_holder(decoder, counter, index,
                          own_select(pmu, counter, out->registers[index].given.value));
    }
    for (unsigned i = 0; i < out->register_count && out->counter_count < COUNT_OF(out->counters);
         i++) {
        const struct pfmx_decoded_register *reg = &out->registers[i];

        if (is_untouched(reg) && is_free_holder(pfmx_layout_of(pmu, out, i)))
            decode_holder(decoder, PFMX_NONE, i, reg->given.value);
    }
}

static uint64_t aside_of(const struct decoder *decoder, unsigned index)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    const struct register_row *row = pfmx_layout_of(pmu, decoder->out, index);

    /* A global enable register, or config1. */
    if (!row)
        return decoder->out->input == PFMX_INPUT_REGISTERS ? UINT64_MAX : 0;
    if (pmu->wiring)
        return pfmx_wired_bits_aside(pmu, (unsigned)(row - pmc_row(pmu, 0)));
    /* What a PEBS record holds says nothing of the event. The constant turns PEBS on. */
    if (pfmx_field_bits(row, FIELD_MEMORY))
        return ~row->pmc.constant;
    /* The number of branch records is no option: the encoder always gives all. */
    if (sampling_of(pmu)->record_count &&
        decoder->out->registers[index].given.number == sampling_of(pmu)->branch_depth)
        return UINT64_MAX;
    if (decoder->out->input != PFMX_INPUT_PERF)
        return pfmx_bits_aside(row);

    /* What the parser takes out of a pasted select is in `typed`, or else has no meaning. */
    struct event rest = { .config = UINT64_MAX };

    if (pmu->rules & RULE_PASTED_SELECTS)
        pfmx_unpack_select(pmu, &rest);
    return pfmx_bits_aside(row) | ~rest.config;
}

static void take_as_typed(const struct decoder *decoder)
{
    struct pfmx_decoded_counter *result = pfmx_start_counter(decoder->out, PFMX_NONE, 0).out;

    pfmx_publish_event(&decoder->typed, &result->matches[result->match_count++]);
    result->exact = true;
    decoder->out->registers[0].unexplained = 0;
}

void pfmx_run_decoder(struct decoder *decoder, enum pfmx_input input,
                      const struct pfmx_register *registers, unsigned count)
{
    struct pfmx_decoding *out = decoder->out;

    out->input = input;
    out->rules = decoder->options.rules;
    out->register_count = count;
    out->counter_count = 0;
    memset(out->reserved_words, 0, sizeof out->reserved_words);
    for (unsigned i = 0; i < count; i++) {
        struct pfmx_decoded_register *reg = &out->registers[i];

        *reg = (struct pfmx_decoded_register){ .given = registers[i] };
        reg->aside =
            decoder->pmu->unit ? pfmx_unit_bits_aside(decoder->pmu, out, i) : aside_of(decoder, i);
        reg->unexplained = reg->given.value & ~reg->aside;
    }
    if (decoder->pmu->unit)
        pfmx_decode_unit(decoder);
    else if (input == PFMX_INPUT_SOFTWARE || input == PFMX_INPUT_GENERIC)
        take_as_typed(decoder);
    else if (decoder->pmu->wiring)
        pfmx_decode_wired(decoder);
    else if (input == PFMX_INPUT_REGISTERS)
        decode_counters(decoder);
    else
        decode_holder(decoder, PFMX_NONE, 0, registers[0].value);
}
