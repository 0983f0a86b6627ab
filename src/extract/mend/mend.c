#include "extract/mend/controls.h"
#include "extract/mend/steps.h"
#include "extract/mend/words.h"

void ff_mender_init(ff_mender *mender, const formfit_allocator *allocator, size_t most_depth) {
    *mender = (ff_mender){.json = {.allocator = allocator}, .most_depth = most_depth};
}

void ff_mender_init_like(ff_mender *mender, const ff_mender *model) {
    ff_mender_init(mender, model->json.allocator, model->most_depth);
    mender->listed_words = model->listed_words;
    mender->joins_lines = model->joins_lines;
    ff_mender_begin(mender, model->state.start);
}

void ff_mender_free(ff_mender *mender) {
    ff_release(mender->json.allocator, mender->mends);
    ff_release(mender->json.allocator, mender->respellings);
    ff_release(mender->json.allocator, mender->frames);
    ff_buffer_free(&mender->json);
}

void ff_mender_begin(ff_mender *mender, size_t at) {
    mender->state = (ff_mend_state){.start = at, .at = at};
    ff_buffer_clear(&mender->json);
}

void ff_mender_take_strict(ff_mender *mender, ff_text json) {
    ff_mend_state *state = &mender->state;
    state->at += json.length;
    state->expects = FF_EXPECT_NOTHING;
    state->is_evident = state->has_quotes = true;
    state->is_done = true;
}

void ff_note_gap(ff_mender *mender, size_t at, formfit_status status, const char *fault) {
    if (!mender->state.gap_fault) {
        mender->state.gap = at;
        mender->state.gap_status = status;
        mender->state.gap_fault = fault;
    }
}

/* Takes a comment or an odd space, if one is next. */
static bool take_blank(ff_mender *mender, ff_source *source) {
    ff_mend_state *state = &mender->state;
    size_t space = ff_odd_space_length(source, state->at) +
                   ff_skip_escaped_space(source, state->at) - state->at;
    size_t end = space ? state->at + space : ff_comment_end(source, state->at, SIZE_MAX);
    /* Where a value is due, #fff is one. */
    bool is_word = state->expects == FF_EXPECT_VALUE && source->data[state->at] == '#' &&
                   ff_is_alphanumeric(ff_peek(source, state->at + 1));
    if (source->starved || end == state->at || is_word) {
        return source->starved;
    }
    if (!space) {
        ff_check_comment(mender, source, end);
    }
    if (source->starved) {
        return true;
    }
    if (source->data[state->at] != '>') {
        ff_add_mend(mender, space ? "odd_space" : "comment", state->at);
    } else if (!state->is_block_quoted) {
        ff_add_mend(mender, "block_quote", state->at);
        state->is_block_quoted = true;
    }
    state->at = end;
    return true;
}

static ff_mend_end take_value(ff_mender *mender, ff_source *source, int c) {
    size_t at = mender->state.at;
    if (c == '{' || c == '[' || c == '(') {
        return ff_open_container(mender, source, c);
    }
    bool has_prefix = c == 'u' && ff_is_among(ff_peek(source, at + 1), "'\"");
    if (has_prefix || ff_quote_at(source, at).family) {
        return ff_begin_string(mender, source, at + has_prefix, false);
    }
    return source->starved ? FF_MEND_GOING : ff_take_word(mender, source);
}

static ff_mend_end take_colon(ff_mender *mender, ff_source *source, int c) {
    ff_mend_state *state = &mender->state;
    size_t length = ff_colon_length(source, state->at);
    bool is_quoted = ff_is_among(source->data[state->at - 1], "\"'") ||
                     (state->at > 1 && ff_is_among(source->data[state->at - 2], "\"'"));
    if (c == '=' && is_quoted) {
        length = 1 + (ff_peek(source, state->at + 1) == '>');
    }
    if (source->starved) {
        return FF_MEND_GOING;
    }
    if (length == 0) {
        return ff_mend_fault(mender, FF_MEND_BROKEN, state->at, "expected a colon after the key");
    }
    if (c != ':') {
        ff_add_mend(mender, "separator", state->at);
    }
    ff_put_char(&mender->json, ':');
    state->at += length;
    state->is_evident = true;
    state->expects = FF_EXPECT_VALUE;
    return FF_MEND_GOING;
}

static void take_comma(ff_mender *mender, int c, size_t length) {
    ff_mend_state *state = &mender->state;
    if (c != ',') {
        ff_add_mend(mender, "separator", state->at);
    }
    ff_top_frame(mender)->has_comma |= c != ';';
    ff_top_frame(mender)->has_semicolon |= c == ';';
    if (state->comma || ff_top_frame(mender)->count == 0) {
        state->extra_comma = state->at;
    }
    state->comma = state->comma ? state->comma : state->at;
    state->at += length;
}

