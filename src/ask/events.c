/* A run's events. */
#include "ask/run.h"

static size_t open_event(formfit_run *run, const char *name, const char *layer) {
    size_t start = run->events.length;
    ff_write_shape(&run->events, "{'event':$,'task':$,'layer':$", ff_text_of(name),
                   ff_text_of(run->settings.task), ff_text_of(layer));
    return start;
}

static void close_event(formfit_run *run, size_t start) {
    ff_put_char(&run->events, '}');
    ff_text all = ff_buffer_text(&run->events);
    if (all.data && run->settings.listener.event) {
        run->settings.listener.event(run->settings.listener.user, ff_text_from(all, start));
    }
    ff_put_char(&run->events, '\n');
}

void ff_write_name(ff_buffer *out, const char *key, const char *name) {
    ff_write_text_member(out, key, name && *name ? ff_text_of(name) : FF_NO_TEXT);
}

void ff_write_flag(ff_buffer *out, const char *key, bool flag) {
    ff_write_key(out, ff_text_of(key));
    ff_put(out, flag ? "true" : "false");
}

static void write_count_if_any(ff_buffer *out, const char *name, uint64_t count) {
    if (count > 0) {
        ff_write_count_member(out, name, count);
    }
}

void ff_write_usage(ff_buffer *out, const formfit_usage *usage) {
    ff_write_shape(out, ",'usage':{");
    ff_write_count_member(out, "input", usage->input);
    ff_write_count_member(out, "output", usage->output);
    write_count_if_any(out, "cache_read", usage->cache_read);
    write_count_if_any(out, "cache_write", usage->cache_write);
    write_count_if_any(out, "reasoning", usage->reasoning);
    ff_put_char(out, '}');
}

void ff_write_provider_error(ff_buffer *out, const formfit_run *run) {
    write_count_if_any(out, "http_status", (uint64_t)FF_MAX(run->error_status, 0));
    ff_write_name(out, "provider_code", run->error_code.text);
    ff_write_name(out, "request_id", run->request_id.text);
}

static void write_tactic(formfit_run *run) {
    ff_buffer *out = &run->events;
    ff_write_name(out, "mode", formfit_mode_name(run->mode));
    if (run->mode == FORMFIT_MODE_TOOL) {
        ff_write_shape(out, ff_forces_tool(run) ? "" : ",'forced':false");
        ff_write_shape(out, ff_wants_strict_tool(run) ? "" : ",'strict':false");
    }
}

static void write_verdict(formfit_run *run) {
    ff_write_name(&run->events, "status", formfit_status_name(run->context->result.status));
    ff_text errors = formfit_feedback(run->context);
    if (errors.length > 0) {
        ff_write_shape(&run->events, ",'error':$", (ff_text){errors.data, errors.length - 1});
    }
}

void ff_emit_attempt(formfit_run *run, double seconds) {
    ff_buffer *out = &run->events;
    size_t start = open_event(run, "attempt", run->layer);
    ff_write_count_member(out, "attempt", run->attempts);
    ff_write_flag(out, "success", run->context->result.status == FORMFIT_VALID);
    write_verdict(run);
    ff_write_usage(out, &run->response.reply.usage);
    ff_write_count_member(out, "ms", (uint64_t)(FF_MIN(seconds, 1e9) * 1000));
    if (run->request.mode != FORMFIT_MODE_AUTO) {
        write_tactic(run);
    }
    ff_write_name(out, "model", run->request.model);
    ff_write_provider_error(out, run);
    ff_write_shape(out, run->watch.cancelled ? ",'cancelled':true" : "");
    close_event(run, start);
}

void ff_emit_skip(formfit_run *run) {
    size_t start = open_event(run, "skip", "tool");
    write_tactic(run);
    write_verdict(run);
    close_event(run, start);
}

void ff_emit_ending(formfit_run *run) {
    bool success = run->context->result.status == FORMFIT_VALID;
    size_t start = open_event(run, success ? "success" : "failure", run->layer);
    ff_write_count_member(&run->events, "total_attempts", run->attempts);
    if (!success) {
        write_verdict(run);
    }
    close_event(run, start);
}
