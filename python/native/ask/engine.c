#include "native/ask/engine.h"

#include "native/ask/ask_options.h"
#include "native/core/settings.h"
#include "native/results/result.h"
#include "native/schema/schema.h"

#include "ask/response/sse.h"

typedef struct engine {
    PyObject ob_base;
    formfit_run *run;
    ffpy_schema *schema;
    PyObject *listener;        /* A formfit._asking.listener.Listener */
    ffpy_workspace *workspace; /* Set while a call is under way */
} engine;

/* An exception stays pending until the library returns, and the listener hears no more. */
static PyObject *tell(engine *self, const char *method, ff_text json) {
    return PyErr_Occurred() ? NULL
                            : PyObject_CallMethod(self->listener, method, "(N)", ffpy_string(json));
}

static void on_event(void *self, formfit_text json) {
    Py_XDECREF(tell(self, "event", json));
}

static void on_partial(void *self, formfit_text json) {
    Py_XDECREF(tell(self, "partial", json));
}

static void on_item(void *self, formfit_text json) {
    Py_XDECREF(tell(self, "item", json));
}

static void reject(void *run, ff_text location, ff_text message) {
    formfit_run_reject(run, location, message);
}

static formfit_status on_check(void *self, formfit_text json, formfit_run *run) {
    PyObject *faults = tell(self, "check", json);
    formfit_status status = FORMFIT_UNDECIDED;
    if (faults && ffpy_each_pair(faults, reject, run)) {
        status = PyList_Size(faults) > 0 ? FORMFIT_INVALID : FORMFIT_VALID;
    }
    Py_XDECREF(faults);
    return status;
}

static bool enter(engine *self) {
    return ffpy_enter(&self->workspace, self->schema->pool, "run");
}

/* Ends a call, whose answer is void if the listener raised. */
static PyObject *leave(engine *self, PyObject *answer) {
    ffpy_leave(&self->workspace);
    if (PyErr_Occurred()) {
        Py_CLEAR(answer);
    }
    return answer;
}

static bool start(engine *self, PyObject *settled, bool shows_partials, bool tells_items) {
    ffpy_ask_options read;
    bool ok = ffpy_ask_options_read(&read, settled) && enter(self);
    if (ok) {
        read.options.listener =
            (formfit_ask_listener){.event = on_event,
                                   .partial = shows_partials ? on_partial : NULL,
                                   .check = on_check,
                                   .item = tells_items ? on_item : NULL,
                                   .user = self};
        formfit_context *context = self->workspace->context;
        formfit_run_new(context, &self->run, self->schema->compiled, &read.options);
        ok = !PyErr_Occurred() && (self->run || ffpy_raise(context, false));
        ffpy_leave(&self->workspace);
    }
    ffpy_ask_options_release(&read);
    return ok;
}

static PyObject *engine_new(PyTypeObject *type, PyObject *arguments,
                            PyObject *Py_UNUSED(keywords)) {
    PyObject *schema;
    PyObject *settled;
    PyObject *listener;
    int shows_partials;
    int tells_items = 0;
    if (!PyArg_ParseTuple(arguments, "O!O!Op|p", ffpy_schema_type, &schema, &PyDict_Type, &settled,
                          &listener, &shows_partials, &tells_items)) {
        return NULL;
    }
    engine *self = (engine *)PyType_GenericAlloc(type, 0);
    if (self) {
        self->schema = (ffpy_schema *)Py_NewRef(schema);
        self->listener = Py_NewRef(listener);
        if (!start(self, settled, shows_partials, tells_items)) {
            Py_CLEAR(self);
        }
    }
    return (PyObject *)self;
}

static int engine_traverse(engine *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->schema);
    Py_VISIT(self->listener);
    return 0;
}

static void engine_free(engine *self) {
    PyObject_GC_UnTrack(self);
    formfit_run_free(self->run);
    Py_DECREF((PyObject *)self->schema);
    Py_DECREF(self->listener);
    ffpy_free_object(self);
}

