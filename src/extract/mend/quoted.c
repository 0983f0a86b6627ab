/* A quote ends its string if what follows carries on the JSON around it, so strict JSON always
 * reads as it stands. Otherwise it is text only if it opens a quotation that is then closed, or is
 * an apostrophe or an inch mark. */
#include "extract/mend/quoted.h"

#include "extract/mend/escapes.h"
#include "extract/reasoning.h"
#include "json/escape.h"

/* Looking ahead stops after this many quotes in comments, which keeps the work linear. */
enum {
    MOST_COMMENT_QUOTES = 8,
    LONGEST_MEASURE = 7
};

typedef enum quote_role {
    ENDS_STRING,
    OPENS_QUOTATION,
    CLOSES_QUOTATION,
    STANDS_ALONE,
    READS_TWO_WAYS
} quote_role;

void ff_quoted_begin(ff_quoted *string, ff_source *source, size_t at, ff_string_place place) {
    ff_quote opening = ff_quote_at(source, at);
    bool triple = opening.length == 1 && ff_peek(source, at + 1) == opening.family &&
                  ff_peek(source, at + 2) == opening.family;
    size_t start = at + (triple ? 3 : opening.length);
    *string = (ff_quoted){.place = place,
                          .opening = opening,
                          .triple = triple,
                          .start = start,
                          .at = start,
                          .counted = start};
}

static bool is_item(const ff_quoted *string) {
    return string->place == FF_AS_ITEM || string->place == FF_AS_TUPLE_ITEM;
}

/* Apostrophes within words do not count. */
static size_t count_quotes(ff_text text, char mark) {
    size_t count = 0;
    for (size_t i = 1; i < text.length; i++) {
        count += text.data[i] == mark &&
                 !(mark == '\'' && i + 1 < text.length && ff_is_letter(text.data[i - 1]) &&
                   ff_is_letter(text.data[i + 1]));
    }
    return count;
}

/* Passes over space and comments. A comment with an unpaired quote may be the rest of the string,
 * so with `wary` that stops it. */
static size_t skip_blank(const ff_quoted *string, ff_source *source, size_t at, bool wary) {
    for (size_t quotes = 0; quotes < MOST_COMMENT_QUOTES;) {
        at = ff_skip_space(source, at);
        size_t end = at + ff_odd_space_length(source, at);
        if (end == at) {
            end = ff_comment_end(source, at, MOST_COMMENT_QUOTES);
            size_t inside = count_quotes(ff_slice(source, at, end), string->opening.family);
            if (end == at || (wary && inside % 2 == 1)) {
                break;
            }
            quotes += inside + (string->opening.length > 1);
        }
        at = end;
    }
    return at;
}

static bool starts_member(ff_source *source, size_t at) {
    size_t value = ff_quote_at(source, at).family ? ff_after_key(source, at) : 0;
    return value && ff_starts_value(source, ff_skip_space(source, value));
}

/* Whether what stands at `at` could follow the string. */
static bool carries_on(const ff_quoted *string, ff_source *source, size_t at) {
    if (string->place == FF_AS_ROOT) {
        int c = ff_peek(source, ff_skip_indent(source, at));
        return c == FF_END || c == '\n' || c == '`' || ff_looking_at(source, at, "</") ||
               ff_looking_at(source, at, "<|");
    }
    size_t next = skip_blank(string, source, at, true);

    bool has_comma = false;
    for (size_t comma; (comma = ff_comma_length(source, next)) > 0; has_comma = true) {
        next = skip_blank(string, source, next + comma, false);
    }
    size_t beyond = ff_skip_escaped_space(source, next);
    next = has_comma || ff_is_closer(ff_peek(source, beyond)) ? beyond : next;
    int c = ff_peek(source, next);
    if (c == FF_END || ff_is_closer(c) || (c == ')' && string->place == FF_AS_TUPLE_ITEM) ||
        (next > at && ff_looking_at(source, next, "```"))) {
        return true;
    }
    bool is_quoted = ff_quote_at(source, next).family != 0;
    bool on_new_line = memchr(source->data + at, '\n', next - at) != NULL;
    if (string->place == FF_AS_MEMBER) {
        return (has_comma && c == '{') ||
               ((has_comma || is_quoted || on_new_line) && ff_after_key(source, next));
    }
    return has_comma || on_new_line ? ff_starts_value(source, next) : is_quoted && next > at;
}

