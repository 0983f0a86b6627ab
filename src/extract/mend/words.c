#include "extract/mend/words.h"

#include "extract/mend/escapes.h"
#include "json/number.h"

#define MINUS_SIGN "\xE2\x88\x92"

static const char placeholders[] = "nan -NaN infinity -Infinity +Infinity inf -inf undefined nil "
                                   "string str number integer int float boolean bool etc etc.";

static bool is_json_literal(ff_text word) {
    return ff_text_is(word, "true") || ff_text_is(word, "false") || ff_text_is(word, "null");
}

static size_t digits_end(ff_text text, size_t at) {
    while (at < text.length && (ff_is_digit(text.data[at]) ||
                                (text.data[at] == '_' && at > 0 && ff_is_digit(text.data[at - 1]) &&
                                 at + 1 < text.length && ff_is_digit(text.data[at + 1])))) {
        at++;
    }
    return at;
}

static void put_digits(ff_buffer *out, ff_text text, size_t start, size_t end) {
    for (size_t at = start; at < end; at++) {
        if (text.data[at] != '_') {
            ff_put_char(out, text.data[at]);
        }
    }
}

/* Where the parts of a loosely spelt number lie. */
typedef struct number_parts {
    size_t whole;
    size_t point;
    size_t exponent;
} number_parts;

static bool split_number(ff_text text, number_parts *parts) {
    parts->whole = ff_text_starts(text, MINUS_SIGN) ? sizeof MINUS_SIGN - 1
                                                    : ff_is_among(ff_byte_at(text, 0), "+-");
    parts->point = digits_end(text, parts->whole);
    bool has_point = parts->point < text.length && text.data[parts->point] == '.';
    parts->exponent = has_point ? digits_end(text, parts->point + 1) : parts->point;
    size_t end = parts->exponent;
    if (end + 1 < text.length && ff_lower(text.data[end]) == 'e') {
        size_t digits = end + 1 + ff_is_among(text.data[end + 1], "+-");
        end = digits_end(text, digits) > digits ? digits_end(text, digits) : end;
    }
    bool has_leading_zero = parts->point > parts->whole + 1 && text.data[parts->whole] == '0';
    return end == text.length && parts->exponent > parts->whole + has_point && !has_leading_zero;
}

bool ff_write_respelt_number(ff_buffer *out, ff_text text) {
    number_parts parts;
    if (!split_number(text, &parts)) {
        return false;
    }
    ff_put(out, parts.whole > 0 && text.data[0] != '+' ? "-" : "");
    ff_put(out, parts.point == parts.whole ? "0" : "");
    put_digits(out, text, parts.whole, parts.point);
    put_digits(out, text, parts.exponent == parts.point + 1 ? parts.exponent : parts.point,
               text.length);
    return true;
}

static bool has_ellipsis_at_an_end(ff_text text) {
    if (text.length < 3) {
        return ff_text_is(text, "..");
    }
    ff_text tail = ff_text_from(text, text.length - 3);
    return ff_text_starts(text, "...") || ff_text_starts(text, FF_ELLIPSIS) ||
           ff_text_is(tail, "...") || ff_text_is(tail, FF_ELLIPSIS);
}

static ff_word_kind kind_of(ff_text word) {
    number_parts parts;
    if (word.length == 0) {
        return FF_WORD_BROKEN;
    }
    if (ff_number_length(word) == word.length || is_json_literal(word)) {
        return FF_WORD_JSON;
    }
    if (ff_text_equal_folded(word, FF_TEXT("true")) ||
        ff_text_equal_folded(word, FF_TEXT("false")) ||
        ff_text_equal_folded(word, FF_TEXT("null")) || ff_text_is(word, "None")) {
        return FF_WORD_LITERAL;
    }
    if (split_number(word, &parts)) {
        return FF_WORD_NUMBER;
    }
    bool has_substance = false;
    for (size_t i = 0; i < word.length; i++) {
        has_substance |= ff_is_alphanumeric(word.data[i]) || (unsigned char)word.data[i] >= 0x80;
    }
    if (has_ellipsis_at_an_end(word)) {
        return FF_WORD_ELLIPSIS;
    }
    bool is_placeholder = !has_substance || word.data[0] == '<' ||
                          memchr(word.data, '|', word.length) || ff_is_listed(word, placeholders);
    return is_placeholder ? FF_WORD_PLACEHOLDER : FF_WORD_TEXT;
}

