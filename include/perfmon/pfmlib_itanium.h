/* The classic API: parameters and registers of the first Itanium. */
#ifndef PERFMON_PFMLIB_ITANIUM_H
#define PERFMON_PFMLIB_ITANIUM_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_ITA_FIRST_COUNTER 4
#define PMU_ITA_NUM_COUNTERS  4
#define PMU_ITA_NUM_PMCS      14
#define PMU_ITA_NUM_PMDS      18
#define PMU_ITA_NUM_BTB       8
#define PMU_ITA_COUNTER_WIDTH 32

#define PFMLIB_ITA_FL_EVT_NO_QUALCHECK 0x1 /* accept it though it ignores a filter in use */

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
        uint64_t pmc_es : 7; /* event code */
        uint64_t pmc_ig2 : 1;
        uint64_t pmc_umask : 4;
        uint64_t pmc_thres : 3; /* threshold of events per cycle */
        uint64_t pmc_ig3 : 1;
        uint64_t pmc_ism : 2; /* instruction sets to leave out */
        uint64_t pmc_ig4 : 38;
    } pmc_ita_count_reg;
    /* opcode matchers */
    struct {
        uint64_t ignored1 : 3;
        uint64_t mask : 27; /* opcode bits to ignore */
        uint64_t ignored2 : 3;
        uint64_t match : 27; /* opcode bits to compare with */
        uint64_t b : 1;      /* this and the next three select slot types */
        uint64_t f : 1;
        uint64_t i : 1;
        uint64_t m : 1;
    } pmc8_9_ita_reg;
    /* instruction EAR */
    struct {
        uint64_t iear_plm : 4; /* privilege levels */
        uint64_t iear_ig1 : 2;
        uint64_t iear_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t iear_tlb : 1; /* TLB mode, not cache mode */
        uint64_t iear_ig2 : 8;
        uint64_t iear_umask : 4;
        uint64_t iear_ig3 : 4;
        uint64_t iear_ism : 2; /* instruction sets to leave out */
        uint64_t iear_ig4 : 38;
    } pmc10_ita_reg;
    /* data EAR */
    struct {
        uint64_t dear_plm : 4; /* privilege levels */
        uint64_t dear_ig1 : 2;
        uint64_t dear_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t dear_tlb : 1; /* TLB mode, not cache mode */
        uint64_t dear_ig2 : 8;
        uint64_t dear_umask : 4;
        uint64_t dear_ig3 : 4;
        uint64_t dear_ism : 2; /* instruction sets to leave out */
        uint64_t dear_ig4 : 2;
        uint64_t dear_pt : 1; /* ignore the data range */
        uint64_t dear_ig5 : 35;
    } pmc11_ita_reg;
    /* branch trace buffer */
    struct {
        uint64_t btbc_plm : 4; /* privilege levels */
        uint64_t btbc_ig1 : 2;
        uint64_t btbc_pm : 1; /* privileged monitor, for system-wide use */
        uint64_t btbc_tar : 1;
        uint64_t btbc_tm : 2;  /* filter on taken or not */
        uint64_t btbc_ptm : 2; /* filter on the target's prediction */
        uint64_t btbc_ppm : 2; /* filter on the path's prediction */
        uint64_t btbc_bpt : 1;
        uint64_t btbc_bac : 1;
        uint64_t btbc_ig2 : 48;
    } pmc12_ita_reg;
    /* code range control */
    struct {
        uint64_t irange_ta : 1; /* tag all instructions, whatever the range */
        uint64_t irange_ig : 63;
    } pmc13_ita_reg;
#endif
} pfm_ita_pmc_reg_t;

/* A data register (PMD), with a view for each kind. */
typedef union {
    uint64_t pmd_val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t pmd_count : 32;
        uint64_t pmd_sxt32 : 32; /* sign extension */
    } pmd_ita_counter_reg;
    /* instruction EAR: address */
    struct {
        uint64_t iear_v : 1; /* valid */
        uint64_t iear_tlb : 1;
        uint64_t iear_ig1 : 3;
        uint64_t iear_icla : 59; /* cache line address, without its low five bits */
    } pmd0_ita_reg;
    /* instruction EAR: latency */
    struct {
        uint64_t iear_lat : 12;
        uint64_t iear_ig1 : 52;
    } pmd1_ita_reg;
    /* data EAR: data address */
    struct {
        uint64_t dear_daddr;
    } pmd2_ita_reg;
    /* data EAR: latency */
    struct {
        uint64_t dear_latency : 12;
        uint64_t dear_ig1 : 50;
        uint64_t dear_level : 2;
    } pmd3_ita_reg;
    /* branch trace entry */
    struct {
        uint64_t btb_b : 1;  /* a branch, not a target */
        uint64_t btb_mp : 1; /* mispredicted */
        uint64_t btb_slot : 2;
        uint64_t btb_addr : 60; /* bundle address, without its low four bits */
    } pmd8_15_ita_reg;
    /* branch trace index */
    struct {
        uint64_t btbi_bbi : 3;  /* next entry to be written */
        uint64_t btbi_full : 1; /* the buffer has wrapped */
        uint64_t btbi_ignored : 60;
    } pmd16_ita_reg;
    /* data EAR: instruction address */
    struct {
        uint64_t dear_vl : 1; /* valid */
        uint64_t dear_ig1 : 1;
        uint64_t dear_slot : 2;
        uint64_t dear_iaddr : 60; /* bundle address, without its low four bits */
    } pmd17_ita_reg;
#endif
} pfm_ita_pmd_reg_t;

