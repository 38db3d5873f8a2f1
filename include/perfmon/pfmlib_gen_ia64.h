/* The classic API: registers of the architected IA-64 PMU, which has no model parameters. */
#ifndef PERFMON_PFMLIB_GEN_IA64_H
#define PERFMON_PFMLIB_GEN_IA64_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_GEN_IA64_FIRST_COUNTER 4
#define PMU_GEN_IA64_NUM_COUNTERS  4
#define PMU_GEN_IA64_NUM_PMCS      8
#define PMU_GEN_IA64_NUM_PMDS      4

/* A control register (PMC), with a view for each kind. */
typedef union {
    uint64_t pmc_val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t pmc_plm : 4; /* privilege levels */
        uint64_t pmc_ev : 1;  /* external visibility */
        uint64_t pmc_oi : 1;  /* interrupt on overflow */
        uint64_t pmc_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t pmc_ig1 : 1;
        uint64_t pmc_es : 8; /* event code */
        uint64_t pmc_ig2 : 48;
    } pmc_gen_count_reg;
#endif
} pfm_gen_ia64_pmc_reg_t;

typedef struct {
    uint64_t pmd_val;
} pfm_gen_ia64_pmd_reg_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
