#include "os/perf_event/list.h"

#include "base/event.h"
#include "base/fault.h"
#include "base/table.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/machine.h"
#include "os/perf_event/unit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A request with all that it points to, so that one free() releases it. */
struct block {
    struct pfmx_request request;
    struct pfmx_part parts[PFMX_MAX_REQUEST_PMUS];
    struct pfmx_options options[PFMX_MAX_MATCHES];
    char workspace[];
};

void pfmx_pe_free(void *memory)
{
    int cause = errno;

    free(memory);
    errno = cause;
}

size_t pfmx_pe_group_size(const struct pfmx_request *request, size_t first)
{
    uint32_t group = request->members[first].group;
    size_t next = first + 1;

    while (group && next < request->count && request->members[next].group == group)
        next++;
    return next - first;
}

unsigned pfmx_pe_traits(const struct pfmx_member *member)
{
    return pfmx_aliases[event_of(&member->event)->alias].traits;
}

static bool needs_pmu(const struct pfmx_member *member)
{
    return !(pfmx_pe_traits(member) & (ALIAS_SOFTWARE | ALIAS_TOOL));
}

void pfmx_pe_count_imprecisely(struct pfmx_event *event)
{
    const uint64_t asked = BIT64(MOD_MOST_PRECISE) | BIT64(MOD_PERIOD) | BIT64(MOD_FREQ);

    if ((event_of(event)->set & asked) != BIT64(MOD_MOST_PRECISE))
        return;

    struct event changed = *event_of(event);

    pfmx_give_modifier(&changed, MOD_MOST_PRECISE, 0);
    pfmx_publish_event(&changed, event);
}

/* With no PMU there are only software events, which any table that perf knows can read. */
static struct pfmx_match stand_in(void)
{
    const struct pfmx_pmu *pmu = pfmx_pmus;

    while (!pmu->config_bits && pmu + 1 < pfmx_pmus + PMU_COUNT)
        pmu++;
    return (struct pfmx_match){ .pmu = pmu };
}

static void set_part(const struct listing *listing, const struct pfmx_match *match,
                     struct block *block, unsigned part)
{
    struct pfmx_options *options = &block->options[part];

    *options = (struct pfmx_options){ .levels = listing->settings->levels,
                                      .target = match->target,
                                      .rules = PFMX_RULES_LINUX };
    options->target.watchdog_off |= listing->leniency >= NO_WATCHDOG;
    if (listing->leniency >= MOST_COUNTERS) {
        options->target.counters = count_bits(match->pmu->general_max);
        options->target.reserved = 0;
    }
    block->parts[part] = (struct pfmx_part){ .pmu = match->pmu, .options = options };
}

static enum pfmx_status pass_on(const struct pfmx_request_error *refusal, const char *list,
                                struct pfmx_error *error)
{
    if (error)
        *error = refusal->error;
    for (size_t i = 0; error && i < refusal->culprit_count; i++) {
        unsigned index = pfmx_pe_index_at(list, refusal->culprits[i].offset);

        error->culprits |= index < PFMX_MAX_EVENTS ? BIT(index) : 0;
    }
    return refusal->error.status;
}

static bool is_for_its_source(const struct pfmx_perf_event_info *info,
                              const struct pfmx_member *member)
{
    if (member->part >= info->source_count)
        return true;

    const struct pfmx_perf_event_source *source = pfmx_pe_source_at(info, member->part);
    unsigned folder = event_of(&member->event)->folder;

    return !folder || !needs_pmu(member) ||
           pfmx_pe_answers_to(source,
                              pfmx_names + pfmx_folders[source->match.pmu->folders + folder - 1]);
}

/*
 * Unlike cores may share a table, or the names of their folders, and then a prefix fits both.
 * `takers` has a zero byte for each of the text's.
 */
