/* Encoding and planning, and their results. */
#include "native.h"

#include "cmd/pfmx/cautions.h"
#include "cmd/pfmx/result.h"
#include "cmd/pfmx/runs.h"
#include "cmd/refusal.h"

#define LARGEST_SPARE (128 << 10) /* bytes of a workspace that is kept between calls */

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
    PyObject *events, *pmcs, *pmds, *enables, *overflows, *code_registers, *data_registers;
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

struct place_record {
    PyObject *typed;
    const char *pmu;
    size_t run, position;
};

#define RECORD struct place_record
struct shape place_shape = {
    "pfmx.Place",
    sizeof(RECORD),
    .fields = { FIELD(typed), FIELD(pmu), FIELD(run), FIELD(position) },
};
#undef RECORD

struct plan_record {
    PyObject *runs, *requested;
    size_t lower_bound, distinct;
    bool minimal;
};

#define RECORD struct plan_record
struct shape plan_shape = {
    "pfmx.Plan",
    sizeof(RECORD),
    .fields = { FIELD(runs), FIELD(lower_bound), FIELD(minimal), FIELD(distinct),
                FIELD(requested) },
};
#undef RECORD

static const char *const space_names[] = {
    [PFMX_SPACE_NONE] = NULL, [PFMX_SPACE_MSR] = "msr",   [PFMX_SPACE_SYSTEM] = "system",
    [PFMX_SPACE_PCI] = "pci", [PFMX_SPACE_MMIO] = "mmio",
};

/* Takes over `item`. If that is NULL, the tuple is released and becomes NULL. */
static void put_item(PyObject **tuple, size_t index, PyObject *item)
{
    if (!item || PyTuple_SetItem(*tuple, (Py_ssize_t)index, item) < 0)
        Py_CLEAR(*tuple);
}

static PyObject *new_piece(const struct request *request, struct pfmx_span span)
{
    return span.length ? new_text(request->parsed.text + span.offset, span.length)
                       : Py_NewRef(Py_None);
}

static PyObject *new_event(const struct request *request, const struct pfmx_member *member)
{
    const struct pfmx_encoding *encoding = &member->encoding;
    const struct event_record event = {
        .name = new_string(result_name(request, member)),
        .typed = new_piece(request, member->typed),
        .label = new_piece(request, member->label),
        .perf =
            encoding->perf.valid ? new_record(&perf_shape, &encoding->perf) : Py_NewRef(Py_None),
        .pmu = request->pmus->choices[member->part].info.name,
        .box = encoding->has_box ? encoding->box : PFMX_NONE,
        .group = member->group ? member->group - 1 : PFMX_NONE,
        .counter = encoding->counter,
        .counters = encoding->counters,
        .added = encoding->added,
    };

    return new_record(&event_shape, &event);
}

static PyObject *new_register(const struct pmu_choice *choice, const struct pfmx_register *own,
                              bool is_pmd)
{
    struct register_record reg = { *own, choice->info.name, space_names[own->space],
                                   is_pmd ? pfmx_rdpmc_index(choice->pmu, own->number)
                                          : PFMX_NONE };

    if (!own->preloaded) {
        reg.own.write_address = PFMX_NONE;
        reg.own.overflow_bit = PFMX_NO_BIT;
    }
    return new_record(&register_shape, &reg);
}

/* One of the arrays of a config, and its count, by their offsets. */
struct register_array {
    size_t registers, count;
};

#define ARRAY(registers, count)                                                                    \
    ((struct register_array){ offsetof(struct pfmx_config, registers),                             \
                              offsetof(struct pfmx_config, count) })

/* Returns how many registers all parts have in that array; and puts them in *tuple, if given. */
static size_t gather_registers(const struct request *request, struct register_array array,
                               PyObject **tuple)
{
    bool are_pmds = array.registers == offsetof(struct pfmx_config, pmds);
    size_t total = 0;

    for (size_t part = 0; part < request->parsed.part_count; part++) {
        const char *config = (const char *)&request->parsed.configs[part];
        const struct pfmx_register *registers = (const void *)(config + array.registers);

        for (unsigned i = 0; i < *(const unsigned *)(config + array.count); i++) {
            if (are_pmds && !is_listed_pmd(&request->parsed.configs[part], i))
                continue;
            if (tuple && *tuple)
                put_item(tuple, total,
                         new_register(&request->pmus->choices[part], &registers[i], are_pmds));
            total++;
        }
    }
    return total;
}

static inline PyObject *new_registers(const struct request *request, struct register_array array)
{
    size_t count = gather_registers(request, array, NULL);
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);

    if (count > 0)
        gather_registers(request, array, &tuple);
    return tuple;
}

