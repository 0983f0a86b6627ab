#include "native/tools/tools.h"

#include "native/calls/call_stream.h"
#include "native/calls/parsed.h"
#include "native/results/result.h"
#include "native/schema/source.h"
#include "native/values/from_json.h"
#include "native/values/to_json.h"

/* `options` is NULL for a list that is only read. */
static bool load(ffpy_tool_set *self, ffpy_source *source, const formfit_adapt_options *options) {
    self->pool = ffpy_source_keep_pool(source);
    PyThreadState *thread = ffpy_source_begin(source);
    formfit_context *context = source->workspace->context;
    ff_text json = source->json.text;
    if (options) {
        formfit_tools_adapt(context, &self->inner, json.data, json.length, &source->settings.schema,
                            options);
    } else {
        formfit_tools_read(context, &self->inner, json.data, json.length, &source->settings.schema);
    }
    return ffpy_source_end(source, thread);
}

static int read_form(PyObject *name, void *form) {
    const char *names[8] = {0};
    for (size_t i = 0; i + 1 < FF_COUNT(names); i++) {
        names[i] = formfit_tool_form_name((formfit_tool_form)i);
    }
    int choice =
        name == Py_None ? FORMFIT_TOOL_FORM_DEFAULT : ffpy_choice("tool_form", name, names);
    *(formfit_tool_form *)form = (formfit_tool_form)FF_MAX(choice, 0);
    return choice >= 0;
}

static bool read_options(PyObject *given, formfit_adapt_options *options) {
    int same_shape = 0;
    int spell_out = 0;
    bool ok = PyArg_ParseTuple(given, "O&ppO&", ffpy_read_target, &options->target, &same_shape,
                               &spell_out, read_form, &options->tool_form);
    options->same_shape = same_shape;
    options->spell_out = spell_out;
    return ok;
}

static PyObject *tool_set_new(PyTypeObject *type, PyObject *arguments, PyObject *settings) {
    PyObject *tools;
    formfit_adapt_options options = {0};
    PyObject *given;
    if (!PyArg_ParseTuple(arguments, "OO", &tools, &given) ||
        (given != Py_None && !read_options(given, &options))) {
        return NULL;
    }
    PyObject *source_arguments = PyTuple_Pack(1, tools);
    if (!source_arguments) {
        return NULL;
    }
    ffpy_source source;
    ffpy_tool_set *self = ffpy_source_open(&source, source_arguments, settings)
                              ? (ffpy_tool_set *)PyType_GenericAlloc(type, 0)
                              : NULL;
    bool ok = self && load(self, &source, given == Py_None ? NULL : &options);
    ffpy_source_close(&source);
    Py_DECREF(source_arguments);
    if (!ok) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int tool_set_traverse(ffpy_tool_set *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->pool ? self->pool->formats : NULL);
    return 0;
}

static void tool_set_free(ffpy_tool_set *self) {
    PyObject_GC_UnTrack(self);
    formfit_tools_free(self->inner);
    ffpy_pool_free(self->pool);
    ffpy_free_object(self);
}

static PyObject *definitions(ffpy_tool_set *self, PyObject *Py_UNUSED(nothing)) {
    return ffpy_from_json_in(self->pool, formfit_tools_definitions(self->inner));
}

static PyObject *notes(ffpy_tool_set *self, PyObject *Py_UNUSED(nothing)) {
    ffpy_workspace *workspace = ffpy_take(self->pool);
    if (!workspace) {
        return NULL;
    }
    formfit_tools_notes(workspace->context, self->inner);
    PyObject *list = ffpy_result_notes(workspace->context);
    ffpy_give_back(workspace);
    return list;
}

static PyObject *find(ffpy_tool_set *self, PyObject *given) {
    ffpy_text name;
    if (!ffpy_text_borrow(given, &name)) {
        return NULL;
    }
    const formfit_tool *tool = formfit_tools_find(self->inner, name.text);
    ffpy_text_release(&name);
    return ffpy_string(tool ? tool->name : FF_NO_TEXT);
}

static PyObject *restore(ffpy_tool_set *self, PyObject *arguments) {
    PyObject *given_name;
    PyObject *given;
    PyObject *binder;
    PyObject *context;
    ffpy_workspace *workspace =
        PyArg_ParseTuple(arguments, "UOOO", &given_name, &given, &binder, &context)
            ? ffpy_take(self->pool)
            : NULL;
    if (!workspace) {
        return NULL;
    }
    PyObject *result = NULL;
    ffpy_text name = {0};
    ffpy_text reply = {0};
    if (ffpy_text_borrow(given_name, &name) && ffpy_text_or_json(workspace, given, &reply)) {
        PyThreadState *thread = ffpy_begin_work(workspace, reply.text.length);
        /* The errors go back to the model, which knows only the shape that it wrote. */
        formfit_tools_restore(workspace->context, self->inner, name.text, reply.text.data,
                              reply.text.length, FORMFIT_RESTORE_REPLY_LOCATIONS);
        ffpy_end_work(thread);
        result =
            ffpy_result(workspace, binder == Py_None ? NULL : binder, context, ffpy_is_text(given));
    }
    ffpy_text_release(&name);
    ffpy_text_release(&reply);
    ffpy_give_back(workspace);
    return result;
}

bool ffpy_add_tools(PyObject *module) {
    static PyMethodDef methods[] = {
        {"definitions", FFPY_METHOD(definitions), METH_NOARGS, NULL},
        {"notes", FFPY_METHOD(notes), METH_NOARGS, NULL},
        {"find", FFPY_METHOD(find), METH_O, NULL},
        {"restore", FFPY_METHOD(restore), METH_VARARGS, NULL},
        {"parse", FFPY_METHOD(ffpy_parse_calls), METH_FASTCALL, NULL},
        {"stream", FFPY_METHOD(ffpy_call_stream_new), METH_VARARGS, NULL},
        {0},
    };
    PyType_Slot slots[] = {
        {Py_tp_new, FFPY_SLOT(tool_set_new)},
        {Py_tp_traverse, FFPY_SLOT(tool_set_traverse)},
        {Py_tp_dealloc, FFPY_SLOT(tool_set_free)},
        {Py_tp_methods, methods},
        {0},
    };
    PyType_Spec spec = {"formfit._core.ToolSet", sizeof(ffpy_tool_set), 0, FFPY_TYPE_FLAGS, slots};
    return ffpy_add_type(module, &spec) != NULL;
}
