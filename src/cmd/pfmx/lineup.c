#include "lineup.h"

#include "../text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The runs that a group looks at for each of its PMUs, which keeps the time linear. */
#define MOST_TRIES 256

struct joiner {
    const struct pfmx_request *request;
    struct seat *seats;
    struct lineup lineup;
    size_t capacity; /* in runs */
    size_t *earlier; /* laid out like `own_runs`: the home that the own run had before */
    size_t *homes[PFMX_MAX_REQUEST_PMUS]; /* by a part's own run: the last run with it, or NO_RUN */
    size_t ends[PFMX_MAX_REQUEST_PMUS];   /* no run from this one on has the part */
};

static void put(struct joiner *j, size_t run, size_t part, size_t own_run)
{
    struct lineup *lineup = &j->lineup;
    size_t row_size = lineup->part_count * sizeof *lineup->own_runs;

    if (run == j->capacity) {
        j->capacity = 2 * run + 1;
        lineup->own_runs = resize_array(lineup->own_runs, j->capacity, row_size);
        j->earlier = resize_array(j->earlier, j->capacity, row_size);
    }
    if (run == lineup->count)
        memset(own_runs_of(lineup, lineup->count++), 0xff, row_size);
    if (own_runs_of(lineup, run)[part] == own_run)
        return;
    own_runs_of(lineup, run)[part] = own_run;
    j->earlier[run * lineup->part_count + part] = j->homes[part][own_run];
    j->homes[part][own_run] = run;
    if (j->ends[part] <= run)
        j->ends[part] = run + 1;
}

static bool has_room(const struct lineup *lineup, size_t run, const size_t *wanted)
{
    const size_t *held = own_runs_of(lineup, run);

    for (size_t part = 0; part < lineup->part_count; part++)
        if (wanted[part] != NO_RUN && held[part] != NO_RUN && held[part] != wanted[part])
            return false;
    return true;
}

/* A run that has one of the wanted runs already, or else one past all that have these parts. */
static size_t find_room(const struct joiner *j, const size_t *wanted)
{
    size_t end = 0;

    for (size_t part = 0; part < j->lineup.part_count; part++) {
        if (wanted[part] == NO_RUN)
            continue;

        size_t home = j->homes[part][wanted[part]];

        for (unsigned tries = 0; home != NO_RUN && tries < MOST_TRIES; tries++) {
            if (has_room(&j->lineup, home, wanted))
                return home;
            home = j->earlier[home * j->lineup.part_count + part];
        }
        end = j->ends[part] > end ? j->ends[part] : end;
    }
    return end;
}

/* The members from `start` to `end` were typed in one group. */
static void join_group(struct joiner *j, uint32_t units, size_t start, size_t end)
{
    size_t wanted[PFMX_MAX_REQUEST_PMUS];
    uint32_t parts = 0;

    memset(wanted, 0xff, sizeof wanted);
    for (size_t i = start; i < end; i++) {
        uint32_t part = j->request->members[i].part;

        if (j->seats[i].everywhere)
            continue;
        /* A weak group that was split. */
        if (wanted[part] != NO_RUN && wanted[part] != j->seats[i].own_run)
            return;
        wanted[part] = j->seats[i].own_run;
        parts |= UINT32_C(1) << part;
    }
    /* A task is on one core type at a time, so those alone gain nothing from one run. */
    if (!(parts & units) || !(parts & (parts - 1)))
        return;

    size_t run = find_room(j, wanted);

    for (; parts; parts &= parts - 1)
        put(j, run, (size_t)__builtin_ctz(parts), wanted[__builtin_ctz(parts)]);
    for (size_t i = start; i < end; i++)
        if (wanted[j->request->members[i].part] == j->seats[i].own_run)
            j->seats[i].run = run;
}

static bool follows_brace(const char *text, size_t offset)
{
    while (offset > 0 && isspace((unsigned char)text[offset - 1]))
        offset--;
    return offset > 0 && text[offset - 1] == '{';
}

/*
 * A typed group is one group for each PMU. Its members are adjacent, but in the order of their
 * PMUs, so the one that was typed first may be any of them.
 */
static void join_groups(struct joiner *j, uint32_t units)
{
    const struct pfmx_member *members = j->request->members;

    for (size_t start = 0, end; start < j->request->count; start = end) {
        end = start + 1;
        if (!members[start].group)
            continue;

        size_t first = start, next;

        while (!follows_brace(j->request->text, members[first].typed.offset) &&
               first + 1 < j->request->count)
            first++;
        for (next = first + 1; next < j->request->count; next++)
            if (members[next].typed.offset > members[first].typed.offset &&
                follows_brace(j->request->text, members[next].typed.offset))
                break;

        size_t limit = next < j->request->count ? members[next].typed.offset : SIZE_MAX;

        while (end < next && members[end].group && members[end].typed.offset < limit)
            end++;
        join_group(j, units, start, end);
    }
}

/* The runs that no group has placed fill the gaps, in their own order. */
static void fill_gaps(struct joiner *j, size_t part, size_t run_count)
{
    for (size_t own_run = 0, run = 0; own_run < run_count; own_run++) {
        if (j->homes[part][own_run] != NO_RUN)
            continue;
        while (run < j->lineup.count && own_runs_of(&j->lineup, run)[part] != NO_RUN)
            run++;
        put(j, run, part, own_run);
    }
}

struct lineup line_up(const struct pfmx_request *request, uint32_t units, const size_t *run_counts,
                      struct seat *seats)
{
    struct joiner j = { request, seats, { .part_count = request->part_count }, .capacity = 0 };

    for (size_t part = 0; part < request->part_count; part++)
        j.homes[part] = memset(resize_array(NULL, run_counts[part] + 1, sizeof(size_t)), 0xff,
                               run_counts[part] * sizeof(size_t));
    for (size_t i = 0; i < request->count; i++)
        seats[i].run = NO_RUN;
    if (units)
        join_groups(&j, units);
    for (size_t part = 0; part < request->part_count; part++)
        fill_gaps(&j, part, run_counts[part]);
    for (size_t i = 0; i < request->count; i++)
        if (seats[i].run == NO_RUN)
            seats[i].run = j.homes[request->members[i].part][seats[i].own_run];
    for (size_t part = 0; part < request->part_count; part++)
        free(j.homes[part]);
    free(j.earlier);
    return j.lineup;
}
