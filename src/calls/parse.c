/* Judges each call of a reply by its own tool, and builds the result. */
#include "calls/parse.h"

#include "adapt/adapt.h"
#include "base/quote.h"
#include "json/feedback.h"

enum {
    /* Past this many tools, any word is taken for the possible start of a name. */
    MOST_COMPARED_NAMES = 256,
    FEW_CALLS = 4
};

typedef struct parsing {
    formfit_context *context;
    ff_call_scratch *scratch;
    const formfit_tools *tools;
    ff_text reply;
    size_t next_mend;
} parsing;

static bool starts_with(ff_text name, ff_text start) {
    return name.length >= start.length && ff_text_equal((ff_text){name.data, start.length}, start);
}

static bool has_name(const void *tools, ff_text name, bool is_prefix) {
    if (!is_prefix) {
        return formfit_tools_find(tools, name) != NULL;
    }
    const formfit_tool *tool;
    for (size_t i = 0; (tool = formfit_tools_at(tools, i)); i++) {
        if (i == MOST_COMPARED_NAMES || starts_with(tool->adapted_name, name) ||
            starts_with(tool->name, name)) {
            return true;
        }
    }
    return false;
}

ff_tool_names ff_names_of_tools(const formfit_tools *tools) {
    return (ff_tool_names){has_name, tools};
}

static bool is_reshaped(const formfit_tool *tool) {
    return tool->adapter && formfit_adapter_reshapes(tool->adapter);
}

const formfit_schema *ff_schema_as_written(formfit_context *context, const formfit_tool *tool) {
    return is_reshaped(tool) ? ff_reply_schema(context, tool->adapter) : tool->schema;
}

/* Sets `arguments->json` to what has passed the tool's original schema. */
static formfit_status fit_and_restore(parsing *p, const formfit_tool *tool,
                                      ff_arguments *arguments) {
    if (!is_reshaped(tool)) {
        return ff_fit_arguments(p->context, tool->schema, arguments);
    }
    ff_buffer *out = &p->scratch->output;
    ff_buffer_clear(out);
    formfit_status status =
        ff_restore_value(p->context, tool->adapter, arguments->document, arguments->value,
                         arguments->fits, FORMFIT_RESTORE_REPLY_LOCATIONS, out);
    arguments->json = ff_buffer_text(out);
    return status;
}

static formfit_status judge_arguments(parsing *p, const ff_raw_call *raw, formfit_call *call) {
    formfit_context *context = p->context;
    const formfit_schema *schema = ff_schema_as_written(context, call->tool);
    if (!schema || !ff_fit_for_tool(context, call->tool->adapted_name)) {
        return FORMFIT_NO_MEMORY;
    }
    ff_arguments arguments;
    formfit_status status =
        ff_read_arguments(context, p->scratch, raw, p->reply, schema, &arguments);
    status = status == FORMFIT_VALID ? fit_and_restore(p, call->tool, &arguments) : status;
    ff_fit_for_tool(context, FF_NO_TEXT);
    status = status == FORMFIT_VALID ? ff_confirm_arguments(context, p->scratch) : status;
    if (status == FORMFIT_VALID) {
        call->arguments = ff_arena_copy(&context->arena, arguments.json);
        context->out_of_memory |= !call->arguments.data;
    }
    return status;
}

/* Reports the mends that lie before the next call. */
static void add_mends(parsing *p, size_t index) {
    const ff_call_reader *reader = &p->scratch->reader;
    size_t end = index + 1 < reader->state.call_count ? reader->calls[index + 1].offset : SIZE_MAX;
    for (; p->next_mend < reader->state.mend_count; p->next_mend++) {
        const ff_mend *mend = &reader->mends[p->next_mend];
        if (mend->offset >= end) {
            break;
        }
        ff_add_repair(p->context, (formfit_note){.kind = mend->kind, .offset = mend->offset});
    }
}

/* A location in the arguments, or an absent one, as a location in the result. */
static ff_text located(formfit_context *context, size_t index, ff_text location) {
    ff_buffer *text = &context->buffer;
    ff_buffer_clear(text);
    ff_put(text, "/calls/");
    ff_put_unsigned(text, index);
    if (location.data) {
        ff_put(text, "/arguments");
        ff_put_text(text, location);
    }
    return ff_keep_text(context, ff_buffer_text(text));
}

/* It is located in the arguments, since those are what the model wrote. */
static ff_text feedback_on(formfit_context *context, size_t first_error) {
    size_t count = context->result.error_count - first_error;
    if (count == 0) {
        return FF_TEXT("this call has errors too, which are left out\n");
    }
    ff_buffer_clear(&context->buffer);
    ff_put_feedback(&context->buffer, context->errors + first_error, count, FORMFIT_ROLE_INPUT);
    return ff_keep_text(context, ff_buffer_text(&context->buffer));
}

