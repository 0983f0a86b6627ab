/* formfit.Schema */
#ifndef FFPY_SCHEMA_H
#define FFPY_SCHEMA_H

#include "native/core/workspace.h"
#include "native/types/plan.h"

/* It never changes once it is made. */
typedef struct ffpy_schema {
    PyObject ob_base;
    formfit_schema *compiled;
    uint64_t serial; /* No other schema has had it. */
    ffpy_pool *pool;
    const ffpy_plan *plan; /* Makes instances of the schema's type, or NULL if it has none */
    PyObject *binder;      /* The same as an object */
    PyObject *json;        /* The schema as bytes */
    PyObject *settings;    /* A dict with all that a pickle needs beside the source, or NULL */
} ffpy_schema;

/* A method `(value, /, *, context=None)`. */
typedef PyObject *ffpy_schema_method(ffpy_schema *self, PyObject *const *arguments,
                                     Py_ssize_t count, PyObject *names);

extern PyTypeObject *ffpy_schema_type;

bool ffpy_add_schema(PyObject *module);

#endif
