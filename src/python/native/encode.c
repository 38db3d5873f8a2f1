/* Encoding and planning. */
#include "native.h"

#include "cmd/pfmx/runs.h"
#include "cmd/refusal.h"

#define LARGEST_SPARE (128 << 10) /* bytes of a workspace that is kept between calls */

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

static PyObject *encode_in(struct request *request, struct event_list *list, PyObject *events)
{
    event_list_clear(list);
    request->list = list;
    return add_events(list, events) && request_parse(request) && request_encode(request)
               ? new_result(request)
               : NULL;
}

/* The memory of a call. */
struct scratch {
    struct event_list list;
    struct request request;
};

PyObject *processor_encode(PyObject *self, PyObject *events)
{
    /*
     * Allocating takes a fifth of a small call, so one's memory is kept. The GIL guards `spare`,
     * which is NULL while a call has it: reading `events` can run any code.
     */
    static struct scratch *spare;
    struct scratch *own = spare ? spare : PyMem_Calloc(1, sizeof *own);

    if (!own)
        return PyErr_NoMemory();
    spare = NULL;
    own->request.pmus = pmus_of(self);

    PyObject *result = encode_in(&own->request, &own->list, events);

    if (spare || !result || own->request.size > LARGEST_SPARE) {
        request_free(&own->request);
        event_list_free(&own->list);
        PyMem_Free(own);
    } else {
        spare = own;
    }
    return result;
}

static PyObject *new_runs(struct runs *runs)
{
    PyObject *results = PyTuple_New((Py_ssize_t)runs->count);

    for (size_t i = 0; results && i < runs->count; i++) {
        /* A plan has many events, and they take less memory as records. */
        put_item(&results, i, unfold_record(new_result(encode_run(runs, i))));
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
        const struct place_record place = {
            new_piece(request->parsed.text + member->typed.offset, member->typed.length),
            request->pmus->choices[member->part].info.name, runs->seats[i].run, position_of(runs, i)
        };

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
