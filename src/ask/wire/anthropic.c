/* Anthropic Messages. */
#include "ask/wire/wire.h"

static void put_path(ff_buffer *url, const ff_query *query) {
    (void)query;
    ff_put_path_once(url, ff_url_ends(url, "/v1") ? "/messages" : "/v1/messages");
}

static void write_part(ff_buffer *out, const ff_turn *turn, const ff_part *part) {
    (void)turn;
    if (!part->attachment) {
        ff_write_shape(out, "{'type':'text','text':$}", part->text);
        return;
    }
    ff_write_shape(out, "{'type':$,'source':{'type':'base64','media_type':$,'data':",
                   ff_text_of(ff_is_image(part->attachment) ? "image" : "document"),
                   ff_text_of(part->attachment->media_type));
    ff_write_base64(out, part->attachment);
    ff_put(out, "}}");
}

static void write_body(ff_buffer *out, const ff_query *query) {
    ff_write_usual_members(out, query);
    if (query->conversation->system.part_count > 0) {
        ff_write_shape(out, "'system':");
        ff_write_content(out, &query->conversation->system, write_part);
        ff_put_char(out, ',');
    }
    ff_write_shape(out, "'messages':");
    ff_write_messages(out, query->conversation, false, write_part);
    if (query->mode == FORMFIT_MODE_NATIVE) {
        ff_write_shape(out, ",'output_config':{'format':{'type':'json_schema','schema':@}}",
                       query->schema);
    } else if (query->mode == FORMFIT_MODE_TOOL) {
        ff_write_shape(out,
                       ",'tools':[{'name':'" FF_TOOL_NAME "','description':$,'strict':true,"
                       "'input_schema':@}],'tool_choice':{'type':'tool','name':'" FF_TOOL_NAME "',"
                       "'disable_parallel_tool_use':true}",
                       FF_TEXT(FF_TOOL_DESCRIPTION), query->schema);
    }
}

static bool write_follow_up(ff_buffer *out, const ff_follow_up *follow_up) {
    const ff_tool_call *call = follow_up->call;
    const ff_reply *reply = follow_up->reply;
    if (call ? call->id.length == 0 : reply->kept.length == 0) {
        return false;
    }
    ff_write_shape(out, "{'role':'assistant','content':[@", ff_held(&reply->kept));
    ff_text text = call ? ff_held(&reply->text) : follow_up->content;
    if (!ff_is_blank(text)) {
        ff_write_comma(out);
        ff_write_shape(out, "{'type':'text','text':$}", text);
    }
    if (!call) {
        ff_write_shape(out, "]},{'role':'user','content':$}", follow_up->feedback);
        return true;
    }
    ff_write_comma(out);
    ff_write_shape(out,
                   "{'type':'tool_use','id':$,'name':'" FF_TOOL_NAME "','input':@}]},"
                   "{'role':'user','content':"
                   "[{'type':'tool_result','tool_use_id':$,'is_error':true,'content':$}]}",
                   ff_held(&call->id), follow_up->content, ff_held(&call->id), follow_up->feedback);
    return true;
}

static void open_block(ff_reply *reply, const ff_value *block, uint64_t index) {
    const ff_value *type = ff_get(block, "type");
    const ff_value *input = ff_get(block, "input");
    if (ff_string_is(type, "text")) {
        ff_put_piece(&reply->text, ff_get(block, "text"));
    } else if (ff_string_is(type, "tool_use")) {
        ff_tool_call *call =
            ff_reply_open_call(reply, index, ff_get(block, "id"), ff_get(block, "name"));
        /* In a stream an empty object stands in for the pieces to come. */
        bool empty = ff_is(input, FF_OBJECTS) && ff_after(input) == input + 1;
        ff_put_piece(&call->arguments, empty ? NULL : input);
    } else if (ff_string_is(type, "thinking")) {
        ff_put_piece(&reply->thought, ff_get(block, "thinking"));
        ff_put_piece(&reply->signature, ff_get(block, "signature"));
    } else if (ff_string_is(type, "redacted_thinking")) {
        ff_write_comma(&reply->kept);
        ff_write_value(&reply->kept, block);
    }
}

