#include "ask/response/response.h"

enum {
    ERROR_BYTES = 64 << 10,
    START_BYTES = 4 << 10,
    /* What a provider wraps around a reply: levels, bytes in one event, and a factor for the many
     * small events of a stream. */
    ENVELOPE_DEPTH = 16,
    ENVELOPE_BYTES = 1 << 20,
    STREAM_FACTOR = 16
};

void ff_response_init(ff_response *response, const formfit_context *context,
                      const ff_settings *settings) {
    const ff_buffer empty = {.allocator = &context->allocator};
    *response = (ff_response){.settings = settings,
                              .limits = context->limits,
                              .status = 200,
                              .body = empty,
                              .sse = {.line = empty, .data = empty},
                              .document.allocator = empty.allocator,
                              .fault.message = empty};
    response->limits.depth += ENVELOPE_DEPTH;
    response->limits.document_bytes = (size_t)2 << 30;
    ff_reply_init(&response->reply, empty.allocator);
}

void ff_response_free(ff_response *response) {
    ff_buffer_free(&response->body);
    ff_buffer_free(&response->sse.line);
    ff_buffer_free(&response->sse.data);
    ff_buffer_free(&response->fault.message);
    ff_document_free(&response->document);
    ff_reply_free(&response->reply);
}

static void fail(ff_response *response, ff_fault_kind kind, const char *what, ff_text detail) {
    ff_fault_set(&response->fault, response->settings, kind, what, detail);
}

static bool succeeded(const ff_response *response) {
    return response->status >= 200 && response->status < 300;
}

static bool is_abandoned(const ff_response *response) {
    return response->fault.kind || response->too_large || response->too_deep ||
           response->out_of_memory;
}

/* A repeated key is left for extraction to judge, since it may be the model's. */
static const ff_value *parse(ff_response *response, ff_text json) {
    ff_syntax syntax = ff_read(&response->document, json, &response->limits);
    response->too_deep |= syntax == FF_SYNTAX_TOO_DEEP && succeeded(response);
    response->out_of_memory |= syntax == FF_SYNTAX_NO_MEMORY;
    bool readable = syntax == FF_SYNTAX_OK || syntax == FF_SYNTAX_REPEATED_KEY;
    return readable ? response->document.root : NULL;
}

static void offer_request_id(ff_response *response, const ff_value *holder) {
    const ff_value *id = ff_get(holder, "request_id");
    if (ff_is(id, FF_STRINGS)) {
        ff_label_offer(&response->hints.request_id, ff_value_text(id));
        ff_drop_if_secret(&response->hints.request_id, response->settings);
    }
}

void ff_response_header(ff_response *response, ff_text name, ff_text value) {
    ff_hints_read(&response->hints, name, value);
    ff_drop_if_secret(&response->hints.request_id, response->settings);
}

/* Grows whenever a reply gets on. */
static size_t progress_of(const ff_reply *reply) {
    return ff_reply_size(reply) + reply->thinking_events + reply->call_count;
}

/* An event with a type may tell of work that adds nothing to the reply, such as a web search. */
static bool tells_of_work(const ff_value *event) {
    const ff_value *type = ff_get(event, "type");
    return type && !ff_string_is(type, "ping") && !ff_string_is(type, "keepalive");
}

static void take_event(ff_response *response, const ff_value *event, ff_text json) {
    ff_reply *reply = &response->reply;
    size_t before = progress_of(reply);
    response->settings->provider->wire->read(reply, event);
    response->moved |= progress_of(reply) != before || tells_of_work(event);
    const ff_value *error = reply->came_as_error ? NULL : ff_error_in(event);
    if (error) {
        offer_request_id(response, event);
        ff_fault_read(&response->fault, response->settings, 200, &response->hints, error, json);
    }
}

/* `root` is the body that came with a failing status, or NULL if that is not JSON. */
static void take_error(ff_response *response, const ff_value *root, ff_text body) {
    const ff_value *error = ff_error_in(root);
    if (ff_get(error, "failed_generation")) {
        response->settings->provider->wire->read(&response->reply, root);
    }
    if (!response->reply.came_as_error) {
        offer_request_id(response, root);
        ff_fault_read(&response->fault, response->settings, response->status, &response->hints,
                      error ? error : root, body);
    }
}

/* A line of a batch API's output holds a response. OpenAI's has a status and a body, Anthropic's a
 * result, and Gemini's the body itself. */
