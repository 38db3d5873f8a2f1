/* An encoded request as tables, with notes below them. */
#include "result.h"

#include "../printable.h"
#include "../table.h"
#include "cautions.h"

#include <stdlib.h>
#include <string.h>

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

static bool has_boxes(const struct result *result)
{
    return is_unit(result->request, result->part) && result->choice->info.boxes > 1;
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

/* The heading names the unit, and a column the box. */
static const char *short_name(const struct result *result, const struct pfmx_member *member)
{
    const char *name = result_name(result->request, member), *joint = strstr(name, "::");

    return joint && is_unit(result->request, result->part) ? joint + 2 : name;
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

static void print_filters(const struct result *result, const struct pfmx_member *member)
{
    uint64_t config1 = member->encoding.perf.config1;
    struct pfmx_modifier field;
    struct text text;
    FILE *line = text_open(&text);

    fprintf(line, "The filters of %s are", short_name(result, member));
    for (size_t i = 0; !pfmx_modifier_at(result->choice->pmu, i, &field); i++) {
        if (!(config1 & field.config1_bits))
            continue;

        uint64_t value = (config1 & field.config1_bits) >> __builtin_ctzll(field.config1_bits);

        fprintf(line, " %s=", field.name);
        put_field_value(line, value);
    }
    fputc('.', line);
    putchar('\n');
    put_wrapped(stdout, text_close(&text), 0, 2);
    putchar('\n');
    free(text.data);
}

static void print_unit_event_notes(const struct result *result, const struct pfmx_member *member)
{
    const struct pfmx_perf *perf = &member->encoding.perf;

    if (perf->config1 && result->choice->info.kind == PFMX_PMU_UNCORE)
        print_filters(result, member);
    if (perf->scale_unit)
        printf("\nMultiply %s count of %s by %.17g to get %s.\n",
               result->choice->info.kind == PFMX_PMU_ENERGY ? "perf's" : "the",
               short_name(result, member), perf->scale, perf->scale_unit);
}

/* What the tables cannot say of a unit's registers. */
static void print_unit_notes(const struct result *result)
{
    const struct pfmx_pmu_info *info = &result->choice->info;
    const struct pfmx_register *pmd = &result->config->pmds[0];
    bool for_each = false, has_attr = true, lacks_period = false;

    FOR_EACH_MEMBER(member, result) {
        for_each |= has_boxes(result) && !member->encoding.has_box;
        has_attr &= member->encoding.perf.valid;
        lacks_period |= !member->encoding.perf.sample_period || member->encoding.perf.freq;
    }
    if (for_each)
        printf("\nCount in each box and add up.%s\n",
               pmd->space == PFMX_SPACE_MSR ? " These MSRs are those of box 0." : "");
    if (pmd->address == PFMX_NONE)
        puts("\nThese registers have no fixed addresses.");
    if (!has_attr)
        puts("\nLinux has no driver for this unit.");
    if (info->kind == PFMX_PMU_IBS && lacks_period)
        puts("\nThis control has no period yet: give period=N, or fill in its count field.");
    if (runs_freely(info))
        printf("\nThese counters run freely: subtract two readings, modulo 2^%u.\n",
               info->counter_width);
    if (info->kind == PFMX_PMU_ENERGY)
        puts("A register counts in its domain's own unit, to which perf's scale does not "
             "apply.");
}

static void print_event_notes(const struct result *result, const struct pfmx_member *member)
{
    const struct pfmx_encoding *encoding = &member->encoding;
    const struct pfmx_perf *perf = &encoding->perf;
    bool is_forwarded = perf->precise_ip && !encoding->counters && !needs_no_pmu(encoding);

    if (is_unit(result->request, result->part))
        print_unit_event_notes(result, member);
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

/* Whether a PMU's event has neither a register nor another PMU that counts it. */
static bool is_by_firmware(const struct pfmx_config *config, unsigned event)
{
    const struct pfmx_encoding *encoding = &config->events[event];

    return config->pmds[event].number == PFMX_NONE && !needs_no_pmu(encoding) &&
           !encoding->perf.precise_ip;
}

static void print_enable_notes(const struct result *result)
{
    const struct pfmx_config *config = result->config;

    for (unsigned i = 0; i < config->enable_count; i++) {
        if (config->enables[i].clears)
            printf("\nClear these bits of %s and keep the others: a set bit stops its counter.\n",
                   config->enables[i].name);
        if (events_are_counters(&result->choice->info))
            printf("\n%s starts whole sets of counters, and stops all other sets. Subtract two "
                   "readings.\n",
                   config->enables[i].name);
    }
}

static void print_sampling_notes(const struct pfmx_config *config)
{
    bool preloads = false, ignores_rate = false, pebs_lacks_period = false;

    for (unsigned i = 0; i < config->event_count; i++) {
        const struct pfmx_perf *perf = &config->events[i].perf;

        if (config->pmds[i].preloaded) {
            preloads = true;
        } else if (config->events[i].counters) {
            ignores_rate |= perf->sample_period != 0;
            pebs_lacks_period |= config->needs_pebs_buffer && perf->precise_ip;
        }
    }
    if (ignores_rate)
        puts("\nA period with no preload is only in the perf_event_attr: these registers do not "
             "apply it.");
    if (pebs_lacks_period)
        puts("\nPEBS writes a record only when its counter overflows: give period=N for a "
             "preload.");
    if (!preloads)
        return;
    puts("\nStop the counters, write the preloads and zero the others; write the controls last.");
    puts(config->overflow_count ? "Clear the overflow bits before you start."
                                : "A counter has overflowed once its top bit is 0.");
}

/* What must hold outside these registers for the counts to be right. */
static void print_cautions(const struct result *result)
{
    const struct pfmx_config *config = result->config;
    struct cautions cautions = { 0 };
    bool has_fields = false, has_software = false, has_firmware = false;

    FOR_EACH_MEMBER(member, result) {
        print_event_notes(result, member);
        has_software |= needs_no_pmu(&member->encoding);
    }
    if (is_for_linux(result))
        return;
    if (is_unit(result->request, result->part)) {
        print_unit_notes(result);
        return;
    }
    print_enable_notes(result);
    for (unsigned i = 0; i < config->event_count; i++) {
        has_fields |= is_field(config, i);
        has_firmware |= is_by_firmware(config, i);
    }
    if (has_firmware)
        puts("\nNo register counts a firmware event: ask the firmware, or Linux, to count it.");
    if (has_fields)
        puts("\nEach top-down field is a share of the slots, 255 being all.");
    if (has_software)
        puts("\nNo register counts a software or tool event: only Linux or perf does.");
    print_sampling_notes(config);
    if (result->choice->options.rules == PFMX_RULES_LINUX)
        puts("\nLinux has no raw codes for this PMU, so these are the hardware's rules.");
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
    if (config->pmc_count > 0 || config->enable_count > 0)
        print_controls(result);
    print_preloads(config);
    if (config->overflow_count > 0)
        print_overflows(result);
    print_pmds(result);
    if (config->code.register_count > 0 || config->data.register_count > 0)
        print_covers(result);
    print_cautions(result);
}

static void print_linux_notes(const struct result *result)
{
    const struct request *request = result->request;
    size_t first = (size_t)__builtin_ctz(request_parts(request));

    fputs("\nLinux writes the registers. The counters are those of each group alone", stdout);
    /* The cores come first, and only they can have a watchdog. */
    if (request->pmus->choices[first].info.has_watchdog)
        printf(", with the watchdog %s",
               request->pmus->choices[first].options.target.watchdog_off ? "off" : "on");
    puts(".");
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
