/*
 * glibc has no limits of its own, so a pattern is measured before it is compiled. glibc
 * - recurses into groups, and copies the operand of \+ and \{m,n\};
 * - lists, for every choice, all that follows it without a character between them;
 * - walks every path to those, and never settles a loop that takes no character;
 * - copies all of that once more for each anchor;
 * - keeps a state for each set of places that wildcards and alternatives can have reached;
 * - backtracks for back-references, and recurses without end if they repeat.
 */
#define _POSIX_C_SOURCE 200809L

#include "pattern.h"

#include "../cli.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_LENGTH 4096
#define MAX_DEPTH  16
#define MAX_COUNT  4096

#define MOST_QUOTED 60
#define UNBOUNDED   (~0u)

/* What a pattern holds once its repeats are written out. */
enum measure {
    ITEMS,
    OPTIONS,
    FORKS,
    WILDCARDS,
    ANCHORS,
    BOUNDARIES,
    ANCHORS_PASSED,
    MEASURE_COUNT
};

static const struct {
    unsigned most, most_with_reference;
    const char *name;
} limits[MEASURE_COUNT] = {
    [ITEMS] = { 4096, 64, "items" },
    [OPTIONS] = { 128, 3, "optional items" },
    [FORKS] = { 256, 3, "\\| signs" },
    [WILDCARDS] = { 128, 64, "wildcards" },
    [ANCHORS] = { 128, 4, "anchors" },
    [BOUNDARIES] = { 16, 2, "word boundaries" },
    [ANCHORS_PASSED] = { 4, 4, "anchors in one alternative" },
};

/* Costs that multiply. */
static const struct {
    enum measure first, second;
    unsigned most;
} products[] = {
    { WILDCARDS, FORKS, 512 },   { ANCHORS, OPTIONS, 512 },     { BOUNDARIES, FORKS, 256 },
    { BOUNDARIES, OPTIONS, 64 }, { BOUNDARIES, WILDCARDS, 64 },
};

struct cost {
    unsigned of[MEASURE_COUNT];
    bool takes_text; /* it cannot match the empty string */
};

struct scan {
    const char *pattern, *next;
    unsigned depth, references;
    bool repeats_group; /* or a back-reference */
};

__attribute__((format(printf, 2, 3))) static _Noreturn void refuse(const struct scan *scan,
                                                                   const char *format, ...)
{
    char cause[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cli_usage_error("pattern \"%.*s%s\": %s", MOST_QUOTED, scan->pattern,
                    strlen(scan->pattern) > MOST_QUOTED ? "..." : "", cause);
}

/* Every step is checked, so no count can overflow. */
static struct cost checked(const struct scan *scan, struct cost cost)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        unsigned most = scan->references ? limits[i].most_with_reference : limits[i].most;

        if (cost.of[i] > most)
            refuse(scan, "more than %u %s%s, with repeats written out", most, limits[i].name,
                   scan->references ? " beside a back-reference" : "");
    }
    for (size_t i = 0; i < COUNT_OF(products); i++)
        if (cost.of[products[i].first] * cost.of[products[i].second] > products[i].most)
            refuse(scan, "its %s times its %s are more than %u; give several patterns",
                   limits[products[i].first].name, limits[products[i].second].name,
                   products[i].most);
    return cost;
}

static struct cost sum_of(struct cost a, struct cost b)
{
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        a.of[i] += b.of[i];
    a.takes_text |= b.takes_text;
    return a;
}

static bool starts_with(const char *text, const char *token)
{
    return strncmp(text, token, strlen(token)) == 0;
}

static bool take(struct scan *scan, const char *token)
{
    if (!starts_with(scan->next, token))
        return false;
    scan->next += strlen(token);
    return true;
}

/* A backslash and one of the letters. */
static bool take_escape(struct scan *scan, const char *letters)
{
    if (scan->next[0] != '\\' || !scan->next[1] || !strchr(letters, scan->next[1]))
        return false;
    scan->next += 2;
    return true;
}

static bool ends_branch(const char *text)
{
    return !*text || starts_with(text, "\\|") || starts_with(text, "\\)");
}

static unsigned take_count(struct scan *scan, unsigned absent)
{
    unsigned count = 0;

    if (!isdigit((unsigned char)*scan->next))
        return absent;
    for (; isdigit((unsigned char)*scan->next); scan->next++) {
        count = 10 * count + (unsigned)(*scan->next - '0');
        if (count > MAX_COUNT)
            refuse(scan, "a repeat count is above %d", MAX_COUNT);
    }
    return count;
}

static bool take_repeat(struct scan *scan, unsigned *least, unsigned *most)
{
    *least = starts_with(scan->next, "\\+");
    *most = starts_with(scan->next, "\\?") ? 1 : UNBOUNDED;
    if (!take(scan, "\\{"))
        return take(scan, "*") || take(scan, "\\+") || take(scan, "\\?");
    *least = take_count(scan, 0);
    *most = take(scan, ",") ? take_count(scan, UNBOUNDED) : *least;
    /* Not left to glibc, which reads "\{1\0\0\}" as 100. */
    if (!take(scan, "\\}") || *most < *least)
        refuse(scan, "a count must be \\{M\\}, \\{M,\\} or \\{M,N\\}, with M at most N");
    return true;
}

