/* The classic API: parameters and registers of AMD K7 and later. */
#ifndef PERFMON_PFMLIB_AMD64_H
#define PERFMON_PFMLIB_AMD64_H

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PMU_AMD64_MAX_COUNTERS 6

#define PFM_AMD64_SEL_INV   0x1 /* count cycles below the threshold */
#define PFM_AMD64_SEL_EDGE  0x2 /* count each time the condition becomes true */
#define PFM_AMD64_SEL_GUEST 0x4 /* count in guest mode only */
#define PFM_AMD64_SEL_HOST  0x8 /* count in host mode only */

/* The units of instruction-based sampling (IBS) to program. */
#define PFMLIB_AMD64_USE_IBSFETCH 0x1
#define PFMLIB_AMD64_USE_IBSOP    0x2

#define IBS_OPTIONS_RANDEN 0x1 /* fetch unit: randomise the period */
#define IBS_OPTIONS_UOPS   0x1 /* op unit: count micro-ops, not cycles */

/* The fetch unit's data registers, as distances from its first. */
#define PMD_IBSFETCHCTL    0
#define PMD_IBSFETCHLINAD  1
#define PMD_IBSFETCHPHYSAD 2

/* The op unit's data registers, likewise. */
#define PMD_IBSOPCTL    0
#define PMD_IBSOPRIP    1
#define PMD_IBSOPDATA   2
#define PMD_IBSOPDATA2  3
#define PMD_IBSOPDATA3  4
#define PMD_IBSDCLINAD  5
#define PMD_IBSDCPHYSAD 6

/* An event select register. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t sel_event_mask : 8; /* event code */
        uint64_t sel_unit_mask : 8;
        uint64_t sel_usr : 1;  /* count at levels 1 to 3 */
        uint64_t sel_os : 1;   /* count at level 0 */
        uint64_t sel_edge : 1; /* count each time the condition becomes true */
        uint64_t sel_pc : 1;   /* pin control */
        uint64_t sel_int : 1;  /* interrupt on overflow */
        uint64_t sel_res1 : 1;
        uint64_t sel_en : 1;          /* enable */
        uint64_t sel_inv : 1;         /* count cycles below the threshold */
        uint64_t sel_cnt_mask : 8;    /* threshold of events per cycle */
        uint64_t sel_event_mask2 : 4; /* bits 8 to 11 of the event code */
        uint64_t sel_res2 : 4;
        uint64_t sel_guest : 1; /* count in guest mode only */
        uint64_t sel_host : 1;  /* count in host mode only */
        uint64_t sel_res3 : 22;
    } perfsel;
#endif
} pfm_amd64_sel_reg_t;

/* A counter. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t ctr_count : 48;
        uint64_t ctr_res1 : 16;
    } perfctr;
#endif
} pfm_amd64_ctr_reg_t;

/* Control and status of instruction-based sampling (IBS) of fetches. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t ibsfetchmaxcnt : 16; /* sampling period / 16 */
        uint64_t ibsfetchcnt : 16;    /* fetches so far / 16 */
        uint64_t ibsfetchlat : 16;    /* latency of the fetch in cycles */
        uint64_t ibsfetchen : 1;      /* enable */
        uint64_t ibsfetchval : 1;     /* a sample is ready */
        uint64_t ibsfetchcomp : 1;    /* the fetch completed */
        uint64_t ibsicmiss : 1;       /* instruction cache miss */
        uint64_t ibsphyaddrvalid : 1;
        uint64_t ibsl1tlbpgsz : 2; /* page size in the L1 TLB */
        uint64_t ibsl1tlbmiss : 1;
        uint64_t ibsl2tlbmiss : 1;
        uint64_t ibsranden : 1; /* randomise the low bits of the period */
        uint64_t reserved : 6;
    } reg;
#endif
} ibsfetchctl_t;

/* Control of IBS of micro-ops. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t ibsopmaxcnt : 16; /* sampling period / 16 */
        uint64_t reserved1 : 1;
        uint64_t ibsopen : 1;   /* enable */
        uint64_t ibsopval : 1;  /* a sample is ready */
        uint64_t ibsopcntl : 1; /* count micro-ops, not cycles */
        uint64_t reserved2 : 44;
    } reg;
