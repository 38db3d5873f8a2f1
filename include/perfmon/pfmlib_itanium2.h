/* The classic API: parameters and registers of Itanium 2. */
#ifndef PERFMON_PFMLIB_ITANIUM2_H
#define PERFMON_PFMLIB_ITANIUM2_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_ITA2_FIRST_COUNTER 4
#define PMU_ITA2_NUM_COUNTERS  4
#define PMU_ITA2_NUM_PMCS      16
#define PMU_ITA2_NUM_PMDS      18
#define PMU_ITA2_NUM_BTB       8
#define PMU_ITA2_COUNTER_WIDTH 47

#define PFMLIB_ITA2_FL_EVT_NO_QUALCHECK 0x1 /* accept it though it ignores a filter in use */

#define PFMLIB_ITA2_RR_INV          0x1 /* count outside the code range */
#define PFMLIB_ITA2_RR_NO_FINE_MODE 0x2 /* cover the code range with aligned blocks only */

/* Cache event groups, and the set of an event that is in none. */
#define PFMLIB_ITA2_EVT_NO_GRP       0
#define PFMLIB_ITA2_EVT_L1_CACHE_GRP 1
#define PFMLIB_ITA2_EVT_L2_CACHE_GRP 2
#define PFMLIB_ITA2_EVT_NO_SET       (-1)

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
        uint64_t pmc_umask : 4;
        uint64_t pmc_thres : 3;  /* threshold of events per cycle */
        uint64_t pmc_enable : 1; /* in PMC4, enables the whole PMU */
        uint64_t pmc_ism : 2;    /* instruction sets to leave out */
        uint64_t pmc_ig2 : 38;
    } pmc_ita2_counter_reg;
    /* opcode matchers */
    struct {
        uint64_t opcm_ig_ad : 1; /* ignore the code range */
        uint64_t opcm_inv : 1;   /* count outside the code range */
        uint64_t opcm_bit2 : 1;
        uint64_t opcm_mask : 27; /* opcode bits to ignore */
        uint64_t opcm_ig1 : 3;
        uint64_t opcm_match : 27; /* opcode bits to compare with */
        uint64_t opcm_b : 1;      /* this and the next three select slot types */
        uint64_t opcm_f : 1;
        uint64_t opcm_i : 1;
        uint64_t opcm_m : 1;
    } pmc8_9_ita2_reg;
    /* instruction EAR */
    struct {
        uint64_t iear_plm : 4; /* privilege levels */
        uint64_t iear_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t iear_umask : 8;
        uint64_t iear_ct : 1;  /* cache or TLB mode */
        uint64_t iear_ism : 2; /* instruction sets to leave out */
        uint64_t iear_ig4 : 48;
    } pmc10_ita2_cache_reg;
    /* instruction EAR */
    struct {
        uint64_t iear_plm : 4; /* privilege levels */
        uint64_t iear_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t iear_umask : 7;
        uint64_t iear_ct : 2;  /* cache or TLB mode */
        uint64_t iear_ism : 2; /* instruction sets to leave out */
        uint64_t iear_ig4 : 48;
    } pmc10_ita2_tlb_reg;
    /* data EAR */
    struct {
        uint64_t dear_plm : 4; /* privilege levels */
        uint64_t dear_ig1 : 2;
        uint64_t dear_pm : 1;   /* privileged monitor, for system-wide use */
        uint64_t dear_mode : 2; /* cache 0, TLB 1, ALAT 2 */
        uint64_t dear_ig2 : 7;
        uint64_t dear_umask : 4;
        uint64_t dear_ig3 : 4;
        uint64_t dear_ism : 2; /* instruction sets to leave out */
        uint64_t dear_ig4 : 38;
    } pmc11_ita2_reg;
    /* branch trace buffer */
    struct {
        uint64_t btbc_plm : 4; /* privilege levels */
        uint64_t btbc_ig1 : 2;
        uint64_t btbc_pm : 1; /* privileged monitor, for system-wide use */
        uint64_t btbc_ds : 1;
        uint64_t btbc_tm : 2;  /* filter on taken or not */
        uint64_t btbc_ptm : 2; /* filter on the target's prediction */
        uint64_t btbc_ppm : 2; /* filter on the path's prediction */
        uint64_t btbc_brt : 2; /* filter on the branch type */
        uint64_t btbc_ig2 : 48;
    } pmc12_ita2_reg;
    /* data range control */
    struct {
        uint64_t darc_ig1 : 3;
        uint64_t darc_cfg_dbrp0 : 2;
        uint64_t darc_ig2 : 6;
        uint64_t darc_cfg_dbrp1 : 2;
        uint64_t darc_ig3 : 6;
        uint64_t darc_cfg_dbrp2 : 2;
        uint64_t darc_ig4 : 6;
        uint64_t darc_cfg_dbrp3 : 2;
        uint64_t darc_ig5 : 16;
        uint64_t darc_ena_dbrp0 : 1;
        uint64_t darc_ena_dbrp1 : 1;
        uint64_t darc_ena_dbrp2 : 1;
        uint64_t darc_ena_dbrp3 : 1;
        uint64_t darc_ig6 : 15;
    } pmc13_ita2_reg;
    /* code range control */
    struct {
        uint64_t iarc_ig1 : 1;
        uint64_t iarc_ibrp0 : 1;
        uint64_t iarc_ig2 : 2;
        uint64_t iarc_ibrp1 : 1;
        uint64_t iarc_ig3 : 2;
        uint64_t iarc_ibrp2 : 1;
        uint64_t iarc_ig4 : 2;
        uint64_t iarc_ibrp3 : 1;
        uint64_t iarc_ig5 : 2;
        uint64_t iarc_fine : 1; /* fine mode */
        uint64_t iarc_ig6 : 50;
    } pmc14_ita2_reg;
    /* a clear bit attaches a channel to its opcode matcher */
    struct {
        uint64_t opcmc_ibrp0_pmc8 : 1;
        uint64_t opcmc_ibrp1_pmc9 : 1;
        uint64_t opcmc_ibrp2_pmc8 : 1;
        uint64_t opcmc_ibrp3_pmc9 : 1;
        uint64_t opcmc_ig1 : 60;
    } pmc15_ita2_reg;
