/* Printing one encoded set. */
#ifndef CMD_PFMX_RESULT_H
#define CMD_PFMX_RESULT_H

#include "../choice.h"
#include "../json.h"

struct result {
    const struct pmu_choice *choice;
    const struct pfmx_event *events; /* the caller's: none for those that pfmx added */
    const struct pfmx_config *config;
};

/* The canonical spelling of an event of the configuration. One that pfmx added goes by its code. */
void result_event_name(const struct result *result, unsigned index, char name[PFMX_MAX_TEXT + 1]);

/* Write the object of "pfmx encode --json": alone, as an element of an array, or under `key`. */
void result_json(struct json *json, const char *key, const struct result *result);

/* Print the tables of events and registers. */
void result_table(const struct result *result);

#endif
