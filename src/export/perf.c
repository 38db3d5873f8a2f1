/* Event strings from which perf builds the same perf_event_attr. */
#include "export/export.h"

#include "core/resolve.h"

static bool is_load_latency(const struct exporter *x, unsigned i)
{
    const struct numbered_route *numbered =
        pfmx_find_numbered(x->target.pmu, x->config.events[i].perf.config);

    return numbered && numbered->term == MOD_LATENCY;
}

static enum pfmx_status check(struct exporter *x)
{
    if (x->how->linux_name && !pfmx_is_identifier(x->how->linux_name))
        return pfmx_bad_setting(x,
                                "perf's name for a PMU has only letters, digits and underscores");
    if (!x->target.pmu->config_bits)
        return pfmx_inexpressible(x, NO_EVENT, "perf has no raw codes for the events of this PMU");
    if (x->target.options->use)
        return pfmx_inexpressible(x, NO_EVENT, "perf's event list cannot set up the LBR or IBS");
    for (unsigned i = 0; i < x->config.event_count; i++) {
        const struct pfmx_perf *perf = &x->config.events[i].perf;

        if (!perf->valid)
            return pfmx_inexpressible(x, i, "perf has no raw code for an uncore or IBS event");
        if (perf->refusal)
            return pfmx_inexpressible(x, i, perf->refusal);
        if (is_load_latency(x, i) && !perf->precise_ip)
            return pfmx_inexpressible(x, i, "a load-latency event counts only with PEBS on");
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

static void add_event(struct exporter *x, unsigned i)
{
    const struct pfmx_encoding *encoding = &x->config.events[i];
    const struct pfmx_perf *perf = &encoding->perf;
    const struct pfmx_pmu *pmu = x->target.pmu;
    const char *folder = x->how->linux_name ? x->how->linux_name : pfmx_hybrid_name(pmu);
    /* A typed 0 is a value, and an offcore event without one would not parse back. */
    bool has_config1 =
        perf->config1 || (!encoding->added && event_of(&x->events[i])->given & EXTRA_MODIFIERS);
    struct text *text = &x->text;

    if (!folder && !has_config1) {
        pfmx_text_raw_code(text, perf->config);
        pfmx_text_add(text, ":");
    } else {
        pfmx_text_add(text, folder ? folder : pfmx_names + pmu->any_folder);
        pfmx_add_hex_after(text, "/config=", perf->config);
        if (has_config1)
            pfmx_add_hex_after(text, ",config1=", perf->config1);
        pfmx_text_add(text, "/");
    }
    add_letters(text, perf);
}

static void add_group(struct exporter *x, uint32_t members, unsigned leader)
{
    pfmx_text_add(&x->text, "{");
    add_event(x, leader);
    FOR_EACH_BIT(i, members & ~BIT(leader)) {
        pfmx_text_add(&x->text, ",");
        add_event(x, i);
    }
    pfmx_text_add(&x->text, "}");
}

/*
 * Linux wants load latency's helper earlier in the same group. Returns the events that this ties
 * together, with the helper as *leader; without any, *leader is the first event.
 */
static uint32_t find_tied(const struct exporter *x, unsigned *leader)
{
    uint32_t helpers = 0, latencies = 0;

    for (unsigned i = 0; x->target.pmu->latency_helper && i < x->config.event_count; i++) {
        if (x->config.events[i].perf.config == x->target.pmu->latency_helper)
            helpers |= BIT(i);
        if (is_load_latency(x, i))
            latencies |= BIT(i);
    }
    *leader = helpers && latencies ? lowest_bit(helpers) : 0;
    return helpers && latencies ? latencies | BIT(*leader) : 0;
}

enum pfmx_status pfmx_export_perf(struct exporter *x)
{
    enum pfmx_status status = check(x);

    if (status)
        return status;

    unsigned leader;
    uint32_t all = (uint32_t)(BIT64(x->config.event_count) - 1);
    uint32_t grouped = find_tied(x, &leader) | (x->how->group ? all : 0);

    /* The group stands where the first of its events stood. */
    FOR_EACH_BIT(i, all) {
        if (grouped & BIT(i) && grouped & (BIT(i) - 1))
            continue;
        pfmx_text_add(&x->text, i ? "," : "");
        if (grouped & BIT(i))
            add_group(x, grouped, leader);
        else
            add_event(x, i);
    }
    return PFMX_OK;
}
