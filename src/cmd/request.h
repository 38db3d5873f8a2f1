/* A user's list as the library's request, over the PMUs that the command line stands for. */
#ifndef CMD_REQUEST_H
#define CMD_REQUEST_H

#include "choice.h"
#include "event_list.h"

/* Set the first three, and zero the rest. Part n of `parsed` is choice n of `pmus`. */
struct request {
    const struct pmu_candidates *pmus;
    const struct event_list *list;
    bool json; /* the form of refusals */
    struct pfmx_request parsed;
    struct pfmx_part parts[PFMX_MAX_REQUEST_PMUS];
    bool with_units; /* the list needs the units outside the cores, so they are parts too */
    void *workspace;
    size_t size;
};

/* Empty it, with room for so many events on each PMU. */
void request_reset(struct request *request, size_t count);

/* These print their refusal, and then return false. */
bool request_parse(struct request *request);
bool request_encode(struct request *request);
bool request_refuse(const struct request *request, const struct pfmx_request_error *error);

/* The parts that have members, as bits; with no member at all, the first. */
uint32_t request_parts(const struct request *request);

/* A member as it was typed, valid until the next call. */
const char *request_typed(const struct request *request, size_t member);

void request_free(struct request *request);

#endif
