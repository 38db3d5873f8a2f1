#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "system.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel.h"

int pfmx_pm2_read_text(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = 0;
    ssize_t got;

    if (fd < 0)
        return -1;
    do {
        got = read(fd, text + length, size - 1 - length);
        if (got > 0)
            length += (size_t)got;
    } while ((got > 0 && length < size - 1) || (got < 0 && errno == EINTR));
    pfmx_pm2_close(fd);
    if (got < 0)
        return -1;
    if (length > 0 && text[length - 1] == '\n')
        length--;
    text[length] = '\0';
    return 0;
}

int pfmx_pm2_parse_number(const char *text, uint64_t *value)
{
    uint64_t number;
    char *end;

    if (*text < '0' || *text > '9')
        return fail(EINVAL);
    errno = 0;
    number = strtoull(text, &end, strncmp(text, "0x", 2) == 0 ? 16 : 10);
    if (errno || *end)
        return fail(EINVAL);
    *value = number;
    return 0;
}

int pfmx_pm2_read_number(const char *path, uint64_t *value)
{
    char text[32];

    return pfmx_pm2_read_text(path, text, sizeof text) ? -1 : pfmx_pm2_parse_number(text, value);
}

bool pfmx_pm2_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void pfmx_pm2_close(int fd)
{
    int error = errno;

    close(fd);
    errno = error;
}

pid_t pfmx_pm2_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

int pfmx_pm2_current_cpu(void)
{
    return sched_getcpu();
}
