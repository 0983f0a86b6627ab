#include "native/types/builder.h"

#include "native/values/from_json.h"
#include "native/values/strings.h"
#include "json/pointer.h"

enum {
    MOST_COLLISIONS = 1000
};

PyObject *ffpy_refuse_with(ffpy_builder *builder, const ff_value *value, PyObject *faults) {
    builder->refused = value;
    Py_XSETREF(builder->faults, faults);
    return NULL;
}

PyObject *ffpy_refuse(ffpy_builder *builder, const ff_value *value, PyObject *message) {
    return ffpy_refuse_with(builder, value, Py_BuildValue("[(sN)]", "", message));
}

PyObject *ffpy_refuse_misfit(ffpy_builder *builder, const ff_value *value) {
    return ffpy_refuse(builder, value, PyUnicode_FromString("does not fit its type"));
}

PyObject *ffpy_call_user(ffpy_builder *builder, PyObject *function, PyObject *const *arguments,
                         size_t count, PyObject *names) {
    ffpy_resume_collector(builder->was_collecting);
    PyObject *answer = PyObject_Vectorcall(function, arguments, count, names);
    builder->was_collecting = ffpy_pause_collector();
    return answer;
}

PyObject *ffpy_unless_objected(ffpy_builder *builder, const ff_value *value, PyObject *made) {
    if (made || !(PyErr_ExceptionMatches(PyExc_ValueError) ||
                  PyErr_ExceptionMatches(PyExc_AssertionError))) {
        return made;
    }
    PyObject *objection = ffpy_take_exception();
    PyObject *message = PyObject_Str(objection);
    Py_DECREF(objection);
    if (message && PyUnicode_GET_LENGTH(message) == 0) {
        Py_SETREF(message, PyUnicode_FromString("is not an accepted value"));
    }
    return ffpy_refuse(builder, value, message);
}

/* Takes over `made`, a set or a dict that must have kept each of `count` entries. */
static PyObject *if_distinct(ffpy_builder *builder, const ff_value *value, PyObject *made,
                             Py_ssize_t count) {
    if (!made || PyObject_Length(made) == count) {
        return made;
    }
    Py_DECREF(made);
    return ffpy_refuse(builder, value, PyUnicode_FromString("has two entries that mean the same"));
}

/* Python hashes a number by its remainder, so a reply could make every entry of a set or a dict
 * collide, at quadratic cost. `hashes` is a set of those of the `earlier` entries. */
static bool is_well_spread(PyObject *hashes, PyObject *entry, Py_ssize_t earlier) {
    Py_hash_t hash = PyObject_Hash(entry);
    PyObject *number = hash == -1 ? NULL : PyLong_FromSsize_t(hash);
    bool ok = number && PySet_Add(hashes, number) == 0;
    Py_XDECREF(number);
    if (ok && earlier - PySet_GET_SIZE(hashes) >= MOST_COLLISIONS) {
        return ffpy_raise_at(
            FFPY_UNDECIDED, FF_NO_TEXT,
            PyUnicode_FromFormat("more than %d entries of a set or a dict share their hashes",
                                 MOST_COLLISIONS));
    }
    return ok;
}

static bool are_well_spread(PyObject *list) {
    PyObject *hashes = PySet_New(NULL);
    bool ok = hashes != NULL;
    for (Py_ssize_t i = 0; ok && i < PyList_GET_SIZE(list); i++) {
        ok = is_well_spread(hashes, PyList_GET_ITEM(list, i), i);
    }
    Py_XDECREF(hashes);
    return ok;
}

static PyObject *build_plain(ffpy_builder *Py_UNUSED(builder), const ffpy_part *Py_UNUSED(part),
                             const ff_value *value) {
    return ff_kind_of(value) == FF_STRING ? ffpy_make_string(value) : ffpy_make_value(value);
}

static PyObject *build_finished(ffpy_builder *builder, const ffpy_part *part,
                                const ff_value *value) {
    PyObject *made = ffpy_build_part(builder, part->parts[0], value);
    PyObject *plain = made ? ffpy_make_value(value) : NULL;
    PyObject *finished =
        plain ? ffpy_call_user(builder, part->data, (PyObject *[]){made, plain}, 2, NULL) : NULL;
    Py_XDECREF(plain);
    Py_XDECREF(made);
    return finished;
}

static PyObject *build_list(ffpy_builder *builder, const ffpy_part *part, const ff_value *array) {
    PyObject *list = ffpy_list_for(array);
    for (const ff_value *item = array + 1, *end = ff_after(array); list && item < end;
         item = ff_after(item)) {
        list = ffpy_list_add(list, ffpy_build_part(builder, part->parts[0], item));
    }
    if (!list || part->data == Py_None) {
        return list;
    }
    bool may_collide =
        part->data != (PyObject *)&PyTuple_Type && PyList_GET_SIZE(list) > MOST_COLLISIONS;
    PyObject *collected = !may_collide || are_well_spread(list)
                              ? ffpy_call_user(builder, part->data, &list, 1, NULL)
                              : NULL;
    collected = if_distinct(builder, array, collected, PyList_GET_SIZE(list));
    Py_DECREF(list);
    return collected;
}

