/* An encoded request: what its forms share, and its JSON. */
#ifndef CMD_PFMX_RESULT_H
#define CMD_PFMX_RESULT_H

#include "../json.h"
#include "../request.h"

/* What a request has on one of its PMUs. */
struct result {
    const struct request *request;
    size_t part;
    const struct pmu_choice *choice;
    const struct pfmx_config *config;
};

static inline struct result result_of(const struct request *request, size_t part)
{
    return (struct result){ request, part, &request->pmus->choices[part],
                            &request->parsed.configs[part] };
}

/* Whether a part is outside the cores. */
static inline bool is_unit(const struct request *request, size_t part)
{
    return request->pmus->choices[part].info.kind != PFMX_PMU_CORE;
}

/* Whether nothing is assigned, because each event is a counter of its own, as on IBM Z. */
static inline bool events_are_counters(const struct pfmx_pmu_info *info)
{
    return info->kind == PFMX_PMU_CORE && !(info->general | info->fixed);
}

static inline bool runs_freely(const struct pfmx_pmu_info *info)
{
    return info->kind == PFMX_PMU_FREE_RUNNING || info->kind == PFMX_PMU_ENERGY;
}

/* Types of a perf_event_attr. */
#define HARDWARE_TYPE 0
#define SOFTWARE_TYPE 1

/* Whether it is a software event, or one of perf's own. */
static inline bool needs_no_pmu(const struct pfmx_encoding *encoding)
{
    return !encoding->counters && (!encoding->perf.valid || encoding->perf.type == SOFTWARE_TYPE);
}

/* Whether a PMD is a byte of the top-down register. */
static inline bool is_field(const struct pfmx_config *config, unsigned pmd)
{
    return pmd < config->event_count && config->events[pmd].counter == PFMX_NONE &&
           config->pmds[pmd].number != PFMX_NONE;
}

/* False for a PMD that stands for no register, or for an earlier one's. */
bool is_listed_pmd(const struct pfmx_config *config, unsigned pmd);

/* A member's canonical spelling, valid until the next call. */
const char *result_name(const struct request *request, const struct pfmx_member *member);

/* Write the object of "pfmx encode --json": alone, or as an element of an array. */
void result_json(struct json *json, const struct request *request);

/* The key "unit", for what is not of the answer's own PMU. */
void result_json_unit(struct json *json, const struct request *request, size_t part);

#endif
