#include "runs.h"

#include "../text.h"
#include "result.h"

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
    const struct pfmx_part *target = &parsed->parts[part];
    struct part_plan *own = &runs->parts[part];
    uint32_t *groups = resize_array(NULL, parsed->count + 1, sizeof *groups);
    const char **texts = resize_array(NULL, parsed->count + 1, sizeof *texts);
    struct pfmx_plan_request asked = { .groups = groups, .effort = effort, .texts = texts };

    asked.events = own->events = resize_array(NULL, parsed->count + 1, sizeof *own->events);
    own->members = resize_array(NULL, parsed->count + 1, sizeof *own->members);
    for (size_t i = 0; i < parsed->count; i++) {
        const struct pfmx_member *member = &parsed->members[i];

        if (member->part != part)
            continue;
        asked.always_count += member->typed.offset < always_length;
        own->events[asked.count] = member->event;
        own->members[asked.count] = i;
        texts[asked.count] = parsed->text + member->typed.offset;
        groups[asked.count++] = member->group;
    }

    size_t size = pfmx_plan_workspace_size(asked.count);
    size_t idle_size = pfmx_plan_workspace_size(asked.always_count);
    char *workspace = own->workspace = resize_array(NULL, size + idle_size, 1);
    struct pfmx_plan_error error;
    enum pfmx_status status =
        pfmx_plan(target->pmu, &asked, target->options, workspace, size, &own->plan, &error);

    asked.count = asked.always_count;
    if (!status && asked.count > 0)
        status = pfmx_plan(target->pmu, &asked, target->options, workspace + size, idle_size,
                           &own->idle, &error);
    free(groups);
    free(texts);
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

/*
 * perf measures a tool event itself, and in a group of a hybrid a software event would count only
 * on that group's cores. So these join a group only if they were typed in one.
 */
static bool stays_lone(const struct request *request, const struct pfmx_member *member)
{
    const struct pfmx_part *part = &request->parts[member->part];
    struct pfmx_encoding encoding;

    if (part->options->rules != PFMX_RULES_LINUX)
        return true;
    return !member->group &&
           !pfmx_event_resolve(part->pmu, &member->event, part->options, &encoding, NULL) &&
           needs_no_pmu(&encoding) && (!encoding.perf.valid || request->pmus->count > 1);
}

/* A PMU that needs fewer runs than another goes on counting its always-events. */
static void add_part(struct runs *runs, size_t part, size_t number)
{
    const struct part_plan *own = &runs->parts[part];
    const struct pfmx_member *all = runs->request->parsed.members;
    size_t *members = runs->members[part];
    bool lone[PFMX_MAX_EVENTS];
    struct pfmx_run run;

    if (pfmx_plan_run(&own->plan, number, &run) && pfmx_plan_run(&own->idle, 0, &run))
        return;
    for (size_t i = 0; i < run.count; i++) {
        members[i] = own->members[run.indexes[i]];
        lone[i] = stays_lone(runs->request, &all[members[i]]);
    }
    /* Merged repeats may belong to several groups, and the whole run counts together. */
    for (unsigned pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < run.count; i++) {
            struct pfmx_member member = all[members[i]];

            member.group = lone[i] ? 0 : (uint32_t)part + 1;
            if (lone[i] == pass)
                pfmx_request_add(&runs->run.parsed, &member);
        }
    }
}

struct request *load_run(struct runs *runs, size_t number)
{
    request_reset(&runs->run, PFMX_MAX_EVENTS);
    runs->run.parsed.text = runs->request->parsed.text;
    for (size_t part = 0; part < runs->request->pmus->count; part++)
        add_part(runs, part, number);
    return &runs->run;
}

const struct request *encode_run(struct runs *runs, size_t number)
{
    if (pfmx_request_encode(&load_run(runs, number)->parsed, NULL)) {
        cli_note("internal error: run %zu of the plan does not fit", number + 1);
        abort();
    }
    return &runs->run;
}

struct provenance provenance_of(const struct runs *runs, const struct pfmx_member *member)
{
    const size_t *members = runs->members[member->part];
    size_t position = 0;

    while (runs->request->parsed.members[members[position]].typed.offset != member->typed.offset)
        position++;
    return (struct provenance){ members[position], position };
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
