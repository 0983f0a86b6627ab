/* A schema as the caller gave it, made ready for a call of the library. */
#ifndef FFPY_SOURCE_H
#define FFPY_SOURCE_H

#include "files/loader.h"
#include "native/core/settings.h"
#include "native/core/workspace.h"

typedef struct ffpy_source {
    ffpy_settings settings;
    ffpy_pool *pool; /* The shared one, or its own */
    ffpy_workspace *workspace;
    ffpy_text json;
    formfit_format *formats; /* Or NULL */
    PyObject *description;   /* Or NULL, if the schema is plain JSON with no resources */
    PyObject *binder;        /* Borrowed from the description if the schema is a type, or NULL */
    /* These are set only where there are files or resources. */
    ff_loader *loader;
    ff_file file;                    /* The schema's own, if it has one */
    formfit_schema_options attached; /* As the loader sets them */
    PyObject *documents;             /* A dict from a URI to the bytes that were read for it */
} ffpy_source;

/* `function(source, resources)` gives (JSON, path, pointer, binder, resources), of which the first
 * four may be None. Each resource is (URI, JSON, path), with one of the last two None. */
void ffpy_set_describer(PyObject *function);

/* Reads the arguments `(source, /, **settings)`. Close it whether or not this succeeds. */
bool ffpy_source_open(ffpy_source *source, PyObject *arguments, PyObject *keywords);
void ffpy_source_close(ffpy_source *source);

/* These two enclose the call that takes the source. The second raises if that call failed. */
PyThreadState *ffpy_source_begin(ffpy_source *source);
bool ffpy_source_end(ffpy_source *source, PyThreadState *thread);

/* For a type: puts the schema that is shown to a model in place of the one that judges. */
bool ffpy_source_show(ffpy_source *source);

/* After that call: changes a dict of settings so that they need none of the files that it read. */
bool ffpy_source_without_files(const ffpy_source *source, PyObject *settings);

/* Takes over the pool, which ffpy_pool_free() ends after the source is closed. */
ffpy_pool *ffpy_source_keep_pool(ffpy_source *source);

#endif
