#include "ask/response/fault.h"

#include "json/reader.h"

enum {
    READ_CHARACTERS = 8192
};

/* What errors say, in lower case. Vendors reword their messages, so codes are listed where there
 * are any. An error that no list knows is judged by its status alone. */
static const char moderated[] = "\"flagged_input\"|\"reasons\":[";
static const char wrong_key[] =
    "authentication_error|invalid_api_key|api_key_invalid|api key not valid|incorrect api key|"
    "api key is valid|invalid api key|unrecognizedclientexception|expiredtokenexception";
static const char out_of_credit[] =
    "credit_balance|credit balance|spend_limit|usage_limit_exceeded|usage_limit_reached|"
    "billing_error|billing_hard_limit_reached|exceeded_current_quota_error|arrearage|free "
    "allocated quota|perday";
static const char out_of_quota[] = "insufficient_quota";
static const char filtered[] = "\"content_filter\"|policy_violation|bio_policy|cyber_policy|"
                               "\"invalid_prompt\"|data_inspection_failed";
static const char wrong_input[] =
    "context_length_exceeded|exceed_context_size|maximum context length|prompt is too long|"
    "input is too long|input token count|reduce the length of the messages|request_too_large|"
    "than the context length|exceeds the context length|model_not_found|not_found_error|"
    "permission_error|data_residency_mismatch|invalid_image|invalid_base64_image|"
    "\"code\":\"image_|_image_file\"|_download_image|_image_media_type";
static const char about_stream[] = "stream_options|\"param\":\"stream\"|streaming is not";
static const char about_mode[] =
    "response_format|responseschema|response_schema|json_schema|json schema|jsonschema|"
    "invalid schema|specified schema|schema is too|schemas contain|grammar|output_config|"
    "outputconfig|output format|text.format|mime type|json mode|structured output|tool_choice|"
    "toolchoice|toolconfig|tool use|tools|tool call|function call|strict|requested parameters";
static const char about_cap[] = "max_tokens|max_completion_tokens|max_output_tokens|"
                                "maxoutputtokens|maxtokens|maximum tokens";
static const char about_sampling[] = "temperature|top_p|top_k|_penalty";
static const char lacking[] = "not support|n't support|unsupported|unavailable|may not be enabled|"
                              "requires --|no endpoints found";
static const char about_schema[] = "invalid schema|invalid json schema|_schema:|.schema|_schema.";
static const char within_schema[] =
    "in context|property|properties|keyword|schema type|empty schema";

/* Of a 400 or a 422. */
static ff_fault_kind classify_bad_request(ff_text said) {
    if (ff_holds_any(said, filtered)) {
        return FF_FAULT_BLOCKED;
    }
    if (ff_holds_any(said, wrong_input)) {
        return FF_FAULT_FINAL;
    }
    if (ff_holds_any(said, about_stream)) {
        return FF_FAULT_STREAM;
    }
    if (ff_holds_any(said, about_mode)) {
        return FF_FAULT_REQUEST;
    }
    if (ff_holds_any(said, about_cap)) {
        return FF_FAULT_CAP;
    }
    bool is_sampling = ff_holds_any(said, about_sampling) && !ff_holds_any(said, within_schema);
    return is_sampling ? FF_FAULT_FINAL : FF_FAULT_REQUEST;
}

static ff_fault_kind classify(const ff_provider *provider, int status, ff_text said) {
    /* Such an error quotes the names of properties, which may be any of the words above. */
    if ((status == 400 || status == 422) && ff_holds_any(said, about_schema)) {
        return FF_FAULT_REQUEST;
    }
    if (status == 403 && (ff_holds_any(said, moderated) || ff_holds_any(said, filtered))) {
        return FF_FAULT_BLOCKED;
    }
    if (status == 401 || ((status == 400 || status == 403) && ff_holds_any(said, wrong_key))) {
        return FF_FAULT_DENIED;
    }
    bool spent =
        ff_holds_any(said, out_of_credit) ||
        (ff_holds_any(said, out_of_quota) && !ff_has_quirk(provider, FF_THROTTLES_AS_QUOTA));
    if (status < 500 && spent) {
        return FF_FAULT_FINAL;
    }
    /* 498 is Groq's, for a tier that is full. 529 is Anthropic's, for overload. */
    if (status == 409 || status == 429 || status == 498 || status == 503 || status == 529) {
        return FF_FAULT_PASSING;
    }
    if (status == 400 || status == 422) {
        return classify_bad_request(said);
    }
    if ((status == 404 || status == 500 || status == 501) && ff_holds_any(said, about_mode)) {
        return FF_FAULT_REQUEST;
    }
    /* 424 is Bedrock's, for a model that failed. */
    return status == 408 || status == 424 || status >= 500 ? FF_FAULT_SERVER : FF_FAULT_FINAL;
}

