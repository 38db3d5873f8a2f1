/* Shell lines that program the counters, in an order in which none counts half set up. */
#include "export/export.h"

/* What a PMC is for, in the order of writing. */
enum purpose {
    SHARED,       /* offcore values, ESCRs, filters: they start nothing */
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
    return target->present != 0;
}

static const char *why_unit_fails(struct exporter *x, const struct pfmx_member *member)
{
    size_t index = pfmx_take_member(x, member);
    const struct pfmx_register *pmd = &x->config->pmds[index];
    const struct unit_row *unit = unit_of(x->target.pmu);

    if (unit->kind == PFMX_PMU_IBS)
        return NEEDS_DRIVER;
    if (pmd->space == PFMX_SPACE_PCI)
        return "this unit's registers are in PCI configuration space; use the format c or perf";
    if (pmd->space == PFMX_SPACE_MMIO)
        return "this unit's registers are mapped in memory; use the format c or perf";
    if (pmd->space != PFMX_SPACE_MSR)
        return "this unit's registers have no fixed addresses; use the format perf";
    /* Past the last box of a part, an address faults or belongs to something else. */
    if (unit->boxes > 1 && !member->encoding.has_box)
        return "parts differ in how many boxes they have, so wrmsr needs one to be named; put its "
               "number after the unit's name, as the PMU or before \"::\"";
    return NULL;
}

static enum pfmx_status check_part(const struct exporter *x)
{
    const struct target *target = &x->target;
    const struct pfmx_pmu *pmu = target->pmu;

    if (target->linux_rules)
        return pfmx_refuse_export(x, PFMX_E_OPTION, NULL,
                                  "under Linux's rules the kernel writes the registers; "
                                  "wrmsr needs the hardware's rules");
    if (!pmu->unit && !has_only_msrs(target))
        return pfmx_inexpressible(x, NULL,
                                  "this PMU is not programmed through MSRs; use the format c");
    if (target->options->use)
        return pfmx_inexpressible(x, NULL, NEEDS_DRIVER);
    if (target->present & ~target->usable && (pmu->enable_count || pmu->rules & RULE_SHARED_ENABLE))
        return pfmx_inexpressible(x, NULL,
                                  "wrmsr would stop the reserved or unavailable counters, "
                                  "which share an enable register with the others");
    return PFMX_OK;
}

static enum pfmx_status check(struct exporter *x)
{
    enum pfmx_status status;

