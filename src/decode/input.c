/* Turns the text that pfmx_decode takes into named registers. */
#include "decode/decode.h"

#include "core/fit.h"
#include "core/resolve.h"
#include "family/family.h"

#include <string.h>

struct pfmx_register pfmx_named_pmc(const struct target *target, unsigned pmc, uint64_t value)
{
    struct pfmx_register reg;

    describe_register(target, pmc_row(target->pmu, pmc), pmc, value, &reg);
    return reg;
}

enum fault pfmx_add_register(struct input *input, const struct pfmx_register *reg)
{
    unsigned controls = reg->number < FIRST_FILTER;

    for (unsigned i = 0; i < input->count; i++) {
        const struct pfmx_register *other = &input->registers[i];

        if (other->name == reg->name && other->box == reg->box)
            return other->value == reg->value ? FAULT_NONE : FAULT_REGISTER_TWICE;
        controls += other->number < FIRST_FILTER;
    }
    /* Only the boxes of a unit have so many. */
    if (input->count == PFMX_MAX_DECODED || controls > PFMX_MAX_DECODED / 2)
        return FAULT_TOO_MANY_REGISTERS;
    input->registers[input->count++] = *reg;
    return FAULT_NONE;
}

static void add_unnumbered(struct input *input, const struct pfmx_pmu *pmu, const char *name,
                           uint64_t value)
{
    describe_unnumbered(pmu, name, value, &input->registers[input->count]);
    if (input->box)
        input->registers[input->count].box = (uint16_t)(input->box - 1);
    input->count++;
}

static bool read_number(struct span word, uint64_t *value)
{
    struct parser parser = { .cursor = word.start };

    return pfmx_parse_number(&parser, value) == FAULT_NONE;
}

/* Where boxes have fewer counters than their table, the next box has the others' addresses. */
static bool has_pmc(const struct target *target, unsigned pmc)
{
    const struct pfmx_target *processor = &target->options->target;

    return pmc_row(target->pmu, pmc)->name &&
           !(processor->box_stride && processor->counters && pmc >= processor->counters);
}

/* Either set of addresses finds a register, and is then the one that is shown. */
static bool find_register(const struct target *target, struct span key, struct pfmx_register *found)
{
    const struct pfmx_pmu *pmu = target->pmu;
    uint64_t number = 0;
    bool numeric = read_number(key, &number) && number < PFMX_NONE;

    for (unsigned pmc = 0; pmc < pmu->pmc_count; pmc++) {
        const struct register_row *row = pmc_row(pmu, pmc);
        bool addressed = numeric && (number == row->address[0] || number == row->address[1]);

        *found = pfmx_named_pmc(target, pmc, 0);
        if (addressed)
            found->address = (uint32_t)number;
        if (has_pmc(target, pmc) && (addressed || pfmx_spells(key, found->name) ||
                                     (numeric && number == pmc && row->address[0] == PFMX_NONE)))
            return true;
    }

    const struct sampling_row *sampling = sampling_of(pmu);
    const struct {
        unsigned first, count;
    } globals[] = { { pmu->enables, pmu->enable_count },
                    { sampling->overflows, sampling->overflow_count },
                    { sampling->interrupts, sampling->interrupt_count },
                    { sampling->branch_enables, sampling->branch_enable_count } };

    for (size_t run = 0; run < COUNT_OF(globals); run++)
        for (unsigned i = 0; i < globals[run].count; i++) {
            const struct enable_row *row = &pfmx_enables[globals[run].first + i];

            describe_global(pmu, row, 0, found);
            if (numeric ? number == row->address : pfmx_spells(key, found->name))
                return true;
        }
    return false;
}

/* A register of a unit, by its address in a box other than box 0. */
static bool find_in_boxes(const struct target *target, struct span key, struct pfmx_register *found)
{
    const struct pfmx_pmu *pmu = target->pmu;
    uint64_t address;

    if (!pmu->unit || !unit_of(pmu)->box_offsets || !read_number(key, &address))
        return false;
    for (unsigned pmc = 0; pmc < pmu->pmc_count; pmc++)
        for (unsigned box = 1; has_pmc(target, pmc) && box < box_count(target); box++) {
            *found = pfmx_named_pmc(target, pmc, 0);
            place_in_box(target, found, 0, box);
            if (found->address == address && address != PFMX_NONE)
                return true;
        }
    return false;
}

/* A register goes to the box that the value names, unless its address is of another. */
static enum fault join_box(const struct target *target, const struct input *input, struct span key,
                           struct pfmx_register *reg)
{
    uint64_t address;

    if (!input->box || reg->number == PFMX_NONE)
        return FAULT_NONE;
    if (reg->box != PFMX_EVERY_BOX)
        return reg->box == input->box - 1 ? FAULT_NONE : FAULT_TWO_BOXES;

