/* The planner's refusals, which name events by their places in the request. */
#include "plan/plan.h"

#include "core/report.h"

#include <string.h>

#define NAME_ROOM 64

void pfmx_plan_clear_culprits(struct pfmx_plan_error *error)
{
    error->error.culprits = 0;
    error->culprit_count = 0;
    memset(error->reserved_words, 0, sizeof error->reserved_words);
}

/* The message is that of one set, so it must say why the planner could not do as it advises. */
static void add_cause(const struct pfmx_planner *p, enum fault fault, const char *bond,
                      struct pfmx_plan_error *error)
{
    char *message = error->error.message;
    bool always = false;

    for (size_t i = 0; i < error->culprit_count; i++)
        always |= p->distinct_of[error->culprits[i]] < p->always_count;

    const char *cause = always ? " (an always-event is in every run)" : bond;

    if ((error->culprit_count > 1 || (always && fault == FAULT_NO_MARKER)) &&
        strlen(message) + strlen(cause) < sizeof error->error.message)
        memcpy(message + strlen(message), cause, strlen(cause) + 1);
}

static void blame_partner(const struct source *source, unsigned needing, unsigned partner,
                          struct pfmx_error *error)
{
    struct text text = { error->message, sizeof error->message, strlen(error->message) };

    pfmx_text_add(&text, " (");
    pfmx_text_event(&text, source, needing, NAME_ROOM);
    pfmx_text_add(&text, " counts only beside a partner such as ");
    pfmx_text_event(&text, source, partner, NAME_ROOM);
    pfmx_text_add(&text, ")");
    pfmx_text_finish(&text);
}

enum pfmx_status pfmx_plan_refuse_loaded(struct pfmx_planner *p, enum fault fault, const char *bond,
                                         struct pfmx_plan_error *error)
{
    struct job *job = p->job.target.linux_rules ? &p->group : &p->job;
    const uint32_t *numbers = p->job.target.linux_rules ? p->arranged : p->loaded;
    const struct event *events[PFMX_MAX_EVENTS] = { 0 };
    struct event partner;
    const struct source source = { .pmu = job->target.pmu,
                                   .options = job->target.options,
                                   .events = events };

    if (!error)
        return pfmx_fault_status(fault);
    for (unsigned i = 0; i < job->count; i++)
        events[i] = event_of(&p->request.events[p->events[numbers[i]].source]);

    unsigned listed = job->count, needing = pfmx_plan_add_partner(p, job);

    if (needing != NO_EVENT) {
        partner = pfmx_plan_make_partner(job->target.pmu, &job->events[needing]);
        events[listed] = &partner;
    }
    if (fault == FAULT_TOO_MANY_EVENTS)
        pfmx_report(&source, fault, NO_EVENT, NULL, &error->error);
    else
        pfmx_report_fit(&source, job, fault, &error->error);
    /* The event that needs the partner takes the blame for it. */
    if (needing != NO_EVENT && error->error.culprits & BIT(listed)) {
        error->error.culprits = (error->error.culprits & ~BIT(listed)) | BIT(needing);
        blame_partner(&source, needing, listed, &error->error);
    }

    uint32_t culprits = error->error.culprits;

    pfmx_plan_clear_culprits(error);
    FOR_EACH_BIT(i, culprits) {
        error->culprits[error->culprit_count++] = p->events[numbers[i]].source;
    }
    add_cause(p, fault, bond, error);
    return error->error.status;
}

enum pfmx_status pfmx_plan_refuse_event(const struct pfmx_planner *p, uint32_t index,
                                        enum fault fault, const char *message,
                                        struct pfmx_plan_error *error)
{
    const struct target *target = &p->job.target;
    const struct event *event = event_of(&p->request.events[index]);
    const struct source source = { .pmu = target->pmu,
                                   .options = target->options,
                                   .events = &event };

    if (!error)
        return pfmx_fault_status(fault);
    if (message)
        pfmx_refuse(&source, pfmx_fault_status(fault), 0, message, &error->error);
    else
        pfmx_report(&source, fault, 0, NULL, &error->error);
    pfmx_plan_clear_culprits(error);
    error->culprits[error->culprit_count++] = index;
    return error->error.status;
}
