/* The verdict on a reply that finished: extraction, restoring, and the caller's own check. */
#include "adapt/adapt.h"
#include "ask/judging/envelope.h"
#include "ask/request/sketch.h"
#include "ask/run.h"
#include "validate/validate.h"
#include "json/equality.h"
#include "json/syntax_error.h"

static formfit_status take_as_it_stands(formfit_context *context, const formfit_schema *schema,
                                        ff_text reply) {
    ff_document *document = ff_context_document(context);
    formfit_status status =
        document ? ff_read_or_report(context, document, reply) : FORMFIT_NO_MEMORY;
    if (status == FORMFIT_VALID) {
        status = ff_validate_value(context, schema, document, document->root, FF_TO_PRODUCE);
    }
    if (status == FORMFIT_VALID) {
        ff_buffer_clear(&context->buffer);
        ff_write_compacted(&context->buffer, reply);
        ff_set_value(context, ff_buffer_text(&context->buffer));
    }
    return status;
}

static ff_text arguments_of(const ff_tool_call *call) {
    return call->arguments.length > 0 ? ff_held(&call->arguments) : FF_TEXT("{}");
}

static formfit_status compare_calls(formfit_context *context, const ff_tool_call *a,
                                    const ff_tool_call *b) {
    if (ff_text_equal(arguments_of(a), arguments_of(b))) {
        return FORMFIT_VALID;
    }
    ff_document first = {.allocator = &context->allocator};
    ff_document second = first;
    ff_sameness sameness = FF_DIFFERENT;
    if (ff_read(&first, arguments_of(a), &context->limits) == FF_SYNTAX_OK &&
        ff_read(&second, arguments_of(b), &context->limits) == FF_SYNTAX_OK) {
        sameness = ff_compare(first.root, second.root, &context->allocator);
    }
    context->out_of_memory |= sameness == FF_SAMENESS_NO_MEMORY ||
                              FF_MAX(first.syntax, second.syntax) == FF_SYNTAX_NO_MEMORY;
    ff_document_free(&first);
    ff_document_free(&second);
    return sameness == FF_SAME
               ? FORMFIT_VALID
               : ff_fail(context, FORMFIT_AMBIGUOUS,
                         FF_TOOL_NAME " was called more than once, with different arguments");
}

static formfit_status find_value(formfit_run *run, unsigned flags) {
    formfit_context *context = run->context;
    const ff_reply *reply = &run->response.reply;
    const ff_tool_call *call = ff_reply_call(reply);
    for (const ff_tool_call *other = call; call && ++other < reply->calls + reply->call_count;) {
        formfit_status status =
            other->foreign ? FORMFIT_VALID : compare_calls(context, call, other);
        if (status != FORMFIT_VALID) {
            return status;
        }
    }
    ff_text content = call ? arguments_of(call) : ff_held(&reply->text);
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    bool exact = run->settings.without & FORMFIT_WITHOUT_EXTRACT;
    if (adapter) {
        return ff_restore(context, adapter, content, flags | (exact ? FORMFIT_RESTORE_EXACT : 0));
    }
    if (exact) {
        return take_as_it_stands(context, run->schema, content);
    }
    return ff_extract(context, &(ff_extraction){.schema = run->schema, .fits = FF_FITS_STANDARD},
                      content);
}

static formfit_status withdraw_value(formfit_context *context, formfit_status status) {
    context->result.value = FF_NO_TEXT;
    ff_take_back_repairs(context, (ff_repair_mark){0});
    return status;
}

static formfit_status find_real_value(formfit_run *run) {
    formfit_context *context = run->context;
    formfit_status status = ff_finish(context, find_value(run, 0));
    const char *copied = status == FORMFIT_VALID && run->forms[run->mode].sketch.data
                             ? ff_find_placeholder(context->result.value, true)
                             : NULL;
    if (copied) {
        status =
            ff_fail(context, FORMFIT_INVALID, "%s is a placeholder; give the real value", copied);
        return ff_finish(context, withdraw_value(context, status));
    }
    return status;
}

void formfit_run_reject(formfit_run *run, formfit_text instance_location, formfit_text message) {
    if (run->checking) {
        ff_add_error(run->context,
                     (formfit_error){
                         .instance_location = instance_location,
                         .message = message.data ? message : FF_TEXT("is not accepted"),
                         .offset = FORMFIT_NO_OFFSET,
                     });
    }
}

static formfit_status check_value(formfit_run *run) {
    formfit_result *result = &run->context->result;
    const formfit_ask_listener *listener = &run->settings.listener;
    run->checking = true;
    formfit_status status =
        listener->item ? ff_items_finish(run) : listener->check(listener->user, result->value, run);
    run->checking = false;
    if (status == FORMFIT_VALID && result->error_count == 0) {
        return status;
    }
    run->rejected = true;
    status = withdraw_value(run->context, status == FORMFIT_VALID ? FORMFIT_INVALID : status);
    return result->error_count > 0
               ? status
               : ff_fail(run->context, status, "the caller's check did not accept the value");
}

formfit_status ff_judge_reply(formfit_run *run) {
    formfit_context *context = run->context;
    ff_begin(context);
    if (!run->provider && ff_is_plain_json(run) &&
        ff_is_envelope(run->response.document.root, run->schema->root->source)) {
        return ff_finish(context,
                         ff_fail_for(context, FORMFIT_UNREADABLE, FF_CAUSE("whole_response", NULL),
                                     "expected the text of the model's reply, got a "
                                     "provider's whole response or message"));
    }
    formfit_status status = find_real_value(run);
    if (status != FORMFIT_VALID) {
        return ff_finish(context, ff_items_after_failure(run, status));
    }
    const formfit_ask_listener *listener = &run->settings.listener;
    return listener->check || listener->item ? ff_finish(context, check_value(run)) : status;
}

bool ff_is_plain_json(formfit_run *run) {
    ff_text content = ff_reply_content(&run->response.reply);
    return ff_read(&run->response.document, content, &run->context->limits) == FF_SYNTAX_OK;
}

bool ff_has_original_shape(formfit_run *run) {
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    if (!adapter) {
        return false;
    }
    formfit_context *own = run->context;
    /* The run's own context holds the verdict on the reply, which must stand. */
    formfit_options options = ff_options_of(own);
    formfit_context *context = formfit_context_new(&options);
    const formfit_schema *adapted = context ? ff_reply_schema(context, adapter) : NULL;
    ff_text content = ff_reply_content(&run->response.reply);
    bool has = adapted &&
               formfit_verdict(context, adapted, content.data, content.length) == FORMFIT_INVALID &&
               formfit_verdict(context, run->schema, content.data, content.length) == FORMFIT_VALID;
    if (!adapted || context->out_of_memory) {
        ff_finish(own, FORMFIT_NO_MEMORY);
    }
    formfit_context_free(context);
    return has;
}

void ff_relocate_errors(formfit_run *run) {
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    if (adapter && formfit_adapter_reshapes(adapter) && !run->rejected && !run->watch.cancelled) {
        ff_begin(run->context);
        ff_finish(run->context, find_value(run, FORMFIT_RESTORE_REPLY_LOCATIONS));
    }
}
