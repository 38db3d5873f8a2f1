/* pfmx pmus: the PMUs that the library has tables for. */
#include "../choice.h"
#include "../json.h"
#include "../table.h"
#include "commands.h"

#include <stdlib.h>
#include <string.h>

static const struct cli_usage usage = {
    "pfmx pmus",
    "[PMU]",
    "List the PMUs, with a * after this machine's, and the names of whole processors. With a name, "
    "an alias, a CPU id or \"host\", "
    "describe the PMUs that it stands for. With --cpuid, describe another machine's.",
    "  pfmx pmus\n"
    "  pfmx pmus host\n"
    "  pfmx pmus GenuineIntel-6-97\n"
    "  pfmx pmus meteorlake\n"
    "  cpuid -r | pfmx pmus --cpuid -\n",
};

static bool is_on_host(const struct pfmx_pmu *pmu)
{
    static struct pfmx_match matches[PFMX_MAX_MATCHES];
    static size_t count = SIZE_MAX;

    if (count == SIZE_MAX)
        count = pfmx_host_detect(NULL, matches);
    for (size_t i = 0; i < count; i++)
        if (matches[i].pmu == pmu)
            return true;
    return false;
}

static void put_modifiers(FILE *out, const struct pmu_choice *choice)
{
    struct pfmx_modifier modifier;

    for (size_t i = 0, count = 0; !pfmx_modifier_at(choice->pmu, i, &modifier); i++)
        if (modifier.is_setting && !modifier.term_only)
            fprintf(out, "%s%s", count++ ? " " : "", modifier.name);
}

static void put_units(FILE *out, const struct pmu_choice *choice)
{
    for (uint32_t rest = choice->info.units; rest; rest &= rest - 1)
        fprintf(out, "%s%s", rest == choice->info.units ? "" : " ", unit_name(rest & -rest));
}

static void add_json_names(struct json *json, const char *key, const struct pmu_choice *choice,
                           void (*put)(FILE *out, const struct pmu_choice *choice))
{
    struct text names;

    put(text_open(&names), choice);
    json_words(json, key, text_close(&names));
    free(names.data);
}

static void add_json(struct json *json, const struct pmu_choice *choice)
{
    const struct pfmx_pmu_info *info = &choice->info;
    const char *name, *meaning;

    json_object(json, NULL);
    json_string(json, "name", info->name);
    json_string(json, "title", info->title);
    json_string(json, "family", info->family);
    json_words(json, "aliases", info->aliases);
    json_words(json, "linux_names", info->linux_names);
    json_string(json, "source", info->source);
    json_bool(json, "host", is_on_host(choice->pmu));
    json_bool(json, "fallback", choice->match.fallback);
    json_bool(json, "no_counters", choice->match.no_counters);
    json_number(json, "events", info->event_count);
    json_counters(json, info, info->general | info->fixed);
    json_object(json, "reserved");
    json_counters(json, info, choice->match.target.reserved);
    json_end_object(json);
    json_number(json, "counter_width", info->counter_width);
    add_json_names(json, "modifiers", choice, put_modifiers);
    add_json_names(json, "units", choice, put_units);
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

static void print_json(const struct pmu_choice *choices, size_t count, bool with_processors)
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
        put_decimal(table_cell(&table, ""), info->event_count);
        put_decimal(table_cell(&table, ""), (unsigned)__builtin_popcount(info->general));
        put_decimal(table_cell(&table, ""), (unsigned)__builtin_popcount(info->fixed));
        table_cell(&table, info->title);
    }
    table_print(&table);
    print_processors();
}

static void print_details(const struct pmu_choice *choice)
{
    const struct pfmx_pmu_info *info = &choice->info;
    struct table table;
    const char *name, *meaning;

    table_start(&table, "PMU|");
    fputs(info->name, table.cells.stream);
    table_fact(&table, "Processors", info->title);
    table_fact(&table, "Aliases", *info->aliases ? info->aliases : "none");
    table_fact(&table, "Linux names", *info->linux_names ? info->linux_names : "none");
    put_decimal(table_fact(&table, "Events", ""), info->event_count);
    put_set(table_fact(&table, "General counters", ""), info->general);
    put_set(table_fact(&table, "Fixed counters", ""), info->fixed);
    if (choice->match.target.reserved)
        put_set(table_fact(&table, "Reserved counters", ""), choice->match.target.reserved);
    if (choice->match.no_counters)
        table_fact(&table, "Exposed counters", "none; those above are the model's");
    put_decimal(table_fact(&table, "Counter width", ""), info->counter_width);
    put_modifiers(table_fact(&table, "Modifiers", ""), choice);
    put_units(table_fact(&table, "Units", info->units ? "" : "none"), choice);
    table_fact(&table, "Source", info->source);
    table_print(&table);
    putchar('\n');
    table_start(&table, "Portable name|Event");
    for (size_t i = 0; (name = pfmx_alias_at(choice->pmu, i, &meaning)); i++)
        table_fact(&table, name, meaning);
    table_print(&table);
}

static int describe(const struct pmu_request *request, bool json)
{
    struct pmu_candidates found;

    if (!find_candidates(request, json, &found))
        return EXIT_REFUSED;
    if (json)
        print_json(found.choices, found.count, false);
    for (size_t i = 0; !json && i < found.count; i++) {
        fputs(i > 0 ? "\n" : "", stdout);
        print_details(&found.choices[i]);
    }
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
        print_json(choices, count, true);
    else
        print_list(choices, count);
    free(choices);
    return EXIT_SUCCESS;
}

static int list_names(void)
{
    const char *name;
    struct pfmx_pmu_info info;

    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++) {
        printf("%s%s", info.name, *info.aliases ? "\n" : "");
        for (const char *c = info.aliases; *c; c++)
            putchar(*c == ' ' ? '\n' : *c);
        putchar('\n');
    }
    for (size_t i = 0; (name = pfmx_processor_at(i, NULL)); i++)
        if (!pfmx_pmu_find(name))
            puts(name);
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
