/* Calls and arguments in JSON. The value is parsed, so a marker within a string is harmless. */
#include "extract/native/envelope.h"
#include "extract/native/steps.h"
#include "extract/repeats.h"
#include "json/writer.h"

enum {
    SMALLEST_WINDOW = 256
};

/* The JSON that the reader's document holds. */
typedef struct parsed {
    ff_text text;
    size_t start; /* In the reply, or in the reader's `copies` */
    bool is_copied;
} parsed;

static void set_arguments(ff_call_reader *reader, ff_raw_call *call, const parsed *json,
                          const ff_value *arguments) {
    if (!arguments) {
        return;
    }
    size_t start = json->start + ff_offset_of(&reader->document, arguments);
    call->json =
        (ff_span){start, start + ff_source_of(&reader->document, json->text, arguments).length};
    call->json_is_copied = json->is_copied;
    call->value = arguments;
    call->reading = reader->reading;
    if (!reader->lists_json_members || !ff_is(arguments, FF_OBJECTS)) {
        return;
    }
    FF_EACH_MEMBER(key, arguments) {
        ff_parameter member = {.key = ff_copy_text(reader, ff_value_text(key)),
                               .form = FF_COPIED_JSON};
        member.value = ff_copy_text(reader, ff_source_of(&reader->document, json->text, key + 1));
        ff_add_parameter(reader, member);
    }
}

/* Whether an envelope is a call, where no marker says so. */
static bool is_surely_call(const ff_call_reader *reader, const ff_envelope *envelope) {
    return envelope->name && envelope->arguments && !envelope->has_other_keys &&
           (!reader->names || ff_is_listed_tool(reader->names, ff_value_text(envelope->name)));
}

static void take_envelope(ff_call_reader *reader, const parsed *json, const ff_envelope *envelope,
                          size_t offset) {
    ff_raw_call *call = ff_add_raw_call(reader, offset);
    if (!call) {
        return;
    }
    if (envelope->name) {
        ff_name_call(reader, call, ff_value_text(envelope->name));
    }
    if (envelope->id && !ff_is(envelope->id, FF_NULLS)) {
        call->id = ff_copy_text(reader, ff_value_text(envelope->id));
    }
    if (!envelope->name || envelope->has_other_keys || envelope->calls) {
        ff_refuse_call(call, FORMFIT_MALFORMED, offset,
                       "a call must be an object with the tool's \"name\" and with all of its "
                       "\"arguments\" in one object");
    }
    set_arguments(reader, call, json, envelope->arguments);
}

/* Replaces the calls that were seen on the way by those that the whole value holds. False if the
 * value has no marker and is only data. */
static bool take_calls(ff_call_reader *reader, const parsed *json) {
    ff_reader_state *state = &reader->state;
    const ff_call_syntax *syntax = ff_block_syntax(reader);
    bool key_is_name = syntax->quirks & FF_KEY_IS_NAME;
    const ff_value *root = reader->document.root;
    ff_envelope envelope = ff_open_envelope(root, key_is_name);
    root = envelope.calls && !envelope.name && !envelope.has_other_keys ? envelope.calls : root;
    size_t first = state->json.first_call;
    size_t seen = state->call_count;
    size_t fewest = state->fewest_calls;
    ff_drop_calls(reader, first);
    const ff_value *item = root + ff_is(root, FF_ARRAYS);
    for (; item < ff_after(root); item = ff_after(item)) {
        envelope = item == reader->document.root ? envelope : ff_open_envelope(item, key_is_name);
        size_t index = state->call_count;
        if (syntax->sign == FF_SIGN_NAME && index == first && !is_surely_call(reader, &envelope)) {
            return false;
        }
        size_t offset = json->is_copied ? state->json.call_offset
                                        : json->start + ff_offset_of(&reader->document, item);
        offset = index < seen ? reader->calls[index].offset : offset;
        take_envelope(reader, json, &envelope, index == first ? state->json.call_offset : offset);
    }
    state->fewest_calls = FF_MIN(fewest, state->call_count);
    return true;
}

