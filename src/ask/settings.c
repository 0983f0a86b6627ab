#include "ask/settings.h"

#include "json/syntax_error.h"

enum {
    USUAL_RETRIES = 2,
    USUAL_RESENDS = 4,
    USUAL_STALL_SECONDS = 300
};

static const char *keep_string(formfit_context *context, ff_arena *arena, const char *string) {
    const char *copy = string ? ff_arena_copy(arena, ff_text_of(string)).data : NULL;
    context->out_of_memory |= string && !copy;
    return copy;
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

static const char *media_type_of(ff_text bytes) {
    static const char *const marks[][2] = {
        {"\x89PNG\r\n\x1A\n", "image/png"},
        {"\xFF\xD8\xFF", "image/jpeg"},
        {"GIF87a", "image/gif"},
        {"GIF89a", "image/gif"},
        {"%PDF-", "application/pdf"},
    };
    for (size_t i = 0; i < FF_COUNT(marks); i++) {
        if (ff_text_starts(bytes, marks[i][0])) {
            return marks[i][1];
        }
    }
    bool is_webp = bytes.length >= 12 && ff_text_starts(bytes, "RIFF") &&
                   ff_text_starts(ff_text_from(bytes, 8), "WEBP");
    return is_webp ? "image/webp" : NULL;
}

static bool can_attach(const char *media_type) {
    const char *allowed = "abcdefghijklmnopqrstuvwxyz0123456789+-./";
    return media_type && media_type[strspn(media_type, allowed)] == '\0' &&
           (ff_text_starts(ff_text_of(media_type), "image/") ||
            strcmp(media_type, "application/pdf") == 0);
}

static formfit_status read_attachments(formfit_context *context, ff_arena *arena,
                                       ff_settings *settings, const formfit_ask_options *options) {
    formfit_attachment *files =
        FF_NEW_ARRAY(arena, formfit_attachment, options->attachment_count + 1);
    for (size_t i = 0; files && i < options->attachment_count; i++) {
        const formfit_attachment *given = &options->attachments[i];
        const char *type = given->media_type ? given->media_type : media_type_of(given->bytes);
        if (!can_attach(type) || given->bytes.length == 0) {
            return ff_fail(context, FORMFIT_UNREADABLE,
                           "%s is not a PNG, JPEG, GIF, WebP or PDF file; put text in the prompt",
                           given->name ? given->name : "an attachment");
        }
        files[i] = (formfit_attachment){ff_arena_copy(arena, given->bytes),
                                        keep_string(context, arena, type),
                                        keep_string(context, arena, given->name)};
        context->out_of_memory |= !files[i].bytes.data;
    }
    settings->attachments = files;
    settings->attachment_count = options->attachment_count;
    return files && !context->out_of_memory ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

static bool sets_cap(const ff_value *body) {
    static const char *const names[] = {"max_tokens", "max_completion_tokens", "max_output_tokens",
                                        "maxOutputTokens"};
    bool found = false;
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        found |= ff_get(body, names[i]) || ff_get(ff_get(body, "generationConfig"), names[i]);
    }
    return found;
}

static formfit_status read_extra_body(formfit_context *context, ff_arena *arena,
                                      ff_settings *settings, ff_text json) {
    ff_document *document = ff_context_document(context);
    formfit_status status =
        document ? ff_read_or_report(context, document, json) : FORMFIT_NO_MEMORY;
    if (status == FORMFIT_MALFORMED ||
        (status == FORMFIT_VALID && !ff_is(document->root, FF_OBJECTS))) {
        return ff_fail(context, FORMFIT_UNREADABLE, "the extra body must be a JSON object");
    }
    if (status != FORMFIT_VALID) {
        return status;
    }
    const ff_value *body = settings->extra_body = ff_document_keep(document, arena);
    settings->cap_is_fixed |= sets_cap(body);
    if (ff_is(ff_get(body, "stream"), FF_NULLS | 1 << FF_FALSE)) {
        settings->without |= FORMFIT_WITHOUT_STREAM;
    }
    return body ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

static unsigned modes_of(const formfit_ask_options *options) {
    unsigned modes = 1U << FORMFIT_MODE_PROMPT;
    if (options->complete) {
        return modes;
    }
    if (options->mode != FORMFIT_MODE_AUTO) {
        return modes | 1U << options->mode;
    }
    return modes | (options->provider || options->infer ? 1U << FORMFIT_MODE_NATIVE : 0) |
           (options->provider ? 1U << FORMFIT_MODE_TOOL : 0);
}

static formfit_status read_provider(formfit_context *context, ff_arena *arena,
                                    ff_settings *settings, const formfit_ask_options *options) {
    const ff_provider *provider = settings->provider = ff_provider_named(options->provider);
    if (!provider) {
        return ff_fail(context, FORMFIT_UNREADABLE,
                       "there is no provider %s; choose openai, openai-responses, anthropic, "
                       "google, alibaba or compatible",
                       options->provider);
    }
    /* A server of one's own may serve just one model. */
    if (provider->base_url && !settings->model) {
        return ff_fail(context, FORMFIT_UNREADABLE, "the provider %s needs a model's name",
                       provider->name);
    }
    settings->target = provider->target;
    return ff_endpoint_read(context, arena, settings, options);
}

static formfit_status check_choices(formfit_context *context, const formfit_ask_options *options) {
    const char *fault = NULL;
    if ((unsigned)options->mode > FORMFIT_MODE_PROMPT) {
        fault = "there is no such mode";
    } else if (options->complete && (options->provider || options->infer)) {
        fault = "a model that completes text cannot also have a provider or another callback";
    } else if (options->complete && options->attachment_count > 0) {
        fault = "a model that is given only text cannot take attachments";
    } else if (!options->provider &&
               (options->base_url || options->header_count > 0 || options->extra_body.data)) {
        fault = "a base URL, headers and an extra body need a provider";
    }
    return fault ? ff_fail(context, FORMFIT_UNREADABLE, "%s", fault) : check_utf8(context, options);
}

static formfit_status read_conversation(formfit_context *context, ff_arena *arena,
                                        ff_settings *settings, formfit_ask_options options) {
    /* A model without a provider is handed them beside its messages. */
    options.attachments = settings->attachments;
    options.attachment_count = settings->provider ? settings->attachment_count : 0;
    bool gather_system = settings->provider && !settings->provider->wire->has_system_role;
    ff_conversation *conversation = &settings->conversation;
    formfit_status status =
        ff_conversation_read(context, arena, conversation, &options, gather_system);
    if (status != FORMFIT_VALID || conversation->turn_count > 0) {
        return status;
    }
    if (!options.reply.data && settings->attachment_count == 0) {
        return ff_fail(context, FORMFIT_UNREADABLE, "the prompt is empty");
    }
    return ff_conversation_say(arena, conversation, "user", FF_TEXT("Give the answer as JSON."))
               ? FORMFIT_VALID
               : FORMFIT_NO_MEMORY;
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
    unsigned without = options->without;
    const char *model = options->model && *options->model ? options->model : NULL;
    *settings = (ff_settings){
        .task = keep_string(context, arena, options->task ? options->task : "1"),
        .model = keep_string(context, arena, model),
        .modes = modes_of(options),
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
    settings->repair_model = is_another ? keep_string(context, arena, repairer) : settings->model;
    if (context->out_of_memory) {
        return FORMFIT_NO_MEMORY;
    }
    if (options->provider) {
        status = read_provider(context, arena, settings, options);
    }
    if (status == FORMFIT_VALID && options->target &&
        !formfit_target_parse(options->target, &settings->target)) {
        status = ff_fail(context, FORMFIT_UNREADABLE, "there is no target %s", options->target);
    }
    if (status == FORMFIT_VALID && options->extra_body.data) {
        status = read_extra_body(context, arena, settings, options->extra_body);
    }
    if (status == FORMFIT_VALID) {
        status = read_attachments(context, arena, settings, options);
    }
    return status == FORMFIT_VALID ? read_conversation(context, arena, settings, *options) : status;
}