static bool has_open_brackets(ff_quoted *string, const ff_source *source) {
    for (; string->counted < string->at; string->counted++) {
        char c = source->data[string->counted];
        string->brackets += c == '{';
        string->brackets -= c == '}' && string->brackets > 0;
    }
    return string->brackets > 0;
}

/* Whether the next member of the object around the string seems to start at `at`. */
static bool meets_member(ff_quoted *string, ff_source *source, size_t at) {
    return string->place == FF_AS_MEMBER && starts_member(source, at) &&
           !has_open_brackets(string, source);
}

static bool follows_separator(const ff_quoted *string, const ff_source *source) {
    size_t at = string->at;
    while (at > string->start && ff_is_among(source->data[at - 1], " \t")) {
        at--;
    }
    return ff_is_among(source->data[at - 1], ",\n");
}

/* Whether a short number stands before the quote as a word of its own, as in 27" or 6'2". */
static bool follows_measure(const ff_quoted *string, const ff_source *source) {
    size_t at = string->at;
    while (at > string->start && string->at - at < LONGEST_MEASURE &&
           ff_is_among(source->data[at - 1], "0123456789./'x")) {
        at--;
    }
    return at < string->at && ff_is_digit(source->data[string->at - 1]) &&
           (at == string->start || ff_is_among(source->data[at - 1], " \n("));
}

/* As in 6'2" and 5' 10". */
static bool follows_feet(const ff_quoted *string, const ff_source *source) {
    size_t length = FF_MIN(string->at - string->start, sizeof "' 10" - 1);
    return memchr(source->data + string->at - length, '\'', length) != NULL;
}

static quote_role role_in_quotation(ff_quoted *string, ff_source *source, size_t after) {
    size_t next = ff_skip_space(source, after);
    size_t comma = ff_comma_length(source, next);
    size_t entry = ff_skip_space(source, next + comma);
    bool meets_item =
        comma && is_item(string) && ff_quote_at(source, entry).family == string->opening.family;
    return meets_item || (entry > after && meets_member(string, source, entry)) ? READS_TWO_WAYS
                                                                                : CLOSES_QUOTATION;
}

/* For a quote that the JSON could carry on from, but that stands where quotations open. */
static quote_role role_at_opening(const ff_quoted *string, ff_source *source, size_t after) {
    int next = ff_peek(source, after);
    if (ff_is_closer(next) && ff_peek(source, after + 1) == string->opening.family) {
        return OPENS_QUOTATION;
    }
    if (next == '#' || next == '/') {
        return OPENS_QUOTATION;
    }
    if (is_item(string) && ff_quote_at(source, ff_skip_indent(source, after)).family) {
        return READS_TWO_WAYS;
    }
    return ENDS_STRING;
}

/* Whether another string, and no key, stands after this quote and some space, as in
 * "Line one. " "Line two.", which Python would join. */
static bool is_next_string(const ff_quoted *string, ff_source *source, size_t after) {
    size_t next = ff_skip_space(source, after);
    return string->place == FF_AS_MEMBER && next > after &&
           ff_quote_at(source, next).family == string->opening.family &&
           !ff_after_key(source, next) &&
           (memchr(source->data + after, '\n', next - after) ||
            ff_is_alphanumeric(ff_peek(source, next + 1)));
}

