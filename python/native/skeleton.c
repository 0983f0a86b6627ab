#include "skeleton.h"

#include "to_json.h"

enum {
    /* An object that holds one list many times over can be far larger than its memory. */
    MOST_ENTRIES = 1 << 25,
    UNREAD_KEY = FF_STRING
};

#define SMALL_INTEGER_BOUND 1000000000000000000

typedef struct maker {
    ffpy_skeleton *skeleton;
    ff_value *end;
    size_t depth_left;
} maker;

FF_INLINE ff_value unread(PyObject *object, ff_kind kind) {
    return (ff_value){(const char *)object, 0, 1U << FF_KIND_BITS | kind};
}

/* Gives the new place of `at`, with room for `more` entries from there; or NULL. */
FF_COLD static ff_value *grow(maker *m, const ff_value *at, size_t more) {
    ffpy_skeleton *skeleton = m->skeleton;
    size_t used = at ? (size_t)(at - skeleton->root) : 0;
    if (used + more > MOST_ENTRIES ||
        !FF_RESERVE(skeleton->texts.allocator, skeleton->root, skeleton->capacity, used + more)) {
        return NULL;
    }
    m->end = skeleton->root + skeleton->capacity;
    return skeleton->root + used;
}

/* Each of these adds a value at `at`, where there is room for one entry, and gives the place after
 * it; or NULL. */
static ff_value *add_dict(maker *m, ff_value *at, PyObject *dict);
static ff_value *add_sequence(maker *m, ff_value *at, PyObject *sequence);

FF_INLINE ff_value *add_value(maker *m, ff_value *at, PyObject *object) {
    PyTypeObject *type = Py_TYPE(object);
    ff_kind kind;
    if (type == &PyUnicode_Type) {
        kind = FF_STRING;
    } else if (type == &PyBool_Type) {
        kind = object == Py_True ? FF_TRUE : FF_FALSE;
    } else if (type == &PyDict_Type) {
        return add_dict(m, at, object);
    } else if (type == &PyList_Type || type == &PyTuple_Type) {
        return add_sequence(m, at, object);
    } else if (type == &PyLong_Type) {
        int overflow;
        long long number = PyLong_AsLongLongAndOverflow(object, &overflow);
        if (overflow) {
            return NULL;
        }
        kind = number > -SMALL_INTEGER_BOUND && number < SMALL_INTEGER_BOUND ? FF_INTEGER
                                                                             : FF_BIG_INTEGER;
    } else if (type == &PyFloat_Type) {
        double number = PyFloat_AsDouble(object);
        if (!isfinite(number)) {
            return NULL;
        }
        kind = fabs(number) >= 0x1p52 || (double)(int64_t)number == number ? FF_WHOLE : FF_FRACTION;
    } else if (object == Py_None) {
        kind = FF_NULL;
    } else {
        return NULL;
    }
    *at = unread(object, kind);
    return at + 1;
}

FF_INLINE ff_value *make_room(maker *m, ff_value *at, size_t more) {
    return FF_LIKELY(at + more <= m->end) ? at : grow(m, at, more);
}

FF_INLINE ff_value *close_container(maker *m, size_t start, ff_value *after, ff_kind kind) {
    ff_value *container = m->skeleton->root + start;
    uint32_t span = (uint32_t)(after - container);
    *container = (ff_value){NULL, span * FFPY_BYTES_PER_ENTRY, span << FF_KIND_BITS | kind};
    m->depth_left++;
    return after;
}

static ff_value *add_dict(maker *m, ff_value *at, PyObject *dict) {
    size_t start = (size_t)(at++ - m->skeleton->root);
    if (m->depth_left-- == 0) {
        return NULL;
    }
    Py_ssize_t position = 0;
    for (Py_ssize_t left = PyDict_Size(dict); left > 0; left--) {
        PyObject *key;
        PyObject *value;
        PyDict_Next(dict, &position, &key, &value);
        at = PyUnicode_CheckExact(key) ? make_room(m, at, 2) : NULL;
        if (FF_UNLIKELY(!at)) {
            return NULL;
        }
        *at = (ff_value){(const char *)key, 0, UNREAD_KEY};
        at = add_value(m, at + 1, value);
        if (FF_UNLIKELY(!at)) {
            return NULL;
        }
    }
    return close_container(m, start, at, FF_OBJECT);
}