/* The status that an error inside a stream would have had by itself. */
static int implied_status(ff_text said) {
    if (ff_holds_any(said, wrong_key)) {
        return 401;
    }
    if (ff_holds_any(said, out_of_credit) || ff_holds_any(said, out_of_quota)) {
        return 429;
    }
    bool is_ours = ff_holds_any(said, filtered) || ff_holds_any(said, wrong_input) ||
                   ff_holds_any(said, "invalid_");
    return is_ours ? 400 : 503;
}

static ff_blame blame_of(int status, ff_text said) {
    /* A server that fails on one reply may do well with the next, unless it says otherwise. */
    bool may_pass = ff_holds_any(said, "temporar") ||
                    (status == 500 && !ff_holds_any(said, "not support|requires --"));
    if (may_pass || !ff_holds_any(said, about_mode)) {
        return FF_BLAMES_NOTHING;
    }
    bool quotes_schema = ff_holds_any(said, about_schema) || ff_holds_any(said, within_schema);
    return ff_holds_any(said, lacking) && !quotes_schema ? FF_BLAMES_MODE : FF_BLAMES_SCHEMA;
}

void ff_fault_set(ff_call_fault *fault, const ff_settings *settings, ff_fault_kind kind,
                  const char *what, ff_text detail) {
    fault->kind = kind;
    fault->message.length = 0;
    ff_put(&fault->message, what);
    detail = ff_text_trimmed(detail);
    ff_put(&fault->message, detail.length > 0 ? ": " : "");
    fault->detail_start = fault->message.length;
    ff_put_redacted(&fault->message, settings, detail);
}

static const ff_value *error_of(const ff_value *holder) {
    const ff_value *error = ff_get(holder, "error");
    bool says_something = ff_is(error, FF_OBJECTS) ? !ff_is_empty(error)
                                                   : ff_is(error, FF_STRINGS) && error->length > 0;
    return says_something ? error : NULL;
}

const ff_value *ff_error_in(const ff_value *event) {
    const ff_value *holders[] = {event, ff_get(event, "response"), ff_get(event, "x_groq"),
                                 ff_item(ff_get(event, "choices"), 0)};
    for (size_t i = 0; i < FF_COUNT(holders); i++) {
        if (error_of(holders[i])) {
            return error_of(holders[i]);
        }
    }
    bool is_one = ff_string_is(ff_get(event, "type"), "error") ||
                  ff_string_is(ff_get(event, "object"), "error");
    return is_one ? event : NULL;
}

static void offer_code(ff_call_fault *fault, const ff_value *error) {
    const ff_value *codes[] = {ff_get(error, "code"),
                               ff_get(ff_get(error, "details"), "error_code"),
                               ff_get(error, "status"), ff_get(error, "type")};
    for (size_t i = 0; i < FF_COUNT(codes); i++) {
        if (ff_is(codes[i], FF_STRINGS) && !ff_string_is(codes[i], "error")) {
            ff_label_offer(&fault->code, ff_value_text(codes[i]));
        }
    }
}

static ff_text words_of(const ff_value *error, ff_text otherwise) {
    const ff_value *message = ff_is(error, FF_STRINGS) ? error : ff_get(error, "message");
    return ff_is(message, FF_STRINGS) ? ff_value_text(message) : otherwise;
}

/* OpenRouter's own message is generic. The error of the provider behind it is in `metadata.raw`, as
 * JSON text or as words. Gives NULL if there is none. */
