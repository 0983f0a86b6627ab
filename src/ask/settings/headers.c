/* The headers of every request, with the key among them. */
#include "ask/settings/settings.h"

enum {
    OWN_HEADERS = 6,
    MOST_HEADERS = 1000
};

static ff_text trimmed(const char *string) {
    return ff_text_trimmed(string ? ff_text_of(string) : FF_NO_TEXT);
}

static bool has_control(ff_text text) {
    for (size_t i = 0; i < text.length; i++) {
        if (((unsigned char)text.data[i] < ' ' && text.data[i] != '\t') || text.data[i] == 0x7F) {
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

/* No message quotes a value, or a name that might be a misplaced one. */
static void set_header(const ff_setup *setup, ff_text name, const char *prefix, ff_text value) {
    if (!is_token(name)) {
        ff_fail(setup->context, FORMFIT_UNREADABLE,
                "a header's name may hold only letters, digits and marks such as - and _");
        return;
    }
    if (has_control(value)) {
        ff_fail(setup->context, FORMFIT_UNREADABLE,
                "the header %.*s would hold a line break or another control character",
                FF_SHOW(name));
        return;
    }
    ff_buffer *whole = &setup->context->buffer;
    ff_buffer_clear(whole);
    ff_put(whole, prefix);
    ff_put_text(whole, value);
    formfit_header header = {ff_keep_setting(setup, name).data,
                             ff_keep_setting(setup, ff_buffer_text(whole)).data};
    if (!header.name || !header.value) {
        return;
    }
    ff_settings *settings = setup->settings;
    size_t at = 0;
    while (at < settings->header_count &&
           !ff_text_equal_folded(ff_text_of(settings->headers[at].name), name)) {
        at++;
    }
    settings->headers[at] = header;
    settings->header_count += at == settings->header_count;
}

static void set_key(const ff_setup *setup) {
    const ff_provider *provider = setup->settings->provider;
    const char *given = setup->options->api_key;
    const char *header = provider->key_header;
    ff_text key = ff_given_or_variable(setup, given, provider->key_variables,
                                       FF_COUNT(provider->key_variables));
    if (key.length == 0) {
        key = ff_given_or_variable(setup, given, &provider->token_variable, 1);
        header = NULL;
    }
    if (key.length > 0) {
        set_header(setup, ff_text_of(header ? header : "authorization"), header ? "" : "Bearer ",
                   key);
    }
}

static void set_headers(const ff_setup *setup) {
    const ff_provider *provider = setup->settings->provider;
    set_header(setup, FF_TEXT("content-type"), "", FF_TEXT("application/json"));
    set_header(setup, FF_TEXT("user-agent"), "", FF_TEXT("formfit/" FORMFIT_VERSION));
    const formfit_header *own = &provider->own_header;
    if (own->name) {
        set_header(setup, ff_text_of(own->name), "", ff_text_of(own->value));
    }
    for (size_t i = 0; i < FF_COUNT(provider->header_variables); i++) {
        const formfit_header *header = &provider->header_variables[i];
        ff_text value = ff_given_or_variable(setup, NULL, &header->value, 1);
        if (value.length > 0) {
            set_header(setup, ff_text_of(header->name), "", value);
        }
    }
    set_key(setup);
    const formfit_ask_options *options = setup->options;
    for (size_t i = 0; i < options->header_count; i++) {
        set_header(setup, trimmed(options->headers[i].name), "",
                   trimmed(options->headers[i].value));
    }
}

static bool lacks_key(const ff_setup *setup) {
    const ff_settings *settings = setup->settings;
    for (size_t i = 0; i < settings->header_count; i++) {
        if (ff_holds_credential(&settings->headers[i])) {
            return false;
        }
    }
    return settings->at_own_address && setup->options->read_variable && !setup->options->api_key &&
           !ff_has_quirk(settings->provider, FF_NEEDS_NO_KEY);
}

formfit_status ff_read_headers(const ff_setup *setup) {
    formfit_context *context = setup->context;
    ff_settings *settings = setup->settings;
    size_t count = setup->options->header_count;
    if (count > MOST_HEADERS) {
        return ff_fail(context, FORMFIT_UNREADABLE, "there are more than %d headers", MOST_HEADERS);
    }
    settings->headers = FF_NEW_ARRAY(setup->arena, formfit_header, OWN_HEADERS + count);
    if (!settings->headers) {
        return FORMFIT_NO_MEMORY;
    }
    set_headers(setup);
    if (context->out_of_memory || context->result.error_count > 0) {
        return context->out_of_memory ? FORMFIT_NO_MEMORY : FORMFIT_UNREADABLE;
    }
    if (lacks_key(setup)) {
        return ff_fail_for(context, FORMFIT_UNREADABLE, FF_CAUSE("no_key", "api_key"),
                           "the provider %s needs a key: set %s", settings->provider->name,
                           settings->provider->key_variables[0]);
    }
    return FORMFIT_VALID;
}
