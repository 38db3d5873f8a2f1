/*
 * POSIX basic regular expressions with GNU's additions, in any case. regcomp and regexec can take
 * time and memory without bound, so a pattern becomes a small program that is run here.
 */
#ifndef CMD_SHOWEVTINFO_PATTERN_H
#define CMD_SHOWEVTINFO_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_REFERENCE 9

enum operation {
    OP_BYTE,      /* takes a byte of `bytes` */
    OP_SPLIT,     /* goes on with the next step, and failing that as OP_JUMP */
    OP_JUMP,      /* by `operand` steps */
    OP_ANCHOR,    /* `operand` is one of ^ $ < > b B */
    OP_SAVE,      /* notes where group `operand` / 2 starts or, if that is odd, ends */
    OP_REFERENCE, /* takes the text of group `operand` */
};

struct step {
    enum operation operation;
    int operand;
    uint64_t bytes[2]; /* names are ASCII */
};

struct pattern {
    const char *text;
    struct step *steps;
    size_t count, capacity;
    bool has_reference;

    /* What matching keeps between names. */
    uint64_t work;
    uint32_t round, *marks;
    struct retreat *retreats;
    size_t mark_count, retreat_count, retreat_capacity;
};

/* Both exit as on wrong usage if the pattern is malformed or past a limit. */
void compile_pattern(struct pattern *pattern, const char *text);
bool pattern_matches(struct pattern *pattern, const char *name);

void free_pattern(struct pattern *pattern);

_Noreturn void refuse_pattern(const struct pattern *pattern, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
