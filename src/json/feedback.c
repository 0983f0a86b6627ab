#include "json/feedback.h"

#include "base/context.h"

/* A key may hold a newline, which must not start a line of its own. */
static void put_on_one_line(ff_buffer *out, ff_text text) {
    size_t start = 0;
    for (size_t i = 0; i < text.length; i++) {
        if ((unsigned char)text.data[i] < ' ') {
            ff_put_bytes(out, text.data + start, i - start);
            ff_put_format(out, "\\u%04x", (unsigned)text.data[i]);
            start = i + 1;
        }
    }
    ff_put_text(out, ff_text_from(text, start));
}

/* Words the location in the instance, or else that in the schema. False if both are absent. */
static bool put_location(ff_buffer *out, ff_text instance, ff_text keyword, formfit_role role) {
    static const char *const roots[] = {
        [FORMFIT_ROLE_NONE] = "(root)",
        [FORMFIT_ROLE_INPUT] = "(arguments)",
        [FORMFIT_ROLE_OUTPUT] = "(output)",
    };
    if (instance.data) {
        put_on_one_line(out, instance.length > 0 ? instance : ff_text_of(roots[role]));
    } else if (keyword.data) {
        /* A place in another document is a whole URI already. */
        ff_put(out, keyword.length == 0 || keyword.data[0] == '/' ? "#" : "");
        put_on_one_line(out, keyword);
    }
    return instance.data || keyword.data;
}

formfit_text formfit_location(formfit_context *context, formfit_text instance_location,
                              formfit_text keyword_location) {
    ff_buffer_clear(&context->buffer);
    return put_location(&context->buffer, instance_location, keyword_location, context->role)
               ? ff_buffer_text(&context->buffer)
               : FF_NO_TEXT;
}

static void put_place(ff_buffer *out, const formfit_error *error, formfit_role role) {
    if (put_location(out, error->instance_location, error->keyword_location, role)) {
        ff_put(out, ": ");
    } else if (error->line > 0) {
        ff_put_format(out, "line %zu, column %zu: ", error->line, error->column);
    }
}

void ff_put_feedback(ff_buffer *out, const formfit_error *errors, size_t count, formfit_role role) {
    for (size_t i = 0; i < count; i++) {
        put_place(out, &errors[i], role);
        put_on_one_line(out, errors[i].message);
        ff_put_char(out, '\n');
    }
}

formfit_text formfit_feedback(formfit_context *context) {
    const formfit_result *result = &context->result;
    ff_buffer *out = &context->buffer;
    ff_buffer_clear(out);
    ff_put_feedback(out, result->errors, result->error_count, context->role);
    ff_put(out, result->more_errors ? "(and more errors)\n" : "");
    ff_text text = ff_buffer_text(out);
    return text.data ? text : FF_TEXT("out of memory\n");
}
