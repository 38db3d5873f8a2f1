/* An encoded request as tables. */
#include "result_table.h"

#include "../printable.h"
#include "../table.h"

#include <string.h>

const char *short_name(const struct result *result, const struct pfmx_member *member)
{
    const char *name = result_name(result->request, member);
    const char *joint = is_unit(result->request, result->part) ? strstr(name, "::") : NULL;

    return joint ? joint + 2 : name;
}

/* The column is there only for a unit with several boxes. */
static void add_box_cell(struct table *table, const struct result *result, unsigned box)
{
    if (!has_boxes(result))
        return;
    if (box == PFMX_EVERY_BOX)
        table_cell(table, "each");
    else
        table_number(table, box);
}

/* What the addresses of a part's registers mean. */
static const char *address_heading(const struct result *result)
{
    switch (is_unit(result->request, result->part) ? result->config->pmds[0].space
                                                   : PFMX_SPACE_NONE) {
    case PFMX_SPACE_MSR:
        return "MSR";
    case PFMX_SPACE_PCI:
        return "PCI offset";
    case PFMX_SPACE_MMIO:
        return "MMIO offset";
    default:
        return "Address";
    }
}

/* `first` is the two headings before the box's and the address's, and `last` one more or NULL. */
static void start_registers(struct table *table, const struct result *result, const char *first,
                            const char *last)
{
    table_start(table, first);
    if (has_boxes(result))
        table_columns(table, "Box");
    table_columns(table, address_heading(result));
    if (last)
        table_columns(table, last);
}

/* A field that is 0 is left out. */
static void add_field(struct table *table, const char *key, uint64_t value,
                      void (*add)(struct table *, uint64_t))
{
    if (!value)
        return;
    table_add(table, key);
    add(table, value);
}

static void add_if(struct table *table, bool wanted, const char *text)
{
    if (wanted)
        table_add(table, text);
}

static void add_perf(struct table *table, const struct pfmx_perf *perf)
{
    if (!perf->valid) {
        table_add(table, "-");
        return;
    }
    add_if(table, perf->type == HARDWARE_TYPE, "type=hardware ");
    table_add(table, perf->type == SOFTWARE_TYPE ? "type=software config=" : "config=");
    table_add_hex(table, perf->config);
    add_field(table, " config1=", perf->config1, table_add_hex);
    add_field(table, " config2=", perf->config2, table_add_hex);
    add_field(table, " config3=", perf->config3, table_add_hex);
    add_field(table, perf->freq ? " sample_freq=" : " sample_period=", perf->sample_period,
              table_add_decimal);
    add_field(table, " precise_ip=", perf->precise_ip, table_add_decimal);
    add_if(table, perf->exclude_user, " exclude_user");
    add_if(table, perf->exclude_kernel, " exclude_kernel");
    add_if(table, perf->exclude_hv, " exclude_hv");
    add_if(table, perf->exclude_host, " exclude_host");
    add_if(table, perf->exclude_guest, " exclude_guest");
    add_if(table, perf->exclude_idle, " exclude_idle");
    add_if(table, perf->pinned, " pinned");
    add_if(table, perf->exclusive, " exclusive");
    add_if(table, perf->sample_read, " sample_read");
}

/* Where the type is not a constant, the attr starts with the folder that gives it. */
static void put_folder(FILE *cell, const struct result *result,
                       const struct pfmx_encoding *encoding)
{
    if (encoding->perf.type != PFMX_NONE || !encoding->perf.folder)
        return;
    fprintf(cell, "type=%s", encoding->perf.folder);
    if (encoding->has_box && has_boxes(result))
        fprintf(cell, "_%u", (unsigned)encoding->box);
    fputc(' ', cell);
}

static void add_label_cell(struct table *table, const struct request *request,
                           struct pfmx_span label)
{
    put_printable(label.length ? event_list_piece(request->list, label) : "-",
                  table_cell(table, ""));
}

/* The columns of labels and groups are there only if some event has one. */
static void print_events(const struct result *result)
{
    bool any = false, labelled = false, grouped = false;
    struct table table;

    FOR_EACH_MEMBER(member, result) {
        any = true;
        labelled |= member->label.length > 0;
        grouped |= member->group > 0;
    }
    if (!any)
        return;
    table_start(&table, labelled ? "Event|Label" : "Event");
    if (grouped)
        table_columns(&table, "Group");
    if (has_boxes(result))
        table_columns(&table, "Box");
    table_columns(&table, "Counter|Allowed|perf_event_attr");
    FOR_EACH_MEMBER(member, result) {
        const struct pfmx_encoding *encoding = &member->encoding;

        table_cell(&table, short_name(result, member));
        add_if(&table, encoding->added, " (added)");
        if (labelled)
            add_label_cell(&table, result->request, member->label);
        if (grouped)
            table_number(&table, member->group ? member->group - 1 : PFMX_NONE);
        add_box_cell(&table, result, encoding->has_box ? encoding->box : PFMX_EVERY_BOX);
        table_number(&table, encoding->counter);
        if (encoding->counters)
            table_set(&table, encoding->counters);
        else
            table_number(&table, encoding->counter);
        put_folder(table_cell(&table, ""), result, encoding);
        add_perf(&table, &encoding->perf);
    }
    putchar('\n');
    table_print(&table);
}

static void add_hex_cell(struct table *table, uint32_t value)
{
    if (value == PFMX_NONE)
        table_cell(table, "-");
    else
        table_hex(table, value);
}

