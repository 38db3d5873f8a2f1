/* Turns the text that pfmx_decode takes into named registers. */
#include "decode/decode.h"

#include "core/fit.h"
#include "core/resolve.h"

#include <string.h>

static struct pfmx_register unnumbered(const struct pfmx_pmu *pmu, const char *name, uint64_t value)
{
    return (struct pfmx_register){ .value = value,
                                   .name = name,
                                   .number = PFMX_NONE,
                                   .address = PFMX_NONE,
                                   .unit = pmu,
                                   .box = PFMX_EVERY_BOX };
}

struct pfmx_register pfmx_named_pmc(const struct target *target, unsigned pmc, uint64_t value)
{
    const struct register_row *row = pmc_row(target->pmu, pmc);
    struct pfmx_register reg = unnumbered(target->pmu, pfmx_names + row->name, value);

    reg.number = pmc;
    reg.address = row->address[target->v6];
    reg.space = row->space;
    return reg;
}

static void add_unnumbered(struct input *input, const struct pfmx_pmu *pmu, const char *name,
                           uint64_t value)
{
    input->registers[input->count++] = unnumbered(pmu, name, value);
}

static bool read_number(struct span word, uint64_t *value)
{
    struct parser parser = { .cursor = word.start };

    return pfmx_parse_number(&parser, value) == FAULT_NONE;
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
        if (row->name && (addressed || pfmx_spells(key, found->name) ||
                          (numeric && number == pmc && row->address[0] == PFMX_NONE)))
            return true;
    }
    for (unsigned i = 0; i < pmu->enable_count; i++) {
        const struct enable_row *row = &pfmx_enables[pmu->enables + i];

        *found = unnumbered(pmu, pfmx_names + row->name, 0);
        found->address = row->address;
        found->space = row->space;
        if (numeric ? number == row->address : pfmx_spells(key, found->name))
            return true;
    }
    return false;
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
    if (!find_register(target, key, &reg))
        return blame(parser, key, FAULT_UNKNOWN_REGISTER);
    parser->cursor++;
    skip_blanks(parser);

    enum fault fault = parse_value(parser, &reg.value);

    if (fault)
        return fault;
    for (unsigned i = 0; i < input->count; i++)
        if (input->registers[i].name == reg.name)
            return input->registers[i].value == reg.value
                       ? FAULT_NONE
                       : blame(parser, key, FAULT_REGISTER_TWICE);
    input->registers[input->count++] = reg;
    return FAULT_NONE;
}

static enum fault parse_pairs(struct parser *parser, const struct target *target,
                              struct input *input)
{
    enum fault fault = FAULT_NONE;

    input->kind = PFMX_INPUT_REGISTERS;
    while (!fault && *parser->cursor) {
        if (*parser->cursor == ',' || is_blank(*parser->cursor))
            parser->cursor++;
        else
            fault = parse_pair(parser, target, input);
    }
    return fault || input->count > 0 ? fault : FAULT_NO_VALUE;
}

static enum fault parse_select(struct parser *parser, struct input *input)
{
    const struct pfmx_pmu *pmu = parser->pmu;
    uint64_t value;
    enum fault fault = parse_value(parser, &value);

    if (fault)
        return fault;

    bool is_config = value && !(value & ~pmu->config_bits) && !pfmx_levels_of_select(pmu, value);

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
    if ((decoder->letters.length &&
         (fault = pfmx_apply_letters(parser, decoder->letters, decoder->leads))) ||
        (fault = resolve_typed(decoder, &resolved)))
        return fault;
    if (resolved.flags & (IS_SOFTWARE | IS_TOOL)) {
        input->kind = PFMX_INPUT_SOFTWARE;
        add_unnumbered(input, decoder->pmu, "config", resolved.select);
        return FAULT_NONE;
    }
    pfmx_emit_encoding(&decoder->target, &resolved, &encoding);
    if (!encoding.perf.valid)
        return FAULT_NO_PERF_CODE;
    input->kind = PFMX_INPUT_PERF;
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

static const char *after_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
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

    const char *start = after_prefix(parser->cursor);
    struct span prefix = pfmx_hyphenated_at(parser->cursor);
    struct span item = item_at(start), word = word_at(start);
    bool is_alone = item.length > 0 && !*after_blanks(end_of(item));
    uint64_t code;

    parser->names_pmu = start != parser->cursor;
    if (parser->names_pmu && pfmx_find_pmu(prefix) != parser->pmu)
        return blame(parser, prefix, FAULT_OTHER_PMU);
    /* Only the parser knows what a group's letters do. */
    if (is_alone && word.length == item.length && !decoder->letters.length &&
        read_raw_code(word, &code))
        return take_raw_code(decoder, code, input);
    if (!pfmx_starts_pair(start) && !precedes_pair(item) &&
        (decoder->letters.length || !is_like_number(pfmx_hyphenated_at(start))))
        return parse_perf_event(parser, decoder, input);
    parser->cursor = start;
    if (is_alone && !memchr(item.start, '=', item.length))
        return parse_select(parser, input);
    return parse_pairs(parser, &decoder->target, input);
}
