#include "native/core/support.h"

PyTypeObject *ffpy_add_type(PyObject *module, PyType_Spec *spec) {
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    if (type && PyModule_AddType(module, type) < 0) {
        Py_CLEAR(type);
    }
    return type;
}

PyTypeObject *ffpy_add_record_type(PyObject *module, const char *name, const char *doc,
                                   PyStructSequence_Field *fields, int unpacked) {
    PyStructSequence_Desc description = {name, doc, fields, unpacked};
    PyTypeObject *type = PyStructSequence_NewType(&description);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

PyObject *ffpy_record_of(PyTypeObject *type, PyObject *const *fields, size_t count) {
    bool is_whole = true;
    for (size_t i = 0; i < count; i++) {
        is_whole = is_whole && fields[i];
    }
    PyObject *record = is_whole ? PyStructSequence_New(type) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (record) {
            PyStructSequence_SetItem(record, (Py_ssize_t)i, fields[i]);
        } else {
            Py_XDECREF(fields[i]);
        }
    }
    return record;
}

void ffpy_append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

void ffpy_free_object(void *object) {
    PyTypeObject *type = Py_TYPE((PyObject *)object);
    PyObject_GC_Del(object);
    Py_DECREF((PyObject *)type);
}

PyObject *ffpy_import(const char *module_name, const char *name) {
    PyObject *key = PyUnicode_FromString(module_name);
    PyObject *module = key ? PyImport_GetModule(key) : NULL;
    if (key && !module && !PyErr_Occurred()) {
        module = PyImport_Import(key);
    }
    PyObject *member = module ? PyObject_GetAttrString(module, name) : NULL;
    Py_XDECREF(module);
    Py_XDECREF(key);
    return member;
}

PyObject *ffpy_string(ff_text text) {
    if (!text.data) {
        Py_RETURN_NONE;
    }
    PyObject *string = PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.length, "surrogatepass");
    if (!string && PyErr_ExceptionMatches(PyExc_UnicodeDecodeError)) {
        /* Only a message or a raw reply can hold such bytes, never a value. */
        PyErr_Clear();
        string = PyUnicode_DecodeUTF8(text.data, (Py_ssize_t)text.length, "backslashreplace");
    }
    return string;
}

PyObject *ffpy_bytes(ff_text text) {
    return PyBytes_FromStringAndSize(text.data, (Py_ssize_t)text.length);
}

bool ffpy_text_copy(PyObject *object, ffpy_text *out) {
    PyErr_Clear(); /* A str with a lone surrogate has just refused to lend its UTF-8. */
    if (!ffpy_is_text(object)) {
        PyErr_Format(PyExc_TypeError, "expected str or bytes, got %R", Py_TYPE(object));
        return false;
    }
    out->copy = PyUnicode_Check(object)
                    ? PyUnicode_AsEncodedString(object, "utf-8", "surrogatepass")
                    : PyBytes_FromObject(object);
    if (out->copy) {
        out->text = (ff_text){PyBytes_AsString(out->copy), (size_t)PyBytes_Size(out->copy)};
    }
    return out->copy != NULL;
}

bool ffpy_each_pair(PyObject *pairs, ffpy_pair_taker *take, void *user) {
    Py_ssize_t count = PyList_Size(pairs);
    bool ok = count >= 0;
    for (Py_ssize_t i = 0; ok && i < count; i++) {
        PyObject *given[2];
        ffpy_text first = {0};
        ffpy_text second = {0};
        ok = PyArg_ParseTuple(PyList_GetItem(pairs, i), "OO", &given[0], &given[1]) &&
             ffpy_text_borrow(given[0], &first) && ffpy_text_borrow(given[1], &second);
        if (ok) {
            take(user, first.text, second.text);
        }
        ffpy_text_release(&first);
        ffpy_text_release(&second);
    }
    return ok;
}

bool ffpy_parse_context(PyObject *const *arguments, Py_ssize_t count, PyObject *names,
                        PyObject **context) {
    if (count != 1) {
        PyErr_Format(PyExc_TypeError, "expected 1 positional argument, got %zd", count);
        return false;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(names); i++) {
        PyObject *name = PyTuple_GetItem(names, i);
        if (PyUnicode_CompareWithASCIIString(name, "context") != 0) {
            PyErr_Format(PyExc_TypeError, "unexpected keyword argument %R", name);
            return false;
        }
        *context = arguments[count + i];
    }
    return true;
}
