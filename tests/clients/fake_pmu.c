/*
 * Preloaded into a client, this stands in for a PMU. perf_event_open() prints what it was asked,
 * amid the client's own output, and opens a software clock instead. With REFUSE_RAW_EVENTS set it
 * refuses raw events, so that a client tries each of its events alone, however many there are.
 */
#define _GNU_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_ARGUMENTS = 6
};

/* It has the cpu, whether the event joins a group, and the attribute's bytes in hex. */
static void print_request(const struct perf_event_attr *attr, int cpu, int group)
{
    size_t size = attr->size ? attr->size : PERF_ATTR_SIZE_VER0;

    printf("<perf_event_open %d %d ", cpu, group >= 0);
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)attr)[i]);
    printf(">");
}

long syscall(long number, ...)
{
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    long word[MOST_ARGUMENTS];
    va_list arguments;

    va_start(arguments, number);
    if (number != SYS_perf_event_open) {
        for (size_t i = 0; i < MOST_ARGUMENTS; i++)
            word[i] = va_arg(arguments, long);
        va_end(arguments);
        return real(number, word[0], word[1], word[2], word[3], word[4], word[5]);
    }

    const struct perf_event_attr *asked = va_arg(arguments, const struct perf_event_attr *);
    pid_t pid = va_arg(arguments, pid_t);
    int cpu = va_arg(arguments, int);
    int group = va_arg(arguments, int);
    unsigned long flags = va_arg(arguments, unsigned long);

    va_end(arguments);
    print_request(asked, cpu, group);
    if (asked->type == PERF_TYPE_RAW && getenv("REFUSE_RAW_EVENTS")) {
        errno = EOPNOTSUPP;
        return -1;
    }

    struct perf_event_attr clock = {
        .type = PERF_TYPE_SOFTWARE,
        .size = sizeof clock,
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .read_format = asked->read_format,
        .disabled = asked->disabled,
        .exclude_kernel = 1,
    };

    return real(number, &clock, pid, cpu, group, flags);
}
