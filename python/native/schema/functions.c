#include "native/schema/functions.h"

#include "native/results/result.h"
#include "native/schema/source.h"
#include "native/values/from_json.h"
#include "native/values/to_json.h"

static PyTypeObject *inputs_type;

static PyObject *check_with(PyObject *arguments, PyObject *settings, const formfit_target *target) {
    ffpy_source source;
    PyObject *notes = NULL;
    if (ffpy_source_open(&source, arguments, settings) && ffpy_source_show(&source)) {
        formfit_context *context = source.workspace->context;
        ff_text json = source.json.text;
        PyThreadState *thread = ffpy_source_begin(&source);
        if (target) {
            formfit_check_for(context, json.data, json.length, &source.settings.schema, *target);
        } else {
            formfit_check(context, json.data, json.length, &source.settings.schema);
        }
        if (ffpy_source_end(&source, thread)) {
            notes = ffpy_result_notes(context);
        }
    }
    ffpy_source_close(&source);
    return notes;
}

static PyObject *check(PyObject *Py_UNUSED(module), PyObject *arguments, PyObject *keywords) {
    PyObject *name = keywords ? PyDict_GetItemString(keywords, "target") : NULL;
    if (!name) {
        return check_with(arguments, keywords, NULL);
    }
    formfit_target target = FORMFIT_TARGET_PORTABLE;
    PyObject *settings =
        name == Py_None || ffpy_read_target(name, &target) ? PyDict_Copy(keywords) : NULL;
    PyObject *notes = settings && PyDict_DelItemString(settings, "target") == 0
                          ? check_with(arguments, settings, name == Py_None ? NULL : &target)
                          : NULL;
    Py_XDECREF(settings);
    return notes;
}

static PyObject *inputs(PyObject *Py_UNUSED(module), PyObject *arguments, PyObject *keywords) {
    ffpy_source source;
    PyObject *members = NULL;
    if (ffpy_source_open(&source, arguments, keywords) && ffpy_source_show(&source)) {
        PyThreadState *thread = ffpy_source_begin(&source);
        formfit_inputs(source.workspace->context, source.json.text.data, source.json.text.length,
                       &source.settings.schema);
        if (ffpy_source_end(&source, thread)) {
            members = ffpy_result_value(source.workspace, false);
        }
    }
    ffpy_source_close(&source);
    PyObject *answer = members ? PyObject_CallFunction((PyObject *)inputs_type, "((OO))",
                                                       PyDict_GetItemString(members, "required"),
                                                       PyDict_GetItemString(members, "properties"))
                               : NULL;
    Py_XDECREF(members);
    return answer;
}

static PyObject *dumps(PyObject *Py_UNUSED(module), PyObject *object) {
    ffpy_workspace *workspace = ffpy_take(&ffpy_shared_pool);
    if (!workspace) {
        return NULL;
    }
    ff_text json;
    PyObject *text = ffpy_to_json(workspace, object, &json) ? ffpy_string(json) : NULL;
    ffpy_give_back(workspace);
    return text;
}

static PyObject *loads(PyObject *Py_UNUSED(module), PyObject *text) {
    return ffpy_from_json_object(&ffpy_shared_pool, text);
}

bool ffpy_add_functions(PyObject *module) {
    static PyMethodDef functions[] = {
        {"check", FFPY_METHOD(check), METH_VARARGS | METH_KEYWORDS,
         "check(source, /, *, target=None, **settings)\n--\n\n"
         "Return warnings of likely slips in a schema, or raise SchemaError with all its "
         "faults.\n\n"
         "What `target` would refuse in the schema as it stands is a fault too."},
        {"inputs", FFPY_METHOD(inputs), METH_VARARGS | METH_KEYWORDS,
         "inputs(source, /, **settings)\n--\n\n"
         "Return what every instance must have and what is declared. The schema need not compile."},
        {"dumps", dumps, METH_O, NULL},
        {"loads", loads, METH_O, NULL},
        {0},
    };
    static PyStructSequence_Field fields[] = {
        {"required", "The names that every instance must have"},
        {"properties", "The schema of each declared name"},
        {0},
    };
    inputs_type = ffpy_add_record_type(module, "formfit.Inputs", "A schema's inputs.", fields, 2);
    return inputs_type && PyModule_AddFunctions(module, functions) == 0;
}
