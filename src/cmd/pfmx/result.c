#include "result.h"

#include "../table.h"

#include <string.h>

#define NAME_SIZE (PFMX_MAX_TEXT + 1)

/* What a request has on one of its PMUs. */
struct result {
    const struct request *request;
    size_t part;
    const struct pmu_choice *choice;
    const struct pfmx_config *config;
};

static struct result result_of(const struct request *request, size_t part)
{
    return (struct result){ request, part, &request->pmus->choices[part],
                            &request->parsed.configs[part] };
}

/* The answer's own PMU is a processor's first. Of rival candidates, it is the one in use. */
static bool is_own(const struct request *request, size_t part)
{
    return part == 0 || !request->pmus->coexist;
}

/* The canonical spelling, valid until the next call. On a hybrid it names its core type,
 * without which it would parse back as other events, or not at all. */
static const char *name_of(const struct request *request, const struct pfmx_member *member)
{
    static char plain[NAME_SIZE], prefixed[2 * NAME_SIZE];
    const struct pmu_choice *choice = &request->pmus->choices[member->part];
    const char *folder = member->encoding.perf.folder;

    pfmx_event_format(choice->pmu, &member->event, &choice->options, plain, sizeof plain);
    if (request->pmus->count == 1 || !request->pmus->coexist)
        return plain;

    if (folder && strncmp(plain, folder, strlen(folder)) == 0 && plain[strlen(folder)] == '/')
        return plain;
    snprintf(prefixed, sizeof prefixed, "%s::%s", choice->info.name, plain);
    return prefixed;
}

void result_json_unit(struct json *json, const struct request *request, size_t part)
{
    if (!is_own(request, part))
        json_string(json, "unit", request->pmus->choices[part].info.name);
}

/* Left out where it is false. */
static void add_flag(struct json *json, const char *key, bool value)
{
    if (value)
        json_bool(json, key, true);
}

static void add_perf(struct json *json, const struct pfmx_perf *perf)
{
    if (!perf->valid) {
        json_null(json, "perf");
        return;
    }
    json_object(json, "perf");
    json_string(json, "pmu", perf->folder);
    json_number_or_null(json, "type", perf->type);
    json_hex(json, "config", perf->config);
    json_hex(json, "config1", perf->config1);
    json_bool(json, "exclude_user", perf->exclude_user);
    json_bool(json, "exclude_kernel", perf->exclude_kernel);
    json_bool(json, "exclude_hv", perf->exclude_hv);
    json_bool(json, "exclude_host", perf->exclude_host);
    json_bool(json, "exclude_guest", perf->exclude_guest);
    json_number(json, "precise_ip", perf->precise_ip);
    if (perf->config2)
        json_hex(json, "config2", perf->config2);
    if (perf->config3)
        json_hex(json, "config3", perf->config3);
    if (perf->sample_period)
        json_hex(json, perf->freq ? "sample_freq" : "sample_period", perf->sample_period);
    add_flag(json, "exclude_idle", perf->exclude_idle);
    add_flag(json, "pinned", perf->pinned);
    add_flag(json, "exclusive", perf->exclusive);
    add_flag(json, "sample_read", perf->sample_read);
    if (perf->scale != 1)
        json_number(json, "scale", (uint64_t)perf->scale);
    if (perf->refusal)
        json_string(json, "refusal", perf->refusal);
    json_end_object(json);
}

static void add_event(struct json *json, const struct request *request,
                      const struct pfmx_member *member)
{
    const struct pfmx_encoding *encoding = &member->encoding;

    json_object(json, NULL);
    json_string(json, "name", name_of(request, member));
    result_json_unit(json, request, member->part);
    if (member->group)
        json_number(json, "group", member->group - 1);
    add_flag(json, "added", encoding->added);
    if (member->label.length) {
        char label[NAME_SIZE];

        snprintf(label, sizeof label, "%.*s", (int)member->label.length,
                 request->parsed.text + member->label.offset);
        json_string(json, "label", label);
    }
    add_flag(json, "weak", encoding->perf.weak);
    add_flag(json, "percore", encoding->perf.percore);
    add_flag(json, "retire_latency", encoding->perf.retire_latency);
    json_number_or_null(json, "counter", encoding->counter);
    json_counters(json, &request->pmus->choices[member->part].info, encoding->counters);
    add_perf(json, &encoding->perf);
    json_end_object(json);
}

