#include "extract/native/arguments.h"

#include "base/quote.h"
#include "extract/mend/controls.h"
#include "extract/repeats.h"
#include "extract/scratch.h"
#include "validate/evaluator.h"
#include "json/pointer.h"
#include "json/syntax_error.h"

static void release(void *block) {
    ff_call_scratch *scratch = block;
    ff_call_reader_free(&scratch->reader);
    ff_views_free(&scratch->typer.views);
    ff_document_free(&scratch->typer.trial);
    ff_buffer_free(&scratch->typer.json);
    ff_mender_free(&scratch->mender);
    ff_document_free(&scratch->document);
    ff_buffer_free(&scratch->text);
    ff_buffer_free(&scratch->output);
}

ff_call_scratch *ff_call_scratch_of(formfit_context *context) {
    ff_call_scratch *scratch = context->scratch[FF_SCRATCH_CALLS];
    if (scratch) {
        return scratch;
    }
    /* The typer counts on having an evaluator. */
    if (!context->scratch[FF_SCRATCH_EVALUATOR] && !ff_evaluator_prepare(context)) {
        return NULL;
    }
    scratch = ff_scratch_new(context, FF_SCRATCH_CALLS, sizeof *scratch, release);
    if (scratch) {
        const formfit_allocator *allocator = &context->allocator;
        ff_call_reader_init(&scratch->reader, allocator, &context->limits);
        ff_mender_init(&scratch->mender, allocator, context->limits.depth);
        scratch->typer.context = context;
        scratch->typer.trial.allocator = scratch->typer.json.allocator = allocator;
        scratch->document.allocator = scratch->text.allocator = allocator;
        scratch->output.allocator = allocator;
    }
    return scratch;
}

formfit_status ff_read_reply(formfit_context *context, ff_call_scratch *scratch, ff_text reply,
                             const ff_tool_names *names, bool in_reasoning) {
    ff_call_reader_begin(&scratch->reader, names, in_reasoning);
    if (!ff_read_calls(&scratch->reader, reply, false)) {
        return ff_no_memory(context);
    }
    if (scratch->reader.state.has_too_many_calls) {
        return ff_fail_for(context, FORMFIT_UNDECIDED, FF_CAUSE("too_many_calls", "limits.work"),
                           "the reply has more than the limit of %zu calls; raise the work limit",
                           ff_most_calls(&context->limits));
    }
    return FORMFIT_VALID;
}

formfit_status ff_check_cost_of_calls(formfit_context *context, uint64_t schema_bytes) {
    if (schema_bytes <= (uint64_t)context->limits.work << 28) {
        return FORMFIT_VALID;
    }
    return ff_fail_for(
        context, FORMFIT_UNDECIDED, FF_CAUSE("too_many_calls", "limits.work"),
        "the reply has too many calls for schemas of this size; raise the work limit");
}

static formfit_status report_depth(formfit_context *context, ff_text reply, size_t offset) {
    ff_document too_deep = {.syntax = FF_SYNTAX_TOO_DEEP, .offset = offset};
    return ff_report_syntax(context, &too_deep, reply);
}

formfit_status ff_report_raw_call(formfit_context *context, const ff_raw_call *call,
                                  ff_text reply) {
    if (!ff_wants_error(context)) {
        return call->status;
    }
    if (call->status == FORMFIT_UNDECIDED) {
        return report_depth(context, reply, call->fault_offset);
    }
    formfit_error error = {.message = ff_text_of(call->fault), .offset = call->fault_offset};
    ff_text_position(reply, error.offset, &error.line, &error.column);
    ff_add_error(context, error);
    return call->status;
}

static formfit_status report_at(formfit_context *context, formfit_status status, ff_text location,
                                const char *message) {
    ff_add_error(context, (formfit_error){.instance_location = location,
                                          .message = ff_text_of(message),
                                          .offset = FORMFIT_NO_OFFSET});
    return status;
}

static formfit_status report_typing(formfit_context *context, ff_call_scratch *scratch) {
    const ff_typer *typer = &scratch->typer;
    if (typer->status == FORMFIT_UNDECIDED) {
        return ff_wants_error(context) ? report_depth(context, typer->reply, typer->call->offset)
                                       : FORMFIT_UNDECIDED;
    }
    ff_buffer *location = &context->buffer;
    ff_buffer_clear(location);
    if (typer->faulty_key.data) {
        ff_put_pointer_name(
            location, (ff_text){typer->faulty_key.data, ff_utf8_valid_prefix(typer->faulty_key)});
    }
    return report_at(context, typer->status, ff_buffer_text(location), typer->fault);
}

