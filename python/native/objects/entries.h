/* One Python object as an entry of a lazy tape: its kind, and when that is asked for, its text. */
#ifndef FFPY_ENTRIES_H
#define FFPY_ENTRIES_H

#include "native/objects/lazy_tape.h"

/* The slow ways of ffpy_entry_for(), string_text() and ffpy_tape_read() */
ff_value ffpy_rare_entry(ffpy_lazy_tape *tape, PyObject *object, uint32_t depth);
ff_text ffpy_any_text(ffpy_lazy_tape *tape, PyObject *string);
ff_text ffpy_other_text(ffpy_lazy_tape *tape, const ff_value *scalar);

/* Takes over `object`, which is NULL after an exception, and gives it back borrowed. */
PyObject *ffpy_hold(ffpy_lazy_tape *tape, PyObject *object);

/* A string that names the type of an object that is not JSON. */
ff_value ffpy_type_name_of(ffpy_lazy_tape *tape, const ff_value *entry);

/* Whether FF_PADDING bytes can be loaded at `text`. This processor guards only whole pages. */
FF_INLINE bool can_load_padding(ff_text text) {
#if defined(__x86_64__) && !defined(FFPY_SANITIZED)
    const size_t page = 4096;
    if (FF_LIKELY((uintptr_t)text.data % page <= page - FF_PADDING)) {
        return true;
    }
#endif
    return text.length >= FF_PADDING;
}

/* Absent unless the str's own bytes serve. */
FF_INLINE ff_text ascii_text(PyObject *string) {
    ff_text text = {(const char *)((PyASCIIObject *)string + 1),
                    (size_t)PyUnicode_GET_LENGTH(string)};
    bool serves =
        PyUnicode_IS_COMPACT_ASCII(string) && text.length <= INT32_MAX && can_load_padding(text);
    return FF_LIKELY(serves) ? text : FF_NO_TEXT;
}

FF_INLINE ff_text string_text(ffpy_lazy_tape *tape, PyObject *string) {
    ff_text text = ascii_text(string);
    return FF_LIKELY(text.data) ? text : ffpy_any_text(tape, string);
}

FF_INLINE ff_value entry_of(const void *address, uint32_t length, unsigned kind) {
    return (ff_value){address, length, FF_SINGLE(kind)};
}

FF_INLINE unsigned kind_of_float(double number) {
    if (FF_LIKELY(fabs(number) < 0x1p52)) {
        return (double)(int64_t)number == number ? FF_WHOLE : FF_FRACTION;
    }
    return isfinite(number) ? FF_WHOLE : FFPY_FOREIGN;
}

FF_INLINE ff_value ffpy_entry_for(ffpy_lazy_tape *tape, PyObject *object, uint32_t depth) {
    PyTypeObject *type = Py_TYPE(object);
    int64_t number;
    if (type == &PyUnicode_Type) {
        return entry_of(object, 0, FF_STRING);
    }
    if (type == &PyDict_Type || type == &PyList_Type) {
        return entry_of(object, depth, FF_ARRAY + (type == &PyDict_Type));
    }
    if (type == &PyBool_Type) {
        return entry_of(object, 0, FF_FALSE + (object == Py_True));
    }
    if (type == &PyLong_Type && ffpy_read_short_int(object, &number)) {
        return entry_of(object, 0, FF_INTEGER);
    }
    if (type == &PyFloat_Type) {
        return entry_of(object, 0, kind_of_float(PyFloat_AS_DOUBLE(object)));
    }
    return object == Py_None ? entry_of(object, 0, FF_NULL) : ffpy_rare_entry(tape, object, depth);
}

FF_INLINE ff_value ffpy_key_for(ffpy_lazy_tape *tape, PyObject *string) {
    ff_text name = string_text(tape, string);
    return (ff_value){name.data, (uint32_t)name.length,
                      ff_key_tag(ff_hash_padded(name.data, name.length))};
}

FF_INLINE void ffpy_tape_start(ffpy_lazy_tape *tape, PyObject *object,
                               const formfit_limits *limits) {
    /* Most objects fit in one chunk, which needs only to be wound back. */
    if (FF_LIKELY(tape->first_block && tape->blocks.chunks == tape->first_chunk)) {
        tape->blocks.room += (size_t)(tape->blocks.next - tape->first_block);
        tape->blocks.next = tape->first_block;
    } else {
        ff_arena_reset(&tape->blocks);
        tape->first_block = tape->blocks.next;
        tape->first_chunk = tape->blocks.chunks;
    }
    tape->count = 0;
    tape->most_entries = FF_MIN(FFPY_MOST_ENTRIES, limits->document_bytes);
    tape->limits = limits;
    tape->fault = FFPY_TAPE_OK;
    tape->root = ffpy_entry_for(tape, object, 1);
}

/* Gives an unread scalar its text. After a fault that text is arbitrary. */
FF_INLINE void ffpy_tape_read(ffpy_lazy_tape *tape, ff_value *scalar) {
    ff_text text = FF_LIKELY(ff_kind_of(scalar) == FF_STRING)
                       ? string_text(tape, ffpy_object_of(scalar))
                       : ffpy_other_text(tape, scalar);
    /* The empty string stays unread, and its object's own bytes are its padding. */
    if (text.length > 0) {
        scalar->text = text.data;
        scalar->length = (uint32_t)text.length;
    }
}

#endif