static enum pfmx_status route(const struct pfmx_perf_event_info *info, struct pfmx_request *request,
                              uint8_t *takers, struct pfmx_error *error)
{
    struct pfmx_member *end = request->members + request->count, *kept = request->members;

    for (const struct pfmx_member *member = request->members; member < end; member++)
        takers[member->typed.offset] += is_for_its_source(info, member);
    for (const struct pfmx_member *member = request->members; member < end; member++) {
        const struct event *event = event_of(&member->event);

        if (takers[member->typed.offset] == 0) {
            pfmx_set_error(error, PFMX_E_PMU,
                           "no core type at hand has both that folder and the event");
            return pfmx_pe_blame(PFMX_E_PMU, request, member, error);
        }
        if (takers[member->typed.offset] > 1 && event->index == PFMX_BY_NUMBER && !event->alias) {
            pfmx_set_error(error, PFMX_E_PMU, "a number means another event on each core type");
            pfmx_add_remedy(error, "Pin the thread to one core type");
            return pfmx_pe_blame(PFMX_E_PMU, request, member, error);
        }
        if (is_for_its_source(info, member) && kept++ != member)
            kept[-1] = *member;
    }
    request->count = (size_t)(kept - request->members);
    return PFMX_OK;
}

/* 0 if the event is for every box, or is faulty; else 1 more than its box. */
static uint32_t box_of(const struct pfmx_part *part, const struct pfmx_member *member)
{
    struct pfmx_encoding encoding;

    return !pfmx_event_resolve(part->pmu, &member->event, part->options, &encoding, NULL) &&
                   encoding.has_box
               ? encoding.box + 1
               : 0;
}

/* No group spans boxes. Events of one box and of all would compete: the engine refuses those. */
static uint32_t group_in_unit(const struct pfmx_request *request, const struct pfmx_member *member)
{
    const struct pfmx_part *part = &request->parts[member->part];
    uint32_t box = box_of(part, member);

    for (size_t i = 0; box && !runs_freely(part->pmu) && i < request->count; i++)
        if (request->members[i].part == member->part && !box_of(part, &request->members[i]))
            box = 0;
    return box * PFMX_MAX_REQUEST_PMUS + member->part + 1;
}

/* On a hybrid a software event stays alone, since a group stops while on another core type. */
static void join_lone_events(struct pfmx_request *request, bool hybrid)
{
    struct pfmx_member *members = request->members;

    for (size_t i = 0; i < request->count; i++)
        if (members[i].group)
            return;
    for (size_t i = 0; i < request->count; i++) {
        struct pfmx_member member = members[i];
        size_t place = i;

        if (request->parts[member.part].pmu->unit)
            member.group = group_in_unit(request, &member);
        else
            member.group = !hybrid || needs_pmu(&member) ? member.part + 1 : 0;
        for (; place > 0 && members[place - 1].group > member.group; place--)
            members[place] = members[place - 1];
        members[place] = member;
    }
}

static enum pfmx_status read_list(const struct listing *listing, struct pfmx_request *request,
                                  uint8_t *takers, struct pfmx_error *error)
{
    const struct pfmx_perf_event_info *info = listing->info;
    struct pfmx_request_error refusal;
    enum pfmx_status status = pfmx_request_parse(request, listing->text, &refusal);
    bool hardware = status;

    for (size_t i = 0; i < request->count; i++) {
        hardware |= needs_pmu(&request->members[i]);
        if (!listing->settings->period && !listing->settings->frequency)
            pfmx_pe_count_imprecisely(&request->members[i].event);
    }
    if (hardware && info->source_count == 0)
        return pfmx_pe_explain_no_pmu(error);
    if (status)
        return pass_on(&refusal, listing->text, error);
    if (hardware && (status = route(info, request, takers, error)))
        return status;
    if (listing->one_group)
        join_lone_events(request, info->source_count > 1);
    return pfmx_request_encode(request, &refusal) ? pass_on(&refusal, listing->text, error)
                                                  : PFMX_OK;
}

