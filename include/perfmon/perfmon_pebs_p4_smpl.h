/* perfmon2's format for precise sampling (PEBS) on the Pentium 4. */
#ifndef PERFMON_PERFMON_PEBS_P4_SMPL_H
#define PERFMON_PERFMON_PEBS_P4_SMPL_H

#include <perfmon/perfmon.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#ifdef __i386__
#define PFM_PEBS_P4_SMPL_NAME "pebs32_p4"
#else
#define PFM_PEBS_P4_SMPL_NAME "pebs64_p4"
#endif

#define PFM_PEBS_P4_SMPL_VERSION_MAJ 1
#define PFM_PEBS_P4_SMPL_VERSION_MIN 0
#define PFM_PEBS_P4_SMPL_VERSION     (PFM_PEBS_P4_SMPL_VERSION_MAJ << 16 | PFM_PEBS_P4_SMPL_VERSION_MIN)

typedef struct {
    uint64_t cnt_reset; /* minus the period */
    size_t buf_size;    /* bytes, header included */
    size_t intr_thres;  /* index of the entry at which to interrupt */
    uint64_t reserved[6];
} pfm_pebs_p4_smpl_arg_t;

/* The processor's debug store. These are kernel addresses, good only for subtraction. */
typedef struct {
    unsigned long bts_buf_base;
    unsigned long bts_index;
    unsigned long bts_abs_max;
    unsigned long bts_intr_thres;
    unsigned long pebs_buf_base;
    unsigned long pebs_index; /* where the next entry goes */
    unsigned long pebs_abs_max;
    unsigned long pebs_intr_thres;
    uint64_t pebs_cnt_reset;
} pfm_ds_area_p4_t;

typedef struct {
    uint64_t overflows; /* times the buffer has filled */
    size_t buf_size;    /* bytes, header included */
    size_t start_offs;  /* bytes from the end of the header to the first entry */
    uint32_t version;
    uint32_t reserved1;
    uint64_t reserved2[5];
    pfm_ds_area_p4_t ds;
} pfm_pebs_p4_smpl_hdr_t;

typedef struct {
    unsigned long eflags;
    unsigned long ip; /* instruction address */
    unsigned long eax;
    unsigned long ebx;
    unsigned long ecx;
    unsigned long edx;
    unsigned long esi;
    unsigned long edi;
    unsigned long ebp;
    unsigned long esp;
#ifndef __i386__
    unsigned long r8;
    unsigned long r9;
    unsigned long r10;
    unsigned long r11;
    unsigned long r12;
    unsigned long r13;
    unsigned long r14;
    unsigned long r15;
#endif
} pfm_pebs_p4_smpl_entry_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
