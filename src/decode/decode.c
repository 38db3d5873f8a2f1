/* The entry points: they check their arguments, and hand named registers to the decoder. */
#include "decode/decode.h"

#include "core/report.h"

#include <string.h>

enum fault pfmx_aim_decoder(struct decoder *decoder)
{
    struct target target;
    enum fault fault = pfmx_init_target(&target, decoder->pmu, &decoder->options);

    if (fault)
        return fault;
    target.present = target.usable = all_counters(decoder->pmu);
    decoder->target = target;
    return FAULT_NONE;
}

/* Check the options, and prepare to decode into `out`, which is not yet touched. */
static enum fault start_decoder(struct decoder *decoder, const struct pfmx_pmu *pmu,
                                const struct pfmx_options *options, struct pfmx_decoding *out)
{
    if (!pmu || !out)
        return FAULT_NULL_ARGUMENT;
    *decoder =
        (struct decoder){ .pmu = pmu, .select_modifiers = pfmx_select_modifiers(pmu), .out = out };
    if (options) {
        decoder->options.levels = options->levels;
        decoder->options.target = options->target;
        decoder->options.target.unavailable[0] = decoder->options.target.unavailable[1] = 0;
        memcpy(decoder->options.reserved_words, options->reserved_words,
               sizeof options->reserved_words);
    }
    return pfmx_aim_decoder(decoder);
}

/* These messages go on to say what the event could have had, so they need the event. */
static bool concerns_event(enum fault fault)
{
    return fault == FAULT_MISSING_MASK || fault == FAULT_OUT_OF_RANGE || fault == FAULT_REFUSED ||
           fault == FAULT_MISSING_FILTER || fault == FAULT_BAD_FIELD;
}

enum fault pfmx_read_value(struct reading *reading, const struct pfmx_part *part, const char *text,
                           const struct list_item *group, bool leads, struct pfmx_decoding *out)
{
    struct decoder *decoder = &reading->decoder;
    enum fault fault =
        text ? start_decoder(decoder, part->pmu, part->options, out) : FAULT_NULL_ARGUMENT;

    reading->parser = (struct parser){ .pmu = part->pmu, .cursor = text, .event = &decoder->typed };
    reading->input.count = reading->input.box = 0;
    reading->input.by_msr = false;
    if (fault)
        return fault;
    if (group)
        decoder->letters = group->letters;
    decoder->leads = leads;
    return strlen(text) > PFMX_MAX_TEXT
               ? FAULT_TEXT_TOO_LONG
               : pfmx_read_input(&reading->parser, decoder, &reading->input);
}

enum pfmx_status pfmx_refuse_value(const struct reading *reading, const struct pfmx_part *part,
                                   const char *text, const struct span *typed, enum fault fault,
                                   struct pfmx_error *error)
{
    const struct source source = {
        .pmu = part->pmu, .options = part->options, .text = text, .typed = typed
    };

    return pfmx_report(&source, fault, concerns_event(fault) ? 0 : NO_EVENT, &reading->parser,
                       error);
}

enum pfmx_status pfmx_decode(const struct pfmx_pmu *pmu, const char *text,
                             const struct pfmx_options *options, struct pfmx_decoding *decoding,
                             struct pfmx_error *error)
{
    const struct pfmx_part part = { .pmu = pmu, .options = options };
    struct reading reading;
    const struct input *input = &reading.input;
    enum fault fault = pfmx_read_value(&reading, &part, text, NULL, true, decoding);

    if (fault)
        return pfmx_refuse_value(&reading, &part, text, NULL, fault, error);
    pfmx_run_decoder(&reading.decoder, input->kind, input->registers, input->count);
    return PFMX_OK;
}

static enum fault name_registers(const struct target *target, const struct pfmx_register *pmcs,
                                 size_t count, struct input *input)
{
    const struct pfmx_pmu *pmu = target->pmu;
    unsigned boxes = pmu->unit ? unit_of(pmu)->boxes : 1;

    if (pmu->wiring && !pfmx_selects_events(pmu))
        return FAULT_NO_SELECTS;
    for (input->count = 0; input->count < count;) {
        const struct pfmx_register *pmc = &pmcs[input->count];
        bool has_box = boxes > 1 && pmc->box != PFMX_EVERY_BOX;

        if (pmc->number >= pmu->pmc_count || !pmc_row(pmu, pmc->number)->name ||
            (has_box && pmc->box >= box_count(target)))
            return FAULT_BAD_REGISTER;

        struct pfmx_register named = pfmx_named_pmc(target, pmc->number, pmc->value);

        if (has_box)
            place_in_box(target, &named, 0, pmc->box);

        enum fault fault = pfmx_add_register(input, &named);

        if (fault == FAULT_TOO_MANY_REGISTERS)
            return fault;
        if (&pmcs[input->count] == pmc)
            return FAULT_BAD_REGISTER;
    }
    return count ? FAULT_NONE : FAULT_NO_VALUE;
}

enum pfmx_status pfmx_decode_registers(const struct pfmx_pmu *pmu, const struct pfmx_register *pmcs,
                                       size_t count, const struct pfmx_options *options,
                                       struct pfmx_decoding *decoding, struct pfmx_error *error)
{
    struct input input;
    struct decoder decoder;
    enum fault fault = pmcs ? start_decoder(&decoder, pmu, options, decoding) : FAULT_NULL_ARGUMENT;

    if (fault || (fault = name_registers(&decoder.target, pmcs, count, &input)))
        return pfmx_report(&(struct source){ .pmu = pmu, .options = options }, fault, NO_EVENT,
                           NULL, error);
    pfmx_run_decoder(&decoder, PFMX_INPUT_REGISTERS, input.registers, input.count);
    return PFMX_OK;
}
