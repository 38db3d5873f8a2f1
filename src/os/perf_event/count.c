/* Starting, stopping, reading and closing a context. */
#include "base/bits.h"
#include "host/file.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/list.h"
#include "os/perf_event/sockets.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define FOR_EACH_LEADER(leader, context)                                                           \
    for (const struct pfmx_perf_event_group *type = (context)->groups;                             \
         type < (context)->groups + (context)->group_count; type++)                                \
        for (const struct pfmx_perf_event_descriptor *(leader) = type->descriptors;                \
             (leader) < type->descriptors + type->descriptor_count;                                \
             (leader) += (leader)->group_size)

#define FOR_EACH_BOX_LEADER(leader, sockets)                                                       \
    for (const struct pfmx_perf_event_descriptor *(leader) = (sockets) ? (sockets)->descriptors    \
                                                                       : NULL;                     \
         (leader) && (leader) < (sockets)->descriptors + (sockets)->descriptor_count;              \
         (leader) += (leader)->group_size)

static enum pfmx_status check_open(const struct pfmx_perf_event_context *context,
                                   struct pfmx_error *error)
{
    if (context && (context->group_count || context->sockets))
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

static enum pfmx_status refuse_call(const struct pfmx_perf_event_descriptor *leader,
                                    const char *deed, struct pfmx_error *error)
{
    return pfmx_pe_fail(error, errno, "event %u cannot be %s: %s", first_event(leader), deed,
                        strerror(errno));
}

static enum pfmx_status switch_boxes(const struct pfmx_perf_event_sockets *sockets, bool on,
                                     struct pfmx_error *error)
{
    FOR_EACH_BOX_LEADER(leader, sockets)
    {
        if (!pfmx_pe_switch(leader->fd, on))
            return refuse_call(leader, on ? "started" : "stopped", error);
    }
    return PFMX_OK;
}

/* The boxes start first and stop last, so that the target's events do not count those calls. */
static enum pfmx_status switch_all(const struct pfmx_perf_event_context *context, bool on,
                                   struct pfmx_error *error)
{
    if (check_open(context, error))
        return PFMX_E_ARGUMENT;
    if (on && switch_boxes(context->sockets, on, error))
        return PFMX_E_SYSTEM;
    FOR_EACH_LEADER(leader, context)
    {
        if (!pfmx_pe_switch(leader->fd, on))
            return refuse_call(leader, on ? "started" : "stopped", error);
    }
    return on ? PFMX_OK : switch_boxes(context->sockets, on, error);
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

/* Boxes count side by side, and each takes its own turns, so each has its own estimate. */
static bool add_box_reading(const struct pfmx_perf_event_descriptor *leader,
                            struct pfmx_perf_event_count *sums)
{
    struct reading reading;

    if (!pfmx_pe_read_leader(leader->fd, leader->group_size, &reading))
        return false;
    for (unsigned i = 0; i < leader->group_size; i++) {
        struct pfmx_perf_event_count *sum = &sums[leader[i].event];
        struct pfmx_perf_event_count box = { .value = reading.values[i],
                                             .enabled = reading.enabled,
                                             .running = reading.running };

        estimate(&box);
        sum->enabled += box.enabled;
        sum->running += box.running;
        /* Without one box, the sum would pass for a smaller count. */
        if (box.running == 0 || sum->value == PFMX_NOT_COUNTED) {
            sum->value = sum->estimate = PFMX_NOT_COUNTED;
            continue;
        }
        sum->value += box.value;
        sum->estimate = box.estimate < PFMX_NOT_COUNTED - sum->estimate
                            ? sum->estimate + box.estimate
                            : PFMX_NOT_COUNTED - 1;
    }
    return true;
}

static void finish_count(const struct socket_event *event, struct pfmx_perf_event_count *count)
{
    double scale = 1;

    if (event && event->boxes) {
        count->enabled /= event->boxes;
        count->running /= event->boxes;
        count->scale_unit = event->scale_unit;
        scale = event->scale;
    } else {
        estimate(count);
    }
    count->scaled = count->value == PFMX_NOT_COUNTED ? NAN : (double)count->estimate * scale;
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
            return refuse_call(leader, "read", error);
    }
    FOR_EACH_BOX_LEADER(leader, context->sockets)
    {
        if (!add_box_reading(leader, sums))
            return refuse_call(leader, "read", error);
    }
    for (unsigned i = 0; i < context->event_count; i++) {
        counts[i] = sums[i];
        finish_count(context->sockets ? &context->sockets->events[i] : NULL, &counts[i]);
        if (counts[i].value == PFMX_NOT_COUNTED) {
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
    for (size_t i = context->sockets ? context->sockets->descriptor_count : 0; i-- > 0;)
        pfmx_close_quietly(context->sockets->descriptors[i].fd);
    pfmx_pe_free(context->sockets);
    context->sockets = NULL;
    context->event_count = context->group_count = 0;
}