#endif
} pfm_ita2_pmc_reg_t;

/* A data register (PMD), with a view for each kind. */
typedef union {
    uint64_t pmd_val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t pmd_count : 47;
        uint64_t pmd_sxt47 : 17; /* sign extension */
    } pmd_ita2_counter_reg;
    /* instruction EAR: address */
    struct {
        uint64_t iear_stat : 2;
        uint64_t iear_ig1 : 3;
        uint64_t iear_iaddr : 59; /* cache line address, without its low five bits */
    } pmd0_ita2_reg;
    /* instruction EAR: latency */
    struct {
        uint64_t iear_latency : 12;
        uint64_t iear_overflow : 1;
        uint64_t iear_ig1 : 51;
    } pmd1_ita2_reg;
    /* data EAR: data address */
    struct {
        uint64_t dear_daddr;
    } pmd2_ita2_reg;
    /* data EAR: latency */
    struct {
        uint64_t dear_latency : 13;
        uint64_t dear_overflow : 1;
        uint64_t dear_stat : 2;
        uint64_t dear_ig1 : 48;
    } pmd3_ita2_reg;
    /* branch trace entry */
    struct {
        uint64_t btb_b : 1;  /* a branch, not a target */
        uint64_t btb_mp : 1; /* mispredicted */
        uint64_t btb_slot : 2;
        uint64_t btb_addr : 60; /* bundle address, without its low four bits */
    } pmd8_15_ita2_reg;
    /* branch trace entry when btbc_ds is set */
    struct {
        uint64_t btb_b : 1;  /* a branch, not a target */
        uint64_t btb_mp : 1; /* mispredicted */
        uint64_t btb_slot : 2;
        uint64_t btb_loaddr : 37;
        uint64_t btb_pred : 20;
        uint64_t btb_hiaddr : 3;
    } pmd8_15_ds_ita2_reg;
    /* branch trace index */
    struct {
        uint64_t btbi_bbi : 3;  /* next entry to be written */
        uint64_t btbi_full : 1; /* the buffer has wrapped */
        uint64_t btbi_pmd8ext_b1 : 1;
        uint64_t btbi_pmd8ext_bruflush : 1;
        uint64_t btbi_pmd8ext_ig : 2;
        uint64_t btbi_pmd9ext_b1 : 1;
        uint64_t btbi_pmd9ext_bruflush : 1;
        uint64_t btbi_pmd9ext_ig : 2;
        uint64_t btbi_pmd10ext_b1 : 1;
        uint64_t btbi_pmd10ext_bruflush : 1;
        uint64_t btbi_pmd10ext_ig : 2;
        uint64_t btbi_pmd11ext_b1 : 1;
        uint64_t btbi_pmd11ext_bruflush : 1;
        uint64_t btbi_pmd11ext_ig : 2;
        uint64_t btbi_pmd12ext_b1 : 1;
        uint64_t btbi_pmd12ext_bruflush : 1;
        uint64_t btbi_pmd12ext_ig : 2;
        uint64_t btbi_pmd13ext_b1 : 1;
        uint64_t btbi_pmd13ext_bruflush : 1;
        uint64_t btbi_pmd13ext_ig : 2;
        uint64_t btbi_pmd14ext_b1 : 1;
        uint64_t btbi_pmd14ext_bruflush : 1;
        uint64_t btbi_pmd14ext_ig : 2;
        uint64_t btbi_pmd15ext_b1 : 1;
        uint64_t btbi_pmd15ext_bruflush : 1;
        uint64_t btbi_pmd15ext_ig : 2;
        uint64_t btbi_ignored : 28;
    } pmd16_ita2_reg;
    /* data EAR: instruction address */
    struct {
        uint64_t dear_slot : 2;
        uint64_t dear_bn : 1;     /* which bundle of the pair */
        uint64_t dear_vl : 1;     /* valid */
        uint64_t dear_iaddr : 60; /* bundle address, without its low four bits */
    } pmd17_ita2_reg;
