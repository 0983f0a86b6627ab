/* A run's options: checked, copied, and with every default filled in. */
#ifndef FF_ASK_SETTINGS_SETTINGS_H
#define FF_ASK_SETTINGS_SETTINGS_H

#include "ask/response/hints.h"
#include "ask/wire/wire.h"

typedef struct ff_settings {
    const ff_provider *provider;        /* Or NULL */
    const ff_provider *repair_provider; /* Its row for the repair model */
    const char *task;
    const char *model;
    const char *repair_model; /* `model` itself, unless it is another */
    ff_text base_url;         /* With no slash at its end */
    ff_text query;            /* What followed a question mark in it, or empty */
    bool at_own_address;      /* The provider's, and not a gateway's or a local server's */
    formfit_header *headers;
    size_t header_count;
    const ff_value *extra_body; /* Or NULL */
    ff_conversation conversation;
    const formfit_attachment *attachments; /* The images and PDFs */
    size_t attachment_count;
    formfit_target target;
    formfit_mode mode;
    const char *effort;                  /* Or NULL */
    ff_text sampling[FF_SAMPLING_COUNT]; /* JSON, or absent */
    unsigned without;
    size_t retries;
    size_t resends;
    size_t max_tokens;
    bool cap_is_fixed;
    double timeout_seconds;
    double stall_seconds;
    formfit_refusals *refusals;
    formfit_ask_listener listener;
} ff_settings;

/* Within a call that has begun. All that `settings` points to is in `arena`. */
formfit_status ff_settings_read(formfit_context *context, ff_arena *arena, ff_settings *settings,
                                const formfit_ask_options *options);

/* Its steps, each of which fills part of `settings`. */
typedef struct ff_setup {
    formfit_context *context;
    ff_arena *arena;
    ff_settings *settings;
    const formfit_ask_options *options;
} ff_setup;

formfit_status ff_read_address(const ff_setup *setup);
formfit_status ff_read_headers(const ff_setup *setup);
formfit_status ff_read_sampling(const ff_setup *setup);
formfit_status ff_read_conversation(const ff_setup *setup);
formfit_status ff_read_image_url(const ff_setup *setup, ff_text url, ff_turn_part *part);

/* Also adds to `turn` what the conversation is to hold. */
formfit_status ff_read_attachments(const ff_setup *setup, ff_turn *turn);

/* Each copies to the arena. If memory runs out, the context says so. `string` may be NULL. */
ff_text ff_keep_setting(const ff_setup *setup, ff_text text);
const char *ff_keep_string(const ff_setup *setup, const char *string);

/* An option, or else the first of `count` variables that is set; trimmed, and empty if none is. */
ff_text ff_given_or_variable(const ff_setup *setup, const char *given, const char *const *names,
                             size_t count);

/* secrets.c */

bool ff_holds_credential(const formfit_header *header);

/* Appends text from outside, without the credentials that the headers hold. */
void ff_put_redacted(ff_buffer *out, const ff_settings *settings, ff_text text);

void ff_drop_if_secret(ff_label *label, const ff_settings *settings);

/* Overwrites credentials where they stand, in text that the run owns and a model wrote. */
void ff_mask_secrets(const ff_settings *settings, ff_text text);

#endif
