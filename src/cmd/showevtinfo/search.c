#define _POSIX_C_SOURCE 200809L

#include "search.h"

#include "../json.h"
#include "../refusal.h"
#include "../table.h"
#include "../text.h"
#include "../values.h"

#include <perfmon/pfmx_search.h>

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The rows of a table that a person reads, unless --limit is given. */
#define DEFAULT_LIMIT 20

struct results {
    const struct pmu_choice *choice; /* NULL for all PMUs */
    struct pfmx_hit *hits;
    size_t count;
};

struct shown_hit {
    const char *pmu;
    const char *alias; /* of a unit's event: its name in Linux, or NULL */
    char name[PFMX_MAX_TEXT], description[PFMX_MAX_DESCRIPTION];
};

enum {
    SEARCH,
    LIMIT
};

static void take_option(void *state, size_t row, const char *value)
{
    struct search_request *search = state;

    if (row == SEARCH && search->words)
        cli_usage_error("given twice; put several words in quotes");
    if (row == SEARCH) {
        search->words = value;
    } else {
        search->limit = (size_t)parse_number(value, 0, UINT32_MAX);
        search->has_limit = true;
    }
}

struct cli_group search_group(struct search_request *search)
{
    static const struct cli_option options[] = {
        [SEARCH] = { "search", 0, "WORDS",
                     "find events by up to 16 words in their names and descriptions, best first; "
                     "with --pmu "
                     "all, show which PMUs have a match" },
        [LIMIT] = { "limit", 0, "N",
                    "show N matches, or all with 0; by default the table has 20, other forms all" },
        { 0 },
    };

    return (struct cli_group){ "Search", options, take_option, search };
}

static const char *alias_of(const struct pfmx_pmu *pmu, const char *name)
{
    const char *alias, *meaning;

    for (size_t i = 0; (alias = pfmx_alias_at(pmu, i, &meaning)); i++)
        if (strcmp(meaning, name) == 0)
            return alias;
    return NULL;
}

static void describe_hit(const struct results *results, const struct pfmx_hit *hit,
                         struct shown_hit *shown)
{
    const unsigned mask = hit->mask;
    struct pfmx_event event;
    struct pfmx_pmu_info info;
    struct pfmx_entry entry;
    size_t prefix = 0;

    pfmx_pmu_info(hit->pmu, NULL, &info);
    shown->pmu = info.name;
    pfmx_event_make(hit->pmu, hit->event, &mask, mask != PFMX_NO_MASK, &event);
    if (results->choice && results->choice->pmu != hit->pmu &&
        !pfmx_entry_at(hit->pmu, NULL, hit->event, hit->mask, &entry) && entry.needs_prefix)
        prefix = (size_t)snprintf(shown->name, sizeof shown->name, "%s::", info.name);
    pfmx_event_name(hit->pmu, &event, shown->name + prefix, sizeof shown->name - prefix);
    shown->alias = info.kind == PFMX_PMU_CORE ? NULL : alias_of(hit->pmu, shown->name + prefix);
    pfmx_describe(hit->pmu, hit->event, hit->mask, shown->description, sizeof shown->description);
}

/* The PMUs with a match, each with how many it has and the best of them. */
static void for_each_pmu(const struct results *results, void *state,
                         void (*visit)(void *state, const struct shown_hit *best, size_t count))
{
    const struct pfmx_pmu *pmu;
    struct shown_hit best;
    size_t cores = 0, units = 0;

    while ((pmu = pfmx_pmu_at(cores++)) || (pmu = pfmx_unit_at(NULL, units++))) {
        size_t count = 0;

        for (size_t i = 0; i < results->count; i++)
            if (results->hits[i].pmu == pmu && count++ == 0)
                describe_hit(results, &results->hits[i], &best);
        if (count > 0)
            visit(state, &best, count);
    }
}

static void add_pmu_row(void *table, const struct shown_hit *best, size_t count)
{
    table_cell(table, best->pmu);
    put_decimal(table_cell(table, ""), count);
    table_cell(table, best->name);
}

static void add_pmu_object(void *json, const struct shown_hit *best, size_t count)
{
    json_object(json, NULL);
    json_string(json, "pmu", best->pmu);
    json_number(json, "count", count);
    json_string(json, "best", best->name);
    json_end_object(json);
}

