#include "perf_event/requests.h"

#include <errno.h>
#include <string.h>

static enum pfmx_status open_as(struct ask ask, struct pfmx_perf_event_context *context,
                                struct pfmx_error *error)
{
    const struct pfmx_perf_event_request request = {
        .events = ask.events,
        .pmu = ask.pmu ? expect_pmu(ask.pmu) : NULL,
        .levels = ask.levels,
        .flags = ask.flags,
        .target = ask.target,
        .period = ask.period,
        .frequency = ask.frequency,
        .sample_type = ask.sample_type,
    };

    return pfmx_perf_event_open(&request, context, error);
}

struct pfmx_perf_event_context expect_open(struct ask ask)
{
    struct pfmx_perf_event_context context;
    struct pfmx_error error;

    if (open_as(ask, &context, &error))
        fail_msg("%s %s: refused: %s", machine.name, ask.events, error.message);
    return context;
}

/* Every cause is one sentence. */
static size_t start_of_advice(const char *message)
{
    const char *stop = strstr(message, ". ");

    return stop ? (size_t)(stop + 2 - message) : 0;
}

struct pfmx_error expect_refused(struct ask ask, enum pfmx_status status, int cause,
                                 const char *words)
{
    struct pfmx_perf_event_context context;
    struct pfmx_error error = { 0 };
    unsigned good_opens = machine.good_opens;

    mark_untouched(&context, sizeof context);

    enum pfmx_status got = open_as(ask, &context, &error);
    int got_cause = got == PFMX_E_SYSTEM ? errno : 0;

    if (got != status || error.status != status || got_cause != cause ||
        !strstr(error.message, words))
        fail_msg("%s %s:\n got %s, errno %d, %s\nwant %s, errno %d, %s", machine.name, ask.events,
                 pfmx_status_name(got), got_cause, error.message, pfmx_status_name(status), cause,
                 words);
    if (got == PFMX_E_SYSTEM && error.remedy != start_of_advice(error.message))
        fail_msg("%s %s: the remedy is at %u of: %s", machine.name, ask.events, error.remedy,
                 error.message);
    machine.good_opens = good_opens;
    if (open_as(ask, &context, NULL) != status)
        fail_msg("%s %s: another status with no error to fill in", machine.name, ask.events);
    if (!is_untouched(&context, sizeof context) || fake_open_count())
        fail_msg("%s %s: the refusal left a trace", machine.name, ask.events);
    return error;
}

void expect_each_refused(const struct refused_row *rows, size_t count)
{
    for (const struct refused_row *row = rows; row < rows + count; row++) {
        fake_boot(row->machine);
        expect_refused(row->ask, row->status, row->cause, row->words);
    }
}