static ff_value *add_sequence(maker *m, ff_value *at, PyObject *sequence) {
    size_t start = (size_t)(at++ - m->skeleton->root);
    if (m->depth_left-- == 0) {
        return NULL;
    }
    PyObject *(*item_at)(PyObject *, Py_ssize_t) =
        PyList_CheckExact(sequence) ? PyList_GetItem : PyTuple_GetItem;
    for (Py_ssize_t i = 0, count = Py_SIZE(sequence); i < count; i++) {
        at = make_room(m, at, 1);
        at = FF_LIKELY(at) ? add_value(m, at, item_at(sequence, i)) : NULL;
        if (FF_UNLIKELY(!at)) {
            return NULL;
        }
    }
    return close_container(m, start, at, FF_ARRAY);
}

bool ffpy_skeleton_make(ffpy_skeleton *skeleton, PyObject *object, const formfit_limits *limits) {
    if (FF_UNLIKELY(skeleton->has_texts)) {
        ff_arena_reset(&skeleton->texts);
        skeleton->has_texts = skeleton->failed = false;
    }
    maker m = {skeleton, skeleton->root ? skeleton->root + skeleton->capacity : NULL,
               limits->depth};
    ff_value *root = FF_LIKELY(skeleton->root) ? skeleton->root : grow(&m, NULL, 64);
    return root && add_value(&m, root, object);
}

void ffpy_skeleton_free(ffpy_skeleton *skeleton) {
    ff_release(skeleton->texts.allocator, skeleton->root);
    ff_arena_free(&skeleton->texts);
}

/* Raising the error may have run Python code, which may have freed any of the objects. */
static void fail(ffpy_skeleton *skeleton) {
    static const char zero[FF_PADDING] = "0";
    PyErr_Clear();
    skeleton->failed = true;
    for (ff_value *entry = skeleton->root, *end = (ff_value *)ff_after(entry); entry < end;
         entry++) {
        entry->text = zero;
        entry->length = 1;
    }
}

void ffpy_skeleton_copy(ffpy_skeleton *skeleton, ff_value *entry, ff_text text) {
    skeleton->has_texts = true;
    if (text.data && text.length == 0) {
        /* It stays unread, and the object's own bytes are its padding. */
        return;
    }
    char *copy = text.data && text.length <= FFPY_NUMBER_ROOM
                     ? ff_arena_zeroed(&skeleton->texts, FFPY_NUMBER_ROOM)
                     : NULL;
    if (!copy) {
        fail(skeleton);
        return;
    }
    entry->text = memcpy(copy, text.data, text.length);
    entry->length = (uint32_t)text.length;
}

static void read_number(ffpy_skeleton *skeleton, ff_value *entry) {
    char room[FFPY_NUMBER_ROOM];
    PyObject *number = ffpy_unread_object(entry);
    ffpy_skeleton_copy(skeleton, entry,
                       ff_is(entry, FF_PLAIN_INTEGERS)
                           ? ffpy_spell_integer(room, PyLong_AsLongLong(number))
                           : ffpy_spell_float(room, PyFloat_AsDouble(number)));
}

void ffpy_read_all(ffpy_skeleton *skeleton, ff_value *entry) {
    const ff_value *end = ff_is(entry, FF_CONTAINERS) ? ff_after(entry) : entry + 1;
    for (; entry < end; entry++) {
        if (entry->length > 0) {
            continue;
        }
        if (entry->tag == UNREAD_KEY) {
            ffpy_read_key(skeleton, entry);
        } else if (ff_is(entry, FF_STRINGS)) {
            ffpy_read_string(skeleton, entry);
        } else if (ff_is(entry, FF_NUMBERS)) {
            read_number(skeleton, entry);
        } else {
            static const char literals[][FF_PADDING] = {"null", "false", "true"};
            entry->text = literals[ff_kind_of(entry)];
            entry->length = (uint32_t)strlen(entry->text);
        }
    }
}
