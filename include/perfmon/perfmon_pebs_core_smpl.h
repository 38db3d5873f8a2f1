/* perfmon2's format for precise sampling (PEBS) on Core 2 and Atom. */
#ifndef PERFMON_PERFMON_PEBS_CORE_SMPL_H
#define PERFMON_PERFMON_PEBS_CORE_SMPL_H

#include <perfmon/perfmon.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PFM_PEBS_CORE_SMPL_NAME "pebs_core"

#define PFM_PEBS_CORE_SMPL_VERSION_MAJ 1
#define PFM_PEBS_CORE_SMPL_VERSION_MIN 0
#define PFM_PEBS_CORE_SMPL_VERSION                                                                 \
    (PFM_PEBS_CORE_SMPL_VERSION_MAJ << 16 | PFM_PEBS_CORE_SMPL_VERSION_MIN)

typedef struct {
    uint64_t cnt_reset;  /* minus the period */
    uint64_t buf_size;   /* bytes, header included */
    uint64_t intr_thres; /* index of the entry at which to interrupt */
    uint64_t reserved[6];
} pfm_pebs_core_smpl_arg_t;

/* The processor's debug store. These are kernel addresses, good only for subtraction. */
typedef struct {
    uint64_t bts_buf_base;
    uint64_t bts_index;
    uint64_t bts_abs_max;
    uint64_t bts_intr_thres;
    uint64_t pebs_buf_base;
    uint64_t pebs_index; /* where the next entry goes */
    uint64_t pebs_abs_max;
    uint64_t pebs_intr_thres;
    uint64_t pebs_cnt_reset;
} pfm_ds_area_core_t;

typedef struct {
    uint64_t overflows; /* times the buffer has filled */
    size_t buf_size;    /* bytes, header included */
    size_t start_offs;  /* bytes from the end of the header to the first entry */
    uint32_t version;
    uint32_t reserved1;
    uint64_t reserved2[5];
    pfm_ds_area_core_t ds;
} pfm_pebs_core_smpl_hdr_t;

typedef struct {
    uint64_t eflags;
    uint64_t ip; /* instruction address */
    uint64_t eax;
    uint64_t ebx;
    uint64_t ecx;
    uint64_t edx;
    uint64_t esi;
    uint64_t edi;
    uint64_t ebp;
    uint64_t esp;
    uint64_t r8;
    uint64_t r9;
    uint64_t r10;
    uint64_t r11;
    uint64_t r12;
    uint64_t r13;
    uint64_t r14;
    uint64_t r15;
} pfm_pebs_core_smpl_entry_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
