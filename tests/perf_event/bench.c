/* The part "attr" of make bench: filling a perf_event_attr, on the fake kernel's sysfs. */
#include "bench/bench.h"
#include "perf_event/fake.h"

#include <perfmon/pfmx_perf_event.h>

#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 9

static struct pfmx_perf_event_info info;
static struct pfmx_request *request;

struct job {
    const char *machine, *event;
    struct pfmx_perf_event_settings settings;
};

/* A unit's event reads sysfs each time. */
static size_t repeats(void)
{
    return request->part_count > info.source_count ? 10 : 1000;
}

static size_t survey(const void *input)
{
    if (pfmx_perf_event_survey(NULL, &info, NULL))
        fail("no survey", ((const struct job *)input)->machine);
    return 1;
}

static size_t fill_text(const void *input)
{
    const struct job *job = input;
    struct perf_event_attr attr;

    for (size_t i = repeats(); i > 0; i--)
        if (pfmx_perf_event_fill(&info, job->event, &job->settings, &attr, sizeof attr, NULL))
            fail("refused", job->event);
    return repeats();
}

static size_t fill_member(const void *input)
{
    const struct job *job = input;
    struct perf_event_attr attr;

    for (size_t i = repeats(); i > 0; i--)
        if (pfmx_perf_event_fill_member(&info, request, 0, &job->settings, &attr, sizeof attr,
                                        NULL))
            fail("refused", job->event);
    return repeats();
}

int main(void)
{
    static const struct job jobs[] = {
        { "skylake", "L2_RQSTS.MISS", { 0 } },
        { "skylake", "cycles:pp", { .period = 100003 } },
        { "skylake", "FRONTEND_RETIRED.DSB_MISS", { 0 } },
        { "alder-lake", "cpu_atom/cycles/", { 0 } },
        { "two-sockets", "uncore_imc_4/cas_count_read/", { 0 } },
        { "acpi", "armv8_pmuv3_1/event=8,long/", { 0 } },
    };

    printf("\n%-42s %10s %10s %10s\n", "perf_event_attr, fake sysfs", "survey, us", "text, ns",
           "member, ns");
    for (const struct job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        struct work works[] = { { .run = survey, .input = job },
                                { .run = fill_text, .input = job },
                                { .run = fill_member, .input = job } };

        fake_boot(job->machine);
        survey(job);
        if (pfmx_perf_event_encode(&info, job->event, &job->settings, &request, NULL))
            fail("refused", job->event);
        measure(works, COUNT_OF(works), ROUNDS);
        printf("%-12s %-29s %10.0f %10.0f %10.0f\n", job->machine, job->event,
               works[0].nanoseconds / 1e3, works[1].nanoseconds, works[2].nanoseconds);
        free(request);
    }
    return 0;
}
