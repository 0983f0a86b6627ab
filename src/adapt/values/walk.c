#include "adapt/values/walk.h"

#include "json/places.h"

enum {
    BASE_STEPS = 32000000,
    STEPS_FOR_EACH_BYTE = 16,
    TEST_STEPS = 4,
    REMEMBERING_STEPS = 128 /* So that the steps bound the memory too */
};

ff_walk ff_walk_start(formfit_context *context, const formfit_adapter *adapter,
                      const ff_value *root, size_t bytes, ff_buffer *out) {
    int64_t steps = BASE_STEPS / (int64_t)FF_MAX(context->budget_shares, 1) +
                    STEPS_FOR_EACH_BYTE * (int64_t)bytes;
    int64_t multiple = (int64_t)FF_MIN(context->limits.work, 1000000);
    ff_buffer_clear(out);
    return (ff_walk){.context = context,
                     .adapter = adapter,
                     .root = root,
                     .out = out,
                     .tested.arena = &context->arena,
                     .steps = steps * multiple};
}

formfit_status ff_walk_end(const ff_walk *walk, formfit_status status, size_t first_error) {
    formfit_context *context = walk->context;
    if (walk->out->failed || context->out_of_memory) {
        return ff_no_memory(context);
    }
    if (ff_steps_left(walk) >= 0) {
        return status;
    }
    context->result.error_count = first_error;
    return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("too_much_work", "limits.work"),
                       "mapping the value between its two shapes needs more than the work budget "
                       "allows; raise the limit from %zu",
                       context->limits.work);
}

bool ff_test_once(ff_walk *walk, ff_shape_test *test, const ff_shape *shape,
                  const ff_value *value) {
    int64_t before = walk->steps;
    walk->steps -=
        TEST_STEPS + (ff_is_enum(shape) ? (ff_after(value) - value) + value->length / 16 : 0);
    if (walk->steps < 0) {
        return false;
    }
    if (!ff_is(value, FF_CONTAINERS) || !shape->parts) {
        return test(walk, shape, value);
    }
    const void *pair[] = {shape, value};
    const void *known = ff_map_get(&walk->tested, (ff_text){(const char *)pair, sizeof pair});
    if (known) {
        return known == shape;
    }
    bool suits = !walk->context->out_of_memory && test(walk, shape, value);
    if (before - walk->steps < REMEMBERING_STEPS) {
        return suits;
    }
    walk->steps -= REMEMBERING_STEPS;
    ff_text key = ff_arena_copy(walk->tested.arena, (ff_text){(const char *)pair, sizeof pair});
    walk->context->out_of_memory |=
        !key.data || !ff_map_set(&walk->tested, key, suits ? (const void *)shape : walk);
    return suits;
}

formfit_status ff_fail_at(ff_walk *walk, formfit_status status, const ff_value *value,
                          const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ff_add_error_at(walk->context, walk->root, value, format, arguments);
    va_end(arguments);
    return walk->context->out_of_memory ? FORMFIT_NO_MEMORY : status;
}

void ff_forget_offsets(formfit_context *context, size_t first) {
    for (size_t i = first; i < context->result.error_count; i++) {
        context->errors[i].offset = FORMFIT_NO_OFFSET;
        context->errors[i].line = 0;
        context->errors[i].column = 0;
    }
}
