/* pfmx_plan, with always-events, groups and options. */
#include "fuzz/fuzz.h"

#include <perfmon/pfmx_plan.h>

#include "core/resolve.h"

#include <stdlib.h>
#include <string.h>

#define MAX_COUNT 48

struct job {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    struct pfmx_plan_request request;
    struct pfmx_event events[MAX_COUNT];
    uint32_t groups[MAX_COUNT];
};

static void choose_request(struct choices *from, struct job *job)
{
    char list[MAX_COUNT * 256] = "";
    struct text all = { list, sizeof list, 0 };
    size_t always = choose_rare_field(from, 2), count = 0;

    job->request.effort = 1 + choose_below(from, 4);
    job->request.groups = chance(from, 2) ? job->groups : NULL;
    while (from->left && count < MAX_COUNT) {
        char name[PFMX_MAX_TEXT];
        struct text text = { name, sizeof name, 0 };

        choose_event(from, job->pmu, &text);
        pfmx_text_finish(&text);
        job->groups[count] = choose_below(from, 3);
        if (pfmx_event_parse(job->pmu, name, &job->events[count], NULL))
            continue;
        pfmx_text_add(&all, count++ ? "," : "");
        pfmx_text_add(&all, name);
    }
    pfmx_text_finish(&all);
    note(job->pmu, list);
    job->request.events = job->events;
    job->request.count = count;
    job->request.always_count = always < count ? always : 0;
}

static bool encode(const struct job *job, const struct pfmx_event *events, size_t count,
                   struct pfmx_config *config)
{
    return pfmx_encode_events(job->pmu, events, count, &job->options, config, NULL) == PFMX_OK;
}

static bool encode_alike(const struct job *job, const struct pfmx_event *a,
                         const struct pfmx_event *b)
{
    struct pfmx_config first, second;

    /* An event may fit only beside another: its marker, or one that selects its Itanium set. */
    if (!encode(job, a, 1, &first) || !encode(job, b, 1, &second))
        return true;
    /* Two spellings may differ in their counters, fixed ones included, but not in their values. */
    if (first.events[0].perf.valid)
        return same_perf(&first.events[0].perf, &second.events[0].perf);
    for (unsigned i = 0; i < first.pmc_count; i++)
        if (first.pmc_count != second.pmc_count || first.pmcs[i].value != second.pmcs[i].value)
            return false;
    return true;
}

static bool has_markers(const struct job *job)
{
    for (size_t i = 0; i < job->request.count; i++) {
        struct resolved resolved;

        if (!pfmx_resolve_base(job->pmu, event_of(&job->events[i]), &resolved) && resolved.wants)
            return true;
    }
    return false;
}

static void check_runs(const struct job *job, const struct pfmx_plan *plan)
{
    struct pfmx_config config;
    struct pfmx_run run;

    REQUIRE(plan->lower_bound <= plan->run_count && plan->run_count <= job->request.count);
    REQUIRE(plan->minimal == (plan->lower_bound == plan->run_count));
    REQUIRE(pfmx_plan_run(plan, plan->run_count, &run) == PFMX_E_ARGUMENT);
    /* A request that fits as it is needs no second run, unless groups keep markers apart. */
    REQUIRE(plan->lower_bound <= 1 || (job->request.groups && has_markers(job)) ||
            !encode(job, job->events, job->request.count, &config));
    for (size_t number = 0; number < plan->run_count; number++) {
        REQUIRE(pfmx_plan_run(plan, number, &run) == PFMX_OK && run.count > 0);
        REQUIRE(encode(job, run.events, run.count, &config));
        check_config(&config, &job->options);
        for (size_t always = 0; always < job->request.always_count; always++) {
            size_t first, position;

            pfmx_plan_locate(plan, always, &first, &position);
            REQUIRE(first == 0 && position < run.count);
            REQUIRE(encode_alike(job, &job->events[always], &run.events[position]));
        }
    }
}

/* Every event is counted somewhere, a group's events in one run, and a CHAIN behind its event. */
static void check_places(const struct job *job, const struct pfmx_plan *plan)
{
    const uint32_t *groups = job->request.groups;
    size_t number, position, previous = 0, before = 0;
    struct pfmx_run run;

    for (size_t i = job->request.always_count; i < job->request.count; i++, previous = number) {
        REQUIRE(pfmx_plan_locate(plan, i, &number, &position) == PFMX_OK);
        REQUIRE(pfmx_plan_run(plan, number, &run) == PFMX_OK && position < run.count);
        REQUIRE(encode_alike(job, &job->events[i], &run.events[position]));
        if (groups && i > job->request.always_count && groups[i] && groups[i] == groups[i - 1])
            REQUIRE(number == previous);
        if (is_chain(job->pmu, &job->events[i]))
            REQUIRE(number == previous && position == before + 1);
        before = position;
    }
}

static void check_refusal(const struct job *job, const struct pfmx_plan_error *error)
{
    struct pfmx_event culprits[PFMX_MAX_EVENTS];
    struct pfmx_config config;

    REQUIRE(error->culprit_count <= PFMX_MAX_EVENTS);
    for (size_t i = 0; i < error->culprit_count; i++) {
        REQUIRE(error->culprits[i] < job->request.count);
        culprits[i] = job->events[error->culprits[i]];
    }
    if (error->error.status == PFMX_E_NO_ASSIGNMENT || error->error.status == PFMX_E_COMPANION)
        REQUIRE(!encode(job, culprits, error->culprit_count, &config));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices from = { data, size };
    struct job job = { .pmu = choose_pmu(&from) };
    unsigned misalignment = choose_below(&from, 8);
    struct pfmx_plan_error error;
    struct pfmx_plan plan;

    choose_options(&from, job.pmu, &job.options);
    choose_request(&from, &job);
    mark_untouched(&plan, sizeof plan);

    size_t room = pfmx_plan_workspace_size(job.request.count);
    char *workspace = malloc(misalignment + room);
    enum pfmx_status status = pfmx_plan(job.pmu, &job.request, &job.options,
                                        workspace + misalignment, room, &plan, &error);

    if (status) {
        check_error(status, &error.error, 0);
        check_refusal(&job, &error);
        REQUIRE(is_untouched(&plan, sizeof plan));
    } else {
        check_runs(&job, &plan);
        check_places(&job, &plan);
    }
    free(workspace);
    return 0;
}
