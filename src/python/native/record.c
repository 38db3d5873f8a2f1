#include "record.h"

#include <stdalign.h>

struct record {
    PyObject base;
    const struct shape *shape;
    size_t more;      /* the bytes behind its struct */
    PyObject *values; /* of a record that was unpickled or unfolded: a tuple, in place of `data` */
    alignas(uint64_t) char data[];
};

static struct shape *const *all_shapes;

/* A result is too large for the allocators' caches, so a freed one is kept. The GIL guards it. */
#define LARGEST_SPARE 4096
static struct record *spare;

void put_item(PyObject **tuple, size_t index, PyObject *item)
{
    if (!item || PyTuple_SetItem(*tuple, (Py_ssize_t)index, item) < 0)
        Py_CLEAR(*tuple);
}

void append_item(PyObject **list, PyObject *item)
{
    if (!item || (*list && PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

PyObject *finish_tuple(PyObject *list)
{
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;

    Py_XDECREF(list);
    return tuple;
}

PyObject *new_text(const char *text, size_t length)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)length, "backslashreplace");
}

PyObject *new_string(const char *text)
{
    return new_text(text, strlen(text));
}

static uint64_t read_number(const void *member, size_t size)
{
    return size == sizeof(uint8_t)    ? *(const uint8_t *)member
           : size == sizeof(uint16_t) ? *(const uint16_t *)member
           : size == sizeof(uint32_t) ? *(const uint32_t *)member
                                      : *(const uint64_t *)member;
}

static PyObject *new_set(uint64_t bits)
{
    PyObject *numbers = PyList_New(0);

    for (; numbers && bits; bits &= bits - 1)
        append_item(&numbers, PyLong_FromLong(__builtin_ctzll(bits)));
    return finish_tuple(numbers);
}

static PyObject *tuple_of(struct array *array)
{
    if (array->tuple)
        return Py_NewRef(array->tuple);

    PyObject *tuple = PyTuple_New((Py_ssize_t)array->count);

    for (size_t i = 0; tuple && i < array->count; i++)
        put_item(&tuple, i, array->new_item(array->items, i));
    /* Allocating can collect garbage, and so let another thread get here first. */
    if (!array->tuple)
        array->tuple = Py_XNewRef(tuple);
    return tuple;
}

static PyObject *get_field(PyObject *self, void *closure)
{
    struct record *record = (struct record *)self;
    const struct field *field = closure;
    void *member = record->data + field->offset;

    if (record->values)
        return Py_XNewRef(PyTuple_GetItem(record->values, field - record->shape->fields));
    switch (field->kind) {
    case FIELD_FLAG:
        return PyBool_FromLong(*(const bool *)member);
    case FIELD_REAL:
        return PyFloat_FromDouble(*(const double *)member);
    case FIELD_OBJECT:
        return Py_NewRef(*(PyObject *const *)member);
    case FIELD_ARRAY:
        return tuple_of(member);
    case FIELD_TEXT: {
        const char *text = *(const char *const *)member;

        return text && *text ? new_string(text) : Py_NewRef(Py_None);
    }
    case FIELD_SET:
        return new_set(read_number(member, field->size));
    case FIELD_OPTIONAL:
        if (read_number(member, field->size) == UINT64_MAX >> (64 - 8 * field->size))
            return Py_NewRef(Py_None);
        break;
    case FIELD_NUMBER:
        break;
    }
    return PyLong_FromUnsignedLongLong(read_number(member, field->size));
}

static PyObject *object_at(const char *data, const struct field *field)
{
    return *(PyObject *const *)(data + field->offset);
}

static void release_objects(const struct shape *shape, const char *data)
{
    for (Py_ssize_t i = 0; i < shape->object_count; i++)
        Py_XDECREF(object_at(data, shape->objects[i]));
}

static struct record *allocate(const struct shape *shape, size_t more, PyObject *values)
{
    struct record *record = spare;

    if (more && spare && spare->shape == shape && spare->more >= more)
        spare = NULL;
    else if ((record = PyObject_Malloc(sizeof *record + shape->size + more)))
        record->more = more;
    else
        return (struct record *)PyErr_NoMemory();
    PyObject_Init(&record->base, shape->type);
    record->shape = shape;
    record->values = Py_XNewRef(values);
    return record;
}

PyObject *new_blank_record(const struct shape *shape, size_t more, void **data)
{
    struct record *record = allocate(shape, more, NULL);

    *data = record ? record->data : NULL;
    return (PyObject *)record;
}

PyObject *new_record(const struct shape *shape, const void *data)
{
    bool whole = true;

    for (Py_ssize_t i = 0; i < shape->object_count; i++)
        whole &= object_at(data, shape->objects[i]) != NULL;

    struct record *record = whole ? allocate(shape, 0, NULL) : NULL;

    if (record)
        memcpy(record->data, data, shape->size);
    else
        release_objects(shape, data);
    return (PyObject *)record;
}