static PyObject *new_result(const struct request *request)
{
    const struct pfmx_request *parsed = &request->parsed;
    struct result_record result = {
        .events = PyTuple_New((Py_ssize_t)parsed->count),
        .pmcs = new_registers(request, ARRAY(pmcs, pmc_count)),
        .pmds = new_registers(request, ARRAY(pmds, pmd_count)),
        .enables = new_registers(request, ARRAY(enables, enable_count)),
        .overflows = new_registers(request, ARRAY(overflows, overflow_count)),
        .code_registers = new_registers(request, ARRAY(code.registers, code.register_count)),
        .data_registers = new_registers(request, ARRAY(data.registers, data.register_count)),
        .multiplexed = parsed->multiplexed,
    };

    for (size_t i = 0; result.events && i < parsed->count; i++)
        put_item(&result.events, i, new_event(request, &parsed->members[i]));
    for (size_t part = 0; part < parsed->part_count; part++)
        cautions_gather(&result.cautions, &parsed->configs[part]);
    return new_record(&result_shape, &result);
}

static bool add_text(struct event_list *list, PyObject *object)
{
    const char *text = text_of(object, "an event");
    struct pfmx_error error;

    if (!text || event_list_add_text(list, text, (struct origin){ 0 }, &error))
        return text;
    print_refusal(&(struct refusal){ &error, .list = list });
    return false;
}

/* `events` is a str, or an iterable of them. */
static bool add_events(struct event_list *list, PyObject *events)
{
    if (PyUnicode_Check(events))
        return add_text(list, events);

    bool is_binary = PyBytes_Check(events) || PyByteArray_Check(events);
    PyObject *iterator = is_binary ? NULL : PyObject_GetIter(events), *item;
    struct pfmx_error error;
    /* An empty list has a text too. */
    bool good = iterator && event_list_add_text(list, "", (struct origin){ 0 }, &error);

    if (is_binary || (!iterator && PyErr_ExceptionMatches(PyExc_TypeError)))
        PyErr_Format(PyExc_TypeError, "events must be a str or an iterable of str, not %R",
                     Py_TYPE(events));
    while (good && !list->is_cut && (item = PyIter_Next(iterator))) {
        good = add_text(list, item);
        Py_DECREF(item);
    }
    Py_XDECREF(iterator);
    return good && !PyErr_Occurred();
}

PyObject *processor_encode(PyObject *self, PyObject *events)
{
    /* Allocating a workspace takes a tenth of a small call. The GIL guards the one that is kept. */
    static void *spare;
    static size_t spare_size;
    struct event_list list = { 0 };
    struct request request = { pmus_of(self), .list = &list, .workspace = spare,
                               .size = spare ? spare_size : 0 };

    spare = NULL;

    PyObject *result =
        add_events(&list, events) && request_parse(&request) && request_encode(&request)
            ? new_result(&request)
            : NULL;

    if (spare || request.size > LARGEST_SPARE) {
        request_free(&request);
    } else {
        spare = request.workspace;
        spare_size = request.size;
    }
    event_list_free(&list);
    return result;
}

static PyObject *new_runs(struct runs *runs)
{
    PyObject *results = PyTuple_New((Py_ssize_t)runs->count);

    for (size_t i = 0; results && i < runs->count; i++) {
        put_item(&results, i, new_result(encode_run(runs, i)));
        note_positions(runs, i);
    }
    return results;
}

static PyObject *new_places(const struct runs *runs)
{
    const struct request *request = runs->request;
    PyObject *places = PyTuple_New((Py_ssize_t)request->parsed.count);

    for (size_t i = 0; places && i < request->parsed.count; i++) {
        const struct pfmx_member *member = &request->parsed.members[i];
        const struct place_record place = { new_piece(request, member->typed),
                                            request->pmus->choices[member->part].info.name,
                                            runs->seats[i].run, position_of(runs, i) };

        put_item(&places, i, new_record(&place_shape, &place));
    }
    return places;
}

static PyObject *new_plan(const struct request *request, size_t always_length, uint32_t effort)
{
    struct runs runs;
    struct plan_record plan = { 0 };
    PyThreadState *thread = PyEval_SaveThread();
    bool planned = plan_runs(&runs, request, always_length, effort);

    PyEval_RestoreThread(thread);
    if (planned) {
        seat_members(&runs);
        plan = (struct plan_record){ new_runs(&runs), NULL, runs.lower_bound, runs.distinct_count,
                                     runs.count == runs.lower_bound };
        plan.requested = plan.runs ? new_places(&runs) : NULL;
    }
    free_runs(&runs);
    return new_record(&plan_shape, &plan);
}

/* _plan(events, always, effort) */
PyObject *processor_plan(PyObject *self, PyObject *arguments)
{
    struct event_list list = { 0 };
    struct request request = { pmus_of(self), .list = &list };
    PyObject *events, *always, *plan = NULL;
    unsigned effort;

    if (PyArg_ParseTuple(arguments, "OOI", &events, &always, &effort) &&
        add_events(&list, always)) {
        size_t always_length = event_list_end_section(&list);

        if (add_events(&list, events) && request_parse(&request))
            plan = new_plan(&request, always_length, effort);
    }
    request_free(&request);
    event_list_free(&list);
    return plan;
}
