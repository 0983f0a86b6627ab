#include "mcp/sides/server.h"

#include "mcp/checks/results.h"
#include "mcp/messages/refusals.h"
#include "mcp/tools/listing.h"
#include "mcp/tools/tools.h"
#include "mcp/tracking/pending.h"
#include "mcp/tracking/tasks.h"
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
        if (!ff_get(result, "structuredContent")) {
            return handle_task_state(guard, reply, result, request->tool);
        }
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

/* For a message with no id to answer, as the context's errors explain. */
static ff_fate stop_if_structured(formfit_guard *guard, ff_text message, formfit_status status) {
    return guard->has_sent_checked_call && ff_mentions(message, "structuredContent")
               ? ff_refuse_unclear(guard, FORMFIT_SERVER, FF_NO_TEXT, FF_RPC_PARSE_ERROR, status)
               : FF_PASS;
}

/* The client might read another id or another result than the guard does. */
static ff_fate handle_unclear_reply(formfit_guard *guard, const ff_value *reply) {
    static const char reason[] = "the reply repeats a key, or spells one in another case";
    FF_EACH_MEMBER(key, reply) {
        if (!ff_text_equal_folded(ff_value_text(key), FF_TEXT("id")) ||
            !ff_id_awaits_check(guard, key + 1)) {
            continue;
        }
        size_t before = guard->rewritten.length;
        ff_pending request;
        ff_pending_settle(guard, key + 1, &request);
        ff_guard_begin(guard);
        ff_replace_unread_reply(guard, ff_spelling(guard, key + 1), &request,
                                ff_fail(guard->context, FORMFIT_MALFORMED, "%s", reason));
        ff_tool_drop(request.tool);
        if (!guard->options.warn) {
            return FF_REWRITTEN;
        }
        guard->rewritten.length = before;
        return FF_PASS;
    }
    ff_guard_begin(guard);
    return stop_if_structured(guard, ff_spelling(guard, reply),
                              ff_fail(guard->context, FORMFIT_MALFORMED, "%s", reason));
}

/* Clients match ids more loosely than any list of spellings, so a tool's result that answers
 * nothing known may still reach a call that was to be checked. */
static ff_pending unknown_request(formfit_guard *guard, const ff_value *result) {
    static const char *const names[] = {"structuredContent", "content", "task", "taskId", NULL};
    bool is_a_tools = ff_has_two_readings(result, names);
    for (size_t i = 0; names[i]; i++) {
        is_a_tools |= ff_get(result, names[i]) != NULL;
    }
    if (!is_a_tools || !guard->has_sent_checked_call) {
        return (ff_pending){.awaited = FF_AWAITS_NOTHING_TO_CHECK};
    }
    bool is_task_state = ff_get(result, "result") && !ff_get(result, "structuredContent");
    return (ff_pending){.awaited = is_task_state ? FF_AWAITS_TASK_STATE : FF_AWAITS_RESULT,
                        .tool = ff_tool_hold(&guard->unknown)};
}

static ff_fate handle(formfit_guard *guard, const ff_value *message) {
    static const char *const names[] = {"id", "result", NULL};
    const ff_value *method = ff_get(message, "method");
    const ff_value *id = ff_get(message, "id");
    if (method && !ff_get(message, "result")) {
        return handle_notice(guard, message, method);
    }
    bool is_unclear = ff_has_two_readings(message, names);
    /* Such as a line of the server's log */
    if (!is_unclear && !ff_get(message, "result") && !ff_get(message, "error")) {
        return FF_PASS;
    }
    if (ff_listing_owns(guard, id)) {
        ff_listing_reply(guard, id, message);
        return FF_STOPPED;
    }
    if (is_unclear) {
        ff_fate fate = handle_unclear_reply(guard, message);
        if (fate != FF_PASS) {
            return fate;
        }
    }
    ff_pending request;
    if (!ff_pending_settle(guard, id, &request)) {
        request = unknown_request(guard, ff_get(message, "result"));
    }
    ff_fate fate = handle_reply(guard, message, &request);
    ff_tool_drop(request.tool);
    return fate;
}

