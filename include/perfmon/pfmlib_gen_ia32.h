/* The classic API: parameters and registers of Intel's architectural PMU. */
#ifndef PERFMON_PFMLIB_GEN_IA32_H
#define PERFMON_PFMLIB_GEN_IA32_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_GEN_IA32_MAX_COUNTERS  512
#define PMU_GEN_IA32_COUNTER_WIDTH 32

#define PFM_GEN_IA32_SEL_INV    0x1 /* count cycles below the threshold */
#define PFM_GEN_IA32_SEL_EDGE   0x2 /* count each time the condition becomes true */
#define PFM_GEN_IA32_SEL_ANYTHR 0x4 /* count both threads of the core */

/* An event select register. */
typedef union {
    unsigned long long val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        unsigned long sel_event_select : 8; /* event code */
        unsigned long sel_unit_mask : 8;
        unsigned long sel_usr : 1;      /* count at levels 1 to 3 */
        unsigned long sel_os : 1;       /* count at level 0 */
        unsigned long sel_edge : 1;     /* count each time the condition becomes true */
        unsigned long sel_pc : 1;       /* pin control */
        unsigned long sel_int : 1;      /* interrupt on overflow */
        unsigned long sel_any : 1;      /* count both threads of the core */
        unsigned long sel_en : 1;       /* enable */
        unsigned long sel_inv : 1;      /* count cycles below the threshold */
        unsigned long sel_cnt_mask : 8; /* threshold of events per cycle */
        unsigned long sel_res2 : 32;
    } perfevtsel;
#endif
} pfm_gen_ia32_sel_reg_t;

typedef struct {
    unsigned long cnt_mask; /* count cycles with at least this many events; 0 counts the events */
    unsigned int flags;     /* PFM_GEN_IA32_SEL_* */
} pfmlib_gen_ia32_counter_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_gen_ia32_counter_t pfp_gen_ia32_counters[PMU_GEN_IA32_MAX_COUNTERS]; /* by event */
    uint64_t reserved[4];
} pfmlib_gen_ia32_input_param_t;

/* The model output of pfm_dispatch_events(); nothing is written to it. */
typedef struct {
    uint64_t reserved[8];
} pfmlib_gen_ia32_output_param_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
