/* pfmx pmus: the PMUs that the library has tables for. */
#include "../choice.h"
#include "../json.h"
#include "../table.h"
#include "commands.h"

#include <stdlib.h>

static const struct cli_usage usage = {
    "pfmx pmus",
    "[PMU]",
    "List the PMUs, with a * after this machine's. With a name, an alias, a CPU id or \"host\", "
    "describe the PMUs that it stands for. With --cpuid, describe another machine's.",
    "  pfmx pmus\n"
    "  pfmx pmus host\n"
    "  pfmx pmus GenuineIntel-6-97\n"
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

static const char *modifier_name(unsigned bit)
{
    return pfmx_modifier_name((enum pfmx_modifier)__builtin_ctz(bit));
}

static struct buffer *add_names(struct buffer *names, uint32_t set, const char *(*name)(unsigned))
{
    for (uint32_t rest = set; rest; rest &= rest - 1) {
        buffer_add(names, rest == set ? "" : " ");
        buffer_add(names, name(rest & -rest));
    }
    return names;
}

static void add_json_names(struct json *json, const char *key, uint32_t set,
                           const char *(*name)(unsigned))
{
    struct buffer names = { 0 };

    json_words(json, key, buffer_text(add_names(&names, set, name)));
    buffer_free(&names);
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
    add_json_names(json, "modifiers", info->modifiers, modifier_name);
    add_json_names(json, "units", info->units, unit_name);
    json_object(json, "portable_names");
    for (size_t i = 0; (name = pfmx_alias_at(choice->pmu, i, &meaning)); i++)
        json_string(json, name, meaning);
    json_end_object(json);
    json_end_object(json);
}

static void print_json(const struct pmu_choice *choices, size_t count)
{
    struct json json = { 0 };

    json_object(&json, NULL);
    json_array(&json, "pmus");
    for (size_t i = 0; i < count; i++)
        add_json(&json, &choices[i]);
    json_end_array(&json);
    json_end_object(&json);
}

static void print_list(const struct pmu_choice *choices, size_t count)
{
    struct table table = table_start("Name|Events|General|Fixed|Processors");

    for (size_t i = 0; i < count; i++) {
        const struct pfmx_pmu_info *info = &choices[i].info;

        buffer_add(table_cell(&table, info->name), is_on_host(choices[i].pmu) ? " *" : "");
        buffer_add_decimal(table_cell(&table, ""), info->event_count);
        buffer_add_decimal(table_cell(&table, ""), (unsigned)__builtin_popcount(info->general));
        buffer_add_decimal(table_cell(&table, ""), (unsigned)__builtin_popcount(info->fixed));
        table_cell(&table, info->title);
    }
    table_print(&table);
}

static void print_details(const struct pmu_choice *choice)
{
    const struct pfmx_pmu_info *info = &choice->info;
    struct table table = table_start("PMU|");
    const char *name, *meaning;

    buffer_add(&table.cells, info->name);
    table_fact(&table, "Processors", info->title);
    table_fact(&table, "Aliases", *info->aliases ? info->aliases : "none");
    table_fact(&table, "Linux names", *info->linux_names ? info->linux_names : "none");
    buffer_add_decimal(table_fact(&table, "Events", ""), info->event_count);
    buffer_add_set(table_fact(&table, "General counters", ""), info->general);
    buffer_add_set(table_fact(&table, "Fixed counters", ""), info->fixed);
    if (choice->match.target.reserved)
        buffer_add_set(table_fact(&table, "Reserved counters", ""), choice->match.target.reserved);
    if (choice->match.no_counters)
        table_fact(&table, "Exposed counters", "none; those above are the model's");
    buffer_add_decimal(table_fact(&table, "Counter width", ""), info->counter_width);
    add_names(table_fact(&table, "Modifiers", ""), info->modifiers, modifier_name);
    add_names(table_fact(&table, "Units", info->units ? "" : "none"), info->units, unit_name);
    table_fact(&table, "Source", info->source);
    table_print(&table);
    putchar('\n');
    table = table_start("Portable name|Event");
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
        print_json(found.choices, found.count);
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
    (json ? print_json : print_list)(choices, count);
    free(choices);
    return EXIT_SUCCESS;
}

static int list_names(void)
{
    struct pfmx_pmu_info info;

    for (size_t i = 0; !pfmx_pmu_info(pfmx_pmu_at(i), NULL, &info); i++) {
        printf("%s%s", info.name, *info.aliases ? "\n" : "");
        for (const char *c = info.aliases; *c; c++)
            putchar(*c == ' ' ? '\n' : *c);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}

int run_pmus(int argc, char **argv)
{
    static const struct cli_option names_option[] = {
        { "names", 0, NULL, "print every name and alias, one a line" },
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
