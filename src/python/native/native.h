/*
 * The module pfmx._native. It reads options and lists, chooses PMUs and joins their plans with the
 * commands' own code, so both give the same answers; refusal.c stands in for what those print.
 *
 * A function that returns an object returns a new reference, or NULL with an exception set.
 */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#include "record.h"

#include "cmd/request.h"

/* For the fields of a shape. Each file defines RECORD as the struct at hand. */
#define NAMED(name, member)    FIELD_OF(RECORD, name, member, FIELD_NUMBER)
#define FIELD(member)          NAMED(#member, member)
#define OPTIONAL(name, member) FIELD_OF(RECORD, name, member, FIELD_OPTIONAL)
#define SET(name, member)      FIELD_OF(RECORD, name, member, FIELD_SET)

/* It never changes, so threads may share it. */
struct processor {
    PyObject base;
    struct pmu_candidates pmus;
};

static inline const struct pmu_candidates *pmus_of(PyObject *processor)
{
    return &((struct processor *)processor)->pmus;
}

/* refusal.c */
bool import_error_type(void);
/* As the command takes an option, but wrong usage raises an error that names `keyword`. */
bool take_option(const struct cli_group *group, size_t row, const char *value, const char *keyword);
/* The UTF-8 of a str, which owns it. `what` names it in an error. */
const char *text_of(PyObject *object, const char *what);
/* Raise an error that has no place in a list. Returns NULL. */
PyObject *refuse(const struct pfmx_error *error);

/* result.c */
extern struct shape perf_shape, event_shape, register_shape, result_shape;
PyObject *new_result(const struct request *request);
/* A part of a user's list; None if it is empty. */
PyObject *new_piece(const char *text, size_t length);

/* encode.c */
extern struct shape place_shape, plan_shape;
PyObject *processor_encode(PyObject *self, PyObject *events);
PyObject *processor_plan(PyObject *self, PyObject *arguments);

/* decode.c */
extern struct shape decoded_counter_shape, decoded_register_shape, decoding_shape;
PyObject *processor_decode(PyObject *self, PyObject *values);

/* browse.c */
extern struct shape pmu_shape, entry_shape;
PyObject *all_pmus(PyObject *module, PyObject *with_units);
PyObject *search_all(PyObject *module, PyObject *arguments);
PyObject *processor_pmus(PyObject *self, PyObject *with_units);
PyObject *processor_list(PyObject *self, PyObject *with_units);
PyObject *processor_search(PyObject *self, PyObject *arguments);

#endif
