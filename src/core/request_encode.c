/* Encodes a request: a set for each PMU or, under Linux's rules, for each group. */
#include "core/request.h"

#include "core/encode.h"
#include "core/fit.h"
#include "core/resolve.h"

#include <string.h>

struct encoder {
    struct pfmx_request *request;
    struct pfmx_request_error *error;
    uint32_t last_group, last_typed_group; /* the highest numbers in use, and that were at first */
    uint32_t linux_parts;

    /* The set in hand: the first of its members, and how many it has. */
    size_t count;
    struct pfmx_member *members[PFMX_MAX_EVENTS];
    const struct event *events[PFMX_MAX_EVENTS];
    struct span typed[PFMX_MAX_EVENTS];
};

static enum fault resolve_member(const struct pfmx_request *request,
                                 const struct pfmx_member *member, struct target *target,
                                 struct resolved *out)
{
    const struct pfmx_part *part = &request->parts[member->part];
    enum fault fault = pfmx_init_target(target, part->pmu, part->options);

    return fault ? fault : resolve_given(target, event_of(&member->event), out);
}

/* Move a member to an earlier place. */
static void move_back(struct pfmx_member *from, struct pfmx_member *to)
{
    struct pfmx_member moved = *from;

    memmove(to + 1, to, (size_t)(from - to) * sizeof moved);
    *to = moved;
}

/* A top-down field is a code, or one of Linux's names for it, and never a listed event. */
static bool may_have_fields(const struct pfmx_member *first, const struct pfmx_member *end)
{
    while (first < end && event_of(&first->event)->index != PFMX_BY_NUMBER)
        first++;
    return first < end;
}

/* The lone top-down fields of one PMU, from `first` up to `end`, form a group with a lone slots. */
static void group_lone_fields(struct encoder *x, size_t part, struct pfmx_member *first,
                              const struct pfmx_member *end)
{
    const struct pfmx_pmu *pmu = x->request->parts[part].pmu;
    struct pfmx_member *chosen[PFMX_MAX_EVENTS];
    size_t count = 0, fields = 0;

    if (!pmu->topdown.fields || !may_have_fields(first, end))
        return;
    for (struct pfmx_member *member = first; member < end && count < COUNT_OF(chosen); member++) {
        struct target target;
        struct resolved event;

        if (member->part != part || member->group ||
            resolve_member(x->request, member, &target, &event))
            continue;
        if (event.flags & IS_FIELD ||
            (count == fields && counts_code(pmu, &event, pmu->topdown.slots)))
            chosen[count++] = member;
        fields += (event.flags & IS_FIELD) != 0;
    }
    x->last_group += fields > 0;
    for (size_t i = 0; fields > 0 && i < count; i++) {
        chosen[i]->group = x->last_group;
        if (x->linux_parts & BIT(part))
            move_back(chosen[i], chosen[0] + i);
    }
}

static void load(struct encoder *x, struct pfmx_member *member)
{
    if (x->count++ >= PFMX_MAX_EVENTS)
        return;
    x->members[x->count - 1] = member;
    x->events[x->count - 1] = event_of(&member->event);
    x->typed[x->count - 1] = span_at_place(x->request->text, member->typed);
}

static struct source source_of(const struct encoder *x, size_t part)
{
    return (struct source){ x->request->parts[part].pmu, x->request->parts[part].options,
                            x->request->text, x->events, .typed = x->typed };
}

static enum pfmx_status refuse_set(const struct encoder *x, size_t part, enum fault fault,
                                   unsigned culprit)
{
    const struct source source = source_of(x, part);

    return pfmx_report_request(&source, fault, culprit, NULL, x->error);
}

/* An added event is known by its code, and joins the group of the one that needs it. */
static void add_member(struct encoder *x, const struct pfmx_encoding *encoding)
{
    const struct pfmx_perf *perf = &encoding->perf;
    struct pfmx_member *needing = x->members[encoding->needed_by];
    struct event added = { .index = PFMX_BY_NUMBER, .config = perf->config };

    pfmx_give_modifier(&added, MOD_USER, !perf->exclude_user);
    pfmx_give_modifier(&added, MOD_KERNEL, !perf->exclude_kernel);
    pfmx_give_modifier(&added, MOD_HYPERVISOR, !perf->exclude_hv);
    pfmx_give_modifier(&added, MOD_GUEST, perf->exclude_host);
    pfmx_give_modifier(&added, MOD_HOST, perf->exclude_guest);

    struct pfmx_member *member = pfmx_new_member(x->request, &added);

    needing->group = needing->group ? needing->group : ++x->last_group;
    member->part = needing->part;
    member->group = needing->group;
    member->encoding = *encoding;
}