#endif
} ibsopctl_t;

/* A sampled op's timing and branch outcome. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t ibscomptoretctr : 16; /* cycles from completion to retirement */
        uint64_t ibstagtoretctr : 16;  /* cycles from tagging to retirement */
        uint64_t ibsopbrnresync : 1;   /* microcode resync */
        uint64_t ibsopmispreturn : 1;  /* mispredicted return */
        uint64_t ibsopreturn : 1;
        uint64_t ibsopbrntaken : 1;
        uint64_t ibsopbrnmisp : 1; /* mispredicted branch */
        uint64_t ibsopbrnret : 1;  /* the op is a retired branch */
        uint64_t reserved : 26;
    } reg;
#endif
} ibsopdata_t;

/* What the northbridge did for a sampled load. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t nbibsreqsrc : 3; /* where the data came from */
        uint64_t reserved1 : 1;
        uint64_t nbibsreqdstproc : 1;    /* another node served the request */
        uint64_t nbibsreqcachehitst : 1; /* state of the cache line that was hit */
        uint64_t reserved2 : 58;
    } reg;
#endif
} ibsopdata2_t;

/* A sampled op's use of the data cache and TLBs. */
typedef union {
    uint64_t val;
#if PFMLIB_HAS_REGISTER_FIELDS
    struct {
        uint64_t ibsldop : 1; /* load */
        uint64_t ibsstop : 1; /* store */
        uint64_t ibsdcl1tlbmiss : 1;
        uint64_t ibsdcl2tlbmiss : 1;
        uint64_t ibsdcl1tlbhit2m : 1;
        uint64_t ibsdcl1tlbhit1g : 1;
        uint64_t ibsdcl2tlbhit2m : 1;
        uint64_t ibsdcmiss : 1;      /* data cache miss */
        uint64_t ibsdcmissacc : 1;   /* misaligned access */
        uint64_t ibsdcldbnkcon : 1;  /* bank conflict on a load */
        uint64_t ibsdcstbnkcon : 1;  /* bank conflict on a store */
        uint64_t ibsdcsttoldfwd : 1; /* data forwarded from a store */
        uint64_t ibsdcsttoldcan : 1; /* forwarding cancelled */
        uint64_t ibsdcucmemacc : 1;  /* uncacheable memory */
        uint64_t ibsdcwcmemacc : 1;  /* write-combining memory */
        uint64_t ibsdclockedop : 1;
        uint64_t ibsdcmabhit : 1; /* hit a miss already in flight */
        uint64_t ibsdclinaddrvalid : 1;
        uint64_t ibsdcphyaddrvalid : 1;
        uint64_t reserved1 : 13;
        uint64_t ibsdcmisslat : 16; /* latency of the miss in cycles */
        uint64_t reserved2 : 16;
    } reg;
#endif
} ibsopdata3_t;

typedef struct {
    uint32_t cnt_mask; /* count cycles with at least this many events; 0 counts the events */
    uint32_t flags;    /* PFM_AMD64_SEL_* */
} pfmlib_amd64_counter_t;

typedef struct {
    unsigned int maxcnt;  /* sampling period, up to 0xfffff; the low four bits are unused */
    unsigned int options; /* IBS_OPTIONS_* */
} ibs_param_t;

/* The model input of pfm_dispatch_events(). */
typedef struct {
    pfmlib_amd64_counter_t pfp_amd64_counters[PMU_AMD64_MAX_COUNTERS]; /* by event */
    uint32_t flags;                                                    /* PFMLIB_AMD64_USE_* */
    uint32_t reserved1;
    ibs_param_t ibsfetch;
    ibs_param_t ibsop;
    uint64_t reserved2;
} pfmlib_amd64_input_param_t;

/* The model output of pfm_dispatch_events(). */
typedef struct {
    uint32_t ibsfetch_base; /* index of IBSFETCHCTL in pfp_pmds */
    uint32_t ibsop_base;    /* index of IBSOPCTL in pfp_pmds */
    uint64_t reserved[7];
} pfmlib_amd64_output_param_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
