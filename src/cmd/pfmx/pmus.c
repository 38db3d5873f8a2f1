/* pfmx pmus: the PMUs that the library has tables for. */
#include "../choice.h"
#include "../json.h"
#include "../table.h"
#include "commands.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct cli_usage usage = {
    "pfmx pmus",
    "[PMU]",
    "List the core PMUs, with a * after this machine's, and the names of whole processors. With a "
    "name, an alias, a CPU id or \"host\", describe the PMUs that it stands for, and list their "
    "units outside the cores. With a unit's name, describe that. With --cpuid, describe another "
    "machine's.",
    "  pfmx pmus\n"
    "  pfmx pmus host\n"
    "  pfmx pmus GenuineIntel-6-97\n"
    "  pfmx pmus meteorlake\n"
    "  pfmx pmus spr_unc_imc\n"
    "  cpuid -r | pfmx pmus --cpuid -\n",
};

/* What pfmx_pmu_info gives for a number of boxes that only the firmware knows. */
#define UNKNOWN_BOXES 256

/* Whether `pmu` is that core PMU, or one of its units. */
static bool belongs_to(const struct pfmx_pmu *pmu, const struct pfmx_pmu *core)
{
    const struct pfmx_pmu *own = core;

    for (size_t i = 0; own && own != pmu; i++)
        own = pfmx_unit_at(core, i);
    return own;
}

static bool is_on_host(const struct pfmx_pmu *pmu)
{
    static struct pfmx_match matches[PFMX_MAX_MATCHES];
    static size_t count = SIZE_MAX;

    if (count == SIZE_MAX)
        count = pfmx_host_detect(NULL, matches);
    for (size_t i = 0; i < count; i++)
        if (belongs_to(pmu, matches[i].pmu))
            return true;
    return false;
}

static bool is_shown(const struct pfmx_modifier *modifier)
{
    return modifier->is_setting && !modifier->term_only;
}

static void put_modifiers(FILE *out, const struct pmu_choice *choice)
{
    struct pfmx_modifier modifier;

    for (size_t i = 0, count = 0; !pfmx_modifier_at(choice->pmu, i, &modifier); i++)
        if (is_shown(&modifier))
            fprintf(out, "%s%s", count++ ? " " : "", modifier.name);
}

static void put_parts(FILE *out, const struct pmu_choice *choice)
{
    struct pfmx_modifier modifier;

    for (size_t i = 0, count = 0; !pfmx_modifier_at(choice->pmu, i, &modifier); i++)
        if (modifier.is_part)
            fprintf(out, "%s%s", count++ ? " " : "", modifier.name);
}

static bool has_parts(const struct pmu_choice *choice)
{
    struct pfmx_modifier modifier;

    for (size_t i = 0; !pfmx_modifier_at(choice->pmu, i, &modifier); i++)
        if (modifier.is_part)
            return true;
    return false;
}

static void put_units(FILE *out, const struct pmu_choice *choice)
{
    for (uint32_t rest = choice->info.units; rest; rest &= rest - 1)
        fprintf(out, "%s%s", rest == choice->info.units ? "" : " ", unit_name(rest & -rest));
}

static void put_cores(FILE *out, const struct pmu_choice *unit)
{
    struct pfmx_pmu_info info;

    for (size_t i = 0, count = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++)
        if (belongs_to(unit->pmu, pfmx_pmu_at(i)))
            fprintf(out, "%s%s", count++ ? " " : "", info.name);
}

static void add_json_names(struct json *json, const char *key, const struct pmu_choice *choice,
                           void (*put)(FILE *out, const struct pmu_choice *choice))
{
    struct text names;

    put(text_open(&names), choice);
    json_words(json, key, text_close(&names));
    free(names.data);
}

