/* Compiles a pattern. Jumps are relative, so the steps of an item can be moved and copied. */
#define _POSIX_C_SOURCE 200809L

#include "pattern.h"

#include "../cli.h"
#include "../text.h"

#include <ctype.h>
#include <regex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MAX_LENGTH 16384
#define MAX_DEPTH  64
#define MAX_COUNT  4096
#define MAX_STEPS  32768

#define MOST_QUOTED 60
#define UNBOUNDED   (~0u)

struct scan {
    struct pattern *pattern;
    const char *next;
    unsigned depth, groups;
    unsigned closed; /* bit n is set once group n has ended */
};

void refuse_pattern(const struct pattern *pattern, const char *format, ...)
{
    char cause[256];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    cli_usage_error("pattern \"%.*s%s\": %s", MOST_QUOTED, pattern->text,
                    strlen(pattern->text) > MOST_QUOTED ? "..." : "", cause);
}

/* Make room for `count` steps before step `place`. */
static struct step *insert_steps(struct pattern *pattern, size_t place, size_t count)
{
    if (pattern->count + count > MAX_STEPS)
        refuse_pattern(pattern, "more than %d steps, with repeats written out", MAX_STEPS);
    if (pattern->count + count >= pattern->capacity) {
        pattern->capacity = 2 * (pattern->count + count) + 1;
        pattern->steps = resize_array(pattern->steps, pattern->capacity, sizeof *pattern->steps);
    }

    struct step *steps = pattern->steps + place;

    memmove(steps + count, steps, (pattern->count - place) * sizeof *steps);
    pattern->count += count;
    return steps;
}

static struct step *add_step(struct pattern *pattern, enum operation operation, int operand)
{
    struct step *step = insert_steps(pattern, pattern->count, 1);

    *step = (struct step){ operation, operand, { 0 } };
    return step;
}

static void add_byte(struct step *step, int byte)
{
    if (byte < 128)
        step->bytes[byte / 64] |= UINT64_C(1) << byte % 64;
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
            refuse_pattern(scan->pattern, "a repeat count is above %d", MAX_COUNT);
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
    if (!take(scan, "\\}") || *most < *least)
        refuse_pattern(scan->pattern,
                       "a count must be \\{M\\}, \\{M,\\} or \\{M,N\\}, with M at most N");
    return true;
}

