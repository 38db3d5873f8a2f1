/* The classic API: parameters and registers of Itanium 2 9000 (Montecito). */
#ifndef PERFMON_PFMLIB_MONTECITO_H
#define PERFMON_PFMLIB_MONTECITO_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_MONT_FIRST_COUNTER 4
#define PMU_MONT_NUM_COUNTERS  12
#define PMU_MONT_NUM_PMCS      27
#define PMU_MONT_NUM_PMDS      36
#define PMU_MONT_NUM_ETB       16
#define PMU_MONT_COUNTER_WIDTH 47

#define PFMLIB_MONT_FL_EVT_NO_QUALCHECK 0x1 /* accept it though it ignores a filter in use */
#define PFMLIB_MONT_FL_EVT_ALL_THRD     0x2 /* refused with PFMLIB_ERR_NOTSUPP */
#define PFMLIB_MONT_FL_EVT_ACTIVE_ONLY  0x4 /* no effect */
#define PFMLIB_MONT_FL_EVT_ALWAYS       0x8 /* no effect */

#define PFMLIB_MONT_RR_INV             0x1 /* count outside the code range */
#define PFMLIB_MONT_RR_NO_FINE_MODE    0x2 /* cover the code range with aligned blocks only */
#define PFMLIB_MONT_IRR_DEMAND_FETCH   0x4 /* fetch events see demand fetches */
#define PFMLIB_MONT_IRR_PREFETCH_MATCH 0x8 /* fetch events see prefetches */

/* Cache event groups, and the set of an event that is in none. */
#define PFMLIB_MONT_EVT_NO_GRP        0
#define PFMLIB_MONT_EVT_L1D_CACHE_GRP 1
#define PFMLIB_MONT_EVT_L2D_CACHE_GRP 2
#define PFMLIB_MONT_EVT_NO_SET        (-1)

