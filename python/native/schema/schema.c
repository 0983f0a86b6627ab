#include "native/schema/schema.h"

#include "native/masks/matcher.h"
#include "native/schema/adapted.h"
#include "native/schema/extracting.h"
#include "native/schema/judging.h"
#include "native/schema/source.h"
#include "native/schema/stream.h"
#include "native/values/from_json.h"

PyTypeObject *ffpy_schema_type;

/* Replaces a dict among the settings by a copy. */
static bool copy_setting(PyObject *settings, const char *name) {
    PyObject *given = PyDict_GetItemString(settings, name);
    PyObject *copy = given && PyDict_Check(given) ? PyDict_Copy(given) : Py_XNewRef(given);
    bool ok = !given || (copy && PyDict_SetItemString(settings, name, copy) == 0);
    Py_XDECREF(copy);
    return ok;
}

/* Keeps what a pickle needs, safe from later changes to the caller's objects and files. */
static bool keep_origin(ffpy_schema *self, const ffpy_source *source, PyObject *keywords) {
    self->json = ffpy_bytes(source->json.text);
    self->binder = Py_XNewRef(source->binder);
    if (!self->json || (self->binder && !(self->plan = ffpy_plan_of(self->binder)))) {
        return false;
    }
    if (!keywords && !source->loader) {
        return true;
    }
    self->settings = keywords ? PyDict_Copy(keywords) : PyDict_New();
    return self->settings && copy_setting(self->settings, "limits") &&
           copy_setting(self->settings, "formats") &&
           ffpy_source_without_files(source, self->settings);
}

static bool compile(ffpy_schema *self, ffpy_source *source) {
    PyThreadState *thread = ffpy_source_begin(source);
    formfit_schema_compile(source->workspace->context, &self->compiled, source->json.text.data,
                           source->json.text.length, &source->settings.schema);
    return ffpy_source_end(source, thread);
}

static PyObject *schema_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    ffpy_source source;
    ffpy_schema *self = NULL;
    if (ffpy_source_open(&source, arguments, keywords)) {
        self = (ffpy_schema *)PyType_GenericAlloc(type, 0);
    }
    bool ok = self != NULL;
    if (ok) {
        static uint64_t made;
        self->serial = ++made;
        self->pool = ffpy_source_keep_pool(&source);
        ok = compile(self, &source) && keep_origin(self, &source, keywords);
    }
    ffpy_source_close(&source);
    if (!ok) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static int schema_traverse(ffpy_schema *self, visitproc visit, void *arg) {
    Py_VISIT(Py_TYPE((PyObject *)self));
    Py_VISIT(self->binder);
    Py_VISIT(self->settings);
    Py_VISIT(self->pool ? self->pool->formats : NULL);
    return 0;
}

static void schema_free(ffpy_schema *self) {
    PyObject_GC_UnTrack(self);
    formfit_schema_free(self->compiled);
    ffpy_pool_free(self->pool);
    Py_XDECREF(self->binder);
    Py_XDECREF(self->json);
    Py_XDECREF(self->settings);
    ffpy_free_object(self);
}

static PyObject *source_of(ffpy_schema *self, void *Py_UNUSED(closure)) {
    PyObject *json =
        self->binder ? PyObject_GetAttrString(self->binder, "shown") : Py_NewRef(self->json);
    PyObject *source = json ? ffpy_from_json_object(self->pool, json) : NULL;
    Py_XDECREF(json);
    return source;
}

static PyObject *binder_of(ffpy_schema *self, void *Py_UNUSED(closure)) {
    return Py_NewRef(self->binder ? self->binder : Py_None);
}

static PyObject *schema_arguments(ffpy_schema *self, PyObject *Py_UNUSED(nothing)) {
    PyObject *source =
        self->binder ? PyObject_GetAttrString(self->binder, "type") : Py_NewRef(self->json);
    return Py_BuildValue("(N)N", source,
                         self->settings ? PyDict_Copy(self->settings) : PyDict_New());
}

static PyObject *type_name(PyObject *binder) {
    PyObject *type = PyObject_GetAttrString(binder, "type");
    PyObject *name = !type                ? NULL
                     : PyType_Check(type) ? PyType_GetQualName((PyTypeObject *)type)
                                          : PyObject_Repr(type);
    Py_XDECREF(type);
    return name;
}

static PyObject *start_on_one_line(PyObject *json) {
    PyObject *start = PyUnicode_DecodeUTF8(PyBytes_AS_STRING(json),
                                           FF_MIN(PyBytes_GET_SIZE(json), 400), "replace");
    PyObject *words = start ? PyUnicode_Split(start, NULL, -1) : NULL;
    PyObject *line = words ? PyUnicode_Join(NULL, words) : NULL;
    Py_XDECREF(words);
    Py_XDECREF(start);
    return line;
}