static quote_role role_of_quote(ff_quoted *string, ff_source *source, ff_quote quote) {
    size_t after = string->at + quote.length;
    int before = (unsigned char)source->data[string->at - 1];
    int next = ff_peek(source, after);
    bool ends_word = ff_is_alphanumeric(before) || before >= 0x80;
    bool is_single = quote.family == '\'';
    if (is_single && ends_word && string->at > string->start &&
        (ff_is_alphanumeric(next) || next == 0xC3)) {
        return STANDS_ALONE;
    }
    if (string->place == FF_AS_KEY) {
        return ENDS_STRING;
    }
    if (string->in_quotation) {
        return role_in_quotation(string, source, after);
    }
    if (next == ',' && !is_single && ff_is_letter(before)) {
        return ENDS_STRING;
    }
    /* In "Item 1"" the first quote may be an inch mark, or one too many. */
    if (!is_single && next == '"' && follows_measure(string, source) &&
        !follows_feet(string, source) && carries_on(string, source, after + 1)) {
        return READS_TWO_WAYS;
    }
    if (is_item(string) && (next == ':' || next == quote.family ||
                            (ends_word && ff_starts_value(source, after) && next != '('))) {
        /* A key that has strayed into a list, or the next item without its comma */
        bool is_mark =
            next == quote.family && (is_single ? ends_word : follows_measure(string, source));
        return is_mark ? STANDS_ALONE : ENDS_STRING;
    }
    if (is_next_string(string, source, after)) {
        return READS_TWO_WAYS;
    }
    bool could_open = ff_is_among(before, " \t\n=([{:,+");
    if (carries_on(string, source, after)) {
        return could_open ? role_at_opening(string, source, after) : ENDS_STRING;
    }
    size_t beyond = ff_skip_space(source, after);
    if (ff_peek(source, beyond) == '+' && !ff_is_among(before, "(=") &&
        (beyond > after || ff_is_letter(ff_peek(source, after + 1)) ||
         ff_peek(source, after + 1) == ' ')) {
        return READS_TWO_WAYS; /* Strings that are being joined */
    }
    if (follows_separator(string, source) && meets_member(string, source, string->at)) {
        return READS_TWO_WAYS;
    }
    bool is_glued = !ff_is_space(next) && !ff_is_among(next, ",:;+\"'");
    if (follows_measure(string, source) || (is_single && ends_word) ||
        (string->escaped_quotation && !could_open && next != '"')) {
        if (next == ',' && (string->place != FF_AS_MEMBER || ff_peek(source, after + 1) != ' ' ||
                            ff_quote_at(source, ff_skip_space(source, after + 1)).family)) {
            return ENDS_STRING;
        }
        return ff_quote_at(source, beyond).family == quote.family && beyond > after ? ENDS_STRING
                                                                                    : STANDS_ALONE;
    }
    return could_open || is_glued ? OPENS_QUOTATION : ENDS_STRING;
}

static ff_string_end close_at(ff_quoted *string, size_t after) {
    string->after = after;
    return FF_STRING_CLOSED;
}

static bool is_triple(ff_source *source, size_t at, char mark) {
    return ff_peek(source, at) == mark && ff_peek(source, at + 1) == mark &&
           ff_peek(source, at + 2) == mark;
}

static ff_string_end take_quote(ff_quoted *string, ff_source *source, ff_quote quote) {
    size_t at = string->at;
    bool is_long = is_triple(source, at, quote.family);
    size_t length = quote.length;
    quote_role role = STANDS_ALONE;
    if (string->triple) {
        bool closes = is_long && ff_peek(source, at + 3) != quote.family;
        role = closes ? ENDS_STRING : STANDS_ALONE;
        length = closes ? 3 : length;
    } else if (string->in_long_quotation) {
        role = is_long ? CLOSES_QUOTATION : STANDS_ALONE;
        length = is_long ? 3 : length;
    } else if (is_long && string->place != FF_AS_KEY && !string->in_quotation &&
               !carries_on(string, source, at + 3)) {
        role = OPENS_QUOTATION; /* Such as a docstring */
        length = 3;
    } else {
        is_long = false;
        role = role_of_quote(string, source, quote);
    }
    if (source->starved) {
        return FF_STRING_OPEN;
    }
    if (role == ENDS_STRING || role == READS_TWO_WAYS) {
        return role == ENDS_STRING ? close_at(string, at + length) : FF_STRING_UNCLEAR;
    }
    if (role != STANDS_ALONE) {
        string->in_quotation = role == OPENS_QUOTATION;
        string->in_long_quotation = string->in_quotation && is_long;
    }
    string->escaped_quotation &= role != STANDS_ALONE;
    string->inner_quote = string->inner_quote || string->triple ? string->inner_quote : at;
    string->has_double_quotes |= quote.family == '"';
    string->at += length;
    return FF_STRING_OPEN;
}

