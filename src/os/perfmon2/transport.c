/* Carries a call into the kernel, as a system call or through SUSE's device. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "os/perfmon2/kernel.h"
#include "os/perfmon2/system.h"

/* The device's argument blocks. Pointers travel as 64-bit integers. */
struct create_block {
    uint64_t context, format, format_arg, arg_size;
};

struct vector_block {
    int32_t fd, count;
    uint64_t vector;
};

struct pointer_block {
    uint64_t pointer;
    int32_t fd, padding;
};

struct fd_block {
    int32_t fd, padding;
};

int pfmx_pm2_syscall(struct kernel kernel, unsigned offset, long a, long b, long c, long d, long e)
{
    if (!kernel.syscall_base)
        return fail(ENOSYS);
    return (int)syscall((long)kernel.syscall_base + (long)offset, a, b, c, d, e);
}

int pfmx_pm2_open_device(void)
{
    return open(DEVICE_PATH, O_RDONLY | O_CLOEXEC);
}

/* The device is opened anew each time: a program may close or reuse descriptors it did not open. */
static int send_block(enum call call, void *block, size_t size)
{
    int device = pfmx_pm2_open_device();
    int result;

    if (device < 0)
        return -1;
    result = ioctl(device, _IOC(_IOC_WRITE, 0, call, size), block);
    pfmx_close_quietly(device);
    return result;
}

static int send_through_device(const struct request *request)
{
    struct vector_block vector = { request->fd, (int32_t)request->count, (uintptr_t)request->arg };
    struct pointer_block pointer = { (uintptr_t)request->arg, request->fd, 0 };
    struct fd_block fd = { request->fd, 0 };

    switch (request->call) {
    case CALL_LOAD:
    case CALL_START:
        return send_block(request->call, &pointer, sizeof pointer);
    case CALL_STOP:
    case CALL_RESTART:
    case CALL_UNLOAD:
        return send_block(request->call, &fd, sizeof fd);
    default:
        return send_block(request->call, &vector, sizeof vector);
    }
}

static int send_creation(struct kernel kernel, struct creation *creation)
{
    struct create_block block = { (uintptr_t)&creation->context, (uintptr_t)creation->format,
                                  (uintptr_t)creation->format_arg, creation->arg_size };

    if (kernel.transport == PFMX_PERFMON2_IOCTL)
        return send_block(CALL_CREATE, &block, sizeof block);
    return pfmx_pm2_syscall(kernel, CALL_CREATE, (long)block.context, (long)block.format,
                            (long)block.format_arg, (long)block.arg_size, 0);
}

int pfmx_pm2_send_v2(const struct request *request)
{
    if (request->call == CALL_CREATE)
        return send_creation(request->kernel, request->arg);
    if (request->kernel.transport == PFMX_PERFMON2_IOCTL)
        return send_through_device(request);
    return pfmx_pm2_syscall(request->kernel, request->call, request->fd, (long)request->arg,
                            (long)request->count, 0, 0);
}
