/* The conversation, from the options' system text, messages, prompt and attachments. */
#include "ask/settings/settings.h"
#include "json/syntax_error.h"

typedef struct reader {
    const ff_setup *setup;
    const ff_document *document; /* Of the messages */
    formfit_status status;       /* The first failure */
} reader;

static ff_text keep_source(const reader *r, const ff_value *value) {
    return ff_keep_setting(r->setup, ff_source_of(r->document, r->setup->options->messages, value));
}

/* The URL of a part in OpenAI's form, if this provider needs it in another; or NULL. */
static const ff_value *url_to_translate(const ff_provider *provider, const ff_value *part) {
    if (!provider || provider->wire->takes_image_urls ||
        !ff_string_is(ff_get(part, "type"), "image_url")) {
        return NULL;
    }
    const ff_value *image = ff_get(part, "image_url");
    const ff_value *url = ff_is(image, FF_OBJECTS) ? ff_get(image, "url") : image;
    return ff_is(url, FF_STRINGS) ? url : NULL;
}

static ff_turn_part read_part(reader *r, const ff_value *part) {
    const ff_value *url = url_to_translate(r->setup->settings->provider, part);
    if (url && r->status == FORMFIT_VALID) {
        ff_turn_part image = {0};
        r->status = ff_read_image_url(r->setup, ff_value_text(url), &image);
        return image;
    }
    const ff_value *text = part;
    if (ff_string_is(ff_get(part, "type"), "text") && ff_count(part) == 2) {
        text = ff_get(part, "text");
    }
    return ff_is(text, FF_STRINGS)
               ? (ff_turn_part){.text = ff_keep_setting(r->setup, ff_value_text(text))}
               : (ff_turn_part){.verbatim = keep_source(r, part)};
}

static ff_turn read_message(reader *r, const ff_value *message) {
    const ff_value *role = ff_get(message, "role");
    const ff_value *content = ff_get(message, "content");
    ff_turn turn = {.role = ff_is(role, FF_STRINGS) ? ff_keep_setting(r->setup, ff_value_text(role))
                                                    : FF_TEXT("")};
    if (!ff_is(role, FF_STRINGS) || !ff_is(content, FF_STRINGS | FF_ARRAYS) ||
        ff_count(message) != 2) {
        turn.verbatim = keep_source(r, message);
        return turn;
    }
    bool listed = ff_is(content, FF_ARRAYS);
    ff_turn_part *parts =
        FF_NEW_ARRAY(r->setup->arena, ff_turn_part, listed ? ff_count(content) + 1 : 1);
    r->setup->context->out_of_memory |= !parts;
    for (const ff_value *part = content + listed; parts && part < ff_after(content);
         part = ff_after(part)) {
        parts[turn.part_count++] = read_part(r, part);
    }
    turn.parts = parts;
    return turn;
}

/* Whether a system message becomes part of the system text. One that comes first always does; a
 * later one does if the provider has no place for it among the turns. */
static bool joins_system_text(const ff_settings *settings, const ff_turn *turn) {
    const ff_provider *provider = settings->provider;
    bool has_no_place = provider && (!provider->wire->has_system_role ||
                                     ff_has_quirk(provider, FF_NEEDS_ONE_SYSTEM_MESSAGE));
    return !turn->verbatim.data && (has_no_place || settings->conversation.turn_count == 0) &&
           (ff_text_is(turn->role, "system") || ff_text_is(turn->role, "developer"));
}

static bool is_list_of_messages(const ff_value *list) {
    FF_EACH_ITEM(message, ff_list_or_empty(list)) {
        if (!ff_get(message, "role") && !ff_get(message, "type")) {
            return false;
        }
    }
    return ff_is(list, FF_ARRAYS);
}

