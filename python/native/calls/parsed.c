#include "native/calls/parsed.h"

#include <formfit/calls.h>

#include "native/results/result.h"
#include "native/tools/tools.h"
#include "native/values/from_json.h"

static PyTypeObject *call_type;
static PyTypeObject *parsed_type;
static PyObject *valid; /* The name of that status */

enum {
    CALL_NAME,
    CALL_ARGUMENTS,
    CALL_ID,
    CALL_SYNTAX,
    PARSED_CALLS = 0,
    PARSED_CONTENT,
    PARSED_REASONING,
    PARSED_MORE_ERRORS,
    /* Both types end with these. */
    STATUS,
    FEEDBACK,
    ERRORS,
    REPAIRS,
    FIELD_COUNT
};

static PyStructSequence_Field call_fields[] = {
    {"name", "The list's own name for the tool, or the model's if no tool has it"},
    {"arguments", "Checked and converted, or None unless the call is valid"},
    {"id", "The id that the model wrote, or None"},
    {"syntax", "How the model wrote it, such as 'qwen-xml'"},
    {"status", "'valid', or what is wrong, such as 'truncated'"},
    {"feedback", "What to tell the model if the call is not valid"},
    {"errors", "A Problem for each thing that is wrong"},
    {"repairs", "A Note for each repair"},
    {0},
};

static PyStructSequence_Field parsed_fields[] = {
    {"calls", "Each Call, in the reply's order"},
    {"content", "The text for the user"},
    {"reasoning", "The text between the markers for reasoning"},
    {"more_errors", "Whether errors past the limit were left out"},
    {"status", "'valid', or that of the first call at fault"},
    {"feedback", "The errors as text, for a person or a model"},
    {"errors", "Those of every call, located under /calls/N"},
    {"repairs", "Those of every call, located under /calls/N"},
    {0},
};

static void set_verdict(PyObject *fields[FIELD_COUNT], const formfit_result *result,
                        ff_text feedback) {
    fields[STATUS] = result->status == FORMFIT_VALID
                         ? Py_NewRef(valid)
                         : PyUnicode_FromString(formfit_status_name(result->status));
    fields[FEEDBACK] = ffpy_string(feedback);
    fields[ERRORS] = ffpy_problems(result, true);
    fields[REPAIRS] = ffpy_notes(result->repairs, result->repair_count);
}

/* The tool's type has refused arguments that passed its schema, and `context` holds the errors. */
static void set_refusal(PyObject *fields[FIELD_COUNT], formfit_context *context, size_t index) {
    ff_text feedback = ff_arena_copy(&context->arena, formfit_feedback(context));
    for (size_t i = 0; i < context->result.error_count; i++) {
        ff_buffer_clear(&context->buffer);
        ff_put_format(&context->buffer, "/calls/%zu/arguments", index);
        ff_put_text(&context->buffer, context->errors[i].instance_location);
        context->errors[i].instance_location =
            ff_arena_copy(&context->arena, ff_buffer_text(&context->buffer));
    }
    fields[CALL_ARGUMENTS] = Py_NewRef(Py_None);
    set_verdict(fields, &context->result, feedback);
}

/* `spare` is not the workspace that holds the call, since building a type may use its context. */
static PyObject *call_of(ffpy_workspace *spare, const formfit_call *call, size_t index,
                         PyObject *binders, PyObject *context) {
    PyObject *fields[FIELD_COUNT] = {ffpy_string(call->name)};
    PyObject *binder = fields[CALL_NAME] && call->status == FORMFIT_VALID
                           ? PyDict_GetItemWithError(binders, fields[CALL_NAME])
                           : NULL;
    if (binder) {
        ffpy_order order = {
            .plan = ffpy_plan_of(binder), .json = call->arguments, .context = context};
        order.value = order.plan ? ffpy_read(spare, call->arguments) : NULL;
        fields[CALL_ARGUMENTS] = order.value ? ffpy_bind(spare, &order) : NULL;
    } else if (!PyErr_Occurred()) {
        fields[CALL_ARGUMENTS] = ffpy_from_json(spare, call->arguments);
    }
    if (fields[CALL_ARGUMENTS]) {
        formfit_result result = {.status = call->status,
                                 .errors = call->errors,
                                 .error_count = call->error_count,
                                 .repairs = call->repairs,
                                 .repair_count = call->repair_count};
        set_verdict(fields, &result, call->feedback);
    } else if (!PyErr_Occurred()) {
        set_refusal(fields, spare->context, index);
    }
    if (fields[CALL_ARGUMENTS]) {
        fields[CALL_ID] = ffpy_string(call->id);
        fields[CALL_SYNTAX] = ffpy_static_name(call->syntax);
    }
    return ffpy_record_of(call_type, fields, FIELD_COUNT);
}

