/* An encoded request as tables. */
#include "result_table.h"

#include "../printable.h"
#include "../table.h"

#include <string.h>

const char *short_name(const struct result *result, const struct pfmx_member *member)
{
    const char *name = result_name(result->request, member), *joint = strstr(name, "::");

    return joint && is_unit(result->request, result->part) ? joint + 2 : name;
}

/* The column is there only for a unit with several boxes. */
static void add_box_cell(struct table *table, const struct result *result, unsigned box)
{
    if (!has_boxes(result))
        return;
    if (box == PFMX_EVERY_BOX)
        table_cell(table, "each");
    else
        put_decimal(table_cell(table, ""), box);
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

/* `last` is the column after the address, with its "|", or "". */
static void start_registers(struct table *table, const struct result *result, const char *first,
                            const char *last)
{
    char headings[64];

    snprintf(headings, sizeof headings, "%s|Name|%s%s%s", first, has_boxes(result) ? "Box|" : "",
             address_heading(result), last);
    table_start(table, headings);
}

/* A field that is 0 is left out. */
static void put_field(FILE *cell, const char *key, uint64_t value, void (*put)(FILE *, uint64_t))
{
    if (!value)
        return;
    fputs(key, cell);
    put(cell, value);
}

static void put_perf(FILE *cell, const struct pfmx_perf *perf)
{
    if (!perf->valid) {
        fputs("-", cell);
        return;
    }
    fputs(perf->type == HARDWARE_TYPE ? "type=hardware " : "", cell);
    fputs(perf->type == SOFTWARE_TYPE ? "type=software config=" : "config=", cell);
    put_hex(cell, perf->config);
    put_field(cell, " config1=", perf->config1, put_hex);
    put_field(cell, " config2=", perf->config2, put_hex);
    put_field(cell, " config3=", perf->config3, put_hex);
    put_field(cell, perf->freq ? " sample_freq=" : " sample_period=", perf->sample_period,
              put_decimal);
    put_field(cell, " precise_ip=", perf->precise_ip, put_decimal);
    fputs(perf->exclude_user ? " exclude_user" : "", cell);
    fputs(perf->exclude_kernel ? " exclude_kernel" : "", cell);
    fputs(perf->exclude_hv ? " exclude_hv" : "", cell);
    fputs(perf->exclude_host ? " exclude_host" : "", cell);
    fputs(perf->exclude_guest ? " exclude_guest" : "", cell);
    fputs(perf->exclude_idle ? " exclude_idle" : "", cell);
    fputs(perf->pinned ? " pinned" : "", cell);
    fputs(perf->exclusive ? " exclusive" : "", cell);
    fputs(perf->sample_read ? " sample_read" : "", cell);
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
    char headings[64];

    FOR_EACH_MEMBER(member, result) {
        any = true;
        labelled |= member->label.length > 0;
        grouped |= member->group > 0;
    }
    if (!any)
        return;
    snprintf(headings, sizeof headings, "Event|%s%s%sCounter|Allowed|perf_event_attr",
             labelled ? "Label|" : "", grouped ? "Group|" : "", has_boxes(result) ? "Box|" : "");
    table_start(&table, headings);
    FOR_EACH_MEMBER(member, result) {
        const struct pfmx_encoding *encoding = &member->encoding;

        fputs(encoding->added ? " (added)" : "", table_cell(&table, short_name(result, member)));
        if (labelled)
            add_label_cell(&table, result->request, member->label);
        if (grouped)
            table_number(&table, member->group ? member->group - 1 : PFMX_NONE);
        add_box_cell(&table, result, encoding->has_box ? encoding->box : PFMX_EVERY_BOX);
        table_number(&table, encoding->counter);
        if (encoding->counters)
            put_set(table_cell(&table, ""), encoding->counters);
        else
            table_number(&table, encoding->counter);

        FILE *attr = table_cell(&table, "");

        put_folder(attr, result, encoding);
        put_perf(attr, &encoding->perf);
    }
    putchar('\n');
    table_print(&table);
}

static void add_hex_cell(struct table *table, uint32_t value)
{
    if (value == PFMX_NONE)
        table_cell(table, "-");
    else
        put_hex(table_cell(table, ""), value);
}

/* Returns the cell of the name, which is the last so far. */
static FILE *begin_row(struct table *table, const char *kind, const struct pfmx_register *reg)
{
    FILE *cell = table_cell(table, kind);

    if (reg->number != PFMX_NONE)
        put_decimal(cell, reg->number);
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
        put_hex(table_cell(table, ""), registers[i].value);
    }
}

static void print_controls(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct table table;

    start_registers(&table, result, "Write", "|Value");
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
            start_registers(&table, result, "Read", with_rdpmc ? "|RDPMC" : "");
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
        put_hex(table_cell(&table, ""), pmd->value);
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

    start_registers(&table, result, "Overflow", "|Bits");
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
        put_hex(table_cell(table, ""), asked->ranges[i].start);
        put_hex(table_cell(table, ""), asked->ranges[i].end);
        put_hex(table_cell(table, ""), cover->early[i]);
        put_hex(table_cell(table, ""), cover->late[i]);
        put_set(table_cell(table, ""), registers);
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
