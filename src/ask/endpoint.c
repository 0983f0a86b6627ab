/* Where requests go, and the credentials that go with them. */
#include "ask/settings.h"

enum {
    OWN_HEADERS = 6,
    /* Anything shorter is a placeholder, and hiding it would only garble messages. */
    SHORTEST_SECRET = 4,
    /* In a model's text, this much of a secret cannot be there by chance. */
    TELLING_BYTES = 16
};

static ff_text trimmed(const char *string) {
    return ff_text_trimmed(string ? ff_text_of(string) : FF_NO_TEXT);
}

static ff_text variable(const formfit_ask_options *options, const char *name) {
    return trimmed(options->read_variable && name ? options->read_variable(name) : NULL);
}

static bool has_control(ff_text text) {
    for (size_t i = 0; i < text.length; i++) {
        if (((unsigned char)text.data[i] < ' ' && text.data[i] != '\t') || text.data[i] == 0x7F) {
            return true;
        }
    }
    return false;
}

static bool contains_folded(ff_text text, const char *word) {
    size_t length = strlen(word);
    for (size_t at = 0; at + length <= text.length; at++) {
        if (ff_text_equal_folded((ff_text){text.data + at, length}, (ff_text){word, length})) {
            return true;
        }
    }
    return false;
}

static bool is_token(ff_text name) {
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (!ff_is_letter(c) && !ff_is_digit(c) && !strchr("!#$%&'*+-.^_`|~", c)) {
            return false;
        }
    }
    return name.length > 0;
}

static bool holds_credential(const formfit_header *header) {
    static const char *const words[] = {"auth", "key", "token", "secret", "cookie"};
    for (size_t i = 0; i < FF_COUNT(words); i++) {
        if (contains_folded(ff_text_of(header->name), words[i])) {
            return true;
        }
    }
    return false;
}

typedef struct builder {
    formfit_context *context;
    ff_arena *arena;
    ff_settings *settings;
} builder;

/* No message quotes a value, or a name that might be a misplaced one. */
static void set_header(const builder *b, ff_text name, const char *prefix, ff_text value) {
    if (!is_token(name)) {
        ff_fail(b->context, FORMFIT_UNREADABLE,
                "a header's name may hold only letters, digits and marks such as - and _");
        return;
    }
    if (has_control(value)) {
        ff_fail(b->context, FORMFIT_UNREADABLE,
                "the header %.*s would hold a line break or another control character",
                FF_SHOW(name));
        return;
    }
    ff_buffer *whole = &b->context->buffer;
    ff_buffer_clear(whole);
    ff_put(whole, prefix);
    ff_put_text(whole, value);
    formfit_header header = {ff_arena_copy(b->arena, name).data,
                             ff_arena_copy(b->arena, ff_buffer_text(whole)).data};
    if (!header.name || !header.value) {
        ff_no_memory(b->context);
        return;
    }
    ff_settings *settings = b->settings;
    size_t at = 0;
    while (at < settings->header_count &&
           !ff_text_equal_folded(ff_text_of(settings->headers[at].name), name)) {
        at++;
    }
    settings->headers[at] = header;
    settings->header_count += at == settings->header_count;
}

static void set_key(const builder *b, const formfit_ask_options *options) {
    const ff_provider *provider = b->settings->provider;
    const char *header = provider->wire->key_header;
    ff_text key = trimmed(options->api_key);
    for (size_t i = 0; i < FF_COUNT(provider->key_variables) && !options->api_key; i++) {
        key = key.length > 0 ? key : variable(options, provider->key_variables[i]);
    }
    if (key.length == 0 && !options->api_key) {
        key = variable(options, provider->token_variable);
        header = NULL;
    }
    if (key.length > 0) {
        set_header(b, ff_text_of(header ? header : "authorization"), header ? "" : "Bearer ", key);
    }
}

static void set_headers(const builder *b, const formfit_ask_options *options) {
    const ff_provider *provider = b->settings->provider;
    set_header(b, FF_TEXT("content-type"), "", FF_TEXT("application/json"));
    set_header(b, FF_TEXT("user-agent"), "", FF_TEXT("formfit/" FORMFIT_VERSION));
    const formfit_header *own = &provider->wire->own_header;
    if (own->name) {
        set_header(b, ff_text_of(own->name), "", ff_text_of(own->value));
    }
    for (size_t i = 0; i < FF_COUNT(provider->header_variables); i++) {
        ff_text value = variable(options, provider->header_variables[i].value);
        if (value.length > 0) {
            set_header(b, ff_text_of(provider->header_variables[i].name), "", value);
        }
    }
    set_key(b, options);
    for (size_t i = 0; i < options->header_count; i++) {
        set_header(b, trimmed(options->headers[i].name), "", trimmed(options->headers[i].value));
    }
}

static bool is_web_address(ff_text url) {
    size_t colon = ff_text_find(url, FF_TEXT("://"));
    if (colon == SIZE_MAX || colon + 3 == url.length || url.data[colon + 3] == '/') {
        return false;
    }
    for (size_t i = 0; i < url.length; i++) {
        if ((unsigned char)url.data[i] <= ' ' || strchr("#\\\x7F", url.data[i])) {
            return false;
        }
    }
    ff_text scheme = {url.data, colon};
    return ff_text_equal_folded(scheme, FF_TEXT("http")) ||
           ff_text_equal_folded(scheme, FF_TEXT("https"));
}