static void take_arguments(ff_call_reader *reader, const parsed *json) {
    ff_raw_call *call = ff_latest_call(reader);
    const ff_value *arguments = reader->document.root;
    /* Inkling without its special tokens has the name twice: before the envelope, and in it. */
    if (call->is_unmarked) {
        ff_envelope envelope = ff_open_envelope(arguments, false);
        if (is_surely_call(reader, &envelope) &&
            ff_text_equal(ff_value_text(envelope.name), ff_copied(reader, call->name))) {
            arguments = envelope.arguments;
        }
    }
    reader->state.parameter_count = call->first_parameter;
    call->parameter_count = 0;
    set_arguments(reader, call, json, arguments);
}

/* Takes the value on the reader's document. False if it is no call. */
static bool take_value(ff_call_reader *reader, const parsed *json) {
    if (ff_block_syntax(reader)->grammar == FF_JSON_CALLS) {
        return take_calls(reader, json);
    }
    take_arguments(reader, json);
    return true;
}

static void end_value(ff_call_reader *reader, bool is_call, size_t end) {
    ff_end_call(reader, end);
    reader->state.block.json_end = end;
    reader->state.block.needs_tail = ff_block_syntax(reader)->tail != NULL;
    if (!is_call) {
        ff_withdraw_block(reader);
    }
}

/* All of the text if it has no closing bracket. */
static ff_text up_to_last_bracket(ff_text text) {
    size_t end = text.length;
    while (end > 0 && !ff_is_closer(text.data[end - 1])) {
        end--;
    }
    return (ff_text){text.data, end > 0 ? end : text.length};
}

/* The marker that follows the JSON, or NULL. */
static const char *closer_of(const ff_call_syntax *syntax) {
    return syntax->tail ? syntax->tail : syntax->section_end;
}

/* How much of `rest` the strict reader is offered first. A short value most likely ends where the
 * next tag starts. Otherwise it gets all of the rest once, and later about the last value's size.
 */
static size_t first_window(ff_call_reader *reader, ff_text rest) {
    const char *tag = memchr(rest.data, '<', FF_MIN(rest.length, SMALLEST_WINDOW));
    if (tag && ff_is_closer(tag[-1 - (tag[-1] == '\n')])) {
        return (size_t)(tag - rest.data);
    }
    size_t window = reader->state.json.window ? reader->state.json.window : rest.length;
    reader->state.json.window = SMALLEST_WINDOW;
    return window;
}

/* Reads the value at `start` if it is strict JSON, and returns its text. The strict reader costs as
 * much as it is offered, so it gets a window that grows. */
static ff_text read_strictly(ff_call_reader *reader, const ff_source *source, size_t start) {
    ff_document *document = &reader->document;
    size_t rest = source->length - start;
    size_t window = first_window(reader, ff_slice(source, start, source->length));
    reader->reading++;
    for (;; window = window < rest / 4 ? window * 4 : rest) {
        ff_text text = up_to_last_bracket((ff_text){source->data + start, FF_MIN(window, rest)});
        ff_syntax syntax = ff_read(document, text, reader->limits);
        if (syntax == FF_SYNTAX_TRAILING_TEXT) {
            /* Read again, since that fault hides a repeated key. */
            text = ff_text_trimmed((ff_text){text.data, document->offset});
            syntax = ff_read(document, text, reader->limits);
        }
        if (syntax == FF_SYNTAX_OK) {
            reader->state.json.window = SMALLEST_WINDOW + text.length;
            return text;
        }
        if (syntax != FF_SYNTAX_ENDS_EARLY || window >= rest) {
            return FF_NO_TEXT;
        }
    }
}

/* Whether the mender would read on after a value that ends at `end`. */
static bool may_be_closed_early(ff_source *source, size_t end) {
    size_t next = ff_skip_space(source, end);
    int c = ff_peek(source, next);
    size_t key = ff_skip_space(source, next + (c == ','));
    return ff_is_closer(c) || ff_is_among(ff_peek(source, end), "\"'") ||
           (ff_quote_at(source, key).family && ff_after_key(source, key));
}

