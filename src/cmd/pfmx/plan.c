/* pfmx plan: any number of events in, the fewest runs out. */
#include "../refusal.h"
#include "../text.h"
#include "../values.h"
#include "commands.h"
#include "export.h"
#include "plan_grid.h"
#include "result.h"

#include <stdlib.h>

struct planner {
    struct pmu_request request;
    struct export_request export;
    const char *file;
    bool json;
    uint32_t effort;
    struct text always; /* the values of --always, a line each */
};

static const struct cli_usage usage = {
    "pfmx plan",
    "EVENT...",
    "Split the events into the fewest runs, each a set that the PMU counts at once. Repeats are "
    "merged, and {a,b} keeps events in one run. The plan comes with a lower bound, and is called "
    "minimal only if that is proven.",
    "  pfmx plan --pmu skl --always cycles -f events.txt\n"
    "  pfmx plan --pmu zen4 --format perf '{branches,branch-misses}' cache-misses\n",
};

enum {
    ALWAYS,
    EFFORT
};

static const struct cli_option options[] = {
    [ALWAYS] = { "always", 0, "EVENTS", "count these events in every run; may be repeated" },
    [EFFORT] = { "effort", 0, "N",
                 "bound the search for fewer runs or a proof, in thousands of events tested "
                 "(default 1000)" },
    { 0 },
};

static void take_option(void *state, size_t row, const char *value)
{
    struct planner *planner = state;

    switch (row) {
    case ALWAYS:
        fprintf(planner->always.stream, "%s\n", value);
        break;
    case EFFORT:
        planner->effort = (uint32_t)parse_number(value, 1, UINT32_MAX);
        break;
    }
}

static void add_requested(struct json *json, const struct runs *runs)
{
    const struct request *request = runs->request;

    json_array(json, "requested");
    for (size_t i = 0; i < request->parsed.count; i++) {
        json_object(json, NULL);
        json_string(json, "event", request_typed(request, i));
        result_json_unit(json, request, request->parsed.members[i].part);
        json_number(json, "run", runs->seats[i].run);
        json_number(json, "position", position_of(runs, i));
        json_end_object(json);
    }
    json_end_array(json);
}

static void print_json(struct runs *runs)
{
    struct json json = { 0 };

    seat_members(runs);
    json_object(&json, NULL);
    json_array(&json, "runs");
    for (size_t i = 0; i < runs->count; i++) {
        result_json(&json, encode_run(runs, i));
        note_positions(runs, i);
    }
    json_end_array(&json);
    json_number(&json, "lower_bound", runs->lower_bound);
    json_bool(&json, "minimal", runs->count == runs->lower_bound);
    json_number(&json, "distinct", runs->distinct_count);
    add_requested(&json, runs);
    json_end_object(&json);
}

/* Nothing is printed unless every run can be. */
static bool print_groups(const struct export_request *export, struct runs *runs)
{
    bool done = true;
    struct text text;
    FILE *out = text_open(&text);

    for (size_t i = 0; done && i < runs->count; i++)
        done = put_export(out, export, load_run(runs, i));
    text_close(&text);
    if (done)
        fputs(text.data, stdout);
    free(text.data);
    return done;
}

static int plan_list(const struct planner *planner, const struct event_list *list,
                     size_t always_length)
{
    struct pmu_candidates pmus;
    struct request request = { &pmus, list, .json = planner->json };
    struct runs runs = { 0 };
    bool done = find_candidates(&planner->request, planner->json, &pmus) &&
                request_parse(&request) &&
                plan_runs(&runs, &request, always_length, planner->effort);

    if (done && planner->export.wanted)
        done = print_groups(&planner->export, &runs);
    else if (done)
        (planner->json ? print_json : print_plan_grid)(&runs);
    free_runs(&runs);
    request_free(&request);
    return done ? EXIT_SUCCESS : EXIT_REFUSED;
}

int run_plan(int argc, char **argv)
{
    struct planner planner = { 0 };
    const struct cli_group groups[] = {
        pmu_group(&planner.request),         cli_json_group(&planner.json),
        event_file_group(&planner.file),     { "Options", options, take_option, &planner },
        export_group(&planner.export, true), target_group(&planner.request),
        unit_group(&planner.request),
    };

    text_open(&planner.always);

    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);
    const char *always = text_close(&planner.always);

    if (first == argc && !planner.file && !planner.always.length)
        cli_usage_error("name at least one event");
    check_input_usage(&planner.request, planner.file);
    check_export_usage(&planner.export, planner.json);
    choose_export_rules(&planner.export, &planner.request);

    struct event_list list = { 0 };
    struct pfmx_error error;
    bool read = event_list_add_text(&list, always, (struct origin){ 0 }, &error);
    size_t always_length = event_list_end_section(&list);
    int status = read && event_list_read(&list, planner.file, argc - first, argv + first, &error)
                     ? plan_list(&planner, &list, always_length)
                     : print_refusal(&(struct refusal){ &error, planner.json, .list = &list });

    event_list_free(&list);
    free(planner.always.data);
    return status;
}
