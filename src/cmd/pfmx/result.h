/* Printing an encoded request. */
#ifndef CMD_PFMX_RESULT_H
#define CMD_PFMX_RESULT_H

#include "../json.h"
#include "../request.h"

/* Write the object of "pfmx encode --json": alone, or as an element of an array. */
void result_json(struct json *json, const struct request *request);

/* The key "unit", for what is not of the answer's own PMU. */
void result_json_unit(struct json *json, const struct request *request, size_t part);

/* Print the tables of events and registers, for each PMU that has any. */
void result_table(const struct request *request);

/* The line that starts those of one PMU. */
void result_heading(const struct pmu_choice *choice);

#endif
