/* What it takes to check pfmx's codes against a machine, as `pfmx verify` does. */
#ifndef PERFMON_PFMX_VERIFY_H
#define PERFMON_PFMX_VERIFY_H

#include <perfmon/pfmx_perf_event.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* From the tables. These are pure, like the functions of pfmx.h. */

enum pfmx_work {
    PFMX_WORK_INSTRUCTIONS,
    PFMX_WORK_BRANCHES,       /* conditional ones that are taken, at least */
    PFMX_WORK_MISPREDICTIONS, /* of conditional branches, at least */
    PFMX_WORK_LOADS,          /* of integers, at least */
    PFMX_WORK_STORES,         /* likewise */
    PFMX_WORK_FLOPS           /* scalar additions of doubles, at least */
};

enum pfmx_work_trait {
    PFMX_WORK_SPECULATIVE = 1 << 0, /* it also counts work that never retires */
    PFMX_WORK_IF_LISTED = 1 << 1    /* the core may lack it, unless the kernel's events/ has it */
};

/* The event that counts such work, or NULL if the PMU has none. `traits` may be NULL. */
const char *pfmx_work_event(const struct pfmx_pmu *pmu, enum pfmx_work work, unsigned *traits);

/*
 * The PMU's names that are also generic or cache events of Linux, in turn; NULL after the last.
 * *type and *config get the numbers with which a perf_event_attr leaves the code to the kernel.
 */
const char *pfmx_generic_at(const struct pfmx_pmu *pmu, size_t index, uint32_t *type,
                            uint64_t *config);

/* From the kernel. These belong to the perf_event backend, and fail as its other calls do. */

/* A file of a PMU's events/ folder. */
struct pfmx_perf_event_name {
    uint64_t config, config1, config2; /* its terms, placed as the files in format/ say */
    uint32_t scale;
    bool understood; /* if not, as with a term that awaits a value, those four mean nothing */
    char name[256];
    char terms[256]; /* the file's text; empty if it cannot be read */
    uint32_t reserved_words[8];
};

/* List the source's events/ folder, which may be missing. Release *names with free(). */
enum pfmx_status pfmx_perf_event_names(const struct pfmx_perf_event_source *source,
                                       struct pfmx_perf_event_name **names, size_t *count,
                                       struct pfmx_error *error);

/*
 * Count `count` attrs of `size` bytes each as one group while the calling thread runs `work`, which
 * may be NULL. Meanwhile the thread stays on the source's CPUs; PFMX_E_PMU if it may run on none of
 * them. Only each count's `value`, `enabled` and `running` are set, and are as the kernel gave
 * them.
 */
enum pfmx_status pfmx_perf_event_trial(const struct pfmx_perf_event_source *source,
                                       const struct perf_event_attr *attrs, size_t size,
                                       size_t count, void (*work)(void),
                                       struct pfmx_perf_event_count *counts,
                                       struct pfmx_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
