#include "native/values/blank_dicts.h"

#include "native/values/strings.h"

enum {
    MOST_KEYS = 64,
    LONGEST_KEY = 2 * FF_PADDING,
    SLOTS = 512
};

#define NO_KEY UINT32_MAX

typedef struct blank_key {
    char text[LONGEST_KEY];
    uint32_t length;
} blank_key;

typedef struct blank {
    uint32_t hash; /* Of the keys of `dict` */
    uint32_t seen; /* The hash of the latest other keys that came here */
    PyObject *dict;
    blank_key *keys; /* The last has the length NO_KEY. */
} blank;

FF_INLINE bool has_keys_of(const blank *known, const ff_value *object) {
    const blank_key *expected = known->keys;
    FF_EACH_MEMBER(key, object) {
        if (key->length != expected->length ||
            !ff_equal_padded(key->text, expected->text, key->length)) {
            return false;
        }
        expected++;
    }
    return expected->length == NO_KEY;
}

/* Leaves the slot as it is if the keys do not suit, or memory is short. */
FF_COLD static void remember(blank *known, const ff_value *object, size_t count) {
    PyObject *dict = PyDict_New();
    blank_key *keys = PyMem_Calloc(count + 1, sizeof *keys);
    blank_key *next = keys;
    bool ok = dict && keys;
    FF_EACH_MEMBER(key, object) {
        PyObject *name = ok && key->length <= LONGEST_KEY ? ffpy_make_name(key, key->tag) : NULL;
        ok = name && PyDict_SetItem(dict, name, Py_None) == 0;
        Py_XDECREF(name);
        if (ok) {
            memcpy(next->text, key->text, key->length);
            next++->length = key->length;
        }
    }
    blank unused = {.dict = dict, .keys = keys};
    if (ok && (size_t)PyDict_GET_SIZE(dict) == count && ffpy_dict_entries(dict)) {
        next->length = NO_KEY;
        unused = *known;
        *known = (blank){.hash = unused.seen, .dict = dict, .keys = keys};
    }
    PyErr_Clear();
    Py_XDECREF(unused.dict);
    PyMem_Free(unused.keys);
}

/* The blank for the object's keys, or NULL. They get one when they come twice running. */
FF_NOINLINE static const blank *find_blank(const ff_value *object) {
    static blank blanks[SLOTS];
    uint32_t hash = 0;
    uint32_t longest = 0;
    size_t count = 0;
    FF_EACH_MEMBER(key, object) {
        hash = hash * 31 + (key->tag >> FF_KIND_BITS);
        longest = FF_MAX(longest, key->length);
        count++;
    }
    blank *known = &blanks[hash % SLOTS];
    if (known->dict && known->hash == hash && has_keys_of(known, object)) {
        return known;
    }
    if (known->seen == hash && count <= MOST_KEYS && longest <= LONGEST_KEY) {
        remember(known, object, count);
    } else {
        known->seen = hash;
    }
    return NULL;
}

PyObject *ffpy_blank_dict(const ff_value *object, ffpy_dict_entry **entries) {
    static const blank *latest[SLOTS]; /* By the first key, which mostly tells the others */
    *entries = NULL;
    if (ff_is_empty(object)) {
        return PyDict_New();
    }
    const blank **guess = &latest[(object[1].tag >> FF_KIND_BITS) % SLOTS];
    const blank *known = *guess;
    if (!(known && has_keys_of(known, object)) && !(known = *guess = find_blank(object))) {
        return PyDict_New();
    }
    /* The collector may run Python code in the copying, and that may replace the blank. */
    PyObject *original = Py_NewRef(known->dict);
    PyObject *dict = PyDict_Copy(original);
    Py_DECREF(original);
    *entries = dict ? ffpy_dict_entries(dict) : NULL;
    return dict;
}
