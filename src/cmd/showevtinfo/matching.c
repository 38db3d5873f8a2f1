/*
 * Runs a compiled pattern, depth first. A split that has failed at one place in a name would fail
 * there again, so each is tried once for each place. That does not hold beside a back-reference:
 * there a split is barred only while it is being tried, which ends loops that take no text.
 */
#define _POSIX_C_SOURCE 200809L

#include "../text.h"
#include "pattern.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define MAX_WORK_MILLIONS 100 /* steps of one pattern, on all names */

/* What to do when a path fails. */
struct retreat {
    enum {
        RESUME,  /* at step `index` and place `value` */
        RESTORE, /* saved[index] to `value` */
        UNMARK   /* marks[index] */
    } kind;
    int index, value;
};

struct run {
    struct pattern *pattern;
    const char *name;
    int step, place;
    int saved[2 * MAX_REFERENCE + 2]; /* -1 until the group is passed */
};

static void push(struct pattern *pattern, struct retreat retreat)
{
    if (pattern->retreat_count == pattern->retreat_capacity) {
        pattern->retreat_capacity = 2 * pattern->retreat_capacity + 64;
        pattern->retreats =
            resize_array(pattern->retreats, pattern->retreat_capacity, sizeof retreat);
    }
    pattern->retreats[pattern->retreat_count++] = retreat;
}

/* False if no path is left. */
static bool retreat(struct run *run)
{
    struct pattern *pattern = run->pattern;

    while (pattern->retreat_count > 0) {
        struct retreat last = pattern->retreats[--pattern->retreat_count];

        if (last.kind == RESUME) {
            run->step = last.index;
            run->place = last.value;
            return true;
        }
        if (last.kind == RESTORE)
            run->saved[last.index] = last.value;
        else
            pattern->marks[last.index] = 0;
    }
    return false;
}

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_at_anchor(const struct run *run, int sign)
{
    bool before = run->place > 0 && is_word(run->name[run->place - 1]);
    bool after = is_word(run->name[run->place]);

    switch (sign) {
    case '^':
        return run->place == 0;
    case '$':
        return !run->name[run->place];
    case '<':
        return !before && after;
    case '>':
        return before && !after;
    default:
        return (before != after) == (sign == 'b');
    }
}

static bool take_split(struct run *run, int distance)
{
    struct pattern *pattern = run->pattern;
    int own = run->step - 1, mark = run->place * (int)pattern->count + own;

    /* Back at a loop's split with no text taken, the only way on is out of the loop. */
    if (pattern->marks[mark] == pattern->round) {
        run->step = own + distance;
        return pattern->has_reference;
    }
    pattern->marks[mark] = pattern->round;
    push(pattern, (struct retreat){ RESUME, own + distance, run->place });
    if (pattern->has_reference)
        push(pattern, (struct retreat){ UNMARK, mark, 0 });
    return true;
}

static bool take_reference(struct run *run, size_t group)
{
    int start = run->saved[2 * group], end = run->saved[2 * group + 1];

    if (start < 0 || end < start ||
        strncasecmp(run->name + start, run->name + run->place, (size_t)(end - start)) != 0)
        return false;
    run->place += end - start;
    return true;
}

static bool take_step(struct run *run)
{
    const struct step *step = &run->pattern->steps[run->step++];
    unsigned char byte = (unsigned char)run->name[run->place];

    switch (step->operation) {
    case OP_BYTE:
        run->place++;
        return byte < 128 && step->bytes[byte / 64] >> byte % 64 & 1;
    case OP_SPLIT:
        return take_split(run, step->operand);
    case OP_JUMP:
        run->step += step->operand - 1;
        return true;
    case OP_ANCHOR:
        return is_at_anchor(run, step->operand);
    case OP_SAVE:
        push(run->pattern, (struct retreat){ RESTORE, step->operand, run->saved[step->operand] });
        run->saved[step->operand] = run->place;
        return true;
    default:
        return take_reference(run, (size_t)step->operand);
    }
}

bool pattern_matches(struct pattern *pattern, const char *name)
{
    struct run run = { .pattern = pattern, .name = name };
    size_t length = strlen(name), marks = (length + 1) * pattern->count;

    if (marks > pattern->mark_count) {
        pattern->marks = resize_array(pattern->marks, marks, sizeof *pattern->marks);
        memset(pattern->marks, 0, marks * sizeof *pattern->marks);
        pattern->mark_count = marks;
    }
    pattern->round++;
    pattern->retreat_count = 0;
    memset(run.saved, -1, sizeof run.saved);
    for (size_t start = length; start > 0; start--)
        push(pattern, (struct retreat){ RESUME, 0, (int)start });
    while ((size_t)run.step < pattern->count) {
        if (++pattern->work > MAX_WORK_MILLIONS * UINT64_C(1000000))
            refuse_pattern(pattern, "matching takes more than %d million steps", MAX_WORK_MILLIONS);
        if (!take_step(&run) && !retreat(&run))
            return false;
    }
    return true;
}
