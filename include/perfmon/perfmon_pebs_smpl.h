/* The unified PEBS format of kernels after v2.82. Core and Pentium 4 keep their entry types. */
#ifndef PERFMON_PERFMON_PEBS_SMPL_H
#define PERFMON_PERFMON_PEBS_SMPL_H

#include <perfmon/perfmon_pebs_core_smpl.h>
#include <perfmon/perfmon_pebs_p4_smpl.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PFM_PEBS_SMPL_NAME "pebs"

#define PFM_PEBS_SMPL_VERSION_MAJ 1
#define PFM_PEBS_SMPL_VERSION_MIN 0
#define PFM_PEBS_SMPL_VERSION     (PFM_PEBS_SMPL_VERSION_MAJ << 16 | PFM_PEBS_SMPL_VERSION_MIN)

#define PFM_PEBS_NUM_CNT_RESET 8

typedef struct {
    uint64_t buf_size;                          /* bytes, header included */
    uint64_t cnt_reset[PFM_PEBS_NUM_CNT_RESET]; /* minus the period */
    uint64_t reserved2[23];
} pfm_pebs_smpl_arg_t;

/* The entries follow directly. */
typedef struct {
    uint64_t overflows; /* times the buffer has filled */
    uint64_t count;     /* entries */
    uint64_t buf_size;  /* bytes, header included */
    uint64_t pebs_size;
    uint32_t version;
    uint32_t entry_size;
    uint64_t reserved2[11];
} pfm_pebs_smpl_hdr_t;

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
    uint64_t ia32_perf_global_status;
    uint64_t daddr;    /* data address */
    uint64_t dsrc_enc; /* data source; see pfm_nhm_data_src_desc() */
    uint64_t latency;  /* cycles */
} pfm_pebs_nhm_smpl_entry_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