static formfit_status add_messages(const ff_setup *setup, const ff_document *document) {
    const ff_value *list = document->root;
    if (!is_list_of_messages(list)) {
        return ff_fail(setup->context, FORMFIT_UNREADABLE,
                       "the messages must be a list of objects, each with a role and content");
    }
    ff_conversation *conversation = &setup->settings->conversation;
    /* Each part is a value in the list, so this is room for all of them. */
    ff_turn_part *system =
        ff_arena_allocate(setup->arena, (size_t)(ff_after(list) - list) * sizeof *system);
    size_t system_count = 0;
    reader r = {setup, document, system ? FORMFIT_VALID : FORMFIT_NO_MEMORY};
    for (const ff_value *message = list + 1; r.status == FORMFIT_VALID && message < ff_after(list);
         message = ff_after(message)) {
        ff_turn turn = read_message(&r, message);
        if (setup->context->out_of_memory) {
            return FORMFIT_NO_MEMORY;
        }
        if (joins_system_text(setup->settings, &turn)) {
            memcpy(system + system_count, turn.parts, turn.part_count * sizeof *system);
            system_count += turn.part_count;
        } else if (!ff_conversation_add(setup->arena, conversation, turn)) {
            return FORMFIT_NO_MEMORY;
        }
    }
    return ff_turn_add_all(setup->arena, &conversation->system, system, system_count)
               ? r.status
               : FORMFIT_NO_MEMORY;
}

static formfit_status read_messages(const ff_setup *setup) {
    ff_document document = {.allocator = &setup->context->allocator};
    formfit_status status = ff_read_or_report(setup->context, &document, setup->options->messages);
    if (status == FORMFIT_VALID) {
        status = add_messages(setup, &document);
    } else if (status == FORMFIT_MALFORMED) {
        status = ff_fail(setup->context, FORMFIT_UNREADABLE, "the messages are not JSON");
    }
    ff_document_free(&document);
    return status;
}

/* Attachments go before the text that speaks of them, which is the order that providers advise. */
static bool attach(ff_arena *arena, ff_conversation *conversation, ff_turn attached) {
    size_t after = conversation->turn_count;
    while (after > 0 && !ff_text_is(conversation->turns[after - 1].role, "user")) {
        after--;
    }
    if (after == 0 || !ff_is_open_user_turn(&conversation->turns[after - 1])) {
        return ff_conversation_add(arena, conversation, attached);
    }
    ff_turn *turn = &conversation->turns[after - 1];
    bool added = ff_turn_add_all(arena, &attached, turn->parts, turn->part_count);
    *turn = attached;
    return added;
}

static formfit_status add_request(const ff_setup *setup, ff_turn attached) {
    const formfit_ask_options *options = setup->options;
    ff_conversation *conversation = &setup->settings->conversation;
    bool added = ff_is_blank(options->prompt) ||
                 ff_conversation_say(setup->arena, conversation, "user",
                                     ff_keep_setting(setup, options->prompt));
    added = added && (attached.part_count == 0 || attach(setup->arena, conversation, attached));
    if (added && conversation->turn_count == 0) {
        if (!options->reply.data && options->attachment_count == 0) {
            return ff_fail(setup->context, FORMFIT_UNREADABLE, "the prompt is empty");
        }
        added = ff_conversation_say(setup->arena, conversation, "user",
                                    FF_TEXT("Give the answer as JSON."));
    }
    return added && !setup->context->out_of_memory ? FORMFIT_VALID : FORMFIT_NO_MEMORY;
}

formfit_status ff_read_conversation(const ff_setup *setup) {
    const formfit_ask_options *options = setup->options;
    ff_turn *system = &setup->settings->conversation.system;
    system->role = FF_TEXT("system");
    if (!ff_is_blank(options->system) &&
        !ff_turn_add(setup->arena, system,
                     (ff_turn_part){.text = ff_keep_setting(setup, options->system)})) {
        return FORMFIT_NO_MEMORY;
    }
    ff_turn attached = {.role = FF_TEXT("user")};
    formfit_status status = ff_read_attachments(setup, &attached);
    if (status == FORMFIT_VALID && options->messages.data) {
        status = read_messages(setup);
    }
    return status == FORMFIT_VALID ? add_request(setup, attached) : status;
}
