/* Shell lines that program the counters with msr-tools. */
#include "export/export.h"

#define NEEDS_DRIVER "PEBS and IBS need a driver's set-up, which wrmsr cannot give"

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
    if (!pmu->unit && !pfmx_has_only_msrs(target))
        return pfmx_inexpressible(x, NULL,
                                  "this PMU is not programmed through MSRs; use the format c");
    if (target->options->use & ~(unsigned)PFMX_USE_LBR)
        return pfmx_inexpressible(x, NULL, NEEDS_DRIVER);
    if (pfmx_would_stop_others(target))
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

static void add_command(struct exporter *x, const char *command, uint32_t address)
{
    pfmx_text_add(&x->text, command);
    pfmx_text_add(&x->text, " -p ");
    if (needs_cpu_variable(x))
        pfmx_text_add(&x->text, "\"$CPU\"");
    else
        pfmx_text_decimal(&x->text, x->how->has_cpu ? x->how->cpu : 0);
    pfmx_add_hex_after(&x->text, " ", address);
}

static void add_write(struct exporter *x, enum write_kind kind, const struct pfmx_register *reg)
{
    add_command(x, "wrmsr", reg->address);
    if (kind == WRITE_VALUE) {
        pfmx_add_hex_after(&x->text, " ", reg->value);
    } else {
        add_command(x, " $(($(rdmsr -c", reg->address);
        pfmx_add_hex_after(&x->text, kind == SET_BITS ? ") | " : ") & ~", reg->value);
        pfmx_text_add(&x->text, "))");
    }
    pfmx_text_add(&x->text, "  # ");
    if (reg->number != PFMX_NONE)
        add_owner(x, reg->box);
    pfmx_text_add(&x->text, reg->name);
    pfmx_text_add(&x->text, "\n");
}

/* On the other type of core the same values would count other events, so no CPU is assumed. */
static void demand_cpu(struct exporter *x)
{
    pfmx_text_add(&x->text, ": \"${CPU:?set CPU to one of /sys/bus/event_source/devices/");
    pfmx_text_add(&x->text, pfmx_hybrid_name(&x->target));
    pfmx_text_add(&x->text, "/cpus}\"\n");
}

static bool has_preloads(const struct pfmx_config *config)
{
    for (unsigned i = 0; i < config->event_count; i++)
        if (config->pmds[i].preloaded)
            return true;
    return false;
}

static void add_cautions(struct exporter *x)
{
    if (has_preloads(x->config))
        pfmx_text_add(&x->text, "# An overflow raises an interrupt, for which these lines set up "
                                "no handler.\n");
    if (x->config->needs_svm)
        pfmx_text_add(&x->text, "# SVM is needed: a guest-only or host-only event counts nothing "
                                "while it is off.\n");
    FOR_EACH_BIT(counter, x->config->sibling_idle) {
        pfmx_text_add(&x->text, "# The sibling thread must leave counter ");
        pfmx_text_decimal(&x->text, (uint32_t)counter);
        pfmx_text_add(&x->text, " off: counts leak into it.\n");
    }
}

static void add_width(struct exporter *x, size_t event)
{
    unsigned width = pfmx_width_of(x, event);

    if (pfmx_is_read_only(x))
        pfmx_text_add(&x->text, "; subtract two readings");
    if (!width)
        return;
    pfmx_text_add(&x->text, pfmx_is_read_only(x) ? " modulo 2^" : ", modulo 2^");
    pfmx_text_decimal(&x->text, width);
    if (x->config->pmds[event].preloaded && !x->config->overflow_count)
        pfmx_text_add(&x->text, "; it has overflowed once its top bit is 0");
}

static void add_worth(struct exporter *x, const struct pfmx_perf *perf)
{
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
    add_width(x, i);
    add_worth(x, &member->encoding.perf);
    pfmx_text_add(&x->text, "\n");
}

static void begin_reading(struct exporter *x, const struct pfmx_register *reg)
{
    pfmx_add_hex_after(&x->text, "# rdmsr ", reg->address);
    pfmx_text_add(&x->text, " reads ");
    pfmx_text_add(&x->text, reg->name);
}

/* The overflow status, and the branch records, which are the last PMDs. */
static void add_sampling_readings(struct exporter *x)
{
    const struct pfmx_config *config = x->config;
    unsigned records =
        x->target.options->use & PFMX_USE_LBR ? sampling_of(x->target.pmu)->record_count : 0;

    if (config->overflow_count) {
        begin_reading(x, &config->overflows[0]);
        pfmx_add_hex_after(&x->text, "; watch the bits ", config->overflows[0].value);
        pfmx_text_add(&x->text, "\n");
    }
    for (unsigned i = config->pmd_count - records; i < config->pmd_count; i++) {
        begin_reading(x, &config->pmds[i]);
        pfmx_text_add(&x->text, "\n");
    }
}

static void add_writes(struct exporter *x)
{
    pfmx_text_add(&x->text, "# Stop\n");
    pfmx_print_step(x, STEP_STOP, add_write);
    pfmx_text_add(&x->text, "# Load\n");
    pfmx_print_step(x, STEP_LOAD, add_write);
    pfmx_text_add(&x->text, "# Start\n");
    pfmx_print_step(x, STEP_START, add_write);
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
        writes |= !pfmx_is_read_only(x);
    }
    if (writes)
        add_writes(x);
    FOR_EACH_MEMBER(member, x) {
        add_reading(x, member);
    }
    FOR_EACH_PART(x)
    {
        add_sampling_readings(x);
    }
    return PFMX_OK;
}
