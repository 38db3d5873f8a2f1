/* Claims on registers, and the placements that carry them. docs/architecture.md has the model. */
#ifndef PFMX_BASE_CLAIM_H
#define PFMX_BASE_CLAIM_H

#include <perfmon/pfmx.h>

#include "base/bits.h"
#include "generated.h"

#define MAX_PLACEMENT_CLAIMS 2

/* The bits `mask` of a PMC must be those of `value`. A claim of 0 is a claim. */
struct __attribute__((packed, aligned(4))) claim {
    uint64_t mask, value;
    uint8_t pmc;
    bool exclusive; /* no other event may claim those bits, even with the same value */
};

/* One way to place an event. Its claims' values are ORed with the event's own. */
struct placement {
    uint32_t counters; /* it sits on one of these */
    uint32_t blocks;   /* no other event may use these */
    uint32_t takes;    /* unless 0, a second counter that it uses */
    uint32_t needs;    /* each of these counters must hold an event whose placement `selects` */
    uint32_t code;     /* unless 0, replaces the select's event code and unit mask */
    bool selects;
    uint8_t claim_count;
    uint64_t claimed; /* the PMCs of its claims, modulo 64, as a set */
    uint64_t valid;   /* the bits that its register takes; others can fault */
    struct claim claims[MAX_PLACEMENT_CLAIMS];
};

/* Claims that hold whatever the assignment, merged into one for each PMC. */
struct ledger {
    unsigned count;
    struct claim claims[MAX_LEDGER_CLAIMS];
};

/* Each event's counter and, if it has placements, the index of the one that it takes. */
struct solution {
    uint8_t counters[PFMX_MAX_EVENTS];
    uint8_t placements[PFMX_MAX_EVENTS];
};

/* Claims of two events agree if they are equal where their masks overlap. */
static inline bool claims_agree(struct claim a, struct claim b)
{
    uint64_t overlap = a.pmc == b.pmc ? a.mask & b.mask : 0;

    return !(overlap & (a.exclusive || b.exclusive ? UINT64_MAX : a.value ^ b.value));
}

static inline struct claim claim_of(const struct placement *placement, unsigned index,
                                    uint64_t own_value)
{
    struct claim claim = placement->claims[index];

    claim.value |= own_value;
    return claim;
}

/* The merged claim on a PMC, or NULL. */
const struct claim *pfmx_ledger_find(const struct ledger *ledger, unsigned pmc);

/* False, with the ledger unchanged, if the claim disagrees with an earlier one. */
bool pfmx_ledger_add(struct ledger *ledger, struct claim claim);

/* Whether all of a placement's claims agree with the ledger. */
bool pfmx_ledger_admits(const struct ledger *ledger, const struct placement *placement,
                        uint64_t own_value);

#endif
