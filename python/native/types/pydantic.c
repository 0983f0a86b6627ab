/* Hands a value to pydantic as JSON text. The part's data is a tuple of four:
 *
 * - its `validate_json`, or None if the reader must always be asked;
 * - a reader, whose `build(text, context)` gives (instance, faults), and whose
 *   `faults(error, text)` words a refusal;
 * - whether the type holds a Decimal;
 * - whether `validate_json` runs code of the user's.
 *
 * Its fields are pairs of rival names: two keys from which pydantic would read one field. */
#include "native/types/builder.h"

#include "native/values/numbers.h"
#include "json/writer.h"

enum {
    /* A number of so few characters, with no exponent, is always held by a float. */
    SHORT_NUMBER = 15,
    KEY_SLOTS = 1024
};

/* Pydantic reads as a float whatever has a point or an exponent. */
FF_NOINLINE static bool may_be_misread(const ff_value *number, bool has_decimals) {
    ff_text text = ff_value_text(number);
    double nearest;
    bool fits = ffpy_fits_float(text, &nearest);
    if (ff_kind_of(number) == FF_BIG_INTEGER) {
        return isinf(nearest);
    }
    return fabs(nearest) >= 0x1p53 || (!fits && (has_decimals || nearest == 0));
}

/* Rounding a number of modest size harms only a Decimal. */
FF_INLINE bool is_harmless(const ff_value *number, bool has_decimals) {
    int64_t floor;
    return ff_floor_of_fraction(number, &floor) &&
           (!has_decimals || number->length <= SHORT_NUMBER);
}

static bool has_number_to_misread(const ff_value *value, bool has_decimals) {
    for (const ff_value *end = ff_is(value, FF_CONTAINERS) ? ff_after(value) : value + 1;
         value < end; value++) {
        if (ff_is(value, FF_NUMBERS & ~(1U << FF_INTEGER)) && !is_harmless(value, has_decimals) &&
            may_be_misread(value, has_decimals)) {
            return true;
        }
    }
    return false;
}

FF_INLINE size_t slot_of(const ff_value *key) {
    return (key->tag >> FF_KIND_BITS) % KEY_SLOTS;
}

static bool has_object_with(const ff_value *container, const ffpy_field pair[2]) {
    for (const ff_value *value = container; value < ff_after(container); value++) {
        if (ff_kind_of(value) == FF_OBJECT && ff_member(value, ff_value_text(&pair[0].key)) &&
            ff_member(value, ff_value_text(&pair[1].key))) {
            return true;
        }
    }
    return false;
}

static bool has_rival_names(const ffpy_part *part, const ff_value *value) {
    if (part->field_count == 0 || !ff_is(value, FF_CONTAINERS)) {
        return false;
    }
    /* Few values use both names at all, which the hashes of their keys show in one pass. */
    bool is_used[KEY_SLOTS] = {0};
    for (const ff_value *entry = value; entry < ff_after(value); entry++) {
        is_used[slot_of(entry)] = true;
    }
    for (size_t i = 0; i + 1 < part->field_count; i += 2) {
        const ffpy_field *pair = &part->fields[i];
        if (is_used[slot_of(&pair[0].key)] && is_used[slot_of(&pair[1].key)] &&
            has_object_with(value, pair)) {
            return true;
        }
    }
    return false;
}

static PyObject *text_of(ffpy_builder *builder, const ff_value *value) {
    const ffpy_order *order = builder->order;
    if (value == order->value) {
        return order->original ? Py_NewRef(order->original) : ffpy_bytes(ff_skip_mark(order->json));
    }
    ff_buffer *out = &builder->workspace->context->buffer;
    ff_buffer_clear(out);
    ff_write_value(out, value);
    return out->failed ? PyErr_NoMemory() : ffpy_bytes(ff_buffer_text(out));
}

static PyObject *ask_reader(ffpy_builder *builder, const ffpy_part *part, const char *method,
                            PyObject *first, PyObject *second) {
    PyObject *function = PyObject_GetAttrString(PyTuple_GET_ITEM(part->data, 1), method);
    PyObject *answer =
        function ? ffpy_call_user(builder, function, (PyObject *[]){first, second}, 2, NULL) : NULL;
    Py_XDECREF(function);
    return answer;
}

static PyObject *build_by_reader(ffpy_builder *builder, const ffpy_part *part,
                                 const ff_value *value, PyObject *text) {
    PyObject *answer = ask_reader(builder, part, "build", text, builder->order->context);
    PyObject *instance;
    PyObject *faults;
    PyObject *made = NULL;
    if (answer && PyArg_ParseTuple(answer, "OO!", &instance, &PyList_Type, &faults)) {
        made = PyList_GET_SIZE(faults) ? ffpy_refuse_with(builder, value, Py_NewRef(faults))
                                       : Py_NewRef(instance);
    }
    Py_XDECREF(answer);
    return made;
}

static PyObject *build_directly(ffpy_builder *builder, const ffpy_part *part, const ff_value *value,
                                PyObject *text) {
    static PyObject *context_keyword;
    if (!context_keyword &&
        !(context_keyword = Py_BuildValue("(N)", PyUnicode_InternFromString("context")))) {
        return NULL;
    }
    PyObject *context = builder->order->context;
    PyObject *validate = PyTuple_GET_ITEM(part->data, 0);
    PyObject *arguments[] = {text, context};
    PyObject *names = context == Py_None ? NULL : context_keyword;
    /* Otherwise the collector stays paused, as it does for other types. */
    PyObject *made = PyTuple_GET_ITEM(part->data, 3) == Py_True
                         ? ffpy_call_user(builder, validate, arguments, 1, names)
                         : PyObject_Vectorcall(validate, arguments, 1, names);
    if (FF_LIKELY(made) || !PyErr_ExceptionMatches(PyExc_ValueError)) {
        return made;
    }
    PyObject *error = ffpy_take_exception();
    ffpy_refuse_with(builder, value, ask_reader(builder, part, "faults", error, text));
    Py_DECREF(error);
    return NULL;
}

PyObject *ffpy_build_with_pydantic(ffpy_builder *builder, const ffpy_part *part,
                                   const ff_value *value) {
    PyObject *text = text_of(builder, value);
    if (!text) {
        return NULL;
    }
    bool needs_reader = PyTuple_GET_ITEM(part->data, 0) == Py_None ||
                        has_rival_names(part, value) ||
                        has_number_to_misread(value, PyTuple_GET_ITEM(part->data, 2) == Py_True);
    PyObject *made = (needs_reader ? build_by_reader : build_directly)(builder, part, value, text);
    Py_DECREF(text);
    return made;
}