/* Adds the errors of a call that only its type refused to those of the reply. */
static void add_refusal(PyObject *fields[FIELD_COUNT], PyObject *call, bool is_first) {
    PyObject *errors = PyStructSequence_GetItem(call, ERRORS);
    for (Py_ssize_t i = 0; fields[FEEDBACK] && i < PyList_GET_SIZE(errors); i++) {
        PyObject *error = PyList_GET_ITEM(errors, i);
        PyUnicode_AppendAndDel(&fields[FEEDBACK],
                               PyUnicode_FromFormat("%S: %S\n", PyStructSequence_GetItem(error, 0),
                                                    PyStructSequence_GetItem(error, 3)));
        if (fields[ERRORS] && PyList_Append(fields[ERRORS], error) < 0) {
            Py_CLEAR(fields[ERRORS]);
        }
    }
    if (is_first) {
        Py_XSETREF(fields[STATUS], Py_NewRef(PyStructSequence_GetItem(call, STATUS)));
    }
}

PyObject *ffpy_parsed(ffpy_workspace *workspace, PyObject *binders, PyObject *context) {
    const formfit_result *result = formfit_last_result(workspace->context);
    const formfit_calls *reply = formfit_last_calls(workspace->context);
    if (PyErr_Occurred()) {
        return NULL; /* A format or a listener has raised. */
    }
    if (result->status == FORMFIT_NO_MEMORY) {
        return PyErr_NoMemory();
    }
    ffpy_workspace *spare = ffpy_take(workspace->pool);
    if (!spare) {
        return NULL;
    }
    spare->oversized |= workspace->oversized;
    PyObject *fields[FIELD_COUNT] = {PyList_New(0), ffpy_string(reply->content),
                                     ffpy_string(reply->reasoning),
                                     PyBool_FromLong(result->more_errors)};
    set_verdict(fields, result,
                result->error_count > 0 ? formfit_feedback(workspace->context) : FF_TEXT(""));
    bool all_valid = true;
    for (size_t i = 0; i < reply->count && fields[PARSED_CALLS] && !PyErr_Occurred(); i++) {
        PyObject *call = call_of(spare, &reply->calls[i], i, binders, context);
        bool is_valid = call && PyStructSequence_GetItem(call, STATUS) == valid;
        if (call && !is_valid && reply->calls[i].status == FORMFIT_VALID) {
            add_refusal(fields, call, all_valid);
        }
        all_valid = all_valid && is_valid;
        ffpy_append(&fields[PARSED_CALLS], call);
    }
    ffpy_give_back(spare);
    return ffpy_record_of(parsed_type, fields, FIELD_COUNT);
}

PyObject *ffpy_parse_calls(PyObject *tool_set, PyObject *const *arguments, Py_ssize_t count) {
    const ffpy_tool_set *self = (ffpy_tool_set *)tool_set;
    if (count != 4 || !PyDict_Check(arguments[1])) {
        return PyErr_Format(PyExc_TypeError, "expected a text, a dict, a flag and a context");
    }
    int in_reasoning = PyObject_IsTrue(arguments[2]);
    ffpy_text reply;
    if (in_reasoning < 0 || !ffpy_text_borrow(arguments[0], &reply)) {
        return NULL;
    }
    PyObject *parsed = NULL;
    ffpy_workspace *workspace = ffpy_take(self->pool);
    if (workspace) {
        PyThreadState *thread = ffpy_begin_work(workspace, reply.text.length);
        formfit_tools_parse(workspace->context, self->inner, reply.text.data, reply.text.length,
                            in_reasoning ? FORMFIT_CALLS_IN_REASONING : 0);
        ffpy_end_work(thread);
        parsed = ffpy_parsed(workspace, arguments[1], arguments[3]);
        ffpy_give_back(workspace);
    }
    ffpy_text_release(&reply);
    return parsed;
}

bool ffpy_add_parsed(PyObject *module) {
    call_type = ffpy_add_record_type(
        module, "formfit.Call", "One tool call. It unpacks as (name, arguments).", call_fields, 2);
    parsed_type = call_type
                      ? ffpy_add_record_type(
                            module, "formfit.Parsed",
                            "A reply, taken apart. It unpacks as (calls, content, reasoning).",
                            parsed_fields, 3)
                      : NULL;
    valid = parsed_type ? PyUnicode_InternFromString(formfit_status_name(FORMFIT_VALID)) : NULL;
    return valid != NULL;
}
