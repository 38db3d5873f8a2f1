/* A C header of constants, which needs no other header. */
#include "export/export.h"

#include "base/lookup.h"

#define WHOLE_SET SIZE_MAX /* in place of an event's index */

static const char spaces[][7] = { [PFMX_SPACE_NONE] = "NONE",
                                  [PFMX_SPACE_MSR] = "MSR",
                                  [PFMX_SPACE_SYSTEM] = "SYSTEM",
                                  [PFMX_SPACE_PCI] = "PCI",
                                  [PFMX_SPACE_MMIO] = "MMIO" };

static const char *own_name(const struct exporter *x)
{
    return pfmx_names + x->request->parts[x->own].pmu->name;
}

static void add_prefix(struct exporter *x)
{
    if (x->how->prefix) {
        pfmx_text_add(&x->text, x->how->prefix);
        return;
    }
    pfmx_text_add(&x->text, "PFMX_");
    for (const char *c = own_name(x); *c; c++)
        text_char(&x->text, upper_case(*c));
}

/* Begin a macro of an event, or of the whole set (WHOLE_SET). */
static void define(struct exporter *x, size_t event, const char *name)
{
    pfmx_text_add(&x->text, "\n#define ");
    add_prefix(x);
    if (event != WHOLE_SET) {
        pfmx_text_add(&x->text, "_EVENT");
        pfmx_text_decimal(&x->text, event);
    }
    pfmx_text_add(&x->text, name);
}

static void define_number(struct exporter *x, size_t event, const char *name, uint64_t value)
{
    define(x, event, name);
    pfmx_text_add(&x->text, " ");
    pfmx_text_decimal(&x->text, value);
}

static void define_hex(struct exporter *x, size_t event, const char *name, uint64_t value,
                       const char *suffix)
{
    define(x, event, name);
    pfmx_add_hex_after(&x->text, " ", value);
    pfmx_text_add(&x->text, suffix);
}

/* Most events have none of these, so 0 is left out. */
static void define_any(struct exporter *x, size_t event, const char *name, uint64_t value)
{
    if (value)
        define_number(x, event, name, value);
}

static void define_any_hex(struct exporter *x, size_t event, const char *name, uint64_t value)
{
    if (value)
        define_hex(x, event, name, value, "ull");
}

/* Whatever the bytes, they stay within the string: a "?" too, which might start a trigraph. */
static void define_string(struct exporter *x, size_t event, const char *name, struct span string)
{
    define(x, event, name);
    pfmx_text_add(&x->text, " \"");
    for (const char *c = string.start; c < end_of(string); c++) {
        unsigned char byte = (unsigned char)*c;
        const char octal[] = { '\\', (char)('0' + byte / 64), (char)('0' + byte / 8 % 8),
                               (char)('0' + byte % 8) };

        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || byte == '?')
            pfmx_text_bytes(&x->text, octal, sizeof octal);
        else
            text_char(&x->text, *c);
    }
    pfmx_text_add(&x->text, "\"");
}

static void add_attr(struct exporter *x, size_t i, const struct pfmx_perf *perf)
{
    if (perf->refusal) {
        pfmx_text_add(&x->text, "\n/* It has no perf_event_attr: ");
        pfmx_text_add(&x->text, perf->refusal);
        pfmx_text_add(&x->text, ". */");
    }
    if (!perf->valid || perf->refusal)
        return;
    if (perf->type != PFMX_NONE)
        define_number(x, i, "_TYPE", perf->type);
    else if (perf->folder)
        define_string(x, i, "_FOLDER", word_at(perf->folder));
    define_hex(x, i, "_CONFIG", perf->config, "ull");
    define_hex(x, i, "_CONFIG1", perf->config1, "ull");
    define_any_hex(x, i, "_CONFIG2", perf->config2);
    define_any_hex(x, i, "_CONFIG3", perf->config3);
    define_any_hex(x, i, perf->freq ? "_SAMPLE_FREQ" : "_SAMPLE_PERIOD", perf->sample_period);
    define_number(x, i, "_EXCLUDE_USER", perf->exclude_user);
    define_number(x, i, "_EXCLUDE_KERNEL", perf->exclude_kernel);
    define_number(x, i, "_EXCLUDE_HV", perf->exclude_hv);
    define_number(x, i, "_EXCLUDE_HOST", perf->exclude_host);
    define_number(x, i, "_EXCLUDE_GUEST", perf->exclude_guest);
    define_number(x, i, "_PRECISE_IP", perf->precise_ip);
    define_any(x, i, "_EXCLUDE_IDLE", perf->exclude_idle);
    define_any(x, i, "_PINNED", perf->pinned);
    define_any(x, i, "_EXCLUSIVE", perf->exclusive);
    define_any(x, i, "_SAMPLE_READ", perf->sample_read);
}

