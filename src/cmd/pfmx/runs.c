#include "runs.h"

#include "../text.h"

#include <stdlib.h>

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static bool refuse_plan(const struct request *request, size_t part, const size_t *members,
                        const struct pfmx_plan_error *failure)
{
    struct pfmx_request_error error = { failure->error, request->parts[part].pmu,
                                        .culprit_count = failure->culprit_count };

    for (size_t i = 0; i < failure->culprit_count; i++)
        error.culprits[i] = request->parsed.members[members[failure->culprits[i]]].typed;
    return request_refuse(request, &error);
}

static bool plan_part(struct runs *runs, size_t part, size_t always_length, uint32_t effort)
{
    const struct pfmx_request *parsed = &runs->request->parsed;
    struct part_plan *own = &runs->parts[part];
    uint32_t *groups = resize_array(NULL, parsed->count + 1, sizeof *groups);
    size_t count = 0;

    own->events = resize_array(NULL, parsed->count + 1, sizeof *own->events);
    own->members = resize_array(NULL, parsed->count + 1, sizeof *own->members);
    for (size_t i = 0; i < parsed->count; i++) {
        const struct pfmx_member *member = &parsed->members[i];

        if (member->part != part)
            continue;
        own->always_count += member->typed.offset < always_length;
        own->events[count] = member->event;
        own->members[count] = i;
        groups[count++] = member->group;
    }

    const struct pfmx_plan_request asked = { .events = own->events,
                                             .count = count,
                                             .always_count = own->always_count,
                                             .groups = groups,
                                             .effort = effort };
    size_t size = pfmx_plan_workspace_size(count);
    struct pfmx_plan_error error;

    own->workspace = resize_array(NULL, size, 1);

    enum pfmx_status status =
        pfmx_plan(parsed->parts[part].pmu, &asked, parsed->parts[part].options, own->workspace,
                  size, &own->plan, &error);

    free(groups);
    return !status || refuse_plan(runs->request, part, own->members, &error);
}

bool plan_runs(struct runs *runs, const struct request *request, size_t always_length,
               uint32_t effort)
{
    *runs =
        (struct runs){ request, .run = { request->pmus, request->list, .json = request->json } };
    for (uint32_t rest = request_parts(request); rest; rest &= rest - 1) {
        size_t part = (size_t)__builtin_ctz(rest);
        const struct pfmx_plan *plan = &runs->parts[part].plan;

        if (!plan_part(runs, part, always_length, effort))
            return false;
        runs->count = larger(runs->count, plan->run_count);
        runs->lower_bound = larger(runs->lower_bound, plan->lower_bound);
        runs->distinct_count += plan->distinct_count;
    }
    return true;
}

/* A PMU that needs fewer runs than another goes on counting its always-events. */
static void add_part(struct runs *runs, const struct part_plan *own, size_t number)
{
    bool is_done = number >= own->plan.run_count;
    struct pfmx_run run;

    if (own->plan.run_count == 0 || pfmx_plan_run(&own->plan, is_done ? 0 : number, &run))
        return;
    for (size_t i = 0; i < run.count; i++) {
        size_t index = own->members[run.indexes[i]];
        struct pfmx_member member = runs->request->parsed.members[index];

        if (is_done && run.indexes[i] >= own->always_count)
            continue;
        /* Merged repeats may belong to several groups, and the whole run counts together. */
        member.group = 0;
        member.event = run.events[i];
        runs->members[runs->run.parsed.count] = index;
        pfmx_request_add(&runs->run.parsed, &member);
    }
}

const struct request *encode_run(struct runs *runs, size_t number)
{
    request_reset(&runs->run, PFMX_MAX_EVENTS);
    for (size_t part = 0; part < runs->request->pmus->count; part++)
        add_part(runs, &runs->parts[part], number);
    if (pfmx_request_encode(&runs->run.parsed, NULL)) {
        cli_note("internal error: run %zu of the plan does not fit", number + 1);
        abort();
    }
    return &runs->run;
}

void free_runs(struct runs *runs)
{
    for (size_t part = 0; part < PFMX_MAX_MATCHES; part++) {
        free(runs->parts[part].events);
        free(runs->parts[part].members);
        free(runs->parts[part].workspace);
    }
    request_free(&runs->run);
}