void ff_step_json_start(ff_call_reader *reader, ff_source *source) {
    ff_reader_state *state = &reader->state;
    const ff_call_syntax *syntax = ff_block_syntax(reader);
    size_t blank_end = ff_skip_space(source, state->at);
    size_t at = ff_skip_fence_opening(source, blank_end);
    int c = ff_peek(source, at);
    size_t tail = c == '{' ? 0 : ff_skip_marker(source, at, syntax->tail);
    if (source->starved) {
        return;
    }
    state->block.has_fence |= at > blank_end;
    if (tail) {
        ff_end_call(reader, tail);
        return;
    }
    if (c != '{' && syntax->grammar == FF_JSON_ARGUMENTS) {
        bool is_cut_off = source->length - at < sizeof "```";
        ff_break_call(reader, is_cut_off ? FORMFIT_TRUNCATED : FORMFIT_MALFORMED, at,
                      is_cut_off ? FF_FAULT_CUT_OFF : "expected the arguments, as a JSON object");
        return;
    }
    state->json.first_call = state->call_count - (syntax->grammar == FF_JSON_ARGUMENTS);
    state->json.whole_calls = state->json.whole_bytes = 0;
    ff_text text = source->growing ? FF_NO_TEXT : read_strictly(reader, source, at);
    if (text.data && !may_be_closed_early(source, at + text.length)) {
        end_value(reader, take_value(reader, &(parsed){text, at, false}), at + text.length);
        return;
    }
    ff_mender_begin(&reader->mender, at);
    state->at = at;
    state->activity = FF_AT_JSON;
}

/* A marker that ends the call shows that the model was done, so brackets that are still open after
 * a whole entry were forgotten. */
static bool supply_brackets(ff_call_reader *reader, ff_source *source) {
    const ff_call_syntax *syntax = ff_block_syntax(reader);
    ff_mender *mender = &reader->mender;
    ff_mend_state *mended = &mender->state;
    const char *closer = closer_of(syntax);
    if (mended->depth == 0 || mended->expects != FF_EXPECT_ENTRY || mended->comma ||
        mender->frames[mended->depth - 1].count == 0 ||
        !ff_skip_marker(source, mended->at, reader->state.block.has_fence ? "```" : closer)) {
        return false;
    }
    for (; mended->depth > 0; mended->depth--) {
        ff_put_char(&mender->json, mender->frames[mended->depth - 1].closer == '}' ? '}' : ']');
        ff_add_mend(mender, "missing_bracket", mended->at);
    }
    mended->guess = mended->at;
    return true;
}

/* Reads the mender's JSON, which is whole, and takes it. False if it is no call. */
static bool take_mended(ff_call_reader *reader) {
    ff_reader_state *state = &reader->state;
    ff_text text = ff_buffer_text(&reader->mender.json);
    bool merged = false;
    reader->reading++;
    ff_syntax syntax =
        ff_read_merging(&reader->document, text, reader->limits, &reader->scratch, &merged);
    state->lacks_memory |= syntax == FF_SYNTAX_NO_MEMORY;
    if (syntax != FF_SYNTAX_OK) {
        if (state->call_count == state->json.first_call) {
            ff_add_raw_call(reader, state->json.call_offset);
        }
        for (size_t i = state->json.first_call; i < state->call_count; i++) {
            bool repeats = syntax == FF_SYNTAX_REPEATED_KEY;
            ff_refuse_call(&reader->calls[i], repeats ? FORMFIT_AMBIGUOUS : FORMFIT_MALFORMED,
                           reader->calls[i].offset,
                           repeats ? "a key is given twice, with different values"
                                   : "this is not JSON in UTF-8");
        }
        return true;
    }
    if (merged) {
        ff_add_call_mend(reader, "repeated_key", state->json.call_offset);
        text = ff_buffer_text(&reader->scratch);
    }
    return take_value(reader, &(parsed){text, ff_copy_text(reader, text).start, true});
}

