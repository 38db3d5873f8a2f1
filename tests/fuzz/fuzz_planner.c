/* pfmx_plan, with always-events, groups and options. */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_plan.h>

#include "core/resolve.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COUNT 48

struct trial {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    struct pfmx_plan_request request;
    struct pfmx_event events[MAX_COUNT];
    uint32_t groups[MAX_COUNT];
};

static void choose_request(struct choices *from, struct trial *trial)
{
    char list[MAX_COUNT * 256] = "";
    struct text all = { list, sizeof list, 0 };
    size_t always = choose_rare_field(from, 2), count = 0;

    trial->request.effort = 1 + choose_below(from, 4);
    trial->request.groups = chance(from, 2) ? trial->groups : NULL;
    while (from->left && count < MAX_COUNT) {
        char name[PFMX_MAX_TEXT];
        struct text text = { name, sizeof name, 0 };

        choose_event(from, trial->pmu, &text);
        pfmx_text_finish(&text);
        trial->groups[count] = choose_below(from, 3);
        if (pfmx_event_parse(trial->pmu, name, &trial->events[count], NULL))
            continue;
        pfmx_text_add(&all, count++ ? "," : "");
        pfmx_text_add(&all, name);
    }
    pfmx_text_finish(&all);
    note(trial->pmu, list);
    trial->request.events = trial->events;
    trial->request.count = count;
    trial->request.always_count = always < count ? always : 0;
}

static bool encode(const struct trial *trial, const struct pfmx_event *events, size_t count,
                   struct pfmx_config *config)
{
    return pfmx_encode_events(trial->pmu, events, count, &trial->options, config, NULL) == PFMX_OK;
}

static bool encode_alike(const struct trial *trial, const struct pfmx_event *a,
                         const struct pfmx_event *b)
{
    struct pfmx_config first, second;

    /* An event may fit only beside another: its marker, or one that selects its Itanium set. */
    if (!encode(trial, a, 1, &first) || !encode(trial, b, 1, &second))
        return true;
    /* Two spellings may differ in their counters, fixed ones included, but not in their values. */
    if (first.events[0].perf.valid)
        return same_perf(&first.events[0].perf, &second.events[0].perf);
    for (unsigned i = 0; i < first.pmc_count; i++)
        if (first.pmc_count != second.pmc_count || first.pmcs[i].value != second.pmcs[i].value)
            return false;
    return true;
}

static size_t position_alike(const struct trial *trial, const struct pfmx_event *event,
                             const struct pfmx_run *run)
{
    size_t position = 0;

    while (position < run->count && !encode_alike(trial, event, &run->events[position]))
        position++;
    return position;
}

static bool has_markers(const struct trial *trial)
{
    for (size_t i = 0; i < trial->request.count; i++) {
        struct resolved resolved;

        if (!pfmx_resolve_base(trial->pmu, event_of(&trial->events[i]), &resolved) &&
            resolved.wants)
            return true;
    }
    return false;
}

static bool has_weak_event(const struct trial *trial)
{
    for (size_t i = 0; i < trial->request.count; i++)
        if (has_modifier(event_of(&trial->events[i]), MOD_WEAK))
            return true;
    return false;
}

static void check_runs(const struct trial *trial, const struct pfmx_plan *plan)
{
    struct pfmx_config config;
    struct pfmx_run run;

    REQUIRE(plan->lower_bound <= plan->run_count && plan->run_count <= trial->request.count);
    REQUIRE(plan->minimal == (plan->lower_bound == plan->run_count));
    REQUIRE(pfmx_plan_run(plan, plan->run_count, &run) == PFMX_E_ARGUMENT);
    /* A request that fits as it is needs no second run, unless groups keep markers apart. */
    REQUIRE(plan->lower_bound <= 1 || (trial->request.groups && has_markers(trial)) ||
            !encode(trial, trial->events, trial->request.count, &config));
    for (size_t number = 0; number < plan->run_count; number++) {
        REQUIRE(pfmx_plan_run(plan, number, &run) == PFMX_OK && run.count > 0);
        REQUIRE(encode(trial, run.events, run.count, &config));
        if (trial->options.rules == PFMX_RULES_HARDWARE)
            check_config(&config, &trial->options);
        for (size_t always = 0; always < trial->request.always_count; always++) {
            size_t first, position;

            pfmx_plan_locate(plan, always, &first, &position);
            REQUIRE(first == 0);
            /* Under Linux's rules each run may have an order of its own. */
            if (number > 0 && trial->options.rules == PFMX_RULES_LINUX)
                position = position_alike(trial, &trial->events[always], &run);
            REQUIRE(position < run.count);
            REQUIRE(encode_alike(trial, &trial->events[always], &run.events[position]));
        }
    }
}

/* Every event is counted somewhere, a group's events in one run, and a CHAIN behind its event. */
static void check_places(const struct trial *trial, const struct pfmx_plan *plan)
{
    const uint32_t *groups = trial->request.groups;
    size_t number, position, previous = 0, before = 0;
    struct pfmx_run run;

    for (size_t i = trial->request.always_count; i < trial->request.count; i++, previous = number) {
        REQUIRE(pfmx_plan_locate(plan, i, &number, &position) == PFMX_OK);
        REQUIRE(pfmx_plan_run(plan, number, &run) == PFMX_OK && position < run.count);
        REQUIRE(encode_alike(trial, &trial->events[i], &run.events[position]));
        if (groups && i > trial->request.always_count && groups[i] && groups[i] == groups[i - 1])
            REQUIRE(number == previous || has_weak_event(trial));
        if (is_chain(trial->pmu, &trial->events[i]))
            REQUIRE(number == previous && position == before + 1);
        before = position;
    }
}

static void check_refusal(const struct trial *trial, const struct pfmx_plan_error *error)
{
    struct pfmx_event culprits[PFMX_MAX_EVENTS];
    struct pfmx_config config;

    REQUIRE(error->culprit_count <= PFMX_MAX_EVENTS);
    for (size_t i = 0; i < error->culprit_count; i++) {
        REQUIRE(error->culprits[i] < trial->request.count);
        culprits[i] = trial->events[error->culprits[i]];
    }
    /* These two are rules on plans and groups, which a set of the culprit alone does not show. */
    if (strstr(error->error.message, "make it an always-event") ||
        (error->culprit_count == 1 && strstr(error->error.message, "IBS")))
        return;
    if (error->error.status == PFMX_E_NO_ASSIGNMENT || error->error.status == PFMX_E_COMPANION)
        REQUIRE(!encode(trial, culprits, error->culprit_count, &config));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    struct trial trial = { .pmu = choose_pmu(&from) };
    unsigned misalignment = choose_below(&from, 8);
    struct pfmx_plan_error error;
    struct pfmx_plan plan;

    choose_options(&from, trial.pmu, &trial.options);
    trial.options.rules = chance(&from, 2) ? PFMX_RULES_LINUX : PFMX_RULES_HARDWARE;
    trial.options.target.watchdog_off = chance(&from, 3);
    choose_request(&from, &trial);
    mark_untouched(&plan, sizeof plan);

    size_t room = pfmx_plan_workspace_size(trial.request.count);
    char *workspace = malloc(misalignment + room);
    enum pfmx_status status = pfmx_plan(trial.pmu, &trial.request, &trial.options,
                                        workspace + misalignment, room, &plan, &error);

    if (status) {
        check_error(status, &error.error, 0);
        check_refusal(&trial, &error);
        REQUIRE(is_untouched(&plan, sizeof plan));
    } else {
        check_runs(&trial, &plan);
        check_places(&trial, &plan);
    }
    free(workspace);
    return 0;
}
