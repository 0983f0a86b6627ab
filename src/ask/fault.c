#include "ask/fault.h"

#include <time.h>

/* Reads digits with an optional fraction off `*text`, whatever the locale. Below 0 if none. */
static double take_number(ff_text *text) {
    double number = 0;
    double scale = 0;
    size_t at = 0;
    for (; at < text->length; at++) {
        char c = text->data[at];
        if (c == '.' && scale == 0 && at > 0) {
            scale = 1;
        } else if (ff_is_digit(c)) {
            number = number * 10 + (c - '0');
            scale *= 10;
        } else {
            break;
        }
    }
    *text = ff_text_from(*text, at);
    return at == 0 || at > 30 ? -1 : number / (scale > 0 ? scale : 1);
}

/* Reads a date such as "Sun, 06 Nov 1994 08:49:37 GMT". Anything else is 0. */
static double read_date(ff_text text) {
    static const char months[] = "MarAprMayJunJulAugSepOctNovDecJanFeb";
    static const size_t places[] = {5, 12, 17, 20, 23};
    if (text.length != sizeof "Sun, 06 Nov 1994 08:49:37 GMT" - 1) {
        return 0;
    }
    int64_t parts[FF_COUNT(places)];
    for (size_t i = 0; i < FF_COUNT(places); i++) {
        parts[i] = (int64_t)take_number(&(ff_text){text.data + places[i], i == 1 ? 4 : 2});
        if (parts[i] < 0) {
            return 0;
        }
    }
    size_t found = ff_text_find(ff_text_of(months), (ff_text){text.data + 8, 3});
    if (found == SIZE_MAX) {
        return 0;
    }
    /* Years start in March here, which puts the leap day last. */
    int64_t month = (int64_t)found / 3;
    int64_t year = parts[1] - (month >= 10);
    int64_t days =
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + parts[0] - 719469;
    return (double)(days * 86400 + parts[2] * 3600 + parts[3] * 60 + parts[4]);
}

static void offer_wait(ff_hints *hints, int rank, ff_text value, double unit) {
    double number = take_number(&value);
    if (number >= 0 && value.length == 0 && rank > hints->wait_rank) {
        hints->wait_rank = rank;
        hints->wait_seconds = number * unit;
    }
}

void ff_hints_read(ff_hints *hints, ff_text name, ff_text value) {
    value = ff_text_trimmed(value);
    if (ff_text_equal_folded(name, FF_TEXT("retry-after-ms"))) {
        offer_wait(hints, 2, value, 0.001);
    } else if (ff_text_equal_folded(name, FF_TEXT("retry-after"))) {
        offer_wait(hints, 1, value, 1);
        hints->retry_date = read_date(value);
    } else if (ff_text_equal_folded(name, FF_TEXT("date"))) {
        hints->server_date = read_date(value);
    } else if (ff_text_equal_folded(name, FF_TEXT("x-should-retry"))) {
        hints->should_retry = ff_text_is(value, "true") - ff_text_is(value, "false");
    }
}

static double asked_wait(const ff_hints *hints, const ff_value *error) {
    if (hints->wait_rank > 0) {
        return hints->wait_seconds;
    }
    if (hints->retry_date > 0) {
        double now = hints->server_date > 0 ? hints->server_date : (double)time(NULL);
        return FF_MAX(hints->retry_date - now, 0);
    }
    FF_EACH_ITEM(detail, ff_list_or_empty(ff_get(error, "details"))) {
        const ff_value *delay = ff_get(detail, "retryDelay");
        if (ff_is(delay, FF_STRINGS)) {
            return take_number(&(ff_text){delay->text, delay->length});
        }
    }
    return -1;
}

/* `words` has a bar between them, and `text` is in lower case. */
static bool mentions(ff_text text, const char *words) {
    while (*words) {
        size_t length = strcspn(words, "|");
        if (ff_text_find(text, (ff_text){words, length}) != SIZE_MAX) {
            return true;
        }
        words += length + (words[length] == '|');
    }
    return false;
}

