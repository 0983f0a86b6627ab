/* What the compiler says about a schema. */
#include "schema/compiler/compiler.h"
#include "json/pointer.h"
#include "json/writer.h"

/* A location can be as long as the schema. */
enum {
    MOST_REPORT_BYTES = 8 << 20
};

FF_PRINTF(7, 0)
static void report(ff_compiler *c, ff_cause cause, const ff_site *site, const ff_value *at,
                   const char *note_kind, bool is_fault, const char *format, va_list arguments) {
    formfit_context *context = c->context;
    bool has_room =
        is_fault ? ff_wants_error(context) : context->result.note_count < context->limits.errors;
    if (context->arena.total > MOST_REPORT_BYTES &&
        (!is_fault || context->result.error_count > 0)) {
        context->result.more_errors |= is_fault;
        return;
    }
    if (!has_room) {
        return;
    }
    const ff_schema_file *source = site->source;
    ff_buffer location = {.allocator = &context->allocator};
    ff_buffer message = {.allocator = &context->allocator};
    if (source->uri.data) {
        ff_put_text(&location, source->uri);
        ff_put_char(&location, '#');
    }
    c->bookmarks = c->bookmarks ? c->bookmarks : ff_needed(c, FF_NEW(&c->scratch, ff_bookmarks));
    if (c->bookmarks) {
        ff_put_next_pointer_to(&location, c->bookmarks, source->root, at);
    }
    ff_put_format_list(&message, format, arguments);
    ff_put_remedy(&message, context, cause);
    formfit_error error = {
        .keyword_location = ff_buffer_text(&location),
        .message = ff_buffer_text(&message),
        .code = cause.code,
        .setting = cause.setting,
        .offset = source->uri.data
                      ? FORMFIT_NO_OFFSET
                      : (size_t)(at->text - source->text) - (ff_kind_of(at) == FF_STRING),
    };
    if (location.failed || message.failed) {
        ff_halt(c, FORMFIT_NO_MEMORY);
    } else if (is_fault) {
        ff_add_error(context, error);
    } else {
        ff_add_note(context, (formfit_note){.kind = note_kind,
                                            .keyword_location = error.keyword_location,
                                            .message = error.message,
                                            .offset = error.offset});
    }
    ff_buffer_free(&location);
    ff_buffer_free(&message);
}

void ff_schema_fault_for(ff_compiler *c, ff_cause cause, const ff_site *site, const ff_value *at,
                         const char *format, ...) {
    if (c->mode == FF_COMPILE_SALVAGE || c->halted) {
        return;
    }
    c->status = c->is_in_unused ? c->status : FORMFIT_BAD_SCHEMA;
    va_list arguments;
    va_start(arguments, format);
    report(c, cause, site, at, "unused_fault", !c->is_in_unused, format, arguments);
    va_end(arguments);
    c->halted |= c->context->result.more_errors;
}

void ff_remark(ff_compiler *c, const ff_site *site, const ff_value *at, const char *format, ...) {
    if (c->mode != FF_COMPILE_THOROUGH || c->halted) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    report(c, (ff_cause){0}, site, at, "harmless_fault", false, format, arguments);
    va_end(arguments);
}

const char *ff_quote(ff_compiler *c, const ff_value *value) {
    ff_buffer *buffer = &c->context->buffer;
    ff_buffer_clear(buffer);
    ff_write_excerpt(buffer, value, c->context->limits.quoted_chars);
    const char *text = ff_needed(c, (void *)ff_buffer_text(buffer).data);
    return text ? text : "";
}

void ff_expected(ff_compiler *c, const ff_site *site, const ff_value *at, const char *expected) {
    ff_schema_fault(c, site, at, "must be %s, got %s", expected, ff_quote(c, at));
}
