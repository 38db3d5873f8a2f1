/* Telling the user why a request is refused. */
#ifndef CMD_REFUSAL_H
#define CMD_REFUSAL_H

#include "event_list.h"
#include "json.h"

struct refusal {
    const struct pfmx_error *error;
    bool json;
    /* The rest is optional. */
    const struct pfmx_pmu *pmu;
    const char *pmu_name;          /* as typed, if no PMU has that name */
    const char *name;              /* what may be a mistyped event, if there is no list */
    const struct event_list *list; /* the error's offset and the culprits count in its text */
    const struct pfmx_span *culprits;
    size_t culprit_count;
    struct origin origin;               /* where the fault is, if there is no list */
    const struct pfmx_request *request; /* its parts have all had their turn at the event */
};

/*
 * Print one JSON object on standard output, or else the message on standard error with the faulty
 * part marked. Returns EXIT_REFUSED.
 */
int print_refusal(const struct refusal *refusal);

/* Add that object's keys to one that the caller has opened. */
void add_refusal(struct json *json, const struct refusal *refusal);

#endif
