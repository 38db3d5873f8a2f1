/* A C header of constants, which needs no other header. */
#include "export/export.h"

#include "base/lookup.h"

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

/* Begin a macro of an event, or of the whole set (NO_EVENT). */
static void define(struct exporter *x, unsigned event, const char *name)
{
    pfmx_text_add(&x->text, "\n#define ");
    add_prefix(x);
    if (event != NO_EVENT) {
        pfmx_text_add(&x->text, "_EVENT");
        pfmx_text_decimal(&x->text, event);
    }
    pfmx_text_add(&x->text, name);
}

static void define_number(struct exporter *x, unsigned event, const char *name, uint32_t value)
{
    define(x, event, name);
    pfmx_text_add(&x->text, " ");
    pfmx_text_decimal(&x->text, value);
}

static void define_hex(struct exporter *x, unsigned event, const char *name, uint64_t value,
                       const char *suffix)
{
    define(x, event, name);
    pfmx_add_hex_after(&x->text, " ", value);
    pfmx_text_add(&x->text, suffix);
}

static void add_event(struct exporter *x, unsigned i)
{
    const struct pfmx_perf *perf = &x->config.events[i].perf;
    unsigned counter = x->config.events[i].counter;
    uint32_t rdpmc = pfmx_rdpmc_index(x->target.pmu, counter);

    pfmx_text_add(&x->text, "\n");
    define(x, i, "_NAME \"");
    pfmx_export_event_name(x, i);
    pfmx_text_add(&x->text, "\"");
    if (x->config.events[i].added)
        define_number(x, i, "_ADDED", 1);
    define_number(x, i, "_COUNTER", counter);
    if (x->config.pmds[i].address != PFMX_NONE)
        define_hex(x, i, "_ADDRESS", x->config.pmds[i].address, "u");
    if (rdpmc != PFMX_NONE)
        define_hex(x, i, "_RDPMC", rdpmc, "u");
    if (perf->refusal) {
        pfmx_text_add(&x->text, "\n/* It has no perf_event_attr: ");
        pfmx_text_add(&x->text, perf->refusal);
        pfmx_text_add(&x->text, ". */");
    }
    if (!perf->valid || perf->refusal)
        return;
    define_hex(x, i, "_CONFIG", perf->config, "ull");
    define_hex(x, i, "_CONFIG1", perf->config1, "ull");
    define_number(x, i, "_EXCLUDE_USER", perf->exclude_user);
    define_number(x, i, "_EXCLUDE_KERNEL", perf->exclude_kernel);
    define_number(x, i, "_EXCLUDE_HV", perf->exclude_hv);
    define_number(x, i, "_EXCLUDE_HOST", perf->exclude_host);
    define_number(x, i, "_EXCLUDE_GUEST", perf->exclude_guest);
    define_number(x, i, "_PRECISE_IP", perf->precise_ip);
}

static void define_list(struct exporter *x, const char *name, const struct pfmx_register *registers,
                        unsigned count)
{
    define(x, NO_EVENT, name);
    for (const struct pfmx_register *reg = registers; reg < registers + count; reg++) {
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
    const struct pfmx_config *config = &x->config;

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
    const struct pfmx_config *config = &x->config;

    define_number(x, NO_EVENT, "_NEEDS_PEBS_BUFFER", config->needs_pebs_buffer);
    define_number(x, NO_EVENT, "_NEEDS_SVM", config->needs_svm);
    if (config->needs_svm)
        pfmx_text_add(&x->text, " /* guest-only and host-only count nothing while SVM is off */");
    define_hex(x, NO_EVENT, "_SIBLING_IDLE", config->sibling_idle, "u");
    if (config->sibling_idle)
        pfmx_text_add(&x->text, " /* bit n: the sibling thread must leave counter n off */");
}

enum pfmx_status pfmx_export_c(struct exporter *x)
{
    enum pfmx_status status;

    if (x->how->prefix && !pfmx_is_identifier(x->how->prefix))
        return pfmx_bad_setting(x, "the prefix must be a C identifier");
    if ((status = pfmx_check_guest_bits(x)))
        return status;
    /* With no include guard, a second header with this prefix is diagnosed and not skipped. */
    pfmx_text_add(&x->text, "/* Written by pfmx " PFMX_VERSION ". */");
    define(x, NO_EVENT, "_PMU \"");
    pfmx_text_add(&x->text, pfmx_names + x->target.pmu->name);
    pfmx_text_add(&x->text, "\"");
    define_number(x, NO_EVENT, "_EVENT_COUNT", x->config.event_count);
    add_cautions(x);
    for (unsigned i = 0; i < x->config.event_count; i++)
        add_event(x, i);
    add_registers(x);
    pfmx_text_add(&x->text, "\n");
    return PFMX_OK;
}