/* Python and C join adjacent strings. Those on lines of their own are items, unless a space at the
 * seam shows a text that was split. */
static bool could_continue_string(const ff_mender *mender, const ff_source *source) {
    ff_text json = {mender->json.data, mender->json.length};
    size_t at = mender->state.at;
    if (json.data[json.length - 1] != '"' || !ff_is_among(source->data[at], "\"'")) {
        return false;
    }
    ff_text end = ff_text_from(json, json.length - 3);
    return (source->data[at - 1] == ' ' && ff_is_among(source->data[at - 2], "\"'")) ||
           end.data[1] == ' ' || ff_text_starts(end, "\\n") ||
           (at + 1 < source->length && source->data[at + 1] == ' ');
}

/* Checks what separates the entry at `at` from the one before, and writes the comma. */
static ff_mend_end begin_entry(ff_mender *mender, const ff_source *source) {
    ff_mend_state *state = &mender->state;
    ff_mend_frame *frame = ff_top_frame(mender);
    if (FF_UNLIKELY(state->extra_comma)) {
        if (frame->closer != '}') {
            return ff_mend_fault(mender, FF_MEND_BROKEN, state->extra_comma,
                                 "an item is missing before this comma");
        }
        ff_add_mend(mender, "extra_comma", state->extra_comma);
    }
    /* The commas may be decimal ones, or the semicolons may end rows. */
    if (FF_UNLIKELY(frame->has_semicolon) && frame->has_comma && frame->closer != '}') {
        return ff_mend_fault(mender, FF_MEND_UNCLEAR, state->at,
                             "this list has both commas and semicolons; separate its items with "
                             "commas alone");
    }
    if (FF_UNLIKELY(!state->comma && frame->count > 0)) {
        char before = source->data[state->at - 1];
        bool is_apart = ff_is_space(before) || ff_is_closer(before) || before == '/';
        if (frame->closer != '}' && (!is_apart || (state->has_bare_words && !state->is_evident))) {
            return ff_mend_fault(mender, FF_MEND_BROKEN, state->at, "expected a comma");
        }
        if (frame->closer != '}' && could_continue_string(mender, source)) {
            ff_note_gap(mender, state->at, FORMFIT_AMBIGUOUS,
                        "these may be two strings or one; put a comma between them, or join them");
        }
        ff_add_mend(mender, "missing_comma", state->at);
    }
    ff_count_entry(mender, frame);
    return FF_MEND_GOING;
}

static bool follows_blank_line(const ff_source *source, size_t at) {
    return at >= 3 && source->data[at - 1] == '\n' &&
           source->data[at - 2 - (source->data[at - 2] == '\r')] == '\n';
}

static ff_mend_end take_key(ff_mender *mender, ff_source *source, int c) {
    ff_mend_state *state = &mender->state;
    ff_mend_frame *frame = ff_top_frame(mender);
    if (c == '{' && state->depth > 1 && frame[-1].closer == ']' && frame->count > 0 &&
        state->comma) {
        ff_supply_closer(mender);
        return FF_MEND_GOING;
    }
    size_t quote = state->at + (c == 'u' && ff_is_among(ff_peek(source, state->at + 1), "'\""));
    bool is_quoted = ff_quote_at(source, quote).family != 0;
    size_t end = is_quoted ? quote + 3 : ff_bare_key_end(source, state->at);
    /* Starve now, if at all: after begin_entry() this step could not be taken again. */
    ff_peek(source, end - is_quoted);
    size_t ellipsis = ff_looking_at(source, state->at, "...");
    bool is_prose = !is_quoted && !state->comma && frame->count > 0 &&
                    follows_blank_line(source, state->at) && !ff_after_key(source, state->at);
    if (source->starved) {
        return FF_MEND_GOING;
    }
    if (is_prose && !ellipsis) {
        return ff_mend_fault(mender, FF_MEND_CUT_OFF, state->at, NULL);
    }
    if (ellipsis && state->is_evident) {
        ff_note_gap(mender, state->at, FORMFIT_TRUNCATED, FF_AT_ELLIPSIS);
        state->at += ellipsis;
        return FF_MEND_GOING;
    }
    if (end == state->at) {
        return ff_mend_fault(mender, FF_MEND_BROKEN, state->at, "expected a key in double quotes");
    }
    begin_entry(mender, source);
    if (is_quoted) {
        return ff_begin_string(mender, source, quote, true);
    }
    ff_add_mend(mender, "bare_key", state->at);
    frame->key_start = mender->json.length;
    ff_write_word(&mender->json, ff_slice(source, state->at, end), FF_WORD_TEXT);
    frame->key_end = mender->json.length;
    state->at = end;
    state->expects = FF_EXPECT_COLON;
    return FF_MEND_GOING;
}