/* How an event is charged to the core's two threads. */
#define PFMLIB_MONT_EVT_ACTIVE        0
#define PFMLIB_MONT_EVT_FLOATING      1
#define PFMLIB_MONT_EVT_CAUSAL        2
#define PFMLIB_MONT_EVT_SELF_FLOATING 3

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
        uint64_t pmc_thres : 3; /* threshold of events per cycle */
        uint64_t pmc_ig2 : 1;
        uint64_t pmc_ism : 2; /* instruction sets to leave out */
        uint64_t pmc_all : 1; /* count both threads of the core */
        uint64_t pmc_i : 1;   /* this and the next three select MESI line states */
        uint64_t pmc_s : 1;
        uint64_t pmc_e : 1;
        uint64_t pmc_m : 1;
        uint64_t pmc_res3 : 33;
    } pmc_mont_counter_reg;
    /* opcode matchers: masks */
    struct {
        uint64_t opcm_mask : 41; /* opcode bits to ignore */
        uint64_t opcm_ig1 : 7;
        uint64_t opcm_b : 1; /* this and the next three select slot types */
        uint64_t opcm_f : 1;
        uint64_t opcm_i : 1;
        uint64_t opcm_m : 1;
        uint64_t opcm_ig2 : 4;
        uint64_t opcm_inv : 1;   /* count outside the code range */
        uint64_t opcm_ig_ad : 1; /* ignore the code range */
        uint64_t opcm_ig3 : 6;
    } pmc32_34_mont_reg;
    /* opcode matchers: patterns */
    struct {
        uint64_t opcm_match : 41; /* opcode bits to compare with */
        uint64_t opcm_ig1 : 23;
    } pmc33_35_mont_reg;
    /* a clear bit attaches a channel to its opcode matcher */
    struct {
        uint64_t opcm_ch0_ig_opcm : 1;
        uint64_t opcm_ch1_ig_opcm : 1;
        uint64_t opcm_ch2_ig_opcm : 1;
        uint64_t opcm_ch3_ig_opcm : 1;
        uint64_t opcm_res : 28;
        uint64_t opcm_ig : 32;
    } pmc36_mont_reg;
    /* instruction EAR */
    struct {
        uint64_t iear_plm : 4; /* privilege levels */
        uint64_t iear_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t iear_umask : 8;
        uint64_t iear_ct : 1; /* cache or TLB mode */
        uint64_t iear_res : 2;
        uint64_t iear_ig : 48;
    } pmc37_mont_cache_reg;
    /* instruction EAR */
    struct {
        uint64_t iear_plm : 4; /* privilege levels */
        uint64_t iear_pm : 1;  /* privileged monitor, for system-wide use */
        uint64_t iear_umask : 7;
        uint64_t iear_ct : 2; /* cache or TLB mode */
        uint64_t iear_res : 50;
    } pmc37_mont_tlb_reg;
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
    } pmc40_mont_reg;
    /* IP-EAR */
    struct {
        uint64_t ipear_plm : 4; /* privilege levels */
        uint64_t ipear_ig1 : 2;
        uint64_t ipear_pm : 1; /* privileged monitor, for system-wide use */
        uint64_t ipear_ig2 : 1;
        uint64_t ipear_mode : 3;
        uint64_t ipear_delay : 8;
        uint64_t ipear_ig3 : 45;
    } pmc42_mont_reg;
    /* execution trace buffer */
    struct {
        uint64_t etbc_plm : 4; /* privilege levels */
        uint64_t etbc_res1 : 2;
        uint64_t etbc_pm : 1; /* privileged monitor, for system-wide use */
        uint64_t etbc_ds : 1;
        uint64_t etbc_tm : 2;  /* filter on taken or not */
        uint64_t etbc_ptm : 2; /* filter on the target's prediction */
        uint64_t etbc_ppm : 2; /* filter on the path's prediction */
        uint64_t etbc_brt : 2; /* filter on the branch type */
        uint64_t etbc_ig : 48;
    } pmc39_mont_reg;
    /* data range control */
    struct {
        uint64_t darc_res1 : 3;
        uint64_t darc_cfg_dtag0 : 2;
        uint64_t darc_res2 : 6;
        uint64_t darc_cfg_dtag1 : 2;
        uint64_t darc_res3 : 6;
        uint64_t darc_cfg_dtag2 : 2;
        uint64_t darc_res4 : 6;
        uint64_t darc_cfg_dtag3 : 2;
        uint64_t darc_res5 : 16;
        uint64_t darc_ena_dbrp0 : 1;
        uint64_t darc_ena_dbrp1 : 1;
        uint64_t darc_ena_dbrp2 : 1;
        uint64_t darc_ena_dbrp3 : 1;
        uint64_t darc_res6 : 15;
    } pmc41_mont_reg;
    /* code range control */
    struct {
        uint64_t iarc_res1 : 1;
        uint64_t iarc_ig_ibrp0 : 1;
        uint64_t iarc_res2 : 2;
        uint64_t iarc_ig_ibrp1 : 1;
        uint64_t iarc_res3 : 2;
        uint64_t iarc_ig_ibrp2 : 1;
        uint64_t iarc_res4 : 2;
        uint64_t iarc_ig_ibrp3 : 1;
        uint64_t iarc_res5 : 2;
        uint64_t iarc_fine : 1; /* fine mode */
        uint64_t iarc_ig6 : 50;
    } pmc38_mont_reg;
#endif
} pfm_mont_pmc_reg_t;

