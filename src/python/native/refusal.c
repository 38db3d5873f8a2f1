/* Where the commands print a refusal or a note, or exit, the package raises or warns. */
#include "native.h"

#include "cmd/advice.h"
#include "cmd/text.h"

#include <setjmp.h>
#include <stdarg.h>

static PyObject *error_type;

/* The interpreter's lock guards these. */
static jmp_buf wrong_usage;
static char usage_message[sizeof((struct pfmx_error *)0)->message];

bool import_error_type(void)
{
    PyObject *module = PyImport_ImportModule("pfmx._error");

    error_type = module ? PyObject_GetAttrString(module, "Error") : NULL;
    Py_XDECREF(module);
    return error_type;
}

static PyObject *new_culprits(const struct refusal *refusal)
{
    PyObject *texts = PyList_New(0);

    for (size_t i = 0; texts && i < refusal->culprit_count; i++)
        append_item(&texts, new_string(event_list_piece(refusal->list, refusal->culprits[i])));
    return finish_tuple(texts);
}

static PyObject *new_suggestions(const struct suggestions *found)
{
    PyObject *texts = PyList_New(0);

    for (size_t i = 0; texts && i < found->count; i++)
        append_item(&texts, new_string(found->near[i].text));
    return finish_tuple(texts);
}

static PyObject *new_other_pmus(const struct suggestions *found)
{
    PyObject *names = PyList_New(0);

    for (size_t i = 0; names && i < found->elsewhere_count; i++)
        append_item(&names, new_string(info_of(found->elsewhere[i]).name));
    return finish_tuple(names);
}

static void raise_refusal(const struct refusal *refusal)
{
    struct pfmx_error error;
    struct suggestions found;

    advise(refusal, &found, &error);

    PyObject *message = refusal->origin.file
                            ? PyUnicode_FromFormat("%s: %s", refusal->origin.file, error.message)
                            : new_string(error.message);
    PyObject *exception = PyObject_CallFunction(
        error_type, "NsNNN", message, pfmx_status_name(error.status), new_culprits(refusal),
        new_suggestions(&found), new_other_pmus(&found));

    if (exception)
        PyErr_SetObject(error_type, exception);
    Py_XDECREF(exception);
}

/* The planner calls this without the interpreter's lock. */
int print_refusal(const struct refusal *refusal)
{
    PyGILState_STATE state = PyGILState_Ensure();

    raise_refusal(refusal);
    PyGILState_Release(state);
    return EXIT_REFUSED;
}

PyObject *refuse(const struct pfmx_error *error)
{
    raise_refusal(&(struct refusal){ .error = error });
    return NULL;
}

const char *text_of(PyObject *object, const char *what)
{
    struct pfmx_error error;
    Py_ssize_t length;

    if (!PyUnicode_Check(object)) {
        PyErr_Format(PyExc_TypeError, "%s must be a str, not %R", what, Py_TYPE(object));
        return NULL;
    }

    const char *text = PyUnicode_AsUTF8AndSize(object, &length);

    if (text && strlen(text) == (size_t)length)
        return text;
    if (!text && !PyErr_ExceptionMatches(PyExc_UnicodeEncodeError))
        return NULL;
    PyErr_Clear();
    set_error(&error, PFMX_E_SYNTAX, "%s has %s", what,
              text ? "a NUL character" : "a lone surrogate, which is no character");
    refuse(&error);
    return NULL;
}

bool take_option(const struct cli_group *group, size_t row, const char *value, const char *keyword)
{
    if (setjmp(wrong_usage)) {
        struct pfmx_error error;

        set_error(&error, PFMX_E_OPTION, "%s: %s", keyword, usage_message);
        refuse(&error);
        return false;
    }
    group->take(group->state, row, value);
    return true;
}

void cli_usage_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(usage_message, sizeof usage_message, format, arguments);
    va_end(arguments);
    longjmp(wrong_usage, 1);
}

/* Where warnings are errors, this leaves an exception. */
void cli_note(const char *format, ...)
{
    char message[sizeof usage_message];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!PyErr_Occurred())
        PyErr_WarnFormat(PyExc_RuntimeWarning, 1, "%s", message);
}

/* Reading a file flushes the output first, and the package has none. */
int cli_flush(void)
{
    return 0;
}
