/* Shell lines that program the counters, in an order in which none counts half set up. */
#include "export/export.h"

/* What a PMC is for, in the order of writing. */
enum purpose {
    SHARED,       /* offcore values, ESCRs: they start nothing */
    MERGE,        /* the odd select of a pair must be set before the even one is enabled */
    SELECT,       /* it starts its counter, unless a global enable holds that back */
    SHARED_ENABLE /* P6's first select starts both counters */
};

#define NEEDS_DRIVER "PEBS, IBS and the LBR need a driver's set-up, which wrmsr cannot give"

static bool has_only_msrs(const struct target *target)
{
    FOR_EACH_BIT(counter, target->present) {
        if (pmd_row(target->pmu, counter)->space != PFMX_SPACE_MSR)
            return false;
    }
    return true;
}

static enum pfmx_status check(struct exporter *x)
{
    const struct target *target = &x->target;
    const struct pfmx_pmu *pmu = target->pmu;
    enum pfmx_status status;

    if (target->linux_rules)
        return pfmx_refuse_export(x, PFMX_E_OPTION, NULL,
                                  "under Linux's rules the kernel writes the registers; "
                                  "wrmsr needs the hardware's rules");
    if (!has_only_msrs(target))
        return pfmx_inexpressible(x, NULL,
                                  "this PMU is not programmed through MSRs; use the format c");
    if (target->options->use)
        return pfmx_inexpressible(x, NULL, NEEDS_DRIVER);
    if ((status = pfmx_check_registers(x)))
        return status;
    FOR_EACH_MEMBER(member, x) {
        if (member->encoding.perf.precise_ip ||
            member->encoding.counters & pmu->others & ~pmu->uncore)
            return pfmx_inexpressible(x, member, NEEDS_DRIVER);
    }
    if (target->present & ~target->usable && (pmu->enable_count || pmu->rules & RULE_SHARED_ENABLE))
        return pfmx_inexpressible(x, NULL,
                                  "wrmsr would stop the reserved or unavailable counters, "
                                  "which share an enable register with the others");
    return PFMX_OK;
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
    return !x->how->has_cpu && pfmx_hybrid_name(&x->target);
}

static void add_write(struct exporter *x, uint32_t address, uint64_t value, const char *name)
{
    pfmx_text_add(&x->text, "wrmsr -p ");
    if (needs_cpu_variable(x))
        pfmx_text_add(&x->text, "\"$CPU\"");
    else
        pfmx_text_decimal(&x->text, x->how->has_cpu ? x->how->cpu : 0);
    pfmx_add_hex_after(&x->text, " ", address);
    pfmx_add_hex_after(&x->text, " ", value);
    pfmx_text_add(&x->text, "  # ");
    pfmx_text_add(&x->text, name);
    pfmx_text_add(&x->text, "\n");
}

static void add_pmcs(struct exporter *x, enum purpose purpose, bool on)
{
    for (unsigned i = 0; i < x->config->pmc_count; i++) {
        const struct pfmx_register *pmc = &x->config->pmcs[i];

        if (purpose_of(x, pmc) == purpose)
            add_write(x, pmc->address, on ? pmc->value : 0, pmc->name);
    }
}

static void add_enables(struct exporter *x, bool on)
{
    for (unsigned i = 0; i < x->config->enable_count; i++) {
        const struct pfmx_register *enable = &x->config->enables[i];

        add_write(x, enable->address, on ? enable->value : 0, enable->name);
    }
}

static void clear_counters(struct exporter *x)
{
    for (unsigned i = 0; i < x->config->pmc_count; i++) {
        if (purpose_of(x, &x->config->pmcs[i]) == MERGE) {
            const struct register_row *upper =
                pmd_row(x->target.pmu, counter_of(x, &x->config->pmcs[i]));

            add_write(x, upper->address[x->target.v6], 0, pfmx_names + upper->name);
        }
    }
    /* The top-down fields are shares of their slots, which must be cleared first. */
    for (int fields = 0; fields <= 1; fields++) {
        for (unsigned i = 0; i < x->config->event_count; i++) {
            const struct pfmx_register *pmd = &x->config->pmds[i];

            if (pfmx_is_field(x, i) == fields && !pfmx_is_repeated(x->config->pmds, pmd))
                add_write(x, pmd->address, 0, pmd->name);
        }
    }
}

/* On the other type of core the same values would count other events, so no CPU is assumed. */
static void demand_cpu(struct exporter *x)
{
    pfmx_text_add(&x->text, ": \"${CPU:?set CPU to one of /sys/bus/event_source/devices/");
    pfmx_text_add(&x->text, pfmx_hybrid_name(&x->target));
    pfmx_text_add(&x->text, "/cpus}\"\n");
}

static void add_cautions(struct exporter *x)
{
    if (x->config->needs_svm)
        pfmx_text_add(&x->text, "# SVM is needed: a guest-only or host-only event counts nothing "
                                "while it is off.\n");
    FOR_EACH_BIT(counter, x->config->sibling_idle) {
        pfmx_text_add(&x->text, "# The sibling thread must leave counter ");
        pfmx_text_decimal(&x->text, (uint32_t)counter);
        pfmx_text_add(&x->text, " off: counts leak into it.\n");
    }
}

static void add_reading(struct exporter *x, unsigned i)
{
    const struct pfmx_member *member = &x->request->members[i];
    const struct pfmx_register *pmd = &x->config->pmds[i];
    struct span label = pfmx_label_of(x, member);

    pfmx_text_add(&x->text, "# rdmsr");
    if (pfmx_is_field(x, i)) {
        pfmx_text_add(&x->text, " -f ");
        pfmx_text_decimal(&x->text, pmd->shift + 7u);
        pfmx_text_add(&x->text, ":");
        pfmx_text_decimal(&x->text, pmd->shift);
    }
    pfmx_add_hex_after(&x->text, " ", pmd->address);
    pfmx_text_add(&x->text, " reads ");
    pfmx_export_event_name(x, member);
    if (label.length) {
        pfmx_text_add(&x->text, ", labelled ");
        pfmx_text_typed(&x->text, label, PFMX_MAX_TEXT);
    }
    pfmx_text_add(&x->text, pfmx_is_field(x, i) ? ", in 255ths of the slots" : "");
    pfmx_text_add(&x->text, member->encoding.added ? ", which pfmx added" : "");
    if (member->encoding.perf.scale > 1) {
        pfmx_text_add(&x->text, "; multiply it by ");
        pfmx_text_decimal(&x->text, (uint64_t)member->encoding.perf.scale);
    }
    pfmx_text_add(&x->text, "\n");
}

enum pfmx_status pfmx_export_wrmsr(struct exporter *x)
{
    enum pfmx_status status;

    if ((status = pfmx_take_one_pmu(x)) || (status = check(x)))
        return status;
    add_cautions(x);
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
    for (unsigned i = 0; i < x->config->event_count; i++)
        add_reading(x, i);
    return PFMX_OK;
}
