/* The mender's quick way through entries that need little or no mending: plain strings in straight
 * quotes, names, literals and numbers, with their commas and brackets. It writes just what the
 * other steps would, and stops where they are needed. It starves the source only for a patient
 * mender, and only where they would starve too. */
#include "extract/mend/steps.h"

enum {
    /* What is written for an entry beyond its strings and digits: a comma, quotes and a colon */
    MOST_MARKS = 8,
    /* An entry is read from its start each time, so a longer one is left to the other steps. */
    LONGEST_WAIT = 200
};

FF_INLINE size_t after_space(ff_text text, size_t at) {
    while (at < text.length && (text.data[at] == ' ' || text.data[at] == '\n')) {
        at++;
    }
    return at;
}

/* The source, in a form that the compiler can keep in registers. */
typedef struct plain_source {
    ff_text text;
    ff_awaited awaited; /* Once something has looked past the end */
} plain_source;

/* 0 past the end, which ends nothing here. */
FF_INLINE char byte_at(plain_source *source, size_t at) {
    if (FF_LIKELY(at < source->text.length)) {
        return source->text.data[at];
    }
    source->awaited = FF_AWAITS_VALUE_END;
    return '\0';
}

FF_INLINE bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/* Just after the string that opens at `at`, if it is not empty and has no escape, no control
 * character and no double quote. Otherwise 0. */
FF_INLINE size_t string_end(plain_source *source, size_t at) {
    char quote = source->text.data[at];
    size_t end = ff_skip_plain(source->text, at + 1, quote, false);
    return byte_at(source, end) == quote && end > at + 1 ? end + 1 : 0;
}

FF_INLINE size_t name_end(plain_source *source, size_t at) {
    size_t end = at;
    while (ff_is_letter(byte_at(source, end)) || byte_at(source, end) == '_') {
        end++;
    }
    return end > at ? end : 0;
}

/* Just after the key at `at`, if its colon follows at once. Otherwise 0. */
FF_INLINE size_t key_end(plain_source *source, size_t at) {
    size_t end = is_quote(byte_at(source, at)) ? string_end(source, at) : name_end(source, at);
    return end && byte_at(source, end) == ':' ? end : 0;
}

/* Whether the quote before `end` surely closes its string. See quoted.c. */
FF_INLINE bool closes_value(plain_source *source, size_t end, bool in_object) {
    char before = source->text.data[end - 2];
    if (byte_at(source, end) != ',') {
        size_t next = after_space(source->text, end);
        bool has_closer = ff_is_closer(byte_at(source, next));
        if (source->awaited && next > end) {
            source->awaited = in_object ? FF_AWAITS_COLON : FF_AWAITS_ENTRY; /* With no comma */
        }
        return has_closer && (ff_is_alphanumeric(before) || before == '.' || before & 0x80);
    }
    if (source->text.data[end - 1] == '"' && ff_is_letter(before)) {
        return true;
    }
    size_t entry = after_space(source->text, end + 1);
    bool has_entry = in_object ? key_end(source, entry) != 0 : is_quote(byte_at(source, entry));
    if (source->awaited) {
        source->awaited = in_object ? FF_AWAITS_COLON : FF_AWAITS_ENTRY;
    }
    return has_entry;
}

/* There is room for it. */
FF_INLINE void put_slice(ff_buffer *json, ff_text text, size_t at, size_t end) {
    char *out = json->data + json->length;
    json->length += end - at;
    if (end - at <= FF_PADDING && at + FF_PADDING <= text.length) {
        memcpy(out, text.data + at, FF_PADDING);
    } else {
        memcpy(out, text.data + at, end - at);
    }
}

FF_INLINE void put_string(ff_mender *mender, ff_text text, size_t at, size_t end) {
    char *out = mender->json.data + mender->json.length;
    put_slice(&mender->json, text, at, end);
    mender->state.has_quotes = mender->state.is_evident = true;
    if (text.data[at] == '\'') {
        out[0] = out[end - at - 1] = '"';
        ff_add_mend(mender, "single_quotes", at);
    }
}

FF_INLINE void put_key(ff_mender *mender, ff_text text, size_t at, size_t end) {
    ff_buffer *json = &mender->json;
    if (is_quote(text.data[at])) {
        put_string(mender, text, at, end);
        return;
    }
    json->data[json->length++] = '"';
    put_slice(json, text, at, end);
    json->data[json->length++] = '"';
    mender->state.is_evident = true;
    ff_add_mend(mender, "bare_key", at);
}

FF_INLINE bool make_room(ff_mender *mender, size_t length) {
    return ff_buffer_reserve(&mender->json, length + MOST_MARKS + FF_PADDING);
}

/* The JSON for `word`, if that is a literal of JSON or of Python. It is as long. Otherwise NULL. */
FF_INLINE const char *literal_of(ff_text word) {
    if (ff_text_is(word, "true") || ff_text_is(word, "True")) {
        return "true";
    }
    if (ff_text_is(word, "false") || ff_text_is(word, "False")) {
        return "false";
    }
    return ff_text_is(word, "null") || ff_text_is(word, "None") ? "null" : NULL;
}

FF_INLINE size_t digits_end(plain_source *source, size_t at) {
    size_t end = at;
    while (ff_is_digit(byte_at(source, end))) {
        end++;
    }
    return end > at ? end : 0;
}

