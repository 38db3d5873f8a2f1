/* The default sampling format of perfmon v2.0. That of later versions is in perfmon_dfl_smpl.h. */
#ifndef PERFMON_PERFMON_DEFAULT_SMPL_H
#define PERFMON_PERFMON_DEFAULT_SMPL_H

#include <perfmon/perfmon.h>

/* The initialiser of a pfm_uuid_t. */
#define PFM_DEFAULT_SMPL_UUID                                                                      \
    {                                                                                              \
        0x4d, 0x72, 0xbe, 0xc0, 0x06, 0x64, 0x41, 0x43, 0x82, 0xb4, 0xd3, 0xfd, 0x27, 0x24, 0x3c,  \
            0x97                                                                                   \
    }

#define PFM_DEFAULT_SMPL_VERSION_MAJ 2
#define PFM_DEFAULT_SMPL_VERSION_MIN 0
#define PFM_DEFAULT_SMPL_VERSION     (PFM_DEFAULT_SMPL_VERSION_MAJ << 16 | PFM_DEFAULT_SMPL_VERSION_MIN)

typedef struct {
    uint64_t buf_size; /* bytes, header included */
    uint32_t flags;
    uint32_t res1;
    uint64_t reserved[2];
} pfm_default_smpl_arg_t;

/* The argument of PFM_CREATE_CONTEXT. */
typedef struct {
    pfarg_context_t ctx_arg;
    pfm_default_smpl_arg_t buf_arg;
} pfm_default_smpl_ctx_arg_t;

typedef struct {
    uint64_t hdr_count;    /* entries */
    uint64_t hdr_cur_offs; /* first free byte, from the start of the header */
    uint64_t hdr_reserved2;
    uint64_t hdr_overflows; /* times the buffer has filled */
    uint64_t hdr_buf_size;
    uint32_t hdr_version;
    uint32_t hdr_reserved1;
    uint64_t hdr_reserved[10];
} pfm_default_smpl_hdr_t;

/* Each entry is followed by a 64-bit value per bit of reg_smpl_pmds, lowest PMD first. */
typedef struct {
    int pid; /* the thread */
    uint8_t reserved1[3];
    uint8_t ovfl_pmd;
    uint64_t last_reset_val;
    uint64_t ip;     /* the interrupted address */
    uint64_t tstamp; /* cycles */
    uint16_t cpu;
    uint16_t set;
    __extension__ union {
        uint32_t reserved2;
        int tgid; /* libpfm 3.10's name: the process */
    };
} pfm_default_smpl_entry_t;

#define PFM_DEFAULT_MAX_PMDS 64
#define PFM_DEFAULT_MAX_ENTRY_SIZE                                                                 \
    (sizeof(pfm_default_smpl_entry_t) + PFM_DEFAULT_MAX_PMDS * sizeof(uint64_t))
#define PFM_DEFAULT_SMPL_MIN_BUF_SIZE (sizeof(pfm_default_smpl_hdr_t) + PFM_DEFAULT_MAX_ENTRY_SIZE)

#endif
