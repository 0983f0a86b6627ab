/* A Python object as a tape that is filled in only where the evaluator looks.
 *
 * Every entry but a key starts with its object's address as its `text`. Each takes up one
 * place. Opening a container lists its children in a block of their own, after a head. Reading a
 * scalar puts its text in its entry. Most dicts are judged once, and are never opened. */
#ifndef FFPY_LAZY_TAPE_H
#define FFPY_LAZY_TAPE_H

#include "native/core/support.h"

#include "base/memory.h"
#include "json/value.h"

/* The kind of an entry whose object has no place in JSON, or none that a hasty tape can find. */
#define FFPY_FOREIGN (FF_OBJECT + 1)

/* The `length` of a container that is not yet open is its depth. */
#define FFPY_OPENED 0 /* `text` is the address of its head. */
#define FFPY_HEAD UINT32_MAX
#define FFPY_JUDGED 0x40000000U /* Added to the depth of a dict that was judged as it lies */

typedef enum ffpy_tape_fault {
    FFPY_TAPE_OK,
    FFPY_TAPE_FOREIGN, /* The `culprit` is not JSON, or is a dict with a key that is not a str. */
    FFPY_TAPE_LIMIT,   /* Of depth, size or memory */
    FFPY_TAPE_RAISED
} ffpy_tape_fault;

/* An object that holds one list many times over can be far larger than its memory. */
#define FFPY_MOST_ENTRIES ((size_t)1 << 24)

/* The work budget goes by bytes of text, of which an entry stands for about this many. */
#define FFPY_BYTES_PER_ENTRY 4

/* Start one as `{.blocks.allocator = ...}`. */
typedef struct ffpy_lazy_tape {
    ff_value root;
    ff_arena blocks;
    const void *first_chunk; /* Of the arena, when it was last reset, */
    char *first_block;       /* and where it then stood */
    size_t count;            /* Of the entries listed */
    size_t most_entries;
    const formfit_limits *limits;
    /* NULL for a hasty tape, which borrows its objects, so that no Python code may run meanwhile.
     * Otherwise a list that keeps them all alive. */
    PyObject *held;
    /* Every dict is opened. That is so if the blocks are wanted after the verdict, if Python code
     * may run, and once the schema has come back to a dict that was judged as it lies, since
     * finding its members anew each time could take exponential time. */
    bool keeps_blocks;
    ffpy_tape_fault fault;
    const ff_value *culprit;
    /* An ordinary tape: the latest copy */
    ff_value *copy;
    size_t copy_count;
    size_t copy_capacity;
} ffpy_lazy_tape;

void ffpy_tape_free(ffpy_lazy_tape *tape);

/* Records the first fault, and returns NULL. */
const ff_value *ffpy_tape_fail(ffpy_lazy_tape *tape, ffpy_tape_fault fault,
                               const ff_value *culprit);

/* Gives the head of a container that is not yet open, or NULL after a fault. */
const ff_value *ffpy_tape_open(ffpy_lazy_tape *tape, ff_value *container);

/* The count of the children of a container that is not yet open, if they are few and each plainly
 * is of `kinds`; or SIZE_MAX. */
size_t ffpy_count_of_kinds(const ff_value *container, unsigned kinds);

/* The value as an ordinary tape, which lasts until the next copy; or NULL after a fault. With
 * `to_quote`, what is not JSON becomes a string that names its type, and is no fault. */
const ff_value *ffpy_tape_copy(ffpy_lazy_tape *tape, const ff_value *value, bool to_quote);

/* Counts the entries for a container that is not yet open. False, with the fault, past a limit. */
FF_INLINE bool ffpy_admit_entries(ffpy_lazy_tape *tape, const ff_value *container, size_t count) {
    tape->count += count;
    bool has_room = container->length <= tape->limits->depth && tape->count <= tape->most_entries;
    if (FF_UNLIKELY(!has_room)) {
        ffpy_tape_fail(tape, FFPY_TAPE_LIMIT, container);
    }
    return has_room;
}

/* NULL, with the fault, when memory runs out. */
FF_INLINE ff_value *ffpy_new_entries(ffpy_lazy_tape *tape, size_t count) {
    ff_value *entries = ff_arena_allocate(&tape->blocks, count * sizeof *entries);
    if (FF_UNLIKELY(!entries)) {
        ffpy_tape_fail(tape, FFPY_TAPE_LIMIT, NULL);
    }
    return entries;
}

/* For a scalar. The empty key has no length either, but its tag holds a hash. */
FF_INLINE bool ffpy_is_unread(const ff_value *entry) {
    return entry->length == 0 && entry->tag >> FF_KIND_BITS == 1;
}

FF_INLINE PyObject *ffpy_object_of(const ff_value *entry) {
    return (PyObject *)entry->text;
}

/* The head of a container, or NULL if it is not open. */
FF_INLINE const ff_value *ffpy_head_of(const ff_value *container) {
    if (container->length == FFPY_OPENED) {
        return (const ff_value *)(const void *)container->text;
    }
    return container->length == FFPY_HEAD ? container : NULL;
}

/* Whether an int has one of Python's digits, and so needs no call to read. */
FF_INLINE bool ffpy_read_short_int(PyObject *integer, int64_t *out) {
    PyLongObject *digits = (PyLongObject *)integer;
#if PY_VERSION_HEX >= 0x030C0000
    bool is_short = PyUnstable_Long_IsCompact(digits);
    *out = is_short ? PyUnstable_Long_CompactValue(digits) : 0;
    return is_short;
#else
    *out = Py_SIZE(integer) * (int64_t)digits->ob_digit[0];
    return (size_t)(Py_SIZE(integer) + 1) <= 2;
#endif
}

#endif
