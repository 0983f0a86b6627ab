#include "native/objects/entries.h"

#include "native/values/decimal.h"
#include "native/values/stand_in.h"
#include "native/values/to_json.h"
#include "json/number.h"

static ff_text no_text(ffpy_lazy_tape *tape) {
    static const char zero[FF_PADDING] = "0";
    ffpy_tape_fail(tape, FFPY_TAPE_LIMIT, NULL);
    return (ff_text){zero, 1};
}

static char *padded_room(ffpy_lazy_tape *tape, size_t length) {
    char *room = length <= INT32_MAX ? ff_arena_allocate(&tape->blocks, length + FF_PADDING) : NULL;
    return room ? memset(room, 0, FF_PADDING) : NULL;
}

static ff_text padded_copy(ffpy_lazy_tape *tape, ff_text text) {
    char *room = text.data ? padded_room(tape, text.length) : NULL;
    return room ? (ff_text){memcpy(room, text.data, text.length), text.length} : no_text(tape);
}

/* Python's own encoder would raise at a lone surrogate, and leave a copy in the caller's str. */
FF_NOINLINE static ff_text encoded_text(ffpy_lazy_tape *tape, PyObject *string) {
    size_t count = (size_t)PyUnicode_GET_LENGTH(string);
    int width = PyUnicode_KIND(string);
    const void *characters = PyUnicode_DATA(string);
    char *room = padded_room(tape, count * (size_t)FF_MIN(width + 1, 4));
    size_t length = 0;
    for (size_t i = 0; room && i < count; i++) {
        length += ff_utf8_encode(room + length, PyUnicode_READ(width, characters, (Py_ssize_t)i));
    }
    return room ? (ff_text){room, length} : no_text(tape);
}

FF_NOINLINE ff_text ffpy_any_text(ffpy_lazy_tape *tape, PyObject *string) {
    size_t length = (size_t)PyUnicode_GET_LENGTH(string);
    bool serves = PyUnicode_IS_ASCII(string) && length >= FF_PADDING && length <= INT32_MAX;
    return serves ? (ff_text){PyUnicode_DATA(string), length} : encoded_text(tape, string);
}

static unsigned kind_of_integer(PyObject *integer) {
    int overflow;
    long long number = PyLong_AsLongLongAndOverflow(integer, &overflow);
    if (overflow) {
        return FFPY_FOREIGN;
    }
    return number > -FF_BEYOND_SMALL_INTEGERS && number < FF_BEYOND_SMALL_INTEGERS ? FF_INTEGER
                                                                                   : FF_BIG_INTEGER;
}

/* The kind of any object that can be read with no help from Python code. */
static unsigned kind_of_any(PyObject *object) {
    if (PyUnicode_Check(object)) {
        return FF_STRING;
    }
    if (PyBool_Check(object)) {
        return FF_FALSE + (object == Py_True);
    }
    if (PyLong_Check(object)) {
        return kind_of_integer(object);
    }
    if (PyList_Check(object) || PyTuple_Check(object)) {
        return FF_ARRAY;
    }
    if (PyDict_CheckExact(object)) {
        return FF_OBJECT;
    }
    if (PyFloat_Check(object)) {
        return kind_of_float(PyFloat_AS_DOUBLE(object));
    }
    return object == Py_None ? FF_NULL : FFPY_FOREIGN;
}

PyObject *ffpy_hold(ffpy_lazy_tape *tape, PyObject *object) {
    bool ok = object && PyList_Append(tape->held, object) == 0;
    Py_XDECREF(object);
    if (!ok) {
        ffpy_tape_fail(tape, FFPY_TAPE_RAISED, NULL);
    }
    return ok ? object : NULL;
}

/* For an int of any size or a Decimal. Absent for NaN and the infinities. */
static ff_text exact_spelling(ffpy_lazy_tape *tape, PyObject *number) {
    PyObject *spelling = ffpy_hold(tape, ffpy_spell_exactly(number));
    ff_text text = spelling ? string_text(tape, spelling) : FF_NO_TEXT;
    return spelling && ff_number_length(text) > 0 ? text : FF_NO_TEXT;
}

FF_NOINLINE ff_value ffpy_rare_entry(ffpy_lazy_tape *tape, PyObject *object, uint32_t depth) {
    unsigned kind = kind_of_any(object);
    PyObject *plain = kind == FFPY_FOREIGN && tape->held && !tape->fault
                          ? ffpy_hold(tape, ffpy_stand_in(object))
                          : NULL;
    if (plain && (kind = kind_of_any(plain)) != FFPY_FOREIGN) {
        object = plain;
    } else if (plain && (PyLong_Check(plain) || ffpy_is_decimal(plain))) {
        ff_text number = exact_spelling(tape, plain);
        if (number.data) {
            return entry_of(number.data, (uint32_t)number.length, ff_number_kind(number));
        }
    }
    return entry_of(object, kind == FF_ARRAY || kind == FF_OBJECT ? depth : 0, kind);
}

FF_NOINLINE ff_text ffpy_other_text(ffpy_lazy_tape *tape, const ff_value *scalar) {
    static const char literals[][FF_PADDING] = {
        [FF_NULL] = "null", [FF_FALSE] = "false", [FF_TRUE] = "true"};
    if (!ff_is(scalar, FF_NUMBERS)) {
        return ff_text_of(literals[ff_kind_of(scalar)]);
    }
    PyObject *number = ffpy_object_of(scalar);
    char *room = ff_arena_zeroed(&tape->blocks, FFPY_NUMBER_ROOM + FF_PADDING);
    if (!room) {
        return no_text(tape);
    }
    ff_text text = ff_is(scalar, FF_PLAIN_INTEGERS)
                       ? ffpy_spell_integer(room, PyLong_AsLongLong(number))
                       : ffpy_spell_float(room, PyFloat_AS_DOUBLE(number));
    return text.data ? text : no_text(tape);
}

ff_value ffpy_type_name_of(ffpy_lazy_tape *tape, const ff_value *entry) {
    char name[64];
    PyOS_snprintf(name, sizeof name, "<%.50s>", Py_TYPE(ffpy_object_of(entry))->tp_name);
    ff_text text = padded_copy(tape, (ff_text){name, ff_utf8_valid_prefix(ff_text_of(name))});
    return entry_of(text.data, (uint32_t)text.length, FF_STRING);
}
