/* A run's options: checked, copied, and with every default filled in. */
#ifndef FF_ASK_SETTINGS_H
#define FF_ASK_SETTINGS_H

#include "ask/wire/wire.h"

typedef struct ff_settings {
    const ff_provider *provider; /* Or NULL */
    const char *task;
    const char *model;
    const char *repair_model; /* `model` itself, unless it is another */
    ff_text base_url;
    bool at_own_address; /* The provider's, and not a gateway's or a local server's */
    formfit_header *headers;
    size_t header_count;
    const ff_value *extra_body; /* Or NULL */
    ff_conversation conversation;
    const formfit_attachment *attachments;
    size_t attachment_count;
    formfit_target target;
    unsigned modes; /* A bit for each mode that may be tried */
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

/* The part of that which sets `base_url` and the headers, for a provider. */
formfit_status ff_endpoint_read(formfit_context *context, ff_arena *arena, ff_settings *settings,
                                const formfit_ask_options *options);

/* Appends text from outside, without the credentials that the headers hold. */
void ff_put_redacted(ff_buffer *out, const ff_settings *settings, ff_text text);

/* Overwrites credentials where they stand, in text that the run owns and a model wrote. */
void ff_mask_secrets(const ff_settings *settings, ff_text text);

#endif