static void begin_register(struct json *json, const struct result *result,
                           const struct pfmx_register *reg)
{
    const char *name = reg->name;
    char prefixed[256];

    if (!is_own(result->request, result->part)) {
        snprintf(prefixed, sizeof prefixed, "%s::%s", result->choice->info.name, name);
        name = prefixed;
    }
    json_object(json, NULL);
    if (reg->number != PFMX_NONE)
        json_number(json, "num", reg->number);
    json_string(json, "name", name);
    result_json_unit(json, result->request, result->part);
    json_hex_or_null(json, "addr", reg->address);
}

static void add_controls(struct json *json, const struct result *result,
                         const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_register(json, result, &registers[i]);
        json_hex(json, "value", registers[i].value);
        json_end_object(json);
    }
}

static void add_pmcs(struct json *json, const struct result *result)
{
    add_controls(json, result, result->config->pmcs, result->config->pmc_count);
}

static void add_enables(struct json *json, const struct result *result)
{
    add_controls(json, result, result->config->enables, result->config->enable_count);
}

static void add_pmds(struct json *json, const struct result *result)
{
    for (unsigned i = 0; i < result->config->pmd_count; i++) {
        const struct pfmx_register *pmd = &result->config->pmds[i];

        if (pmd->number == PFMX_NONE)
            continue;
        begin_register(json, result, pmd);
        if (i < result->config->event_count && result->config->events[i].counter == PFMX_NONE)
            json_number(json, "shift", pmd->shift);
        json_hex_or_null(json, "rdpmc", pfmx_rdpmc_index(result->choice->pmu, pmd->number));
        json_end_object(json);
    }
}

/* One array, with the registers of each PMU in turn. */
static void add_registers(struct json *json, const char *key, const struct request *request,
                          void (*add)(struct json *json, const struct result *result))
{
    json_array(json, key);
    for (size_t part = 0; part < request->parsed.part_count; part++) {
        const struct result result = result_of(request, part);

        add(json, &result);
    }
    json_end_array(json);
}

