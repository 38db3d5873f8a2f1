/* What pfmx doctor finds. doctor_examine.c asks the machine, and doctor.c prints the answers. */
#ifndef CMD_PFMX_DOCTOR_H
#define CMD_PFMX_DOCTOR_H

#include <perfmon/pfmx_perf_event.h>

enum {
    INTERFACE_PERF_EVENT,
    INTERFACE_PERFMON2,
    INTERFACE_COUNT
};

struct interface {
    const char *name;
    bool built, works;
    char version[80];  /* empty if none was found */
    char reason[2048]; /* what it allows, or why it does not work */
};

#define MAX_STEPS 6

struct diagnosis {
    struct pfmx_cpu cpu;
    struct pfmx_match matches[PFMX_MAX_MATCHES];
    size_t match_count;
    struct interface interfaces[INTERFACE_COUNT];
    struct pfmx_perf_event_info perf_event; /* all zero without that backend */
    struct pfmx_error refusal;              /* why that backend does not work */
    bool can_count;
    const char *steps[MAX_STEPS]; /* what to do next */
    size_t step_count;
};

/* *diagnosis must start out zeroed. */
void examine_machine(struct diagnosis *diagnosis);

struct json;
void json_diagnosis(struct json *json, const char *key, const struct diagnosis *diagnosis);

#endif
