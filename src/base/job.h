/* One set of resolved events on its way to registers: what the steps and the families share. */
#ifndef PFMX_BASE_JOB_H
#define PFMX_BASE_JOB_H

#include "base/target.h"

#define NO_EVENT  0xff
#define MAX_ADDED 2 /* events that a set may lack: slots, and load latency's helper */

/* Which of host and guest an event is confined to. */
enum {
    ONLY_GUEST = 1,
    ONLY_HOST = 2
};

/* Events with these flags take no counter. */
#define COUNTERLESS_FLAGS                                                                          \
    (IS_SOFTWARE | IS_TOOL | IS_FIELD | IS_FORWARDED | IS_OWN_COUNTER | IS_BY_FIRMWARE)

/* Whether an event is just this code, on a counter. */
static inline bool counts_code(const struct pfmx_pmu *pmu, const struct resolved *event,
                               uint64_t code)
{
    return (event->select & pmu->config_bits) == code && !(event->flags & COUNTERLESS_FLAGS);
}

struct job {
    struct target target;
    struct resolved *events; /* with room for those that are added, up to PFMX_MAX_EVENTS */
    unsigned count;

    /* The rest is set by pfmx_fit. */
    unsigned total;                   /* `count`, and the events that it adds after those */
    uint64_t flags;                   /* of all the events */
    uint32_t counted;                 /* the events that have counters */
    uint32_t placed;                  /* the events that have placements */
    uint32_t usable;                  /* the counters that the units leave */
    uint8_t blamed_event, blamed_pmc; /* after a fault; NO_EVENT and NO_PMC if unknown */
    uint8_t blamed_field;             /* a modifier after FAULT_FILTER_CONFLICT; else a wire */
    struct solution solution;
    uint8_t needed_by[MAX_ADDED];   /* of the events that it adds, from the first of those */
    uint8_t order[PFMX_MAX_EVENTS]; /* under Linux's rules: the events, leader first */
    uint32_t bare_roles;            /* bit n: the PMDs of role n are not output */
    struct ledger ledger;
};

static inline enum fault blame_event(struct job *job, unsigned event, enum fault fault)
{
    job->blamed_event = (uint8_t)event;
    return fault;
}

static inline unsigned control_of(const struct job *job, unsigned event)
{
    return pmd_row(job->target.pmu, job->solution.counters[event])->pmd.control;
}

/* The placement that an event was given, or NULL if it has none. */
static inline const struct placement *placement_taken(const struct job *job, unsigned event)
{
    const struct resolved *resolved = &job->events[event];

    return job->placed & BIT(event)
               ? &pfmx_placements[resolved->placements + job->solution.placements[event]]
               : NULL;
}

/* The events of a unit that count in the same box as this one, or like it in every box. */
uint32_t pfmx_same_box(const struct job *job, unsigned event);

/* Those of some placements that touch nothing unavailable or reserved, as a set of indexes. */
unsigned pfmx_open_placements(const struct job *job, unsigned first, unsigned count);

/* Refuse the set if a register that it needs is unavailable. NO_PMC is none. */
enum fault pfmx_require(struct job *job, unsigned pmc);

/* Claim bits of a register whatever the assignment. The solver honours the claim. */
enum fault pfmx_claim(struct job *job, unsigned pmc, uint64_t mask, uint64_t value);

/* The same for all of the register that has a role. */
enum fault pfmx_claim_role(struct job *job, enum role role, uint64_t value);

/* The claim on that register, or NULL. */
const struct claim *pfmx_role_claim(const struct job *job, enum role role);

/* A register with no number and no address. */
static inline void describe_unnumbered(const struct pfmx_pmu *pmu, const char *name, uint64_t value,
                                       struct pfmx_register *restrict out)
{
    /* Member by member: GCC would build a compound literal on the stack, and then copy it. */
    __builtin_memset(&out->box, 0, sizeof *out - offsetof(struct pfmx_register, box));
    out->value = value;
    out->name = name;
    out->number = out->address = PFMX_NONE;
    out->unit = pmu;
    out->box = PFMX_EVERY_BOX;
}

static inline void describe_register(const struct target *target, const struct register_row *row,
                                     unsigned number, uint64_t value,
                                     struct pfmx_register *restrict out)
{
    describe_unnumbered(target->pmu, pfmx_names + row->name, value, out);
    out->number = number;
    out->address = row->address[target->v6];
    out->space = row->space;
}

static inline void describe_global(const struct pfmx_pmu *pmu, const struct enable_row *row,
                                   uint64_t value, struct pfmx_register *restrict out)
{
    describe_unnumbered(pmu, pfmx_names + row->name, value, out);
    out->address = row->address;
    out->space = row->space;
    out->clears = row->clears;
}

/* Append a PMC to the output. */
void pfmx_output_pmc(const struct job *job, unsigned number, uint64_t value,
                     struct pfmx_config *config);

/* Append a PMD, to be started from 0. */
struct pfmx_register *pfmx_output_pmd(const struct job *job, unsigned number,
                                      struct pfmx_config *config);

/* Append the select register of each event that is on one of these counters, in event order. */
void pfmx_output_selects(const struct job *job, uint32_t counters, struct pfmx_config *config);

/* Append each claimed register, as the OR of its claims, with its PMDs, in the table's order. */
void pfmx_output_claims(const struct job *job, struct pfmx_config *config);

#endif