/* For a reply that the context's errors are about. One that was `lost` cannot go on as it is. */
static ff_fate handle_unread_reply(formfit_guard *guard, const ff_value *id, ff_text id_json,
                                   formfit_status status, bool lost) {
    if (ff_listing_owns(guard, id)) {
        ff_listing_reply(guard, id, NULL);
        return FF_STOPPED;
    }
    ff_pending request;
    ff_pending_settle(guard, id, &request);
    bool is_replaced = lost || request.tool;
    if (is_replaced) {
        ff_replace_unread_reply(guard, id_json, &request, status);
    }
    ff_tool_drop(request.tool);
    return is_replaced && !guard->options.warn ? FF_REWRITTEN : FF_PASS;
}

static ff_fate handle_unread(formfit_guard *guard, ff_text message) {
    if (guard->server_ended && guard->document.syntax == FF_SYNTAX_ENDS_EARLY) {
        return FF_PASS;
    }
    ff_skim skim = {0};
    ff_skim_feed(&skim, message);
    ff_guard_begin(guard);
    formfit_status status = ff_report_syntax(guard->context, &guard->document, message);
    ff_text json;
    const ff_value *id = ff_skimmed_id(guard, &skim, &json);
    ff_fate fate =
        id && skim.is_reply ? handle_unread_reply(guard, id, json, status, false) : FF_PASS;
    return fate == FF_PASS && guard->context->result.error_count > 0
               ? stop_if_structured(guard, message, status)
               : fate;
}

/* Clients accept more than JSON, such as NaN or two messages on a line, so each object on a line
 * that is not JSON is taken as a message. */
static void handle_malformed(formfit_guard *guard, ff_text line) {
    ff_buffer out = {.allocator = &guard->allocator};
    bool is_changed = false;
    ff_text rest = ff_text_trimmed(line);
    for (ff_text object; (object = ff_first_object(rest)).data;) {
        size_t start = (size_t)(object.data - rest.data);
        ff_put_bytes(&out, rest.data, start);
        rest = ff_text_from(rest, start + object.length);
        ff_buffer_clear(&guard->rewritten);
        ff_fate fate = ff_read_line(guard, object) ? handle(guard, guard->document.root)
                                                   : handle_unread(guard, object);
        if (fate != FF_STOPPED) {
            ff_put_text(&out, fate == FF_PASS ? object : ff_guard_text(guard, &guard->rewritten));
        }
        is_changed |= fate != FF_PASS;
    }
    ff_put_text(&out, rest);
    ff_put(&out, out.length > 0 ? "\n" : "");
    ff_guard_send(guard, FORMFIT_CLIENT, is_changed ? ff_guard_text(guard, &out) : line);
    ff_buffer_free(&out);
}

void ff_server_line(formfit_guard *guard, ff_text line) {
    if (ff_read_line(guard, line)) {
        ff_relay_line(guard, FORMFIT_CLIENT, handle);
    } else {
        handle_malformed(guard, line);
    }
}

void ff_server_line_lost(formfit_guard *guard, const ff_skim *skim) {
    ff_text json;
    const ff_value *id = ff_skimmed_id(guard, skim, &json);
    ff_buffer_clear(&guard->rewritten);
    if (!id || !skim->is_reply) {
        ff_refuse_unread(guard, FORMFIT_SERVER, skim, FORMFIT_UNDECIDED);
    } else if (handle_unread_reply(guard, id, json, FORMFIT_UNDECIDED, true) == FF_REWRITTEN) {
        ff_put_char(&guard->rewritten, '\n');
        ff_guard_send(guard, FORMFIT_CLIENT, ff_guard_text(guard, &guard->rewritten));
    }
}
