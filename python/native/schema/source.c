#include "native/schema/source.h"

#include "files/place.h"
#include "native/results/result.h"
#include "native/schema/formats.h"
#include "native/values/to_json.h"

static PyObject *describer;

void ffpy_set_describer(PyObject *function) {
    Py_XSETREF(describer, Py_NewRef(function));
}

static bool keep_document(const ffpy_source *source, const char *uri, ff_text json) {
    PyObject *bytes = ffpy_bytes(json);
    bool ok = bytes && PyDict_SetItemString(source->documents, uri, bytes) == 0;
    Py_XDECREF(bytes);
    return ok;
}

static bool load(void *user, const char *uri, formfit_text *text) {
    ffpy_source *source = user;
    return !PyErr_Occurred() && source->attached.load(source->attached.load_user, uri, text) &&
           keep_document(source, uri, *text);
}

/* Raises the failure to read a file, with the file's name. */
static bool refuse_file(formfit_context *context, const ff_input *input) {
    ff_place_errors(context, input);
    return ffpy_raise_in_file(context, input->name);
}

static bool read_own_file(ffpy_source *source, const char *path) {
    formfit_context *context = source->workspace->context;
    if (ff_file_read(context, &source->file, path, FF_CONTENT_SCHEMA) != FORMFIT_VALID ||
        ff_loader_add_schema(context, source->loader, &source->file.input) != FORMFIT_VALID) {
        return refuse_file(context, &source->file.input);
    }
    source->json.text = source->file.input.text;
    return true;
}

static bool add_file(ffpy_source *source, ff_text uri, const char *path) {
    formfit_context *context = source->workspace->context;
    ff_file file;
    bool ok =
        (ff_file_read(context, &file, path, FF_CONTENT_SCHEMA) == FORMFIT_VALID &&
         ff_loader_add_json(context, source->loader, uri, file.input.text) == FORMFIT_VALID) ||
        refuse_file(context, &file.input);
    ff_file_free(&file);
    return ok;
}

/* A converter for "O&": None, or bytes with no NUL. */
static int read_path(PyObject *given, void *path) {
    *(const char **)path = NULL;
    return given == Py_None || PyArg_Parse(given, "y", path);
}

static bool add_resource(ffpy_source *source, PyObject *resource) {
    formfit_context *context = source->workspace->context;
    const char *uri;
    const char *json;
    Py_ssize_t length;
    const char *path;
    if (!PyArg_ParseTuple(resource, "sz#O&", &uri, &json, &length, read_path, &path)) {
        return false;
    }
    if (path && !ff_is_folder(path)) {
        return add_file(source, ff_text_of(uri), path);
    }
    formfit_status status =
        path ? ff_loader_add_folder(context, source->loader, ff_text_of(uri), path)
             : ff_loader_add_json(context, source->loader, ff_text_of(uri),
                                  (ff_text){json, (size_t)length});
    return status == FORMFIT_VALID || ffpy_raise(context, false);
}

static bool open_loader(ffpy_source *source, const char *path, PyObject *resources) {
    source->loader = ff_loader_new(&source->workspace->pool->options);
    source->documents = source->loader ? PyDict_New() : PyErr_NoMemory();
    bool ok = source->documents && (!path || read_own_file(source, path));
    for (Py_ssize_t i = 0; ok && i < PyList_GET_SIZE(resources); i++) {
        ok = add_resource(source, PyList_GET_ITEM(resources, i));
    }
    if (ok) {
        formfit_schema_options *options = &source->settings.schema;
        ff_loader_attach(source->loader, options);
        source->attached = *options;
        options->load = load;
        options->load_user = source;
    }
    return ok;
}

static bool is_plain_json(PyObject *given) {
    return PyDict_CheckExact(given) || PyList_CheckExact(given) || PyBool_Check(given) ||
           ffpy_is_text(given);
}

