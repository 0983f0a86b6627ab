#include "native/values/strings.h"

#define HIGH_BITS 0x8080808080808080U

/* Every bit that is set in any byte of a padded text, at some place in the word. */
FF_INLINE uint64_t bits_of(const char *text, size_t length) {
    size_t tail = ff_tail_offset(length);
    ff_chunk bits = ff_load_chunk(text + tail) & ff_chunk_mask(length - tail);
    for (size_t at = 0; at < tail; at += FF_PADDING) {
        bits |= ff_load_chunk(text + at);
    }
    return bits[0] | bits[1];
}

FF_INLINE void decode(int width, void *out, const char *text, size_t count) {
    for (Py_ssize_t i = 0; i < (Py_ssize_t)count; i++) {
        PyUnicode_WRITE(width, out, i, ff_utf8_next(&text));
    }
}

/* The reader has checked the UTF-8, and the largest first byte tells how wide a character is. */
FF_NOINLINE static PyObject *make_beyond_ascii(const char *text, size_t length) {
    unsigned char largest = 0;
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++) {
        largest = FF_MAX(largest, (unsigned char)text[i]);
        count += !ff_is_continuation((unsigned char)text[i]);
    }
    PyObject *string = PyUnicode_New(count, largest < 0xC4   ? 0xFF
                                            : largest < 0xF0 ? 0xFFFF
                                                             : 0x10FFFF);
    if (string && largest < 0xC4) {
        decode(PyUnicode_1BYTE_KIND, PyUnicode_DATA(string), text, count);
    } else if (string && largest < 0xF0) {
        decode(PyUnicode_2BYTE_KIND, PyUnicode_DATA(string), text, count);
    } else if (string) {
        decode(PyUnicode_4BYTE_KIND, PyUnicode_DATA(string), text, count);
    }
    return string;
}

PyObject *ffpy_make_string(const ff_value *string) {
    if (FF_UNLIKELY(bits_of(string->text, string->length) & HIGH_BITS)) {
        return make_beyond_ascii(string->text, string->length);
    }
    PyObject *made = PyUnicode_New(string->length, 0x7F);
    if (FF_LIKELY(made)) {
        memcpy((PyASCIIObject *)made + 1, string->text, string->length);
    }
    return made;
}

typedef struct known_name {
    PyObject *string;
    uint32_t length;
    char text[3 * FF_PADDING];
} known_name;

PyObject *ffpy_make_name(const ff_value *name, uint32_t tag) {
    static known_name known_names[2048];
    known_name *known = &known_names[(tag >> FF_KIND_BITS) % FF_COUNT(known_names)];
    if (FF_LIKELY(known->string && known->length == name->length &&
                  ff_equal_padded(known->text, name->text, name->length))) {
        return Py_NewRef(known->string);
    }
    PyObject *string = ffpy_make_string(name);
    if (string && name->length <= sizeof known->text) {
        Py_XSETREF(known->string, Py_NewRef(string));
        known->length = name->length;
        memcpy(known->text, name->text, name->length);
    }
    return string;
}
