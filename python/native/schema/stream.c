#include "native/schema/stream.h"

#include "native/results/result.h"
#include "native/values/from_json.h"
#include "native/values/partial.h"
#include "native/values/partials.h"

#include "extract/extract.h"

static PyTypeObject *stream_type;

typedef struct stream {
    PyObject ob_base;
    formfit_stream *inner;
    ffpy_schema *schema;
    PyObject *on_value;
    PyObject *context;
    ffpy_partial *partial;
    PyObject *errors;          /* Why it is doomed, or NULL */
    ffpy_workspace *workspace; /* Set while a call is under way */
} stream;

static void completed(void *user, formfit_text location, formfit_text json) {
    stream *self = user;
    PyObject *value = PyErr_Occurred() ? NULL : ffpy_from_json(self->workspace, json);
    if (value) {
        Py_XDECREF(PyObject_CallFunction(self->on_value, "(NN)", ffpy_string(location), value));
    }
}

PyObject *ffpy_stream_new(ffpy_schema *schema, PyObject *arguments, PyObject *keywords) {
    static char *names[] = {"on_value", "context", NULL};
    PyObject *on_value = Py_None;
    PyObject *context = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|$OO:stream", names, &on_value,
                                     &context)) {
        return NULL;
    }
    ffpy_workspace *workspace = ffpy_take(schema->pool);
    if (!workspace) {
        return NULL;
    }
    stream *self = (stream *)PyType_GenericAlloc(stream_type, 0);
    if (self) {
        self->schema = (ffpy_schema *)Py_NewRef((PyObject *)schema);
        self->on_value = Py_NewRef(on_value);
        self->context = Py_NewRef(context);
        formfit_stream_listener listener = {.completed = completed, .user = self};
        self->inner = formfit_stream_new(workspace->context, schema->compiled,
                                         on_value == Py_None ? NULL : &listener);
        if (!self->inner) {
            Py_CLEAR(self);
            PyErr_NoMemory();
        }
    }
    ffpy_give_back(workspace);
    return (PyObject *)self;
}

static int stream_traverse(stream *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->schema);
    Py_VISIT(self->on_value);
    Py_VISIT(self->context);
    Py_VISIT(self->errors);
    return ffpy_partial_traverse(self->partial, visit, arg);
}

static void stream_free(stream *self) {
    PyObject_GC_UnTrack(self);
    formfit_stream_free(self->inner);
    ffpy_partial_clear(&self->partial);
    Py_DECREF((PyObject *)self->schema);
    Py_DECREF(self->on_value);
    Py_DECREF(self->context);
    Py_XDECREF(self->errors);
    ffpy_free_object(self);
}

static bool enter(stream *self) {
    return ffpy_enter(&self->workspace, self->schema->pool, "stream");
}

/* Keeps the GIL if there is a listener, since that is Python code. */
static PyThreadState *begin_work(stream *self, size_t bytes) {
    self->workspace->oversized |= bytes >= FFPY_OVERSIZED_TEXT;
    return self->on_value == Py_None ? ffpy_begin_work(self->workspace, bytes) : NULL;
}

static PyObject *after_feed(stream *self, formfit_status status) {
    formfit_context *context = self->workspace->context;
    if (PyErr_Occurred()) {
        return NULL;
    }
    if (status == FORMFIT_VALID) {
        Py_CLEAR(self->errors);
        Py_RETURN_NONE;
    }
    if (status != FORMFIT_INVALID) {
        return ffpy_raise(context, true);
    }
    Py_XDECREF(self->errors);
    self->errors = ffpy_problems(formfit_last_result(context), true);
    return self->errors ? Py_NewRef(Py_None) : NULL;
}

static PyObject *feed(stream *self, PyObject *given) {
    ffpy_text chunk;
    if (!ffpy_text_borrow(given, &chunk)) {
        return NULL;
    }
    PyObject *answer = NULL;
    if (enter(self)) {
        PyThreadState *thread = begin_work(self, chunk.text.length);
        formfit_status status = formfit_stream_feed(self->workspace->context, self->inner,
                                                    chunk.text.data, chunk.text.length);
        ffpy_end_work(thread);
        answer = after_feed(self, status);
        ffpy_leave(&self->workspace);
    }
    ffpy_text_release(&chunk);
    return answer;
}

static PyObject *finish(stream *self, PyObject *Py_UNUSED(nothing)) {
    if (!enter(self)) {
        return NULL;
    }
    PyThreadState *thread = begin_work(self, ff_stream_text(self->inner).length);
    formfit_stream_finish(self->workspace->context, self->inner);
    ffpy_end_work(thread);
    PyObject *result =
        PyErr_Occurred() ? NULL
                         : ffpy_result(self->workspace, self->schema->binder, self->context, true);
    ffpy_leave(&self->workspace);
    return result;
}

static PyObject *partial_of(stream *self, void *Py_UNUSED(closure)) {
    if (!enter(self)) {
        return NULL;
    }
    ff_text json = formfit_stream_partial(self->inner);
    PyObject *partial = NULL;
    /* It has read the chunks that waited, and so may have called a format. */
    if (ffpy_format_has_raised(self->workspace)) {
        ffpy_partial_clear(&self->partial);
    } else {
        partial = ffpy_partial_update(&self->partial, self->workspace, json,
                                      formfit_stream_partial_kept(self->inner));
    }
    ffpy_leave(&self->workspace);
    return partial;
}

static PyObject *doomed_of(stream *self, void *Py_UNUSED(closure)) {
    return PyBool_FromLong(self->errors != NULL);
}

static PyObject *errors_of(stream *self, void *Py_UNUSED(closure)) {
    return self->errors ? Py_NewRef(self->errors) : PyList_New(0);
}

static PyMethodDef stream_methods[] = {
    {"feed", FFPY_METHOD(feed), METH_O,
     "feed($self, chunk, /)\n--\n\nTake the next chunk. Bytes may end inside a character."},
    {"finish", FFPY_METHOD(finish), METH_NOARGS,
     "finish($self, /)\n--\n\nEnd the reply, and answer as Schema.extract() does for all of it."},
    FFPY_GENERIC,
    {0},
};

static PyGetSetDef stream_properties[] = {
    {"partial", (getter)partial_of, NULL, "The value so far, not yet judged, or None", NULL},
    {"doomed", (getter)doomed_of, NULL, "Whether the value under way can no longer be valid", NULL},
    {"errors", (getter)errors_of, NULL, "Why it is doomed", NULL},
    {0},
};

bool ffpy_add_stream(PyObject *module) {
    PyType_Slot slots[] = {
        {Py_tp_doc, "One reply on its way in. Schema.stream() makes it."},
        {Py_tp_traverse, FFPY_SLOT(stream_traverse)},
        {Py_tp_dealloc, FFPY_SLOT(stream_free)},
        {Py_tp_methods, stream_methods},
        {Py_tp_getset, stream_properties},
        {0},
    };
    PyType_Spec spec = {"formfit.Stream", sizeof(stream), 0,
                        FFPY_TYPE_FLAGS | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    stream_type = ffpy_add_type(module, &spec);
    return stream_type && ffpy_add_partials(module);
}