/* Encode the set in hand. The events that this adds are appended, with at most `room` members. */
static enum pfmx_status encode_set(struct encoder *x, size_t part, size_t room)
{
    const struct source source = source_of(x, part);
    struct pfmx_config *config = &x->request->configs[part];
    enum pfmx_status status = pfmx_encode_source(&source, x->count, config, inner_error(x->error));

    if (status)
        return pfmx_finish_request_error(&source, status, x->error);
    if (x->request->count + (config->event_count - x->count) > room)
        return refuse_set(x, part, FAULT_TOO_MANY_LISTED, NO_EVENT);
    for (size_t i = 0; i < x->count; i++) {
        config->events[i].added = x->members[i]->encoding.added;
        x->members[i]->encoding = config->events[i];
    }
    for (size_t i = x->count; i < config->event_count; i++)
        add_member(x, &config->events[i]);
    return PFMX_OK;
}

/* The hardware has no groups, but Linux's rule on IBS holds for those that are typed. */
static enum pfmx_status check_ibs_groups(const struct encoder *x, size_t part)
{
    for (unsigned i = 0; i < x->count; i++) {
        const struct pfmx_member *ibs = x->members[i];

        for (unsigned j = 0;
             ibs->encoding.perf.precise_ip && !ibs->encoding.counters && j < x->count; j++)
            if (j != i && ibs->group && x->members[j]->group == ibs->group &&
                (x->members[j]->encoding.counters || x->members[j]->encoding.perf.precise_ip))
                return refuse_set(x, part, FAULT_IBS_NOT_ALONE, i);
    }
    return PFMX_OK;
}

static unsigned units_in_use(const struct pfmx_request *request)
{
    return request->parts->options ? request->parts->options->use : 0;
}

static enum pfmx_status encode_part(struct encoder *x, size_t part)
{
    struct pfmx_request *request = x->request;
    enum pfmx_status status;

    x->count = 0;
    for (size_t i = 0; i < request->count; i++)
        if (request->members[i].part == part)
            load(x, &request->members[i]);
    if (x->count > 0 && request->parts[part].pmu->unit &&
        unit_of(request->parts[part].pmu)->kind == PFMX_PMU_IBS &&
        units_in_use(request) & (PFMX_USE_IBS_FETCH | PFMX_USE_IBS_OP))
        return refuse_set(x, part, FAULT_IBS_TWICE, 0);
    /* The first PMU serves the options' units, such as the LBR, even if it has no events. */
    if (x->count == 0 && (part > 0 || (request->count > 0 && !units_in_use(request))))
        return PFMX_OK;
    return (status = encode_set(x, part, request->capacity)) ? status : check_ibs_groups(x, part);
}

/* Under Linux's rules */

static size_t group_size(const struct pfmx_member *first, const struct pfmx_member *end)
{
    const struct pfmx_member *next = first + 1;

    while (next < end && first->group && next->group == first->group && next->part == first->part)
        next++;
    return (size_t)(next - first);
}

/* Encode the members from `first` to the request's end, and put them in the order of opening. */
static enum pfmx_status encode_last_group(struct encoder *x, struct pfmx_member *first, size_t room)
{
    struct pfmx_request *request = x->request;

    x->count = 0;
    for (struct pfmx_member *member = first; member < request->members + request->count; member++)
        load(x, member);

    enum pfmx_status status = encode_set(x, first->part, room);

    for (struct pfmx_member *member = first; !status && member < request->members + request->count;
         member++) {
        struct pfmx_member *place = first;

        while (place->encoding.place < member->encoding.place)
            place++;
        if (place < member)
            move_back(member, place);
    }
    return status;
}

/* The members of a weak group that cannot run become lone events. */
static bool dissolve_if_weak(struct encoder *x, struct pfmx_member *first, size_t size)
{
    bool weak = false;

    for (size_t i = 0; i < size; i++)
        weak |= (event_of(&first[i].event)->set & BIT64(MOD_WEAK)) != 0;
    if (!weak || size == 1 || first->group > x->last_typed_group)
        return false;
    for (size_t i = 0; i < size; i++)
        first[i].group = 0;
    group_lone_fields(x, first->part, first, first + size);
    return true;
}

/* The members wait at the workspace's end, and come forward group by group, with what is added. */
static enum pfmx_status encode_groups(struct encoder *x)
{
    struct pfmx_request *request = x->request;
    struct pfmx_member *end = request->members + request->capacity;
    struct pfmx_member *waiting =
        memmove(end - request->count, request->members, request->count * sizeof *end);
    enum pfmx_status status = PFMX_OK;

    for (request->count = 0; waiting < end;) {
        size_t size = status ? (size_t)(end - waiting) : group_size(waiting, end),
               before = request->count;
        struct pfmx_member *first = memmove(request->members + before, waiting, size * sizeof *end);

        request->count += size;
        waiting += size;
        if (status || !(x->linux_parts & BIT(first->part)))
            continue;
        status = encode_last_group(x, first, (size_t)(waiting - request->members));
        if (status == PFMX_E_NO_ASSIGNMENT && dissolve_if_weak(x, first, size)) {
            waiting = memmove(waiting - size, first, size * sizeof *end);
            request->count = before;
            status = PFMX_OK;
        }
    }
    return status;
}

