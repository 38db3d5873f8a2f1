/*
 * libpfm4's API, as pfmx's libpfm.so.4 provides it: list PMUs and events, and encode one event.
 *
 * pfm_strerror() and pfm_get_version() work at any time; the other calls need pfm_initialize()
 * first. After it, all but pfm_terminate() may run in several threads at once. A call that fails
 * changes none of its outputs. Strings belong to the library unless a comment says otherwise.
 *
 * Set the size member of every struct, to its sizeof or to 0, which means its *_ABI0. A larger size
 * is accepted if the extra bytes are zero.
 */
#ifndef PERFMON_LIBPFM4_PFMLIB_H
#define PERFMON_LIBPFM4_PFMLIB_H

#include <inttypes.h>
#include <stdio.h>
#include <sys/types.h>
#include <unistd.h>

#include "pfmlib_pmu_ids.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define LIBPFM_VERSION     (4 << 16 | 0)
#define LIBPFM_ABI_VERSION 0
#define PFM_MAJ_VERSION(v) ((v) >> 16)
#define PFM_MIN_VERSION(v) (0xffff & (v))

/* Privilege levels, for events that name none themselves. */
#define PFM_PLM0 0x01 /* kernel */
#define PFM_PLM1 0x02
#define PFM_PLM2 0x04
#define PFM_PLM3 0x08 /* user */
#define PFM_PLMH 0x10 /* hypervisor */

typedef int pfm_err_t;
typedef int os_err_t;

#define PFM_SUCCESS      0
#define PFM_ERR_NOTSUPP  (-1)  /* no such PMU id or layer here */
#define PFM_ERR_INVAL    (-2)  /* a bad argument */
#define PFM_ERR_NOINIT   (-3)  /* pfm_initialize() has not run */
#define PFM_ERR_NOTFOUND (-4)  /* no present PMU has the event */
#define PFM_ERR_FEATCOMB (-5)  /* masks that cannot be combined */
#define PFM_ERR_UMASK    (-6)  /* the event needs a mask */
#define PFM_ERR_NOMEM    (-7)  /* malloc() failed */
#define PFM_ERR_ATTR     (-8)  /* an unknown mask or modifier */
#define PFM_ERR_ATTR_VAL (-9)  /* a modifier's value is bad */
#define PFM_ERR_ATTR_SET (-10) /* a modifier already has another value */
#define PFM_ERR_TOOMANY  (-11) /* too many attributes */
#define PFM_ERR_TOOSMALL (-12) /* the caller's array of codes is too short */

/* The layer that an event is encoded for. It decides which modifiers there are. */
typedef enum {
    PFM_OS_NONE,           /* register values; takes a pfm_pmu_encode_arg_t */
    PFM_OS_PERF_EVENT,     /* a perf_event_attr; takes a pfm_perf_encode_arg_t */
    PFM_OS_PERF_EVENT_EXT, /* the same, with modifiers for sampling and placement */
    PFM_OS_MAX
} pfm_os_t;

typedef enum {
    PFM_PMU_TYPE_UNKNOWN,
    PFM_PMU_TYPE_CORE,
    PFM_PMU_TYPE_UNCORE,
    PFM_PMU_TYPE_OS_GENERIC,
    PFM_PMU_TYPE_MAX
} pfm_pmu_type_t;

/* An attribute is what follows an event's name: a unit mask or a modifier. */
typedef enum {
    PFM_ATTR_NONE,
    PFM_ATTR_UMASK,
    PFM_ATTR_MOD_BOOL,
    PFM_ATTR_MOD_INTEGER,
    PFM_ATTR_RAW_UMASK,
    PFM_ATTR_MAX
} pfm_attr_t;

/* Who acts on an attribute. */
typedef enum {
    PFM_ATTR_CTRL_UNKNOWN,
    PFM_ATTR_CTRL_PMU,
    PFM_ATTR_CTRL_PERF_EVENT,
    PFM_ATTR_CTRL_MAX
} pfm_attr_ctrl_t;

/* The type of an event's count. Every event here has PFM_DTYPE_UINT64. */
typedef enum {
    PFM_DTYPE_UNKNOWN,
    PFM_DTYPE_UINT64,
    PFM_DTYPE_INT64,
    PFM_DTYPE_DOUBLE,
    PFM_DTYPE_FIXED,
    PFM_DTYPE_RATIO,
    PFM_DTYPE_CHAR8,
    PFM_DTYPE_MAX
} pfm_dtype_t;

/* Whether a count includes work on a mispredicted path. */
typedef enum {
    PFM_EVENT_INFO_SPEC_NA, /* not known */
    PFM_EVENT_INFO_SPEC_TRUE,
    PFM_EVENT_INFO_SPEC_FALSE
} pfm_event_info_spec_t;

