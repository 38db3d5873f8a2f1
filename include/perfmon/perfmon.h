/*
 * The perfmon2 kernel interface, under its v2 and its v3 names. Either set works on any kernel
 * version. Without perfmon2, every call fails with ENOSYS and makes no perfmon2 system call.
 *
 * Both take the layouts of v2.6 and later, timeouts in nanoseconds, the kernel's register numbers,
 * and a sampling format by name or by UUID. A plain read() gives pfarg_msg_t only from v2.6 on.
 *
 *   v2.0          Event sets and the query for free registers give ENOSYS. Messages have only the
 *                 type and the PMDs. Map buffers with pfmx_perfmon2_map(), not mmap(); their layout
 *                 is in perfmon_default_smpl.h.
 *   v2.2          A timeout is rounded up to the kernel's tick, and written back; over 4294 s it
 *                 gives EINVAL. Cray's variant, which counts nanoseconds, is not recognised.
 *   v2.2 to v2.5  Mapped set views and explicit next sets have no names here.
 *   v3            Deleting sets, a load_set other than 0 and a start argument give EINVAL.
 *   Minimal v3.0  It counts only threads, and creating sets gives ENOSYS.
 *
 * On every version these give EINVAL before they can reach a kernel defect: deleting set 0; loading
 * or asking about a set that does not exist; loading a PFM_FL_NOTIFY_BLOCK context on the calling
 * thread; and loading a system-wide context from another CPU than its own. All but the first need
 * the descriptor that the create call returned in this process, not a dup() of it or one kept
 * across exec(). So do sampling attributes on v2.0.
 */
#ifndef PERFMON_PERFMON_H
#define PERFMON_PERFMON_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

#define PFM_VERSION_MAJOR(x) (((x) >> 16) & 0xffff)
#define PFM_VERSION_MINOR(x) (0xffff & (x))

#define PFM_ARCH_MAX_PMCS 320
#define PFM_ARCH_MAX_PMDS 320
#define PFM_MAX_PMCS      PFM_ARCH_MAX_PMCS
#define PFM_MAX_PMDS      PFM_ARCH_MAX_PMDS

/* In a vector of registers, register r is bit r % PFM_BPL of word r / PFM_BPL. */
#define PFM_BPL       64
#define PFM_BVSIZE(x) (((x) + PFM_BPL - 1) / PFM_BPL)
#define PFM_PMC_BV    PFM_BVSIZE(PFM_MAX_PMCS)
#define PFM_PMD_BV    PFM_BVSIZE(PFM_MAX_PMDS)

#define PFM_FL_NOTIFY_BLOCK 0x1  /* the thread sleeps from an overflow until the restart */
#define PFM_FL_SYSTEM_WIDE  0x2  /* measure a CPU, not a thread */
#define PFM_FL_SMPL_FMT     0x4  /* pfm_create() is given a sampling format */
#define PFM_FL_OVFL_NO_MSG  0x80 /* signal overflows without queueing messages */

#define PFM_REGFL_OVFL_NOTIFY 0x1 /* PMD: notify at an overflow, or when the buffer is full */
#define PFM_REGFL_RANDOM      0x2 /* PMD: randomise the period */
#define PFM_REGFL_NO_EMUL64   0x4 /* PMC: no interrupt to extend the counter to 64 bits */

#define PFM_SETFL_OVFL_SWITCH 0x1 /* leave the set after a number of overflows */
#define PFM_SETFL_TIME_SWITCH 0x2 /* leave the set after set_timeout */

#define PFM_MSG_OVFL 1
#define PFM_MSG_END  2 /* the measured thread has exited */

/* -1 with errno on failure; otherwise 0, or a descriptor from the two create calls. */
typedef int os_err_t;

typedef struct {
    uint32_t msg_type;
    uint32_t msg_ovfl_pid; /* the thread, despite the name */
    uint16_t msg_active_set;
    uint16_t msg_ovfl_cpu;
    uint32_t msg_ovfl_tid; /* the process, despite the name */
    uint64_t msg_ovfl_ip;  /* the interrupted address */
    uint64_t msg_ovfl_pmds[PFM_PMD_BV];
} pfarg_ovfl_msg_t;

/* What read() delivers from v2.6 on. pfmx_perfmon2_read_message() serves every version. */
typedef union {
    uint32_t type; /* PFM_MSG_* */
    pfarg_ovfl_msg_t pfm_ovfl_msg;
} pfarg_msg_t;

/* The v2 names. A count is in elements; those before a failing one stay applied. */

typedef struct {
    uint32_t ctx_flags; /* PFM_FL_* */
    uint32_t ctx_reserved1;
    uint64_t ctx_reserved3[7];
} pfarg_ctx_t;