/* Whether, after a number or a literal and a space, the next entry starts without its comma. */
static bool starts_entry(ff_source *source, size_t at, bool in_object) {
    if (in_object) {
        return ff_after_key(source, at) != 0;
    }
    size_t digits = 0;
    while (digits < 4 && ff_is_digit(ff_peek(source, at + digits))) {
        digits++;
    }
    /* 1 000 may be one number, 5 - 3 or 5 -3 a sum, and 1. "a" a numbered item. */
    return digits != 3 && !ff_quote_at(source, at).family && ff_peek(source, at) != '-' &&
           ff_starts_value(source, at);
}

static bool is_scalar(ff_word_kind kind) {
    return kind == FF_WORD_JSON || kind == FF_WORD_LITERAL || kind == FF_WORD_NUMBER;
}

/* Where the run of characters without a space at `start` ends. */
static size_t run_end(ff_source *source, size_t start) {
    size_t at = start;
    for (;; at++) {
        int c = ff_peek(source, at);
        if (ff_is_alphanumeric(c) || c == '.') {
            continue;
        }
        bool is_apostrophe =
            c == '\'' && at > start && ff_is_letter(ff_peek(source, at + 1)) && at - start > 1;
        if (c <= ' ' || ff_is_among(c, "{}[]()") || ff_comma_length(source, at) ||
            ff_odd_space_length(source, at) || (ff_quote_at(source, at).family && !is_apostrophe)) {
            return at;
        }
        if (c == ':' && at == start) {
            return at;
        }
        if (c == ':' && !ff_is_digit(ff_peek(source, at + 1)) &&
            !ff_is_among(ff_peek(source, at + 1), "/\\")) {
            return at;
        }
        if (c == '\\' && at > start && ff_skip_escaped_space(source, at) > at) {
            return at;
        }
        if (c == '/' && ff_is_among(ff_peek(source, at + 1), "/*") &&
            !memchr(source->data + start, '/', at - start) &&
            is_scalar(kind_of(ff_slice(source, start, at)))) {
            return at;
        }
    }
}

/* In a list, 05 or 2.152.11 may be two numbers that lack their comma. */
static bool could_be_two_numbers(ff_text word) {
    if (word.length == 2 && ff_is_digit(word.data[0]) && ff_is_digit(word.data[1])) {
        return true;
    }
    size_t length = ff_number_length(word);
    for (size_t cut = length; cut > 0 && cut + 2 > length && cut < word.length; cut--) {
        ff_text rest = ff_text_from(word, cut);
        if (ff_number_length(rest) == rest.length && !ff_is_digit(word.data[length])) {
            return true;
        }
    }
    return false;
}

/* In an object, the `,250` of 1,250,000 cannot be the next member, since no colon follows it. */
static bool starts_group(ff_source *source, size_t at) {
    size_t digits = 0;
    while (ff_peek(source, at) == ',' && digits < 4 &&
           ff_is_digit(ff_peek(source, at + 1 + digits))) {
        digits++;
    }
    return digits == 3 && !ff_is_letter(ff_peek(source, at + 4)) && !ff_after_key(source, at + 1);
}

/* Words that fill the brackets after a quoted key are no list: "text": [object Object]. */
static bool opens_member_list(const ff_source *source, size_t start) {
    ff_text before = ff_slice(source, start - FF_MIN(start, 4), start);
    return ff_text_is(before, "\": [") ||
           (before.length == 4 && ff_text_is(ff_text_from(before, 1), "\":["));
}

ff_bare_word ff_word_at(ff_source *source, size_t start, bool in_object) {
    size_t end = run_end(source, start);
    while (in_object && end > start && ff_is_digit(source->data[end - 1]) &&
           starts_group(source, end)) {
        end = run_end(source, end + 1);
    }
    ff_word_kind kind = kind_of(ff_slice(source, start, end));
    for (bool is_first = true; kind != FF_WORD_BROKEN; is_first = false) {
        size_t next = ff_skip_indent(source, end);
        int c = ff_peek(source, next);
        bool is_whole = is_first && is_scalar(kind);
        if (is_first && !in_object && kind == FF_WORD_TEXT &&
            could_be_two_numbers(ff_slice(source, start, end))) {
            break;
        }
        if (ff_comma_length(source, next) || ff_is_closer(c) || c == FF_END || c == '\n' ||
            c == ')' || c == '`' || ff_odd_space_length(source, next) ||
            (is_whole && (c == '\\' || ff_comment_end(source, next, 0) > next)) ||
            (is_whole && (next > end || c == '"') && starts_entry(source, next, in_object))) {
            kind = is_first ? kind : kind_of(ff_slice(source, start, end));
            bool is_slot = kind == FF_WORD_TEXT && c == ']' && opens_member_list(source, start);
            return (ff_bare_word){is_slot ? FF_WORD_PLACEHOLDER : kind, end};
        }
        size_t after = run_end(source, next);
        if (ff_comment_end(source, next, 0) > next) {
            /* In `issue #12` the mark may be text. */
            bool is_comment = c != '#' || ff_is_space(ff_peek(source, next + 1));
            return (ff_bare_word){
                is_comment ? kind_of(ff_slice(source, start, end)) : FF_WORD_BROKEN, end};
        }
        if (after == next) {
            break;
        }
        end = after;
    }
    return (ff_bare_word){FF_WORD_BROKEN, end};
}