static PyObject *schema_repr(ffpy_schema *self) {
    PyObject *shown = self->binder ? type_name(self->binder) : start_on_one_line(self->json);
    PyObject *repr =
        shown ? PyUnicode_FromFormat(
                    PyUnicode_GET_LENGTH(shown) <= 80 ? "Schema(%U)" : "Schema(%.77U...)", shown)
              : NULL;
    Py_XDECREF(shown);
    return repr;
}

#define VALUE_AND_CONTEXT (METH_FASTCALL | METH_KEYWORDS)

static PyMethodDef schema_methods[] = {
    {"is_valid", FFPY_METHOD(ffpy_is_valid), VALUE_AND_CONTEXT,
     "is_valid($self, value, /, *, context=None)\n--\n\n"
     "Judge a Python object. Raises NotJSON or Undecided where there is no verdict."},
    {"is_valid_json", FFPY_METHOD(ffpy_is_valid_json), VALUE_AND_CONTEXT,
     "is_valid_json($self, text, /, *, context=None)\n--\n\n"
     "Judge JSON text. Malformed text is not valid. Raises Undecided at a limit."},
    {"validate", FFPY_METHOD(ffpy_validate), VALUE_AND_CONTEXT,
     "validate($self, value, /, *, context=None)\n--\n\n"
     "Raise ValidationError unless the Python object is valid."},
    {"validate_json", FFPY_METHOD(ffpy_validate_json), VALUE_AND_CONTEXT,
     "validate_json($self, text, /, *, context=None)\n--\n\n"
     "Raise ValidationError unless the JSON text is valid."},
    {"iter_errors", FFPY_METHOD(ffpy_iter_errors), VALUE_AND_CONTEXT,
     "iter_errors($self, value, /, *, context=None)\n--\n\n"
     "Yield a Problem for each reason that the Python object is not known to be valid."},
    {"output", FFPY_METHOD(ffpy_output), METH_VARARGS,
     "output($self, value, format='basic', /)\n--\n\n"
     "Return the specification's 'flag', 'basic' or 'detailed' output for a Python object."},
    {"extract", FFPY_METHOD(ffpy_extract), VALUE_AND_CONTEXT,
     "extract($self, reply, /, *, context=None)\n--\n\n"
     "Return the Result that a model's raw reply means, or raise ValidationError."},
    {"try_extract", FFPY_METHOD(ffpy_try_extract), VALUE_AND_CONTEXT,
     "try_extract($self, reply, /, *, context=None)\n--\n\n"
     "As extract(), but a bad or missing reply gives a Result with its status and errors."},
    {"stream", FFPY_METHOD(ffpy_stream_new), METH_VARARGS | METH_KEYWORDS,
     "stream($self, /, *, on_value=None, context=None)\n--\n\n"
     "Start to extract from a reply that comes in chunks."},
    {"adapt", FFPY_METHOD(ffpy_adapted_new), METH_VARARGS | METH_KEYWORDS,
     "adapt($self, target, *, same_shape=False, as_tool=False, spell_out=False)\n--\n\n"
     "Rewrite the schema into the subset that a provider takes."},
    {"matcher", FFPY_METHOD(ffpy_matcher_new), METH_VARARGS | METH_KEYWORDS,
     "matcher($self, /, vocabulary, order='any', *, whitespace=64, digits=64, reasoning_end=None)"
     "\n--\n\n"
     "Start a generation in which a model can only write a valid value."},
    {"__getnewargs_ex__", FFPY_METHOD(schema_arguments), METH_NOARGS, NULL},
    FFPY_GENERIC,
    {0},
};

static PyGetSetDef schema_properties[] = {
    {"source", (getter)source_of, NULL, "The JSON Schema, as new Python objects", NULL},
    {"_binder", (getter)binder_of, NULL, NULL, NULL},
    {0},
};

bool ffpy_add_schema(PyObject *module) {
    PyType_Slot slots[] = {
        {Py_tp_doc,
         "Schema(source, /, *, dialect=None, formats=None, resources=None, base_uri=None, "
         "pointer=None, role=None, limits=None, timeout=None)\n--\n\n"
         "A compiled JSON Schema, which threads may share.\n\n"
         "The source is a dict, a bool, JSON text, a path, or a type such as a pydantic model,\n"
         "a dataclass or a TypedDict."},
        {Py_tp_new, FFPY_SLOT(schema_new)},
        {Py_tp_traverse, FFPY_SLOT(schema_traverse)},
        {Py_tp_dealloc, FFPY_SLOT(schema_free)},
        {Py_tp_repr, FFPY_SLOT(schema_repr)},
        {Py_tp_methods, schema_methods},
        {Py_tp_getset, schema_properties},
        {0},
    };
    PyType_Spec spec = {"formfit.Schema", sizeof(ffpy_schema), 0, FFPY_TYPE_FLAGS, slots};
    ffpy_schema_type = ffpy_add_type(module, &spec);
    return ffpy_schema_type != NULL;
}