formfit_status ff_confirm_arguments(formfit_context *context, ff_call_scratch *scratch) {
    return scratch->typer.status == FORMFIT_VALID ? FORMFIT_VALID : report_typing(context, scratch);
}

/* Reads JSON that the library wrote, in which a key may still be repeated. */
static formfit_status read_json(formfit_context *context, ff_call_scratch *scratch, ff_text json,
                                ff_arguments *arguments) {
    bool merged = false;
    ff_syntax syntax =
        ff_read_merging(&scratch->document, json, &context->limits, &scratch->text, &merged);
    if (syntax == FF_SYNTAX_REPEATED_KEY) {
        return report_at(context, FORMFIT_AMBIGUOUS, ff_buffer_text(&scratch->text),
                         "is given twice, with different values");
    }
    if (syntax != FF_SYNTAX_OK) {
        return syntax == FF_SYNTAX_NO_MEMORY ? ff_no_memory(context)
                                             : ff_report_syntax(context, &scratch->document, json);
    }
    if (merged) {
        ff_add_repair(
            context, (formfit_note){.kind = "repeated_key", .offset = scratch->typer.call->offset});
    }
    arguments->json = merged ? ff_buffer_text(&scratch->text) : json;
    arguments->document = &scratch->document;
    arguments->value = scratch->document.root;
    return FORMFIT_VALID;
}

/* Writes the typer's JSON with a string for each fork that has its bit in `strings`. */
static void write_combination(const ff_typer *typer, unsigned strings, ff_buffer *out) {
    size_t at = 0;
    ff_buffer_clear(out);
    for (size_t i = 0; i < typer->fork_count; i++) {
        if (strings >> i & 1) {
            ff_put_bytes(out, typer->json.data + at, typer->forks[i].literal.start - at);
            ff_write_string(out, typer->forks[i].text);
            at = typer->forks[i].literal.end;
        }
    }
    ff_put_bytes(out, typer->json.data + at, typer->json.length - at);
}

/* Other parameters can rule out a reading, as where one tells the branches of a union apart. So
 * the whole schema judges each combination, and one alone must pass. */
static void settle_forks(formfit_context *context, ff_call_scratch *scratch) {
    ff_typer *typer = &scratch->typer;
    ff_evaluator *evaluator = typer->views.evaluator;
    unsigned chosen = 0;
    unsigned differing = 0;
    bool is_found = false;
    for (unsigned strings = 0; strings < 1U << typer->fork_count && !differing; strings++) {
        write_combination(typer, strings, &scratch->text);
        ff_text json = ff_buffer_text(&scratch->text);
        ff_evaluator_forget(evaluator);
        bool can_tell = json.data && ff_evaluator_spend(evaluator, json.length) &&
                        ff_read(&typer->trial, json, &context->limits) == FF_SYNTAX_OK;
        context->out_of_memory |= !json.data || typer->trial.syntax == FF_SYNTAX_NO_MEMORY;
        if (!can_tell ||
            ff_evaluate(evaluator, typer->schema->root, typer->trial.root, NULL) != FF_FAILS) {
            differing = is_found ? strings ^ chosen : 0;
            chosen = is_found ? chosen : strings;
            is_found = true;
        }
    }
    if (differing || !is_found) {
        typer->key = typer->forks[differing ? __builtin_ctz(differing) : 0].key;
        ff_note_typing_fault(typer, FORMFIT_AMBIGUOUS, FF_FAULT_TWO_TYPES);
    }
    write_combination(typer, chosen, &scratch->text);
    ff_buffer written = scratch->text;
    scratch->text = typer->json;
    typer->json = written;
}

static formfit_status read_parameters(formfit_context *context, ff_call_scratch *scratch,
                                      ff_arguments *arguments) {
    ff_typer *typer = &scratch->typer;
    ff_type_arguments(typer);
    if (typer->json.failed || context->out_of_memory) {
        return ff_no_memory(context);
    }
    if (typer->is_unreadable ||
        (typer->status != FORMFIT_VALID && typer->status != FORMFIT_AMBIGUOUS)) {
        return report_typing(context, scratch);
    }
    if (typer->fork_count > 0) {
        settle_forks(context, scratch);
    }
    return read_json(context, scratch, ff_buffer_text(&typer->json), arguments);
}

