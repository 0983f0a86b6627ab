#include "native/objects/lazy_tape.h"

#include "native/objects/entries.h"
#include "native/values/dict_entries.h"

enum {
    /* A glance at a container is not paid for from the budget, so it must be short. */
    FEW_CHILDREN = 32
};

FF_COLD const ff_value *ffpy_tape_fail(ffpy_lazy_tape *tape, ffpy_tape_fault fault,
                                       const ff_value *culprit) {
    if (tape->fault == FFPY_TAPE_OK) {
        tape->fault = fault;
        tape->culprit = culprit;
    }
    return NULL;
}

/* Its kind as a set of one, or no kinds if that takes more than a glance. */
FF_INLINE unsigned kind_at_a_glance(PyObject *object) {
    return Py_IS_TYPE(object, &PyUnicode_Type) ? FF_STRINGS
           : PyBool_Check(object)              ? FF_BOOLEANS
           : Py_IS_TYPE(object, &PyLong_Type)  ? FF_PLAIN_INTEGERS
                                               : 0;
}

FF_INLINE bool is_among(PyObject *object, unsigned kinds) {
    unsigned own = kind_at_a_glance(object);
    return own && (own & ~kinds) == 0;
}

size_t ffpy_count_of_kinds(const ff_value *container, unsigned kinds) {
    PyObject *object = ffpy_object_of(container);
    if ((ff_kind_of(container) == FF_ARRAY ? Py_SIZE(object) : PyDict_GET_SIZE(object)) >
        FEW_CHILDREN) {
        return SIZE_MAX;
    }
    if (ff_kind_of(container) == FF_ARRAY) {
        PyObject **items = PySequence_Fast_ITEMS(object);
        for (Py_ssize_t i = 0; i < Py_SIZE(object); i++) {
            if (!is_among(items[i], kinds)) {
                return SIZE_MAX;
            }
        }
        return (size_t)Py_SIZE(object);
    }
    const ffpy_dict_entry *members = ffpy_dict_entries(object);
    for (Py_ssize_t i = 0; i < PyDict_GET_SIZE(object); i++) {
        if (!members || !is_among(members[i].value, kinds)) {
            return SIZE_MAX;
        }
    }
    return (size_t)PyDict_GET_SIZE(object);
}

void ffpy_tape_free(ffpy_lazy_tape *tape) {
    ff_release(tape->blocks.allocator, tape->copy);
    ff_arena_free(&tape->blocks);
}

FF_INLINE void list_member(ffpy_lazy_tape *tape, ff_value *at, ffpy_dict_entry member,
                           uint32_t depth) {
    at[0] = ffpy_key_for(tape, member.key);
    at[1] = ffpy_entry_for(tape, member.value, depth);
}

FF_NOINLINE static bool list_members_by_calls(ffpy_lazy_tape *tape, ff_value *at, PyObject *dict,
                                              uint32_t depth) {
    ffpy_dict_entry member;
    for (Py_ssize_t position = 0; PyDict_Next(dict, &position, &member.key, &member.value);
         at += 2) {
        if (!PyUnicode_Check(member.key)) {
            return false;
        }
        list_member(tape, at, member, depth);
    }
    return true;
}

/* False if a key is not a str. */
FF_INLINE bool list_members(ffpy_lazy_tape *tape, ff_value *at, const ff_value *end, PyObject *dict,
                            uint32_t depth) {
    const ffpy_dict_entry *member = ffpy_dict_entries(dict);
    if (FF_UNLIKELY(!member)) {
        return list_members_by_calls(tape, at, dict, depth);
    }
    for (; at < end; at += 2) {
        list_member(tape, at, *member++, depth);
    }
    return true;
}

/* A copy that the caller's own code cannot change. */
FF_COLD static PyObject *snapshot(ffpy_lazy_tape *tape, PyObject *container) {
    if (PyTuple_Check(container)) {
        return container;
    }
    return ffpy_hold(tape,
                     PyList_Check(container) ? PyList_AsTuple(container) : PyDict_Copy(container));
}

