/* A JSON value on a flat, read-only tape. A container is followed by all that it holds; an object's
 * members are each a key and then a value. To make a new value, write text and read it. */
#ifndef FF_JSON_VALUE_H
#define FF_JSON_VALUE_H

#include "base/hash.h"

typedef enum ff_kind {
    FF_NULL,
    FF_FALSE,
    FF_TRUE,
    FF_INTEGER,     /* At most 18 digits, with no point or exponent */
    FF_BIG_INTEGER, /* More digits */
    FF_WHOLE,       /* A whole number with a point or an exponent, such as 1.0 */
    FF_FRACTION,
    FF_STRING,
    FF_ARRAY,
    FF_OBJECT
} ff_kind;

/* A set of kinds. */
typedef uint16_t ff_kinds;

enum {
    FF_NULLS = 1 << FF_NULL,
    FF_BOOLEANS = 1 << FF_FALSE | 1 << FF_TRUE,
    FF_PLAIN_INTEGERS = 1 << FF_INTEGER | 1 << FF_BIG_INTEGER,
    FF_INTEGERS = FF_PLAIN_INTEGERS | 1 << FF_WHOLE,
    FF_NUMBERS = FF_INTEGERS | 1 << FF_FRACTION,
    FF_STRINGS = 1 << FF_STRING,
    FF_ARRAYS = 1 << FF_ARRAY,
    FF_OBJECTS = 1 << FF_OBJECT,
    FF_PLAIN_LITERALS = FF_NULLS | FF_BOOLEANS | 1 << FF_INTEGER,
    FF_CONTAINERS = FF_ARRAYS | FF_OBJECTS,
    FF_ALL_KINDS = (1 << (FF_OBJECT + 1)) - 1
};

#define FF_KIND_BITS 4
#define FF_KIND_MASK 15U

/* The tag of a value that takes one entry. */
#define FF_SINGLE(kind) (1U << FF_KIND_BITS | (kind))

typedef struct ff_value {
    /* A string's characters, unescaped; a number or a literal as it was spelt. Padded, with no NUL
     * at the end. A container's `text` and `length` only place it in the source. */
    const char *text;
    uint32_t length;
    /* The kind, and above it the entries that the value takes up or, in a key, its hash. */
    uint32_t tag;
} ff_value;

FF_INLINE ff_kind ff_kind_of(const ff_value *value) {
    return (ff_kind)(value->tag & FF_KIND_MASK);
}

/* False for NULL, so that a lookup and its test are one expression. */
FF_INLINE bool ff_is(const ff_value *value, unsigned kinds) {
    return value && (kinds >> ff_kind_of(value) & 1);
}

/* The kinds that an equal value can have: 1 equals 1.0. */
FF_INLINE ff_kinds ff_kinds_equal_to(const ff_value *value) {
    return ff_is(value, FF_INTEGERS) ? FF_INTEGERS : (ff_kinds)(1 << ff_kind_of(value));
}

FF_INLINE ff_text ff_value_text(const ff_value *value) {
    return (ff_text){value->text, value->length};
}

FF_INLINE bool ff_string_is(const ff_value *value, const char *string) {
    return ff_is(value, FF_STRINGS) && ff_text_is(ff_value_text(value), string);
}

/* Null, a boolean or a small integer other than -0: two of these are equal only if spelt alike. */
FF_INLINE bool ff_is_plain_literal(const ff_value *value) {
    return ff_is(value, FF_PLAIN_LITERALS) && !(value->text[0] == '-' && value->text[1] == '0');
}

/* The entry after `value` and all that it holds. Not for keys. */
FF_INLINE const ff_value *ff_after(const ff_value *value) {
    /* In bytes, since where an entry has 16 of them the two shifts then cancel. */
    size_t bytes = (size_t)((uint64_t)(value->tag & ~FF_KIND_MASK) * sizeof *value >> FF_KIND_BITS);
    return (const ff_value *)((const char *)value + bytes);
}

FF_INLINE bool ff_is_empty(const ff_value *container) {
    return ff_after(container) == container + 1;
}

/* The tag of a key whose text has this hash. */
FF_INLINE uint32_t ff_key_tag(uint64_t hash) {
    return ((uint32_t)hash & ~FF_KIND_MASK) | FF_STRING;
}

/* Both in one word, so that keys which differ are told apart by one comparison. */
FF_INLINE uint64_t ff_length_and_tag(const ff_value *key) {
    return ff_load64((const char *)key + offsetof(ff_value, length));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FF_EACH_ITEM(item, array)                                                                  \
    for (const ff_value *item = (array) + 1, *item##_end = ff_after(array); item < item##_end;     \
         item = ff_after(item))

/* `key` is a string, and the member's value is `key + 1`. */
#define FF_EACH_MEMBER(key, object)                                                                \
    for (const ff_value *key = (object) + 1, *key##_end = ff_after(object); key < key##_end;       \
         key = ff_after(key + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* These walk the container, so keep them out of loops over it. The lookups give NULL when nothing
 * is there, and also for NULL or a value of another kind. */
size_t ff_count(const ff_value *container);
const ff_value *ff_member(const ff_value *object, ff_text name);
const ff_value *ff_item(const ff_value *array, size_t index);

FF_INLINE const ff_value *ff_get(const ff_value *object, const char *name) {
    return ff_member(object, ff_text_of(name));
}

/* "null", "boolean", "integer", "number", "string", "array" or "object". */
const char *ff_type_name(ff_kind kind);

#endif
