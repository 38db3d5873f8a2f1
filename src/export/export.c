/* pfmx_export_request, and what its formats share. */
#include "export/export.h"

#include "base/lookup.h"
#include "core/format.h"
#include "core/request.h"
#include "core/resolve.h"

struct span pfmx_label_of(const struct exporter *x, const struct pfmx_member *member)
{
    return span_at_place(x->request->text, member->label);
}

enum pfmx_status pfmx_refuse_export(const struct exporter *x, enum pfmx_status status,
                                    const struct pfmx_member *member, const char *why)
{
    const struct event *event;
    struct span typed;
    struct source source = { 0 };

    if (member) {
        const struct pfmx_part *part = &x->request->parts[member->part];

        event = event_of(&member->event);
        typed = span_at_place(x->request->text, member->typed);
        source =
            (struct source){ part->pmu, part->options, x->request->text, &event, .typed = &typed };
    }
    pfmx_refuse(&source, status, member ? 0 : NO_EVENT, why, inner_error(x->error));
    pfmx_finish_request_error(&source, status, x->error);
    if (member && x->error)
        x->error->culprits[0] = member->typed;
    return status;
}

void pfmx_add_hex_after(struct text *text, const char *before, uint64_t value)
{
    pfmx_text_add(text, before);
    pfmx_text_add(text, "0x");
    pfmx_text_hex(text, value);
}

RARE static enum pfmx_status refuse_two_pmus(const struct exporter *x, size_t first, size_t second)
{
    char message[256];
    struct text text = { message, sizeof message, 0 };

    pfmx_text_add(&text, "this format takes the events of one core type, and these count on ");
    pfmx_text_add(&text, pfmx_names + x->request->parts[first].pmu->name);
    pfmx_text_add(&text, " and ");
    pfmx_text_add(&text, pfmx_names + x->request->parts[second].pmu->name);
    pfmx_text_add(&text, "; choose one as the PMU, or put its name and \"::\" before every event");
    pfmx_text_finish(&text);
    return pfmx_refuse_export(x, PFMX_E_PMU, NULL, message);
}

void pfmx_take_part(struct exporter *x, size_t part)
{
    pfmx_init_target(&x->target, x->request->parts[part].pmu, x->request->parts[part].options);
    x->config = &x->request->configs[part];
}

enum pfmx_status pfmx_find_parts(struct exporter *x)
{
    bool has_core = false;

    x->parts = !x->request->count;
    FOR_EACH_MEMBER(member, x) {
        x->parts |= BIT(member->part);
        if (x->request->parts[member->part].pmu->unit)
            continue;
        if (has_core && member->part != x->own)
            return refuse_two_pmus(x, x->own, member->part);
        x->own = member->part;
        has_core = true;
    }
    /* A request encodes no part that has no member, so what its options turn on would be lost. */
    if (!(x->parts & 1) && !has_core && x->request->parts[0].options &&
        x->request->parts[0].options->use)
        return pfmx_inexpressible(x, NULL, "the LBR or IBS of the options needs a core event too");
    pfmx_take_part(x, x->own);
    return PFMX_OK;
}

size_t pfmx_take_member(struct exporter *x, const struct pfmx_member *member)
{
    size_t index = 0;

    for (const struct pfmx_member *earlier = x->request->members; earlier < member; earlier++)
        index += earlier->part == member->part;
    pfmx_take_part(x, member->part);
    return index;
}

bool pfmx_is_field(const struct exporter *x, size_t event)
{
    return x->config->events[event].counter == PFMX_NONE &&
           x->config->pmds[event].number != PFMX_NONE;
}

bool pfmx_has_counter(const struct exporter *x, size_t event)
{
    const struct pfmx_pmu *pmu = x->target.pmu;
    const struct pfmx_encoding *encoding = &x->config->events[event];

    return encoding->counter != PFMX_NONE && !(encoding->counters & pmu->others & ~pmu->uncore) &&
           !(pmu->unit && unit_of(pmu)->kind == PFMX_PMU_IBS);
}

unsigned pfmx_width_of(const struct exporter *x, size_t event)
{
    return pfmx_has_counter(x, event)
               ? pfmx_counter_width(&x->target, x->config->events[event].counter)
               : 0;
}

bool pfmx_counts_energy(const struct exporter *x)
{
    return x->target.pmu->unit && unit_of(x->target.pmu)->kind == PFMX_PMU_ENERGY;
}

void pfmx_add_scale(struct text *text, double scale, const char *over)
{
    uint64_t divisor = 1;

    /* Doubling is exact, so the fraction is too. */
    for (; scale != (double)(uint64_t)scale && divisor < BIT64(62); divisor *= 2)
        scale *= 2;
    pfmx_text_decimal(text, (uint64_t)scale);
    if (divisor == 1)
        return;
    pfmx_text_add(text, over);
    pfmx_text_decimal(text, divisor);
}