typedef struct {
    uint16_t reg_num;
    uint16_t reg_set;
    uint32_t reg_flags; /* PFM_REGFL_* */
    uint64_t reg_value;
    uint64_t reg_reserved2[4];
} pfarg_pmc_t;

/* A PMD with its sampling attributes. For a period of P events, load -P. */
typedef struct {
    uint16_t reg_num;
    uint16_t reg_set;
    uint32_t reg_flags; /* PFM_REGFL_* */
    uint64_t reg_value;
    uint64_t reg_long_reset;             /* value loaded at a restart */
    uint64_t reg_short_reset;            /* value loaded when the kernel carries on by itself */
    uint64_t reg_last_reset_val;         /* out: the value last loaded */
    uint64_t reg_ovfl_switch_cnt;        /* overflows before the set is left; 0 for never */
    uint64_t reg_reset_pmds[PFM_PMD_BV]; /* PMDs to reset when this one overflows */
    uint64_t reg_smpl_pmds[PFM_PMD_BV];  /* PMDs to record in each sample */
    uint64_t reg_smpl_eventid;
    uint64_t reg_random_mask; /* limits the random amount added to each period */
    uint32_t reg_random_seed; /* used up to v2.2 only */
    uint32_t reg_reserved2[7];
} pfarg_pmd_t;

typedef struct {
    uint16_t start_set; /* the set to begin with */
    uint16_t start_reserved1;
    uint32_t start_reserved2;
    uint64_t reserved3[3];
} pfarg_start_t;

typedef struct {
    uint32_t load_pid; /* a thread id (0 is not the caller), or the CPU if system-wide */
    uint16_t load_set; /* the set to begin with */
    uint16_t load_reserved1;
    uint64_t load_reserved2[3];
} pfarg_load_t;

typedef struct {
    uint16_t set_id;
    uint16_t set_reserved1;
    uint32_t set_flags;   /* PFM_SETFL_* */
    uint64_t set_timeout; /* nanoseconds */
    uint64_t reserved[6];
} pfarg_setdesc_t;

typedef struct {
    uint16_t set_id;
    uint16_t set_reserved1;
    uint32_t set_flags;                  /* PFM_SETFL_* */
    uint64_t set_ovfl_pmds[PFM_PMD_BV];  /* the PMDs that last overflowed */
    uint64_t set_runs;                   /* times the set became active */
    uint64_t set_timeout;                /* nanoseconds */
    uint64_t set_act_duration;           /* nanoseconds spent active */
    uint64_t set_avail_pmcs[PFM_PMC_BV]; /* a clear bit marks a register that cannot be used */
    uint64_t set_avail_pmds[PFM_PMD_BV];
    uint64_t set_reserved3[6];
} pfarg_setinfo_t;

/* Return the descriptor of a new context. format names a sampling format, or is NULL. */
os_err_t pfm_create_context(pfarg_ctx_t *context, char *format, void *format_arg, size_t arg_size);
os_err_t pfm_write_pmcs(int fd, pfarg_pmc_t *pmcs, int count);
os_err_t pfm_write_pmds(int fd, pfarg_pmd_t *pmds, int count);
/* A PMD can be read only after it was written. */
os_err_t pfm_read_pmds(int fd, pfarg_pmd_t *pmds, int count);
/* Attach to a thread or a CPU. Another thread must be in a ptrace stop of the caller's. */
os_err_t pfm_load_context(int fd, pfarg_load_t *load);
os_err_t pfm_unload_context(int fd);
/* start may be NULL, which keeps the current set. */
os_err_t pfm_start(int fd, pfarg_start_t *start);
os_err_t pfm_stop(int fd);
/* Answer a notification: empty the buffer, apply the long resets and count again. */
os_err_t pfm_restart(int fd);
/* Creating a set that exists resets its PMCs, so create sets before writing registers. */
os_err_t pfm_create_evtsets(int fd, pfarg_setdesc_t *sets, int count);
os_err_t pfm_getinfo_evtsets(int fd, pfarg_setinfo_t *sets, int count);
/* Set 0 cannot be deleted. */
os_err_t pfm_delete_evtsets(int fd, pfarg_setdesc_t *sets, int count);

/* For a thread that measures itself. IA-64 does it in user mode, through psr.up. */
static __inline__ int pfm_self_start(int fd)
{
#ifdef __ia64__
    (void)fd;
    __asm__ __volatile__("sum psr.up;; srlz.d" ::: "memory");
    return 0;
#else
    return pfm_start(fd, NULL);
#endif
}

