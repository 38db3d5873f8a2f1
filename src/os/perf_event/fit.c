#include "os/perf_event/fit.h"

#include "base/bits.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/machine.h"

#include <errno.h>

/* Whether the solver finds a conflict among the members, with the watchdog's event if asked. */
static bool finds_conflict(const struct group *group, bool with_watchdog, struct pfmx_error *error)
{
    const struct pfmx_match *match = &group->source->match;
    const struct pfmx_options options = { .target = match->target };
    struct pfmx_event events[PFMX_MAX_EVENTS + 1];
    struct pfmx_config config;
    size_t count = 0;

    FOR_EACH_BIT(i, group->members)
        events[count++] = group->events[i];
    if (with_watchdog && pfmx_event_parse(match->pmu, "cycles", &events[count], NULL) == PFMX_OK)
        count++;
    if (pfmx_encode_events(match->pmu, events, count, &options, &config, error) !=
        PFMX_E_NO_ASSIGNMENT)
        return false;
    if (error) {
        uint64_t in_list = 0;

        deposit(&in_list, group->members, error->culprits);
        error->culprits = (uint32_t)in_list;
    }
    return true;
}

enum pfmx_status pfmx_pe_explain_conflict(const struct group *group, unsigned refused,
                                          struct pfmx_error *error)
{
    if (finds_conflict(group, false, error))
        return PFMX_E_NO_ASSIGNMENT;
    pfmx_set_error(error, PFMX_E_NO_ASSIGNMENT,
                   "the kernel has no counter for it beside the events before it");
    pfmx_add_remedy(error, "Count fewer events, or multiplex them");
    pfmx_pe_blame(error, group, refused);
    return PFMX_E_NO_ASSIGNMENT;
}

/*
 * Linux checks a group against an idle PMU, and on Arm it overlooks a stopped leader. The solver
 * alone cannot refuse: a core may have more counters than its table, and some watchdogs use none.
 */
enum pfmx_status pfmx_pe_check_fit(const struct group *group, struct pfmx_error *error)
{
    if (group->flags & PFMX_PERF_EVENT_MULTIPLEX)
        return PFMX_OK;

    bool too_many = finds_conflict(group, false, NULL);
    bool suspect = too_many || (pfmx_pe_watchdog_is_on() && finds_conflict(group, true, NULL));

    if (!suspect || pfmx_pe_try(group) != TRIAL_STARVED)
        return PFMX_OK;
    if (finds_conflict(group, false, error))
        return PFMX_E_NO_ASSIGNMENT;
    pfmx_pe_fail(error, EBUSY, "the events need a counter that the NMI watchdog holds");
    pfmx_add_remedy(error, WATCHDOG_REMEDY ". Or count fewer events, or multiplex them");
    return PFMX_E_SYSTEM;
}
