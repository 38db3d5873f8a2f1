/* The layouts of the registers that are decoded. */
#include "decode/decode.h"

unsigned pfmx_find_given(const struct pfmx_decoding *decoding, unsigned pmc)
{
    for (unsigned i = 0; i < decoding->register_count; i++)
        if (decoding->registers[i].given.number == pmc)
            return i;
    return NOT_GIVEN;
}

/* The first register with an event code: a general counter's select, or an ESCR. */
static const struct register_row *any_select(const struct pfmx_pmu *pmu)
{
    unsigned pmc = 0;

    while (pmc + 1 < pmu->pmc_count && !pfmx_field_bits(pmc_row(pmu, pmc), FIELD_CODE))
        pmc++;
    return pmc_row(pmu, pmc);
}

const struct register_row *pfmx_layout_of(const struct pfmx_pmu *pmu,
                                          const struct pfmx_decoding *decoding, unsigned index)
{
    uint32_t number = decoding->registers[index].given.number;

    if (pmu->wiring && decoding->input != PFMX_INPUT_REGISTERS)
        return decoding->input == PFMX_INPUT_SELECT
                   ? pmc_row(pmu, pmd_row(pmu, lowest_bit(pmu->general_max))->pmd.control)
                   : NULL;
    if (decoding->input != PFMX_INPUT_REGISTERS)
        return index == 0 && decoding->input != PFMX_INPUT_SOFTWARE ? any_select(pmu) : NULL;
    return number < pmu->pmc_count ? pmc_row(pmu, number) : NULL;
}

uint64_t pfmx_bits_aside(const struct register_row *row)
{
    static const uint16_t fields[] = { FIELD_EN,        FIELD_ENABLE,     FIELD_INT,
                                       FIELD_OI,        FIELD_OVF_PMI_T0, FIELD_OVF_PMI_T1,
                                       FIELD_MAX_COUNT, FIELD_ADAPTIVE };
    uint64_t bits = 0;

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        bits |= pfmx_field_bits(row, fields[i]);
    return bits;
}

unsigned pfmx_levels_of_select(const struct pfmx_pmu *pmu, uint64_t select)
{
    unsigned levels = 0;

    if (pmu->rules & RULE_UNFILTERED)
        return pmu->levels;
    FOR_EACH_BIT(level, pmu->levels) {
        levels |= (select ^ pmu->select_base) & modifier_bits(pmu, level) ? BIT(level) : 0;
    }
    return levels;
}

uint64_t pfmx_select_modifiers(const struct pfmx_pmu *pmu)
{
    uint64_t modifiers = 0;

    FOR_EACH_BIT(modifier, pmu->modifiers) {
        if (modifier_bits(pmu, modifier) &&
            !(pfmx_modifiers[modifier].traits & MODIFIER_PART_OF_CODE))
            modifiers |= BIT64(modifier);
    }
    return modifiers;
}

static unsigned count_lower(const struct register_row *row, const struct field_row *field,
                            uint64_t shown)
{
    const struct field_row *fields = &pfmx_fields[row->fields];
    unsigned count = 0;

    for (const struct field_row *other = fields; other < fields + row->field_count; other++) {
        int order = (int)lowest_bit(other->bits) - (int)lowest_bit(field->bits);

        count += other->bits & shown && (order < 0 || (order == 0 && other < field));
    }
    return count;
}

/* Where a code has no unit mask: perf's `event`, then the terms for its parts, from the lowest. */
static bool find_code_field(const struct pfmx_pmu *pmu, uint64_t value, unsigned index,
                            struct pfmx_field *field)
{
    const struct wiring_row *wiring = wiring_of(pmu);
    struct pfmx_field found = { .name = "event", .bits = pmu->code_bits };

    for (uint64_t bit = 1; index > 0 && bit; bit <<= 1) {
        for (unsigned i = 0; index > 0 && i < wiring->term_count; i++) {
            const struct field_row *term = &pfmx_fields[wiring->terms + i];

            if ((term->bits & -term->bits) == bit && --index == 0)
                found = (struct pfmx_field){ .name = pfmx_names + term->name, .bits = term->bits };
        }
        FOR_EACH_BIT(id, index > 0 ? pfmx_select_modifiers(pmu) : 0) {
            uint64_t bits = modifier_bits(pmu, id);

            if ((bits & -bits) == bit && index > 0 && --index == 0)
                found = (struct pfmx_field){ .name = pfmx_modifier_spelling(pmu, id, true),
                                             .bits = bits };
        }
    }
    found.value = extract(value, found.bits);
    if (index == 0)
        *field = found;
    return index == 0;
}

/* On Arm and Power10, perf's terms are the fields of config1. */
static bool find_config1_field(const struct pfmx_pmu *pmu, uint64_t value, unsigned index,
                               struct pfmx_field *field)
{
    FOR_EACH_BIT(id, pmu->modifiers) {
        uint64_t bits = setting_of(pmu, id)->config1_bits;

        if (bits && index-- == 0) {
            *field = (struct pfmx_field){ .name = pfmx_modifier_spelling(pmu, id, false),
                                          .bits = bits,
                                          .value = extract(value, bits) };
            return true;
        }
    }
    return false;
}

static const char *field_name(const struct register_row *row, const struct field_row *field)
{
    const char *name = pfmx_names + field->name;

    /* "event" is what perf and the vendors call it. */
    if (field->id == FIELD_CODE)
        return "event";
    /* A branch filter's fields are named for what they leave out, but here a 1 keeps that. */
    if (pfmx_field_bits(row, FIELD_NO_FAR) && field->bits & row->pmc.constant &&
        field->id != FIELD_EN)
        return name + sizeof "no_" - 1;
    return name;
}

bool pfmx_decoded_field(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding,
                        unsigned reg, unsigned index, struct pfmx_field *field)
{
    if (!pmu || !decoding || !field || reg >= decoding->register_count)
        return false;
    if (pmu->unit)
        return pfmx_unit_field(pmu, decoding, reg, index, field);

    const struct register_row *row = pfmx_layout_of(pmu, decoding, reg);
    uint64_t value = decoding->registers[reg].given.value;
    uint64_t shown = decoding->input == PFMX_INPUT_PERF ? pmu->config_bits | value : UINT64_MAX;

    if (decoding->input == PFMX_INPUT_PERF && reg == GIVEN_CONFIG1)
        return find_config1_field(pmu, value, index, field);
    if (decoding->input == PFMX_INPUT_PERF && pmu->wiring)
        return find_code_field(pmu, value, index, field);
    for (unsigned i = 0; row && i < row->field_count; i++) {
        const struct field_row *own = &pfmx_fields[row->fields + i];

        if (own->bits & shown && count_lower(row, own, shown) == index) {
            *field = (struct pfmx_field){ .name = field_name(row, own),
                                          .bits = own->bits,
                                          .value = extract(value, own->bits) };
            return true;
        }
    }
    return false;
}
