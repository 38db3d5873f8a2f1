/* From an event to its whole perf_event_attr. */
#include "os/perf_event/attr.h"

#include "base/event.h"
#include "base/table.h"
#include "os/perf_event/explain.h"
#include "os/perf_event/format.h"
#include "os/perf_event/list.h"
#include "os/perf_event/machine.h"
#include "os/perf_event/unit.h"

#include <string.h>

/* Bits of sample_type that older headers lack. */
#define SAMPLE_AUX           BIT64(20)
#define SAMPLE_WEIGHT_STRUCT BIT64(24)

static bool takes_no_counter(const struct pfmx_member *member)
{
    return !member->encoding.counters && !member->encoding.perf.precise_ip &&
           member->encoding.perf.type != PERF_TYPE_SOFTWARE;
}

static bool is_field(const struct pfmx_pmu *pmu, const struct pfmx_member *member)
{
    return pmu->topdown.fields && takes_no_counter(member);
}

/* False for the top-down fields and their slots, and for the helper of load latency. */
static bool can_sample(const struct pfmx_request *request, size_t index)
{
    const struct pfmx_member *member = &request->members[index];
    const struct pfmx_pmu *pmu = request->parts[member->part].pmu;
    uint64_t config = member->encoding.perf.config;

    if (pmu->topdown.fields && config == pmu->topdown.slots)
        for (size_t i = 1, size = pfmx_pe_group_size(request, index); i < size; i++)
            if (is_field(pmu, member + i))
                return false;
    return !is_field(pmu, member) &&
           !(member->group && pmu->latency_helper && config == pmu->latency_helper);
}

/* With perf's S the group's first event that can sample does so, and reads the others. */
static bool takes_period(const struct pfmx_request *request, size_t index)
{
    const struct pfmx_member *member = &request->members[index];

    if (member->group && member->encoding.perf.sample_read && !member->encoding.perf.precise_ip)
        for (size_t i = index; i-- > 0 && request->members[i].group == member->group;)
            if (can_sample(request, i))
                return false;
    return can_sample(request, index);
}

/* A period bears on Linux's rules, so a member that gets one here is resolved again. */
static enum pfmx_status apply_settings(const struct pfmx_request *request, size_t index,
                                       const struct pfmx_perf_event_settings *settings,
                                       struct pfmx_perf *perf, struct pfmx_error *error)
{
    const struct pfmx_member *member = &request->members[index];
    const struct pfmx_part *part = &request->parts[member->part];
    bool samples = (settings->period || settings->frequency) && takes_period(request, index);

    *perf = member->encoding.perf;
    if (perf->sample_period || (!samples && !perf->precise_ip))
        return PFMX_OK;

    const struct setting_row *range = setting_of(part->pmu, MOD_PERIOD);

    if (part->pmu->unit && settings->period &&
        (settings->period < range->least || settings->period > range->most))
        return pfmx_set_error(error, PFMX_E_RANGE, "its period must be from %llu to %llu",
                              (unsigned long long)range->least, (unsigned long long)range->most);

    struct event changed = *event_of(&member->event);
    struct pfmx_encoding encoding;
    struct pfmx_event event;

    /* IBS has a least period, so it cannot be given one of 0. */
    if (settings->period || !part->pmu->unit)
        pfmx_give_modifier(&changed, MOD_PERIOD, samples ? settings->period : 0);
    pfmx_give_modifier(&changed, MOD_FREQ, samples ? settings->frequency : 0);
    pfmx_publish_event(&changed, &event);
    pfmx_pe_count_imprecisely(&event);

    enum pfmx_status status =
        pfmx_event_resolve(part->pmu, &event, part->options, &encoding, error);

    if (status)
        return status;
    *perf = encoding.perf;
    perf->pinned = member->encoding.perf.pinned;
    perf->exclusive = member->encoding.perf.exclusive;
    return PFMX_OK;
}

/* The nth part with a table is the nth source with it, unless the event names its folder. */
static const struct pfmx_perf_event_source *find_source(const struct pfmx_perf_event_info *info,
                                                        const struct pfmx_request *request,
                                                        const struct pfmx_member *member)
{
    const struct pfmx_pmu *pmu = request->parts[member->part].pmu;
    const char *folder = member->encoding.perf.folder;
    const struct pfmx_perf_event_source *found = NULL;
    unsigned parts = 0, earlier = 0, sources = 0;

    for (size_t i = 0; i < request->part_count; i++) {
        parts += request->parts[i].pmu == pmu;
        earlier += request->parts[i].pmu == pmu && i < member->part;
    }
    for (unsigned i = 0; i < info->source_count; i++) {
        const struct pfmx_perf_event_source *source = pfmx_pe_source_at(info, i);

        if (source->match.pmu != pmu)
            continue;
        if (parts == 1 && folder && strcmp(folder, source->name) == 0)
            return source;
        if (sources++ == earlier)
            found = source;
    }
    return sources == parts && pfmx_pe_answers_to(found, folder) ? found : NULL;
}

