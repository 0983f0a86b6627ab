#include "mcp/events.h"

#include "json/record.h"
#include "json/writer.h"

enum {
    MOST_LOGGED = 5,
    MOST_LOGGED_CHARACTERS = 200
};

static void put_event(formfit_guard *guard, ff_buffer *out, const ff_decision *decision) {
    formfit_result result = guard->context->result;
    result.note_count = result.more_notes = 0;
    ff_put_char(out, '{');
    ff_write_text_member(out, "event", ff_text_of(decision->event));
    ff_write_text_member(out, "tool", decision->tool);
    if (decision->id.data) {
        ff_put(out, ",\"id\":");
        ff_write_compacted(out, decision->id);
    }
    ff_write_text_member(out, "decision", ff_text_of(decision->decision));
    ff_put(out, guard->options.warn ? ",\"enforced\":false" : "");
    ff_write_text_member(out, "status", ff_text_of(formfit_status_name(decision->status)));
    ff_write_findings(out, &result);
    ff_put_char(out, '}');
}

static void put_short(ff_buffer *out, ff_text text) {
    ff_text start = ff_utf8_prefix(text, MOST_LOGGED_CHARACTERS);
    ff_put_text(out, start);
    ff_put(out, start.length < text.length ? "..." : "");
}

static void put_finding(ff_buffer *out, size_t index, const char *kind, const formfit_note *where) {
    if (index >= MOST_LOGGED) {
        ff_put(out, index == MOST_LOGGED ? "; and more" : "");
        return;
    }
    ff_put(out, index == 0 ? ": " : "; ");
    size_t start = out->length;
    ff_put(out, kind ? kind : "");
    if (where->instance_location.data || where->keyword_location.data) {
        ff_put(out, kind ? " at " : "at ");
        ff_put(out, where->instance_location.data ? "" : "#");
        ff_put(out,
               where->instance_location.data && !where->instance_location.length ? "the root" : "");
        put_short(out, where->instance_location.data ? where->instance_location
                                                     : where->keyword_location);
    }
    if (where->message.data) {
        ff_put(out, out->length > start ? ", " : "");
        put_short(out, where->message);
    }
}

static void put_log_line(formfit_guard *guard, ff_buffer *out, const ff_decision *decision) {
    const formfit_result *result = &guard->context->result;
    if (decision->tool.data) {
        put_short(out, decision->tool);
        ff_put(out, ": ");
    }
    ff_put(out, guard->options.warn && decision->changes ? "would have " : "");
    ff_put(out, decision->summary);
    size_t count = 0;
    for (size_t i = 0; i < result->repair_count; i++) {
        put_finding(out, count++, result->repairs[i].kind, &result->repairs[i]);
    }
    for (size_t i = 0; i < result->error_count; i++) {
        const formfit_error *error = &result->errors[i];
        bool says_nothing = !error->keyword && !error->message.data;
        put_finding(out, count++,
                    says_nothing ? formfit_status_name(decision->status) : error->keyword,
                    &(formfit_note){.instance_location = error->instance_location,
                                    .keyword_location = error->keyword_location,
                                    .message = error->message});
    }
}

static void remove_messages(formfit_context *context) {
    for (size_t i = 0; i < context->result.error_count; i++) {
        context->errors[i].message = FF_NO_TEXT;
    }
    for (size_t i = 0; i < context->result.repair_count; i++) {
        context->repairs[i].message = FF_NO_TEXT;
    }
}

static void tell(formfit_guard *guard, const ff_decision *decision,
                 void (*put)(formfit_guard *, ff_buffer *, const ff_decision *),
                 void (*listen)(void *, formfit_text)) {
    ff_buffer_clear(&guard->record);
    put(guard, &guard->record, decision);
    ff_text text = ff_guard_text(guard, &guard->record);
    if (!guard->failed) {
        listen(guard->options.listener.user, text);
    }
}

void ff_report_decision(formfit_guard *guard, ff_decision decision) {
    const formfit_guard_listener *listener = &guard->options.listener;
    if (!ff_guard_sound(guard)) {
        return;
    }
    ff_give_codes(guard->context, 0, decision.status);
    /* An undecided verdict's message only names a limit. */
    if (!guard->options.log_values && !decision.quotes_no_value &&
        decision.status != FORMFIT_UNDECIDED) {
        remove_messages(guard->context);
    }
    if (listener->event) {
        tell(guard, &decision, put_event, listener->event);
    }
    if (listener->log && decision.summary) {
        tell(guard, &decision, put_log_line, listener->log);
    }
    ff_guard_begin(guard);
}