/* perf converts energy, so that scale must not be taken for the register's. */
static void add_scale(struct exporter *x, size_t i, const struct pfmx_perf *perf)
{
    bool only_perfs = pfmx_counts_energy(x) && !x->target.linux_rules;

    if (perf->scale <= 1 && !perf->scale_unit)
        return;
    define(x, i, only_perfs ? "_PERF_SCALE " : "_SCALE ");
    pfmx_text_add(&x->text, perf->scale_unit ? "(" : "");
    pfmx_add_scale(&x->text, perf->scale, ".0 / ");
    if (!perf->scale_unit)
        return;
    pfmx_text_add(&x->text, ".0)");
    define_string(x, i, only_perfs ? "_PERF_SCALE_UNIT" : "_SCALE_UNIT", word_at(perf->scale_unit));
}

static void add_place(struct exporter *x, size_t i)
{
    size_t index = pfmx_take_member(x, &x->request->members[i]);
    const struct pfmx_register *pmd = &x->config->pmds[index];
    uint32_t rdpmc = pfmx_rdpmc_index(x->target.pmu, pmd->number);

    if (pfmx_is_field(x, index))
        define_number(x, i, "_SHIFT", pmd->shift);
    else
        define_number(x, i, "_COUNTER", x->config->events[index].counter);
    if (x->target.pmu->unit)
        define_string(x, i, "_SPACE", word_at(spaces[pmd->space]));
    if (pmd->address != PFMX_NONE)
        define_hex(x, i, "_ADDRESS", pmd->address, "u");
    if (rdpmc != PFMX_NONE)
        define_hex(x, i, "_RDPMC", rdpmc, "u");
    define_any(x, i, "_WIDTH", pfmx_width_of(x, index));
    if (!pmd->preloaded)
        return;
    define_hex(x, i, "_PRELOAD", pmd->value, "ull");
    if (pmd->write_address != PFMX_NONE)
        define_hex(x, i, "_WRITE_ADDRESS", pmd->write_address, "u");
    if (pmd->overflow_bit != PFMX_NO_BIT)
        define_number(x, i, "_OVERFLOW_BIT", pmd->overflow_bit);
}

static void add_events(struct exporter *x)
{
    for (size_t i = 0, leader = 0; i < x->request->count; i++) {
        const struct pfmx_member *member = &x->request->members[i];
        const struct pfmx_perf *perf = &member->encoding.perf;

        pfmx_take_part(x, member->part);
        leader = pfmx_continues_group(x, member) ? leader : i;
        pfmx_text_add(&x->text, "\n");
        define(x, i, "_NAME \"");
        pfmx_export_event_name(x, member);
        pfmx_text_add(&x->text, "\"");
        if (pfmx_label_of(x, member).length)
            define_string(x, i, "_LABEL", pfmx_label_of(x, member));
        define_any(x, i, "_ADDED", member->encoding.added);
        if (x->target.pmu->unit)
            define_string(x, i, "_UNIT", word_at(pfmx_names + x->target.pmu->name));
        if (member->encoding.has_box)
            define_number(x, i, "_BOX", member->encoding.box);
        add_scale(x, i, perf);
        if (x->target.linux_rules)
            define_number(x, i, "_LEADER", leader);
        else
            add_place(x, i);
        add_attr(x, i, perf);
    }
}

