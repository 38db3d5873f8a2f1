/* The module, and its class Processor: the PMUs that a name or the host has, with their options. */
#include "native.h"

#define MOST_NAMED 64

static PyTypeObject *processor_type;
static PyObject *named_processors; /* a dict, by their names */

/* "fixed_counters" is the keyword of --fixed-counters. */
static bool is_keyword_of(const char *keyword, const char *name)
{
    while (*name && *keyword == (*name == '-' ? '_' : *name)) {
        keyword++;
        name++;
    }
    return !*keyword && !*name;
}

/* A bool turns an option on that needs no value. To any other it is "on" or "off". */
static bool take_value(const struct cli_group *group, size_t row, const char *keyword,
                       PyObject *value)
{
    const char *form = group->options[row].value, *text;

    if (PyBool_Check(value) && (!form || *form == '['))
        return value == Py_False || take_option(group, row, NULL, keyword);
    if (!form) {
        PyErr_Format(PyExc_TypeError, "%s must be True or False", keyword);
        return false;
    }
    text = value == Py_True ? "on" : value == Py_False ? "off" : text_of(value, keyword);
    return text && take_option(group, row, text, keyword);
}

static bool take_setting(struct pmu_request *request, PyObject *pair)
{
    const struct cli_group groups[] = { cpuid_group(request), target_group(request),
                                        unit_group(request) };
    const char *keyword;
    PyObject *value;

    if (!pair || !PyArg_ParseTuple(pair, "sO", &keyword, &value))
        return false;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (size_t row = 0; groups[i].options[row].name; row++)
            if (is_keyword_of(keyword, groups[i].options[row].name))
                return take_value(&groups[i], row, keyword, value);
    PyErr_Format(PyExc_TypeError,
                 "there is no option \"%.80s\"; \"pfmx encode --help\" lists those of the target "
                 "and the units",
                 keyword);
    return false;
}

static bool choose_pmus(const struct pmu_request *request, struct pmu_candidates *pmus)
{
    /* With `json`, a refusal comes without further notes. */
    bool good = find_candidates(request, true, pmus) && !PyErr_Occurred();

    for (size_t i = 0; good && i < pmus->count; i++)
        good = check_options(&pmus->choices[i], true);
    return good;
}

/* Processor(name or None, a tuple of (keyword, str or bool)) */
static PyObject *new_processor(PyTypeObject *type, PyObject *arguments,
                               PyObject *Py_UNUSED(keywords))
{
    struct pmu_request request = { 0 };
    PyObject *name, *settings;

    if (!PyArg_ParseTuple(arguments, "OO!", &name, &PyTuple_Type, &settings) ||
        (name != Py_None && !(request.name = text_of(name, "pmu"))))
        return NULL;
    for (Py_ssize_t i = 0; i < PyTuple_Size(settings); i++)
        if (!take_setting(&request, PyTuple_GetItem(settings, i)))
            return NULL;

    PyObject *self = PyType_GenericAlloc(type, 0);

    if (self && !choose_pmus(&request, &((struct processor *)self)->pmus))
        Py_CLEAR(self);
    return self;
}

static PyObject *call_class(PyObject *type, PyObject *pmu, PyObject *options)
{
    PyObject *arguments = PyTuple_Pack(1, pmu);
    PyObject *processor = arguments ? PyObject_Call(type, arguments, options) : NULL;

    Py_XDECREF(arguments);
    /* A test may have put a mock in the class's place. */
    if (processor && !PyObject_TypeCheck(processor, processor_type)) {
        Py_DECREF(processor);
        return PyErr_Format(PyExc_TypeError, "pfmx.Processor has been replaced");
    }
    return processor;
}

/*
 * The processor for a call of one of the package's functions. It is kept if a name alone defines
 * it. The host's PMUs also depend on the thread's CPUs and on the NMI watchdog.
 */
static PyObject *processor_for(PyObject *type, PyObject *pmu, PyObject *options)
{
    if (!PyDict_Check(options))
        return PyErr_Format(PyExc_TypeError, "options must be a dict");
    if (!PyUnicode_CheckExact(pmu) || PyDict_Size(options) > 0)
        return call_class(type, pmu, options);

    PyObject *processor = Py_XNewRef(PyDict_GetItem(named_processors, pmu));

    if (processor || !(processor = call_class(type, pmu, options)))
        return processor;
    if (PyDict_Size(named_processors) >= MOST_NAMED)
        PyDict_Clear(named_processors);
    if (PyDict_SetItem(named_processors, pmu, processor) < 0)
        Py_CLEAR(processor);
    return processor;
}

/* processor_for(class, pmu, options) */
static PyObject *find_processor(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *type, *pmu, *options;

    return PyArg_ParseTuple(arguments, "OOO", &type, &pmu, &options)
               ? processor_for(type, pmu, options)
               : NULL;
}

/* encode(class, pmu, options, events). A second call from Python would add a tenth to its time. */
static PyObject *encode(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count)
{
    if (count != 4)
        return PyErr_Format(PyExc_TypeError, "encode takes 4 arguments");

    PyObject *processor = processor_for(arguments[0], arguments[1], arguments[2]);
    PyObject *result = processor ? processor_encode(processor, arguments[3]) : NULL;

    Py_XDECREF(processor);
    return result;
}

static PyMethodDef processor_methods[] = {
    { "encode", processor_encode, METH_O,
      "encode($self, events, /)\n--\n\nGive each event a counter; see pfmx.encode." },
    { "_plan", processor_plan, METH_VARARGS, NULL },
    { "_decode", processor_decode, METH_O, NULL },
    { "_pmus", processor_pmus, METH_O, NULL },
    { "_list", processor_list, METH_O, NULL },
    { "_search", processor_search, METH_VARARGS, NULL },
    { 0 },
};

static PyType_Slot processor_slots[] = {
    { Py_tp_new, new_processor },
    { Py_tp_methods, processor_methods },
    { 0 },
};

static PyType_Spec processor_spec = { "pfmx._native.Processor", sizeof(struct processor), 0,
                                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, processor_slots };

static PyMethodDef functions[] = {
    { "processor_for", find_processor, METH_VARARGS, NULL },
    { "encode", (PyCFunction)(void (*)(void))encode, METH_FASTCALL, NULL },
    { "all_pmus", all_pmus, METH_O, NULL },
    { "search_all", search_all, METH_VARARGS, NULL },
    { 0 },
};

static struct PyModuleDef definition = { PyModuleDef_HEAD_INIT, "pfmx._native", .m_size = -1,
                                         .m_methods = functions };

static struct shape *const shapes[] = {
    &perf_shape,     &event_shape, &register_shape,        &result_shape,
    &place_shape,    &plan_shape,  &decoded_counter_shape, &decoded_register_shape,
    &decoding_shape, &pmu_shape,   &entry_shape,           NULL
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    PyObject *module = import_error_type() ? PyModule_Create(&definition) : NULL;

    processor_type = module ? (PyTypeObject *)PyType_FromSpec(&processor_spec) : NULL;
    if (!processor_type || !(named_processors = PyDict_New()) ||
        PyModule_AddType(module, processor_type) < 0 ||
        PyModule_AddStringConstant(module, "VERSION", pfmx_version()) < 0 ||
        !add_record_types(module, shapes))
        Py_CLEAR(module);
    return module;
}