static ff_text keep_well_formed(formfit_context *context, ff_text text) {
    return ff_keep_text(context, (ff_text){text.data, ff_utf8_valid_prefix(text)});
}

static void judge_call(parsing *p, size_t index, formfit_call *call) {
    formfit_context *context = p->context;
    formfit_result *result = &context->result;
    const ff_call_reader *reader = &p->scratch->reader;
    const ff_raw_call *raw = &reader->calls[index];
    ff_text name = ff_copied(reader, raw->name);
    ff_text id = ff_copied(reader, raw->id);
    *call = (formfit_call){
        .tool = formfit_tools_find(p->tools, name),
        .id = id.length > 0 ? keep_well_formed(context, id) : FF_NO_TEXT,
        .feedback = FF_TEXT(""),
        .syntax = raw->syntax->name,
        .offset = raw->offset,
    };
    call->name = call->tool ? call->tool->name : keep_well_formed(context, name);
    size_t first_error = result->error_count;
    ff_repair_mark mark = ff_mark_repairs(context);
    add_mends(p, index);
    if (raw->status != FORMFIT_VALID) {
        call->status = ff_report_raw_call(context, raw, p->reply);
    } else if (call->tool) {
        call->status = judge_arguments(p, raw, call);
    } else {
        call->status = ff_wants_error(context) ? ff_refuse_tool_name(context, p->tools, name)
                                               : FORMFIT_INVALID;
    }
    context->out_of_memory |= call->status == FORMFIT_NO_MEMORY;
    if (call->status != FORMFIT_VALID) {
        ff_take_back_repairs(context, mark);
        call->feedback = feedback_on(context, first_error);
    }
    call->error_count = result->error_count - first_error;
    call->repair_count = result->repair_count - mark.listed;
    for (size_t i = first_error; i < result->error_count; i++) {
        formfit_error *error = &context->errors[i];
        error->instance_location = located(context, index, error->instance_location);
        error->offset = raw->status != FORMFIT_VALID ? error->offset : FORMFIT_NO_OFFSET;
    }
    ff_give_codes(context, first_error, call->status);
    for (size_t i = mark.listed; i < result->repair_count; i++) {
        formfit_note *repair = &context->repairs[i];
        repair->instance_location = located(context, index, repair->instance_location);
    }
}

/* The lists may move while they grow, so this comes last. */
static void share_errors_and_repairs(const formfit_context *context, formfit_call *calls,
                                     size_t count) {
    size_t errors = 0;
    size_t repairs = 0;
    for (formfit_call *call = calls; call < calls + count; call++) {
        call->errors = call->error_count > 0 ? context->errors + errors : NULL;
        call->repairs = call->repair_count > 0 ? context->repairs + repairs : NULL;
        errors += call->error_count;
        repairs += call->repair_count;
    }
}

static void write_call(ff_buffer *out, const formfit_call *call) {
    ff_put(out, "{\"name\":");
    ff_write_string(out, call->name);
    if (call->status == FORMFIT_VALID) {
        ff_put(out, ",\"arguments\":");
        ff_put_text(out, call->arguments);
    } else {
        ff_put(out, ",\"status\":");
        ff_write_string(out, ff_text_of(formfit_status_name(call->status)));
        ff_put(out, ",\"feedback\":");
        ff_write_string(out, call->feedback);
    }
    ff_put_char(out, '}');
}

static ff_text write_reply(ff_buffer *out, const formfit_calls *reply) {
    ff_buffer_clear(out);
    ff_put(out, "{\"calls\":[");
    for (size_t i = 0; i < reply->count; i++) {
        ff_put(out, i > 0 ? "," : "");
        write_call(out, &reply->calls[i]);
    }
    ff_put(out, "],\"content\":");
    ff_write_string(out, reply->content);
    ff_put(out, ",\"reasoning\":");
    ff_write_string(out, reply->reasoning);
    ff_put_char(out, '}');
    return ff_buffer_text(out);
}

/* Bytes that are not UTF-8 have no place in JSON, and to replace them would change the text. */
static formfit_status check_encoding(formfit_context *context, ff_text reply, ff_text part) {
    if (ff_utf8_valid_prefix(part) == part.length && !ff_looks_like_utf16(reply)) {
        return FORMFIT_VALID;
    }
    if (ff_looks_like_utf16(reply)) {
        return ff_fail(context, FORMFIT_MALFORMED, "the reply is UTF-16; save it as UTF-8");
    }
    formfit_error error = {.offset = ff_utf8_valid_prefix(reply)};
    bool is_cut_off = ff_utf8_unfinished(reply) == reply.length - error.offset;
    error.message = ff_text_of(is_cut_off ? "the reply is cut off inside a character"
                                          : "the text is not UTF-8");
    ff_text_position(reply, error.offset, &error.line, &error.column);
    ff_add_error(context, error);
    return is_cut_off ? FORMFIT_TRUNCATED : FORMFIT_MALFORMED;
}

