#include "ask/settings/settings.h"

#include "json/syntax_error.h"

enum {
    USUAL_RETRIES = 2,
    USUAL_RESENDS = 4,
    USUAL_STALL_SECONDS = 300
};

ff_text ff_keep_setting(const ff_setup *setup, ff_text text) {
    ff_text copy = ff_arena_copy(setup->arena, text);
    setup->context->out_of_memory |= !copy.data;
    return copy;
}

const char *ff_keep_string(const ff_setup *setup, const char *string) {
    return string ? ff_keep_setting(setup, ff_text_of(string)).data : NULL;
}

ff_text ff_given_or_variable(const ff_setup *setup, const char *given, const char *const *names,
                             size_t count) {
    ff_text text = ff_text_trimmed(ff_text_of(given ? given : ""));
    char *(*read_variable)(const char *) = given ? NULL : setup->options->read_variable;
    for (size_t i = 0; read_variable && i < count && names[i] && text.length == 0; i++) {
        const char *value = read_variable(names[i]);
        text = ff_text_trimmed(ff_text_of(value ? value : ""));
    }
    return text;
}

static formfit_status check_utf8(formfit_context *context, const formfit_ask_options *options) {
    const struct {
        const char *name;
        ff_text text;
    } texts[] = {
        {"prompt", options->prompt},
        {"system text", options->system},
        {"model's name", ff_text_of(options->model ? options->model : "")},
        {"repair model's name", ff_text_of(options->repair_model ? options->repair_model : "")},
    };
    for (size_t i = 0; i < FF_COUNT(texts); i++) {
        size_t valid = texts[i].text.length > 0 ? ff_utf8_valid_prefix(texts[i].text) : 0;
        if (valid < texts[i].text.length) {
            return ff_fail(context, FORMFIT_UNREADABLE, "the %s is not UTF-8, from byte %zu",
                           texts[i].name, valid);
        }
    }
    return FORMFIT_VALID;
}

static bool sets_cap(const ff_value *body, const ff_provider *provider) {
    const char *name = provider->cap_name;
    return ff_get(body, name) || ff_get(body, "max_tokens") ||
           ff_get(body, "max_completion_tokens") ||
           ff_get(ff_get(body, "generationConfig"), name) ||
           ff_get(ff_get(body, "generationConfig"), "max_output_tokens") ||
           ff_get(ff_get(body, "inferenceConfig"), name);
}

static formfit_status read_extra_body(const ff_setup *setup) {
    formfit_context *context = setup->context;
    ff_settings *settings = setup->settings;
    ff_document *document = ff_context_document(context);
    formfit_status status = document
                                ? ff_read_or_report(context, document, setup->options->extra_body)
                                : FORMFIT_NO_MEMORY;
    if (status == FORMFIT_MALFORMED ||
        (status == FORMFIT_VALID && !ff_is(document->root, FF_OBJECTS))) {
        return ff_fail(context, FORMFIT_UNREADABLE, "the extra body must be a JSON object");
    }
    if (status != FORMFIT_VALID) {
        return status;
    }
    const ff_value *body = settings->extra_body = ff_document_keep(document, setup->arena);
    settings->cap_is_fixed |= sets_cap(body, settings->provider);
    if (ff_is(ff_get(body, "stream"), FF_NULLS | 1 << FF_FALSE)) {
        settings->without |= FORMFIT_WITHOUT_STREAM;
    }
    return body ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

static formfit_mode mode_of(const formfit_ask_options *options) {
    if (options->complete) {
        return FORMFIT_MODE_PROMPT;
    }
    if (options->provider || options->mode != FORMFIT_MODE_AUTO) {
        return options->mode;
    }
    return options->infer ? FORMFIT_MODE_NATIVE : FORMFIT_MODE_PROMPT;
}

static formfit_status refuse_provider(formfit_context *context, const char *name) {
    ff_buffer *names = &context->buffer;
    ff_buffer_clear(names);
    for (size_t i = 0; formfit_provider_name(i); i++) {
        if (i > 0) {
            ff_put(names, formfit_provider_name(i + 1) ? ", " : " or ");
        }
        ff_put(names, formfit_provider_name(i));
    }
    context->out_of_memory |= names->failed;
    return ff_fail(context, FORMFIT_UNREADABLE, "there is no provider %s; choose %.*s", name,
                   FF_SHOW(ff_held(names)));
}

static formfit_status read_provider(const ff_setup *setup) {
    ff_settings *settings = setup->settings;
    const char *name = setup->options->provider;
    const ff_provider *provider = settings->provider = ff_provider_for(name, settings->model);
    if (!provider) {
        return refuse_provider(setup->context, name);
    }
    if (!settings->model && !ff_has_quirk(provider, FF_NEEDS_NO_MODEL)) {
        return ff_fail_for(setup->context, FORMFIT_UNREADABLE, FF_CAUSE("no_model", "model"),
                           "the provider %s needs a model's name", name);
    }
    settings->repair_provider = ff_provider_for(name, settings->repair_model);
    if (settings->repair_provider->wire != provider->wire) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE,
                       "on %s, the repair model must be of the same family as the model", name);
    }
    settings->target = provider->target;
    formfit_status status = ff_read_address(setup);
    if (status == FORMFIT_VALID) {
        status = ff_read_headers(setup);
    }
    return status == FORMFIT_VALID && setup->options->extra_body.data ? read_extra_body(setup)
                                                                      : status;
}

