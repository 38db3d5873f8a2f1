/* Level 1 of a top-down analysis of this thread, on Intel from Ice Lake and Tremont. */
#include <err.h>
#include <stdio.h>

#include <perfmon/pfmx_perf_event.h>

int main(void)
{
    static const char *const names[] = { "retiring", "bad speculation", "frontend bound",
                                         "backend bound" };
    /* On a P-core these four need slots as their group's leader, which pfmx adds. */
    struct pfmx_perf_event_request request = {
        .events = "topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound",
    };
    struct pfmx_perf_event_context context;
    struct pfmx_perf_event_count counts[4];
    struct pfmx_error error;
    double slots = 0;

    if (pfmx_perf_event_open(&request, &context, &error) || pfmx_perf_event_start(&context, &error))
        errx(1, "%s", error.message);
    for (volatile int turn = 0; turn < 10000000; turn++)
        continue;
    if (pfmx_perf_event_stop(&context, &error) || pfmx_perf_event_read(&context, counts, 4, &error))
        errx(1, "%s", error.message);
    pfmx_perf_event_close(&context);

    /* Each slot is in one of the four classes. */
    for (int i = 0; i < 4; i++)
        slots += (double)counts[i].value;
    if (slots == 0)
        errx(1, "no slots were counted: a hypervisor may withhold the top-down counters");
    for (int i = 0; i < 4; i++)
        printf("%5.1f%% %s\n", 100 * (double)counts[i].value / slots, names[i]);
    return 0;
}