    bool addressed = read_number(key, &address) && address == reg->address;

    place_in_box(target, reg, 0, input->box - 1);
    return addressed && address != reg->address ? FAULT_TWO_BOXES : FAULT_NONE;
}

static struct span item_at(const char *text)
{
    size_t length = 0;

    while (text[length] && text[length] != ',' && !is_blank(text[length]))
        length++;
    return (struct span){ text, length };
}

static enum fault parse_value(struct parser *parser, uint64_t *value)
{
    struct span item = item_at(parser->cursor);

    if (pfmx_parse_number(parser, value) || parser->cursor != end_of(item))
        return blame(parser, item, FAULT_BAD_NUMBER);
    return FAULT_NONE;
}

static enum fault parse_pair(struct parser *parser, const struct target *target,
                             struct input *input)
{
    struct span item = item_at(parser->cursor), key = word_at(parser->cursor);
    struct pfmx_register reg;

    parser->cursor = end_of(key);
    skip_blanks(parser);
    if (key.length == 0 || *parser->cursor != '=')
        return blame(parser, item, FAULT_NOT_A_PAIR);
    if (!find_register(target, key, &reg) && !find_in_boxes(target, key, &reg))
        return blame(parser, key, FAULT_UNKNOWN_REGISTER);
    input->by_msr |= reg.space == PFMX_SPACE_MSR && *key.start <= '9' && reg.number != PFMX_NONE;
    parser->cursor++;
    skip_blanks(parser);

    enum fault fault = parse_value(parser, &reg.value);

    if (fault)
        return fault;
    if ((fault = join_box(target, input, key, &reg)) || (fault = pfmx_add_register(input, &reg)))
        return blame(parser, key, fault);
    return FAULT_NONE;
}

/* Box 0's addresses stand for every box, but not beside those of another. */
static void single_out_first_box(struct input *input)
{
    bool has_box = false;

    for (unsigned i = 0; i < input->count; i++)
        has_box |= input->registers[i].box != PFMX_EVERY_BOX;
    for (unsigned i = 0; has_box && i < input->count; i++)
        if (input->registers[i].box == PFMX_EVERY_BOX && input->registers[i].number != PFMX_NONE)
            input->registers[i].box = 0;
}

static enum fault parse_pairs(struct parser *parser, const struct target *target,
                              struct input *input)
{
    enum fault fault = FAULT_NONE;

    if (target->pmu->wiring && !pfmx_selects_events(target->pmu))
        return FAULT_NO_SELECTS;
    input->kind = PFMX_INPUT_REGISTERS;
    while (!fault && *parser->cursor) {
        if (*parser->cursor == ',' || is_blank(*parser->cursor))
            parser->cursor++;
        else
            fault = parse_pair(parser, target, input);
    }
    single_out_first_box(input);
    return fault || input->count > 0 ? fault : FAULT_NO_VALUE;
}

/* Linux, like the encoder, fills in the fields of a config that has no more than its code. */
static void add_unit_config(struct input *input, const struct pfmx_pmu *pmu, uint64_t config)
{
    bool is_bare = !(config & ~(pmu->code_bits | pmu->umask_bits));

    input->kind = PFMX_INPUT_PERF;
    add_unnumbered(input, pmu, "config", config | (is_bare ? unit_of(pmu)->defaults : 0));
}

/* With a wiring, what is no valid code has no meaning at all, so it is refused with the cause. */
static enum fault take_whole_code(struct decoder *decoder, uint64_t code, struct input *input)
{
    struct resolved resolved;

    clear_event(&decoder->typed);
    decoder->typed.config = code;

    enum fault fault = pfmx_resolve(&decoder->target, &decoder->typed, &resolved);

    if (fault)
        return fault;
    input->kind = PFMX_INPUT_PERF;
    add_unnumbered(input, decoder->pmu, "config", resolved.select);
    return FAULT_NONE;
}

static enum fault parse_select(struct parser *parser, struct decoder *decoder, struct input *input)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    uint64_t value;
    enum fault fault = parse_value(parser, &value);

    if (fault)
        return fault;
    if (pmu->unit && (runs_freely(pmu) || !(value & ~pmu->config_bits))) {
        add_unit_config(input, pmu, value);
        return FAULT_NONE;
    }

    if (pmu->wiring && !pfmx_has_wired_filter(pmu, value))
        return take_whole_code(decoder, value, input);

    bool is_config =
        !pmu->wiring && value && !(value & ~pmu->config_bits) && !pfmx_levels_of_select(pmu, value);

    input->kind = is_config ? PFMX_INPUT_PERF : PFMX_INPUT_SELECT;
    add_unnumbered(input, pmu, is_config ? "config" : "select", value);
    return FAULT_NONE;
}

