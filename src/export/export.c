#include "export/export.h"

#include "base/lookup.h"
#include "base/event.h"

enum pfmx_status pfmx_check_guest_bits(struct exporter *x)
{
    if (modifier_bits(x->target.pmu, MOD_GUEST))
        return PFMX_OK;
    for (unsigned i = 0; i < x->config.event_count && !x->config.events[i].added; i++) {
        const struct pfmx_event *event = &x->request.events[i];

        if (pfmx_modifier_value(event, MOD_GUEST) != pfmx_modifier_value(event, MOD_HOST))
            return inexpressible(x, i, "no register here tells a guest from its host; use perf");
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
    struct text *text = &x->text;
    size_t room = text->length < text->size ? text->size - text->length : 0;

    if (x->config.events[event].added) {
        add_code_and_levels(text, &x->config.events[event].perf);
        return;
    }
    text->length += pfmx_event_format(x->target.pmu, &x->request.events[event], x->target.options,
                                      room ? text->buffer + text->length : NULL, room);
}

struct span pfmx_hybrid_name(const struct pfmx_pmu *pmu)
{
    struct span name = word_at(pfmx_names + pmu->linux_names);

    /* Arm's folders have no one name: it depends on the firmware. */
    if (pmu->family == FAMILY_ARM || pfmx_spells(name, "cpu"))
        name.length = 0;
    return name;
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
    return bad_setting(x, "there is no such format");
}

enum pfmx_status pfmx_export(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                             size_t count, const struct pfmx_options *options,
                             const struct pfmx_export *how, char *buffer, size_t size,
                             size_t *length, struct pfmx_error *error)
{
    struct exporter x = { how, request_of_events(pmu, options, events), error,
                          .text = { buffer, size, 0 } };
    enum pfmx_status status = pfmx_encode_events(pmu, events, count, options, &x.config, error);

    if (status)
        return status;
    if (!how || (!buffer && size))
        return bad_setting(&x, pfmx_fault_message(FAULT_NULL_ARGUMENT));
    pfmx_init_target(&x.target, pmu, options);
    if ((status = write_format(&x)))
        return status;
    if (length)
        *length = x.text.length;
    if (pfmx_text_finish(&x.text) >= size)
        return pfmx_refuse(NULL, PFMX_E_LIMIT, NO_EVENT, "the text does not fit the buffer", error);
    return PFMX_OK;
}
