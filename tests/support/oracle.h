/*
 * Counter assignment by brute force. It states the hardware's rules and the events' facts anew,
 * from the vendors' data, and uses nothing of the library: not even its tables.
 */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include <perfmon/pfmx.h>

#define ORACLE_MAX_EVENTS 12

enum sample_trait {
    TAKEN_ALONE = 1 << 0, /* Intel: no other event may use a general counter */
    USES_PEBS = 1 << 1,   /* Intel: it needs PEBS_ENABLE */
    MERGED = 1 << 2,      /* Zen: it also takes the next counter */
    L1_SET = 1 << 3,      /* Itanium: `set` is one of the L1 cache's event sets */
    L2_SET = 1 << 4,
    VARIANT = 1 << 5, /* Itanium: the unit mask in its selector picks its variant */
    CANCELS = 1 << 6,
    DEAR_CACHE = 1 << 7, /* it sets the D-EAR to this mode, with `umask` */
    DEAR_TLB = 1 << 8,
    TRACES = 1 << 9,
    NEEDS_HELPER = 1 << 10, /* Golden Cove: 0x8203 must count beside it */
    HELPER = 1 << 11,       /* it is that 0x8203 */
    REFERENCE = 1 << 12,    /* architectural reference cycles: on counter 18, if there is one */
    EARLY_SIDE_0 = 1 << 13, /* NetBurst: early parts count it only on side 0 */
    CHAIN = 1 << 14,        /* Arm: it counts the overflows of the event before it */
    IN_KERNEL = 1 << 15     /* it counts there, where a helper at user level is of no use */
};

/* What NetBurst's events mark micro-ops with. */
enum mark {
    UOP_TYPE = 1 << 0,
    TAG_0 = 1 << 1,
    TAG_1 = 1 << 2,
    MOB_REPLAY = 1 << 3,
    SPLIT_LOAD = 1 << 4,
    SPLIT_STORE = 1 << 5
};

/* An event that requests are drawn from. */
struct sample {
    const char *text;
    uint32_t counters; /* with SMT off */
    unsigned traits;
    /* Intel: the shared MSRs that can hold `value`. NetBurst: its ESCR on each side. */
    uint8_t pmcs[4], pmc_count;
    uint8_t set, umask;
    uint8_t marks, counts; /* enum mark; it needs any one of those that it counts */
    uint64_t value;        /* NetBurst: its replay metric */
};

struct trial;

struct model {
    const char *pmu;
    const struct sample *samples;
    unsigned sample_count;
    uint32_t counters;     /* with SMT on */
    uint32_t smt_counters; /* those that turning SMT off adds */
    uint32_t fixed;
    unsigned pmc_limit;  /* PMCs are numbered below this */
    unsigned max_events; /* in a request */
    const struct rules *rules;
};

/* One request. */
struct trial {
    const struct model *model;
    struct pfmx_options options;
    unsigned count;
    const struct sample *events[ORACLE_MAX_EVENTS];

    /* The answer. */
    unsigned total; /* `count`, and a helper if one has been added to `events` */
    unsigned counters[ORACLE_MAX_EVENTS];
};

/* Each may be NULL. */
struct rules {
    unsigned (*control)(unsigned counter); /* its PMC, if that has another number */
    bool (*allow_set)(const struct trial *trial);
    /* Whether the first `placed` events can stay where they are. */
    bool (*allow_places)(const struct trial *trial, unsigned placed);
};

enum verdict {
    FITS,
    CONFLICTS,
    LACKS_COMPANION
};

extern const struct rules oracle_plain, oracle_intel, oracle_nehalem, oracle_architectural,
    oracle_netburst, oracle_zen, oracle_arm, oracle_apple, oracle_itanium2, oracle_montecito;
extern const struct model oracle_models[];
extern const size_t oracle_model_count;

/* Whether each counting event has its marker, and each CHAIN an event to follow. */
bool oracle_has_companions(const struct trial *trial);

/* Find the first legal assignment in event order. */
enum verdict oracle_assign(struct trial *trial);

bool oracle_has_pmc(const struct trial *trial, unsigned pmc);

#endif