static __inline__ int pfm_self_stop(int fd)
{
#ifdef __ia64__
    (void)fd;
    __asm__ __volatile__("rum psr.up;; srlz.d" ::: "memory");
    return 0;
#else
    return pfm_stop(fd);
#endif
}

/* The v3 names. A size is in bytes, and flags is 0 except in pfm_create(). */

#define PFM_RW_PMD      1 /* an array of pfarg_pmr_t */
#define PFM_RW_PMC      2 /* an array of pfarg_pmr_t */
#define PFM_RW_PMD_ATTR 3 /* an array of pfarg_pmd_attr_t */

#define PFM_ST_START   1
#define PFM_ST_STOP    2
#define PFM_ST_RESTART 3

#define PFM_NO_TARGET (-1)

typedef struct {
    uint64_t sif_avail_pmcs[PFM_PMC_BV]; /* a clear bit marks a register that cannot be used */
    uint64_t sif_avail_pmds[PFM_PMD_BV];
    uint64_t sif_reserved[4];
} pfarg_sinfo_t;

/* A PMC or a PMD, by value alone. */
typedef struct {
    uint16_t reg_num;
    uint16_t reg_set;
    uint32_t reg_flags; /* PFM_REGFL_* */
    uint64_t reg_value;
} pfarg_pmr_t;

/* A PMD with its sampling attributes. For a period of P events, load -P. */
typedef struct {
    uint16_t reg_num;
    uint16_t reg_set;
    uint32_t reg_flags; /* PFM_REGFL_* */
    uint64_t reg_value;
    uint64_t reg_long_reset;             /* value loaded at a restart */
    uint64_t reg_short_reset;            /* value loaded when the kernel carries on by itself */
    uint64_t reg_random_mask;            /* limits the random amount added to each period */
    uint64_t reg_smpl_pmds[PFM_PMD_BV];  /* PMDs to record in each sample */
    uint64_t reg_reset_pmds[PFM_PMD_BV]; /* PMDs to reset when this one overflows */
    uint64_t reg_ovfl_swcnt;             /* overflows before the set is left; 0 for never */
    uint64_t reg_smpl_eventid;
    uint64_t reg_last_value; /* out: the value last loaded */
    uint64_t reg_reserved[8];
} pfarg_pmd_attr_t;

typedef struct {
    uint16_t set_id;
    uint16_t set_reserved1;
    uint32_t set_flags;   /* PFM_SETFL_* */
    uint64_t set_timeout; /* nanoseconds */
    uint64_t reserved[6];
} pfarg_set_desc_t;

typedef struct {
    uint16_t set_id;
    uint16_t set_reserved1;
    uint32_t set_reserved2;
    uint64_t set_ovfl_pmds[PFM_PMD_BV]; /* the PMDs that last overflowed */
    uint64_t set_runs;                  /* times the set became active */
    uint64_t set_timeout;               /* nanoseconds */
    uint64_t set_duration;              /* nanoseconds spent active */
    uint64_t set_reserved3[4];
} pfarg_set_info_t;

/*
 * Return the descriptor of a new context; info may be NULL. With PFM_FL_SMPL_FMT three more
 * arguments follow: char *format, void *format_arg and size_t arg_size.
 */
os_err_t pfm_create(int flags, pfarg_sinfo_t *info, ...);
os_err_t pfm_write(int fd, int flags, int type, void *registers, size_t size);
os_err_t pfm_read(int fd, int flags, int type, void *registers, size_t size);
/* target is a thread, a CPU, or PFM_NO_TARGET to detach. */
os_err_t pfm_attach(int fd, int flags, int target);
os_err_t pfm_set_state(int fd, int flags, int state);
os_err_t pfm_create_sets(int fd, int flags, pfarg_set_desc_t *sets, size_t size);
os_err_t pfm_getinfo_sets(int fd, int flags, pfarg_set_info_t *sets, size_t size);

/* v2.0, the interface of mainline Linux on IA-64. Its vectors of registers have four words. */

#define PFM_VERSION_MAJ 2
#define PFM_VERSION_MIN 0
#define PFM_VERSION     (PFM_VERSION_MAJ << 16 | PFM_VERSION_MIN)

#define PFM_SMPL_HDR_VERSION_MAJ 2
#define PFM_SMPL_HDR_VERSION_MIN 0

