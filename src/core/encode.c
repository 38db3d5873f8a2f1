/* One PMU's events, from text to registers: parse, resolve, fit, emit. */
#include "core/encode.h"

#include "core/fit.h"
#include "core/resolve.h"
#include "solver/assign.h"

#include <string.h>

/* One call for one set. The steps before and after it each have a stack frame of their own. */
struct set {
    const struct source *source;
    struct pfmx_config *config;
    struct pfmx_error *error;
    struct target target;
    unsigned count;
    bool has_more;     /* than there is room for */
    bool is_decorated; /* once it is written out: some event has IS_DECORATED */
    struct resolved events[PFMX_MAX_EVENTS];
};

RARE static enum pfmx_status refuse_set(const struct set *set, enum fault fault, unsigned index)
{
    return pfmx_report(set->source, fault, index, NULL, set->error);
}

static NEVER_INLINE enum pfmx_status fit_and_emit(struct set *set)
{
    struct job job;

    job.target = set->target;
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): a reported fault is never OK */
    job.count = set->count;
    job.events = set->events;
    if (job.count == 0 && !job.target.options->use)
        return refuse_set(set, FAULT_NO_EVENTS, NO_EVENT);

    enum fault fault = pfmx_fit(&job);

    /* The first 32 of too many events give a conflict to name, unless they happen to fit. */
    if (set->has_more && pfmx_fault_status(fault) != PFMX_E_NO_ASSIGNMENT)
        return refuse_set(set, FAULT_TOO_MANY_EVENTS, NO_EVENT);
    if (!fault && job.flags & IS_BOXED && job.target.linux_rules &&
        pfmx_same_box(&job, 0) != job.counted)
        fault = blame_event(&job, lowest_bit(~pfmx_same_box(&job, 0)), FAULT_BOXES_IN_GROUP);
    if (fault)
        return pfmx_report_fit(set->source, &job, fault, set->error);
    set->is_decorated = job.flags & IS_DECORATED;
    pfmx_emit(&job, set->config);
    return PFMX_OK;
}

/* Events in text are not kept, so those that say more to Linux are read once again. */
static NEVER_INLINE void emit_attrs(const struct set *set)
{
    struct event event;

    for (unsigned i = 0; i < set->count; i++)
        if (set->events[i].flags & IS_DECORATED)
            pfmx_emit_attr(&set->target, pfmx_read_again(set->source, i, &event),
                           &set->config->events[i].perf);
    if (set->target.linux_rules)
        pfmx_pin_leader(set->config);
}

static ALWAYS_INLINE enum pfmx_status encode_set(struct set *set)
{
    enum pfmx_status status = fit_and_emit(set);

    if (!status && set->is_decorated)
        emit_attrs(set);
    return status;
}

static ALWAYS_INLINE enum fault start_parsing(const struct source *source, const void *output,
                                              struct parser *parser, struct target *target)
{
    if (!LIKELY(source->pmu && source->text && output))
        return FAULT_NULL_ARGUMENT;

    size_t length = strlen(source->text);

    if (length > PFMX_MAX_TEXT)
        return FAULT_TEXT_TOO_LONG;
    parser->pmu = source->pmu;
    parser->cursor = source->text;
    parser->last = last_eight(source->text, length);
    parser->classic = false;
    parser->texts = NULL;
    return pfmx_init_target(target, source->pmu, source->options);
}

RARE static enum pfmx_status refuse_text(const struct source *source, enum fault fault,
                                         unsigned index, struct parser *parser,
                                         struct pfmx_error *error)
{
    if (fault == FAULT_UNEXPECTED && (*parser->blamed.start == '{' || *parser->blamed.start == '}'))
        fault = FAULT_GROUP_IN_SET;
    return pfmx_report(source, fault, index, parser, error);
}

static enum fault unexpected_byte(struct parser *parser)
{
    return blame(parser, (struct span){ parser->cursor, 1 }, FAULT_UNEXPECTED);
}

static NEVER_INLINE enum pfmx_status parse_set(struct set *set)
{
    struct event event;
    struct parser parser;
    enum fault fault = start_parsing(set->source, set->config, &parser, &set->target);

    if (fault)
        return refuse_set(set, fault, NO_EVENT);
    parser.event = &event;
    set->count = 0;
    set->has_more = false;
    if (!*after_blanks(parser.cursor))
        return PFMX_OK;
    while (set->count < PFMX_MAX_EVENTS) {
        fault = pfmx_parse_event(&parser);
        if (!fault && *parser.cursor == '}')
            fault = unexpected_byte(&parser);
        if (fault || (fault = pfmx_resolve(&set->target, &event, &set->events[set->count])))
            return refuse_text(set->source, fault, set->count, &parser, set->error);
        set->count++;
        if (!*parser.cursor++)
            return PFMX_OK;
    }
    set->has_more = true;
    return PFMX_OK;
}