static void take_batch_line(ff_response *response, const ff_value *line, ff_text json) {
    const ff_value *inner = ff_get(line, "response");
    const ff_value *result = ff_get(line, "result");
    const ff_value *bodies[] = {ff_get(inner, "body"), ff_get(result, "message"),
                                ff_get(result, "error"), inner, ff_error_in(line) ? line : NULL};
    const ff_value *body = NULL;
    for (size_t i = 0; !body && i < FF_COUNT(bodies); i++) {
        body = ff_is(bodies[i], FF_OBJECTS) ? bodies[i] : NULL;
    }
    offer_request_id(response, inner);
    response->status = (int)FF_MIN(ff_count_or(ff_get(inner, "status_code"), 200), INT16_MAX);
    if (!body) {
        const ff_value *type = ff_get(result, "type");
        fail(response, FF_FAULT_PASSING, "the batch did not run the request",
             ff_is(type, FF_STRINGS) ? ff_value_text(type) : FF_NO_TEXT);
    } else if (succeeded(response)) {
        take_event(response, body, json);
    } else {
        take_error(response, body, json);
    }
}

static void take_json(ff_response *response, ff_text json) {
    const ff_value *root = parse(response, json);
    if (!root) {
        /* Passing over it would leave a hole in the reply. */
        fail(response, FF_FAULT_PASSING, "the provider sent broken JSON", json);
        return;
    }
    if (ff_get(root, "custom_id") || ff_get(root, "key")) {
        take_batch_line(response, root, json);
        return;
    }
    /* Gemini may send a list of events as one body. */
    for (const ff_value *event = root + ff_is(root, FF_ARRAYS);
         event < ff_after(root) && !response->fault.kind; event = ff_after(event)) {
        take_event(response, event, json);
    }
}

static void check_sizes(ff_response *response) {
    size_t limit = response->limits.reply_bytes;
    size_t held = ff_reply_size(&response->reply);
    const ff_sse *sse = &response->sse;
    response->out_of_memory |= held == SIZE_MAX || response->body.failed || sse->line.failed ||
                               sse->data.failed || response->fault.message.failed;
    size_t pending = FF_MAX(response->body.length, sse->line.length + sse->data.length);
    response->too_large |= ff_reply_content(&response->reply).length > limit ||
                           FF_MAX(held, pending) > limit + ENVELOPE_BYTES ||
                           response->received / STREAM_FACTOR > limit + ENVELOPE_BYTES;
}

static void take_events(ff_response *response, ff_text bytes) {
    ff_text data;
    while (!response->reply.closed && !is_abandoned(response) &&
           ff_sse_next(&response->sse, &bytes, &data)) {
        response->event_count++;
        if (ff_text_starts(data, "[DONE]")) {
            response->reply.closed = true;
        } else if (!ff_is_blank(data)) {
            take_json(response, data);
        }
    }
}

/* The first bytes tell, since servers mislabel their bodies. */
static void take_start(ff_response *response, ff_text bytes) {
    ff_put_text(&response->body, bytes);
    ff_text start = ff_skip_mark(ff_held(&response->body));
    /* All before the latest bytes was blank, or too short to tell from a byte-order mark. */
    ff_text latest = ff_text_from(start, start.length - FF_MIN(start.length, bytes.length + 2));
    if (ff_is_blank(latest) || response->body.length < 3) {
        return;
    }
    char first = ff_text_trimmed(latest).data[0];
    bool whole = first == '{' || first == '[';
    response->framing = whole ? FF_FRAMING_WHOLE : FF_FRAMING_EVENTS;
    if (!whole) {
        take_events(response, start);
    }
}

static void keep_start(ff_buffer *body, ff_text bytes, size_t most) {
    ff_put_bytes(body, bytes.data, FF_MIN(bytes.length, most - FF_MIN(most, body->length)));
}

bool ff_response_feed(ff_response *response, ff_text bytes) {
    if (is_abandoned(response) || response->stalled || response->reply.closed) {
        return false;
    }
    response->received += bytes.length;
    if (!response->settings->provider) {
        keep_start(&response->reply.text, bytes, response->limits.reply_bytes + 1);
    } else if (!succeeded(response)) {
        keep_start(&response->body, bytes, ERROR_BYTES);
        return response->body.length < ERROR_BYTES;
    } else if (response->framing == FF_FRAMING_UNKNOWN) {
        take_start(response, bytes);
    } else if (response->framing == FF_FRAMING_WHOLE) {
        ff_put_text(&response->body, bytes);
    } else {
        keep_start(&response->body, bytes, START_BYTES);
        take_events(response, bytes);
    }
    response->moved |= !response->settings->provider ||
                       (response->framing == FF_FRAMING_WHOLE && !ff_is_blank(bytes));
    if (response->framing == FF_FRAMING_EVENTS) {
        response->body.length = FF_MIN(response->body.length, START_BYTES);
    }
    check_sizes(response);
    return !is_abandoned(response) && !response->reply.closed;
}

static void read_error_body(ff_response *response) {
    ff_text body = ff_held(&response->body);
    const ff_value *root = parse(response, body);
    take_error(response, ff_is(root, FF_ARRAYS) ? ff_item(root, 0) : root, body);
}

