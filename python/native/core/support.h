/* What the files of the extension share. Unless it says otherwise, a function that returns NULL or
 * false has raised a Python exception, and one that returns an object gives a new reference. */
#ifndef FFPY_SUPPORT_H
#define FFPY_SUPPORT_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <structmember.h>

#include <formfit/adapt.h>
#include <formfit/ask.h>
#include <formfit/extract.h>

#include "base/text.h"

/* The C API keeps functions of several types in fields of one type. */
#define FFPY_SLOT(function) (__extension__(void *)(function))
#define FFPY_METHOD(function) ((PyCFunction)(void (*)(void))(function))

#define FFPY_TYPE_FLAGS (Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_IMMUTABLETYPE)

/* Lets a type be subscripted in annotations, as in `Schema[Order]`. */
#define FFPY_GENERIC                                                                               \
    { "__class_getitem__", Py_GenericAlias, METH_O | METH_CLASS, NULL }

/* Makes a type and adds it to the module, which keeps it alive. */
PyTypeObject *ffpy_add_type(PyObject *module, PyType_Spec *spec);

/* The same for a named tuple. `fields` is static, and ends with a zeroed entry. The first
 * `unpacked` are its items, and the rest are only attributes. */
PyTypeObject *ffpy_add_record_type(PyObject *module, const char *name, const char *doc,
                                   PyStructSequence_Field *fields, int unpacked);

/* These two take over the fields or the item, of which any may be NULL after a failure. After one,
 * the list is released and becomes NULL. */
PyObject *ffpy_record_of(PyTypeObject *type, PyObject *const *fields, size_t count);
void ffpy_append(PyObject **list, PyObject *item);

/* The last step of a deallocator, after the object's own fields are released. */
void ffpy_free_object(void *object);

/* A member of a module of the standard library, which is imported only now. */
PyObject *ffpy_import(const char *module, const char *name);

/* None for an absent text. */
PyObject *ffpy_string(ff_text text);
PyObject *ffpy_bytes(ff_text text);

/* The UTF-8 of a Python object, which stays in place until ffpy_text_release(). */
typedef struct ffpy_text {
    ff_text text;
    PyObject *copy; /* Or NULL, when the object's own bytes serve */
} ffpy_text;

bool ffpy_text_copy(PyObject *object, ffpy_text *out);

/* Takes a str or a bytes-like object. */
FF_INLINE bool ffpy_text_borrow(PyObject *object, ffpy_text *out) {
    const char *data = NULL;
    Py_ssize_t length = 0;
    if (FF_LIKELY(PyUnicode_CheckExact(object) && PyUnicode_IS_COMPACT_ASCII(object))) {
        data = (const char *)((PyASCIIObject *)object + 1);
        length = PyUnicode_GET_LENGTH(object);
    } else if (PyUnicode_CheckExact(object)) {
        data = PyUnicode_AsUTF8AndSize(object, &length);
    } else if (PyBytes_CheckExact(object)) {
        data = PyBytes_AS_STRING(object);
        length = PyBytes_GET_SIZE(object);
    }
    *out = (ffpy_text){{data, (size_t)length}, NULL};
    return FF_LIKELY(data) || ffpy_text_copy(object, out);
}

FF_INLINE void ffpy_text_release(ffpy_text *text) {
    Py_CLEAR(text->copy);
}

FF_INLINE bool ffpy_is_text(PyObject *object) {
    return !PyDict_CheckExact(object) && (PyUnicode_Check(object) || PyBytes_Check(object) ||
                                          PyByteArray_Check(object) || PyMemoryView_Check(object));
}

/* Whether `text` is all of the bytes of a str or bytes, where they lie. */
FF_INLINE bool ffpy_is_text_of(PyObject *object, ff_text text) {
    ffpy_text own = {0};
    bool is_same = (PyUnicode_CheckExact(object) || PyBytes_CheckExact(object)) &&
                   ffpy_text_borrow(object, &own) && !own.copy && own.text.data == text.data &&
                   own.text.length == text.length;
    ffpy_text_release(&own);
    return is_same;
}

/* Walks a list of pairs of str or bytes, such as headers or (location, message). */
typedef void ffpy_pair_taker(void *user, ff_text first, ff_text second);
bool ffpy_each_pair(PyObject *pairs, ffpy_pair_taker *take, void *user);

bool ffpy_parse_context(PyObject *const *arguments, Py_ssize_t count, PyObject *names,
                        PyObject **context);

/* Checks the arguments of a method `(value, /, *, context=None)`, and borrows `context`. */
FF_INLINE bool ffpy_value_and_context(PyObject *const *arguments, Py_ssize_t count, PyObject *names,
                                      PyObject **context) {
    *context = Py_None;
    return FF_LIKELY(count == 1 && !names) || ffpy_parse_context(arguments, count, names, context);
}

#endif
