/*
 * Decoding guesses and checks. match.c proposes events from the bits of a select, and
 * check.c runs each through the encoder; the events that set most of the given bits, and no
 * others, are the matches. No rule of the hardware is therefore written a second time, backwards.
 */
#ifndef PFMX_DECODE_DECODE_H
#define PFMX_DECODE_DECODE_H

#include <perfmon/pfmx_decode.h>

#include "base/job.h"
#include "core/parse.h"

#define NOT_GIVEN 0xffu

/* Of what was typed, a match finds config1 by itself, and a period is no part of a register. */
#define NOT_CARRIED_OVER                                                                           \
    (EXTRA_MODIFIERS | BIT64(MOD_LATENCY) | BIT64(MOD_PERIOD) | BIT64(MOD_FREQ))

/* With PFMX_INPUT_PERF, the places of the two values among the registers. */
enum {
    GIVEN_CONFIG,
    GIVEN_CONFIG1
};

struct decoder {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options;
    struct target target;      /* with every counter of the model */
    uint64_t select_modifiers; /* from pfmx_select_modifiers */
    struct pfmx_decoding *out;
    struct event typed;  /* with PFMX_INPUT_PERF: the modifiers that config does not hold */
    struct span letters; /* of the group that the value is in */
    bool leads;          /* it is the first of that group */
};

struct input {
    enum pfmx_input kind;
    unsigned count;
    unsigned box; /* unless 0, 1 + the box of a unit that the text or the target names */
    bool by_msr;  /* a pair has the address of an MSR */
    struct pfmx_register registers[PFMX_MAX_DECODED];
};

/* One counter's part of the input. */
struct subject {
    const struct decoder *decoder;
    unsigned counter;  /* or PFMX_NONE */
    unsigned holder;   /* the given register that has the event's code */
    uint64_t select;   /* what it says, in the layout of a general counter's select */
    uint64_t filters;  /* of a unit's box, as in config1 */
    bool lacks_filter; /* they are unknown or of no use, so matching leaves them aside */
};

/* What an event sets of the given registers. */
struct coverage {
    unsigned bit_count;
    const char *missing;
    bool guesses; /* it sets bits in the missing register */
    unsigned count;
    struct {
        unsigned index;
        uint64_t bits;
    } registers[PFMX_MAX_EVENTS / 4]; /* one event needs at most four */
};

/* The best matches so far. All of them set the same bits. */
struct ranking {
    struct pfmx_decoded_counter *out;
    struct coverage coverage; /* of the first */
    uint32_t costs[PFMX_MAX_SPELLINGS];
};

static inline uint32_t all_counters(const struct pfmx_pmu *pmu)
{
    return pmu->general_max | pmu->fixed_max | pmu->others;
}

/* decode.c */

/* Make the decoder's target from its options. */
enum fault pfmx_aim_decoder(struct decoder *decoder);

/* One value on its way to being decoded. It must not move, for it points into itself. */
struct reading {
    struct decoder decoder;
    struct parser parser;
    struct input input;
};

/* Check the options and read the text. `group` is NULL for a lone value. `out` is not touched. */
enum fault pfmx_read_value(struct reading *reading, const struct pfmx_part *part, const char *text,
                           const struct list_item *group, bool leads, struct pfmx_decoding *out);

/* `typed` is the value within `text`, or NULL if it is all of it. */
enum pfmx_status pfmx_refuse_value(const struct reading *reading, const struct pfmx_part *part,
                                   const char *text, const struct span *typed, enum fault fault,
                                   struct pfmx_error *error);

/* input.c */

/* Whether a value starts as register=value does. */
bool pfmx_starts_pair(const char *text);

/* Read all the text at the parser's cursor. The parser's event must be the decoder's `typed`. */
enum fault pfmx_read_input(struct parser *parser, struct decoder *decoder, struct input *input);

struct pfmx_register pfmx_named_pmc(const struct target *target, unsigned pmc, uint64_t value);

