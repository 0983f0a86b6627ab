/* The state machine: after each attempt, it decides what comes next. */
#include "ask/run.h"

enum {
    LONGEST_BACKOFF_SECONDS = 8,
    LONGEST_UNBIDDEN_WAIT_SECONDS = 60,
    LEAST_RAISED_CAP = 4096
};

/* What an attempt leads to. */
typedef enum step {
    STEP_FINISH,
    STEP_RESEND,
    STEP_STOP_STREAMING,
    STEP_NEXT_MODE,
    STEP_RAISE_CAP,
    STEP_RETRY,
    STEP_REPAIR
} step;

static void finish(formfit_run *run) {
    run->over = true;
    ff_emit_ending(run);
}

/* Makes the run's result a failure with one message. `detail` comes from outside. */
static void fail(formfit_run *run, formfit_status status, ff_text what, ff_text detail) {
    formfit_context *context = run->context;
    ff_begin(context);
    ff_buffer *message = &context->buffer;
    ff_buffer_clear(message);
    ff_put_text(message, what);
    if (!ff_is_blank(detail)) {
        ff_put(message, ": ");
        ff_put_redacted(message, &run->settings, detail);
    }
    ff_add_error(context,
                 (formfit_error){.message = ff_buffer_text(message), .offset = FORMFIT_NO_OFFSET});
    ff_finish(context, status);
}

static bool has_deadline(const formfit_run *run) {
    return run->settings.timeout_seconds > 0;
}

static double time_left(const formfit_run *run) {
    return run->settings.timeout_seconds - run->elapsed;
}

static bool is_out_of_time(const formfit_run *run) {
    return has_deadline(run) && time_left(run) < 0.002;
}

static formfit_status report_deadline(formfit_run *run) {
    return ff_fail(run->context, FORMFIT_UNDECIDED,
                   "the deadline of %g s passed; raise it with --timeout (`timeout_seconds`)",
                   run->settings.timeout_seconds);
}

static bool is_enforcing(const formfit_run *run) {
    return run->mode != FORMFIT_MODE_PROMPT;
}

static void set_times(formfit_run *run, double wait) {
    formfit_request *request = &run->request;
    request->wait_seconds = wait;
    request->timeout_seconds = has_deadline(run) ? time_left(run) - wait : 0;
    /* Without a stream, silence is only the model at work. */
    request->stall_seconds = run->settings.stall_seconds * (run->stream ? 1 : 2);
    if (has_deadline(run) && is_enforcing(run) && run->stream) {
        /* A provider that hangs on the schema must leave time for the next mode. */
        request->stall_seconds = FF_MIN(request->stall_seconds, request->timeout_seconds * 2 / 3);
    }
}

/* Half a second, doubling, less up to a quarter so that runs spread out. */
static double backoff(const formfit_run *run) {
    double seconds = FF_MIN(0.5 * (1 << FF_MIN(run->resends_used, 8)), LONGEST_BACKOFF_SECONDS);
    uint64_t chance = ff_mix(ff_hash(ff_text_of(run->settings.task)),
                             ff_hash(ff_held(&run->body)) + run->attempts);
    return seconds * (1 - (double)(chance % 1000) / 4000);
}

static double wait_before_resend(const formfit_run *run) {
    const ff_fault *fault = &run->response.fault;
    return fault->has_wait ? fault->wait_seconds : backoff(run);
}

static bool may_resend(formfit_run *run) {
    if (run->resends_used >= run->settings.resends) {
        return false;
    }
    double wait = wait_before_resend(run);
    if (has_deadline(run) ? wait < time_left(run) : wait <= LONGEST_UNBIDDEN_WAIT_SECONDS) {
        return true;
    }
    ff_finish(run->context,
              ff_fail(run->context, FORMFIT_PROVIDER_ERROR,
                      "the next try would be in %.1f s; a longer --timeout (`timeout_seconds`) "
                      "waits for it",
                      wait));
    return false;
}

static step leave_mode(formfit_run *run, bool whatever_the_schema) {
    if (!is_enforcing(run)) {
        return STEP_FINISH;
    }
    ff_suspect_mode(run, whatever_the_schema);
    return STEP_NEXT_MODE;
}

