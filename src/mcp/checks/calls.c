#include "mcp/checks/calls.h"

#include <math.h>

#include "adapt/adapt.h"
#include "mcp/events.h"
#include "mcp/messages/replies.h"
#include "mcp/tools/schemas.h"
#include "mcp/tools/tools.h"
#include "mcp/tracking/pending.h"
#include "mcp/tracking/tasks.h"
#include "validate/validate.h"
#include "json/equality.h"

/* A list that is stale at once would otherwise be fetched for every call. For this long
 * it may still let a call through, but never change or refuse one. */
#define GRACE_SECONDS 1.0

typedef struct call {
    const ff_value *message;
    const ff_value *id; /* NULL in a notification */
    const ff_value *params;
    const ff_value *name;
    const ff_value *given;     /* The arguments in the message, or NULL */
    const ff_value *arguments; /* The same, safe to evaluate */
    const ff_document *document;
    ff_tool *tool;
    bool replaced; /* The guard's `value` holds other arguments. */
} call;

static call call_of(const ff_value *message) {
    const ff_value *params = ff_get(message, "params");
    return (call){.message = message,
                  .id = ff_get(message, "id"),
                  .params = params,
                  .name = ff_get(params, "name"),
                  .given = ff_get(params, "arguments")};
}

static formfit_status read_arguments(formfit_guard *guard, call *c) {
    ff_guard_begin(guard);
    guard->context->role = FORMFIT_ROLE_INPUT;
    c->arguments = ff_is(c->given, FF_NULLS) ? NULL : c->given;
    return ff_value_to_judge(guard, &c->arguments, &c->document);
}

static unsigned allowed_fits(const formfit_guard *guard, const ff_tool *tool) {
    unsigned nulls = guard->options.drop_nulls ? FF_FIT_DROP_NULL : 0;
    if (guard->options.no_repair) {
        return nulls;
    }
    /* With part of a schema to go by, any other fit would be a guess. */
    return tool->has_stand_in ? FF_FIT_STRINGIFIED : (FF_FITS_STANDARD & ~FF_FIT_DROP_NULL) | nulls;
}

static formfit_status restore_with(formfit_guard *guard, const call *c, unsigned fits) {
    ff_guard_begin(guard);
    ff_buffer_clear(&guard->value);
    return ff_restore_value(guard->context, c->tool->adapter, c->document, c->arguments, fits,
                            FORMFIT_RESTORE_REPLY_LOCATIONS, &guard->value);
}

/* NULL when memory runs out. */
static const ff_value *read_restored(formfit_guard *guard) {
    const formfit_limits limits = {.depth = SIZE_MAX, .document_bytes = INT32_MAX};
    ff_document *restored = ff_context_document(guard->context);
    ff_text json = ff_guard_text(guard, &guard->value);
    return restored && ff_read(restored, json, &limits) == FF_SYNTAX_OK ? restored->root : NULL;
}

static bool may_hold_null(const ff_value *root) {
    for (const ff_value *entry = root; root && entry < ff_after(root); entry++) {
        if (ff_is(entry, FF_NULLS)) {
            return true;
        }
    }
    return !root;
}

/* Few clients make a model write the null that stands for an absent property, so one may be left
 * out. But a null that the model did not write must never reach the server. */
static formfit_status restore(formfit_guard *guard, call *c, unsigned fits) {
    formfit_status status = restore_with(guard, c, fits | FF_FIT_OMITTED_NULL);
    if (status == FORMFIT_VALID && (may_hold_null(read_restored(guard)) ||
                                    (fits == 0 && guard->context->result.repair_count > 0))) {
        status = restore_with(guard, c, fits);
    }
    if (status != FORMFIT_VALID) {
        return status;
    }
    const ff_value *restored = read_restored(guard);
    ff_sameness sameness =
        restored ? ff_compare(restored, c->arguments, &guard->allocator) : FF_SAMENESS_NO_MEMORY;
    c->replaced = sameness == FF_DIFFERENT;
    return sameness == FF_SAMENESS_NO_MEMORY ? FORMFIT_NO_MEMORY : FORMFIT_VALID;
}

static formfit_status judge_with(formfit_guard *guard, call *c, unsigned fits) {
    const ff_tool *tool = c->tool;
    if (tool->adapter && formfit_adapter_reshapes(tool->adapter)) {
        return restore(guard, c, fits);
    }
    if (fits == 0) {
        return ff_validate_value(guard->context, tool->input, c->document, c->arguments,
                                 FF_TO_VALIDATE);
    }
    ff_buffer_clear(&guard->value);
    formfit_status status =
        ff_fit(guard->context, tool->input, c->document, c->arguments, fits, &guard->value);
    c->replaced = status == FORMFIT_VALID && guard->context->result.repair_count > 0;
    return status;
}

static formfit_status judge(formfit_guard *guard, call *c) {
    if (!ff_fit_for_tool(guard->context, c->tool->name)) {
        return FORMFIT_NO_MEMORY;
    }
    formfit_status status = judge_with(guard, c, allowed_fits(guard, c->tool));
    ff_fit_for_tool(guard->context, FF_NO_TEXT);
    return status;
}

