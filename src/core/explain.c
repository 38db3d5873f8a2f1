/* Says why a set does not fit: a minimal conflict, what it is about, and what would help. */
#include "core/report.h"

#include "core/fit.h"
#include "core/resolve.h"
#include "solver/assign.h"

#include <string.h>

/* Bytes of a message that the events' names may take. */
#define NAME_ROOM 680

static bool is_conflict(enum fault fault)
{
    return pfmx_fault_status(fault) == PFMX_E_NO_ASSIGNMENT && fault != FAULT_NO_PARTNER;
}

/* Drop each event without which the rest still conflict. `events` numbers those of the job. */
static uint32_t drop_bystanders(struct job *job, uint32_t events)
{
    unsigned i = job->count;

    /* From the last, so that the earliest events that conflict are the ones named. */
    for (unsigned event = PFMX_MAX_EVENTS; event-- > 0;) {
        if (!(events & BIT(event)))
            continue;

        struct resolved dropped = job->events[--i];

        /* Its CHAIN would pass to another event. */
        if (i + 1 < job->count && job->events[i + 1].flags & IS_CHAIN)
            continue;

        size_t following = (job->count - i - 1) * sizeof dropped;

        memmove(&job->events[i], &job->events[i + 1], following);
        job->count--;
        if (is_conflict(pfmx_fit(job))) {
            events &= ~BIT(event);
            continue;
        }
        memmove(&job->events[i + 1], &job->events[i], following);
        job->events[i] = dropped;
        job->count++;
    }
    return events;
}

/* Cut the job down to a minimal conflict. Returns the events that stay. */
static uint32_t shrink(struct job *job)
{
    unsigned count = job->count, too_many = count_bits(job->target.usable) + 1;
    /* A dropped event may have selected a set, wanted a marker, or hidden a conflict behind a
     * unit's fault. */
    bool repeat = job->flags & (IS_IN_SET | IS_WANTING | IS_FIELD) || job->target.linux_rules ||
                  job->target.options->use;

    /* So many cannot fit, but a fault of another kind may be the first that they show. */
    if (count > too_many) {
        job->count = too_many;
        if (!is_conflict(pfmx_fit(job)))
            job->count = count;
    }

    uint32_t culprits = (uint32_t)(BIT64(job->count) - 1), before;

    do {
        before = culprits;
        culprits = drop_bystanders(job, before);
    } while (repeat && culprits != before);
    return culprits;
}

static void add_counters(struct text *text, uint32_t counters)
{
    unsigned count = count_bits(counters), index = 0;

    pfmx_text_add(text, count == 1 ? "counter " : "counters ");
    FOR_EACH_BIT(counter, counters) {
        pfmx_text_separator(text, index++, count);
        pfmx_text_decimal(text, counter);
    }
}

static void add_pmcs(struct text *text, const struct pfmx_pmu *pmu, uint64_t pmcs)
{
    unsigned count = count_bits(pmcs), index = 0;

    FOR_EACH_BIT(pmc, pmcs) {
        pfmx_text_separator(text, index++, count);
        pfmx_text_add(text, pmc == AGREED_PMC ? "a field that the general counters share"
                                              : pfmx_names + pmc_row(pmu, pmc)->name);
    }
}

/* All that the events of a conflict could use. */
struct stakes {
    uint32_t counters, seconds; /* their own, and those that they would take beside those */
    uint64_t pmcs;
    bool exclusive, selected; /* the kinds of their claims */
    bool counters_suffice;    /* were there no placements */
};

static struct stakes survey(const struct job *job)
{
    struct stakes stakes = { 0 };
    uint32_t domains[PFMX_MAX_EVENTS];
    uint8_t unused[PFMX_MAX_EVENTS];

    for (unsigned i = 0; i < job->total; i++) {
        const struct resolved *event = &job->events[i];

        domains[i] = event->counters & job->usable;
        stakes.counters |= event->counters;
        for (unsigned n = 0; n < event->placement_count; n++) {
            const struct placement *placement = &pfmx_placements[event->placements + n];

            stakes.seconds |= placement->takes;
            stakes.selected |= placement->selects;
            for (unsigned c = 0; c < placement->claim_count; c++) {
                stakes.pmcs |= BIT64(placement->claims[c].pmc);
                stakes.exclusive |= placement->claims[c].exclusive;
            }
        }
    }
    stakes.counters_suffice = pfmx_match_counters(domains, job->counted, 0, unused);
    return stakes;
}

