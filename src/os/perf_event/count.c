/* Starting, stopping, reading and closing a context. */
#include "base/bits.h"
#include "host/file.h"
#include "os/perf_event/explain.h"

#include <errno.h>
#include <string.h>

#define FOR_EACH_LEADER(leader, context)                                                           \
    for (const struct pfmx_perf_event_group *type = (context)->groups;                             \
         type < (context)->groups + (context)->group_count; type++)                                \
        for (const struct pfmx_perf_event_descriptor *(leader) = type->descriptors;                \
             (leader) < type->descriptors + type->descriptor_count;                                \
             (leader) += (leader)->group_size)

static enum pfmx_status check_open(const struct pfmx_perf_event_context *context,
                                   struct pfmx_error *error)
{
    if (context && context->group_count)
        return PFMX_OK;
    pfmx_set_error(error, PFMX_E_ARGUMENT, "the context is not open");
    return PFMX_E_ARGUMENT;
}

static unsigned first_event(const struct pfmx_perf_event_descriptor *leader)
{
    while (leader->event == PFMX_MAX_EVENTS)
        leader++;
    return leader->event;
}

static enum pfmx_status switch_all(const struct pfmx_perf_event_context *context, bool on,
                                   struct pfmx_error *error)
{
    if (check_open(context, error))
        return PFMX_E_ARGUMENT;
    FOR_EACH_LEADER(leader, context)
    {
        if (!pfmx_pe_switch(leader->fd, on))
            return pfmx_pe_fail(error, errno, "event %u cannot be %s: %s", first_event(leader),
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
static bool add_reading(const struct pfmx_perf_event_descriptor *leader,
                        struct pfmx_perf_event_count *sums)
{
    struct reading reading;

    if (!pfmx_pe_read_leader(leader->fd, leader->group_size, &reading))
        return false;
    for (unsigned i = 0; i < leader->group_size; i++) {
        if (leader[i].event == PFMX_MAX_EVENTS)
            continue;

        struct pfmx_perf_event_count *sum = &sums[leader[i].event];

        sum->value += reading.values[i] * leader[i].scale;
        sum->running += reading.running;
        if (sum->enabled < reading.enabled)
            sum->enabled = reading.enabled;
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
    FOR_EACH_LEADER(leader, context)
    {
        if (!add_reading(leader, sums))
            return pfmx_pe_fail(error, errno, "event %u cannot be read: %s", first_event(leader),
                                strerror(errno));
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
    FOR_EACH_LEADER(leader, context)
    {
        for (unsigned i = leader->group_size; i-- > 0;)
            pfmx_close_quietly(leader[i].fd);
    }
    context->event_count = context->group_count = 0;
}
