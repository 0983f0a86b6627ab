#include "mcp/tools/listing.h"

#include <stdio.h>

#include "mcp/events.h"
#include "mcp/messages/replies.h"
#include "mcp/tools/tools.h"
#include "json/number.h"
#include "json/writer.h"

enum {
    MOST_PAGES = 10000,
    MOST_RESTARTS = 3
};

/* The client is never told the prefix while the guard's ids matter, and another guard in the same
 * chain picks another, so ids cannot clash. */
void ff_listing_prepare(formfit_guard *guard) {
    uint64_t salt = ff_mix((uintptr_t)guard, (uint64_t)(ff_now() * 1e9));
    (void)snprintf(guard->listing.id_prefix, sizeof guard->listing.id_prefix, "formfit-%016llx-",
                   (unsigned long long)salt);
}

static ff_text latest_id(formfit_guard *guard) {
    ff_buffer_clear(&guard->key);
    ff_put(&guard->key, guard->listing.id_prefix);
    ff_put_unsigned(&guard->key, guard->listing.requests);
    return ff_guard_text(guard, &guard->key);
}

static void request_page(formfit_guard *guard) {
    ff_listing *listing = &guard->listing;
    ff_buffer *out = &guard->value;
    listing->requests++;
    listing->pages++;
    ff_buffer_clear(out);
    ff_put(out, "{\"jsonrpc\":\"2.0\",\"id\":");
    ff_write_string(out, latest_id(guard));
    ff_put(out, ",\"method\":\"tools/list\",\"params\":{");
    ff_put_text(out, ff_guard_text(guard, &listing->meta));
    if (listing->cursor.length > 0) {
        ff_write_key(out, FF_TEXT("cursor"));
    }
    ff_put_text(out, ff_guard_text(guard, &listing->cursor));
    ff_put(out, "}}\n");
    ff_guard_send(guard, FORMFIT_SERVER, ff_guard_text(guard, out));
}

static void request_first_page(formfit_guard *guard) {
    ff_listing *listing = &guard->listing;
    listing->epoch = guard->epoch;
    listing->first_page = guard->pages + 1;
    listing->pages = 0;
    ff_buffer_clear(&listing->cursor);
    request_page(guard);
}

/* Keeps the members that identify the client. Others, such as a progress token, belong to the one
 * call. */
static void keep_meta(formfit_guard *guard, const ff_value *meta) {
    static const char *const names[] = {FF_META_PREFIX "protocolVersion",
                                        FF_META_PREFIX "clientCapabilities",
                                        FF_META_PREFIX "clientInfo"};
    ff_buffer *out = &guard->listing.meta;
    ff_buffer_clear(out);
    if (!meta) {
        return;
    }
    ff_put(out, "\"_meta\":{");
    for (size_t i = 0; i < FF_COUNT(names); i++) {
        const ff_value *value = ff_get(meta, names[i]);
        if (value) {
            ff_write_key(out, ff_text_of(names[i]));
            ff_write_compacted(out, ff_spelling(guard, value));
        }
    }
    ff_put_char(out, '}');
}

void ff_listing_start(formfit_guard *guard, const ff_value *call) {
    ff_listing *listing = &guard->listing;
    listing->active = true;
    listing->number++;
    listing->restarts = 0;
    ff_buffer_clear(&listing->failure);
    keep_meta(guard, ff_modern_meta(call));
    if (guard->server_ended) {
        ff_listing_fail(guard, (ff_cause){0}, "the server has stopped");
    } else {
        request_first_page(guard);
    }
}

bool ff_listing_owns(const formfit_guard *guard, const ff_value *id) {
    return ff_is(id, FF_STRINGS) && ff_text_starts(ff_value_text(id), guard->listing.id_prefix);
}

void ff_listing_fail(formfit_guard *guard, ff_cause cause, const char *reason) {
    ff_listing *listing = &guard->listing;
    listing->active = false;
    listing->cause = cause;
    ff_put(&listing->failure, reason);
    ff_guard_begin(guard);
    ff_fail_for(guard->context, FORMFIT_UNDECIDED, cause, "%s",
                ff_guard_text(guard, &listing->failure).data);
    ff_report_decision(guard, (ff_decision){"list", "failed", "could not list the server's tools",
                                            .status = FORMFIT_UNDECIDED});
}

static void finish(formfit_guard *guard) {
    guard->listing.active = false;
    ff_forget_before(guard, guard->listing.first_page);
    ff_guard_begin(guard);
    ff_report_decision(guard, (ff_decision){"list", .decision = "listed"});
}

static void take_error(formfit_guard *guard, const ff_value *error) {
    const ff_value *code = ff_get(error, "code");
    const ff_value *message = ff_get(error, "message");
    int64_t number = ff_is(code, 1 << FF_INTEGER) ? ff_small_integer(code) : 0;
    /* A server that has no list has no schemas, and one that does not speak the call's revision
     * will refuse the call too, with an answer that the client needs. */
    if (number == FF_RPC_METHOD_NOT_FOUND || number == FF_RPC_UNSUPPORTED_VERSION) {
        finish(guard);
        return;
    }
    ff_buffer *cause = &guard->wording;
    ff_buffer_clear(cause);
    ff_put_format(cause, "the server answered with error %lld", (long long)number);
    if (ff_is(message, FF_STRINGS)) {
        ff_put(cause, ", ");
        ff_write_excerpt(cause, message, guard->context->limits.quoted_chars);
    }
    ff_listing_fail(guard, (ff_cause){0}, ff_guard_text(guard, cause).data);
}

static void take_page(formfit_guard *guard, const ff_value *result) {
    ff_listing *listing = &guard->listing;
    const ff_value *next = ff_get(result, "nextCursor");
    ff_text cursor = ff_is(next, FF_STRINGS | FF_NUMBERS) ? ff_spelling(guard, next) : FF_NO_TEXT;
    if (listing->epoch != guard->epoch && listing->restarts++ < MOST_RESTARTS) {
        request_first_page(guard);
    } else if (!ff_learn_page(guard, result, listing->epoch)) {
        ff_listing_fail(guard, FF_CAUSE("reply_too_large", "limits.reply_bytes"),
                        "the list is too large; raise the size limit");
    } else if (!cursor.data) {
        finish(guard);
    } else if (listing->pages == MOST_PAGES ||
               ff_text_equal(cursor, ff_guard_text(guard, &listing->cursor))) {
        ff_listing_fail(guard, (ff_cause){0}, "its pages do not end");
    } else {
        ff_buffer_clear(&listing->cursor);
        ff_put_text(&listing->cursor, cursor);
        request_page(guard);
    }
}

void ff_listing_reply(formfit_guard *guard, const ff_value *id, const ff_value *reply) {
    if (!guard->listing.active || !ff_text_equal(ff_value_text(id), latest_id(guard))) {
        return;
    }
    const ff_value *result = ff_get(reply, "result");
    if (!reply) {
        ff_listing_fail(guard, (ff_cause){0},
                        ff_word_errors(guard, "the reply cannot be read: ", FF_NO_TEXT, "").data);
    } else if (ff_is(ff_get(result, "tools"), FF_ARRAYS)) {
        take_page(guard, result);
    } else if (ff_is(ff_get(reply, "error"), FF_OBJECTS)) {
        take_error(guard, ff_get(reply, "error"));
    } else {
        ff_listing_fail(guard, (ff_cause){0}, "the reply holds no list of tools");
    }
}