static PyObject *headers_of(const formfit_request *request) {
    PyObject *headers = PyDict_New();
    for (size_t i = 0; headers && i < request->header_count; i++) {
        PyObject *value = ffpy_string(ff_text_of(request->headers[i].value));
        if (!value || PyDict_SetItemString(headers, request->headers[i].name, value) < 0) {
            Py_CLEAR(headers);
        }
        Py_XDECREF(value);
    }
    return headers;
}

static PyObject *files_of(const formfit_request *request) {
    PyObject *files = PyList_New(0);
    for (size_t i = 0; files && i < request->attachment_count; i++) {
        const formfit_attachment *each = &request->attachments[i];
        ffpy_append(&files, Py_BuildValue("(Nzzz)", ffpy_bytes(each->bytes), each->media_type,
                                          each->name, each->url));
    }
    return files;
}

static PyObject *request(engine *self, PyObject *Py_UNUSED(nothing)) {
    if (!enter(self)) {
        return NULL;
    }
    const formfit_request *r = formfit_run_request(self->run);
    if (!r) {
        return leave(self, Py_NewRef(Py_None));
    }
    return leave(
        self, Py_BuildValue("{sd sd sd ss sz sz sN sN sN sN sN sN sn sN}", "wait", r->wait_seconds,
                            "timeout", r->timeout_seconds, "stall", r->stall_seconds, "mode",
                            formfit_mode_name(r->mode), "model", r->model, "url", r->url, "headers",
                            headers_of(r), "content", ffpy_bytes(r->body), "prompt",
                            ffpy_string(r->prompt), "messages", ffpy_string(r->messages), "schema",
                            ffpy_string(r->schema), "files", files_of(r), "max_tokens",
                            (Py_ssize_t)r->max_tokens, "sampling", ffpy_string(r->sampling)));
}

/* For the calls that answer a request. */
static bool enter_open(engine *self) {
    if (!enter(self)) {
        return false;
    }
    if (!formfit_run_request(self->run)) {
        PyErr_SetString(PyExc_RuntimeError, "the run is over");
        return leave(self, NULL);
    }
    return true;
}

static void add_header(void *run, ff_text name, ff_text value) {
    formfit_run_header(run, name, value);
}

static PyObject *begin(engine *self, PyObject *arguments) {
    int status;
    PyObject *headers;
    if (!PyArg_ParseTuple(arguments, "iO", &status, &headers) || !enter_open(self)) {
        return NULL;
    }
    formfit_run_status(self->run, status);
    ffpy_each_pair(headers, add_header, self->run);
    return leave(self, Py_NewRef(Py_None));
}

static PyObject *feed(engine *self, PyObject *given) {
    ffpy_text chunk;
    if (!ffpy_text_borrow(given, &chunk)) {
        return NULL;
    }
    PyObject *wants_more = NULL;
    if (enter_open(self)) {
        bool more = formfit_run_feed(self->run, chunk.text.data, chunk.text.length);
        wants_more = leave(self, PyBool_FromLong(more));
    }
    ffpy_text_release(&chunk);
    return wants_more;
}

static PyObject *end(engine *self, PyObject *arguments) {
    static const char *const ends[] = {
        [FORMFIT_END_DONE] = "done",           [FORMFIT_END_DROPPED] = "dropped",
        [FORMFIT_END_TIMEOUT] = "timeout",     [FORMFIT_END_FAILED] = "failed",
        [FORMFIT_END_CANCELLED] = "cancelled", [FORMFIT_END_LENGTH] = "length",
        [FORMFIT_END_REFUSED] = "refused",     [FORMFIT_END_UNSUPPORTED] = "unsupported",
        [FORMFIT_END_STUCK] = "stuck",         NULL};
    formfit_ending ending = {0};
    PyObject *name;
    unsigned long long usage[2];
    if (!PyArg_ParseTuple(arguments, "OzdKK", &name, &ending.detail, &ending.seconds, &usage[0],
                          &usage[1])) {
        return NULL;
    }
    int choice = ffpy_choice("end", name, ends);
    if (choice < 0 || !enter_open(self)) {
        return NULL;
    }
    ending.end = (formfit_end)choice;
    ending.usage = (formfit_usage){.input = usage[0], .output = usage[1]};
    formfit_run_end(self->run, &ending);
    return leave(self, Py_NewRef(Py_None));
}