static formfit_status check_choices(formfit_context *context, const formfit_ask_options *options) {
    const char *fault = NULL;
    if (!formfit_mode_name(options->mode)) {
        fault = "there is no such mode";
    } else if (options->complete && (options->provider || options->infer)) {
        fault = "a model that completes text cannot also have a provider or another callback";
    } else if (!options->provider && (options->base_url || options->region || options->project ||
                                      options->header_count > 0 || options->extra_body.data)) {
        fault = "a base URL, a region, a project, headers and an extra body need a provider";
    }
    return fault ? ff_fail(context, FORMFIT_UNREADABLE, "%s", fault) : check_utf8(context, options);
}

static size_t count_of(size_t given, size_t usual, bool switched_off) {
    if (switched_off) {
        return 0;
    }
    return given > 0 ? given : usual;
}

formfit_status ff_settings_read(formfit_context *context, ff_arena *arena, ff_settings *settings,
                                const formfit_ask_options *options) {
    formfit_status status = check_choices(context, options);
    if (status != FORMFIT_VALID) {
        return status;
    }
    const ff_setup setup = {context, arena, settings, options};
    unsigned without = options->without;
    const char *model = options->model && *options->model ? options->model : NULL;
    *settings = (ff_settings){
        .task = ff_keep_string(&setup, options->task ? options->task : "1"),
        .model = ff_keep_string(&setup, model),
        .mode = mode_of(options),
        .without = without,
        .retries = count_of(options->retries, USUAL_RETRIES, without & FORMFIT_WITHOUT_RETRY),
        .resends = count_of(options->resends, USUAL_RESENDS, without & FORMFIT_WITHOUT_RESEND),
        .max_tokens = options->max_tokens,
        .cap_is_fixed = options->max_tokens > 0,
        .timeout_seconds =
            options->timeout_seconds > 0 ? options->timeout_seconds : context->limits.seconds,
        .stall_seconds = options->stall_seconds > 0 ? options->stall_seconds : USUAL_STALL_SECONDS,
        .refusals = options->refusals,
        .listener = options->listener,
    };
    const char *repairer = options->repair_model;
    bool is_another = repairer && *repairer && (!model || strcmp(model, repairer) != 0);
    settings->repair_model = is_another ? ff_keep_string(&setup, repairer) : settings->model;
    if (context->out_of_memory) {
        return FORMFIT_NO_MEMORY;
    }
    if (options->provider) {
        status = read_provider(&setup);
    }
    if (status == FORMFIT_VALID && options->target &&
        !formfit_target_parse(options->target, &settings->target)) {
        status = ff_fail(context, FORMFIT_UNREADABLE, "there is no target %s", options->target);
    }
    if (status == FORMFIT_VALID) {
        status = ff_read_sampling(&setup);
    }
    return status == FORMFIT_VALID ? ff_read_conversation(&setup) : status;
}