static void free_record(PyObject *self)
{
    struct record *record = (struct record *)self;
    PyTypeObject *type = Py_TYPE(self);

    if (record->values)
        Py_DECREF(record->values);
    else
        release_objects(record->shape, record->data);
    if (record->more && record->more <= LARGEST_SPARE) {
        PyObject_Free(spare);
        spare = record;
    } else {
        PyObject_Free(record);
    }
    Py_DECREF(type);
}

static const struct shape *shape_of(PyObject *self)
{
    return ((struct record *)self)->shape;
}

static PyObject *value_at(PyObject *self, Py_ssize_t index)
{
    return get_field(self, (void *)&shape_of(self)->fields[index]);
}

static PyObject *values_of(PyObject *self)
{
    PyObject *values = PyList_New(0);

    for (Py_ssize_t i = 0; values && i < shape_of(self)->field_count; i++)
        append_item(&values, value_at(self, i));
    return finish_tuple(values);
}

PyObject *unfold_record(PyObject *record)
{
    PyObject *values = record ? values_of(record) : NULL;
    struct record *unfolded = values ? allocate(shape_of(record), 0, values) : NULL;

    Py_XDECREF(values);
    Py_XDECREF(record);
    return (PyObject *)unfolded;
}

static PyObject *show_field(PyObject *self, Py_ssize_t index)
{
    PyObject *value = value_at(self, index), *shown = NULL;

    if (value)
        shown = PyUnicode_FromFormat("%s=%R", shape_of(self)->fields[index].name, value);
    Py_XDECREF(value);
    return shown;
}

static PyObject *show_record(PyObject *self)
{
    PyObject *fields = PyList_New(0), *comma = PyUnicode_FromString(", ");

    for (Py_ssize_t i = 0; fields && i < shape_of(self)->field_count; i++)
        append_item(&fields, show_field(self, i));

    PyObject *joined = fields && comma ? PyUnicode_Join(comma, fields) : NULL;
    PyObject *shown = joined ? PyUnicode_FromFormat("%s(%U)", shape_of(self)->name, joined) : NULL;

    Py_XDECREF(fields);
    Py_XDECREF(comma);
    Py_XDECREF(joined);
    return shown;
}

static Py_hash_t hash_record(PyObject *self)
{
    PyObject *values = values_of(self);
    Py_hash_t hash = values ? PyObject_Hash(values) : -1;

    Py_XDECREF(values);
    return hash;
}

static PyObject *compare_records(PyObject *self, PyObject *other, int operation)
{
    if (Py_TYPE(self) != Py_TYPE(other) || (operation != Py_EQ && operation != Py_NE))
        return Py_NewRef(Py_NotImplemented);

    PyObject *ours = values_of(self), *theirs = ours ? values_of(other) : NULL;
    PyObject *answer = theirs ? PyObject_RichCompare(ours, theirs, operation) : NULL;

    Py_XDECREF(ours);
    Py_XDECREF(theirs);
    return answer;
}

static PyObject *reduce_record(PyObject *self, PyObject *Py_UNUSED(nothing))
{
    return Py_BuildValue("ON", Py_TYPE(self), values_of(self));
}

/* Calling the class undoes __reduce__. */
static PyObject *restore_record(PyTypeObject *type, PyObject *values, PyObject *keywords)
{
    struct shape *const *shape = all_shapes;

    while ((*shape)->type != type)
        shape++;
    if (keywords || PyTuple_Size(values) != (*shape)->field_count)
        return PyErr_Format(PyExc_TypeError, "%s takes its %zd fields, in order", (*shape)->name,
                            (*shape)->field_count);
    return (PyObject *)allocate(*shape, 0, values);
}

static bool add_record_type(PyObject *module, struct shape *shape)
{
    static PyMethodDef methods[] = { { "__reduce__", reduce_record, METH_NOARGS, NULL }, { 0 } };
    PyType_Slot slots[] = {
        { Py_tp_new, restore_record },    { Py_tp_dealloc, free_record },
        { Py_tp_repr, show_record },      { Py_tp_hash, hash_record },
        { Py_tp_methods, methods },       { Py_tp_richcompare, compare_records },
        { Py_tp_getset, shape->getters }, { 0 },
    };
    PyType_Spec spec = { shape->name, (int)(sizeof(struct record) + shape->size), 0,
                         Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE, slots };

    while (shape->field_count < MAX_FIELDS && shape->fields[shape->field_count].name) {
        struct field *field = &shape->fields[shape->field_count];

        shape->getters[shape->field_count++] =
            (PyGetSetDef){ field->name, get_field, .closure = field };
        if (field->kind == FIELD_OBJECT || field->kind == FIELD_ARRAY)
            shape->objects[shape->object_count++] = field;
    }
    shape->type = (PyTypeObject *)PyType_FromSpec(&spec);
    return shape->type && PyModule_AddType(module, shape->type) == 0;
}

bool add_record_types(PyObject *module, struct shape *const *shapes)
{
    for (all_shapes = shapes; *shapes; shapes++)
        if (!add_record_type(module, *shapes))
            return false;
    return true;
}