/* Add a register, unless the input has it with the same value. */
enum fault pfmx_add_register(struct input *input, const struct pfmx_register *reg);

/* layout.c */

/* The index of a PMC among the given registers, or NOT_GIVEN. */
unsigned pfmx_find_given(const struct pfmx_decoding *decoding, unsigned pmc);

/* The row that has a given register's layout, or NULL. */
const struct register_row *pfmx_layout_of(const struct pfmx_pmu *pmu,
                                          const struct pfmx_decoding *decoding, unsigned index);

/* The bits of a register that say nothing of its event, such as the enable bit. */
uint64_t pfmx_bits_aside(const struct register_row *row);

/* The levels at which a select counts. */
unsigned pfmx_levels_of_select(const struct pfmx_pmu *pmu, uint64_t select);

/* The modifiers that are fields of the select, beside the event's code. Levels are among them. */
uint64_t pfmx_select_modifiers(const struct pfmx_pmu *pmu);

/* check.c */

/* The claim of a placement, which may be NULL, on a register that holds a shared value; or NULL. */
const struct claim *pfmx_shared_claim(const struct placement *placement);

/* Likewise on a register that serves one event, and so holds its code, as an ESCR does. */
const struct claim *pfmx_exclusive_claim(const struct placement *placement);

/* The value given for the shared register of a placement, if it has one and that is given. */
bool pfmx_shared_value(const struct subject *subject, const struct placement *placement,
                       uint64_t *value);

/* Fit a job of one event. Those that it needs have counters of their own, and are decoded apart. */
bool pfmx_fits_without_companions(struct job *job);

/*
 * Whether the event sets only given bits. It gains what the select cannot tell: its value for a
 * shared register, and PEBS.
 */
bool pfmx_check_match(const struct subject *subject, struct event *event,
                      struct coverage *coverage);

/* match.c */

/* Put a match in its place by its cost. True if that is the first. */
bool pfmx_rank_event(struct ranking *ranking, const struct event *event, uint32_t cost);

/* Add the named events that fit the subject to a ranking. */
void pfmx_rank_matches(const struct subject *subject, struct ranking *ranking);

/* The subject as an event given by number; false if there is none. */
bool pfmx_match_raw(const struct subject *subject, struct event *event, struct coverage *coverage);

/* unit.c */

/* As pfmx_check_match. The event gains its box, and the fewest modifiers that it needs. */
bool pfmx_check_unit_match(const struct subject *subject, struct event *event,
                           struct coverage *coverage);

uint64_t pfmx_unit_bits_aside(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding,
                              unsigned index);

/* Add the counters to a decoding that has its registers. */
void pfmx_decode_unit(const struct decoder *decoder);

/* As pfmx_decoded_field. */
bool pfmx_unit_field(const struct pfmx_pmu *pmu, const struct pfmx_decoding *decoding, unsigned reg,
                     unsigned index, struct pfmx_field *field);

/* wired.c, for a PMU with a wiring */

/* Whether a register of the PMU holds an event's code. */
bool pfmx_selects_events(const struct pfmx_pmu *pmu);

/* Whether a value has bits that stop a counter, if taken for the counter's own register. */
bool pfmx_has_wired_filter(const struct pfmx_pmu *pmu, uint64_t value);

uint64_t pfmx_wired_bits_aside(const struct pfmx_pmu *pmu, unsigned pmc);

/* Add the counters to a decoding that has its registers. */
void pfmx_decode_wired(const struct decoder *decoder);

/* counters.c */

/* Add a counter that has no matches yet. */
struct ranking pfmx_start_counter(struct pfmx_decoding *out, unsigned counter, unsigned source);

/* Decode registers whose names, numbers and values are set. */
void pfmx_run_decoder(struct decoder *decoder, enum pfmx_input input,
                      const struct pfmx_register *registers, unsigned count);

#endif