/* Returns the cell of the name, which is the last so far. */
static FILE *begin_row(struct table *table, const char *kind, const struct pfmx_register *reg)
{
    table_cell(table, kind);
    if (reg->number != PFMX_NONE)
        table_add_decimal(table, reg->number);
    return table_cell(table, reg->name);
}

static void add_control_rows(struct table *table, const struct result *result, const char *kind,
                             const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_row(table, registers[i].clears ? "clear" : kind, &registers[i]);
        /* An enable register is the socket's. */
        if (registers[i].number == PFMX_NONE && has_boxes(result))
            table_cell(table, "-");
        else
            add_box_cell(table, result, registers[i].box);
        add_hex_cell(table, registers[i].address);
        table_hex(table, registers[i].value);
    }
}

static void print_controls(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct table table;

    start_registers(&table, result, "Write|Name", "Value");
    add_control_rows(&table, result, "pmc", config->pmcs, config->pmc_count);
    add_control_rows(&table, result, "ibr", config->code.registers, config->code.register_count);
    add_control_rows(&table, result, "dbr", config->data.registers, config->data.register_count);
    add_control_rows(&table, result, "enable", config->enables, config->enable_count);
    putchar('\n');
    table_print(&table);
}

static bool has_rdpmc(const struct result *result)
{
    bool any = false;

    for (unsigned i = 0; !is_unit(result->request, result->part) && i < result->config->pmd_count;
         i++)
        any |= result->config->pmds[i].space == PFMX_SPACE_MSR;
    return any;
}

static void print_pmds(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct table table;
    bool any = false, with_rdpmc = has_rdpmc(result);

    for (unsigned i = 0; i < config->pmd_count; i++) {
        const struct pfmx_register *pmd = &config->pmds[i];

        if (!is_listed_pmd(config, i))
            continue;
        if (!any)
            start_registers(&table, result, "Read|Name", with_rdpmc ? "RDPMC" : NULL);
        any = true;

        FILE *name = begin_row(&table, "pmd", pmd);

        if (is_field(config, i))
            fprintf(name, "[%d:%d]", pmd->shift + 7, pmd->shift);
        add_box_cell(&table, result, pmd->box);
        add_hex_cell(&table, pmd->address);
        if (with_rdpmc)
            add_hex_cell(&table, pfmx_rdpmc_index(result->choice->pmu, pmd->number));
    }
    if (!any)
        return;
    putchar('\n');
    table_print(&table);
}

static void print_preloads(const struct pfmx_config *config)
{
    struct table table;
    bool any = false;

    for (const struct pfmx_register *pmd = config->pmds; pmd < config->pmds + config->pmd_count;
         pmd++) {
        if (!pmd->preloaded)
            continue;
        if (!any)
            table_start(&table, "Preload|Name|Write to|Value|Overflow bit");
        any = true;
        begin_row(&table, "pmd", pmd);
        add_hex_cell(&table, pmd->write_address);
        table_hex(&table, pmd->value);
        table_number(&table, pmd->overflow_bit == PFMX_NO_BIT ? PFMX_NONE : pmd->overflow_bit);
    }
    if (!any)
        return;
    putchar('\n');
    table_print(&table);
}

static void print_overflows(const struct result *result)
{
    struct table table;

    start_registers(&table, result, "Overflow|Name", "Bits");
    add_control_rows(&table, result, "status", &result->config->overflows[0], 1);
    add_control_rows(&table, result, "clear", &result->config->overflows[1], 1);
    putchar('\n');
    table_print(&table);
}

static void add_cover_rows(struct table *table, const char *kind, const struct pfmx_cover *cover,
                           const struct pfmx_ranges *asked)
{
    for (unsigned i = 0; cover->register_count > 0 && i < asked->count; i++) {
        uint32_t registers = 0;

        for (unsigned n = 0; n < cover->register_count; n++)
            if (cover->range_of_pair[n / 2] == i)
                registers |= UINT32_C(1) << cover->registers[n].number;
        fputs(cover->fine ? " (fine)" : "", table_cell(table, kind));
        table_hex(table, asked->ranges[i].start);
        table_hex(table, asked->ranges[i].end);
        table_hex(table, cover->early[i]);
        table_hex(table, cover->late[i]);
        table_set(table, registers);
    }
}

static void print_covers(const struct result *result)
{
    struct table table;

    table_start(&table, "Range|Start|End|Extra before|Extra after|Registers");
    add_cover_rows(&table, "code", &result->config->code, &result->choice->options.code);
    add_cover_rows(&table, "data", &result->config->data, &result->choice->options.data);
    putchar('\n');
    table_print(&table);
}

void result_heading(const struct pmu_choice *choice)
{
    printf("PMU: %s (%s)\n", choice->info.name, choice->info.title);
}

static void print_part(const struct result *result)
{
    const struct pfmx_config *config = result->config;

    result_heading(result->choice);
    print_events(result);
    if (config->pmc_count > 0 || config->enable_count > 0)
        print_controls(result);
    print_preloads(config);
    if (config->overflow_count > 0)
        print_overflows(result);
    print_pmds(result);
    if (config->code.register_count > 0 || config->data.register_count > 0)
        print_covers(result);
    print_part_notes(result);
}

void result_table(const struct request *request)
{
    for (uint32_t rest = request_parts(request); rest; rest &= rest - 1) {
        const struct result result = result_of(request, (size_t)__builtin_ctz(rest));

        print_part(&result);
        if (rest & (rest - 1))
            putchar('\n');
        else if (is_for_linux(&result))
            print_linux_notes(&result);
    }
}
