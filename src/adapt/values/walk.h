/* What encoding and decoding share: each walks a value beside the shapes. */
#ifndef FF_ADAPT_VALUES_WALK_H
#define FF_ADAPT_VALUES_WALK_H

#include "adapt/adapter.h"

typedef struct ff_walk ff_walk;

/* Whether a shape suits a value that is of one of its kinds. */
typedef bool ff_shape_test(ff_walk *walk, const ff_shape *shape, const ff_value *value);

struct ff_walk {
    formfit_context *context;
    const formfit_adapter *adapter;
    const ff_value *root;
    ff_buffer *out;
    ff_map tested;
    int64_t steps;   /* Those that are left, apart from what `out` costs */
    bool is_partial; /* The root is still growing, and has passed no schema. */
};

/* `root` was read from so many `bytes`. It empties `out`. */
ff_walk ff_walk_start(formfit_context *context, const formfit_adapter *adapter,
                      const ff_value *root, size_t bytes, ff_buffer *out);

/* A short value can stand for a long one, as `{}` does for a thousand nulls, so output counts too.
 */
FF_INLINE int64_t ff_steps_left(const ff_walk *walk) {
    return walk->steps - 2 * (int64_t)walk->out->length;
}

/* `status`; or, if the steps ran out, FORMFIT_UNDECIDED in place of the errors from `first_error`
 * on. */
formfit_status ff_walk_end(const ff_walk *walk, formfit_status status, size_t first_error);

/* Remembers each answer that took long, so that nested unions are not tried again and again.
 * False once the steps have run out. */
bool ff_test_once(ff_walk *walk, ff_shape_test *test, const ff_shape *shape, const ff_value *value);

/* The field that holds all other properties or items, or NULL. */
FF_INLINE const ff_field *ff_rest_field(const ff_parts *parts) {
    const ff_field *last = parts->field_count > 0 ? &parts->fields[parts->field_count - 1] : NULL;
    return last && last->role == FF_HOLDS_REST ? last : NULL;
}

/* The key's field and then the value's, for a list of pairs. */
FF_INLINE const ff_field *ff_pair_fields(const ff_shape *pairs) {
    return pairs->parts->rest.variants->shape->parts->fields;
}

/* Adds an error at `value`, a value or a key, and returns `status`. */
formfit_status ff_fail_at(ff_walk *walk, formfit_status status, const ff_value *value,
                          const char *format, ...) FF_PRINTF(4, 5);

/* For the errors from `first` on, which are about a text that the caller never saw. */
void ff_forget_offsets(formfit_context *context, size_t first);

#endif
