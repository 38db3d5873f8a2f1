/* Decoding, and its results. */
#include "native.h"

#include "cmd/pfmx/decoded.h"
#include "cmd/refusal.h"

struct counter_record {
    PyObject *matches, *nearest, *raw;
    const char *source, *missing, *kin;
    unsigned counter, left_out;
    bool upper_half, counts_nothing;
};

#define RECORD struct counter_record
struct shape decoded_counter_shape = {
    "pfmx.DecodedCounter",
    sizeof(RECORD),
    .fields = { OPTIONAL("counter", counter), NAMED("register", source), FIELD(matches),
                FIELD(nearest), FIELD(kin), FIELD(left_out), FIELD(raw), FIELD(missing),
                FIELD(upper_half), FIELD(counts_nothing) },
};
#undef RECORD

struct register_record {
    struct pfmx_register given;
    uint64_t unexplained;
    PyObject *fields;
};

#define RECORD struct register_record
struct shape decoded_register_shape = {
    "pfmx.DecodedRegister",
    sizeof(RECORD),
    .fields = { NAMED("name", given.name), OPTIONAL("box", given.box),
                OPTIONAL("number", given.number), OPTIONAL("address", given.address),
                NAMED("value", given.value), FIELD(fields), FIELD(unexplained) },
};
#undef RECORD

struct decoding_record {
    PyObject *typed, *matches, *counters, *registers;
    const char *pmu, *rules;
    uint32_t group;
};

#define RECORD struct decoding_record
struct shape decoding_shape = {
    "pfmx.Decoding",
    sizeof(RECORD),
    .fields = { FIELD(typed), FIELD(pmu), OPTIONAL("group", group), FIELD(matches), FIELD(counters),
                FIELD(registers), FIELD(rules) },
};
#undef RECORD

static PyObject *new_matches(const struct decoded *decoded, const struct pfmx_event *events,
                             size_t count)
{
    PyObject *names = PyList_New(0);

    for (size_t i = 0; names && i < count; i++)
        append_item(&names, new_string(spell_match(decoded, &events[i])));
    return finish_tuple(names);
}

static PyObject *new_counter(const struct decoded *decoded, const struct pfmx_decoded_counter *own)
{
    const struct counter_record counter = {
        .matches = new_matches(decoded, own->matches, own->exact ? own->match_count : 0),
        .nearest = new_matches(decoded, own->matches, own->exact ? 0 : own->match_count),
        .raw = own->has_raw ? new_string(spell_raw(decoded, &own->raw)) : Py_NewRef(Py_None),
        .source = decoded->decoding.registers[own->source].given.name,
        .missing = own->missing,
        .kin = kin_name(own),
        .counter = own->counter,
        .left_out = own->left_out,
        .upper_half = own->upper_half,
        .counts_nothing = own->counts_nothing,
    };

    return new_record(&decoded_counter_shape, &counter);
}

static PyObject *new_register(const struct decoded *decoded, unsigned index)
{
    const struct pfmx_decoding *decoding = &decoded->decoding;
    const struct pfmx_decoded_register *own = &decoding->registers[index];
    PyObject *fields = PyList_New(0);
    struct pfmx_field field;

    for (unsigned i = 0;
         fields && pfmx_decoded_field(decoded->choice->pmu, decoding, index, i, &field); i++)
        append_item(&fields, Py_BuildValue("sK", field.name, (unsigned long long)field.value));

    struct register_record reg = { own->given, own->unexplained, finish_tuple(fields) };

    if (decoded->choice->info.kind == PFMX_PMU_CORE)
        reg.given.box = PFMX_EVERY_BOX;
    return new_record(&decoded_register_shape, &reg);
}

static PyObject *new_decoding(const struct decoded *decoded, const char *text,
                              const struct pfmx_value *value)
{
    const struct pfmx_decoding *own = &decoded->decoding;
    PyObject *matches = PyList_New(0), *counters = PyList_New(0), *registers = PyList_New(0);

    for (unsigned i = 0; matches && counters && i < own->counter_count; i++) {
        for (unsigned n = 0, count = sure_matches(decoded, i); matches && n < count; n++)
            append_item(&matches, new_string(spell_match(decoded, &own->counters[i].matches[n])));
        append_item(&counters, new_counter(decoded, &own->counters[i]));
    }
    for (unsigned i = 0; registers && i < own->register_count; i++)
        append_item(&registers, new_register(decoded, i));

    const struct decoding_record decoding = {
        .typed = new_text(text + value->typed.offset, value->typed.length),
        .matches = finish_tuple(matches),
        .counters = finish_tuple(counters),
        .registers = finish_tuple(registers),
        .pmu = decoded->choice->info.name,
        .rules = own->rules == PFMX_RULES_LINUX ? "linux" : "hardware",
        .group = value->group ? value->group - 1 : PFMX_NONE,
    };

    return new_record(&decoding_shape, &decoding);
}

static PyObject *decode_next(const struct pmu_candidates *pmus, const char *text,
                             struct pfmx_value *value, struct decoded *decoded)
{
    struct pfmx_error error;

    if (!decode_value(pmus, text, value, decoded, &error))
        return new_decoding(decoded, text, value);
    print_refusal(&(struct refusal){
        &error, .pmu = decoded->choice->pmu, .list = &(struct event_list){ .text = (char *)text },
        .culprits = &value->typed, .culprit_count = value->typed.length > 0 });
    return NULL;
}

/* A decoding for each value of a list. */
PyObject *processor_decode(PyObject *self, PyObject *values)
{
    const char *text = text_of(values, "a value");

    if (!text)
        return NULL;

    /* It is too large for a thread's stack. */
    struct decoded *decoded = PyMem_Malloc(sizeof *decoded);

    if (!decoded)
        return PyErr_NoMemory();

    PyObject *decodings = PyList_New(0);

    for (struct pfmx_value value = { .is_last = false }; decodings && !value.is_last;)
        append_item(&decodings, decode_next(pmus_of(self), text, &value, decoded));
    PyMem_Free(decoded);
    return finish_tuple(decodings);
}
