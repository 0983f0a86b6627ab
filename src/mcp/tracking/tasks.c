#include "mcp/tracking/tasks.h"

#include <time.h>

#include "mcp/messages/replies.h"
#include "mcp/tools/tools.h"
#include "json/writer.h"

/* A task is forgotten only to make room. */
enum {
    MOST_TASKS = 65536,
    MOST_ENDED = 4096,
    MOST_REFUSED_TASKS = 256
};

typedef struct task {
    ff_row row;
    ff_tool *tool;
    time_t created; /* The rest are for a refused call. */
    char refusal[];
} task;

void ff_task_release(ff_row *row) {
    ff_tool_drop(((task *)row)->tool);
}

static task *find(const ff_table *table, const ff_value *task_id) {
    return ff_is(task_id, FF_STRINGS) ? ff_table_find(table, ff_value_text(task_id)) : NULL;
}

static void add(formfit_guard *guard, ff_table *table, const ff_value *task_id, ff_tool *tool) {
    ff_tool_hold(tool);
    task *added = ff_table_add(table, ff_value_text(task_id), sizeof *added);
    if (!added) {
        guard->failed = true;
        ff_tool_drop(tool);
        return;
    }
    added->tool = tool;
    guard->forgot_task |= ff_table_trim(table, table == &guard->tasks ? MOST_TASKS : MOST_ENDED);
}

void ff_task_remember(formfit_guard *guard, const ff_value *task_id, ff_tool *tool) {
    if (ff_is(task_id, FF_STRINGS)) {
        add(guard, &guard->tasks, task_id, tool);
    }
}

void ff_task_end(formfit_guard *guard, const ff_value *task_id) {
    task *open = find(&guard->tasks, task_id);
    if (open) {
        add(guard, &guard->ended_tasks, task_id, open->tool);
        ff_table_remove(&guard->tasks, &open->row);
    }
}

ff_tool *ff_task_tool(formfit_guard *guard, const ff_value *task_id) {
    ff_table *table = find(&guard->tasks, task_id) ? &guard->tasks : &guard->ended_tasks;
    const task *found = find(table, task_id);
    if (!found) {
        return guard->forgot_task ? &guard->unknown : NULL;
    }
    /* Adding it again makes it the newest, so a task that is still asked about is forgotten
     * last. */
    ff_tool *tool = found->tool;
    add(guard, table, task_id, tool);
    return tool;
}

static int days_in(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month - 1] + (month == 2 && leap);
}

/* Not gmtime(), which shares its result between threads. */
static void put_time(ff_buffer *out, time_t time) {
    int year = 1970;
    int month = 1;
    int day = (int)(time / 86400);
    int second = (int)(time % 86400);
    while (day >= days_in(year, month)) {
        day -= days_in(year, month);
        year += month / 12;
        month = month % 12 + 1;
    }
    ff_put_format(out, "\"%04d-%02d-%02dT%02d:%02d:%02dZ\"", year, month, day + 1, second / 3600,
                  second / 60 % 60, second % 60);
}

/* The official client fetches the result of a completed task only: of a failed one, the model would
 * never learn what to change. */
static void put_state(ff_buffer *out, const task *refused) {
    ff_put(out, "\"taskId\":");
    ff_write_string(out, refused->row.key);
    ff_put(out, ",\"status\":\"completed\",\"ttl\":null,\"createdAt\":");
    put_time(out, refused->created);
    ff_put(out, ",\"lastUpdatedAt\":");
    put_time(out, refused->created);
}

void ff_put_refused_task(formfit_guard *guard, ff_buffer *out, ff_text text) {
    ff_buffer_clear(&guard->key);
    ff_put_format(&guard->key, "%stask-%llu", guard->listing.id_prefix,
                  (unsigned long long)++guard->refusals);
    task *refused = ff_table_add(&guard->refused_tasks, ff_guard_text(guard, &guard->key),
                                 sizeof *refused + text.length + 1);
    if (!refused) {
        guard->failed = true;
        return;
    }
    refused->created = time(NULL);
    memcpy(refused->refusal, text.data, text.length);
    ff_write_key(out, FF_TEXT("task"));
    ff_put_char(out, '{');
    put_state(out, refused);
    ff_put_char(out, '}');
    ff_table_trim(&guard->refused_tasks, MOST_REFUSED_TASKS);
}

bool ff_answer_refused_task(formfit_guard *guard, const ff_value *request) {
    const task *refused = find(&guard->refused_tasks, ff_get(ff_get(request, "params"), "taskId"));
    const ff_value *method = ff_get(request, "method");
    ff_text id = ff_spelling(guard, ff_get(request, "id"));
    ff_buffer *out = &guard->answers;
    if (!refused || !id.data) {
        return false;
    }
    if (ff_string_is(method, "tasks/get")) {
        ff_put_result_start(out, id);
        put_state(out, refused);
        ff_put(out, "}}");
    } else if (ff_string_is(method, "tasks/result")) {
        ff_put_result_start(out, id);
        ff_put_tool_error(out, ff_text_of(refused->refusal));
        ff_put(out, ",\"_meta\":{\"" FF_META_PREFIX "related-task\":{\"taskId\":");
        ff_write_string(out, refused->row.key);
        ff_put(out, "}}}}");
    } else {
        ff_put_rpc_error(out, id, FF_RPC_INVALID_PARAMS, FF_TEXT("The task has already ended."));
    }
    return true;
}