static step after_fault(formfit_run *run) {
    const ff_fault *fault = &run->response.fault;
    if (fault->kind == FF_FAULT_REQUEST && run->cap_raised) {
        fail(run, FORMFIT_TRUNCATED,
             FF_TEXT("the reply was cut short, and a higher cap was refused"),
             ff_held(&fault->message));
        return STEP_FINISH;
    }
    fail(run, fault->kind == FF_FAULT_BLOCKED ? FORMFIT_REFUSED : FORMFIT_PROVIDER_ERROR,
         ff_held(&fault->message), FF_NO_TEXT);
    switch (fault->kind) {
    case FF_FAULT_PASSING:
        return may_resend(run) ? STEP_RESEND : STEP_FINISH;
    case FF_FAULT_SERVER:
        if (run->resends_used < run->settings.resends) {
            return may_resend(run) ? STEP_RESEND : STEP_FINISH;
        }
        return leave_mode(run, false);
    case FF_FAULT_STALLED:
        if (is_enforcing(run)) {
            return leave_mode(run, false);
        }
        return may_resend(run) ? STEP_RESEND : STEP_FINISH;
    case FF_FAULT_STREAM:
        return run->stream ? STEP_STOP_STREAMING : leave_mode(run, false);
    case FF_FAULT_REQUEST:
        return leave_mode(run, fault->whatever_the_schema);
    default:
        return STEP_FINISH;
    }
}

static bool may_retry(const formfit_run *run) {
    return run->stage != FF_STAGE_REPAIR && run->retries_left > 0;
}

/* The rest of a reply that was cut short would be invented, so it is never repaired. */
static step after_bad_reply(const formfit_run *run, formfit_status status) {
    if (may_retry(run)) {
        return STEP_RETRY;
    }
    bool may_repair = run->stage != FF_STAGE_REPAIR && status != FORMFIT_TRUNCATED &&
                      !(run->settings.without & FORMFIT_WITHOUT_REPAIR);
    return may_repair ? STEP_REPAIR : STEP_FINISH;
}

static bool ignored_mode(const formfit_run *run, formfit_status status) {
    if (run->mode == FORMFIT_MODE_TOOL && run->settings.provider) {
        return !ff_reply_call(&run->response.reply);
    }
    return is_enforcing(run) && status == FORMFIT_NO_JSON;
}

static step after_whole_reply(formfit_run *run) {
    formfit_status status = ff_judge_reply(run);
    bool ignored = ignored_mode(run, status);
    if (run->stage == FF_STAGE_FIRST && (run->rejected || ignored)) {
        run->layer = run->rejected ? "typed" : "extract";
    }
    bool is_mendable = run->rejected ? status == FORMFIT_INVALID
                                     : status >= FORMFIT_INVALID && status <= FORMFIT_INEXPRESSIBLE;
    if (!is_mendable) {
        return STEP_FINISH;
    }
    /* Repair is one paid call, whatever its reply. */
    if (ignored && !run->rejected && run->stage != FF_STAGE_REPAIR) {
        return leave_mode(run, false);
    }
    return after_bad_reply(run, status);
}

static step after_reply(formfit_run *run) {
    const ff_reply *reply = &run->response.reply;
    ff_confirm_suspects(run);
    run->resends_used = 0;
    run->cap_raised = false;
    if (run->watch.cancelled) {
        return STEP_RETRY;
    }
    if (reply->stop == FF_STOP_DONE) {
        return after_whole_reply(run);
    }
    if (reply->stop == FF_STOP_REFUSED) {
        fail(run, FORMFIT_REFUSED, FF_TEXT("the model refused"),
             ff_held(reply->refusal.length > 0 ? &reply->refusal : &reply->reason));
        return STEP_FINISH;
    }
    if (reply->stop == FF_STOP_UNENFORCED) {
        fail(run, FORMFIT_MALFORMED, FF_TEXT("the provider could not form the reply"),
             ff_held(&reply->reason));
        return is_enforcing(run) ? STEP_NEXT_MODE : after_bad_reply(run, FORMFIT_TRUNCATED);
    }
    fail(run, FORMFIT_TRUNCATED,
         FF_TEXT("the reply was cut short at the token cap; raise it with --max-tokens "
                 "(`max_tokens`)"),
         FF_NO_TEXT);
    return may_retry(run) && !run->settings.cap_is_fixed ? STEP_RAISE_CAP : STEP_FINISH;
}

static formfit_status report_limit(formfit_run *run) {
    formfit_context *context = run->context;
    if (run->response.out_of_memory) {
        return FORMFIT_NO_MEMORY;
    }
    if (run->response.too_deep) {
        return ff_fail(context, FORMFIT_UNDECIDED,
                       "the reply nests deeper than %zu levels; raise the limit with --max-depth "
                       "(`limits.depth`)",
                       context->limits.depth);
    }
    if (run->response.too_large) {
        return ff_fail(context, FORMFIT_UNDECIDED,
                       "the reply is larger than %zu bytes; raise the limit with --max-reply-bytes "
                       "(`limits.reply_bytes`)",
                       context->limits.reply_bytes);
    }
    return report_deadline(run);
}

