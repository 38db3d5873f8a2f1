/* Which PMU a command works on, and with which options. */
#ifndef CMD_CHOICE_H
#define CMD_CHOICE_H

#include "cli.h"
#include "event_list.h"

#include <perfmon/pfmx_host.h>
#include <perfmon/pfmx_request.h>

/* What the command line asks for. Zero it, and give cli_parse the groups that the command takes. */
struct pmu_request {
    const char *name;                /* of --pmu; NULL for the host */
    const char *cpuid_file;          /* of --cpuid: stands in for the host */
    struct pfmx_options options;     /* of its target, only what options have set */
    const struct pfmx_match *forced; /* if set, the PMU is settled and `name` only labels it */
    bool has_target, has_smt, has_rules, has_watchdog;
    uint32_t fixed; /* if options.target.has_fixed_counters: numbered from 0 */
};

struct cli_group cpuid_group(struct pmu_request *request);  /* --cpuid alone */
struct cli_group pmu_group(struct pmu_request *request);    /* --pmu, --cpuid */
struct cli_group target_group(struct pmu_request *request); /* --smt, --reserve, --levels, ... */
struct cli_group unit_group(struct pmu_request *request);   /* --lbr, --code-range, ... */

/* A usage error if --cpuid and the file of events, which may be NULL, are both standard input. */
void check_input_usage(const struct pmu_request *request, const char *event_file);

/* The option that turns on one enum pfmx_unit; NULL if there is no such unit. */
const char *unit_name(unsigned bit);

/* What JSON and Python call an enum pfmx_pmu_kind. */
const char *kind_name(unsigned kind);

struct pmu_choice {
    const struct pfmx_pmu *pmu;
    struct pfmx_options options; /* the detected target, with the request's options over it */
    struct pfmx_pmu_info info;
    struct pfmx_match match;
};

struct pmu_candidates {
    struct pmu_choice choices[PFMX_MAX_REQUEST_PMUS];
    size_t count;
    size_t unit_count; /* the processor's units outside the cores, which follow those */
    bool coexist;      /* one processor has them all, as its core types */
};

/*
 * Find the PMUs that --pmu names, or the host's, or those of --cpuid. A fallback gets a note on
 * standard error. On failure this prints the refusal, as JSON if `json`, and returns false.
 */
bool find_candidates(const struct pmu_request *request, bool json, struct pmu_candidates *found);

/* The first `count` of them, as the library takes them. */
void list_parts(const struct pmu_candidates *pmus, size_t count, struct pfmx_part *parts);

/* Refuse options that do not suit the PMU. */
bool check_options(const struct pmu_choice *choice, bool json);

/* As find_candidates, but it refuses several PMUs, and checks the options. */
bool choose_with_units(const struct pmu_request *request, bool json, struct pmu_candidates *found);

/* The same for the classic commands. LIBPFM_FORCE_PMU counts, and that API gets the core PMU. */
bool choose_classic_pmu(const struct pmu_request *request, bool json, struct pmu_candidates *found);

/* Whether that made it the classic API's, which offers no unit and not every core PMU. */
bool is_classic_pmu(const struct pmu_choice *choice);

/* The first line of both classic commands. */
void print_classic_model(const struct pmu_choice *choice);

/* Say that the user must choose. `events` may be NULL. Returns false. */
bool refuse_several(const struct pmu_candidates *found, const struct event_list *events, bool json);

#endif