static NEVER_INLINE bool run_together(const struct pfmx_request *request, size_t part,
                                      struct resolved *events)
{
    struct job job;
    struct resolved event;
    const struct pfmx_member *first = NULL;
    bool exclusive = false, several = false;

    job.count = 0;
    job.events = events;
    for (size_t i = 0; i < request->count; i++) {
        const struct pfmx_member *member = &request->members[i];

        exclusive |= member->part == part && member->encoding.perf.exclusive;
        if (member->part != part || resolve_member(request, member, &job.target, &event) ||
            event.flags & (IS_SOFTWARE | IS_TOOL | IS_FIELD | IS_OWN_COUNTER))
            continue;
        if (job.count == PFMX_MAX_EVENTS)
            return false;
        job.events[job.count++] = event;
        several |= first && (!member->group || member->group != first->group);
        first = first ? first : member;
    }
    return job.count == 0 || (!(exclusive && several) && pfmx_run_together(&job));
}

/* The events have a frame of their own, so that none is large. */
static NEVER_INLINE bool groups_run_together(const struct pfmx_request *request, size_t part)
{
    struct resolved events[PFMX_MAX_EVENTS];

    return run_together(request, part, events);
}

/* Where Linux lets filters overwrite each other, even lone events must agree on them. */
static NEVER_INLINE enum pfmx_status check_mixed_filters(struct encoder *x, size_t part)
{
    struct pfmx_request *request = x->request;
    struct target target;
    struct resolved event;

    x->count = 0;
    for (struct pfmx_member *member = request->members; member < request->members + request->count;
         member++) {
        if (member->part != part || resolve_member(request, member, &target, &event) ||
            !event.claimed || (x->count > 0 && event.extra == x->members[0]->encoding.perf.config1))
            continue;
        load(x, member);
        if (x->count > 1)
            return refuse_set(x, part, FAULT_MIXED_FILTERS, 1);
    }
    return PFMX_OK;
}

/* From 1, by their first members. Only under the hardware's rules can members lie apart. */
static void renumber_groups(const struct encoder *x)
{
    const uint32_t done = BIT(31);
    struct pfmx_member *members = x->request->members, *end = members + x->request->count;
    uint32_t count = 0;

    for (struct pfmx_member *first = members; x->last_group > 0 && first < end; first++) {
        uint32_t group = first->group;
        const struct pfmx_member *last = x->linux_parts & BIT(first->part) && !(group & done)
                                             ? first + group_size(first, end)
                                             : end;

        count += group && !(group & done);
        for (struct pfmx_member *member = first; group && !(group & done) && member < last;
             member++)
            if (member->group == group && member->part == first->part)
                member->group = count | done;
        first->group &= ~done;
    }
}

static void clear_config(struct pfmx_config *config)
{
    memset(config, 0, offsetof(struct pfmx_config, events));
    memset(config->reserved_words, 0, sizeof config->reserved_words);
    config->code.register_count = config->data.register_count = 0;
}

enum pfmx_status pfmx_request_encode(struct pfmx_request *request, struct pfmx_request_error *error)
{
    enum pfmx_status status = PFMX_OK;
    struct encoder x;

    if (!request)
        return pfmx_report_request(&(struct source){ 0 }, FAULT_NULL_ARGUMENT, NO_EVENT, NULL,
                                   error);
    x.request = request;
    x.error = error;
    x.last_group = x.linux_parts = 0;
    for (size_t i = 0; i < request->count; i++)
        if (request->members[i].group > x.last_group)
            x.last_group = request->members[i].group;
    x.last_typed_group = x.last_group;
    for (size_t part = 0; part < request->part_count; part++) {
        const struct pfmx_part *own = &request->parts[part];

        x.linux_parts |= (uint32_t)(own->options && follows_linux(own->pmu, own->options)) << part;
        group_lone_fields(&x, part, request->members, request->members + request->count);
    }
    if (x.linux_parts && request->count > 0)
        status = encode_groups(&x);
    request->multiplexed = false;
    for (size_t part = 0; part < request->part_count && !status; part++) {
        clear_config(&request->configs[part]);
        if (x.linux_parts & BIT(part) && request->count > 0 && !units_in_use(request))
            request->multiplexed |= !groups_run_together(request, part);
        else
            status = encode_part(&x, part);
        if (!status && x.linux_parts & BIT(part) &&
            request->parts[part].pmu->rules & RULE_LINUX_MIXES_FILTERS)
            status = check_mixed_filters(&x, part);
    }
    renumber_groups(&x);
    return status;
}
