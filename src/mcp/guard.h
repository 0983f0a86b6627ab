/* The guard's state, and what its parts ask of each other. */
#ifndef FF_MCP_GUARD_H
#define FF_MCP_GUARD_H

#include <formfit/mcp.h>

#include "mcp/skim.h"
#include "mcp/table.h"
#include "json/reader.h"

/* One definition of a tool. Calls and tasks under way keep the one that they began with. */
typedef struct ff_tool {
    const formfit_allocator *allocator;
    size_t holders;
    ff_text name;
    ff_text input_source; /* Each is empty if the tool has no such schema. */
    ff_text output_source;
    formfit_schema *input; /* Each is NULL if there is nothing to check. */
    formfit_schema *output;
    formfit_adapter *adapter;
    bool has_stand_in; /* The schema is unusable, and `input` is what could be read of it. */
} ff_tool;

/* A tool as the server last listed it. */
typedef struct ff_listed {
    ff_row row;
    ff_tool *tool;
    uint64_t epoch;
    uint64_t page;
    double learnt;  /* These two are on the clock of ff_now(). */
    double expires; /* INFINITY if only a change notice outdates it */
} ff_listed;

typedef enum ff_awaited {
    FF_AWAITS_NOTHING_TO_CHECK,
    FF_AWAITS_PERHAPS_NOTHING, /* A subscription, or a probe that old servers ignore */
    FF_AWAITS_FIRST_PAGE,
    FF_AWAITS_LATER_PAGE,
    FF_AWAITS_RESULT,
    FF_AWAITS_TASK_STATE
} ff_awaited;

/* A request of the client's that the server has not answered. Its key comes from ff_id_key(). */
typedef struct ff_pending {
    ff_row row;
    ff_awaited awaited;
    ff_tool *tool;  /* For a result or a task's state, if there is anything to check */
    uint64_t epoch; /* When it was sent */
} ff_pending;

/* The guard's own walk through the pages of `tools/list`. */
typedef struct ff_listing {
    bool active;
    bool just_ended; /* The held messages are going on, and must not ask for another. */
    uint64_t number;
    uint64_t epoch;
    uint64_t first_page;
    unsigned pages;
    unsigned restarts;
    uint64_t requests;
    char id_prefix[32];
    ff_buffer meta; /* The members that every request needs from 2026-07-28 on */
    ff_buffer cursor;
    ff_buffer failure; /* Why the latest one did not reach the end, or empty */
} ff_listing;

/* The line that one side is in the middle of. */
typedef struct ff_inlet {
    ff_buffer start;
    bool too_large; /* The rest is skimmed, not kept. */
    ff_skim skim;
} ff_inlet;

struct formfit_guard {
    formfit_allocator allocator;
    formfit_guard_options options;
    formfit_context *context; /* Of the call under way */
    bool failed;              /* Memory ran out. */
    bool server_ended;
    ff_inlet inlets[2];

    ff_table tools;
    size_t tool_bytes;
    uint64_t epoch; /* Change notices so far */
    uint64_t pages; /* Pages learnt so far */
    ff_listing listing;
    ff_buffer held; /* Whole lines of the client's */

    ff_table pending;
    ff_table cancelled; /* A reply may still come, or never. */
    size_t open_ended;  /* Those of `pending` that await perhaps nothing */
    ff_table tasks;
    ff_table ended_tasks; /* A result may be fetched again and again. */
    ff_table refused_tasks;
    uint64_t refusals;
    /* Once room has been made in those tables, a result that nothing accounts for may be any
     * tool's. It is put down to `forgotten`, which has no schema to pass. */
    bool forgot_request;
    bool forgot_task;
    ff_tool forgotten;

    /* The line under way */
    ff_text line;
    ff_document document; /* Read to any depth, and despite repeated keys */
    bool irregular;       /* It repeats a key or is too deep, so its parts must be read again. */
    ff_document part;
    ff_buffer rewritten; /* What goes on in place of the line */
    ff_buffer answers;   /* The guard's own replies to it */
    ff_buffer value;
    ff_buffer wording;
    ff_buffer key;
    ff_buffer record;
};

/* What becomes of one message. */
typedef enum ff_fate {
    FF_PASS,
    FF_REWRITTEN, /* Its replacement has been appended to `rewritten`. */
    FF_STOPPED
} ff_fate;