static formfit_status judge_calls(parsing *p, formfit_calls *reply) {
    formfit_context *context = p->context;
    size_t count = p->scratch->reader.state.call_count;
    formfit_call *calls = ff_arena_allocate(&context->arena, (count + 1) * sizeof *calls);
    formfit_status status = FORMFIT_VALID;
    context->out_of_memory |= !calls;
    context->budget_shares = count;
    for (size_t i = 0; i < count && !context->out_of_memory; i++) {
        judge_call(p, i, &calls[i]);
        status = status == FORMFIT_VALID ? calls[i].status : status;
    }
    context->budget_shares = 0;
    if (context->out_of_memory) {
        return FORMFIT_NO_MEMORY;
    }
    share_errors_and_repairs(context, calls, count);
    reply->calls = calls;
    reply->count = count;
    reply->json = write_reply(&p->scratch->output, reply);
    return reply->json.data ? status : ff_no_memory(context);
}

static formfit_status check_cost(const parsing *p) {
    const ff_call_reader *reader = &p->scratch->reader;
    uint64_t schema_bytes = 0;
    /* A few calls are never too many. */
    for (size_t i = FEW_CALLS; i < reader->state.call_count; i++) {
        const formfit_tool *tool =
            formfit_tools_find(p->tools, ff_copied(reader, reader->calls[i].name));
        schema_bytes += tool ? tool->schema->source_bytes : 0;
    }
    return ff_check_cost_of_calls(p->context, schema_bytes);
}

static formfit_status take_apart(parsing *p, unsigned flags, formfit_calls *reply) {
    formfit_context *context = p->context;
    ff_tool_names names = ff_names_of_tools(p->tools);
    formfit_status status =
        ff_check_reply_size(context, p->reply.length, context->limits.reply_bytes);
    if (status == FORMFIT_VALID) {
        status = ff_read_reply(context, p->scratch, p->reply, &names,
                               flags & FORMFIT_CALLS_IN_REASONING);
    }
    status = status == FORMFIT_VALID ? check_cost(p) : status;
    if (status != FORMFIT_VALID) {
        return status;
    }
    reply->content = ff_buffer_text(&p->scratch->reader.content);
    reply->reasoning = ff_buffer_text(&p->scratch->reader.reasoning);
    if (!reply->content.data || !reply->reasoning.data) {
        return FORMFIT_NO_MEMORY;
    }
    status = check_encoding(context, p->reply, reply->content);
    return status == FORMFIT_VALID ? check_encoding(context, p->reply, reply->reasoning) : status;
}

static const formfit_calls no_calls = {
    .content = {"", 0},
    .reasoning = {"", 0},
    .json = {"{\"calls\":[],\"content\":\"\",\"reasoning\":\"\"}",
             sizeof "{\"calls\":[],\"content\":\"\",\"reasoning\":\"\"}" - 1},
};

formfit_status ff_finish_without_calls(formfit_context *context, formfit_status status) {
    ff_call_scratch *scratch = context->scratch[FF_SCRATCH_CALLS];
    if (scratch) {
        scratch->latest = no_calls;
    }
    return ff_finish(context, status);
}

formfit_status formfit_tools_parse(formfit_context *context, const formfit_tools *tools,
                                   const char *text, size_t length, unsigned flags) {
    ff_begin(context);
    parsing p = {context, ff_call_scratch_of(context), tools, {length > 0 ? text : "", length}, 0};
    formfit_calls reply;
    formfit_status status = p.scratch ? take_apart(&p, flags, &reply) : FORMFIT_NO_MEMORY;
    if (status != FORMFIT_VALID) {
        return ff_finish_without_calls(context, status);
    }
    status = judge_calls(&p, &reply);
    if (status == FORMFIT_NO_MEMORY) {
        return ff_finish_without_calls(context, status);
    }
    p.scratch->latest = reply;
    context->result.value = status == FORMFIT_VALID ? reply.json : FF_NO_TEXT;
    context->result_used = true;
    return ff_finish(context, status);
}

const formfit_calls *formfit_last_calls(const formfit_context *context) {
    const ff_call_scratch *scratch = context->scratch[FF_SCRATCH_CALLS];
    return scratch && scratch->latest.json.data ? &scratch->latest : &no_calls;
}
