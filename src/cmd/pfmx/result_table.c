#include "../table.h"
#include "result.h"

static void add_perf(struct buffer *cell, const struct pfmx_perf *perf)
{
    if (!perf->valid) {
        buffer_add(cell, "-");
        return;
    }
    buffer_add(cell, "config=");
    buffer_add_hex(cell, perf->config);
    if (perf->config1) {
        buffer_add(cell, " config1=");
        buffer_add_hex(cell, perf->config1);
    }
    if (perf->precise_ip) {
        buffer_add(cell, " precise_ip=");
        buffer_add_decimal(cell, perf->precise_ip);
    }
    buffer_add(cell, perf->exclude_user ? " exclude_user" : "");
    buffer_add(cell, perf->exclude_kernel ? " exclude_kernel" : "");
    buffer_add(cell, perf->exclude_hv ? " exclude_hv" : "");
    buffer_add(cell, perf->exclude_host ? " exclude_host" : "");
    buffer_add(cell, perf->exclude_guest ? " exclude_guest" : "");
}

static void print_events(const struct result *result)
{
    struct table table = table_start("Event|Counter|Allowed|perf_event_attr");

    for (unsigned i = 0; i < result->config->event_count; i++) {
        const struct pfmx_encoding *encoding = &result->config->events[i];
        char name[PFMX_MAX_TEXT + 1];

        result_event_name(result, i, name);
        buffer_add(table_cell(&table, name), encoding->added ? " (added)" : "");
        buffer_add_decimal(table_cell(&table, ""), encoding->counter);
        buffer_add_set(table_cell(&table, ""), encoding->counters);
        add_perf(table_cell(&table, ""), &encoding->perf);
    }
    putchar('\n');
    table_print(&table);
}

static void add_hex_cell(struct table *table, uint32_t value)
{
    if (value == PFMX_NONE)
        table_cell(table, "-");
    else
        buffer_add_hex(table_cell(table, ""), value);
}

static void begin_register(struct table *table, const char *kind, const struct pfmx_register *reg)
{
    struct buffer *cell = table_cell(table, kind);

    if (reg->number != PFMX_NONE)
        buffer_add_decimal(cell, reg->number);
    table_cell(table, reg->name);
    add_hex_cell(table, reg->address);
}

static void add_controls(struct table *table, const char *kind,
                         const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_register(table, kind, &registers[i]);
        buffer_add_hex(table_cell(table, ""), registers[i].value);
    }
}

static void print_controls(const struct pfmx_config *config)
{
    struct table table = table_start("Write|Name|Address|Value");

    add_controls(&table, "pmc", config->pmcs, config->pmc_count);
    add_controls(&table, "ibr", config->code.registers, config->code.register_count);
    add_controls(&table, "dbr", config->data.registers, config->data.register_count);
    add_controls(&table, "enable", config->enables, config->enable_count);
    putchar('\n');
    table_print(&table);
}

static void print_pmds(const struct result *result)
{
    struct table table = table_start("Read|Name|Address|RDPMC");

    for (unsigned i = 0; i < result->config->pmd_count; i++) {
        const struct pfmx_register *pmd = &result->config->pmds[i];

        begin_register(&table, "pmd", pmd);
        add_hex_cell(&table, pfmx_rdpmc_index(result->choice->pmu, pmd->number));
    }
    putchar('\n');
    table_print(&table);
}

static void add_cover(struct table *table, const char *kind, const struct pfmx_cover *cover,
                      const struct pfmx_ranges *asked)
{
    for (unsigned i = 0; cover->register_count > 0 && i < asked->count; i++) {
        uint32_t registers = 0;

        for (unsigned n = 0; n < cover->register_count; n++)
            if (cover->range_of_pair[n / 2] == i)
                registers |= UINT32_C(1) << cover->registers[n].number;
        buffer_add(table_cell(table, kind), cover->fine ? " (fine)" : "");
        buffer_add_hex(table_cell(table, ""), asked->ranges[i].start);
        buffer_add_hex(table_cell(table, ""), asked->ranges[i].end);
        buffer_add_hex(table_cell(table, ""), cover->early[i]);
        buffer_add_hex(table_cell(table, ""), cover->late[i]);
        buffer_add_set(table_cell(table, ""), registers);
    }
}

static void print_covers(const struct result *result)
{
    struct table table = table_start("Range|Start|End|Extra before|Extra after|Registers");

    add_cover(&table, "code", &result->config->code, &result->choice->options.code);
    add_cover(&table, "data", &result->config->data, &result->choice->options.data);
    putchar('\n');
    table_print(&table);
}

/* What must hold outside these registers for the counts to be right. */
static void print_cautions(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct buffer out = { 0 };

    for (unsigned i = 0; i < config->event_count; i++) {
        const struct pfmx_encoding *encoding = &config->events[i];
        char name[PFMX_MAX_TEXT + 1];

        if (!encoding->added && !encoding->perf.refusal)
            continue;
        result_event_name(result, i, name);
        if (encoding->added)
            printf("\n%s was added: load latency works only while it counts.\n", name);
        else
            printf("\nDo not give %s to perf_event:\n  %s.\n", name, encoding->perf.refusal);
    }
    if (config->needs_pebs_buffer)
        puts("\nPEBS is on: set up a PEBS buffer before you write these registers.");
    if (config->needs_svm)
        puts("\nSVM is needed: a guest-only or host-only event counts nothing while it is off.");
    if (!config->sibling_idle)
        return;
    buffer_add(&out, "\nCounts leak to the sibling thread, which must leave these counters off: ");
    buffer_add_set(&out, config->sibling_idle);
    buffer_add(&out, ".\n");
    buffer_flush(&out, stdout);
}

void result_table(const struct result *result)
{
    const struct pfmx_config *config = result->config;

    printf("PMU: %s (%s)\n", result->choice->info.name, result->choice->info.title);
    if (config->event_count > 0)
        print_events(result);
    if (config->pmc_count > 0)
        print_controls(config);
    if (config->pmd_count > 0)
        print_pmds(result);
    if (config->code.register_count > 0 || config->data.register_count > 0)
        print_covers(result);
    print_cautions(result);
}
