/* Count all that runs on each CPU. A context serves one CPU, and takes calls only from there. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

#include <perfmon/pfmx_perfmon2.h>

#include "work.h"

static struct worker {
    pthread_t thread;
    int cpu;
    bool counted;
    uint64_t counts[2];
    struct pfmx_perfmon2_reason reason;
} workers[CPU_SETSIZE];

static void *count_cpu(void *data)
{
    struct worker *worker = data;
    struct pfmx_perfmon2_request request = {
        .events = "cycles:u:k,instructions:u:k",
        .flags = PFM_FL_SYSTEM_WIDE,
        .target = worker->cpu,
    };
    struct pfmx_perfmon2_context context;

    if (pfmx_perfmon2_open(&request, &context, &worker->reason))
        return NULL;
    if (pfm_start(context.fd, NULL) == 0) {
        do_work();
        worker->counted = pfm_stop(context.fd) == 0 &&
                          pfmx_perfmon2_read_counts(&context, worker->counts, 2) == 0;
    }
    if (!worker->counted)
        pfmx_perfmon2_explain(context.fd, errno, &worker->reason);
    pfmx_perfmon2_close(&context);
    return NULL;
}

static void start_pinned(struct worker *worker, int cpu)
{
    pthread_attr_t attributes;
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    worker->cpu = cpu;
    if (pthread_attr_init(&attributes) ||
        pthread_attr_setaffinity_np(&attributes, sizeof only, &only) ||
        pthread_create(&worker->thread, &attributes, count_cpu, worker))
        errx(1, "cannot start a thread on CPU %d", cpu);
    pthread_attr_destroy(&attributes);
}

int main(void)
{
    cpu_set_t allowed;
    int count = 0;

    if (sched_getaffinity(0, sizeof allowed, &allowed))
        err(1, "sched_getaffinity");
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed))
            start_pinned(&workers[count++], cpu);
    }
    for (int i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    for (const struct worker *worker = workers; worker < workers + count; worker++) {
        if (!worker->counted)
            errx(1, "CPU %d: %s", worker->cpu, worker->reason.text);
        printf("CPU %d: %" PRIu64 " cycles, %" PRIu64 " instructions\n", worker->cpu,
               worker->counts[0], worker->counts[1]);
    }
    return 0;
}
