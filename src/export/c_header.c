/* A C header of constants, which needs no other header. */
#include "export/export.h"

#include "base/lookup.h"

#define WHOLE_SET SIZE_MAX /* in place of an event's index */

static void add_prefix(struct exporter *x)
{
    if (x->how->prefix) {
        pfmx_text_add(&x->text, x->how->prefix);
        return;
    }
    pfmx_text_add(&x->text, "PFMX_");
    for (const char *c = pfmx_names + x->target.pmu->name; *c; c++)
        pfmx_text_bytes(&x->text, &(char){ upper_case(*c) }, 1);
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
            pfmx_text_bytes(&x->text, c, 1);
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

static void add_place(struct exporter *x, size_t i)
{
    const struct pfmx_register *pmd = &x->config->pmds[i];
    uint32_t rdpmc = pfmx_rdpmc_index(x->target.pmu, pmd->number);

    if (pfmx_is_field(x, i))
        define_number(x, i, "_SHIFT", pmd->shift);
    else
        define_number(x, i, "_COUNTER", x->config->events[i].counter);
    if (pmd->address != PFMX_NONE)
        define_hex(x, i, "_ADDRESS", pmd->address, "u");
    if (rdpmc != PFMX_NONE)
        define_hex(x, i, "_RDPMC", rdpmc, "u");
}

static void add_events(struct exporter *x)
{
    for (size_t i = 0, leader = 0; i < x->request->count; i++) {
        const struct pfmx_member *member = &x->request->members[i];
        const struct pfmx_perf *perf = &member->encoding.perf;

        leader = pfmx_continues_group(x, member) ? leader : i;
        pfmx_text_add(&x->text, "\n");
        define(x, i, "_NAME \"");
        pfmx_export_event_name(x, member);
        pfmx_text_add(&x->text, "\"");
        if (pfmx_label_of(x, member).length)
            define_string(x, i, "_LABEL", pfmx_label_of(x, member));
        define_any(x, i, "_ADDED", member->encoding.added);
        define_any(x, i, "_SCALE", perf->scale > 1 ? (uint64_t)perf->scale : 0);
        if (x->target.linux_rules)
            define_number(x, i, "_LEADER", leader);
        else
            add_place(x, i);
        add_attr(x, i, perf);
    }
}

static void define_list(struct exporter *x, const char *name, const struct pfmx_register *registers,
                        unsigned count)
{
    define(x, WHOLE_SET, name);
    for (const struct pfmx_register *reg = registers; reg < registers + count; reg++) {
        if (pfmx_is_repeated(registers, reg))
            continue;
        pfmx_text_add(&x->text, " \\\n    X(");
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
}

static void add_registers(struct exporter *x)
{
    const struct pfmx_config *config = x->config;

    pfmx_text_add(&x->text,
                  "\n\n/* X(name, number, address, value); 0xffffffff stands for none. */");
    define_list(x, "_PMCS(X)", config->pmcs, config->pmc_count);
    define_list(x, "_PMDS(X)", config->pmds, config->pmd_count);
    define_list(x, "_ENABLES(X)", config->enables, config->enable_count);
    if (config->code.register_count)
        define_list(x, "_IBRS(X)", config->code.registers, config->code.register_count);
    if (config->data.register_count)
        define_list(x, "_DBRS(X)", config->data.registers, config->data.register_count);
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

static enum pfmx_status check(const struct exporter *x)
{
    if (x->how->prefix && !pfmx_is_identifier(x->how->prefix))
        return pfmx_bad_setting(x, "the prefix must be a C identifier");
    if (!x->target.linux_rules)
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

    if ((status = pfmx_take_one_pmu(x)) || (status = check(x)))
        return status;
    /* With no include guard, a second header with this prefix is diagnosed and not skipped. */
    pfmx_text_add(&x->text, "/* Written by pfmx " PFMX_VERSION ". */");
    define_string(x, WHOLE_SET, "_PMU", word_at(pfmx_names + x->target.pmu->name));
    define_number(x, WHOLE_SET, "_EVENT_COUNT", x->request->count);
    if (x->target.linux_rules)
        define_number(x, WHOLE_SET, "_MULTIPLEXED", x->request->multiplexed);
    else
        add_cautions(x);
    add_events(x);
    /* Empty lists would let a program that writes the registers compile, and write none. */
    if (!x->target.linux_rules)
        add_registers(x);
    pfmx_text_add(&x->text, "\n");
    return PFMX_OK;
}
