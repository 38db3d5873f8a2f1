/* Assertions on requests to the running fake machine. A failure names the machine and the events.
 */
#ifndef TESTS_PERF_EVENT_REQUESTS_H
#define TESTS_PERF_EVENT_REQUESTS_H

#include "perf_event/fake.h"
#include "support/expect.h"

#include <perfmon/pfmx_perf_event.h>

enum {
    SYSTEM_WIDE = PFMX_PERF_EVENT_SYSTEM_WIDE,
    INHERIT = PFMX_PERF_EVENT_INHERIT,
    ON_EXEC = PFMX_PERF_EVENT_ON_EXEC,
    MULTIPLEX = PFMX_PERF_EVENT_MULTIPLEX
};

/* A request with its PMU by name. */
struct ask {
    const char *events, *pmu;
    unsigned flags, levels;
    int target;
    uint64_t period, frequency, sample_type;
};

struct pfmx_perf_event_context expect_open(struct ask ask);

/*
 * This also checks that the context stays as it was, that no descriptor stays open, and that
 * `error` may be NULL. `cause` is the errno that goes with PFMX_E_SYSTEM.
 */
struct pfmx_error expect_refused(struct ask ask, enum pfmx_status status, int cause,
                                 const char *words);

struct refused_row {
    const char *machine;
    struct ask ask;
    enum pfmx_status status;
    int cause;
    const char *words;
};

/* Boot each row's machine, and expect its refusal there. */
void expect_each_refused(const struct refused_row *rows, size_t count);

#endif
