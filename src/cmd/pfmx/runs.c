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

    own->count = asked.count;
    asked.count = own->always_count = asked.always_count;
    if (!status && asked.count > 0)
        status = pfmx_plan(target->pmu, &asked, target->options, workspace + size, idle_size,
                           &own->idle, &error);
    free(groups);
    free(texts);
    return !status || refuse_plan(runs->request, part, own->members, &error);
}

static void locate_members(struct runs *runs, size_t part, bool in_groups)
{
    const struct part_plan *own = &runs->parts[part];

    for (size_t i = 0; i < own->count; i++) {
        struct seat *seat = &runs->seats[own->members[i]];
        struct pfmx_run run;

        pfmx_plan_locate(&own->plan, i, &seat->own_run, &seat->position);
        seat->everywhere = in_groups && own->always_count > 0 &&
                           !pfmx_plan_run(&own->plan, seat->own_run, &run) &&
                           run.indexes[seat->position] < own->always_count;
    }
}

void seat_members(struct runs *runs)
{
    const struct pfmx_request *parsed = &runs->request->parsed;
    size_t run_counts[PFMX_MAX_REQUEST_PMUS];
    uint32_t units = 0;

    if (runs->seats)
        return;
    runs->seats = resize_array(NULL, parsed->count + 1, sizeof *runs->seats);
    for (size_t part = 0; part < parsed->part_count; part++) {
        locate_members(runs, part, runs->request->with_units);
        run_counts[part] = runs->parts[part].plan.run_count;
        units |= (uint32_t)(part >= runs->request->pmus->count) << part;
    }
    runs->lineup = line_up(parsed, units, run_counts, runs->seats);
    runs->lengthened = runs->lineup.count > runs->count;
    runs->count = runs->lineup.count;
}

bool plan_runs(struct runs *runs, const struct request *request, size_t always_length,
               uint32_t effort)
{
    *runs = (struct runs){ request, .run = { request->pmus, request->list, .json = request->json,
                                             .with_units = request->with_units } };
    for (uint32_t rest = request_parts(request); rest; rest &= rest - 1) {
        size_t part = (size_t)__builtin_ctz(rest);
        const struct pfmx_plan *plan = &runs->parts[part].plan;

        if (!plan_part(runs, part, always_length, effort))
            return false;
        runs->count = larger(runs->count, plan->run_count);
        runs->lower_bound = larger(runs->lower_bound, plan->lower_bound);
        runs->distinct_count += plan->distinct_count;
    }
    /* Without units, run n is just run n of each PMU. */
    if (request->with_units)
        seat_members(runs);
    return true;
}

/*
 * The group of a member in its run, or 0. perf measures a tool event itself, and in a group of a
 * hybrid a software event would count only on that group's cores. So these join a group only if
 * they were typed in one. No group may span boxes.
 */
static uint32_t group_in_run(const struct request *request, const struct pfmx_member *member)
{
    const struct pfmx_part *part = &request->parts[member->part];
    struct pfmx_encoding encoding;

    if (part->options->rules != PFMX_RULES_LINUX ||
        pfmx_event_resolve(part->pmu, &member->event, part->options, &encoding, NULL))
        return 0;
    if (!member->group && needs_no_pmu(&encoding) &&
        (!encoding.perf.valid || request->pmus->count > 1))
        return 0;
    return 1 + member->part + (encoding.has_box ? (encoding.box + 1u) * PFMX_MAX_REQUEST_PMUS : 0);
}

/* Add those of a PMU's events that have this group, and return them as bits. */
static uint32_t add_group(struct runs *runs, size_t part, const struct pfmx_run *run,
                          const uint32_t *groups, uint32_t group)
{
    uint32_t added = 0;

    for (size_t i = 0; i < run->count; i++) {
        if (groups[i] != group)
            continue;

        struct pfmx_member member = runs->request->parsed.members[runs->members[part][i]];

        if (run->added >> i & 1)
            member =
                (struct pfmx_member){ run->events[i], .part = member.part, .encoding.added = true };
        member.group = group;
        pfmx_request_add(&runs->run.parsed, &member);
        added |= UINT32_C(1) << i;
    }
    return added;
}

/* A PMU that needs fewer runs than another goes on counting its always-events. */
static void add_part(struct runs *runs, size_t part, size_t number)
{
    const struct part_plan *own = &runs->parts[part];
    const struct pfmx_member *all = runs->request->parsed.members;
    size_t *members = runs->members[part];
    uint32_t groups[PFMX_MAX_EVENTS], added = 0;
    struct pfmx_run run;

    if (pfmx_plan_run(&own->plan, number, &run) && pfmx_plan_run(&own->idle, 0, &run))
        return;
    for (size_t i = 0; i < run.count; i++) {
        members[i] = own->members[run.indexes[i]];
        groups[i] = group_in_run(runs->request, &all[members[i]]);
    }
    /* Merged repeats may belong to several groups, and the whole run counts together. */
    for (size_t i = 0; i < run.count; i++)
        if (groups[i] && !(added >> i & 1))
            added |= add_group(runs, part, &run, groups, groups[i]);
    add_group(runs, part, &run, groups, 0);
    runs->has_partner |= run.added != 0;
}

struct request *load_run(struct runs *runs, size_t number)
{
    size_t part_count = runs->request->parsed.part_count;

    /* Each unit may have a full set beside those of the cores. */
    request_reset(&runs->run, PFMX_MAX_EVENTS * (1 + part_count - runs->request->pmus->count));
    runs->has_partner = false;
    runs->run.parsed.text = runs->request->parsed.text;
    for (size_t part = 0; part < part_count; part++)
        add_part(runs, part, runs->seats ? own_runs_of(&runs->lineup, number)[part] : number);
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

static uint16_t *positions_in(const struct runs *runs, size_t run, size_t part)
{
    return runs->positions + (run * runs->request->parsed.part_count + part) * PFMX_MAX_EVENTS;
}

void note_positions(struct runs *runs, size_t number)
{
    const struct pfmx_request *run = &runs->run.parsed;

    if (!runs->positions)
        runs->positions = resize_array(NULL, runs->count * run->part_count,
                                       PFMX_MAX_EVENTS * sizeof *runs->positions);
    for (size_t n = 0; n < run->count; n++) {
        const struct pfmx_member *member = &run->members[n];

        if (!member->encoding.added)
            positions_in(runs, number, member->part)[provenance_of(runs, member).position] =
                (uint16_t)n;
    }
}

size_t position_of(const struct runs *runs, size_t member)
{
    const struct seat *seat = &runs->seats[member];

    return positions_in(runs, seat->run,
                        runs->request->parsed.members[member].part)[seat->position];
}

void free_runs(struct runs *runs)
{
    for (size_t part = 0; part < PFMX_MAX_REQUEST_PMUS; part++) {
        free(runs->parts[part].events);
        free(runs->parts[part].members);
        free(runs->parts[part].workspace);
    }
    free(runs->seats);
    free(runs->positions);
    free(runs->lineup.own_runs);
    request_free(&runs->run);
}