void ff_write_word(ff_buffer *out, ff_text word, ff_word_kind kind) {
    if (kind == FF_WORD_JSON) {
        ff_put_text(out, word);
    } else if (kind == FF_WORD_LITERAL) {
        char first = ff_lower(word.data[0]);
        ff_put(out, first == 't' ? "true" : first == 'f' ? "false" : "null");
    } else if (kind == FF_WORD_NUMBER) {
        ff_write_respelt_number(out, word);
    } else {
        ff_write_mended_string(out, word, '"', FF_BACKSLASHES_LITERAL);
    }
}

bool ff_could_start_json(ff_text word) {
    static const char *const literals[] = {"true", "false", "null"};
    for (size_t i = 0; i < FF_COUNT(literals); i++) {
        if (word.length <= strlen(literals[i]) &&
            memcmp(word.data, literals[i], word.length) == 0) {
            return true;
        }
    }
    return (word.data[0] == '-' || ff_is_digit(word.data[0])) &&
           !memchr(word.data, ' ', word.length);
}

static bool has_only_numbers(ff_text text) {
    for (ff_text piece; ff_split(&text, ' ', &piece);) {
        if (ff_number_length(piece) < piece.length) {
            return false;
        }
    }
    return true;
}

bool ff_looks_like_code(ff_text word) {
    bool is_spaced = memchr(word.data, ' ', word.length) != NULL;
    if (!is_spaced && (memchr(word.data, '/', word.length) || memchr(word.data, '@', word.length) ||
                       memchr(word.data, '\\', word.length))) {
        return false;
    }
    if (is_spaced && has_only_numbers(word)) {
        return true;
    }
    bool is_name = !is_spaced && ff_is_letter(word.data[0]);
    for (size_t i = 0; i + 1 < word.length; i++) {
        char c = word.data[i];
        char next = word.data[i + 1];
        bool is_camel = c >= 'a' && c <= 'z' && next >= 'A' && next <= 'Z' && word.data[0] >= 'a';
        bool is_operator = i > 0 && word.data[i - 1] == ' ' && next == ' ' &&
                           (ff_is_among(c, "+*/%?=") || (c == '-' && ff_is_digit(word.data[0])));
        if (is_operator || (c == '$' && ff_is_letter(next)) ||
            (is_name && (c == '_' || is_camel || (c == '.' && ff_is_letter(next))))) {
            return true;
        }
    }
    return false;
}

/* A phrase leaves out its first letter where that may be a capital. */
static bool holds_one_of(ff_text text, const char *const *phrases) {
    uint64_t letters = 0; /* Those that the text has, which spares most of the searches */
    for (size_t i = 0; i < text.length; i++) {
        letters |= (uint64_t)1 << (text.data[i] & 63);
    }
    for (; *phrases; phrases++) {
        const char *phrase = *phrases;
        if (letters >> (phrase[0] & 63) & letters >> (phrase[1] & 63) &
                letters >> (phrase[2] & 63) & 1 &&
            ff_text_find(text, ff_text_of(phrase)) != SIZE_MAX) {
            return true;
        }
    }
    return false;
}

bool ff_marks_omission(ff_text comment, bool could_replace_entries) {
    static const char *const anywhere[] = {"for brevity", "and so on", "laceholder", "eplace with",
                                           "TODO",        "rong",      "ncorrect",   "hould be",
                                           "uess",        NULL};
    static const char *const for_entries[] = {
        "...",     FF_ELLIPSIS, "omitted", "truncated", " more", "emaining", "est of ", "nchanged",
        "ontinue", "dditional", " same",   " other",    "etc.",  " etc",     NULL};
    return holds_one_of(comment, anywhere) ||
           (could_replace_entries && holds_one_of(comment, for_entries));
}
