#include "json/record.h"

#include "base/context.h"
#include "json/writer.h"

static void write_error(ff_buffer *out, const formfit_error *error) {
    ff_write_comma(out);
    ff_put_char(out, '{');
    ff_write_text_member(out, "instanceLocation", error->instance_location);
    ff_write_text_member(out, "keywordLocation", error->keyword_location);
    ff_write_text_member(out, "keyword", error->keyword ? ff_text_of(error->keyword) : FF_NO_TEXT);
    ff_write_text_member(out, "message", error->message);
    ff_write_text_member(out, "code", error->code ? ff_text_of(error->code) : FF_NO_TEXT);
    ff_write_text_member(out, "setting", error->setting ? ff_text_of(error->setting) : FF_NO_TEXT);
    if (error->line > 0) {
        ff_write_count_member(out, "line", error->line);
        ff_write_count_member(out, "column", error->column);
    }
    ff_put_char(out, '}');
}

static void write_errors(ff_buffer *out, const formfit_error *errors, size_t count) {
    ff_put_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        write_error(out, &errors[i]);
    }
    ff_put_char(out, ']');
}

static void write_notes(ff_buffer *out, const formfit_note *notes, size_t count) {
    ff_put_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        ff_write_comma(out);
        ff_put_char(out, '{');
        ff_write_text_member(out, "kind", ff_text_of(notes[i].kind));
        ff_write_text_member(out, "instanceLocation", notes[i].instance_location);
        ff_write_text_member(out, "keywordLocation", notes[i].keyword_location);
        if (notes[i].offset != FORMFIT_NO_OFFSET) {
            ff_write_count_member(out, "offset", notes[i].offset);
        }
        ff_write_text_member(out, "message", notes[i].message);
        ff_put_char(out, '}');
    }
    ff_put_char(out, ']');
}

void ff_write_findings(ff_buffer *out, const formfit_result *result) {
    if (result->repair_count > 0) {
        ff_put(out, ",\"repairs\":");
        write_notes(out, result->repairs, result->repair_count);
    }
    if (result->more_repairs > 0) {
        ff_write_count_member(out, "moreRepairs", result->more_repairs);
    }
    if (result->note_count > 0) {
        ff_put(out, ",\"notes\":");
        write_notes(out, result->notes, result->note_count);
    }
    if (result->more_notes > 0) {
        ff_write_count_member(out, "moreNotes", result->more_notes);
    }
    if (result->error_count > 0) {
        ff_put(out, ",\"errors\":");
        write_errors(out, result->errors, result->error_count);
    }
    ff_put(out, result->more_errors ? ",\"moreErrors\":true" : "");
}

formfit_text formfit_record(formfit_context *context, const char *members) {
    const formfit_result *result = &context->result;
    ff_buffer *out = &context->buffer;
    ff_buffer_clear(out);
    ff_put(out, "{\"status\":\"");
    ff_put(out, formfit_status_name(result->status));
    ff_put_char(out, '"');
    if (members && *members) {
        ff_put_char(out, ',');
        ff_put(out, members);
    }
    if (result->value.data) {
        ff_put(out, ",\"value\":");
        ff_write_compacted(out, result->value);
    }
    ff_write_findings(out, result);
    ff_put_char(out, '}');
    return ff_buffer_text(out);
}