/* Linux gives such an event the whole PMU, and leaves its overflows to the program. */
static enum pfmx_status check_event_based_branch(const struct pfmx_request *request,
                                                 const struct pfmx_member *member,
                                                 const struct pfmx_perf *perf,
                                                 struct pfmx_error *error)
{
    const struct pfmx_member *leader = member;

    while (member->group && leader > request->members && leader[-1].group == member->group)
        leader--;
    if (leader->encoding.perf.pinned && leader->encoding.perf.exclusive && !perf->sample_period)
        return PFMX_OK;
    pfmx_set_error(error, PFMX_E_UNSUPPORTED,
                   "an event-based branch must be in a pinned, exclusive group, and cannot sample");
    pfmx_add_remedy(error, "Give it or its group the letters D and e, and no period");
    return PFMX_E_UNSUPPORTED;
}

/* Check a hardware event against the kernel's PMU, and give it that one's type. */
static enum pfmx_status fit_to_source(const struct pfmx_perf_event_info *info,
                                      const struct pfmx_request *request,
                                      const struct pfmx_member *member, struct pfmx_perf *perf,
                                      struct pfmx_error *error)
{
    const struct pfmx_perf_event_source *source = find_source(info, request, member);
    const struct pfmx_pmu *pmu = request->parts[member->part].pmu;

    if (info->source_count == 0)
        return pfmx_pe_explain_no_pmu(error);
    if (!source)
        return pfmx_set_error(error, PFMX_E_PMU,
                              "not exactly one of the kernel's PMUs has the table %s%s%s",
                              pfmx_names + pmu->name, perf->folder ? " and the folder " : "",
                              perf->folder ? perf->folder : "");
    /* A driver with no precise levels, such as Arm's, ignores them. */
    if (perf->precise_ip && !perf->sample_period &&
        (pmu->precise || pfmx_linux_rows[pmu->linux_row].precise_max)) {
        pfmx_set_error(error, PFMX_E_UNSUPPORTED,
                       "Linux will not merely count a load-latency or precise event: it opens one "
                       "only for sampling");
        pfmx_add_remedy(error, "Give it a period or a frequency");
        return PFMX_E_UNSUPPORTED;
    }
    if (perf->sample_period && takes_no_counter(member))
        return pfmx_set_error(error, PFMX_E_UNSUPPORTED,
                              "it has no counter that raises an interrupt, so it cannot sample");
    if (is_event_based_branch(source, perf->config) &&
        check_event_based_branch(request, member, perf, error))
        return PFMX_E_UNSUPPORTED;
    /* RISC-V's cycles and instructions have no raw code. */
    if (perf->type != PERF_TYPE_HARDWARE)
        perf->type = source->type;
    return pfmx_pe_check_formats(source, perf, error);
}

/* Refuse what a unit would ignore. A socket counts at every level, whatever the cores do. */
static enum pfmx_status check_unit_settings(const struct pfmx_pmu *unit,
                                            const struct pfmx_perf_event_settings *settings,
                                            struct pfmx_error *error)
{
    const unsigned both = PFMX_LEVEL_USER | PFMX_LEVEL_KERNEL;

    if (is_socket_wide(unit) && (settings->period || settings->frequency)) {
        pfmx_set_error(error, PFMX_E_OPTION, "%s only counts, and takes no period or frequency",
                       pfmx_names + unit->name);
        pfmx_add_remedy(error, "Give each event that is to sample a period= of its own");
        return PFMX_E_OPTION;
    }
    if (!is_socket_wide(unit) && settings->levels && (settings->levels & both) != both)
        return pfmx_set_error(error, PFMX_E_OPTION,
                              "IBS has no privilege filter, so it cannot keep to those levels");
    return PFMX_OK;
}

static union whole_attr attr_of(const struct pfmx_perf *perf, bool in_group, uint64_t sample_type)
{
    union whole_attr attr;