bool ff_call_needs_listing(formfit_guard *guard, const ff_value *message) {
    call c = call_of(message);
    const ff_listed *listed = ff_find_tool(guard, c.name);
    if (!listed || listed->epoch != guard->epoch) {
        return true;
    }
    double now = isinf(listed->expires) ? 0 : ff_now();
    if (now < listed->expires) {
        return false;
    }
    if (listed->expires > listed->learnt || now > listed->learnt + GRACE_SECONDS) {
        return true;
    }
    c.tool = listed->tool;
    if (!c.tool->is_compiled || ff_line_is_spent(guard)) {
        return true;
    }
    return c.tool->input &&
           (read_arguments(guard, &c) != FORMFIT_VALID || judge(guard, &c) != FORMFIT_VALID ||
            guard->context->result.repair_count > 0);
}

static ff_decision decision_on(const formfit_guard *guard, const call *c, const char *decision) {
    return (ff_decision){"call", decision, .tool = ff_value_text(c->name),
                         .id = ff_spelling(guard, c->id)};
}

static ff_fate forward(formfit_guard *guard, const call *c) {
    ff_pending_add(guard, c->id, FF_AWAITS_RESULT, c->tool && c->tool->output ? c->tool : NULL);
    if (!c->replaced || guard->options.warn) {
        return FF_PASS;
    }
    if (c->given) {
        return ff_splice_message(guard, c->message, ff_spelling(guard, c->given),
                                 ff_guard_text(guard, &guard->value));
    }
    ff_buffer *member = &guard->wording;
    ff_buffer_clear(member);
    ff_put(member, "{\"arguments\":");
    ff_put_text(member, ff_guard_text(guard, &guard->value));
    ff_put_char(member, ',');
    return ff_splice_message(guard, c->message, (ff_text){ff_spelling(guard, c->params).data, 1},
                             ff_guard_text(guard, member));
}

static void answer_with_refusal(formfit_guard *guard, const call *c, formfit_status status) {
    ff_buffer *out = &guard->answers;
    ff_text text = ff_word_errors(
        guard, "The tool ", ff_value_text(c->name),
        status == FORMFIT_UNDECIDED
            ? " was not called, because its arguments could not be checked:\n"
            : " was not called, because its arguments are invalid. Correct them and call it "
              "again:\n");
    ff_put_result_start(out, ff_spelling(guard, c->id));
    if (ff_modern_meta(c->message)) {
        ff_put(out, "\"resultType\":\"complete\"");
    } else if (ff_is(ff_get(c->params, "task"), FF_OBJECTS)) {
        ff_put_refused_task(guard, out, text);
    }
    ff_put_tool_error(out, text);
    ff_put(out, "}}");
}

static ff_fate refuse(formfit_guard *guard, const call *c, formfit_status status) {
    if (c->id && !guard->options.warn) {
        answer_with_refusal(guard, c, status);
    }
    ff_decision decision = decision_on(guard, c, "refused");
    decision.summary = "refused a call";
    decision.status = status;
    decision.changes = true;
    ff_report_decision(guard, decision);
    return guard->options.warn ? forward(guard, c) : FF_STOPPED;
}

static ff_fate accept(formfit_guard *guard, const call *c) {
    ff_decision decision = decision_on(guard, c, c->replaced ? "restored" : "passed");
    if (!c->tool) {
        decision.decision = "unchecked";
        decision.summary = "the server does not list this tool, so the call is left to it";
        decision.status = FORMFIT_UNDECIDED;
    } else if (!c->tool->input || c->tool->has_stand_in) {
        decision.decision = "unchecked";
        decision.status = FORMFIT_BAD_SCHEMA;
    }
    if (c->replaced && guard->context->result.repair_count > 0) {
        decision.decision = "repaired";
        decision.summary = "repaired a call";
        decision.changes = true;
    }
    ff_report_decision(guard, decision);
    return forward(guard, c);
}

/* The tool, if what is known of it can be relied on. Sets `*status` if nothing can be. */
static ff_tool *current_tool(formfit_guard *guard, const call *c, formfit_status *status) {
    ff_listing *listing = &guard->listing;
    const ff_listed *listed = ff_find_tool(guard, c->name);
    if (listing->just_ended && listing->failure.length > 0 &&
        (!listed || listed->epoch != guard->epoch ||
         (listed->page < listing->first_page && listed->expires < ff_now()))) {
        *status = ff_fail_for(guard->context, FORMFIT_UNDECIDED, listing->cause,
                              "the tools could not be listed: %s",
                              ff_guard_text(guard, &listing->failure).data);
        return NULL;
    }
    return listed ? listed->tool : NULL;
}

ff_fate ff_guard_call(formfit_guard *guard, const ff_value *message) {
    call c = call_of(message);
    formfit_status status = read_arguments(guard, &c);
    if (status == FORMFIT_VALID) {
        c.tool = current_tool(guard, &c, &status);
    }
    if (c.tool && ff_line_is_batch(guard) && ff_line_is_spent(guard)) {
        status = ff_report_spent_line(guard, "send this call alone, or ");
    } else if (c.tool) {
        ff_compile_tool(guard, c.tool);
        status = c.tool->input ? judge(guard, &c) : status;
    }
    status = ff_survive_no_memory(guard, status);
    return status == FORMFIT_VALID ? accept(guard, &c) : refuse(guard, &c, status);
}