static bool has_credential(const ff_settings *settings) {
    bool found = false;
    for (size_t i = 0; i < settings->header_count; i++) {
        found |= holds_credential(&settings->headers[i]);
    }
    return found;
}

formfit_status ff_endpoint_read(formfit_context *context, ff_arena *arena, ff_settings *settings,
                                const formfit_ask_options *options) {
    const ff_provider *provider = settings->provider;
    /* An empty address is refused: a script's unset variable must not send its data elsewhere. */
    ff_text url = options->base_url ? trimmed(options->base_url)
                                    : variable(options, provider->base_url_variable);
    bool own_address = !options->base_url && url.length == 0;
    if (own_address && !provider->base_url) {
        return ff_fail(context, FORMFIT_UNREADABLE,
                       "the provider %s needs a base URL, such as http://localhost:8080/v1",
                       provider->name);
    }
    url = own_address ? ff_text_of(provider->base_url) : url;
    if (!is_web_address(url)) {
        return ff_fail(context, FORMFIT_UNREADABLE,
                       "the base URL must start with http:// or https:// and a host, and hold no "
                       "space, backslash or #");
    }
    settings->at_own_address = own_address;
    settings->base_url = ff_arena_copy(arena, url);
    settings->headers = FF_NEW_ARRAY(arena, formfit_header, OWN_HEADERS + options->header_count);
    if (!settings->base_url.data || !settings->headers) {
        return FORMFIT_NO_MEMORY;
    }
    set_headers(&(builder){context, arena, settings}, options);
    if (context->out_of_memory || context->result.error_count > 0) {
        return context->out_of_memory ? FORMFIT_NO_MEMORY : FORMFIT_UNREADABLE;
    }
    if (own_address && options->read_variable && !options->api_key && !has_credential(settings)) {
        return ff_fail(context, FORMFIT_UNREADABLE, "the provider %s needs a key: set %s",
                       provider->name, provider->key_variables[0]);
    }
    return FORMFIT_VALID;
}

/* What follows a scheme such as "Bearer". */
static const char *secret_in(const formfit_header *header) {
    const char *space = strrchr(header->value, ' ');
    return space ? space + 1 : header->value;
}

/* The length of `c` at the start of `text`, as JSON or a URL may spell it, or 0. */
static size_t spelling_length(ff_text text, char c) {
    size_t mark = ff_text_starts(text, "\\u00") ? 4 : ff_text_starts(text, "%");
    if (mark > 0 && text.length >= mark + 2 &&
        ff_hex_digit(text.data[mark]) == (unsigned char)c / 16 &&
        ff_hex_digit(text.data[mark + 1]) == (unsigned char)c % 16) {
        return mark + 2;
    }
    if (text.length >= 2 && text.data[0] == '\\' && text.data[1] == c) {
        return 2;
    }
    return text.length > 0 && text.data[0] == c;
}

/* The length of `secret` at the start of `text`, escaped or not, or 0. */
static size_t echo_length(ff_text text, const char *secret) {
    if (ff_text_starts(text, secret)) {
        return strlen(secret);
    }
    size_t length = 0;
    for (; *secret; secret++) {
        size_t step = spelling_length(ff_text_from(text, length), *secret);
        if (step == 0) {
            return 0;
        }
        length += step;
    }
    return length;
}

/* The length of the credential that `text` starts with, or 0. */
static size_t secret_length(const ff_settings *settings, ff_text text) {
    size_t longest = 0;
    for (size_t i = 0; i < settings->header_count; i++) {
        const char *secret = secret_in(&settings->headers[i]);
        size_t length = strlen(secret) >= SHORTEST_SECRET ? echo_length(text, secret) : 0;
        if (length > longest && holds_credential(&settings->headers[i])) {
            longest = length;
        }
    }
    return longest;
}

void ff_put_redacted(ff_buffer *out, const ff_settings *settings, ff_text text) {
    const size_t most = 1000;
    size_t at = 0;
    while (at < text.length && (at < most || (at < most + 3 && (text.data[at] & 0xC0) == 0x80))) {
        size_t hidden = secret_length(settings, ff_text_from(text, at));
        if (hidden > 0) {
            ff_put(out, "[hidden]");
            at += hidden;
        } else {
            ff_put_char(out, text.data[at++]);
        }
    }
    ff_put(out, at < text.length ? "..." : "");
}

/* An excerpt may hold only the start of a secret. */
static void mask(ff_text text, ff_text secret) {
    const ff_text start = {secret.data, TELLING_BYTES};
    for (size_t at; (at = ff_text_find(text, start)) != SIZE_MAX; text = ff_text_from(text, at)) {
        for (size_t i = 0; i < secret.length && at < text.length && text.data[at] == secret.data[i];
             i++) {
            ((char *)text.data)[at++] = '*';
        }
    }
}

void ff_mask_secrets(const ff_settings *settings, ff_text text) {
    for (size_t i = 0; i < settings->header_count && text.length >= TELLING_BYTES; i++) {
        ff_text secret = ff_text_of(secret_in(&settings->headers[i]));
        if (secret.length >= TELLING_BYTES && holds_credential(&settings->headers[i])) {
            mask(text, secret);
        }
    }
}