/* Passes on what the mender noted to the calls of its value. */
static void take_notes(ff_call_reader *reader, const ff_source *source) {
    const ff_reader_state *state = &reader->state;
    const ff_mender *mender = &reader->mender;
    const ff_mend_state *mended = &mender->state;
    const ff_call_syntax *syntax = ff_block_syntax(reader);
    const char *closer = closer_of(syntax);
    bool mended_string = false;
    for (size_t i = 0; i < mended->mend_count; i++) {
        ff_add_call_mend(reader, mender->mends[i].kind, mender->mends[i].offset);
        mended_string |= strcmp(mender->mends[i].kind, "inner_quote") == 0;
    }
    /* A string that lacks its closing quote may have swallowed the end of the call. */
    if (mended_string && closer &&
        ff_text_find(ff_slice(source, mended->start, mended->at), ff_text_of(closer)) != SIZE_MAX) {
        ff_doubt_calls(reader, state->json.first_call, FF_FAULT_NESTED);
    }
    for (size_t i = state->json.first_call; i < state->call_count; i++) {
        ff_raw_call *call = &reader->calls[i];
        call->is_guessed = mended->guess != 0;
        call->has_respelt_numbers = mended->respelling_count > 0;
        /* Only the first gap is known, so later calls may have others. */
        if (mended->gap_fault && (i + 1 == state->call_count || mended->gap < call[1].offset)) {
            ff_refuse_call(call, mended->gap_status, mended->gap,
                           mended->gap_status == FORMFIT_TRUNCATED
                               ? "part of the arguments is left out here; send all of them"
                               : mended->gap_fault);
        }
    }
}

/* Keeps the whole calls of a list, and makes sure that there is one more to bear the fault. */
static bool keep_whole_calls(ff_call_reader *reader, const ff_source *source) {
    ff_reader_state *state = &reader->state;
    size_t whole = state->json.first_call + state->json.whole_calls;
    bool has_open_call = state->call_count > whole;
    ff_raw_call open =
        has_open_call ? *ff_latest_call(reader) : (ff_raw_call){.offset = reader->mender.state.at};
    if (state->json.whole_bytes > 0) {
        size_t fewest = state->fewest_calls;
        reader->mender.json.length = state->json.whole_bytes;
        ff_put_char(&reader->mender.json, ']');
        if (!take_mended(reader)) {
            return false;
        }
        take_notes(reader, source);
        state->fewest_calls = fewest;
    } else if (has_open_call) {
        return !open.is_unmarked || open.name.end > open.name.start;
    }
    ff_raw_call *call = ff_add_raw_call(reader, open.offset);
    if (call) {
        call->name = open.name;
    }
    return true;
}

void ff_step_json(ff_call_reader *reader, ff_source *source) {
    ff_mend_state *mended = &reader->mender.state;
    ff_mend_end end = ff_mender_run(&reader->mender, source);
    if ((end == FF_MEND_CUT_OFF || end == FF_MEND_BROKEN) && supply_brackets(reader, source)) {
        end = FF_MEND_DONE;
    }
    reader->state.lacks_memory |= end == FF_MEND_NO_MEMORY;
    if (source->starved || reader->state.lacks_memory || reader->state.has_too_many_calls) {
        return;
    }
    if (end == FF_MEND_DONE) {
        bool is_call = take_mended(reader);
        take_notes(reader, source);
        end_value(reader, is_call, mended->at);
        return;
    }
    size_t at = FF_MAX(mended->at, mended->start + 1);
    if (!keep_whole_calls(reader, source)) {
        end_value(reader, false, at);
    } else if (reader->state.lacks_memory || reader->state.has_too_many_calls) {
        return;
    } else if (end == FF_MEND_CUT_OFF) {
        ff_break_call(reader, FORMFIT_TRUNCATED, at, FF_FAULT_CUT_OFF);
    } else if (end == FF_MEND_TOO_DEEP) {
        ff_break_call(reader, FORMFIT_UNDECIDED, at, NULL);
    } else {
        ff_break_call(reader, end == FF_MEND_UNCLEAR ? FORMFIT_AMBIGUOUS : FORMFIT_MALFORMED, at,
                      mended->fault ? mended->fault : "this is not JSON");
    }
}
