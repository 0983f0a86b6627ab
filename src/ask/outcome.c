/* Copies a run's result and its outcome into the caller's context. */
#include "ask/run.h"

static ff_text keep(formfit_context *context, ff_text text) {
    ff_text copy = ff_keep_text(context, text);
    return copy.data ? copy : FF_TEXT("");
}

/* NULL for NULL or "". */
static const char *keep_name(formfit_context *context, const char *name) {
    return name && *name ? keep(context, ff_text_of(name)).data : NULL;
}

/* The names are copied too, since those of a saved run are not static. */
static void copy_result(formfit_context *context, const formfit_result *result) {
    if (result->value.data) {
        ff_set_value(context, result->value);
    }
    for (size_t i = 0; i < result->error_count; i++) {
        formfit_error error = result->errors[i];
        error.keyword = keep_name(context, error.keyword);
        error.code = keep_name(context, error.code);
        error.setting = keep_name(context, error.setting);
        ff_add_error(context, error);
    }
    context->result.more_errors |= result->more_errors;
    for (size_t i = 0; i < result->repair_count; i++) {
        formfit_note repair = result->repairs[i];
        repair.kind = keep(context, ff_text_of(repair.kind)).data;
        ff_add_repair(context, repair);
    }
    context->result.more_repairs += result->more_repairs;
}

static formfit_outcome copy_outcome(formfit_context *context, const formfit_run *run) {
    ff_buffer *members = &context->buffer;
    ff_buffer_clear(members);
    ff_write_shape(members, "'raw':$", ff_held(&run->raw));
    ff_write_usage(members, &run->usage);
    ff_write_count_member(members, "attempts", run->attempts);
    if (run->error_status > 0) {
        ff_write_provider_error(members, run);
    }
    return (formfit_outcome){
        .raw = keep(context, ff_held(&run->raw)),
        .usage = run->usage,
        .attempts = run->attempts,
        .layer = keep_name(context, run->layer),
        .events = keep(context, ff_held(&run->events)),
        .members = keep(context, ff_buffer_text(members)).data,
        .http_status = run->error_status,
        .provider_code = keep_name(context, run->error_code.text),
        .request_id = keep_name(context, run->request_id.text),
        .denied = run->denied,
        .skipped_modes = run->skipped_tactics,
    };
}

formfit_status formfit_run_result(formfit_context *context, const formfit_run *run,
                                  formfit_outcome *outcome) {
    ff_begin(context);
    if (outcome) {
        *outcome = copy_outcome(context, run);
    }
    context->out_of_memory |= run->events.failed || run->raw.failed;
    if (!run->over) {
        return ff_finish(context, ff_fail(context, FORMFIT_UNDECIDED, "the run is not over"));
    }
    copy_result(context, &run->context->result);
    return ff_finish(context, run->context->result.status);
}