static PyObject *build_tuple(ffpy_builder *builder, const ffpy_part *part, const ff_value *array) {
    if (ff_count(array) != part->count) {
        return ffpy_refuse_misfit(builder, array);
    }
    PyObject *list = ffpy_list_for(array);
    const ff_value *item = array + 1;
    for (size_t i = 0; list && i < part->count; i++, item = ff_after(item)) {
        list = ffpy_list_add(list, ffpy_build_part(builder, part->parts[i], item));
    }
    PyObject *tuple = list ? PyList_AsTuple(list) : NULL;
    Py_XDECREF(list);
    return tuple;
}

/* `hashes` is NULL where the keys are plain strings. */
static PyObject *build_key(ffpy_builder *builder, const ffpy_part *part, const ff_value *key,
                           PyObject *hashes, Py_ssize_t earlier) {
    PyObject *name = hashes ? ffpy_build_part(builder, part, key) : ffpy_make_name(key, key->tag);
    if (name && hashes && !is_well_spread(hashes, name, earlier)) {
        Py_CLEAR(name);
    }
    return name;
}

static PyObject *build_dict(ffpy_builder *builder, const ffpy_part *part, const ff_value *object) {
    PyObject *hashes = NULL;
    PyObject *dict =
        part->parts[0]->recipe == FFPY_PLAIN || (hashes = PySet_New(NULL)) ? PyDict_New() : NULL;
    Py_ssize_t count = 0;
    for (const ff_value *key = object + 1, *end = ff_after(object); dict && key < end;
         key = ff_after(key + 1)) {
        PyObject *name = build_key(builder, part->parts[0], key, hashes, count++);
        dict = ffpy_dict_add(dict, name,
                             name ? ffpy_build_part(builder, part->parts[1], key + 1) : NULL);
    }
    Py_XDECREF(hashes);
    return if_distinct(builder, object, dict, count);
}

PyObject *ffpy_build_part(ffpy_builder *builder, const ffpy_part *part, const ff_value *value) {
    static ffpy_maker *const makers[] = {
        [FFPY_PLAIN] = build_plain,
        [FFPY_INT] = ffpy_build_int,
        [FFPY_FLOAT] = ffpy_build_float,
        [FFPY_DECIMAL] = ffpy_build_decimal,
        [FFPY_ISO] = ffpy_build_iso,
        [FFPY_UUID] = ffpy_build_uuid,
        [FFPY_CHOICE] = ffpy_build_choice,
        [FFPY_CALL] = ffpy_build_call,
        [FFPY_FINISHED] = build_finished,
        [FFPY_LIST] = build_list,
        [FFPY_TUPLE] = build_tuple,
        [FFPY_DICT] = build_dict,
        [FFPY_TYPED_DICT] = ffpy_build_typed_dict,
        [FFPY_CONSTRUCTED] = ffpy_build_instance,
        [FFPY_ASSIGNED] = ffpy_build_instance,
        [FFPY_UNION] = ffpy_build_union,
        [FFPY_PYDANTIC] = ffpy_build_with_pydantic,
    };
    return FF_LIKELY(ff_is(value, part->kinds)) ? makers[part->recipe](builder, part, value)
                                                : ffpy_refuse_misfit(builder, value);
}

/* The builder's faults, with locations that start at the root. */
static PyObject *located_faults(ffpy_builder *builder) {
    ff_buffer *pointer = &builder->workspace->context->buffer;
    ff_buffer_clear(pointer);
    ff_put_pointer_to(pointer, builder->order->value, builder->refused);
    PyObject *above = ffpy_string(ff_buffer_text(pointer));
    Py_ssize_t count = above ? PyList_Size(builder->faults) : -1;
    PyObject *located = count >= 0 ? PyList_New(0) : NULL;
    for (Py_ssize_t i = 0; located && i < count; i++) {
        PyObject *below;
        PyObject *message;
        PyObject *fault =
            PyArg_ParseTuple(PyList_GET_ITEM(builder->faults, i), "UU", &below, &message)
                ? Py_BuildValue("NO", PyUnicode_Concat(above, below), message)
                : NULL;
        ffpy_append(&located, fault);
    }
    Py_XDECREF(above);
    return located;
}

PyObject *ffpy_build(ffpy_workspace *workspace, const ffpy_order *order, PyObject **faults) {
    ffpy_builder builder = {
        .order = order, .workspace = workspace, .was_collecting = ffpy_pause_collector()};
    PyObject *instance = ffpy_build_part(&builder, order->plan->root, order->value);
    ffpy_resume_collector(builder.was_collecting);
    *faults = instance || PyErr_Occurred() ? NULL : located_faults(&builder);
    Py_XDECREF(builder.faults);
    Py_XDECREF(builder.chosen);
    return instance;
}