static void print_hits_json(const struct results *results, size_t limit)
{
    struct json json = { 0 };
    struct shown_hit shown;

    json_object(&json, NULL);
    json_string(&json, "pmu", results->choice ? results->choice->info.name : "all");
    json_number(&json, "count", results->count);
    json_array(&json, "matches");
    for (size_t i = 0; i < limit; i++) {
        describe_hit(results, &results->hits[i], &shown);
        json_object(&json, NULL);
        json_string(&json, "pmu", shown.pmu);
        json_string(&json, "name", shown.name);
        json_string(&json, "description", shown.description);
        if (shown.alias)
            json_string(&json, "alias", shown.alias);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_array(&json, "pmus");
    for_each_pmu(results, &json, add_pmu_object);
    json_end_array(&json);
    json_end_object(&json);
}

static void print_hit_names(const struct results *results, size_t limit)
{
    struct shown_hit shown;

    for (size_t i = 0; i < limit; i++) {
        describe_hit(results, &results->hits[i], &shown);
        if (!results->choice)
            printf("%s::", shown.pmu);
        puts(shown.name);
    }
}

static void print_hit_table(const struct results *results, size_t limit)
{
    struct table table;
    struct shown_hit shown;

    table_start(&table, results->choice ? "Event|Description" : "PMU|Event|Description");
    for (size_t i = 0; i < limit; i++) {
        describe_hit(results, &results->hits[i], &shown);
        if (!results->choice)
            table_cell(&table, shown.pmu);
        table_cell(&table, shown.name);

        FILE *description = table_cell(&table, shown.description);

        if (shown.alias)
            fprintf(description, " Also named %s.", shown.alias);
    }
    table_print(&table);
    if (limit < results->count)
        printf("%zu of %zu matches; --limit 0 shows all.\n", limit, results->count);
}

static void print_pmu_table(const struct results *results)
{
    struct table table;

    table_start(&table, "PMU|Matches|Best match");
    for_each_pmu(results, &table, add_pmu_row);
    table_print(&table);
}

static void print_results(const struct results *results, const struct search_request *search)
{
    bool is_table = !search->json && !search->only_names;
    size_t limit = search->has_limit ? search->limit : is_table ? DEFAULT_LIMIT : 0;

    if (limit == 0 || limit > results->count)
        limit = results->count;
    if (search->json)
        print_hits_json(results, limit);
    else if (search->only_names)
        print_hit_names(results, limit);
    else if (results->choice || search->has_limit)
        print_hit_table(results, limit);
    else
        print_pmu_table(results);
}

/* As in the listings: not what this very processor lacks, nor refused events as bare names. */
static void drop_unusable(struct results *results, bool only_names)
{
    const struct pmu_choice *choice = results->choice;
    struct pfmx_entry entry;
    size_t kept = 0;

    for (size_t i = 0; i < results->count; i++) {
        const struct pfmx_hit *hit = &results->hits[i];
        const struct pfmx_options *options =
            choice && choice->pmu == hit->pmu ? &choice->options : NULL;

        if (!pfmx_entry_at(hit->pmu, options, hit->event, hit->mask, &entry) && !entry.hidden &&
            !(only_names && *entry.refusal))
            results->hits[kept++] = *hit;
    }
    results->count = kept;
}

static bool find_hits(const struct search_request *search, struct results *results,
                      struct pfmx_error *error)
{
    const char *words = search->words;
    const struct pfmx_pmu *pmu = results->choice ? results->choice->pmu : NULL;
    size_t capacity = 0;

    /* The first guess is nearly always enough. */
    for (results->count = 1 << 14; results->count > capacity;) {
        capacity = results->count;
        results->hits = resize_array(results->hits, capacity, sizeof *results->hits);
        if (pfmx_search_with_units(pmu, words, results->hits, capacity, &results->count, error))
            return false;
    }
    drop_unusable(results, search->only_names);
    return results->count > 0 ||
           set_error(error, PFMX_E_EVENT, "no event of %s has all of the words \"%.160s\"%s",
                     pmu ? results->choice->info.name : "any PMU", words,
                     pmu ? "; --pmu all searches the others" : "");
}

int run_search(const struct pmu_request *request, const struct search_request *search)
{
    bool everywhere = request->name && strcasecmp(request->name, "all") == 0;
    struct pmu_candidates pmus;
    struct results results = { .choice = everywhere ? NULL : &pmus.choices[0] };
    struct pfmx_error error;
    int status = EXIT_SUCCESS;

    if (!search->words)
        cli_usage_error("--limit needs --search");
    if (!everywhere && !choose_classic_pmu(request, search->json, &pmus))
        return EXIT_REFUSED;
    if (find_hits(search, &results, &error))
        print_results(&results, search);
    else
        status = print_refusal(&(struct refusal){ .error = &error, .json = search->json });
    free(results.hits);
    return status;
}
