/* The public face of typed values. */
#include "ask/run.h"
#include "schema/compile.h"
#include "typed/typed.h"
#include "validate/validate.h"
#include "json/syntax_error.h"

struct formfit_binding {
    formfit_allocator allocator;
    const formfit_type *type;
    formfit_schema *schema;
};

formfit_status formfit_binding_new(formfit_context *context, formfit_binding **binding,
                                   const formfit_type *type) {
    ff_begin(context);
    *binding = ff_allocate(&context->allocator, sizeof **binding);
    if (!*binding) {
        return ff_finish(context, FORMFIT_NO_MEMORY);
    }
    **binding = (formfit_binding){context->allocator, type, NULL};
    ff_buffer text = {.allocator = &context->allocator};
    formfit_status status = ff_write_type_schema(context, type, &text);
    if (status == FORMFIT_VALID) {
        status = ff_compile(context, &(*binding)->schema, ff_held(&text), NULL, FF_COMPILE_REACHED);
    }
    if (status == FORMFIT_VALID) {
        ff_set_value(context, ff_buffer_text(&text));
    }
    ff_buffer_free(&text);
    status = ff_finish(context, status);
    if (status != FORMFIT_VALID) {
        formfit_binding_free(*binding);
        *binding = NULL;
    }
    return status;
}

void formfit_binding_free(formfit_binding *binding) {
    if (binding) {
        formfit_allocator allocator = binding->allocator;
        formfit_schema_free(binding->schema);
        ff_release(&allocator, binding);
    }
}

const formfit_schema *formfit_binding_schema(const formfit_binding *binding) {
    return binding->schema;
}

static formfit_status hand_over(formfit_status status, void *filled, void *value) {
    if (status != FORMFIT_VALID) {
        formfit_value_free(filled);
        filled = NULL;
    }
    memcpy(value, &filled, sizeof filled);
    return status;
}

formfit_status formfit_bind(formfit_context *context, const formfit_binding *binding,
                            const char *text, size_t length, void *value) {
    ff_begin(context);
    ff_document *document = ff_context_document(context);
    formfit_status status = document ? ff_read_or_report(context, document, (ff_text){text, length})
                                     : FORMFIT_NO_MEMORY;
    if (status == FORMFIT_VALID) {
        status =
            ff_validate_value(context, binding->schema, document, document->root, FF_TO_PRODUCE);
    }
    void *filled = NULL;
    if (status == FORMFIT_VALID) {
        status = ff_fill(context, binding->type, document->root, &filled);
    }
    return hand_over(ff_finish(context, status), filled, value);
}

/* Stands between a run and the caller's listener. */
typedef struct typed_run {
    const formfit_type *type;
    const formfit_ask_listener *listener;
    void *filled;
} typed_run;

static void pass_event(void *user, ff_text json) {
    const formfit_ask_listener *listener = ((typed_run *)user)->listener;
    listener->event(listener->user, json);
}

static void pass_partial(void *user, ff_text json) {
    const formfit_ask_listener *listener = ((typed_run *)user)->listener;
    listener->partial(listener->user, json);
}

static formfit_status fill_from(formfit_context *context, typed_run *typed, ff_text json) {
    formfit_value_free(typed->filled);
    typed->filled = NULL;
    ff_document *document = ff_context_document(context);
    formfit_status status =
        document ? ff_read_or_report(context, document, json) : FORMFIT_NO_MEMORY;
    return status == FORMFIT_VALID ? ff_fill(context, typed->type, document->root, &typed->filled)
                                   : status;
}

static formfit_status fill_and_check(void *user, ff_text json, formfit_run *run) {
    typed_run *typed = user;
    formfit_status status = fill_from(run->context, typed, json);
    const formfit_ask_listener *listener = typed->listener;
    return status == FORMFIT_VALID && listener->check ? listener->check(listener->user, json, run)
                                                      : status;
}

formfit_status formfit_ask_typed(formfit_context *context, const formfit_binding *binding,
                                 const formfit_ask_options *options, formfit_outcome *outcome,
                                 void *value) {
    const formfit_ask_listener *listener = &options->listener;
    typed_run typed = {binding->type, listener, NULL};
    formfit_ask_options wrapped = *options;
    wrapped.listener = (formfit_ask_listener){.event = listener->event ? pass_event : NULL,
                                              .partial = listener->partial ? pass_partial : NULL,
                                              .check = fill_and_check,
                                              .user = &typed};
    formfit_status status = formfit_ask(context, binding->schema, &wrapped, outcome);
    if (status == FORMFIT_VALID && !typed.filled) {
        /* A saved run that was over has its value already, so no check was made. */
        status = ff_finish(context, fill_from(context, &typed, context->result.value));
        context->result.value = status == FORMFIT_VALID ? context->result.value : FF_NO_TEXT;
    }
    return hand_over(status, typed.filled, value);
}
