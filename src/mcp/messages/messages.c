#include "mcp/messages/messages.h"

#include "base/quote.h"
#include "json/syntax_error.h"

/* One tool's schema that is too deep must not hide the rest of a list, nor deep arguments the id to
 * answer. The reader spends no stack on depth, and nothing walks this document recursively. */
bool ff_read_line(formfit_guard *guard, ff_text line) {
    formfit_limits limits = guard->context->limits;
    limits.document_bytes = limits.reply_bytes + 1;
    guard->line = line;
    ff_syntax syntax = ff_read(&guard->document, line, &limits);
    guard->irregular = syntax != FF_SYNTAX_OK;
    if (syntax == FF_SYNTAX_TOO_DEEP) {
        limits.depth = SIZE_MAX;
        syntax = ff_read(&guard->document, line, &limits);
    }
    guard->failed |= syntax == FF_SYNTAX_NO_MEMORY;
    return syntax == FF_SYNTAX_OK || syntax == FF_SYNTAX_REPEATED_KEY;
}

bool ff_line_is_spent(formfit_guard *guard) {
    const double seconds_for_each_byte = 5e-7;
    const double bytes_for_each_part = 256;
    const double answer_bytes_for_each_byte = 8;
    double bytes =
        (double)FF_MAX(guard->line.length, 1 << 20) * (double)guard->context->limits.work;
    double now = ff_now();
    if (guard->line_parts++ == 0) {
        guard->line_deadline = now + bytes * seconds_for_each_byte;
    }
    return now > guard->line_deadline || (double)guard->line_parts > bytes / bytes_for_each_part ||
           (double)guard->answers.length > bytes * answer_bytes_for_each_byte;
}

formfit_status ff_report_spent_line(formfit_guard *guard, const char *advice) {
    return ff_fail_for(guard->context, FORMFIT_UNDECIDED, FF_CAUSE("too_much_work", "limits.work"),
                       "the %s needs more than the work budget allows; %sraise the limit",
                       ff_line_is_batch(guard) ? "batch" : "list", advice);
}

formfit_status ff_survive_no_memory(formfit_guard *guard, formfit_status status) {
    if (status != FORMFIT_NO_MEMORY && !guard->context->out_of_memory) {
        return status;
    }
    ff_begin(guard->context);
    return ff_fail_for(guard->context, FORMFIT_UNDECIDED, FF_CAUSE("no_memory", NULL),
                       "out of memory");
}

ff_text ff_spelling(const formfit_guard *guard, const ff_value *value) {
    return value ? ff_source_of(&guard->document, guard->line, value) : FF_NO_TEXT;
}

const ff_value *ff_read_part(formfit_guard *guard, ff_text json) {
    ff_syntax syntax = ff_read(&guard->part, json, &guard->context->limits);
    guard->failed |= syntax == FF_SYNTAX_NO_MEMORY;
    return syntax == FF_SYNTAX_OK ? guard->part.root : NULL;
}

typedef ff_fate handler(formfit_guard *guard, const ff_value *message);

static ff_fate handle_batch(formfit_guard *guard, const ff_value *batch, handler *handle) {
    ff_buffer *out = &guard->rewritten;
    bool changed = false;
    ff_put_char(out, '[');
    FF_EACH_ITEM(message, batch) {
        size_t before = out->length;
        ff_write_comma(out);
        ff_fate fate = handle(guard, message);
        if (fate == FF_PASS) {
            ff_put_text(out, ff_spelling(guard, message));
        } else if (fate == FF_STOPPED) {
            out->length = before;
        }
        changed |= fate != FF_PASS;
    }
    ff_put_char(out, ']');
    if (!changed) {
        return FF_PASS;
    }
    return out->length > 2 ? FF_REWRITTEN : FF_STOPPED;
}

void ff_relay_line(formfit_guard *guard, formfit_side to, handler *handle) {
    const ff_value *root = guard->document.root;
    bool is_batch = ff_line_is_batch(guard);
    ff_buffer_clear(&guard->rewritten);
    ff_buffer_clear(&guard->answers);
    ff_put(&guard->answers, is_batch ? "[" : "");
    ff_fate fate = is_batch ? handle_batch(guard, root, handle) : handle(guard, root);
    guard->failed |= guard->answers.failed;
    if (fate == FF_PASS) {
        ff_guard_send(guard, to, guard->line);
    } else if (fate == FF_REWRITTEN) {
        ff_put_char(&guard->rewritten, '\n');
        ff_guard_send(guard, to, ff_guard_text(guard, &guard->rewritten));
    }
    if (guard->answers.length > (size_t)is_batch) {
        ff_put(&guard->answers, is_batch ? "]\n" : "\n");
        ff_guard_send(guard, FORMFIT_CLIENT, ff_guard_text(guard, &guard->answers));
    }
}

ff_fate ff_splice_message(formfit_guard *guard, const ff_value *message, ff_text old,
                          ff_text replacement) {
    ff_text whole = ff_source_of(&guard->document, guard->line, message);
    size_t start = (size_t)(old.data - whole.data);
    ff_put_bytes(&guard->rewritten, whole.data, start);
    ff_put_text(&guard->rewritten, replacement);
    ff_put_text(&guard->rewritten, ff_text_from(whole, start + old.length));
    return FF_REWRITTEN;
}

const ff_value *ff_modern_meta(const ff_value *request) {
    const ff_value *meta = ff_get(ff_get(request, "params"), "_meta");
    return ff_get(meta, FF_META_PREFIX "protocolVersion") ? meta : NULL;
}

formfit_status ff_value_to_judge(formfit_guard *guard, const ff_value **value,
                                 const ff_document **document) {
    *document = &guard->document;
    if (*value && !guard->irregular) {
        return FORMFIT_VALID;
    }
    ff_text json = *value ? ff_spelling(guard, *value) : FF_TEXT("{}");
    *document = &guard->part;
    *value = ff_read_part(guard, json);
    return *value ? FORMFIT_VALID : ff_report_syntax(guard->context, &guard->part, json);
}

/* Equal as far as a NUL and but for case, where the long s counts as an s. */
static bool folds_to(ff_text key, const char *name) {
    size_t at = 0;
    for (; at < key.length && *name; name++) {
        if (ff_lower(key.data[at]) == ff_lower(*name)) {
            at++;
        } else if (*name == 's' && ff_text_starts(ff_text_from(key, at), "\xC5\xBF")) {
            at += 2;
        } else {
            return false;
        }
    }
    return (at == key.length || key.data[at] == '\0') && !*name;
}

bool ff_has_two_readings(const ff_value *object, const char *const *names) {
    if (!ff_is(object, FF_OBJECTS)) {
        return false;
    }
    unsigned seen = 0;
    FF_EACH_MEMBER(key, object) {
        for (unsigned i = 0; names[i]; i++) {
            if (!folds_to(ff_value_text(key), names[i])) {
                continue;
            }
            if (seen >> i & 1 || !ff_text_is(ff_value_text(key), names[i])) {
                return true;
            }
            seen |= 1U << i;
        }
    }
    return false;
}

const ff_value *ff_skimmed_id(formfit_guard *guard, const ff_skim *skim, ff_text *json) {
    *json = (ff_text){skim->id, skim->id_length};
    const ff_value *id = ff_read_part(guard, *json);
    if (ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return id;
    }
    *json = FF_NO_TEXT;
    return NULL;
}
