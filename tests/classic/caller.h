/* Plays a program that uses the classic API. A failure names the PMU and the events. */
#ifndef TESTS_CLASSIC_CALLER_H
#define TESTS_CLASSIC_CALLER_H

#include "support/expect.h"

#include <perfmon/pfmlib.h>
#include <perfmon/pfmlib_amd64.h>
#include <perfmon/pfmlib_core.h>
#include <perfmon/pfmlib_coreduo.h>
#include <perfmon/pfmlib_gen_ia32.h>
#include <perfmon/pfmlib_i386_p6.h>
#include <perfmon/pfmlib_intel_atom.h>
#include <perfmon/pfmlib_intel_nhm.h>
#include <perfmon/pfmlib_itanium.h>
#include <perfmon/pfmlib_itanium2.h>
#include <perfmon/pfmlib_montecito.h>
#include <perfmon/pfmx_host.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define BOTH_LEVELS (PFM_PLM0 | PFM_PLM3)

/* Model input, such as MODEL(core, .pfp_core_pebs.pebs_used = 1). */
#define MODEL(model, ...) (&(pfmlib_##model##_input_param_t){ __VA_ARGS__ })
/* The same with only the events' parameters: COUNTERS(core, { .cnt_mask = 2 }). */
#define COUNTERS(model, ...) MODEL(model, .pfp_##model##_counters = { __VA_ARGS__ })

struct dispatch_row {
    const char *pmu;    /* a value of LIBPFM_FORCE_PMU; NULL keeps the PMU that is selected */
    const char *events; /* separated by spaces; NAME@9 has a level mask of its own */
    void *model_input;
    void *model_output;
    unsigned plm; /* 0 for PFM_PLM3 */
    unsigned flags;
    const char *unavailable; /* such as "0 4-6" */

    /* Each is checked unless it is NULL. */
    const char *want;      /* a status as status_name gives it, or a program_row's `want` */
    const char *addresses; /* ADDRESS/ALTERNATE of each PMC, then "|" and those of each PMD */
    const char *log;       /* the verbose lines */
};

/* Put the library as it is in a new process whose environment has no LIBPFM_ variable. */
void restart_library(void);
void use_pmu(const char *forced);
/* Select the one PMU that detection gives a processor. */
void use_cpu(struct pfmx_cpu cpu);

/* By the manual: all but the PMUs of Apple, POWER, RISC-V and IBM Z. */
bool is_in_classic_api(const struct pfmx_pmu *pmu);

pfmlib_event_t event_named(const char *text);
unsigned descriptor_named(const char *name);
/* The result is static, and lasts until the next call. */
pfmlib_input_param_t *input_of(const struct dispatch_row *row);

/*
 * This also checks that the input stays as it was, that a refusal leaves the output alone and that
 * a success zeroes the rest of it. The result is static.
 */
pfmlib_output_param_t *expect_dispatch(const struct dispatch_row *row);

#define EXPECT_DISPATCHES(rows)                                                                    \
    FOR_EACH_ROW(row, rows)                                                                        \
    expect_dispatch(row)

/* "SUCCESS", or an error's name without PFMLIB_ERR_. */
const char *status_name(int status);
void expect_text(const char *what, const char *got, const char *want);
void expect_set(const char *what, const pfmlib_regmask_t *got, const char *want);
/* The selected PMU's three sets of registers, and their counts. */
void expect_registers(const char *what, const char *counters, const char *pmcs, const char *pmds);

/* The full name of an event, or the status of the call that failed. The text is static. */
const char *full_name(pfmlib_event_t event);
const char *name_from(pfm_err_t (*getter)(pfmlib_event_t *));

/* Collect what is written to standard output or error. The text is static. */
void start_capture(FILE *stream);
const char *end_capture(void);

#endif
