/* An encoded request as tables, with notes below them. */
#include "result.h"

#include "../printable.h"
#include "../table.h"
#include "cautions.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is declared */
#define FOR_EACH_MEMBER(member, result)                                                            \
    for (const struct pfmx_member *member = (result)->request->parsed.members;                     \
         member < (result)->request->parsed.members + (result)->request->parsed.count; member++)   \
        if (member->part == (result)->part)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A PMU that Linux has no raw codes for keeps its hardware's rules, and so has a config. */
static bool is_for_linux(const struct result *result)
{
    return result->choice->options.rules == PFMX_RULES_LINUX && result->config->pmc_count == 0;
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

static void add_number_cell(struct table *table, uint32_t value)
{
    if (value == PFMX_NONE)
        table_cell(table, "-");
    else
        put_decimal(table_cell(table, ""), value);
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
    snprintf(headings, sizeof headings, "Event|%s%sCounter|Allowed|perf_event_attr",
             labelled ? "Label|" : "", grouped ? "Group|" : "");
    table_start(&table, headings);
    FOR_EACH_MEMBER(member, result) {
        const struct pfmx_encoding *encoding = &member->encoding;

        fputs(encoding->added ? " (added)" : "",
              table_cell(&table, result_name(result->request, member)));
        if (labelled)
            add_label_cell(&table, result->request, member->label);
        if (grouped)
            add_number_cell(&table, member->group ? member->group - 1 : PFMX_NONE);
        add_number_cell(&table, encoding->counter);
        if (encoding->counters)
            put_set(table_cell(&table, ""), encoding->counters);
        else
            table_cell(&table, "-");
        put_perf(table_cell(&table, ""), &encoding->perf);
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

static void add_control_rows(struct table *table, const char *kind,
                             const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_row(table, kind, &registers[i]);
        add_hex_cell(table, registers[i].address);
        put_hex(table_cell(table, ""), registers[i].value);
    }
}

static void print_controls(const struct pfmx_config *config)
{
    struct table table;

    table_start(&table, "Write|Name|Address|Value");
    add_control_rows(&table, "pmc", config->pmcs, config->pmc_count);
    add_control_rows(&table, "ibr", config->code.registers, config->code.register_count);
    add_control_rows(&table, "dbr", config->data.registers, config->data.register_count);
    add_control_rows(&table, "enable", config->enables, config->enable_count);
    putchar('\n');
    table_print(&table);
}

static void print_pmds(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct table table;
    bool any = false;

    for (unsigned i = 0; i < config->pmd_count; i++) {
        const struct pfmx_register *pmd = &config->pmds[i];

        if (pmd->number == PFMX_NONE)
            continue;
        if (!any)
            table_start(&table, "Read|Name|Address|RDPMC");
        any = true;

        FILE *name = begin_row(&table, "pmd", pmd);

        if (is_field(config, i))
            fprintf(name, "[%d:%d]", pmd->shift + 7, pmd->shift);
        add_hex_cell(&table, pmd->address);
        add_hex_cell(&table, pfmx_rdpmc_index(result->choice->pmu, pmd->number));
    }
    if (!any)
        return;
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

static void print_event_notes(const struct result *result, const struct pfmx_member *member)
{
    const struct pfmx_encoding *encoding = &member->encoding;
    const struct pfmx_perf *perf = &encoding->perf;
    bool is_forwarded = perf->precise_ip && !encoding->counters && !needs_no_pmu(encoding);

    if (!encoding->added && !perf->refusal && perf->scale <= 1 && !is_forwarded)
        return;

    const char *name = result_name(result->request, member);

    /* Slots has only a fixed counter, and load latency's helper only general ones. */
    if (encoding->added && encoding->counters & result->choice->info.general)
        printf("\n%s was added: load latency works only while it counts.\n", name);
    else if (encoding->added)
        printf("\n%s was added: top-down fields are shares of the slots that it counts.\n", name);
    if (perf->refusal)
        printf("\nDo not give %s to perf_event:\n  %s.\n", name, perf->refusal);
    if (perf->scale > 1)
        printf("\nMultiply the count of %s by %g.\n", name, perf->scale);
    if (is_forwarded)
        printf("\nLinux hands %s to IBS. To write the registers yourself, use --ibs-op.\n", name);
}

/* What must hold outside these registers for the counts to be right. */
static void print_cautions(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct cautions cautions = { 0 };
    bool has_fields = false, has_period = false, has_software = false;

    FOR_EACH_MEMBER(member, result) {
        print_event_notes(result, member);
        has_period |= member->encoding.counters && member->encoding.perf.sample_period;
        has_software |= needs_no_pmu(&member->encoding);
    }
    if (is_for_linux(result))
        return;
    for (unsigned i = 0; i < config->event_count; i++)
        has_fields |= is_field(config, i);
    if (has_fields)
        puts("\nEach top-down field is a share of the slots, 255 being all.");
    if (has_software)
        puts("\nNo register counts a software or tool event: only Linux or perf does.");
    if (has_period)
        puts("\nA period is only in the perf_event_attr: these registers do not apply it.");
    cautions_gather(&cautions, config);
    cautions_print(&cautions);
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
    if (config->pmc_count > 0)
        print_controls(config);
    print_pmds(result);
    if (config->code.register_count > 0 || config->data.register_count > 0)
        print_covers(result);
    print_cautions(result);
}

static void print_linux_notes(const struct result *result)
{
    printf("\nLinux writes the registers. The counters are those of each group alone, with the "
           "watchdog %s.\n",
           result->choice->options.target.watchdog_off ? "off" : "on");
    if (result->request->parsed.multiplexed)
        puts("The events do not all fit at once, so they take turns and their counts are "
             "estimates.");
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