static enum pfmx_status encode_with(const struct listing *listing, size_t unit_count,
                                    struct pfmx_request **request, struct pfmx_error *error)
{
    static const struct pfmx_options unit_options = { .rules = PFMX_RULES_LINUX };
    const struct pfmx_perf_event_info *info = listing->info;
    size_t core_count = info->source_count ? info->source_count : 1;
    size_t count = pfmx_list_count(listing->text), length = strlen(listing->text);
    size_t size = pfmx_request_workspace_size(core_count, count);

    for (unsigned i = 0; i < info->source_count; i++)
        if (!info->sources[i].match.pmu)
            return pfmx_pe_explain_no_table(&info->sources[i], error);
    if (count == 0)
        return pfmx_set_error(error, PFMX_E_SYNTAX, "%s", pfmx_fault_message(FAULT_NAME_EXPECTED));
    if (size == 0)
        return pfmx_set_error(error, PFMX_E_LIMIT, "the list has over %d events",
                              PFMX_MAX_REQUEST_EVENTS);
    /* An event counts on each core type or on one unit, so the units add no members. */
    size += unit_count * sizeof(struct pfmx_config);

    struct block *block = malloc(sizeof *block + size + length);

    if (!block)
        return pfmx_pe_fail(error, ENOMEM, "there is no memory to read the events");
    for (unsigned i = 0; i < info->source_count; i++)
        set_part(listing, &pfmx_pe_source_at(info, i)->match, block, i);
    if (info->source_count == 0) {
        const struct pfmx_match match = stand_in();

        set_part(listing, &match, block, 0);
    }
    for (size_t i = 0; i < unit_count; i++)
        block->parts[core_count + i] =
            (struct pfmx_part){ .pmu = pfmx_pe_unit_at(info, i), .options = &unit_options };
    pfmx_request_init(&block->request, block->parts, core_count + unit_count, block->workspace,
                      size);

    enum pfmx_status status =
        read_list(listing, &block->request, memset(block->workspace + size, 0, length), error);

    if (status)
        pfmx_pe_free(&block->request);
    else
        *request = &block->request;
    return status;
}

/* Each part reads each event, so a list of core events goes without the units. */
enum pfmx_status pfmx_pe_encode(const struct listing *listing, struct pfmx_request **request,
                                struct pfmx_error *error)
{
    const struct pfmx_perf_event_info *info = listing->info;
    enum pfmx_status status = encode_with(listing, 0, request, error);
    size_t units = 0;

    while ((status == PFMX_E_EVENT || status == PFMX_E_PMU) &&
           info->source_count + units < PFMX_MAX_REQUEST_PMUS && pfmx_pe_unit_at(info, units))
        units++;
    return units ? encode_with(listing, units, request, error) : status;
}

enum pfmx_status pfmx_pe_check_arguments(const struct pfmx_perf_event_info *info,
                                         const struct pfmx_perf_event_settings **settings,
                                         struct pfmx_error *error)
{
    static const struct pfmx_perf_event_settings defaults;

    *settings = *settings ? *settings : &defaults;
    if (!info || info->source_count > PFMX_MAX_MATCHES) {
        pfmx_set_error(error, PFMX_E_ARGUMENT, "info is NULL, or not from a survey");
        return PFMX_E_ARGUMENT;
    }
    if (USES_RESERVED(**settings))
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "%s",
                              pfmx_fault_message(FAULT_RESERVED_WORDS));
    if ((*settings)->period && (*settings)->frequency)
        return pfmx_set_error(error, PFMX_E_OPTION, "give a period or a frequency, not both");
    return PFMX_OK;
}

enum pfmx_status pfmx_perf_event_encode(const struct pfmx_perf_event_info *info, const char *list,
                                        const struct pfmx_perf_event_settings *settings,
                                        struct pfmx_request **request, struct pfmx_error *error)
{
    enum pfmx_status status = pfmx_pe_check_arguments(info, &settings, error);

    if (status)
        return status;
    if (!list || !request)
        return pfmx_set_error(error, PFMX_E_ARGUMENT, "the events or the request is NULL");
    return pfmx_pe_encode(&(struct listing){ info, list, .settings = settings }, request, error);
}
