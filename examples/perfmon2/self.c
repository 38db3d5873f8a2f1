/* Count a stretch of this thread's own code. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include <perfmon/pfmx_perfmon2.h>

#include "work.h"

int main(void)
{
    struct pfmx_perfmon2_request request = { .events = "cycles,instructions" };
    struct pfmx_perfmon2_context context;
    struct pfmx_perfmon2_reason reason;
    uint64_t counts[2];

    if (pfmx_perfmon2_open(&request, &context, &reason))
        errx(1, "%s", reason.text);
    if (pfm_self_start(context.fd))
        err(1, "start");
    do_work();
    if (pfm_self_stop(context.fd) || pfmx_perfmon2_read_counts(&context, counts, 2))
        err(1, "read");
    printf("%" PRIu64 " cycles, %" PRIu64 " instructions\n", counts[0], counts[1]);
    pfmx_perfmon2_close(&context);
    return 0;
}
