/* The server's lines: tool lists, results, tasks and change notices. */
#include "mcp/guard.h"

#include "json/syntax_error.h"

/* `state` is a task from 2026-07-28 on, which holds the result once there is one. */
static ff_fate handle_task_state(formfit_guard *guard, const ff_value *message,
                                 const ff_value *state, const ff_tool *tool) {
    const ff_value *result = ff_get(state, "result");
    const ff_value *status = ff_get(state, "status");
    ff_fate fate = ff_guard_result(guard, message, result, tool);
    if (result || ff_string_is(status, "failed") || ff_string_is(status, "cancelled")) {
        ff_task_end(guard, ff_get(state, "taskId"));
    }
    return fate;
}

static ff_fate handle_notice(formfit_guard *guard, const ff_value *message,
                             const ff_value *method) {
    if (ff_string_is(method, "notifications/tools/list_changed")) {
        guard->epoch++;
    } else if (ff_string_is(method, "notifications/tasks")) {
        const ff_value *state = ff_get(message, "params");
        return handle_task_state(guard, message, state,
                                 ff_task_tool(guard, ff_get(state, "taskId")));
    }
    return FF_PASS;
}

static ff_fate handle_page(formfit_guard *guard, const ff_value *reply, const ff_pending *request) {
    const ff_value *result = ff_get(reply, "result");
    if (!ff_is(ff_get(result, "tools"), FF_ARRAYS)) {
        return FF_PASS;
    }
    if (ff_learn_page(guard, result, request->epoch) && request->awaited == FF_AWAITS_FIRST_PAGE &&
        !ff_is(ff_get(result, "nextCursor"), FF_STRINGS | FF_NUMBERS)) {
        ff_forget_before(guard, guard->pages);
    }
    return guard->options.adapt ? ff_adapt_page(guard, reply) : FF_PASS;
}

static ff_fate handle_result(formfit_guard *guard, const ff_value *reply,
                             const ff_pending *request) {
    const ff_value *result = ff_get(reply, "result");
    if (ff_string_is(ff_get(result, "resultType"), "task")) {
        ff_task_remember(guard, ff_get(result, "taskId"), request->tool);
        return handle_task_state(guard, reply, result, request->tool);
    }
    const ff_value *task_id = ff_get(ff_get(result, "task"), "taskId");
    if (task_id && !ff_get(result, "structuredContent")) {
        ff_task_remember(guard, task_id, request->tool);
        return FF_PASS;
    }
    return ff_guard_result(guard, reply, result, request->tool);
}

static ff_fate handle_reply(formfit_guard *guard, const ff_value *reply,
                            const ff_pending *request) {
    switch (request->awaited) {
    case FF_AWAITS_FIRST_PAGE:
    case FF_AWAITS_LATER_PAGE:
        return handle_page(guard, reply, request);
    case FF_AWAITS_RESULT:
        return handle_result(guard, reply, request);
    case FF_AWAITS_TASK_STATE:
        return handle_task_state(guard, reply, ff_get(reply, "result"), request->tool);
    default:
        return FF_PASS;
    }
}

/* The client might read another id or another result than the guard does. */
static ff_fate handle_unclear_reply(formfit_guard *guard, const ff_value *reply) {
    FF_EACH_MEMBER(key, reply) {
        if (!ff_text_equal_folded(ff_value_text(key), FF_TEXT("id")) ||
            !ff_id_awaits_check(guard, key + 1)) {
            continue;
        }
        size_t before = guard->rewritten.length;
        ff_pending request = ff_pending_settle(guard, key + 1);
        ff_guard_begin(guard);
        ff_replace_unread_reply(guard, ff_spelling(guard, key + 1), &request,
                                ff_fail(guard->context, FORMFIT_MALFORMED,
                                        "the reply repeats a key, or spells one in another case"));
        ff_tool_drop(request.tool);
        if (!guard->options.warn) {
            return FF_REWRITTEN;
        }
        guard->rewritten.length = before;
    }
    return FF_PASS;
}

static ff_fate handle(formfit_guard *guard, const ff_value *message) {
    static const char *const names[] = {"id", "result", NULL};
    const ff_value *method = ff_get(message, "method");
    const ff_value *id = ff_get(message, "id");
    if (method && !ff_get(message, "result")) {
        return handle_notice(guard, message, method);
    }
    if (ff_listing_owns(guard, id)) {
        ff_listing_reply(guard, id, message);
        return FF_STOPPED;
    }
    if (ff_has_two_readings(message, names) && handle_unclear_reply(guard, message) != FF_PASS) {
        return FF_REWRITTEN;
    }
    ff_pending request = ff_pending_settle(guard, id);
    ff_fate fate = handle_reply(guard, message, &request);
    ff_tool_drop(request.tool);
    return fate;
}

/* Deals with a line that the context's errors are about. Returns whether it may go on. */
static bool handle_unread(formfit_guard *guard, const ff_skim *skim, formfit_status status,
                          bool lost) {
    ff_text json;
    const ff_value *id = ff_skimmed_id(guard, skim, &json);
    if (!id || !skim->is_reply) {
        if (lost) {
            ff_refuse_unread(guard, FORMFIT_SERVER, skim, status);
        }
        return true;
    }
    if (ff_listing_owns(guard, id)) {
        ff_listing_reply(guard, id, NULL);
        return false;
    }
    ff_pending request = ff_pending_settle(guard, id);
    bool replaced = lost || request.tool;
    if (replaced) {
        ff_buffer_clear(&guard->rewritten);
        ff_replace_unread_reply(guard, json, &request, status);
        ff_put_char(&guard->rewritten, '\n');
    }
    ff_tool_drop(request.tool);
    if (!replaced || guard->options.warn) {
        return true;
    }
    ff_guard_send(guard, FORMFIT_CLIENT, ff_guard_text(guard, &guard->rewritten));
    return false;
}

void ff_server_line(formfit_guard *guard, ff_text line) {
    if (ff_read_line(guard, line)) {
        ff_relay_line(guard, FORMFIT_CLIENT, handle);
        return;
    }
    /* Clients accept more than JSON, so a result that is to be checked cannot go on like this. */
    ff_skim skim = {0};
    ff_skim_feed(&skim, line);
    ff_guard_begin(guard);
    formfit_status status = ff_report_syntax(guard->context, &guard->document, line);
    bool cut_short = guard->server_ended && guard->document.syntax == FF_SYNTAX_ENDS_EARLY;
    if (cut_short || handle_unread(guard, &skim, status, false)) {
        ff_guard_send(guard, FORMFIT_CLIENT, line);
    }
}

void ff_server_line_lost(formfit_guard *guard, const ff_skim *skim) {
    handle_unread(guard, skim, FORMFIT_UNDECIDED, true);
}