static struct cost repeat(const struct scan *scan, struct cost item, unsigned least, unsigned most)
{
    unsigned optional = most == UNBOUNDED ? 1 : most - least;
    unsigned copies = most ? least + optional : 1; /* even \{0\} has its operand built */

    if (!item.takes_text)
        refuse(scan, "it repeats something that can already be empty");
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        item.of[i] *= copies;
    item.of[OPTIONS] += optional;
    item.takes_text = least > 0;
    return checked(scan, item);
}

/* From after the "[". regcomp reports one that does not end. */
static void skip_bracket(struct scan *scan)
{
    take(scan, "^");
    take(scan, "]");
    while (*scan->next && !take(scan, "]")) {
        const char *at = scan->next++;

        if (at[0] == '[' && at[1] && strchr(":.=", at[1])) {
            const char *end = strstr(at + 2, (char[]){ at[1], ']', '\0' });

            scan->next = end ? end + 2 : at + strlen(at);
        }
    }
}

static bool take_anchor(struct scan *scan, bool is_first, struct cost *cost)
{
    bool is_boundary = take_escape(scan, "<>bB");

    *cost = (struct cost){
        .of = { [ITEMS] = 1, [ANCHORS] = 1, [BOUNDARIES] = is_boundary, [ANCHORS_PASSED] = 1 }
    };
    return is_boundary || take_escape(scan, "`'") || (is_first && take(scan, "^")) ||
           (*scan->next == '$' && ends_branch(scan->next + 1) && take(scan, "$"));
}

static struct cost scan_alternatives(struct scan *scan);

static struct cost scan_group(struct scan *scan)
{
    if (++scan->depth > MAX_DEPTH)
        refuse(scan, "groups are nested more than %d deep", MAX_DEPTH);

    struct cost cost = scan_alternatives(scan);

    take(scan, "\\)");
    scan->depth--;
    /* glibc keeps the ends of an empty group, and passes them as it does an optional item. */
    cost.of[OPTIONS] += !cost.takes_text;
    cost.of[ITEMS]++;
    return cost;
}

/* With no operand, as after an anchor, a repeat's sign stands for itself. */
static struct cost scan_item(struct scan *scan)
{
    struct cost cost = { .of[ITEMS] = 1, .takes_text = true };
    bool is_compound = false;
    unsigned least, most;

    if (take(scan, "\\(")) {
        cost = scan_group(scan);
        is_compound = true;
    } else if (take(scan, "[")) {
        skip_bracket(scan);
        cost.of[WILDCARDS] = 1;
    } else if (take(scan, ".") || take_escape(scan, "wWsS")) {
        cost.of[WILDCARDS] = 1;
    } else if (take_escape(scan, "123456789")) {
        scan->references++;
        is_compound = true;
    } else {
        take(scan, "\\");
        scan->next += *scan->next != '\0';
    }
    for (; take_repeat(scan, &least, &most); is_compound = true) {
        cost = repeat(scan, cost, least, most);
        scan->repeats_group |= is_compound;
    }
    return cost;
}

static struct cost scan_branch(struct scan *scan)
{
    struct cost sum = { 0 }, item;

    for (bool is_first = true; !ends_branch(scan->next); is_first = false) {
        if (!take_anchor(scan, is_first, &item))
            item = scan_item(scan);
        sum = checked(scan, sum_of(sum, item));
    }
    return sum;
}

static struct cost either(const struct scan *scan, struct cost a, struct cost b)
{
    struct cost sum = sum_of(a, b);

    if (!a.takes_text && !b.takes_text)
        refuse(scan, "more than one of its alternatives can be empty");
    sum.of[FORKS]++;
    sum.of[ANCHORS_PASSED] =
        (a.of[ANCHORS_PASSED] > b.of[ANCHORS_PASSED] ? a : b).of[ANCHORS_PASSED];
    sum.takes_text = a.takes_text && b.takes_text;
    return checked(scan, sum);
}

static struct cost scan_alternatives(struct scan *scan)
{
    struct cost sum = scan_branch(scan);

    while (take(scan, "\\|"))
        sum = either(scan, sum, scan_branch(scan));
    return sum;
}

void compile_pattern(regex_t *regex, const char *pattern)
{
    struct scan scan = { .pattern = pattern, .next = pattern };
    char reason[128];

    if (strlen(pattern) > MAX_LENGTH)
        refuse(&scan, "longer than %d bytes", MAX_LENGTH);
    scan_alternatives(&scan);
    if (*scan.next)
        refuse(&scan, "\\) closes no group");
    if (scan.references > 1)
        refuse(&scan, "more than one back-reference");
    if (scan.references && scan.repeats_group)
        refuse(&scan, "beside a back-reference, only single characters may be repeated");

    int failure = regcomp(regex, pattern, REG_ICASE | REG_NOSUB);

    if (failure) {
        regerror(failure, regex, reason, sizeof reason);
        refuse(&scan, "%s", reason);
    }
}
