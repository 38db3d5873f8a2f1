#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os/perfmon2/system.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/perfmon2/kernel.h"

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

    return pfmx_read_text_file(path, text, sizeof text) ? pfmx_pm2_parse_number(text, value) : -1;
}

bool pfmx_pm2_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

pid_t pfmx_pm2_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

int pfmx_pm2_current_cpu(void)
{
    return sched_getcpu();
}
