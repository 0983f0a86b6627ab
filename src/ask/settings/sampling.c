/* The sampling options. They stay JSON text, so a provider gets the digits that the user wrote. */
#include "ask/settings/settings.h"
#include "json/reader.h"

static bool is_list_of_strings(const ff_value *value) {
    FF_EACH_ITEM(item, ff_list_or_empty(value)) {
        if (!ff_is(item, FF_STRINGS)) {
            return false;
        }
    }
    return ff_is(value, FF_ARRAYS);
}

/* What the option must be, in words, or NULL if `value` is that. */
static const char *unmet_form(ff_sampling option, const ff_value *value) {
    if (option == FF_STOP_SEQUENCES) {
        return ff_is(value, FF_STRINGS) || is_list_of_strings(value)
                   ? NULL
                   : "a JSON list of strings, such as [\"END\"]";
    }
    if (option == FF_TOP_K || option == FF_SEED) {
        return ff_is(value, FF_PLAIN_INTEGERS) ? NULL : "a whole number";
    }
    return ff_is(value, FF_NUMBERS) ? NULL : "a number, such as 0.5";
}

static formfit_status read_option(const ff_setup *setup, ff_sampling option, const char *json) {
    formfit_context *context = setup->context;
    const ff_provider *provider = setup->settings->provider;
    const char *name = ff_sampling_names[option];
    ff_cause cause = FF_CAUSE("bad_option", NULL);
    if (setup->options->complete || (provider && !provider->sampling_names[option])) {
        return ff_fail_for(context, FORMFIT_UNREADABLE, cause, "%s%s takes no %s",
                           provider ? "the provider " : "a model that is given only text",
                           provider ? provider->name : "", name);
    }
    ff_document *document = ff_context_document(context);
    ff_syntax syntax =
        document ? ff_read(document, ff_text_of(json), &context->limits) : FF_SYNTAX_NO_MEMORY;
    if (syntax == FF_SYNTAX_NO_MEMORY) {
        return FORMFIT_NO_MEMORY;
    }
    const ff_value *value = syntax == FF_SYNTAX_OK ? document->root : NULL;
    const char *form = unmet_form(option, value);
    if (form) {
        return ff_fail_for(context, FORMFIT_UNREADABLE, cause, "%s must be %s", name, form);
    }
    ff_buffer *out = &context->buffer;
    ff_buffer_clear(out);
    ff_put(out, ff_is(value, FF_STRINGS) ? "[" : "");
    ff_write_value(out, value);
    ff_put(out, ff_is(value, FF_STRINGS) ? "]" : "");
    setup->settings->sampling[option] = ff_arena_copy(setup->arena, ff_buffer_text(out));
    return setup->settings->sampling[option].data ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

static formfit_status read_effort(const ff_setup *setup) {
    const char *effort = setup->options->reasoning_effort;
    if (effort && setup->options->complete) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE,
                       "a model that is given only text takes no reasoning_effort");
    }
    setup->settings->effort = ff_keep_string(setup, effort);
    return setup->context->out_of_memory ? FORMFIT_NO_MEMORY : FORMFIT_VALID;
}

formfit_status ff_read_sampling(const ff_setup *setup) {
    const formfit_ask_options *options = setup->options;
    const char *const given[FF_SAMPLING_COUNT] = {options->temperature,
                                                  options->top_p,
                                                  options->top_k,
                                                  options->seed,
                                                  options->frequency_penalty,
                                                  options->presence_penalty,
                                                  options->stop};
    formfit_status status = read_effort(setup);
    for (ff_sampling i = 0; i < FF_SAMPLING_COUNT && status == FORMFIT_VALID; i++) {
        status = given[i] ? read_option(setup, i, given[i]) : status;
    }
    return status;
}
