/* The skeleton of a Python object: a tape whose strings and numbers stay in the object until a
 * keyword asks for them. Making it proves that all of the object is JSON, whatever the schema.
 *
 * An unread entry has `length` 0, and its `text` is the object's address. The objects are borrowed,
 * so no Python code may run while a skeleton is in use. */
#ifndef FFPY_SKELETON_H
#define FFPY_SKELETON_H

#include "module.h"

#include "base/memory.h"
#include "json/value.h"

/* Start one as `{.texts.allocator = ...}`. */
typedef struct ffpy_skeleton {
    ff_value *root;
    size_t capacity;
    ff_arena texts; /* Numbers' spellings, and strings that needed padding */
    bool has_texts;
    bool failed; /* An entry could not be read, so any verdict is void. */
} ffpy_skeleton;

/* The budget goes by bytes of text, of which an entry stands for about this many. */
#define FFPY_BYTES_PER_ENTRY 8

/* False, with no exception, unless the object is within the limits and made only of dict, list,
 * tuple, str, bool, None, finite floats and ints of 64 bits. */
bool ffpy_skeleton_make(ffpy_skeleton *skeleton, PyObject *object, const formfit_limits *limits);
void ffpy_skeleton_free(ffpy_skeleton *skeleton);

FF_INLINE PyObject *ffpy_unread_object(const ff_value *entry) {
    return (PyObject *)entry->text;
}

/* Whether FF_PADDING bytes can be loaded at `text`. The processor guards only whole pages. */
FF_INLINE bool ffpy_can_load_padding(const char *text) {
#if defined(__x86_64__) && !defined(FFPY_SANITIZED)
    return (uintptr_t)text % 4096 <= 4096 - FF_PADDING;
#else
    (void)text;
    return false;
#endif
}

/* Points the entry at a padded copy of `text`. An absent text fails the skeleton. */
void ffpy_skeleton_copy(ffpy_skeleton *skeleton, ff_value *entry, ff_text text);

/* For an unread string or key. */
FF_INLINE void ffpy_read_string(ffpy_skeleton *skeleton, ff_value *entry) {
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(ffpy_unread_object(entry), &length);
    if (FF_LIKELY(text && length > 0 && length <= INT32_MAX &&
                  (ffpy_can_load_padding(text) || length >= FF_PADDING))) {
        entry->text = text;
        entry->length = (uint32_t)length;
    } else {
        ffpy_skeleton_copy(skeleton, entry, text ? (ff_text){text, (size_t)length} : FF_NO_TEXT);
    }
}

FF_INLINE void ffpy_read_key(ffpy_skeleton *skeleton, ff_value *key) {
    if (key->length == 0) {
        ffpy_read_string(skeleton, key);
        key->tag = ff_key_tag(ff_hash_padded(key->text, key->length));
    }
}

/* Reads a value or a key, with all that it holds. */
void ffpy_read_all(ffpy_skeleton *skeleton, ff_value *entry);

#endif