/* Status and codes decide first. Wording, which vendors change, only saves calls. */
static ff_fault_kind classify(int status, ff_text said) {
    const char *spent = "insufficient_quota|credit_balance|credit balance|spend_limit|usage_limit_"
                        "exceeded|perday";
    const char *hopeless = "context_length_exceeded|exceed_context_size|maximum context length|"
                           "prompt is too long|api_key_invalid|api key not valid|model_not_found";
    const char *filtered = "\"content_filter\"|content_policy_violation|data_inspection_failed";
    const char *enforcement =
        "response_format|json_schema|json schema|grammar|tool_choice|tool use|"
        "tools param|tool call|function call|structured output";
    if (status < 500 && mentions(said, spent)) {
        return FF_FAULT_FINAL;
    }
    if (status == 409 || status == 429 || status == 503 || status == 529) {
        return FF_FAULT_PASSING;
    }
    if (status == 400 || status == 422) {
        if (mentions(said, hopeless) || mentions(said, filtered)) {
            return mentions(said, hopeless) ? FF_FAULT_FINAL : FF_FAULT_BLOCKED;
        }
        bool for_stream = mentions(said, "stream_options|\"param\":\"stream\"|streaming is not");
        return for_stream ? FF_FAULT_STREAM : FF_FAULT_REQUEST;
    }
    if ((status == 404 || status == 500 || status == 501) && mentions(said, enforcement)) {
        return FF_FAULT_REQUEST;
    }
    return status == 408 || status >= 500 ? FF_FAULT_SERVER : FF_FAULT_FINAL;
}

/* The status that an error inside a stream would have had by itself. */
static int status_within(const ff_value *error, ff_text said) {
    uint64_t code = ff_count_or(ff_get(error, "code"), 0);
    if (code >= 400 && code < 600) {
        return (int)code;
    }
    if (mentions(said, "authentication_error|permission_error|invalid_api_key")) {
        return 401;
    }
    return mentions(said, "invalid_|data_inspection_failed") ? 400 : 503;
}

void ff_fault_set(ff_fault *fault, const ff_settings *settings, ff_fault_kind kind,
                  const char *what, ff_text detail) {
    fault->kind = kind;
    fault->message.length = 0;
    ff_put(&fault->message, what);
    detail = ff_text_trimmed(detail);
    if (detail.length > 0) {
        ff_put(&fault->message, ": ");
        ff_put_redacted(&fault->message, settings, detail);
    }
}

const ff_value *ff_error_in(const ff_value *event) {
    const ff_value *error = ff_get(event, "error");
    error = error ? error : ff_get(ff_get(event, "response"), "error");
    if (ff_is(error, FF_OBJECTS | FF_STRINGS) &&
        error->length > (ff_is(error, FF_OBJECTS) ? 2 : 0)) {
        return error;
    }
    bool is_one = ff_string_is(ff_get(event, "type"), "error") ||
                  ff_string_is(ff_get(event, "object"), "error");
    return is_one ? event : NULL;
}

void ff_fault_read(ff_fault *fault, const ff_settings *settings, int status, const ff_hints *hints,
                   const ff_value *error, ff_text body) {
    ff_buffer lowered = {.allocator = fault->message.allocator};
    if (error) {
        ff_write_excerpt(&lowered, error, 8192);
    } else {
        ff_put_text(&lowered, body);
    }
    for (size_t i = 0; i < lowered.length; i++) {
        lowered.data[i] = ff_lower(lowered.data[i]);
    }
    ff_text said = ff_held(&lowered);
    ff_fault_kind kind = classify(status == 200 ? status_within(error, said) : status, said);
    bool is_redirect = status >= 300 && status < 400;
    if (hints->should_retry > 0 && status >= 400) {
        kind = FF_FAULT_PASSING;
    } else if (hints->should_retry < 0 && (kind == FF_FAULT_PASSING || kind == FF_FAULT_SERVER)) {
        kind = FF_FAULT_FINAL;
    }
    fault->whatever_the_schema =
        mentions(said, "not support|unsupported|unavailable|may not be enabled|requires --") &&
        !mentions(said, "invalid schema|invalid json schema|_schema:|.schema|in context|property|"
                        "properties|keyword|schema type|empty schema");
    fault->wait_seconds = asked_wait(hints, error);
    fault->has_wait = fault->wait_seconds >= 0;

    bool failed = lowered.failed;
    ff_buffer_clear(&lowered);
    ff_put_format(&lowered, "the provider answered %d%s", status,
                  is_redirect ? ", a redirect, which is never followed" : "");
    const char *what = status == 200 ? "the provider reported an error" : lowered.data;
    const ff_value *message = ff_is(error, FF_STRINGS) ? error : ff_get(error, "message");
    ff_fault_set(fault, settings, kind, lowered.failed ? "" : what,
                 ff_is(message, FF_STRINGS) ? ff_value_text(message) : body);
    fault->message.failed |= failed || lowered.failed;
    ff_buffer_free(&lowered);
}
