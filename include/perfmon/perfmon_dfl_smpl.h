/* perfmon2's default sampling format: the kernel stores an entry at each overflow. */
#ifndef PERFMON_PERFMON_DFL_SMPL_H
#define PERFMON_PERFMON_DFL_SMPL_H

#include <perfmon/perfmon.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PFM_DFL_SMPL_NAME "default"

#define PFM_DFL_SMPL_VERSION_MAJ 1
#define PFM_DFL_SMPL_VERSION_MIN 0
#define PFM_DFL_SMPL_VERSION     (PFM_DFL_SMPL_VERSION_MAJ << 16 | PFM_DFL_SMPL_VERSION_MIN)

typedef struct {
    uint64_t buf_size; /* bytes, header included */
    uint32_t buf_flags;
    uint32_t res1;
    uint64_t reserved[6];
} pfm_dfl_smpl_arg_t;

typedef struct {
    uint64_t hdr_count;     /* entries */
    uint64_t hdr_cur_offs;  /* first free byte, from the start of the header */
    uint64_t hdr_overflows; /* times the buffer has filled */
    uint64_t hdr_buf_size;
    uint64_t hdr_min_buf_space; /* the buffer is full when fewer bytes remain */
    uint32_t hdr_version;
    uint32_t hdr_buf_flags;
    uint64_t hdr_reserved[10];
} pfm_dfl_smpl_hdr_t;

/* Each entry is followed by a 64-bit value per bit of reg_smpl_pmds, lowest PMD first. */
typedef struct {
    uint32_t pid; /* the thread */
    uint16_t ovfl_pmd;
    uint16_t reserved;
    uint64_t last_reset_val;
    uint64_t ip;     /* the interrupted address */
    uint64_t tstamp; /* nanoseconds of the scheduler's clock */
    uint16_t cpu;
    uint16_t set;
    uint32_t tgid; /* the process */
} pfm_dfl_smpl_entry_t;

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
