/* The client's requests that await a reply. */
#include "mcp/guard.h"

enum {
    MOST_CANCELLED = 4096
};

void ff_pending_release(ff_row *row) {
    ff_tool_drop(((ff_pending *)row)->tool);
}

static void add(formfit_guard *guard, ff_table *table, ff_text key, ff_pending request) {
    ff_pending *row = ff_table_add(table, key, sizeof *row);
    guard->failed |= !row;
    if (row) {
        request.row = row->row;
        *row = request;
        ff_tool_hold(row->tool);
    }
}

static bool take_from(ff_table *table, ff_text key, ff_pending *request) {
    ff_pending *row = ff_table_find(table, key);
    if (row) {
        *request = *row;
        ff_tool_hold(row->tool);
        ff_table_remove(table, &row->row);
    }
    return row != NULL;
}

static bool take(formfit_guard *guard, ff_text key, ff_pending *request) {
    if (!take_from(&guard->pending, key, request)) {
        return take_from(&guard->cancelled, key, request);
    }
    guard->open_ended -= request->awaited == FF_AWAITS_PERHAPS_NOTHING;
    return true;
}

void ff_pending_add(formfit_guard *guard, const ff_value *id, ff_awaited awaited, ff_tool *tool) {
    if (!ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return;
    }
    ff_text key = ff_id_key(guard, id);
    ff_pending earlier = {0};
    take(guard, key, &earlier);
    add(guard, &guard->pending, key,
        (ff_pending){.awaited = awaited, .tool = tool, .epoch = guard->epoch});
    guard->open_ended += awaited == FF_AWAITS_PERHAPS_NOTHING;
    ff_tool_drop(earlier.tool);
}

void ff_pending_cancel(formfit_guard *guard, const ff_value *id) {
    if (!ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return;
    }
    ff_text key = ff_id_key(guard, id);
    ff_pending request = {0};
    if (take(guard, key, &request)) {
        add(guard, &guard->cancelled, key, request);
        guard->forgot_request |= ff_table_trim(&guard->cancelled, MOST_CANCELLED);
        ff_tool_drop(request.tool);
    }
}

ff_pending ff_pending_settle(formfit_guard *guard, const ff_value *id) {
    ff_pending request = {.awaited = FF_AWAITS_NOTHING_TO_CHECK};
    if (!ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return request;
    }
    ff_text key = ff_id_key(guard, id);
    bool found = take(guard, key, &request);
    /* The official clients take a reply to "7" for one to 7, if nothing else is meant by it. */
    if (!found && ff_text_starts(key, "\"")) {
        guard->key.data[0] = '#';
        found = take(guard, key, &request);
    }
    if (!found && guard->forgot_request) {
        request.awaited = FF_AWAITS_RESULT;
        request.tool = ff_tool_hold(&guard->forgotten);
    }
    return request;
}

bool ff_id_awaits_check(formfit_guard *guard, const ff_value *id) {
    const ff_pending *request = guard->pending.count > 0 && ff_is(id, FF_STRINGS | FF_NUMBERS)
                                    ? ff_table_find(&guard->pending, ff_id_key(guard, id))
                                    : NULL;
    return request && request->tool;
}
