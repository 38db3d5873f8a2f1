/*
 * The C library functions behind which the simulated kernel stands; rules.mk lists them for the
 * linker. No system call made by number, but for gettid, reaches the real kernel.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "state.h"

#define WRAP(result, name, ...)                                                                    \
    result __real_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__);                                                             \
    result __wrap_##name(__VA_ARGS__)

static pthread_mutex_t kernel_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static sigset_t user_signal_mask;
static unsigned kernel_depth;
static _Thread_local int chosen_cpu = -1;
static bool is_device[1024];

void enter_kernel(void)
{
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    pthread_mutex_lock(&kernel_lock);
    if (kernel_depth++ == 0)
        user_signal_mask = before;
}

void leave_kernel(void)
{
    sigset_t before = user_signal_mask;
    bool outermost = --kernel_depth == 0;

    pthread_mutex_unlock(&kernel_lock);
    if (outermost)
        pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static long to_user(long result)
{
    if (result >= 0)
        return result;
    errno = (int)-result;
    return -1;
}

WRAP(int, sched_getcpu, void)
{
    return chosen_cpu >= 0 ? chosen_cpu : __real_sched_getcpu();
}

int current_cpu(void)
{
    return __wrap_sched_getcpu();
}

void sim_set_cpu(int cpu)
{
    chosen_cpu = cpu;
}

pid_t sim_self(void)
{
    return gettid();
}

static long system_call(long number, const long *args)
{
    long calls = sim.version == 200 ? 1 : sim.version < 300 ? 12 : sim.kernel.minimal ? 5 : 7;
    long offset = number - sim.kernel.base;

    if (!sim.kernel.base || offset < 0 || offset >= calls) {
        sim.stray_calls++;
        return -ENOSYS;
    }
    sim.calls++;
    if (sim.version == 200)
        return call_v20(args);
    return sim.version < 300 ? call_v2(offset, args) : call_v3(offset, args);
}

WRAP(long, syscall, long number, ...)
{
    long args[5];
    va_list list;
    long result;

    if (number == SYS_gettid)
        return sim_self();
    va_start(list, number);
    for (size_t i = 0; i < COUNT(args); i++)
        args[i] = va_arg(list, long);
    va_end(list);
    enter_kernel();
    result = system_call(number, args);
    leave_kernel();
    return to_user(result);
}

static bool *device_flag(int fd)
{
    return fd >= 0 && (size_t)fd < COUNT(is_device) ? &is_device[fd] : NULL;
}

WRAP(int, ioctl, int fd, unsigned long request, ...)
{
    va_list list;
    void *block;
    long result;

    va_start(list, request);
    block = va_arg(list, void *);
    va_end(list);
    if (!device_flag(fd) || !*device_flag(fd))
        return __real_ioctl(fd, request, block);
    enter_kernel();
    sim.calls++;
    result = call_device(request, block);
    leave_kernel();
    return (int)to_user(result);
}

static int look_up(const char *path, char *text, size_t size)
{
    int length;

    enter_kernel();
    length = file_contents(path, text, size);
    leave_kernel();
    return (int)to_user(length);
}

/* A simulated file is a pipe that holds its text. The code under test creates no files. */
WRAP(int, open, const char *path, int flags, ...)
{
    char text[256];
    int length;
    int ends[2];

    if (!is_simulated_path(path))
        return __real_open(path, flags, 0600);
    /* Linux takes a descriptor before it looks for the file. */
    if (pipe(ends))
        return -1;
    length = look_up(path, text, sizeof text);
    if (length < 0) {
        __real_close(ends[0]);
        __real_close(ends[1]);
        return -1;
    }
    if (write(ends[1], text, (size_t)length) != length || !device_flag(ends[0]))
        abort();
    __real_close(ends[1]);
    *device_flag(ends[0]) = strcmp(path, "/dev/perfmonctl") == 0;
    return ends[0];
}

WRAP(int, access, const char *path, int mode)
{
    char text[256];

    if (!is_simulated_path(path))
        return __real_access(path, mode);
    return look_up(path, text, sizeof text) < 0 && errno == ENOENT ? -1 : 0;
}

WRAP(int, close, int fd)
{
    struct context *context;
    int result;

    enter_kernel();
    if (device_flag(fd))
        *device_flag(fd) = false;
    context = find_context(fd);
    result = __real_close(fd);
    if (context) {
        context->fd = -1;
        release_if_unused(context);
    }
    leave_kernel();
    return result;
}

/* A context delivers one whole message at a time. */
WRAP(ssize_t, read, int fd, void *data, size_t size)
{
    bool is_context;

    enter_kernel();
    is_context = find_context(fd) != NULL;
    leave_kernel();
    if (is_context && size < message_size())
        return to_user(-EINVAL);
    return __real_read(fd, data, is_context ? message_size() : size);
}

static void *map_buffer(struct buffer *buffer, size_t length, int protection, off_t offset)
{
    if (!buffer->bytes || sim.version == 200 || protection != PROT_READ || offset != 0 ||
        length > (buffer->size + PAGE - 1) / PAGE * PAGE) {
        errno = EINVAL;
        return MAP_FAILED;
    }
    buffer->mapped = true;
    return buffer->bytes;
}

WRAP(void *, mmap, void *address, size_t length, int protection, int flags, int fd, off_t offset)
{
    struct context *context;

    enter_kernel();
    context = find_context(fd);
    address = context ? map_buffer(&context->buffer, length, protection, offset)
                      : __real_mmap(address, length, protection, flags, fd, offset);
    leave_kernel();
    return address;
}

WRAP(int, munmap, void *address, size_t length)
{
    struct context *owner = NULL;

    enter_kernel();
    for (size_t i = 0; i < MAX_CONTEXTS; i++) {
        if (sim.contexts[i].buffer.mapped && sim.contexts[i].buffer.bytes == address)
            owner = &sim.contexts[i];
    }
    if (owner) {
        owner->buffer.mapped = false;
        release_if_unused(owner);
    }
    leave_kernel();
    return owner ? 0 : __real_munmap(address, length);
}

WRAP(int, uname, struct utsname *system)
{
    memset(system, 0, sizeof *system);
    snprintf(system->release, sizeof system->release, "%s", sim.kernel.release);
    snprintf(system->machine, sizeof system->machine, "%s", sim.kernel.machine);
    return 0;
}

/* The folder of sampling formats is the only one that can be listed. */
static struct {
    size_t next;
    struct dirent entry;
} listing;

WRAP(DIR *, opendir, const char *path)
{
    if (!is_simulated_path(path))
        return __real_opendir(path);
    listing.next = 0;
    return __wrap_access(path, F_OK) ? NULL : (DIR *)&listing;
}

WRAP(struct dirent *, readdir, DIR *folder)
{
    if (folder != (DIR *)&listing)
        return __real_readdir(folder);
    if (listing.next == COUNT(sim.kernel.formats) || !sim.kernel.formats[listing.next])
        return NULL;
    snprintf(listing.entry.d_name, sizeof listing.entry.d_name, "%s",
             sim.kernel.formats[listing.next++]);
    return &listing.entry;
}

WRAP(int, closedir, DIR *folder)
{
    return folder == (DIR *)&listing ? 0 : __real_closedir(folder);
}
