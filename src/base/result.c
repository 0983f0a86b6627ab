/* Builds the result of a call. */
#include "base/context.h"

FF_INLINE ff_text keep(formfit_context *context, ff_text text) {
    ff_text copy = text.data ? ff_arena_copy(&context->arena, text) : FF_NO_TEXT;
    context->out_of_memory |= text.data && !copy.data;
    context->result_used = true;
    return copy;
}

bool ff_wants_error(formfit_context *context) {
    if (context->result.error_count < context->limits.errors) {
        return true;
    }
    context->result.more_errors = true;
    return false;
}

void ff_add_error(formfit_context *context, formfit_error error) {
    if (!ff_wants_error(context)) {
        return;
    }
    size_t count = context->result.error_count;
    error.instance_location = keep(context, error.instance_location);
    error.keyword_location = keep(context, error.keyword_location);
    error.message = keep(context, error.message);
    if (!error.message.data ||
        !FF_RESERVE(&context->allocator, context->errors, context->error_capacity, count + 1)) {
        context->out_of_memory = true;
        return;
    }
    context->errors[count] = error;
    context->result.errors = context->errors;
    context->result.error_count++;
}

FF_INLINE void append_note(formfit_context *context, formfit_note **notes, size_t *capacity,
                           size_t *count, formfit_note note) {
    if (!FF_RESERVE(&context->allocator, *notes, *capacity, *count + 1)) {
        context->out_of_memory = true;
        return;
    }
    formfit_note *kept = &(*notes)[(*count)++];
    kept->kind = note.kind;
    kept->instance_location = keep(context, note.instance_location);
    kept->keyword_location = keep(context, note.keyword_location);
    kept->message = keep(context, note.message);
    kept->offset = note.offset;
}

void ff_add_repair(formfit_context *context, formfit_note repair) {
    append_note(context, &context->repairs, &context->repair_capacity,
                &context->result.repair_count, repair);
    context->result.repairs = context->repairs;
}

void ff_add_note(formfit_context *context, formfit_note note) {
    append_note(context, &context->notes, &context->note_capacity, &context->result.note_count,
                note);
    context->result.notes = context->notes;
}

void ff_set_value(formfit_context *context, ff_text json) {
    context->result.value = keep(context, json);
    context->out_of_memory |= !json.data;
}

formfit_status ff_fail(formfit_context *context, formfit_status status, const char *format, ...) {
    /* Not the context's buffer, which may hold an argument. */
    ff_buffer message = {.allocator = &context->allocator};
    va_list arguments;
    va_start(arguments, format);
    ff_put_format_list(&message, format, arguments);
    va_end(arguments);
    ff_add_error(context,
                 (formfit_error){.message = ff_buffer_text(&message), .offset = FORMFIT_NO_OFFSET});
    ff_buffer_free(&message);
    return status;
}

formfit_status ff_no_memory(formfit_context *context) {
    context->out_of_memory = true;
    return FORMFIT_NO_MEMORY;
}

formfit_status ff_finish_without_memory(formfit_context *context) {
    static const formfit_error error = {
        .message = {"out of memory", sizeof "out of memory" - 1},
        .offset = FORMFIT_NO_OFFSET,
    };
    context->result =
        (formfit_result){.status = FORMFIT_NO_MEMORY, .errors = &error, .error_count = 1};
    return ff_no_memory(context);
}

const formfit_result *formfit_last_result(const formfit_context *context) {
    return &context->result;
}
