/*
 * The result of an encoded request. Most callers read little of it, so it copies what it needs of
 * the request into one block, and makes events and registers of that when they are read.
 */
#include "native.h"

#include "cmd/pfmx/cautions.h"
#include "cmd/pfmx/result.h"

#include <stdalign.h>

#define RECORD struct pfmx_perf
struct shape perf_shape = {
    "pfmx.Perf",
    sizeof(RECORD),
    .fields = { FIELD(folder),         OPTIONAL("type", type),
                FIELD(config),         FIELD(config1),
                FIELD(config2),        FIELD(config3),
                FIELD(sample_period),  FIELD(freq),
                FIELD(exclude_user),   FIELD(exclude_kernel),
                FIELD(exclude_hv),     FIELD(exclude_host),
                FIELD(exclude_guest),  FIELD(exclude_idle),
                FIELD(precise_ip),     FIELD(pinned),
                FIELD(exclusive),      FIELD(sample_read),
                FIELD(weak),           FIELD(percore),
                FIELD(retire_latency), FIELD(scale),
                FIELD(scale_unit),     FIELD(refusal) },
};
#undef RECORD

struct event_record {
    PyObject *name, *typed, *label, *perf;
    const char *pmu;
    uint32_t box, group, counter, counters;
    bool added;
};

#define RECORD struct event_record
struct shape event_shape = {
    "pfmx.Event",
    sizeof(RECORD),
    .fields = { FIELD(name), FIELD(typed), FIELD(label), FIELD(pmu), OPTIONAL("box", box),
                OPTIONAL("group", group), FIELD(added), OPTIONAL("counter", counter),
                SET("counters", counters), FIELD(perf) },
};
#undef RECORD

struct register_record {
    struct pfmx_register own;
    const char *pmu, *space;
    uint32_t rdpmc;
};

#define RECORD struct register_record
struct shape register_shape = {
    "pfmx.Register",
    sizeof(RECORD),
    .fields = { NAMED("name", own.name), FIELD(pmu), OPTIONAL("box", own.box),
                OPTIONAL("number", own.number), FIELD(space), OPTIONAL("address", own.address),
                NAMED("value", own.value), NAMED("clears", own.clears), NAMED("shift", own.shift),
                NAMED("preloaded", own.preloaded), OPTIONAL("write_address", own.write_address),
                OPTIONAL("overflow_bit", own.overflow_bit), OPTIONAL("rdpmc", rdpmc) },
};
#undef RECORD

struct result_record {
    alignas(uint64_t) struct array events; /* as the block behind it needs */
    struct array pmcs, pmds, enables, overflows, code_registers, data_registers;
    struct cautions cautions;
    bool multiplexed;
};

#define RECORD struct result_record
struct shape result_shape = {
    "pfmx.Result",
    sizeof(RECORD),
    .fields = { FIELD(events), FIELD(pmcs), FIELD(pmds), FIELD(enables), FIELD(overflows),
                FIELD(code_registers), FIELD(data_registers), FIELD(multiplexed),
                NAMED("needs_pebs_buffer", cautions.needs_pebs_buffer),
                NAMED("needs_svm", cautions.needs_svm),
                SET("sibling_idle", cautions.sibling_idle) },
};
#undef RECORD

static const char *const space_names[] = {
    [PFMX_SPACE_NONE] = NULL, [PFMX_SPACE_MSR] = "msr",   [PFMX_SPACE_SYSTEM] = "system",
    [PFMX_SPACE_PCI] = "pci", [PFMX_SPACE_MMIO] = "mmio",
};

/* What an event's record is made of. It does not keep its processor alive, which is large. */
struct kept_event {
    struct pfmx_member member;
    const char *typed, *label;
    const struct pmu_choice *choice;
    size_t core_count; /* these two are those of the processor's pmu_candidates */
    bool coexist;
};

static PyObject *new_name(const struct kept_event *event)
{
    static struct pmu_candidates pmus; /* the GIL guards it, as it does result_name's text */

    pmus.choices[event->member.part] = *event->choice;
    pmus.count = event->core_count;
    pmus.coexist = event->coexist;
    return new_string(result_name(&(struct request){ .pmus = &pmus }, &event->member));
}

PyObject *new_piece(const char *text, size_t length)
{
    return length ? new_text(text, length) : Py_NewRef(Py_None);
}

static PyObject *new_event(const void *events, size_t index)
{
    const struct kept_event *kept = (const struct kept_event *)events + index;
    const struct pfmx_member *member = &kept->member;
    const struct pfmx_encoding *encoding = &member->encoding;
    const struct event_record event = {
        .name = new_name(kept),
        .typed = new_piece(kept->typed, member->typed.length),
        .label = new_piece(kept->label, member->label.length),
        .perf =
            encoding->perf.valid ? new_record(&perf_shape, &encoding->perf) : Py_NewRef(Py_None),
        .pmu = kept->choice->info.name,
        .box = encoding->has_box ? encoding->box : PFMX_NONE,
        .group = member->group ? member->group - 1 : PFMX_NONE,
        .counter = encoding->counter,
        .counters = encoding->counters,
        .added = encoding->added,
    };

    return new_record(&event_shape, &event);
}

