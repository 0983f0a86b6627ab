#include "mcp/checks/results.h"

#include "mcp/events.h"
#include "mcp/messages/replies.h"
#include "validate/validate.h"
#include "json/equality.h"
#include "json/writer.h"

static formfit_status judge(formfit_guard *guard, const ff_value *result, const ff_tool *tool) {
    formfit_context *context = guard->context;
    const ff_value *structured = ff_get(result, "structuredContent");
    const ff_document *document;
    if (tool == &guard->unknown) {
        return ff_fail(context, FORMFIT_UNDECIDED,
                       "it answers no call under way, or so many have come since that formfit no "
                       "longer knows which tool it is from");
    }
    if (!structured) {
        ff_add_error(context,
                     (formfit_error){.keyword = "outputSchema",
                                     .message = FF_TEXT("the result has no structuredContent"),
                                     .offset = FORMFIT_NO_OFFSET});
        return FORMFIT_INVALID;
    }
    if (ff_line_is_batch(guard) && ff_line_is_spent(guard)) {
        return ff_report_spent_line(guard, "");
    }
    formfit_status status = ff_value_to_judge(guard, &structured, &document);
    return status == FORMFIT_VALID
               ? ff_validate_value(context, tool->output, document, structured, FF_TO_VALIDATE)
               : status;
}

static ff_text word_mismatch(formfit_guard *guard, const ff_tool *tool, formfit_status status) {
    return ff_word_errors(guard, tool->name.data ? "The tool " : "The tool", tool->name,
                          status == FORMFIT_INVALID
                              ? " did run, so any effects have taken place, but its result does "
                                "not match its output schema:\n"
                              : " did run, so any effects have taken place, but its result could "
                                "not be checked against its output schema:\n");
}

/* Whether a text block repeats the structured value, as servers are told to. */
static bool repeats(formfit_guard *guard, const ff_value *block, const ff_value *structured) {
    const ff_value *text = ff_get(block, "text");
    const ff_value *value = ff_is(text, FF_STRINGS) && !guard->irregular
                                ? ff_read_part(guard, ff_value_text(text))
                                : NULL;
    return value && ff_compare(value, structured, &guard->allocator) == FF_SAME;
}

/* Clients check a structured value even in an error, so it is kept as text. */
static void put_content(formfit_guard *guard, ff_buffer *out, const ff_value *result) {
    const ff_value *content = ff_get(result, "content");
    const ff_value *structured = ff_get(result, "structuredContent");
    if (ff_is(content, FF_ARRAYS)) {
        FF_EACH_ITEM(block, content) {
            ff_write_comma(out);
            ff_put_text(out, ff_spelling(guard, block));
            if (structured && repeats(guard, block, structured)) {
                structured = NULL;
            }
        }
    } else if (content) {
        ff_put_text_block(out, ff_spelling(guard, content));
    }
    if (structured) {
        ff_put_text_block(out, ff_spelling(guard, structured));
    }
}

static ff_text as_error(formfit_guard *guard, const ff_value *result, ff_text notice) {
    ff_buffer *out = &guard->value;
    ff_buffer_clear(out);
    ff_put(out, "{\"isError\":true,\"content\":[");
    ff_put_text_block(out, notice);
    put_content(guard, out, result);
    ff_put_char(out, ']');
    FF_EACH_MEMBER(key, result) {
        ff_text name = ff_value_text(key);
        if (!ff_text_equal_folded(name, FF_TEXT("isError")) &&
            !ff_text_equal_folded(name, FF_TEXT("content")) &&
            !ff_text_equal_folded(name, FF_TEXT("structuredContent"))) {
            ff_write_key(out, name);
            ff_put_text(out, ff_spelling(guard, key + 1));
        }
    }
    ff_put_char(out, '}');
    return ff_guard_text(guard, out);
}

static void report(formfit_guard *guard, ff_text id, const ff_tool *tool, formfit_status status) {
    bool passed = status == FORMFIT_VALID;
    ff_report_decision(guard, (ff_decision){"result", passed ? "passed" : "flagged",
                                            passed ? NULL : "turned a result into an error",
                                            .tool = tool ? tool->name : FF_NO_TEXT, .id = id,
                                            .status = status, .changes = true});
}

/* Clients of earlier revisions pass over `resultType`, so what a result holds counts for more. */
static bool is_interim(const ff_value *result) {
    const ff_value *type = ff_get(result, "resultType");
    if (!ff_is(type, FF_STRINGS) || ff_string_is(type, "complete") ||
        ff_get(result, "structuredContent")) {
        return false;
    }
    return ff_string_is(type, "input_required") || ff_string_is(type, "task") ||
           !ff_get(result, "content");
}

ff_fate ff_guard_result(formfit_guard *guard, const ff_value *message, const ff_value *result,
                        const ff_tool *tool) {
    static const char *const names[] = {"structuredContent", "isError", "resultType", NULL};
    bool unclear = ff_has_two_readings(result, names);
    bool left_alone = ff_is(ff_get(result, "isError"), 1 << FF_TRUE) || is_interim(result);
    if (!tool || !ff_is(result, FF_OBJECTS) || (left_alone && !unclear)) {
        return FF_PASS;
    }
    ff_guard_begin(guard);
    guard->context->role = FORMFIT_ROLE_OUTPUT;
    formfit_status status = unclear
                                ? ff_fail(guard->context, FORMFIT_MALFORMED,
                                          "the result repeats a key, or spells one in another case")
                                : judge(guard, result, tool);
    status = ff_survive_no_memory(guard, status);
    ff_fate fate = FF_PASS;
    if (status != FORMFIT_VALID && !guard->options.warn) {
        fate = ff_splice_message(guard, message, ff_spelling(guard, result),
                                 as_error(guard, result, word_mismatch(guard, tool, status)));
    }
    report(guard, ff_spelling(guard, ff_get(message, "id")), tool, status);
    return fate;
}

void ff_replace_unread_reply(formfit_guard *guard, ff_text id, const ff_pending *request,
                             formfit_status status) {
    ff_buffer *out = &guard->rewritten;
    if (request->awaited == FF_AWAITS_RESULT && request->tool) {
        /* Earlier revisions allow any other member in a result. */
        ff_put_result_start(out, id);
        ff_put(out, "\"resultType\":\"complete\"");
        ff_put_tool_error(out, word_mismatch(guard, request->tool, status));
        ff_put(out, "}}");
    } else {
        ff_put_rpc_error(
            out, id, FF_RPC_INTERNAL_ERROR,
            ff_word_errors(
                guard, "The server did answer, but formfit could not read it: ", FF_NO_TEXT, ""));
    }
    report(guard, id, request->tool, status);
}