/* As in OpenAI's API, whose form models copy. */
static formfit_status read_encoded(formfit_context *context, ff_call_scratch *scratch,
                                   ff_arguments *arguments) {
    ff_mend_end end = ff_mend_whole(&scratch->mender, ff_value_text(arguments->value));
    if (end != FF_MEND_DONE) {
        return end == FF_MEND_NO_MEMORY
                   ? ff_no_memory(context)
                   : report_at(context,
                               end == FF_MEND_CUT_OFF ? FORMFIT_TRUNCATED : FORMFIT_MALFORMED,
                               FF_TEXT(""), "must be a whole JSON object, and not a string");
    }
    size_t offset = scratch->typer.call->offset;
    ff_add_repair(context, (formfit_note){.kind = "double_encoded", .offset = offset});
    for (size_t i = 0; i < scratch->mender.state.mend_count; i++) {
        ff_add_repair(context,
                      (formfit_note){.kind = scratch->mender.mends[i].kind, .offset = offset});
    }
    arguments->fits &=
        scratch->mender.state.respelling_count > 0 ? ~(unsigned)FF_FIT_TO_STRING : ~0U;
    return read_json(context, scratch, ff_buffer_text(&scratch->mender.json), arguments);
}

static ff_fitter *start_fitter(formfit_context *context, const formfit_schema *schema,
                               const ff_arguments *arguments) {
    ff_extract_scratch *scratch = ff_extract_scratch_of(context);
    if (scratch && ff_fitter_start(&scratch->fitter, context, schema, arguments->json.length)) {
        return &scratch->fitter;
    }
    ff_no_memory(context);
    return NULL;
}

formfit_status ff_fit_arguments(formfit_context *context, const formfit_schema *schema,
                                ff_arguments *arguments) {
    ff_fitter *fitter = start_fitter(context, schema, arguments);
    if (!fitter) {
        return FORMFIT_NO_MEMORY;
    }
    bool is_changed = false;
    fitter->fits = arguments->fits;
    formfit_status status = ff_fit_root(fitter, arguments->value, true, &is_changed);
    arguments->json = is_changed ? ff_buffer_text(&fitter->trial_json) : arguments->json;
    return status;
}

/* Notes what in JSON arguments has a second reading. */
static void note_doubts(formfit_context *context, ff_typer *typer, const ff_arguments *arguments) {
    /* A bracket that was mended in the wrong place leaves a key where none is declared. */
    ff_fitter *fitter =
        typer->call->is_guessed ? start_fitter(context, typer->schema, arguments) : NULL;
    if (fitter && !ff_is_described(fitter, arguments->value)) {
        ff_note_typing_fault(typer, FORMFIT_AMBIGUOUS,
                             "the brackets do not match, and could be mended in more than one way");
    }
    if (ff_find_doubtful_escape(arguments->json) != SIZE_MAX) {
        ff_note_typing_fault(typer, FORMFIT_AMBIGUOUS, FF_DOUBTFUL_ESCAPE);
    }
}

formfit_status ff_read_arguments(formfit_context *context, ff_call_scratch *scratch,
                                 const ff_raw_call *call, ff_text reply,
                                 const formfit_schema *schema, ff_arguments *arguments) {
    const ff_call_reader *reader = &scratch->reader;
    ff_typer_begin(&scratch->typer, reader, call, reply, schema);
    arguments->fits = FF_FITS_STANDARD & ~(call->has_respelt_numbers ? FF_FIT_TO_STRING : 0U);
    arguments->fits |= call->syntax->quirks & FF_OMITS_NULLS ? FF_FIT_OMITTED_NULL : 0U;
    if (!call->value) {
        return read_parameters(context, scratch, arguments);
    }
    arguments->json =
        ff_spanned(call->json_is_copied ? reader->copies.data : reply.data, call->json);
    arguments->document = &reader->document;
    arguments->value = call->value;
    formfit_status status = call->reading == reader->reading
                                ? FORMFIT_VALID
                                : read_json(context, scratch, arguments->json, arguments);
    if (status != FORMFIT_VALID) {
        return status;
    }
    if (ff_is(arguments->value, FF_NULLS) || ff_string_is(arguments->value, "")) {
        return read_json(context, scratch, FF_TEXT("{}"), arguments);
    }
    status =
        ff_is(arguments->value, FF_STRINGS) ? read_encoded(context, scratch, arguments) : status;
    if (status == FORMFIT_VALID && !ff_is(arguments->value, FF_OBJECTS)) {
        return report_at(context, FORMFIT_INVALID, FF_TEXT(""),
                         "must be an object, with each argument under its name");
    }
    if (status == FORMFIT_VALID) {
        note_doubts(context, &scratch->typer, arguments);
    }
    return status;
}