static ff_mend_end take_entry(ff_mender *mender, ff_source *source, int c) {
    if (c == '}' || c == ']' || c == ')') {
        return ff_take_closer(mender, source, c);
    }
    size_t comma = ff_comma_length(source, mender->state.at);
    if (source->starved) {
        return FF_MEND_GOING;
    }
    if (comma) {
        take_comma(mender, c, comma);
        return FF_MEND_GOING;
    }
    if (ff_top_frame(mender)->closer == '}') {
        return take_key(mender, source, c);
    }
    ff_peek(source, mender->state.at + 1); /* begin_entry() looks at this byte. */
    if (source->starved) {
        return FF_MEND_GOING;
    }
    mender->state.expects = FF_EXPECT_VALUE;
    return begin_entry(mender, source);
}

static ff_mend_end step(ff_mender *mender, ff_source *source) {
    ff_mend_state *state = &mender->state;
    if (state->expects == FF_EXPECT_STRING_END) {
        return ff_continue_string(mender, source);
    }
    if (state->expects == FF_EXPECT_NOTHING) {
        return ff_finish_root(mender, source);
    }
    if (state->expects == FF_EXPECT_LINE) {
        return ff_take_line(mender, source);
    }
    if (state->expects != FF_EXPECT_COLON && state->depth > 0) {
        ff_take_plain_entries(mender, source);
        if (source->starved) {
            return FF_MEND_GOING;
        }
    }
    state->at = ff_skip_space(source, state->at);
    int c = ff_peek(source, state->at);
    if (FF_UNLIKELY(c < ' ' || c >= 0x80 || c == '/' || c == '#' || c == '\\' || c == '`' ||
                    c == '<' || c == '>')) {
        bool is_over = c == FF_END || ff_looking_at(source, state->at, "```") ||
                       ff_looking_at(source, state->at, "</") ||
                       ff_looking_at(source, state->at, "<|");
        if (source->starved || (!is_over && take_blank(mender, source))) {
            return FF_MEND_GOING;
        }
        if (is_over) {
            return ff_mend_fault(mender, FF_MEND_CUT_OFF, state->at, NULL);
        }
    }
    switch (state->expects) {
    case FF_EXPECT_VALUE:
        return take_value(mender, source, c);
    case FF_EXPECT_COLON:
        return take_colon(mender, source, c);
    default:
        return take_entry(mender, source, c);
    }
}

ff_mend_end ff_mender_run(ff_mender *mender, ff_source *source) {
    ff_mend_end end = FF_MEND_GOING;
    while (end == FF_MEND_GOING && !source->starved && !mender->json.failed) {
        end = step(mender, source);
    }
    return mender->json.failed ? FF_MEND_NO_MEMORY : end;
}

ff_mend_end ff_mend_whole(ff_mender *mender, ff_text text) {
    ff_source source = {.data = text.data, .length = text.length};
    ff_mender_begin(mender, 0);
    ff_mend_end end = ff_mender_run(mender, &source);
    bool has_more = ff_skip_space(&source, mender->state.at) < text.length;
    bool is_unsure =
        mender->state.gap_fault || mender->state.guess ||
        ff_find_doubtful_escape((ff_text){mender->json.data, mender->json.length}) != SIZE_MAX;
    return end == FF_MEND_DONE && (has_more || is_unsure) ? FF_MEND_BROKEN : end;
}

bool ff_mender_take_earlier(ff_mender *mender) {
    const ff_mender *done = mender->earlier;
    if (!done || !done->state.is_done || done->state.start != mender->state.start ||
        done->state.mend_count == 0 || !ff_is_closer(done->json.data[done->json.length - 1])) {
        return false;
    }
    const formfit_allocator *allocator = mender->json.allocator;
    const ff_mend_state *state = &done->state;
    if (!FF_RESERVE(allocator, mender->mends, mender->mend_capacity, state->mend_count) ||
        !FF_RESERVE(allocator, mender->respellings, mender->respelling_capacity,
                    state->respelling_count) ||
        !FF_RESERVE(allocator, mender->frames, mender->frame_capacity, 1)) {
        mender->json.failed = true;
        return true;
    }
    for (size_t i = 0; i < state->mend_count; i++) {
        mender->mends[i] = done->mends[i];
    }
    for (size_t i = 0; i < state->respelling_count; i++) {
        mender->respellings[i] = done->respellings[i];
    }
    mender->frames[0] = done->frames[0];
    mender->state = *state;
    ff_put_bytes(&mender->json, done->json.data, done->json.length);
    return true;
}
