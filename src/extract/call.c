#include "extract/call.h"

#include "base/quote.h"
#include "extract/native/arguments.h"
#include "extract/native/envelope.h"
#include "extract/scratch.h"

typedef struct taking {
    formfit_context *context;
    const ff_extraction *extraction;
    ff_call_scratch *scratch;
    ff_text reply;
    bool declares_name; /* The schema has a property "name". */
} taking;

static formfit_status refuse(const taking *t, formfit_status status, size_t offset,
                             const char *message) {
    ff_raw_call fault = {.status = status, .fault = message, .fault_offset = offset};
    return ff_report_raw_call(t->context, &fault, t->reply);
}

static formfit_status refuse_unread(const taking *t, size_t offset) {
    return refuse(t, FORMFIT_NO_JSON, offset,
                  "this looks like a tool call, but cannot be read; send one JSON value");
}

static bool declares_envelope(ff_views *views, const ff_view *view) {
    bool has_name = false;
    bool has_arguments = false;
    for (const ff_property *each = ff_view_properties(views, view)->first; each;
         each = each->next) {
        ff_envelope_key role = ff_envelope_key_of(ff_value_text(each->key));
        has_name |= role == FF_NAME_KEY || role == FF_FUNCTION_KEY || role == FF_CALLS_KEY;
        has_arguments |=
            role == FF_ARGUMENTS_KEY || role == FF_FUNCTION_KEY || role == FF_CALLS_KEY;
    }
    return has_name && has_arguments;
}

bool ff_describes_envelope(ff_fitter *fitter) {
    ff_views *views = &fitter->views;
    const ff_node *item = NULL;
    const ff_view *view = ff_wide_view_of(views, fitter->schema->root, NULL);
    for (size_t i = 0; i < view->count && !item; i++) {
        item = view->parts[i].node->array ? view->parts[i].node->array->rest : NULL;
    }
    return declares_envelope(views, view) ||
           (item && declares_envelope(views, ff_wide_view_of(views, item, NULL)));
}

static bool is_the_name(const void *name, ff_text text, bool is_prefix) {
    return !is_prefix && ff_text_equal(*(const ff_text *)name, text);
}

/* With no list of tools, only its keys show that <save_file><path> is a call and not any XML. */
static bool has_declared_keys(const taking *t, const ff_raw_call *call) {
    ff_typer *typer = &t->scratch->typer;
    ff_typer_begin(typer, &t->scratch->reader, call, t->reply, t->extraction->schema);
    for (size_t i = 0; i < call->parameter_count; i++) {
        ff_span key = t->scratch->reader.parameters[call->first_parameter + i].key;
        if (!ff_find_property(&typer->views, ff_arguments_view(typer),
                              ff_spanned(t->reply.data, key))) {
            return false;
        }
    }
    return call->parameter_count > 0;
}

/* Sets the result's value. */
static formfit_status take_call(const taking *t, const ff_raw_call *call) {
    formfit_context *context = t->context;
    const ff_call_reader *reader = &t->scratch->reader;
    if (call->status != FORMFIT_VALID) {
        return ff_report_raw_call(context, call, t->reply);
    }
    ff_text name = ff_copied(reader, call->name);
    ff_add_repair(context, (formfit_note){.kind = "tool_call",
                                          .instance_location = FF_TEXT(""),
                                          .message = {name.data, ff_utf8_valid_prefix(name)},
                                          .offset = call->offset});
    ff_arguments arguments;
    ff_extraction extraction = *t->extraction;
    extraction.is_from_call = true;
    formfit_status status =
        ff_read_arguments(context, t->scratch, call, t->reply, extraction.schema, &arguments);
    if (status != FORMFIT_VALID) {
        return status;
    }
    if (call->syntax->grammar == FF_JSON_CALLS && !call->value && t->declares_name) {
        return refuse(t, FORMFIT_AMBIGUOUS, call->offset,
                      "this may be the name of a tool, or the value itself; send the value alone");
    }
    extraction.fits &= arguments.fits | ~(unsigned)FF_FITS_STANDARD;
    extraction.fits |= arguments.fits & FF_FIT_OMITTED_NULL;
    size_t first_error = context->result.error_count;
    status = ff_extract(context, &extraction, arguments.json);
    /* The errors' offsets are into the JSON that was made from the call, and not into the reply. */
    for (size_t i = first_error; i < context->result.error_count; i++) {
        context->errors[i].offset = FORMFIT_NO_OFFSET;
        context->errors[i].line = context->errors[i].column = 0;
    }
    return status == FORMFIT_VALID ? ff_confirm_arguments(context, t->scratch) : status;
}

