#include "native/schema/extracting.h"

#include "native/results/result.h"
#include "native/results/result_type.h"

#include "extract/extract.h"

FF_INLINE PyObject *extract(ffpy_schema *self, PyObject *given, PyObject *context, bool raises) {
    ffpy_text reply;
    if (!ffpy_text_borrow(given, &reply)) {
        return NULL;
    }
    PyObject *result = NULL;
    ffpy_workspace *workspace = ffpy_take(self->pool);
    if (workspace) {
        PyThreadState *thread = ffpy_begin_work(workspace, reply.text.length);
        ff_extraction extraction = {.schema = self->compiled,
                                    .fits = FF_FITS_STANDARD,
                                    .schema_serial = self->serial,
                                    .borrows_value = true};
        ff_begin(workspace->context);
        ff_finish(workspace->context, ff_extract(workspace->context, &extraction, reply.text));
        ffpy_end_work(thread);
        result = ffpy_result_of_reply(workspace, self->plan, context, given);
        if (FF_UNLIKELY(!result) && !PyErr_Occurred()) {
            result = raises ? ffpy_raise(workspace->context, true)
                            : ffpy_result_of_error(ffpy_error(workspace->context, true));
        }
        ffpy_give_back(workspace);
    }
    ffpy_text_release(&reply);
    return result;
}

PyObject *ffpy_extract(ffpy_schema *self, PyObject *const *arguments, Py_ssize_t count,
                       PyObject *names) {
    PyObject *context;
    return ffpy_value_and_context(arguments, count, names, &context)
               ? extract(self, arguments[0], context, true)
               : NULL;
}

/* How dataframes mark a missing cell. */
static bool is_missing(PyObject *cell) {
    return cell == Py_None || (PyFloat_Check(cell) && isnan(PyFloat_AS_DOUBLE(cell))) ||
           strcmp(Py_TYPE(cell)->tp_name, "NAType") == 0;
}

PyObject *ffpy_try_extract(ffpy_schema *self, PyObject *const *arguments, Py_ssize_t count,
                           PyObject *names) {
    PyObject *context;
    if (!ffpy_value_and_context(arguments, count, names, &context)) {
        return NULL;
    }
    PyObject *reply = !ffpy_is_text(arguments[0]) && is_missing(arguments[0])
                          ? PyUnicode_FromString("")
                          : Py_NewRef(arguments[0]);
    PyObject *result = reply ? extract(self, reply, context, false) : NULL;
    Py_XDECREF(reply);
    return !result && ffpy_is_raising(FFPY_UNDECIDED) ? ffpy_result_of_error(ffpy_take_exception())
                                                      : result;
}
