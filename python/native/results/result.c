#include "native/results/result.h"

#include "native/results/result_type.h"
#include "native/values/from_json.h"

static PyTypeObject *problem_type;
static PyTypeObject *note_type;

static PyStructSequence_Field problem_fields[] = {
    {"instance_location", "A JSON Pointer into the value, or None"},
    {"keyword_location", "A JSON Pointer along the schema, or None"},
    {"keyword", "The keyword that failed, or None"},
    {"message", "What is wrong"},
    {"offset", "The byte of the UTF-8 text that is at fault, or None"},
    {"line", "From 1 if the syntax is at fault, or None"},
    {"column", "From 1, in characters, if the syntax is at fault, or None"},
    {"code", "What kind of error it is, the same in every release"},
    {"setting", "The library's option that it concerns, or None"},
    {0},
};

static PyStructSequence_Field note_fields[] = {
    {"kind", "Such as 'string_to_number'"},
    {"instance_location", "A JSON Pointer into the value, or None"},
    {"keyword_location", "A JSON Pointer along the schema, or None"},
    {"message", "Or None"},
    {"offset", "A byte of the UTF-8 text, or None"},
    {0},
};

static PyObject *size_unless(size_t size, bool absent) {
    return absent ? Py_NewRef(Py_None) : PyLong_FromSize_t(size);
}

PyObject *ffpy_static_name(const char *name) {
    static struct {
        const char *name;
        PyObject *string;
    } known[127];
    if (!name) {
        Py_RETURN_NONE;
    }
    size_t slot = (uintptr_t)name % FF_COUNT(known);
    if (known[slot].name != name || !known[slot].string) {
        Py_XDECREF(known[slot].string);
        known[slot].name = name;
        known[slot].string = PyUnicode_FromString(name);
    }
    return Py_XNewRef(known[slot].string);
}

PyObject *ffpy_notes(const formfit_note *notes, size_t count) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        const formfit_note *note = &notes[i];
        PyObject *fields[] = {
            ffpy_static_name(note->kind),
            ffpy_string(note->instance_location),
            ffpy_string(note->keyword_location),
            ffpy_string(note->message),
            size_unless(note->offset, note->offset == FORMFIT_NO_OFFSET),
        };
        ffpy_append(&list, ffpy_record_of(note_type, fields, FF_COUNT(fields)));
    }
    return list;
}

PyObject *ffpy_problems(const formfit_result *result, bool from_text) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < result->error_count; i++) {
        const formfit_error *error = &result->errors[i];
        PyObject *fields[] = {
            ffpy_string(error->instance_location),
            ffpy_string(error->keyword_location),
            ffpy_static_name(error->keyword),
            ffpy_string(error->message),
            size_unless(error->offset, !from_text || error->offset == FORMFIT_NO_OFFSET),
            size_unless(error->line, !from_text || error->line == 0),
            size_unless(error->column, !from_text || error->line == 0),
            ffpy_static_name(error->code),
            ffpy_static_name(error->setting),
        };
        ffpy_append(&list, ffpy_record_of(problem_type, fields, FF_COUNT(fields)));
    }
    return list;
}

static void add_error(void *context, ff_text location, ff_text message) {
    ff_add_error(context, (formfit_error){.instance_location = location,
                                          .message = message,
                                          .offset = FORMFIT_NO_OFFSET});
}

PyObject *ffpy_bind(ffpy_workspace *workspace, const ffpy_order *order) {
    PyObject *faults;
    PyObject *instance = ffpy_build(workspace, order, &faults);
    if (faults) {
        ff_begin(workspace->context);
        ffpy_each_pair(faults, add_error, workspace->context);
        ff_finish(workspace->context, FORMFIT_INVALID);
        Py_DECREF(faults);
    }
    return instance;
}

static const ff_value *tape_of_result(ffpy_workspace *workspace) {
    const formfit_context *context = workspace->context;
    return context->result_tape ? context->result_tape
                                : ffpy_read(workspace, context->result.value);
}

PyObject *ffpy_result_of_reply(ffpy_workspace *workspace, const ffpy_plan *plan, PyObject *context,
                               PyObject *reply) {
    const formfit_result *made = &workspace->context->result;
    ffpy_order order = {.plan = plan, .json = made->value, .context = context};
    if (made->status != FORMFIT_VALID || ffpy_format_has_raised(workspace) ||
        !(order.value = tape_of_result(workspace))) {
        return NULL;
    }
    order.original = reply && ffpy_is_text_of(reply, made->value) ? reply : NULL;
    PyObject *value = plan ? ffpy_bind(workspace, &order) : ffpy_from_tape(order.value);
    return value ? ffpy_result_new(value, made, order.original) : NULL;
}

PyObject *ffpy_result(ffpy_workspace *workspace, PyObject *binder, PyObject *context,
                      bool from_text) {
    const ffpy_plan *plan = binder ? ffpy_plan_of(binder) : NULL;
    PyObject *result =
        plan || !binder ? ffpy_result_of_reply(workspace, plan, context, NULL) : NULL;
    return result || PyErr_Occurred() ? result : ffpy_raise(workspace->context, from_text);
}

PyObject *ffpy_result_value(ffpy_workspace *workspace, bool from_text) {
    const formfit_result *made = formfit_last_result(workspace->context);
    return made->status == FORMFIT_VALID && !ffpy_format_has_raised(workspace)
               ? ffpy_from_json(workspace, made->value)
               : ffpy_raise(workspace->context, from_text);
}

PyObject *ffpy_result_notes(formfit_context *context) {
    const formfit_result *made = formfit_last_result(context);
    return made->status == FORMFIT_VALID ? ffpy_notes(made->notes, made->note_count)
                                         : ffpy_raise(context, false);
}

bool ffpy_add_results(PyObject *module) {
    /* Programs unpack a Problem as a tuple of seven, so the later fields are only attributes. */
    problem_type = ffpy_add_record_type(module, "formfit.Problem",
                                        "One thing that is wrong, and where.", problem_fields, 7);
    note_type = problem_type ? ffpy_add_record_type(module, "formfit.Note",
                                                    "A repair to a value, or a remark on a schema.",
                                                    note_fields, 5)
                             : NULL;
    return note_type && ffpy_add_result_type(module);
}
