/*
 * Immutable results. A record holds a copy of a C struct, and makes a Python value of a member only
 * when that is read. The compiler gives each member's place and type.
 */
#ifndef PYTHON_RECORD_H
#define PYTHON_RECORD_H

/* One build serves every later version of Python. */
#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum field_kind {
    FIELD_FLAG,
    FIELD_NUMBER,
    FIELD_OPTIONAL, /* all ones is None, as for PFMX_NONE, PFMX_EVERY_BOX and PFMX_NO_BIT */
    FIELD_SET,      /* a tuple of the numbers of its set bits */
    FIELD_REAL,
    FIELD_TEXT,   /* a constant string; NULL and "" are None */
    FIELD_OBJECT, /* a reference that the record owns */
    FIELD_ARRAY
};

/* Items that lie behind a record's struct. They become a tuple when that is first read. */
struct array {
    PyObject *tuple; /* first, as for FIELD_OBJECT; NULL until then */
    const void *items;
    size_t count;
    PyObject *(*new_item)(const void *items, size_t index);
};

struct field {
    const char *name;
    size_t offset, size;
    enum field_kind kind;
};

/* `integers` is the kind of the field if the member is an unsigned integer. */
// clang-format off
#define FIELD_OF(type, name, member, integers)                                                     \
    { name, offsetof(type, member), sizeof(__typeof__(((type *)0)->member)),                       \
      _Generic(((type *)0)->member, bool: FIELD_FLAG, double: FIELD_REAL,                          \
               const char *: FIELD_TEXT, PyObject *: FIELD_OBJECT,                                 \
               struct array: FIELD_ARRAY,                                                          \
               unsigned char: (integers), unsigned short: (integers), unsigned: (integers),        \
               unsigned long: (integers), unsigned long long: (integers)) }
// clang-format on

#define MAX_FIELDS 24

/* A class of records. Define the first three members. */
struct shape {
    const char *name; /* with the package's */
    size_t size;
    struct field fields[MAX_FIELDS];
    const struct field *objects[MAX_FIELDS]; /* those that hold references */
    Py_ssize_t field_count, object_count;
    PyTypeObject *type;
    PyGetSetDef getters[MAX_FIELDS + 1];
};

/* Make the class of each shape, up to a NULL, and add it to the module. Keeps `shapes`. */
bool add_record_types(PyObject *module, struct shape *const *shapes);

/*
 * Takes over the references in *data, even on failure. One that is NULL stands for an exception,
 * and the result is then NULL too.
 */
PyObject *new_record(const struct shape *shape, const void *data);

/*
 * A record with `more` bytes behind its struct, for its arrays. The caller fills in the struct at
 * *data before anything else can fail.
 */
PyObject *new_blank_record(const struct shape *shape, size_t more, void **data);

/* Takes over `record`, which may be NULL. Returns an equal one with all its values made. */
PyObject *unfold_record(PyObject *record);

/* Takes over `item`. If that is NULL, the tuple is released and becomes NULL. */
void put_item(PyObject **tuple, size_t index, PyObject *item);

/* Takes over `item`. If that is NULL, or cannot be added, *list is released and becomes NULL. */
void append_item(PyObject **list, PyObject *item);

/* Takes over `list`, which may be NULL. */
PyObject *finish_tuple(PyObject *list);

/* Of `length` bytes that may be cut in the middle of a user's character. */
PyObject *new_text(const char *text, size_t length);
PyObject *new_string(const char *text);

#endif
