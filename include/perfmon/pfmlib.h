/*
 * The classic API of libpfm 3.10: the part that is the same for every PMU. The headers also compile
 * as C89, but not with -pedantic, since they use long long and wide bit-fields.
 */
#ifndef PERFMON_PFMLIB_H
#define PERFMON_PFMLIB_H

#include <inttypes.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* libpfm4 has other functions of these names. Renamed, ours can live beside them. */
#define pfm_initialize  pfm3_initialize
#define pfm_get_version pfm3_get_version
#define pfm_strerror    pfm3_strerror
#define pfm_find_event  pfm3_find_event

#define PFMLIB_VERSION        (3 << 16 | 10)
#define PFMLIB_MAJ_VERSION(v) ((v) >> 16)
#define PFMLIB_MIN_VERSION(v) (0xffff & (v))

/*
 * The model headers describe registers as unions of a whole value and bit-fields. The fields
 * match the hardware only on a little-endian host, so elsewhere they are left out: code that names
 * one does not compile, and the whole value stays usable.
 */
#if defined(_WIN32) || (defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
#define PFMLIB_HAS_REGISTER_FIELDS 1
#else
#define PFMLIB_HAS_REGISTER_FIELDS 0
#endif

#define PFMLIB_MAX_PMCS            512
#define PFMLIB_MAX_PMDS            512
#define PFMLIB_REG_MAX             512
#define PFMLIB_MAX_MASKS_PER_EVENT 48

/* Privilege levels. Only Itanium takes the middle two. */
#define PFM_PLM0 0x1 /* kernel */
#define PFM_PLM1 0x2
#define PFM_PLM2 0x4
#define PFM_PLM3 0x8 /* user */

#define PFMLIB_PFP_SYSTEMWIDE 0x1 /* the registers will serve a CPU, not a thread */

/* PMU types. */
#define PFMLIB_NO_PMU         (-1)
#define PFMLIB_UNKNOWN_PMU    0
#define PFMLIB_GEN_IA64_PMU   1
#define PFMLIB_ITANIUM_PMU    2
#define PFMLIB_ITANIUM2_PMU   3
#define PFMLIB_MONTECITO_PMU  4
#define PFMLIB_AMD64_PMU      16
#define PFMLIB_GEN_IA32_PMU   63
#define PFMLIB_I386_P6_PMU    32
#define PFMLIB_PENTIUM4_PMU   33
#define PFMLIB_COREDUO_PMU    34
#define PFMLIB_I386_PM_PMU    35
#define PFMLIB_CORE_PMU       36
#define PFMLIB_INTEL_CORE_PMU 36
#define PFMLIB_INTEL_PPRO_PMU 37
#define PFMLIB_INTEL_PII_PMU  38
#define PFMLIB_INTEL_ATOM_PMU 39
#define PFMLIB_INTEL_NHM_PMU  40
#define PFMLIB_INTEL_WSM_PMU  41
#define PFMLIB_ARM_PMUV3_PMU  160

/* Types that old programs may name, and that this library does not support. */
#define PFMLIB_MIPS_20KC_PMU        64
#define PFMLIB_MIPS_24K_PMU         65
#define PFMLIB_MIPS_25KF_PMU        66
#define PFMLIB_MIPS_34K_PMU         67
#define PFMLIB_MIPS_5KC_PMU         68
#define PFMLIB_MIPS_74K_PMU         69
#define PFMLIB_MIPS_R10000_PMU      70
#define PFMLIB_MIPS_R12000_PMU      71
#define PFMLIB_MIPS_RM7000_PMU      72
#define PFMLIB_MIPS_RM9000_PMU      73
#define PFMLIB_MIPS_SB1_PMU         74
#define PFMLIB_MIPS_VR5432_PMU      75
#define PFMLIB_MIPS_VR5500_PMU      76
#define PFMLIB_MIPS_ICE9A_PMU       77
#define PFMLIB_MIPS_ICE9B_PMU       78
#define PFMLIB_POWERPC_PMU          90
#define PFMLIB_CRAYX2_PMU           96
#define PFMLIB_CELL_PMU             100
#define PFMLIB_PPC970_PMU           110
#define PFMLIB_PPC970MP_PMU         111
#define PFMLIB_POWER3_PMU           112
#define PFMLIB_POWER4_PMU           113
#define PFMLIB_POWER5_PMU           114
#define PFMLIB_POWER5p_PMU          115
#define PFMLIB_POWER6_PMU           116
#define PFMLIB_POWER7_PMU           117
#define PFMLIB_SPARC_ULTRA12_PMU    130
#define PFMLIB_SPARC_ULTRA3_PMU     131
#define PFMLIB_SPARC_ULTRA3I_PMU    132
#define PFMLIB_SPARC_ULTRA3PLUS_PMU 133
#define PFMLIB_SPARC_ULTRA4PLUS_PMU 134
#define PFMLIB_SPARC_NIAGARA1_PMU   135
#define PFMLIB_SPARC_NIAGARA2_PMU   136

