/* Anthropic Messages. */
#include "ask/wire/wire.h"

static void put_path(ff_buffer *url, const ff_query *query) {
    if (!query->provider->cloud) {
        ff_put_path_once(url, ff_url_ends(url, "/v1") ? "/messages" : "/v1/messages");
        return;
    }
    ff_put(url, "/publishers/anthropic/models/");
    ff_put_segment(url, ff_text_of(query->model));
    ff_put(url, query->stream ? ":streamRawPredict" : ":rawPredict");
}

static void write_part(ff_buffer *out, const ff_turn *turn, const ff_turn_part *part) {
    (void)turn;
    if (!part->attachment) {
        ff_write_shape(out, "{'type':'text','text':$}", part->text);
        return;
    }
    const formfit_attachment *file = part->attachment;
    ff_write_shape(out,
                   "{'type':$,'source':", ff_text_of(ff_is_image(file) ? "image" : "document"));
    if (ff_is_link(file)) {
        ff_write_shape(out, "{'type':'url','url':$", ff_text_of(file->url));
    } else {
        ff_write_shape(out,
                       "{'type':'base64','media_type':$,'data':", ff_text_of(file->media_type));
        ff_write_base64(out, file);
    }
    ff_put(out, "}}");
}

static void write_body(ff_buffer *out, const ff_query *query) {
    ff_write_usual_members(out, query);
    if (query->provider->cloud) {
        ff_write_shape(out, "'anthropic_version':'vertex-2023-10-16',");
    }
    if (query->conversation->system.part_count > 0) {
        ff_write_shape(out, "'system':");
        ff_write_content(out, &query->conversation->system, write_part);
        ff_put_char(out, ',');
    }
    ff_write_shape(out, "'messages':");
    ff_write_messages(out, query->conversation, false, write_part);
    if (query->mode == FORMFIT_MODE_NATIVE || query->effort) {
        ff_write_shape(out, ",'output_config':{");
        if (query->mode == FORMFIT_MODE_NATIVE) {
            ff_write_shape(out, "'format':{'type':'json_schema','schema':@}", query->schema);
        }
        ff_write_effort(out, query, "'effort':$");
        ff_put_char(out, '}');
    }
    if (query->mode == FORMFIT_MODE_TOOL) {
        ff_write_shape(out, ",'tools':[{'name':'" FF_TOOL_NAME "','description':$,",
                       FF_TEXT(FF_TOOL_DESCRIPTION));
        ff_write_shape(out, query->strict ? "'strict':true," : "");
        ff_write_shape(out, "'input_schema':@}],'tool_choice':", query->schema);
        ff_write_shape(out, query->forced ? "{'type':'tool','name':'" FF_TOOL_NAME "'"
                                          : "{'type':'auto'");
        ff_write_shape(out, ",'disable_parallel_tool_use':true}");
    }
}

static bool write_follow_up(ff_buffer *out, const ff_follow_up *follow_up) {
    const ff_tool_call *call = follow_up->call;
    const ff_reply *reply = follow_up->reply;
    /* Thinking must go back with all the blocks around it, and a server tool's are not kept. */
    if (reply->used_server_tool || (call ? call->id.length == 0 : reply->kept.length == 0)) {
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

/* After a server tool only the last text block is the answer. But citations cut one text into
 * several blocks, so a block with citations joins its neighbours. */
static void open_text(ff_reply *reply, const ff_value *block) {
    bool cites = ff_is(ff_get(block, "citations"), FF_ARRAYS);
    if (reply->used_server_tool && !cites && !reply->text_cites) {
        ff_reply_restart_text(reply);
    }
    reply->text_cites = cites;
    ff_put_piece(&reply->text, ff_get(block, "text"));
}

static void open_block(ff_reply *reply, const ff_value *block, uint64_t index) {
    const ff_value *type = ff_get(block, "type");
    const ff_value *input = ff_get(block, "input");
    if (ff_string_is(type, "text")) {
        open_text(reply, block);
    } else if (ff_string_is(type, "tool_use")) {
        ff_tool_call *call =
            ff_reply_open_call(reply, index, ff_get(block, "id"), ff_get(block, "name"));
        /* In a stream an empty object stands in for the pieces to come. */
        bool empty = ff_is(input, FF_OBJECTS) && ff_is_empty(input);
        ff_put_piece(&call->arguments, empty ? NULL : input);
    } else if (ff_string_is(type, "thinking")) {
        ff_put_piece(&reply->thought, ff_get(block, "thinking"));
        ff_put_piece(&reply->signature, ff_get(block, "signature"));
    } else if (ff_string_is(type, "redacted_thinking")) {
        ff_write_comma(&reply->kept);
        ff_write_value(&reply->kept, block);
    } else if (ff_string_is(type, "server_tool_use") || ff_string_is(type, "mcp_tool_use") ||
               ff_get(block, "tool_use_id")) {
        reply->used_server_tool = true;
        ff_reply_restart_text(reply);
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
    reply->text_cites |= ff_get(delta, "citation") != NULL;
    ff_put_piece(&reply->thought, ff_get(delta, "thinking"));
    ff_put_piece(&reply->signature, ff_get(delta, "signature"));
    ff_tool_call *call = ff_reply_call_at(reply, index);
    if (call) {
        ff_put_piece(&call->arguments, ff_get(delta, "partial_json"));
    }
}

/* Each count is a running total, and an event may leave out any of them. */
static void read_usage(ff_reply *reply, const ff_value *counts) {
    formfit_usage *usage = &reply->usage;
    uint64_t fresh = usage->input - usage->cache_read - usage->cache_write;
    ff_update_count(&fresh, counts, "input_tokens");
    ff_update_count(&usage->cache_read, counts, "cache_read_input_tokens");
    ff_update_count(&usage->cache_write, counts, "cache_creation_input_tokens");
    ff_update_count(&usage->output, counts, "output_tokens");
    ff_update_count(&usage->reasoning, ff_get(counts, "output_tokens_details"), "thinking_tokens");
    usage->input = fresh + usage->cache_read + usage->cache_write;
}

static void read_reason(ff_reply *reply, const ff_value *message) {
    static const ff_stop_name stops[] = {
        {"max_tokens", FF_STOP_LENGTH}, {"model_context_window_exceeded", FF_STOP_LENGTH},
        {"refusal", FF_STOP_REFUSED},   {"schema_enforcement_failed", FF_STOP_BROKEN},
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
    .name = "messages",
    .takes_links = true,
    .takes_pdf_links = true,
    .put_path = put_path,
    .write_body = write_body,
    .write_follow_up = write_follow_up,
    .read = read_event,
};