/* A line for perf may have a precise level or a config that only Linux takes. */
static enum fault resolve_typed(struct decoder *decoder, struct resolved *resolved)
{
    const struct event *event = &decoder->typed;
    enum fault fault = pfmx_resolve(&decoder->target, event, resolved);

    /* The code is complete by then, and the result will say that config1 is missing. */
    if (!fault || fault == FAULT_MISSING_VALUE)
        return FAULT_NONE;
    if (!(event->set & (BIT64(MOD_PRECISE) | BIT64(MOD_RETIRE_LATENCY) | BIT64(MOD_CONFIG1) |
                        BIT64(MOD_CONFIG2) | BIT64(MOD_CONFIG3))))
        return fault;
    decoder->options.rules = PFMX_RULES_LINUX;
    return pfmx_aim_decoder(decoder) || pfmx_resolve(&decoder->target, event, resolved)
               ? fault
               : FAULT_NONE;
}

static bool read_raw_code(struct span word, uint64_t *code)
{
    return *word.start == 'r' &&
           pfmx_read_digits((struct span){ word.start + 1, word.length - 1 }, 16, code);
}

/* The parser takes letters alone, such as rdd, for a mistyped name. Here a code is what is asked
 * for. */
static enum fault parse_event_or_code(struct parser *parser)
{
    const char *start = parser->cursor;
    enum fault fault = pfmx_parse_event(parser);
    uint64_t code;

    if (fault != FAULT_UNKNOWN_EVENT || !parser->pmu->config_bits ||
        memchr(start, '/', (size_t)(parser->blamed.start - start)) ||
        !read_raw_code(parser->blamed, &code))
        return fault;
    parser->cursor = end_of(parser->blamed);
    parser->blamed = (struct span){ NULL, 0 };
    clear_event(parser->event);
    parser->event->config = code;
    if ((fault = pfmx_parse_attributes(parser)))
        return fault;
    if (parser->pmu->rules & RULE_PASTED_SELECTS)
        pfmx_unpack_select(parser->pmu, parser->event);
    skip_blanks(parser);
    return has_modifier(parser->event, MOD_UMASK) ? FAULT_NUMBER_WITH_MASK : FAULT_NONE;
}

/* A name stands for what the encoder makes of it. A number has only what was typed, as in Linux. */
static enum fault take_unit_event(const struct decoder *decoder, struct input *input)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    const struct event *event = &decoder->typed;
    struct resolved resolved;
    enum fault fault = pfmx_resolve(&decoder->target, event, &resolved);
    bool by_number = event->index == PFMX_BY_NUMBER;

    if (fault && !(by_number && (fault == FAULT_MISSING_FILTER || fault == FAULT_BAD_FIELD ||
                                 fault == FAULT_UNUSED_FILTER || fault == FAULT_NO_FILTER_BITS)))
        return fault;

    uint64_t config = by_number ? event->config : resolved.select & pmu->config_bits;
    uint64_t config1 = by_number ? pfmx_modifier_value(event, MOD_CONFIG1) : resolved.extra;
    bool has_config1 = has_modifier(event, MOD_CONFIG1) ||
                       (!by_number && resolved.flags & IS_BOXED && resolved.claimed);

    FOR_EACH_BIT(id, by_number ? event->given : 0) {
        const struct setting_row *field = setting_of(pmu, id);
        uint64_t own = 0, filter = 0;

        deposit(&own, field->bits, pfmx_modifier_value(event, id));
        deposit(&filter, field->config1_bits, pfmx_modifier_value(event, id));
        config |= own;
        config1 |= id == MOD_LATENCY ? resolved.extra : filter;
        has_config1 |= field->config1_bits != 0;
    }
    input->box = resolved.box;
    add_unit_config(input, pmu, config);
    if (config1 || has_config1)
        add_unnumbered(input, pmu, "config1", config1);
    return FAULT_NONE;
}

/* Any event that perf takes, such as cpu/event=0x3c,cmask=1/u. */
static enum fault parse_perf_event(struct parser *parser, struct decoder *decoder,
                                   struct input *input)
{
    struct resolved resolved;
    struct pfmx_encoding encoding;
    enum fault fault = parse_event_or_code(parser);

