/* The two forms in which pfmx decode prints its answer. */
#ifndef CMD_PFMX_DECODED_H
#define CMD_PFMX_DECODED_H

#include "../choice.h"
#include "../json.h"

#include <perfmon/pfmx_decode.h>

struct decoded {
    const struct pmu_choice *choice;
    bool is_routed; /* to a unit of the PMU that the user chose */
    struct pfmx_decoding decoding;
};

/* The names of a match, and of a counter's `raw`. Valid until the next call of either. */
const char *spell_match(const struct decoded *decoded, const struct pfmx_event *event);
const char *spell_raw(const struct decoded *decoded, const struct pfmx_event *event);

/*
 * How many of a counter's matches stand for the whole answer: all of a lone counter's, or else the
 * best one; none unless every bit is explained.
 */
unsigned sure_matches(const struct decoded *decoded, unsigned counter);

/* The first match of a lone value, if that is exact; else NULL. Valid until the next call. */
const char *decoded_best(const struct decoded *decoded);

/* Add the answer's keys to an object that the caller has opened. */
void decoded_json(struct json *json, const struct decoded *decoded);

/*
 * The events of each counter, then a diagram of each register with a line for each field. With
 * `brief`, only registers that have unexplained bits are drawn.
 */
void decoded_text(const struct decoded *decoded, bool brief);

#endif
