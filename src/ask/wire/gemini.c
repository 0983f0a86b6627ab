/* Gemini's generateContent. */
#include "ask/wire/wire.h"

static const char *path_before_models(const ff_buffer *url, const ff_provider *provider) {
    if (provider->cloud) {
        return "/publishers/google/";
    }
    bool versioned =
        ff_url_ends(url, "/v1") || ff_url_ends(url, "/v1beta") || ff_url_ends(url, "/v1alpha");
    return versioned ? "/" : "/v1beta/";
}

static void put_path(ff_buffer *url, const ff_query *query) {
    ff_text model = ff_text_of(query->model);
    const char *collection = ff_text_starts(model, "tunedModels/") ? "tunedModels/" : "models/";
    ff_put(url, path_before_models(url, query->provider));
    ff_put(url, collection);
    ff_put_segment(url,
                   ff_text_from(model, ff_text_starts(model, collection) ? strlen(collection) : 0));
    ff_put(url, query->stream ? ":streamGenerateContent?alt=sse" : ":generateContent");
}

static void write_part(ff_buffer *out, const ff_turn *turn, const ff_turn_part *part) {
    (void)turn;
    if (!part->attachment) {
        ff_write_shape(out, "{'text':$}", part->text);
        return;
    }
    if (ff_is_link(part->attachment)) {
        ff_write_shape(out, "{'fileData':{'mimeType':$,'fileUri':$}}",
                       ff_text_of(part->attachment->media_type), ff_text_of(part->attachment->url));
        return;
    }
    ff_write_shape(out,
                   "{'inlineData':{'mimeType':$,'data':", ff_text_of(part->attachment->media_type));
    ff_write_base64(out, part->attachment);
    ff_put(out, "}}");
}

static void write_turn(ff_buffer *out, const ff_turn *turn) {
    ff_write_comma(out);
    if (turn->verbatim.data) {
        ff_put_text(out, turn->verbatim);
        return;
    }
    ff_write_shape(out, "{'role':$,'parts':",
                   ff_text_is(turn->role, "assistant") ? FF_TEXT("model") : turn->role);
    ff_write_parts(out, turn, write_part);
    ff_put_char(out, '}');
}

static void write_body(ff_buffer *out, const ff_query *query) {
    const ff_conversation *conversation = query->conversation;
    if (conversation->system.part_count > 0) {
        ff_write_shape(out, "'systemInstruction':{'parts':");
        ff_write_parts(out, &conversation->system, write_part);
        ff_put(out, "},");
    }
    ff_write_shape(out, "'contents':[");
    for (size_t i = 0; i < conversation->turn_count; i++) {
        write_turn(out, &conversation->turns[i]);
    }
    ff_write_shape(out, "],'generationConfig':{");
    ff_write_tuning(out, query);
    ff_write_effort(out, query, "'thinkingConfig':{'thinkingLevel':$}");
    bool legacy = query->target == FORMFIT_TARGET_GOOGLE;
    if (query->mode == FORMFIT_MODE_NATIVE) {
        ff_write_comma(out);
        ff_write_shape(out, "'responseMimeType':'application/json',$:@",
                       ff_text_of(legacy ? "responseSchema" : "responseJsonSchema"), query->schema);
    }
    ff_put_char(out, '}');
    if (query->mode == FORMFIT_MODE_TOOL) {
        ff_write_shape(out,
                       ",'tools':[{'functionDeclarations':[{'name':'" FF_TOOL_NAME "',"
                       "'description':$,$:@}]}]",
                       FF_TEXT(FF_TOOL_DESCRIPTION),
                       ff_text_of(legacy ? "parameters" : "parametersJsonSchema"), query->schema);
    }
    if (query->forced) {
        ff_write_shape(out, ",'toolConfig':{'functionCallingConfig':"
                            "{'mode':'ANY','allowedFunctionNames':['" FF_TOOL_NAME "']}}");
    }
    if (query->continuation.length > 0) {
        ff_write_shape(out, ",'continuationToken':$", query->continuation);
    }
}

static void write_call_names(ff_buffer *out, const ff_tool_call *call) {
    if (call->id.length > 0) {
        ff_write_shape(out, "'id':$,", ff_held(&call->id));
    }
    ff_write_shape(out, "'name':'" FF_TOOL_NAME "'");
}

static bool write_follow_up(ff_buffer *out, const ff_follow_up *follow_up) {
    const ff_tool_call *call = follow_up->call;
    if (!call) {
        return false;
    }
    ff_write_shape(out, "{'role':'model','parts':[{'functionCall':{");
    write_call_names(out, call);
    ff_write_shape(out, ",'args':@}", follow_up->content);
    if (call->signature.length > 0) {
        ff_write_shape(out, ",'thoughtSignature':@", ff_held(&call->signature));
    }
    ff_write_shape(out, "}]},{'role':'user','parts':[{'functionResponse':{");
    write_call_names(out, call);
    ff_write_shape(out, ",'response':{'error':$}}}]}", follow_up->feedback);
    return true;
}

