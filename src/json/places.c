#include "json/places.h"

#include "base/sort.h"
#include "json/pointer.h"

static bool is_earlier_error(const void *a, const void *b) {
    return ((const formfit_error *)a)->offset < ((const formfit_error *)b)->offset;
}

static bool is_earlier_note(const void *a, const void *b) {
    return ((const formfit_note *)a)->offset < ((const formfit_note *)b)->offset;
}

void ff_sort_errors(formfit_context *context, size_t first) {
    if (context->result.error_count > first + 1) {
        context->out_of_memory |=
            !ff_merge_sort(context->errors + first, context->result.error_count - first,
                           sizeof(formfit_error), is_earlier_error, &context->allocator);
    }
}

void ff_sort_notes(formfit_context *context) {
    context->out_of_memory |=
        !ff_merge_sort(context->notes, context->result.note_count, sizeof(formfit_note),
                       is_earlier_note, &context->allocator);
}

void ff_add_error_at(formfit_context *context, const ff_value *root, const ff_value *value,
                     const char *format, va_list arguments) {
    if (!ff_wants_error(context)) {
        return;
    }
    ff_buffer *text = &context->buffer;
    ff_buffer_clear(text);
    ff_put_pointer_to(text, root, value);
    size_t length = text->length;
    ff_put_format_list(text, format, arguments);
    ff_text both = ff_buffer_text(text);
    ff_add_error(context, (formfit_error){.instance_location = {both.data, length},
                                          .message = both.data ? ff_text_from(both, length) : both,
                                          .offset = FORMFIT_NO_OFFSET});
}

void ff_set_lines(formfit_context *context, ff_text text, bool is_ascii) {
    size_t at = text.length - ff_skip_mark(text).length;
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < context->result.error_count && !context->out_of_memory; i++) {
        formfit_error *error = &context->errors[i];
        if (error->offset < at || error->offset > text.length) {
            continue;
        }
        ff_text passed = {text.data + at, error->offset - at};
        for (const char *end; (end = memchr(passed.data, '\n', passed.length)); line++) {
            passed = ff_text_from(passed, (size_t)(end + 1 - passed.data));
            column = 1;
        }
        column += is_ascii ? passed.length : ff_utf8_count(passed);
        at = error->offset;
        error->line = line;
        error->column = column;
    }
}