/* A data register (PMD), with a view for each kind. */
typedef union {
    uint64_t pmd_val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t pmd_count : 47;
        uint64_t pmd_sxt47 : 17; /* sign extension */
    } pmd_mont_counter_reg;
    /* data EAR: data address */
    struct {
        uint64_t dear_daddr;
    } pmd32_mont_reg;
    /* data EAR: latency */
    struct {
        uint64_t dear_latency : 13;
        uint64_t dear_ov : 1;
        uint64_t dear_stat : 2;
        uint64_t dear_ig : 48;
    } pmd33_mont_reg;
    /* instruction EAR: address */
    struct {
        uint64_t iear_stat : 2;
        uint64_t iear_ig : 3;
        uint64_t iear_iaddr : 59; /* cache line address, without its low five bits */
    } pmd34_mont_reg;
    /* instruction EAR: latency */
    struct {
        uint64_t iear_latency : 12;
        uint64_t iear_ov : 1;
        uint64_t iear_ig : 51;
    } pmd35_mont_reg;
    /* data EAR: instruction address */
    struct {
        uint64_t dear_slot : 2;
        uint64_t dear_bn : 1;     /* which bundle of the pair */
        uint64_t dear_vl : 1;     /* valid */
        uint64_t dear_iaddr : 60; /* bundle address, without its low four bits */
    } pmd36_mont_reg;
    /* branch trace index */
    struct {
        uint64_t etbi_ebi : 4; /* next entry to be written */
        uint64_t etbi_ig1 : 1;
        uint64_t etbi_full : 1; /* the buffer has wrapped */
        uint64_t etbi_ig2 : 58;
    } pmd38_mont_reg;
    /* four more bits of each branch trace entry */
    struct {
        uint64_t etb_pmd48ext_b1 : 1;
        uint64_t etb_pmd48ext_bruflush : 1;
        uint64_t etb_pmd48ext_res : 2;
        uint64_t etb_pmd56ext_b1 : 1;
        uint64_t etb_pmd56ext_bruflush : 1;
        uint64_t etb_pmd56ext_res : 2;
        uint64_t etb_pmd49ext_b1 : 1;
        uint64_t etb_pmd49ext_bruflush : 1;
        uint64_t etb_pmd49ext_res : 2;
        uint64_t etb_pmd57ext_b1 : 1;
        uint64_t etb_pmd57ext_bruflush : 1;
        uint64_t etb_pmd57ext_res : 2;
        uint64_t etb_pmd50ext_b1 : 1;
        uint64_t etb_pmd50ext_bruflush : 1;
        uint64_t etb_pmd50ext_res : 2;
        uint64_t etb_pmd58ext_b1 : 1;
        uint64_t etb_pmd58ext_bruflush : 1;
        uint64_t etb_pmd58ext_res : 2;
        uint64_t etb_pmd51ext_b1 : 1;
        uint64_t etb_pmd51ext_bruflush : 1;
        uint64_t etb_pmd51ext_res : 2;
        uint64_t etb_pmd59ext_b1 : 1;
        uint64_t etb_pmd59ext_bruflush : 1;
        uint64_t etb_pmd59ext_res : 2;
        uint64_t etb_pmd52ext_b1 : 1;
        uint64_t etb_pmd52ext_bruflush : 1;
        uint64_t etb_pmd52ext_res : 2;
        uint64_t etb_pmd60ext_b1 : 1;
        uint64_t etb_pmd60ext_bruflush : 1;
        uint64_t etb_pmd60ext_res : 2;
        uint64_t etb_pmd53ext_b1 : 1;
        uint64_t etb_pmd53ext_bruflush : 1;
        uint64_t etb_pmd53ext_res : 2;
        uint64_t etb_pmd61ext_b1 : 1;
        uint64_t etb_pmd61ext_bruflush : 1;
        uint64_t etb_pmd61ext_res : 2;
        uint64_t etb_pmd54ext_b1 : 1;
        uint64_t etb_pmd54ext_bruflush : 1;
        uint64_t etb_pmd54ext_res : 2;
        uint64_t etb_pmd62ext_b1 : 1;
        uint64_t etb_pmd62ext_bruflush : 1;
        uint64_t etb_pmd62ext_res : 2;
        uint64_t etb_pmd55ext_b1 : 1;
        uint64_t etb_pmd55ext_bruflush : 1;
        uint64_t etb_pmd55ext_res : 2;
        uint64_t etb_pmd63ext_b1 : 1;
        uint64_t etb_pmd63ext_bruflush : 1;
        uint64_t etb_pmd63ext_res : 2;
    } pmd39_mont_reg;
    /* four more bits of each IP-EAR entry */
    struct {
        uint64_t ipear_pmd48ext_cycles : 2;
        uint64_t ipear_pmd48ext_f : 1;
        uint64_t ipear_pmd48ext_ef : 1;
        uint64_t ipear_pmd56ext_cycles : 2;
        uint64_t ipear_pmd56ext_f : 1;
        uint64_t ipear_pmd56ext_ef : 1;
        uint64_t ipear_pmd49ext_cycles : 2;
        uint64_t ipear_pmd49ext_f : 1;
        uint64_t ipear_pmd49ext_ef : 1;
        uint64_t ipear_pmd57ext_cycles : 2;
        uint64_t ipear_pmd57ext_f : 1;
        uint64_t ipear_pmd57ext_ef : 1;
        uint64_t ipear_pmd50ext_cycles : 2;
        uint64_t ipear_pmd50ext_f : 1;
        uint64_t ipear_pmd50ext_ef : 1;
        uint64_t ipear_pmd58ext_cycles : 2;
        uint64_t ipear_pmd58ext_f : 1;
        uint64_t ipear_pmd58ext_ef : 1;
        uint64_t ipear_pmd51ext_cycles : 2;
        uint64_t ipear_pmd51ext_f : 1;
        uint64_t ipear_pmd51ext_ef : 1;
        uint64_t ipear_pmd59ext_cycles : 2;
        uint64_t ipear_pmd59ext_f : 1;
        uint64_t ipear_pmd59ext_ef : 1;
        uint64_t ipear_pmd52ext_cycles : 2;
        uint64_t ipear_pmd52ext_f : 1;
        uint64_t ipear_pmd52ext_ef : 1;
        uint64_t ipear_pmd60ext_cycles : 2;
        uint64_t ipear_pmd60ext_f : 1;
        uint64_t ipear_pmd60ext_ef : 1;
        uint64_t ipear_pmd53ext_cycles : 2;
        uint64_t ipear_pmd53ext_f : 1;
        uint64_t ipear_pmd53ext_ef : 1;
        uint64_t ipear_pmd61ext_cycles : 2;
        uint64_t ipear_pmd61ext_f : 1;
        uint64_t ipear_pmd61ext_ef : 1;
        uint64_t ipear_pmd54ext_cycles : 2;
        uint64_t ipear_pmd54ext_f : 1;
        uint64_t ipear_pmd54ext_ef : 1;
        uint64_t ipear_pmd62ext_cycles : 2;
        uint64_t ipear_pmd62ext_f : 1;
        uint64_t ipear_pmd62ext_ef : 1;
        uint64_t ipear_pmd55ext_cycles : 2;
        uint64_t ipear_pmd55ext_f : 1;
        uint64_t ipear_pmd55ext_ef : 1;
        uint64_t ipear_pmd63ext_cycles : 2;
        uint64_t ipear_pmd63ext_f : 1;
        uint64_t ipear_pmd63ext_ef : 1;
    } pmd39_ipear_mont_reg;
    /* branch trace entry */
    struct {
        uint64_t etb_s : 1;  /* a branch, not a target */
        uint64_t etb_mp : 1; /* mispredicted */
        uint64_t etb_slot : 2;
        uint64_t etb_addr : 60; /* bundle address, without its low four bits */
    } pmd48_63_etb_mont_reg;
    /* IP-EAR entry */
    struct {
        uint64_t ipear_addr : 60;
        uint64_t ipear_cycles : 4;
    } pmd48_63_ipear_mont_reg;
    /* IP-EAR entry after an early freeze */
    struct {
        uint64_t ipear_delay : 8;
        uint64_t ipear_addr : 52;
        uint64_t ipear_cycles : 4;
    } pmd48_63_ipear_ef_mont_reg;