#endif
} pfm_ita2_pmd_reg_t;

/* The instruction sets to count. */
typedef enum {
    PFMLIB_ITA2_ISM_BOTH = 0,
    PFMLIB_ITA2_ISM_IA32 = 1,
    PFMLIB_ITA2_ISM_IA64 = 2
} pfmlib_ita2_ism_t;

typedef struct {
    unsigned int flags; /* PFMLIB_ITA2_FL_EVT_* */
    unsigned int thres; /* count cycles with more than this many events; 0 counts the events */
    pfmlib_ita2_ism_t ism;
} pfmlib_ita2_counter_t;

/* An opcode matcher, which filters all counters. */
typedef struct {
    unsigned char opcm_used;
    uint64_t pmc_val; /* mask, match and slot types, in their register positions */
} pfmlib_ita2_opcm_t;

/* The branch trace buffer. */
typedef struct {
    unsigned char btb_used;
    unsigned char btb_ds;  /* record prediction details */
    unsigned char btb_tm;  /* keep branches: 1 not taken, 2 taken, 3 both */
    unsigned char btb_ptm; /* keep targets: 1 mispredicted, 2 predicted, 3 both */
    unsigned char btb_ppm; /* keep paths: 1 mispredicted, 2 predicted, 3 both */
    unsigned char btb_brt; /* keep 0 all, 1 IP-relative, 2 returns, 3 other indirect branches */
    unsigned int btb_plm;  /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
} pfmlib_ita2_btb_t;

typedef enum {
    PFMLIB_ITA2_EAR_CACHE_MODE = 0,
    PFMLIB_ITA2_EAR_TLB_MODE = 1,
    PFMLIB_ITA2_EAR_ALAT_MODE = 2
} pfmlib_ita2_ear_mode_t;

/* An event address register (EAR), which samples misses. */
typedef struct {
    unsigned char ear_used;
    pfmlib_ita2_ear_mode_t ear_mode;
    pfmlib_ita2_ism_t ear_ism;
    unsigned int ear_plm; /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    uint64_t ear_umask;   /* latency threshold or TLB levels, by mode */
} pfmlib_ita2_ear_t;

