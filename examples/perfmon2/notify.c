/* Take a signal every 100,000 instructions. */
#define _DEFAULT_SOURCE
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <perfmon/pfmx_perfmon2.h>

#include "work.h"

static struct pfmx_perfmon2_context context;
static volatile sig_atomic_t overflows;

/* All counters stay paused until the message has been read and answered. */
static void on_overflow(int signal)
{
    struct pfmx_perfmon2_message message;
    int saved = errno;

    (void)signal;
    if (pfmx_perfmon2_read_message(context.fd, &message) == 0 && pfm_restart(context.fd) == 0)
        overflows++;
    errno = saved;
}

int main(void)
{
    struct pfmx_perfmon2_request request = { .events = "instructions", .period = 100000 };
    struct sigaction action = { .sa_handler = on_overflow, .sa_flags = SA_RESTART };
    struct pfmx_perfmon2_reason reason;

    if (pfmx_perfmon2_open(&request, &context, &reason))
        errx(1, "%s", reason.text);
    if (sigaction(SIGIO, &action, NULL) || fcntl(context.fd, F_SETOWN, getpid()) ||
        fcntl(context.fd, F_SETFL, O_ASYNC | O_NONBLOCK) || pfm_start(context.fd, NULL))
        err(1, "start");
    do_work();
    if (pfm_stop(context.fd))
        err(1, "stop");
    if (pfmx_perfmon2_explain_silence(context.fd, &reason))
        errx(1, "%s", reason.text);
    printf("%d overflows\n", (int)overflows);
    pfmx_perfmon2_close(&context);
    return 0;
}
