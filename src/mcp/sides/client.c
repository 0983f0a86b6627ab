#include "mcp/sides/client.h"

#include "mcp/checks/calls.h"
#include "mcp/messages/refusals.h"
#include "mcp/tools/listing.h"
#include "mcp/tracking/pending.h"
#include "mcp/tracking/tasks.h"
#include "json/syntax_error.h"

static const char *const envelope_names[] = {"method", "params", "id", NULL};
static const char *const call_names[] = {"name", "arguments", NULL};

static ff_fate refuse_message(formfit_guard *guard, const ff_value *message, int code,
                              const char *cause) {
    const ff_value *id = ff_get(message, "id");
    ff_text json = id ? FF_TEXT("null") : FF_NO_TEXT;
    ff_guard_begin(guard);
    return ff_refuse_unclear(guard, FORMFIT_CLIENT,
                             ff_is(id, FF_STRINGS | FF_NUMBERS) ? ff_spelling(guard, id) : json,
                             code, ff_fail(guard->context, FORMFIT_MALFORMED, "%s", cause));
}

/* A parser in C may end a string at a NUL, and so read another name. */
static bool is_plain_name(const ff_value *name) {
    return ff_is(name, FF_STRINGS) && !memchr(name->text, '\0', name->length);
}

static bool is_call(const ff_value *message) {
    return ff_string_is(ff_get(message, "method"), "tools/call");
}

/* A repeated key in the arguments is left to the check of those, whose answer the model sees. */
static bool repeats_other_key(formfit_guard *guard, const ff_value *call) {
    ff_text arguments = ff_spelling(guard, ff_get(ff_get(call, "params"), "arguments"));
    return (!arguments.data || ff_read_part(guard, arguments)) &&
           !ff_read_part(guard, ff_spelling(guard, call)) &&
           guard->part.syntax == FF_SYNTAX_REPEATED_KEY;
}

static ff_fate handle_call(formfit_guard *guard, const ff_value *call) {
    const ff_value *params = ff_get(call, "params");
    if (ff_has_two_readings(params, call_names) ||
        (guard->irregular && repeats_other_key(guard, call))) {
        return refuse_message(guard, call, FF_RPC_INVALID_REQUEST,
                              "the call repeats a key, or spells one in another case");
    }
    if (!is_plain_name(ff_get(params, "name"))) {
        return refuse_message(guard, call, FF_RPC_INVALID_PARAMS,
                              "a call needs params.name, as a string with no NUL");
    }
    if (ff_id_awaits_check(guard, ff_get(call, "id"))) {
        return refuse_message(guard, call, FF_RPC_INVALID_REQUEST,
                              "a call with this id is still under way");
    }
    return ff_guard_call(guard, call);
}

static ff_fate handle_request(formfit_guard *guard, const ff_value *request, ff_text method) {
    const ff_value *params = ff_get(request, "params");
    ff_awaited awaited = FF_AWAITS_NOTHING_TO_CHECK;
    ff_tool *tool = NULL;
    if (ff_text_is(method, "tools/list")) {
        awaited = ff_get(params, "cursor") ? FF_AWAITS_LATER_PAGE : FF_AWAITS_FIRST_PAGE;
    } else if (ff_text_is(method, "subscriptions/listen") ||
               ff_text_is(method, "server/discover")) {
        awaited = FF_AWAITS_PERHAPS_NOTHING;
    } else if (ff_text_is(method, "notifications/cancelled")) {
        ff_pending_cancel(guard, ff_get(params, "requestId"));
    } else if (ff_text_starts(method, "tasks/")) {
        if (ff_answer_refused_task(guard, request)) {
            return FF_STOPPED;
        }
        tool = ff_task_tool(guard, ff_get(params, "taskId"));
        awaited = ff_text_is(method, "tasks/result") ? FF_AWAITS_RESULT : FF_AWAITS_TASK_STATE;
        if (awaited == FF_AWAITS_RESULT) {
            ff_task_end(guard, ff_get(params, "taskId"));
        }
    }
    ff_pending_add(guard, ff_get(request, "id"), awaited, tool);
    return FF_PASS;
}

static ff_fate handle(formfit_guard *guard, const ff_value *message) {
    const ff_value *method = ff_get(message, "method");
    bool plain = ff_is(message, FF_OBJECTS) && (!method || is_plain_name(method)) &&
                 !ff_has_two_readings(message, envelope_names);
    if (!plain && ff_mentions_call(ff_spelling(guard, message))) {
        return refuse_message(guard, message, FF_RPC_INVALID_REQUEST,
                              "it may be a call, but is not one object with one method, one id "
                              "and one set of params");
    }
    if (!ff_is(method, FF_STRINGS)) {
        return FF_PASS;
    }
    return is_call(message) ? handle_call(guard, message)
                            : handle_request(guard, message, ff_value_text(method));
}

static ff_fate handle_split_line(formfit_guard *guard, const ff_value *message) {
    return refuse_message(guard, message, FF_RPC_INVALID_REQUEST,
                          "a carriage return could split a call off this line");
}

/* Servers accept more than JSON: NaN, bytes that are not UTF-8, two messages on a line, or one
 * across several. */
static void handle_malformed(formfit_guard *guard, ff_text line) {
    bool may_be_call = ff_mentions_call(line);
    if (may_be_call) {
        ff_skim skim = {0};
        ff_skim_feed(&skim, line);
        ff_guard_begin(guard);
        ff_refuse_unread(guard, FORMFIT_CLIENT, &skim,
                         ff_report_syntax(guard->context, &guard->document, line));
    }
    if (!may_be_call || guard->options.warn) {
        ff_guard_send(guard, FORMFIT_SERVER, line);
    }
}

/* The first call on the line that cannot be judged yet, or NULL. */
static const ff_value *call_to_list_for(formfit_guard *guard) {
    const ff_value *root = guard->document.root;
    const ff_value *end = ff_after(root);
    for (const ff_value *message = root + ff_is(root, FF_ARRAYS); message < end;
         message = ff_after(message)) {
        if (is_call(message) && !ff_has_two_readings(ff_get(message, "params"), call_names) &&
            is_plain_name(ff_get(ff_get(message, "params"), "name")) &&
            ff_call_needs_listing(guard, message)) {
            return message;
        }
    }
    return NULL;
}

/* The server may need an answer to a request of its own before it can list its tools. */
static bool is_reply(const ff_value *root) {
    const ff_value *message = ff_is(root, FF_ARRAYS) ? ff_item(root, 0) : root;
    return ff_get(message, "id") && !ff_get(message, "method");
}

void ff_client_line(formfit_guard *guard, ff_text line) {
    bool readable = ff_read_line(guard, line);
    ff_listing *listing = &guard->listing;
    if (listing->active && !(readable && is_reply(guard->document.root) &&
                             !call_to_list_for(guard) && line.data[line.length - 1] == '\n')) {
        ff_put_text(&guard->held, line);
    } else if (!readable) {
        handle_malformed(guard, line);
    } else if (ff_hides_line(line)) {
        ff_relay_line(guard, FORMFIT_SERVER, handle_split_line);
    } else {
        const ff_value *call = listing->just_ended ? NULL : call_to_list_for(guard);
        if (call) {
            ff_listing_start(guard, call);
            ff_put_text(&guard->held, line);
        } else {
            ff_relay_line(guard, FORMFIT_SERVER, handle);
        }
    }
    guard->failed |= guard->held.failed;
}

void ff_client_line_lost(formfit_guard *guard, const ff_skim *skim) {
    ff_refuse_unread(guard, FORMFIT_CLIENT, skim, FORMFIT_UNDECIDED);
}