    memset(&attr, 0, sizeof attr);
    attr.known.type = perf->type;
    attr.known.config = perf->config;
    attr.known.config1 = perf->config1;
    attr.known.config2 = perf->config2;
    attr.words[CONFIG3_WORD] = perf->config3;
    attr.known.pinned = perf->pinned;
    attr.known.exclusive = perf->exclusive;
    attr.known.exclude_user = perf->exclude_user;
    attr.known.exclude_kernel = perf->exclude_kernel;
    attr.known.exclude_hv = perf->exclude_hv;
    attr.known.exclude_idle = perf->exclude_idle;
    attr.known.exclude_host = perf->exclude_host;
    attr.known.exclude_guest = perf->exclude_guest;
    attr.known.precise_ip = perf->precise_ip & 3;
    attr.known.freq = perf->freq;
    attr.known.sample_period = perf->sample_period;
    if (perf->sample_period)
        attr.known.sample_type = sample_type ? sample_type : PERF_SAMPLE_IP;
    /* Linux takes one kind of weight, and only this one holds the retire latency. */
    if (perf->sample_period && perf->retire_latency)
        attr.known.sample_type =
            (attr.known.sample_type & ~(uint64_t)PERF_SAMPLE_WEIGHT) | SAMPLE_WEIGHT_STRUCT;
    if (perf->sample_read) {
        attr.known.sample_type |= PERF_SAMPLE_READ;
        attr.known.read_format = PERF_FORMAT_ID | (in_group ? PERF_FORMAT_GROUP : 0);
    }
    return attr;
}

/* The caller sets the fields that go with a kind of sample, so those must exist too. */
static enum pfmx_status check_size(const union whole_attr *attr, size_t size,
                                   struct pfmx_error *error)
{
    const uint64_t kinds = attr->known.sample_type;
    const struct {
        const char *name;
        size_t end;
        uint64_t needed;
    } fields[] = {
        { "config3", 136, attr->words[CONFIG3_WORD] },
        { "aux_sample_size", 116, kinds & SAMPLE_AUX },
        { "sample_regs_intr", 104, kinds & PERF_SAMPLE_REGS_INTR },
        { "sample_stack_user", 92, kinds & PERF_SAMPLE_STACK_USER },
        { "sample_regs_user", 88, kinds & PERF_SAMPLE_REGS_USER },
        { "branch_sample_type", 80, kinds & PERF_SAMPLE_BRANCH_STACK },
        { "config2", 72, attr->known.config2 },
    };

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i].needed && size < fields[i].end)
            return pfmx_set_error(error, PFMX_E_LIMIT,
                                  "%s needs a perf_event_attr of %zu bytes, and this one has %zu",
                                  fields[i].name, fields[i].end, size);
    return PFMX_OK;
}

static enum pfmx_status fill(const struct pfmx_perf_event_info *info,
                             const struct pfmx_request *request, size_t index,
                             const struct pfmx_perf_event_settings *settings,
                             struct perf_event_attr *out, size_t size, struct pfmx_error *error)
{
    const struct pfmx_member *member = &request->members[index];
    const struct pfmx_pmu *pmu = request->parts[member->part].pmu;
    struct pfmx_perf perf;
    enum pfmx_status status;

    if (pmu->unit && (status = check_unit_settings(pmu, settings, error)))
        return status;
    if (pfmx_pe_traits(member) & ALIAS_TOOL)
        return pfmx_set_error(
            error, PFMX_E_UNSUPPORTED,
            "the perf tool measures it by itself, and the kernel has no such event");
    if (!member->encoding.perf.valid)
        return pfmx_set_error(error, PFMX_E_UNSUPPORTED, "the event has no perf_event encoding");
    if (member->encoding.perf.refusal)
        return pfmx_set_error(error, PFMX_E_UNSUPPORTED, "%s", member->encoding.perf.refusal);
    if ((status = apply_settings(request, index, settings, &perf, error)))
        return status;
    if (perf.sample_period > INT64_MAX)
        return pfmx_set_error(error, PFMX_E_RANGE, "Linux takes no period or frequency of 64 bits");
    if (pmu->unit)
        status = pfmx_pe_fit_to_unit(info, pmu, &member->encoding, &perf, error);
    else if (perf.type != PERF_TYPE_SOFTWARE)
        status = fit_to_source(info, request, member, &perf, error);
    if (status)
        return status;

    union whole_attr attr = attr_of(&perf, member->group, settings->sample_type);
    size_t known = size < sizeof attr ? size : sizeof attr;

