/* How the evaluator's template reads a value on a tape. To judge another sort of value, define the
 * same names before including the template. */
#ifndef FF_VALIDATE_TAPE_INSTANCE_H
#define FF_VALIDATE_TAPE_INSTANCE_H

#include "validate/evaluator.h"
#include "json/number.h"

/* A tape whose scalars are filled in on demand defines FF_LAZY_TAPE and its own of these. */
#ifndef FF_LAZY_TAPE
#define load_text(evaluator, value) (void)(evaluator)
#define load_all(evaluator, value) (void)(evaluator)
#define load_integer ff_small_integer
#endif

/* A value or a key. Results are remembered by this address, and NULL is no value. */
typedef const ff_value *instance;

typedef struct instance_cursor {
    instance at;
    instance end;
} instance_cursor;

FF_INLINE ff_kind instance_kind(ff_evaluator *evaluator, instance value) {
    (void)evaluator;
    return ff_kind_of(value);
}

/* A string's or a key's UTF-8, or a number's spelling. It need last only until the next call. */
FF_INLINE ff_text instance_text(ff_evaluator *evaluator, instance value) {
    load_text(evaluator, value);
    return ff_value_text(value);
}

/* For an FF_INTEGER. */
FF_INLINE int64_t instance_integer(instance value) {
    return load_integer(value);
}

/* The steps that it takes to look a key or a string up. */
FF_INLINE int64_t instance_lookup_steps(instance string) {
    return 1 + string->length / FF_BYTES_PER_STEP;
}

FF_INLINE const ff_name *instance_find_key(ff_evaluator *evaluator, const ff_names *names,
                                           instance key) {
    (void)evaluator;
    return ff_names_find_key(names, key);
}

FF_INLINE const ff_name *instance_find_string(ff_evaluator *evaluator, const ff_names *names,
                                              instance string) {
    load_text(evaluator, string);
    return ff_names_find_string(names, string);
}

/* The value of the member named by `key`, a key of the schema's; or NULL. */
FF_INLINE instance instance_member(ff_evaluator *evaluator, instance object, const ff_value *key) {
    FF_EACH_MEMBER(other, object) {
        evaluator->steps--;
        if (other->tag == key->tag && other->length == key->length &&
            ff_equal_padded(other->text, key->text, key->length)) {
            return other + 1;
        }
    }
    return NULL;
}

FF_INLINE size_t instance_count(ff_evaluator *evaluator, instance container) {
    size_t count = ff_count(container);
    evaluator->steps -= (int64_t)(count / 2);
    return count;
}

FF_INLINE instance_cursor instance_open(instance container) {
    return (instance_cursor){container + 1, ff_after(container)};
}

FF_INLINE bool instance_next_item(instance_cursor *cursor, instance *item) {
    if (cursor->at >= cursor->end) {
        return false;
    }
    *item = cursor->at;
    cursor->at = ff_after(cursor->at);
    return true;
}

FF_INLINE bool instance_next_member(instance_cursor *cursor, instance *key, instance *value) {
    if (cursor->at >= cursor->end) {
        return false;
    }
    *key = cursor->at;
    *value = cursor->at + 1;
    cursor->at = ff_after(cursor->at + 1);
    return true;
}

/* A number or a container as a tape, to be compared with others, until the next call. If that
 * fails: NULL, after ff_give_up(). */
FF_INLINE const ff_value *instance_tape(ff_evaluator *evaluator, instance value) {
    load_all(evaluator, value);
    return value;
}

#endif
