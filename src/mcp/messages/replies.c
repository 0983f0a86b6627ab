#include "mcp/messages/replies.h"

#include "base/quote.h"

static void put_reply_start(ff_buffer *out, ff_text id) {
    ff_write_comma(out);
    ff_put(out, "{\"jsonrpc\":\"2.0\",\"id\":");
    ff_put_text(out, id.data ? id : FF_TEXT("null"));
}

void ff_put_result_start(ff_buffer *out, ff_text id) {
    put_reply_start(out, id);
    ff_put(out, ",\"result\":{");
}

void ff_put_rpc_error(ff_buffer *out, ff_text id, int code, ff_text message) {
    put_reply_start(out, id);
    ff_put_format(out, ",\"error\":{\"code\":%d,\"message\":", code);
    ff_write_string(out, message);
    ff_put(out, "}}");
}

void ff_put_text_block(ff_buffer *out, ff_text text) {
    ff_write_comma(out);
    ff_put(out, "{\"type\":\"text\",\"text\":");
    ff_write_string(out, text);
    ff_put_char(out, '}');
}

void ff_put_tool_error(ff_buffer *out, ff_text text) {
    ff_write_comma(out);
    ff_put(out, "\"isError\":true,\"content\":[");
    ff_put_text_block(out, text);
    ff_put_char(out, ']');
}

ff_text ff_word_errors(formfit_guard *guard, const char *before, ff_text name, const char *after) {
    ff_buffer *out = &guard->wording;
    ff_buffer_clear(out);
    ff_put(out, before);
    ff_put_text(out, name);
    ff_put(out, after);
    ff_put_text(out, formfit_feedback(guard->context));
    guard->failed |= guard->context->buffer.failed;
    out->length -= out->length > 0 && out->data[out->length - 1] == '\n';
    return ff_guard_text(guard, out);
}