static void add_owner(struct exporter *x, const struct pfmx_register *reg)
{
    pfmx_text_add(&x->text, pfmx_names + x->target.pmu->name);
    pfmx_text_add(&x->text, ", ");
    if (reg->box == PFMX_EVERY_BOX)
        pfmx_text_add(&x->text, "-1");
    else
        pfmx_text_decimal(&x->text, reg->box);
    pfmx_text_add(&x->text, ", ");
    pfmx_text_add(&x->text, spaces[reg->space]);
    pfmx_text_add(&x->text, ", ");
}

static void add_row(struct exporter *x, const char *macro, const struct pfmx_register *reg)
{
    pfmx_text_add(&x->text, " \\\n    ");
    pfmx_text_add(&x->text, macro);
    pfmx_text_add(&x->text, "(");
    if (x->target.pmu->unit)
        add_owner(x, reg);
    pfmx_text_add(&x->text, reg->name);
    pfmx_text_add(&x->text, ", ");
    if (reg->number == PFMX_NONE)
        pfmx_add_hex_after(&x->text, "", reg->number);
    else
        pfmx_text_decimal(&x->text, reg->number);
    pfmx_add_hex_after(&x->text, "u, ", reg->address);
    pfmx_add_hex_after(&x->text, "u, ", reg->value);
    pfmx_text_add(&x->text, "ull)");
}

static void add_rows(struct exporter *x, const struct pfmx_register *registers, unsigned count)
{
    for (const struct pfmx_register *reg = registers; reg < registers + count; reg++)
        if (!pfmx_is_repeated(registers, reg))
            add_row(x, "X", reg);
}

static void define_list(struct exporter *x, const char *name, const struct pfmx_register *registers,
                        unsigned count)
{
    define(x, WHOLE_SET, name);
    add_rows(x, registers, count);
}

/* Bits to clear get another name, so that a program that would set them does not compile. */
static void add_enables(struct exporter *x)
{
    const struct pfmx_config *config = x->config;
    bool clears = config->enable_count && config->enables[0].clears;

    if (clears)
        pfmx_text_add(&x->text, "\n/* Clear these bits, and keep the others. */");
    if (!x->target.present)
        pfmx_text_add(&x->text, "\n/* This starts whole sets of counters, and stops all other "
                                "sets. Write no PMD: subtract two readings. */");
    define_list(x, clears ? "_INHIBITS(X)" : "_ENABLES(X)", config->enables, config->enable_count);
}

static void add_write(struct exporter *x, enum write_kind kind, const struct pfmx_register *reg)
{
    add_row(x, kind == WRITE_VALUE ? "WRITE" : kind == SET_BITS ? "SET" : "CLEAR", reg);
}

/* Where zeroes do not stop a PMU, only a table that has its own registers for that can tell how. */
static void add_steps(struct exporter *x)
{
    const struct sampling_row *sampling = sampling_of(x->target.pmu);
    uint32_t parts = x->parts;

    if (!pfmx_has_only_msrs(&x->target) && !(sampling->stop_count && sampling->writes))
        return;
    if (pfmx_would_stop_others(&x->target)) {
        pfmx_text_add(&x->text, "\n\n/* No steps: they would stop the reserved or unavailable "
                                "counters too. */");
        return;
    }
    pfmx_text_add(&x->text, "\n\n/* The safe order of writes. SET and CLEAR keep a register's "
                            "other bits. */");
    x->parts = BIT(x->own);
    define(x, WHOLE_SET, "_STOP(WRITE, CLEAR)");
    pfmx_print_step(x, STEP_STOP, add_write);
    define(x, WHOLE_SET, "_LOAD(WRITE)");
    pfmx_print_step(x, STEP_LOAD, add_write);
    define(x, WHOLE_SET, "_START(WRITE, SET)");
    pfmx_print_step(x, STEP_START, add_write);
    x->parts = parts;
}

static void add_core_registers(struct exporter *x)
{
    const struct pfmx_config *config = x->config;

    pfmx_text_add(&x->text,
                  "\n\n/* X(name, number, address, value); 0xffffffff stands for none. */");
    define_list(x, "_PMCS(X)", config->pmcs, config->pmc_count);
    define_list(x, "_PMDS(X)", config->pmds, config->pmd_count);
    add_enables(x);
    if (config->overflow_count) {
        define_list(x, "_OVERFLOW_STATUS(X)", config->overflows, 1);
        define_list(x, "_OVERFLOW_CLEAR(X)", config->overflows + 1, 1);
    }
    if (config->code.register_count)
        define_list(x, "_IBRS(X)", config->code.registers, config->code.register_count);
    if (config->data.register_count)
        define_list(x, "_DBRS(X)", config->data.registers, config->data.register_count);
    add_steps(x);
}

