#include "native/ask/ask_options.h"

#include <stdlib.h>

#include "native/core/settings.h"

static int read_text(PyObject *given, void *address) {
    ff_text *text = address;
    Py_ssize_t length = 0;
    int ok = PyArg_Parse(given, "z#", &text->data, &length);
    text->length = (size_t)length;
    return ok;
}

static void *allocate_for(PyObject *tuple, size_t item_size, size_t *count) {
    Py_ssize_t size = PyTuple_Size(tuple);
    if (size < 0) {
        return NULL;
    }
    *count = (size_t)size;
    void *items = PyMem_Calloc(*count + 1, item_size);
    return items ? items : PyErr_NoMemory();
}

static int read_files(PyObject *files, void *address) {
    formfit_ask_options *options = address;
    formfit_attachment *each = allocate_for(files, sizeof *each, &options->attachment_count);
    options->attachments = each;
    bool ok = each != NULL;
    for (size_t i = 0; ok && i < options->attachment_count; i++) {
        ok = PyArg_ParseTuple(PyTuple_GetItem(files, (Py_ssize_t)i), "O&zz|z:File", read_text,
                              &each[i].bytes, &each[i].media_type, &each[i].name, &each[i].url);
    }
    return ok;
}

static int read_headers(PyObject *headers, void *address) {
    formfit_ask_options *options = address;
    formfit_header *each = allocate_for(headers, sizeof *each, &options->header_count);
    options->headers = each;
    bool ok = each != NULL;
    for (size_t i = 0; ok && i < options->header_count; i++) {
        ok = PyArg_ParseTuple(PyTuple_GetItem(headers, (Py_ssize_t)i),
                              "ss;a header's name and value must be str", &each[i].name,
                              &each[i].value);
    }
    return ok;
}

/* Any thread may use it, and it lasts as long as the process. */
static formfit_refusals *shared_refusals(void) {
    static formfit_refusals *refusals;
    if (!refusals) {
        formfit_context *context = formfit_context_new(NULL);
        refusals = context ? formfit_refusals_new(context) : NULL;
        formfit_context_free(context);
    }
    return refusals;
}

static bool refuse(PyObject *kind, const formfit_ask_option *option, const char *wanted,
                   PyObject *value) {
    if (kind == PyExc_TypeError) {
        PyErr_Format(kind, "%s must be %s, got %s", option->name, wanted, Py_TYPE(value)->tp_name);
    } else {
        PyErr_Format(kind, "%s must be %s, got %R", option->name, wanted, value);
    }
    return false;
}

static bool read_string(const formfit_ask_option *option, PyObject *value, ff_text *text) {
    if (!PyUnicode_Check(value)) {
        return refuse(PyExc_TypeError, option, "a str", value);
    }
    /* The library refuses a provider or a target itself, with a SchemaError. */
    if (strcmp(option->name, "mode") == 0) {
        const char *names[8] = {0};
        for (size_t i = 0; i + 1 < FF_COUNT(names) && option->choice(i); i++) {
            names[i] = option->choice(i);
        }
        if (ffpy_choice(option->name, value, names) < 0) {
            return false;
        }
    }
    return read_text(value, text);
}

/* As JSON, which is how the library takes it. NumPy's numbers are neither int nor float. */
static bool read_number(ffpy_ask_options *read, const formfit_ask_option *option, PyObject *value,
                        ff_text *text) {
    if (PyBool_Check(value) || !PyNumber_Check(value)) {
        return refuse(PyExc_TypeError, option, "a number", value);
    }
    PyObject *number = PyIndex_Check(value) ? PyNumber_Index(value) : PyNumber_Float(value);
    PyObject *digits = number ? PyObject_Repr(number) : NULL;
    bool ok = digits && PyList_Append(read->numbers, digits) == 0 && read_text(digits, text);
    Py_XDECREF(number);
    Py_XDECREF(digits);
    return ok;
}

static bool read_amount(const formfit_ask_option *option, PyObject *value, double *number) {
    bool is_time = option->kind == FORMFIT_OPTION_SECONDS;
    bool has_type = PyLong_Check(value) || (is_time && PyFloat_Check(value));
    *number = has_type ? PyFloat_AsDouble(value) : -1;
    if (PyErr_Occurred()) {
        return false;
    }
    if (is_time) {
        return (*number > 0 && *number < 1e9) ||
               refuse(PyExc_ValueError, option, "a positive number of seconds", value);
    }
    return *number >= 0 || refuse(PyExc_ValueError, option, "an int of 0 or more", value);
}

static bool read_option(ffpy_ask_options *read, const formfit_ask_option *option, PyObject *value) {
    ff_text text = FF_NO_TEXT;
    double number = 0;
    bool ok;
    switch (option->kind) {
    case FORMFIT_OPTION_TEXT:
    case FORMFIT_OPTION_CHOICE:
    case FORMFIT_OPTION_JSON:
        ok = read_string(option, value, &text);
        break;
    case FORMFIT_OPTION_NUMBER:
        ok = read_number(read, option, value, &text);
        break;
    case FORMFIT_OPTION_SWITCH:
        number = PyObject_IsTrue(value);
        ok = number >= 0;
        break;
    default:
        ok = read_amount(option, value, &number);
    }
    if (ok && !formfit_ask_option_set(&read->options, option, text, number)) {
        PyErr_Format(PyExc_ValueError, "%s must not hold a null character", option->name);
        return false;
    }
    return ok;
}

static bool read_member(ffpy_ask_options *read, const char *name, PyObject *value) {
    formfit_ask_options *options = &read->options;
    const formfit_ask_option *option;
    for (size_t i = 0; (option = formfit_ask_option_at(i)); i++) {
        if (strcmp(option->name, name) == 0) {
            return read_option(read, option, value);
        }
    }
    if (strcmp(name, "files") == 0) {
        return read_files(value, options);
    }
    if (strcmp(name, "headers") == 0) {
        return read_headers(value, options);
    }
    if (strcmp(name, "saved") == 0) {
        return read_text(value, &options->saved);
    }
    if (strcmp(name, "remember") == 0) {
        options->refusals = value == Py_True ? shared_refusals() : NULL;
        return true;
    }
    PyErr_Format(PyExc_TypeError, "unexpected keyword argument '%s'", name);
    return false;
}

bool ffpy_ask_options_read(ffpy_ask_options *read, PyObject *settled) {
    *read = (ffpy_ask_options){{.read_variable = getenv}, PyList_New(0)};
    bool ok = read->numbers != NULL;
    PyObject *key;
    PyObject *value;
    for (Py_ssize_t at = 0; ok && PyDict_Next(settled, &at, &key, &value);) {
        const char *name = PyUnicode_AsUTF8(key);
        ok = name && (value == Py_None || read_member(read, name, value));
    }
    return ok;
}

void ffpy_ask_options_release(ffpy_ask_options *read) {
    PyMem_Free((void *)read->options.attachments);
    PyMem_Free((void *)read->options.headers);
    Py_XDECREF(read->numbers);
}