static void read_part(ff_reply *reply, const ff_value *part) {
    const ff_value *function = ff_get(part, "functionCall");
    const ff_value *signature = ff_get(part, "thoughtSignature");
    if (ff_is(function, FF_OBJECTS)) {
        ff_tool_call *call =
            ff_reply_open_call(reply, 0, ff_get(function, "id"), ff_get(function, "name"));
        ff_put_piece(&call->arguments, ff_get(function, "args"));
        if (ff_is(signature, FF_STRINGS) && call->signature.length == 0) {
            ff_write_value(&call->signature, signature);
        }
    } else if (ff_get(part, "executableCode") || ff_get(part, "codeExecutionResult")) {
        ff_reply_restart_text(reply);
    } else if (ff_is(ff_get(part, "thought"), 1 << FF_TRUE)) {
        reply->thinking_events++;
    } else {
        ff_put_piece(&reply->text, ff_get(part, "text"));
    }
}

/* Thinking is counted apart from the reply, and the results of Google's tools from the prompt. */
static void read_usage(formfit_usage *usage, const ff_value *counts) {
    ff_update_count(&usage->cache_read, counts, "cachedContentTokenCount");
    ff_update_count(&usage->reasoning, counts, "thoughtsTokenCount");
    uint64_t input = ff_count_or(ff_get(counts, "promptTokenCount"), 0) +
                     ff_count_or(ff_get(counts, "toolUsePromptTokenCount"), 0);
    uint64_t output = ff_count_or(ff_get(counts, "candidatesTokenCount"), 0) + usage->reasoning;
    usage->input = FF_MAX(usage->input, input);
    usage->output = FF_MAX(usage->output, output);
}

static void read_event(ff_reply *reply, const ff_value *event) {
    static const ff_stop_name stops[] = {
        {"MAX_TOKENS", FF_STOP_LENGTH},
        {"CONTINUATION", FF_STOP_PAUSED},
        {"PUP_LIMITED_DISABLED", FF_STOP_DENIED},
        {"SAFETY", FF_STOP_REFUSED},
        {"IMAGE_SAFETY", FF_STOP_REFUSED},
        {"IMAGE_PROHIBITED_CONTENT", FF_STOP_REFUSED},
        {"IMAGE_RECITATION", FF_STOP_REFUSED},
        {"RECITATION", FF_STOP_REFUSED},
        {"BLOCKLIST", FF_STOP_REFUSED},
        {"PROHIBITED_CONTENT", FF_STOP_REFUSED},
        {"SPII", FF_STOP_REFUSED},
        {"ESCALATION", FF_STOP_REFUSED},
        {"MODEL_ARMOR", FF_STOP_REFUSED},
        {"LANGUAGE", FF_STOP_REFUSED},
        {"MALFORMED_FUNCTION_CALL", FF_STOP_UNENFORCED},
        {"MALFORMED_RESPONSE", FF_STOP_UNENFORCED},
        {"UNEXPECTED_TOOL_CALL", FF_STOP_UNENFORCED},
        {"TOO_MANY_TOOL_CALLS", FF_STOP_UNENFORCED},
        {"MISSING_THOUGHT_SIGNATURE", FF_STOP_UNENFORCED},
        {"OTHER", FF_STOP_BROKEN},
        {"FINISH_REASON_UNSPECIFIED", FF_STOP_NONE},
        {0},
    };
    read_usage(&reply->usage, ff_get(event, "usageMetadata"));
    if (ff_read_stop(reply, ff_get(ff_get(event, "promptFeedback"), "blockReason"), stops)) {
        reply->stop = FF_STOP_REFUSED;
    }
    const ff_value *candidate = ff_item(ff_get(event, "candidates"), 0);
    if (ff_count_or(ff_get(candidate, "index"), 0) != 0) {
        return;
    }
    FF_EACH_ITEM(part, ff_list_or_empty(ff_get(ff_get(candidate, "content"), "parts"))) {
        read_part(reply, part);
    }
    ff_stop stop = ff_read_stop(reply, ff_get(candidate, "finishReason"), stops);
    reply->stop = FF_MAX(reply->stop, stop);
    const ff_value *token = ff_get(candidate, "continuationToken");
    if (ff_is(token, FF_STRINGS)) {
        reply->continuation.length = 0;
        ff_put_piece(&reply->continuation, token);
    }
}

const ff_wire ff_wire_gemini = {
    .name = "gemini",
    .takes_links = true,
    .takes_pdf_links = true,
    .put_path = put_path,
    .write_body = write_body,
    .write_follow_up = write_follow_up,
    .read = read_event,
};