static const ff_value *upstream_error(const ff_value *error, ff_document *document) {
    const ff_value *raw = ff_get(ff_get(error, "metadata"), "raw");
    const formfit_limits limits = {.depth = 32, .document_bytes = 1 << 20};
    if (ff_is(raw, FF_STRINGS) && ff_read(document, ff_value_text(raw), &limits) == FF_SYNTAX_OK) {
        raw = ff_is(document->root, FF_ARRAYS) ? ff_item(document->root, 0) : document->root;
    }
    const ff_value *within = ff_error_in(raw);
    raw = within ? within : raw;
    return ff_is(raw, FF_STRINGS | FF_OBJECTS) ? raw : NULL;
}

static void lower(ff_buffer *text) {
    for (size_t i = 0; i < text->length; i++) {
        text->data[i] = ff_lower(text->data[i]);
    }
}

static ff_fault_kind as_the_headers_say(ff_fault_kind kind, int status, const ff_hints *hints) {
    if (hints->should_retry > 0 && status >= 400) {
        return FF_FAULT_PASSING;
    }
    bool would_resend = kind == FF_FAULT_PASSING || kind == FF_FAULT_SERVER;
    return hints->should_retry < 0 && would_resend ? FF_FAULT_FINAL : kind;
}

/* Such as "the provider answered 429 (rate_limit_exceeded, request req_1)". */
static void put_heading(ff_buffer *out, const ff_call_fault *fault, const ff_hints *hints) {
    if (fault->status == 200) {
        ff_put(out, "the provider reported an error");
    } else {
        ff_put_format(out, "the provider answered %d", fault->status);
    }
    const char *code = fault->code.text;
    const char *id = hints->request_id.text;
    if (*code || *id) {
        ff_put_format(out, " (%s%s%s%s)", code, *code && *id ? ", " : "", *id ? "request " : "",
                      id);
    }
    bool is_redirect = fault->status >= 300 && fault->status < 400;
    ff_put(out, is_redirect ? ", a redirect, which is never followed" : "");
}

void ff_fault_read(ff_call_fault *fault, const ff_settings *settings, int status,
                   const ff_hints *hints, const ff_value *error, ff_text body) {
    ff_document document = {.allocator = fault->message.allocator};
    const ff_value *upstream = upstream_error(error, &document);
    fault->code = hints->error_code;
    offer_code(fault, upstream);
    offer_code(fault, error);
    ff_drop_if_secret(&fault->code, settings);
    uint64_t inner_status = ff_count_or(ff_get(error, "code"), 0);
    bool has_inner_status = status == 200 && inner_status >= 400 && inner_status < 600;
    fault->status = has_inner_status ? (int)inner_status : status;
    fault->wait_seconds = ff_asked_wait(hints, error);
    fault->has_wait = fault->wait_seconds >= 0;

    ff_buffer scratch = {.allocator = fault->message.allocator};
    ff_put(&scratch, fault->code.text);
    if (upstream) {
        ff_write_excerpt(&scratch, upstream, READ_CHARACTERS);
    }
    if (error) {
        ff_write_excerpt(&scratch, error, READ_CHARACTERS);
    } else {
        ff_put_text(&scratch, body);
    }
    lower(&scratch);
    ff_text said = ff_held(&scratch);
    int meant = fault->status == 200 ? implied_status(said) : fault->status;
    ff_fault_kind kind =
        as_the_headers_say(classify(settings->provider, meant, said), status, hints);
    fault->blame = kind == FF_FAULT_REQUEST ? blame_of(meant, said) : FF_BLAMES_NOTHING;

    scratch.length = 0;
    put_heading(&scratch, fault, hints);
    const char *heading = ff_buffer_text(&scratch).data;
    ff_fault_set(fault, settings, kind, heading ? heading : "",
                 upstream ? words_of(upstream, body) : words_of(error, body));
    fault->message.failed |= !heading || document.syntax == FF_SYNTAX_NO_MEMORY;
    ff_buffer_free(&scratch);
    ff_document_free(&document);
}