static ff_string_end take_escape(ff_quoted *string, ff_source *source) {
    size_t at = string->at;
    int c = ff_peek(source, at + 1);
    uint32_t code_point;
    bool is_legal = c == 'u' ? ff_peek(source, at + 5) != FF_END &&
                                   ff_read_escape(ff_slice(source, at, at + 6), &code_point)
                             : ff_is_among(c, "\"\\/bfnrt'") || c == string->opening.family;
    /* The last backslash of a folder's path does not escape the closing quote. */
    bool ends_path = c == string->opening.family && string->illegal_escape &&
                     string->place != FF_AS_KEY && !string->has_double_quotes &&
                     ff_starts_as_path(ff_slice(source, string->start, at)) &&
                     carries_on(string, source, at + 2);
    if (source->starved) {
        return FF_STRING_OPEN;
    }
    string->has_escapes = true;
    string->has_double_quotes |= c == '"';
    string->escaped_quotation ^= c == '"' && string->opening.family == '"';
    if (ends_path) {
        string->at = at + 1;
        return close_at(string, at + 2);
    }
    if (!is_legal && !string->illegal_escape) {
        string->illegal_escape = at;
    }
    string->at += is_legal ? 2 : 1;
    return FF_STRING_OPEN;
}

/* Reasoning whose opening tag was part of the prompt may leave a string open. A closing tag beside
 * a raw newline then ends the reasoning, unless the string itself opened it. */
static ff_string_end take_newline(ff_quoted *string, ff_source *source) {
    size_t line = string->at;
    while (line > string->start && source->data[line - 1] != '\n') {
        line--;
    }
    bool quotes_reasoning = string->quotes_reasoning;
    size_t closing = 0;
    for (size_t at = line; at <= string->at + 1; at++) {
        ff_reasoning_marker tag = {0};
        if (ff_peek(source, at) == '<') {
            tag = ff_reasoning_marker_at(source, at);
        }
        quotes_reasoning |= tag.length && !tag.closes;
        if (tag.length && tag.closes && at + tag.length + 1 >= string->at) {
            closing = at;
        }
    }
    if (source->starved) {
        return FF_STRING_OPEN;
    }
    string->quotes_reasoning = quotes_reasoning;
    if (closing && !quotes_reasoning) {
        string->at = closing;
        return FF_STRING_ABANDONED;
    }
    return string->place == FF_AS_KEY ? FF_STRING_ABANDONED : FF_STRING_OPEN;
}

static ff_string_end take_control(ff_quoted *string, ff_source *source, int c) {
    ff_string_end end = c == '\n' ? take_newline(string, source) : FF_STRING_OPEN;
    if (end == FF_STRING_OPEN && !source->starved) {
        string->control = string->control ? string->control : string->at;
        string->at++;
    }
    return end;
}

ff_string_end ff_quoted_scan(ff_quoted *string, ff_source *source) {
    ff_string_end end = FF_STRING_OPEN;
    while (end == FF_STRING_OPEN && !source->starved) {
        string->at = ff_skip_plain(ff_slice(source, 0, source->length), string->at,
                                   string->opening.family, string->opening.length > 1);
        int c = ff_peek(source, string->at);
        if (c == FF_END) {
            break;
        }
        ff_quote quote = ff_quote_at(source, string->at);
        if (quote.family == string->opening.family) {
            end = take_quote(string, source, quote);
        } else if (c == '\\') {
            end = take_escape(string, source);
        } else if (c < ' ') {
            end = take_control(string, source, c);
        } else if (!source->starved) {
            string->has_double_quotes |= c == '"';
            string->at++;
        }
    }
    return end;
}
