/*
 * The inside of the shim. Both public call sets become requests in the layouts of v2.6, and one
 * file per kernel generation turns those into what that generation takes.
 */
#ifndef PFMX_PERFMON2_KERNEL_H
#define PFMX_PERFMON2_KERNEL_H

#include <errno.h>

#include <perfmon/pfmx_perfmon2.h>

#define DEVICE_PATH "/dev/perfmonctl"

/* From v2.2 on, Itanium's code and data debug registers are PMCs. */
enum {
    FIRST_IBR_PMC = 256,
    FIRST_DBR_PMC = 264
};

/* Each is the first version of a run with the same layouts. */
enum generation {
    V2_0,
    V2_2,
    V2_3,
    V2_5,
    V2_6,
    V3
};

/* Small enough to be shared between threads and signal handlers as one atomic word. */
struct kernel {
    uint8_t transport;  /* enum pfmx_perfmon2_transport */
    uint8_t generation; /* enum generation */
    uint16_t syscall_base;
};

/* Each value is the call's distance from the base system call in v2. */
enum call {
    CALL_CREATE,
    CALL_WRITE_PMCS,
    CALL_WRITE_PMDS,
    CALL_READ_PMDS,
    CALL_LOAD,
    CALL_START,
    CALL_STOP,
    CALL_RESTART,
    CALL_CREATE_SETS,
    CALL_GET_SET_INFO,
    CALL_DELETE_SETS,
    CALL_UNLOAD,
};

/* The argument of CALL_CREATE. */
struct creation {
    pfarg_ctx_t context;
    const char *format;
    void *format_arg;
    size_t arg_size;
    void *buffer; /* out: where a v2.0 kernel has mapped the samples */
};

/* The three calls on sets reach a generation's file with at most one element. */
struct request {
    struct kernel kernel;
    enum call call;
    int fd;
    void *arg;
    size_t count;
};

static inline int fail(int error)
{
    errno = error;
    return -1;
}

static inline bool has_bit(const uint64_t *vector, unsigned bit)
{
    return vector[bit / PFM_BPL] >> bit % PFM_BPL & 1;
}

static inline void set_bit(uint64_t *vector, unsigned bit)
{
    vector[bit / PFM_BPL] |= UINT64_C(1) << bit % PFM_BPL;
}

static inline void clear_bit(uint64_t *vector, unsigned bit)
{
    vector[bit / PFM_BPL] &= ~(UINT64_C(1) << bit % PFM_BPL);
}

/* probe.c: the kernel that files have proved; without one, -1 with errno. */
int pfmx_pm2_kernel(struct kernel *kernel);

/* syscall_base.c: the base of a patch that does not publish it, or 0 if it is not certain. */
unsigned pfmx_pm2_known_base(unsigned major, unsigned minor);

/* dispatch.c: apply the rules common to all versions, then call the kernel's generation. */
int pfmx_pm2_dispatch(const struct request *request);

/* kernel_v20.c, kernel_v2.c and kernel_v3.c */
int pfmx_pm2_call_v20(const struct request *request);
int pfmx_pm2_call_v2(const struct request *request);
int pfmx_pm2_call_v3(const struct request *request);
int pfmx_pm2_transfer_v3(const struct request *request, int type, size_t size);

/* transport.c: the only code that makes a perfmon2 call. */
int pfmx_pm2_syscall(struct kernel kernel, unsigned offset, long a, long b, long c, long d, long e);
int pfmx_pm2_send_v2(const struct request *request);
int pfmx_pm2_open_device(void);

#endif
