#include "native/calls/call_stream.h"

#include <formfit/calls.h>

#include "native/calls/parsed.h"
#include "native/results/error.h"
#include "native/tools/tools.h"
#include "native/values/from_json.h"

static PyTypeObject *stream_type;

enum {
    ON_CONTENT,
    ON_REASONING,
    ON_CALL,
    ON_ARGUMENT,
    ON_WITHDRAWN,
    ON_RESTARTED,
    LISTENER_COUNT
};

typedef struct stream {
    PyObject ob_base;
    formfit_call_stream *inner;
    ffpy_tool_set *tools;
    PyObject *arguments; /* They hold the next four. */
    PyObject *binders;
    PyObject *context;
    PyObject *checked;
    PyObject *listeners;
    ffpy_workspace *workspace; /* Set while a call is under way */
} stream;

/* NULL if there is none, or if an earlier one has raised. */
static PyObject *listener_of(const stream *self, Py_ssize_t which) {
    PyObject *listener = PyTuple_GET_ITEM(self->listeners, which);
    return listener == Py_None || PyErr_Occurred() ? NULL : listener;
}

static void tell_text(PyObject *listener, formfit_text text) {
    PyObject *string = listener ? ffpy_string(text) : NULL;
    if (string) {
        Py_XDECREF(PyObject_CallOneArg(listener, string));
        Py_DECREF(string);
    }
}

static void on_content(void *user, formfit_text text) {
    tell_text(listener_of(user, ON_CONTENT), text);
}

static void on_reasoning(void *user, formfit_text text) {
    tell_text(listener_of(user, ON_REASONING), text);
}

static void on_call(void *user, size_t index, formfit_text name) {
    PyObject *listener = listener_of(user, ON_CALL);
    if (listener) {
        Py_XDECREF(PyObject_CallFunction(listener, "nN", (Py_ssize_t)index, ffpy_string(name)));
    }
}

static void on_argument(void *user, size_t index, formfit_text key, formfit_text json) {
    stream *self = user;
    PyObject *listener = listener_of(self, ON_ARGUMENT);
    PyObject *value = listener ? ffpy_from_json(self->workspace, json) : NULL;
    if (value) {
        Py_XDECREF(
            PyObject_CallFunction(listener, "nNN", (Py_ssize_t)index, ffpy_string(key), value));
    }
}

static void on_withdrawn(void *user, size_t index) {
    PyObject *listener = listener_of(user, ON_WITHDRAWN);
    if (listener) {
        Py_XDECREF(PyObject_CallFunction(listener, "n", (Py_ssize_t)index));
    }
}

static void on_restarted(void *user) {
    PyObject *listener = listener_of(user, ON_RESTARTED);
    if (listener) {
        Py_XDECREF(PyObject_CallNoArgs(listener));
    }
}

static bool open_stream(stream *self, bool in_reasoning) {
    formfit_call_listener listener = {
        .content = on_content,
        .reasoning = on_reasoning,
        .call = on_call,
        .argument = listener_of(self, ON_ARGUMENT) ? on_argument : NULL,
        .withdrawn = on_withdrawn,
        .restarted = on_restarted,
        .user = self,
    };
    ffpy_workspace *workspace = ffpy_take(self->tools->pool);
    if (!workspace) {
        return false;
    }
    self->inner = formfit_call_stream_new(workspace->context, self->tools->inner,
                                          in_reasoning ? FORMFIT_CALLS_IN_REASONING : 0, &listener);
    ffpy_give_back(workspace);
    return self->inner || PyErr_NoMemory();
}

PyObject *ffpy_call_stream_new(PyObject *tool_set, PyObject *arguments) {
    stream *self = (stream *)PyType_GenericAlloc(stream_type, 0);
    if (!self) {
        return NULL;
    }
    self->tools = (ffpy_tool_set *)Py_NewRef(tool_set);
    self->arguments = Py_NewRef(arguments);
    int in_reasoning;
    bool ok = PyArg_ParseTuple(arguments, "O!pOOO!", &PyDict_Type, &self->binders, &in_reasoning,
                               &self->context, &self->checked, &PyTuple_Type, &self->listeners);
    if (ok && PyTuple_GET_SIZE(self->listeners) != LISTENER_COUNT) {
        ok = PyErr_Format(PyExc_TypeError, "expected %d listeners", LISTENER_COUNT);
    }
    if (!ok || !open_stream(self, in_reasoning)) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int stream_traverse(stream *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->tools);
    Py_VISIT(self->arguments);
    return 0;
}

static void stream_free(stream *self) {
    PyObject_GC_UnTrack(self);
    formfit_call_stream_free(self->inner);
    Py_DECREF((PyObject *)self->tools);
    Py_DECREF(self->arguments);
    ffpy_free_object(self);
}

static PyObject *feed(stream *self, PyObject *given) {
    ffpy_text chunk;
    if (!ffpy_text_borrow(given, &chunk)) {
        return NULL;
    }
    if (ffpy_enter(&self->workspace, self->tools->pool, "stream")) {
        formfit_context *context = self->workspace->context;
        formfit_status status =
            formfit_call_stream_feed(context, self->inner, chunk.text.data, chunk.text.length);
        if (status != FORMFIT_VALID && !PyErr_Occurred()) {
            ffpy_raise(context, true);
        }
        ffpy_leave(&self->workspace);
    }
    ffpy_text_release(&chunk);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyObject *try_finish(stream *self, PyObject *Py_UNUSED(nothing)) {
    if (!ffpy_enter(&self->workspace, self->tools->pool, "stream")) {
        return NULL;
    }
    formfit_call_stream_finish(self->workspace->context, self->inner);
    PyObject *parsed = ffpy_parsed(self->workspace, self->binders, self->context);
    ffpy_leave(&self->workspace);
    return parsed;
}

static PyObject *finish(stream *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *parsed = try_finish(self, NULL);
    PyObject *checked = parsed ? PyObject_CallOneArg(self->checked, parsed) : NULL;
    Py_XDECREF(parsed);
    return checked;
}

static PyMethodDef stream_methods[] = {
    {"feed", FFPY_METHOD(feed), METH_O,
     "feed($self, chunk, /)\n--\n\nTake the next chunk. Bytes may end inside a character."},
    {"finish", FFPY_METHOD(finish), METH_NOARGS,
     "finish($self, /)\n--\n\nEnd the reply, and answer as Tools.parse() does for all of it."},
    {"try_finish", FFPY_METHOD(try_finish), METH_NOARGS,
     "try_finish($self, /)\n--\n\nEnd the reply, and answer as Tools.try_parse() does."},
    {0},
};

bool ffpy_add_call_stream(PyObject *module) {
    PyType_Slot slots[] = {
        {Py_tp_doc, "A reply with tool calls, on its way in. Tools.stream() makes it."},
        {Py_tp_traverse, FFPY_SLOT(stream_traverse)},
        {Py_tp_dealloc, FFPY_SLOT(stream_free)},
        {Py_tp_methods, stream_methods},
        {0},
    };
    PyType_Spec spec = {"formfit.CallStream", sizeof(stream), 0,
                        FFPY_TYPE_FLAGS | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    stream_type = ffpy_add_type(module, &spec);
    return stream_type != NULL;
}