/* Just after the number at `at`, if it has no exponent. Otherwise 0. */
FF_INLINE size_t number_end(plain_source *source, size_t at, bool in_object) {
    at += source->text.data[at] == '-';
    size_t end = digits_end(source, at);
    if (!end || (end > at + 1 && source->text.data[at] == '0')) {
        return 0;
    }
    end = byte_at(source, end) == '.' ? digits_end(source, end + 1) : end;
    if (!end || !in_object || byte_at(source, end) != ',') {
        return end;
    }
    /* A digit after the comma may be the next group of 1,250,000. */
    char next = byte_at(source, end + 1);
    if (source->awaited) {
        source->awaited = FF_AWAITS_ENTRY;
    }
    return next && !ff_is_digit(next) ? end : 0;
}

FF_INLINE bool ends_word(char c) {
    return c == ',' || c == '\n' || ff_is_closer(c);
}

/* These three write the value at `at`, and return its end; or 0. */

FF_INLINE size_t take_string(ff_mender *mender, plain_source *source, size_t at,
                             ff_mend_frame *frame) {
    size_t end = string_end(source, at);
    if (source->awaited && frame->closer == '}' && source->text.data[at] == '\'') {
        source->awaited = FF_AWAITS_COLON;
    }
    if (!end || !closes_value(source, end, frame->closer == '}') || !make_room(mender, end - at)) {
        return 0;
    }
    put_string(mender, source->text, at, end);
    frame->has_delimited_entry = true;
    return end;
}

FF_INLINE size_t take_number(ff_mender *mender, plain_source *source, size_t at, bool in_object) {
    size_t end = number_end(source, at, in_object);
    if (!end || !ends_word(byte_at(source, end)) || !make_room(mender, end - at)) {
        return 0;
    }
    put_slice(&mender->json, source->text, at, end);
    return end;
}

FF_INLINE size_t take_literal(ff_mender *mender, plain_source *source, size_t at) {
    size_t end = name_end(source, at);
    const char *literal = end ? literal_of((ff_text){source->text.data + at, end - at}) : NULL;
    if (!literal || !ends_word(byte_at(source, end)) || !make_room(mender, end - at)) {
        return 0;
    }
    memcpy(mender->json.data + mender->json.length, literal, sizeof "null");
    mender->json.length += end - at;
    if (source->text.data[at] != literal[0]) {
        ff_add_mend(mender, "python_literal", at);
    }
    return end;
}

FF_INLINE bool take_value(ff_mender *mender, plain_source *source, ff_mend_frame *frame) {
    size_t at = mender->state.at = after_space(source->text, mender->state.at);
    size_t json_start = mender->json.length;
    char c = byte_at(source, at);
    size_t end = is_quote(c) ? take_string(mender, source, at, frame)
                 : ff_is_digit(c) || c == '-'
                     ? take_number(mender, source, at, frame->closer == '}')
                     : take_literal(mender, source, at);
    if (end) {
        mender->state.at = end;
        ff_complete_value(mender, json_start);
    }
    return end != 0;
}

/* Takes the comma, and the key if there is one. */
FF_INLINE bool begin_entry(ff_mender *mender, plain_source *source, ff_mend_frame *frame) {
    ff_mend_state *state = &mender->state;
    size_t at = state->at = after_space(source->text, state->at);
    if (frame->count > 0 && !state->comma) {
        if (byte_at(source, at) != ',') {
            return false;
        }
        frame->has_comma = true;
        state->comma = at;
        at = after_space(source->text, at + 1);
    }
    state->at = at;
    char c = byte_at(source, at);
    bool in_object = frame->closer == '}';
    size_t end = in_object ? key_end(source, at) : at;
    if (!(in_object ? end != 0 : is_quote(c) || ff_is_digit(c) || c == '{' || c == '[') ||
        !make_room(mender, end - at)) {
        return false;
    }
    ff_count_entry(mender, frame);
    if (in_object) {
        frame->key_start = mender->json.length;
        put_key(mender, source->text, at, end);
        frame->key_end = mender->json.length;
        mender->json.data[mender->json.length++] = ':';
        state->at = end + 1;
    }
    state->expects = FF_EXPECT_VALUE;
    return true;
}

/* Takes a bracket that opens a value, or that rightly closes one that is not the root or a line. */
FF_INLINE bool take_bracket(ff_mender *mender, ff_source *source, char c) {
    size_t depth = mender->state.depth;
    if (mender->state.expects == FF_EXPECT_VALUE) {
        if (c == '{' || c == '[') {
            ff_open_container(mender, source, c);
        }
    } else if (ff_is_closer(c) && c == ff_top_frame(mender)->closer &&
               depth > 1U + mender->state.has_lines) {
        ff_take_closer(mender, source, c);
    }
    return mender->state.depth != depth;
}

void ff_take_plain_entries(ff_mender *mender, ff_source *source) {
    const ff_mend_state *state = &mender->state;
    plain_source plain = {.text = {source->data, source->length}};
    do {
        ff_mend_frame *frame = ff_top_frame(mender);
        if (state->extra_comma || frame->has_semicolon || frame->closer == FF_NO_CLOSER) {
            return;
        }
        while ((state->expects == FF_EXPECT_VALUE || begin_entry(mender, &plain, frame)) &&
               take_value(mender, &plain, frame)) {
        }
    } while (!plain.awaited && take_bracket(mender, source, byte_at(&plain, state->at)));
    if (plain.awaited && mender->is_patient && source->length - state->at <= LONGEST_WAIT) {
        source->starved = true;
        mender->awaited = plain.awaited;
    }
}