#endif
} pfm_mont_pmd_reg_t;

typedef struct {
    unsigned int flags; /* PFMLIB_MONT_FL_EVT_* */
    unsigned int thres; /* count cycles with more than this many events; 0 counts the events */
} pfmlib_mont_counter_t;

/* The execution trace buffer, recording branches. */
typedef struct {
    unsigned char etb_used;
    unsigned int etb_plm;  /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    unsigned char etb_tm;  /* keep branches: 1 not taken, 2 taken, 3 both */
    unsigned char etb_ptm; /* keep targets: 1 mispredicted, 2 predicted, 3 both */
    unsigned char etb_ppm; /* keep paths: 1 mispredicted, 2 predicted, 3 both */
    unsigned char etb_brt; /* keep 0 all, 1 IP-relative, 2 returns, 3 other indirect branches */
} pfmlib_mont_etb_t;

typedef enum {
    PFMLIB_MONT_EAR_CACHE_MODE = 0,
    PFMLIB_MONT_EAR_TLB_MODE = 1,
    PFMLIB_MONT_EAR_ALAT_MODE = 2
} pfmlib_mont_ear_mode_t;

/* An event address register (EAR), which samples misses. */
typedef struct {
    unsigned char ear_used;
    pfmlib_mont_ear_mode_t ear_mode;
    unsigned int ear_plm; /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    uint64_t ear_umask;   /* latency threshold or TLB levels, by mode */
} pfmlib_mont_ear_t;

typedef struct {
    unsigned int rr_plm; /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    uint64_t rr_start;
    uint64_t rr_end; /* first address past the range */
} pfmlib_mont_input_rr_desc_t;

/* The hardware covers a range with aligned blocks, so it may match more than was asked. */
typedef struct {
    uint64_t rr_soff; /* bytes by which the cover starts early */
    uint64_t rr_eoff; /* bytes by which it ends late */
} pfmlib_mont_output_rr_desc_t;