static PyObject *usage_of(const formfit_usage *usage) {
    typedef unsigned long long count;
    return Py_BuildValue("KKKKK", (count)usage->input, (count)usage->output,
                         (count)usage->cache_read, (count)usage->cache_write,
                         (count)usage->reasoning);
}

static PyObject *save(engine *self, PyObject *Py_UNUSED(nothing)) {
    if (!enter(self)) {
        return NULL;
    }
    formfit_context *context = self->workspace->context;
    bool saved = formfit_run_save(context, self->run) == FORMFIT_VALID;
    return leave(self, saved ? ffpy_string(formfit_last_result(context)->value) : PyErr_NoMemory());
}

static PyObject *outcome(engine *self, PyObject *Py_UNUSED(nothing)) {
    if (!enter(self)) {
        return NULL;
    }
    formfit_outcome told = {0};
    formfit_context *context = self->workspace->context;
    formfit_status status = formfit_run_result(context, self->run, &told);
    const formfit_result *result = formfit_last_result(context);
    PyObject *error = status == FORMFIT_VALID ? Py_NewRef(Py_None) : ffpy_error(context, true);
    return leave(self, !error
                           ? NULL
                           : Py_BuildValue("NNNNNnz(izz)", error, ffpy_string(result->value),
                                           ffpy_notes(result->repairs, result->repair_count),
                                           ffpy_string(told.raw), usage_of(&told.usage),
                                           (Py_ssize_t)told.attempts, told.layer, told.http_status,
                                           told.provider_code, told.request_id));
}

/* The data of each server-sent event in `body`, as a list of bytes. */
static PyObject *event_data(PyObject *Py_UNUSED(module), PyObject *body) {
    ffpy_text text;
    ffpy_workspace *workspace = ffpy_text_borrow(body, &text) ? ffpy_take(&ffpy_shared_pool) : NULL;
    if (!workspace) {
        ffpy_text_release(&text);
        return NULL;
    }
    const ff_buffer empty = {.allocator = workspace->json.allocator};
    ff_sse sse = {.line = empty, .data = empty};
    PyObject *events = PyList_New(0);
    for (ff_text rest = text.text, data; events && ff_sse_next(&sse, &rest, &data);) {
        ffpy_append(&events, ffpy_bytes(data));
    }
    if (events && (sse.line.failed || sse.data.failed)) {
        Py_SETREF(events, PyErr_NoMemory());
    }
    ff_buffer_free(&sse.line);
    ff_buffer_free(&sse.data);
    ffpy_give_back(workspace);
    ffpy_text_release(&text);
    return events;
}

static PyObject *provider_at(PyObject *Py_UNUSED(module), PyObject *given) {
    const char *url;
    return PyArg_Parse(given, "s", &url) ? Py_BuildValue("z", formfit_provider_at(url)) : NULL;
}

bool ffpy_add_engine(PyObject *module) {
    static PyMethodDef functions[] = {
        {"event_data", FFPY_METHOD(event_data), METH_O, NULL},
        {"provider_at", FFPY_METHOD(provider_at), METH_O, NULL},
        {0},
    };
    static PyMethodDef methods[] = {
        {"request", FFPY_METHOD(request), METH_NOARGS, NULL},
        {"begin", FFPY_METHOD(begin), METH_VARARGS, NULL},
        {"feed", FFPY_METHOD(feed), METH_O, NULL},
        {"end", FFPY_METHOD(end), METH_VARARGS, NULL},
        {"save", FFPY_METHOD(save), METH_NOARGS, NULL},
        {"outcome", FFPY_METHOD(outcome), METH_NOARGS, NULL},
        {0},
    };
    PyType_Slot slots[] = {
        {Py_tp_new, FFPY_SLOT(engine_new)},
        {Py_tp_traverse, FFPY_SLOT(engine_traverse)},
        {Py_tp_dealloc, FFPY_SLOT(engine_free)},
        {Py_tp_methods, methods},
        {0},
    };
    PyType_Spec spec = {"formfit._core.Engine", sizeof(engine), 0, FFPY_TYPE_FLAGS, slots};
    return ffpy_add_type(module, &spec) && PyModule_AddFunctions(module, functions) == 0;
}
