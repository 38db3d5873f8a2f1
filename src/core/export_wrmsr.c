/* Shell lines that program the counters, in an order in which none counts half set up. */
#include "core/export.h"

/* What a PMC is for, in the order of writing. */
enum purpose {
    SHARED,       /* offcore values, ESCRs: they start nothing */
    MERGE,        /* the odd select of a pair must be set before the even one is enabled */
    SELECT,       /* it starts its counter, unless a global enable holds that back */
    SHARED_ENABLE /* P6's first select starts both counters */
};

static enum fault check_event(const struct exporter *x, unsigned index)
{
    const struct pfmx_pmu *pmu = x->target.pmu;
    struct resolved event;
    enum fault fault = pfmx_resolve(&x->target, &x->events[index], &event);

    if (fault)
        return fault;
    if (event.flags & (IS_SAMPLED | IS_IBS))
        return FAULT_NO_MSR_SAMPLING;
    if ((event.only == ONLY_GUEST || event.only == ONLY_HOST) &&
        !pmu->modifier_bits[PFMX_MOD_GUEST])
        return FAULT_NO_MSR_GUEST;
    return FAULT_NONE;
}

static enum fault check(struct exporter *x)
{
    const struct target *target = &x->target;

    if (target->pmu->family == FAMILY_ARM || target->pmu->family == FAMILY_ITANIUM)
        return FAULT_NO_MSRS;
    if (target->options->use)
        return FAULT_NO_MSR_SAMPLING;
    for (unsigned i = 0; i < x->config.event_count; i++) {
        enum fault fault = check_event(x, i);

        if (fault)
            return blame_exported(x, i, fault);
    }
    if (target->present & ~target->usable &&
        (target->pmu->enable_count || target->pmu->rules & RULE_SHARED_ENABLE))
        return FAULT_NO_MSR_SHARING;
    return FAULT_NONE;
}

/* A counter that the PMC controls, or PFMX_NONE. */
static uint32_t counter_of(const struct exporter *x, const struct pfmx_register *pmc)
{
    FOR_EACH_BIT(counter, x->target.present) {
        if (pmd_row(x->target.pmu, counter)->pmd.control == pmc->number)
            return counter;
    }
    return PFMX_NONE;
}

static enum purpose purpose_of(const struct exporter *x, const struct pfmx_register *pmc)
{
    const struct pfmx_pmu *pmu = x->target.pmu;

    if (counter_of(x, pmc) == PFMX_NONE)
        return SHARED;
    if (pmu->merge_select && pmc->value == pmu->merge_select)
        return MERGE;
    return pmu->rules & RULE_SHARED_ENABLE && pmc->number == 0 ? SHARED_ENABLE : SELECT;
}

static bool needs_cpu_variable(const struct exporter *x)
{
    return !x->how->has_cpu && pfmx_hybrid_name(x->target.pmu).length;
}

static void add_write(struct exporter *x, uint32_t address, uint64_t value, const char *name)
{
    pfmx_text_add(&x->text, "wrmsr -p ");
    if (needs_cpu_variable(x))
        pfmx_text_add(&x->text, "\"$CPU\"");
    else
        pfmx_text_decimal(&x->text, x->how->has_cpu ? x->how->cpu : 0);
    add_hex_after(&x->text, " ", address);
    add_hex_after(&x->text, " ", value);
    pfmx_text_add(&x->text, "  # ");
    pfmx_text_add(&x->text, name);
    pfmx_text_add(&x->text, "\n");
}

static void add_pmcs(struct exporter *x, enum purpose purpose, bool on)
{
    for (unsigned i = 0; i < x->config.pmc_count; i++) {
        const struct pfmx_register *pmc = &x->config.pmcs[i];

        if (purpose_of(x, pmc) == purpose)
            add_write(x, pmc->address, on ? pmc->value : 0, pmc->name);
    }
}

static void add_enables(struct exporter *x, bool on)
{
    for (unsigned i = 0; i < x->config.enable_count; i++) {
        const struct pfmx_register *enable = &x->config.enables[i];

        add_write(x, enable->address, on ? enable->value : 0, enable->name);
    }
}

static void clear_counters(struct exporter *x)
{
    for (unsigned i = 0; i < x->config.pmc_count; i++) {
        if (purpose_of(x, &x->config.pmcs[i]) == MERGE) {
            const struct register_row *upper =
                pmd_row(x->target.pmu, counter_of(x, &x->config.pmcs[i]));

            add_write(x, upper->address[x->target.v6], 0, pfmx_names + upper->name);
        }
    }
    for (unsigned i = 0; i < x->config.event_count; i++)
        add_write(x, x->config.pmds[i].address, 0, x->config.pmds[i].name);
}

/* On the other type of core the same values would count other events, so no CPU is assumed. */
static void demand_cpu(struct exporter *x)
{
    struct span name = pfmx_hybrid_name(x->target.pmu);

    pfmx_text_add(&x->text, ": \"${CPU:?set CPU to one of /sys/bus/event_source/devices/");
    pfmx_text_bytes(&x->text, name.start, name.length);
    pfmx_text_add(&x->text, "/cpus}\"\n");
}

enum fault pfmx_export_wrmsr(struct exporter *x)
{
    enum fault fault = check(x);

    if (fault)
        return fault;
    if (needs_cpu_variable(x))
        demand_cpu(x);
    pfmx_text_add(&x->text, "# Stop\n");
    add_enables(x, false);
    add_pmcs(x, SHARED_ENABLE, false);
    add_pmcs(x, SELECT, false);
    pfmx_text_add(&x->text, "# Set up\n");
    add_pmcs(x, SHARED, true);
    add_pmcs(x, MERGE, true);
    clear_counters(x);
    pfmx_text_add(&x->text, "# Start\n");
    add_pmcs(x, SELECT, true);
    add_pmcs(x, SHARED_ENABLE, true);
    add_enables(x, true);
    for (unsigned i = 0; i < x->config.event_count; i++) {
        add_hex_after(&x->text, "# rdmsr ", x->config.pmds[i].address);
        pfmx_text_add(&x->text, " reads ");
        pfmx_export_event_name(x, i);
        pfmx_text_add(&x->text, "\n");
    }
    return FAULT_NONE;
}