static void explain_alone(struct text *text, const struct job *job, struct stakes stakes)
{
    if (job->total > job->count) {
        pfmx_text_add(text, "needs a free counter for the event that must count beside it");
    } else if (!stakes.counters) {
        pfmx_text_add(text, "needs a counter that this target does not have");
    } else if (!stakes.counters_suffice) {
        pfmx_text_add(text, "can use only ");
        add_counters(text, stakes.counters);
        pfmx_text_add(text, at_most_one_bit(stakes.counters) ? ", which is reserved or unavailable"
                                                             : ", all reserved or unavailable");
    } else if (stakes.pmcs) {
        pfmx_text_add(text, "has no free counter with an available register of ");
        add_pmcs(text, job->target.pmu, stakes.pmcs);
    } else {
        pfmx_text_add(text, "needs a pair of counters, and no pair is free");
    }
}

static void explain_rivals(struct text *text, const struct job *job, struct stakes stakes)
{
    uint32_t open = stakes.counters & job->usable;

    if (job->flags & IS_CHAIN) {
        pfmx_text_add(text, "compete for ");
        add_counters(text, job->usable & job->target.pmu->general_max);
        pfmx_text_add(text, ", where a chained event takes an even one and the next");
    } else if (!stakes.counters_suffice) {
        pfmx_text_add(text, job->count == 2 ? "both need " : "compete for ");
        add_counters(text, open);
    } else if (job->flags & IS_TAKEN_ALONE) {
        pfmx_text_add(text, "all need general counters, which one of them must have to itself");
    } else if (stakes.seconds) {
        pfmx_text_add(text, "compete for ");
        add_counters(text, (stakes.counters | stakes.seconds) & job->usable);
        pfmx_text_add(text, ", where a merged event takes two");
    } else {
        pfmx_text_add(text, stakes.exclusive  ? "compete for the counters behind "
                            : stakes.selected ? "compete for the set selected by "
                                              : "need different values in ");
        add_pmcs(text, job->target.pmu, stakes.pmcs);
    }
}

static void add_reason(struct text *text, const struct job *job, enum fault fault)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    if (fault == FAULT_UNSCHEDULED && job->count == 1) {
        pfmx_text_add(text, "finds no free counter, the way Linux places events");
    } else if (fault == FAULT_NO_PLACEMENT) {
        (job->count == 1 ? explain_alone : explain_rivals)(text, job, survey(job));
    } else if (fault == FAULT_UNAVAILABLE) {
        pfmx_text_add(text, job->count == 1 ? "needs " : "need ");
        pfmx_text_add(text, pfmx_names + pmc_row(pmu, job->blamed_pmc)->name);
        pfmx_text_add(text, ", which is unavailable");
    } else if (fault == FAULT_UNIT_CONFLICT) {
        pfmx_text_add(text, "need different values in ");
        if (job->target.linux_rules)
            add_pmcs(text, pmu, survey(job).pmcs);
        else
            pfmx_text_add(text, pfmx_names + pmc_row(pmu, job->blamed_pmc)->name);
    } else {
        pfmx_text_add(text, pfmx_fault_message(fault));
        if (fault == FAULT_FILTER_CONFLICT)
            pfmx_text_add(text, pfmx_modifier_spelling(pmu, job->blamed_field, false));
        if (fault == FAULT_FIELD_CONFLICT) {
            pfmx_text_add(text,
                          pfmx_notes + pfmx_wires[wiring_of(pmu)->wires + job->blamed_field].name);
            pfmx_text_add(text, ", and need different values in it");
        }
    }
}

