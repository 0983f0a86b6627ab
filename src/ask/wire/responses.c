/* OpenAI Responses. */
#include "ask/wire/wire.h"

static void put_path(ff_buffer *url, const ff_query *query) {
    (void)query;
    ff_put_path_once(url, "/responses");
}

static void write_part(ff_buffer *out, const ff_turn *turn, const ff_turn_part *part) {
    if (!part->attachment) {
        bool own = ff_text_is(turn->role, "assistant");
        ff_write_shape(out, "{'type':$,'text':$}", ff_text_of(own ? "output_text" : "input_text"),
                       part->text);
        return;
    }
    if (ff_is_image(part->attachment)) {
        ff_write_shape(out, "{'type':'input_image','detail':'auto','image_url':");
    } else if (ff_is_link(part->attachment)) {
        ff_write_shape(out, "{'type':'input_file','file_url':");
    } else {
        ff_write_shape(out, "{'type':'input_file','filename':$,'file_data':",
                       ff_document_name(part->attachment));
    }
    ff_write_url(out, part->attachment);
    ff_put_char(out, '}');
}

/* OpenAI infers the type, but llama-server does not for the model's own turns. */
static void write_turn(ff_buffer *out, const ff_turn *turn) {
    ff_write_message(out, turn, "\"type\":\"message\",", write_part);
}

static void write_body(ff_buffer *out, const ff_query *query) {
    ff_write_usual_members(out, query);
    const ff_turn *system = &query->conversation->system;
    bool as_instructions = system->part_count > 0 && ff_turn_is_text(system);
    if (as_instructions) {
        ff_write_shape(out, "'instructions':");
        ff_write_turn_text(out, system);
        ff_put_char(out, ',');
    }
    ff_write_shape(out, "'store':false,'input':[");
    if (system->part_count > 0 && !as_instructions) {
        write_turn(out, system);
    }
    for (size_t i = 0; i < query->conversation->turn_count; i++) {
        write_turn(out, &query->conversation->turns[i]);
    }
    ff_put_char(out, ']');
    if (query->mode == FORMFIT_MODE_NATIVE) {
        ff_write_shape(
            out,
            ",'text':{'format':{'type':'json_schema','name':'result','strict':true,'schema':@}}",
            query->schema);
    } else if (query->mode == FORMFIT_MODE_TOOL) {
        /* Here a tool that says nothing is taken to be strict. */
        ff_write_shape(out,
                       ",'tools':[{'type':'function','name':'" FF_TOOL_NAME "','description':$,"
                       "'strict':@,'parameters':@}],'parallel_tool_calls':false",
                       FF_TEXT(FF_TOOL_DESCRIPTION), ff_text_of(query->strict ? "true" : "false"),
                       query->schema);
    }
    ff_write_effort(out, query, "'reasoning':{'effort':$}");
    if (query->forced) {
        ff_write_shape(out, ",'tool_choice':{'type':'function','name':'" FF_TOOL_NAME "'}");
    }
}

static bool write_follow_up(ff_buffer *out, const ff_follow_up *follow_up) {
    const ff_tool_call *call = follow_up->call;
    const ff_reply *reply = follow_up->reply;
    /* Reasoning may only go back together with the item that followed it. */
    if (call ? call->id.length == 0 : !reply->text_kept) {
        return false;
    }
    ff_put_text(out, ff_held(&reply->kept));
    ff_write_comma(out);
    if (call) {
        /* The item's own id pairs it with its reasoning, and is refused without that. */
        bool paired = reply->kept.length > 0 && call->signature.length > 0;
        ff_write_shape(out, paired ? "{'id':@," : "{", ff_held(&call->signature));
        ff_write_shape(out,
                       "'type':'function_call','call_id':$,'name':'" FF_TOOL_NAME "',"
                       "'arguments':$},{'type':'function_call_output','call_id':$,'output':$}",
                       ff_held(&call->id), follow_up->content, ff_held(&call->id),
                       follow_up->feedback);
    } else {
        ff_write_shape(out, "{'role':'user','content':$}", follow_up->feedback);
    }
    return true;
}

static bool has_type(const ff_value *item, const char *type) {
    return ff_string_is(ff_get(item, "type"), type);
}

/* The server stores nothing, so reasoning can go back only if it came encrypted. */
static void keep_item(ff_reply *reply, const ff_value *item) {
    bool follows_reasoning = has_type(item, "message") && reply->kept.length > 0;
    if (follows_reasoning || ff_is(ff_get(item, "encrypted_content"), FF_STRINGS)) {
        ff_write_comma(&reply->kept);
        ff_write_value(&reply->kept, item);
        reply->text_kept = follows_reasoning;
    }
}

/* Such as "web_search_call". What a model writes before one is not yet its answer. */
static bool is_server_tool(const ff_value *item) {
    const ff_value *type = ff_get(item, "type");
    return ff_is(type, FF_STRINGS) && ff_holds_any(ff_value_text(type), "_call");
}

static bool is_commentary(const ff_value *item) {
    return ff_string_is(ff_get(item, "phase"), "commentary");
}