/* Write out a repeat of the steps from `start` on. */
static void repeat(struct pattern *pattern, size_t start, unsigned least, unsigned most)
{
    size_t length = pattern->count - start;
    unsigned copies = most == UNBOUNDED ? least + 1 : most;
    struct step *item = resize_array(NULL, length + 1, sizeof *item);

    memcpy(item, insert_steps(pattern, start, 0), length * sizeof *item);
    pattern->count = start;
    for (unsigned i = 0; length > 0 && i < copies; i++) {
        if (i >= least)
            add_step(pattern, OP_SPLIT, (int)length + 1 + (most == UNBOUNDED));
        memcpy(insert_steps(pattern, pattern->count, length), item, length * sizeof *item);
    }
    if (length > 0 && most == UNBOUNDED)
        add_step(pattern, OP_JUMP, -(int)length - 1);
    free(item);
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

/* The C library knows classes and ranges, and one set alone costs it little. */
static void add_set(struct scan *scan, const char *start)
{
    struct step *step = add_step(scan->pattern, OP_BYTE, 0);
    char set[MAX_LENGTH + 1], reason[128];
    regex_t regex;

    snprintf(set, sizeof set, "%.*s", (int)(scan->next - start), start);

    int failure = regcomp(&regex, set, REG_ICASE | REG_NOSUB);

    if (failure) {
        regerror(failure, &regex, reason, sizeof reason);
        refuse_pattern(scan->pattern, "%s", reason);
    }
    for (int byte = ' '; byte <= '~'; byte++)
        if (regexec(&regex, (char[]){ (char)byte, '\0' }, 0, NULL, 0) == 0)
            add_byte(step, byte);
    regfree(&regex);
}

static bool take_anchor(struct scan *scan, bool is_first)
{
    if (!take_escape(scan, "<>bB`'") && !(is_first && take(scan, "^")) &&
        !(*scan->next == '$' && ends_branch(scan->next + 1) && take(scan, "$")))
        return false;

    char sign = scan->next[-1];

    add_step(scan->pattern, OP_ANCHOR, sign == '`' ? '^' : sign == '\'' ? '$' : sign);
    return true;
}

static void scan_alternatives(struct scan *scan);

static void scan_group(struct scan *scan)
{
    unsigned number = ++scan->groups;

    if (++scan->depth > MAX_DEPTH)
        refuse_pattern(scan->pattern, "groups are nested more than %d deep", MAX_DEPTH);
    if (number <= MAX_REFERENCE)
        add_step(scan->pattern, OP_SAVE, 2 * (int)number);
    scan_alternatives(scan);
    if (!take(scan, "\\)"))
        refuse_pattern(scan->pattern, "\\( has no \\)");
    if (number <= MAX_REFERENCE) {
        add_step(scan->pattern, OP_SAVE, 2 * (int)number + 1);
        scan->closed |= 1u << number;
    }
    scan->depth--;
}

static void add_reference(struct scan *scan, int number)
{
    if (!(scan->closed >> number & 1))
        refuse_pattern(scan->pattern, "\\%d refers to no group that has ended", number);
    add_step(scan->pattern, OP_REFERENCE, number);
    scan->pattern->has_reference = true;
}

/* With no operand, as after an anchor, a repeat's sign stands for itself. */
static void scan_literal(struct scan *scan)
{
    if (take(scan, "\\{"))
        refuse_pattern(scan->pattern, "\\{ follows nothing that can be repeated");
    if (take(scan, "\\") && !*scan->next)
        refuse_pattern(scan->pattern, "it ends in a backslash");

    struct step *step = add_step(scan->pattern, OP_BYTE, 0);
    unsigned char byte = (unsigned char)*scan->next++;

    add_byte(step, tolower(byte));
    add_byte(step, toupper(byte));
}

static void scan_item(struct scan *scan)
{
    const char *text = scan->next;
    size_t start = scan->pattern->count;
    unsigned least, most;

    if (take(scan, "\\(")) {
        scan_group(scan);
    } else if (take(scan, "[")) {
        skip_bracket(scan);
        add_set(scan, text);
    } else if (take(scan, ".") || take_escape(scan, "wWsS")) {
        add_set(scan, text);
    } else if (take_escape(scan, "123456789")) {
        add_reference(scan, text[1] - '0');
    } else {
        scan_literal(scan);
    }
    while (take_repeat(scan, &least, &most))
        repeat(scan->pattern, start, least, most);
}

static void scan_branch(struct scan *scan)
{
    for (bool is_first = true; !ends_branch(scan->next); is_first = false)
        if (!take_anchor(scan, is_first))
            scan_item(scan);
}

/* Each branch but the last ends in a jump to the end of the next, and so on to the end of all. */
static void scan_alternatives(struct scan *scan)
{
    struct pattern *pattern = scan->pattern;

    for (size_t jump = 0;;) {
        size_t start = pattern->count;

        scan_branch(scan);

        bool has_more = take(scan, "\\|");
        int length = (int)(pattern->count - start);

        if (has_more)
            *insert_steps(pattern, start, 1) = (struct step){ OP_SPLIT, length + 2, { 0 } };
        if (jump)
            pattern->steps[jump].operand = (int)(pattern->count - jump);
        if (!has_more)
            return;
        jump = pattern->count;
        add_step(pattern, OP_JUMP, 0);
    }
}

void compile_pattern(struct pattern *pattern, const char *text)
{
    struct scan scan = { .pattern = pattern, .next = text };

    *pattern = (struct pattern){ .text = text };
    if (strlen(text) > MAX_LENGTH)
        refuse_pattern(pattern, "longer than %d bytes", MAX_LENGTH);
    scan_alternatives(&scan);
    if (*scan.next)
        refuse_pattern(pattern, "\\) closes no group");
}

void free_pattern(struct pattern *pattern)
{
    free(pattern->steps);
    free(pattern->marks);
    free(pattern->retreats);
}