/* These have lists of their own, lest a program take an offset in PCI space for an MSR. */
static void add_unit_registers(struct exporter *x)
{
    pfmx_text_add(&x->text, "\n\n/* X(unit, box, space, name, number, address, value); box -1 "
                            "stands for each. */");
    define(x, WHOLE_SET, "_UNIT_PMCS(X)");
    FOR_EACH_PART(x)
    {
        add_rows(x, x->config->pmcs, x->target.pmu->unit ? x->config->pmc_count : 0);
    }
    define(x, WHOLE_SET, "_UNIT_PMDS(X)");
    FOR_EACH_PART(x)
    {
        add_rows(x, x->config->pmds, x->target.pmu->unit ? x->config->pmd_count : 0);
    }
    define(x, WHOLE_SET, "_UNIT_ENABLES(X)");
    FOR_EACH_PART(x)
    {
        add_rows(x, x->config->enables, x->target.pmu->unit ? x->config->enable_count : 0);
    }
}

/* Empty lists would let a program that writes the registers compile, and write none. */
static void add_registers(struct exporter *x)
{
    bool has_units = false;

    FOR_EACH_PART(x)
    {
        if (x->target.pmu->unit)
            has_units = true;
        else
            add_core_registers(x);
    }
    if (has_units)
        add_unit_registers(x);
}

static void add_cautions(struct exporter *x)
{
    const struct pfmx_config *config = x->config;

    define_number(x, WHOLE_SET, "_NEEDS_PEBS_BUFFER", config->needs_pebs_buffer);
    define_number(x, WHOLE_SET, "_NEEDS_SVM", config->needs_svm);
    if (config->needs_svm)
        pfmx_text_add(&x->text, " /* guest-only and host-only count nothing while SVM is off */");
    define_hex(x, WHOLE_SET, "_SIBLING_IDLE", config->sibling_idle, "u");
    if (config->sibling_idle)
        pfmx_text_add(&x->text, " /* bit n: the sibling thread must leave counter n off */");
}

static enum pfmx_status check(struct exporter *x)
{
    bool for_linux = x->target.linux_rules;

    if (x->how->prefix && !pfmx_is_identifier(x->how->prefix))
        return pfmx_bad_setting(x, "the prefix must be a C identifier");
    FOR_EACH_PART(x)
    {
        if (for_linux == !x->target.linux_rules)
            return pfmx_refuse_export(
                x, PFMX_E_OPTION, NULL,
                "one header cannot follow both Linux's and the hardware's rules");
    }
    if (!for_linux)
        return pfmx_check_registers(x);
    FOR_EACH_MEMBER(member, x) {
        if (!member->encoding.perf.valid)
            return pfmx_inexpressible(x, member,
                                      "perf measures this itself, so it has no perf_event_attr");
    }
    return PFMX_OK;
}

enum pfmx_status pfmx_export_c(struct exporter *x)
{
    enum pfmx_status status;

    if ((status = pfmx_find_parts(x)) || (status = check(x)))
        return status;
    pfmx_take_part(x, x->own);
    /* With no include guard, a second header with this prefix is diagnosed and not skipped. */
    pfmx_text_add(&x->text, "/* Written by pfmx " PFMX_VERSION ". */");
    define_string(x, WHOLE_SET, "_PMU", word_at(own_name(x)));
    define_number(x, WHOLE_SET, "_EVENT_COUNT", x->request->count);
    if (x->target.linux_rules)
        define_number(x, WHOLE_SET, "_MULTIPLEXED", x->request->multiplexed);
    else
        add_cautions(x);
    add_events(x);
    if (!x->target.linux_rules)
        add_registers(x);
    pfmx_text_add(&x->text, "\n");
    return PFMX_OK;
}