/* PFMLIB_SUCCESS or a negative PFMLIB_ERR_* code. */
typedef int pfm_err_t;

#define PFMLIB_SUCCESS        0
#define PFMLIB_ERR_NOTSUPP    (-1)  /* no such PMU or feature */
#define PFMLIB_ERR_INVAL      (-2)  /* bad argument */
#define PFMLIB_ERR_NOINIT     (-3)  /* no PMU has been selected */
#define PFMLIB_ERR_NOTFOUND   (-4)  /* no such event */
#define PFMLIB_ERR_NOASSIGN   (-5)  /* the events do not fit the registers */
#define PFMLIB_ERR_FULL       (-6)  /* the buffer is too small */
#define PFMLIB_ERR_EVTMANY    (-7)  /* an event is used more than once */
#define PFMLIB_ERR_MAGIC      (-8)  /* bad magic number */
#define PFMLIB_ERR_FEATCOMB   (-9)  /* features that exclude each other */
#define PFMLIB_ERR_EVTSET     (-10) /* events of conflicting sets */
#define PFMLIB_ERR_EVTINCOMP  (-11) /* incompatible events */
#define PFMLIB_ERR_TOOMANY    (-12) /* too many events or unit masks */
#define PFMLIB_ERR_IRRTOOBIG  (-13) /* code range too large */
#define PFMLIB_ERR_IRREMPTY   (-14) /* empty code range */
#define PFMLIB_ERR_IRRINVAL   (-15) /* bad code range */
#define PFMLIB_ERR_IRRTOOMANY (-16) /* too many code ranges */
#define PFMLIB_ERR_DRRINVAL   (-17) /* bad data range */
#define PFMLIB_ERR_DRRTOOMANY (-18) /* too many data ranges */
#define PFMLIB_ERR_BADHOST    (-19) /* this CPU revision lacks the feature */
#define PFMLIB_ERR_IRRALIGN   (-20) /* code range not aligned to bundles */
#define PFMLIB_ERR_IRRFLAGS   (-21) /* code range flags missing */
#define PFMLIB_ERR_UMASK      (-22) /* bad, missing or superfluous unit mask */
#define PFMLIB_ERR_NOMEM      (-23) /* out of memory */

typedef unsigned long pfmlib_regmask_bits_t;

#define PFMLIB_BV_BITS   (8 * sizeof(pfmlib_regmask_bits_t))
#define PFMLIB_BVSIZE(x) (((x) + PFMLIB_BV_BITS - 1) / PFMLIB_BV_BITS)
#define PFMLIB_REG_BV    PFMLIB_BVSIZE(PFMLIB_REG_MAX)

/* A set of register numbers; use the pfm_regmask_*() functions on it. */
typedef struct {
    pfmlib_regmask_bits_t bits[PFMLIB_REG_BV];
} pfmlib_regmask_t;

/* An event with its unit masks. */
typedef struct {
    unsigned int event;  /* descriptor, from pfm_find_event() and its like */
    unsigned int plm;    /* PFM_PLM* levels to count at; 0 takes pfp_dfl_plm */
    unsigned long flags; /* no effect */
    unsigned int unit_masks[PFMLIB_MAX_MASKS_PER_EVENT]; /* indexes of the chosen masks */
    unsigned int num_masks;
    unsigned long reserved[2];
} pfmlib_event_t;

/* A register and the value to put in it. */
typedef struct {
    unsigned long long reg_value;
    unsigned long long reg_addr; /* hardware address: the MSR on x86 */
    unsigned int reg_num;        /* perfmon2's number for the register */
    unsigned int reg_reserved1;
    unsigned long reg_alt_addr; /* for an x86 counter, its rdpmc index */
} pfmlib_reg_t;

/* What pfm_dispatch_events() is asked for. Zero it before filling it in. */
typedef struct {
    unsigned int pfp_event_count;
    unsigned int pfp_dfl_plm; /* levels for events that give none; must not be 0 */
    unsigned int pfp_flags;   /* PFMLIB_PFP_* */
    unsigned int reserved1;
    pfmlib_event_t pfp_events[PFMLIB_MAX_PMCS];
    pfmlib_regmask_t pfp_unavail_pmcs; /* control registers to stay away from */
    unsigned long reserved[6];
} pfmlib_input_param_t;