static void add_cover(struct json *json, const char *key, const struct result *result,
                      const struct pfmx_cover *cover, const struct pfmx_ranges *asked)
{
    if (cover->register_count == 0)
        return;
    json_object(json, key);
    json_bool(json, "fine", cover->fine);
    json_array(json, "ranges");
    for (unsigned i = 0; i < asked->count; i++) {
        json_object(json, NULL);
        json_hex(json, "start", asked->ranges[i].start);
        json_hex(json, "end", asked->ranges[i].end);
        json_hex(json, "early", cover->early[i]);
        json_hex(json, "late", cover->late[i]);
        json_array(json, "pairs");
        for (unsigned pair = 0; pair < cover->register_count / 2; pair++)
            if (cover->range_of_pair[pair] == i)
                json_number(json, NULL, pair);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_array(json, "registers");
    add_controls(json, result, cover->registers, cover->register_count);
    json_end_array(json);
    json_end_object(json);
}

static void add_cautions(struct json *json, const struct pfmx_request *parsed)
{
    bool needs_pebs_buffer = false, needs_svm = false;
    uint32_t sibling_idle = 0;

    for (size_t part = 0; part < parsed->part_count; part++) {
        needs_pebs_buffer |= parsed->configs[part].needs_pebs_buffer;
        needs_svm |= parsed->configs[part].needs_svm;
        sibling_idle |= parsed->configs[part].sibling_idle;
    }
    add_flag(json, "multiplexed", parsed->multiplexed);
    json_bool(json, "needs_pebs_buffer", needs_pebs_buffer);
    json_bool(json, "needs_svm", needs_svm);
    json_set(json, "sibling_idle", sibling_idle);
}

void result_json(struct json *json, const struct request *request)
{
    const struct result own = result_of(
        request, request->pmus->coexist ? 0 : (size_t)__builtin_ctz(request_parts(request)));

    json_object(json, NULL);
    json_string(json, "pmu", own.choice->info.name);
    json_array(json, "events");
    for (size_t i = 0; i < request->parsed.count; i++)
        add_event(json, request, &request->parsed.members[i]);
    json_end_array(json);
    add_registers(json, "pmcs", request, add_pmcs);
    add_registers(json, "pmds", request, add_pmds);
    add_registers(json, "enable", request, add_enables);
    add_cautions(json, &request->parsed);
    add_cover(json, "code", &own, &own.config->code, &own.choice->options.code);
    add_cover(json, "data", &own, &own.config->data, &own.choice->options.data);
    json_end_object(json);
}

static void put_perf(FILE *cell, const struct pfmx_perf *perf)
{
    if (!perf->valid) {
        fputs("-", cell);
        return;
    }
    fputs("config=", cell);
    put_hex(cell, perf->config);
    if (perf->config1) {
        fputs(" config1=", cell);
        put_hex(cell, perf->config1);
    }
    if (perf->precise_ip) {
        fputs(" precise_ip=", cell);
        put_decimal(cell, perf->precise_ip);
    }
    fputs(perf->exclude_user ? " exclude_user" : "", cell);
    fputs(perf->exclude_kernel ? " exclude_kernel" : "", cell);
    fputs(perf->exclude_hv ? " exclude_hv" : "", cell);
    fputs(perf->exclude_host ? " exclude_host" : "", cell);
    fputs(perf->exclude_guest ? " exclude_guest" : "", cell);
}

static void print_events(const struct result *result)
{
    struct table table;

    table_start(&table, "Event|Counter|Allowed|perf_event_attr");
    for (size_t i = 0; i < result->request->parsed.count; i++) {
        const struct pfmx_member *member = &result->request->parsed.members[i];
        const struct pfmx_encoding *encoding = &member->encoding;

        if (member->part != result->part)
            continue;
        fputs(encoding->added ? " (added)" : "",
              table_cell(&table, name_of(result->request, member)));
        if (encoding->counter == PFMX_NONE)
            table_cell(&table, "-");
        else
            put_decimal(table_cell(&table, ""), encoding->counter);
        put_set(table_cell(&table, ""), encoding->counters);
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

static void begin_row(struct table *table, const char *kind, const struct pfmx_register *reg)
{
    FILE *cell = table_cell(table, kind);

    if (reg->number != PFMX_NONE)
        put_decimal(cell, reg->number);
    table_cell(table, reg->name);
    add_hex_cell(table, reg->address);
}

static void add_control_rows(struct table *table, const char *kind,
                             const struct pfmx_register *registers, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_row(table, kind, &registers[i]);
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
    struct table table;

    table_start(&table, "Read|Name|Address|RDPMC");
    for (unsigned i = 0; i < result->config->pmd_count; i++) {
        const struct pfmx_register *pmd = &result->config->pmds[i];

        begin_row(&table, "pmd", pmd);
        add_hex_cell(&table, pfmx_rdpmc_index(result->choice->pmu, pmd->number));
    }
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

/* What must hold outside these registers for the counts to be right. */
static void print_cautions(const struct result *result)
{
    const struct pfmx_config *config = result->config;

    for (size_t i = 0; i < result->request->parsed.count; i++) {
        const struct pfmx_member *member = &result->request->parsed.members[i];
        const struct pfmx_encoding *encoding = &member->encoding;

        if (member->part != result->part || (!encoding->added && !encoding->perf.refusal))
            continue;

        const char *name = name_of(result->request, member);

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
    fputs("\nCounts leak to the sibling thread, which must leave these counters off: ", stdout);
    put_set(stdout, config->sibling_idle);
    fputs(".\n", stdout);
}

void result_heading(const struct pmu_choice *choice)
{
    printf("PMU: %s (%s)\n", choice->info.name, choice->info.title);
}

static void print_part(const struct result *result)
{
    const struct pfmx_config *config = result->config;

    result_heading(result->choice);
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

void result_table(const struct request *request)
{
    for (uint32_t rest = request_parts(request); rest; rest &= rest - 1) {
        const struct result result = result_of(request, (size_t)__builtin_ctz(rest));

        print_part(&result);
        if (rest & (rest - 1))
            putchar('\n');
    }
}
