/* What pfmx verify finds. verify_checks.c asks the machine, and verify.c prints the answers. */
#ifndef CMD_PFMX_VERIFY_H
#define CMD_PFMX_VERIFY_H

#include <perfmon/pfmx_verify.h>

enum check {
    CHECK_LOOP,    /* an event against known work */
    CHECK_SYSFS,   /* a name's code against the kernel's */
    CHECK_GENERIC, /* a raw code against the kernel's generic event */
    CHECK_EVENT,   /* whether an event opens and runs */
    CHECK_GROUP,   /* whether a planned group does */
    CHECK_COUNT
};

enum verdict {
    PASSED,
    SKIPPED,
    MISMATCH, /* this and the rest are failures */
    REFUSED,
    NEVER_RAN,
    VERDICT_COUNT
};

/* It owns its texts. */
struct finding {
    enum check check;
    enum verdict verdict;
    const char *work; /* of a loop */
    char *name, *detail;
    bool has_count;
    uint64_t count, least, most; /* `most` is UINT64_MAX where there is no limit */
};

struct core_report {
    const struct pfmx_perf_event_source *source;
    const char *table;
    struct finding *findings;
    size_t finding_count;
    size_t tally[CHECK_COUNT][VERDICT_COUNT];
};

struct report {
    struct pfmx_perf_event_info info;
    struct pfmx_error obstacle; /* unless its status is PFMX_OK, why nothing was checked */
    struct core_report cores[PFMX_MAX_MATCHES];
    size_t core_count;
};

/* Called before each step of a check. */
typedef void progress_function(const char *table, enum check check, size_t done, size_t total);

/* *report must start out zeroed. */
void verify_machine(struct report *report, progress_function *progress);

#endif