/* Takes the result's value away, and appends it to `out` without its white space. */
static void move_value(formfit_context *context, ff_buffer *out) {
    ff_buffer_clear(out);
    if (context->result.value.data) {
        ff_write_compacted(out, context->result.value);
    }
    context->out_of_memory |= out->failed;
    context->result.value = FF_NO_TEXT;
    context->result_tape = NULL;
    context->result_json = NULL;
}

/* Whether the text around the calls holds a value that passes. It is then in the scratch's output.
 */
static bool take_prose_value(const taking *t) {
    formfit_context *context = t->context;
    ff_text content = ff_buffer_text(&t->scratch->reader.content);
    if (!content.data || !memchr(content.data, '{', content.length)) {
        return false;
    }
    formfit_result before = context->result;
    ff_repair_mark repairs = ff_mark_repairs(context);
    formfit_status status = ff_extract(context, t->extraction, content);
    context->out_of_memory |= status == FORMFIT_NO_MEMORY;
    context->result.error_count = before.error_count;
    context->result.more_errors = before.more_errors;
    ff_take_back_repairs(context, repairs);
    move_value(context, &t->scratch->output);
    return status == FORMFIT_VALID || status == FORMFIT_AMBIGUOUS || status == FORMFIT_UNDECIDED;
}

static bool has_same_value(const taking *t) {
    ff_buffer *value = &t->scratch->text;
    ff_buffer_clear(value);
    ff_write_compacted(value, t->context->result.value);
    t->context->out_of_memory |= value->failed;
    return ff_text_equal((ff_text){value->data, value->length},
                         (ff_text){t->scratch->output.data, t->scratch->output.length});
}

/* The last call gives the value. Any other, and any value in the prose, must be the same. */
static formfit_status take_calls(const taking *t) {
    formfit_context *context = t->context;
    const ff_call_reader *reader = &t->scratch->reader;
    bool has_earlier = take_prose_value(t);
    ff_repair_mark repairs = ff_mark_repairs(context);
    for (size_t i = 0;; i++) {
        const ff_raw_call *call = &reader->calls[i];
        formfit_status status = take_call(t, call);
        if (status == FORMFIT_VALID && has_earlier && !has_same_value(t)) {
            status = refuse(t, FORMFIT_AMBIGUOUS, call->offset,
                            "the reply has this call and a different value; send exactly one");
        }
        if (status == FORMFIT_VALID && i + 1 == reader->state.call_count) {
            break;
        }
        move_value(context, &t->scratch->output);
        ff_take_back_repairs(context, repairs);
        if (status != FORMFIT_VALID) {
            return status;
        }
        has_earlier = true;
    }
    for (size_t i = 0; i < reader->state.mend_count; i++) {
        ff_add_repair(context, (formfit_note){.kind = reader->mends[i].kind,
                                              .offset = reader->mends[i].offset});
    }
    return FORMFIT_VALID;
}

formfit_status ff_extract_call(formfit_context *context, const ff_extraction *extraction,
                               ff_text reply, size_t offset) {
    ff_fitter *fitter = &ff_extract_scratch_of(context)->fitter;
    /* What a stream has mended lies in the reply, and not in the texts that are made from it. */
    ff_extraction afresh = *extraction;
    afresh.mended = NULL;
    taking t = {context, &afresh, ff_call_scratch_of(context), reply,
                ff_find_property(&fitter->views, ff_root_view(fitter), FF_TEXT("name")) != NULL};
    if (!t.scratch) {
        return ff_no_memory(context);
    }
    /* The prose around a call looks like another. */
    if (t.scratch->is_extracting) {
        return refuse_unread(&t, offset);
    }
    ff_source source = {.data = reply.data, .length = reply.length};
    ff_captures tag = {0};
    bool is_own_tag =
        !ff_opens_call(&source, offset, true) && ff_match_marker(&source, offset, "<$N>", &tag);
    ff_text name = ff_spanned(reply.data, tag.name);
    ff_tool_names names = {is_the_name, &name};
    formfit_status status =
        ff_read_reply(context, t.scratch, reply, is_own_tag ? &names : NULL, false);
    const ff_call_reader *reader = &t.scratch->reader;
    if (status != FORMFIT_VALID) {
        return status;
    }
    if (reader->state.call_count == 0 ||
        (reader->calls[0].is_unmarked && is_own_tag && !has_declared_keys(&t, reader->calls))) {
        return refuse_unread(&t, offset);
    }
    status = ff_check_cost_of_calls(context, (uint64_t)reader->state.call_count *
                                                 extraction->schema->source_bytes);
    if (status != FORMFIT_VALID) {
        return status;
    }
    t.scratch->is_extracting = true;
    context->budget_shares = reader->state.call_count;
    status = take_calls(&t);
    context->budget_shares = 0;
    t.scratch->is_extracting = false;
    return status;
}
