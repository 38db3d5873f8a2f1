#include "core/export.h"

#include "core/lookup.h"

void pfmx_export_event_name(struct exporter *x, unsigned event)
{
    struct text *text = &x->text;
    size_t room = text->length < text->size ? text->size - text->length : 0;

    text->length += pfmx_event_format(x->target.pmu, &x->events[event], x->target.options,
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

static enum fault write_format(struct exporter *x)
{
    switch (x->how->format) {
    case PFMX_FORMAT_PERF:
        return pfmx_export_perf(x);
    case PFMX_FORMAT_WRMSR:
        return pfmx_export_wrmsr(x);
    case PFMX_FORMAT_C:
        return pfmx_export_c(x);
    }
    return FAULT_BAD_FORMAT;
}

enum pfmx_status pfmx_export(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                             size_t count, const struct pfmx_options *options,
                             const struct pfmx_export *how, char *buffer, size_t size,
                             size_t *length, struct pfmx_error *error)
{
    const struct request request = { pmu, options, NULL, events };
    struct exporter x = { how, events, .text = { buffer, size, 0 }, .blamed = NO_EVENT };
    enum pfmx_status status = pfmx_encode_events(pmu, events, count, options, &x.config, error);

    if (status)
        return status;

    enum fault fault =
        how && (buffer || !size) ? init_target(&x.target, pmu, options) : FAULT_NULL_ARGUMENT;

    if (!fault && !(fault = write_format(&x))) {
        if (length)
            *length = x.text.length;
        if (pfmx_text_finish(&x.text) < size)
            return PFMX_OK;
        fault = FAULT_SMALL_BUFFER;
    }
    return pfmx_report(&request, fault, x.blamed, (struct span){ NULL, 0 }, error);
}
