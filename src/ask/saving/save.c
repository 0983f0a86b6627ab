#include "ask/saving/saved.h"

const char *const ff_tactic_names[] = {"native",     "forced_tool", "offered_tool",
                                       "loose_tool", "prompt",      NULL};
const char *const ff_stage_names[] = {"first", "retry", "repair", NULL};

static void write_place(ff_buffer *out, ff_text instance, ff_text keyword, size_t offset) {
    ff_write_text_member(out, "instance_location", instance);
    ff_write_text_member(out, "keyword_location", keyword);
    if (offset != FORMFIT_NO_OFFSET) {
        ff_write_count_member(out, "offset", offset);
    }
}

static void write_result(ff_buffer *out, const formfit_result *result) {
    ff_write_shape(out, ",'result':{'status':$", ff_text_of(formfit_status_name(result->status)));
    ff_write_text_member(out, "value", result->value);
    ff_write_flag(out, "more_errors", result->more_errors);
    ff_write_count_member(out, "more_repairs", result->more_repairs);
    ff_write_shape(out, ",'errors':[");
    for (size_t i = 0; i < result->error_count; i++) {
        const formfit_error *error = &result->errors[i];
        ff_write_comma(out);
        ff_write_shape(out, "{'message':$", error->message);
        write_place(out, error->instance_location, error->keyword_location, error->offset);
        ff_write_name(out, "keyword", error->keyword);
        ff_write_name(out, "code", error->code);
        ff_write_name(out, "setting", error->setting);
        ff_write_count_member(out, "line", error->line);
        ff_write_count_member(out, "column", error->column);
        ff_put_char(out, '}');
    }
    ff_write_shape(out, "],'repairs':[");
    for (size_t i = 0; i < result->repair_count; i++) {
        const formfit_note *repair = &result->repairs[i];
        ff_write_comma(out);
        ff_write_shape(out, "{'kind':$", ff_text_of(repair->kind));
        write_place(out, repair->instance_location, repair->keyword_location, repair->offset);
        ff_write_text_member(out, "message", repair->message);
        ff_put_char(out, '}');
    }
    ff_put(out, "]}");
}

static void write_exchanges(ff_buffer *out, const formfit_run *run) {
    ff_write_shape(out, ",'exchanges':[");
    for (size_t i = 0; i < run->exchange_count; i++) {
        const ff_exchange *exchange = &run->exchanges[i];
        ff_write_comma(out);
        ff_write_shape(out, "{'tactic':$,'reply':$,'errors':$",
                       ff_text_of(ff_tactic_names[exchange->tactic]), exchange->reply,
                       exchange->errors);
        ff_write_flag(out, "cancelled", exchange->cancelled);
        ff_write_text_member(out, "turns", exchange->verbatim);
        ff_put_char(out, '}');
    }
    ff_put_char(out, ']');
}

ff_text ff_shape_of(const formfit_run *run) {
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    return adapter && formfit_adapter_reshapes(adapter) ? formfit_adapter_schema(adapter)
                                                        : FF_NO_TEXT;
}

const char *ff_wire_name(const formfit_run *run) {
    return run->provider ? run->provider->wire->name : "text";
}

static void write_request(ff_buffer *out, const formfit_run *run) {
    ff_write_name(out, "tactic", ff_tactic_names[run->tactic]);
    ff_write_name(out, "wire", ff_wire_name(run));
    if (ff_shape_of(run).data) {
        ff_write_shape(out, ",'shape':@", ff_shape_of(run));
    }
    ff_write_flag(out, "spell_out", run->spell_out);
    ff_write_flag(out, "outdated", run->outdated);
    ff_write_flag(out, "stream", run->stream);
    ff_write_count_member(out, "wait", ff_microseconds(run->request.wait_seconds));
    ff_write_shape(out, ",'cap':{");
    ff_write_count_member(out, "tokens", run->cap.tokens);
    ff_write_count_member(out, "most", run->cap.most);
    ff_write_count_member(out, "reached", run->cap.reached);
    ff_write_count_member(out, "lowerings", run->cap.lowerings);
    ff_write_shape(out, "},'pause':{'token':$,'text':$", ff_held(&run->pause.token),
                   ff_held(&run->pause.text));
    ff_write_count_member(out, "count", run->pause.count);
    ff_put_char(out, '}');
}

formfit_status formfit_run_save(formfit_context *context, const formfit_run *run) {
    ff_begin(context);
    context->out_of_memory = run->context->result.status == FORMFIT_NO_MEMORY ||
                             run->response.out_of_memory || run->events.failed || run->raw.failed;
    ff_buffer *out = &context->buffer;
    ff_buffer_clear(out);
    ff_put_char(out, '{');
    ff_write_count_member(out, "version", FF_SAVED_VERSION);
    ff_write_name(out, "stage", ff_stage_names[run->stage]);
    write_request(out, run);
    ff_write_count_member(out, "retries_left", run->retries_left);
    ff_write_count_member(out, "resends_used", run->resends_used);
    ff_write_count_member(out, "elapsed", run->elapsed);
    ff_write_count_member(out, "skipped", run->skipped_tactics);
    write_exchanges(out, run);
    ff_write_count_member(out, "attempts", run->attempts);
    ff_write_name(out, "layer", run->layer);
    ff_write_text_member(out, "raw", ff_held(&run->raw));
    ff_write_text_member(out, "events", ff_held(&run->events));
    ff_write_usage(out, &run->usage);
    ff_write_provider_error(out, run);
    ff_write_flag(out, "denied", run->denied);
    if (run->over) {
        write_result(out, &run->context->result);
    }
    ff_put_char(out, '}');
    ff_set_value(context, ff_buffer_text(out));
    return ff_finish(context, FORMFIT_VALID);
}
