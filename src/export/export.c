/* pfmx_export, and what its formats share. */
#include "export/export.h"

#include "base/lookup.h"
#include "core/format.h"

enum pfmx_status pfmx_inexpressible(const struct exporter *x, unsigned event, const char *why)
{
    const struct event *events[PFMX_MAX_EVENTS];
    const struct source source = { x->target.pmu, x->target.options, .events = events };

    for (size_t i = 0; i < x->count; i++)
        events[i] = event_of(&x->events[i]);
    return pfmx_refuse(&source, PFMX_E_UNSUPPORTED, event, why, x->error);
}

enum pfmx_status pfmx_bad_setting(const struct exporter *x, const char *why)
{
    const struct source none = { 0 };

    return pfmx_refuse(&none, PFMX_E_ARGUMENT, NO_EVENT, why, x->error);
}

void pfmx_add_hex_after(struct text *text, const char *before, uint64_t value)
{
    pfmx_text_add(text, before);
    pfmx_text_add(text, "0x");
    pfmx_text_hex(text, value);
}

enum pfmx_status pfmx_check_guest_bits(struct exporter *x)
{
    if (modifier_bits(x->target.pmu, MOD_GUEST))
        return PFMX_OK;
    for (unsigned i = 0; i < x->count; i++) {
        const struct event *event = event_of(&x->events[i]);

        if (pfmx_modifier_value(event, MOD_GUEST) != pfmx_modifier_value(event, MOD_HOST))
            return pfmx_inexpressible(x, i,
                                      "no register here tells a guest from its host; use perf");
    }
    return PFMX_OK;
}

static void add_code_and_levels(struct text *text, const struct pfmx_perf *perf)
{
    pfmx_text_raw_code(text, perf->config);
    pfmx_text_add(text, perf->exclude_user ? "" : ":u");
    pfmx_text_add(text, perf->exclude_kernel ? "" : ":k");
    pfmx_text_add(text, perf->exclude_hv ? "" : ":h");
}

void pfmx_export_event_name(struct exporter *x, unsigned event)
{
    if (x->config.events[event].added)
        add_code_and_levels(&x->text, &x->config.events[event].perf);
    else
        pfmx_format_event(&x->text, x->target.pmu, event_of(&x->events[event]), x->target.options,
                          true);
}

const char *pfmx_hybrid_name(const struct pfmx_pmu *pmu)
{
    const char *folder = pfmx_names + pmu->folder;

    return *folder && !pfmx_spells(word_at(folder), pfmx_names + pmu->any_folder) ? folder : NULL;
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

enum pfmx_status pfmx_export(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                             size_t count, const struct pfmx_options *options,
                             const struct pfmx_export *how, char *buffer, size_t size,
                             size_t *length, struct pfmx_error *error)
{
    struct exporter x = { how, events, count, error, .text = { buffer, size, 0 } };
    enum pfmx_status status = pfmx_encode_events(pmu, events, count, options, &x.config, error);

    if (status)
        return status;
    if (!how || (!buffer && size))
        return pfmx_bad_setting(&x, pfmx_fault_message(FAULT_NULL_ARGUMENT));
    if (USES_RESERVED(*how))
        return pfmx_bad_setting(&x, pfmx_fault_message(FAULT_RESERVED_WORDS));
    pfmx_init_target(&x.target, pmu, options);
    if ((status = write_format(&x)))
        return status;
    if (length)
        *length = x.text.length;
    if (pfmx_text_finish(&x.text) >= size)
        return pfmx_refuse(&(struct source){ 0 }, PFMX_E_LIMIT, NO_EVENT,
                           "the text does not fit the buffer", error);
    return PFMX_OK;
}