static void read_item(ff_reply *reply, const ff_value *item, uint64_t index) {
    reply->in_commentary = is_commentary(item);
    if (has_type(item, "function_call")) {
        ff_tool_call *call =
            ff_reply_open_call(reply, index, ff_get(item, "call_id"), ff_get(item, "name"));
        ff_put_piece(&call->arguments, ff_get(item, "arguments"));
        if (ff_is(ff_get(item, "id"), FF_STRINGS) && call->signature.length == 0) {
            ff_write_value(&call->signature, ff_get(item, "id"));
        }
    } else if (has_type(item, "message")) {
        FF_EACH_ITEM(part, ff_list_or_empty(ff_get(item, "content"))) {
            if (has_type(part, "output_text") && !reply->in_commentary) {
                ff_put_piece(&reply->text, ff_get(part, "text"));
            }
            ff_put_piece(&reply->refusal, ff_get(part, "refusal"));
        }
    } else if (is_server_tool(item)) {
        ff_reply_restart_text(reply);
    }
}

static ff_stop read_status(ff_reply *reply, const ff_value *response, ff_stop otherwise) {
    static const ff_stop_name statuses[] = {
        {"incomplete", FF_STOP_BROKEN},  {"failed", FF_STOP_BROKEN}, {"cancelled", FF_STOP_BROKEN},
        {"in_progress", FF_STOP_BROKEN}, {"queued", FF_STOP_BROKEN}, {0},
    };
    static const ff_stop_name reasons[] = {
        {"max_output_tokens", FF_STOP_LENGTH},
        {"max_tokens", FF_STOP_LENGTH},
        {"content_filter", FF_STOP_REFUSED},
        {0},
    };
    ff_stop status = ff_read_stop(reply, ff_get(response, "status"), statuses);
    ff_stop reason =
        ff_read_stop(reply, ff_get(ff_get(response, "incomplete_details"), "reason"), reasons);
    return reason > FF_STOP_DONE ? reason : FF_MAX(status, otherwise);
}

static void read_usage(formfit_usage *usage, const ff_value *counts) {
    const ff_value *input = ff_get(counts, "input_tokens_details");
    ff_update_count(&usage->input, counts, "input_tokens");
    ff_update_count(&usage->cache_read, input, "cached_tokens");
    ff_update_count(&usage->cache_write, input, "cache_write_tokens");
    ff_update_count(&usage->output, counts, "output_tokens");
    ff_update_count(&usage->reasoning, ff_get(counts, "output_tokens_details"), "reasoning_tokens");
}

/* The last event repeats the whole response, which has the last word over the pieces. */
static void read_response(ff_reply *reply, const ff_value *response, ff_stop otherwise) {
    const ff_value *output = ff_get(response, "output");
    if (ff_item(output, 0)) {
        ff_reply streamed = *reply;
        ff_reply_init(reply, streamed.text.allocator);
        uint64_t index = 0;
        FF_EACH_ITEM(item, output) {
            read_item(reply, item, index++);
            keep_item(reply, item);
        }
        bool agrees = ff_text_equal(ff_reply_content(reply), ff_reply_content(&streamed));
        reply->restarts = streamed.restarts + !agrees;
        ff_reply_free(&streamed);
    }
    read_usage(&reply->usage, ff_get(response, "usage"));
    reply->stop = read_status(reply, response, otherwise);
    reply->closed = true;
}

static void read_event(ff_reply *reply, const ff_value *event) {
    const ff_value *delta = ff_get(event, "delta");
    uint64_t index = ff_count_or(ff_get(event, "output_index"), 0);
    if (has_type(event, "response.output_text.delta")) {
        ff_put_piece(&reply->text, reply->in_commentary ? NULL : delta);
    } else if (has_type(event, "response.refusal.delta")) {
        ff_put_piece(&reply->refusal, delta);
    } else if (has_type(event, "response.function_call_arguments.delta")) {
        ff_tool_call *call = ff_reply_call_at(reply, index);
        ff_put_piece(&(call ? call : ff_reply_open_call(reply, index, NULL, NULL))->arguments,
                     delta);
    } else if (has_type(event, "response.reasoning_text.delta") ||
               has_type(event, "response.reasoning_summary_text.delta")) {
        reply->thinking_events++;
    } else if (has_type(event, "response.output_item.added")) {
        read_item(reply, ff_get(event, "item"), index);
    } else if (has_type(event, "response.output_item.done")) {
        keep_item(reply, ff_get(event, "item"));
    } else if (has_type(event, "response.completed")) {
        read_response(reply, ff_get(event, "response"), FF_STOP_DONE);
    } else if (has_type(event, "response.incomplete") || has_type(event, "response.failed")) {
        read_response(reply, ff_get(event, "response"), FF_STOP_BROKEN);
    } else if (ff_is(ff_get(event, "output"), FF_ARRAYS)) {
        read_response(reply, event, FF_STOP_DONE);
    }
}

const ff_wire ff_wire_responses = {
    .name = "responses",
    .takes_links = true,
    .takes_pdf_links = true,
    .has_system_role = true,
    .put_path = put_path,
    .write_body = write_body,
    .write_follow_up = write_follow_up,
    .read = read_event,
};
