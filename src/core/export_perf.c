/* Event strings from which perf builds the same perf_event_attr. */
#include "core/export.h"

#include <string.h>

#define DEFAULT_NAME "cpu"

static enum pfmx_status check(struct exporter *x)
{
    if (x->how->linux_name && !pfmx_is_identifier(x->how->linux_name))
        return bad_setting(x, "perf's name for a PMU has only letters, digits and underscores");
    if (!x->target.pmu->config_bits)
        return inexpressible(x, NO_EVENT, "perf has no raw codes for the events of this PMU");
    if (x->target.options->use)
        return inexpressible(x, NO_EVENT, "perf's event list cannot set up the LBR or IBS");
    for (unsigned i = 0; i < x->config.event_count; i++) {
        const struct pfmx_perf *perf = &x->config.events[i].perf;

        if (!perf->valid)
            return inexpressible(x, i, "perf has no raw code for an uncore or IBS event");
        if (perf->refusal)
            return inexpressible(x, i, perf->refusal);
    }
    return PFMX_OK;
}

/* perf's defaults differ from ours: every level, and no guests once there is a `u` or a `p`. */
static void add_letters(struct text *text, const struct pfmx_perf *perf)
{
    pfmx_text_add(text, perf->exclude_user ? "" : "u");
    pfmx_text_add(text, perf->exclude_kernel ? "" : "k");
    pfmx_text_add(text, perf->exclude_hv ? "" : "h");
    pfmx_text_bytes(text, "ppp", perf->precise_ip);
    pfmx_text_add(text, perf->exclude_guest ? "" : "G");
    pfmx_text_add(text, perf->exclude_host ? "" : "H");
}

static void add_event(struct text *text, struct span name, const struct pfmx_perf *perf)
{
    if (!name.length && !perf->config1) {
        pfmx_text_raw_code(text, perf->config);
        pfmx_text_add(text, ":");
    } else {
        pfmx_text_bytes(text, name.start, name.length);
        add_hex_after(text, name.length ? "/config=" : DEFAULT_NAME "/config=", perf->config);
        if (perf->config1)
            add_hex_after(text, ",config1=", perf->config1);
        pfmx_text_add(text, "/");
    }
    add_letters(text, perf);
}

enum pfmx_status pfmx_export_perf(struct exporter *x)
{
    const char *given = x->how->linux_name;
    struct span name =
        given ? (struct span){ given, strlen(given) } : pfmx_hybrid_name(x->target.pmu);
    enum pfmx_status status = check(x);

    if (status)
        return status;
    pfmx_text_add(&x->text, x->how->group ? "{" : "");
    for (unsigned i = 0; i < x->config.event_count; i++) {
        pfmx_text_add(&x->text, i ? "," : "");
        add_event(&x->text, name, &x->config.events[i].perf);
    }
    pfmx_text_add(&x->text, x->how->group ? "}" : "");
    return PFMX_OK;
}
