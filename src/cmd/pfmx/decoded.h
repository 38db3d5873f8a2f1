/* A decoded value, and the two forms in which pfmx decode prints it. */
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

/* As pfmx_decode_next, over these PMUs and their units. `decoded->choice` is set in any case. */
enum pfmx_status decode_value(const struct pmu_candidates *pmus, const char *text,
                              struct pfmx_value *value, struct decoded *decoded,
                              struct pfmx_error *error);

/* "alike" or "parts"; NULL for a counter whose matches are not such kin. */
const char *kin_name(const struct pfmx_decoded_counter *counter);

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
