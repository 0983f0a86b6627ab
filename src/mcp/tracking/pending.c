#include "mcp/tracking/pending.h"

#include "mcp/tools/tools.h"
#include "json/number.h"

enum {
    MOST_CLOSED = 4096
};

void ff_pending_release(ff_row *row) {
    ff_tool_drop(((ff_pending *)row)->tool);
}

/* Equal for ids that are equal as JSON. It lasts until the next call. */
static ff_text key_of(formfit_guard *guard, const ff_value *id) {
    ff_buffer *key = &guard->key;
    int64_t whole;
    ff_buffer_clear(key);
    ff_put_char(key, ff_is(id, FF_STRINGS) ? '"' : '#');
    if (ff_is(id, 1 << FF_WHOLE) && ff_number_to_int64(ff_value_text(id), &whole)) {
        ff_put_format(key, "%lld", (long long)whole);
    } else {
        ff_put_text(key, ff_value_text(id));
    }
    return ff_guard_text(guard, key);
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
        return take_from(&guard->closed, key, request);
    }
    guard->open_ended -= request->awaited == FF_AWAITS_PERHAPS_NOTHING;
    return true;
}

void ff_pending_add(formfit_guard *guard, const ff_value *id, ff_awaited awaited, ff_tool *tool) {
    if (!ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return;
    }
    ff_text key = key_of(guard, id);
    ff_pending earlier = {0};
    take(guard, key, &earlier);
    add(guard, &guard->pending, key,
        (ff_pending){.awaited = awaited, .tool = tool, .epoch = guard->epoch});
    guard->has_sent_checked_call |= tool != NULL;
    guard->open_ended += awaited == FF_AWAITS_PERHAPS_NOTHING;
    ff_tool_drop(earlier.tool);
}

static void keep_closed(formfit_guard *guard, ff_text key, ff_pending request) {
    add(guard, &guard->closed, key, request);
    ff_table_trim(&guard->closed, MOST_CLOSED);
}

void ff_pending_cancel(formfit_guard *guard, const ff_value *id) {
    if (!ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return;
    }
    ff_text key = key_of(guard, id);
    ff_pending request = {0};
    if (take(guard, key, &request)) {
        keep_closed(guard, key, request);
        ff_tool_drop(request.tool);
    }
}

/* The official clients take a reply to "7", "07" or " 7" for one to 7. Absent for other ids. */
static ff_text key_as_number(formfit_guard *guard, const ff_value *id) {
    ff_text digits = ff_text_trimmed(ff_value_text(id));
    digits = ff_text_from(digits, ff_text_starts(digits, "+"));
    while (digits.length > 1 && digits.data[0] == '0' && ff_is_digit(digits.data[1])) {
        digits = ff_text_from(digits, 1);
    }
    int64_t number;
    if (digits.length == 0 || ff_number_length(digits) < digits.length ||
        !ff_number_to_int64(digits, &number)) {
        return FF_NO_TEXT;
    }
    return key_of(guard, &(ff_value){digits.data, (uint32_t)digits.length, FF_WHOLE});
}

bool ff_pending_settle(formfit_guard *guard, const ff_value *id, ff_pending *request) {
    *request = (ff_pending){.awaited = FF_AWAITS_NOTHING_TO_CHECK};
    if (!ff_is(id, FF_STRINGS | FF_NUMBERS)) {
        return false;
    }
    ff_text key = key_of(guard, id);
    bool found = take(guard, key, request);
    if (!found) {
        key = key_as_number(guard, id);
        found = key.data && take(guard, key, request);
    }
    if (request->tool || request->awaited == FF_AWAITS_RESULT) {
        keep_closed(guard, key, *request);
    }
    return found;
}

bool ff_id_awaits_check(formfit_guard *guard, const ff_value *id) {
    const ff_pending *request = guard->pending.count > 0 && ff_is(id, FF_STRINGS | FF_NUMBERS)
                                    ? ff_table_find(&guard->pending, key_of(guard, id))
                                    : NULL;
    return request && request->tool;
}