/* What pfm_dispatch_events() answers. */
typedef struct {
    unsigned int pfp_pmc_count;
    unsigned int pfp_pmd_count;
    pfmlib_reg_t pfp_pmcs[PFMLIB_MAX_PMCS]; /* control registers to write */
    pfmlib_reg_t pfp_pmds[PFMLIB_MAX_PMDS]; /* a counter per event, in order; then the rest */
    unsigned long reserved[7];
} pfmlib_output_param_t;

typedef struct {
    unsigned int pfm_debug : 1;
    unsigned int pfm_verbose : 1; /* print a line per register at dispatch */
    unsigned int pfm_reserved : 30;
} pfmlib_options_t;

/* Calls that work before a PMU is selected. */

/* Select the host's PMU, or the one that LIBPFM_FORCE_PMU names. */
pfm_err_t pfm_initialize(void);
/* Select a PMU by type, whatever the host. */
pfm_err_t pfm_force_pmu(int type);
/* Changes nothing if LIBPFM_VERBOSE or LIBPFM_DEBUG has set the options. */
pfm_err_t pfm_set_options(pfmlib_options_t *options);
pfm_err_t pfm_get_version(unsigned int *version);
/* The string is static; do not change or free it. */
char *pfm_strerror(int code);
pfm_err_t pfm_list_supported_pmus(int (*print)(const char *format, ...));
/* The name is cut to fit, and always terminated. */
pfm_err_t pfm_get_pmu_name_bytype(int type, char *name, size_t size);

/*
 * The selected PMU. From here on a call gives PFMLIB_ERR_NOINIT if there is none, and then
 * PFMLIB_ERR_INVAL for a null pointer or an index out of range.
 */

/* The name is cut to fit, and always terminated. */
pfm_err_t pfm_get_pmu_name(char *name, int size);
pfm_err_t pfm_get_pmu_type(int *type);
/* Whether the library has that type, whatever the host. */
pfm_err_t pfm_is_pmu_supported(int type);
pfm_err_t pfm_get_impl_pmcs(pfmlib_regmask_t *pmcs);
pfm_err_t pfm_get_impl_pmds(pfmlib_regmask_t *pmds);
pfm_err_t pfm_get_impl_counters(pfmlib_regmask_t *counters);
pfm_err_t pfm_get_num_pmcs(unsigned int *count);
pfm_err_t pfm_get_num_pmds(unsigned int *count);
pfm_err_t pfm_get_num_counters(unsigned int *count);
pfm_err_t pfm_get_hw_counter_width(unsigned int *bits);

/* Finding events. A descriptor is an index from 0; names match whole, ignoring case. */

/* By name, or by code if text starts with a digit. */
pfm_err_t pfm_find_event(const char *text, unsigned int *event);
/* Ignores everything from the first colon. */
pfm_err_t pfm_find_event_byname(const char *name, unsigned int *event);
pfm_err_t pfm_find_event_bycode(int code, unsigned int *event);
pfm_err_t pfm_find_event_bycode_next(int code, unsigned int after, unsigned int *event);
/* By name or by code. */
pfm_err_t pfm_find_event_mask(unsigned int event, const char *text, unsigned int *mask);
/* Parse EVENT[:MASK]... A mask is a name, one mask's code, or the exact union of several codes. */
pfm_err_t pfm_find_full_event(const char *text, pfmlib_event_t *event);
pfm_err_t pfm_get_cycle_event(pfmlib_event_t *event);
pfm_err_t pfm_get_inst_retired_event(pfmlib_event_t *event);

/* Describing events. PFMLIB_ERR_BADHOST marks an event or mask that this CPU revision lacks. */

pfm_err_t pfm_get_num_events(unsigned int *count);
pfm_err_t pfm_get_num_event_masks(unsigned int event, unsigned int *count);
/* The longest name with all its masks, not counting the terminator. */
pfm_err_t pfm_get_max_event_name_len(size_t *length);
pfm_err_t pfm_get_event_name(unsigned int event, char *name, size_t size);
pfm_err_t pfm_get_event_mask_name(unsigned int event, unsigned int mask, char *name, size_t size);
pfm_err_t pfm_get_full_event_name(pfmlib_event_t *event, char *name, size_t size);
pfm_err_t pfm_get_event_code(unsigned int event, int *code);
pfm_err_t pfm_get_event_code_counter(unsigned int event, unsigned int counter, int *code);
pfm_err_t pfm_get_event_mask_code(unsigned int event, unsigned int mask, unsigned int *code);
pfm_err_t pfm_get_event_counters(unsigned int event, pfmlib_regmask_t *counters);
/* The caller frees *text. */
pfm_err_t pfm_get_event_description(unsigned int event, char **text);
pfm_err_t pfm_get_event_mask_description(unsigned int event, unsigned int mask, char **text);