static void read_rest(ff_response *response) {
    if (response->framing == FF_FRAMING_WHOLE) {
        take_json(response, ff_held(&response->body));
    } else {
        /* The last event may lack its blank line. */
        take_events(response, FF_TEXT("\n\n"));
    }
}

static void explain_missing_finish(ff_response *response, const formfit_ending *ending) {
    ff_text detail = ending->detail ? ff_text_of(ending->detail) : FF_NO_TEXT;
    ff_text body = ff_held(&response->body);
    const ff_reply *reply = &response->reply;
    bool provided = response->settings->provider;
    if (ending->end == FORMFIT_END_TIMEOUT || response->stalled) {
        bool started = progress_of(reply) > 0;
        fail(response, started ? FF_FAULT_SERVER : FF_FAULT_STALLED,
             started ? "the reply stalled" : "no reply came in time", FF_NO_TEXT);
    } else if (ending->end == FORMFIT_END_DROPPED) {
        fail(response, FF_FAULT_PASSING, provided ? "the connection failed" : "the model failed",
             detail);
    } else if (ending->end != FORMFIT_END_DONE) {
        fail(response, ending->end == FORMFIT_END_UNSUPPORTED ? FF_FAULT_REQUEST : FF_FAULT_FINAL,
             provided ? "the request failed" : "the model failed", detail);
    } else if (response->event_count > 0 || ff_reply_content(reply).length > 0 ||
               ff_is_blank(body) || body.data[0] == ':') {
        fail(response, FF_FAULT_PASSING, "the response ended without its finish signal",
             FF_NO_TEXT);
    } else {
        fail(response, FF_FAULT_FINAL,
             "the response is not in this provider's format, so check the base URL", body);
    }
}

static void end_without_provider(ff_reply *reply, const formfit_ending *ending) {
    reply->usage = ending->usage;
    if (ending->end == FORMFIT_END_DONE) {
        reply->stop = FF_STOP_DONE;
    } else if (ending->end == FORMFIT_END_LENGTH) {
        reply->stop = FF_STOP_LENGTH;
    } else if (ending->end == FORMFIT_END_STUCK) {
        reply->stop = FF_STOP_STUCK;
    } else if (ending->end == FORMFIT_END_REFUSED) {
        reply->stop = FF_STOP_REFUSED;
        ff_put(&reply->refusal, ending->detail ? ending->detail : "");
    }
}

/* A value made without the start of the prompt would be invented. Ollama's Chat Completions
 * endpoint cannot be told to refuse instead, so the one sign is the count of input tokens. Its
 * usual contexts are powers of two from 4,096. By its release, it cuts a prompt to the whole
 * context, to one token less, or to half and 2 (3 with a start token). */
static bool prompt_was_cut(const ff_response *response) {
    if (!ff_has_quirk(response->settings->provider, FF_CUTS_LONG_PROMPT)) {
        return false;
    }
    uint64_t tokens = response->reply.usage.input;
    for (uint64_t size = 4096; size / 2 < tokens; size *= 2) {
        if (tokens == size || tokens == size - 1 || tokens == size / 2 + 2 ||
            tokens == size / 2 + 3) {
            return true;
        }
    }
    return false;
}

void ff_response_end(ff_response *response, const formfit_ending *ending) {
    ff_reply *reply = &response->reply;
    if (is_abandoned(response)) {
        return;
    }
    if (!response->settings->provider) {
        end_without_provider(reply, ending);
    } else if (!succeeded(response)) {
        read_error_body(response);
    } else if (ending->end == FORMFIT_END_DONE && !response->stalled) {
        read_rest(response);
    }
    if (reply->refusal.length > 0 && reply->stop != FF_STOP_NONE) {
        reply->stop = FF_STOP_REFUSED;
    }
    if (!response->fault.kind && reply->stop == FF_STOP_NONE) {
        explain_missing_finish(response, ending);
    } else if (!response->fault.kind && reply->stop == FF_STOP_BROKEN) {
        fail(response, FF_FAULT_SERVER, "the provider broke off its reply",
             ff_held(&reply->reason));
    } else if (!response->fault.kind && prompt_was_cut(response)) {
        fail(response, FF_FAULT_FINAL,
             "by its count of tokens, the server has dropped the start of the prompt; raise its "
             "OLLAMA_CONTEXT_LENGTH or, if the prompt does fit, add a few words to it",
             FF_NO_TEXT);
    } else if (!response->fault.kind && reply->stop == FF_STOP_DENIED) {
        fail(response, FF_FAULT_DENIED, "the provider has limited or disabled the account",
             ff_held(&reply->reason));
    }
    check_sizes(response);
}
