/* The mender's steps for strings and for values without quotes. */
#include "extract/mend/escapes.h"
#include "extract/mend/steps.h"
#include "extract/mend/words.h"

static ff_string_place place_of_value(const ff_mender *mender) {
    if (mender->state.depth == 0) {
        return FF_AS_ROOT;
    }
    char closer = ff_top_frame(mender)->closer;
    return closer == '}' ? FF_AS_MEMBER : closer == ']' ? FF_AS_ITEM : FF_AS_TUPLE_ITEM;
}

ff_mend_end ff_begin_string(ff_mender *mender, ff_source *source, size_t at, bool is_key) {
    ff_quoted_begin(&mender->string, source, at, is_key ? FF_AS_KEY : place_of_value(mender));
    if (source->starved) {
        return FF_MEND_GOING;
    }
    mender->state.expects = FF_EXPECT_STRING_END;
    return ff_continue_string(mender, source);
}

static void note_string_mends(ff_mender *mender, ff_text text) {
    const ff_quoted *string = &mender->string;
    const char *style = string->triple                  ? "python_literal"
                        : string->opening.length > 1    ? "curly_quotes"
                        : string->opening.family != '"' ? "single_quotes"
                                                        : NULL;
    if (style) {
        ff_add_mend(mender, style, mender->state.at);
    }
    if (string->inner_quote) {
        ff_add_mend(mender, "inner_quote", string->inner_quote);
    }
    if (string->control) {
        ff_add_mend(mender, "raw_control", string->control);
    }
    if (string->illegal_escape) {
        ff_add_mend(mender, "bad_escape", string->illegal_escape);
    } else if (string->has_escapes && !style) {
        for (size_t at = 0; at + 1 < text.length; at += 1 + (text.data[at] == '\\')) {
            if (text.data[at] == '\\' && text.data[at + 1] == '\'') {
                ff_add_mend(mender, "bad_escape", string->start + at);
                break;
            }
        }
    }
}

/* The key of the string, or of the list that it is in, without its quotes. */
static ff_text nearest_key(const ff_mender *mender) {
    size_t depth = mender->state.depth;
    depth -= depth > 0 && mender->frames[depth - 1].closer != '}';
    const ff_mend_frame *frame = depth > 0 ? &mender->frames[depth - 1] : NULL;
    if (!frame || frame->closer != '}' || mender->string.place == FF_AS_KEY) {
        return FF_TEXT("");
    }
    return (ff_text){mender->json.data + frame->key_start + 1,
                     frame->key_end - frame->key_start - 2};
}

static ff_mend_end write_string(ff_mender *mender, const ff_source *source) {
    const ff_quoted *string = &mender->string;
    ff_mend_state *state = &mender->state;
    ff_text text = ff_slice(source, string->start, string->at);
    ff_backslashes backslashes = FF_BACKSLASHES_ESCAPE;
    if (string->illegal_escape) {
        backslashes = ff_read_backslashes(text, string->opening.family, nearest_key(mender));
    }
    if (backslashes == FF_BACKSLASHES_UNCLEAR) {
        return ff_mend_fault(mender, FF_MEND_UNCLEAR, string->illegal_escape,
                             "this is not a JSON escape, and the string reads in two ways; write "
                             "each backslash that is text as \\\\");
    }
    if (string->control && (state->is_block_quoted || ff_is_block_quoted(source, state->start))) {
        ff_note_gap(
            mender, string->control, FORMFIT_AMBIGUOUS,
            "the marks of the block quote may be part of this string; write a line break as \\n");
    }
    if (string->opening.family == '`' && ff_text_find(text, FF_TEXT("${")) != SIZE_MAX) {
        ff_note_gap(mender, state->at, FORMFIT_MALFORMED,
                    "this string is computed; write the text itself, in double quotes");
    }
    note_string_mends(mender, text);
    if (string->has_escapes || string->has_double_quotes || string->control) {
        ff_write_mended_string(&mender->json, text, string->opening.family, backslashes);
    } else {
        ff_put_char(&mender->json, '"');
        ff_put_text(&mender->json, text);
        ff_put_char(&mender->json, '"');
    }
    state->at = string->after;
    state->has_quotes = true;
    return FF_MEND_GOING;
}

/* A string with stray quotes that runs to a closing bracket was not cut off, but misread. */
static ff_mend_end run_out(ff_mender *mender, const ff_source *source) {
    const ff_quoted *string = &mender->string;
    size_t end = source->length;
    while (end > string->start && ff_is_among(source->data[end - 1], " \t\r\n`")) {
        end--;
    }
    ptrdiff_t open = 0;
    for (size_t at = string->start; string->inner_quote && at < end; at++) {
        open += ff_is_among(source->data[at], "{[") - ff_is_closer(source->data[at]);
    }
    if (open < 0 && ff_is_closer(source->data[end - 1])) {
        return ff_mend_fault(mender, FF_MEND_BROKEN, string->inner_quote,
                             "a quote inside a string must be written as \\\"");
    }
    return ff_mend_fault(mender, FF_MEND_CUT_OFF, source->length, "inside a string");
}

/* In `{"a": [1, "b": 2}` the list lacks its bracket, and the string is a key of the object. */
static bool is_misplaced_key(const ff_mender *mender, ff_source *source) {
    const ff_mend_frame *frame = ff_top_frame(mender);
    return mender->state.depth > 1 && frame[-1].closer == '}' && frame->count > 1 &&
           ff_peek(source, mender->string.after) == ':';
}