    if ((status = check_size(&attr, size, error)))
        return status;
    attr.known.size = (uint32_t)size;
    memcpy(out, &attr, known);
    memset((char *)out + known, 0, size - known);
    return PFMX_OK;
}

enum pfmx_status pfmx_perf_event_fill_member(const struct pfmx_perf_event_info *info,
                                             const struct pfmx_request *request, size_t index,
                                             const struct pfmx_perf_event_settings *settings,
                                             struct perf_event_attr *attr, size_t size,
                                             struct pfmx_error *error)
{
    enum pfmx_status status = pfmx_pe_check_arguments(info, &settings, error);

    if (status)
        return status;
    if (!request || !attr || index >= request->count)
        return pfmx_set_error(error, PFMX_E_ARGUMENT,
                              "the request or the attr is NULL, or there is no such member");
    if (size < PERF_ATTR_SIZE_VER0 || size != (uint32_t)size)
        return pfmx_set_error(error, PFMX_E_ARGUMENT,
                              "no perf_event_attr has %zu bytes: the first one had %d", size,
                              PERF_ATTR_SIZE_VER0);

    const struct pfmx_member *member = &request->members[index];
    const struct pfmx_part *part = &request->parts[member->part];

    if (!part->options || part->options->rules != PFMX_RULES_LINUX)
        return pfmx_set_error(error, PFMX_E_OPTION, "the request does not have PFMX_RULES_LINUX");
    status = fill(info, request, index, settings, attr, size, error);
    return status ? pfmx_pe_blame(status, request, member, error) : PFMX_OK;
}

static enum pfmx_status refuse_several(const struct pfmx_request *request, struct pfmx_error *error)
{
    if (request->members[0].part != request->members[request->count - 1].part) {
        pfmx_set_error(error, PFMX_E_PMU, "it takes an attr for each core type");
        pfmx_add_remedy(error, "Name one core type, or use pfmx_perf_event_encode");
        return PFMX_E_PMU;
    }
    pfmx_set_error(error, PFMX_E_COMPANION,
                   "Linux opens it only in a group that another event leads");
    pfmx_add_remedy(error, "Use pfmx_perf_event_encode, which adds that leader");
    return PFMX_E_COMPANION;
}

/* One box's count is not the unit's, so it is not handed out as that. */
static enum pfmx_status check_one_box(const struct pfmx_request *request, struct pfmx_error *error)
{
    struct pfmx_perf_event_box *boxes;
    size_t count;
    enum pfmx_status status = pfmx_perf_event_boxes(request, 0, &boxes, &count, error);

    if (status)
        return status;
    if (boxes[0].type != boxes[count - 1].type) {
        pfmx_set_error(error, PFMX_E_PMU, "it takes an attr for each box");
        pfmx_add_remedy(error, "Name one box, such as %s, or use pfmx_perf_event_boxes",
                        boxes->folder);
        status = pfmx_pe_blame(PFMX_E_PMU, request, request->members, error);
    }
    pfmx_pe_free(boxes);
    return status;
}

static enum pfmx_status fill_text(const struct pfmx_perf_event_info *info, const char *event,
                                  const struct pfmx_perf_event_settings *settings,
                                  struct perf_event_attr *attr, size_t size,
                                  struct pfmx_error *error)
{
    struct pfmx_request *request;
    enum pfmx_status status = pfmx_perf_event_encode(info, event, settings, &request, error);

    if (status)
        return status;
    if (request->count > 1 && pfmx_list_count(event) > 1)
        status =
            pfmx_set_error(error, PFMX_E_SYNTAX, "an attr holds one event, and this is a list");
    else if (request->count > 1)
        status = pfmx_pe_blame(refuse_several(request, error), request, request->members, error);
    else if (is_socket_wide(request->parts[request->members->part].pmu))
        status = check_one_box(request, error);
    if (!status)
        status = pfmx_perf_event_fill_member(info, request, 0, settings, attr, size, error);
    pfmx_pe_free(request);
    return status;
}

enum pfmx_status pfmx_perf_event_fill(const struct pfmx_perf_event_info *info, const char *event,
                                      const struct pfmx_perf_event_settings *settings,
                                      struct perf_event_attr *attr, size_t size,
                                      struct pfmx_error *error)
{
    struct pfmx_perf_event_info own;
    enum pfmx_status status = info ? PFMX_OK : pfmx_pe_survey(NULL, NULL, &own, error);

    return status ? status : fill_text(info ? info : &own, event, settings, attr, size, error);
}