/* Whether the conflict would go with other options. This leaves the job as those make it. */
static bool fits_with(const struct source *source, struct job *job, uint32_t culprits,
                      const struct pfmx_options *options)
{
    struct event event;
    struct resolved *resolved = job->events;

    if (pfmx_init_target(&job->target, source->pmu, options))
        return false;
    FOR_EACH_BIT(i, culprits) {
        if (pfmx_resolve(&job->target, pfmx_read_again(source, i, &event), resolved++))
            return false;
    }
    return !pfmx_fit(job);
}

static void add_advice(struct text *text, const struct source *source, struct job *job,
                       uint32_t culprits)
{
    const struct target target = job->target;
    struct pfmx_options other = *target.options;

    pfmx_text_add(text, target.linux_rules ? "put them in two groups" : "measure them in two runs");
    other.target.watchdog_off = true;
    if (target.linux_rules && fits_with(source, job, culprits, &other))
        pfmx_text_add(text, ", or turn the NMI watchdog off");
    other = *target.options;
    other.target.unavailable[0] = other.target.unavailable[1] = other.target.reserved = 0;
    if (fits_with(source, job, culprits, &other))
        pfmx_text_add(text, ", or free the reserved or unavailable registers");
    other = *target.options;
    other.target.smt_off = true;
    if (!target.options->target.smt_off && fits_with(source, job, culprits, &other))
        pfmx_text_add(text, ", or turn SMT off");
    job->target = target;
}

/* Name a listed event beside which the blamed one fits. */
static void add_partner(struct text *text, struct job *job)
{
    const struct pfmx_pmu *pmu = job->target.pmu;

    job->events[0] = job->events[job->blamed_event];
    job->count = 2;
    for (struct event listed = { .index = 0 }; listed.index < pmu->event_count; listed.index++) {
        if (!pfmx_resolve(&job->target, &listed, &job->events[1]) && !pfmx_fit(job)) {
            pfmx_text_add(text, ", such as ");
            pfmx_text_add(text, name_of(&event_row(pmu, listed.index)->own));
            return;
        }
    }
}

static enum pfmx_status report_markers(const struct source *source, struct job *job,
                                       enum fault fault, struct pfmx_error *error)
{
    const struct marker_row *markers = &pfmx_markers[job->target.pmu->markers];
    enum pfmx_status status = pfmx_report(source, fault, job->blamed_event, NULL, error);
    struct text text = { error->message, sizeof error->message, strlen(error->message) };
    unsigned named = 0;

    FOR_EACH_BIT(marker, pfmx_missing_markers(job, job->blamed_event)) {
        if (markers[marker].given_by == named)
            continue;
        pfmx_text_add(&text, !named ? "" : markers[marker].alternative ? " or " : " and ");
        named = markers[marker].given_by;
        pfmx_text_add(&text, pfmx_notes + named);
    }
    if (fault == FAULT_NO_PARTNER)
        add_partner(&text, job);
    pfmx_text_finish(&text);
    return status;
}

enum pfmx_status pfmx_report_fit(const struct source *source, struct job *job, enum fault fault,
                                 struct pfmx_error *error)
{
    if (error && (fault == FAULT_NO_MARKER || fault == FAULT_NO_PARTNER))
        return report_markers(source, job, fault, error);
    if (!error || !is_conflict(fault))
        return pfmx_report(source, fault, job->blamed_event, NULL, error);

    uint32_t culprits = shrink(job);
    unsigned index = 0, last = NO_EVENT;

    FOR_EACH_BIT(event, culprits) {
        last = (unsigned)event;
    }

    /* The last is the one that came too many. */
    struct text text = pfmx_begin_error(source, PFMX_E_NO_ASSIGNMENT, last, error);

    error->culprits = culprits;
    FOR_EACH_BIT(event, culprits) {
        pfmx_text_separator(&text, index++, job->count);
        pfmx_text_event(&text, source, event, NAME_ROOM / job->count - 2);
    }
    pfmx_text_add(&text, culprits ? " " : "the options ");
    add_reason(&text, job, pfmx_fit(job));
    if (job->count > (job->flags & IS_CHAIN ? 2u : 1u)) {
        pfmx_text_add(&text, "; ");
        error->remedy = (uint32_t)text.length;
        add_advice(&text, source, job, culprits);
    }
    pfmx_text_finish(&text);
    return PFMX_E_NO_ASSIGNMENT;
}
