/* formfit._core. It imports nothing of the package, which hands it what it needs in connect(). */
#include "native/ask/engine.h"
#include "native/calls/call_stream.h"
#include "native/calls/parsed.h"
#include "native/masks/matcher.h"
#include "native/results/result.h"
#include "native/schema/adapted.h"
#include "native/schema/functions.h"
#include "native/schema/schema.h"
#include "native/schema/source.h"
#include "native/schema/stream.h"
#include "native/tools/tools.h"
#include "native/types/plan.h"

/* Each adds its types and functions to the module. */
static bool (*const parts[])(PyObject *module) = {
    ffpy_add_results,     /* Result, Problem, Note */
    ffpy_add_functions,   /* check, inputs, dumps, loads */
    ffpy_add_schema,      /* Schema */
    ffpy_add_plan,        /* Plan */
    ffpy_add_stream,      /* Stream, Partials */
    ffpy_add_adapted,     /* Adapted */
    ffpy_add_tools,       /* ToolSet */
    ffpy_add_parsed,      /* Parsed, Call */
    ffpy_add_call_stream, /* CallStream */
    ffpy_add_vocabulary,  /* Vocabulary */
    ffpy_add_matcher,     /* Matcher */
    ffpy_add_engine,      /* Engine, event_data, provider_at */
};

static PyObject *connect_package(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                                 Py_ssize_t count) {
    if (count != 1 + FFPY_ERROR_KINDS) {
        return PyErr_Format(PyExc_TypeError, "expected a function and %d classes",
                            FFPY_ERROR_KINDS);
    }
    ffpy_set_describer(arguments[0]);
    ffpy_set_error_classes(arguments + 1);
    Py_RETURN_NONE;
}

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef functions[] = {
        {"connect", FFPY_METHOD(connect_package), METH_FASTCALL, NULL},
        {0},
    };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "formfit._core",
                                     .m_doc = "The binding of libformfit.", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    bool ok = module && PyModule_AddStringConstant(module, "__version__", FORMFIT_VERSION) == 0;
    for (size_t i = 0; ok && i < FF_COUNT(parts); i++) {
        ok = parts[i](module);
    }
    if (!ok) {
        Py_CLEAR(module);
    }
    return module;
}