/* For types, files and resources. */
static bool open_described(ffpy_source *source, PyObject *given) {
    PyObject *resources = source->settings.resources;
    source->description =
        PyObject_CallFunctionObjArgs(describer, given, resources ? resources : Py_None, NULL);
    PyObject *document;
    const char *path;
    const char *pointer;
    PyObject *binder;
    if (!source->description ||
        !PyArg_ParseTuple(source->description, "OO&zOO!", &document, read_path, &path, &pointer,
                          &binder, &PyList_Type, &resources)) {
        return false;
    }
    if (pointer) {
        source->settings.schema.pointer = pointer;
    }
    if (binder != Py_None) {
        source->binder = binder;
        /* A field of type `date` is a check, not an annotation. */
        if (source->settings.schema.formats == FORMFIT_FORMATS_DEFAULT) {
            source->settings.schema.formats = FORMFIT_FORMATS_ASSERT;
        }
    }
    return (path || ffpy_text_or_json(source->workspace, document, &source->json)) &&
           ((!path && PyList_GET_SIZE(resources) == 0) || open_loader(source, path, resources));
}

bool ffpy_source_open(ffpy_source *source, PyObject *arguments, PyObject *keywords) {
    *source = (ffpy_source){.pool = &ffpy_shared_pool};
    if (Py_SIZE(arguments) != 1) {
        PyErr_Format(PyExc_TypeError, "expected 1 positional argument, the schema, got %zd",
                     Py_SIZE(arguments));
        return false;
    }
    if (!ffpy_read_settings(keywords, &source->settings)) {
        return false;
    }
    if (source->settings.has_context_options) {
        source->pool = PyMem_Malloc(sizeof *source->pool);
        if (!source->pool) {
            return PyErr_NoMemory();
        }
        *source->pool = (ffpy_pool){.options = source->settings.context};
    }
    if (source->settings.own_formats) {
        source->formats = ffpy_own_formats(source->pool, source->settings.own_formats);
        if (!source->formats) {
            return false;
        }
        source->settings.schema.own_formats = source->formats;
        source->settings.schema.own_format_count = (size_t)PyList_GET_SIZE(source->pool->formats);
    }
    PyObject *given = PyTuple_GET_ITEM(arguments, 0);
    source->workspace = ffpy_take(source->pool);
    if (!source->workspace) {
        return false;
    }
    return source->settings.resources || !is_plain_json(given)
               ? open_described(source, given)
               : ffpy_text_or_json(source->workspace, given, &source->json);
}

bool ffpy_source_show(ffpy_source *source) {
    if (!source->binder) {
        return true;
    }
    ffpy_text_release(&source->json);
    PyObject *shown = PyObject_GetAttrString(source->binder, "shown");
    bool ok = shown && ffpy_text_copy(shown, &source->json);
    Py_XDECREF(shown);
    return ok;
}

bool ffpy_source_without_files(const ffpy_source *source, PyObject *settings) {
    if (!source->loader) {
        return true;
    }
    const formfit_schema_options *options = &source->attached;
    bool ok = PyDict_SetItemString(settings, "resources", source->documents) == 0;
    for (size_t i = 0; ok && i < options->resource_count; i++) {
        ok = keep_document(source, options->resources[i].uri, options->resources[i].json);
    }
    PyObject *place =
        ok ? Py_BuildValue("{sz sz}", "base_uri", options->base_uri, "pointer", options->pointer)
           : NULL;
    ok = place && PyDict_Update(settings, place) == 0;
    Py_XDECREF(place);
    return ok;
}

void ffpy_source_close(ffpy_source *source) {
    if (source->workspace) {
        ffpy_give_back(source->workspace);
    }
    ffpy_pool_free(source->pool);
    ffpy_text_release(&source->json);
    Py_XDECREF(source->description);
    PyMem_Free(source->formats);
    if (source->loader) {
        ff_loader_free(source->loader);
        ff_file_free(&source->file);
        Py_XDECREF(source->documents);
    }
}

PyThreadState *ffpy_source_begin(ffpy_source *source) {
    /* What is loaded is kept in Python's objects. */
    return source->loader ? NULL : ffpy_begin_work(source->workspace, source->json.text.length);
}

bool ffpy_source_end(ffpy_source *source, PyThreadState *thread) {
    ffpy_end_work(thread);
    formfit_context *context = source->workspace->context;
    if (PyErr_Occurred()) {
        return false;
    }
    if (context->result.status != FORMFIT_VALID && source->file.input.name) {
        return refuse_file(context, &source->file.input);
    }
    bool from_text = !source->binder && source->json.text.data != source->workspace->json.data;
    return context->result.status == FORMFIT_VALID || ffpy_raise(context, from_text);
}

ffpy_pool *ffpy_source_keep_pool(ffpy_source *source) {
    ffpy_pool *pool = source->pool;
    source->pool = NULL;
    return pool;
}
