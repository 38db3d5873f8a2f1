/* The classic API: parameters and registers of Intel Nehalem and Westmere. */
#ifndef PERFMON_PFMLIB_INTEL_NHM_H
#define PERFMON_PFMLIB_INTEL_NHM_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_NHM_NUM_COUNTERS 16

#define PFM_NHM_SEL_INV     0x1 /* count cycles below the threshold */
#define PFM_NHM_SEL_EDGE    0x2 /* count each time the condition becomes true */
#define PFM_NHM_SEL_ANYTHR  0x4 /* count both threads of the core */
#define PFM_NHM_SEL_OCC_RST 0x8 /* uncore only: reset the queue occupancy counter */

/* Kinds of branch, for lbr_filter. */
#define PFM_NHM_LBR_JCC           0x4
#define PFM_NHM_LBR_NEAR_REL_CALL 0x8
#define PFM_NHM_LBR_NEAR_IND_CALL 0x10
#define PFM_NHM_LBR_NEAR_RET      0x20
#define PFM_NHM_LBR_NEAR_IND_JMP  0x40
#define PFM_NHM_LBR_NEAR_REL_JMP  0x80
#define PFM_NHM_LBR_FAR_BRANCH    0x100
#define PFM_NHM_LBR_ALL           0x1fc

/* An event select register. */
typedef union {
    unsigned long long val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        unsigned long sel_event : 8; /* event code */
        unsigned long sel_umask : 8;
        unsigned long sel_usr : 1;      /* count at levels 1 to 3 */
        unsigned long sel_os : 1;       /* count at level 0 */
        unsigned long sel_edge : 1;     /* count each time the condition becomes true */
        unsigned long sel_pc : 1;       /* pin control */
        unsigned long sel_int : 1;      /* interrupt on overflow */
        unsigned long sel_anythr : 1;   /* count both threads of the core */
        unsigned long sel_en : 1;       /* enable */
        unsigned long sel_inv : 1;      /* count cycles below the threshold */
        unsigned long sel_cnt_mask : 8; /* threshold of events per cycle */
        unsigned long sel_res2 : 32;
    } perfevtsel;
    /* uncore event select */
    struct {
        unsigned long usel_event : 8;
        unsigned long usel_umask : 8;
        unsigned long usel_res1 : 1;
        unsigned long usel_occ : 1;  /* reset the queue occupancy counter */
        unsigned long usel_edge : 1; /* count each time the condition becomes true */
        unsigned long usel_res2 : 1;
        unsigned long usel_int : 1; /* interrupt on overflow */
        unsigned long usel_res3 : 1;
        unsigned long usel_en : 1;       /* enable */
        unsigned long usel_inv : 1;      /* count cycles below the threshold */
        unsigned long usel_cnt_mask : 8; /* threshold of events per cycle */
        unsigned long usel_res4 : 32;
    } unc_perfevtsel;
    /* a set bit keeps that kind of branch out of the record */
    struct {
        unsigned long cpl_eq0 : 1;  /* branches at level 0 */
        unsigned long cpl_neq0 : 1; /* branches at levels 1 to 3 */
        unsigned long jcc : 1;      /* conditional branches */
        unsigned long near_rel_call : 1;
        unsigned long near_ind_call : 1;
        unsigned long near_ret : 1;
        unsigned long near_ind_jmp : 1;
        unsigned long near_rel_jmp : 1;
        unsigned long far_branch : 1;
        unsigned long reserved1 : 23;
        unsigned long reserved2 : 32;
    } lbr_select;
#endif
} pfm_nhm_sel_reg_t;

typedef struct {
    unsigned long cnt_mask; /* count cycles with at least this many events; 0 counts the events */
    unsigned int flags;     /* PFM_NHM_SEL_* */
} pfmlib_nhm_counter_t;

typedef struct {
    unsigned int lbr_used;   /* non-zero records the last branches */
    unsigned int lbr_plm;    /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    unsigned int lbr_filter; /* PFM_NHM_LBR_* kinds to leave out */
} pfmlib_nhm_lbr_t;

typedef struct {
    unsigned int pebs_used;    /* non-zero turns precise sampling on */
    unsigned int ld_lat_thres; /* load latency threshold in cycles, 3 to 65535; 0 for none */
} pfmlib_nhm_pebs_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_nhm_counter_t pfp_nhm_counters[PMU_NHM_NUM_COUNTERS]; /* by event */
    pfmlib_nhm_pebs_t pfp_nhm_pebs;
    pfmlib_nhm_lbr_t pfp_nhm_lbr;
    uint64_t reserved[4];
} pfmlib_nhm_input_param_t;

/* These two return 1 or 0, or PFMLIB_ERR_INVAL for a bad argument. */
int pfm_nhm_is_pebs(pfmlib_event_t *event);
int pfm_nhm_is_uncore(pfmlib_event_t *event);

/* libpfm4's archive uses this name inside. */
#define pfm_nhm_data_src_desc pfm3_nhm_data_src_desc

/* Describe the data source (0 to 15) of a load latency sample. The caller frees *text. */
int pfm_nhm_data_src_desc(unsigned int source, char **text);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