typedef struct {
    const char *name;
    const char *desc;
    size_t size;
    pfm_pmu_t pmu;
    pfm_pmu_type_t type;
    int nevents;
    int first_event;  /* an index, or -1 */
    int max_encoding; /* the most codes that one event has */
    int num_cntrs;
    int num_fixed_cntrs;
    unsigned int is_present : 1; /* the host has it, or LIBPFM_FORCE_PMU names it */
    unsigned int is_dfl : 1;     /* the architecture's PMU, present beside the model's */
    unsigned int reserved_bits : 30;
} pfm_pmu_info_t;

typedef struct {
    const char *name;
    const char *desc;
    const char *equiv; /* what an alias stands for, else NULL */
    size_t size;
    uint64_t code;
    pfm_pmu_t pmu;
    pfm_dtype_t dtype;
    int idx;
    int nattrs; /* its masks, then the layer's modifiers */
    int reserved;
    unsigned int is_precise : 1;
    unsigned int is_speculative : 2; /* a pfm_event_info_spec_t */
    unsigned int support_hw_smpl : 1;
    unsigned int reserved_bits : 28;
} pfm_event_info_t;

typedef struct {
    const char *name;
    const char *desc;
    const char *equiv; /* what an alias stands for, else NULL */
    size_t size;
    uint64_t code;
    pfm_attr_t type;
    int idx; /* the position among the event's attributes */
    pfm_attr_ctrl_t ctrl;
    unsigned int is_dfl : 1; /* the mask is taken when none of its group is named */
    unsigned int is_precise : 1;
    unsigned int is_speculative : 2; /* a pfm_event_info_spec_t */
    unsigned int support_hw_smpl : 1;
    unsigned int support_no_mods : 1; /* the mask takes no modifier */
    unsigned int reserved_bits : 26;
    union {
        uint64_t dfl_val64;
        const char *dfl_str;
        int dfl_bool;
        int dfl_int;
    };
} pfm_event_attr_info_t;

typedef struct {
    uint64_t *codes; /* room for count codes; NULL gets an array that the caller frees */
    char **fstr;     /* unless NULL, gets the event spelled in full, which the caller frees */
    size_t size;
    int count; /* gets the number of codes */
    int idx;   /* gets the event's index */
} pfm_pmu_encode_arg_t;

#if UINTPTR_MAX > 0xffffffff
#define PFM_PMU_INFO_ABI0   56
#define PFM_EVENT_INFO_ABI0 64
#define PFM_ATTR_INFO_ABI0  64
#define PFM_RAW_ENCODE_ABI0 32
#else
#define PFM_PMU_INFO_ABI0   44
#define PFM_EVENT_INFO_ABI0 48
#define PFM_ATTR_INFO_ABI0  48
#define PFM_RAW_ENCODE_ABI0 20
#endif

/* Read the LIBPFM_* variables and find the present PMUs. A second call changes nothing. */
pfm_err_t pfm_initialize(void);

/* Undo pfm_initialize(), however often it was called. */
void pfm_terminate(void);

const char *pfm_strerror(int code);
int pfm_get_version(void);

/* Describe a PMU, present or not. An unused id is PFM_ERR_NOTSUPP, one past all PFM_ERR_INVAL. */
pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t *info);

/* Succeed if the library has this PMU. Its tables were checked when they were built. */
pfm_err_t pfm_pmu_validate(pfm_pmu_t pmu, FILE *file);

/* Return the index of the event that text names, or a negative PFM_ERR_*. It needs no mask. */
int pfm_find_event(const char *text);

/* Return the index of the same PMU's next event, or -1. */
int pfm_get_event_next(int idx);

pfm_err_t pfm_get_event_info(int idx, pfm_os_t os, pfm_event_info_t *info);

/* Describe the event's attribute at a position from 0 to nattrs - 1. */
pfm_err_t pfm_get_event_attr_info(int idx, int position, pfm_os_t os, pfm_event_attr_info_t *info);

/* Encode text, which is [pmu::]EVENT{:attribute}, into arg, whose type follows from os. */
pfm_err_t pfm_get_os_event_encoding(const char *text, int plm, pfm_os_t os, void *arg);

/* The same in PFM_OS_NONE, with the members of pfm_pmu_encode_arg_t. fstr and idx may be NULL. */
pfm_err_t pfm_get_event_encoding(const char *text, int plm, char **fstr, int *idx, uint64_t **codes,
                                 int *count);

/* x is an int or, in C, a pfm_pmu_t. */
#define pfm_for_all_pmus(x) for ((x) = PFM_PMU_NONE; (x) < PFM_PMU_MAX; (x)++)

/* info points to a pfm_event_info_t. */
#define pfm_for_each_event_attr(x, info) for ((x) = 0; (x) < (info)->nattrs; (x)++)

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