FF_INLINE formfit_side ff_opposite(formfit_side side) {
    return side == FORMFIT_CLIENT ? FORMFIT_SERVER : FORMFIT_CLIENT;
}

/* messages.c: reading and writing JSON-RPC */

enum {
    FF_RPC_PARSE_ERROR = -32700,
    FF_RPC_INVALID_REQUEST = -32600,
    FF_RPC_METHOD_NOT_FOUND = -32601,
    FF_RPC_INVALID_PARAMS = -32602,
    FF_RPC_INTERNAL_ERROR = -32603,
    FF_RPC_UNSUPPORTED_VERSION = -32022
};

#define FF_META_PREFIX "io.modelcontextprotocol/"

/* False, and final, once memory has run out. */
bool ff_guard_sound(formfit_guard *guard);

/* A buffer's text. If it is incomplete the guard fails, and the text is empty. */
ff_text ff_guard_text(formfit_guard *guard, ff_buffer *buffer);

/* Starts a new result in the context. */
void ff_guard_begin(formfit_guard *guard);

void ff_guard_send(formfit_guard *guard, formfit_side to, ff_text bytes);

/* Reads a line into `document`. False if it is not JSON. */
bool ff_read_line(formfit_guard *guard, ff_text line);

/* The bytes of the line that spell a value of `document`. Absent for NULL. */
ff_text ff_spelling(const formfit_guard *guard, const ff_value *value);

/* Reads JSON into `part`, under the limits. NULL if that fails. */
const ff_value *ff_read_part(formfit_guard *guard, ff_text json);

/* Makes `*value`, a value of `document` or NULL for an empty object, safe to evaluate, or reports
 * why it is not. */
formfit_status ff_value_to_judge(formfit_guard *guard, const ff_value **value,
                                 const ff_document **document);

/* Gives the line's message, or each one of its batch, to `handle`, and sends on what is left. */
void ff_relay_line(formfit_guard *guard, formfit_side to,
                   ff_fate (*handle)(formfit_guard *guard, const ff_value *message));

/* Appends `message` to `rewritten`, with `replacement` in place of `old`, a part of its spelling.
 */
ff_fate ff_splice_message(formfit_guard *guard, const ff_value *message, ff_text old,
                          ff_text replacement);

/* Whether a parser could read `object` otherwise than the guard does: it repeats one of `names`, or
 * spells one in another case or with a NUL after it, which parsers in Go and in C take for the
 * same. `names` ends with NULL. */
bool ff_has_two_readings(const ff_value *object, const char *const *names);

/* The id that was skimmed, as a value of `part` and as JSON. NULL and absent if there is none. */
const ff_value *ff_skimmed_id(formfit_guard *guard, const ff_skim *skim, ff_text *json);

/* Equal for ids that are equal as JSON. It lasts until the next call. */
ff_text ff_id_key(formfit_guard *guard, const ff_value *id);

/* The `_meta` of a request from 2026-07-28 on, and otherwise NULL. */
const ff_value *ff_modern_meta(const ff_value *request);

/* Appends a reply, as far as the opening of its result. `id` is JSON. */
void ff_put_result_start(ff_buffer *out, ff_text id);
void ff_put_rpc_error(ff_buffer *out, ff_text id, int code, ff_text message);
void ff_put_text_block(ff_buffer *out, ff_text text);

/* Appends the members of a result that reports a failure to the model. */
void ff_put_tool_error(ff_buffer *out, ff_text text);

/* The three texts, and then the context's errors. It lasts until the next call. */
ff_text ff_word_errors(formfit_guard *guard, const char *before, ff_text name, const char *after);

/* events.c */

typedef struct ff_decision {
    const char *event;    /* "call", "result", "schema", "list" or "message" */
    const char *decision; /* Such as "refused" */
    const char *summary;  /* For the log, or NULL to leave it out of the log */
    ff_text tool;         /* Or absent */
    ff_text id;           /* JSON, or absent */
    formfit_status status;
    bool changes;         /* Under `warn`, the summary is of what would have been done. */
    bool quotes_no_value; /* The errors' messages may be shown. */
} ff_decision;

/* Reports a decision, with the errors and repairs of the context's result, which it uses up. */
void ff_report_decision(formfit_guard *guard, ff_decision decision);

/* refusals.c: messages that cannot be judged, as the context's errors explain */

/* Appends the error to `answers`, unless `id` is absent. */
ff_fate ff_refuse_unclear(formfit_guard *guard, formfit_side from, ff_text id, int code,
                          formfit_status status);

