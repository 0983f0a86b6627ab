/* Builds the result of a call. */
#include "base/context.h"

FF_INLINE ff_text keep(formfit_context *context, ff_text text) {
    ff_text copy = text.data ? ff_keep_text(context, text) : FF_NO_TEXT;
    context->result_used = true;
    return copy;
}

bool ff_wants_error(formfit_context *context) {
    /* One location can be as long as the input, so their bytes count too. */
    const size_t free_bytes = 16 << 20;
    const size_t bytes_for_each = 256;
    size_t count = context->result.error_count;
    size_t excess = count > 0 ? context->error_bytes - FF_MIN(context->error_bytes, free_bytes) : 0;
    if (FF_MAX(count, excess / bytes_for_each) < context->limits.errors) {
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
    context->error_bytes = (count > 0 ? context->error_bytes : 0) + error.instance_location.length +
                           error.keyword_location.length + error.message.length;
    ff_text instance_location = keep(context, error.instance_location);
    ff_text keyword_location = keep(context, error.keyword_location);
    ff_text message = keep(context, error.message);
    if (!message.data ||
        !FF_RESERVE(&context->allocator, context->errors, context->error_capacity, count + 1)) {
        context->out_of_memory = true;
        return;
    }
    /* Changed after it is copied: copying a struct whose fields were just written is slow. */
    formfit_error *added = &context->errors[count];
    *added = error;
    added->instance_location = instance_location;
    added->keyword_location = keyword_location;
    added->message = message;
    context->result.errors = context->errors;
    context->result.error_count++;
}

/* One location can be as long as the input, so a count alone would not bound the list. */
static bool has_room(const formfit_context *context, size_t listed) {
    const size_t bytes_for_each = 2048;
    return listed == 0 || (listed < context->limits.repairs &&
                           context->listed_bytes / bytes_for_each < context->limits.repairs);
}

bool ff_wants_repair(formfit_context *context) {
    bool wanted = has_room(context, context->result.repair_count);
    context->result.more_repairs += !wanted;
    return wanted;
}

bool ff_wants_note(formfit_context *context) {
    bool wanted = has_room(context, context->result.note_count);
    context->result.more_notes += !wanted;
    return wanted;
}

FF_INLINE void append_note(formfit_context *context, formfit_note **notes, size_t *capacity,
                           size_t *count, formfit_note note) {
    if (!FF_RESERVE(&context->allocator, *notes, *capacity, *count + 1)) {
        context->out_of_memory = true;
        return;
    }
    context->listed_bytes +=
        note.instance_location.length + note.keyword_location.length + note.message.length;
    (*notes)[(*count)++] = (formfit_note){
        .kind = note.kind,
        .instance_location = keep(context, note.instance_location),
        .keyword_location = keep(context, note.keyword_location),
        .message = keep(context, note.message),
        .offset = note.offset,
    };
}

void ff_list_repair(formfit_context *context, const formfit_note *repair) {
    append_note(context, &context->repairs, &context->repair_capacity,
                &context->result.repair_count, *repair);
    context->result.repairs = context->repairs;
}

void ff_add_note(formfit_context *context, formfit_note note) {
    if (ff_wants_note(context)) {
        append_note(context, &context->notes, &context->note_capacity, &context->result.note_count,
                    note);
        context->result.notes = context->notes;
    }
}

void ff_set_value(formfit_context *context, ff_text json) {
    context->result.value = keep(context, json);
    context->result_tape = NULL;
    context->result_json = NULL;
    context->out_of_memory |= !json.data;
}

static const char *remedy_for(const formfit_context *context, ff_cause cause) {
    if (!context->remedies) {
        return cause.setting;
    }
    for (const formfit_remedy *remedy = context->remedies; remedy->about; remedy++) {
        if ((cause.setting && strcmp(remedy->about, cause.setting) == 0) ||
            (cause.code && strcmp(remedy->about, cause.code) == 0)) {
            return remedy->text;
        }
    }
    return NULL;
}

void ff_put_remedy(ff_buffer *out, const formfit_context *context, ff_cause cause) {
    if (!context->remedies && cause.setting && cause.value.data) {
        ff_put_format(out, " (%s: %.*s)", cause.setting, FF_SHOW(cause.value));
        return;
    }
    const char *remedy = remedy_for(context, cause);
    if (!remedy) {
        return;
    }
    ff_put(out, " (");
    const char *gap = strstr(remedy, "{}");
    if (gap) {
        ff_put_bytes(out, remedy, (size_t)(gap - remedy));
        ff_put_text(out, cause.value.data ? cause.value : FF_TEXT("..."));
    }
    ff_put(out, gap ? gap + 2 : remedy);
    ff_put_char(out, ')');
}

void ff_add_error_for(formfit_context *context, ff_cause cause, formfit_error error) {
    if (!error.message.data) {
        ff_no_memory(context);
        return;
    }
    ff_buffer message = {.allocator = &context->allocator};
    ff_put_text(&message, error.message);
    ff_put_remedy(&message, context, cause);
    error.message = ff_buffer_text(&message);
    error.code = cause.code;
    error.setting = cause.setting;
    ff_add_error(context, error);
    ff_buffer_free(&message);
}

FF_PRINTF(3, 0)
static void add_message(formfit_context *context, ff_cause cause, const char *format,
                        va_list arguments) {
    /* Not the context's buffer, which may hold an argument. */
    ff_buffer message = {.allocator = &context->allocator};
    ff_put_format_list(&message, format, arguments);
    ff_add_error_for(
        context, cause,
        (formfit_error){.message = ff_buffer_text(&message), .offset = FORMFIT_NO_OFFSET});
    ff_buffer_free(&message);
}

formfit_status ff_fail(formfit_context *context, formfit_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(context, (ff_cause){0}, format, arguments);
    va_end(arguments);
    return status;
}

formfit_status ff_fail_for(formfit_context *context, formfit_status status, ff_cause cause,
                           const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(context, cause, format, arguments);
    va_end(arguments);
    return status;
}

formfit_status ff_no_memory(formfit_context *context) {
    context->out_of_memory = true;
    return FORMFIT_NO_MEMORY;
}

static formfit_status finish_without_memory(formfit_context *context) {
    static const formfit_error error = {
        .message = {"out of memory", sizeof "out of memory" - 1},
        .offset = FORMFIT_NO_OFFSET,
        .code = "no_memory",
    };
    context->result =
        (formfit_result){.status = FORMFIT_NO_MEMORY, .errors = &error, .error_count = 1};
    return ff_no_memory(context);
}

void ff_give_codes(formfit_context *context, size_t first, formfit_status status) {
    for (size_t i = first; i < context->result.error_count; i++) {
        formfit_error *error = &context->errors[i];
        if (!error->code) {
            error->code = error->keyword ? error->keyword : formfit_status_name(status);
        }
    }
}

formfit_status ff_finish_slowly(formfit_context *context, formfit_status status) {
    if (context->out_of_memory || status == FORMFIT_NO_MEMORY) {
        return finish_without_memory(context);
    }
    ff_give_codes(context, 0, status);
    return context->result.status = status;
}

const formfit_result *formfit_last_result(const formfit_context *context) {
    return &context->result;
}

formfit_error *formfit_edit_errors(formfit_context *context) {
    /* The error for a lack of memory is a constant, which cannot be edited. */
    return context->result.status == FORMFIT_NO_MEMORY ? NULL : context->errors;
}

formfit_status formfit_fail(formfit_context *context, formfit_status status,
                            const formfit_error *error) {
    ff_begin(context);
    if (error) {
        ff_add_error_for(context, FF_CAUSE(error->code, error->setting), *error);
    }
    return ff_finish(context, status);
}
