/* pfmx plan: any number of events in, the fewest runs out. */
#include "plan.h"

#include "../refusal.h"
#include "../values.h"
#include "commands.h"
#include "export.h"

#include <stdlib.h>

struct planner {
    struct pmu_request request;
    struct export_request export;
    const char *file;
    bool json;
    uint32_t effort;
    struct buffer always; /* the values of --always, a line each */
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
        buffer_add(&planner->always, value);
        buffer_add_char(&planner->always, '\n');
        break;
    case EFFORT:
        planner->effort = (uint32_t)parse_number(value, 1, UINT32_MAX);
        break;
    }
}

void encode_run(const struct planned *planned, size_t number, struct encoded_run *encoded)
{
    const struct pmu_choice *choice = planned->choice;

    if (pfmx_plan_run(&planned->plan, number, &encoded->run) ||
        pfmx_encode_events(choice->pmu, encoded->run.events, encoded->run.count, &choice->options,
                           &encoded->config, NULL)) {
        cli_note("internal error: run %zu of the plan does not fit", number + 1);
        abort();
    }
}

static void print_json(const struct planned *planned)
{
    const struct pfmx_plan *plan = &planned->plan;
    struct encoded_run encoded;
    struct json json = { 0 };

    json_object(&json, NULL);
    json_array(&json, "runs");
    for (size_t i = 0; i < plan->run_count; i++) {
        encode_run(planned, i, &encoded);
        result_json(&json, NULL,
                    &(struct result){ planned->choice, encoded.run.events, &encoded.config });
    }
    json_end_array(&json);
    json_number(&json, "lower_bound", plan->lower_bound);
    json_bool(&json, "minimal", plan->minimal);
    json_number(&json, "distinct", plan->distinct_count);
    json_array(&json, "requested");
    for (size_t i = 0, run, position; !pfmx_plan_locate(plan, i, &run, &position); i++) {
        json_object(&json, NULL);
        json_string(&json, "event", event_text(planned->list, i));
        json_number(&json, "run", run);
        json_number(&json, "position", position);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_end_object(&json);
}

/* The error's culprits count within `indexes`, which may lie anywhere in the list. */
static int refuse_among(const struct planner *planner, const struct planned *planned,
                        const struct pfmx_error *error, const size_t *indexes, size_t count)
{
    struct listed_event events[PFMX_MAX_EVENTS];
    struct event_list part = { events, count, .texts = planned->list->texts };

    for (size_t i = 0; i < count; i++)
        events[i] = planned->list->events[indexes[i]];
    return print_refusal(
        &(struct refusal){ error, planner->json, planned->choice->pmu, .list = &part });
}

/* Nothing is printed unless every run can be. */
static int print_groups(const struct planner *planner, const struct planned *planned)
{
    struct buffer out = { 0 };
    struct pfmx_error error;
    struct pfmx_run run;

    for (size_t i = 0; !pfmx_plan_run(&planned->plan, i, &run); i++) {
        if (!add_export(&out, &planner->export, planned->choice, run.events, run.count, &error)) {
            buffer_free(&out);
            return refuse_among(planner, planned, &error, run.indexes, run.count);
        }
    }
    buffer_flush(&out, stdout);
    return EXIT_SUCCESS;
}

static int plan_request(const struct planner *planner, struct planned *planned,
                        const struct pfmx_plan_request *request)
{
    const struct pmu_choice *choice = planned->choice;
    size_t size = pfmx_plan_workspace_size(request->count);
    void *workspace = resize_array(NULL, size, 1);
    struct pfmx_plan_error error;
    int status = EXIT_SUCCESS;

    if (pfmx_plan(choice->pmu, request, &choice->options, workspace, size, &planned->plan,
                  &error)) {
        error.error.culprits = (uint32_t)((UINT64_C(1) << error.culprit_count) - 1);
        status = refuse_among(planner, planned, &error.error, error.culprits, error.culprit_count);
    } else if (planner->export.wanted) {
        status = print_groups(planner, planned);
    } else {
        (planner->json ? print_json : print_plan_grid)(planned);
    }
    free(workspace);
    return status;
}

static int plan_list(const struct planner *planner, const struct event_list *list,
                     size_t always_count)
{
    struct pmu_choice choice;

    if (!choose_pmu(&planner->request, list, planner->json, &choice))
        return EXIT_REFUSED;

    struct pfmx_event *events = resize_array(NULL, list->count + 1, sizeof *events);
    uint32_t *groups = resize_array(NULL, list->count + 1, sizeof *groups);
    struct pfmx_plan_request request = { events, list->count, always_count, groups,
                                         planner->effort };
    struct pfmx_error error;
    size_t i = 0;

    for (;
         i < list->count && !pfmx_event_parse(choice.pmu, event_text(list, i), &events[i], &error);
         i++)
        groups[i] = list->events[i].group;

    int status = i < list->count
                     ? print_refusal(&(struct refusal){ &error, planner->json, choice.pmu,
                                                        .list = list, .first = i })
                     : plan_request(planner, &(struct planned){ &choice, list, { 0 } }, &request);

    free(events);
    free(groups);
    return status;
}

int run_plan(int argc, char **argv)
{
    struct planner planner = { .export.how.group = true };
    const struct cli_group groups[] = {
        pmu_group(&planner.request),         cli_json_group(&planner.json),
        event_file_group(&planner.file),     { "Options", options, take_option, &planner },
        export_group(&planner.export, true), target_group(&planner.request),
        unit_group(&planner.request),
    };
    int first = cli_parse(&usage, groups, COUNT_OF(groups), argc, argv);

    if (first == argc && !planner.file && !planner.always.length)
        cli_usage_error("name at least one event");
    check_input_usage(&planner.request, planner.file);
    check_export_usage(&planner.export, planner.json);

    struct event_list list = { 0 };
    struct pfmx_error error;
    bool read =
        event_list_add_text(&list, buffer_text(&planner.always), (struct origin){ 0 }, &error);
    size_t always_count = list.count;
    int status = read && event_list_read(&list, planner.file, argc - first, argv + first, &error)
                     ? plan_list(&planner, &list, always_count)
                     : print_refusal(&(struct refusal){ &error, planner.json, .list = &list });

    event_list_free(&list);
    buffer_free(&planner.always);
    return status;
}
