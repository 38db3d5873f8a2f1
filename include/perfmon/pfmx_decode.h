/*
 * Register values back to events. The rules at the top of pfmx.h hold here too.
 *
 * A match is an event that the encoder turns into the given values, when it is put on the given
 * counter and shared register. Enable and interrupt bits, and IBS's period, are left aside.
 * So are the bits of POWER's registers that every event sets, or that depend on the whole set.
 * On a unit outside the cores, the filters of the box count too, and IBS's period is a modifier.
 */
#ifndef PERFMON_PFMX_DECODE_H
#define PERFMON_PFMX_DECODE_H

#include <perfmon/pfmx_request.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define PFMX_MAX_SPELLINGS 8  /* that are kept for one counter */
#define PFMX_MAX_DECODED   80 /* more than the control registers of any PMU */

enum pfmx_input {
    PFMX_INPUT_REGISTERS,
    PFMX_INPUT_SELECT,   /* the select of any general counter; on NetBurst any ESCR */
    PFMX_INPUT_PERF,     /* perf's config, and its config1 if that was given */
    PFMX_INPUT_SOFTWARE, /* the config of a software or tool event, which is its own match */
    PFMX_INPUT_GENERIC   /* likewise of perf's type 0, where that has no raw code, as on RISC-V */
};

/* What the matches are to a code that has no name of its own. They leave no bit of it unexplained.
 */
enum pfmx_kin {
    PFMX_KIN_NONE,
    PFMX_KIN_ALIKE, /* each counts the same under another code, as POWER's alternatives do */
    PFMX_KIN_PARTS  /* the code is their OR, and counts all of them, as on SiFive's cores */
};

struct pfmx_decoded_register {
    struct pfmx_register given; /* without number and address unless the input is registers */
    uint64_t aside;             /* the bits that matching leaves aside */
    uint64_t unexplained;       /* the other set bits that no counter's first match sets */
    uint32_t reserved_words[4];
};

struct pfmx_decoded_counter {
    unsigned counter;    /* PFMX_NONE if the input does not tell */
    unsigned source;     /* the index of the register that turns it on */
    const char *missing; /* a register that was not given, but that the event depends on; or NULL */
    bool upper_half;     /* AMD: it extends the counter below it, and has no event */
    /* If false, the matches are only the nearest: they leave the unexplained bits clear. */
    bool exact;
    bool has_raw;
    unsigned match_count, left_out;
    /* Names come first, then names with modifiers, then unions of masks. */
    struct pfmx_event matches[PFMX_MAX_SPELLINGS];
    struct pfmx_event raw; /* with has_raw: an exact match that is given by number */
    /* A unit's filter is 0 or missing, and 0 lets nothing through. No match is then exact. */
    bool counts_nothing;
    enum pfmx_kin kin; /* unless none, no match is exact, and there is `raw` */
    uint32_t reserved_words[6];
};

/* About 150 kB. Array elements past their counts are unset. */
struct pfmx_decoding {
    enum pfmx_input input;
    unsigned register_count, counter_count;
    struct pfmx_decoded_register registers[PFMX_MAX_DECODED];   /* in the order given */
    struct pfmx_decoded_counter counters[PFMX_MAX_DECODED / 2]; /* those in use */
    enum pfmx_rules rules; /* of the matches: Linux's for a precise level or term of theirs */
    uint32_t reserved_words[7];
};

/*
 * Decode one of these. That nothing matches is no error, but an invalid code of Apple's, POWER,
 * RISC-V or IBM Z is. Of `options`, only the levels and what the target lacks are used: a value may
 * come from any counter of the model.
 *
 *   0x513f24                       a select; perf's config if it has no other bits and no level
 *   r3f24, cpu/event=0x3c/u        perf's spellings, and names such as LLC-loads
 *   0x186=0x5101b7 0x1a6=0x10001   pairs, between blanks or commas. A register is known by its
 *                                  address or name; by its number if it has no address.
 *                                  An address of a unit's register tells its box.
 */
enum pfmx_status pfmx_decode(const struct pfmx_pmu *pmu, const char *text,
                             const struct pfmx_options *options, struct pfmx_decoding *decoding,
                             struct pfmx_error *error);

/* A place in a list of values. Start from a zeroed one, and change nothing in it. */
struct pfmx_value {
    struct pfmx_span typed; /* the value that was read last */
    uint32_t part;          /* the PMU that decoded or refused it */
    uint32_t group;         /* 0 for a lone value. Groups count from 1 */
    bool is_last;
    size_t item, next; /* private, as are the next two */
    uint32_t group_count, next_part;
    uint32_t reserved_words[7];
};

/*
 * Decode the next value of a list such as "{r400,r8000}:k,0x513f24". Call it until value->is_last:
 * *value moves on after a failure too, so a bad value does not hide the others. A fault in a
 * group's braces makes all the rest one bad value. A list with register=value pairs is one value.
 *
 * With several parts, as on a hybrid, a code must name one of them by a folder or a prefix. An
 * event's name without those is decoded on each part that has it, one in each call.
 * Units may follow those parts. A unit gets a value that they do not know, and that has its folder,
 * its prefix, the name of one of its events, or the addresses of its MSRs.
 */
enum pfmx_status pfmx_decode_next(const struct pfmx_part *parts, size_t part_count,
                                  const char *list, struct pfmx_value *value,
                                  struct pfmx_decoding *decoding, struct pfmx_error *error);

/*
 * As pfmx_decode, for PMCs such as pfmx_encode gives. Only their `number` and `value` are read,
 * and their `box` if the PMU is a unit with several.
 */
enum pfmx_status pfmx_decode_registers(const struct pfmx_pmu *pmu, const struct pfmx_register *pmcs,
                                       size_t count, const struct pfmx_options *options,
                                       struct pfmx_decoding *decoding, struct pfmx_error *error);

struct pfmx_field {
    const char *name;
    uint64_t bits;  /* its place in the register; they need not be adjacent */
    uint64_t value; /* those bits, packed */
    uint32_t reserved_words[4];
};

/*
 * The fields of decoding->registers[reg] in turn, from the lowest. False after the last; a
 * register that holds a single value has none.
 */
bool pfmx_decoded_field(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding,
                        unsigned reg, unsigned index, struct pfmx_field *field);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
