/*
 * Count all that runs on each CPU for a second. Any thread could do it, but one that is pinned to
 * the CPU starts, stops and reads the counters without interrupting another.
 */
#define _GNU_SOURCE
#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include <perfmon/pfmx_perf_event.h>

static struct worker {
    pthread_t thread;
    struct pfmx_perf_event_context context;
    struct pfmx_perf_event_count counts[2];
    struct pfmx_error error;
} workers[CPU_SETSIZE];

/* Returns NULL, or why it failed. */
static void *count_cpu(void *data)
{
    struct worker *self = data;
    const struct pfmx_perf_event_request request = {
        .events = "cycles:u:k,instructions:u:k",
        .flags = PFMX_PERF_EVENT_SYSTEM_WIDE,
        .target = (int)(self - workers),
    };
    cpu_set_t only = { 0 };

    CPU_SET(request.target, &only);
    if (sched_setaffinity(0, sizeof only, &only))
        return "the thread cannot be pinned";
    if (pfmx_perf_event_open(&request, &self->context, &self->error) ||
        pfmx_perf_event_start(&self->context, &self->error))
        return self->error.message;
    sleep(1);
    if (pfmx_perf_event_read(&self->context, self->counts, 2, &self->error))
        return self->error.message;
    pfmx_perf_event_close(&self->context);
    return NULL;
}

int main(void)
{
    cpu_set_t allowed;
    void *failure;
    bool failed = false;

    if (sched_getaffinity(0, sizeof allowed, &allowed))
        err(1, "sched_getaffinity");
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) &&
            pthread_create(&workers[cpu].thread, NULL, count_cpu, &workers[cpu]))
            errx(1, "cannot start a thread for CPU %d", cpu);
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, &allowed))
            continue;
        pthread_join(workers[cpu].thread, &failure);
        if (!failure)
            printf("CPU %d: %" PRIu64 " cycles, %" PRIu64 " instructions\n", cpu,
                   workers[cpu].counts[0].value, workers[cpu].counts[1].value);
        else if (!failed)
            warnx("CPU %d: %s", cpu, (char *)failure);
        failed |= failure != NULL;
    }
    return failed;
}
