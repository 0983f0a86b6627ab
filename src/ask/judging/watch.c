/* Follows a reply as it streams in, to show its parts early and to stop paying for a doomed one. */
#include "adapt/adapt.h"
#include "ask/run.h"

enum {
    /* A partial value costs its whole length, so a long one is shown only each time that it has
     * grown by a share, which keeps the total linear. */
    LONG_BYTES = 4096,
    GROWTH_SHARE = 32
};

bool ff_watch_start(formfit_run *run) {
    if (!run->settings.listener.partial && !run->settings.listener.item) {
        return true;
    }
    formfit_options options = ff_options_of(run->context);
    run->aside = formfit_context_new(&options);
    ff_items_restart(run);
    return run->aside != NULL;
}

void ff_watch_reset(formfit_run *run) {
    formfit_stream_free(run->watch.stream);
    run->watch = (ff_watch){0};
    ff_items_restart(run);
    if (run->partial_shown && !run->over) {
        run->partial_shown = false;
        run->settings.listener.partial(run->settings.listener.user, FF_NO_TEXT);
    }
}

static formfit_stream *open_stream(formfit_run *run) {
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    /* The original also has the rules that a provider cannot enforce. */
    const formfit_schema *schema = adapter && formfit_adapter_reshapes(adapter)
                                       ? ff_reply_schema(run->context, adapter)
                                       : run->schema;
    formfit_stream_listener listener = {
        .completed = run->settings.listener.item ? ff_items_hear : NULL, .user = run};
    return schema ? ff_stream_new(run->context, schema, FF_FITS_STANDARD, &listener) : NULL;
}

/* Absent if there is nothing to show yet. */
static ff_text partial_value(formfit_run *run) {
    const formfit_adapter *adapter = run->forms[run->mode].adapter;
    ff_text json = formfit_stream_partial(run->watch.stream);
    if (!json.data || !adapter || !formfit_adapter_reshapes(adapter)) {
        return json;
    }
    ff_begin(run->aside);
    formfit_status status = ff_finish(run->aside, ff_restore_partial(run->aside, adapter, json));
    run->response.out_of_memory |= status == FORMFIT_NO_MEMORY;
    return status == FORMFIT_VALID ? run->aside->result.value : FF_NO_TEXT;
}

static void show_partial(formfit_run *run) {
    ff_watch *watch = &run->watch;
    if (watch->shown > LONG_BYTES && watch->fed - watch->shown <= watch->shown / GROWTH_SHARE) {
        return;
    }
    watch->shown = watch->fed;
    ff_text json = partial_value(run);
    uint64_t hash = json.data ? ff_hash(json) : watch->shown_hash;
    if (hash != watch->shown_hash) {
        watch->shown_hash = hash;
        run->partial_shown = true;
        run->settings.listener.partial(run->settings.listener.user, json);
    }
}

/* Whether the reply so far is the start of one JSON container. If it is anything else, a better
 * candidate may follow. If it is closed, little is saved, and its token count would be lost. */
static bool is_open_container(formfit_run *run, ff_text content) {
    ff_text start = ff_text_trimmed(content);
    return (ff_text_starts(start, "{") || ff_text_starts(start, "[")) &&
           ff_read(&run->response.document, content, &run->context->limits) == FF_SYNTAX_ENDS_EARLY;
}

bool ff_watch_reply(formfit_run *run) {
    const ff_reply *reply = &run->response.reply;
    ff_watch *watch = &run->watch;
    bool of_call = ff_reply_call(reply);
    bool may_cancel =
        run->retries_left > 0 && run->stage != FF_STAGE_REPAIR && !watch->too_late &&
        reply->stop == FF_STOP_NONE && reply->announced == FF_STOP_NONE &&
        (run->mode == FORMFIT_MODE_NATIVE || (run->mode == FORMFIT_MODE_TOOL && of_call));
    if (of_call != watch->of_call || reply->restarts != watch->restarts) {
        ff_watch_reset(run);
        watch->of_call = of_call;
        watch->restarts = reply->restarts;
    }
    ff_text content = ff_reply_content(reply);
    if (run->outdated || ff_ends_in_half_pair(content) || content.length <= watch->fed ||
        (!may_cancel && !run->aside)) {
        return true;
    }
    formfit_context *context = run->context;
    ff_begin(context);
    watch->stream = watch->stream ? watch->stream : open_stream(run);
    formfit_status status =
        ff_finish(context, watch->stream ? ff_stream_feed(context, watch->stream,
                                                          ff_text_from(content, watch->fed))
                                         : FORMFIT_NO_MEMORY);
    watch->fed = content.length;
    if (status == FORMFIT_NO_MEMORY || run->response.out_of_memory) {
        run->response.out_of_memory = true;
        return false;
    }
    if (run->settings.listener.partial) {
        show_partial(run);
    }
    if (status == FORMFIT_INVALID && may_cancel) {
        watch->cancelled = is_open_container(run, content);
        watch->too_late = !watch->cancelled;
    }
    return !watch->cancelled;
}