/* Leaves the attempt's result in the context. */
static step judge_attempt(formfit_run *run, const formfit_ending *ending) {
    const ff_response *response = &run->response;
    bool finished = !response->fault.kind && (response->reply.stop || run->watch.cancelled);
    if (response->out_of_memory || response->too_deep || response->too_large ||
        (!finished && ending->end == FORMFIT_END_TIMEOUT && is_out_of_time(run))) {
        ff_begin(run->context);
        ff_finish(run->context, report_limit(run));
        return STEP_FINISH;
    }
    step next = STEP_FINISH;
    if (finished) {
        next = after_reply(run);
    } else if (ending->end == FORMFIT_END_CANCELLED) {
        fail(run, FORMFIT_UNDECIDED, FF_TEXT("the run was cancelled"), FF_NO_TEXT);
    } else {
        next = after_fault(run);
    }
    return run->context->result.status == FORMFIT_NO_MEMORY ? STEP_FINISH : next;
}

static void raise_cap(formfit_run *run) {
    const ff_reply *reply = &run->response.reply;
    size_t reached = FF_MAX((size_t)reply->usage.output, ff_reply_content(reply).length / 4);
    run->max_tokens = FF_MAX(2 * FF_MAX(run->max_tokens, reached), LEAST_RAISED_CAP);
    run->cap_raised = true;
}

static size_t first_cap(const ff_settings *settings) {
    return settings->max_tokens > 0 || !settings->provider
               ? settings->max_tokens
               : settings->provider->wire->usual_max_tokens;
}

/* Also after a reply that the caller brought, when no mode has been tried yet. */
static bool follow_up(formfit_run *run, ff_stage stage) {
    ff_relocate_errors(run);
    if (!ff_add_exchange(run)) {
        return false;
    }
    run->stage = stage;
    bool changes_model = stage == FF_STAGE_REPAIR && run->model != run->settings.repair_model;
    if (changes_model) {
        run->model = run->settings.repair_model;
        run->max_tokens = first_cap(&run->settings);
    }
    bool starts_anew = changes_model || run->request.mode == FORMFIT_MODE_AUTO;
    return !starts_anew || ff_enter_mode(run, FORMFIT_MODE_NATIVE);
}

static bool take_step(formfit_run *run, step next) {
    switch (next) {
    case STEP_RESEND:
        run->resends_used++;
        return true;
    case STEP_STOP_STREAMING:
        run->stream = false;
        return true;
    case STEP_NEXT_MODE:
        return ff_enter_mode(run, run->mode + 1);
    case STEP_RAISE_CAP:
        run->retries_left--;
        run->stage = FF_STAGE_RETRY;
        raise_cap(run);
        return true;
    case STEP_RETRY:
        run->retries_left--;
        return follow_up(run, FF_STAGE_RETRY);
    default:
        return follow_up(run, FF_STAGE_REPAIR);
    }
}

static void open_attempt(formfit_run *run, double wait) {
    set_times(run, wait);
    ff_watch_reset(run);
    run->rejected = false;
    ff_response_free(&run->response);
    ff_response_init(&run->response, run->context, &run->settings);
}

static void record_attempt(formfit_run *run) {
    static const char *const layers[] = {"extract", "retry", "repair"};
    const ff_reply *reply = &run->response.reply;
    run->attempts++;
    run->usage.input += reply->usage.input;
    run->usage.output += reply->usage.output;
    run->layer = run->stage == FF_STAGE_FIRST && is_enforcing(run) ? "tool" : layers[run->stage];
    ff_text raw = ff_reply_content(reply);
    raw = raw.length > 0 ? raw : ff_held(&reply->refusal);
    if (!run->response.too_large && (raw.length > 0 || !run->response.fault.kind)) {
        run->raw.length = 0;
        ff_put_text(&run->raw, raw);
    }
}

void formfit_run_end(formfit_run *run, const formfit_ending *ending) {
    if (run->over) {
        return;
    }
    /* A caller that does not time its calls has still waited. */
    double seconds = FF_MAX(ending->seconds, run->request.wait_seconds);
    run->elapsed += seconds;
    if (!run->watch.cancelled) {
        ff_response_end(&run->response, ending);
    }
    record_attempt(run);
    step next = judge_attempt(run, ending);
    ff_emit_attempt(run, seconds - run->request.wait_seconds);
    if (next != STEP_FINISH && is_out_of_time(run)) {
        ff_finish(run->context, report_deadline(run));
        next = STEP_FINISH;
    }
    if (next == STEP_FINISH || ending->end == FORMFIT_END_CANCELLED) {
        finish(run);
        return;
    }
    double wait = next == STEP_RESEND ? wait_before_resend(run) : 0;
    if (take_step(run, next) && (next == STEP_RESEND || ff_build_request(run))) {
        open_attempt(run, wait);
    } else {
        ff_finish(run->context, FORMFIT_NO_MEMORY);
        finish(run);
    }
}

