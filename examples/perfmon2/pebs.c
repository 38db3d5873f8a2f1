/* Precise sampling on Core 2: the processor itself stores each sample, until the buffer fills. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include <perfmon/perfmon_pebs_core_smpl.h>
#include <perfmon/pfmx_perfmon2.h>

#include "work.h"

static void print_sample(const struct pfmx_perfmon2_sample *sample, void *data)
{
    const pfm_pebs_core_smpl_entry_t *registers = sample->entry;

    (void)data;
    printf("ip=%#" PRIx64 " rax=%#" PRIx64 "\n", sample->ip, registers->eax);
}

int main(void)
{
    struct pfmx_perfmon2_request request = {
        .events = "INST_RETIRED:ANY_P:p",
        .period = 99999,
        .format = PFMX_PERFMON2_PEBS_CORE,
        .buf_size = 32768,
    };
    struct pfmx_perfmon2_context context;
    struct pfmx_perfmon2_reason reason;

    if (pfmx_perfmon2_open(&request, &context, &reason))
        errx(1, "%s", reason.text);
    if (pfm_start(context.fd, NULL))
        err(1, "start");
    do_work();
    if (pfm_stop(context.fd) || pfmx_perfmon2_walk(&context.buffer, print_sample, NULL) < 0)
        err(1, "walk");
    pfmx_perfmon2_close(&context);
    return 0;
}