enum pfmx_status pfmx_encode(const struct pfmx_pmu *pmu, const char *events,
                             const struct pfmx_options *options, struct pfmx_config *config,
                             struct pfmx_error *error)
{
    const struct source source = { .pmu = pmu, .options = options, .text = events };
    struct set set;

    set.source = &source;
    set.config = config;
    set.error = error;

    enum pfmx_status status = parse_set(&set);

    return status ? status : encode_set(&set);
}

enum pfmx_status pfmx_event_parse(const struct pfmx_pmu *pmu, const char *text,
                                  struct pfmx_event *event, struct pfmx_error *error)
{
    const struct source source = { .pmu = pmu, .text = text };
    struct event parsed;
    struct parser parser = { .event = &parsed };
    struct target target;
    struct resolved resolved;
    enum fault fault = start_parsing(&source, event, &parser, &target);

    if (fault)
        return pfmx_report(&source, fault, NO_EVENT, NULL, error);
    if ((fault = pfmx_parse_event(&parser)) ||
        (fault = pfmx_resolve(&target, &parsed, &resolved)) ||
        (*parser.cursor && (fault = unexpected_byte(&parser))))
        return refuse_text(&source, fault, 0, &parser, error);
    pfmx_publish_event(&parsed, event);
    return PFMX_OK;
}

enum pfmx_status pfmx_encode_source(const struct source *source, size_t count,
                                    struct pfmx_config *config, struct pfmx_error *error)
{
    struct set set;
    enum fault fault = pfmx_init_target(&set.target, source->pmu, source->options);

    set.source = source;
    set.config = config;
    set.error = error;
    if (fault)
        return refuse_set(&set, fault, NO_EVENT);
    for (set.count = 0; set.count < count && set.count < PFMX_MAX_EVENTS; set.count++)
        if ((fault = resolve_given(&set.target, source_event(source, set.count),
                                   &set.events[set.count])))
            return refuse_set(&set, fault, set.count);
    set.has_more = count > PFMX_MAX_EVENTS;
    return encode_set(&set);
}

enum pfmx_status pfmx_encode_events(const struct pfmx_pmu *pmu, const struct pfmx_event *events,
                                    size_t count, const struct pfmx_options *options,
                                    struct pfmx_config *config, struct pfmx_error *error)
{
    const struct source source = { .pmu = pmu, .options = options, .array = events };

    if (!pmu || !config || (!events && count > 0))
        return pfmx_report(&source, FAULT_NULL_ARGUMENT, NO_EVENT, NULL, error);
    return pfmx_encode_source(&source, count, config, error);
}

enum pfmx_status pfmx_event_resolve(const struct pfmx_pmu *pmu, const struct pfmx_event *event,
                                    const struct pfmx_options *options,
                                    struct pfmx_encoding *encoding, struct pfmx_error *error)
{
    const struct event *parsed = event_of(event);
    const struct source source = { .pmu = pmu, .options = options, .array = event };
    /* Beside it there is room for the events that it needs. */
    struct resolved resolved[1 + MAX_ADDED];
    struct job job;
    enum fault fault = pmu && event && encoding ? pfmx_init_target(&job.target, pmu, options)
                                                : FAULT_NULL_ARGUMENT;

    if (fault)
        return pfmx_report(&source, fault, NO_EVENT, NULL, error);
    job.events = resolved;
    if ((fault = resolve_given(&job.target, parsed, &job.events[0])))
        return pfmx_report(&source, fault, 0, NULL, error);
    job.count = 1;
    if (!job.events[0].counters && !(job.events[0].flags & COUNTERLESS_FLAGS))
        return pfmx_report_fit(&source, &job, pfmx_fit(&job), error);
    pfmx_emit_encoding(&job.target, &job.events[0], encoding);
    if (resolved->flags & IS_DECORATED)
        pfmx_emit_attr(&job.target, parsed, &encoding->perf);
    if (encoding->counters)
        encoding->counter = first_counter(encoding->counters, pmu->first_fixed);
    return PFMX_OK;
}