/* Sends the error for a line that could not be read to whoever is left waiting. */
void ff_refuse_unread(formfit_guard *guard, formfit_side from, const ff_skim *skim,
                      formfit_status status);

/* schemas.c */

/* Sets the tool's schemas and adapter from its sources, and reports any that is unusable. */
void ff_compile_tool(formfit_guard *guard, ff_tool *tool);
void ff_put_adapted_schema(formfit_guard *guard, ff_buffer *out, const ff_tool *tool);

/* tools.c */

ff_tool *ff_tool_hold(ff_tool *tool);
void ff_tool_drop(ff_tool *tool);
void ff_listed_release(ff_row *row);

/* NULL unless `name` is a string that names a tool. */
const ff_listed *ff_find_tool(const formfit_guard *guard, const ff_value *name);

/* Learns the array `tools` in the result of a `tools/list` that was sent in `epoch`. False once all
 * the tools together are larger than one message may be. */
bool ff_learn_page(formfit_guard *guard, const ff_value *result, uint64_t epoch);

/* Forgets the tools that were last listed before this page. */
void ff_forget_before(formfit_guard *guard, uint64_t page);

/* Rewrites a reply to `tools/list`, which has been learnt, with the adapted schemas. */
ff_fate ff_adapt_page(formfit_guard *guard, const ff_value *reply);

/* listing.c */

void ff_listing_prepare(formfit_guard *guard);
void ff_listing_start(formfit_guard *guard, const ff_value *call);
bool ff_listing_owns(const formfit_guard *guard, const ff_value *id);

/* Takes the reply to one of the guard's own requests. `reply` is NULL if it cannot be read, as the
 * context's errors explain. */
void ff_listing_reply(formfit_guard *guard, const ff_value *id, const ff_value *reply);
void ff_listing_fail(formfit_guard *guard, const char *cause);

/* pending.c */

void ff_pending_release(ff_row *row);
void ff_pending_add(formfit_guard *guard, const ff_value *id, ff_awaited awaited, ff_tool *tool);
void ff_pending_cancel(formfit_guard *guard, const ff_value *id);

/* Whether a request with this id is under way, and its reply is to be checked. */
bool ff_id_awaits_check(formfit_guard *guard, const ff_value *id);

/* Takes the request that `id` answers off the books. The caller drops its tool. */
ff_pending ff_pending_settle(formfit_guard *guard, const ff_value *id);

/* tasks.c */

void ff_task_release(ff_row *row);

/* `tool` is NULL if the task's result is not to be checked. */
void ff_task_remember(formfit_guard *guard, const ff_value *task_id, ff_tool *tool);

/* Notes that the client has had all that a task will give. */
void ff_task_end(formfit_guard *guard, const ff_value *task_id);

/* The tool whose result a task will give, if that is to be checked. */
ff_tool *ff_task_tool(formfit_guard *guard, const ff_value *task_id);

/* Makes up a finished task whose result is the refusal `text`, and appends its handle. */
void ff_put_refused_task(formfit_guard *guard, ff_buffer *out, ff_text text);

/* Answers a request about such a task. False if it is about none. */
bool ff_answer_refused_task(formfit_guard *guard, const ff_value *request);

/* calls.c */

/* Whether a call that names its tool can be judged only after the server has listed its tools
 * again. */
bool ff_call_needs_listing(formfit_guard *guard, const ff_value *message);

/* `message` is a call that names its tool, and has one reading as far as its arguments. */
ff_fate ff_guard_call(formfit_guard *guard, const ff_value *message);

/* results.c */

/* Checks `result`, a part of `message`, unless `tool` is NULL. */
ff_fate ff_guard_result(formfit_guard *guard, const ff_value *message, const ff_value *result,
                        const ff_tool *tool);

/* Appends the reply that stands for one that cannot be read, as the context's errors explain. */
void ff_replace_unread_reply(formfit_guard *guard, ff_text id, const ff_pending *request,
                             formfit_status status);

/* client.c and server.c. The second of each pair is for a line that was too large to keep. */

void ff_client_line(formfit_guard *guard, ff_text line);
void ff_client_line_lost(formfit_guard *guard, const ff_skim *skim);
void ff_server_line(formfit_guard *guard, ff_text line);
void ff_server_line_lost(formfit_guard *guard, const ff_skim *skim);

#endif