static void add_unit_keys(struct json *json, const struct pmu_choice *unit)
{
    struct pfmx_modifier modifier;

    add_json_names(json, "cores", unit, put_cores);
    json_number_or_null(json, "boxes",
                        unit->info.boxes == UNKNOWN_BOXES ? PFMX_NONE : unit->info.boxes);
    json_number_or_null(json, "discovery_type", unit->info.discovery_type);
    json_array(json, "fields");
    for (size_t i = 0; !pfmx_modifier_at(unit->pmu, i, &modifier); i++) {
        if (!is_shown(&modifier))
            continue;
        json_object(json, NULL);
        json_string(json, "name", modifier.name);
        json_hex(json, "least", modifier.least);
        json_hex(json, "most", modifier.most);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_json(struct json *json, const struct pmu_choice *choice)
{
    const struct pfmx_pmu_info *info = &choice->info;
    const char *name, *meaning;

    json_object(json, NULL);
    json_string(json, "name", info->name);
    json_string(json, "title", info->title);
    json_string(json, "family", info->family);
    json_string(json, "kind", kind_name(info->kind));
    json_words(json, "aliases", info->aliases);
    json_words(json, "linux_names", info->linux_names);
    json_string(json, "source", info->source);
    json_bool(json, "host", is_on_host(choice->pmu));
    json_bool(json, "fallback", choice->match.fallback);
    json_bool(json, "no_counters", choice->match.no_counters);
    json_number(json, "events", info->event_count);
    json_counters(json, info, info->general | info->fixed, PFMX_NONE);
    json_set(json, "socket_counters", info->socket);
    json_object(json, "reserved");
    json_counters(json, info, choice->match.target.reserved, PFMX_NONE);
    json_end_object(json);
    json_number(json, "counter_width", info->counter_width);
    add_json_names(json, "modifiers", choice, put_modifiers);
    add_json_names(json, "code_terms", choice, put_parts);
    add_json_names(json, "units", choice, put_units);
    if (info->kind != PFMX_PMU_CORE)
        add_unit_keys(json, choice);
    json_object(json, "portable_names");
    for (size_t i = 0; (name = pfmx_alias_at(choice->pmu, i, &meaning)); i++)
        json_string(json, name, meaning);
    json_end_object(json);
    json_end_object(json);
}

static void put_core_types(FILE *out, const char *processor)
{
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    struct pfmx_pmu_info info;
    size_t count = pfmx_detect_named(processor, matches);

    for (size_t i = 0; i < count && !pfmx_pmu_info(matches[i].pmu, NULL, &info); i++)
        fprintf(out, "%s%s", i ? " " : "", info.name);
}

static void print_processors(void)
{
    struct table table;
    const char *name, *id;

    if (!pfmx_processor_at(0, NULL))
        return;
    putchar('\n');
    table_start(&table, "Processor|CPU id|PMUs");
    for (size_t i = 0; (name = pfmx_processor_at(i, &id)); i++) {
        table_cell(&table, name);
        table_cell(&table, id);
        put_core_types(table_cell(&table, ""), name);
    }
    table_print(&table);
}

/* The units follow the `count` choices. */
static void print_json(const struct pmu_choice *choices, size_t count, size_t unit_count,
                       bool with_processors)
{
    const char *name, *id;
    struct json json = { 0 };

    json_object(&json, NULL);
    json_array(&json, "pmus");
    for (size_t i = 0; i < count; i++)
        add_json(&json, &choices[i]);
    json_end_array(&json);
    if (with_processors) {
        json_object(&json, "processors");
        for (size_t i = 0; (name = pfmx_processor_at(i, &id)); i++)
            json_string(&json, name, id);
        json_end_object(&json);
    } else {
        json_array(&json, "uncore");
        for (size_t i = 0; i < unit_count; i++)
            add_json(&json, &choices[count + i]);
        json_end_array(&json);
    }
    json_end_object(&json);
}

static void print_list(const struct pmu_choice *choices, size_t count)
{
    struct table table;

    table_start(&table, "Name|Events|General|Fixed|Processors");
    for (size_t i = 0; i < count; i++) {
        const struct pfmx_pmu_info *info = &choices[i].info;

        fputs(is_on_host(choices[i].pmu) ? " *" : "", table_cell(&table, info->name));
        table_number(&table, info->event_count);
        table_number(&table, (unsigned)__builtin_popcount(info->general & ~info->socket));
        table_number(&table, (unsigned)__builtin_popcount(info->fixed));
        table_cell(&table, info->title);
    }
    table_print(&table);
    print_processors();
    if (pfmx_unit_at(NULL, 0))
        puts("\n\"pfmx pmus NAME\" lists a processor's units outside the cores, such as the memory "
             "controller.");
}

/* Nothing if the PMU has no such names. */
static void print_aliases(const struct pmu_choice *choice, const char *headings)
{
    struct table table;
    const char *name, *meaning;

    if (!pfmx_alias_at(choice->pmu, 0, NULL))
        return;
    putchar('\n');
    table_start(&table, headings);
    for (size_t i = 0; (name = pfmx_alias_at(choice->pmu, i, &meaning)); i++)
        table_fact(&table, name, meaning);
    table_print(&table);
}

static void put_boxes(FILE *out, const struct pfmx_pmu_info *info)
{
    if (info->boxes == UNKNOWN_BOXES)
        fputs("?", out);
    else
        put_decimal(out, info->boxes);
}

static void put_counters(FILE *out, const struct pfmx_pmu_info *info)
{
    int general = __builtin_popcount(info->general), fixed = __builtin_popcount(info->fixed);

    if (general)
        fprintf(out, "%d%s", general, fixed ? " + " : "");
    if (fixed)
        fprintf(out, "%d fixed", fixed);
}

static void print_units(const struct pmu_choice *units, size_t count)
{
    struct table table;

    putchar('\n');
    table_start(&table, "Uncore unit|Boxes|Counters|Linux name|What it is");
    for (const struct pmu_choice *unit = units; unit < units + count; unit++) {
        table_cell(&table, unit->info.name);
        put_boxes(table_cell(&table, ""), &unit->info);
        put_counters(table_cell(&table, ""), &unit->info);
        table_cell(&table, *unit->info.linux_names ? unit->info.linux_names : "none");
        table_cell(&table, unit->info.title);
    }
    table_print(&table);
}

static void print_fields(const struct pmu_choice *unit)
{
    struct pfmx_modifier modifier;
    struct table table;
    size_t count = 0;

    for (size_t i = 0; !pfmx_modifier_at(unit->pmu, i, &modifier); i++) {
        if (!is_shown(&modifier))
            continue;
        if (count++ == 0)
            table_start(&table, "Modifier|Values");
        fprintf(table_fact(&table, modifier.name, ""), "%" PRIu64 " %s %" PRIu64, modifier.least,
                modifier.most == modifier.least + 1 ? "or" : "to", modifier.most);
    }
    puts(count > 0 ? "" : "\nIts events take no modifiers.");
    if (count > 0)
        table_print(&table);
}

static void print_unit(const struct pmu_choice *unit)
{
    const struct pfmx_pmu_info *info = &unit->info;
    struct table table;

    table_start(&table, "Unit|");
    table_add(&table, info->name);
    table_fact(&table, "What it is", info->title);
    put_cores(table_fact(&table, "Core PMUs", ""), unit);
    if (*info->aliases)
        table_fact(&table, "Aliases", info->aliases);
    table_fact(&table, "Linux name", *info->linux_names ? info->linux_names : "none");
    if (info->boxes == UNKNOWN_BOXES)
        table_fact(&table, "Boxes", "not known");
    else
        put_boxes(table_fact(&table, "Boxes", info->boxes > 1 ? "up to " : ""), info);
    put_decimal(table_fact(&table, "Events", ""), info->event_count);
    put_set(table_fact(&table, "Counters", ""), info->general);
    if (info->fixed)
        put_set(table_fact(&table, "Fixed counters", ""), info->fixed);
    if (info->counter_width)
        put_decimal(table_fact(&table, "Counter width", ""), info->counter_width);
    table_fact(&table, "Source", info->source);
    table_print(&table);
    print_fields(unit);
    print_aliases(unit, "Other name|Event");
}

static void print_details(const struct pmu_choice *choice)
{
    const struct pfmx_pmu_info *info = &choice->info;
    struct table table;

    table_start(&table, "PMU|");
    table_add(&table, info->name);
    table_fact(&table, "Processors", info->title);
    table_fact(&table, "Aliases", *info->aliases ? info->aliases : "none");
    table_fact(&table, "Linux names", *info->linux_names ? info->linux_names : "none");
    put_decimal(table_fact(&table, "Events", ""), info->event_count);
    put_set(table_fact(&table, "General counters", ""), info->general & ~info->socket);
    put_set(table_fact(&table, "Fixed counters", ""), info->fixed);
    if (info->socket)
        put_set(table_fact(&table, "Uncore counters", ""), info->socket);
    if (choice->match.target.reserved)
        put_set(table_fact(&table, "Reserved counters", ""), choice->match.target.reserved);
    if (choice->match.no_counters)
        table_fact(&table, "Exposed counters", "none; those above are the model's");
    put_decimal(table_fact(&table, "Counter width", ""), info->counter_width);
    put_modifiers(table_fact(&table, "Modifiers", ""), choice);
    if (has_parts(choice))
        put_parts(table_fact(&table, "Terms of a code", ""), choice);
    put_units(table_fact(&table, "Units", info->units ? "" : "none"), choice);
    table_fact(&table, "Source", info->source);
    table_print(&table);
    print_aliases(choice, "Portable name|Event");
}

static int describe(const struct pmu_request *request, bool json)
{
    struct pmu_candidates found;

    if (!find_candidates(request, json, &found))
        return EXIT_REFUSED;
    if (json)
        print_json(found.choices, found.count, found.unit_count, false);
    for (size_t i = 0; !json && i < found.count; i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        (found.choices[i].info.kind == PFMX_PMU_CORE ? print_details
                                                     : print_unit)(&found.choices[i]);
    }
    if (!json && found.unit_count > 0)
        print_units(&found.choices[found.count], found.unit_count);
    return EXIT_SUCCESS;
}

static int list_all(bool json)
{
    struct pmu_choice *choices = NULL;
    size_t count = 0;

    for (const struct pfmx_pmu *pmu; (pmu = pfmx_pmu_at(count)); count++) {
        choices = resize_array(choices, count + 1, sizeof *choices);
        choices[count] = (struct pmu_choice){ .pmu = pmu };
        pfmx_pmu_info(pmu, NULL, &choices[count].info);
    }
    if (json)
        print_json(choices, count, 0, true);
    else
        print_list(choices, count);
    free(choices);
    return EXIT_SUCCESS;
}

static void print_names(const struct pfmx_pmu_info *info)
{
    printf("%s%s", info->name, *info->aliases ? "\n" : "");
    for (const char *c = info->aliases; *c; c++)
        putchar(*c == ' ' ? '\n' : *c);
    putchar('\n');
}

static int list_names(void)
{
    const char *name;
    struct pfmx_pmu_info info;

    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++)
        print_names(&info);
    for (size_t i = 0; (name = pfmx_processor_at(i, NULL)); i++)
        if (!pfmx_pmu_find(name))
            puts(name);
    for (size_t i = 0; !pfmx_pmu_info(pfmx_unit_at(NULL, i), NULL, &info); i++)
        print_names(&info);
    return EXIT_SUCCESS;
}

int run_pmus(int argc, char **argv)
{
    static const struct cli_option names_option[] = {
        { "names", 0, NULL, "print every name that --pmu takes, one a line" },
        { 0 },
    };
    bool json = false, names = false;
    struct pmu_request request = { 0 };
    const struct cli_group groups[] = { cpuid_group(&request), cli_json_group(&json),
                                        cli_flag_group(names_option, &names) };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);

    if (argc - first > 1)
        cli_usage_error("name at most one PMU");
    if (names && (json || first < argc || request.cpuid_file))
        cli_usage_error("--names stands alone");
    if (names)
        return list_names();
    if (first == argc && !request.cpuid_file)
        return list_all(json);
    if (first < argc && (request.cpuid_file || strcmp(argv[first], "host") != 0))
        request.name = argv[first];
    return describe(&request, json);
}