/* The commands of perfmonctl(), with their arguments. The others take NULL and a count of 0. */
#define PFM_WRITE_PMCS        1 /* an array of pfarg_reg_t */
#define PFM_WRITE_PMDS        2 /* likewise */
#define PFM_READ_PMDS         3 /* likewise */
#define PFM_STOP              4
#define PFM_START             5
#define PFM_CREATE_CONTEXT    8 /* a pfarg_context_t, and behind it the format's argument */
#define PFM_RESTART           10
#define PFM_GET_FEATURES      12 /* a pfarg_features_t */
#define PFM_DEBUG             13 /* an unsigned int */
#define PFM_GET_PMC_RESET_VAL 15 /* an array of pfarg_reg_t */
#define PFM_LOAD_CONTEXT      16 /* a pfarg_load_t, which names a thread even if system-wide */
#define PFM_UNLOAD_CONTEXT    17
#define PFM_WRITE_IBRS        32 /* an array of pfarg_dbreg_t */
#define PFM_WRITE_DBRS        33 /* likewise */

/* A v2.0 kernel answers these with EINVAL. */
#define PFM_ENABLE            6
#define PFM_DISABLE           7
#define PFM_DESTROY_CONTEXT   9
#define PFM_PROTECT_CONTEXT   11
#define PFM_UNPROTECT_CONTEXT 14

/* What the kernel sets in the flags of a register that it refuses. */
#define PFM_REG_RETFL_NOTAVAIL (1UL << 31)
#define PFM_REG_RETFL_EINVAL   (1UL << 30)
#define PFM_REG_RETFL_MASK     (PFM_REG_RETFL_NOTAVAIL | PFM_REG_RETFL_EINVAL)

/* The flags of a context and of a set that belong to IA-64. */
#define PFM_ITA_FL_INSECURE     0x10000
#define PFM_ITA_SETFL_EXCL_INTR 0x10000
#define PFM_ITA_SETFL_INTR_ONLY 0x20000
#define PFM_ITA_SETFL_IDLE_EXCL 0x40000

typedef unsigned char pfm_uuid_t[16];

typedef struct {
    pfm_uuid_t ctx_smpl_buf_id; /* the sampling format; all zero for none */
    uint64_t ctx_flags;         /* PFM_FL_* */
    uint16_t ctx_nextra_sets;
    uint16_t ctx_reserved1;
    int ctx_fd;           /* out: the context's descriptor */
    void *ctx_smpl_vaddr; /* out: the sample buffer, which the kernel has mapped */
    uint64_t ctx_reserved2[11];
} pfarg_context_t;

/* A PMC or a PMD. The flags, the two vectors and the event id go with a counter's PMC. */
typedef struct {
    uint32_t reg_num;
    uint16_t reg_set;
    uint16_t reg_reserved1;
    uint64_t reg_value;
    uint64_t reg_flags;         /* PFM_REGFL_*; out: PFM_REG_RETFL_* */
    uint64_t reg_long_reset;    /* value loaded at a restart */
    uint64_t reg_short_reset;   /* value loaded when the kernel carries on by itself */
    uint64_t reg_reset_pmds[4]; /* PMDs to reset when this counter overflows */
    uint64_t reg_random_seed;
    uint64_t reg_random_mask;    /* limits the random amount added to each period */
    uint64_t reg_last_reset_val; /* out: the value last loaded */
    uint64_t reg_smpl_pmds[4];   /* PMDs to record in each sample */
    uint64_t reg_smpl_eventid;
    __extension__ union {
        uint64_t reg_reserved2[3];
        uint64_t reg_ovfl_switch_cnt; /* libpfm 3.10's name for the first; v2.0 has no sets */
    };
} pfarg_reg_t;

typedef struct {
    uint32_t dbreg_num; /* 0 to 7 */
    uint16_t dbreg_set;
    uint16_t dbreg_reserved1;
    uint64_t dbreg_value;
    uint64_t dbreg_flags; /* out: PFM_REG_RETFL_* */
    uint64_t dbreg_reserved2[1];
} pfarg_dbreg_t;

typedef struct {
    uint32_t ft_version; /* out: as PFM_VERSION */
    uint32_t ft_reserved;
    uint64_t reserved[4];
} pfarg_features_t;

typedef struct {
    int msg_type;
    int msg_ctx_fd;
    uint64_t msg_ovfl_pmds[4];
    uint16_t msg_active_set;
    uint16_t msg_reserved1;
    uint32_t msg_reserved2;
    uint64_t msg_tstamp;
} pfm_ovfl_msg_t;

typedef struct {
    int msg_type;
    int msg_ctx_fd;
    uint64_t msg_tstamp;
} pfm_gen_msg_t, pfm_end_msg_t;

/* What read() delivers on v2.0. */
typedef union {
    int type; /* PFM_MSG_* */
    pfm_ovfl_msg_t pfm_ovfl_msg;
    pfm_end_msg_t pfm_end_msg;
    pfm_gen_msg_t pfm_gen_msg;
} pfm_msg_t;

/* The one call of v2.0, passed on as it is. ENOSYS on any other kernel. */
int perfmonctl(int fd, int command, void *arg, int count);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
