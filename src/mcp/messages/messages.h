/* Reading the JSON-RPC messages of a line, and passing them on. */
#ifndef FF_MCP_MESSAGES_MESSAGES_H
#define FF_MCP_MESSAGES_MESSAGES_H

#include "mcp/guard.h"

/* What becomes of one message. */
typedef enum ff_fate {
    FF_PASS,
    FF_REWRITTEN, /* Its replacement has been appended to `rewritten`. */
    FF_STOPPED
} ff_fate;

#define FF_META_PREFIX "io.modelcontextprotocol/"

/* Reads a line into `document`. False if it is not JSON. */
bool ff_read_line(formfit_guard *guard, ff_text line);

FF_INLINE bool ff_line_is_batch(const formfit_guard *guard) {
    return ff_is(guard->document.root, FF_ARRAYS);
}

/* Whether the line has had its share of time, parts and answers. Each call of a batch and each tool
 * of a list has a budget of its own, so without this a line of many would have no bound. */
bool ff_line_is_spent(formfit_guard *guard);

/* Adds the error for that. `advice` is "", or another way out that ends with "or ". */
formfit_status ff_report_spent_line(formfit_guard *guard, const char *advice);

/* If `status` says that judging ran out of memory, makes that a verdict on the one message. */
formfit_status ff_survive_no_memory(formfit_guard *guard, formfit_status status);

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

/* Appends `message` to `rewritten`, with `replacement` for `old`, a part of its spelling. */
ff_fate ff_splice_message(formfit_guard *guard, const ff_value *message, ff_text old,
                          ff_text replacement);

/* Whether a parser could read `object` otherwise than the guard does: it repeats one of `names`, or
 * spells one in another case or with a NUL after it, which parsers in Go and in C take for the
 * same. `names` ends with NULL. */
bool ff_has_two_readings(const ff_value *object, const char *const *names);

/* The id that was skimmed, as a value of `part` and as JSON. NULL and absent if there is none. */
const ff_value *ff_skimmed_id(formfit_guard *guard, const ff_skim *skim, ff_text *json);

/* The `_meta` of a request from 2026-07-28 on, and otherwise NULL. */
const ff_value *ff_modern_meta(const ff_value *request);

#endif
