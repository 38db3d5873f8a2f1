/* The drop-in's calls, as its tests make them. */
#ifndef TESTS_PFM4_CALLS_H
#define TESTS_PFM4_CALLS_H

#include "support/testing.h"

#include "pfm4/pfm4.h"

#define USER_AND_KERNEL (PFM_PLM0 | PFM_PLM3)

struct encoded {
    pfm_err_t status;
    int index, count, cpu;
    uint64_t codes[3];
    struct perf_event_attr attr;
    char fstr[2048];
};

struct encoded encode(const char *text, pfm_os_t os);

/* Start afresh with one variable set, unless its value is NULL, on a machine with this CPU id. */
void restart(const char *variable, const char *value, const struct pfmx_cpu *cpu, const char *root);

/* The same with one PMU forced, on a machine with no files. */
void force(const char *pmu);

#endif
