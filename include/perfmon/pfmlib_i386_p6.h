/* The classic API: parameters and registers of Intel P6, from Pentium Pro to Pentium M. */
#ifndef PERFMON_PFMLIB_I386_P6_H
#define PERFMON_PFMLIB_I386_P6_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_I386_P6_NUM_COUNTERS  2
#define PMU_I386_P6_NUM_PERFSEL   2
#define PMU_I386_P6_NUM_PERFCTR   2
#define PMU_I386_P6_COUNTER_WIDTH 32

#define PFM_I386_P6_SEL_INV  0x1 /* count cycles below the threshold */
#define PFM_I386_P6_SEL_EDGE 0x2 /* count each time the condition becomes true */

/* An event select register. */
typedef union {
    unsigned long val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        unsigned long sel_event_mask : 8; /* event code */
        unsigned long sel_unit_mask : 8;
        unsigned long sel_usr : 1;  /* count at levels 1 to 3 */
        unsigned long sel_os : 1;   /* count at level 0 */
        unsigned long sel_edge : 1; /* count each time the condition becomes true */
        unsigned long sel_pc : 1;   /* pin control */
        unsigned long sel_int : 1;  /* interrupt on overflow */
        unsigned long sel_res1 : 1;
        unsigned long sel_en : 1;       /* enable */
        unsigned long sel_inv : 1;      /* count cycles below the threshold */
        unsigned long sel_cnt_mask : 8; /* threshold of events per cycle */
    } perfsel;
#endif
} pfm_i386_p6_sel_reg_t;

/* A counter. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        unsigned long ctr_count : 32;
        unsigned long ctr_res1 : 32;
    } perfctr;
#endif
} pfm_i386_p6_ctr_reg_t;

typedef enum {
    PFM_I386_P6_CNT_MASK_0 = 0,
    PFM_I386_P6_CNT_MASK_1 = 1,
    PFM_I386_P6_CNT_MASK_2 = 2,
    PFM_I386_P6_CNT_MASK_3 = 3
} pfm_i386_p6_cnt_mask_t;

typedef struct {
    pfm_i386_p6_cnt_mask_t cnt_mask; /* threshold of events per cycle, up to 255 */
    unsigned int flags;              /* PFM_I386_P6_SEL_* */
} pfmlib_i386_p6_counter_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_i386_p6_counter_t pfp_i386_p6_counters[PMU_I386_P6_NUM_COUNTERS]; /* by event */
    uint64_t reserved[4];
} pfmlib_i386_p6_input_param_t;

/* The model output of pfm_dispatch_events(); nothing is written to it. */
typedef struct {
    uint64_t reserved[8];
} pfmlib_i386_p6_output_param_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
