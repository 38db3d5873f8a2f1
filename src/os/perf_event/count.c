/* Starting, stopping, reading and closing a context. */
#include "base/bits.h"
#include "os/perf_event/explain.h"

#include <errno.h>
#include <string.h>

static enum pfmx_status check_open(const struct pfmx_perf_event_context *context,
                                   struct pfmx_error *error)
{
    if (context && context->group_count)
        return PFMX_OK;
    pfmx_set_error(error, PFMX_E_ARGUMENT, "the context is not open");
    return PFMX_E_ARGUMENT;
}

/* The events that descriptor `index` leads, itself included; none if it is not a leader. */
static uint32_t led_by(const struct pfmx_perf_event_context *context, const int *fds,
                       unsigned index)
{
    uint32_t led = 0;

    if (fds[index] < 0)
        return 0;
    if (context->flags & PFMX_PERF_EVENT_MULTIPLEX)
        return BIT(index);
    for (unsigned i = 0; i < context->event_count; i++) {
        if (fds[i] >= 0 && i < index)
            return 0;
        if (fds[i] >= 0)
            led |= BIT(i);
    }
    return led;
}

static enum pfmx_status switch_all(const struct pfmx_perf_event_context *context, bool on,
                                   struct pfmx_error *error)
{
    if (check_open(context, error))
        return PFMX_E_ARGUMENT;
    for (unsigned group = 0; group < context->group_count; group++) {
        const int *fds = context->groups[group].fds;

        for (unsigned i = 0; i < context->event_count; i++)
            if (led_by(context, fds, i) && !pfmx_pe_switch(fds[i], on))
                return pfmx_pe_fail(error, errno, "event %u cannot be %s: %s", i,
                                    on ? "started" : "stopped", strerror(errno));
    }
    return PFMX_OK;
}

enum pfmx_status pfmx_perf_event_start(const struct pfmx_perf_event_context *context,
                                       struct pfmx_error *error)
{
    return switch_all(context, true, error);
}

enum pfmx_status pfmx_perf_event_stop(const struct pfmx_perf_event_context *context,
                                      struct pfmx_error *error)
{
    return switch_all(context, false, error);
}

/* An event is enabled on every core type at once, and runs on one at a time. */
static bool add_reading(int leader, uint32_t led, struct pfmx_perf_event_count *sums)
{
    struct reading reading;
    const uint64_t *value = reading.values;

    if (!pfmx_pe_read_leader(leader, count_bits(led), &reading))
        return false;
    FOR_EACH_BIT(i, led) {
        sums[i].value += *value++;
        sums[i].running += reading.running;
        if (sums[i].enabled < reading.enabled)
            sums[i].enabled = reading.enabled;
    }
    return true;
}

static void estimate(struct pfmx_perf_event_count *count)
{
    if (count->running == 0) {
        count->value = count->estimate = PFMX_NOT_COUNTED;
    } else if (count->running >= count->enabled) {
        /* Core types are started and read in turn, so their sum can pass the longest of them. */
        count->enabled = count->running;
        count->estimate = count->value;
    } else {
        double scaled = (double)count->value * (double)count->enabled / (double)count->running;

        count->estimate = scaled < 0x1p64 ? (uint64_t)scaled : PFMX_NOT_COUNTED - 1;
    }
}

enum pfmx_status pfmx_perf_event_read(const struct pfmx_perf_event_context *context,
                                      struct pfmx_perf_event_count *counts, size_t capacity,
                                      struct pfmx_error *error)
{
    struct pfmx_perf_event_count sums[PFMX_MAX_EVENTS] = { 0 };
    uint32_t not_counted = 0;
    bool waited = false;

    if (check_open(context, error))
        return PFMX_E_ARGUMENT;
    if (!counts || capacity < context->event_count)
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "there is no room for %u counts",
                              context->event_count);
    for (unsigned group = 0; group < context->group_count; group++) {
        const int *fds = context->groups[group].fds;

        for (unsigned i = 0; i < context->event_count; i++) {
            uint32_t led = led_by(context, fds, i);

            if (led && !add_reading(fds[i], led, sums))
                return pfmx_pe_fail(error, errno, "event %u cannot be read: %s", i,
                                    strerror(errno));
        }
    }
    for (unsigned i = 0; i < context->event_count; i++) {
        counts[i] = sums[i];
        estimate(&counts[i]);
        if (counts[i].running == 0) {
            not_counted |= BIT(i);
            waited |= counts[i].enabled != 0;
        }
    }
    return not_counted ? pfmx_pe_explain_not_counted(not_counted, waited, error) : PFMX_OK;
}

void pfmx_perf_event_close(struct pfmx_perf_event_context *context)
{
    if (!context)
        return;
    for (unsigned group = 0; group < context->group_count; group++)
        pfmx_pe_close_group(context->groups[group].fds);
    context->event_count = context->group_count = 0;
}