    if (fault)
        return fault;
    if (*parser->cursor)
        return blame(parser, item_at(parser->cursor + 1), FAULT_NOT_A_PAIR);
    if (decoder->letters.length &&
        (fault = pfmx_apply_letters(parser, decoder->letters, decoder->leads)))
        return fault;
    if (decoder->pmu->unit)
        return take_unit_event(decoder, input);
    if ((fault = resolve_typed(decoder, &resolved)))
        return fault;
    if (resolved.flags & (IS_SOFTWARE | IS_TOOL)) {
        input->kind = PFMX_INPUT_SOFTWARE;
        add_unnumbered(input, decoder->pmu, "config", resolved.select);
        return FAULT_NONE;
    }
    pfmx_emit_encoding(&decoder->target, &resolved, &encoding);
    /* An event may have a code though Linux has no driver to give it to. */
    if (resolved.flags & IS_WITHOUT_PERF)
        encoding.perf.config = resolved.select;
    else if (!encoding.perf.valid)
        return FAULT_NO_PERF_CODE;
    input->kind = resolved.flags & IS_GENERIC ? PFMX_INPUT_GENERIC : PFMX_INPUT_PERF;
    add_unnumbered(input, decoder->pmu, "config", encoding.perf.config);
    if (encoding.perf.config1 || parser->event->given & EXTRA_MODIFIERS)
        add_unnumbered(input, decoder->pmu, "config1", encoding.perf.config1);
    return FAULT_NONE;
}

/* The parser would refuse bits that the PMU lacks, and here they are to be shown. */
static enum fault take_raw_code(struct decoder *decoder, uint64_t code, struct input *input)
{
    const struct pfmx_pmu *pmu = decoder->pmu;
    const struct event plain = { .index = PFMX_BY_NUMBER, .config = code & pmu->config_bits };
    struct resolved resolved;

    if (!pmu->config_bits)
        return FAULT_NO_PERF_CODE;
    if (pmu->unit) {
        add_unit_config(input, pmu, code);
        return FAULT_NONE;
    }
    if (pmu->wiring)
        return take_whole_code(decoder, code, input);
    decoder->typed.config = code;
    if (pmu->rules & RULE_PASTED_SELECTS)
        pfmx_unpack_select(pmu, &decoder->typed);
    /* This turns a fixed counter's pseudo-code into its twin. */
    if (!pfmx_resolve(&decoder->target, &plain, &resolved))
        code = (code & ~pmu->config_bits) | (resolved.select & pmu->config_bits);
    input->kind = PFMX_INPUT_PERF;
    add_unnumbered(input, pmu, "config", code);
    return FAULT_NONE;
}

/* Past the "pmu::" that starts a text, if one does. */
static const char *after_prefix(const char *text)
{
    const char *end = end_of(pfmx_hyphenated_at(text));

    return end[0] == ':' && end[1] == ':' ? end + 2 : text;
}

bool pfmx_starts_pair(const char *text)
{
    return *after_blanks(end_of(word_at(after_prefix(after_blanks(text))))) == '=';
}

/* In "r3c,0x186=5" the fault is the value that is no pair. */
static bool precedes_pair(struct span item)
{
    const char *next = after_blanks(end_of(item));

    return !memchr(item.start, '/', item.length) && pfmx_starts_pair(next + (*next == ','));
}

/* Hex digits that lack their 0x are a bad number, not an unknown name. perf's 4:0x3c is neither. */
static bool is_like_number(struct span word)
{
    uint64_t unused;

    return *end_of(word) != ':' &&
           (word.length == 0 || *word.start <= '9' || pfmx_read_digits(word, 16, &unused));
}

enum fault pfmx_read_input(struct parser *parser, struct decoder *decoder, struct input *input)
{
    skip_blanks(parser);

    const struct pfmx_target *target = &decoder->options.target;
    const char *start = after_prefix(parser->cursor);
    struct span prefix = pfmx_hyphenated_at(parser->cursor);
    struct span item = item_at(start), word = word_at(start);
    bool is_alone = item.length > 0 && !*after_blanks(end_of(item));
    uint64_t code;

    parser->names_pmu = start != parser->cursor;
    if (parser->names_pmu && !pfmx_is_own_prefix(parser->pmu, prefix, &input->box))
        return blame(parser, prefix, FAULT_OTHER_PMU);
    if (input->box == NO_SUCH_BOX)
        return blame(parser, prefix, FAULT_NO_BOX);
    if (parser->pmu->unit && target->has_box) {
        if (input->box && input->box != target->box + 1u)
            return blame(parser, prefix, FAULT_TWO_BOXES);
        input->box = target->box + 1u;
    }
    /* Only the parser knows what a group's letters do. */
    if (is_alone && word.length == item.length && !decoder->letters.length &&
        read_raw_code(word, &code))
        return take_raw_code(decoder, code, input);
    if (!pfmx_starts_pair(start) && !precedes_pair(item) &&
        (decoder->letters.length || !is_like_number(pfmx_hyphenated_at(start))))
        return parse_perf_event(parser, decoder, input);
    parser->cursor = start;
    if (is_alone && !memchr(item.start, '=', item.length))
        return parse_select(parser, decoder, input);
    return parse_pairs(parser, &decoder->target, input);
}
