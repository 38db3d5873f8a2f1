/* Telling the user why a request is refused. */
#ifndef CMD_REFUSAL_H
#define CMD_REFUSAL_H

#include "event_list.h"

struct refusal {
    const struct pfmx_error *error;
    bool json;
    /* The rest is optional. */
    const struct pfmx_pmu *pmu;
    const char *pmu_name; /* as typed, if no PMU has that name */
    const char *name;     /* what may be a mistyped event, if there is no list */
    /*
     * The error's offset and culprits count from event `first` of this list, as if the events had
     * commas between them. An error with no culprits gets the list's own origin.
     */
    const struct event_list *list;
    size_t first;
};

/*
 * Print one JSON object on standard output, or else the message on standard error with the faulty
 * part marked. Returns EXIT_REFUSED.
 */
int print_refusal(const struct refusal *refusal);

/* Fill in an error that the command itself found. Returns false. */
bool set_error(struct pfmx_error *error, enum pfmx_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The error for a NUL byte in text. Returns false. */
bool refuse_nul(struct pfmx_error *error);

#endif