static void close_block(ff_reply *reply) {
    if (reply->signature.length > 0) {
        ff_write_comma(&reply->kept);
        ff_write_shape(&reply->kept, "{'type':'thinking','thinking':$,'signature':$}",
                       ff_held(&reply->thought), ff_held(&reply->signature));
    }
    reply->thought.length = reply->signature.length = 0;
}

static void read_delta(ff_reply *reply, const ff_value *delta, uint64_t index) {
    ff_put_piece(&reply->text, ff_get(delta, "text"));
    ff_put_piece(&reply->thought, ff_get(delta, "thinking"));
    ff_put_piece(&reply->signature, ff_get(delta, "signature"));
    ff_tool_call *call = ff_reply_call_at(reply, index);
    if (call) {
        ff_put_piece(&call->arguments, ff_get(delta, "partial_json"));
    }
}

/* Each count is a running total, and an event may leave out any of them. */
static void read_usage(ff_reply *reply, const ff_value *usage) {
    uint64_t *cached = reply->cached_input;
    uint64_t fresh = reply->usage.input - cached[0] - cached[1];
    cached[0] = ff_count_or(ff_get(usage, "cache_read_input_tokens"), cached[0]);
    cached[1] = ff_count_or(ff_get(usage, "cache_creation_input_tokens"), cached[1]);
    reply->usage.input = ff_count_or(ff_get(usage, "input_tokens"), fresh) + cached[0] + cached[1];
    reply->usage.output = ff_count_or(ff_get(usage, "output_tokens"), reply->usage.output);
}

static void read_reason(ff_reply *reply, const ff_value *message) {
    static const ff_stop_name stops[] = {
        {"max_tokens", FF_STOP_LENGTH}, {"model_context_window_exceeded", FF_STOP_LENGTH},
        {"refusal", FF_STOP_REFUSED},   {"schema_enforcement_failed", FF_STOP_UNENFORCED},
        {"pause_turn", FF_STOP_BROKEN}, {0},
    };
    ff_stop stop = ff_read_stop(reply, ff_get(message, "stop_reason"), stops);
    reply->announced = FF_MAX(reply->announced, stop);
    if (stop == FF_STOP_REFUSED) {
        ff_put_piece(&reply->refusal, ff_get(ff_get(message, "stop_details"), "explanation"));
    }
}

static void read_event(ff_reply *reply, const ff_value *event) {
    const ff_value *type = ff_get(event, "type");
    uint64_t index = ff_count_or(ff_get(event, "index"), 0);
    if (ff_string_is(type, "content_block_delta")) {
        read_delta(reply, ff_get(event, "delta"), index);
    } else if (ff_string_is(type, "content_block_start")) {
        open_block(reply, ff_get(event, "content_block"), index);
    } else if (ff_string_is(type, "content_block_stop")) {
        close_block(reply);
    } else if (ff_string_is(type, "message_start")) {
        read_usage(reply, ff_get(ff_get(event, "message"), "usage"));
    } else if (ff_string_is(type, "message_delta")) {
        read_usage(reply, ff_get(event, "usage"));
        read_reason(reply, ff_get(event, "delta"));
    } else if (ff_string_is(type, "message_stop")) {
        reply->stop = reply->announced;
        reply->closed = true;
    } else if (ff_is(ff_get(event, "content"), FF_ARRAYS)) {
        FF_EACH_ITEM(block, ff_get(event, "content")) {
            open_block(reply, block, index++);
            close_block(reply);
        }
        read_usage(reply, ff_get(event, "usage"));
        read_reason(reply, event);
        reply->stop = FF_MAX(reply->announced, FF_STOP_DONE);
    }
}

const ff_wire ff_wire_anthropic = {
    .key_header = "x-api-key",
    /* The later version refuses sampling values, which a caller may want to add. */
    .own_header = {"anthropic-version", "2023-06-01"},
    .usual_max_tokens = 8192,
    .put_path = put_path,
    .write_body = write_body,
    .write_follow_up = write_follow_up,
    .read = read_event,
};