static PyObject *new_register(const void *registers, size_t index)
{
    return new_record(&register_shape, (const struct register_record *)registers + index);
}

/* The functions below fill the block from *room on, and advance that. */

static const char *keep_piece(char **room, const struct request *request, struct pfmx_span span)
{
    const char *piece = *room;

    if (span.length)
        memcpy(*room, request->parsed.text + span.offset, span.length);
    *room += span.length;
    return piece;
}

/* `parts` are those that have members. The texts come last, so nothing may follow. */
static struct array keep_events(char **room, const struct request *request, uint32_t parts)
{
    const struct pmu_choice *choices[PFMX_MAX_REQUEST_PMUS];

    for (; parts; parts &= parts - 1, *room += sizeof(struct pmu_choice)) {
        int part = __builtin_ctz(parts);

        choices[part] = memcpy(*room, &request->pmus->choices[part], sizeof(struct pmu_choice));
    }

    struct kept_event *events = (void *)*room;

    *room += request->parsed.count * sizeof *events;
    for (size_t i = 0; i < request->parsed.count; i++) {
        const struct pfmx_member *member = &request->parsed.members[i];

        events[i].member = *member;
        events[i].typed = keep_piece(room, request, member->typed);
        events[i].label = keep_piece(room, request, member->label);
        events[i].choice = choices[member->part];
        events[i].core_count = request->pmus->count;
        events[i].coexist = request->pmus->coexist;
    }
    return (struct array){ NULL, events, request->parsed.count, new_event };
}

static void keep_register(struct register_record *kept, const struct pmu_choice *choice,
                          const struct pfmx_register *own, bool is_pmd)
{
    *kept =
        (struct register_record){ *own, choice->info.name, space_names[own->space],
                                  is_pmd ? pfmx_rdpmc_index(choice->pmu, own->number) : PFMX_NONE };
    if (!own->preloaded) {
        kept->own.write_address = PFMX_NONE;
        kept->own.overflow_bit = PFMX_NO_BIT;
    }
}

/* Those of all parts in one array of their configs. That and its count are given by offsets. */
static inline struct array keep_registers(char **room, const struct request *request,
                                          size_t array_offset, size_t count_offset)
{
    bool are_pmds = array_offset == offsetof(struct pfmx_config, pmds);
    struct register_record *kept = (void *)*room;
    size_t total = 0;

    for (size_t part = 0; part < request->parsed.part_count; part++) {
        const char *config = (const char *)&request->parsed.configs[part];
        const struct pfmx_register *registers = (const void *)(config + array_offset);

        for (unsigned i = 0; i < *(const unsigned *)(config + count_offset); i++)
            if (!are_pmds || is_listed_pmd(&request->parsed.configs[part], i))
                keep_register(&kept[total++], &request->pmus->choices[part], &registers[i],
                              are_pmds);
    }
    *room += total * sizeof *kept;
    return (struct array){ NULL, kept, total, new_register };
}

#define KEEP_REGISTERS(room, request, array, count)                                                \
    keep_registers(room, request, offsetof(struct pfmx_config, array),                             \
                   offsetof(struct pfmx_config, count))

static size_t block_size(const struct pfmx_request *parsed, uint32_t parts)
{
    size_t size = 0;

    for (size_t i = 0; i < parsed->count; i++)
        size += sizeof(struct kept_event) + parsed->members[i].typed.length +
                parsed->members[i].label.length;
    for (size_t part = 0; part < parsed->part_count; part++) {
        const struct pfmx_config *config = &parsed->configs[part];

        size += (parts >> part & 1) * sizeof(struct pmu_choice);
        size +=
            (config->pmc_count + config->pmd_count + config->enable_count + config->overflow_count +
             config->code.register_count + config->data.register_count) *
            sizeof(struct register_record);
    }
    return size;
}

PyObject *new_result(const struct request *request)
{
    const struct pfmx_request *parsed = &request->parsed;
    uint32_t parts = request_parts(request);
    void *data;
    PyObject *record = new_blank_record(&result_shape, block_size(parsed, parts), &data);

    if (!record)
        return NULL;

    struct result_record *result = data;
    char *room = (char *)(result + 1);

    result->pmcs = KEEP_REGISTERS(&room, request, pmcs, pmc_count);
    result->pmds = KEEP_REGISTERS(&room, request, pmds, pmd_count);
    result->enables = KEEP_REGISTERS(&room, request, enables, enable_count);
    result->overflows = KEEP_REGISTERS(&room, request, overflows, overflow_count);
    result->code_registers = KEEP_REGISTERS(&room, request, code.registers, code.register_count);
    result->data_registers = KEEP_REGISTERS(&room, request, data.registers, data.register_count);
    result->events = keep_events(&room, request, parts);
    result->multiplexed = parsed->multiplexed;
    result->cautions = (struct cautions){ 0 };
    for (size_t part = 0; part < parsed->part_count; part++)
        cautions_gather(&result->cautions, &parsed->configs[part]);
    return record;
}
