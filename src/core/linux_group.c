/* Linux's rules on a group: it places events greedily, so a group may fail that could fit. */
#include "core/fit.h"

#include "core/resolve.h"
#include "solver/assign.h"

#define WATCHDOG PFMX_MAX_EVENTS /* in place of an event's index */

/* In group order, each event takes the first of its MSRs that is free or holds the same value. */
static enum fault claim_msrs(struct job *job)
{
    for (unsigned place = 0; place < job->total; place++) {
        const struct resolved *event = &job->events[job->order[place]];
        bool claimed = event->placement_count == 0;

        for (unsigned i = 0; i < event->placement_count && !claimed; i++) {
            const struct placement *msr = &pfmx_placements[event->placements + i];

            claimed = !(event->extra & ~msr->valid) &&
                      pfmx_ledger_add(&job->ledger, claim_of(msr, 0, event->extra));
        }
        if (!claimed)
            return FAULT_UNIT_CONFLICT;
    }
    return FAULT_NONE;
}

struct queue {
    unsigned count;
    struct turn turns[MAX_TURNS];
    uint8_t events[MAX_TURNS];
};

/* On x86 the events with the fewest counters go first, and equals keep their order. */
static void enqueue(const struct job *job, struct queue *queue, unsigned event, uint32_t counters,
                    unsigned marks)
{
    unsigned place = queue->count++;

    for (; place > 0 && !job->target.linux_rules->in_group_order &&
           count_bits(queue->turns[place - 1].counters) > count_bits(counters);
         place--) {
        queue->turns[place] = queue->turns[place - 1];
        queue->events[place] = queue->events[place - 1];
    }
    queue->turns[place] = (struct turn){ counters, marks & MARK_PAIR, marks & MARK_RETRY };
    queue->events[place] = (uint8_t)event;
}

/* The NMI watchdog is one more event that counts cycles, ahead of every group. */
uint32_t pfmx_watchdog_counters(const struct target *target)
{
    if (!target->linux_rules || !target->linux_rules->cycles ||
        target->options->target.watchdog_off)
        return 0;

    struct resolved watchdog = { .select = target->linux_rules->cycles };

    watchdog.counters = target->pmu->general_max | pfmx_twin_counters(target->pmu, watchdog.select);
    return pfmx_apply_linux_rules(target, &watchdog) ? 0 : watchdog.counters & target->present;
}

static enum fault place_events(struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;
    uint32_t general = job->target.present & pmu->general_max;
    uint32_t watchdog = job->counted ? pfmx_watchdog_counters(&job->target) : 0;
    unsigned quota = count_bits(general);
    struct queue queue = { .count = 0 };
    uint8_t counters[COUNT_OF(queue.events)];

    if (watchdog)
        enqueue(job, &queue, WATCHDOG, watchdog, 0);
    for (unsigned place = 0; place < job->total; place++) {
        const struct resolved *event = &job->events[job->order[place]];

        if (event->flags & COUNTERLESS_FLAGS)
            continue;
        enqueue(job, &queue, job->order[place], event->counters, event->marks);
        if (event->marks & MARK_HALVES && !job->target.options->target.smt_off)
            quota = count_bits(general) / 2;
    }
    if (!pfmx_assign_in_turn(queue.turns, queue.count, pmu->first_fixed, job->target.usable,
                             general, quota, counters))
        return FAULT_UNSCHEDULED;
    for (unsigned i = 0; i < queue.count; i++)
        if (queue.events[i] != WATCHDOG)
            job->solution.counters[queue.events[i]] = counters[i];
    return FAULT_NONE;
}

static unsigned count_with(const struct job *job, uint64_t flags)
{
    unsigned count = 0;

    for (unsigned i = 0; i < job->total; i++)
        count += (job->events[i].flags & flags) != 0;
    return count;
}

/* Where firmware names the folders, several may hold cores of one model. */
static bool spans_folders(const struct job *job)
{
    unsigned folder = 0;

    FOR_EACH_BIT(i, job->flags & IS_DECORATED && !job->target.pmu->folder ? job->counted : 0) {
        unsigned own = job->events[i].box;

        if (own && folder && own != folder)
            return true;
        folder = own ? own : folder;
    }
    return false;
}

enum fault pfmx_schedule_group(struct job *job)
{
    if (spans_folders(job))
        return FAULT_TWO_FOLDERS;
    if (job->flags & IS_FORWARDED && (job->counted || count_with(job, IS_FORWARDED) > 1))
        return FAULT_IBS_IN_GROUP;

    enum fault fault = claim_msrs(job);

    return fault ? fault : place_events(job);
}

bool pfmx_run_together(struct job *job)
{
    if (job->target.linux_rules->assigns_exactly)
        return !pfmx_fit(job);
    job->total = job->count;
    job->ledger.count = 0;
    /* Only whether any event has a counter matters here, for the watchdog. */
    job->counted = count_with(job, COUNTERLESS_FLAGS) < job->total;
    for (unsigned i = 0; i < job->total; i++)
        job->order[i] = (uint8_t)i;
    return count_with(job, IS_FORWARDED) <= 1 && !claim_msrs(job) && !place_events(job);
}