bool pfmx_is_repeated(const struct pfmx_register *first, const struct pfmx_register *reg)
{
    while (first->name != reg->name || first->number != reg->number || first->box != reg->box ||
           first->address != reg->address)
        first++;
    return first < reg;
}

static bool can_tell_guests(const struct pfmx_pmu *pmu)
{
    for (unsigned i = 0; pmu->wiring && i < wiring_of(pmu)->wire_count; i++) {
        struct condition when = pfmx_wires[wiring_of(pmu)->wires + i].when;

        for (const struct test_row *test = &pfmx_tests[when.first]; when.count-- > 0; test++)
            if (test->word == WORD_CONTEXT && test->bits & CONTEXT_MG)
                return true;
    }
    return modifier_bits(pmu, MOD_GUEST) != 0;
}

uint64_t pfmx_wired_flags(const struct exporter *x, const struct pfmx_member *member)
{
    const struct pfmx_part *part = &x->request->parts[member->part];
    struct resolved event;
    struct target target;

    return !part->pmu->wiring || pfmx_init_target(&target, part->pmu, part->options) ||
                   pfmx_resolve(&target, event_of(&member->event), &event)
               ? 0
               : event.flags;
}

static const char *why_registers_fail(struct exporter *x, const struct pfmx_member *member)
{
    const struct event *event = event_of(&member->event);
    size_t i = pfmx_take_member(x, member);
    const struct pfmx_perf *perf = &x->config->events[i].perf;

    if (pfmx_wired_flags(x, member) & IS_BY_FIRMWARE)
        return "the firmware counts this event, so it has no register; export it for perf";
    if (x->config->pmds[i].number == PFMX_NONE)
        return perf->precise_ip ? "Linux hands this precise event to IBS, so it has no register; "
                                  "ask for the IBS op unit, or export it for perf"
                                : "no register counts a software or tool event; export it for perf";
    if (perf->sample_period && perf->freq)
        return "a register holds a period, not a frequency; give period=N, or export it for perf";
    /* An IBS control holds its period. */
    if (perf->sample_period && !x->target.pmu->unit && !x->config->pmds[i].preloaded)
        return "pfmx has no preload for this counter, so the period would be ignored; export it "
               "for perf";
    if (!can_tell_guests(x->target.pmu) &&
        pfmx_modifier_value(event, MOD_GUEST) != pfmx_modifier_value(event, MOD_HOST))
        return "no register here tells a guest from its host; use perf";
    return NULL;
}

enum pfmx_status pfmx_check_registers(struct exporter *x)
{
    FOR_EACH_MEMBER(member, x) {
        const char *why = why_registers_fail(x, member);

        if (why)
            return pfmx_inexpressible(x, member, why);
    }
    return PFMX_OK;
}

void pfmx_export_event_name(struct exporter *x, const struct pfmx_member *member)
{
    const struct pfmx_part *part = &x->request->parts[member->part];

    pfmx_format_event(&x->text, part->pmu, event_of(&member->event), part->options, true);
}

bool pfmx_continues_group(const struct exporter *x, const struct pfmx_member *member)
{
    return member > x->request->members && member < x->request->members + x->request->count &&
           member->group && member->group == member[-1].group;
}

const char *pfmx_hybrid_name(const struct target *target)
{
    const char *folder = pfmx_names + target->pmu->folder;

    return *folder && !target->pmu->unit && !target->options->target.sole_core_type &&
                   !pfmx_spells(word_at(folder), pfmx_names + target->pmu->any_folder)
               ? folder
               : NULL;
}

bool pfmx_is_identifier(const char *text)
{
    struct span word = word_at(text);

    return word.length > 0 && !*end_of(word) && (*text < '0' || *text > '9');
}

static enum pfmx_status write_format(struct exporter *x)
{
    switch (x->how->format) {
    case PFMX_FORMAT_PERF:
        return pfmx_export_perf(x);
    case PFMX_FORMAT_WRMSR:
        return pfmx_export_wrmsr(x);
    case PFMX_FORMAT_C:
        return pfmx_export_c(x);
    }
    return pfmx_bad_setting(x, "there is no such format");
}

enum pfmx_status pfmx_export_request(struct pfmx_request *request, const struct pfmx_export *how,
                                     char *buffer, size_t size, size_t *length,
                                     struct pfmx_request_error *error)
{
    struct exporter x = { how, request, error, .text = { buffer, size, 0 } };
    enum pfmx_status status;

    if (!how || (!buffer && size))
        return pfmx_bad_setting(&x, pfmx_fault_message(FAULT_NULL_ARGUMENT));
    if (USES_RESERVED(*how))
        return pfmx_bad_setting(&x, pfmx_fault_message(FAULT_RESERVED_WORDS));
    if ((status = pfmx_request_encode(request, error)) || (status = write_format(&x)))
        return status;
    if (length)
        *length = x.text.length;
    if (pfmx_text_finish(&x.text) >= size)
        return pfmx_refuse_export(&x, PFMX_E_LIMIT, NULL, "the text does not fit the buffer");
    return PFMX_OK;
}