ff_mend_end ff_continue_string(ff_mender *mender, ff_source *source) {
    ff_quoted *string = &mender->string;
    ff_string_end end = string->after ? FF_STRING_CLOSED : ff_quoted_scan(string, source);
    bool is_key =
        end == FF_STRING_CLOSED && string->place == FF_AS_ITEM && is_misplaced_key(mender, source);
    if (source->starved) {
        return FF_MEND_GOING;
    }
    if (end == FF_STRING_OPEN) {
        return run_out(mender, source);
    }
    if (end == FF_STRING_UNCLEAR) {
        mender->state.is_evident |= string->place != FF_AS_KEY;
        return ff_mend_fault(mender, FF_MEND_UNCLEAR, string->at,
                             "it is unclear whether this quote ends the string; write a quote "
                             "inside a string as \\\"");
    }
    if (end == FF_STRING_ABANDONED) {
        bool ends_reasoning = source->data[string->at] != '\n';
        return ff_mend_fault(mender, ends_reasoning ? FF_MEND_ABANDONED : FF_MEND_BROKEN,
                             string->at, "the key lacks its closing quote");
    }
    if (is_key) {
        mender->json.length--;
        ff_top_frame(mender)->count--;
        ff_supply_closer(mender);
        ff_top_frame(mender)->count++;
        mender->state.went_on = true;
        mender->state.guess = mender->state.has_resumed ? mender->state.at : mender->state.guess;
        ff_put_char(&mender->json, ',');
    }
    size_t json_start = mender->json.length;
    ff_mend_end written = write_string(mender, source);
    if (written != FF_MEND_GOING) {
        return written;
    }
    if (is_key || string->place == FF_AS_KEY) {
        ff_top_frame(mender)->key_start = json_start;
        ff_top_frame(mender)->key_end = mender->json.length;
        mender->state.expects = FF_EXPECT_COLON;
    } else {
        mender->state.is_evident = true;
        if (mender->state.depth > 0) {
            ff_top_frame(mender)->has_delimited_entry = true;
        }
        ff_complete_value(mender, json_start);
    }
    return FF_MEND_GOING;
}

/* Whether words without quotes may be code or a remark, as in {"when": datetime.now} and
 * ["a", "b", and so on], or part of an item, as in [Smith, J.]. A word that the schema lists is
 * neither. */
static bool is_doubtful_text(ff_mender *mender, ff_text word) {
    if (mender->state.depth == 0) {
        return false;
    }
    const ff_mend_frame *frame = ff_top_frame(mender);
    bool is_doubtful = ff_looks_like_code(word);
    if (frame->closer == '}') {
        ff_text key = {mender->json.data + frame->key_start + 1,
                       frame->key_end - frame->key_start - 2};
        is_doubtful |= ff_text_equal(word, key);
    } else {
        is_doubtful |= (frame->has_delimited_entry && !ff_is_digit(word.data[0])) ||
                       ff_text_starts(word, "and ") || word.data[word.length - 1] == '.' ||
                       ff_marks_omission(word, true);
    }
    if (!is_doubtful || !mender->listed_words) {
        return is_doubtful;
    }
    bool is_listed = ff_look_up_word(mender->listed_words, word) != NULL;
    mender->json.failed |= mender->listed_words->failed;
    return !is_listed;
}

static void note_word(ff_mender *mender, ff_bare_word word, ff_text text) {
    ff_mend_state *state = &mender->state;
    ff_add_mend(mender,
                word.kind == FF_WORD_LITERAL  ? "python_literal"
                : word.kind == FF_WORD_NUMBER ? "number_spelling"
                                              : "bare_word",
                state->at);
    state->has_bare_words |= word.kind != FF_WORD_LITERAL && word.kind != FF_WORD_NUMBER;
    if (word.kind == FF_WORD_PLACEHOLDER) {
        ff_note_gap(mender, state->at, FORMFIT_MALFORMED, "this is not a JSON value");
    } else if (word.kind == FF_WORD_ELLIPSIS) {
        ff_note_gap(mender, state->at, FORMFIT_TRUNCATED, FF_AT_ELLIPSIS);
    } else if (word.kind == FF_WORD_TEXT && is_doubtful_text(mender, text)) {
        ff_note_gap(mender, state->at, FORMFIT_MALFORMED,
                    "this is not a JSON value; write the value itself, and text in double quotes");
    }
    if (word.kind != FF_WORD_NUMBER) {
        return;
    }
    if (FF_RESERVE(mender->json.allocator, mender->respellings, mender->respelling_capacity,
                   state->respelling_count + 1)) {
        mender->respellings[state->respelling_count++] =
            (ff_respelling){mender->json.length, state->at, word.end};
    } else {
        mender->json.failed = true;
    }
}

ff_mend_end ff_take_word(ff_mender *mender, ff_source *source) {
    ff_mend_state *state = &mender->state;
    bool in_object = state->depth > 0 && ff_top_frame(mender)->closer == '}';
    ff_bare_word word = ff_word_at(source, state->at, in_object);
    bool is_last = ff_peek(source, word.end) == FF_END;
    if (source->starved) {
        return FF_MEND_GOING;
    }
    if (is_last && state->depth > 0) {
        state->has_bare_words |= !ff_could_start_json(ff_slice(source, state->at, word.end));
        return ff_mend_fault(mender, FF_MEND_CUT_OFF, source->length, NULL);
    }
    if (word.kind == FF_WORD_BROKEN) {
        return ff_mend_fault(mender, FF_MEND_BROKEN, state->at, "expected a JSON value");
    }
    if (word.kind != FF_WORD_JSON) {
        note_word(mender, word, ff_slice(source, state->at, word.end));
    }
    size_t json_start = mender->json.length;
    ff_write_word(&mender->json, ff_slice(source, state->at, word.end), word.kind);
    state->at = word.end;
    ff_complete_value(mender, json_start);
    return FF_MEND_GOING;
}
