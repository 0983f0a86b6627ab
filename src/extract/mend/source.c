#include "extract/mend/source.h"

enum {
    /* A key without quotes may have this many words, as in `first name`. More of them are prose. */
    MOST_KEY_WORDS = 3,
    WIDEST_MARGIN = 12
};

size_t ff_looking_at_word(ff_source *source, size_t at, const char *word) {
    size_t length = 0;
    for (; word[length]; length++) {
        int c = ff_peek(source, at + length);
        if (c == FF_END || ff_lower((char)c) != ff_lower(word[length])) {
            return 0;
        }
    }
    return length;
}

bool ff_is_listed(ff_text word, const char *list) {
    if (word.length == 0 || (unsigned char)word.data[0] <= ' ') {
        return false;
    }
    char first = ff_lower(word.data[0]);
    for (const char *at = list; (at = strchr(at, first)) != NULL; at++) {
        if (at > list && at[-1] != ' ') {
            continue;
        }
        size_t length = 1;
        while (length < word.length && at[length] && at[length] != ' ' &&
               ff_lower(at[length]) == ff_lower(word.data[length])) {
            length++;
        }
        if (length == word.length && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

size_t ff_skip_indent(ff_source *source, size_t at) {
    while (ff_is_among(ff_peek(source, at), " \t\r")) {
        at++;
    }
    return at;
}

size_t ff_skip_escaped_space(ff_source *source, size_t at) {
    while (ff_peek(source, at) == '\\' && ff_is_among(ff_peek(source, at + 1), "nrt") &&
           !ff_is_letter(ff_peek(source, at + 2))) {
        at = ff_skip_space(source, at + 2);
    }
    return at;
}

/* The character of three bytes at `at`, or 0. */
uint32_t ff_wide_character_at(ff_source *source, size_t at) {
    int first = ff_peek(source, at);
    if (first < 0xE0 || first > 0xEF || ff_peek(source, at + 1) < 0x80 ||
        ff_peek(source, at + 2) < 0x80) {
        return 0;
    }
    const char *cursor = source->data + at;
    return ff_utf8_next(&cursor);
}

static bool is_in_margin(const ff_source *source, size_t at) {
    size_t start = at;
    while (start > 0 && at - start < WIDEST_MARGIN && ff_is_among(source->data[start - 1], "> ")) {
        start--;
    }
    return start == 0 || source->data[start - 1] == '\n';
}

bool ff_is_block_quoted(const ff_source *source, size_t at) {
    return at >= 2 && source->data[at - 2 + (source->data[at - 1] == '>')] == '>' &&
           is_in_margin(source, at);
}

size_t ff_odd_space_length(ff_source *source, size_t at) {
    int c = ff_peek(source, at);
    if (c < 0x80) {
        return c == '\f' || c == '\v' ||
               (c == '>' && is_in_margin(source, at) &&
                ff_is_among(ff_peek(source, at + 1), " >\r\n\"{}[]"));
    }
    if (c == 0xC2) {
        return ff_peek(source, at + 1) == 0xA0 ? 2 : 0;
    }
    uint32_t wide = ff_wide_character_at(source, at);
    bool is_space = (wide >= 0x2000 && wide <= 0x200F) || wide == 0x2028 || wide == 0x2029 ||
                    wide == 0x202F || wide == 0x205F || wide == 0x2060 || wide == 0x3000 ||
                    wide == 0xFEFF;
    return is_space ? 3 : 0;
}

size_t ff_comment_end(ff_source *source, size_t at, size_t most_quotes) {
    int first = ff_peek(source, at);
    int second = first == '/' ? ff_peek(source, at + 1) : 0;
    if (first != '#' && second != '/' && second != '*') {
        return at;
    }
    size_t quotes = 0;
    for (at += first == '#' ? 1 : 2; quotes < most_quotes; at++) {
        int c = ff_peek(source, at);
        if (c == FF_END || (second != '*' && c == '\n')) {
            break;
        }
        if (second == '*' && c == '*' && ff_peek(source, at + 1) == '/') {
            return at + 2;
        }
        quotes += c == '"' || c == '\'' || c == '`' || c == 0xE2;
    }
    return at;
}

ff_quote ff_curly_quote_at(ff_source *source, size_t at) {
    uint32_t wide = ff_wide_character_at(source, at);
    if (wide == 0x2018 || wide == 0x2019) {
        return (ff_quote){'\'', 3};
    }
    return wide >= 0x201C && wide <= 0x201E ? (ff_quote){'"', 3} : (ff_quote){0, 0};
}

static bool continues_bare_key(ff_source *source, size_t at) {
    int c = ff_peek(source, at);
    if (c < 0x80) {
        return ff_is_alphanumeric(c) || ff_is_among(c, "_$-.@");
    }
    return !ff_colon_length(source, at) && !ff_comma_length(source, at) &&
           !ff_quote_at(source, at).family && !ff_odd_space_length(source, at);
}

size_t ff_bare_key_end(ff_source *source, size_t at) {
    if (ff_is_among(ff_peek(source, at), "-.") || !continues_bare_key(source, at)) {
        return at;
    }
    for (int words = 1;; words++, at++) {
        while (continues_bare_key(source, at)) {
            at++;
        }
        if (words == MOST_KEY_WORDS || ff_peek(source, at) != ' ' ||
            !continues_bare_key(source, at + 1)) {
            return at;
        }
    }
}

/* The offset after the closing quote of the key at `at`, or 0. */
static size_t after_quoted_key(ff_source *source, size_t at, ff_quote opening) {
    for (at += opening.length;; at++) {
        int c = ff_peek(source, at);
        if (c == FF_END || c == '\n') {
            return 0;
        }
        ff_quote quote = ff_quote_at(source, at);
        if (quote.family == opening.family && quote.length <= opening.length) {
            return at + quote.length;
        }
        at += c == '\\';
    }
}

/* Python 2 writes u'text'. */
static size_t after_prefix(ff_source *source, size_t at) {
    return at + (ff_peek(source, at) == 'u' && ff_is_among(ff_peek(source, at + 1), "'\""));
}

size_t ff_after_key(ff_source *source, size_t at) {
    at = after_prefix(source, at);
    ff_quote quote = ff_quote_at(source, at);
    size_t end = quote.family ? after_quoted_key(source, at, quote) : ff_bare_key_end(source, at);
    if (end <= at) {
        return 0;
    }
    end = ff_skip_space(source, end);
    size_t colon = ff_colon_length(source, end);
    return colon ? end + colon : 0;
}

bool ff_starts_value(ff_source *source, size_t at) {
    at = after_prefix(source, at);
    int c = ff_peek(source, at);
    if (ff_is_digit(c) || ff_is_among(c, "{[(-") || ff_quote_at(source, at).family) {
        return true;
    }
    static const char *const literals[] = {"true", "false", "null", "None"};
    for (size_t i = 0; i < FF_COUNT(literals); i++) {
        size_t length = ff_looking_at(source, at, literals[i]);
        if (length) {
            return !ff_is_alphanumeric(ff_peek(source, at + length));
        }
    }
    return false;
}