/*
 * Give each event a counter and compute the register values. The model parameters are the structs
 * of the selected PMU's header, or NULL. The inputs are not modified.
 *
 * The first of these faults is reported, as PFMLIB_ERR_..., and the outputs then stay unchanged:
 *   NOINIT    No PMU is selected.
 *   INVAL     There is no output or no input (AMD's IBS needs none), pfp_dfl_plm is 0, or there are
 *             512 events or more.
 *   NOASSIGN  There are more events than counters.
 *   INVAL     A descriptor is bad.
 *   UMASK     A mask is bad, missing or superfluous, or an event has more than 48.
 * The PMU's own rules come last. They give INVAL, as for a parameter that is too wide for its
 * field, FEATCOMB, BADHOST and others; and NOASSIGN only if no legal assignment exists.
 */
pfm_err_t pfm_dispatch_events(pfmlib_input_param_t *input, void *model_input,
                              pfmlib_output_param_t *output, void *model_output);

/*
 * Register sets. isset and eq return a truth value, and 0 for a bad argument. The others return
 * PFMLIB_ERR_INVAL for a null pointer or a register number of PFMLIB_REG_MAX or more.
 * They are written in C89, as old programs are.
 */

static __inline__ int pfm_regmask_isset(const pfmlib_regmask_t *set, unsigned int reg)
{
    if (!set || reg >= PFMLIB_REG_MAX)
        return 0;
    return (set->bits[reg / PFMLIB_BV_BITS] >> reg % PFMLIB_BV_BITS & 1) != 0;
}

static __inline__ int pfm_regmask_set(pfmlib_regmask_t *set, unsigned int reg)
{
    if (!set || reg >= PFMLIB_REG_MAX)
        return PFMLIB_ERR_INVAL;
    set->bits[reg / PFMLIB_BV_BITS] |= 1UL << reg % PFMLIB_BV_BITS;
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_clr(pfmlib_regmask_t *set, unsigned int reg)
{
    if (!set || reg >= PFMLIB_REG_MAX)
        return PFMLIB_ERR_INVAL;
    set->bits[reg / PFMLIB_BV_BITS] &= ~(1UL << reg % PFMLIB_BV_BITS);
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_weight(const pfmlib_regmask_t *set, unsigned int *weight)
{
    pfmlib_regmask_bits_t rest;
    size_t i;

    if (!set || !weight)
        return PFMLIB_ERR_INVAL;
    *weight = 0;
    for (i = 0; i < PFMLIB_REG_BV; i++) {
        for (rest = set->bits[i]; rest; rest &= rest - 1)
            ++*weight;
    }
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_eq(const pfmlib_regmask_t *a, const pfmlib_regmask_t *b)
{
    size_t i;

    if (!a || !b)
        return 0;
    for (i = 0; i < PFMLIB_REG_BV; i++) {
        if (a->bits[i] != b->bits[i])
            return 0;
    }
    return 1;
}

static __inline__ int pfm_regmask_and(pfmlib_regmask_t *dst, const pfmlib_regmask_t *a,
                                      const pfmlib_regmask_t *b)
{
    size_t i;

    if (!dst || !a || !b)
        return PFMLIB_ERR_INVAL;
    for (i = 0; i < PFMLIB_REG_BV; i++)
        dst->bits[i] = a->bits[i] & b->bits[i];
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_andnot(pfmlib_regmask_t *dst, const pfmlib_regmask_t *a,
                                         const pfmlib_regmask_t *b)
{
    size_t i;

    if (!dst || !a || !b)
        return PFMLIB_ERR_INVAL;
    for (i = 0; i < PFMLIB_REG_BV; i++)
        dst->bits[i] = a->bits[i] & ~b->bits[i];
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_or(pfmlib_regmask_t *dst, const pfmlib_regmask_t *a,
                                     const pfmlib_regmask_t *b)
{
    size_t i;

    if (!dst || !a || !b)
        return PFMLIB_ERR_INVAL;
    for (i = 0; i < PFMLIB_REG_BV; i++)
        dst->bits[i] = a->bits[i] | b->bits[i];
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_copy(pfmlib_regmask_t *dst, const pfmlib_regmask_t *src)
{
    if (!dst || !src)
        return PFMLIB_ERR_INVAL;
    *dst = *src;
    return PFMLIB_SUCCESS;
}

static __inline__ int pfm_regmask_not(pfmlib_regmask_t *set)
{
    size_t i;

    if (!set)
        return PFMLIB_ERR_INVAL;
    for (i = 0; i < PFMLIB_REG_BV; i++)
        set->bits[i] = ~set->bits[i];
    return PFMLIB_SUCCESS;
}

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