/* Address ranges, which filter all counters. Code limits are multiples of 16. */
typedef struct {
    unsigned int rr_flags;                    /* PFMLIB_MONT_RR_* and PFMLIB_MONT_IRR_* */
    pfmlib_mont_input_rr_desc_t rr_limits[4]; /* a range from 0 to 0 ends the list */
    unsigned char rr_used;
} pfmlib_mont_input_rr_t;

typedef struct {
    unsigned int rr_nbr_used;                 /* entries of rr_br in use */
    pfmlib_mont_output_rr_desc_t rr_infos[4]; /* by range */
    pfmlib_reg_t rr_br[8];                    /* debug registers to write */
} pfmlib_mont_output_rr_t;

/* An opcode matcher, which filters all counters. */
typedef struct {
    unsigned char opcm_used;
    unsigned char opcm_m; /* this and the next three select slot types */
    unsigned char opcm_i;
    unsigned char opcm_f;
    unsigned char opcm_b;
    uint64_t opcm_match; /* opcode bits to compare with */
    uint64_t opcm_mask;  /* opcode bits to ignore */
} pfmlib_mont_opcm_t;

/* Sampling of instruction pointers, which excludes the branch trace. */
typedef struct {
    unsigned char ipear_used;
    unsigned int ipear_plm;     /* PFM_PLM* levels; 0 takes pfp_dfl_plm */
    unsigned short ipear_delay; /* cycles to go on recording after an overflow */
} pfmlib_mont_ipear_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_mont_counter_t pfp_mont_counters[PMU_MONT_NUM_COUNTERS]; /* by event */
    uint64_t pfp_mont_flags;                                        /* no effect */
    pfmlib_mont_opcm_t pfp_mont_opcm1;                              /* first opcode matcher */
    pfmlib_mont_opcm_t pfp_mont_opcm2;                              /* second opcode matcher */
    pfmlib_mont_ear_t pfp_mont_iear;
    pfmlib_mont_ear_t pfp_mont_dear;
    pfmlib_mont_etb_t pfp_mont_etb;
    pfmlib_mont_ipear_t pfp_mont_ipear;
    pfmlib_mont_input_rr_t pfp_mont_drange; /* data ranges */
    pfmlib_mont_input_rr_t pfp_mont_irange; /* code ranges */
    uint64_t reserved[1];
} pfmlib_mont_input_param_t;

/* The model output of pfm_dispatch_events(). */
typedef struct {
    pfmlib_mont_output_rr_t pfp_mont_drange; /* data ranges */
    pfmlib_mont_output_rr_t pfp_mont_irange; /* code ranges */
    uint64_t reserved[6];
} pfmlib_mont_output_param_t;

/*
 * Queries take a descriptor of this PMU, whichever PMU is selected. The predicates return 1 or 0,
 * and 0 for a bad descriptor.
 */
int pfm_mont_is_ear(unsigned int event);
int pfm_mont_is_dear(unsigned int event);
int pfm_mont_is_dear_tlb(unsigned int event);
int pfm_mont_is_dear_cache(unsigned int event);
int pfm_mont_is_dear_alat(unsigned int event);
int pfm_mont_is_iear(unsigned int event);
int pfm_mont_is_iear_tlb(unsigned int event);
int pfm_mont_is_iear_cache(unsigned int event);
int pfm_mont_is_etb(unsigned int event);

/* Whether the event obeys opcode matchers, code ranges and data ranges. */
int pfm_mont_support_opcm(unsigned int event);
int pfm_mont_support_iarr(unsigned int event);
int pfm_mont_support_darr(unsigned int event);
/* Whether it may count for both threads at once: never. */
int pfm_mont_support_all(unsigned int event);

/* These give PFMLIB_ERR_INVAL for a bad descriptor or a null pointer. */
int pfm_mont_get_ear_mode(unsigned int event, pfmlib_mont_ear_mode_t *mode);
int pfm_mont_get_event_maxincr(unsigned int event, unsigned int *most_per_cycle);
int pfm_mont_get_event_umask(unsigned int event, unsigned long *umask);
int pfm_mont_get_event_group(unsigned int event, int *group);
int pfm_mont_get_event_set(unsigned int event, int *set);
int pfm_mont_get_event_type(unsigned int event, int *type);

/* 1 if a dispatch put its code ranges in fine mode, else 0. */
int pfm_mont_irange_is_fine(pfmlib_output_param_t *output,
                            pfmlib_mont_output_param_t *model_output);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