FF_NOINLINE const ff_value *ffpy_tape_open(ffpy_lazy_tape *tape, ff_value *container) {
    PyObject *object = ffpy_object_of(container);
    if (FF_UNLIKELY(tape->fault || (tape->held && !(object = snapshot(tape, object))))) {
        return NULL;
    }
    ff_kind kind = ff_kind_of(container);
    size_t span = 1 + (size_t)(kind == FF_OBJECT ? 2 * PyDict_GET_SIZE(object) : Py_SIZE(object));
    tape->keeps_blocks |= (container->length & FFPY_JUDGED) != 0;
    uint32_t depth = container->length &= ~FFPY_JUDGED;
    ff_value *head =
        ffpy_admit_entries(tape, container, span) ? ffpy_new_entries(tape, span) : NULL;
    if (FF_UNLIKELY(!head)) {
        return NULL;
    }
    *head = (ff_value){container->text, FFPY_HEAD, (uint32_t)span << FF_KIND_BITS | kind};
    if (kind == FF_ARRAY) {
        PyObject **items = PySequence_Fast_ITEMS(object);
        for (size_t i = 1; i < span; i++) {
            head[i] = ffpy_entry_for(tape, items[i - 1], depth + 1);
        }
    } else if (!list_members(tape, head + 1, head + span, object, depth + 1)) {
        return ffpy_tape_fail(tape, FFPY_TAPE_FOREIGN, container);
    }
    container->text = (const char *)head;
    container->length = FFPY_OPENED;
    return head;
}

/* Each of these adds to the copy, which has room for the value's own entry, and gives the bytes of
 * text that it stands for. */
static size_t copy_container(ffpy_lazy_tape *tape, const ff_value *container, bool to_quote);

static size_t copy_foreign(ffpy_lazy_tape *tape, const ff_value *entry, bool to_quote) {
    /* A hasty tape does not know whether the object stands for JSON. */
    if (!to_quote || !tape->held) {
        ffpy_tape_fail(tape, FFPY_TAPE_FOREIGN, entry);
    }
    tape->copy[tape->copy_count++] = ffpy_type_name_of(tape, entry);
    return FFPY_BYTES_PER_ENTRY;
}

FF_INLINE size_t copy_value(ffpy_lazy_tape *tape, const ff_value *value, bool to_quote) {
    if (ff_kind_of(value) >= FF_ARRAY) {
        return (ff_is(value, FF_CONTAINERS) ? copy_container : copy_foreign)(tape, value, to_quote);
    }
    if (ffpy_is_unread(value)) {
        ffpy_tape_read(tape, (ff_value *)value);
    }
    tape->copy[tape->copy_count++] = *value;
    return FFPY_BYTES_PER_ENTRY + value->length;
}

static size_t copy_container(ffpy_lazy_tape *tape, const ff_value *container, bool to_quote) {
    const ff_value *head = ffpy_head_of(container);
    if (!head && !(head = ffpy_tape_open(tape, (ff_value *)container))) {
        bool has_odd_key = tape->fault == FFPY_TAPE_FOREIGN && tape->culprit == container;
        tape->fault = has_odd_key ? FFPY_TAPE_OK : tape->fault;
        return has_odd_key ? copy_foreign(tape, container, to_quote) : 0;
    }
    /* All that is listed so far is at least as much as has been copied or waits to be. */
    if (!FF_RESERVE(tape->blocks.allocator, tape->copy, tape->copy_capacity, tape->count + 1)) {
        ffpy_tape_fail(tape, FFPY_TAPE_LIMIT, NULL);
        return 0;
    }
    size_t start = tape->copy_count++;
    size_t bytes = FFPY_BYTES_PER_ENTRY;
    for (const ff_value *child = head + 1; child < ff_after(head) && !tape->fault; child++) {
        bytes += copy_value(tape, child, to_quote);
    }
    uint32_t span = (uint32_t)(tape->copy_count - start);
    tape->copy[start] = (ff_value){head->text, (uint32_t)FF_MIN(bytes, INT32_MAX),
                                   span << FF_KIND_BITS | ff_kind_of(head)};
    return bytes;
}

const ff_value *ffpy_tape_copy(ffpy_lazy_tape *tape, const ff_value *value, bool to_quote) {
    tape->copy_count = 0;
    if (!FF_RESERVE(tape->blocks.allocator, tape->copy, tape->copy_capacity, 1)) {
        return ffpy_tape_fail(tape, FFPY_TAPE_LIMIT, NULL);
    }
    copy_value(tape, value, to_quote);
    return tape->fault ? NULL : tape->copy;
}