    FOR_EACH_PART(x)
    {
        if ((status = check_part(x)))
            return status;
    }
    if ((status = pfmx_check_registers(x)))
        return status;
    FOR_EACH_MEMBER(member, x) {
        const struct pfmx_pmu *pmu = x->request->parts[member->part].pmu;
        const char *why = pmu->unit ? why_unit_fails(x, member) : NULL;

        if (member->encoding.perf.precise_ip ||
            member->encoding.counters & pmu->others & ~pmu->uncore)
            why = NEEDS_DRIVER;
        if (why)
            return pfmx_inexpressible(x, member, why);
    }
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

/* Any CPU of the socket reaches a unit, so only a core's registers need the variable. */
static bool needs_cpu_variable(const struct exporter *x)
{
    return !x->how->has_cpu && pfmx_hybrid_name(&x->target);
}

/* The units' registers share their names, so these start with the unit and the box. */
static void add_owner(struct exporter *x, unsigned box)
{
    if (!x->target.pmu->unit)
        return;
    pfmx_text_add(&x->text, pfmx_names + x->target.pmu->name);
    if (box != PFMX_EVERY_BOX && unit_of(x->target.pmu)->boxes > 1)
        pfmx_text_decimal(&x->text, box);
    pfmx_text_add(&x->text, "::");
}

static void add_write(struct exporter *x, const struct pfmx_register *reg, uint64_t value)
{
    pfmx_text_add(&x->text, "wrmsr -p ");
    if (needs_cpu_variable(x))
        pfmx_text_add(&x->text, "\"$CPU\"");
    else
        pfmx_text_decimal(&x->text, x->how->has_cpu ? x->how->cpu : 0);
    pfmx_add_hex_after(&x->text, " ", reg->address);
    pfmx_add_hex_after(&x->text, " ", value);
    pfmx_text_add(&x->text, "  # ");
    if (reg->number != PFMX_NONE)
        add_owner(x, reg->box);
    pfmx_text_add(&x->text, reg->name);
    pfmx_text_add(&x->text, "\n");
}

static void add_pmcs(struct exporter *x, enum purpose purpose, bool on)
{
    FOR_EACH_PART(x)
    {
        for (unsigned i = 0; i < x->config->pmc_count; i++) {
            const struct pfmx_register *pmc = &x->config->pmcs[i];

            if (purpose_of(x, pmc) == purpose)
                add_write(x, pmc, on ? pmc->value : 0);
        }
    }
}

/* The units of a client processor share theirs. */
static bool is_earlier_enable(const struct exporter *x, const struct pfmx_register *enable)
{
    for (const struct pfmx_config *config = x->request->configs; config < x->config; config++)
        for (unsigned i = 0; i < config->enable_count; i++)
            if (config->enables[i].address == enable->address)
                return true;
    return false;
}

static void add_enables(struct exporter *x, bool on)
{
    FOR_EACH_PART(x)
    {
        for (unsigned i = 0; i < x->config->enable_count; i++) {
            const struct pfmx_register *enable = &x->config->enables[i];

            if (!is_earlier_enable(x, enable))
                add_write(x, enable, on ? enable->value : 0);
        }
    }
}

static bool is_read_only(const struct exporter *x)
{
    return x->target.pmu->unit && runs_freely(x->target.pmu);
}

static void clear_counters(struct exporter *x)
{
    for (unsigned i = 0; i < x->config->pmc_count; i++) {
        if (purpose_of(x, &x->config->pmcs[i]) == MERGE) {
            const struct register_row *upper =
                pmd_row(x->target.pmu, counter_of(x, &x->config->pmcs[i]));

            add_write(x,
                      &(struct pfmx_register){ .name = pfmx_names + upper->name,
                                               .address = upper->address[x->target.v6] },
                      0);
        }
    }
    /* The top-down fields are shares of their slots, which must be cleared first. */
    for (int fields = 0; fields <= 1; fields++) {
        for (unsigned i = 0; i < x->config->event_count; i++) {
            const struct pfmx_register *pmd = &x->config->pmds[i];

            if (pfmx_is_field(x, i) == fields && !pfmx_is_repeated(x->config->pmds, pmd))
                add_write(x, pmd, 0);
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

static void add_worth(struct exporter *x, const struct pfmx_perf *perf)
{
    if (is_read_only(x)) {
        pfmx_text_add(&x->text, "; subtract two readings");
        if (x->target.pmu->counter_width) {
            pfmx_text_add(&x->text, " modulo 2^");
            pfmx_text_decimal(&x->text, x->target.pmu->counter_width);
        }
    }
    if (pfmx_counts_energy(x)) {
        pfmx_text_add(&x->text, "; it is in this domain's own unit, not in perf's");
    } else if (perf->scale_unit) {
        pfmx_text_add(&x->text, "; one count is ");
        pfmx_add_scale(&x->text, perf->scale, "/");
        pfmx_text_add(&x->text, " ");
        pfmx_text_add(&x->text, perf->scale_unit);
    } else if (perf->scale > 1) {
        pfmx_text_add(&x->text, "; multiply it by ");
        pfmx_add_scale(&x->text, perf->scale, "/");
    }
}

static void add_reading(struct exporter *x, const struct pfmx_member *member)
{
    size_t i = pfmx_take_member(x, member);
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
    if (!event_of(&member->event)->box)
        add_owner(x, pmd->box);
    pfmx_export_event_name(x, member);
    if (label.length) {
        pfmx_text_add(&x->text, ", labelled ");
        pfmx_text_typed(&x->text, label, PFMX_MAX_TEXT);
    }
    pfmx_text_add(&x->text, pfmx_is_field(x, i) ? ", in 255ths of the slots" : "");
    pfmx_text_add(&x->text, member->encoding.added ? ", which pfmx added" : "");
    add_worth(x, &member->encoding.perf);
    pfmx_text_add(&x->text, "\n");
}

static void add_writes(struct exporter *x)
{
    pfmx_text_add(&x->text, "# Stop\n");
    add_enables(x, false);
    add_pmcs(x, SHARED_ENABLE, false);
    add_pmcs(x, SELECT, false);
    pfmx_text_add(&x->text, "# Set up\n");
    add_pmcs(x, SHARED, true);
    add_pmcs(x, MERGE, true);
    FOR_EACH_PART(x)
    {
        if (!is_read_only(x))
            clear_counters(x);
    }
    pfmx_text_add(&x->text, "# Start\n");
    add_pmcs(x, SELECT, true);
    add_pmcs(x, SHARED_ENABLE, true);
    add_enables(x, true);
}

enum pfmx_status pfmx_export_wrmsr(struct exporter *x)
{
    enum pfmx_status status;
    bool writes = false;

    if ((status = pfmx_find_parts(x)) || (status = check(x)))
        return status;
    FOR_EACH_PART(x)
    {
        add_cautions(x);
        if (needs_cpu_variable(x))
            demand_cpu(x);
        writes |= !is_read_only(x);
    }
    if (writes)
        add_writes(x);
    FOR_EACH_MEMBER(member, x) {
        add_reading(x, member);
    }
    return PFMX_OK;
}