/* The instruction sets to count. */
typedef enum {
    PFMLIB_ITA_ISM_BOTH = 0,
    PFMLIB_ITA_ISM_IA32 = 1,
    PFMLIB_ITA_ISM_IA64 = 2
} pfmlib_ita_ism_t;

typedef struct {
    unsigned int flags; /* PFMLIB_ITA_FL_EVT_* */
    unsigned int thres; /* count cycles with more than this many events; 0 counts the events */
    pfmlib_ita_ism_t ism;
} pfmlib_ita_counter_t;

/* An opcode matcher, which filters all counters. */
typedef struct {
    unsigned char opcm_used;
    uint64_t pmc_val; /* mask, match and slot types, in their register positions */
} pfmlib_ita_opcm_t;

/* The branch trace buffer. */
typedef struct {
    unsigned char btb_used;
    unsigned char btb_tar; /* keep branches that the target address registers predicted */
    unsigned char btb_tac; /* keep branches that the target address cache predicted */
    unsigned char btb_bac; /* keep branches that the branch address corrector predicted */
    unsigned char btb_tm;  /* keep branches: 1 not taken, 2 taken, 3 both */
    unsigned char btb_ptm; /* keep targets: 1 mispredicted, 2 predicted, 3 both */
    unsigned char btb_ppm; /* keep paths: 1 mispredicted, 2 predicted, 3 both */
    unsigned int btb_plm;  /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
} pfmlib_ita_btb_t;

typedef enum {
    PFMLIB_ITA_EAR_CACHE_MODE = 0,
    PFMLIB_ITA_EAR_TLB_MODE = 1
} pfmlib_ita_ear_mode_t;

/* An event address register (EAR), which samples misses. */
typedef struct {
    unsigned char ear_used;
    pfmlib_ita_ear_mode_t ear_mode;
    pfmlib_ita_ism_t ear_ism;
    unsigned int ear_plm; /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    uint64_t ear_umask;   /* latency threshold or TLB levels, by mode */
} pfmlib_ita_ear_t;

typedef struct {
    unsigned int rr_flags; /* no effect */
    unsigned int rr_plm;   /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    uint64_t rr_start;
    uint64_t rr_end; /* first address past the range */
} pfmlib_ita_input_rr_desc_t;

/* The hardware covers a range with aligned blocks, so it may match more than was asked. */
typedef struct {
    uint64_t rr_soff; /* bytes by which the cover starts early */
    uint64_t rr_eoff; /* bytes by which it ends late */
} pfmlib_ita_output_rr_desc_t;

/* Address ranges, which filter all counters. Code limits are multiples of 16. */
typedef struct {
    unsigned char rr_used;
    unsigned int rr_flags;                   /* no effect */
    unsigned int rr_nbr_used;                /* no effect */
    pfmlib_ita_input_rr_desc_t rr_limits[4]; /* a range from 0 to 0 ends the list */
} pfmlib_ita_input_rr_t;

typedef struct {
    unsigned int rr_nbr_used;                /* entries of rr_br in use */
    pfmlib_ita_output_rr_desc_t rr_infos[4]; /* by range */
    pfmlib_reg_t rr_br[8];                   /* debug registers to write */
} pfmlib_ita_output_rr_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_ita_counter_t pfp_ita_counters[PMU_ITA_NUM_COUNTERS]; /* by event */
    uint64_t pfp_ita_flags;                                      /* no effect */
    pfmlib_ita_opcm_t pfp_ita_pmc8;                              /* first opcode matcher */
    pfmlib_ita_opcm_t pfp_ita_pmc9;                              /* second opcode matcher */
    pfmlib_ita_ear_t pfp_ita_iear;
    pfmlib_ita_ear_t pfp_ita_dear;
    pfmlib_ita_btb_t pfp_ita_btb;
    pfmlib_ita_input_rr_t pfp_ita_drange; /* data ranges */
    pfmlib_ita_input_rr_t pfp_ita_irange; /* code ranges */
    uint64_t reserved[1];
} pfmlib_ita_input_param_t;

/* The model output of pfm_dispatch_events(). */
typedef struct {
    pfmlib_ita_output_rr_t pfp_ita_drange; /* data ranges */
    pfmlib_ita_output_rr_t pfp_ita_irange; /* code ranges */
    uint64_t reserved[6];
} pfmlib_ita_output_param_t;

/*
 * Queries take a descriptor of this PMU, whichever PMU is selected. The predicates return 1 or 0,
 * and 0 for a bad descriptor.
 */
int pfm_ita_is_ear(unsigned int event);
int pfm_ita_is_dear(unsigned int event);
int pfm_ita_is_dear_tlb(unsigned int event);
int pfm_ita_is_dear_cache(unsigned int event);
int pfm_ita_is_iear(unsigned int event);
int pfm_ita_is_iear_tlb(unsigned int event);
int pfm_ita_is_iear_cache(unsigned int event);
int pfm_ita_is_btb(unsigned int event);

/* Whether the event obeys opcode matchers, code ranges and data ranges. */
int pfm_ita_support_opcm(unsigned int event);
int pfm_ita_support_iarr(unsigned int event);
int pfm_ita_support_darr(unsigned int event);

/* These give PFMLIB_ERR_INVAL for a bad descriptor or a null pointer. */
int pfm_ita_get_ear_mode(unsigned int event, pfmlib_ita_ear_mode_t *mode);
int pfm_ita_get_event_maxincr(unsigned int event, unsigned int *most_per_cycle);
int pfm_ita_get_event_umask(unsigned int event, unsigned long *umask);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
