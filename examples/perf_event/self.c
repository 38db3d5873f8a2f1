/* Count a stretch of this thread's own code. */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include <perfmon/pfmx_perf_event.h>

int main(void)
{
    struct pfmx_perf_event_request request = { .events = "cycles,instructions" };
    struct pfmx_perf_event_context context;
    struct pfmx_perf_event_count counts[2];
    struct pfmx_error error;

    if (pfmx_perf_event_open(&request, &context, &error) || pfmx_perf_event_start(&context, &error))
        errx(1, "%s", error.message);
    for (volatile int turn = 0; turn < 1000000; turn++)
        continue;
    if (pfmx_perf_event_stop(&context, &error) || pfmx_perf_event_read(&context, counts, 2, &error))
        errx(1, "%s", error.message);
    printf("%" PRIu64 " cycles, %" PRIu64 " instructions, counted for %.0f%% of the time\n",
           counts[0].value, counts[1].value, 100.0 * counts[0].running / counts[0].enabled);
    pfmx_perf_event_close(&context);
    return 0;
}