typedef struct {
    unsigned int rr_plm; /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    uint64_t rr_start;
    uint64_t rr_end; /* first address past the range */
} pfmlib_ita2_input_rr_desc_t;

/* The hardware covers a range with aligned blocks, so it may match more than was asked. */
typedef struct {
    uint64_t rr_soff; /* bytes by which the cover starts early */
    uint64_t rr_eoff; /* bytes by which it ends late */
} pfmlib_ita2_output_rr_desc_t;

/* Address ranges, which filter all counters. Code limits are multiples of 16. */
typedef struct {
    unsigned int rr_flags;                    /* PFMLIB_ITA2_RR_* */
    pfmlib_ita2_input_rr_desc_t rr_limits[4]; /* a range from 0 to 0 ends the list */
    unsigned char rr_used;
} pfmlib_ita2_input_rr_t;

typedef struct {
    unsigned int rr_nbr_used;                 /* entries of rr_br in use */
    pfmlib_ita2_output_rr_desc_t rr_infos[4]; /* by range */
    pfmlib_reg_t rr_br[8];                    /* debug registers to write */
} pfmlib_ita2_output_rr_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_ita2_counter_t pfp_ita2_counters[PMU_ITA2_NUM_COUNTERS]; /* by event */
    uint64_t pfp_ita2_flags;                                        /* no effect */
    pfmlib_ita2_opcm_t pfp_ita2_pmc8;                               /* first opcode matcher */
    pfmlib_ita2_opcm_t pfp_ita2_pmc9;                               /* second opcode matcher */
    pfmlib_ita2_ear_t pfp_ita2_iear;
    pfmlib_ita2_ear_t pfp_ita2_dear;
    pfmlib_ita2_btb_t pfp_ita2_btb;
    pfmlib_ita2_input_rr_t pfp_ita2_drange; /* data ranges */
    pfmlib_ita2_input_rr_t pfp_ita2_irange; /* code ranges */
    uint64_t reserved[1];
} pfmlib_ita2_input_param_t;

/* The model output of pfm_dispatch_events(). */
typedef struct {
    pfmlib_ita2_output_rr_t pfp_ita2_drange; /* data ranges */
    pfmlib_ita2_output_rr_t pfp_ita2_irange; /* code ranges */
    uint64_t reserved[6];
} pfmlib_ita2_output_param_t;

/*
 * Queries take a descriptor of this PMU, whichever PMU is selected. The predicates return 1 or 0,
 * and 0 for a bad descriptor.
 */
int pfm_ita2_is_ear(unsigned int event);
int pfm_ita2_is_dear(unsigned int event);
int pfm_ita2_is_dear_tlb(unsigned int event);
int pfm_ita2_is_dear_cache(unsigned int event);
int pfm_ita2_is_dear_alat(unsigned int event);
int pfm_ita2_is_iear(unsigned int event);
int pfm_ita2_is_iear_tlb(unsigned int event);
int pfm_ita2_is_iear_cache(unsigned int event);
int pfm_ita2_is_btb(unsigned int event);

/* Whether the event obeys opcode matchers, code ranges and data ranges. */
int pfm_ita2_support_opcm(unsigned int event);
int pfm_ita2_support_iarr(unsigned int event);
int pfm_ita2_support_darr(unsigned int event);

/* These give PFMLIB_ERR_INVAL for a bad descriptor or a null pointer. */
int pfm_ita2_get_ear_mode(unsigned int event, pfmlib_ita2_ear_mode_t *mode);
int pfm_ita2_get_event_maxincr(unsigned int event, unsigned int *most_per_cycle);
int pfm_ita2_get_event_umask(unsigned int event, unsigned long *umask);
int pfm_ita2_get_event_group(unsigned int event, int *group);
int pfm_ita2_get_event_set(unsigned int event, int *set);

/* 1 if a dispatch put its code ranges in fine mode, else 0. */
int pfm_ita2_irange_is_fine(pfmlib_output_param_t *output,
                            pfmlib_ita2_output_param_t *model_output);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