const formfit_request *formfit_run_request(const formfit_run *run) {
    return run->over ? NULL : &run->request;
}

void formfit_run_status(formfit_run *run, int http_status) {
    run->response.status = http_status;
}

void formfit_run_header(formfit_run *run, formfit_text name, formfit_text value) {
    ff_hints_read(&run->response.hints, name, value);
}

bool formfit_run_feed(formfit_run *run, const char *bytes, size_t length) {
    if (run->over || run->watch.cancelled) {
        return false;
    }
    const ff_response *response = &run->response;
    bool wanted = ff_response_feed(&run->response, (ff_text){bytes, length});
    if (response->fault.kind || response->too_large || response->out_of_memory) {
        return false;
    }
    return ff_watch_reply(run) && wanted;
}

static void judge_given_reply(formfit_run *run, ff_text reply) {
    run->mode = FORMFIT_MODE_PROMPT;
    ff_response *response = &run->response;
    response->too_large = reply.length > run->context->limits.reply_bytes;
    ff_put_text(&response->reply.text, response->too_large ? FF_NO_TEXT : reply);
    response->out_of_memory = response->reply.text.failed;
    response->reply.stop = FF_STOP_DONE;
    response->reply.closed = true;
    formfit_run_end(run, &(formfit_ending){FORMFIT_END_DONE});
}

static formfit_status start(formfit_context *context, formfit_run *run,
                            const formfit_ask_options *options) {
    const ff_buffer empty = {.allocator = &run->context->allocator};
    run->arena.allocator = empty.allocator;
    run->url = run->body = run->prompt = run->raw = run->events = empty;
    ff_settings *settings = &run->settings;
    ff_response_init(&run->response, run->context, settings);
    formfit_status status = ff_settings_read(context, &run->arena, settings, options);
    if (status != FORMFIT_VALID) {
        return status;
    }
    run->model = settings->model;
    run->max_tokens = first_cap(settings);
    run->stream = !(settings->without & FORMFIT_WITHOUT_STREAM);
    run->retries_left = settings->retries;
    run->layer = "extract";
    run->skipped_modes = settings->refusals ? ff_recall_refusals(run) : options->skipped_modes;
    if (options->reply.data) {
        judge_given_reply(run, options->reply);
        return FORMFIT_VALID;
    }
    if (!ff_enter_mode(run, FORMFIT_MODE_NATIVE) || !ff_build_request(run)) {
        return FORMFIT_NO_MEMORY;
    }
    set_times(run, 0);
    return FORMFIT_VALID;
}

formfit_status formfit_run_new(formfit_context *context, formfit_run **run,
                               const formfit_schema *schema, const formfit_ask_options *options) {
    ff_begin(context);
    formfit_context *own =
        formfit_context_new(&(formfit_options){context->allocator, context->limits, context->role});
    *run = own ? ff_allocate_zeroed(&context->allocator, sizeof **run) : NULL;
    if (!*run) {
        formfit_context_free(own);
        return ff_finish(context, FORMFIT_NO_MEMORY);
    }
    (*run)->context = own;
    (*run)->schema = schema;
    formfit_status status = ff_finish(context, start(context, *run, options));
    if (status != FORMFIT_VALID) {
        formfit_run_free(*run);
        *run = NULL;
    }
    return status;
}

void formfit_run_free(formfit_run *run) {
    if (!run) {
        return;
    }
    formfit_context *context = run->context;
    formfit_stream_free(run->watch.stream);
    ff_response_free(&run->response);
    for (size_t mode = 0; mode < FF_COUNT(run->forms); mode++) {
        formfit_adapter_free(run->forms[mode].adapter);
    }
    ff_buffer *buffers[] = {&run->url, &run->body, &run->prompt, &run->raw, &run->events};
    for (size_t i = 0; i < FF_COUNT(buffers); i++) {
        ff_buffer_free(buffers[i]);
    }
    ff_release(&context->allocator, run->exchanges);
    ff_arena_free(&run->arena);
    ff_release(&context->allocator, run);
    formfit_context_free(context);
}
