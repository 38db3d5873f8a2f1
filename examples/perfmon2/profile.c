/* A flat profile: sample the instruction address into a buffer, and drain it whenever it fills. */
#define _DEFAULT_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <perfmon/pfmx_perfmon2.h>

#include "work.h"

enum {
    BINS = 1024
};

static struct pfmx_perfmon2_context context;
static volatile sig_atomic_t failed;

/* Fixed in size, because a signal handler may not allocate. */
static struct bin {
    uint64_t ip, samples;
} bins[BINS];

static void count_sample(const struct pfmx_perfmon2_sample *sample, void *data)
{
    (void)data;
    for (size_t probe = 0; probe < BINS; probe++) {
        struct bin *bin = &bins[(sample->ip + probe) % BINS];

        if (bin->samples == 0 || bin->ip == sample->ip) {
            *bin = (struct bin){ sample->ip, bin->samples + 1 };
            return;
        }
    }
    failed = 1;
}

static void on_full_buffer(int signal)
{
    struct pfmx_perfmon2_message message;
    int saved = errno;

    (void)signal;
    if (pfmx_perfmon2_read_message(context.fd, &message) ||
        pfmx_perfmon2_walk(&context.buffer, count_sample, NULL) < 0 || pfm_restart(context.fd))
        failed = 1;
    errno = saved;
}

static int most_samples_first(const void *a, const void *b)
{
    const struct bin *first = a;
    const struct bin *second = b;

    return (first->samples < second->samples) - (first->samples > second->samples);
}

int main(void)
{
    struct pfmx_perfmon2_request request = {
        .events = "instructions",
        .period = 999, /* odd, so as not to fall into step with a loop */
        .format = PFMX_PERFMON2_DEFAULT,
        .buf_size = 16384,
    };
    struct sigaction action = { .sa_handler = on_full_buffer, .sa_flags = SA_RESTART };
    struct pfmx_perfmon2_reason reason;

    if (pfmx_perfmon2_open(&request, &context, &reason))
        errx(1, "%s", reason.text);
    if (sigaction(SIGIO, &action, NULL) || fcntl(context.fd, F_SETOWN, getpid()) ||
        fcntl(context.fd, F_SETFL, O_ASYNC | O_NONBLOCK) || pfm_start(context.fd, NULL))
        err(1, "start");
    do_work();
    /* A part-filled buffer raises no signal. */
    if (pfm_stop(context.fd) || pfmx_perfmon2_walk(&context.buffer, count_sample, NULL) < 0 ||
        failed)
        errx(1, "samples were lost");
    qsort(bins, BINS, sizeof bins[0], most_samples_first);
    for (size_t i = 0; i < BINS && bins[i].samples; i++)
        printf("%#" PRIx64 " %" PRIu64 "\n", bins[i].ip, bins[i].samples);
    pfmx_perfmon2_close(&context);
    return 0;
}
